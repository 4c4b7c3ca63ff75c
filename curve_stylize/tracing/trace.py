"""Filled shapes to the strokes that a writer would make them with."""

from dataclasses import replace

import numpy as np

from ..errors import StylizeError
from ..geometry.areas import Area, fill_rings
from ..geometry.planes import axes_facing, drawing_normal
from ..geometry.vectors import as_complex
from ..strokes import Strokes
from .paths import draw_route, smooth
from .routes import plan_routes
from .skeleton import find_skeleton


def trace(outlines: Strokes, widest: float | None = None) -> Strokes:
    axes = axes_facing(drawing_normal(outlines.positions))
    flat = outlines.positions @ axes.T
    strokes = trace_area(fill_rings(outlines.runs.split(as_complex(flat)), "nonzero"), widest)
    return replace(strokes, positions=(strokes.positions + [0, 0, flat[:, 2].mean()]) @ axes)


def trace_area(area: Area, widest: float | None = None) -> Strokes:
    """Strokes with radii in the XY plane, in writing order. All are open, and a dot has one point.

    Parts wider than `widest` are painted in sweeps. Without it the shape decides, and a lone disc is a broad area:
    so for a single glyph pass about half an em, and its full stop is a dot.
    """
    import shapely

    if not area.area > 0:
        raise StylizeError("The shape has no area, so there is nothing to trace")
    lines = []
    for polygon in sorted(shapely.get_parts(area), key=lambda polygon: polygon.bounds):
        skeleton = find_skeleton(polygon)
        lines += [smooth(draw_route(skeleton, route)) for route in plan_routes(skeleton, True)]
    return Strokes.from_polylines(
        [np.column_stack([line.points.real, line.points.imag]) for line in lines], radii=[line.radius for line in lines]
    )
