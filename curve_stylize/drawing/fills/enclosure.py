"""Which fills lie inside another shape, as shading and highlights do."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.loops import find_loop_spans, sample_rows
from ...geometry.planes import planes_of
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_complex, norm
from ...strokes import FILLED, NORMAL, UNLINED, Strokes
from ..joints import START
from .contacts import measure_areas
from .stretches import EdgeStretches

_PROBES = 8  # on the free part of each fill's edge
_INSIDE = 0.7  # of the probes; shading is often a little careless of its shape's edge
_CORNERS = np.linspace(0, 1, 96)  # of the polygon that stands for a shape
_DEEPEST = 0.2  # of a shape's radius; a fill further from its plane is another thing, in front of it or behind
_PAIRS_A_PART = 10_000  # of a probe and a shape, which bounds the memory
_BOXLIKE = 0.97  # of its bounding box, which a backdrop fills
_FEWEST_ON_BACKDROP = 3  # strokes; a box with fewer on it is more likely a shape with its shading


def are_enclosed(strokes: Strokes, stretches: EdgeStretches) -> Bools:
    """Return (fills,): whether the free part of each one's edge lies inside larger fills or loops."""
    fills = stretches.fill[stretches.runs.first]
    probes = _place_probes(strokes, stretches)
    areas = measure_areas(strokes)
    larger = np.flatnonzero(areas > areas[fills].min())
    is_inside = np.zeros(len(probes), bool)
    if len(larger):
        is_inside = _are_in_shapes(probes, np.repeat(areas[fills], _PROBES), strokes.select(larger), len(strokes))
    return is_inside.reshape(-1, _PROBES).mean(axis=1) > _INSIDE


def _place_probes(strokes: Strokes, stretches: EdgeStretches) -> Floats:
    """Return (fills * _PROBES, 3), evenly spread over the free stretches."""
    runs = stretches.runs
    free = stretches.length * stretches.is_free
    passed = np.cumsum(free) - free
    wanted = (passed[runs.first, None] + runs.sum(free)[:, None] * (np.arange(_PROBES) + 0.5) / _PROBES).ravel()
    stretch = np.minimum(np.searchsorted(passed, wanted, "right") - 1, np.repeat(runs.last, _PROBES))
    distance = stretches.edge[stretch, START] + wanted - passed[stretch]
    return strokes.arc.locate(stretches.fill[stretch], distance).read(strokes.positions)


def _are_in_shapes(probes: Floats, least_area: Floats, shapes: Strokes, stroke_count: int) -> Bools:
    """Return (n,): whether each of `probes` (n, 3) is inside a shape that is larger than its `least_area` (n,)."""
    from scipy.spatial import KDTree

    planes = planes_of(shapes.positions, shapes.arc, shapes.stroke_data[NORMAL])
    local = planes.to_local(shapes.positions, shapes.runs)
    areas = measure_areas(shapes)
    radius = shapes.runs.max(norm(local))
    has_inside = shapes.flags(FILLED) | find_loop_spans(local, shapes.arc).loops
    if stroke_count > _FEWEST_ON_BACKDROP:
        has_inside &= ~_are_backdrops(shapes, local, areas)
    every = np.arange(len(shapes))
    polygons = sample_rows(local, shapes.arc, every, shapes.arc.length[:, None] * _CORNERS)

    found = KDTree(probes).query_ball_point(planes.origin, radius * has_inside)
    shape: Ints = Runs.of([len(near) for near in found]).run_index
    probe = np.concatenate(list(found)).astype(np.intp)
    point = np.einsum("pij,pj->pi", planes.axes[shape], probes[probe] - planes.origin[shape])
    is_possible = (areas[shape] > least_area[probe]) & (np.abs(point[:, 2]) < _DEEPEST * radius[shape])
    pairs = np.flatnonzero(is_possible & has_inside[shape])

    is_inside = np.zeros(len(probes), bool)
    for part in np.array_split(pairs, len(pairs) // _PAIRS_A_PART + 1):
        part = part[~is_inside[probe[part]]]
        rays = polygons[shape[part]] - as_complex(point[part])[:, None]
        winding = np.angle(np.roll(rays, 1, axis=1) / (rays + TINY)).sum(axis=1)
        is_inside[probe[part[np.abs(winding) > np.pi]]] = True
    return is_inside


def _are_backdrops(shapes: Strokes, local: Floats, areas: Floats) -> Bools:
    """Return (shapes,). The largest, if it is a plain box of colour, is the page, on which the others stand free."""
    width, height, _ = (shapes.runs.max(local) - shapes.runs.min(local)).T
    return shapes.flags(UNLINED) & (areas == areas.max()) & (areas > _BOXLIKE * width * height)
