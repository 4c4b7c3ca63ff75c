"""What the strokes of a drawing are: the artist's own, or results, and then of which originals."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...arrays import Array, Bools, Ints
from ...geometry.placement import UNMOVED
from ...geometry.runs import Runs
from ...geometry.vectors import are_finite
from ..data.attribute_table import POLY, AttributeTable
from ..data.shading import are_attached
from ..schema import (
    ID,
    ID_BLOCK,
    LOOK,
    MARK,
    MARK_COUNT,
    MEMBERS,
    SEAL,
    SHAPE,
    SHAPE_POINTS,
    STACKING,
)
from . import format_1
from .archive import Archive
from .comparison import Comparison
from .members import Members, with_edited_paint
from .read_back import read_back, read_back_members, without_edits
from .recovered import Collector, Originals
from .stacking import find_places
from .tracking import seals
from .units import are_cut, find_crumbs, find_units, have_offsets
from .unravel import unravel


class Provenance:
    """A unit is one of the artist's strokes, or the neighbouring strokes that were made of one."""

    def __init__(self, table: AttributeTable, archive: Archive) -> None:
        self.table = table
        self._archive = archive
        # Shading belongs to the unit that it lies under, but has no say in what that one's original is.
        rows = np.flatnonzero(~are_attached(table))
        lines = table.select(rows)
        self._labelled = format_1.relabel(lines, archive)
        self._units = find_units(self._labelled)
        self.units = Runs(np.append(0, rows[self._units.last] + 1))
        self.leading: Ints = rows[self._units.first]
        """For each unit, its first stroke that is not shading"""
        self.look: Ints = self._labelled.curve(LOOK)[self._units.first]
        """For each unit, the number of its look, if that is above zero"""
        has_id = lines.pairs(ID)[:, ID_BLOCK] != 0
        # Joining a result to a plain stroke may leave only its points to tell.
        self.is_result = self._any(has_id if has_id.all() else has_id | have_offsets(lines))
        self.is_styled = self.is_result | (self.look > 0)
        """For each unit: whether it is a result, or a stroke of an open sketch"""

    def any(self, per_stroke: Array) -> Bools:
        return self.units.max(per_stroke) > 0

    def _any(self, per_line: Array) -> Bools:
        """The same, for values of the strokes that are not shading."""
        return self._units.max(per_line) > 0

    @cached_property
    def _are_points_finite(self) -> Bools:
        position = self._labelled.points["position"]
        return np.ones(len(position), bool) if np.isfinite(position.sum()) else are_finite(position)

    @property
    def finite(self) -> Bools:
        """Whether each unit has a point whose position is a number."""
        return self._any(self._labelled.runs.max(self._are_points_finite))

    def strokes_of(self, units: Ints) -> AttributeTable:
        return self._labelled.select(self._units.select(units)[1])

    @cached_property
    def _tied(self) -> Ints:
        """The units whose points are still the ones that we made of an original that is still stored."""
        table = self._labelled
        if SEAL not in table.points:
            return np.empty(0, int)
        foreign = table.points[SEAL] != seals(table)
        written_count = table.pairs(SHAPE)[:, SHAPE_POINTS]
        is_cut = table.runs.counts < written_count
        foreign[table.runs.first[is_cut]] = False  # the eraser makes a new point at each end
        foreign[table.runs.last[is_cut]] = False
        loose = table.runs.max(foreign | ~self._are_points_finite)
        loose |= table.runs.counts > written_count
        # A result that was made a curve is known by its control points. With no pattern, the curve is the line.
        loose |= (table.curve("curve_type") != POLY) & ~have_offsets(table)
        return np.flatnonzero(~self._any(loose) & self._archive.holds(table.pairs(ID)[self._units.first]))

    @cached_property
    def _comparison(self) -> Comparison:
        ids = self._labelled.pairs(ID)[self._units.first[self._tied]]
        return Comparison(
            self.strokes_of(self._tied), Runs.of(self._units.counts[self._tied]), self._archive.gather(ids)
        )

    @cached_property
    def _members(self) -> Members | None:
        """Of each tied unit, or None if no line is a merged one."""
        if not (len(self._tied) and self._comparison.stored.originals.pairs(MEMBERS).any()):
            return None
        ids = self._labelled.pairs(ID)[self._units.first[self._tied]]
        members = Members.read(self._comparison.stored.originals, ids, self._archive)
        return replace(members, stored=self._comparison.with_present_groups(members.stored))

    @cached_property
    def _places(self) -> Ints | None:
        """For each unit, its place in the stacking order; or None if that is simply the order of the units."""
        if STACKING not in self._labelled.curves:
            return None
        first = self._units.first
        recorded = np.full(len(first), -1)
        recorded[self._tied] = self._labelled.curves[STACKING][first[self._tied]] - 1
        ids = self._labelled.pairs(ID)[first]
        is_copy = (ids == np.roll(ids, 1, axis=0)).all(axis=1) & ~are_cut(self._labelled)[first]
        is_piece = (self.look == np.roll(self.look, 1)) & ~is_copy
        counts = np.zeros(len(first), int)
        if self._members is None:
            return find_places(recorded, is_piece, Runs.of(counts), counts[:0])
        counts[self._tied] = self._members.runs.counts
        return find_places(recorded, is_piece, Runs.of(counts), self._members.depths)

    @property
    def are_merged(self) -> Bools:
        """For each unit: whether it is a line that stands for other strokes."""
        are_merged = np.zeros(len(self._units), bool)
        if self._members:
            are_merged[self._tied] = self._members.runs.counts > 0
        return are_merged

    @property
    def growth(self) -> float:
        """By how much the whole drawing has been scaled since, widths and all, as by Apply Scale."""
        return self._comparison.growth if len(self._tied) else 1.0

    def originals(self, units: Ints, discard_edits: bool = False) -> Originals:
        """Of rising units: as they now lie, with the artist's later edits unless those are discarded.

        A merged line gives its members, in their own places among the rest.
        """
        return self._recover(units, discard_edits, self._members).originals(self._places)

    def lines(self, units: Ints) -> Originals:
        """The same, but with merged lines as they are: the lines that the results' ALONG and OFFSET refer to."""
        return self._recover(units, discard_edits=False, members=None).originals()

    def _recover(self, units: Ints, discard_edits: bool, members: Members | None) -> Collector:
        plain = units[~self.is_result[units]]
        collected = Collector(self._labelled, self._units)
        collected.add_plain(plain)
        results = units[self.is_result[units]]
        if discard_edits:
            results = results[~self._are_further_pieces(results)]
        else:
            results = np.setdiff1d(
                results, find_crumbs(self._labelled, self._units, np.intersect1d(results, self._tied))
            )
        tied = np.intersect1d(results, self._tied)
        rows = np.searchsorted(self._tied, tied)
        is_merged = members.runs.counts[rows] > 0 if members else np.zeros(len(tied), bool)
        if members and is_merged.any():
            self._collect_members(rows[is_merged], members, discard_edits, collected)
        if not is_merged.all():
            self._collect_tied(tied[~is_merged], discard_edits, collected)
        loose = np.setdiff1d(results, tied)
        is_old = format_1.are_of_format_1(self._labelled)[self._units.first[loose]]
        for unit in loose[~is_old].tolist():
            collected.add(unit, unravel(self.strokes_of(np.array([unit]))))
        for unit in loose[is_old].tolist():
            collected.add(unit, format_1.recover(self.strokes_of(np.array([unit])), self._archive, discard_edits))
        return collected

    def _are_further_pieces(self, units: Ints) -> Bools:
        """Whether each is only another piece of the same result as the unit before it."""
        table = self._labelled
        first = self._units.first[units]
        whole = self._units.count(~are_cut(table)) >= table.pairs(MARK)[self._units.first, MARK_COUNT]
        is_piece = ~whole[units] & (np.isin(units, self._tied) | format_1.are_of_format_1(table)[first])
        same = (table.pairs(ID)[first[1:]] == table.pairs(ID)[first[:-1]]).all(axis=1) & (np.diff(units) == 1)
        return np.append(False, same & is_piece[1:] & is_piece[:-1])[: len(units)]

    def _collect_tied(self, units: Ints, discard_edits: bool, collected: Collector) -> None:
        comparison = self._comparison
        rows = np.searchsorted(self._tied, units)
        simple = comparison.are_only_moved[rows]
        if simple.any():
            stored = comparison.move_and_thicken(comparison.stored.originals.select(rows[simple]), rows[simple])
            thickening = comparison.thickening[rows[simple]]
            is_stored = (thickening == 1) & (comparison.placement is UNMOVED) & ~comparison.regrouped[rows[simple]]
            collected.add_table(stored, units[simple], self._units.first[units[simple]], is_stored)
        for unit, row in zip(units[~simple].tolist(), rows[~simple].tolist(), strict=True):
            result = self.strokes_of(np.array([unit]))
            stored_one = comparison.stored.select(np.array([row]))
            if discard_edits:
                found = [without_edits(result, stored_one.lines, stored_one.originals, comparison.placement)]
            else:
                found = read_back(result, stored_one, comparison.placement)
            if comparison.regrouped[row]:
                found = [replace(original, is_stored=False) for original in found]
            collected.add(unit, found)

    def _collect_members(self, rows: Ints, members: Members, discard_edits: bool, collected: Collector) -> None:
        """For the merged lines at these `rows` of the tied units."""
        comparison = self._comparison
        simple = rows[comparison.are_only_moved[rows]]
        unedited = members.select(simple)
        of_unedited = unedited.runs.repeat(simple)
        parts = [(comparison.move_and_thicken(unedited.stored.originals, of_unedited), of_unedited, 0 * of_unedited)]
        for row in np.setdiff1d(rows, simple)[:, None]:
            result = self.strokes_of(self._tied[row])
            line = comparison.stored.select(row)
            own = members.select(row).stored
            if discard_edits:
                strokes = without_edits(result, line.lines, own.originals, comparison.placement).stroke
                marks = np.zeros(len(strokes), int)
            else:
                strokes, marks = read_back_members(result, line, own, comparison.placement)
            parts.append((strokes, row.repeat(len(strokes)), marks))
        tables, lines, ranks = zip(*parts, strict=True)
        line_of = np.concatenate(lines)
        units = self._tied[line_of]
        marks = self._units.first[units] + np.concatenate(ranks)
        stored = comparison.stored.originals
        strokes = with_edited_paint(AttributeTable.join(tables), self._labelled, marks, stored, line_of)
        collected.add_members(strokes, units, marks)

    def replace_units(self, gone: Bools, new: AttributeTable, units: Ints) -> AttributeTable:
        """The drawing without the units that are `gone`, and with each new stroke where its unit stood.

        One that has STACKING goes to that place instead, as the members of a merged line do.
        """
        staying = ~self.units.repeat(gone)
        selected = self.any(self.table.selected)[units]
        if ".selection" in self.table.points:
            new = new.with_points(**{".selection": new.runs.repeat(selected)})
        elif ".selection" in self.table.curves:
            new = new.with_curves(**{".selection": selected})
        unit = np.append(self.units.run_index[staying], units)
        place = unit.copy() if self._places is None else self._places[unit]
        if STACKING in new.curves:
            stacking = new.curves[STACKING]
            place[staying.sum() + np.flatnonzero(stacking)] = stacking[stacking > 0] - 1
            new = new.with_curves(**{STACKING: stacking * (new.pairs(ID)[:, ID_BLOCK] != 0)})  # only results keep it
        order = np.lexsort((unit, place))
        return AttributeTable.join([self.table.select(staying), new]).select(order)
