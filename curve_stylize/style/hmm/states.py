"""Cutting examples into states: the piece of refined curve that belongs to one step of the guide."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ...arrays import Array, Bools, Complex2D, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import unit
from ..examples import CHANNELS, CUES, STEPS, Example

SCALES = (0.25, 1.0, 2.0, 4.0)
"""In steps: how far back and forward a joint is described. They play the part of the paper's wavelet history."""


@dataclass(frozen=True)
class States:
    """The states of all examples, in order. Lengths are in motifs; a relative style's lie in its guide's frame."""

    # For each vertex. A piece holds the vertices after its start, up to and with its end.
    fraction: Floats
    """How far through its step"""
    offset: Complex2D
    """From the guide"""
    edge: Complex2D
    """From the vertex before: the change of position in a rigid example, of offset in any other"""
    drawn: Bools
    channels: Floats
    """(vertices, len(CHANNELS))"""

    # For each state.
    vertex_count: Ints
    example: Ints
    phase: Floats
    """How far through its example, from 0 to 1"""
    guide_step: Complex2D
    cues: Floats
    """(states, len(CUES))"""
    joints: Complex2D
    """(states, 2, 1 + 2 * len(SCALES)), at its start and end: the offset, then its change over each scale each way"""
    joint_channels: Floats
    """(states, 2, n): the channels at its start and end, then whether the pen is down there and nearby"""

    def __len__(self) -> int:
        return len(self.example)

    @property
    def pieces(self) -> Runs:
        return Runs.of(self.vertex_count)


def states_of(examples: Sequence[Example]) -> States:
    parts = [_cut(example, index) for index, example in enumerate(examples)]
    return States(*(np.concatenate([getattr(part, entry.name) for part in parts]) for entry in fields(States)))


def _cut(example: Example, index: int) -> States:
    count = max(round(example.length * STEPS), 1)
    joint = np.arange(count + 1.0)
    nodes = np.interp(joint * example.length / count, example.guide_distance, example.guide)
    frames = np.ones(count + 1) if example.rigid else np.gradient(nodes)

    # `step` is in steps along the guide, `place` in points along the refined curve.
    point = np.arange(len(example.points), dtype=float)
    point_step = np.round(example.along * count / example.length, 3) + 1e-9 * point

    def at(step: Floats, place: Floats) -> tuple[Complex2D, Complex2D]:
        position = np.interp(place, point, example.points)
        return position, (position - np.interp(step, joint, nodes)) * unit(np.interp(step, joint, frames)).conj()

    def pen_down(place: Floats) -> Bools:
        return example.drawn[np.ceil(place).astype(int)]

    cuts = np.interp(joint, point_step, point).round(4)
    cuts[-1] = point[-1]
    inner = point[(point > cuts[0]) & ~np.isin(point, cuts)]
    order = np.argsort(np.concatenate([cuts, inner]), kind="stable")
    place = np.concatenate([cuts, inner])[order]
    step = np.concatenate([joint, np.clip(point_step[inner.astype(int)], 0, count)])[order]
    position, offset = at(step, place)
    channels = np.column_stack([np.interp(place, point, example.channel(name)) for name in CHANNELS])
    at_joints = np.flatnonzero(order <= count)
    pieces = Runs(at_joints)

    around = np.clip(joint[:, None] + [sign * scale for scale in SCALES for sign in (-1, 1)], 0, count)
    around_place = np.interp(around, point_step, point)
    joints = np.column_stack([offset[at_joints], at(around, around_place)[1] - offset[at_joints, None]])
    within_mark = pen_down(cuts) & pen_down(np.minimum(cuts + 1e-3, point[-1]))
    joint_channels = np.column_stack([channels[at_joints], within_mark, pen_down(around_place[:, 2:6])])
    middles, no_cue = (joint[:-1] + 0.5) * example.length / count, np.zeros(len(example.guide))
    cues = [np.interp(middles, example.guide_distance, example.cues.get(name, no_cue)) for name in CUES]
    return States(
        fraction=np.clip(step[1:] - pieces.run_index, 0, 1),
        offset=offset[1:],
        edge=np.diff(position if example.rigid else offset),
        drawn=pen_down(place[1:]),
        channels=channels[1:],
        vertex_count=pieces.counts,
        example=np.full(count, index),
        phase=joint[:-1] / count,
        guide_step=np.diff(nodes),
        cues=np.column_stack(cues),
        joints=_both_ends(joints),
        joint_channels=_both_ends(joint_channels),
    )


def _both_ends(per_joint: Array) -> Array:
    return np.stack([per_joint[:-1], per_joint[1:]], axis=1)
