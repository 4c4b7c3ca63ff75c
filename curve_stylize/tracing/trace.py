"""Filled shapes to the strokes that a writer would make them with."""

from dataclasses import replace

import numpy as np

from ..errors import StylizeError
from ..geometry.areas import Area, fill_rings
from ..geometry.planes import axes_facing, drawing_normal
from ..geometry.vectors import as_complex, as_vectors
from ..strokes import Strokes
from .axis import find_axis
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
_DOT = 3.8  # perimeter squared over four areas: a disc has pi
_DOT_LENGTH = 0.8  # in its radii: a stroke that is shorter is a touch of the pen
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


def trace_area(area: Area, widest: float | None = None) -> Strokes:
    """`trace` in the XY plane. All the strokes are open: a ring ends on its first point, and a dot has only one.

    A lone disc is a broad area unless `widest` says otherwise. For a single glyph, pass about half an em.
    """
    import shapely

    if widest is not None and not widest > 0:
        raise StylizeError("widest must be above 0")
    coordinates = shapely.get_coordinates(area)
    _check_numbers(coordinates)
    origin, size = coordinates.min(axis=0), float(np.ptp(coordinates, axis=0).max()) or 1.0
    area = shapely.make_valid(shapely.transform(area, lambda points: (points - origin) / size))
    parts = shapely.get_parts(shapely.set_precision(area.buffer(0), _GRID))
    # Without points along straight edges, each ring starts at the same corner however it was given.
    polygons = [part.simplify(4 * _GRID) for part in parts if 2 * part.area > _THINNEST * part.length]
    if not polygons:
        raise StylizeError(_NO_AREA)

    axes = [find_axis(polygon) for polygon in polygons]
    widest = choose_widest(polygons, [axis.branches for axis in axes], 1.0) if widest is None else widest / size
    skeletons = [build_skeleton(axis) for axis in axes]
    flow = are_flowing(skeletons)
    are_dots = shapely.length(polygons) ** 2 < 4 * _DOT * shapely.area(polygons)
    order = order_shapes(shapely.bounds(polygons), are_dots, flow)
    lines = [line for index in order for line in _trace_shape(polygons[index], skeletons[index], widest, flow[index])]
    return Strokes.from_polylines(
        [as_vectors(line.points)[:, :2] * size + origin for line in lines], radii=[line.radius * size for line in lines]
    )


def _check_numbers(coordinates: np.ndarray) -> None:
    if not len(coordinates):
        raise StylizeError(_NO_AREA)
    if not (abs(coordinates) < _LARGEST).all():
        raise StylizeError(f"An outline has a coordinate that is not a number, or is beyond {_LARGEST:g}")


def _trace_shape(polygon: Area, skeleton: Skeleton, widest: float, flows: bool) -> list[Line]:
    """The strokes of one connected shape, in order."""
    largest = max(*skeleton.radii, Line.join(skeleton.limbs).radius.max())
    if 2 * largest <= widest:
        return _write(skeleton, flows)
    sweeps, narrow_parts = paint_broad(polygon, largest)
    lines = [smooth(line) for line in sweeps]
    return lines + [line for part in narrow_parts for line in _write(build_skeleton(find_axis(part)), flows)]


def _write(skeleton: Skeleton, flows: bool) -> list[Line]:
    limb = skeleton.limbs[0]
    if len(skeleton.limbs) == 2 and limb.length < _DOT_LENGTH * limb.radius.max():
        return [limb[np.array([limb.radius.argmax()])]]
    lines = []
    for route in join_routes(skeleton, plan_routes(skeleton, flows), flows):
        line = smooth(draw_route(skeleton, route))
        if flows:
            lines.append(write_flowing(line))
        else:
            lines += build_strokes(line, measure_serif(skeleton, route), measure_serif(skeleton, reverse(route)))
    return order_strokes([line.drop_repeats() for line in lines], flows)
