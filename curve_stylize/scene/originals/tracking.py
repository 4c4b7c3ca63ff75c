"""Ties each point of a result to a place on its original, so that later edits can be told apart from our own work.

The attributes are described in `schema`.
"""

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.arc_length import CurveSamples
from ...geometry.fractions import fractions_along
from ...geometry.placement import rounding_error
from ...geometry.runs import Runs
from ...strokes import MITER_ANGLE
from ..data.attribute_table import DEFAULTS, AttributeTable
from ..data.conversion import SHAPE_COLUMNS
from ..schema import (
    ALONG,
    ASKED_MOTIF,
    ID,
    LEARNED,
    MARK,
    MITER_SHIFT,
    OFFSET,
    OPACITY_GAIN,
    OURS,
    REACH,
    SEAL,
    SHAPE,
    SPAN,
    TINT,
    TURN,
    WIDTH_GAIN,
)

GAINS = {"radius": WIDTH_GAIN, "opacity": OPACITY_GAIN}
"""What the stages multiply, and where the logarithm of the factor is kept."""
LEAST_GAIN = 1 / 12
"""For a whole line. One with less was hidden, as a bare fill's is, and its gain means nothing once it shows."""
ANGLE_SHIFTS = {"rotation": TURN, MITER_ANGLE: MITER_SHIFT}
"""The SHIFTS whose edits are read back as they are, like paint."""
SHIFTS = {"position": OFFSET, **ANGLE_SHIFTS}
"""What the stages add to, and where the difference is kept."""
_FLOOR = 1e-7  # added to both sides of a gain, so that a radius of zero has one too
_NO_GAIN = 1e-6  # a logarithm so small is rounding
_NO_SHIFT = 0.1  # rounding errors; a shift that is smaller everywhere isn't stored
_ROW_MIXER = np.uint32(0x85EBCA6B)  # from MurmurHash3
_GOLDEN_RATIO = np.uint32(0x9E3779B1)  # of 2**32, for Fibonacci hashing
_WIDEST_MOTIF = 0.6  # fractions; even a ring of three points reaches over more
_LANE = 4.0  # fractions; more than any two reaches lie apart


def is_paint(name: str) -> bool:
    """Whether a point attribute is the artist's alone, as colours and weights are. The stages never touch those."""
    ours = name in GAINS or name in SHIFTS or name == "delta_time"
    return name == TINT or not (ours or name.startswith((OURS, ".selection", *SHAPE_COLUMNS)))


def column_like(table: AttributeTable, name: str, like: Array) -> Array:
    """A point attribute, or what its absence stands for, with the shape of the items of `like`."""
    if name in table.points and table.points[name].shape[1:] == like.shape[1:]:
        return table.points[name]
    return np.full((table.runs.total, *like.shape[1:]), DEFAULTS.get(name, 0), like.dtype)


def fractions_of(lines: AttributeTable) -> Floats:
    """Return (points,): how far along its line each point lies."""
    return fractions_along(lines.arc)


def places_on(lines: AttributeTable, line: Ints, fraction: Floats) -> CurveSamples:
    return lines.arc.locate(line, fraction * lines.arc.length[line])


def track(results: AttributeTable, source: Ints, lines: AttributeTable) -> AttributeTable:
    """Add the tracking attributes, and the paint of the originals.

    `results` have ID and ALONG, and `source` (results,) is the row of `lines` that each was made of, in order.
    """
    points = _point_tracking(results, source, lines)
    curves = _stroke_tracking(results, source, lines)
    tracked = results.with_points(**points).with_curves(**curves)
    return tracked.with_points(**{SEAL: seals(tracked)})


def _point_tracking(results: AttributeTable, source: Ints, lines: AttributeTable) -> dict[str, Array]:
    places = places_on(lines, results.runs.repeat(source), results.points[ALONG])
    points = {name: places.read(values) for name, values in lines.points.items() if is_paint(name)}
    for name, kept_in in SHIFTS.items():
        if name in results.points:
            values = results.points[name]
            shift = values - places.read(column_like(lines, name, values))
            if np.abs(shift).max() > _NO_SHIFT * rounding_error(values):
                points[kept_in] = shift.astype(np.float32)
    for name, kept_in in GAINS.items():
        if name in results.points:
            own = places.read(lines.point(name).astype(float))
            gain = np.log((np.abs(results.points[name]) + _FLOOR) / (np.abs(own) + _FLOOR))
            if np.abs(gain).max() > _NO_GAIN:
                points[kept_in] = np.nan_to_num(gain, posinf=0, neginf=0).astype(np.float32)
    return points


def _stroke_tracking(results: AttributeTable, source: Ints, lines: AttributeTable) -> dict[str, Array]:
    marks = Runs.of(np.bincount(source))
    closed = results.curve("cyclic") > 0
    wraps = closed | lines.arc.closed[source]
    along = unwrap_fractions(results, wraps)
    reach = reach_of(results, along, wraps)
    covered = np.where(are_rings(results, along)[:, None], [0, 1], reach)
    spans = _motif_spans(covered, source, results.curve(ASKED_MOTIF), lines.arc.closed[source])
    return {
        MARK: np.column_stack([marks.index_in_run, marks.repeat(marks.counts)]),
        SHAPE: np.column_stack([results.runs.counts, closed]),
        SPAN: np.where(runs_backward(results, along)[:, None], spans[:, ::-1], spans).astype(np.float32),
        REACH: reach.astype(np.float32),
    }


def are_rings(results: AttributeTable, along: Floats) -> Bools:
    """Return (results,): whether each is closed round its whole line, rather than being a closed motif beside it."""
    is_motif = (results.curve(LEARNED) > 0) & (results.runs.max(along) - results.runs.min(along) < _WIDEST_MOTIF)
    return (results.curve("cyclic") > 0) & ~is_motif


def seals(results: AttributeTable) -> Array:
    """Return (points,): what SEAL must be on a point that is still the one we wrote."""
    number, index = results.pairs(ID).astype(np.uint32).T
    mixed = results.runs.repeat(number + index * _ROW_MIXER)
    for name in (ALONG, OFFSET):
        if name in results.points:
            bits = np.ascontiguousarray(results.points[name], np.float32).view(np.uint32)
            for column in bits.reshape(len(bits), -1).T:
                mixed = mixed + column
    # The top byte is kept. An absent attribute and one of zeros give the same seal.
    return ((mixed * _GOLDEN_RATIO) >> np.uint32(24)).astype(np.uint8).view(np.int8)


def unwrap_fractions(results: AttributeTable, wraps: Bools) -> Floats:
    """Return ALONG, made to go on past 0 and 1 in the strokes that pass the start of a ring."""
    along = results.point(ALONG).astype(float)
    if not wraps.any():
        return along
    laps = np.cumsum(np.round(np.diff(along, prepend=0)))
    laps -= results.runs.repeat(laps[results.runs.first])
    return along - laps * results.runs.repeat(wraps)


def runs_backward(results: AttributeTable, along: Floats) -> Bools:
    return along[results.runs.last] < along[results.runs.first]


def were_written_backward(results: AttributeTable) -> Bools:
    start, stop = results.pairs(SPAN).T
    return start > stop


def reach_of(results: AttributeTable, along: Floats, wraps: Bools) -> Floats:
    """Return (results, 2): the least and the greatest unwrapped fraction, with their middle on the first lap."""
    reach = np.column_stack([results.runs.min(along), results.runs.max(along)])
    return reach - np.floor(reach.mean(axis=1, keepdims=True)) * wraps[:, None]


def _motif_spans(reach: Floats, source: Ints, motif: Ints, is_on_ring: Bools) -> Floats:
    """Return (results, 2). Each mark of a numbered `motif` stands for all of it, so a lost petal leaves no gap."""
    if not motif.any():
        return _spans(reach, source)
    label = np.column_stack([source, np.where(motif > 0, motif, -np.arange(len(motif)))])
    _, first, whole = np.unique(label, axis=0, return_index=True, return_inverse=True)
    whole = whole.ravel()
    middle = reach.mean(axis=1)
    laps = (np.round(middle - middle[first][whole]) * is_on_ring)[:, None]
    low, high = (reach - laps)[np.argsort(whole, kind="stable")].T
    motifs = Runs.of(np.bincount(whole))
    return _spans(np.column_stack([motifs.min(low), motifs.max(high)]), source[first])[whole] + laps


def _spans(reach: Floats, source: Ints) -> Floats:
    """Return (results, 2). The marks of one original divide up the gaps between them, and so cover it."""
    order = np.lexsort((reach[:, 0], source))
    low, high = reach[order].T
    marks = Runs.of(np.bincount(source))
    lane = _LANE * source  # so that one running maximum serves all originals
    reached_before = np.roll(np.maximum.accumulate(high + lane) - lane, 1)
    start = np.minimum(low, (reached_before + low) / 2)
    start[marks.first] = np.minimum(low[marks.first], 0)
    next_start = np.roll(start, -1)
    next_start[marks.last] = 1
    return np.column_stack([start, np.maximum(high, next_start)])[np.argsort(order)]


def as_written(results: AttributeTable, name: str, own: Array) -> Floats:
    """What we gave the points for a GAINS or SHIFTS attribute, from the original's `own` values at their places."""
    if name in GAINS:
        return (np.abs(own) + _FLOOR) * np.exp(results.point(GAINS[name])) - _FLOOR
    return own + column_like(results, SHIFTS[name], own).astype(float)


def without_gain(results: AttributeTable, name: str) -> Floats:
    """The inverse of `as_written`, for a GAINS attribute."""
    return np.maximum((results.point(name) + _FLOOR) * np.exp(-results.point(GAINS[name])) - _FLOOR, 0)
