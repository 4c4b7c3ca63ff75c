"""Edit Sketch: the originals, unpacked into an object of their own, which the results follow."""

import zlib

import numpy as np

from ...arrays import Ints
from ...errors import StylizeError
from ..compat import Blender, context, grease_pencils
from ..data.conversion import PATTERN
from ..data.drawings import Drawing, Scope, in_scope
from ..data.objects import child_of_kind, delete, new_child, select_only
from ..data.tables import Table, remove_columns, write_column
from ..effects.upkeep import refresh
from ..originals import snapshots
from ..originals.provenance import INTACT, surveyed
from ..originals.recorder import Batch
from ..originals.snapshots import ID
from ..transaction import Transaction

SKETCH = "sketch"
_FOLLOWS, _BLOCK = "cs_follows", "cs_block"  # on results that the sketch stands for; on the sketch, whose recipe it has


def open_sketch(obj: Blender) -> Blender:
    if sketch := child_of_kind(obj, SKETCH):
        return sketch
    found = []
    for drawing in (
        key for keys in in_scope(obj, Scope(scope="OBJECT", keys="CURRENT"), Transaction()) for key in keys
    ):
        if len(table := drawing.read()) and ((survey := surveyed(table)).state == INTACT).any():
            found.append((drawing, survey, np.flatnonzero(survey.state == INTACT)))
    if not found:
        raise StylizeError(f"{obj.name} has no stylized strokes on this frame")
    sketch = new_child(obj, f"{obj.name} Sketch", grease_pencils().new("Sketch"), SKETCH)
    sketch.hide_render = sketch.show_in_front = True
    for slot in obj.material_slots:
        sketch.data.materials.append(slot.material)
    for group in obj.vertex_groups:
        sketch.vertex_groups.new(name=group.name)
    for drawing, survey, units in found:
        layer = sketch.data.layers.new(drawing.layer.name)
        layer.tint_color, layer.tint_factor, layer.opacity, layer.use_lights = (0.1, 0.45, 1.0), 1.0, 0.7, False
        for name in ("parent", "parent_bone", "translation", "rotation", "scale"):
            setattr(layer, name, getattr(drawing.layer, name))
        originals = survey.originals(units).with_curves(**{_BLOCK: survey.number[units]})
        Drawing(sketch, layer, drawing.frame, layer.frames.new(drawing.frame).drawing).write(originals)
        write_column(drawing.data, _FOLLOWS, "CURVE", survey.units.spread(survey.state == INTACT))
    return sketch


def _contents(table: Table) -> list[int]:
    columns = [table.point(name).reshape(table.runs.total, -1) for name in ("position", "radius", "opacity")]
    columns += [table.runs.spread(table.curve(name))[:, None] for name in ("cyclic", "material_index")]
    columns += [table.points[name] for name in ("handle_left", "handle_right", "vertex_color") if name in table.points]
    rows = np.hstack(columns).astype(np.float32)
    return [zlib.crc32(stroke[:, stroke.any(axis=0)].tobytes()) for stroke in table.runs.split(rows)]


def follow(sketch: Blender) -> int:
    """Redo the results whose strokes in the sketch differ from their originals. Returns how many."""
    obj, count = sketch.parent, 0
    for layer in sketch.data.layers if obj else ():
        target = obj.data.layers.get(layer.name)
        key = target and len(layer.frames) and target.get_frame_at(layer.frames[0].frame_number)
        if key:
            drawn = Drawing(sketch, layer, key.frame_number, layer.frames[0].drawing).read()
            count += _follow(Drawing(obj, target, key.frame_number, key.drawing), drawn)
    if count:
        refresh(obj)
    return count


def _follow(drawing: Drawing, drawn: Table) -> int:
    table = drawing.read()
    if not len(table) and not len(drawn):
        return 0
    survey = surveyed(table)
    following = np.flatnonzero((survey.state == INTACT) & (table.curve(_FOLLOWS)[survey.units.first] > 0))
    originals = survey.originals(following) if len(following) else None
    waiting: dict[int, list[int]] = {}
    for unit, content in zip(following.tolist(), _contents(originals) if originals else [], strict=True):
        waiting.setdefault(content, []).append(unit)
    changed = np.ones(len(drawn), bool)
    for index, content in enumerate(_contents(drawn) if len(drawn) else []):
        if waiting.get(content):
            changed[index] = False
            del waiting[content][0]
    gone = np.isin(np.arange(len(survey.units)), [unit for units in waiting.values() for unit in units])
    if not (changed.any() or gone.any()):
        return 0
    place = dict(zip(originals.curves[PATTERN].tolist(), following.tolist(), strict=True)) if originals else {}
    numbers: Ints = drawn.curve(_BLOCK)
    fresh = numbers == 0  # drawn into the sketch: it takes its neighbours' recipe
    numbers = np.where(fresh, np.append(numbers[~fresh], survey.number[following])[:1].sum(), numbers)
    drawn = drawn.with_curves(**{PATTERN: np.where(fresh, 2**30 + np.arange(len(drawn)), drawn.curve(PATTERN))})
    parts, places = [], [np.empty(0, int)]
    for number in np.unique(numbers[changed]).tolist():
        if (block := snapshots.load(number)) is None:
            raise StylizeError("The sketch's recipe is missing from the file")
        batch, chosen = (
            Batch(block.recipe, block.scale),
            drawn.select(changed & (numbers == number)).without(_BLOCK, ID, ".selection"),
        )
        results, source = batch.redrawn(drawing, chosen)
        parts.append(results.with_curves(**{_FOLLOWS: np.ones(len(results), bool)}))
        places.append(np.array([place.get(pattern, len(gone)) for pattern in chosen.curves[PATTERN].tolist()])[source])
        batch.store(drawing.obj)
    drawing.write(survey.replaced(gone, Table.join(parts), np.concatenate(places)))
    return max(int(changed.sum()), int(gone.sum()))


def close_sketch(sketch: Blender) -> None:
    obj = sketch.parent
    if obj is None:
        raise StylizeError("The sketch's drawing has been deleted, so the sketch is all that is left. It is kept")
    select_only(obj)
    follow(sketch)
    if any(layer.name not in obj.data.layers or len(layer.frames) > 1 for layer in sketch.data.layers):
        raise StylizeError(
            f"The sketch has layers or keys that {obj.name} lacks, so it is kept. Delete it when you are done"
        )
    for layer in obj.data.layers:
        for frame in layer.frames:
            remove_columns(frame.drawing, _FOLLOWS)
    delete(sketch)
    context().view_layer.update()
