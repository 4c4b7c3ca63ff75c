"""Stylize, Update and Revert for Grease Pencil: strokes are replaced where they stand."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from bpy.types import Object

from ...arrays import Bools, Ints
from ...recipe import Recipe
from ...scale import Scale
from ..data.attribute_table import AttributeTable
from ..data.drawings import Drawing, Scope, drawings_in_scope, frames_of
from ..data.materials import plain_slots
from ..data.objects import grease_pencil_of
from ..effects.upkeep import refresh
from ..originals import links
from ..originals.archive import Archive, Look
from ..originals.provenance import Provenance
from ..originals.scales import Measure
from ..schema import ID, LOOK, OFFSET, ORIGIN, WAITING
from ..transaction import Steps, Transaction
from .cels import Batch, Cel, as_plain, with_patterns, without_idle_columns
from .company import Company
from .followers import enlist_fills
from .pictures import Picture
from .request import Request, StrokeInfo, material_name
from .turns import LayerWork, redraw_in_turn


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
    keeps_waiting: bool = False
    """Whether results are still marked as WAITING, if their strokes were"""

    def __post_init__(self) -> None:
        self.archive = Archive(self.transaction)
        self.first_recipe: Recipe | None = None
        """Of those that have been chosen so far"""
        self._measure = Measure(self.obj, self.transaction, self.archive)

    def assign_looks(self, cel: Cel, wanted: Bools) -> None:
        """Give the cel a batch for each new look that its `wanted` units get."""
        drawing = cel.drawing
        provenance = cel.provenance
        present = self._present_looks(provenance, wanted)
        members = self._choose_looks(drawing, provenance, wanted, present)
        if not members:
            return

        cel.keeps_edits = not self.request.scope.force
        cel.is_taken |= np.logical_or.reduce(list(members.values()))
        originals = provenance.originals(np.flatnonzero(cel.is_taken), discard_edits=self.request.scope.force)
        originals = with_patterns(originals, drawing.first_pattern)
        if not self.keeps_waiting:
            originals = replace(originals, table=originals.table.drop([WAITING]))
        usual = next((look.scale for look in present.values() if look), None)
        for (recipe, look), chosen in members.items():
            own = originals.select(np.flatnonzero(chosen[originals.unit]))
            if len(own.table):
                look = look or Look(recipe, self.scale or self._measure.scale(drawing, own.table, usual))
                cel.batches.append(Batch(look, own))
                cel.leads_fills |= chosen & recipe.whole_drawing

    def _choose_looks(
        self, drawing: Drawing, provenance: Provenance, wanted: Bools, present: dict[int, Look | None]
    ) -> dict[tuple[Recipe, Look | None], Bools]:
        """The units that get each new recipe. It comes with a look if they keep their measure of the drawing."""
        named = self.named or self.obj
        slots = plain_slots(drawing.obj, provenance.table.curve("material_index")[provenance.leading])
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
                "Some strokes' settings are gone from the file, so they took a neighbour's look or the panel's"
            )
        commonest = next(filter(None, looks.values()), None)
        growth = provenance.growth
        found = {number: look or commonest for number, look in looks.items()}
        return {number: look and replace(look, scale=look.scale.times(growth)) for number, look in found.items()}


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
    picture = Picture(obj, restyler.archive)
    layers = [LayerWork(frames_of(keys[0].layer), keys) for keys in drawings_in_scope(obj, scope, transaction) if keys]
    for layer in layers:
        for drawing in layer.keys:
            yield 0.0
            if cel := picture.cel_of(drawing):
                provenance = cel.provenance
                candidates = provenance.is_styled | (not restyler.request.updating)
                restyler.assign_looks(cel, find_available(drawing, provenance, scope, transaction, candidates))
                layer.cels.append(cel)
        layer.held_still.update(layer.cels if scope.coherent else ())
    scale = next((batch.look.scale for layer in layers for cel in layer.cels for batch in cel.batches), None)
    yield from plan_picture(picture, layers, scale, restyler.request.company, transaction)
    restyler.request.company.note(obj, picture.shown_at)


def plan_picture(
    picture: Picture, layers: list[LayerWork], scale: Scale | None, company: Company, transaction: Transaction
) -> Steps:
    """Redraw the layers' batches, and write the cels that change. Given the drawing's `scale`, fills come along."""
    by_name = {layer.keys[0].layer.name: layer for layer in layers}
    leaders = dict.fromkeys(cel for layer in layers for cel in layer.cels)
    for cel in enlist_fills(picture, leaders, scale, transaction) if scale else ():
        drawing = cel.drawing
        if cel not in leaders:
            layer = by_name.setdefault(drawing.layer.name, LayerWork(frames_of(drawing.layer), []))
            layer.keys.append(drawing)
            layer.cels.append(cel)
            layer.held_still.update([cel] if cel.before.pairs(ORIGIN).any() else ())
    yield from redraw_in_turn(picture, list(by_name.values()), company, transaction)

    changed = [cel for layer in by_name.values() for cel in layer.cels if cel.is_changed]
    for cel in changed:
        plan_write(cel.drawing, cel.before, cel.table(), transaction)
    plan_refresh(picture.obj, [cel.drawing for cel in changed], transaction)


def plan_refresh(obj: Object, changed: list[Drawing], transaction: Transaction) -> None:
    if changed:
        transaction.changes.append(partial(refresh, obj, changed))


def may_be_styled(drawing: Drawing) -> bool:
    return any(name in drawing.data.attributes for name in (ID, LOOK, OFFSET))


def revert(obj: Object, scope: Scope, transaction: Transaction) -> Steps:
    scope = scope.resolve(obj)
    picture = Picture(obj, Archive(transaction))
    layers = [LayerWork(frames_of(keys[0].layer), keys) for keys in drawings_in_scope(obj, scope, transaction) if keys]
    drawings = [(layer, drawing) for layer in layers for drawing in layer.keys if may_be_styled(drawing)]
    scale = None
    for index, (layer, drawing) in enumerate(drawings):
        yield index / len(drawings)
        if cel := picture.cel_of(drawing):
            wanted = find_available(drawing, cel.provenance, scope, transaction, cel.provenance.is_styled)
            if wanted.any():
                transaction.done["stroke"] += cel.restore(cel.provenance.originals(np.flatnonzero(wanted), scope.force))
                cel.is_taken |= wanted
                scale = _mark_leaders(cel, picture.archive) or scale
                layer.cels.append(cel)
    for _ in plan_picture(picture, layers, scale, Company({}), transaction):
        yield 1.0


def _mark_leaders(cel: Cel, archive: Archive) -> Scale | None:
    """Fills follow the reverted units whose looks were of the whole drawing. Return the scale of one such look."""
    provenance = cel.provenance
    looks = {number: archive.look(number) for number in np.unique(provenance.look[cel.is_taken]).tolist()}
    scales = {number: look.scale for number, look in looks.items() if look and look.recipe.whole_drawing}
    cel.leads_fills = cel.is_taken & np.isin(provenance.look, list(scales))
    return next((scale.times(provenance.growth) for scale in scales.values()), None)


def with_originals(provenance: Provenance, gone: Bools, originals: AttributeTable, units: Ints) -> AttributeTable:
    """The drawing with originals in place of results, and without the attributes that only those results needed."""
    return without_idle_columns(provenance.replace_units(gone, as_plain(originals), units), originals)
