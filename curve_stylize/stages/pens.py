"""The width that each shape of nib leaves, by the direction in which the pen moves."""

from dataclasses import replace

import numpy as np

from ..arrays import Complex2D, Floats
from ..geometry.envelopes import limit_slope
from ..geometry.planes import planes_of
from ..geometry.vectors import OFF_ROUND, TINY, as_complex, dot, normalize
from ..settings.groups import Ink
from ..strokes import NIB_EDGE, NIB_TURN, NORMAL, Strokes
from .subdivision import cut_segments

_HEADING_REACH = 0.5  # line radii each way, over which the direction of travel is measured
_DOT_LENGTH = 2.0  # line radii; a shorter stroke has no direction
_DOT = 0.75  # of the full width

_FLATTEST_NIB = 0.88  # of the width that an oval nib loses along its edge; the rest is its hairline
_STEEPEST_NIB = 0.45  # change of radius over length; a faster change shows as a notch
_CUT_LENGTH = 1.6  # line radii over which an end narrows into its corner
_CORNER_CHOICE = 6.0  # how decidedly an end takes one corner as it turns from square to the nib

_FINEST_POINT = 0.8  # of the width that a pointed pen loses when it closes; the rest is its hairline
_OPENS_AT = 0.15  # cosine of the angle from the pull; a sideways stroke leaves the tines shut
_WIDE_OPEN_AT = 0.95  # the same, from which they are fully spread
_STEEPEST_SWELL = 0.36  # change of radius over length; the tines spread no faster
_EASING = 3.0  # line radii over which a swell's shoulders are rounded
_SWELL_STEP = 1 + OFF_ROUND  # line radii; a longer segment would show as a facet of the swell
_MOST_SWELL_STEPS = 2000 + OFF_ROUND  # on one stroke, so that a hairline doesn't cost millions of points


def shape_by_nib(strokes: Strokes, mean_radius: Floats, ink: Ink) -> Strokes:
    """`mean_radius` is (strokes,), from before the ink's swells and tapers."""
    if ink.nib_shape == "pointed":
        return _flex_point(strokes, mean_radius, ink)
    if ink.nib_shape == "oval" or ink.is_textured:  # a texture would be scrambled wherever the ink doubles back
        return _sweep_oval(strokes, mean_radius, ink)
    # Until `drawing.nibs` sweeps the edge, fills and neighbours see the pen's own line, as wide as its ink gets.
    direction = _find_edges(strokes, ink.nib_angle)
    breadth = _measure_oval(_find_headings(strokes, mean_radius, ink.nib_angle).real, 1 - _FLATTEST_NIB * ink.nib)
    breadth = strokes.runs.repeat(strokes.runs.max(breadth))
    edge = np.column_stack([direction.real, direction.imag]) / breadth[:, None]
    return strokes.with_values(radius=strokes.radius * breadth, **{NIB_EDGE: edge})


def _find_edges(strokes: Strokes, nib_angle: float) -> Complex2D:
    """Return (points,): the direction of the nib's edge, in each stroke's plane."""
    return np.exp(1j * (nib_angle + strokes.point_data.get(NIB_TURN, np.zeros(strokes.runs.total))))


def _find_axes(strokes: Strokes) -> Floats:
    """Return (points, 2, 3): the right and the up of each stroke's plane."""
    return strokes.runs.repeat(planes_of(strokes.positions, strokes.arc, strokes.stroke_data[NORMAL]).axes[:, :2])


def _find_headings(strokes: Strokes, mean_radius: Floats, nib_angle: float) -> Complex2D:
    """Return (points,): the direction of travel as the nib sees it. 1 is along its edge, and -1j toward the writer."""
    arc = strokes.arc
    line = strokes.runs.run_index
    reach = _HEADING_REACH * mean_radius[line]
    behind = arc.locate(line, arc.distance - reach).read(strokes.positions)
    ahead = arc.locate(line, arc.distance + reach).read(strokes.positions)
    heading = as_complex(dot(_find_axes(strokes), normalize(ahead - behind)[:, None]))
    return heading * _find_edges(strokes, nib_angle).conj()


def _limit_slope(strokes: Strokes, factor: Floats, slope: Floats) -> Floats:
    """Lower the (points,) `factor`, from 0 to 1, until it changes by no more than the (strokes,) `slope` per length."""
    rise = strokes.arc.segment * strokes.runs.repeat(slope)
    return limit_slope(factor, rise, strokes.runs, strokes.closed, spread=1)


def _measure_oval(along_edge: Floats, hairline: float) -> Floats:
    """Return (points,): the width that an ellipse leaves, as a fraction of its length."""
    return np.sqrt(1 - (1 - hairline**2) * along_edge**2)


def _sweep_oval(strokes: Strokes, mean_radius: Floats, ink: Ink) -> Strokes:
    """Give the width that a swept ellipse leaves, and its slanted cut at each end."""
    arc = strokes.arc
    runs = strokes.runs
    along_edge = _find_headings(strokes, mean_radius, ink.nib_angle).real
    hairline = 1 - _FLATTEST_NIB * ink.nib
    breadth = _measure_oval(along_edge, hairline)
    is_dot = runs.repeat(arc.length < _DOT_LENGTH * mean_radius)
    radius = strokes.radius * np.where(is_dot, _DOT, _limit_slope(strokes, breadth, _STEEPEST_NIB / mean_radius))

    # The line narrows into the sharp corner of each cut.
    to_end = runs.repeat(arc.length) - arc.distance
    into_line = np.minimum(arc.distance, to_end) / np.maximum(_CUT_LENGTH * strokes.radius, TINY)
    narrowing = radius * np.clip(1 - into_line, 0, 1) * (1 - hairline / breadth)
    narrowing[is_dot | runs.repeat(strokes.closed)] = 0
    corner = np.where(to_end < arc.distance, 1, -1) * np.tanh(_CORNER_CHOICE * along_edge)
    shift = narrowing * corner / breadth * _find_edges(strokes, ink.nib_angle)
    right, up = _find_axes(strokes).swapaxes(0, 1)
    positions = strokes.positions + shift.real[:, None] * right + shift.imag[:, None] * up
    return replace(strokes, positions=positions, radius=radius - narrowing)


def _flex_point(strokes: Strokes, mean_radius: Floats, ink: Ink) -> Strokes:
    """The tines spread as the pen is pulled toward the writer, and have closed again by the time that it turns."""
    step = np.maximum(_SWELL_STEP * mean_radius, strokes.arc.length / _MOST_SWELL_STEPS)
    strokes = cut_segments(strokes, (strokes.arc.segment / strokes.runs.repeat(step)).astype(int) + 1)
    arc = strokes.arc
    runs = strokes.runs
    pull = -_find_headings(strokes, mean_radius, ink.nib_angle).imag
    wanted = _ease((pull - _OPENS_AT) / (_WIDE_OPEN_AT - _OPENS_AT))
    spread = _limit_slope(strokes, wanted, _STEEPEST_SWELL / mean_radius)
    spread = arc.at_points(arc.density(arc.at_segments(spread.clip(0)) * arc.segment, _EASING * mean_radius))

    hairline = 1 - _FINEST_POINT * ink.nib
    width = hairline + (1 - hairline) * _ease(spread)
    width[runs.repeat(arc.length < _DOT_LENGTH * mean_radius)] = _DOT
    # Speed and tapers take from the swell, but a closed point is as fine as the pen gets.
    finest = np.minimum(hairline, 1 - _FINEST_POINT) * runs.repeat(mean_radius)
    return strokes.with_values(radius=np.maximum(strokes.radius * width, finest * (strokes.radius > 0)))


def _ease(values: Floats) -> Floats:
    """Smoothstep: from 0 to 1, level at both."""
    values = np.clip(values, 0, 1)
    return values * values * (3 - 2 * values)
