"""Keeping the end of one line on another, when either has changed.

Line `i` has the ends `2 * i` and `2 * i + 1`.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.projection import nearest_distances, refine_distances
from ...geometry.vectors import TINY, norm
from ...strokes import UNLINED, Strokes
from ..joints import end_points
from .bundles import Bundles
from .marks import Marks

NOWHERE = -1
"""In place of the line on which an end lands."""
ON_LINE = 1e-3
"""In spans: an end that is closer to a line needs no moving, since flattening a curve strays as far."""
_EXACT = 1e-9  # the same where either line is new: only rounding error
_TOUCHING = 0.005  # spans between an end and a stroke that it was drawn on: about the width of a fine pen
_MARKS_ASKED = 10  # enough to see past the end's own bundle
_SEARCH = 0.07  # spans from an end to the nearest mark of a stroke that it lies on
_FARTHEST_PULL = 0.03  # spans; an end that a merge left further away is no longer the same end
_MOST_PULL = 0.3  # of a line's length
_EASING = 14.0  # a pull fades out over so many times its own length, so that the line doesn't kink
_PULLS = 4  # each can move a line that another end has just been put on


def find_landings(strokes: Strokes, marks: Marks, bundles: Bundles, span: Floats) -> Ints:
    """Return (ends of lines,): the line on which each lay as drawn, if either is merged, or else NOWHERE.

    `span` is (strokes,).
    """
    from scipy.spatial import KDTree

    lines, line_of, is_merged = bundles.lines, bundles.line_of, bundles.is_new
    landing = np.full(2 * len(lines), NOWHERE)
    if not is_merged.any():
        return landing
    tips = strokes.positions[end_points(strokes).ravel()]
    by_merged = KDTree(marks.points[is_merged[line_of[marks.stroke]]])
    is_near = by_merged.query(tips, distance_upper_bound=_SEARCH * span.max())[0] < np.inf
    asked = np.flatnonzero(is_near & ~strokes.closed.repeat(2))
    found, mark = marks.find_near(tips[asked], _SEARCH * span[asked // 2], _MARKS_ASKED)
    tip, other = asked[found], marks.stroke[mark]
    line, target = line_of[tip // 2], line_of[other]
    matters = (line != target) & (is_merged[line] | is_merged[target]) & ~strokes.flags(UNLINED)[other]
    tip, other, mark, line, target = (values[matters] for values in (tip, other, mark, line, target))

    foot = refine_distances(strokes.positions, strokes.arc, other, tips[tip], marks.distance[mark])
    gap = norm(strokes.arc.locate(other, foot).read(strokes.positions) - tips[tip]) / (span[tip // 2] + TINY)
    to_ends = norm(lines.positions[end_points(lines)[line]] - tips[tip, None])
    is_end = to_ends.min(axis=1) < _FARTHEST_PULL * span[tip // 2]
    landed = np.flatnonzero((gap < _TOUCHING) & is_end & ~lines.closed[line])
    landed = landed[np.argsort(-gap[landed].round(9), kind="stable")]  # so that the nearest is written last
    landing[(2 * line + to_ends.argmin(axis=1))[landed]] = target[landed]
    return landing


def pull_ends(bundles: Bundles, landing: Ints, span: Floats) -> Bundles:
    """Bend each end onto its `landing` (ends,). `span` is (lines,)."""
    lines, is_new = bundles.lines, bundles.is_new.copy()
    end = np.flatnonzero((landing != NOWHERE) & (landing != np.arange(len(landing)) // 2))
    if not len(end):
        return bundles
    involved, index = np.unique(np.concatenate([end // 2, landing[end]]), return_inverse=True)
    line, target = np.split(index, 2)
    part = lines.select(involved)
    tip = end_points(part)[line, end % 2]
    farthest = np.minimum(_FARTHEST_PULL * span[end // 2], _MOST_PULL * part.arc.length[line])
    foot = nearest_distances(part.positions, part.arc, target, part.positions[tip])
    for _ in range(_PULLS):
        foot = refine_distances(part.positions, part.arc, target, part.positions[tip], foot)
        pull = part.arc.locate(target, foot).read(part.positions) - part.positions[tip]
        least = np.where(is_new[end // 2] | is_new[landing[end]], _EXACT, ON_LINE) * span[end // 2]
        is_pulled = (norm(pull) > least) & (norm(pull) < farthest)
        if not is_pulled.any():
            break
        # Two ends that land on each other would only change places, so the later goes to the earlier.
        at = np.zeros((len(part), 2, 3))
        at[line, end % 2] = pull * is_pulled[:, None]
        their_pull = at[target, (2 * foot > part.arc.length[target]).astype(np.intp)]
        is_pulled &= (line > target) | (norm(their_pull + pull) > norm(pull) / 2)
        at[line, end % 2] = pull * is_pulled[:, None]
        is_new[end[is_pulled] // 2] = True
        part = _bend(part, at)
    positions = lines.positions.copy()
    positions[lines.runs.select(involved)[1]] = part.positions
    return replace(bundles, lines=replace(lines, positions=positions), is_new=is_new)


def _bend(lines: Strokes, pull: Floats) -> Strokes:
    """Move the start and the end of each line by its `pull` (lines, 2, 3)."""
    runs, arc = lines.runs, lines.arc
    positions = lines.positions.copy()
    for side, inward in enumerate((arc.distance, runs.repeat(arc.length) - arc.distance)):
        easing = np.minimum(_EASING * norm(pull[:, side]), arc.length)
        share = np.maximum(1 - inward / runs.repeat(easing + TINY), 0) ** 2
        share[(runs.first, runs.last)[side]] = 1
        positions += np.minimum(share, 1)[:, None] * runs.repeat(pull[:, side])
    return replace(lines, positions=positions)
