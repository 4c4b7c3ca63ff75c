"""Learning a fill from a shaded patch."""

from dataclasses import dataclass

import numpy as np

from ....geometry.polyline import arc_lengths
from ...borders import Mark
from ...examples import Style
from ...patches import Patch
from ..bands.picture import Picture, box_size
from .lines import learn_lines, split_scribble
from .measures import LONG_LINE, STRAIGHT, choose_radius
from .motifs import learn_motifs

_OUTLINE = 0.85  # of the picture's size; a ring so large goes round the patch, and is no part of it
_DIRECT = 0.6  # chord over size, above which a stroke is a line, though it may wave or loop


@dataclass(frozen=True)
class LearnedFill:
    style: Style
    is_evident: bool
    """Whether the picture could hardly be meant as anything else"""


def learn_fill(picture: Picture) -> LearnedFill:
    marks = _without_outline(list(picture.marks))
    legs = [split_scribble(mark) for mark in marks]
    lines = [leg for own in legs for leg in own]
    length = np.array([arc_lengths(line.points)[-1] for line in lines])
    chord = np.array([abs(line.points[-1] - line.points[0]) * (not line.closed) for line in lines])
    is_line = chord > _DIRECT * np.array([box_size(line.points) for line in lines])
    if length[is_line & (chord > LONG_LINE)].sum() > length.sum() / 2:
        kept = [line for line, keep in zip(lines, is_line, strict=True) if keep]
        courses, gap, is_evident = learn_lines(kept, 2 * len(marks) < len(lines), picture.radius)
        is_evident &= chord[is_line].sum() > STRAIGHT * length.sum()
    else:
        courses, gap, is_evident = learn_motifs(marks, picture.radius)
    radius = choose_radius(picture.radius, gap)
    patch = Patch(courses=tuple(courses), radius=round(radius, 4))
    return LearnedFill(Style(reading="fill", patch=patch, size=gap * picture.scale), bool(is_evident))


def _without_outline(marks: list[Mark]) -> list[Mark]:
    def is_outline(mark: Mark) -> bool:
        size = box_size(mark.points)
        goes_round = mark.closed or abs(mark.points[-1] - mark.points[0]) < size / 4
        return size > _OUTLINE and goes_round

    return [mark for mark in marks if not is_outline(mark)] or marks
