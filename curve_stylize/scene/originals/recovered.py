"""Originals as they are recovered from a drawing: one by one, and gathered in a table."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.runs import Runs
from ..data.attribute_table import DEFAULTS, AttributeTable
from ..data.conversion import SHAPE_COLUMNS
from ..schema import ALONG, COATING, DEPTH, DERIVED, ID, PATTERN, STACKING, STYLING, TRACKING
from .patches import Patches, apply_patches, stroke_paint
from .snapshots import as_poly_strokes, lines_of
from .tracking import fractions_of

_PATTERNS = 2**31  # that an integer attribute holds


@dataclass(frozen=True)
class Original:
    stroke: AttributeTable
    """One stroke. Its stroke attributes are still the stored ones"""
    mark: int
    """The stroke of the result whose stroke attributes it is to take"""
    patches: Patches | None = None
    is_stored: bool = False
    """Whether it is exactly the stored one"""


@dataclass(frozen=True)
class Originals:
    table: AttributeTable
    """With the STYLING of their results, and an ID on those that are exactly as stored; in stacking order"""
    unit: Ints
    """For each, the unit that it was found under"""
    patches: dict[int, Patches]
    """By row, for the few that have any"""

    def select(self, rows: Ints) -> "Originals":
        patches = {new: self.patches[old] for new, old in enumerate(rows.tolist()) if old in self.patches}
        return Originals(self.table.select(rows), self.unit[rows], patches)

    def divide(self) -> "Originals":
        """With a stroke for each patch, as a drawing must hold them."""
        if not self.patches:
            return self
        rows = np.array(sorted(self.patches))
        others = np.setdiff1d(np.arange(len(self.table)), rows)
        patched = self.select(rows)
        lines = as_poly_strokes(lines_of(patched.table))
        lines = lines.with_points(**{ALONG: fractions_of(lines)})
        pieces, source = apply_patches(lines, np.arange(len(rows)), patched.patches)
        row = np.append(others, rows[source])
        order = np.argsort(row, kind="stable")
        table = AttributeTable.join([self.table.select(others), pieces.drop([ALONG])])
        return Originals(table.select(order), self.unit[row[order]], {})


class Collector:
    """Gathers originals that were found in different ways, and gives them the stroke attributes of their results."""

    def __init__(self, table: AttributeTable, units: Runs) -> None:
        self._table = table
        self._units = units
        self._parts: list[AttributeTable] = []
        self._unit: list[Ints] = []
        self._mark: list[Ints] = []
        self._is_stored: list[Bools] = []
        self._patches: dict[int, Patches] = {}
        self._member_rows: list[Ints] = []
        self._count = 0

    def add_table(self, strokes: AttributeTable, units: Ints, marks: Ints, is_stored: Bools) -> None:
        self._parts.append(strokes)
        self._unit.append(units)
        self._mark.append(marks)
        self._is_stored.append(is_stored)
        self._count += len(strokes)

    def add_plain(self, units: Ints) -> None:
        rows = self._units.first[units]
        self.add_table(self._table.select(rows), units, rows, np.zeros(len(units), bool))

    def add(self, unit: int, originals: list[Original]) -> None:
        for original in originals:
            if original.patches:
                self._patches[self._count] = original.patches
            mark = self._units.first[unit] + original.mark
            self.add_table(original.stroke, np.array([unit]), np.array([mark]), np.array([original.is_stored]))

    def add_members(self, strokes: AttributeTable, units: Ints, marks: Ints) -> None:
        """They have DEPTH, and keep the stroke attributes that they come with."""
        self._member_rows.append(self._count + np.arange(len(strokes)))
        self.add_table(strokes, units, marks, np.zeros(len(strokes), bool))

    def originals(self, places: Ints | None = None) -> Originals:
        """`places` (units,) are those in the stacking order, for a drawing in which lines were merged."""
        strokes = AttributeTable.join(self._parts).drop(TRACKING).without(".selection", *DERIVED, *COATING)
        strokes = _without_padding(strokes)
        mark = np.concatenate(self._mark)
        styling = {name: values for name, values in self._table.curves.items() if name in STYLING}
        curves = {name: values for name, values in strokes.curves.items() if name.startswith(SHAPE_COLUMNS)}
        curves |= {name: values[mark] for name, values in (stroke_paint(self._table) | styling).items()}
        depth = strokes.curve(DEPTH)
        if len(members := np.concatenate([mark[:0], *self._member_rows])):
            for name in stroke_paint(self._table):
                curves[name][members] = strokes.curves[name][members]
            # As if they had been numbered by their places, like strokes that were never merged.
            curves[PATTERN] = ((self._table.curve(PATTERN)[mark].astype(int) + depth) % _PATTERNS).astype(np.int32)
        unit = np.concatenate(self._unit)
        place = unit if places is None else places[unit] + depth
        if places is not None:
            curves[STACKING] = (place + 1).astype(np.int32)
        is_stored = np.concatenate(self._is_stored)
        curves[ID] = np.where(is_stored[:, None], self._table.pairs(ID)[mark], 0)
        # The types say which attributes an original had. We may have added these, for bristles or for marks.
        added = (curves.keys() | strokes.points.keys()) - {"material_index", "fill_opacity"}
        types = {name: kind for name, kind in self._table.types.items() if name in added - set(SHAPE_COLUMNS)}
        table = replace(strokes, curves=curves, types={**types, **strokes.types})
        return Originals(table, unit, self._patches).select(np.lexsort((unit, place)))


def _without_padding(strokes: AttributeTable) -> AttributeTable:
    """Sharing a table with a merged line may have given them an attribute that they never had, such as opacity."""
    unknown = (strokes.points.keys() & DEFAULTS.keys()) - strokes.types.keys()
    return strokes.drop([name for name in unknown if (strokes.points[name] == np.float32(DEFAULTS[name])).all()])
