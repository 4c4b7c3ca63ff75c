"""Carrying the artist's edits from one stretch of a merged line's result to the parts of its members beside that."""

from dataclasses import replace

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.placement import Placement, find_exact_placement
from ...geometry.simplify import find_needed_points
from ...geometry.vectors import TINY
from ..data.attribute_table import AttributeTable
from ..schema import ALONG
from .beside import IS_ADDED, STEPS, cut_at, fractions_beside, subdivide, turn_offsets
from .differences import visible_values
from .patches import find_borders
from .snapshots import Snapshot, as_poly_strokes
from .stretch_reader import StretchReader
from .tracking import GAINS, column_like, places_on
from .transfer import switch_direction, with_columns


class MemberReader(StretchReader):
    @staticmethod
    def find_placement(written: Floats, now: Floats, likely: Placement) -> Placement:
        """A mere best fit to a nearly straight line can roll it over, and its members with it."""
        return find_exact_placement(written, now, likely) or likely

    def members(self, stored: Snapshot, middles: Floats, is_switched: bool) -> tuple[AttributeTable, Ints]:
        """Return what is left of the `stored` members along the stretch, and the mark that each takes its paint from.

        `middles` (marks,) are the fractions at the middles of the marks' spans.
        """
        borders, marks = find_borders(self.marks, self.within(middles))
        if self.keeps_points and not len(borders):
            strokes = self.with_whole_changes(stored.originals)
            patch = np.zeros(len(strokes), int)
        else:
            strokes, patch = self._read_pieces(stored, borders)
        if not len(strokes):  # the stretch lay across a gap that Clean Up closed, and is now a stroke of its own
            strokes = self.original(middles, is_switched=False).stroke
            patch = np.zeros(1, int)
        elif self.is_closed() and not self.line.arc.closed[0]:
            strokes = _close(strokes, self.original(middles, is_switched=False).stroke)
            patch = np.resize(patch, len(strokes))
        return switch_direction(strokes) if is_switched else strokes, self.stretch.marks[marks[patch]]

    def _read_pieces(self, stored: Snapshot, borders: Floats) -> tuple[AttributeTable, Ints]:
        """Return the members' pieces, and the patch that each lies in. One that no edit reaches stays as it was."""
        step = self.line.arc.length[0] / max(STEPS, self.marks.runs.total)
        fine = subdivide(as_poly_strokes(stored.lines), step)
        fine = fine.with_points(**{ALONG: self.within(fractions_beside(fine, self.line))})
        pieces, member, patch, is_uncut = cut_at(fine, self._edges(borders))
        if not len(pieces):
            return pieces.drop([ALONG, IS_ADDED]), patch

        pieces, is_edited = self._with_local_changes(pieces, closed=is_uncut & fine.arc.closed[member])
        is_intact = is_uncut & ~is_edited
        if not is_intact.any():
            return pieces, patch
        intact = self.with_whole_changes(stored.originals.select(member[is_intact]))
        order = np.argsort(np.append(np.flatnonzero(is_intact), np.flatnonzero(~is_intact)))
        return AttributeTable.join([intact, pieces.select(~is_intact)]).select(order), patch

    def _edges(self, borders: Floats) -> Floats:
        """The fractions at which members are cut. What overshoots an end of the line goes with that end."""
        stretch = self.stretch
        has_ends = not self.line.arc.closed[0]
        start = -np.inf if stretch.is_whole or (has_ends and stretch.has_start) else stretch.start
        stop = np.inf if stretch.is_whole or (has_ends and stretch.has_stop) else stretch.stop
        return np.concatenate([[start], borders.clip(start, stop), [stop]])

    def _with_local_changes(self, pieces: AttributeTable, closed: Bools) -> tuple[AttributeTable, Bools]:
        """Return the pieces with all changes, and whether one that varies along the line has reached each."""
        plain = self.with_whole_changes(pieces.drop([ALONG, IS_ADDED])).with_curves(cyclic=closed)
        columns = self._changes_beside(plain, pieces.points[ALONG])
        is_changed = np.zeros(pieces.runs.total, bool)
        for name, values in columns.items():
            is_changed |= (values != column_like(plain, name, values)).reshape(len(values), -1).any(axis=1)
        edited = with_columns(plain, columns)

        is_needed = ~pieces.points[IS_ADDED]
        is_needed[pieces.runs.first] = is_needed[pieces.runs.last] = True
        keep = find_needed_points(visible_values(edited, list(columns)), is_needed, 1.0)
        keep[pieces.runs.last[closed]] = False  # a ring's last point is its first again
        return edited.keep_points(keep), pieces.runs.max(is_changed)

    def _changes_beside(self, strokes: AttributeTable, fractions: Floats) -> dict[str, Array]:
        """Like `local_changes`, for strokes that lie off the line, and are thinner and fainter than it."""
        columns = self.local_changes(strokes, fractions)
        line = self.with_whole_changes(self.line)
        places = places_on(self.line, np.zeros(len(fractions), int), fractions)
        for name in columns.keys() & GAINS.keys():
            own = strokes.point(name)
            columns[name] = own * (1 + (columns[name] - own) / (places.read(line.point(name).astype(float)) + TINY))
        if "position" in columns:
            offsets = strokes.points["position"] - places.read(line.points["position"].astype(float))
            columns["position"] += turn_offsets(offsets, strokes, columns["position"]) - offsets
        return columns


def _close(members: AttributeTable, line: AttributeTable) -> AttributeTable:
    """The artist has closed their `line`. A lone member is closed too, and several get a stroke across the gap."""
    if len(members) <= 1:
        return members.with_curves(cyclic=np.ones(len(members), bool))
    is_end = np.isin(np.arange(line.runs.total), [0, line.runs.total - 1])
    across = replace(line.keep_points(is_end), curves=members.select(np.array([len(members) - 1])).curves)
    return AttributeTable.join([members, as_poly_strokes(across).with_curves(cyclic=np.zeros(1, bool))])
