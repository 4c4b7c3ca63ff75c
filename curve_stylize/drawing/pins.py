"""The places at which a pattern must come back to its line, so that what met there still meets."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.vectors import OFF_ROUND
from .contour_samples import ContourSamples
from .contours import Contours
from .obstacles import Obstacles
from .survey import Survey
from .wants import Wants

_SHORTEST_PINNED = 2.5 + OFF_ROUND  # motifs; the pattern runs on through the ends of a shorter stroke of a contour
_AT_AN_END = 0.5 + OFF_ROUND  # sizes; a joint so near the end of a stroke of its own contour is only the link to it


@dataclass(frozen=True)
class Pins:
    contour: Ints
    distance: Floats
    """Along it"""

    @classmethod
    def join(cls, parts: list["Pins"]) -> "Pins":
        return cls(np.concatenate([own.contour for own in parts]), np.concatenate([own.distance for own in parts]))


def find_pins(survey: Survey, along: ContourSamples, obstacles: Obstacles, wants: Wants) -> Pins:
    contours = along.contours
    is_long = contours.length > _SHORTEST_PINNED * wants.largest[contours.contour]
    return Pins.join(
        [pin_crossings(along, obstacles), pin_joints(survey, along, is_long), _pin_links(contours, is_long)]
    )


def pin_crossings(along: ContourSamples, obstacles: Obstacles) -> Pins:
    return Pins(along.contour[obstacles.crossing], obstacles.crossing_distance)


def pin_joints(survey: Survey, along: ContourSamples, is_long: Bools) -> Pins:
    """On the stem as well as the bar, since a stem's end may lie midway along a contour."""
    joints = survey.joints
    length = survey.lines.arc.length
    contour_of = along.contour[along.samples.runs.first]
    from_end = np.minimum(joints.distance, length[joints.bar] - joints.distance)
    is_link = (contour_of[joints.stem] == contour_of[joints.bar]) & (from_end < _AT_AN_END * survey.size)
    keeps_ends = np.pad(is_long, (0, len(length) - len(is_long)))
    joints = joints.select(~is_link | (keeps_ends[joints.stem] & keeps_ends[joints.bar]))

    stroke = np.append(joints.bar, joints.stem)
    distance = np.append(joints.distance, joints.end * length[joints.stem])
    is_own = stroke < len(survey.drawn)
    return Pins(contour_of[stroke[is_own]], along.contours.along_contour(stroke[is_own], distance[is_own]))


def _pin_links(contours: Contours, is_long: Bools) -> Pins:
    """A stroke of a contour keeps its own ends, unless it or the next is too short to hold whole motifs."""
    before = contours.stroke[:-1]
    after = contours.stroke[1:]
    is_pinned = (contours.contour[before] == contours.contour[after]) & is_long[before] & is_long[after]
    ends = (contours.start + contours.length)[before[is_pinned]]
    starts = contours.start[after[is_pinned]]
    return Pins(np.tile(contours.contour[after[is_pinned]], 2), np.append(ends, starts))
