"""Strokes that have been given a new look, and are yet to be redrawn in it.

The strokes themselves say that they are waiting. So every kind of undo, a copy or a recovered file has all that is
needed to go on, and no plan has to outlive a turn of Blender's event loop.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

import numpy as np
from bpy.types import Object

from ..compat import GreasePencilData
from ..data.drawings import Drawing, frames_of, keys_at, keys_of
from ..data.objects import grease_pencil_of
from ..data.tables import read_column, remove_columns, write_column
from ..originals.links import drawings_of
from ..schema import SKETCH, WAITING
from ..targets.company import Company
from ..targets.grease_pencil import Restyler, plan_picture
from ..targets.pictures import Picture
from ..targets.request import Request
from ..targets.target import target_of
from ..targets.turns import LayerWork
from ..transaction import Transaction

UNSEEN = 2
"""In WAITING: the stroke still shows its old look."""
PREVIEWED = 1
"""It shows the new look, but must be redrawn after the keys before it, for its pattern to hold still."""

KeysByObject = dict[Object, list[Drawing]]
"""Each object's keys are in the order of their layers."""


def has_waiting(data: GreasePencilData) -> bool:
    return any(WAITING in drawing.attributes for drawing in drawings_of(data))


def find_waiting(obj: Object) -> list[Drawing]:
    """A drawing that several keys share comes with the first of them."""
    found: dict[int, Drawing] = {}
    for layer in grease_pencil_of(obj).layers:
        for key in keys_of(obj, layer):
            if WAITING in key.data.attributes:
                found.setdefault(key.data.as_pointer(), key)
    return list(found.values())


def find_unseen(objects: Sequence[Object], frame: int) -> KeysByObject:
    """The keys that show an old look on this frame."""
    found: KeysByObject = {}
    for obj in objects:
        for layer in grease_pencil_of(obj).layers:
            for key in keys_at(obj, layer, [frame]):
                column = key.data.attributes.get(WAITING)
                if column and key.has_strokes and (read_column(column) == UNSEEN).any():
                    found.setdefault(obj, []).append(key)
    return found


def find_earliest(objects: Sequence[Object], frame_count: int | None) -> KeysByObject:
    """The waiting keys of that many frames, or of all."""
    waiting = {obj: find_waiting(obj) for obj in objects}
    frames = set(sorted({key.frame for keys in waiting.values() for key in keys})[:frame_count])
    chosen = {obj: [key for key in keys if key.frame in frames] for obj, keys in waiting.items()}
    return {obj: keys for obj, keys in chosen.items() if keys}


def redraw_waiting(keys: KeysByObject) -> None:
    """Whatever has been locked, hidden or deselected since. A key that comes after a waiting one is only previewed."""
    transaction = Transaction()
    company = Company({obj: target_of(obj, transaction).as_drawn for obj in keys})
    request = Request(lambda stroke: stroke.present, updating=True, company=company)
    for obj, own in keys.items():
        restyler = Restyler(obj, request, transaction, keeps_waiting=True)
        picture = Picture(obj, restyler.archive)
        unshared = [key for key in own if transaction.is_new(key.data.as_pointer())]
        by_layer = [list(same) for _, same in groupby(unshared, lambda key: key.layer.name)]
        layers = [_assign_looks(same, picture, restyler) for same in by_layer]
        scale = next((batch.look.scale for layer in layers for cel in layer.cels for batch in cel.batches), None)
        list(plan_picture(picture, layers, scale, company, transaction))
        company.note(obj, picture.shown_at)
        for same in by_layer:
            is_final = _is_turn_of(same[0])
            transaction.changes += [partial(stop_waiting if is_final else _mark_previewed, key) for key in same]
    transaction.commit()


def _assign_looks(keys: list[Drawing], picture: Picture, restyler: Restyler) -> LayerWork:
    work = LayerWork(frames_of(keys[0].layer), keys)
    for cel in filter(None, map(picture.cel_of, keys)):
        provenance = cel.provenance
        # The originals in an open sketch get their looks when it is finished.
        may_be_drawn = provenance.is_result if SKETCH in cel.before.curves else provenance.is_styled
        restyler.assign_looks(cel, provenance.any(cel.before.curve(WAITING)) & may_be_drawn & provenance.finite)
        work.cels.append(cel)
    return replace(work, held_still=set(work.cels))


def _is_turn_of(key: Drawing) -> bool:
    frames = frames_of(key.layer)
    earlier = keys_at(key.obj, key.layer, frames[frames < key.frame])
    return not any(WAITING in other.data.attributes and other.data != key.data for other in earlier)


def stop_waiting(key: Drawing) -> None:
    remove_columns(key.data, WAITING)


def _mark_previewed(key: Drawing) -> None:
    if column := key.data.attributes.get(WAITING):
        write_column(key.data, WAITING, "CURVE", np.minimum(read_column(column), PREVIEWED))
