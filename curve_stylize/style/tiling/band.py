"""The band that a border is laid in: smooth guides, cut into stretches at their corners. Lengths are in motifs."""

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.arc_length import ArcLength, CurveSamples
from ...geometry.envelopes import limit_slope
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_vectors, turn, unit
from ..synthesis.segments import NO_SEGMENT, GuideSegments
from .tiles import Tiles

_BEND_REACH = 3  # nodes each way over which curvature is measured
_USABLE_ROOM = 0.75  # of the way to a bend's centre; strands that went farther would knot
_RECOVERY = 0.8  # of their height per motif, at which flattened strands rise again
_BODY = 0.7  # of its height: about where a round motif first meets its neighbour on the inside of a bend
_TALLEST_BODY = 1.5  # a taller motif is slender, and may reach past its neighbour
_LEAST_ROOM = 0.45  # per length, however tight the bend
_LONGEST_MITRE = 1.3  # the tangent of half the turn; a sharper corner is pinched instead, as a spike would be ugly
_MITRE_REACH = 2.0  # times what the mitre takes from the inner edge, which so keeps half of its length
_SHORTEST_MITRE = 0.5
_FARTHEST_FROM_CORNER = 1.8  # that a motif must keep, however sharp the corner


class Band:
    """Arrays are (stretches,) or (nodes,). A corner has a node in each of its two stretches."""

    def __init__(self, segments: GuideSegments, closed: Bools, tiles: Tiles) -> None:
        starts_stretch = segments.starts_at_corner | (np.diff(segments.line, prepend=-1) > 0)
        first = np.flatnonzero(starts_stretch)
        last = np.append(first[1:], len(segments)) - 1
        is_kept = np.ones(segments.nodes.total, bool)
        is_kept[segments.nodes.first[~starts_stretch]] = False  # a hidden seam has the same node twice

        self.line: Ints = segments.line[first]
        self.stretches = Runs.of(np.bincount(self.line))
        """Of each line"""
        self.closed = closed
        self.start_turn: Floats = segments.start_turn[first]
        self.end_turn: Floats = segments.end_turn[last]
        self.following: Ints = self.stretches.shift(np.arange(len(first)), 1, closed)
        self.nodes = Runs.of(np.add.reduceat(segments.nodes.count(is_kept), first))
        self.position: Complex2D = segments.position[is_kept]
        self.depth: Floats = segments.depth[is_kept]
        self.drawn_distance: Floats = segments.distance[is_kept]
        self.frame: Complex2D = segments.frame[is_kept]
        is_smooth_ring = (segments.previous[first] != NO_SEGMENT) & ~segments.starts_at_corner[first]
        seam_first, seam_last = self.nodes.first[is_smooth_ring], self.nodes.last[is_smooth_ring]
        self.frame[seam_first] = self.frame[seam_last] = unit(self.frame[seam_first] + self.frame[seam_last])

        is_open = np.zeros(len(first), bool)
        self._arc = ArcLength(as_vectors(self.position, self.depth), self.nodes, is_open)
        self._to_end = self.nodes.repeat(self._arc.length) - self._arc.distance
        self.curvature = self._measure_curvature()
        right, left = tiles.heights
        tightness = np.abs(self.curvature) * np.where(self.curvature > 0, left, right)
        self.across = self._find_across(tightness, tiles)
        """(nodes,): where the border's y of 1 lies, from the guide"""

        rate = self._measure_room(tightness, tiles) if tiles.is_loose else np.ones(self.nodes.total)
        room = self.nodes.sum_before(self._arc.segment * self._arc.at_segments(rate))
        self._room = ArcLength(room[:, None], self.nodes, is_open)
        self.room: Floats = self._room.length
        """(stretches,): the length of border that fits on it"""

    def _measure_curvature(self) -> Floats:
        every = np.arange(self.nodes.total)
        behind, ahead = (self.nodes.shift(every, by, self._arc.closed) for by in (-_BEND_REACH, _BEND_REACH))
        distance = self._arc.distance
        return turn(self.frame[behind], self.frame[ahead]) / (distance[ahead] - distance[behind] + TINY)

    def _find_across(self, tightness: Floats, tiles: Tiles) -> Complex2D:
        """The normal, shortened in a tight bend, and leaning into the mitre near a corner."""
        clearance = _USABLE_ROOM / np.maximum(tightness, _USABLE_ROOM)
        clearance = limit_slope(clearance, _RECOVERY * self._arc.segment, self.nodes, self._arc.closed, spread=1)
        across = 1j * clearance
        for corner_turn, distance, way in ((self.start_turn, self._arc.distance, 1), (self.end_turn, self._to_end, -1)):
            slope = np.tan(np.abs(corner_turn) / 2)
            pinch = _LONGEST_MITRE / np.maximum(slope, _LONGEST_MITRE)
            mitre = pinch * (1j + way * np.sign(corner_turn) * slope)
            reach = np.maximum(_MITRE_REACH * max(tiles.heights) * pinch * slope, _SHORTEST_MITRE)
            reach = np.minimum(reach, self._arc.length) + TINY
            nearness = np.clip(1 - distance / self.nodes.repeat(reach), 0, 1) * self.nodes.repeat(corner_turn != 0)
            across = across + nearness * (self.nodes.repeat(mitre) - across)
        return np.asarray(across * self.frame)

    def _measure_room(self, tightness: Floats, tiles: Tiles) -> Floats:
        """Return (nodes,): the room per length. Loose motifs draw apart where they would otherwise run together."""
        height = sum(tiles.heights)
        if tiles.border.upright:
            rate = np.maximum(np.abs(self.frame.real), np.abs(self.frame.imag) / max(height, 1))
        else:
            rate = np.maximum(1 - _BODY * tightness, _LEAST_ROOM)
        for corner_turn, distance in ((self.start_turn, self._arc.distance), (self.end_turn, self._to_end)):
            # One motif sits on the corner, and the next on each side must clear it and each other.
            wedge = 2 * np.cos(corner_turn / 2) + TINY
            keep_off = np.where(
                corner_turn != 0, np.clip((1 + min(height, _TALLEST_BODY)) * _BODY / wedge, 1, _FARTHEST_FROM_CORNER), 1
            )
            keep_off = self.nodes.repeat(keep_off)
            rate = np.where(distance < keep_off, np.minimum(rate, 1 / keep_off), rate)
        return np.asarray(rate)

    def locate(self, stretch: Ints, room: Floats) -> tuple[CurveSamples, Floats]:
        """Find places by the `room` (n,) from their stretch's start. Also return how far past an open end each is."""
        is_before = (room < 0) & (self.closed[self.line[stretch]] | (self.stretches.index_in_run[stretch] > 0))
        is_after = (room > self.room[stretch]) & (self.closed[self.line[stretch]] | (self.following[stretch] > stretch))
        earlier = self.stretches.shift(stretch, -1, self.closed)
        room = room + is_before * self.room[earlier] - is_after * self.room[stretch]
        stretch = np.select([is_before, is_after], [earlier, self.following[stretch]], stretch)
        return self._room.locate(stretch, room), room - room.clip(0, self.room[stretch])

    def bend_points(self, stretch: Ints, points: Complex2D) -> tuple[Complex2D, CurveSamples]:
        """Return where (n,) `points` of the straight border lie, and their places. Their x is room, as in `locate`."""
        places, overshoot = self.locate(stretch, points.real)
        bent = places.read(self.position) + points.imag * places.read(self.across)
        return bent + overshoot * self.frame[places.nearest], places
