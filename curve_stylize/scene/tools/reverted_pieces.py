"""Keeping a curve in its sequence through Revert, which deletes the stand-in that had its draw-on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bpy.types import Object

from ..data.keyframes import Keys, read_keys, replace_keys
from ..effects.progress import find_progress_curve
from ..effects.step_records import StepRecord, read_steps, write_steps
from ..journal import is_discarded
from ..targets.curves import source_of
from ..transaction import Transaction
from . import animating
from .stylizing import shown_by


@dataclass(frozen=True)
class Piece:
    stand_in: Object
    draw_on: dict[str, Any]
    keys: Keys
    steps: dict[str, StepRecord]


def note_pieces(objects: Iterable[Object]) -> dict[Object, Piece]:
    """Return what a sequence needs of these objects' stand-ins, by their curves."""
    pieces = {}
    for shown in (shown for obj in objects for shown in shown_by(obj) if read_steps(shown)):
        source = source_of(shown)
        while source and source_of(source) not in (None, source):  # a tube's source may be a result
            source = source_of(source)
        values = animating.own_values(shown)
        curve = find_progress_curve(shown)
        if source and values and curve:
            pieces[source] = Piece(shown, values, read_keys(curve), read_steps(shown))
    return pieces


def restore_pieces(pieces: dict[Object, Piece]) -> None:
    """Have each curve that has come back draw itself in its old turn."""
    for source, piece in pieces.items():
        if not is_discarded(piece.stand_in):
            continue
        transaction = Transaction()
        animating.animate([source], animating.DrawOnRequest(piece.draw_on), transaction)
        transaction.commit()
        for shown in shown_by(source):
            if curve := find_progress_curve(shown):
                replace_keys(curve, piece.keys)
                write_steps(shown, piece.steps)
