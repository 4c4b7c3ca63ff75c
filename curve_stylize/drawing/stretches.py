"""Cutting contours into stretches, each patterned or plain, that end at junctions and where the room runs out."""

from dataclasses import dataclass, fields

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.envelopes import fill_dips, limit_slope
from ..geometry.runs import Runs
from ..geometry.smoothing import blur
from ..geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, TINY
from .contour_samples import ContourSamples
from .pins import Pins
from .wants import Wants

_GROWTH = 0.065  # of a motif's length, per length of line; neighbouring motifs then look of one size
_AIR = 1.8  # a power; motifs shrink faster than their room, since a pattern that only just fits looks crowded
_BLUR_PASSES = 4  # over the samples, so that the growth has no kink
_TIGHT_FIT = (
    0.6 + JUST_OFF_ROUND
)  # of the room that a motif asks for; it can be pressed lower, and seldom peaks just there
_EVEN = 0.97  # of its largest motif; a ring that never falls below this needs no seam

# Lengths in motifs.
_LOW_END = 0.3  # at each end of a motif, where it is still near its line and needs no room
_SHORTEST_GAP = 0.3 + JUST_OFF_ROUND  # a shorter plain stretch looks like a slip, so the pattern only touches down
_SHORTEST_STRETCH = 0.6 + JUST_OFF_ROUND  # one motif can be squeezed into this
_LONGEST_PAUSE = 1.5 + OFF_ROUND  # a pattern reads as going on across a plain stretch so long
_SHORTEST_RUN = 2 + OFF_ROUND  # fewer motifs between plain stretches look like a blemish
_RUN_THAT_STANDS_ALONE = 6 + OFF_ROUND
_LEAST_PATTERNED = 0.4 + JUST_OFF_ROUND  # of a contour that has no such run; with less it is all plain

_SAME_PLACE = 1e-9  # of a contour's length


@dataclass(frozen=True)
class Stretches:
    """Those of the contours that have any pattern, in order along each. Arrays are (stretches,)."""

    contour: Ints
    start: Floats
    stop: Floats
    """Distances along the contour. Round a closed one they may pass its length"""
    is_patterned: Bools
    is_ring: Bools
    """Whether it is a whole closed contour, with no seam"""

    def select(self, which: Bools) -> "Stretches":
        return Stretches(*(getattr(self, field.name)[which] for field in fields(self)))


def smooth_motifs(along: ContourSamples, wants: Wants, room: Floats) -> Floats:
    """Return (own samples,), in `along.order` as `room` is: motif lengths that change gently.

    A short tight place, such as a junction, doesn't shrink the pattern, which stops short of it instead.
    """
    runs = along.runs
    closed = along.contours.lines.closed
    largest = wants.largest.max()
    dip = int(np.ceil(max(wants.heights) * largest / along.samples.spacing)) + 1
    usual = runs.repeat(wants.largest)
    motif: Floats = usual * (fill_dips(room, runs, closed, dip) / (usual + TINY)) ** _AIR
    motif = np.maximum(motif, runs.repeat(wants.smallest))
    motif = limit_slope(motif, _GROWTH * along.samples.length[along.order], runs, closed, spread=largest)
    is_smooth_ring = closed & (runs.counts > 2)
    pinned = np.append(runs.first[~is_smooth_ring], runs.last[~is_smooth_ring])
    return blur(motif, runs, is_smooth_ring, pinned, _BLUR_PASSES)


def cut_stretches(along: ContourSamples, room: Floats, motif: Floats, pins: Pins, must_open: Bools) -> Stretches:
    """The pattern comes back to its line at each pin. `must_open` (contours,) marks rings that need a seam anyway."""
    runs = along.runs
    closed = along.contours.lines.closed
    length = along.contour_length[: len(runs)]
    distance = along.distance[along.order]
    is_tight = room <= _TIGHT_FIT * motif

    is_even = ~runs.max(is_tight) & (runs.min(motif) >= _EVEN * runs.max(motif))
    is_ring = closed & is_even & ~must_open & (np.bincount(pins.contour, minlength=len(runs)) == 0)
    # Any other ring is opened at a pin, or else at its tightest place, and is an open line from here on.
    origin = distance[runs.argmax(-room)]
    origin[pins.contour] = pins.distance
    origin = np.where(closed & ~is_ring, origin, 0)
    axis = _Axis(length, origin, closed, gap=2 * motif.max() + along.samples.spacing)

    place = axis.place(runs.run_index, distance)
    order = np.argsort(place, kind="stable")
    place, motif, is_tight = place[order], motif[order], is_tight[order]
    fixed = np.concatenate([axis.starts, axis.starts + length, axis.place(pins.contour, pins.distance)])
    edges, edge_motif = _find_gap_edges(runs, place, along.samples.length[along.order][order], motif, is_tight)
    borders = np.sort(np.append(fixed, edges[_distance_to_nearest(edges, np.sort(fixed)) > _SHORTEST_GAP * edge_motif]))

    start = borders[:-1]
    stop = borders[1:]
    contour = np.searchsorted(axis.starts, start, side="right") - 1
    is_stretch = (
        (contour >= 0) & (stop <= (axis.starts + length)[contour]) & (stop - start > _SAME_PLACE * length[contour])
    )
    start, stop, contour = start[is_stretch], stop[is_stretch], contour[is_stretch]

    middle = np.interp((start + stop) / 2, place, np.arange(len(place))).round().astype(int)
    middle = middle.clip(runs.first[contour], runs.last[contour])
    motifs = (stop - start) / (motif[middle] + TINY)
    is_patterned = _keep_long_runs(contour, motifs, ~is_tight[middle] & (motifs > _SHORTEST_STRETCH))

    has_pattern = (np.bincount(contour, is_patterned) > 0)[contour] if len(contour) else is_patterned
    contour = contour[has_pattern]
    shift = (origin - axis.starts)[contour]
    return Stretches(
        contour, start[has_pattern] + shift, stop[has_pattern] + shift, is_patterned[has_pattern], is_ring[contour]
    )


class _Axis:
    """All contours one after another on one rising scale, each from its origin, with gaps between them."""

    def __init__(self, length: Floats, origin: Floats, closed: Bools, gap: float) -> None:
        self._length = length
        self._origin = origin
        self._closed = closed
        pitch = length + gap
        self.starts: Floats = pitch.cumsum() - pitch

    def place(self, contour: Ints, distance: Floats) -> Floats:
        length = self._length[contour]
        on_ring = (distance - self._origin[contour]) % (length + TINY)
        return self.starts[contour] + np.where(self._closed[contour], on_ring, distance.clip(0, length))


def _find_gap_edges(runs: Runs, place: Floats, width: Floats, motif: Floats, is_tight: Bools) -> tuple[Floats, Floats]:
    """Return where the pattern stops and starts again round each run of tight samples, and its motif there."""
    was_tight = np.roll(is_tight, 1)
    was_tight[runs.first] = False
    stays_tight = np.roll(is_tight, -1)
    stays_tight[runs.last] = False
    first = np.flatnonzero(is_tight & ~was_tight)
    last = np.flatnonzero(is_tight & ~stays_tight)

    low = place[first] - width[first] / 2 + _LOW_END * motif[first]
    high = place[last] + width[last] / 2 - _LOW_END * motif[last]
    is_short = high - low < _SHORTEST_GAP * motif[first]
    middle = (place[first] + place[last]) / 2
    edges = np.append(np.where(is_short, middle, low), high[~is_short])
    return edges, np.append(motif[first], motif[last[~is_short]])


def _distance_to_nearest(places: Floats, rising: Floats) -> Floats:
    after = np.searchsorted(rising, places).clip(1, len(rising) - 1)
    return np.minimum(np.abs(rising[after] - places), np.abs(places - rising[after - 1]))


def _keep_long_runs(contour: Ints, motifs: Floats, fits: Bools) -> Bools:
    """Return (stretches,): those that fit, less the odd motif on a line that is otherwise plain."""
    starts_contour = np.diff(contour, prepend=-1) != 0
    # Neighbouring stretches of one kind make a run, and a long plain run parts the patterned ones.
    run = np.cumsum(starts_contour | (fits != np.roll(fits, 1)))
    is_break = ~fits & (np.bincount(run, motifs)[run] > _LONGEST_PAUSE)
    passage = np.cumsum(starts_contour | is_break)
    passage_motifs = np.bincount(passage, motifs * fits)[passage]
    is_unbroken = np.bincount(contour, is_break)[contour] == 0
    fits = fits & ((passage_motifs > _SHORTEST_RUN) | is_unbroken)

    is_mostly_patterned = np.bincount(contour, motifs * fits) > _LEAST_PATTERNED * np.bincount(contour, motifs)
    return fits & (is_mostly_patterned[contour] | (passage_motifs > _RUN_THAT_STANDS_ALONE))
