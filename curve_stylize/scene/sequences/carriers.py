"""Keying what a sequence's pen and its eraser have in common.

Each has a hidden *carrier*, which follows the tip of each of its pieces in turn. The carrier's child is keyed to enter,
lift and leave.
"""

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...arrays import Floats
from ...sequence.pen import PenMoves
from ..data.constraints import remove_constraint, stack_constraints
from ..data.keyframes import set_keys
from ..data.relations import collections_of
from ..effects.pen_sharing import find_followed
from ..journal import change
from .crew import new_crew

_SHORTEST_HANDOVER = 0.1  # frames, so that its two keys stay apart where there is no hold


def new_empty(scene: Scene, name: str, kind: str, beside: Object) -> Object:
    empty = new_crew(scene, name, None, kind, beside)
    empty.hide_viewport = True  # or a dashed line would run to each piece; Blender still moves it for the pen
    return empty


def key_offsets(child: Object, moves: PenMoves, axes: Floats) -> None:
    """Key a carrier's child, and turn and size it for a board with these `axes` (3, 3)."""
    for axis, values in enumerate((moves.offsets @ axes).T):
        set_keys(child, "location", moves.frames, values, axis, "BEZIER")
    change(child, rotation_euler=Matrix(axes.T.tolist()).to_euler())
    change(child, scale=Matrix.Scale(moves.length, 3).to_scale())


def key_absences(supplied: Object, moves: PenMoves) -> None:
    """Hide it while it is away. It is out of the picture then, but the artist may yet widen the camera."""
    frames = np.append(moves.frames[0] - 1, moves.frames)
    set_keys(supplied, "hide_render", frames, np.append(True, moves.is_away), interpolation="CONSTANT")


def key_handovers(carrier: Object, leaders: list[Object], handovers: Floats) -> None:
    """Stack its constraints in the order of the pieces, so that each takes over as its influence rises."""
    by_piece = find_followed(carrier)
    followed = [(by_piece[leader], index) for index, leader in enumerate(leaders) if leader in by_piece]
    stack_constraints(carrier, [constraint for constraint, _ in followed])
    for rank, (constraint, index) in enumerate(followed):
        start, end = handovers[index - 1] if index else (0, 0)
        frames = np.array([start, max(end, start + _SHORTEST_HANDOVER)])
        path = constraint.path_from_id("influence")
        set_keys(carrier, path, frames, np.array([0.0 if rank else 1.0, 1.0]), interpolation="BEZIER")
    skipped = [constraint for piece, constraint in by_piece.items() if piece not in leaders and collections_of(piece)]
    for constraint in carrier.constraints[len(followed) :]:
        if constraint in skipped:
            set_keys(carrier, constraint.path_from_id("influence"), np.zeros(1), np.zeros(1))
        else:  # its piece has been deleted
            remove_constraint(carrier, constraint)
