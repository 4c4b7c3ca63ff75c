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
_RING_GAP = 0.7 + JUST_OFF_ROUND  # sizes; a wider opening that stands on another line is a door, not a ring


def find_misfits(results: Strokes, survey: Survey) -> Bools:
    """Return (drawn,), for one result to each drawn stroke. Of two lines, the one that moved more is to blame."""
    lines = survey.lines
    is_misfit = np.zeros(len(lines), bool)
    shown = survey.with_neighbours(results)
    samples = Samples(shown, survey.samples.spacing)
    pair, points, is_buried = _find_crossings(samples)
    is_misfit[samples.line[is_buried]] = True

    is_new = ~_were_there(survey, pair, points)
    pair = pair[is_new]
    points = points[is_new]
    moved = [norm(project_on_lines(lines.positions, lines.arc, line, points)[1] - points) for line in pair.T]
    is_misfit[np.where(moved[0] > moved[1], *pair.T)] = True
    is_misfit[_find_open_joints(shown, survey)] = True
    return is_misfit[: len(results)]


def _find_crossings(samples: Samples) -> tuple[Ints, Floats, Bools]:
    """Return (n, 2) pairs of lines, the lesser first, and where they cross; and which samples lie in a scribble."""
    line = samples.line
    is_lined = ~samples.lines.flags(UNLINED)[line]
    pairs = samples.find_pairs(2 * samples.spacing, lambda a, b, _: (line[a] != line[b]) & is_lined[a] & is_lined[b])
    is_first = line[pairs.sample] < line[pairs.other]
    sample = pairs.sample[is_first]
    other = pairs.other[is_first]
    crosses, shift = samples.find_crossings(sample, other)
    points = samples.centre[sample] + shift[:, None] * samples.tangent[sample]
    return np.column_stack([line[sample], line[other]])[crosses], points[crosses], pairs.horizon == 0


def _were_there(survey: Survey, pair: Ints, points: Floats) -> Bools:
    """Return (n,): whether each `pair` of lines crossed or met near that one of the `points`, as drawn."""
    from scipy.spatial import KDTree

    drawn_pair, drawn_points, _ = _find_crossings(survey.samples)
    joints = survey.joints
    drawn_pair = np.vstack([drawn_pair, np.sort(np.column_stack([joints.stem, joints.bar]), axis=1)])
    drawn_points = np.vstack([drawn_points, joints.foot])
    # The numbers of the lines are two more coordinates, which hold different pairs apart.
    tree = KDTree(np.column_stack([drawn_points / survey.size, drawn_pair]))
    distance, _ = tree.query(np.column_stack([points / survey.size, pair]))
    return np.asarray(distance < _SLIP)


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
