"""The one pen of a sequence.

A hidden *carrier* follows each piece's tip in turn. Its child, the *hand*, is keyed to enter, lift and leave, and the
pen goes with that. So a pen of the artist's own gets one constraint, and no keys.
"""

import numpy as np
from bpy.types import Constraint, CopyLocationConstraint, Object, Scene
from mathutils import Matrix

from ...arrays import Floats
from ...sequence.pen import PenMoves
from ..compat import Blender, blend
from ..data.constraints import add_constraint, remove_constraint, stack_constraints
from ..data.keyframes import set_keys
from ..data.objects import child_of_kind, delete, new_object
from ..data.relations import collections_of, note_related, parents_of
from ..effects import pens
from ..effects.pen_model import LEAN, make_pen_mesh
from ..effects.pen_sharing import find_followed
from ..journal import assign, change, is_discarded, note_created
from ..schema import PEN, PEN_CARRIER, PEN_HAND
from .crew import find_crew, new_crew

_CONSTRAINT_NAME = "Follow Sequence"
_SHORTEST_HANDOVER = 0.1  # frames, so that its two keys stay apart where there is no hold


def find_carrier(scene: Scene) -> Object | None:
    return find_crew(scene, PEN_CARRIER)


def find_own_pen(scene: Scene) -> Object | None:
    """Return the artist's pen, if the sequence has one."""
    return next((pen for pen, _ in _find_held(find_crew(scene, PEN_HAND))), None)


def _find_held(hand: Object | None) -> list[tuple[Object, Constraint]]:
    return [
        (pen, constraint)
        for pen in (blend().objects if hand else ())
        for constraint in pen.constraints
        if isinstance(constraint, CopyLocationConstraint) and constraint.target == hand and not is_discarded(constraint)
    ]


def add_pen(scene: Scene, own_pen: Object | None, beside: Object) -> Object:
    """Give the sequence this pen or a supplied one, in place of any other. Returns the carrier."""
    carrier = find_carrier(scene) or _new_empty(scene, "Pen Carrier", PEN_CARRIER, beside)
    hand = find_crew(scene, PEN_HAND) or _new_empty(scene, "Pen Hand", PEN_HAND, beside)
    change(hand, parent=carrier)
    note_related(parents_of, hand)
    supplied = child_of_kind(hand, PEN)
    if own_pen is None and supplied:
        return carrier
    _let_go(hand)
    if own_pen:
        for piece in find_followed(own_pen):
            pens.remove_pen(piece)
        constraint: Blender = add_constraint(own_pen, "COPY_LOCATION", _CONSTRAINT_NAME)
        constraint.target = hand
    else:
        pen = new_object("Pen", note_created(make_pen_mesh(LEAN)), beside, kind=PEN)
        assign(pen, parent=hand)
        note_related(parents_of, pen)
    return carrier


def _new_empty(scene: Scene, name: str, kind: str, beside: Object) -> Object:
    empty = new_crew(scene, name, None, kind, beside)
    empty.hide_viewport = True  # or a dashed line would run to each piece; Blender still moves it for the pen
    return empty


def _let_go(hand: Object) -> None:
    for pen, constraint in _find_held(hand):
        remove_constraint(pen, constraint)
    if supplied := child_of_kind(hand, PEN):
        delete(supplied)


def remove_pen(scene: Scene, token: str | None = None) -> None:
    """Take away the pen of the scene's sequence, or of the sequence with that `token`."""
    if hand := find_crew(scene, PEN_HAND, token):
        _let_go(hand)
        delete(hand)
    if carrier := find_crew(scene, PEN_CARRIER, token):
        for piece in find_followed(carrier):
            pens.remove_pen(piece)
        delete(carrier)


def key_pen(scene: Scene, leaders: list[Object], moves: PenMoves, axes: Floats) -> None:
    """Key it to draw the `leaders` in turn, on a board with these `axes` (3, 3)."""
    carrier = find_carrier(scene)
    hand = find_crew(scene, PEN_HAND)
    if carrier is None or hand is None:
        return
    for leader in set(leaders) - set(find_followed(carrier)):
        pens.follow_again(leader, carrier)
    _key_handovers(carrier, leaders, moves.handovers)
    for axis, values in enumerate((moves.offsets @ axes).T):
        set_keys(hand, "location", moves.frames, values, axis, "BEZIER")
    change(hand, rotation_euler=Matrix(axes.T.tolist()).to_euler())
    change(hand, scale=Matrix.Scale(moves.length, 3).to_scale())
    if supplied := child_of_kind(hand, PEN):
        # It is out of the picture by then, but the artist may yet widen the camera.
        frames = np.append(moves.frames[0] - 1, moves.frames)
        set_keys(supplied, "hide_render", frames, np.append(True, moves.is_away), interpolation="CONSTANT")


def _key_handovers(carrier: Object, leaders: list[Object], handovers: Floats) -> None:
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
