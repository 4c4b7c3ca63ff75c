"""Carrying the artist's edits from the marks of one stretch to that stretch of the original."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Bools, Floats
from ...geometry.arc_length import CurveSamples
from ...geometry.placement import Placement, is_explained
from ...geometry.simplify import find_needed_points
from ...geometry.vectors import TINY
from ..data.attribute_table import AttributeTable
from ..schema import ALONG, LEARNED, OFFSET, OWN_FILL, SHAPE, SHAPE_CLOSED, TINT
from .differences import (
    best_placement,
    differs,
    locate_points,
    median_ratio,
    move_strokes,
    paint_columns,
    visible_values,
    written_positions,
)
from .offsets import motif_length, moves_of_the_line, wavelength
from .patches import find_patches
from .recovered import Original
from .snapshots import Snapshot, as_poly_strokes
from .stretches import Stretch
from .tracking import (
    GAINS,
    LEAST_GAIN,
    as_written,
    column_like,
    fractions_of,
)
from .transfer import Transfer, switch_direction, with_columns
from .unfilled import leading_mark

_WIDEST_REACH = 1 / 8  # of the stretch; Shapes has large offsets but no motif to smooth away
_PAINT_REACH = 0.5  # motifs each way, so that a change of width or colour is averaged over one motif


class StretchReader:
    """Sorts the changes to some marks into those of the whole stretch, and those that vary along it."""

    def __init__(self, marks: AttributeTable, stored: Snapshot, stretch: Stretch, likely: Placement) -> None:
        self.marks = marks
        self.stored = stored
        self.line = stored.lines
        self.stretch = stretch
        self.places = locate_points(marks, self.line)
        self.factors: dict[str, float] = {}
        """What whole attributes were multiplied by"""
        self.constants: dict[str, Array] = {}
        """The one value that whole attributes were set to"""
        self.additions: dict[str, Floats] = {}
        """What was added at each of the marks' points"""
        self.repaints: dict[str, tuple[Array, Bools]] = {}
        """The values at those points, and whether each was changed"""
        self.placement = self._compare_positions(likely)
        self._compare_gains()
        self._compare_paint()

    @staticmethod
    def find_placement(written: Floats, now: Floats, likely: Placement) -> Placement:
        return best_placement(written, now, likely)

    def _compare_positions(self, likely: Placement) -> Placement:
        written = written_positions(self.marks, self.line, self.places)
        now = self.marks.points["position"].astype(float)
        placement = self.find_placement(written, now, likely)
        sculpted = ~is_explained(placement, written, now)
        if sculpted.any():
            self.additions["position"] = (now - placement.move(written)) * sculpted[:, None]
        return placement

    def _compare_gains(self) -> None:
        for name, kept_in in GAINS.items():
            now = self.marks.point(name).astype(float)
            written = as_written(self.marks, name, self.places.read(self.line.point(name).astype(float)))
            factor = median_ratio(now, written)
            changed = differs(name, now, factor * written, self.marks)
            gain = np.exp(self.marks.point(kept_in))
            if gain.max() < LEAST_GAIN:
                gain[:] = 1
            if changed.any() and np.ptp(now) == 0:
                self.constants[name] = now[0] / gain.mean()
                continue
            if factor != 1:
                self.factors[name] = factor
            if changed.any():  # what is added to a taper must not come back as a blob
                self.additions[name] = (now - factor * written) * changed / np.maximum(gain, gain.mean())

    def _compare_paint(self) -> None:
        is_learned = self.marks.runs.repeat(self.marks.curve(LEARNED) > OWN_FILL)
        for name, (now, written) in paint_columns(self.marks, self.line, self.places).items():
            changed = differs(name, now, written, self.marks)
            # Only a learned colour takes a tint, so the line's own fill has no say in whether that is even.
            telling = now[changed | is_learned] if name == TINT else now
            if changed.any() and (telling == telling[0]).all():
                self.constants[name] = telling[0]
            elif changed.any():
                self.repaints[name] = now, changed

    @property
    def keeps_points(self) -> bool:
        """Whether all that has changed has done so for the whole original."""
        return self.stretch.is_whole and not (self.additions or self.repaints)

    def original(self, middles: Floats, is_switched: bool) -> Original:
        """`middles` are the fractions at the middles of the marks' spans."""
        closed = self.is_closed()
        middles = self.within(middles)
        if self.keeps_points:
            stroke = self.with_whole_changes(self.stored.originals)
        else:
            stroke, old_fractions = self._with_all_changes(closed)
            old_fractions = np.append(old_fractions, self.stretch.stop)
            middles = np.interp(middles, old_fractions, np.append(fractions_of(stroke), 1))
        if closed != self.line.arc.closed[0]:
            stroke = stroke.with_curves(cyclic=np.array([closed]))
        if is_switched:
            stroke = switch_direction(stroke)
            middles = 1 - middles
        is_stored = stroke is self.stored.originals
        mark = self.stretch.marks[leading_mark(self.marks, np.arange(len(self.marks)))]
        return Original(stroke, int(mark), find_patches(self.marks, middles), is_stored)

    def is_closed(self) -> bool:
        closed = self.marks.curve("cyclic") > 0
        if len(self.marks) == 1 and closed[0] != self.marks.pairs(SHAPE)[0, SHAPE_CLOSED]:  # the artist has toggled it
            return bool(closed[0])
        return self._is_ring

    @property
    def _is_ring(self) -> bool:
        return bool(self.line.arc.closed[0]) and self.stretch.is_whole

    def within(self, fractions: Floats) -> Floats:
        """Round a ring, on the same lap as the stretch."""
        if not self.line.arc.closed[0]:
            return fractions
        return fractions - np.round(fractions - (self.stretch.start + self.stretch.stop) / 2)

    def with_whole_changes(self, stroke: AttributeTable) -> AttributeTable:
        stroke = move_strokes(stroke, self.placement)
        count = stroke.runs.total
        columns = {name: stroke.point(name) * factor for name, factor in self.factors.items()}
        columns |= {name: np.repeat(np.array([value]), count, axis=0) for name, value in self.constants.items()}
        return with_columns(stroke, columns) if columns else stroke

    def _with_all_changes(self, closed: bool) -> tuple[AttributeTable, Floats]:
        """A polyline, and the fraction of the stored one at each of its points."""
        places, fractions, is_needed = self._nodes(np.sort(self._along))
        stroke = as_poly_strokes(self.line).resample(places)
        stroke = self.with_whole_changes(stroke.with_curves(cyclic=np.array([closed])))

        columns = self.local_changes(stroke, fractions)
        stroke = with_columns(stroke, columns)

        keep = find_needed_points(visible_values(stroke, list(columns)), is_needed, 1.0)
        keep[-1] = not (self._is_ring and closed)  # a ring's last node is its first again
        return stroke.keep_points(keep), fractions[keep]

    def local_changes(self, strokes: AttributeTable, fractions: Floats) -> dict[str, Array]:
        """The columns that the changes along the line give points at those `fractions` (points,) of it."""
        order = np.argsort(self._along, kind="stable")
        transfer = Transfer(order, self._along[order], fractions, period=1.0 if self._is_ring else None)
        return self._added_columns(strokes, transfer) | self._repainted_columns(strokes, transfer)

    @cached_property
    def _along(self) -> Floats:
        return self.within(self.marks.point(ALONG).astype(float))

    def _reach(self, length: float) -> float:
        """Return the fraction of the line that a change is smoothed over, for a pattern of that length."""
        widest = _WIDEST_REACH * (self.stretch.stop - self.stretch.start)
        return min(length / (self.line.arc.length[0] + TINY), widest)

    @cached_property
    def _paint_reach(self) -> float:
        return _PAINT_REACH * self._reach(motif_length(self.marks))

    def _added_columns(self, stroke: AttributeTable, transfer: Transfer) -> dict[str, Array]:
        columns = {}
        for name, added in self.additions.items():
            reach = self._paint_reach
            if name == "position":
                reach = self._reach(wavelength(self.marks, self.line))
                added = self._without_bends(added, transfer, reach)
            own = stroke.point(name)
            columns[name] = own + transfer.smooth(added, reach).reshape(own.shape)
        return columns

    def _without_bends(self, moves: Floats, transfer: Transfer, reach: float) -> Floats:
        if OFFSET not in self.marks.points:
            return moves
        order = transfer.order
        offsets = self.marks.points[OFFSET][order]
        of_line = np.empty_like(moves)
        of_line[order] = moves_of_the_line(moves[order], offsets, transfer.along, reach, transfer.period)
        return of_line

    def _repainted_columns(self, stroke: AttributeTable, transfer: Transfer) -> dict[str, Array]:
        columns = {}
        for name, (now, changed) in self.repaints.items():
            own = column_like(stroke, name, now)
            if now.dtype.kind == "f":
                values = transfer.smooth(now, self._paint_reach).reshape(own.shape)
                values = values.clip(now.min(axis=0), now.max(axis=0))
            else:
                values = transfer.nearest(now)
            is_near = transfer.smooth(changed, self._paint_reach) != 0
            columns[name] = np.where(is_near.reshape(-1, *[1] * (own.ndim - 1)), values, own)
        return columns

    def _nodes(self, along: Floats) -> tuple[CurveSamples, Floats, Bools]:
        """The stored points of the stretch, and those of the result between them; their fractions; which must stay."""
        count = self.line.runs.total
        laps = np.array([-1, 0, 1, 2] if self.line.arc.closed[0] else [0])
        vertex_fractions = np.add.outer(laps, fractions_of(self.line)).ravel()
        indices = np.arange(len(vertex_fractions), dtype=float)
        start, stop = np.interp([self.stretch.start, self.stretch.stop], vertex_fractions, indices)
        if self.stretch.is_whole and len(laps) == 1:
            start, stop = indices[[0, -1]]
        stored = np.concatenate([[start], indices[(indices > start) & (indices < stop)], [stop]])
        between = np.interp(along, vertex_fractions, indices)
        nodes = np.union1d(stored, between[(between > start) & (between < stop)])
        before = nodes.astype(int)
        places = CurveSamples(before % count, self.line.arc.following[before % count], nodes - before)
        return places, np.interp(nodes, indices, vertex_fractions), np.isin(nodes, stored)
