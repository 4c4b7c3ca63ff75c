"""Carrying the artist's edits from one stretch of a merged line's result to the parts of its members beside that."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.arc_length import CurveSamples
from ...geometry.projection import nearest_distances, refine_distances
from ...geometry.runs import Runs, repeat_first_point
from ...geometry.simplify import find_needed_points
from ...geometry.vectors import TINY, norm
from ..data.attribute_table import AttributeTable
from ..schema import ALONG, OURS
from .differences import visible_values
from .patches import find_borders
from .snapshots import Snapshot, as_poly_strokes
from .stretch_reader import StretchReader, switch_direction

_STEPS = 256  # to a line's length, at least: members are cut and bent at points so close together
_HEADING_WEIGHT = 3.0  # times the members' usual distance from their line: how much farther a branch across one counts
_IS_ADDED = OURS + "added"
"""Point data while members are read: whether the point is one that we put in, and may leave out again."""


def read_members(
    reader: StretchReader, members: Snapshot, middles: Floats, is_switched: bool
) -> tuple[AttributeTable, Ints]:
    """Return what is left of the members along the reader's stretch, and the mark that each takes its paint from.

    `middles` (marks,) are the fractions at the middles of the marks' spans.
    """
    borders, marks = find_borders(reader.marks, reader.within(middles))
    if reader.keeps_points and not len(borders):
        strokes = reader.with_whole_changes(members.originals)
        patch = np.zeros(len(strokes), int)
    else:
        strokes, patch = _read_pieces(reader, members, borders)
    if reader.is_closed() and not reader.line.arc.closed[0]:
        strokes = _close(strokes, reader.original(middles, is_switched=False).stroke)
        patch = np.resize(patch, len(strokes))
    return switch_direction(strokes) if is_switched else strokes, reader.stretch.marks[marks[patch]]


def _read_pieces(reader: StretchReader, members: Snapshot, borders: Floats) -> tuple[AttributeTable, Ints]:
    """Return the members' pieces, and the patch that each lies in. One that no edit reaches keeps its own points."""
    step = reader.line.arc.length[0] / max(_STEPS, reader.marks.runs.total)
    fine = _subdivide(as_poly_strokes(members.lines), step)
    fine = fine.with_points(**{ALONG: reader.within(_fractions_beside(fine, reader.line))})
    edges = np.concatenate([[reader.stretch.start], borders, [reader.stretch.stop]])
    has_ends = not reader.line.arc.closed[0]
    # What overshoots an end of the line goes with that end.
    if reader.stretch.is_whole or (has_ends and reader.stretch.has_start):
        edges[0] = -np.inf
    if reader.stretch.is_whole or (has_ends and reader.stretch.has_stop):
        edges[-1] = np.inf
    pieces, member, patch = _cut(fine, edges)
    if not len(pieces):
        return pieces.drop([ALONG, _IS_ADDED]), patch

    is_uncut = pieces.runs.counts == fine.runs.counts[member] + fine.arc.closed[member]
    is_uncut &= np.bincount(member)[member] == 1
    pieces, is_edited = _with_edits(reader, pieces, closed=is_uncut & fine.arc.closed[member])
    is_intact = is_uncut & ~is_edited
    if not is_intact.any():
        return pieces, patch
    intact = reader.with_whole_changes(members.originals.select(member[is_intact]))
    order = np.argsort(np.append(np.flatnonzero(is_intact), np.flatnonzero(~is_intact)))
    return AttributeTable.join([intact, pieces.select(~is_intact)]).select(order), patch


def _with_edits(reader: StretchReader, pieces: AttributeTable, closed: Bools) -> tuple[AttributeTable, Bools]:
    """Return the pieces with the changes at their places, and whether any that varies along the line reached each."""
    fractions = pieces.points[ALONG]
    is_needed = ~pieces.points[_IS_ADDED]
    is_needed[pieces.runs.first] = is_needed[pieces.runs.last] = True
    plain = reader.with_whole_changes(pieces.drop([ALONG, _IS_ADDED])).with_curves(cyclic=closed)
    edited, names = reader.with_changes_beside(plain, fractions)
    is_changed = np.zeros(pieces.runs.total, bool)
    for name in names:
        change = edited.points[name].reshape(len(fractions), -1) != plain.point(name).reshape(len(fractions), -1)
        is_changed |= change.any(axis=1)
    keep = find_needed_points(visible_values(edited, names), is_needed, 1.0)
    keep[pieces.runs.last[closed]] = False  # a ring's last point is its first again
    return edited.keep_points(keep), pieces.runs.max(is_changed)


def _read_at(strokes: AttributeTable, runs: Runs, places: CurveSamples) -> AttributeTable:
    return replace(strokes.resample(places), runs=runs)


def _subdivide(strokes: AttributeTable, step: float) -> AttributeTable:
    """Poly strokes with points put in, so that no segment is longer than `step`."""
    segments = Runs.of(np.ceil(strokes.arc.segment / (step + TINY)).clip(1, _STEPS).astype(int))
    before = segments.run_index
    share = segments.index_in_run / segments.repeat(segments.counts)
    places = CurveSamples(before, strokes.arc.following[before], share)
    return _read_at(strokes, Runs(segments.offsets[strokes.runs.offsets]), places).with_points(**{_IS_ADDED: share > 0})


def _fractions_beside(members: AttributeTable, line: AttributeTable) -> Floats:
    """Return (points,): the place on the line beside each point. Where the line crosses itself, headings decide."""
    from scipy.spatial import KDTree

    points = members.points["position"].astype(float)
    positions = line.points["position"].astype(float)
    on_line = np.zeros(len(points), int)
    nearest = line.arc.locate(on_line, nearest_distances(positions, line.arc, on_line, points)).read(positions)
    weight = _HEADING_WEIGHT * norm(points - nearest).mean()

    probes, distance = line.arc.space_evenly(np.array([max(_STEPS, line.runs.total)]))
    places = line.arc.locate(probes.run_index, distance)
    tree = KDTree(np.hstack([places.read(positions), weight * places.read(_headings(line))]))
    _, probe = tree.query(np.hstack([points, weight * _headings(members)]))
    return refine_distances(positions, line.arc, on_line, points, distance[probe]) / (line.arc.length[0] + TINY)


def _headings(strokes: AttributeTable) -> Floats:
    """Return (points, 9): each tangent's outer product with itself, which is the same either way along a stroke."""
    positions = strokes.points["position"].astype(float)
    tangent = positions[strokes.arc.following] - positions[strokes.arc.preceding]
    tangent /= norm(tangent)[:, None] + TINY
    return (tangent[:, :, None] * tangent[:, None, :]).reshape(-1, 9)


def _cut(strokes: AttributeTable, edges: Floats) -> tuple[AttributeTable, Ints, Ints]:
    """Cut poly strokes where their ALONG passes rising `edges`, and drop what lies outside those.

    Returns open pieces, the stroke that each is of, and the index of the edge that it lies after.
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
    kept = (node_band[runs.first] >= 0) & (node_band[runs.first] < len(edges) - 1)
    return pieces.select(kept), stroke[kept], node_band[runs.first][kept]


def _close(members: AttributeTable, line: AttributeTable) -> AttributeTable:
    """The artist has closed their `line`. A lone member is closed too, and several get a stroke across the gap."""
    if len(members) <= 1:
        return members.with_curves(cyclic=np.ones(len(members), bool))
    is_end = np.isin(np.arange(line.runs.total), [0, line.runs.total - 1])
    across = replace(line.keep_points(is_end), curves=members.select(np.array([len(members) - 1])).curves)
    return AttributeTable.join([members, as_poly_strokes(across).with_curves(cyclic=np.zeros(1, bool))])
