"""Laying lines flat, each part at its own scale, and bringing what is drawn along them back.

A pattern of one size on the unrolled line comes back as one that shrinks, grows and turns with the line's surface.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from .arc_length import ArcLength, CurveSamples
from .planes import axes_facing, rotate_by_run
from .runs import Runs
from .vectors import dot, norm, normalize


@dataclass(frozen=True)
class Unrolled:
    positions: Floats
    """(points, 3), in the world"""
    world_arc: ArcLength
    motif: Floats
    """(points,): the length in the world that becomes 1"""
    axes: Floats
    """(lines, 3, 3) or (points, 3, 3), as `has_axes_a_point` says. Their rows point right, up and out"""
    has_axes_a_point: bool

    @cached_property
    def local(self) -> Floats:
        """(points, 3): right, up and depth, in motifs."""
        arc = self.world_arc
        steps: Floats = self.positions.take(arc.following, axis=0) - self.positions
        if self.has_axes_a_point:
            steps = np.einsum("pij,pj->pi", arc.at_segments(self.axes), steps)
        else:
            steps = rotate_by_run(steps, self.axes, arc.runs)
        steps /= arc.at_segments(self.motif)[:, None]
        before = np.cumsum(steps, axis=0) - steps
        return before - arc.runs.repeat(before[arc.runs.first])

    @cached_property
    def arc(self) -> ArcLength:
        return ArcLength(self.local, self.world_arc.runs, self.world_arc.closed)

    def roll_back(self, local: Floats, runs: Runs, line: Ints, places: CurveSamples) -> Floats:
        """Return (n, 3) in the world, for `runs` of `local` points that belong at `places` on each run's `line`."""
        if self.has_axes_a_point:
            offset = (local - places.read(self.local)) * places.read(self.motif)[:, None]
            return places.read(self.positions) + np.einsum("pij,pi->pj", places.read(self.axes), offset)
        # With one set of axes for a line, the line's own part can be worked out on its few points.
        to_world = self.axes.transpose(0, 2, 1)
        origin = self.positions - rotate_by_run(self.local, to_world, self.world_arc.runs) * self.motif[:, None]
        world = rotate_by_run(local, to_world[line], runs)
        world *= places.read(self.motif)[:, None]
        world += places.read(origin)
        return world


def axes_lying_on(normals: Floats, runs: Runs) -> Floats:
    """Return (points, 3, 3) that face along the (points, 3) `normals`, and twist as little as they can along a line."""
    right, up, _ = axes_facing(normals).transpose(1, 0, 2)
    previous_right = np.roll(right, 1, axis=0)
    twist = np.arctan2(dot(previous_right, up), dot(previous_right, right)).cumsum()
    twist -= runs.repeat(twist[runs.first])
    right = np.cos(twist)[:, None] * right + np.sin(twist)[:, None] * up
    return np.stack([right, np.cross(normals, right), normals], axis=1)


def axes_standing_on(normals: Floats, headings: Floats) -> Floats:
    """Return (points, 3, 3) whose up is along the (points, 3) `normals`, and whose right is the line's heading."""
    out = np.cross(headings, normals)
    has_heading: Bools = norm(out) > 0
    out = np.where(has_heading[:, None], normalize(out), axes_facing(normals)[:, 0])
    return np.stack([np.cross(normals, out), normals, out], axis=1)
