"""Strokes that run beside a line: the place on it of each of their points, and cutting them at such places."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.arc_length import CurveSamples
from ...geometry.projection import nearest_distances, refine_distances
from ...geometry.runs import Runs, repeat_first_point
from ...geometry.vectors import TINY, dot, norm, normalize
from ..data.attribute_table import AttributeTable
from ..schema import ALONG, OURS

STEPS = 256
"""To a line's length, at least: the strokes beside it are cut and bent at points so close together."""
IS_ADDED = OURS + "added"
"""Point data from `subdivide`, never stored: whether it put the point in."""
_HEADING_WEIGHT = 3.0  # times the strokes' mean distance from the line: how much farther a branch across one counts


def _read_at(strokes: AttributeTable, runs: Runs, places: CurveSamples) -> AttributeTable:
    return replace(strokes.resample(places), runs=runs)


def subdivide(strokes: AttributeTable, step: float) -> AttributeTable:
    """Poly strokes with points put in, so that no segment is longer than `step`."""
    segments = Runs.of(np.ceil(strokes.arc.segment / (step + TINY)).clip(1, STEPS).astype(int))
    before = segments.run_index
    share = segments.index_in_run / segments.repeat(segments.counts)
    places = CurveSamples(before, strokes.arc.following[before], share)
    return _read_at(strokes, Runs(segments.offsets[strokes.runs.offsets]), places).with_points(**{IS_ADDED: share > 0})


def fractions_beside(strokes: AttributeTable, line: AttributeTable) -> Floats:
    """Return (points,): the place on the line beside each point. Where the line crosses itself, headings decide."""
    from scipy.spatial import KDTree

    points = strokes.points["position"].astype(float)
    positions = line.points["position"].astype(float)
    on_line = np.zeros(len(points), int)
    nearest = line.arc.locate(on_line, nearest_distances(positions, line.arc, on_line, points)).read(positions)
    weight = _HEADING_WEIGHT * norm(points - nearest).mean()

    probes, distance = line.arc.space_evenly(np.array([max(STEPS, line.runs.total)]))
    places = line.arc.locate(probes.run_index, distance)
    tree = KDTree(np.hstack([places.read(positions), weight * places.read(_headings(line))]))
    _, probe = tree.query(np.hstack([points, weight * _headings(strokes)]))
    return refine_distances(positions, line.arc, on_line, points, distance[probe]) / (line.arc.length[0] + TINY)


def _headings(strokes: AttributeTable) -> Floats:
    """Return (points, 9): each tangent's outer product with itself, which is the same either way along a stroke."""
    tangent = _tangents(strokes, strokes.points["position"].astype(float))
    return (tangent[:, :, None] * tangent[:, None, :]).reshape(-1, 9)


def _tangents(strokes: AttributeTable, positions: Floats) -> Floats:
    """Return (points, 3): unit vectors along the strokes, if their points were at `positions`."""
    return normalize(positions[strokes.arc.following] - positions[strokes.arc.preceding])


def turn_offsets(offsets: Floats, strokes: AttributeTable, moved: Floats) -> Floats:
    """Return `offsets` (points, 3), each turned as its stroke turns there when the points go to `moved` (points, 3)."""
    old = _tangents(strokes, strokes.points["position"].astype(float))
    new = _tangents(strokes, moved)
    axis = np.cross(old, new)
    swing = np.cross(axis, offsets)
    # Rodrigues' formula. The divisor is never less than half the squared sine, but for rounding near a half turn.
    divisor = np.maximum(1 + dot(old, new), dot(axis, axis) / 2) + TINY
    return offsets + swing + np.cross(axis, swing) / divisor[:, None]


def cut_at(strokes: AttributeTable, edges: Floats) -> tuple[AttributeTable, Ints, Ints, Bools]:
    """Cut poly strokes where their ALONG passes rising `edges`, and drop what lies outside those.

    Returns open pieces, and for each: its stroke, the index of the edge that it lies after, and whether it is uncut.
    """
    along = strokes.points[ALONG]
    band = np.searchsorted(edges, along) - 1
    is_outside = (band < 0) | (band == len(edges) - 1)
    # A ring is opened in a part that is dropped, if it has one, so that no more pieces come of it than need be.
    chains, _ = repeat_first_point(strokes.runs, strokes.arc.closed)
    start = np.where(strokes.arc.closed, strokes.runs.argmax(is_outside), strokes.runs.first)
    point = strokes.runs.shift(chains.repeat(start), chains.index_in_run, strokes.arc.closed)

    following = np.append(point[1:], 0)
    following[chains.last] = point[chains.last]
    is_crossing = band[following] != band[point]
    # Each point gives one node. A crossing gives two more: the end of a piece, and the start of the next.
    nodes = Runs.of(np.where(is_crossing, 3, 1))
    before = nodes.repeat(point)
    after = nodes.repeat(following)
    is_cut = nodes.index_in_run > 0
    edge = edges[np.maximum(band[before], band[after])[is_cut]]
    share = np.zeros(nodes.total)
    share[is_cut] = (edge - along[before[is_cut]]) / (along[after] - along[before])[is_cut]

    is_start = nodes.index_in_run == 2
    node_band = np.where(is_start, band[after], band[before])
    is_start[nodes.first[chains.first]] = True
    runs = Runs(np.append(np.flatnonzero(is_start), nodes.total))
    stroke = strokes.runs.run_index[before[runs.first]]
    pieces = _read_at(strokes, runs, CurveSamples(before, after, share))
    pieces = replace(pieces, curves={name: values[stroke] for name, values in strokes.curves.items()})
    piece_band = node_band[runs.first]
    kept = (piece_band >= 0) & (piece_band < len(edges) - 1)
    return pieces.select(kept), stroke[kept], piece_band[kept], ~runs.max(is_cut)[kept]
