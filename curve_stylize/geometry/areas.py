"""Areas of the plane, as Shapely geometries: what rings enclose, and which stretches of lines lie inside."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Complex2D, Floats, Ints
from .arc_length import ArcLength
from .vectors import as_complex

Area = Any
"""A Shapely polygon or multipolygon, which may be empty."""

_FEWEST_CORNERS = 3
_SNAP = 1e-9  # of an outline's length: far coarser than rounding errors, and far too fine to see
_RAYS_AT_ONCE = 1000  # each may cross thousands of edges, and all those pairs are in memory together


def fill_rings(rings: Sequence[Complex2D], rule: str) -> Area:
    """Return what they enclose by the "nonzero" or "evenodd" rule. They may cross themselves and each other."""
    import shapely

    rings = [ring for ring in rings if len(ring) >= _FEWEST_CORNERS]
    if not rings:
        return shapely.Polygon()
    outlines = [shapely.linearrings(_as_pairs(ring)) for ring in rings]
    if len(rings) == 1 and shapely.is_valid(polygon := shapely.Polygon(outlines[0])):
        return polygon
    faces = _find_faces(outlines)
    winding = _count_windings(rings, as_complex(shapely.get_coordinates(shapely.point_on_surface(faces))))
    return unite(faces[(winding % 2 if rule == "evenodd" else winding) != 0])


def _find_faces(outlines: list[Any]) -> Any:
    """Return the polygons into which the outlines cut the plane."""
    import shapely

    with np.errstate(invalid="ignore"):
        faces, _, _, broken = shapely.polygonize_full(shapely.get_parts(shapely.union_all(outlines)))
    if not broken.is_empty:  # edges that all but coincide have spoilt a face, and on a grid they do coincide
        grid = _SNAP * shapely.length(outlines).max()
        faces = shapely.polygonize(shapely.get_parts(shapely.union_all(outlines, grid_size=grid)))
    return shapely.get_parts(faces)


def unite(parts: Any) -> Area:
    """Return the union of a list of geometries, without any loose lines or points."""
    import shapely

    parts = shapely.get_parts(shapely.union_all(parts))
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > 0]))


def intersect(first: Area, second: Area) -> Area:
    return unite([first.intersection(second)])


def list_rings(area: Area) -> list[Complex2D]:
    """Return its outlines and holes. They turn opposite ways, so that either fill rule gives the area back."""
    import shapely

    rings = shapely.get_rings(shapely.get_parts(shapely.normalize(area)))
    return [as_complex(shapely.get_coordinates(ring))[:-1] for ring in rings if not ring.is_empty]


def find_stretches_inside(area: Area, points: Complex2D, arc: ArcLength) -> tuple[Ints, Floats, Floats]:
    """Return each stretch's line, and the distances at which it starts and stops, all (stretches,).

    On a closed line, one may stop past the line's length. The area's edge counts as inside.
    """
    import shapely

    lines = np.arange(len(arc.runs))
    segment, fraction = _find_crossings(list_rings(area), points, points[arc.following])
    line = np.concatenate([lines, arc.runs.run_index[segment], lines])
    distance = np.concatenate([0 * arc.length, arc.distance[segment] + fraction * arc.segment[segment], arc.length])
    order = np.lexsort((distance, line))
    line, distance = line[order], distance[order]
    is_piece = (line[:-1] == line[1:]) & ((distance[:-1] < distance[1:]) | (arc.length[line[1:]] == 0))
    line, start, stop = line[1:][is_piece], distance[:-1][is_piece], distance[1:][is_piece]

    middles = arc.locate(line, (start + stop) / 2).read(points)
    shapely.prepare(area)
    is_inside = shapely.intersects_xy(area, middles.real, middles.imag)
    goes_on = is_inside[:-1] & is_inside[1:] & (line[:-1] == line[1:])
    is_first = is_inside & ~np.append(False, goes_on)
    is_last = is_inside & ~np.append(goes_on, False)
    return _join_over_seams(line[is_first], start[is_first], stop[is_last], arc)


def _join_over_seams(line: Ints, start: Floats, stop: Floats, arc: ArcLength) -> tuple[Ints, Floats, Floats]:
    """Make one stretch of a ring's last and first, where they meet at its start."""
    lines, first, counts = np.unique(line, return_index=True, return_counts=True)
    last = first + counts - 1
    meet = arc.closed[lines] & (counts > 1) & (start[first] == 0) & (stop[last] == arc.length[lines])
    stop[last[meet]] += stop[first[meet]]
    return np.delete(line, first[meet]), np.delete(start, first[meet]), np.delete(stop, first[meet])


def _find_crossings(rings: Sequence[Complex2D], starts: Complex2D, ends: Complex2D) -> tuple[Ints, Floats]:
    """Return which of the segments (n,) each crossing is on, and how far along it, both (crossings,)."""
    import shapely

    if not rings:
        return np.zeros(0, int), np.zeros(0)
    edge_starts, edge_ends = _list_edges(rings)
    edges = shapely.STRtree(_as_segments(edge_starts, edge_ends))
    segment, edge = edges.query(_as_segments(starts, ends), predicate="intersects")
    along = (edge_ends - edge_starts)[edge].conj()
    across = (along * (ends - starts)[segment]).imag
    gap = (along * (edge_starts[edge] - starts[segment])).imag
    is_crossing = across != 0
    return segment[is_crossing], (gap[is_crossing] / across[is_crossing]).clip(0, 1)


def _count_windings(rings: Sequence[Complex2D], probes: Complex2D) -> Ints:
    """Return (probes,): how often the rings go round each, by the edges that a ray to its right crosses."""
    import shapely

    starts, ends = _list_edges(rings)
    edges = shapely.STRtree(_as_segments(starts, ends))
    winding = np.zeros(len(probes), int)
    for first in range(0, len(probes), _RAYS_AT_ONCE):
        some = probes[first : first + _RAYS_AT_ONCE]
        probe, edge = edges.query(_as_segments(some, starts.real.max() + 1j * some.imag))
        start, end = starts[edge] - some[probe], ends[edge] - some[probe]
        rise = (end.imag > 0).astype(int) - (start.imag > 0)
        is_to_the_right = (start.conj() * end).imag * rise > 0
        np.add.at(winding, first + probe, rise * is_to_the_right)
    return winding


def _list_edges(rings: Sequence[Complex2D]) -> tuple[Complex2D, Complex2D]:
    return np.concatenate(rings), np.concatenate([np.roll(ring, -1) for ring in rings])


def _as_pairs(points: Complex2D) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def _as_segments(starts: Complex2D, ends: Complex2D) -> Any:
    import shapely

    return shapely.linestrings(_as_pairs(np.column_stack([starts, ends])))
