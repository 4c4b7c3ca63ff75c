"""The axis of a band that was drawn round square corners: a frame, a U or an L."""

from dataclasses import replace

import numpy as np

from ....arrays import Bools, Complex2D, Floats
from .axes import Axis, find_curved_axes, measure_cost, principal_axis, thin_out
from .picture import Picture, box_size

_NORMALS = np.array([1, 1j, -1, -1j])  # of a box's sides, outward and in order round it
_SIDES_DRAWN = (
    np.array([[1, 1, 1, 1], *(np.roll(own, k) for own in ([1, 1, 1, 0], [1, 1, 0, 0]) for k in range(4))]) > 0
)
_TILTS = np.radians(np.arange(0, 90, 1.0))
_FIT_ROUNDS = 4  # of giving each point to its nearest side, and moving each side to its points
_SHORTEST_STEM = 0.4  # of the picture; the axis is fitted to such strokes alone, since things on them would distract
_SHORTEST_SIDE = 7  # times the ink's spread about it, or about twice the band's height
_WIDEST_GAP = 0.6  # of a side, with no ink; such a side wasn't drawn
_DEGREE = 3  # above a ring's, since a few motifs round a ring lie near a square too
_STARTS = 60  # places on a frame's side, of which the emptiest is its start


def find_cornered_axes(picture: Picture) -> list[Axis]:
    """One, if the picture follows it better than any line or smooth curve, and otherwise none."""
    stems = [ink for ink in picture.ink if box_size(ink) > _SHORTEST_STEM]
    things = [ink for ink in picture.ink if box_size(ink) <= _SHORTEST_STEM]
    ink = np.concatenate(stems or things)
    points = thin_out(ink)
    tilt = _find_tilt(points)
    level = points / tilt
    fits = [corners * tilt for sides in _SIDES_DRAWN if (corners := _fit_corners(level, sides)) is not None]
    axes = [_make_axis(corners, things) for corners in fits]
    if not axes:
        return []
    rivals = [principal_axis(points), *find_curved_axes(ink)]
    best = min([*rivals, *axes], key=lambda axis: measure_cost(axis, points))
    return [best] if best in axes else []


def _find_tilt(points: Complex2D) -> complex:
    """The direction of the box whose sides the points (n,) lie nearest to."""
    turns = np.exp(1j * _TILTS)
    outward = (points[:, None, None] / turns[:, None] / _NORMALS).real
    to_box = (outward.max(axis=0) - outward).min(axis=2)
    return complex(turns[to_box.mean(axis=0).argmin()])


def _fit_corners(points: Complex2D, is_drawn: Bools) -> Complex2D | None:
    """Return the ends and corners, in order, of these sides (4,) of a level box, if the points (n,) run along each."""
    outward = (points[:, None] / _NORMALS).real
    reach = outward.max(axis=0)
    for _ in range(_FIT_ROUNDS):
        distances = np.where(is_drawn, np.abs(outward - reach), np.inf)
        nearest = distances.argmin(axis=1)
        if len(np.unique(nearest)) < is_drawn.sum():
            return None
        reach[is_drawn] = [outward[nearest == side, side].mean() for side in np.flatnonzero(is_drawn)]
    spread = np.sqrt((distances.min(axis=1) ** 2).mean())
    for side in np.flatnonzero(is_drawn):
        along = outward[nearest == side, (side + 1) % 4]
        if not _fills_side(along, -reach[side - 1], reach[(side + 1) % 4], spread):
            return None
    starts = (reach - 1j * np.roll(reach, 1)) * _NORMALS
    first = int((is_drawn & ~np.roll(is_drawn, 1)).argmax())
    return np.asarray(starts[(first + np.arange(is_drawn.sum() + 1)) % 4])


def _fills_side(along: Floats, start: float, stop: float, spread: float) -> bool:
    gaps = np.diff(np.sort([start, *along, stop]))
    return bool(stop - start > _SHORTEST_SIDE * spread and gaps.max() < _WIDEST_GAP * (stop - start))


def _make_axis(corners: Complex2D, things: list[Complex2D]) -> Axis:
    """A frame starts between two things, so that neither is cut off."""
    closed = bool(corners[0] == corners[-1])
    if closed:
        starts = np.linspace(corners[0], corners[1], _STARTS)[_STARTS // 4 : -_STARTS // 4]
        ink = np.concatenate([corners, *things])
        along_side = (starts[:, None] - ink) / (corners[1] - corners[0])
        is_beside = np.abs(along_side.imag) < abs((corners[2] - corners[1]) / (corners[1] - corners[0])) / 2
        start = starts[np.where(is_beside, np.abs(along_side.real), np.inf).min(axis=1).argmax()]
        corners = np.array([start, *corners[1:], start])
    return replace(Axis.along(corners, closed), degree=_DEGREE, has_corners=True)
