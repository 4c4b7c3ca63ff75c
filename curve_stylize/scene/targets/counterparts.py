"""Which old point each point of newly generated strokes corresponds to, so that it can take that one's paint."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import TINY
from ..data.attribute_table import AttributeTable
from ..schema import LINE, LINE_PLACE
from .lines import PART, WORD

_LABEL_RANGE = 2**32  # labels are 32-bit integers
_LINE_SPACING = 4.0  # in places, which span 1; far enough that the nearest point is always on the same line


def line_numbers(table: AttributeTable) -> Ints:
    """Return (strokes,): both labels as one number."""
    labels = table.curves[LINE].astype(np.int64)
    return labels[:, WORD] * _LABEL_RANGE + labels[:, PART]


def find_counterparts(old: AttributeTable, new: AttributeTable, is_text: bool) -> tuple[Ints, Ints]:
    """Return (new points,) and (new strokes,): the index of the old one whose paint each takes.

    That is on the same line if there was one; or else in the same word or stroke of a rig; or else in what has gone.
    """
    old_lines = line_numbers(old)
    new_lines = line_numbers(new)
    if np.array_equal(old_lines, new_lines) and np.array_equal(old.point(LINE_PLACE), new.points[LINE_PLACE]):
        return np.arange(new.runs.total), np.arange(len(new))
    points = _match_by_place(old, old_lines, new, new_lines)

    old_words = old.curves[LINE][:, WORD]
    new_words = new.curves[LINE][:, WORD]
    is_new_line = ~np.isin(new_lines, old_lines)
    for word in np.intersect1d(new_words[is_new_line], old_words):
        _match_by_position(points, old, old_words == word, new, is_new_line & (new_words == word), stretch=is_text)

    is_new_word = ~np.isin(new_words, old_words)
    if is_new_word.any():
        are_old_words_kept = np.isin(old_words, new_words).all()
        if is_text and are_old_words_kept and not is_new_word.all():
            _continue_from_neighbours(points, new.runs, is_new_word)
        else:
            is_gone = ~np.isin(old_lines, new_lines)
            candidates = is_gone if is_gone.any() else np.ones(len(old), bool)
            _match_by_position(points, old, candidates, new, is_new_word, stretch=False)
    return points, _find_commonest(old.runs.run_index[points], new.runs)


def _match_by_place(old: AttributeTable, old_lines: Ints, new: AttributeTable, new_lines: Ints) -> Ints:
    """Return (new points,): the old point at the nearest place on the same line, if there is that line.

    All lines are laid out along one axis, so that one search does for them all.
    """
    lines = np.unique(np.append(old_lines, new_lines))
    old_axis = old.runs.repeat(_LINE_SPACING * np.searchsorted(lines, old_lines)) + old.point(LINE_PLACE)
    new_axis = new.runs.repeat(_LINE_SPACING * np.searchsorted(lines, new_lines)) + new.points[LINE_PLACE]
    return _find_nearest(old_axis[:, None], new_axis[:, None])


def _match_by_position(
    points: Ints, old: AttributeTable, old_strokes: Bools, new: AttributeTable, new_strokes: Bools, stretch: bool
) -> None:
    """Set, in `points`, the counterparts of some new strokes among some old ones. `stretch` lays one on the other."""
    _, old_rows = old.runs.select(old_strokes)
    _, new_rows = new.runs.select(new_strokes)
    old_positions = np.nan_to_num(old.points["position"][old_rows], posinf=0, neginf=0)
    new_positions = new.points["position"][new_rows]
    if stretch:
        old_positions = _fit_to_unit_box(old_positions)
        new_positions = _fit_to_unit_box(new_positions)
    points[new_rows] = old_rows[_find_nearest(old_positions, new_positions)]


def _continue_from_neighbours(points: Ints, runs: Runs, added: Bools) -> None:
    """Words that are typed in go on in the paint of the word before them, or at the start that of the one after."""
    is_added = runs.repeat(added)
    kept = np.flatnonzero(~is_added)
    rows = np.flatnonzero(is_added)
    previous = np.maximum(np.searchsorted(kept, rows) - 1, 0)
    points[rows] = points[kept[previous]]


def _fit_to_unit_box(points: Floats) -> Floats:
    return (points - points.min(axis=0)) / max(np.ptp(points, axis=0).max(), TINY)


def _find_nearest(old: Floats, new: Floats) -> Ints:
    """Return (m,): for each of the (m, d) `new` points, the index of one of the (n, d) `old`."""
    from scipy.spatial import KDTree

    _distances, nearest = KDTree(old).query(np.nan_to_num(new))
    return np.asarray(nearest, np.intp)


def _find_commonest(values: Ints, runs: Runs) -> Ints:
    """Return (runs,): the commonest of the (points,) `values` in each."""
    span = int(values.max()) + 1
    _, pair, counts = np.unique(runs.run_index * span + values, return_inverse=True, return_counts=True)
    return values[runs.argmax(counts[pair])]
