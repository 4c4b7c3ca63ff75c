"""Telling the two manners of writing apart, from the shapes alone.

*Flowing* writing, such as a script or a lower-case letter, keeps the pen down. *Built* writing, such as a capital E or
a Chinese character, is put together from nearly straight strokes that each run down or to the right.
"""

import numpy as np

from ..arrays import Bools, Floats
from .lines import Line
from .skeleton import Skeleton

_PLACES = (np.arange(12) + 0.5) / 12  # at which a limb is judged
_SIGHT = 0.08  # of the shape's size, to each side of such a place
# In degrees. Headings are from 0 to 180, and a written bar rises a little.
_BAR_HEADINGS, _RISING_HEADINGS, _FALLING_HEADINGS = (22, 172), (30, 78), (100, 165)
_STRAIGHT_TURN, _BEND_TURNS = 10, (14, 50)
# The log odds of flowing, for a shape that is all bars, bends, rising or falling lines. They were fitted by logistic
# regression to the lower case of eight fonts and to a hundred Chinese characters.
_BAR_ODDS, _BEND_ODDS, _RISING_ODDS, _FALLING_ODDS = -14.0, 7.0, 4.5, -4.5
_PART_ODDS = -2.0  # for each further part in a square block, as a Chinese character has and a letter has not
_MOST_PARTS = 1.5  # that count, since a few lines of script make such a block too
_MOST_LIMBS = 22  # in a square of one shape. A word has fewer, and an illustration more
_SQUARE = 1.5  # the most width over height of such a block
_OWN_SHARE = 0.4  # of the evidence on a shape; the rest is the whole drawing's, since one hand wrote it


def are_flowing(skeletons: list[Skeleton]) -> Bools:
    """Return (skeletons,), for all the connected shapes of a drawing."""
    odds, length = np.array([_weigh(skeleton) for skeleton in skeletons]).T
    if not length.any():
        return np.zeros(len(skeletons), bool)
    share = length / length.sum()
    common = share @ odds
    points = np.concatenate([skeleton.centres for skeleton in skeletons])
    if np.ptp(points.real) < _SQUARE * np.ptp(points.imag):
        common += _PART_ODDS * min(1 / (share @ share) - 1, _MOST_PARTS)
    is_writing = [_count_limbs_in_square(skeleton) <= _MOST_LIMBS for skeleton in skeletons]
    return (_OWN_SHARE * odds + (1 - _OWN_SHARE) * common > 0) & is_writing


def _count_limbs_in_square(skeleton: Skeleton) -> float:
    """On average, in a square as high as the shape."""
    width, height = np.ptp(np.real(skeleton.centres)), np.ptp(np.imag(skeleton.centres))
    count = len(skeleton.limbs) / 2 - len(skeleton.stubs)
    return float(count * height / width) if width > height else count


def _weigh(skeleton: Skeleton) -> tuple[float, float]:
    """Return the log odds that it flows, and the length of line that says so. Serifs say nothing."""
    limbs = [
        skeleton.limbs[step]
        for step in range(0, len(skeleton.limbs), 2)
        if skeleton.limbs[step].length > 0 and not skeleton.is_on_stub(step)
    ]
    if not limbs:
        return 0.0, 0.0
    points = Line.join(limbs).points
    sight = _SIGHT * max(np.ptp(points.real), np.ptp(points.imag))
    shifts = np.array([[-sight], [0], [sight]])
    before, here, after = np.stack([limb.sample(_PLACES * limb.length + shifts).points for limb in limbs], axis=1)
    heading = np.angle(after - before, deg=True) % 180
    turn = abs(np.angle((after - here) * (here - before).conj(), deg=True))
    odds = (
        _BAR_ODDS * (~_are_between(heading, _BAR_HEADINGS) & (turn < _STRAIGHT_TURN))
        + _BEND_ODDS * _are_between(turn, _BEND_TURNS)
        + _RISING_ODDS * _are_between(heading, _RISING_HEADINGS)
        + _FALLING_ODDS * _are_between(heading, _FALLING_HEADINGS)
    )
    lengths = [limb.length for limb in limbs]
    return float(np.average(odds.mean(axis=1), weights=lengths)), sum(lengths)


def _are_between(values: Floats, limits: tuple[float, float]) -> Bools:
    return (values > limits[0]) & (values < limits[1])
