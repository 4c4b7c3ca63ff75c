"""Numbers that say what a result looks like, for the table in test_settings.py."""

import numpy as np
from scipy.signal import find_peaks
from scipy.spatial import KDTree
from scipy.stats import skew
from shapes import apart, circle, dense, distances, one, through, turns, wave

import curve_stylize as cs

STRAIGHT = through([(0, 0), (4, 0)])
WAVE = wave(4, 0.4)
CORNERS = np.array([(0, 0), (1, 1), (2, 0), (3, 1), (4, 0)], float)
ZIGZAG = through(CORNERS, 101)
SLOPE = through([(0, 0), (6, 3)])
BOWL = np.column_stack([np.linspace(-2, 2, 100), np.linspace(-2, 2, 100) ** 2 / 2])
ROW = [through([(3, 0), (3.5, 0)]), through([(0, 0), (2, 0)])]
"""A short stroke on the right, and then a long one on the left."""
RAILS = [STRAIGHT, STRAIGHT + np.array([0, 0.4]), STRAIGHT + np.array([0, 0.8])]
SKETCHY = [WAVE, wave(4, 0.47, at=(0, 0.04)), wave(4, 0.33, at=(0, -0.05))]
"""One line, gone over three times."""
BATTLEMENTS = through([(x + dx, y) for x in range(8) for dx, y in ((0, 0), (0, 0.5), (0.5, 0.5), (0.5, 0))], 311)
ROUGH_RING = circle(1) * (1 + 0.1 * np.sin(np.linspace(0, 24 * np.pi, 99)))[:, None]
LEAF = circle(1) * [2, 1]
ARCHES = np.column_stack([np.linspace(0, 8, 321), 0.5 * np.abs(np.sin(np.linspace(0, 8 * np.pi, 321)))])
_ROUND = np.linspace(0, 2 * np.pi, 800)
_TOOTHING = 1 + 0.12 * np.sin(30 * _ROUND) * (np.cos(_ROUND) > 0)
HALF_TOOTHED = np.column_stack([2 * np.cos(_ROUND), np.sin(_ROUND)]) * _TOOTHING[:, None]

SHADED = np.array([(0, 0), (3, 0), (3, 2), (0, 2), (0, 0)], float)


def teeth(heights):
    """One tooth to a unit of length."""
    corners = [point for x, height in enumerate(heights) for point in ((x, -height / 2), (x + 0.5, height / 2))]
    return through(corners, 8 * (len(corners) - 1) + 1)


# Of strokes


def length(strokes):
    return (
        sum(np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in strokes.polylines()) if len(strokes) else 0
    )


def distance_from(line):
    return lambda strokes: distances(strokes, one(line)).mean()


def mean_x(strokes):
    return dense(strokes)[:, 0].mean()


def mean_y(strokes):
    return dense(strokes)[:, 1].mean()


def breadth(strokes):
    return np.ptp(strokes.positions[:, 0])


def height(strokes):
    return np.ptp(strokes.positions[:, 1])


def steepness(strokes):
    edges = np.concatenate([np.diff(line, axis=0) for line in strokes.polylines()])
    return np.abs(edges[:, 1]).sum() / np.abs(edges[:, 0]).sum()


def unevenness_of_headings(strokes):
    chords = [line[-1] - line[0] for line in strokes.polylines()[:-1]]
    return np.std([np.arctan2(y, x) for x, y, _ in chords])


def learned_colours(strokes):
    return len(set(strokes.stroke_data.get("colouring", ())) - {0})


def redness(strokes):
    return np.mean([colouring.line[0] for colouring in strokes.stroke_data["colouring"]])


def point_count(strokes):
    return len(strokes.positions)


def gap_between_takes(strokes):
    """For two strokes that were drawn alike."""
    return apart(*map(one, strokes.polylines()))


def vertical_wobble(strokes):
    """How much two takes differ up and down, over how much they do sideways."""
    sideways, vertical, _ = np.abs(np.subtract(*strokes.polylines())).mean(axis=0)
    return vertical / sideways


def arching(strokes):
    """Above 0 where a pattern on BOWL is round on top, with its cusps downward."""
    x, y, _ = dense(strokes).T
    return -skew(y - x**2 / 2)


def lopsidedness(strokes):
    """How much more of the line is on one side of x = 0 than on the other."""
    return abs(np.sign(dense(strokes)[:, 0]).mean())


def jumps_in_height(strokes):
    """The typical difference between one tooth and the next."""
    y = dense(strokes, 4000)[:, 1]
    return np.abs(np.diff(y[find_peaks(y, prominence=0.02)[0]])).mean()


def miss_at_corners(strokes):
    return KDTree(dense(strokes)[:, :2]).query(CORNERS[1:-1])[0].mean()


def sharpest_turn(strokes):
    return np.abs(turns(dense(strokes, 200))).max()


def final_step(strokes):
    """The points are evenly timed, so this is the speed at the end."""
    return np.linalg.norm(strokes.positions[-1] - strokes.positions[-2])


def radius_at(x):
    return lambda strokes: strokes.radius[np.abs(strokes.positions[:, 0] - x).argmin()]


def corner_swell(strokes):
    """The width in a corner of ZIGZAG, where the pen is slow, over that on a side."""
    return radius_at(2)(strokes) / radius_at(1.5)(strokes)


def rising_over_falling(strokes):
    """The widths of two sides of ZIGZAG."""
    return radius_at(2.5)(strokes) / radius_at(1.5)(strokes)


def miter_angle(strokes):
    return np.mean(strokes.point_data.get("miter_angle", 0))


def mean_radius(strokes):
    return strokes.radius.mean()


def mean_opacity(strokes):
    return np.mean(strokes.point_data.get("opacity", 1.0))


def least_opacity(strokes):
    return np.min(strokes.point_data.get("opacity", 1.0))


def texture_repeats(strokes):
    return np.mean(strokes.stroke_data.get("u_scale", 1.0))


def lean(strokes):
    """How far right the upper part of the first letter is of its lower part."""
    x, y, _ = dense(one(strokes.polylines()[0])).T
    return np.polyfit(y, x, 1)[0]


def letter_bottoms(strokes):
    """Of the first line of text."""
    return np.array([line[:, 1].min() for line in strokes.polylines()[: len(strokes) // 2]])


def baseline_drift(strokes):
    return letter_bottoms(strokes).std()


def letter_differences(strokes):
    """Each letter is two strokes, of which the second is its arch."""
    return np.std([np.ptp(line[:, 0]) for line in strokes.polylines()[1::2]])


# Of a film


def on_frame(frame, measure):
    return lambda film: measure(film[frame])


def tip_radius(strokes):
    return strokes.radius[-1]


def shimmer(film):
    return np.abs(film[1].positions - film[4].positions).mean()


def shimmer_of_fill(film):
    return np.abs(film[1].polylines()[-1] - film[4].polylines()[-1]).mean()


def drawings_in_12_frames(film):
    return len({film[frame].positions.tobytes() for frame in range(1, 13)})


# Of a style


def drawn_on(line, measure, **settings):
    return lambda style: measure(cs.apply(one(line), cs.Recipe(style=style, ink=False, **settings)))


def at_own_size(style):
    return drawn_on(STRAIGHT, height, size=style.size)(style)


def upright_fraction(strokes):
    """Of the length, that which runs along an axis."""
    edges = np.abs(np.diff(strokes.positions[:, :2], axis=0))
    return np.average(edges.min(axis=1) < 0.05 * edges.max(axis=1), weights=np.linalg.norm(edges, axis=1))


# Of each key's points, before and after


def changed_keys(keys):
    return sum(not np.array_equal(old, new) for old, new in zip(*keys, strict=True))


def flicker(keys):
    """Between the first layer's two keys, above the sculpted part."""
    _before, (first, second, *_) = keys
    return KDTree(second).query(first[first[:, 0] < 0.5])[0].mean()


def sculpted_depth(keys):
    _before, (first, *_) = keys
    return -first[first[:, 0].argmax(), 2]
