"""The eraser of a sequence that has a pen. It goes back along a piece's lines as they vanish."""

import numpy as np
from bpy.types import Object, Scene

from ...arrays import Floats
from ...sequence.pen import PenMoves
from ..data.keyframes import set_keys
from ..data.objects import child_of_kind, delete, new_object
from ..data.relations import note_related, parents_of
from ..effects import pens
from ..effects.pen_model import make_eraser_mesh
from ..effects.pen_sharing import find_followed
from ..effects.step_records import ERASE
from ..journal import assign, note_created
from ..schema import ERASER_CARRIER, PEN, PEN_CARRIER
from .carriers import key_absences, key_handovers, key_offsets, new_empty
from .crew import find_crew
from .steps import find_steps


def provide_eraser(scene: Scene) -> None:
    """Add it or take it away, as the sequence needs. This is not for handlers, whose objects an undo would free."""
    pen_carrier = find_crew(scene, PEN_CARRIER)
    if pen_carrier is None or not any(step.role == ERASE for step in find_steps(scene)):
        remove_eraser(scene)
    elif find_crew(scene, ERASER_CARRIER) is None:
        carrier = new_empty(scene, "Eraser Carrier", ERASER_CARRIER, pen_carrier)
        eraser = new_object("Eraser", note_created(make_eraser_mesh()), pen_carrier, kind=PEN)
        assign(eraser, parent=carrier)
        note_related(parents_of, eraser)


def remove_eraser(scene: Scene, token: str | None = None) -> None:
    if carrier := find_crew(scene, ERASER_CARRIER, token):
        if eraser := child_of_kind(carrier, PEN):
            delete(eraser)
        delete(carrier)


def key_eraser(scene: Scene, leaders: list[Object], moves: PenMoves | None, axes: Floats) -> None:
    """Key it to erase the `leaders` in turn, on a board with these `axes` (3, 3). With no `moves`, it is never seen."""
    carrier = find_crew(scene, ERASER_CARRIER)
    eraser = child_of_kind(carrier, PEN) if carrier else None
    if carrier is None or eraser is None:
        return
    if moves is None:
        set_keys(eraser, "hide_render", np.zeros(1), np.ones(1), interpolation="CONSTANT")
        return
    followed = find_followed(carrier)
    for leader in [leader for leader in leaders if leader not in followed]:
        pens.follow_tip(carrier, leader)
    key_handovers(carrier, leaders, moves.handovers)
    key_offsets(eraser, moves, axes)
    key_absences(eraser, moves)
