"""Stylize, Update and Revert for Grease Pencil: strokes are replaced where they stand."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from bpy.types import Object

from ...arrays import Bools, Ints
from ...recipe import Recipe
from ...scale import Scale
from ..data.attribute_table import DEFAULTS, AttributeTable
from ..data.drawings import Drawing, Scope, drawings_in_scope, frames_of
from ..data.materials import ask_for_material
from ..data.objects import grease_pencil_of
from ..effects.upkeep import refresh
from ..originals import links
from ..originals.archive import Archive, Look
from ..originals.provenance import Provenance
from ..originals.recorder import redraw_originals
from ..originals.recovered import Originals
from ..originals.scales import Measure
from ..originals.shots import Shots
from ..schema import ID, LOOK, OFFSET, OURS, PATTERN, SKETCH, STYLING
from ..transaction import Steps, Transaction
from .request import Request, StrokeInfo, material_name


@dataclass
class Restyler:
    """Plans new looks for drawings of one object. It writes nothing itself."""

    obj: Object
    request: Request
    transaction: Transaction
    scale: Scale | None = None
    """For drawings that aren't the object's own, in place of its measure"""
    named: Object | None = None
    """The object that rules go by, if that is another"""

    def __post_init__(self) -> None:
        self.archive = Archive(self.transaction)
        self.first_recipe: Recipe | None = None
        """Of those that have been chosen so far"""
        self._measure = Measure(self.obj, self.transaction, self.archive)

    def restyle(
        self, drawing: Drawing, provenance: Provenance, wanted: Bools, shots: Shots | None
    ) -> AttributeTable | None:
        """The drawing's new strokes, or None if none of the `wanted` units gets a recipe."""
        present = self._present_looks(provenance, wanted)
        members = self._choose_looks(drawing, provenance, wanted, present)
        if not members:
            return None

        gone = np.logical_or.reduce(list(members.values()))
        originals = provenance.originals(np.flatnonzero(gone), discard_edits=self.request.scope.force)
        originals = with_patterns(originals, drawing.first_pattern)
        usual = next((look.scale for look in present.values() if look), None)
        parts = []
        for (recipe, look), chosen in members.items():
            own = originals.select(np.flatnonzero(chosen[originals.unit]))
            if len(own.table):
                look = look or Look(recipe, self.scale or self._measure.scale(drawing, own.table, usual))
                shot = shots.shot_for(drawing, look) if shots else None
                parts.append(redraw_originals(drawing, own, look, self.archive, shot))
        self.transaction.done["stroke"] += len(originals.table)
        tables, units = zip(*parts, strict=True)
        return provenance.replace_units(gone, AttributeTable.join(tables), np.concatenate(units))

    def _choose_looks(
        self, drawing: Drawing, provenance: Provenance, wanted: Bools, present: dict[int, Look | None]
    ) -> dict[tuple[Recipe, Look | None], Bools]:
        """The units that get each new recipe. It comes with a look if they keep their measure of the drawing."""
        named = self.named or self.obj
        slots = provenance.table.curve("material_index")[provenance.units.first]
        kinds = np.column_stack([slots, provenance.look, provenance.is_styled])
        members: dict[tuple[Recipe, Look | None], Bools] = {}
        for kind in np.unique(kinds[wanted], axis=0):
            slot, number, is_styled = kind.tolist()
            look = None
            before = None
            if is_styled:
                look = present.get(number)
                before = look.recipe if look else self.request.fallback
            recipe = self.request.choose(StrokeInfo(named, drawing.layer.name, material_name(named, slot), before))
            if recipe:
                self.first_recipe = self.first_recipe or recipe
                choice = recipe, replace(look, recipe=recipe) if look and self.request.updating else None
                members[choice] = members.get(choice, False) | (wanted & (kinds == kind).all(axis=1))
        return members

    def _present_looks(self, provenance: Provenance, wanted: Bools) -> dict[int, Look | None]:
        """By number, the commonest first. One that is gone from the file is replaced by the commonest."""
        numbers = Counter(provenance.look[provenance.is_styled].tolist())
        looks = {number: self.archive.look(number) for number, _ in numbers.most_common()}
        lost = [number for number, look in looks.items() if look is None]
        if self.request.updating and np.isin(provenance.look[wanted & provenance.is_styled], lost).any():
            self.transaction.note(
                "Some strokes' settings are gone from the file, so they took their neighbours' or the panel's"
            )
        commonest = next(filter(None, looks.values()), None)
        growth = provenance.growth
        found = {number: look or commonest for number, look in looks.items()}
        return {number: look and replace(look, scale=look.scale.times(growth)) for number, look in found.items()}


def with_patterns(originals: Originals, first_pattern: int) -> Originals:
    """Strokes that are stylized for the first time get their random numbers from their place in the drawing."""
    table = originals.table
    patterns = np.where(table.curve(LOOK) > 0, table.curve(PATTERN), first_pattern + originals.unit)
    return replace(originals, table=table.with_curves(**{PATTERN: patterns}))


def find_available(
    drawing: Drawing, provenance: Provenance, scope: Scope, transaction: Transaction, wanted: Bools
) -> Bools:
    """The units among those `wanted` that are in scope and may be replaced."""
    if scope.scope == "SELECTED":
        wanted = wanted & provenance.any(provenance.table.selected)
    for reason, unfit in (
        ("locked or hidden material", ~provenance.any(drawing.are_editable(provenance.table))),
        ("position is not a number", ~provenance.finite),
    ):
        transaction.skip("stroke", reason, (wanted & unfit).sum())
        wanted = wanted & ~unfit
    return wanted


def plan_write(drawing: Drawing, before: AttributeTable, after: AttributeTable, transaction: Transaction) -> None:
    transaction.changes.append(partial(drawing.write, after, before))
    transaction.changes.append(partial(links.link, grease_pencil_of(drawing.obj), links.tags_in_table(after)))


def redraw(restyler: Restyler) -> Steps:
    obj = restyler.obj
    transaction = restyler.transaction
    scope = restyler.request.scope.resolve(obj)
    layers = [keys for keys in drawings_in_scope(obj, scope, transaction) if keys]
    total = sum(map(len, layers))
    finished = 0
    changed = []
    for keys in layers:
        shots = Shots(frames_of(keys[0].layer), keys, restyler.archive) if scope.coherent else None
        for drawing in keys:
            yield finished / total
            finished += 1
            if not len(table := drawing.read()):
                continue
            provenance = Provenance(table, restyler.archive)
            candidates = provenance.is_styled if restyler.request.updating else np.ones(len(provenance.units), bool)
            wanted = find_available(drawing, provenance, scope, transaction, candidates)
            if restyled := restyler.restyle(drawing, provenance, wanted, shots):
                plan_write(drawing, table, restyled, transaction)
                changed.append(drawing)
    plan_refresh(obj, changed, transaction)


def plan_refresh(obj: Object, changed: list[Drawing], transaction: Transaction) -> None:
    if changed:
        transaction.changes.append(partial(refresh, obj, changed))


def may_be_styled(drawing: Drawing) -> bool:
    return any(name in drawing.data.attributes for name in (ID, LOOK, OFFSET))


def revert(obj: Object, scope: Scope, transaction: Transaction) -> Steps:
    scope = scope.resolve(obj)
    drawings = [
        drawing for keys in drawings_in_scope(obj, scope, transaction) for drawing in keys if may_be_styled(drawing)
    ]
    changed = []
    for index, drawing in enumerate(drawings):
        yield index / len(drawings)
        if not len(table := drawing.read()):
            continue
        provenance = Provenance(table, Archive())
        wanted = find_available(drawing, provenance, scope, transaction, provenance.is_styled)
        if wanted.any():
            originals = provenance.originals(np.flatnonzero(wanted), scope.force).divide()
            plain = originals.table.drop(set(STYLING) - {SKETCH})  # or it would pass for a new stroke of a sketch
            transaction.changes.append(
                partial(drawing.write, with_originals(provenance, wanted, plain, originals.unit), table)
            )
            transaction.done["stroke"] += len(plain)
            changed.append(drawing)
    plan_refresh(obj, changed, transaction)


def with_originals(provenance: Provenance, gone: Bools, originals: AttributeTable, units: Ints) -> AttributeTable:
    """The drawing with originals in place of results, and without the attributes that only those results needed."""
    table = provenance.replace_units(gone, ask_for_material(originals.drop([ID]), Recipe()), units)
    own = {name for name in originals.types if not name.startswith(OURS)}
    columns = {**table.points, **table.curves}
    idle = {
        name
        for name, values in columns.items()
        if name not in own and (values == np.array(DEFAULTS.get(name, 0), values.dtype)).all()
    }
    idle.discard("position")
    types = {name: kind for name, kind in table.types.items() if name in own or name != "material_index"}
    return replace(table.drop(idle), types=types)
