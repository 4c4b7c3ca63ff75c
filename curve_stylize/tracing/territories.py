"""Which part of some filled art each stroke uncovers as it is drawn. All is in the XY plane."""

import numpy as np

from ..arrays import Array, Complex2D, Floats, Ints
from ..geometry.areas import Area, unite
from ..geometry.runs import Runs
from ..geometry.vectors import TINY, as_complex, as_vectors
from ..strokes import Strokes

_MARGIN = 1.08  # times a stroke's radius: enough to reach the art's edge, and too little to show in a crossing stroke
_STEP = 0.6  # mean radii between the samples of a stroke
_MOST_SAMPLES = 600  # on one stroke, so that a long hairline stays quick
_FINEST = 1e-3  # of its length: the least radius that a stroke is taken to have
_DISC_SIDES = 12
_GONE_OVER = 0.9  # of the radius; a sample so near an earlier pass lies in ink that is there already
_SAME_PASS = 2.0  # the way along the line over the way across, up to which two samples are of one pass
_DECIMALS = 6  # of the extent; the Voronoi diagram needs its sites to differ


def divide(area: Area, strokes: Strokes) -> list[Area]:
    """Return a part for each stroke. A crossing goes to the first through it, and a serif to the nearest."""
    import shapely

    runs, points, radius, _ = _sample(strokes)
    swept = _sweep(runs, points, _MARGIN * radius)
    later, earlier = shapely.STRtree(swept).query(swept, predicate="intersects")
    territories = shapely.intersection(swept, area)
    for stroke in np.unique(later[earlier < later]):
        before = shapely.union_all(swept[earlier[(later == stroke) & (earlier < stroke)]])
        territories[stroke] = shapely.difference(territories[stroke], before)

    scraps = shapely.get_parts(shapely.difference(area, shapely.union_all(swept)))
    cells, site = _find_nearest_cells(points, area)
    scrap, cell = shapely.STRtree(cells).query(scraps, predicate="intersects")
    pieces = shapely.intersection(scraps[scrap], cells[cell])
    owner = runs.run_index[site[cell]]
    return [unite([territory, *pieces[owner == stroke]]) for stroke, territory in enumerate(territories)]


def slice_up(territory: Area, line: Strokes) -> tuple[Array, Floats]:
    """Cut it across its `line`, which is one stroke. Return (cells,) areas, and the distance along the line of each."""
    import shapely

    _, points, radius, distance = _sample(line)
    is_fresh = ~_are_gone_over(points, radius, distance)
    cells, site = _find_nearest_cells(points[is_fresh], territory)
    cells = shapely.intersection(cells, territory)
    order = np.argsort(site)
    order = order[shapely.area(cells[order]) > 0]
    return cells[order], distance[is_fresh][site[order]]


def _sample(strokes: Strokes) -> tuple[Runs, Complex2D, Floats, Floats]:
    """Return even samples of each stroke: their runs, places, radii and distances. A ring ends on its first."""
    arc = strokes.arc
    own_radius = np.maximum(np.nan_to_num(strokes.radius), strokes.runs.repeat(_FINEST * arc.length))
    steps = arc.length / (_STEP * strokes.runs.mean(own_radius) + TINY)
    runs = Runs.of(np.minimum(steps, _MOST_SAMPLES).astype(int) + 2)
    distance = runs.index_in_run.astype(float) * runs.repeat(arc.length / (runs.counts - 1))
    places = arc.locate(runs.run_index, distance)
    return runs, as_complex(places.read(strokes.positions)), places.read(own_radius), distance


def _sweep(runs: Runs, points: Complex2D, radius: Floats) -> Array:
    """Return (strokes,): the area that each one's discs pass over."""
    import shapely

    discs = points[:, None] + radius[:, None] * np.exp(2j * np.pi * np.arange(_DISC_SIDES) / _DISC_SIDES)
    first = np.delete(np.arange(runs.total), runs.last)
    pairs = np.hstack([discs[first], discs[first + 1]])
    capsules = shapely.convex_hull(shapely.linestrings(pairs.real, pairs.imag))
    swept = np.empty(len(runs), object)
    swept[:] = [shapely.union_all(own) for own in Runs.of(runs.counts - 1).split(capsules)]
    return swept


def _find_nearest_cells(points: Complex2D, area: Area) -> tuple[Array, Ints]:
    """Return Voronoi cells that cover the area, and the index of each one's point. Of equal points the first counts."""
    import shapely

    extent = np.ptp(np.reshape(area.bounds, (2, 2)), axis=0).max() if not area.is_empty else 1.0
    _, distinct = np.unique(np.round((points - points[0]) / (extent + TINY), _DECIMALS), return_index=True)
    if len(distinct) == 1 or area.is_empty:
        return np.array([area.envelope], object), np.zeros(1, int)
    sites = shapely.points(points[distinct].real, points[distinct].imag)
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=area.envelope))
    is_invalid = ~shapely.is_valid(cells)
    cells[is_invalid] = shapely.convex_hull(cells[is_invalid])
    cell, site = shapely.STRtree(sites).query(cells, predicate="contains")
    return cells[cell], distinct[site]


def _are_gone_over(points: Complex2D, radius: Floats, distance: Floats) -> Array:
    """Return (samples,): whether the pen has been there before, as on the way back up a stem."""
    from scipy.spatial import KDTree

    earlier, later = KDTree(as_vectors(points)).query_pairs(radius.max(), output_type="ndarray").T
    is_inside = np.abs(points[earlier] - points[later]) < _GONE_OVER * radius[earlier]
    is_other_pass = distance[later] - distance[earlier] > _SAME_PASS * np.abs(points[earlier] - points[later])
    return np.bincount(later[is_inside & is_other_pass], minlength=len(points)) > 0
