"""Where a pattern goes on a whole drawing: along which contours, on which side, and how large."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.arc_length import ArcLength, CurveSamples
from ..geometry.envelopes import limit_slope
from ..geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, TINY
from ..strokes import KEEPS_SHAPE, UNLINED
from ..style.readings.reading import Footprint
from .contour_samples import ContourSamples
from .contours import Contours, chain_contours
from .obstacles import Obstacles, find_obstacles
from .pattern_planes import PatternPlanes
from .pins import Pins, find_pins, pin_crossings, pin_joints
from .room import choose_sides, share_room, turn_to_free_side
from .stretches import Stretches, cut_stretches, smooth_motifs
from .survey import Survey
from .wants import THINNING, find_wants

_RECOVERY = 0.12  # of the full width per size, at which a thinned line comes back where it is plain
_UNFOLDED_FIT = 0.9 + JUST_OFF_ROUND  # of the room that a pattern asks for on both sides
_LEAST_HEADROOM = 0.3  # of its height, to which a motif may be pressed
_OVERSHOOT = 2 + OFF_ROUND  # sizes by which the sides of a freehand frame may run past its corners
_SEARCH = 1.7  # pattern heights; farther lines hardly ever meet each other's patterns
_LEAST_SEARCH = 0.7  # sizes, so that even a low pattern finds the junctions, and the figure that it is part of


@dataclass(frozen=True)
class Profile:
    """Values along every contour."""

    contour_start: Floats
    """(contours,): where each starts on one rising scale"""
    arc: ArcLength
    place: Floats
    """(samples,), on that scale"""
    first: Floats
    last: Floats
    """(contours,): the places of each one's first and last samples"""

    @classmethod
    def of(cls, along: ContourSamples) -> "Profile":
        arc = along.contours.lines.arc
        start = arc.length.cumsum() - arc.length
        place = along.runs.repeat(start) + along.distance[along.order]
        return cls(start, arc, place, place[along.runs.first], place[along.runs.last])

    @cached_property
    def _indices(self) -> Floats:
        return np.arange(len(self.place), dtype=float)

    def locate(self, contour: Ints, distance: Floats) -> CurveSamples:
        """Find (n,) distances along contours among the samples."""
        past_lap = self.arc.closed[contour] & (distance > self.arc.length[contour])
        place = self.contour_start[contour] + np.where(past_lap, distance - self.arc.length[contour], distance)
        index = np.interp(place.clip(self.first[contour], self.last[contour]), self.place, self._indices)
        before = index.astype(int)
        return CurveSamples(before, np.minimum(before + 1, len(self.place) - 1), index - before)


@dataclass(frozen=True)
class Layout:
    contours: Contours
    planes: PatternPlanes
    is_mirrored: Bools
    """(contours,)"""
    largest: Floats
    """(contours,): the length of a motif where there is room"""
    stretches: Stretches
    profile: Profile
    motif: Floats
    """On the profile: the length of a motif"""
    thinning: Floats
    """On the profile: the factor on the line's width"""
    headroom: Floats
    """On the profile: the factor on the pattern's height, where a motif passes a tight place"""
    folds: Floats | None
    """On the profile: see `Lines.folds`"""


def lay_out(survey: Survey, footprint: Footprint, width: float, may_stand: bool) -> Layout:
    """`width` is the factor that the ink will put on the lines. `may_stand` lets a pattern grow out of a surface."""
    size = survey.size
    drawn = survey.drawn
    may_chain = ~drawn.flags(KEEPS_SHAPE) & ~drawn.flags(UNLINED) & (not footprint.reads_gestures)
    contours = chain_contours(drawn, survey.joints, may_chain, size)
    planes = PatternPlanes(contours.lines, size, may_stand)
    along = ContourSamples(survey.samples, contours, planes.normals_at_samples(survey.samples, contours))

    reach = max(_SEARCH * max(footprint.heights), _LEAST_SEARCH) * size
    obstacles = find_obstacles(along, reach, size, width, sees_itself=not footprint.reads_gestures)
    wants = find_wants(along, planes, obstacles, footprint, size, width)

    if footprint.is_picture:
        faces_outward = _find_sides_of_figures(survey, along, obstacles) & ~planes.stands
        wants = replace(wants, is_side_fixed=wants.is_side_fixed & ~faces_outward)
    is_mirrored = choose_sides(along, obstacles, wants) != footprint.flip
    side = along.spread(is_mirrored)
    if footprint.can_fold:
        side = turn_to_free_side(along, obstacles, wants, side)
    if footprint.is_texture:
        room = along.runs.repeat(wants.largest)
    else:
        room = share_room(along, obstacles, wants, side)[along.order]
    if footprint.is_unbroken:  # a ring has one size all round, or it would be opened at its tightest place
        even = along.runs.mean(np.minimum(room, along.runs.repeat(wants.largest)))
        room = np.where(along.runs.repeat(contours.lines.closed), along.runs.repeat(even), room)
    motif = smooth_motifs(along, wants, room)

    folds = None
    if footprint.can_fold:
        unfolded = share_room(along, obstacles, replace(wants, heights=footprint.heights), side)
        toward = np.where(side == along.spread(is_mirrored), 1.0, -1.0)
        folds = toward[along.order] * (unfolded[along.order] < _UNFOLDED_FIT * motif)
    pins = Pins(np.zeros(0, int), np.zeros(0)) if footprint.is_unbroken else find_pins(survey, along, obstacles, wants)
    return Layout(
        contours=contours,
        planes=planes,
        is_mirrored=is_mirrored,
        largest=wants.largest,
        stretches=cut_stretches(along, room, motif, pins, must_open=planes.is_on_surface),
        profile=Profile.of(along),
        motif=motif,
        thinning=_thin_line(along, motif, is_plain=room < along.runs.repeat(wants.smallest), size=size),
        headroom=np.clip(room / (motif + TINY), _LEAST_HEADROOM, 1),
        folds=folds,
    )


def _find_sides_of_figures(survey: Survey, along: ContourSamples, obstacles: Obstacles) -> Bools:
    """Return (contours,): whether each meets or crosses a line near both of its ends, as the side of a frame does."""
    pins = Pins.join([pin_crossings(along, obstacles), pin_joints(survey, along, np.ones(len(survey.drawn), bool))])
    length = along.contours.lines.arc.length
    from_ends = (pins.distance, length[pins.contour] - pins.distance)
    near_start, near_end = (np.bincount(pins.contour, own < _OVERSHOOT * survey.size, len(length)) for own in from_ends)
    return (near_start > 0) & (near_end > 0)


def _thin_line(along: ContourSamples, motif: Floats, is_plain: Bools, size: float) -> Floats:
    """Return `Layout.thinning`."""
    thinning = np.where(is_plain, 1, (motif / size) ** THINNING)
    rise = _RECOVERY * along.samples.length[along.order] / size
    return limit_slope(thinning, rise, along.runs, along.contours.lines.closed, spread=1)
