"""Vertex paint on the fills of a border's marks. Their line has no place for it, so it goes from mark to mark."""

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.vectors import TINY, are_finite, norm
from ..schema import COAT, LEARNED, OWN_FILL, TINT
from .attribute_table import AttributeTable

_SAME_COLOUR = 1e-3  # in each channel; a smaller difference is rounding


def follow_line_paint(marks: AttributeTable) -> Floats:
    """Return (marks, 4): the fill colours that match the paint on their lines. Their coats are off."""
    runs = marks.runs
    own, over = (marks.points.get(name, np.zeros((runs.total, 4))) for name in ("vertex_color", TINT))
    tint = np.where(runs.repeat(marks.curve(LEARNED) == OWN_FILL)[:, None], own, over)
    cover = runs.mean(tint[:, 3:])
    return np.hstack([runs.mean(tint[:, :3] * tint[:, 3:]) / (cover + TINY), cover])


def carry_fill_paint(old: AttributeTable, new: AttributeTable, colours: Floats) -> Floats:
    """Return the `colours` (new, 4) of the fills, with the paint of the `old` marks whose places they take."""
    shown = old.curves.get(COAT + "fill_color")
    if shown is None or not shown[:, 3].any():
        return colours
    is_painted = (shown[:, 3] > 0) & (np.abs(shown - follow_line_paint(old)).max(axis=1) > _SAME_COLOUR)
    colours = colours.copy()
    old_middle, old_reach, is_whole = _measure(old)
    new_middle, _, is_placed = _measure(new)
    for key in np.unique(old.curve(LEARNED)[is_painted & is_whole]):
        from scipy.spatial import KDTree

        olds = np.flatnonzero((old.curve(LEARNED) == key) & is_whole)
        news = np.flatnonzero((new.curve(LEARNED) == key) & is_placed)
        distance, found = KDTree(old_middle[olds]).query(new_middle[news])
        nearest = olds[found]
        takes_paint = is_painted[nearest] & (distance <= old_reach[nearest])
        colours[news[takes_paint]] = shown[nearest[takes_paint]]
    return colours


def _measure(marks: AttributeTable) -> tuple[Floats, Floats, Bools]:
    """Return the middles of their boxes (marks, 3), the diagonals (marks,), and whether those are finite."""
    position = marks.points["position"].astype(float)
    low, high = marks.runs.min(position), marks.runs.max(position)
    return (low + high) / 2, norm(high - low), are_finite(high - low)
