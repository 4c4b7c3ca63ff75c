"""A drawing while a job is planned: what it holds, what is yet to be redrawn, and what has been."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...drawing.fills.outlines import Outlines
from ...recipe import Recipe
from ...strokes import Strokes
from ..data.attribute_table import DEFAULTS, AttributeTable
from ..data.drawings import Drawing
from ..data.materials import ask_for_material, number_media, paints
from ..data.neighbours import Box, as_neighbours, as_pending
from ..originals.archive import Archive, Look
from ..originals.provenance import Provenance
from ..originals.recovered import Originals
from ..schema import ID, ID_BLOCK, LOOK, OURS, PATTERN, REPLACES, SKETCH, STYLING, TINT
from .outlines import read_members, read_outlines

_UNCHANGED = 1e-6  # relative; storing a stroke again may change its last digits


@dataclass(frozen=True, eq=False)
class Batch:
    """Originals that are to be redrawn together."""

    look: Look
    originals: Originals
    is_asked_for: bool = True
    """False for fills that only come along with their lines"""

    def select(self, which: Bools) -> "Batch":
        return replace(self, originals=self.originals.select(np.flatnonzero(which)))


class _Part:
    """Some strokes of a drawing, as it is or as it will be."""

    def __init__(self, drawing: Drawing, table: AttributeTable, archive: Archive) -> None:
        self.table = table
        self._drawing = drawing
        self._archive = archive
        self._outlines: dict[bytes, Outlines | None] = {}

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(self.table, self._archive)

    @cached_property
    def shown(self) -> Strokes:
        return as_neighbours(self._drawing, self.table)

    @cached_property
    def _followable(self) -> Strokes:
        """A result counts though its material is hidden, as when the artist checks the colours under it."""
        return as_neighbours(self._drawing, self.table, self.table.pairs(ID)[:, ID_BLOCK] != 0)

    def outlines(self, box: Box, among: Bools | None = None) -> Outlines | None:
        """Of the units that show in the `box`, and are `among` (units,) those flagged."""
        units = self._find_units(box, among)
        if (key := units.tobytes()) not in self._outlines:
            self._outlines[key] = read_outlines(self._drawing, self.provenance, units, self._archive)
        return self._outlines[key]

    def members(self, box: Box, size: float, among: Bools | None = None) -> Outlines | None:
        """Of the merged lines among those."""
        return read_members(self._drawing, self.provenance, self._find_units(box, among), size)

    def _find_units(self, box: Box, among: Bools | None) -> Ints:
        strokes = self._followable
        if not len(strokes):
            return strokes.source
        rows = strokes.source[Box.of_each(strokes.positions, strokes.runs).meets(box)]
        units = np.unique(self.provenance.units.run_index[rows])
        return units if among is None else units[among[units]]


class Cel:
    """It has strokes. Its flags are all (units,)."""

    def __init__(self, drawing: Drawing, table: AttributeTable, archive: Archive) -> None:
        self.drawing = drawing
        self.before = table
        """What the drawing holds, to be put back if the job fails"""
        self._archive = archive
        self._present = _Part(drawing, table, archive)
        self.provenance = self._present.provenance
        self.batches: list[Batch] = []
        """Yet to be redrawn"""
        self.is_taken = np.zeros(len(self.provenance.units), bool)
        """The units that the job replaces"""
        self.leads_fills = self.is_taken.copy()
        """Those among them that their fills are to follow"""
        self.is_accent = self.is_taken.copy()
        """Highlights and shadows along a line. They take no room, and no fill follows them"""
        self.is_led = self.is_taken.copy()
        """Those among the accents whose lines the job changes"""
        self.fill_units: tuple[int, ...] = ()
        """Rising: the units of the fills among all the job's batches"""
        self.keeps_edits = True
        """Whether new shading takes over what the artist did to the present"""
        self._new: list[tuple[_Part, Ints]] = []
        self._restored: list[AttributeTable] = []

    @property
    def is_changed(self) -> bool:
        return bool(self.is_taken.any())

    @property
    def new_tables(self) -> list[AttributeTable]:
        return [part.table for part, _ in self._new]

    def are_only_fills(self, table: AttributeTable) -> Bools:
        """Return (strokes,), for a table of this drawing."""
        paint = paints(self.drawing.obj, table)
        return paint.are_only_fills(table) & ~paint.hidden

    def add(self, table: AttributeTable, units: Ints) -> None:
        """New strokes, each for the place of its unit."""
        self._new.append((_Part(self.drawing, table, self._archive), units))

    def restore(self, originals: Originals) -> int:
        """Put them in the place of their units. Returns how many strokes they are."""
        originals = originals.divide()
        plain = originals.table.drop({*STYLING, TINT, REPLACES} - {SKETCH})  # or it would pass for new in a sketch
        self._restored.append(plain)
        self.add(as_plain(plain), originals.unit)
        return len(plain)

    def table(self) -> AttributeTable:
        """The drawing as it is to be."""
        units = np.concatenate([np.zeros(0, int), *(units for _, units in self._new)])
        table = self.provenance.replace_units(self.is_taken, AttributeTable.join(self.new_tables), units)
        return without_idle_columns(table, AttributeTable.join(self._restored)) if self._restored else table

    def shown(self) -> list[Strokes]:
        """As things now stand. The batches show as drawn."""
        present = self._present.shown
        kept = present.select(~self.provenance.units.repeat(self.is_taken | self.is_accent)[present.source])
        new = [part.shown.select(~self.is_accent[units[part.shown.source]]) for part, units in self._new]
        waiting = [as_pending(as_neighbours(self.drawing, batch.originals.table)) for batch in self._batches_of_lines]
        return [kept, *new, *waiting]

    def is_of_accents(self, batch: Batch) -> bool:
        return batch.look.recipe.whole_drawing and bool(self.is_accent[batch.originals.unit].all())

    @property
    def _batches_of_lines(self) -> list[Batch]:
        return [batch for batch in self.batches if not self.is_of_accents(batch)]

    def outlines(self, box: Box) -> list[Outlines]:
        """Of what shows in the `box` as things now stand. No fill can follow the batches yet."""
        found = [self._present.outlines(box, ~self.is_taken & ~self.is_accent)]
        found += [part.outlines(box, ~self.is_accent[units[part.provenance.units.first]]) for part, units in self._new]
        for batch in self._batches_of_lines:
            if waiting := _Part(self.drawing, batch.originals.table.drop([ID]), self._archive).outlines(box):
                found.append(waiting.yielding(np.ones(len(waiting), bool)))
        return [outlines for outlines in found if outlines]

    def members(self, box: Box, size: float) -> list[Outlines]:
        """Of the merged lines among those outlines."""
        found = [self._present.members(box, size, ~self.is_taken), *(part.members(box, size) for part, _ in self._new)]
        return [members for members in found if members]

    def earlier_outlines(self, box: Box, among: Bools) -> Outlines | None:
        """Of the flagged units, as they were before the job."""
        return self._present.outlines(box, among)

    def earlier_lines(self, box: Box, among: Bools, size: float) -> list[Strokes]:
        """All that a fill may have been made on: those outlines, drawn and shown, and the members of merged ones."""
        found = (self._present.outlines(box, among), self._present.members(box, size, among))
        return [lines for outlines in found if outlines for lines in (outlines.drawn, outlines.shown)]

    def find_changed(self, table: AttributeTable, units: Ints) -> Bools:
        """Return (units,): whether new strokes, which have these `units` (strokes,), look other than the present."""
        every = self.provenance.units.run_index
        count = len(self.is_taken)
        before = self._summarize(self.provenance.table, every, count)
        is_same = np.isclose(self._summarize(table, units, count), before, rtol=_UNCHANGED, atol=0)
        return np.asarray(~is_same.all(axis=1))

    def _summarize(self, table: AttributeTable, units: Ints, count: int) -> Floats:
        """Return (count, n): sums over each unit's points, which any change that shows would alter."""
        is_lined = table.runs.repeat(~self.are_only_fills(table))
        values = [
            *np.abs(table.points["position"].T),
            *(table.point(name) * is_lined for name in ("radius", "opacity")),
            table.runs.repeat(number_media(self.drawing.obj, table)),
        ]
        return np.column_stack([np.bincount(table.runs.repeat(units), column, count) for column in values])


def with_patterns(originals: Originals, first_pattern: int) -> Originals:
    """Strokes that are stylized for the first time get their random numbers from their place in the drawing."""
    table = originals.table
    patterns = np.where(table.curve(LOOK) > 0, table.curve(PATTERN), first_pattern + originals.unit)
    return replace(originals, table=table.with_curves(**{PATTERN: patterns}))


def as_plain(originals: AttributeTable) -> AttributeTable:
    """Fit to stand in a drawing."""
    return ask_for_material(originals.drop([ID]), Recipe())


def without_idle_columns(table: AttributeTable, originals: AttributeTable) -> AttributeTable:
    """A drawing that has `originals` back, without the attributes that only their results needed."""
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
