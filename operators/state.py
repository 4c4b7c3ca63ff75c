"""The settings that the panel shows: the scene's, or those of the active rig, text or draw-on."""

import functools
from collections.abc import Callable
from typing import Any

from bpy.types import ID, Object

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.library import preset
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Context
from ..curve_stylize.scene.data.objects import check_writable, kind_of
from ..curve_stylize.scene.data.records import read_record, recipe_of, record, store_recipe
from ..curve_stylize.scene.journal import atomic
from ..curve_stylize.scene.schema import RIG, TEXT
from ..curve_stylize.scene.targets.request import Request, always
from ..curve_stylize.scene.tools import animating, stylizing
from ..curve_stylize.scene.transaction import Transaction
from ..curve_stylize.settings.groups import DrawOn
from . import gallery
from .base import rig_or_active

DEFAULT_PRESET = "ink"
EXTRAS: dict[str, dict[str, Any]] = {
    "use_pen": {"name": "Pen", "description": "Have a pen follow the tip"},
    "pen": {"name": "Pen Object", "description": "Its origin follows the tip. Left empty, a pen is supplied"},
    "centre": {"name": "From", "description": "Where the drawing spreads from. Left empty, its middle"},
}
"""The labels of the draw-on's properties that are no part of a recipe."""
_fallback = functools.cache(lambda: preset(DEFAULT_PRESET))


def owner(context: Context) -> ID:
    """The rig, text or scene whose recipe the panel shows."""
    obj = rig_or_active(context)
    return obj if obj and kind_of(obj) in (RIG, TEXT) and obj.is_editable else context.scene


def recipe_to_apply(holder: ID) -> Recipe:
    """Raises if it can't be read, as when its learned style has been deleted."""
    return recipe_of(holder) or _fallback()


def recipe_for(holder: ID) -> Recipe:
    """For the panel, which must draw whatever has happened."""
    try:
        return recipe_to_apply(holder)
    except StylizeError:
        return _fallback()


def preset_name(holder: ID) -> str:
    return str(read_record(holder, "preset", DEFAULT_PRESET))


def set_recipe(holder: ID, recipe: Recipe, name: str | None = None, **timing: Any) -> None:
    """A rig or a text follows at once. `timing` holds the draw-on settings that the artist has just changed."""
    with atomic():
        if isinstance(holder, Object):
            check_writable(holder)
            transaction = Transaction()
            request = Request(always(recipe), timing=timing)
            transaction.run(stylizing.redraw([holder], request, transaction))
        else:
            store_recipe(holder, recipe)
        if name:
            record(holder, preset=name)


def shown_look(context: Context) -> tuple[Recipe, str]:
    """The look that the panel shows, and the name of the preset that it was made from."""
    holder = owner(context)
    return recipe_for(holder), preset_name(holder)


def choose_look(context: Context, change: Callable[[Recipe], Recipe], name: str | None) -> None:
    """Change whatever the panel edits, keeping the artist's size and seed. `name` is the new preset's, if any."""
    before, old_name = shown_look(context)
    found = gallery.library().find(old_name)
    brought = found.recipe if found else Recipe()
    own = {key: getattr(before, key) for key in ("size", "seed") if getattr(before, key) != getattr(brought, key)}
    set_recipe(owner(context), change(before).changed(**own), name)


def animated_object(context: Context) -> Object | None:
    """The one whose own draw-on settings the panel shows: the active object's, if it is selected and has any."""
    active = context.view_layer.objects.active
    if active is None or active not in selected_objects(context):
        return None
    return next(iter(animating.find_animated([active])), None)


def selected_objects(context: Context) -> list[Object]:
    layer = context.view_layer
    active = layer.objects.active
    return [active] if active and active.mode != "OBJECT" else [obj for obj in layer.objects.selected if obj]


def usual_draw_on(context: Context) -> dict[str, Any]:
    """The panel's settings for objects that have no draw-on yet."""
    shared = context.scene.curve_stylize
    return recipe_for(owner(context)).values(DrawOn) | {name: getattr(shared, name) for name in EXTRAS}
