"""Edit Sketch: for a while, the originals stand in the drawing in place of their results.

There is no second copy to go stale. Each stroke is either a result, or an original that names the look that it will
get back. Blender can do what it likes to either kind, and Finish Sketch redraws whatever is of the second.
"""

from functools import partial

import numpy as np
from bpy.types import Object

from ...arrays import Bools
from ...errors import StylizeError
from ..data.attribute_table import AttributeTable
from ..data.drawings import Drawing, Scope, drawings_in_scope, frames_of, keys_of
from ..data.objects import grease_pencil_of
from ..data.palettes import Palette
from ..data.tables import read_column, remove_columns
from ..journal import assign_item
from ..originals.archive import Archive
from ..originals.provenance import Provenance
from ..schema import ID, LOOK, MAY_BE_SKETCHED, ORIGIN, PATTERN, SKETCH
from ..targets.cels import Cel
from ..targets.company import Company
from ..targets.grease_pencil import (
    Restyler,
    find_available,
    may_be_styled,
    plan_picture,
    plan_refresh,
    plan_write,
    with_originals,
)
from ..targets.pictures import Picture
from ..targets.turns import LayerWork
from ..transaction import Steps, Transaction

_NEW_PATTERNS = 2**30  # strokes drawn into the sketch are numbered from here, clear of the others


def is_open(obj: Object | None) -> bool:
    """The drawings themselves say so, and so no undo can leave this wrong."""
    if obj is None or obj.type != "GREASEPENCIL":
        return False
    if grease_pencil_of(obj).get(MAY_BE_SKETCHED):
        keys = (key for layer in grease_pencil_of(obj).layers for key in layer.frames)
    else:
        keys = (layer.current_frame() for layer in grease_pencil_of(obj).layers)
    return any(key and key.drawing and SKETCH in key.drawing.attributes for key in keys)


def open_sketch(obj: Object, transaction: Transaction) -> None:
    if not show_originals(obj, transaction):
        raise StylizeError(f"{obj.name} has no stylized strokes on this frame")


def show_originals(obj: Object, transaction: Transaction) -> bool:
    """On the current frame, and with Multiframe on the selected keys. Returns whether there were any."""
    scope = Scope(scope="OBJECT").resolve(obj)
    scope = scope.changed(keys="CURRENT") if scope.keys == "ALL" else scope
    unreported = Transaction()
    drawings = [
        drawing for keys in drawings_in_scope(obj, scope, unreported) for drawing in keys if may_be_styled(drawing)
    ]
    changed = []
    for drawing in drawings:
        if not _has_results(drawing):
            continue
        table = drawing.read()
        provenance = Provenance(table.with_curves(**{SKETCH: _were_there(table)}), Archive())
        wanted = find_available(drawing, provenance, scope, unreported, provenance.is_result)
        if wanted.any():
            originals = provenance.originals(np.flatnonzero(wanted)).divide()
            plan_write(drawing, table, with_originals(provenance, wanted, originals.table, originals.unit), transaction)
            transaction.done["stroke"] += len(originals.table)
            changed.append(drawing)
    plan_refresh(obj, changed, transaction)
    if changed:
        transaction.changes.append(partial(assign_item, obj.data, MAY_BE_SKETCHED, True))
    return bool(changed)


def _has_results(drawing: Drawing) -> bool:
    ids = drawing.data.attributes.get(ID)
    return ids is not None and len(ids.data) > 0 and bool(read_column(ids).any())


def _were_there(table: AttributeTable) -> Bools:
    """All strokes, unless the sketch was open already."""
    return table.curves.get(SKETCH, np.ones(len(table), bool)) | (table.pairs(ID)[:, 0] != 0)


def with_new_strokes_styled(table: AttributeTable) -> AttributeTable:
    """Strokes that were drawn into the sketch take the commonest look in it."""
    looks = table.curve(LOOK)
    has_id = table.pairs(ID)[:, 0] != 0
    numbers, counts = np.unique(looks[(looks > 0) & ~has_id], return_counts=True)
    new = (looks == 0) & ~_were_there(table)
    if not (len(numbers) and new.any()):
        return table
    patterns = np.where(new, _NEW_PATTERNS + np.arange(len(table)), table.curve(PATTERN))
    return table.with_curves(**{LOOK: np.where(new, numbers[counts.argmax()], looks), PATTERN: patterns})


def finish_sketch(restyler: Restyler) -> Steps:
    """Redraw the originals on every key, whatever has been locked or hidden since."""
    obj = restyler.obj
    transaction = restyler.transaction
    picture = Picture(obj, restyler.archive)
    layers = []
    for layer in grease_pencil_of(obj).layers:
        yield 0.0
        sketched = [key for key in keys_of(obj, layer) if SKETCH in key.data.attributes]
        if keys := [key for key in sketched if transaction.is_new(key.data.as_pointer())]:
            transaction.changes += [partial(remove_columns, key.data, SKETCH) for key in keys]
            layers.append(assign_sketch_looks(keys, picture, restyler))
    transaction.changes.append(partial(assign_item, obj.data, MAY_BE_SKETCHED, None))
    transaction.changes.append(Palette(obj).tidy_later)  # even with nothing to redraw, as after a Revert
    scale = next((batch.look.scale for layer in layers for cel in layer.cels for batch in cel.batches), None)
    yield from plan_picture(picture, layers, scale, Company({}), transaction)


def assign_sketch_looks(keys: list[Drawing], picture: Picture, restyler: Restyler) -> LayerWork:
    """For sketched keys of one layer: put cels in the picture, whose batches give the originals their looks back."""
    work = LayerWork(frames_of(keys[0].layer), keys)
    for drawing in keys:
        if not len(table := drawing.read()):
            continue
        # Strokes may have been pasted from another object's sketch, and then the plain ones aren't new.
        sketch = with_new_strokes_styled(table) if grease_pencil_of(picture.obj).get(MAY_BE_SKETCHED) else table
        cel = Cel(drawing, sketch.drop([SKETCH]), restyler.archive)
        cel.before = table.drop([SKETCH])
        picture.put(cel)
        provenance = cel.provenance
        wanted = (provenance.look > 0) & ~provenance.any(sketch.pairs(ID)[:, 0] != 0) & provenance.finite
        restyler.assign_looks(cel, wanted)
        work.cels.append(cel)
        if sketch.pairs(ORIGIN).any():
            work.held_still.add(cel)
    return work
