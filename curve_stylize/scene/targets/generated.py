"""Objects whose strokes we make whole, from a curve, a rig or some text."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Object

from ...recipe import Recipe
from ...strokes import COLOURING, FILL_GROUP, IS_MARK, Strokes
from ..compat import Layer, context, present
from ..data.attribute_table import AttributeTable
from ..data.coats import make_ready
from ..data.conversion import WORLD, to_table
from ..data.drawings import Drawing, keys_of
from ..data.fills import bridge_holes
from ..data.grain import take_off_grain
from ..data.inks import follow_materials
from ..data.materials import INK, add_slot, ask_for_material, new_material
from ..data.objects import check_writable, grease_pencil_of, kind_of, make_single_user, new_grease_pencil
from ..data.records import read_record, recipe_values, record
from ..data.roles import GENERATED, layers_with, set_role
from ..data.splines import CURVE_TYPES
from ..data.stand_ins import source_of
from ..data.tables import read_table, write_table
from ..effects.upkeep import refresh
from ..journal import assign, assign_item, on_rollback
from ..schema import COATING, GIVEN_MATERIAL, GIVEN_OPACITY, LINE, PALETTE, TEXT
from . import moves, paint

_SHAPE_DIGEST = ("position", "radius")
_FORMAT_1_DIGEST = ("position", "radius", "opacity", "vertex_color")
"""The columns that format 1's digest covers, in its order."""


def digest(tables: Sequence[AttributeTable], columns: Sequence[str] = _SHAPE_DIGEST) -> str:
    """A checksum for each column of each table, joined by dashes."""
    found = (table.points[name] for table in tables for name in columns if name in table.points)
    return "-".join(str(zlib.crc32(column.tobytes())) for column in found)


def _read_tables(obj: Object, layer: Layer) -> list[AttributeTable]:
    return [take_off_grain(obj, read_table(key.data)) for key in keys_of(obj, layer)]


def _is_reshaped(obj: Object, tables: list[AttributeTable]) -> bool:
    stored = read_record(obj, "digest", "")
    if len(tables) == 1:  # format 1's goes on after the shape and width
        return digest(tables).split("-") != stored.split("-")[: len(_SHAPE_DIGEST)]
    return stored not in (digest(tables), digest(tables, _FORMAT_1_DIGEST))


def is_edited(obj: Object) -> bool:
    """Whether the artist has changed its strokes' shape or width, which new strokes can't take over."""
    return any(_is_reshaped(obj, _read_tables(obj, layer)) for layer in layers_with(grease_pencil_of(obj), GENERATED))


def read_digest(obj: Object) -> str:
    """Return the checksum of its own strokes as they are now. Its record has that of the strokes that we wrote."""
    layers = layers_with(grease_pencil_of(obj), GENERATED)
    return digest(_read_tables(obj, layers[0])) if layers else ""


def is_painted(obj: Object) -> bool:
    """Whether the artist has given its strokes colours, opacity, materials or weights of their own."""
    generated = _generated_columns(obj)
    is_format_1 = read_record(obj, "columns") is None
    for layer in layers_with(grease_pencil_of(obj), GENERATED):
        for key in keys_of(obj, layer):
            found = paint.read_paint(obj, _upgrade(obj, key.read()), generated)
            if found and is_format_1:  # it didn't note which materials it gave
                found = found.drop(["material_index"])
            if found and paint.is_visible(found):
                return True
    return False


def _generated_columns(obj: Object) -> list[str]:
    """Those that came with its strokes, and so aren't paint."""
    return str(read_record(obj, "columns", "")).split(",")


def stand_upright(strokes: Strokes) -> Strokes:
    """From the XY plane to the XZ plane, which the front view faces."""
    x, y, z = range(3)
    return replace(strokes, positions=strokes.positions[:, [x, z, y]])


def new_drawing(name: str, layers: dict[str, Strokes]) -> Object:
    """Ordinary Grease Pencil, standing upright, from strokes in the XY plane."""
    obj = new_grease_pencil(name)
    add_slot(grease_pencil_of(obj), new_material("Ink", INK))
    for label, strokes in layers.items():
        layer = grease_pencil_of(obj).layers.new(label)
        layer.use_lights = False
        drawing = present(layer.frames.new(context().scene.frame_start).drawing)
        table = to_table(bridge_holes(_as_marks(stand_upright(strokes))), WORLD).without("delta_time")
        write_table(drawing, make_ready(obj, table).without(*COATING))
    assign_item(obj.data, PALETTE, None)
    return obj


def _as_marks(strokes: Strokes) -> Strokes:
    """So that they are written with their colours and fills, if they have any."""
    data = {name: strokes.stroke_data.get(name, np.zeros(len(strokes), int)) for name in (COLOURING, FILL_GROUP)}
    is_mark = data[COLOURING].astype(bool) | (data[FILL_GROUP] > 0)
    source = np.where(strokes.flags(IS_MARK), strokes.source, -1)  # a drawing's own fills go across its strokes
    return replace(strokes, source=source).with_stroke_data(**data, **{IS_MARK: is_mark})


def fill(obj: Object, table: AttributeTable, recipe: Recipe, overwrite: bool = False, **values: object) -> None:
    """Rewrite the object's own layer with a table from `Lines`, keeping the artist's paint, and record `values`.

    If the artist has reshaped the strokes, their layer is hidden for a new one, unless `overwrite` is given.
    """
    check_writable(obj)
    make_single_user(obj)
    layer = next(iter(layers_with(grease_pencil_of(obj), GENERATED)), None)
    keys = keys_of(obj, layer) if layer else []
    tables = [key.read() for key in keys]
    columns = [*table.points, *table.curves]
    is_reshaped = bool(keys) and not overwrite and _is_reshaped(obj, tables)
    if kind_of(obj) == TEXT:
        new_move = moves.whole_move(obj, tables[0]) if is_reshaped and len(tables) == 1 else None
        is_reshaped = is_reshaped and new_move is None
        move = new_move or read_record(obj, "moved")
        table = moves.apply_move(table, move)
        values |= {"moved": move, "written": moves.describe(table)}

    table = paint.mark_as_given(table)
    values |= {"paint": None, "paint_checksum": None}
    if tables and (painted := _carry_paint(obj, tables[0], table)):
        table, packed = painted
        values |= {"paint": packed, "paint_checksum": paint.checksum(paint.read_paint(obj, table, columns))}
    if not len(grease_pencil_of(obj).materials):
        add_slot(grease_pencil_of(obj), new_material("Ink", INK))

    if keys and not is_reshaped:
        keys[0].write(ask_for_material(table, recipe), tables[0])
        later_tables = tables[1:]
    else:
        if layer:
            _set_aside(obj, layer)
        _new_layer(obj, recipe).write(ask_for_material(table, recipe))
        later_tables = []
    record(obj, digest=digest([table, *later_tables]), columns=",".join(columns), **recipe_values(recipe), **values)
    refresh(obj)


def _set_aside(obj: Object, layer: Layer) -> None:
    """Hide a layer that the artist has reshaped, and leave it to them."""
    set_role(grease_pencil_of(obj), layer, GENERATED, False)
    assign(layer, name=f"{layer.name} (Edited)", hide=True)


def apply_source_ink(obj: Object, table: AttributeTable) -> AttributeTable:
    """For text or a rig: in the colour of the Text object or the curve that it stands in for, if there is one."""
    source = source_of(obj)
    if source is None or source.type not in CURVE_TYPES:
        return table
    make_single_user(obj)
    return table.with_curves(material_index=np.full(len(table), follow_materials(source, obj)[0]))


def _new_layer(obj: Object, recipe: Recipe) -> Drawing:
    layers = grease_pencil_of(obj).layers
    scene = context().scene
    on_rollback(partial(setattr, layers, "active", layers.active))
    layer = layers.new("Strokes")
    on_rollback(partial(layers.remove, layer))
    layer.use_lights = False
    layer.frames.new(min(scene.frame_start, scene.frame_current, recipe.start_frame))
    set_role(grease_pencil_of(obj), layer, GENERATED, True)
    return keys_of(obj, layer)[0]


def _carry_paint(obj: Object, old: AttributeTable, new: AttributeTable) -> tuple[AttributeTable, bytes] | None:
    """The new strokes with the old ones' paint, and that paint packed; or None if there is none.

    Until the artist paints again, it is taken from the packed copy. Resampled at each of many drags it would drift,
    and a preset with gaps would lose what fell in them.
    """
    if not len(new):
        return None
    current = paint.read_paint(obj, _upgrade(obj, old, new), _generated_columns(obj))
    packed = read_record(obj, "paint")
    is_text = kind_of(obj) == TEXT
    if packed and paint.checksum(current) == read_record(obj, "paint_checksum"):
        as_painted = paint.unpack(packed)
        if as_painted and paint.covers(as_painted, new):
            return paint.apply_paint(as_painted, new, is_text), packed
    if not current:
        return None
    return paint.apply_paint(current, new, is_text), paint.pack(current)


def _upgrade(obj: Object, table: AttributeTable, new: AttributeTable | None = None) -> AttributeTable:
    """Format 1 didn't note what it gave. Its digest tells of the opacity, and the new strokes of the materials."""
    if LINE in table.curves or read_record(obj, "columns"):
        return table
    if "opacity" in table.points and digest([table], ["opacity"]) in read_record(obj, "digest", "").split("-"):
        table = table.with_points(**{GIVEN_OPACITY: table.points["opacity"]})
    if new is not None:
        slots = table.curve("material_index")
        is_ours = np.isin(slots, new.curve("material_index"))
        table = table.with_curves(**{GIVEN_MATERIAL: np.where(is_ours, slots, 0)})
    return table
