"""Filled shapes to the strokes that a writer would make them with."""

from dataclasses import replace

import numpy as np

from ..errors import StylizeError
from ..geometry.areas import Area, fill_rings
from ..geometry.planes import axes_facing, drawing_normal
from ..geometry.vectors import as_complex, as_vectors
from ..strokes import Strokes
from .axis import Axis, find_axis
from .built import build_strokes
from .flowing import write_flowing
from .lines import Line
from .manner import are_flowing
from .order import order_shapes, order_strokes
from .paths import draw_route, smooth
from .retracing import join_routes
from .routes import measure_serif, plan_routes, reverse
from .skeleton import Skeleton, build_skeleton
from .sweeps import choose_widest, paint_broad

_LARGEST = 1e15  # of a coordinate; no drawing is so large, and products of larger ones soon overflow
_GRID = 2.0**-22  # of the drawing's size. Rounding to it makes the result the same at any scale and place
_THINNEST = 1e-6  # of the drawing's size: a shape whose mean width is less has no area to speak of
_FLAT = 0.02  # of the drawing's size: the most that outlines may stray from their plane
_DOT = 4.1  # perimeter squared over four areas: a disc has pi, and a square 4
_DOT_REACH = 1.8  # in radii of its largest disc: a shape that reaches no further is a touch of the pen
_NO_AREA = "The shape has no area, so there is nothing to trace. Give closed outlines that enclose something"


def trace(outlines: Strokes, widest: float | None = None) -> Strokes:
    """Return the strokes, with radii and in writing order, that would ink what the `outlines` enclose.

    The outlines lie in any one plane, and are filled by the nonzero rule. Parts that are wider than `widest` are
    painted in sweeps; by default, that is judged from the shapes.
    """
    if not isinstance(outlines, Strokes):
        raise StylizeError(f"trace takes Strokes, not {type(outlines).__name__}. See Strokes.from_polylines")
    _check_numbers(outlines.positions)
    size = float(np.ptp(outlines.positions, axis=0).max())
    if size == 0:
        raise StylizeError(_NO_AREA)
    origin = outlines.positions.min(axis=0)
    positions = (outlines.positions - origin) / size
    axes = axes_facing(drawing_normal(positions))
    flat = positions @ axes.T
    if np.ptp(flat[:, 2]) > _FLAT:
        raise StylizeError("The outlines do not lie in one plane. Trace those of each plane by themselves")
    area = fill_rings(outlines.runs.split(as_complex(flat)), "nonzero")
    strokes = trace_area(area, None if widest is None else widest / size)
    traced = as_vectors(as_complex(strokes.positions), flat[:, 2].mean())
    return replace(strokes, positions=traced @ axes * size + origin, radius=strokes.radius * size)


def trace_area(area: Area | list[Area], widest: float | None = None) -> Strokes:
    """`trace` in the XY plane. All the strokes are open: a ring ends on its first point, and a dot has only one.

    A lone disc is a broad area unless `widest` says otherwise. For a single glyph, pass about half an em.
    The areas of a list are traced one by one even where they overlap, as the letters of a joined script do.
    """
    import shapely

    if widest is not None and not widest > 0:
        raise StylizeError("widest must be above 0")
    coordinates = shapely.get_coordinates(area)
    _check_numbers(coordinates)
    origin, size = coordinates.min(axis=0), float(np.ptp(coordinates, axis=0).max()) or 1.0
    area = shapely.make_valid(shapely.transform(area, lambda points: (points - origin) / size))
    parts = shapely.get_parts(shapely.set_precision(shapely.buffer(area, 0), _GRID))
    # Without points along straight edges, each ring starts at the same corner however it was given.
    polygons = [part.simplify(4 * _GRID) for part in parts if 2 * part.area > _THINNEST * part.length]
    if not polygons:
        raise StylizeError(f"{_NO_AREA}, with no point far from the rest")

    lines = _trace_polygons(polygons, None if widest is None else widest / size)
    return Strokes.from_polylines(
        [as_vectors(line.points)[:, :2] * size + origin for line in lines], radii=[line.radius * size for line in lines]
    )


def _check_numbers(coordinates: np.ndarray) -> None:
    if not len(coordinates):
        raise StylizeError(_NO_AREA)
    if not (abs(coordinates) < _LARGEST).all():
        raise StylizeError(f"An outline has a coordinate that is not a number, or is beyond {_LARGEST:g}")


def _trace_polygons(polygons: list[Area], widest: float | None) -> list[Line]:
    """For the connected shapes of a drawing of size 1."""
    import shapely

    axes = [find_axis(polygon) for polygon in polygons]
    widest = widest or choose_widest(polygons, axes)
    skeletons = [build_skeleton(axis) for axis in axes]
    flow = are_flowing(skeletons)
    are_dots = shapely.length(polygons) ** 2 < 4 * _DOT * shapely.area(polygons)
    lines = []
    for shape in order_shapes(shapely.bounds(polygons), are_dots, flow):
        is_broad = 2 * axes[shape].largest_radius > widest
        lines += _paint(polygons[shape], axes[shape]) if is_broad else _write(skeletons[shape], flow[shape])
    return lines


def _paint(polygon: Area, axis: Axis) -> list[Line]:
    """A shape with broad parts: those first, and then its limbs."""
    sweeps, rest = paint_broad(polygon, axis)
    return [smooth(line) for line in sweeps] + (_write(build_skeleton(rest), flows=False) if rest.branches else [])


def _write(skeleton: Skeleton, flows: bool) -> list[Line]:
    discs = Line.join([*skeleton.limbs, Line(np.array(skeleton.centres), np.array(skeleton.radii))])
    dot = discs[np.array([discs.radius.argmax()])]
    if (abs(discs.points - dot.points) + discs.radius).max() < _DOT_REACH * dot.radius[0]:
        return [dot]
    lines = []
    for route in join_routes(skeleton, plan_routes(skeleton, flows), flows):
        line = smooth(draw_route(skeleton, route))
        goes_back = any(step ^ 1 in route and not skeleton.is_on_stub(step) for step in route)
        if flows or goes_back:
            lines.append(write_flowing(line))
        else:
            lines += build_strokes(line, measure_serif(skeleton, route), measure_serif(skeleton, reverse(route)))
    return order_strokes([line.drop_repeats() for line in lines], flows)
