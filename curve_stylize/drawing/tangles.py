"""Which redrawn shapes spoil the drawing, by crossing a line that they didn't cross or leaving one that they met."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.projection import project_on_lines
from ..geometry.vectors import JUST_OFF_ROUND, norm
from ..strokes import UNLINED, Strokes
from .joints import end_points
from .samples import Samples
from .survey import Survey

_SLIP = 0.5 + JUST_OFF_ROUND  # sizes by which a crossing may move and still be the same one
_MOST_BOX_TESTS = 300_000
_SAME_PLANE = 1e-3  # of the drawing; the boxes of a flat one have no depth but rounding
_RING_GAP = 0.7 + JUST_OFF_ROUND  # sizes; a wider opening that stands on another line is a door, not a ring


class Tangles:
    """Knows where the lines of a drawing crossed and met as drawn."""

    def __init__(self, survey: Survey) -> None:
        from scipy.spatial import KDTree

        self._survey = survey
        pair, points, _ = _find_crossings(survey.samples)
        joints = survey.joints
        pair = np.vstack([pair, np.sort(np.column_stack([joints.stem, joints.bar]), axis=1)])
        self._contacts = KDTree(self._label(pair, np.vstack([points, joints.foot])))

    def find_misfits(self, results: Strokes, near: Bools) -> Bools:
        """Return (drawn,), for one result to each drawn stroke. Of two lines, the one that moved more is to blame.

        Crossings are looked for only round the strokes that `near` (drawn,) flags.
        """
        lines = self._survey.lines
        shown = self._survey.with_neighbours(results)
        rows = _find_lines_near(shown, np.flatnonzero(near))
        samples = Samples(shown.select(rows), self._survey.samples.spacing)
        pair, points, is_buried = _find_crossings(samples)
        is_new = self._contacts.query(self._label(rows[pair], points))[0] > _SLIP
        pair = rows[pair[is_new]]
        points = points[is_new]
        moved = [norm(project_on_lines(lines.positions, lines.arc, line, points)[1] - points) for line in pair.T]

        is_misfit = np.zeros(len(lines), bool)
        is_misfit[rows[samples.line[is_buried]]] = True
        is_misfit[np.where(moved[0] > moved[1], *pair.T)] = True
        is_misfit[_find_open_joints(shown, self._survey)] = True
        return is_misfit[: len(results)]

    def _label(self, pair: Ints, points: Floats) -> Floats:
        """Return (n, 5) in sizes. The numbers of the lines are two more coordinates, which hold pairs apart."""
        return np.column_stack([points / self._survey.size, pair])


def _find_lines_near(lines: Strokes, chosen: Ints) -> Ints:
    """Return the rising indices of those whose boxes meet a chosen one's, or of all if that is quicker."""
    if len(chosen) * len(lines) > _MOST_BOX_TESTS:
        return np.arange(len(lines))
    low = lines.runs.min(lines.positions)
    high = lines.runs.max(lines.positions)
    slack = _SAME_PLANE * np.ptp(lines.positions, axis=0).max()
    meets = ((low[chosen, None] <= high + slack) & (low <= high[chosen, None] + slack)).all(axis=2)
    return np.flatnonzero(meets.any(axis=0))


def _find_crossings(samples: Samples) -> tuple[Ints, Floats, Bools]:
    """Return (n, 2) pairs of lines, the lesser first, and where they cross; and which samples lie in a scribble."""
    line = samples.line
    is_lined = ~samples.lines.flags(UNLINED)[line]
    pairs = samples.find_pairs(1.5 * samples.spacing, lambda a, b, _: (line[a] != line[b]) & is_lined[a] & is_lined[b])
    is_first = line[pairs.sample] < line[pairs.other]
    sample = pairs.sample[is_first]
    other = pairs.other[is_first]
    crosses, shift = samples.find_crossings(sample, other)
    points = samples.centre[sample] + shift[:, None] * samples.tangent[sample]
    return np.column_stack([line[sample], line[other]])[crosses], points[crosses], pairs.horizon == 0


def _find_open_joints(shown: Strokes, survey: Survey) -> Ints:
    """Return the lines that have left a joint."""
    lines = survey.lines
    joints = survey.joints.select(survey.joints.touches & (survey.joints.stem != survey.joints.bar))
    opening = norm(lines.positions[lines.runs.last] - lines.positions[lines.runs.first])
    has_closed = shown.closed[joints.stem]
    doors = joints.stem[has_closed & (opening[joints.stem] > _RING_GAP * survey.size)]

    joints = joints.select(~has_closed)
    tips = shown.positions[end_points(shown)[joints.stem, joints.end]]
    gap = norm(project_on_lines(shown.positions, shown.arc, joints.bar, tips)[1] - tips)
    end = 2 * joints.stem + joints.end
    is_held = np.bincount(end, gap < joints.gap + shown.runs.mean(shown.radius)[joints.stem]) > 0
    return np.append(doors, joints.bar[~is_held[end]])
