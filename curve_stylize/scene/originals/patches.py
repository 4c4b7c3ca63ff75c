"""Marks of one original that the artist has given different materials, caps and so on.

The original stays one line, so that its pattern does too. It is divided into patches, each with its own stroke
attributes, and whatever is made of it takes those.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.arc_length import CurveSamples
from ..data.attribute_table import AttributeTable
from ..data.conversion import SHAPE_COLUMNS
from ..schema import ALONG, COATING, DERIVED, LEARNED, STYLING, TRACKING
from .tracking import unwrap_fractions
from .unfilled import are_telling, are_unfilled, leading_mark

_ROUNDING = 1e-9  # fractions; a border so near a stroke's end would cut off a piece with no length
_LONGEST_MARK = 0.25  # of its original; a longer one among several is a pass over the line, and is divided too


@dataclass(frozen=True)
class Patches:
    """Of one original."""

    borders: Floats
    """(n - 1,) rising fractions"""
    attributes: dict[str, Array]
    """Stroke attributes, (n, ...)"""


def stroke_paint(table: AttributeTable) -> dict[str, Array]:
    """The stroke attributes that are the artist's."""
    return dict(table.without(".selection", *SHAPE_COLUMNS, *DERIVED, *COATING).drop((*TRACKING, *STYLING)).curves)


def are_repainted(marks: AttributeTable) -> Bools:
    """Return (strokes,): whether each differs from the one before in a stroke attribute of the artist's."""
    differs = np.zeros(len(marks), bool)
    if len(marks) < 2:
        return differs
    for values in stroke_paint(marks).values():
        differs[1:] |= (values[1:] != values[:-1]).reshape(len(marks) - 1, -1).any(axis=1)
    return differs


def find_borders(marks: AttributeTable, middles: Floats) -> tuple[Floats, Ints]:
    """Return the n - 1 fractions between the patches of one original's marks, and a mark in each of the n.

    `middles` (marks,) are the fractions at their middles. A fill is never divided.
    """
    is_unfilled = are_unfilled(marks)
    if is_unfilled.any() and not is_unfilled.all():
        return middles[:0], np.array([leading_mark(marks, np.arange(len(marks)))])
    order = np.argsort(middles, kind="stable")
    order = order[are_telling(marks)[order]]
    changes = np.flatnonzero(are_repainted(marks.select(order)))
    return (middles[order[changes - 1]] + middles[order[changes]]) / 2, order[np.append(0, changes)]


def find_patches(marks: AttributeTable, middles: Floats) -> Patches | None:
    """From the marks of one original and the fraction at the middle of each. None if they are all alike."""
    borders, rows = find_borders(marks, middles)
    if not len(borders):
        return None
    return Patches(borders, {name: values[rows] for name, values in stroke_paint(marks).items()})


def apply_patches(strokes: AttributeTable, source: Ints, patches: dict[int, Patches]) -> tuple[AttributeTable, Ints]:
    """Give poly strokes that have ALONG the patches of their `source`. Returns the strokes, and the source of each."""
    if not patches:
        return strokes, source
    patched = np.isin(source, list(patches))
    counts = np.bincount(source)
    parts = [strokes.select(~patched)]
    sources = source[~patched].tolist()
    for row in np.flatnonzero(patched):
        pieces = _divide(strokes.select(np.array([row])), patches[source[row]], is_mark=counts[source[row]] > 1)
        parts += pieces
        sources += [source[row]] * len(pieces)
    order = np.argsort(sources, kind="stable")
    return AttributeTable.join(parts).select(order), np.array(sources)[order]


def _divide(stroke: AttributeTable, patches: Patches, is_mark: bool) -> list[AttributeTable]:
    def paint(piece: AttributeTable, fraction: float) -> AttributeTable:
        patch = np.searchsorted(patches.borders, fraction % 1)
        return piece.with_curves(**{name: values[[patch]] for name, values in patches.attributes.items()})

    closed = bool(stroke.curve("cyclic")[0])
    count = stroke.runs.total
    along = unwrap_fractions(stroke, np.array([closed or (is_mark and count > 2)]))
    is_motif = closed and is_mark and stroke.curve(LEARNED)[0] > 0
    if count == 1 or is_motif or (is_mark and np.ptp(along) < _LONGEST_MARK):
        return [paint(stroke, (along.min() + along.max()) / 2)]
    if closed:
        along = np.append(along, along[0] + np.round(along[-1] - along[0]))
    way = 1 if along[-1] >= along[0] else -1
    rising = np.maximum.accumulate(way * along)
    borders = np.sort(way * np.add.outer([-1, 0, 1], np.append(0, patches.borders)).ravel())
    is_inside = (borders > rising[0] + _ROUNDING) & (borders < rising[-1] - _ROUNDING)
    ends = np.concatenate([rising[:1], borders[is_inside], rising[-1:]])
    cuts = np.concatenate([[0], np.interp(ends[1:-1], rising, np.arange(len(along))), [len(along) - 1]])
    opened = replace(stroke, curves={**stroke.curves, "cyclic": np.zeros(1, bool)})
    pieces = []
    for index in range(len(cuts) - 1):
        piece = _cut_out(opened, along, cuts[index], cuts[index + 1])
        pieces.append(paint(piece, way * (ends[index] + ends[index + 1]) / 2))
    return pieces


def _cut_out(stroke: AttributeTable, along: Floats, start: float, stop: float) -> AttributeTable:
    """The piece between two fractional indices of points. `along` has the unwrapped fraction of each point."""
    count = stroke.runs.total
    at = np.concatenate([[start], np.arange(np.floor(start) + 1, stop), [stop]])
    before = at.astype(int)
    piece = stroke.resample(CurveSamples(before % count, (before + 1) % count, at - before))
    fractions = np.interp(at, np.arange(len(along)), along)
    is_on_other_lap = (fractions < 0) | (fractions > 1)
    fractions[is_on_other_lap] %= 1
    return piece.with_points(**{ALONG: fractions.astype(np.float32)})
