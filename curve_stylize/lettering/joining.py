"""Running a script's separate strokes together into one movement."""

import numpy as np

from ..arrays import Complex2D
from ..geometry.polyline import arc_lengths
from ..geometry.projection import project_on_segments

# All are in x-heights, and were chosen by eye on the bundled script.
_TOUCHING = 0.15  # a line that starts so near the pen simply continues it
_LOW_START_AHEAD = 0.4  # the farthest to the right of the pen that a low start lies,
_LOW_START_BELOW = 0.5  # and the farthest below it
_RETRACE_MISS = 0.16  # how near to the line's start the pen's own path must have passed,
_LONGEST_RETRACE = 3.0  # and how far back: enough for the stem of an h
_LEAD_IN_MISS = 0.3  # how near to the pen the line must pass,
_LONGEST_LEAD_IN = 2.2  # and how far from its start: enough for the bowl of an a
_LONGEST_BRIDGE = 0.8  # a straight line over a gap, where nothing can be retraced
_MOST_BACKWARD = 0.1  # that such a line may go to the left
_HIGH_EXIT = 0.68  # most letters leave off lower than this
_UPSTROKE_ENTRY = 0.12  # how far above such an exit the pen meets the next upstroke
_LOOP_START_BELOW = 0.4  # an upstroke that starts farther below it is the bar of an e,
_LOOP_ENTRY = 0.5  # which the pen meets at this height


def join_line(pen: Complex2D, line: Complex2D, x_height: float) -> Complex2D | None:
    """Return the `pen`'s path (n,) going on into `line` (m,) as a writer would, or None if it has to be lifted."""
    if len(line) < 2 or len(pen) < 2:
        return None
    gap = (line[0] - pen[-1]) / x_height
    if _leaves_high(pen, x_height) and (joined := _join_from_above(pen, line, x_height)) is not None:
        return joined
    if abs(gap) < _TOUCHING:
        return np.append(pen, line[1:])
    if 0 < gap.real < _LOW_START_AHEAD and -_LOW_START_BELOW < gap.imag < 0:
        return _join_low_start(pen, line)
    route = _find_retrace(pen, line, x_height)
    if route is not None:
        return np.concatenate([pen, route, line])
    if abs(gap) < _LONGEST_BRIDGE and gap.real > -_MOST_BACKWARD:
        return np.append(pen, line)
    return None


def _leaves_high(pen: Complex2D, x_height: float) -> bool:
    """Whether the pen goes on about level, near the top of the small letters, as after an o or a v."""
    heading = pen[-1] - pen[-2]
    return bool(_HIGH_EXIT < pen[-1].imag / x_height < 1 and abs(heading.imag) < heading.real)


def _join_from_above(pen: Complex2D, line: Complex2D, x_height: float) -> Complex2D | None:
    """Leave out the part of the line's first upstroke that is below the pen. None if it starts in another way."""
    gap = (line[0] - pen[-1]) / x_height
    step = np.diff(line)
    upstroke = line[: np.append((step.imag > 0) & (step.real >= 0), False).argmin() + 1]
    if len(upstroke) < 2 or gap.imag >= 0 or not -_MOST_BACKWARD < gap.real < _LOW_START_AHEAD:
        return None
    is_loop = gap.imag < -_LOOP_START_BELOW
    if is_loop:  # the pen dips into an e, to leave room for its eye
        while len(pen) > 2 and pen[-1].imag > pen[-2].imag:
            pen = pen[:-1]
    height = _LOOP_ENTRY * x_height if is_loop else pen[-1].imag + _UPSTROKE_ENTRY * x_height
    if upstroke[-1].imag <= height:
        return None
    entry = np.interp(height, upstroke.imag, upstroke)
    return np.concatenate([pen, [entry], line[np.count_nonzero(upstroke.imag <= height) :]])


def _join_low_start(pen: Complex2D, line: Complex2D) -> Complex2D:
    """As into an e: cut the pen's last upstroke short, so that it needn't dip to where the line starts."""
    start_height = line[0].imag
    while len(pen) > 2 and pen[-1].imag > max(pen[-2].imag, start_height):
        pen = pen[:-1]
    is_still_above = pen[-1].imag > start_height
    return np.append(pen, line[1:] if is_still_above else line)


def _find_retrace(pen: Complex2D, line: Complex2D, x_height: float) -> Complex2D | None:
    """Return the points between them on the shortest way that goes only over ink, if there is one."""
    routes = []
    back = _follow_until_near(pen[::-1], line[0], _RETRACE_MISS * x_height, _LONGEST_RETRACE * x_height)
    if back is not None:
        routes.append(back[1:])  # back up its own stem, as in an n
    ahead = _follow_until_near(line, pen[-1], _LEAD_IN_MISS * x_height, _LONGEST_LEAD_IN * x_height)
    if ahead is not None:
        routes.append(ahead[1:][::-1])  # over the top to where the line starts, as in an a
    return min(routes, key=lambda route: arc_lengths(np.append(pen[-1], route))[-1], default=None)


def _follow_until_near(line: Complex2D, goal: complex, near: float, farthest: float) -> Complex2D | None:
    """Return the points of `line` (n,) before it first passes `near` the goal, if that is within `farthest` along."""
    _fraction, miss = project_on_segments(goal - line[:-1], np.diff(line))
    passing = np.flatnonzero((np.abs(miss) < near) & (arc_lengths(line)[:-1] < farthest))
    return line[: passing[0] + 1] if len(passing) else None
