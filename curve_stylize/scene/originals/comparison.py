"""Comparing all of a drawing's results with what we wrote, at once. Only the few that differ need a closer look."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.placement import UNMOVED, find_exact_placement, is_explained
from ...geometry.runs import Runs
from ...geometry.vectors import TINY
from ..data.attribute_table import WEIGHT, AttributeTable
from ..schema import ALONG, MARK, MARK_COUNT, SHAPE
from .differences import SAME_SCALE, as_floats, differs, move_strokes, paint_columns, written_positions
from .patches import are_repainted
from .snapshots import Snapshot
from .tracking import as_written, places_on, runs_backward, unwrap_fractions, were_written_backward
from .unfilled import are_unfilled

_SAME_FACTOR = 1e-4  # a thickening so near 1 is rounding
_MOST_WEIGHTS = 0.5  # the fraction that must match; the artist may have painted over the rest


class Comparison:
    def __init__(self, results: AttributeTable, units: Runs, stored: Snapshot) -> None:
        """`units` are runs of the `results`, one for each of the `stored` originals."""
        self._results = results
        self._units = units
        self._points = Runs(results.runs.offsets[units.offsets])
        self._places = places_on(stored.lines, self._points.run_index, results.points[ALONG].astype(float))
        self.stored = stored
        """With its vertex groups under their present names"""
        self.regrouped = np.zeros(len(units), bool)
        """For each unit, whether any of those names has changed"""
        self._renamed: list[tuple[str, str]] = []
        self._follow_renamed_groups()

        written = written_positions(results, stored.lines, self._places)
        now = results.points["position"].astype(float)
        self.placement = find_exact_placement(written, now, UNMOVED) or UNMOVED
        """How most of the drawing has been moved"""
        self._in_place = is_explained(self.placement, written, now)

        self._written_radius = as_written(results, "radius", self._places.read(as_floats(stored.lines.point("radius"))))
        total = self._points.sum(self._written_radius.astype(float))
        ratio = self._points.sum(results.point("radius").astype(float)) / (total + TINY)
        self.thickening: Floats = np.where((np.abs(ratio - 1) > _SAME_FACTOR) & (total > 0), ratio, 1.0)
        """For each unit"""

    def _follow_renamed_groups(self) -> None:
        """A stored group that the drawing no longer has was renamed, if another holds most of the same weights."""
        results = self._results
        for old in [name for name in self.stored.lines.points if name.startswith(WEIGHT)]:
            if old in results.points:
                continue
            written = self._places.read(self.stored.lines.points[old])
            weighted = written > 0
            for new in [name for name in results.points if name.startswith(WEIGHT)]:
                same = ~differs(new, results.points[new], written, results)
                taken = self._places.read(as_floats(self.stored.lines.point(new))) > 0
                if weighted.any() and same[weighted].mean() > _MOST_WEIGHTS and not taken[weighted].any():
                    self.regrouped |= self._points.max(weighted)
                    self._renamed.append((old, new))
                    self.stored = self.stored.map(partial(_rename_group, old, new))
                    break

    def with_present_groups(self, members: Snapshot) -> Snapshot:
        """The members of stored lines, with their vertex groups renamed as those of the lines were."""
        for old, new in self._renamed:
            members = members.map(partial(_rename_group, old, new))
        return members

    def move_and_thicken(self, strokes: AttributeTable, units: Ints) -> AttributeTable:
        """Stored strokes, each changed as the whole of its one of `units` (strokes,) has been."""
        strokes = move_strokes(strokes, self.placement)
        if (self.thickening[units] == 1).all():
            return strokes
        radius = strokes.point("radius") * strokes.runs.repeat(self.thickening[units])
        return strokes.with_points(radius=radius.astype(np.float32))

    @property
    def growth(self) -> float:
        scale = self.placement.scale
        widths_agree = np.isclose(np.median(self.thickening), scale, rtol=SAME_SCALE)
        return float(f"{scale:.4g}") if widths_agree and scale > 0 else 1.0  # rounded, so that all keys agree

    @cached_property
    def are_only_moved(self) -> Bools:
        """For each unit: whether `placement` and `thickening` are all that has happened to it."""
        results = self._results
        lines = self.stored.lines
        thickened = self._written_radius * self._points.repeat(self.thickening)
        edited = ~self._in_place | differs("radius", as_floats(results.point("radius")), thickened, results)
        opacity = as_written(results, "opacity", self._places.read(as_floats(lines.point("opacity"))))
        edited |= differs("opacity", as_floats(results.point("opacity")), opacity, results)
        for name, (now, written) in paint_columns(results, lines, self._places).items():
            edited |= differs(name, now, written, results)
        has_all_marks = self._units.counts == results.pairs(MARK)[self._units.first, MARK_COUNT]
        return has_all_marks & ~self._points.max(edited) & ~self._units.max(self._are_strokes_changed())

    def _are_strokes_changed(self) -> Bools:
        """For each stroke: whether it has been cut, opened, closed, reversed or given attributes of its own."""
        results = self._results
        written_count, written_closed = results.pairs(SHAPE).T
        changed: Array = (results.runs.counts != written_count) | (results.curve("cyclic") != written_closed)
        along = unwrap_fractions(results, (written_closed > 0) | self._units.repeat(self.stored.lines.arc.closed))
        changed |= runs_backward(results, along) != were_written_backward(results)
        return changed | (are_repainted(results) & ~are_unfilled(results) & (self._units.index_in_run > 0))


def _rename_group(old: str, new: str, table: AttributeTable) -> AttributeTable:
    weights = (table.point(new) + table.point(old)).astype(np.float32)
    return replace(table, points={**table.drop([old]).points, new: weights})
