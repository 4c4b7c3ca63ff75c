"""Generated lines to test with."""

import numpy as np
from scipy.spatial import KDTree

import curve_stylize as cs
from curve_stylize.library import Library

PRESETS = sorted(Library().paths())
T = np.linspace(0, 1, 100)


def wave(length=1.0, height=0.1, turns=1.5, at=(0, 0)):
    return np.column_stack([length * T, height * np.sin(2 * np.pi * turns * T)]) + at


def circle(radius=0.4, at=(0, 0)):
    return radius * np.column_stack([np.cos(2 * np.pi * T[:-1]), np.sin(2 * np.pi * T[:-1])]) + at


def through(corners, count=100):
    corners = np.array(corners, float)
    where = np.linspace(0, len(corners) - 1, count)
    return np.column_stack([np.interp(where, range(len(corners)), axis) for axis in corners.T])


def one(line, closed=False, **values):
    return cs.Strokes.from_polylines([line], closed, **{name: [value] for name, value in values.items()})


def sketch():
    lines = [wave(), circle(at=(0.5, 0.7)), through([(0, -0.3), (0.4, -0.8), (1, -0.4)])]
    return cs.Strokes.from_polylines(lines, [False, True, False])


def dense(strokes, count=1500):
    spots, distance = strokes.arc.space_evenly(np.full(len(strokes), count))
    return strokes.arc.locate(spots.run_index, distance).read(strokes.positions)


def distances(result, source):
    """From points all along the result to the source."""
    return KDTree(dense(source, 4000)).query(dense(result))[0]


def apart(a, b):
    return max(distances(a, b).max(), distances(b, a).max())


def turns(line, closed=False):
    points = line[:, 0] + 1j * line[:, 1]
    edges = np.diff(np.append(points, points[: 2 * closed]))
    return np.degrees(np.angle(edges[1:] / edges[:-1]))
