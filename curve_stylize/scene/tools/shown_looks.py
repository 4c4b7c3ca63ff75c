"""Which looks the selected strokes have. The panel asks often, so little more than their numbers is read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np
from bpy.types import Object

from ...arrays import Bools, Ints
from ...errors import StylizeError
from ...recipe import Recipe
from ...scale import Scale
from ...settings.groups import DrawOn
from ...strokes import Strokes
from ..compat import context
from ..data.attribute_table import POLY, AttributeTable
from ..data.conversion import Space, to_strokes
from ..data.drawings import Drawing, Scope, drawings_in_scope, drawings_shown_at
from ..data.objects import kind_of
from ..data.records import read_record, recipe_of
from ..data.tables import read_column, read_table, runs_of
from ..originals.archive import Archive
from ..originals.scales import has_results, stored_scale
from ..originals.units import find_units
from ..schema import ID, ID_BLOCK, LOOK, RESULT, RIG, TEXT
from ..targets import curves, rigs, texts
from ..targets.followers import FOLLOWING
from ..transaction import Transaction
from .stylizing import subjects

_MOST_EXAMINED = 16  # objects, in which the artist's sculpting is looked for; an imported SVG may have thousands


@dataclass(frozen=True)
class ShownLook:
    recipe: Recipe
    obj: Object
    """One that has it"""
    scale: Scale | None = None
    """Of that drawing, in the world, if its strokes have looks of their own"""


def without_timing(recipe: Recipe) -> Recipe:
    """Draw-on settings come along in a recipe, but make no difference to how strokes look."""
    return recipe.changed(**DrawOn().values())


def is_one_look(obj: Object) -> bool:
    """Whether one recipe makes all its strokes, as for a rig, a text, and a curve that hasn't been sculpted."""
    if curves.has_own_shape(obj, False, Transaction()):
        return False
    return obj.type != "GREASEPENCIL" or kind_of(obj) in (RIG, TEXT, RESULT)


def find_looks(objects: Iterable[Object], scope: Scope) -> list[ShownLook]:
    """Each once: those of the first object first, and of its looks the commonest. Plain strokes have none."""
    found: dict[Recipe, ShownLook] = {}
    archive = Archive()
    with suppress(StylizeError):  # a newer release's file; an edit says so
        for index, obj in enumerate(subjects(objects, Transaction())):
            for look in looks_of(obj, scope, archive, is_examined=index < _MOST_EXAMINED):
                found.setdefault(look.recipe, look)
    distinct: dict[Recipe, ShownLook] = {}
    for look in found.values():
        distinct.setdefault(without_timing(look.recipe), look)
    return list(distinct.values())


def looks_of(obj: Object, scope: Scope, archive: Archive, is_examined: bool = True) -> Iterator[ShownLook]:
    """For an object that shows strokes. A result that isn't examined is taken to follow its curve."""
    with suppress(StylizeError):  # its learned style has been deleted, or it has no scale
        if (kind_of(obj) == RESULT and not is_examined) or is_one_look(obj):
            if recipe := recipe_of(curves.result_of(obj) or obj):
                yield ShownLook(recipe, obj)
            return
        for number, _ in _count_looks(obj, scope.resolve(obj)).most_common():
            look = archive.look(number)
            if look and look.recipe != FOLLOWING:
                yield ShownLook(look.recipe, obj, look.scale.times(Space.of(obj).scale))


def _count_looks(obj: Object, scope: Scope) -> Counter[int]:
    """Strokes by the number of their look. Of all keys, those that show stand for the rest, if they have any."""
    counts: Counter[int] = Counter()
    for keys in ("CURRENT", "ALL") if scope.keys == "ALL" else (scope.keys,):
        for layer in drawings_in_scope(obj, scope.changed(keys=keys), Transaction()):
            for drawing in layer:
                if ID in drawing.data.attributes or LOOK in drawing.data.attributes:
                    labels = read_labels(drawing)
                    numbers = look_numbers(labels)[find_meant(drawing, labels, scope)]
                    counts.update(numbers[numbers > 0].tolist())
        if counts:
            break
    return counts


def has_plain_strokes(objects: Iterable[Object], scope: Scope) -> bool:
    """Whether any stroke in scope, on the keys that show, has no look yet."""
    with suppress(StylizeError):
        for obj in subjects(objects, Transaction())[:_MOST_EXAMINED]:
            if is_one_look(obj):
                if not recipe_of(curves.result_of(obj) or obj):
                    return True
                continue
            shown = scope.resolve(obj).changed(keys="CURRENT")
            for drawing in chain.from_iterable(drawings_in_scope(obj, shown, Transaction())):
                labels = read_labels(drawing)
                if not look_numbers(labels)[find_meant(drawing, labels, shown)].all():
                    return True
    return False


def read_labels(drawing: Drawing) -> AttributeTable:
    """Its strokes' looks, originals and materials, and nothing of their points."""
    attributes = drawing.data.attributes
    names = [name for name in (ID, LOOK, "material_index") if name in attributes and drawing.has_strokes]
    return AttributeTable(runs_of(drawing.data), {}, {name: read_column(attributes[name]) for name in names}, {})


def look_numbers(labels: AttributeTable) -> Ints:
    """Return (strokes,), zero for a plain one. Format 1 kept the look in one block with the originals."""
    return np.where(labels.curve(LOOK) > 0, labels.curve(LOOK), labels.pairs(ID)[:, ID_BLOCK])


def find_meant(drawing: Drawing, labels: AttributeTable, scope: Scope) -> Bools:
    """Return (strokes,): those in scope that may be changed. The marks that were made of one stroke go together."""
    editable = drawing.are_editable(labels)
    if not len(labels) or (scope.scope != "SELECTED" and editable.all()):
        return editable
    table = read_table(drawing.data)
    units = find_units(table)
    meant = units.max(editable) > 0
    if scope.scope == "SELECTED":
        meant &= units.max(table.selected) > 0
    return units.repeat(meant)


def automatic_size(look: ShownLook) -> float:
    """The length of a motif when the recipe gives none, in the world. Zero if that isn't known yet.

    The panel asks while it is drawn, when nothing may be evaluated. So a plain curve can't be measured.
    """
    obj = look.obj
    recipe = look.recipe.changed(size=None)
    try:
        factor = Space.of(obj).scale
        if look.scale:
            return look.scale.size(recipe)
        if kind_of(obj) == RIG:
            return rigs.motif_size(obj, recipe)
        if kind_of(obj) == TEXT:
            return texts.motif_size_of(obj, recipe)
        if result := curves.result_of(obj):
            return float(read_record(result, "size", 0.0) * factor)
        if obj.type != "GREASEPENCIL":
            return 0.0
        stored = stored_scale(obj) if has_results(obj) else None
        scale = stored.times(factor) if stored else _measure_shown(obj)
    except StylizeError:
        return 0.0
    return scale.size(recipe) if scale else 0.0


def _measure_shown(obj: Object) -> Scale | None:
    """By the points of the keys that show. A Bézier stroke goes by its control points."""
    parts = []
    for key in drawings_shown_at(obj, context().scene.frame_current):
        if key.has_strokes:
            attributes = key.data.attributes
            points = {name: read_column(attributes[name]) for name in ("position", "radius") if name in attributes}
            runs = runs_of(key.data)
            table = AttributeTable(runs, points, {"curve_type": np.full(len(runs), POLY)}, {})
            parts.append(to_strokes(table, key.space))
    return Scale.of(Strokes.join(parts)) if parts else None
