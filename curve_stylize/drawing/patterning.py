"""Drawing a pattern along a layout's stretches, and handing the result back to the strokes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..geometry.arc_length import ArcLength, CurveSamples
from ..geometry.cutting import cut_between
from ..geometry.runs import Runs
from ..randomness import hash_integers
from ..style.readings.reading import Lines, Redrawn
from .layout import Layout

_LONGEST_SEGMENT = 0.5  # of the largest motif; size and width are read at the points, and must change smoothly
_SAME_PLACE = 1e-7  # of the largest motif

_WIDTH = "width"
_DRAWN = "drawn"
_POSITION = "position"
_DISTANCE = "distance"


@dataclass(frozen=True)
class _Pieces:
    """The results of some stretches."""

    stretch: Ints
    counts: Ints
    columns: Mapping[str, Array]
    """(points, ...): each one's position, its distance along its contour, whether it is drawn, and the channels"""


def draw_layout(
    layout: Layout, draw: Callable[[Lines], Redrawn | None], seed: int, plain_channels: Mapping[str, float]
) -> Redrawn:
    """Return new lines, in the world, for the strokes whose contours have any pattern.

    `draw` puts the pattern on flat lines. Plain stretches get the `plain_channels`.
    """
    stretches = layout.stretches
    pieces = [_draw_pattern(layout, np.flatnonzero(stretches.is_patterned), draw, seed)]
    if not stretches.is_patterned.all():
        plain = np.flatnonzero(~stretches.is_patterned)
        pieces.append(_draw_plain(layout, plain, plain_channels))
    columns = {name: np.concatenate([part.columns[name] for part in pieces]) for name in pieces[0].columns}
    contour, runs, points = _join_stretches(layout, pieces)
    stroke, runs, points = _split_into_strokes(layout, contour, runs, points, columns[_DISTANCE])
    return _gather(layout, stroke, runs, points, columns)


def _channels(columns: Mapping[str, Array]) -> list[str]:
    return [name for name in columns if name not in (_POSITION, _DISTANCE, _DRAWN)]


def cut_out(layout: Layout, which: Ints) -> tuple[Runs, CurveSamples, Floats]:
    """Return the points of some stretches: their runs, their places on the contours, and their distances."""
    stretches = layout.stretches
    arc = layout.contours.lines.arc
    contour = stretches.contour[which]
    longest = _LONGEST_SEGMENT * layout.largest.max()
    runs, distance = cut_between(arc, contour, stretches.start[which], stretches.stop[which], longest)
    is_kept = np.ones(runs.total, bool)
    is_kept[runs.last[stretches.is_ring[which]]] = False  # a closed line doesn't repeat its start
    runs = Runs.of(runs.count(is_kept))
    distance = distance[is_kept]
    return runs, arc.locate(runs.repeat(contour), distance), distance


class UnrolledStretches:
    """Some of a layout's stretches, laid flat for a reading."""

    def __init__(self, layout: Layout, which: Ints, seed: int) -> None:
        stretches = layout.stretches
        contours = layout.contours.lines
        contour = stretches.contour[which]
        is_ring = stretches.is_ring[which]
        runs, places, self._distance = cut_out(layout, which)
        positions = places.read(contours.positions)
        self.on_profile = layout.profile.locate(runs.repeat(contour), self._distance)
        motif = self.on_profile.read(layout.motif)
        motif = np.where(runs.repeat(is_ring), runs.repeat(runs.min(motif)), motif)  # or it wouldn't close
        self.flat = layout.planes.unroll(contour, places, ArcLength(positions, runs, is_ring), positions, motif)

        rank = which - np.searchsorted(stretches.contour, contour)
        stroke_seeds = hash_integers(seed, contours.pattern[contour])
        self.lines = Lines(
            local=self.flat.local,
            arc=self.flat.arc,
            stroke_seeds=np.where(rank > 0, hash_integers(stroke_seeds, rank), stroke_seeds),
            facing=np.zeros(runs.total),
            is_mirrored=layout.is_mirrored[contour],
            headroom=self.on_profile.read(layout.headroom),
            folds=None if layout.folds is None else self.on_profile.read(layout.folds),
        )

    def along_contour(self, places: CurveSamples) -> Floats:
        """Return (n,) distances, for places on the flat lines."""
        return self._distance[places.before] + places.fraction * self.flat.world_arc.segment[places.before]


def _draw_pattern(layout: Layout, which: Ints, draw: Callable[[Lines], Redrawn | None], seed: int) -> _Pieces:
    unrolled = UnrolledStretches(layout, which, seed)
    new = draw(unrolled.lines)
    assert new is not None, "a reading with a footprint redraws every line that it is given"

    flat = unrolled.flat
    is_open = ~flat.arc.closed
    on_flat = flat.arc.locate(new.runs.repeat(new.line), new.distance)
    world = flat.roll_back(new.local, new.runs, new.line, on_flat)
    world[new.runs.first[is_open]] = flat.positions[flat.arc.runs.first[is_open]]
    world[new.runs.last[is_open]] = flat.positions[flat.arc.runs.last[is_open]]
    columns = {
        _POSITION: world,
        _DISTANCE: unrolled.along_contour(on_flat),
        **new.channels,
        _WIDTH: new.channels.get(_WIDTH, 1) * unrolled.on_profile.read(layout.thinning)[on_flat.before],
    }
    if new.drawn is not None:
        columns[_DRAWN] = new.drawn
    return _Pieces(which, new.runs.counts, columns)


def _draw_plain(layout: Layout, which: Ints, channels: Mapping[str, float]) -> _Pieces:
    runs, places, distance = cut_out(layout, which)
    on_profile = layout.profile.locate(runs.repeat(layout.stretches.contour[which]), distance)
    columns = {
        _POSITION: places.read(layout.contours.lines.positions),
        _DISTANCE: distance,
        _DRAWN: np.ones(runs.total, bool),
        **{name: np.full(runs.total, value) for name, value in channels.items()},
        _WIDTH: channels.get(_WIDTH, 1) * on_profile.read(layout.thinning),
    }
    return _Pieces(which, runs.counts, columns)


def _join_stretches(layout: Layout, pieces: list[_Pieces]) -> tuple[Ints, Runs, Ints]:
    """Return the contours that have stretches, and runs of indices into the pieces' points that go along each."""
    stretches = layout.stretches
    drawn = Runs.of(np.concatenate([part.counts for part in pieces]))
    in_order = np.argsort(np.concatenate([part.stretch for part in pieces]))
    contour, first_stretch = np.unique(stretches.contour, return_index=True)
    # Each stretch starts where the last one stopped. A ring's first does too, unless the ring is whole or to be marks.
    stays_closed = layout.contours.lines.closed[contour] & (_DRAWN not in pieces[0].columns)
    repeats_start = np.ones(len(in_order), bool)
    repeats_start[first_stretch] = stays_closed & ~stretches.is_ring[first_stretch]
    runs = Runs.of(drawn.counts[in_order] - repeats_start)
    points = np.arange(runs.total) + runs.repeat(drawn.first[in_order] + repeats_start - runs.first)
    return contour, Runs(np.append(runs.first[first_stretch], runs.total)), points


def _split_into_strokes(
    layout: Layout, contour: Ints, runs: Runs, points: Ints, distance: Floats
) -> tuple[Ints, Runs, Ints]:
    """Return the members of those contours, in rising order, and runs of the `points` that each gets."""
    contours = layout.contours
    members, rows = contours.members.select(contour)
    stroke = contours.stroke[rows]
    first = members.repeat(runs.first)
    last = members.repeat(runs.last)

    later = np.flatnonzero(members.index_in_run > 0)
    if len(later):
        pitch = 2 * contours.lines.arc.length[contour]
        origin = pitch.cumsum() - pitch
        place = np.maximum.accumulate(runs.repeat(origin) + distance[points])
        start = members.repeat(origin) + contours.start[stroke]
        slack = _SAME_PLACE * layout.largest.max()
        first[later] = np.searchsorted(place, start[later] - slack).clip(first[later], last[later])
        # A stroke that keeps its own end stops there. Any other runs on to the start of the next.
        end = (start + contours.length[stroke])[later - 1]
        own_last = np.searchsorted(place, end + slack) - 1
        has_own_end = np.abs(place[own_last] - end) < slack
        last[later - 1] = np.where(has_own_end, np.minimum(own_last, first[later]), first[later])
        last = np.maximum(first, last)

    order = np.argsort(stroke)
    runs = Runs.of((last - first + 1)[order])
    index = np.arange(runs.total) + runs.repeat(first[order] - runs.first)
    return stroke[order], runs, points[index]


def _gather(layout: Layout, stroke: Ints, runs: Runs, points: Ints, columns: Mapping[str, Array]) -> Redrawn:
    """Each stroke runs the way that it was drawn."""
    contours = layout.contours
    is_reversed = contours.is_reversed[stroke]
    turned, rows = runs.select(is_reversed)
    points[rows] = points[rows][turned.reverse_indices(np.ones(len(turned), bool))]
    drawn: Bools | None = None
    if _DRAWN in columns:
        drawn = columns[_DRAWN][points]
        drawn[rows] = drawn[rows - 1]  # the edge into a point is now the one out of it

    distance = columns[_DISTANCE][points] - runs.repeat(contours.start[stroke])
    distance[rows] = turned.repeat(contours.length[stroke[is_reversed]]) - distance[rows]
    channels = {name: columns[name][points] for name in _channels(columns)}
    return Redrawn(
        line=stroke,
        runs=runs,
        local=columns[_POSITION].take(points, axis=0),
        distance=distance,
        closed=contours.lines.closed[contours.contour[stroke]],
        channels=channels,
        drawn=drawn,
    )
