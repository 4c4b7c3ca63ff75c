"""The strokes that the panel edits in Object and Edit Mode: which looks they have, and changing those."""

from dataclasses import dataclass, field

import bpy
from bpy.types import Object

from ..curve_stylize.recipe import Recipe
from ..curve_stylize.reuse import Results, reusing
from ..curve_stylize.scene.compat import Context
from ..curve_stylize.scene.data.drawings import Scope
from ..curve_stylize.scene.data.objects import kind_of
from ..curve_stylize.scene.journal import atomic
from ..curve_stylize.scene.originals.links import remove_superseded
from ..curve_stylize.scene.originals.scales import has_results
from ..curve_stylize.scene.schema import RIG, TEXT
from ..curve_stylize.scene.tools.look_edits import LookEdit, edit_looks
from ..curve_stylize.scene.tools.shown_looks import ShownLook, automatic_size, find_looks, has_plain_strokes
from ..curve_stylize.scene.transaction import Transaction
from .activity import activity, is_tool_at_work, writing
from .base import rig_or_active
from .problems import tags_of_new_blocks
from .spreading import spreading


@dataclass(frozen=True)
class Contents:
    """Which kinds of stroke the selection holds, and so which buttons have something to act on."""

    has_plain: bool
    has_stylized: bool


@dataclass
class _Kept:
    """From one redraw of the panel, or one step of a drag, to the next."""

    situation: object = None
    """In which the `looks` were read"""
    looks: list[ShownLook] = field(default_factory=list)
    sizes: dict[Recipe, float] = field(default_factory=dict)
    """The automatic ones that were asked for in it"""
    contents: Contents | None = None
    results: Results = field(default_factory=Results)
    blocks: set[str] = field(default_factory=set)
    """The tags of those that the last edit made"""


_kept = _Kept()


def selected_objects(context: Context) -> list[Object]:
    layer = context.view_layer
    active = layer.objects.active
    return [active] if active and active.mode != "OBJECT" else [obj for obj in layer.objects.selected if obj]


def is_brush_mode(context: Context) -> bool:
    """Whether it is Draw Mode, Sculpt Mode or another in which nothing counts as selected."""
    return not context.mode.startswith(("OBJECT", "EDIT"))


def edited_objects(context: Context) -> list[Object]:
    """The active one first. There are none in Draw Mode and the other brush modes, where the panel is the brush."""
    if is_brush_mode(context):
        return []
    active = context.view_layer.objects.active
    if selected := selected_objects(context):
        return sorted(selected, key=lambda obj: obj != active)
    obj = rig_or_active(context)
    return [obj] if obj and kind_of(obj) in (RIG, TEXT) else []


def selected_looks(context: Context) -> list[ShownLook]:
    """Each once, and first the one that the panel shows. Every slider asks, so they are read only after a change."""
    objects = edited_objects(context)
    # A tool reports a change at each move of the pointer, but leaves looks as they are.
    changes = None if is_tool_at_work() else (activity.changes, activity.writes)
    session_ids = [obj.session_uid for obj in objects or selected_objects(context)]
    situation = changes, context.mode, context.scene.frame_current, session_ids
    if situation != _kept.situation or bpy.app.background:  # where changes are reported only on request
        _kept.looks = find_looks(objects, Scope())
        _kept.sizes = {}
        _kept.contents = None
        _kept.situation = situation
    return _kept.looks


def selected_contents(context: Context) -> Contents:
    """In Draw Mode, where nothing is selected, it goes by the active drawing."""
    looks = selected_looks(context)
    if _kept.contents is None:
        objects = selected_objects(context)
        has_stylized = bool(looks) or any(obj.type == "GREASEPENCIL" and has_results(obj) for obj in objects)
        _kept.contents = Contents(has_plain_strokes(objects, Scope()), has_stylized)
    return _kept.contents


def selected_size(context: Context, recipe: Recipe) -> float:
    """The automatic size of the selection's look, or else that which this recipe would get. Zero if it isn't known."""
    looks = selected_looks(context)
    if recipe not in _kept.sizes:
        plain = (ShownLook(recipe, obj) for obj in selected_objects(context) if obj.type == "GREASEPENCIL")
        look = next(iter(looks or plain), None)
        _kept.sizes[recipe] = automatic_size(look) if look else 0.0
    return _kept.sizes[recipe]


def mixed_settings(context: Context) -> list[str]:
    recipes = [look.recipe for look in selected_looks(context)]
    return [name for name in Recipe.declared() if len({getattr(recipe, name) for recipe in recipes}) > 1]


def edit_selection(objects: list[Object], edit: LookEdit, scope: Scope) -> Transaction:
    """The keys that show change now, and the others soon. The blocks of the edit before go, if this replaces it."""
    with writing(), atomic() as journal:
        with reusing(_kept.results):
            transaction = edit_looks(objects, edit, scope)
        made = tags_of_new_blocks(journal)
        remove_superseded(_kept.blocks - made)
        spreading.notice_edit(objects)
    _kept.blocks = made or _kept.blocks
    activity.new_blocks |= made
    return transaction


def forget_selection() -> None:
    """Before an undo or a load, which would leave the objects that are kept stale."""
    _kept.situation = None
    _kept.looks = []
    _kept.blocks = set()
    _kept.results = Results()
