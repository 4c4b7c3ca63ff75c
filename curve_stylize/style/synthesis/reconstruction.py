"""Joining decoded pieces into lines, with no gaps at the joints and no drift from the guide."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.arc_length import CurveSamples
from ...geometry.runs import Runs
from ...geometry.vectors import turn, unit
from ..examples import CHANNELS, STEPS
from ..hmm.model import Model
from .segments import GuideSegments

_PIN = 1e14


@dataclass(frozen=True)
class Assembly:
    vertices: Runs
    """For each leg"""
    position: Complex2D
    on_guide: CurveSamples
    """For each vertex, where it lies between the guide's nodes"""
    learned: Ints
    """For each vertex, its index in the model's states"""


def assemble(model: Model, legs: GuideSegments, path: Ints, side: Floats, magnetism: float) -> Assembly:
    """Lay the states of `path` on the legs. `side` is -1 for each leg whose pattern is mirrored."""
    states, nodes = model.states, legs.nodes
    state = np.insert(path, legs.steps.first, path[legs.steps.first])  # a leg's first node is one vertex
    counts = states.vertex_count[state]
    counts[nodes.first] = 1
    pieces = Runs.of(counts)
    vertices = Runs(pieces.offsets[nodes.offsets])
    learned = np.arange(pieces.total) + pieces.repeat(states.pieces.first[state] - pieces.first)
    before = pieces.run_index - 1
    before[vertices.first] += 1
    on_guide = CurveSamples(before, pieces.run_index, states.fraction[learned])

    absolute = model.absolute[state] | model.steers
    scale = nodes.repeat(np.minimum(legs.stretch, 1))
    mirror = pieces.repeat(np.where(absolute, 1, nodes.repeat(side)))
    frame = on_guide.read(legs.frame * scale * _room(model, legs, side))
    if absolute.any():
        turned = _headings(model, legs, path) * scale if model.steers else scale
        frame = np.where(pieces.repeat(absolute), pieces.repeat(turned), frame)
    offset, edge = states.offset[learned], states.edge[learned]
    offset.imag *= mirror
    edge.imag *= mirror
    offset *= frame
    offset[vertices.first] = offset[vertices.last] = 0
    guide = on_guide.read(legs.position)
    edge *= frame
    edge[1:] += np.diff(guide) * ~pieces.repeat(absolute)[1:]

    stiffness = pieces.repeat(model.stiffness[state]) if model.stiffness.max() > 1 else None
    pull = 24 * magnetism**3 + 1e-6
    position = _relaxed(guide + offset, edge, states.drawn[learned], stiffness, pull, vertices)
    if model.steers:
        position = _without_kinks(position, states.channels[learned, list(CHANNELS).index("facing")], vertices)
    return Assembly(vertices, position, on_guide, learned)


def _headings(model: Model, legs: GuideSegments, path: Ints) -> Complex2D:
    """For each node, the rotation that lays its manoeuvre on the guide. The guide's own frame spins at a hairpin."""
    reach = np.arange(-STEPS, STEPS + 1)
    nearby = legs.steps.shift(np.arange(len(path))[:, None], reach, np.zeros(len(legs.steps), bool))
    example = model.states.example[path]
    agreement = (legs.movement * model.states.guide_step[path].conj())[nearby]
    heading = unit((agreement * (example[nearby] == example[:, None])) @ np.hanning(len(reach) + 2)[1:-1])
    return np.insert(heading, legs.steps.first, heading[legs.steps.first])


def _without_kinks(position: Complex2D, facing: Floats, lines: Runs) -> Complex2D:
    """Manoeuvres that crowd each other meet at an angle, which a car can make only where it changes gear."""
    free = (np.roll(facing, 1) == facing) & (np.roll(facing, -1) == facing)
    free[lines.first] = free[lines.last] = False
    for _ in range(6):
        position = position + free * (np.roll(position, 1) + np.roll(position, -1) - 2 * position) / 4
    return position


def _room(model: Model, legs: GuideSegments, side: Floats) -> Floats:
    """For each node, the share of its height that the pattern can have on the inside of a turn without knotting."""
    nodes = legs.nodes

    def reach(turning: Floats, mirror: Floats) -> Floats:
        return np.where(turning * mirror > 0, model.reach[1], model.reach[0])

    index, first, last = np.arange(nodes.total), nodes.repeat(nodes.first), nodes.repeat(nodes.last)
    bend = turn(legs.frame[np.maximum(index - 2, first)], legs.frame[np.minimum(index + 2, last)])
    room = 0.7 / np.maximum(np.abs(bend) * STEPS / 4 * reach(bend, nodes.repeat(side)), 0.7)
    end_turn = np.where(legs.following >= 0, legs.corner_turn[legs.following], 0)
    for turning, steps in ((legs.corner_turn, index - first), (end_turn, last - index)):
        opening = 1 / np.maximum(np.tan(np.abs(turning) / 2), 1e-3)
        widening = np.maximum(0.7 * opening / reach(turning, side), 0.5) / STEPS
        room = np.minimum(room, steps * nodes.repeat(widening) + nodes.repeat(np.where(turning, 0.05, 1)))
    return room


def _relaxed(
    target: Complex2D, edge: Complex2D, drawn: Bools, stiffness: Floats | None, pull: float, lines: Runs
) -> Complex2D:
    """Least squares: keep the edge into each vertex, pull gently to the target, and pin each line's ends."""
    from scipy.linalg import solveh_banded

    length = np.abs(edge) + 0.004
    weight = np.where(drawn, 1 / length, 1e-6)
    weight[lines.first] = 0
    misfit = edge.copy()
    misfit[1:] -= np.diff(target)
    hold = pull * length
    hold[lines.first] = hold[lines.last] = _PIN

    def gathered(per_edge: Floats) -> Floats:
        return per_edge + np.append(per_edge[1:], 0)

    force = weight * misfit
    if stiffness is None:  # x and y are alike and independent, so one tridiagonal matrix serves both
        band = np.array([hold + gathered(weight), -np.append(weight[1:], 0)])
        load = -np.diff(force, append=0)
        x, y = solveh_banded(band, np.array([load.real, load.imag]).T, lower=True, check_finite=False).T
    else:
        across, extra = 1j * unit(edge), weight * (stiffness - 1) * (length > 0.0041)
        force += extra * across * (misfit * across.conj()).real
        xx, yy = weight + extra * across.real**2, weight + extra * across.imag**2
        xy = extra * across.real * across.imag
        band = np.zeros((len(edge), 2, 4))
        band[:, 0, 0], band[:, 1, 0], band[:, 0, 1] = hold + gathered(xx), hold + gathered(yy), gathered(xy)
        band[:-1, 0, 2], band[:-1, 1, 2], band[:-1, 0, 3], band[:-1, 1, 1] = -xx[1:], -yy[1:], -xy[1:], -xy[1:]
        load = -np.diff(force, append=0)
        x, y = solveh_banded(band.reshape(-1, 4).T, load.view(float), lower=True, check_finite=False).reshape(-1, 2).T
    return target + x + 1j * y
