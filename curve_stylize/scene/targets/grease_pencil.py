"""Stylize, Update and Revert for Grease Pencil: strokes are replaced where they stand."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...animation.coherence import Shot
from ...arrays import Bools
from ...pipeline import Scale
from ...recipe import Recipe
from ..compat import Blender
from ..data.conversion import PATTERN
from ..data.drawings import Drawing, Scope, in_scope, keys_of
from ..data.materials import asking_for
from ..data.tables import DEFAULTS, Table, read_table
from ..effects.upkeep import refresh
from ..originals.provenance import EDITED, MISSING, PLAIN, Survey, surveyed
from ..originals.recorder import Batch
from ..originals.scales import Measure
from ..originals.snapshots import ID, Block
from ..transaction import Steps, Transaction

Choice = Callable[[str, int, Recipe | None], Recipe | None]
"""From a stroke's layer name, material index and present recipe, if any: its new recipe, or None to leave it."""


def _available(
    drawing: Drawing, survey: Survey, scope: Scope, transaction: Transaction, wanted: Bools
) -> tuple[Bools, Bools]:
    """The units that may be replaced, and those that are only further pieces of the one before."""
    wanted = wanted & (survey.any(survey.table.selected) if scope.scope == "SELECTED" else True)
    for reason, unfit in (
        ("locked or hidden material", ~survey.any(drawing.editable(survey.table))),
        ("original is missing from the file", survey.state == MISSING),
        ("edited since; Overwrite Edits replaces it", (survey.state == EDITED) & (not scope.force)),
        ("position is not a number", ~survey.finite),
    ):
        transaction.skip("stroke", reason, (wanted & unfit).sum())
        wanted = wanted & ~unfit
    edited = wanted & (survey.state == EDITED)
    return wanted, edited & np.append(
        False, edited[:-1] & (np.diff(survey.number) == 0) & (np.diff(survey.original) == 0)
    )


def redraw(obj: Blender, scope: Scope, choose: Choice, transaction: Transaction, keep_scale: bool = False) -> Steps:
    scope, batches = scope.resolved(obj), dict[tuple[Recipe, Scale], Batch]()
    layers, finished = list(in_scope(obj, scope, transaction)), 0
    measure = Measure(obj, transaction)
    for keys in layers:
        shots: dict[int, Shot] = {}
        for drawing in keys:
            yield finished / sum(map(len, layers))
            finished += 1
            if not len(table := drawing.read()):
                continue
            survey = surveyed(table)
            recipes = _chosen(drawing, survey, choose)
            gone, pieces = _available(
                drawing, survey, scope, transaction, np.array([recipe is not None for recipe, _ in recipes])
            )
            members: dict[tuple[Recipe, Scale | None], list[int]] = {}
            for unit in np.flatnonzero(gone & ~pieces).tolist():
                recipe, block = recipes[unit]
                members.setdefault((recipe or Recipe(), block.scale if block and keep_scale else None), []).append(unit)
            parts, places = [], []
            for (recipe, scale), listed in members.items():
                units = np.array(listed)
                originals = survey.originals(units, drawing.first_pattern)
                scale = scale or measure.scale(drawing, originals)
                batch = batches.get((recipe, scale)) or batches.setdefault((recipe, scale), Batch(recipe, scale))
                if scope.coherent and len(drawing.layer.frames) > 1 and batch.number not in shots:
                    shots[batch.number] = _shot_up_to(drawing, batch, keys)
                results, source = batch.redrawn(drawing, originals, shots.get(batch.number))
                parts.append(results)
                places.append(units[source])
                transaction.done["stroke"] += len(units)
            if parts:
                transaction.changes.append(
                    partial(drawing.write, survey.replaced(gone, Table.join(parts), np.concatenate(places)))
                )
    if batches:
        transaction.changes += [*(partial(batch.store, obj) for batch in batches.values()), partial(refresh, obj)]


def _chosen(drawing: Drawing, survey: Survey, choose: Choice) -> list[tuple[Recipe | None, Block | None]]:
    kinds = list(
        zip(survey.table.curve("material_index")[survey.units.first].tolist(), survey.number.tolist(), strict=True)
    )
    found = {}
    for material, number in set(kinds):
        block = survey.blocks.get(number)
        present = block.recipe if block else Recipe() if number else None
        found[material, number] = choose(drawing.layer.name, material, present), block
    return [found[kind] for kind in kinds]


def _shot_up_to(drawing: Drawing, batch: Batch, redone: list[Drawing]) -> Shot:
    """One that has followed the keys already in this style, so that a key added later matches its neighbours."""
    shot = Shot(batch.suited(drawing.space))
    frames = {key.frame for key in redone}
    others = [
        key for key in keys_of(drawing.obj, drawing.layer) if key.frame not in frames and ID in key.data.attributes
    ]
    for key in [key for key in others if key.frame < drawing.frame] or others[:1]:
        if len(table := read_table(key.data)):
            survey = surveyed(table)
            alike = [number for number, block in survey.blocks.items() if block.recipe.style is batch.recipe.style]
            if len(units := np.flatnonzero(np.isin(survey.number, alike) & (survey.state != MISSING))):
                shot.observe(key.strokes(survey.originals(units)))
    return shot


def revert(obj: Blender, scope: Scope, transaction: Transaction) -> Steps:
    scope, count = scope.resolved(obj), len(transaction.changes)
    drawings = [
        drawing for keys in in_scope(obj, scope, transaction) for drawing in keys if ID in drawing.data.attributes
    ]
    for index, drawing in enumerate(drawings):
        yield index / len(drawings)
        if len(table := drawing.read()):
            survey = surveyed(table)
            gone, pieces = _available(drawing, survey, scope, transaction, survey.state != PLAIN)
            if len(units := np.flatnonzero(gone & ~pieces)):
                originals = asking_for(survey.originals(units).without(PATTERN), Recipe())
                own = {
                    name
                    for number in set(survey.number[units].tolist())
                    for name in survey.blocks[number].originals.types
                }
                transaction.changes.append(
                    partial(drawing.write, _without_additions(survey.replaced(gone, originals, units), own - {ID}))
                )
                transaction.done["stroke"] += len(units)
    if len(transaction.changes) > count:
        transaction.changes.append(partial(refresh, obj))


def _without_additions(table: Table, own: set[str]) -> Table:
    """Less the attributes that only results needed."""
    points, curves = (
        {
            name: values
            for name, values in side.items()
            if name in own or (values != np.array(DEFAULTS.get(name, 0), values.dtype)).any()
        }
        for side in (table.points, table.curves)
    )
    types = {name: kind for name, kind in table.types.items() if name in own or name != "material_index"}
    return Table(table.runs, points, curves, types)
