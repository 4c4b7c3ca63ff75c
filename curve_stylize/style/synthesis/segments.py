"""From a drawn stroke to the guide that the model follows: smooth segments between corners, cut into equal steps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.arc_length import ArcLength, CurveSamples
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_complex, round_stable, turn, unit
from ..examples import STEPS
from .corners import find_corners, split_at_corners

NO_SEGMENT = -1

_USUAL_BLUR = 0.25  # motifs; finer wiggles of a stroke would only shake the pattern
_MOST_MOTIFS = 32  # in a segment, within the decoder's MAX_STEPS; a longer stretch is cut at hidden seams
_FEWEST_STEPS = 3  # in which a line is sampled, so that a ring encloses something
_CORNER_TURN = np.radians(52)  # the least; chosen by eye
_CORNER_SNAP = 0.75 / STEPS  # motifs; a drawn point so near a corner's sample is the corner itself
_PASSES_A_VARIANCE = 1.5  # one pass of an even three-tap blur has a variance of 2/3 square samples


@dataclass(frozen=True)
class GuideSegments:
    """Each segment has a node at its start and one at the end of each step. Lengths are in motifs."""

    line: Ints
    """(segments,): its line"""
    previous: Ints
    """(segments,): the one that it continues, or NO_SEGMENT"""
    starts_at_corner: Bools
    """(segments,)"""
    nodes: Runs
    position: Complex2D
    """(nodes,): in its line's plane"""
    depth: Floats
    """(nodes,): out of that plane"""
    distance: Floats
    """(nodes,): along the line as drawn. It rises within a segment, past a ring's start too"""

    def __len__(self) -> int:
        return len(self.line)

    @cached_property
    def steps(self) -> Runs:
        return Runs.of(self.nodes.counts - 1)

    @cached_property
    def step_end(self) -> Ints:
        """(steps,): the node at its end."""
        return np.arange(self.steps.total) + self.steps.run_index + 1

    @cached_property
    def movement(self) -> Complex2D:
        """(steps,): from its start to its end."""
        return self.position[self.step_end] - self.position[self.step_end - 1]

    @cached_property
    def frame(self) -> Complex2D:
        """(nodes,): the guide's direction, which is the local frame of section 4.4."""
        both_steps = np.zeros(self.nodes.total, complex)
        both_steps[self.step_end] = self.movement
        both_steps[self.step_end - 1] += self.movement
        return unit(both_steps)

    @cached_property
    def pattern_scale(self) -> Floats:
        """(segments,): a pattern shrinks with motifs that were squeezed to fit, but doesn't grow with longer ones."""
        rise = self.depth[self.step_end] - self.depth[self.step_end - 1]
        motif_length = self.steps.mean(np.hypot(np.abs(self.movement), rise)) * STEPS
        return np.minimum(motif_length, 1)

    @cached_property
    def wiggle(self) -> Floats:
        """(steps,): the fraction of the drawn length that smoothing took away."""
        drawn_length = self.distance[self.step_end] - self.distance[self.step_end - 1]
        return 1 - np.minimum(np.abs(self.movement) / np.maximum(drawn_length, TINY), 1)

    @cached_property
    def following(self) -> Ints:
        """(segments,): the one that continues it, or NO_SEGMENT."""
        continuing = np.flatnonzero(self.previous != NO_SEGMENT)
        following = np.full(len(self), NO_SEGMENT)
        following[self.previous[continuing]] = continuing
        return following

    @cached_property
    def is_continued(self) -> Bools:
        return self.following != NO_SEGMENT

    @cached_property
    def start_turn(self) -> Floats:
        """(segments,): the angle of the corner at its start, or 0."""
        arrival = self.frame[self.nodes.last[self.previous] - 1]
        departure = self.frame[self.nodes.first + 1]
        return np.where(self.starts_at_corner, turn(arrival, departure), 0.0)

    @cached_property
    def end_turn(self) -> Floats:
        """(segments,): the angle of the corner at its end, or 0."""
        return np.where(self.is_continued, self.start_turn[self.following], 0.0)


@dataclass(frozen=True)
class _SmoothLines:
    """Lines that were sampled about once a step, and then smoothed."""

    points: Floats
    """(samples, 3)"""
    arc: ArcLength
    drawn_distance: Floats
    """(samples,): along the line as drawn"""
    corners: Ints


def segment_guides(
    local: Floats, arc: ArcLength, blur: float = _USUAL_BLUR, split: bool = True, motifs: int = 0
) -> GuideSegments:
    """`local` (points, 3) holds lines in their own planes, and `blur` is the smoothing's deviation, both in motifs.

    Each stretch gets a whole number of motifs: `motifs`, or as many as fit. Stretches end at corners if `split`.
    """
    smooth = _smooth_lines(local, arc, blur, split)
    samples = smooth.arc.runs
    first_sample, stop = split_at_corners(samples, smooth.corners, arc.closed, smooth.arc.distance, smooth.arc.length)
    start = smooth.arc.distance[first_sample]
    length = stop - start
    motif_count = np.full(len(length), motifs) if motifs else np.maximum(round_stable(length), 1)
    stretches, nodes, along = _place_nodes(start, length, motif_count)

    line = stretches.repeat(samples.run_index[first_sample])
    node_line = nodes.repeat(line)
    places = smooth.arc.locate(node_line, along)
    position = places.read(smooth.points)
    return GuideSegments(
        line=line,
        previous=_link_segments(line, arc.closed),
        starts_at_corner=stretches.repeat(np.isin(first_sample, smooth.corners)) & (stretches.index_in_run == 0),
        nodes=nodes,
        position=as_complex(position),
        depth=depths_of(position),
        distance=_drawn_distances(smooth, arc, node_line, places, along),
    )


def depths_of(local: Floats) -> Floats:
    """Return (points,): how far the (points, 3) `local` positions lie out of their plane."""
    _right, _up, depth = local.T
    return depth


def _smooth_lines(local: Floats, arc: ArcLength, deviation: float, keep_corners: bool) -> _SmoothLines:
    """Remove what is finer than a motif, which would only shake the pattern: the low-pass filter of section 4.4."""
    step_count = np.maximum(round_stable(arc.length * STEPS), _FEWEST_STEPS)
    samples, drawn_distance = arc.space_evenly(np.where(arc.closed, step_count, step_count + 1))
    places = arc.locate(samples.run_index, drawn_distance)
    points = places.read(local)

    corners = find_corners(points, samples, arc.closed, _CORNER_TURN) if keep_corners else np.empty(0, int)
    drawn_point = places.nearest[corners]
    is_near = np.abs(arc.distance[drawn_point] - drawn_distance[corners]) < _CORNER_SNAP
    points[corners[is_near]] = local[drawn_point[is_near]]

    pinned = np.concatenate([corners, samples.first[~arc.closed], samples.last[~arc.closed]])
    passes = round(_PASSES_A_VARIANCE * (deviation * STEPS) ** 2)
    points = _average_neighbours(points, samples, arc.closed, pinned, passes)
    return _SmoothLines(points, ArcLength(points, samples, arc.closed), drawn_distance, corners)


def _average_neighbours(points: Floats, samples: Runs, closed: Bools, pinned: Ints, passes: int) -> Floats:
    """As `geometry.smoothing.blur`, which adds in another order. Its rounding would change some results."""
    first = samples.first[closed]
    last = samples.last[closed]
    for _ in range(passes):
        total = points.copy()
        total[1:] += points[:-1]
        total[:-1] += points[1:]
        total[first] = points[last] + points[first] + points[first + 1]
        total[last] = points[last - 1] + points[last] + points[first]
        total /= 3
        total[pinned] = points[pinned]
        points = total
    return points


def _place_nodes(start: Floats, length: Floats, motif_count: Ints) -> tuple[Runs, Runs, Floats]:
    """Cut (stretches,) of guide into segments of whole motifs, and those into steps.

    Return the segments of each stretch, the nodes of each segment, and each node's distance along the guide.
    """
    stretches = Runs.of(np.ceil(motif_count / _MOST_MOTIFS).astype(int))
    motifs = stretches.repeat(motif_count)
    segments = stretches.repeat(stretches.counts)
    first_motif = stretches.index_in_run * motifs // segments
    stop_motif = (stretches.index_in_run + 1) * motifs // segments
    nodes = Runs.of((stop_motif - first_motif) * STEPS + 1)

    motif_length = stretches.repeat(length / motif_count)
    segment_start = stretches.repeat(start) + first_motif * motif_length
    return stretches, nodes, nodes.repeat(segment_start) + nodes.repeat(motif_length / STEPS) * nodes.index_in_run


def _link_segments(line: Ints, closed: Bools) -> Ints:
    """Return `GuideSegments.previous`. A ring's first segment continues its last."""
    lines = Runs.of(np.bincount(line))
    previous = np.arange(len(line)) - 1
    previous[lines.first] = np.where(closed, lines.last, NO_SEGMENT)
    return previous


def _drawn_distances(smooth: _SmoothLines, arc: ArcLength, line: Ints, places: CurveSamples, along: Floats) -> Floats:
    """Return `GuideSegments.distance`, for (nodes,) that lie at `places`, so far `along` the smooth `line`."""
    spacing = smooth.drawn_distance[smooth.arc.runs.first + 1]
    distance = smooth.drawn_distance[places.before] + places.fraction * spacing[line]
    lap_length = arc.length[line]
    laps = np.round(along / smooth.arc.length[line] - distance / lap_length)
    return distance + np.where(arc.closed[line], lap_length * laps, 0.0)
