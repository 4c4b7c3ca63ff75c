"""Stylize, Update and Revert for any kind of object."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ...errors import StylizeError
from ...recipe import Recipe
from ...settings.groups import Hand
from ..compat import Blender
from ..data.conversion import Space
from ..data.drawings import Scope
from ..data.objects import kind_of, why_unwritable
from ..data.records import check_record, recipe_of
from ..data.splines import CURVE_TYPES
from ..data.stand_ins import is_in_place, stand_ins_of
from ..effects import draw_on
from ..effects.upkeep import draw_on_of, refresh
from ..schema import RESULT, RIG, TEXT, TUBE
from ..targets import curves, grease_pencil, rigs, texts
from ..transaction import Steps, Transaction

TYPES = ("GREASEPENCIL", *CURVE_TYPES)
Choice = Callable[[Blender, str, str, Recipe | None], Recipe | None]
"""From an object, the names of a layer and a material, and the present recipe if any: the new one, or None."""


@dataclass(frozen=True)
class Request:
    choose: Choice
    scope: Scope = field(default_factory=Scope)
    updating: bool = False
    as_curve: bool | None = None
    timing: Mapping[str, Any] = field(default_factory=dict)
    """The draw-on settings that were given explicitly. Only these change a draw-on that is already there"""
    fallback: Recipe = field(default_factory=Recipe)
    """For Update to start from, where a stroke's own settings are gone from the file"""


def shown_by(obj: Blender) -> list[Blender]:
    """What shows an object's strokes: a key-point's rig, a curve's results or tubes, or else the object itself."""
    obj = rigs.rig_of(obj) or obj
    if obj.type in CURVE_TYPES and (stand_ins := stand_ins_of(obj, RESULT) or stand_ins_of(obj, TUBE)):
        return [shown for stand_in in stand_ins for shown in shown_by(stand_in)]
    return [obj] if obj.type in TYPES else []


def subjects(objects: Iterable[Blender], transaction: Transaction) -> list[Blender]:
    """What shows the objects' strokes, each once, and only if it can be changed."""
    found = []
    for subject in dict.fromkeys(shown for obj in objects for shown in shown_by(obj)):
        if reason := why_unwritable(subject):
            transaction.skip("object", reason)
        elif not subject.visible_get():
            transaction.skip("object", "hidden")
        elif transaction.is_new(subject.as_pointer()):
            check_record(subject)
            found.append(subject)
    return found


def _each(objects: list[Blender], plan: Callable[[Blender], Steps]) -> Steps:
    for index, obj in enumerate(objects):
        yield index / len(objects)
        for fraction in plan(obj):
            yield (index + fraction) / len(objects)


def _once_for_each_result(objects: list[Blender]) -> list[Blender]:
    """A result that draws itself may have several tubes."""
    return list({curves.result_of(obj) or obj: obj for obj in objects}.values())


def redraw(objects: Iterable[Blender], request: Request, transaction: Transaction) -> Steps:
    found = _once_for_each_result(subjects(objects, transaction))
    return _each(found, partial(_redraw, request=request, transaction=transaction))


def _redraw(obj: Blender, request: Request, transaction: Transaction) -> Steps:
    named = curves.source_of(obj) or obj
    materials = [slot.name for slot in named.material_slots]
    chosen: list[Recipe] = []

    def choose(layer: str, material: int, present: Recipe | None) -> Recipe | None:
        name = materials[material] if 0 <= material < len(materials) else ""
        if recipe := request.choose(named, layer, name, present):
            chosen.append(recipe)
        return recipe

    is_drawing = obj.type == "GREASEPENCIL" and kind_of(obj) not in (RESULT, RIG, TEXT)
    if is_drawing or curves.has_own_shape(obj, request.scope.force, transaction):
        count = len(transaction.changes)
        restyler = grease_pencil.Restyler(
            obj, choose, transaction, request.updating, request.scope.force, request.fallback
        )
        yield from grease_pencil.redraw(restyler, request.scope)
        if len(transaction.changes) > count and (animate := _plan_animation(obj, chosen[0], request)):
            transaction.changes.append(partial(animate, obj))
    elif recipe := choose("", 0, _present_recipe(obj, request)):
        _regenerate(obj, recipe, request, transaction)
    elif request.updating and kind_of(obj) == TUBE and curves.source_of(obj):
        Space.of(obj)
        transaction.changes.append(partial(refresh, obj))
        transaction.done["object"] += 1


def _present_recipe(obj: Blender, request: Request) -> Recipe | None:
    """One whose learned style has been deleted can't be updated, but it can be replaced."""
    try:
        return recipe_of(curves.result_of(obj) or obj)
    except StylizeError:
        if request.updating:
            raise
        return None


def _plan_animation(obj: Blender, recipe: Recipe, request: Request) -> Callable[[Blender], object] | None:
    """What gives the result its draw-on, if the recipe asks for one. One that is there keeps its own timing."""
    if not recipe.animate:
        return None
    draw_on.check_draw_on(obj)
    present = draw_on_of(obj)
    settings = present.changed(**request.timing) if present else recipe
    return partial(draw_on.add_draw_on, settings=settings, keep_keys=True)


def _regenerate(obj: Blender, recipe: Recipe, request: Request, transaction: Transaction) -> None:
    animate = _plan_animation(obj, recipe, request)
    if kind_of(obj) not in (RIG, TEXT):
        curves.redraw(obj, recipe, transaction, request.scope.force, request.as_curve, then=animate)
        return
    if not recipe.hand:  # a style goes on top of the hand that it has
        recipe = recipe.changed(**(_present_recipe(obj, request) or Recipe()).values(Hand))
    if kind_of(obj) == TEXT:
        writing = texts.plan_writing(texts.words_of(obj), recipe, Space.of(obj))
        transaction.changes.append(partial(texts.show, obj, writing))
    elif write := rigs.plan_update(obj, recipe):
        transaction.changes.append(write)
    else:
        transaction.skip(RIG, "it has no key-points")
        return
    if animate:
        transaction.changes.append(partial(animate, obj))
    transaction.done[kind_of(obj)] += 1


def in_order_of_removal(objects: list[Blender]) -> list[Blender]:
    """Of a curve's several stand-ins the last gets the curve itself, so those that are still on it go last."""
    return sorted(objects, key=is_in_place)


def revert(objects: Iterable[Blender], scope: Scope, transaction: Transaction) -> Steps:
    def plan(obj: Blender) -> Iterator[float]:
        if curves.holds_edits(obj, scope.force, transaction):
            yield from grease_pencil.revert(obj, scope, transaction)
        elif curves.result_of(obj):
            curves.revert(obj, transaction, scope.force)
        elif kind_of(obj) in (RIG, TEXT):
            transaction.skip(kind_of(obj), "it has no original")
        elif obj.type == "GREASEPENCIL":
            yield from grease_pencil.revert(obj, scope, transaction)

    return _each(in_order_of_removal(_once_for_each_result(subjects(objects, transaction))), plan)
