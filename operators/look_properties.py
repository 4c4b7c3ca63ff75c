"""The settings that the panel draws. They show and change the selection's look, or else the brush.

Scripts set `curve_stylize` on a scene, which only prepares the next operator. These are other properties, so that an
artist's drag can act at once without a script's assignment doing so too.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from bpy.props import BoolProperty
from bpy.types import ID, PropertyGroup

from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Context, blend, context
from ..curve_stylize.scene.data.drawings import Scope
from ..curve_stylize.scene.tools.look_edits import LookEdit
from ..curve_stylize.scene.tools.shown_looks import find_looks
from . import state
from .activity import activity, after_render, postponed_value
from .problems import changing, report_skipped
from .properties import proxy_properties
from .selection import edit_selection, edited_objects, selected_looks, selected_size

_SINGLE_PRECISION = 1e-6  # relative


@dataclass(frozen=True)
class _Drag:
    """Changes of one setting in a row. Esc only sets the value that was shown first, which not every look had."""

    subject: str = ""
    first_shown: Any = None
    first_values: dict[Recipe, Any] = field(default_factory=dict)
    """For each look as it now is, the value that it had before the drag"""


_drags = [_Drag()]
"""The latest."""


def panel_settings(context: Context) -> PropertyGroup:
    """In Edit Mode, Blender gives a change of a property an undo step only if that is on the edited data."""
    obj = context.object
    is_on_strokes = obj and context.mode == "EDIT_GREASE_PENCIL" and selected_looks(context)
    holder: Any = obj.data if obj and is_on_strokes else context.scene
    settings: PropertyGroup = holder.curve_stylize_look
    return settings


def shown_size(context: Context) -> float:
    """The look's own, or else the automatic one. Zero if there is no drawing to go by."""
    recipe = state.shown_recipe(context)
    return recipe.size or selected_size(context, recipe)


def _subject(name: str) -> str:
    """Tells one setting of one selection from any other."""
    objects = edited_objects(context()) if selected_looks(context()) else []
    return f"{name} of {[obj.session_uid for obj in objects]}"


def _read(_holder: ID, name: str) -> Any:
    value = getattr(state.shown_recipe(context()), name)
    if activity.postponed:
        value = postponed_value(context().scene, _subject(name), value)
    return shown_size(context()) if value is None else value


def _write(holder: ID, name: str, value: Any) -> None:
    """During a render it waits, and is then still meant for the objects that are selected now."""
    objects = edited_objects(context()) if selected_looks(context()) else []
    if objects:
        scope = Scope().resolve(objects[0])
        setter = partial(_write_selection, name, _read(holder, name), [obj.session_uid for obj in objects], scope)
    else:
        setter = partial(_write_brush, name)
    after_render(setter)(context().scene, _subject(name), value)


def _write_brush(name: str, scene: ID, _subject: str, value: Any) -> None:
    with changing(scene):
        state.change_setting(scene, name, value)


def _write_selection(
    name: str, shown: Any, session_ids: list[int], scope: Scope, scene: ID, subject: str, value: Any
) -> None:
    by_id = {obj.session_uid: obj for obj in blend().objects}
    objects = [by_id[session_id] for session_id in session_ids if session_id in by_id]
    drag = _drags[0]
    if drag.subject != subject or not all(look.recipe in drag.first_values for look in find_looks(objects, scope)):
        drag = _Drag(subject, shown)
    first_values: dict[Recipe, Any] = {}
    with changing(scene):
        change = _change_in_drag(drag, name, value, first_values)
        transaction = edit_selection(objects, LookEdit(change), scope)
        _drags[0] = _Drag() if _is_same(value, drag.first_shown) else replace(drag, first_values=first_values)
        report_skipped(scene, transaction)


def _change_in_drag(drag: _Drag, name: str, value: Any, first_values: dict[Recipe, Any]) -> Callable[[Recipe], Recipe]:
    """The change fills in `first_values`, for the drag's next step."""
    is_taken_back = bool(drag.first_values) and _is_same(value, drag.first_shown)

    @cache  # hundreds of curves may have one look
    def change(recipe: Recipe) -> Recipe:
        first = drag.first_values.get(recipe, getattr(recipe, name))
        changed = recipe.changed(**{name: first if is_taken_back else value})
        first_values.setdefault(changed, first)
        return changed

    return change


def _is_same(value: Any, shown: Any) -> bool:
    """Whether a slider is back where it was, which it knows only as a single float. A second click is a new choice."""
    if isinstance(value, float) and isinstance(shown, float):
        return math.isclose(value, shown, rel_tol=_SINGLE_PRECISION)
    return type(value) is int and value == shown


def _set_automatic(_self: PropertyGroup, is_automatic: bool) -> None:
    _drags[0] = _Drag()
    _write(context().scene, "size", None if is_automatic else shown_size(context()) or None)


_PROPERTIES = proxy_properties(Recipe, _read, _write) | {
    "use_automatic_size": BoolProperty(
        name="Automatic Size",
        description="Choose a size that suits the drawing. Changing Size switches this off",
        get=lambda _self: state.shown_recipe(context()).size is None,
        set=_set_automatic,
        options=set(),
    )
}
CURVE_STYLIZE_PG_look = type("CURVE_STYLIZE_PG_look", (PropertyGroup,), {"__annotations__": _PROPERTIES})
