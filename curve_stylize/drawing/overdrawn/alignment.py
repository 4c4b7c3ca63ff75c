"""Finding the stretch along which one line follows another, by local sequence alignment."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints

_FARTHEST = 2.2  # tolerances by which a line may stray for a while, if it follows well before and after
_TURN_COST = 1.6  # times one minus the cosine, so that a point that heads 70 degrees off gains nothing
_WORST_GAIN = -1.0  # of a stray point, where one that lies on the other line gains 1
_BARRED = -1e4  # the gain of a point that is too far, which no stretch makes up for
_MOST_ADVANCE = 3  # stations from one point to the next, as on the inside of a bend
_SLIP_COST = 0.25  # of any advance but one
_SAME_WAY = 0.8  # the least mean cosine over a stretch; lines that meet at more of an angle make a corner


@dataclass(frozen=True)
class Alignment:
    way: int
    """1, or -1 if the line follows back to front"""
    first: int
    """The point at which the stretch starts, counted that way"""
    stations: Ints
    """(n,): the one beside each point of the stretch. They never fall, and on a ring they count on past its end"""


def align(squared_distance: Floats, cosine: Floats, closed: bool) -> Alignment | None:
    """From each point of a line to each station of another, which may be `closed`, both (points, stations).

    Distances are in tolerances, and the cosines are those between the two headings.
    """
    closeness = np.where(squared_distance < _FARTHEST**2, 1 - squared_distance, _BARRED)
    floor = np.where(squared_distance < _FARTHEST**2, _WORST_GAIN, _BARRED)
    best, most = None, 0.0
    gains = {way: np.maximum(closeness + _TURN_COST * (way * cosine - 1), floor)[::way] for way in (1, -1)}
    promise = {way: np.maximum(gain.max(axis=1), 0) for way, gain in gains.items()}
    for way in sorted(gains, key=lambda way: -promise[way].sum()):
        if promise[way].sum() <= most:
            break
        useful = np.flatnonzero(promise[way])
        total, first, stations = _find_best_path(gains[way][useful[0] : useful[-1] + 1], closed)
        first += int(useful[0])
        agreement = way * cosine[::way][first + np.arange(len(stations)), stations % cosine.shape[1]]
        if total > most and agreement.mean() > _SAME_WAY:
            best, most = Alignment(way, first, stations), total
    return best


def _find_best_path(gain: Floats, closed: bool) -> tuple[float, int, Ints]:
    """Return the greatest sum of `gain` (points, stations) on a path, its first point, and its stations."""
    count = gain.shape[1]
    pad = _MOST_ADVANCE
    # Row i holds the best sums of paths that end just before point i, after a margin for the stations before 0.
    totals = np.zeros((len(gain) + 1, pad + count))
    slips = [advance for advance in range(pad + 1) if advance != 1]
    for before, after, here in zip(totals[:-1], totals[1:], gain, strict=True):
        best = before[pad:]
        for advance in slips[1:]:
            best = np.maximum(best, before[pad - advance : -advance])
        np.maximum(np.maximum(best - _SLIP_COST, before[pad - 1 : -1]) + here, 0, out=after[pad:])
        if closed:
            after[:pad] = after[-pad:]

    row, station = divmod(int(totals[:, pad:].argmax()), count)
    total = float(totals[row, pad + station])
    stations = []
    while True:
        stations.append(station)
        row -= 1
        column = station % count
        sums = [value - _SLIP_COST for value in totals[row, column : column + pad + 1].tolist()[::-1]]
        sums[1] += _SLIP_COST
        if max(sums) <= 1e-9:
            return total, row, np.array(stations[::-1])
        station -= sums.index(max(sums))
