"""The one pen of a sequence.

A hidden *carrier* follows each piece's tip in turn. Its child, the *hand*, is keyed to enter, lift and leave, and the
pen goes with that. So a pen of the artist's own gets one constraint, and no keys.
"""

from bpy.types import Constraint, CopyLocationConstraint, Object, Scene

from ...arrays import Floats
from ...sequence.pen import PenMoves
from ..compat import Blender, blend
from ..data.constraints import add_constraint, remove_constraint
from ..data.objects import child_of_kind, delete, new_object
from ..data.relations import note_related, parents_of
from ..effects import pens
from ..effects.pen_model import LEAN, make_pen_mesh
from ..effects.pen_sharing import find_followed
from ..journal import assign, change, is_discarded, note_created
from ..schema import PEN, PEN_CARRIER, PEN_HAND
from .carriers import key_absences, key_handovers, key_offsets, new_empty
from .crew import find_crew
from .eraser import remove_eraser

_CONSTRAINT_NAME = "Follow Sequence"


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
    carrier = find_carrier(scene) or new_empty(scene, "Pen Carrier", PEN_CARRIER, beside)
    hand = find_crew(scene, PEN_HAND) or new_empty(scene, "Pen Hand", PEN_HAND, beside)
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


def _let_go(hand: Object) -> None:
    for pen, constraint in _find_held(hand):
        remove_constraint(pen, constraint)
    if supplied := child_of_kind(hand, PEN):
        delete(supplied)


def remove_pen(scene: Scene, token: str | None = None) -> None:
    """Take away the pen and the eraser of the scene's sequence, or of the sequence with that `token`."""
    remove_eraser(scene, token)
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
    # Its constraint is removed when a piece is deleted, and an undo of that doesn't bring it back.
    followed = find_followed(carrier)
    for leader in [leader for leader in leaders if leader not in followed and pens.pen_of(leader) is None]:
        pens.follow_tip(carrier, leader)
    key_handovers(carrier, leaders, moves.handovers)
    key_offsets(hand, moves, axes)
    if supplied := child_of_kind(hand, PEN):
        key_absences(supplied, moves)
