"""Stylize, Update, Revert and Animate for any kind of object."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from ...recipe import DrawOn, Hand, Recipe
from ..compat import Blender
from ..data.conversion import Space
from ..data.drawings import Scope
from ..data.objects import kind_of
from ..data.records import forget, recipe_of, record, recorded
from ..data.splines import CURVE_TYPES, RESULT
from ..effects import draw_on
from ..effects.upkeep import STAND_IN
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


def subjects(objects: Iterable[Blender], transaction: Transaction) -> list[Blender]:
    """Each drawing, curve, rig or text that the objects stand for, once."""
    found: dict[Blender, None] = {}
    for obj in objects:
        obj = rigs.rig_of(obj) or (obj.parent if kind_of(obj) == STAND_IN and obj.parent else obj)
        if obj.type not in TYPES:
            continue
        subject = _result_or_itself(obj)
        shown = draw_on.animated_part(subject) if obj.type in CURVE_TYPES else obj
        if not (obj.is_editable and obj.data.is_editable):
            transaction.skip("object", "linked from another file")
        elif not shown.visible_get():
            transaction.skip("object", "hidden")
        elif transaction.is_new(obj.as_pointer()):
            found[subject] = None
    return list(found)


def _result_or_itself(obj: Blender) -> Blender:
    return (curves.result_of(obj) or obj) if obj.type in CURVE_TYPES else obj


def _each(objects: list[Blender], plan: Callable[[Blender], Steps]) -> Steps:
    for index, obj in enumerate(objects):
        yield index / len(objects)
        for share in plan(obj):
            yield (index + share) / len(objects)


def redraw(objects: Iterable[Blender], request: Request, transaction: Transaction) -> Steps:
    return _each(subjects(objects, transaction), partial(_redraw, request=request, transaction=transaction))


def _redraw(obj: Blender, request: Request, transaction: Transaction) -> Steps:
    chosen: list[Recipe] = []
    count, materials = len(transaction.changes), [slot.name for slot in (curves.source_of(obj) or obj).material_slots]

    def choose(layer: str, material: int, present: Recipe | None) -> Recipe | None:
        name = materials[material] if 0 <= material < len(materials) else ""
        recipe = request.choose(curves.source_of(obj) or obj, layer, name, present)
        chosen.extend([recipe] if recipe else [])
        return recipe

    if obj.type == "GREASEPENCIL" and kind_of(obj) not in (RESULT, rigs.RIG, texts.TEXT):
        yield from grease_pencil.redraw(
            grease_pencil.Restyler(obj, choose, transaction, request.updating, request.scope.force), request.scope
        )
    elif recipe := choose("", 0, recipe_of(obj)):
        _regenerate(obj, recipe, request, transaction)
    if len(transaction.changes) > count and chosen[0].animate:
        transaction.changes.append(partial(_animate, curves.source_of(obj) or obj, chosen[0], None, Transaction()))


def _regenerate(obj: Blender, recipe: Recipe, request: Request, transaction: Transaction) -> None:
    if kind_of(obj) not in (rigs.RIG, texts.TEXT):
        curves.redraw(obj, recipe, transaction, request.scope.force, request.as_curve)
        return
    if not recipe.hand:  # a style goes on top of the hand that it has
        recipe = recipe.changed(**(recipe_of(obj) or Recipe()).values(Hand))
    if kind_of(obj) == rigs.RIG:
        rigs.rig_strokes(obj, recipe)  # any refusal comes before the first change
        transaction.changes.append(partial(rigs.update, obj, recipe))
    else:
        words = texts.words_of(obj)
        result = words.written(recipe, Space.of(obj))
        transaction.changes.append(partial(texts.show, obj, words, recipe, result.strokes(), result.note))
    transaction.done[kind_of(obj)] += 1


def revert(objects: Iterable[Blender], scope: Scope, transaction: Transaction) -> Steps:
    def plan(obj: Blender) -> Iterator[float]:
        if kind_of(obj) == RESULT:
            curves.revert(obj, transaction, scope.force)
        elif kind_of(obj) in (rigs.RIG, texts.TEXT):
            transaction.skip(kind_of(obj), "it has no original")
        elif obj.type == "GREASEPENCIL":
            yield from grease_pencil.revert(obj, scope, transaction)

    return _each(subjects(objects, transaction), plan)


def animate(
    objects: Iterable[Blender], settings: DrawOn, extras: draw_on.Extras | None, transaction: Transaction
) -> None:
    for obj in subjects(objects, transaction):
        if not (extras and obj in (extras.pen, extras.centre)):
            _animate(obj, settings, extras, transaction)


def _animate(obj: Blender, settings: DrawOn, extras: draw_on.Extras | None, transaction: Transaction) -> None:
    obj = _result_or_itself(obj)
    if obj.type in ("CURVE", "FONT") and not draw_on.has_bevel(obj):  # a bare curve renders as nothing, so it is inked
        inking = Transaction()
        curves.redraw(obj, Recipe(ink=False), inking)
        inking.commit()
        if (result := curves.result_of(obj)) is None:
            transaction.skip("object", "empty")
            return
        obj = result
        record(obj, only_for_draw_on=recorded(obj, "recipe"))
    count = draw_on.add_draw_on(obj, settings, extras)
    transaction.done["stroke"] += count
    transaction.skip("object", "no visible strokes", not count)


def remove_animation(objects: Iterable[Blender], transaction: Transaction) -> None:
    for obj in subjects(objects, transaction):
        transaction.done["animation"] += draw_on.remove_draw_on(obj)
        if recorded(obj, "only_for_draw_on", "") == recorded(obj, "recipe"):
            forget(obj, "only_for_draw_on")
            removal = Transaction()
            curves.revert(obj, removal)
            removal.commit()
