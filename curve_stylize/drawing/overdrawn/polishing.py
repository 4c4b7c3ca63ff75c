"""Making merged tracks smooth, with their corners sharp."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.smoothing import blur
from ...geometry.vectors import TINY, dot, norm, normalize
from .tracks import Tracks

_BLUNTING = 2.0  # spreads: how far from a corner the averaging of passes rounds it
_BLUNT_POINTS = (2, 6)  # the least and the most that this may be, in points
_CORNER_TURNS = (0.75, 2.6)  # radians; less is a bend, and at more the arms would meet far away
_STRAIGHT_ARMS = 0.17  # the most that an arm may turn, as a share of the corner's turn; on a circle it is a third
_POINTED = 0.6  # of the way from a chord to where its tangents meet; an oval gets less than half, however squashed
_FARTHEST_TIP = 2.0  # blunted lengths from the line
_VAGUEST = 0.012  # spans of spread, beyond which a corner can't be told from a tight curve
_CUSP = 1.2  # radians across two points; such a turn is kept from the smoothing, whatever its arms do
_SMALL_RING = 60  # points; on so few, the end of an oval can turn as fast as a cusp
_SMOOTHING_PASSES = 24  # which irons out wobbles of up to about 15 points


def polish(tracks: Tracks) -> tuple[Tracks, Bools]:
    """Return them polished, and (points,): which are their corners and ends."""
    runs = tracks.runs
    points, is_fixed = _sharpen_corners(tracks)
    every = np.arange(runs.total)
    turn = _angle(
        points - points[runs.shift(every, -2, tracks.closed)], points[runs.shift(every, 2, tracks.closed)] - points
    )
    cusps = _find_peaks(tracks, np.where(turn > _CUSP, turn, 0), 2)
    is_on_small_ring = (tracks.closed & (tracks.counts <= _SMALL_RING))[runs.run_index[cusps]]
    is_fixed[cusps[~is_on_small_ring | _are_pointed(tracks, cusps, _BLUNT_POINTS[0])]] = True
    is_fixed[runs.first[~tracks.closed]] = is_fixed[runs.last[~tracks.closed]] = True

    pinned = np.flatnonzero(is_fixed)
    smooth = blur(points, runs, tracks.closed, pinned, _SMOOTHING_PASSES)
    # Smoothing shrinks curves, so the broad part of what it took away is put back.
    for _ in range(2):
        smooth += blur(points - smooth, runs, tracks.closed, pinned, _SMOOTHING_PASSES)
    return replace(tracks, points=smooth), is_fixed


def _sharpen_corners(tracks: Tracks) -> tuple[Floats, Bools]:
    """Run the two straight arms of each corner on to where they meet. Return the points, and which are tips."""
    runs = tracks.runs
    step = tracks.arc.even_spacing(tracks.counts)
    blunt = runs.repeat(np.clip(np.ceil(_BLUNTING * tracks.spread / step), *_BLUNT_POINTS).astype(np.intp))
    every = np.arange(runs.total)
    far_in, near_in, entry, leave, near_out, far_out = (
        tracks.points[runs.shift(every, lengths * blunt, tracks.closed)] for lengths in (-3, -2, -1, 1, 2, 3)
    )
    way_in, way_out = normalize(entry - near_in), normalize(near_out - leave)
    turn = _angle(way_in, way_out)
    bend = np.maximum(_angle(near_in - far_in, way_in), _angle(way_out, far_out - near_out))
    ahead, behind = find_closest_approach(entry, way_in, leave, way_out)
    tip = (entry + ahead[:, None] * way_in + leave + behind[:, None] * way_out) / 2
    least, most = _CORNER_TURNS
    is_corner = (turn > least) & (turn < most) & (bend < _STRAIGHT_ARMS * turn) & (ahead > 0) & (behind < 0)
    miss = norm(tip - tracks.points) / (blunt * runs.repeat(step))
    is_corner &= (miss < _FARTHEST_TIP) & runs.repeat(tracks.spread < _VAGUEST * tracks.span)
    is_corner[is_corner] = _are_pointed(tracks, np.flatnonzero(is_corner), blunt[is_corner])

    points = tracks.points.copy()
    is_tip = np.zeros(runs.total, bool)
    for corner in _find_peaks(tracks, is_corner / (1 + miss), 2 * blunt):
        count = blunt[corner]
        sides = (np.linspace(entry[corner], tip[corner], count + 1), np.linspace(tip[corner], leave[corner], count + 1))
        points[runs.shift(corner, np.arange(-count, count + 1), tracks.closed)] = np.vstack([sides[0], sides[1][1:]])
        is_tip[corner] = True
    return points, is_tip


def _are_pointed(tracks: Tracks, which: Ints, blunt: Ints | int) -> Bools:
    """Return (n,): whether the line turns more sharply than any oval at the points `which` (n,).

    Its tangents at two `blunt` lengths to each side make a triangle with the chord there. A corner reaches nearly to
    the apex, and an oval less than halfway. That is a ratio of areas, which leaning or stretching doesn't change.
    """
    far_in, start, near_in, near_out, stop, far_out = (
        tracks.points[tracks.runs.shift(which, lengths * blunt, tracks.closed)] for lengths in (-3, -2, -1, 1, 2, 3)
    )
    way_in = normalize(near_in - far_in)
    ahead, _ = find_closest_approach(start, way_in, stop, normalize(far_out - near_out))
    reached = norm(np.cross(tracks.points[which] - start, stop - start))
    whole = norm(np.cross(ahead[:, None] * way_in, stop - start))
    return (ahead > 0) & (reached > _POINTED * whole)


def _find_peaks(tracks: Tracks, height: Floats, reach: Ints | int) -> Ints:
    """Return the points whose `height` (points,) is positive, and the first greatest within `reach` points."""
    height = height.round(6)
    peaks = np.flatnonzero(height > 0)
    reach = np.broadcast_to(reach, height.shape)
    for apart in range(1, int(reach.max()) + 1):
        by = np.minimum(apart, reach[peaks])
        before, after = (height[tracks.runs.shift(peaks, way * by, tracks.closed)] for way in (-1, 1))
        peaks = peaks[(height[peaks] > before) & (height[peaks] >= after)]
    return peaks


def _angle(one: Floats, other: Floats) -> Floats:
    """Return (n,) in radians between vectors (n, 3), and 0 where either has no length."""
    lengths = norm(one) * norm(other)
    return np.where(lengths > 0, np.arccos(np.clip(dot(one, other) / np.where(lengths > 0, lengths, 1), -1, 1)), 0)


def find_closest_approach(start: Floats, way: Floats, other_start: Floats, other_way: Floats) -> tuple[Floats, Floats]:
    """Return how far along each of two straight lines they come closest, both (n,). The ways (n, 3) have length 1."""
    cosine = dot(way, other_way)
    offset = other_start - start
    along, other_along = dot(offset, way), dot(offset, other_way)
    squared_sine = np.maximum(1 - cosine**2, np.sqrt(TINY))
    return (along - cosine * other_along) / squared_sine, (cosine * along - other_along) / squared_sine
