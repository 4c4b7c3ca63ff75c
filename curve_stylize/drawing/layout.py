"""Where a pattern goes on a whole drawing: along which contours, on which side, and how large."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.arc_length import ArcLength
from ..geometry.envelopes import limit_slope
from ..geometry.planes import extents
from ..geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, TINY, norm
from ..strokes import KEEPS_SHAPE, UNLINED
from ..style.readings.pattern import find_sides
from ..style.readings.reading import Footprint, StrokeMetrics
from .contour_samples import ContourSamples
from .contours import Contours, chain_contours
from .obstacles import Obstacles, find_obstacles
from .pattern_planes import PatternPlanes
from .room import Wants, choose_sides, share_room, turn_to_free_side
from .stretches import Stretches, cut_stretches, smooth_motifs
from .survey import Survey

_SMALLEST_MOTIF = 0.4  # sizes; a smaller one no longer reads as the same pattern
_CLEAR_MOTIF = 8.0  # line radii, after thinning; ink would fill a smaller one
_THINNING = 0.5  # the power of a motif's shrinking by which its line thins
_RECOVERY = 0.12  # of the full width per size, at which a thinned line comes back where it is plain
_TEXTURE = 0.1 + JUST_OFF_ROUND  # motifs; a lower pattern, such as stitches, stays within its own line's ink
_FOLDED_HEIGHT = 0.05  # of its height, which a folded pattern still takes on its bare side
_UNFOLDED_FIT = 0.9 + JUST_OFF_ROUND  # of the room that it asks for on both sides
_LEAST_HEADROOM = 0.4  # of its height, to which a motif may be pressed
_SEARCH = 2.5  # pattern heights; farther lines leave room for two patterns and the white between
_LEAST_SEARCH = 0.7  # sizes, so that even a low pattern finds the junctions, and the figure that it is part of
_SHORTEST_PINNED = 2.5 + OFF_ROUND  # motifs; the pattern runs on through the ends of a shorter stroke of a contour

# A small line in a drawing is a detail. These were chosen by eye on sketches.
_CURVED_DETAIL = 3.3 + OFF_ROUND  # usual sizes across
_STRAIGHT_DETAIL = 2.6 + OFF_ROUND
_DWARFED = 4 + OFF_ROUND  # times its length, which some other line has
_CURVED = 1.2 + JUST_OFF_ROUND  # length over chord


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

    def read(self, values: Floats, contour: Ints, distance: Floats) -> Floats:
        """Return (n,): the (samples,) `values` at distances along contours."""
        past_lap = self.arc.closed[contour] & (distance > self.arc.length[contour])
        place = self.contour_start[contour] + np.where(past_lap, distance - self.arc.length[contour], distance)
        return np.interp(place.clip(self.first[contour], self.last[contour]), self.place, values)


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
    planes = PatternPlanes(contours.lines, size, may_stand and footprint.grows)
    along = ContourSamples(survey.samples, contours, planes.normals_at_samples(survey.samples, contours))

    height = max(footprint.heights)
    reach = max(_SEARCH * height, _LEAST_SEARCH) * size
    obstacles = find_obstacles(along, reach, size, sees_itself=not footprint.reads_gestures)
    wants = _find_wants(along, planes, obstacles, footprint, size, width)
    is_mirrored = choose_sides(along, obstacles, wants) != footprint.flip
    side = along.spread(is_mirrored)
    if footprint.can_fold:
        side = turn_to_free_side(along, obstacles, wants, side)
    room = share_room(along, obstacles, wants, side)[along.order]
    if height < _TEXTURE:
        room = along.runs.repeat(wants.largest)
    motif = smooth_motifs(along, wants, room)

    pin_contour, pin_distance = _find_pins(survey, along, obstacles, wants)
    stretches = cut_stretches(along, room, motif, pin_contour, pin_distance, must_open=planes.is_on_surface)
    folds = None
    if footprint.can_fold:
        unfolded = share_room(along, obstacles, replace(wants, heights=footprint.heights), side)
        toward = np.where(side == along.spread(is_mirrored), 1.0, -1.0)
        folds = toward[along.order] * (unfolded[along.order] < _UNFOLDED_FIT * motif)
    thinning = np.where(room < along.runs.repeat(wants.smallest), 1, (motif / size) ** _THINNING)
    rise = _RECOVERY * along.samples.length[along.order] / size
    thinning = limit_slope(thinning, rise, along.runs, contours.lines.closed, spread=1)
    headroom = np.clip(room / (motif + TINY), _LEAST_HEADROOM, 1)
    return Layout(
        contours, planes, is_mirrored, wants.largest, stretches, Profile.of(along), motif, thinning, headroom, folds
    )


def _find_wants(
    along: ContourSamples, planes: PatternPlanes, obstacles: Obstacles, footprint: Footprint, size: float, width: float
) -> Wants:
    lines = along.contours.lines
    height = max(footprint.heights)
    extent = extents(lines.positions, lines.arc)
    radius = lines.runs.mean(lines.radius) * width
    largest = footprint.motif_lengths(StrokeMetrics(extent, lines.arc.length, radius), size)

    is_detail = _find_details(along, obstacles, extent, size / footprint.relative_size) & (height > _TEXTURE)
    largest = np.where(is_detail | lines.flags(KEEPS_SHAPE), 0, largest)

    clear = size * (_CLEAR_MOTIF * radius / size) ** (1 / (1 - _THINNING))
    sides = find_sides(planes.flat.local, planes.flat.arc, footprint.grows)
    return Wants(
        largest=largest,
        smallest=np.minimum(np.maximum(clear, _SMALLEST_MOTIF * size), largest),
        heights=(_FOLDED_HEIGHT * height, height) if footprint.can_fold else footprint.heights,
        habit=sides.is_outside_on_right & ~planes.stands,
        is_side_fixed=sides.has_upper_side | planes.stands,
        has_outside=sides.is_bowed,
    )


def _find_details(along: ContourSamples, obstacles: Obstacles, extent: Floats, usual_size: float) -> Bools:
    """Return (contours,): letters, eyes and window bars, which are read by their shape and so stay plain."""
    lines = along.contours.lines
    chord = np.where(lines.closed, 0, norm(lines.positions[lines.runs.last] - lines.positions[lines.runs.first]))
    is_small = extent < np.where(lines.arc.length > _CURVED * chord, _CURVED_DETAIL, _STRAIGHT_DETAIL) * usual_size
    contour = along.contour[obstacles.sample]
    is_among_others = np.bincount(contour[contour != along.contour[obstacles.other]], minlength=len(lines)) > 0
    is_dwarfed = along.contour_length.max() > _DWARFED * lines.arc.length
    return is_small & (is_among_others | is_dwarfed)


def _find_pins(survey: Survey, along: ContourSamples, obstacles: Obstacles, wants: Wants) -> tuple[Ints, Floats]:
    """Return the contours, and the distances along them, at which lines meet or cross."""
    contours = along.contours
    joints = survey.joints.select(survey.joints.bar < len(survey.drawn))
    stem_contour = along.contour[along.samples.runs.first[joints.stem]]
    joints = joints.select(
        (stem_contour != contours.contour[joints.bar]) | ~_is_at_an_end(survey, joints.bar, joints.distance)
    )

    # A stroke of a contour keeps its own ends, unless it or the next is too short to hold whole motifs.
    is_long = contours.length > _SHORTEST_PINNED * wants.largest[contours.contour]
    before = contours.stroke[:-1]
    after = contours.stroke[1:]
    is_pinned = (contours.contour[before] == contours.contour[after]) & is_long[before] & is_long[after]
    before, after = before[is_pinned], after[is_pinned]

    contour = np.concatenate(
        [contours.contour[np.concatenate([joints.bar, before, after])], along.contour[obstacles.crossing]]
    )
    distance = [
        contours.along_contour(joints.bar, joints.distance),
        contours.start[before] + contours.length[before],
        contours.start[after],
        obstacles.crossing_distance,
    ]
    return contour, np.concatenate(distance)


def _is_at_an_end(survey: Survey, stroke: Ints, distance: Floats) -> Bools:
    from_end = np.minimum(distance, survey.drawn.arc.length[stroke] - distance)
    return from_end < 1.5 * survey.samples.spacing
