"""From a drawn stroke to the guide that the model follows: smooth legs between corners, cut into equal steps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_complex, dot, normalize, round_stable, turn, unit
from ..examples import STEPS

_LONGEST = 32  # motifs in a leg; a longer one is cut at hidden seams, and its parts are decoded together
_CORNER = np.radians(52)
_ARM = 4  # samples each way over which a corner's angle is measured
_APART = 6  # samples between corners, and from a corner to an end


@dataclass(frozen=True)
class GuideSegments:
    """Each leg has a node at its start and one at the end of each step. Lengths are in motifs."""

    line: Ints
    """For each leg, its line"""
    previous: Ints
    """For each leg, the one that it continues, or -1"""
    corner: Bools
    """For each leg, whether it starts at a corner"""
    nodes: Runs
    position: Complex2D
    depth: Floats
    distance: Floats
    """For each node, its distance along the line as drawn. It rises within a leg, past a ring's start too"""

    @cached_property
    def steps(self) -> Runs:
        return Runs.of(self.nodes.counts - 1)

    @cached_property
    def step_end(self) -> Ints:
        """For each step, the node at its end."""
        return np.arange(self.steps.total) + self.steps.run_index + 1

    @cached_property
    def movement(self) -> Complex2D:
        return self.position[self.step_end] - self.position[self.step_end - 1]

    @cached_property
    def frame(self) -> Complex2D:
        """For each node, the guide's direction."""
        both = np.zeros(self.nodes.total, complex)
        both[self.step_end] = self.movement
        both[self.step_end - 1] += self.movement
        return unit(both)

    @cached_property
    def stretch(self) -> Floats:
        """For each leg, the length of its motifs."""
        rise = self.depth[self.step_end] - self.depth[self.step_end - 1]
        return self.steps.mean(np.hypot(np.abs(self.movement), rise)) * STEPS

    @cached_property
    def wiggle(self) -> Floats:
        """For each step, the share of the drawn length that smoothing took away."""
        drawn = self.distance[self.step_end] - self.distance[self.step_end - 1]
        return 1 - np.minimum(np.abs(self.movement) / np.maximum(drawn, TINY), 1)

    @cached_property
    def following(self) -> Ints:
        following = np.full(len(self.line), -1)
        following[self.previous[self.previous >= 0]] = np.flatnonzero(self.previous >= 0)
        return following

    @cached_property
    def corner_turn(self) -> Floats:
        """For each leg, the angle by which the guide turns at its start."""
        arrival = self.frame[self.nodes.last[self.previous] - 1]
        return turn(arrival, self.frame[self.nodes.first + 1]) * self.corner


def segment_guides(
    local: Floats, arc: ArcLength, blur: float = 0.25, split: bool = True, motifs: int = 0
) -> GuideSegments:
    """`local` holds lines in their own planes, in motifs, and `blur` is the smoothing's deviation.

    Each leg gets a whole number of motifs: `motifs`, or as many as fit. Legs end at corners if `split`.
    """
    samples, drawn_at = arc.space_evenly(np.maximum(round_stable(arc.length * STEPS), 3) + ~arc.closed)
    places = arc.locate(samples.run_index, drawn_at)
    points = places.read(local)
    corners = corners_of(points, samples, arc.closed) if split else np.empty(0, int)
    vertex = places.nearest[corners]
    close = np.abs(arc.distance[vertex] - drawn_at[corners]) < 0.75 / STEPS
    points[corners[close]] = local[vertex[close]]  # a corner stays exactly where it was drawn

    starts = np.zeros(samples.total, bool)
    starts[corners] = True
    pinned = np.concatenate([corners, samples.first[~arc.closed], samples.last[~arc.closed]])
    points = _smoothed(points, samples, arc.closed, pinned, blur)
    guide = ArcLength(points, samples, arc.closed)
    is_corner = starts.copy()
    starts[samples.first] |= ~arc.closed | ~samples.max(starts)
    line, start, length, corner = _spans(guide, np.flatnonzero(starts), is_corner)

    fitting = np.full(len(length), motifs) if motifs else np.maximum(round_stable(length), 1)
    parts = Runs.of(-(-fitting // _LONGEST))
    low, high = ((parts.index_in_run + end) * parts.repeat(fitting) // parts.repeat(parts.counts) for end in (0, 1))
    nodes = Runs.of((high - low) * STEPS + 1)
    line, motif = parts.repeat(line), parts.repeat(length / fitting)
    along: Floats = nodes.repeat(parts.repeat(start) + low * motif) + nodes.repeat(motif / STEPS) * nodes.index_in_run
    node_line = nodes.repeat(line)
    places = guide.locate(node_line, along)
    position = places.read(points)

    lap = arc.length[node_line]
    distance = drawn_at[places.before] + places.fraction * drawn_at[samples.first + 1][node_line]
    distance += lap * np.round(along / guide.length[node_line] - distance / lap) * arc.closed[node_line]
    of_line = Runs.of(np.bincount(line))
    previous = np.arange(len(line)) - 1
    previous[of_line.first] = np.where(arc.closed, of_line.last, -1)
    corner = parts.repeat(corner) & (parts.index_in_run == 0)
    return GuideSegments(line, previous, corner, nodes, as_complex(position), position[:, 2], distance)


def _spans(guide: ArcLength, starts: Ints, is_corner: Bools) -> tuple[Ints, Floats, Floats, Bools]:
    """The line, start and length of the stretch from each start to the next, and whether it starts at a corner."""
    line, start = guide.runs.run_index[starts], guide.distance[starts]
    of_line = Runs.of(np.bincount(line))
    stop = np.roll(start, -1)
    stop[of_line.last] = guide.length + start[of_line.first] * guide.closed
    return line, start, stop - start, is_corner[starts]


def corners_of(points: Floats, samples: Runs, closed: Bools, least: float = _CORNER) -> Ints:
    """Samples where the line turns sharply, and more than anywhere near. A hook at an end is no corner."""
    every = np.arange(samples.total)
    behind, ahead = (points.take(samples.shift(every, by, closed), axis=0) for by in (-_ARM, _ARM))
    # Rounded, so that float error doesn't choose between equals.
    straightness = dot(normalize(points - behind), normalize(ahead - points)).round(6)
    inside = (samples.index_in_run >= _APART) & (samples.index_in_run < samples.repeat(samples.counts) - _APART)
    straightness[~(inside | samples.repeat(closed))] = 1
    sharp = np.flatnonzero(straightness < np.cos(least))[:, None]
    reach = np.arange(1, _APART)
    earlier, later = (straightness[samples.shift(sharp, side * reach, closed)] for side in (-1, 1))
    sharpest = (straightness[sharp] < earlier).all(axis=1) & (straightness[sharp] <= later).all(axis=1)
    # An even curve, however tight, has no corner.
    stands_out = straightness[sharp[:, 0]] + 0.15 < np.minimum(earlier.max(axis=1), later.max(axis=1))
    return sharp[sharpest & stands_out, 0]


def _smoothed(points: Floats, samples: Runs, closed: Bools, pinned: Ints, blur: float) -> Floats:
    """Remove what is finer than a motif, which would only shake the pattern."""
    first, last = samples.first[closed], samples.last[closed]
    for _ in range(round(1.5 * (blur * STEPS) ** 2)):
        total = points.copy()
        total[1:] += points[:-1]
        total[:-1] += points[1:]
        total[first] = points[last] + points[first] + points[first + 1]
        total[last] = points[last - 1] + points[last] + points[first]
        total /= 3
        total[pinned] = points[pinned]
        points = total
    return points
