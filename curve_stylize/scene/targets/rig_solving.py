"""Solving a rig's guide in all its poses. After an edit, only the strokes and the poses that changed are solved."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ...arrays import Array, Floats
from ...geometry.runs import Runs
from ...strokes import NORMAL
from ..data.records import read_record
from . import rigs
from .rig_guides import Guide, with_spacing
from .rig_poses import forget_deleted

_SAME_NORMAL = 1e-5  # radians; a flat rig's plane differs by less from pose to pose, through rounding


@dataclass(frozen=True)
class _Solution:
    setup: object
    """All that it depends on, other than the poses"""
    records: Array
    """(poses, key-points)"""
    turns: Floats
    """(poses,)"""
    normals: Floats
    """(poses, 3): of the whole rig's plane, which is all that one stroke takes from the others"""
    positions: Floats
    """(poses, nodes, 3)"""
    radii: Floats
    """(poses, nodes)"""


_solutions: dict[int, _Solution] = {}
"""The last for each rig, by its session id. Each holds what it was solved from, so none can be out of date."""


def solve_poses(
    rig: Object, strokes: list[list[Object]], guide: Guide, records: Array, turns: Floats
) -> tuple[Floats, Floats]:
    """Return the nodes' positions (poses, nodes, 3) and radii (poses, nodes), for `records` (poses, key-points)."""
    keypoints = guide.rest.keypoints
    layout = (keypoints.runs.counts.tolist(), keypoints.closed.tolist(), keypoints.pattern.tolist())
    setup = (guide.recipe, guide.size, read_record(rig, "pen"), layout, len(records))
    last = _solutions.get(rig.session_uid)
    if last is None or last.setup != setup:
        last = _make_blank(setup, records, guide.nodes.total)

    has_moved = np.logical_or.reduceat(records != last.records, keypoints.runs.first, axis=1)
    is_due = has_moved | (turns != last.turns)[:, None]
    normals, positions, radii = last.normals.copy(), last.positions.copy(), last.radii.copy()
    nodes_of_strokes = Runs.of(guide.nodes.counts.reshape(len(strokes), -1).sum(axis=1))
    for turn in np.unique(turns[is_due.any(axis=1)]).tolist():
        poses = np.flatnonzero(is_due.any(axis=1) & (turns == turn))
        gaussians = with_spacing(rigs.make_gaussians(rig, strokes, records[poses]))
        new_normals = gaussians.keypoints.stroke_data[NORMAL][:: len(strokes)]
        has_tilted = np.abs(new_normals - normals[poses]).max(axis=1) > _SAME_NORMAL
        normals[poses[has_tilted]] = new_normals[has_tilted]
        is_chosen = is_due[poses] | has_tilted[:, None]
        rows, nodes = np.nonzero(is_chosen[:, nodes_of_strokes.run_index])
        solved = guide.solve(gaussians.select(is_chosen.ravel()), rigs.turn_direction(guide.recipe, turn))
        positions[poses[rows], nodes], radii[poses[rows], nodes] = solved

    forget_deleted(_solutions)
    _solutions[rig.session_uid] = _Solution(setup, records, turns, normals, positions, radii)
    return positions, radii


def _make_blank(setup: object, records: Array, nodes: int) -> _Solution:
    """Return one from which every pose differs, since its turns are not numbers."""
    poses = len(records)
    turns = np.full(poses, np.nan)
    return _Solution(setup, records, turns, np.zeros((poses, 3)), np.zeros((poses, nodes, 3)), np.zeros((poses, nodes)))
