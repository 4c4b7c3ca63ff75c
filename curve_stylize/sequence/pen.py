"""How one pen enters, goes from piece to piece, and leaves. An eraser moves in the same way.

It is always tied to the tip of a piece, or to a blend of two. What is planned here is its *offset* from there.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from .camera import measure_heights
from .timing import ENTRY, PULL_BACK

# Lengths are in heights of the closest view. Directions are right, up and toward the viewer. All were chosen by eye.
_LENGTH = 0.4
_LIFT = np.array([0.03, 0.04, 0.06])
_AWAY = np.array([0.15, -0.25, 0.06])  # from the right edge of the view, since a right hand comes from below
_LIFTING = 0.2  # seconds
_LONGEST_HOVER = 2.0  # seconds; through a longer wait it would hide the work


@dataclass(frozen=True)
class PenMoves:
    length: float
    """Of a pen that suits the views"""
    frames: Floats
    """(keys,)"""
    offsets: Floats
    """(keys, 3), along the board's axes"""
    is_away: Bools
    """(keys,): whether it is out of the picture until the next key"""
    handovers: Floats
    """(its steps - 1, 2): the frames between which it changes from one piece's tip to the next one's"""


def plan_pen(spans: Ints, is_at_work: Bools, boxes: Floats, views: Floats, last_view: Floats, fps: float) -> PenMoves:
    """Plan for steps with `spans` (steps, 2), `boxes` and `views` (steps, 2, 2). It is away unless `is_at_work`."""
    height = float(measure_heights(views).min())
    seen = np.concatenate([views, last_view[None]])
    entry = ENTRY * fps

    def away(first: int, last: int) -> Floats:
        """Return an offset that is out of the views of these steps, from anywhere on their pieces."""
        to_edge = seen[first : last + 1, 1, 0].max() - boxes[first : last + 1, 0, 0].min()
        return height * _AWAY + np.array([max(to_edge, 0), 0, 0])

    steps = np.flatnonzero(is_at_work).tolist()
    on_paper = np.zeros(3)
    keys = [(spans[steps[0], 0] - entry, away(max(steps[0] - 1, 0), steps[0]), False)]
    handovers = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        start, end = spans[step]
        keys += [(start, on_paper, False), (end, on_paper, False)]
        if following is None:
            leaving = PULL_BACK * fps if step == len(spans) - 1 else entry
            keys.append((end + leaving, away(step, len(spans)), True))
            continue
        gap = spans[following, 0] - end
        leaves = gap > _LONGEST_HOVER * fps or following > step + 1
        offset = away(step, following) if leaves else height * _LIFT
        rise = min(entry if leaves else _LIFTING * fps, gap / 3)
        if gap:
            keys += [(end + rise, offset, leaves), (end + gap - rise, offset, False)]
        handovers.append((end + rise, end + gap - rise) if leaves else (end, end + gap))

    frames, offsets, is_away = map(np.array, zip(*keys, strict=True))
    frames, first = np.unique(frames, return_index=True)  # with no hold, a step begins where the last one ends
    return PenMoves(_LENGTH * height, frames, offsets[first], is_away[first], np.reshape(handovers, (-1, 2)))
