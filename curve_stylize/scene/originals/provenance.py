"""What the strokes of a drawing are: the artist's own, or results, and then of which originals."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array, Bools, Ints
from ...geometry.runs import Runs
from ..data.conversion import PATTERN, SHAPE_COLUMNS
from ..data.tables import Table
from . import snapshots
from .fingerprints import WIDTH, Fit, compared, fingerprints
from .snapshots import ID, Block

PLAIN, INTACT, EDITED, MISSING = range(4)
DERIVED = ("cs_time", "cs_ease", "cs_boil")
"""The starts of the names of attributes that are worked out again after every change."""


@dataclass(frozen=True)
class Survey:
    """A unit is one of the artist's strokes, or all the marks that were made of one."""

    table: Table
    units: Runs
    state: Ints
    number: Ints
    """Of each unit's block"""
    original: Ints
    """Each unit's index in its block"""
    fit: Fit
    blocks: dict[int, Block]

    def any(self, per_stroke: Array) -> Bools:
        return self.units.max(per_stroke) > 0

    @property
    def finite(self) -> Bools:
        """Whether each unit has a point whose position is a number."""
        return self.any(self.table.runs.max(np.isfinite(self.table.points["position"].sum(axis=1))))

    def originals(self, units: Ints, first_pattern: int = 0) -> Table:
        """One stroke for each unit, where that now lies, with the material and so on that it now has."""
        plain = units[self.state[units] == PLAIN]
        parts, order = (
            [self.table.select(self.units.first[plain]).with_curves(**{PATTERN: first_pattern + plain})],
            [plain],
        )
        stylized = units[self.state[units] != PLAIN]
        if len(stylized):
            stylized = stylized[np.argsort(self.number[stylized], kind="stable")]
            numbers, starts = np.unique(self.number[stylized], return_index=True)
            chosen = np.split(self.original[stylized], starts[1:])
            stored = Table.join(
                [self.blocks[number].originals.select(rows) for number, rows in zip(numbers, chosen, strict=True)]
            )
            now = self.table.without(*SHAPE_COLUMNS)
            own = {name: values for name, values in stored.curves.items() if name.startswith((*SHAPE_COLUMNS, PATTERN))}
            curves = {name: values[self.units.first[stylized]] for name, values in now.curves.items()} | own
            # An original's types say which attributes it had, and a textured material may have added this one.
            types = {name: kind for name, kind in now.types.items() if name in curves and name != "material_index"}
            parts.append(self._moved(replace(stored, curves=curves, types={**types, **stored.types}), stylized))
            order.append(stylized)
        return Table.join(parts).select(np.argsort(np.concatenate(order))).without(ID, ".selection", *DERIVED)

    def _moved(self, table: Table, units: Ints) -> Table:
        matrix, shift, thickening = self.fit.matrix[units], self.fit.shift[units], self.fit.thickening[units]
        if not shift.any() and (matrix == np.eye(3)).all() and (thickening == 1).all():
            return table
        spread = table.runs.spread
        moved = {
            name: np.einsum("pi,pij->pj", table.points[name], spread(matrix)) + spread(shift)
            for name in ("position", "handle_left", "handle_right")
            if name in table.points
        }
        moved["radius"] = table.point("radius") * spread(thickening)
        return table.with_points(**{name: values.astype(np.float32) for name, values in moved.items()})

    def replaced(self, gone: Bools, new: Table, places: Array) -> Table:
        """Without the units that are `gone`, and with each new stroke where the unit that `places` names stood."""
        staying = ~self.units.spread(gone)
        selected = np.append(self.any(self.table.selected), False)[np.minimum(places, len(gone))]
        if ".selection" in self.table.points:
            new = new.with_points(**{".selection": new.runs.spread(selected)})
        elif ".selection" in self.table.curves:
            new = new.with_curves(**{".selection": selected})
        order = np.argsort(np.append(self.units.owner[staying], places), kind="stable")
        return Table.join([self.table.select(staying), new]).select(order)


def surveyed(table: Table) -> Survey:
    number, index = table.curves.get(ID, np.zeros((len(table), 2), int)).T
    found = {key: block for key in np.unique(number[number != 0]).tolist() if (block := snapshots.load(key))}
    original, rank, marks = np.full(len(table), -1), np.zeros(len(table), int), np.ones(len(table), int)
    prints = np.zeros((len(table), WIDTH))
    for key, block in found.items():
        rows = np.flatnonzero((number == key) & (index >= 0) & (index < block.results.total))
        original[rows], rank[rows] = block.results.owner[index[rows]], block.results.rank[index[rows]]
        marks[rows], prints[rows] = block.results.counts[original[rows]], block.prints[original[rows]]
    goes_on = (np.diff(number) == 0) & (np.diff(original) == 0) & (np.diff(rank) > 0)
    units = Runs(np.flatnonzero(np.concatenate([[True], ~goes_on, [True]]))[: len(table) + 1])
    first, count = units.first, len(units)
    fit = Fit(np.zeros(count, bool), np.tile(np.eye(3), (count, 1, 1)), np.zeros((count, 3)), np.ones(count))
    if found:
        now = fingerprints(table, units)
        fit = compared(np.where(original[first, None] >= 0, prints[first], np.nan_to_num(now, posinf=0, neginf=0)), now)
        # An edited result says little of where its original should be.
        fit.matrix[~fit.intact], fit.shift[~fit.intact], fit.thickening[~fit.intact] = np.eye(3), 0, 1
    whole = fit.intact & (units.counts == marks[first])
    state = np.select([number[first] == 0, original[first] < 0, whole], [PLAIN, MISSING, INTACT], EDITED)
    return Survey(table, units, state, number[first], original[first], fit, found)
