"""The hidden states (section 3.1). Each is the piece of an example that belongs to one step of its guide."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ...arrays import Array, Bools, Complex2D, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import unit
from ..content import CHANNELS
from ..examples import CUES, STEPS, Example

SCALES = (0.25, 1.0, 2.0, 4.0)
"""In steps: how far each way a joint is described. They play the part of the paper's wavelets (section 4.1)."""

START, END = 0, 1
"""Indices of a state's two joints, where it meets the states before and after it."""
BEHIND, AHEAD = 0, 1
"""Indices of the two ways to look from a joint."""

_PEN_SCALES = [SCALES.index(1.0), SCALES.index(2.0)]  # at which a joint notes whether the pen is down
_STEP_DECIMALS = 3  # so that a point that is meant to lie on a joint does, despite float error
_CUT_DECIMALS = 4  # likewise, so that a cut at a point leaves no sliver beside it
_LEAST_RISE = 1e-9  # steps per point; interpolation needs places that strictly rise
_JUST_AFTER = 1e-3  # points
_OUTLIERS = 0.02  # of the vertices on each side, which don't count toward the pattern's height
_LEAST_HEIGHT = 1e-6  # motifs; it is divided by


@dataclass(frozen=True)
class States:
    """The states of all examples, in order. Lengths are in motifs, and offsets lie in the frame of the guide.

    A rigid example's frame is the page's. A state's piece holds the vertices after its start, up to and with its end.
    """

    fraction: Floats
    """(vertices,): how far through its step"""
    offset: Complex2D
    """(vertices,): from the guide"""
    edge: Complex2D
    """(vertices,): from the vertex before. It is the change of position in a rigid example, of offset in any other"""
    drawn: Bools
    """(vertices,): whether the pen is down on the way to it"""
    channels: Floats
    """(vertices, len(CHANNELS)). Read it with `channel`"""

    vertex_count: Ints
    """(states,)"""
    example: Ints
    """(states,): the index of its example"""
    is_absolute: Bools
    """(states,): whether its example stays upright, rather than turning with the guide (section 4.4)"""
    stiffness: Floats
    """(states,): its example's"""
    group: Ints
    """(states,): its example's"""
    phase: Floats
    """(states,): how far through its example it starts, from 0 to 1"""
    guide_step: Complex2D
    """(states,): the movement of its guide"""
    cues: Floats
    """(states, len(CUES)). Read it with `cue`"""

    joint_offset: Complex2D
    """(states, START or END): from the guide"""
    joint_chords: Complex2D
    """(states, START or END, len(SCALES), BEHIND or AHEAD): the change of offset from the joint to so far away"""
    joint_channels: Floats
    """(states, START or END, len(CHANNELS))"""
    joint_in_mark: Bools
    """(states, START or END): whether the pen is down on both sides of the joint"""
    joint_drawn_nearby: Bools
    """(states, START or END, 4): whether it is down one and two steps away, each way"""

    def __len__(self) -> int:
        return len(self.example)

    def channel(self, name: str) -> Floats:
        """Return (vertices,)."""
        return self.channels[:, list(CHANNELS).index(name)]

    def cue(self, name: str) -> Floats:
        """Return (states,)."""
        return self.cues[:, CUES.index(name)]

    @cached_property
    def pieces(self) -> Runs:
        """The vertices of each state."""
        return Runs.of(self.vertex_count)

    @cached_property
    def examples(self) -> Runs:
        """The states of each example."""
        return Runs.of(np.bincount(self.example))

    @cached_property
    def example_steps(self) -> Ints:
        """(states,): how many states its example has."""
        return self.examples.repeat(self.examples.counts)

    @cached_property
    def continued(self) -> Ints:
        """The states that the next one continues: all but the last of each example."""
        return np.flatnonzero(np.diff(self.example) == 0)

    @cached_property
    def heights(self) -> tuple[float, float]:
        """How far a relative pattern goes to the right and to the left of its guide."""
        sideways = self.offset.imag[~self.pieces.repeat(self.is_absolute) & self.drawn]
        right, left = np.abs(np.quantile(np.append(sideways, 0), [_OUTLIERS, 1 - _OUTLIERS])) + _LEAST_HEIGHT
        return right, left

    @cached_property
    def upright_height(self) -> float:
        """How far an absolute pattern goes from its guide."""
        away = np.abs(self.offset[self.pieces.repeat(self.is_absolute) & self.drawn])
        return float(np.quantile(np.append(away, 0), 1 - _OUTLIERS))

    @cached_property
    def has_pen_lifts(self) -> bool:
        return not self.drawn.all()

    @cached_property
    def has_absolute(self) -> bool:
        return bool(self.is_absolute.any())

    @cached_property
    def has_groups(self) -> bool:
        """Whether the style is combined from several, for straight, curved and wiggly lines."""
        return bool(np.ptp(self.group))


def cut_into_states(examples: Sequence[Example]) -> States:
    parts = [_cut_example(example, index) for index, example in enumerate(examples)]
    names = [field.name for field in fields(States)]
    return States(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in names})


class _SteppedExample:
    """An example whose guide is cut into `count` equal steps.

    A `step` is a place on the guide, in steps. An `index` is a place on the refined curve, in points.
    """

    def __init__(self, example: Example) -> None:
        self.example = example
        self.count = max(round(example.length * STEPS), 1)
        self.joint_step = np.arange(self.count + 1.0)
        self.nodes = self.read_guide(self.joint_step, example.guide)
        self.frames = np.ones(self.count + 1) if example.is_rigid else np.gradient(self.nodes)
        self.point_index = np.arange(len(example.points), dtype=float)
        point_step = np.round(example.along * self.count / example.length, _STEP_DECIMALS)
        self.point_step = point_step + _LEAST_RISE * self.point_index

    def read_guide(self, step: Floats, per_guide_point: Array) -> Array:
        return np.interp(step * self.example.length / self.count, self.example.guide_distance, per_guide_point)

    def read_curve(self, index: Floats, per_point: Array) -> Array:
        return np.interp(index, self.point_index, per_point)

    def index_at(self, step: Floats) -> Floats:
        return np.interp(step, self.point_step, self.point_index)

    def offset_at(self, step: Floats, index: Floats) -> Complex2D:
        on_guide = np.interp(step, self.joint_step, self.nodes)
        frame = unit(np.interp(step, self.joint_step, self.frames))
        return (self.read_curve(index, self.example.points) - on_guide) * frame.conj()

    def is_drawn_at(self, index: Floats) -> Bools:
        return self.example.drawn[np.ceil(index).astype(int)]

    def is_in_mark_at(self, index: Floats) -> Bools:
        just_after = np.minimum(index + _JUST_AFTER, self.point_index[-1])
        return self.is_drawn_at(index) & self.is_drawn_at(just_after)

    def list_vertices(self) -> tuple[Floats, Floats, Ints]:
        """Add a vertex at each joint to the curve's points. Return their steps and indices, and which are joints."""
        cuts = self.index_at(self.joint_step).round(_CUT_DECIMALS)
        cuts[-1] = self.point_index[-1]
        inner = self.point_index[(self.point_index > cuts[0]) & ~np.isin(self.point_index, cuts)]
        inner_step = np.clip(self.point_step[inner.astype(int)], 0, self.count)
        index = np.concatenate([cuts, inner])
        step = np.concatenate([self.joint_step, inner_step])
        order = np.argsort(index, kind="stable")
        return step[order], index[order], np.flatnonzero(order < len(cuts))


def _cut_example(example: Example, example_index: int) -> States:
    stepped = _SteppedExample(example)
    count = stepped.count
    step, index, joints = stepped.list_vertices()
    pieces = Runs(joints)
    offset = stepped.offset_at(step, index)
    channels = np.column_stack([stepped.read_curve(index, example.channel(name)) for name in CHANNELS])

    # (joints, scales, BEHIND or AHEAD)
    around_step = np.clip(stepped.joint_step[:, None, None] + np.outer(SCALES, [-1, 1]), 0, count)
    around_index = stepped.index_at(around_step)
    chords = stepped.offset_at(around_step, around_index) - offset[joints, None, None]
    drawn_nearby = stepped.is_drawn_at(around_index[:, _PEN_SCALES]).reshape(len(joints), -1)

    start_step = stepped.joint_step[:-1]
    no_cue = np.zeros(len(example.guide))
    cues = [stepped.read_guide(start_step + 0.5, example.cues.get(name, no_cue)) for name in CUES]
    return States(
        fraction=np.clip(step[1:] - pieces.run_index, 0, 1),
        offset=offset[1:],
        edge=np.diff(stepped.read_curve(index, example.points) if example.is_rigid else offset),
        drawn=stepped.is_drawn_at(index[1:]),
        channels=channels[1:],
        vertex_count=pieces.counts,
        example=np.full(count, example_index),
        is_absolute=np.full(count, example.absolute),
        stiffness=np.full(count, example.stiffness),
        group=np.full(count, example.group),
        phase=start_step / count,
        guide_step=np.diff(stepped.nodes),
        cues=np.column_stack(cues),
        joint_offset=_pair_joints(offset[joints]),
        joint_chords=_pair_joints(chords),
        joint_channels=_pair_joints(channels[joints]),
        joint_in_mark=_pair_joints(stepped.is_in_mark_at(index[joints])),
        joint_drawn_nearby=_pair_joints(drawn_nearby),
    )


def _pair_joints(per_joint: Array) -> Array:
    """From (states + 1, ...) to (states, START or END, ...)."""
    return np.stack([per_joint[:-1], per_joint[1:]], axis=1)
