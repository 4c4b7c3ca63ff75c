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
from ..transaction import Steps, Work
from .sketches import SKETCH

TYPES = ("GREASEPENCIL", *CURVE_TYPES)
Choice = Callable[[Blender, str, str, Recipe | None], Recipe | None]
"""From an object, the names of a layer and a material, and the present recipe if any: the new one, or None."""


@dataclass(frozen=True)
class Request:
    choose: Choice
    scope: Scope = field(default_factory=Scope)
    updating: bool = False
    as_curve: bool | None = None


def subjects(objects: Iterable[Blender], work: Work) -> list[Blender]:
    """Each drawing, curve, rig or text that the objects stand for, once."""
    found: dict[Blender, None] = {}
    for obj in objects:
        obj = rigs.rig_of(obj) or (obj.parent if kind_of(obj) in (STAND_IN, SKETCH) and obj.parent else obj)
        if obj.type not in TYPES:
            continue
        subject = _result_or_itself(obj)
        shown = draw_on.animated_part(subject) if obj.type in CURVE_TYPES else obj
        if not (obj.is_editable and obj.data.is_editable):
            work.skip("object", "linked from another file")
        elif not shown.visible_get():
            work.skip("object", "hidden")
        elif work.is_new(obj.as_pointer()):
            found[subject] = None
    return list(found)


def _result_or_itself(obj: Blender) -> Blender:
    return (curves.result_of(obj) or obj) if obj.type in CURVE_TYPES else obj


def _each(objects: list[Blender], plan: Callable[[Blender], Steps]) -> Steps:
    for index, obj in enumerate(objects):
        yield index / len(objects)
        for share in plan(obj):
            yield (index + share) / len(objects)


def redraw(objects: Iterable[Blender], request: Request, work: Work) -> Steps:
    return _each(subjects(objects, work), partial(_redraw, request=request, work=work))


def _redraw(obj: Blender, request: Request, work: Work) -> Steps:
    chosen: list[Recipe] = []
    count, materials = len(work.changes), [slot.name for slot in (curves.source_of(obj) or obj).material_slots]

    def choose(layer: str, material: int, present: Recipe | None) -> Recipe | None:
        name = materials[material] if 0 <= material < len(materials) else ""
        recipe = request.choose(curves.source_of(obj) or obj, layer, name, present)
        chosen.extend([recipe] if recipe else [])
        return recipe

    if obj.type == "GREASEPENCIL" and kind_of(obj) not in (RESULT, rigs.RIG, texts.TEXT):
        yield from grease_pencil.redraw(obj, request.scope, choose, work, request.updating)
    elif recipe := choose("", 0, recipe_of(obj)):
        _regenerate(obj, recipe, request, work)
    if len(work.changes) > count and chosen[0].animate:
        work.changes.append(partial(_animate, curves.source_of(obj) or obj, chosen[0], None, Work()))


def _regenerate(obj: Blender, recipe: Recipe, request: Request, work: Work) -> None:
    if kind_of(obj) not in (rigs.RIG, texts.TEXT):
        curves.redraw(obj, recipe, work, request.scope.force, request.as_curve)
        return
    if not recipe.hand:  # a style goes on top of the hand that it has
        recipe = recipe.changed(**(recipe_of(obj) or Recipe()).values(Hand))
    if kind_of(obj) == rigs.RIG:
        rigs.rig_strokes(obj, recipe)  # any refusal comes before the first change
        work.changes.append(partial(rigs.update, obj, recipe))
    else:
        words = texts.words_of(obj)
        result = words.written(recipe, Space.of(obj))
        work.changes.append(partial(texts.show, obj, words, recipe, result.strokes(), result.note))
    work.done[kind_of(obj)] += 1


def revert(objects: Iterable[Blender], scope: Scope, work: Work) -> Steps:
    def plan(obj: Blender) -> Iterator[float]:
        if kind_of(obj) == RESULT:
            curves.revert(obj, work, scope.force)
        elif kind_of(obj) in (rigs.RIG, texts.TEXT):
            work.skip(kind_of(obj), "it has no original")
        elif obj.type == "GREASEPENCIL":
            yield from grease_pencil.revert(obj, scope, work)

    return _each(subjects(objects, work), plan)


def animate(objects: Iterable[Blender], settings: DrawOn, extras: draw_on.Extras | None, work: Work) -> None:
    for obj in subjects(objects, work):
        if not (extras and obj in (extras.pen, extras.centre)):
            _animate(obj, settings, extras, work)


def _animate(obj: Blender, settings: DrawOn, extras: draw_on.Extras | None, work: Work) -> None:
    obj = _result_or_itself(obj)
    if obj.type in ("CURVE", "FONT") and not draw_on.has_bevel(obj):  # a bare curve renders as nothing, so it is inked
        inking = Work()
        curves.redraw(obj, Recipe(ink=False), inking)
        inking.commit()
        if (result := curves.result_of(obj)) is None:
            work.skip("object", "empty")
            return
        obj = result
        record(obj, only_for_draw_on=recorded(obj, "recipe"))
    count = draw_on.add_draw_on(obj, settings, extras)
    work.done["stroke"] += count
    work.skip("object", "no visible strokes", not count)


def remove_animation(objects: Iterable[Blender], work: Work) -> None:
    for obj in subjects(objects, work):
        work.done["animation"] += draw_on.remove_draw_on(obj)
        if recorded(obj, "only_for_draw_on", "") == recorded(obj, "recipe"):
            forget(obj, "only_for_draw_on")
            removal = Work()
            curves.revert(obj, removal)
            removal.commit()
