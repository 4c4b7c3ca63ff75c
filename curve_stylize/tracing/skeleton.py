"""The medial axis as a writer sees it: limbs that meet at junctions, without the kinks that the axis has there."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from .axis import Axis
from .lines import Line

_ONE_JUNCTION = 0.75  # forks nearer than this share of their summed radii are one crossing
_KINK = 1.1  # in the junction's radii: how far it bends the axis of a limb
_MOST_CUT = 0.42  # of a limb's length at each end, so that some is left
_STUB = 3.0  # in the junction's radii: a free limb that is shorter is no stroke of its own
_SERIF_LENGTH = 6.0  # of each half, in the junction's radii
_SERIF_WIDTH = 0.55  # of the junction's
_SERIF_SLOPE = np.radians(25)
_SIGHT = 2.0  # in radii: the stretch over which a heading is taken


@dataclass(frozen=True, eq=False)
class Skeleton:
    """A *step* is a limb in one direction: twice its index, plus 1 if backward. So `step ^ 1` is the way back."""

    limbs: list[Line]
    """For each step, its line, which stops short of any junction"""
    nodes: list[int]
    """For each step, the node that it leaves"""
    centres: list[complex]
    """For each step, the fork or tip that it leaves"""
    radii: list[float]
    """and the radius there"""

    @cached_property
    def exits(self) -> dict[int, list[int]]:
        """The steps that leave each node."""
        exits = defaultdict(list)
        for step, node in enumerate(self.nodes):
            exits[node].append(step)
        return exits

    @cached_property
    def headings(self) -> list[complex]:
        """The direction in which each step sets out."""
        return [limb.measure_heading(0, _SIGHT * radius) for limb, radius in zip(self.limbs, self.radii, strict=True)]

    @cached_property
    def lengths(self) -> Floats:
        """(steps,) from centre to centre."""
        gaps = abs(np.array([limb.points[0] for limb in self.limbs]) - self.centres)
        return np.array([limb.length for limb in self.limbs]) + gaps.reshape(-1, 2).sum(axis=1).repeat(2)

    @cached_property
    def stubs(self) -> set[int]:
        """The steps that lead from a junction to the tip of a serif or a spur."""
        return {step for step in range(len(self.limbs)) if self._is_stub(step)}

    def _is_stub(self, step: int) -> bool:
        if self.is_tip(step) or not self.is_tip(step ^ 1):
            return False
        limb, radius = self.limbs[step], self.radii[step]
        is_level = abs(limb.chord.imag) < np.sin(_SERIF_SLOPE) * abs(limb.chord)
        is_serif = is_level and len(self.exits[self.nodes[step]]) == 3 and limb.usual_radius < _SERIF_WIDTH * radius
        return bool(self.lengths[step] < radius * (_SERIF_LENGTH if is_serif else _STUB))

    def is_tip(self, step: int) -> bool:
        """Whether the step sets out from a free end."""
        return len(self.exits[self.nodes[step]]) == 1

    def is_on_stub(self, step: int) -> bool:
        return step in self.stubs or step ^ 1 in self.stubs

    def measure_turn(self, first: int, second: int) -> float:
        """In radians: all the turning from coming in against one exit of a junction to leaving by another."""
        arriving, leaving = -self.headings[first], self.headings[second]
        gap = self.limbs[second].points[0] - self.limbs[first].points[0]
        across = gap + (arriving + leaving) * self.radii[first] / 4  # a short gap has no direction of its own
        return float(abs(np.angle(across / arriving)) + abs(np.angle(leaving * np.conj(across))))


def build_skeleton(axis: Axis) -> Skeleton:
    branches, ends = axis
    degree = np.bincount(np.ravel(ends))
    junction = np.arange(len(degree))
    kept = []
    for index in sorted(range(len(branches)), key=lambda index: branches[index].length):
        branch, (start, stop) = branches[index], ends[index]
        is_short = branch.length < _ONE_JUNCTION * (branch.radius[0] + branch.radius[-1])
        if is_short and min(degree[start], degree[stop]) > 2 and junction[start] != junction[stop]:
            junction[junction == junction[start]] = junction[stop]
        else:
            kept.append(index)

    skeleton = Skeleton([], [], [], [])
    for index in kept:
        branch, nodes = branches[index], list(ends[index])
        cut = np.minimum(_KINK * branch.radius[[0, -1]], _MOST_CUT * branch.length) * (degree[nodes] > 2)
        limb = branch.cut(cut[0], branch.length - cut[1])
        skeleton.limbs.extend([limb, limb[::-1]])
        skeleton.nodes.extend(junction[nodes].tolist())
        skeleton.centres.extend(branch.points[[0, -1]].tolist())
        skeleton.radii.extend(branch.radius[[0, -1]].tolist())
    return skeleton
