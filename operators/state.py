"""The looks that the panel and the operators go by: the selection's, a rig's or a text's, and the brush.

The brush is the scene's recipe. New strokes get it, and operators start from it.
"""

import functools
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

from bpy.types import ID, Object

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.library import preset
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender, Context
from ..curve_stylize.scene.data.drawings import Scope
from ..curve_stylize.scene.data.objects import check_writable, kind_of
from ..curve_stylize.scene.data.records import forget, read_record, recipe_of, record, store_recipe
from ..curve_stylize.scene.journal import atomic
from ..curve_stylize.scene.schema import RIG, TEXT
from ..curve_stylize.scene.targets.request import Request, always
from ..curve_stylize.scene.tools import animating, stylizing
from ..curve_stylize.scene.tools.idle_looks import explain_idle_look
from ..curve_stylize.scene.tools.look_edits import LookEdit
from ..curve_stylize.scene.tools.shown_looks import without_timing
from ..curve_stylize.scene.transaction import Transaction
from ..curve_stylize.settings.groups import DrawOn
from . import gallery
from .base import rig_or_active
from .problems import report_skipped
from .selection import edit_selection, edited_objects, selected_looks, selected_objects

DEFAULT_PRESET = "ink"
EXTRAS: dict[str, dict[str, Any]] = {
    "use_pen": {"name": "Pen", "description": "Show a pen that moves along the line as it is drawn"},
    "pen": {
        "name": "Pen Object",
        "description": "Your own pen, with its origin at the tip. Leave it empty for the built-in pen",
    },
    "centre": {"name": "From", "description": "The object that drawing spreads from. Leave it empty for the middle"},
}
"""The labels of the draw-on's properties that are no part of a recipe."""
_PARTS_OF_A_RECIPE = [entry.name for entry in fields(Recipe)]
_ARTISTS_OWN = ("size", "seed")
"""The settings that belong to the drawing more than to the look, and so outlast a change of preset."""
_fallback = functools.cache(lambda: preset(DEFAULT_PRESET))


def owner(context: Context) -> ID:
    """The rig, text or scene whose recipe an operator starts from."""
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
        if name and not isinstance(holder, Object):
            _touch(holder, _PARTS_OF_A_RECIPE)


def change_setting(holder: ID, name: str, value: Any, **timing: Any) -> None:
    set_recipe(holder, recipe_to_apply(holder).changed(**{name: value}), **timing)
    if not isinstance(holder, Object):
        _touch(holder, [name])


def _touch(scene: ID, names: Iterable[str]) -> None:
    record(scene, touched=" ".join(sorted({*touched_settings(scene), *names})) or None)


def touched_settings(scene: ID) -> dict[str, Any]:
    """Those of the brush that have been set since strokes were last given it. Choosing a preset sets them all."""
    recipe = recipe_for(scene)
    names = read_record(scene, "touched", "").split()
    return {name: getattr(recipe, name) for name in names if name in _PARTS_OF_A_RECIPE}


def forget_touched(scene: ID) -> None:
    if read_record(scene, "touched"):
        record(scene, touched=None)


def shown_recipe(context: Context) -> Recipe:
    """The selection's, or if that has no look, the brush."""
    looks = selected_looks(context)
    return looks[0].recipe if looks else recipe_for(context.scene)


def shown_look(context: Context) -> tuple[Recipe, str]:
    """The look that the panel shows, and the name of the preset that it was made from, if that is in the gallery."""
    looks = selected_looks(context)
    if not looks:
        return recipe_for(context.scene), preset_name(context.scene)
    look = looks[0]
    has_name = kind_of(look.obj) in (RIG, TEXT)
    return look.recipe, preset_name(look.obj) if has_name else name_of_look(context, look.recipe)


def meant_look(operator: Blender, context: Context) -> tuple[Recipe, str]:
    """An artist's click means the look that the panel shows. A script means the settings that it has made."""
    holder = owner(context)
    return shown_look(context) if operator.options.is_invoke else (recipe_for(holder), preset_name(holder))


def name_of_look(context: Context, recipe: Recipe) -> str:
    """Strokes keep only their settings, so this is the brush's preset if it fits, and otherwise the most alike."""
    brush = recipe_for(context.scene)
    if without_timing(brush).changed(size=recipe.size, seed=recipe.seed) == without_timing(recipe):
        return preset_name(context.scene)
    differences = {
        name: len(_find_differences(entry.recipe, recipe))
        for name, entry in gallery.catalogue().entries.items()
        if entry.recipe and (entry.recipe.style, entry.recipe.fill_style) == (recipe.style, recipe.fill_style)
    }
    return min(differences, key=differences.__getitem__, default="")


def _find_differences(one: Recipe, other: Recipe) -> list[str]:
    return [name for name in _PARTS_OF_A_RECIPE if getattr(one, name) != getattr(other, name)]


def keep_artists_own(context: Context, before: Recipe, after: Recipe) -> Recipe:
    """Return `after` with the size and seed of `before`, unless those came with its preset."""
    entry = gallery.catalogue().entries.get(name_of_look(context, before))
    brought = (entry and entry.recipe) or Recipe()
    own = (name for name in _find_differences(before, brought) if name in _ARTISTS_OWN)
    return after.changed(**{name: getattr(before, name) for name in own})


def _keep_clean_up(before: Recipe, after: Recipe) -> Recipe:
    """Return `after`, cleaned up as `before` was. Inking a cleaned-up sketch must not bring its rough strokes back."""
    return after.changed(clean_up=True, reach=before.reach) if before.clean_up else after


def choose_look(
    context: Context, change: Callable[[Recipe], Recipe], name: str | None, keeps_clean_up: bool = True
) -> None:
    """Change each selected look and the brush, keeping the artist's size and seed. `name` is the new preset's, if any.

    Plain strokes in the selection take the look that the panel then shows. Strokes that are cleaned up stay so, but
    the brush doesn't carry that over to the next drawing.
    """
    choose = functools.cache(lambda before: keep_artists_own(context, before, change(before)))
    for_stylized = functools.cache(lambda before: _keep_clean_up(before, choose(before)))
    _change_looks(context, choose, name, for_stylized if keeps_clean_up else choose)


def look_if_chosen(context: Context, recipe: Recipe) -> Recipe:
    """What the panel would show after a click on that look."""
    before = shown_recipe(context)
    after = keep_artists_own(context, before, recipe)
    return _keep_clean_up(before, after) if selected_looks(context) else after


def take_look(context: Context, recipe: Recipe, name: str) -> None:
    """Give the selection and the brush all of a look, its size and seed too."""

    def change(before: Recipe) -> Recipe:
        return recipe.changed(**before.values(DrawOn))

    _change_looks(context, change, name, change)


def _change_looks(
    context: Context, change: Callable[[Recipe], Recipe], name: str | None, for_stylized: Callable[[Recipe], Recipe]
) -> None:
    """Apply `change` to the brush and to plain strokes, and `for_stylized` to strokes that have a look."""
    scene = context.scene
    objects = edited_objects(context)
    chosen = change(shown_recipe(context))
    brush = change(recipe_for(scene))
    with atomic():
        forget(scene, "problem")
        report_skipped(scene, edit_selection(objects, LookEdit(for_stylized, for_plain=chosen), Scope()))
        if not read_record(scene, "problem") and (reason := explain_idle_look(objects, chosen)):
            record(scene, problem=reason)
        own_looks = [obj for obj in stylizing.subjects(objects, Transaction()) if kind_of(obj) in (RIG, TEXT)]
        for obj in own_looks if name else ():
            record(obj, preset=name)
        if owner(context) not in own_looks:
            _change_brush(scene, chosen.changed(size=brush.size, seed=brush.seed), name)


def _change_brush(scene: ID, recipe: Recipe, name: str | None) -> None:
    """One part of a preset touches only the settings that it changes."""
    entry = gallery.catalogue().entries.get(name or "")
    is_whole = entry and entry.recipe and set(_find_differences(entry.recipe, recipe)) <= set(_ARTISTS_OWN)
    touched = _PARTS_OF_A_RECIPE if is_whole else _find_differences(recipe_for(scene), recipe)
    store_recipe(scene, recipe)
    _touch(scene, touched)
    if name is not None:
        record(scene, preset=name)


def animated_object(context: Context) -> Object | None:
    """The one whose own draw-on settings the panel shows: the active object's, if it is selected and has any."""
    active = context.view_layer.objects.active
    if active is None or active not in selected_objects(context):
        return None
    return next(iter(animating.find_animated([active])), None)


def usual_draw_on(context: Context) -> dict[str, Any]:
    """The panel's settings for objects that have no draw-on yet."""
    shared = context.scene.curve_stylize
    return recipe_for(owner(context)).values(DrawOn) | {name: getattr(shared, name) for name in EXTRAS}
