"""Edit Sketch: for a while, the originals stand in the drawing in place of their results.

There is no second copy to go stale. Each stroke is either a result, or an original that names the look that it will
get back. Blender can do what it likes to either kind, and Finish Sketch redraws whatever is of the second.
"""

from functools import partial

import numpy as np

from ...errors import StylizeError
from ..compat import Blender
from ..data.drawings import SKETCHING, Drawing, Scope, frames_of, in_scope, keys_of, layers_with, set_role
from ..data.tables import Table, read_column
from ..originals.archive import Archive
from ..originals.provenance import Provenance
from ..originals.shots import Shots
from ..schema import ID, LOOK, ORIGIN, PATTERN, UNSTYLED
from ..targets.grease_pencil import Restyler, available, may_be_styled, plan_refresh, plan_write, with_originals
from ..transaction import Steps, Transaction

_NEW_PATTERNS = 2**30  # strokes drawn into the sketch are numbered from here, clear of the others


def is_open(obj: Blender | None) -> bool:
    return obj is not None and obj.type == "GREASEPENCIL" and bool(layers_with(obj.data, SKETCHING))


def open_sketch(obj: Blender, transaction: Transaction) -> None:
    if not show_originals(obj, transaction):
        raise StylizeError(f"{obj.name} has no stylized strokes on this frame")
    for layer in obj.data.layers:
        transaction.changes.append(partial(set_role, obj.data, layer, SKETCHING, True))


def show_originals(obj: Blender, transaction: Transaction) -> bool:
    """On the current frame, and with Multiframe on the selected keys. Returns whether any of those is stylized."""
    scope = Scope(scope="OBJECT").resolved(obj)
    scope = scope.changed(keys="CURRENT") if scope.keys == "ALL" else scope
    unreported = Transaction()
    drawings = [drawing for keys in in_scope(obj, scope, unreported) for drawing in keys if may_be_styled(drawing)]
    changed = []
    for drawing in drawings:
        if not _numbers(drawing, ID).any():
            continue
        table = drawing.read()
        provenance = Provenance(_with_plain_marked(table), Archive())
        wanted = available(drawing, provenance, scope, unreported, provenance.is_result)
        if wanted.any():
            originals = provenance.originals(np.flatnonzero(wanted)).divided()
            plan_write(drawing, table, with_originals(provenance, wanted, originals.table, originals.unit), transaction)
            transaction.done["stroke"] += len(originals.table)
            changed.append(drawing)
    plan_refresh(obj, changed, transaction)
    return bool(changed) or any((_numbers(drawing, LOOK) > 0).any() for drawing in drawings)


def _numbers(drawing: Drawing, name: str) -> Blender:
    """Return (strokes,): the blocks that an attribute names."""
    count = max(len(drawing.data.curve_offsets) - 1, 0)
    attribute = drawing.data.attributes.get(name)
    return read_column(attribute).reshape(count, -1)[:, 0] if count and attribute else np.zeros(count, int)


def _with_plain_marked(table: Table) -> Table:
    """So that plain strokes can be told from those that are drawn into the sketch, unless it was open already."""
    looks = table.curve(LOOK)
    has_id = table.pairs(ID)[:, 0] != 0
    if (looks[~has_id] != 0).any():
        return table
    return table.with_curves(**{LOOK: np.where(has_id, looks, UNSTYLED)})


def with_new_strokes_styled(table: Table) -> Table:
    """Strokes that were drawn into the sketch take the commonest look in it."""
    looks = table.curve(LOOK)
    has_id = table.pairs(ID)[:, 0] != 0
    numbers, counts = np.unique(looks[(looks > 0) & ~has_id], return_counts=True)
    new = (looks == 0) & ~has_id
    if not (len(numbers) and new.any()):
        return table
    patterns = np.where(new, _NEW_PATTERNS + np.arange(len(table)), table.curve(PATTERN))
    return table.with_curves(**{LOOK: np.where(new, numbers[counts.argmax()], looks), PATTERN: patterns})


def finish_sketch(restyler: Restyler) -> Steps:
    """Redraw the originals on every key, whatever has been locked or hidden since."""
    obj = restyler.obj
    transaction = restyler.transaction
    changed = []
    for index, layer in enumerate(obj.data.layers):
        keys = [key for key in keys_of(obj, layer) if _is_sketched(key) and transaction.is_new(key.data.as_pointer())]
        shots = Shots(frames_of(layer), keys, restyler.archive)
        for rank, drawing in enumerate(keys):
            yield (index + rank / len(keys)) / len(obj.data.layers)
            table = drawing.read()
            sketch = with_new_strokes_styled(table)
            sketch = sketch.with_curves(**{LOOK: sketch.curve(LOOK).clip(0)})
            provenance = Provenance(sketch, restyler.archive)
            wanted = (provenance.look > 0) & ~provenance.any(sketch.pairs(ID)[:, 0] != 0) & provenance.finite
            was_held_still = sketch.pairs(ORIGIN).any()
            redrawn = restyler.restyle(drawing, provenance, wanted, shots if was_held_still else None)
            plan_write(drawing, table, redrawn or _without_idle_looks(sketch), transaction)
            changed.append(drawing)
        transaction.changes.append(partial(set_role, obj.data, layer, SKETCHING, False))
    plan_refresh(obj, changed, transaction)


def _is_sketched(drawing: Drawing) -> bool:
    return LOOK in drawing.data.attributes and bool(
        ((_numbers(drawing, LOOK) != 0) & (_numbers(drawing, ID) == 0)).any()
    )


def _without_idle_looks(table: Table) -> Table:
    return table if table.curve(LOOK).any() else table.dropping([LOOK])
