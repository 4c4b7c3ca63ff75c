"""Running a script's separate strokes together into one movement."""

import numpy as np

from ..arrays import Complex2D
from ..geometry.polyline import arc_lengths


def joined(pen: Complex2D, line: Complex2D, x_height: float) -> Complex2D | None:
    """The pen's path going on into `line`, by retracing where a writer would. None if it has to be lifted."""
    if len(line) < 2 or len(pen) < 2:
        return None
    gap = line[0] - pen[-1]
    if abs(gap) < 0.15 * x_height:
        return np.append(pen, line[1:])
    if 0 < gap.real < 0.4 * x_height and -0.5 * x_height < gap.imag < 0:  # a low start, as of an e
        while len(pen) > 2 and pen[-2].imag < pen[-1].imag > line[0].imag:
            pen = pen[:-1]
        return np.append(pen, line[1:] if pen[-1].imag > line[0].imag else line)
    routes = []
    if (back := _way_to(pen[::-1], line[0], 0.16 * x_height, 3 * x_height)) is not None:
        routes.append(back[1:])  # back up its own stem, as in an n
    if (ahead := _way_to(line, pen[-1], 0.3 * x_height, 2.2 * x_height)) is not None:
        routes.append(ahead[:0:-1])  # over the top to where the line starts, as in an a
    if routes:
        return np.concatenate([pen, min(routes, key=lambda route: arc_lengths(np.append(pen[-1], route))[-1]), line])
    return np.append(pen, line) if abs(gap) < 0.8 * x_height and gap.real > -0.1 * x_height else None


def _way_to(line: Complex2D, goal: complex, near: float, farthest: float) -> Complex2D | None:
    """The line's points before it first passes near `goal`."""
    edge = np.diff(line) + 1e-12
    fraction = np.clip(((goal - line[:-1]) / edge).real, 0, 1)
    miss = np.abs(line[:-1] + fraction * edge - goal)
    passing = np.flatnonzero((miss < near) & (arc_lengths(line)[:-1] < farthest))
    return line[: passing[0] + 1] if len(passing) else None
