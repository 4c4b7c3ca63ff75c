"""Joining decoded pieces into lines, with no gaps at the joints and no drift from the guide."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Bools, Complex2D, Floats, Ints
from ...geometry.arc_length import CurveSamples
from ...geometry.runs import Runs
from ...geometry.vectors import as_vectors
from ..hmm.states import States
from .clearance import inner_clearance
from .positions import solve_positions
from .segments import GuideSegments

_FULL_PULL = 24  # toward the guide when Magnetism is 1. It goes by the cube, so the default is 3; chosen by eye
_LEAST_PULL = 1e-6  # so that a mark between two pen lifts still has a place


@dataclass(frozen=True)
class Reconstruction:
    """The decoded pieces, laid along each segment."""

    vertices: Runs
    """Of each segment"""
    position: Complex2D
    """(vertices,), in motifs"""
    on_guide: CurveSamples
    """Where each vertex lies between the guide's nodes"""
    example_vertex: Ints
    """(vertices,): the vertex of the model's states that it copies"""


@dataclass(frozen=True)
class SynthesizedLines:
    """Whole lines, made of pieces of the examples."""

    runs: Runs
    local: Floats
    """(points, 3): in its line's plane, in motifs"""
    distance: Floats
    """(points,): how far along the drawn line it belongs"""
    example_vertex: Ints
    """(points,): the vertex of the model's states that it copies"""


def reconstruct(
    states: States,
    segments: GuideSegments,
    path: Ints,
    is_mirrored: Bools,
    magnetism: float,
    headings: Complex2D | None = None,
    folds: Floats | None = None,
) -> Reconstruction:
    """Lay the (steps,) states of `path` on the segments. `is_mirrored` is (segments,).

    Relative pieces bend with the guide, and absolute ones stay upright (section 4.4). With (steps,) `headings`, every
    piece keeps its shape, and is turned by its heading. Where the (nodes,) `folds` are positive, what grows to the
    examples' right is turned over to their left; and the other way where they are negative.
    """
    nodes = segments.nodes
    node_state = _spread_to_nodes(segments, path)
    pieces, example_vertex = _list_vertices(states, nodes, node_state)
    vertices = Runs(pieces.offsets[nodes.offsets])
    node_before = pieces.run_index - 1
    node_before[vertices.first] += 1
    on_guide = CurveSamples(node_before, pieces.run_index, states.fraction[example_vertex])

    # Each vertex's frame turns and scales its piece.
    scale = nodes.repeat(segments.pattern_scale)
    if headings is None:
        is_rigid = pieces.repeat(states.is_absolute[node_state])
        frame = on_guide.read(segments.frame * scale * inner_clearance(states, segments, is_mirrored))
        if states.has_absolute:
            frame = np.where(is_rigid, pieces.repeat(scale), frame)
    else:
        is_rigid = np.ones(pieces.total, bool)
        frame = pieces.repeat(_spread_to_nodes(segments, headings) * scale)
    is_flipped = vertices.repeat(is_mirrored) & ~is_rigid
    if folds is not None:
        is_flipped ^= _find_folded_vertices(states.offset[example_vertex], pieces.repeat(folds))
    offset = _transform(states.offset[example_vertex], is_flipped, frame)
    offset[vertices.first] = 0
    offset[vertices.last] = 0

    guide = on_guide.read(segments.position)
    edge = _transform(states.edge[example_vertex], is_flipped, frame)
    np.add(edge[1:], np.diff(guide), out=edge[1:], where=~is_rigid[1:])  # a rigid edge already holds its guide's

    stiffness = pieces.repeat(states.stiffness[node_state]) if states.stiffness.max() > 1 else None
    pull = _FULL_PULL * magnetism**3 + _LEAST_PULL
    position = solve_positions(guide + offset, edge, states.drawn[example_vertex], stiffness, pull, vertices)
    return Reconstruction(vertices, position, on_guide, example_vertex)


def join_segments(segments: GuideSegments, reconstruction: Reconstruction) -> SynthesizedLines:
    """Return one line for each that the segments were cut from."""
    vertices = reconstruction.vertices
    is_kept = np.ones(vertices.total, bool)
    is_kept[vertices.last[segments.is_continued]] = False  # the next segment starts there
    kept_counts = np.where(segments.is_continued, vertices.counts - 1, vertices.counts)
    depth = reconstruction.on_guide.read(segments.depth)
    return SynthesizedLines(
        runs=Runs.of(np.bincount(segments.line, kept_counts).astype(int)),
        local=as_vectors(reconstruction.position[is_kept], depth[is_kept]),
        distance=reconstruction.on_guide.read(segments.distance)[is_kept],
        example_vertex=reconstruction.example_vertex[is_kept],
    )


def _spread_to_nodes(segments: GuideSegments, per_step: Array) -> Array:
    """Return (nodes,): the value of the step that ends at each, or that starts at a segment's first."""
    return np.insert(per_step, segments.steps.first, per_step[segments.steps.first])


def _list_vertices(states: States, nodes: Runs, node_state: Ints) -> tuple[Runs, Ints]:
    """Return the vertices that lead up to each node, and their `example_vertex`. A segment's first node has one."""
    counts = states.vertex_count[node_state]
    counts[nodes.first] = 1
    pieces = Runs.of(counts)
    return pieces, np.arange(pieces.total) + pieces.repeat(states.pieces.first[node_state] - pieces.first)


def _find_folded_vertices(offset: Complex2D, folds: Floats) -> Bools:
    """Return (vertices,). An outing to one side, such as a leaf, is turned over whole or not at all."""
    side = np.sign(offset.imag)
    outing = np.cumsum(side != np.roll(side, 1))
    return np.bincount(outing, folds)[outing] * side < 0


def _transform(vectors: Complex2D, is_flipped: Bools, frame: Complex2D) -> Complex2D:
    """Mirror some of the (vertices,) vectors about the guide, and put all in their frames. It works in place."""
    np.conjugate(vectors, out=vectors, where=is_flipped)
    vectors *= frame
    return vectors
