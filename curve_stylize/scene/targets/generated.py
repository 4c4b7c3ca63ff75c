"""Objects whose strokes we make whole, from a curve, a rig or some text."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...recipe import Recipe
from ...strokes import Strokes
from ..compat import Blender, context
from ..data.conversion import WORLD, to_table
from ..data.drawings import Drawing, keys_of
from ..data.inks import follow_materials
from ..data.materials import INK, add_slot, asking_for, new_material
from ..data.objects import check_writable, kind_of, make_single_user, new_grease_pencil
from ..data.records import read_record, recipe_values, record
from ..data.roles import GENERATED, layers_with, set_role
from ..data.splines import CURVE_TYPES
from ..data.stand_ins import source_of
from ..data.tables import AttributeTable, read_table, write_table
from ..effects.upkeep import refresh
from ..journal import assign, on_rollback
from ..schema import GIVEN_MATERIAL, GIVEN_OPACITY, LINE, TEXT
from . import moves, paint

_FIRST_DIGEST = ("position", "radius", "opacity", "vertex_color")
"""The columns that format 1's digest covers, in its order."""


def digest(tables: Sequence[AttributeTable], columns: Sequence[str] = ("position", "radius")) -> str:
    """Of their shape and width."""
    found = (table.points[name] for table in tables for name in columns if name in table.points)
    return "-".join(str(zlib.crc32(column.tobytes())) for column in found)


def _tables_of(obj: Blender, layer: Blender) -> list[AttributeTable]:
    return [read_table(key.data) for key in keys_of(obj, layer)]


def _is_reshaped(obj: Blender, tables: list[AttributeTable]) -> bool:
    stored = read_record(obj, "digest", "")
    if len(tables) == 1:  # format 1's goes on after the shape and width
        return digest(tables).split("-") != stored.split("-")[:2]
    return stored not in (digest(tables), digest(tables, _FIRST_DIGEST))


def is_edited(obj: Blender) -> bool:
    """Whether the artist has changed its strokes' shape or width, which new strokes can't take over."""
    return any(_is_reshaped(obj, _tables_of(obj, layer)) for layer in layers_with(obj.data, GENERATED))


def is_painted(obj: Blender) -> bool:
    """Whether the artist has given its strokes colours, opacity, materials or weights of their own."""
    generated = read_record(obj, "columns", "").split(",")
    tables = (key.read() for layer in layers_with(obj.data, GENERATED) for key in keys_of(obj, layer))
    found = [each for table in tables if (each := paint.read_paint(obj, _upgrade(obj, table), generated))]
    if read_record(obj, "columns") is None:  # format 1 didn't note which materials it gave
        found = [each.dropping(["material_index"]) for each in found]
    return any(map(paint.is_visible, found))


def new_drawing(name: str, layers: dict[str, Strokes]) -> Blender:
    """Ordinary Grease Pencil, standing upright, from strokes in the XY plane."""
    obj = new_grease_pencil(name)
    add_slot(obj.data, new_material("Ink", INK))
    for label, strokes in layers.items():
        layer = obj.data.layers.new(label)
        layer.use_lights = False
        upright = replace(strokes, positions=strokes.positions[:, [0, 2, 1]])
        drawing = layer.frames.new(context().scene.frame_start).drawing
        write_table(drawing, to_table(upright, WORLD).without("delta_time"))
    return obj


def fill(obj: Blender, table: AttributeTable, recipe: Recipe, overwrite: bool = False, **values: object) -> None:
    """Rewrite the object's own layer with a table from `Lines`, keeping the artist's paint, and record `values`.

    If the artist has reshaped the strokes, their layer is hidden for a new one, unless `overwrite` is given.
    """
    check_writable(obj)
    make_single_user(obj)
    layer = next(iter(layers_with(obj.data, GENERATED)), None)
    keys = keys_of(obj, layer) if layer else []
    tables = [key.read() for key in keys]
    columns = ",".join([*table.points, *table.curves])
    is_reshaped = bool(keys) and not overwrite and _is_reshaped(obj, tables)
    if kind_of(obj) == TEXT:
        move = moves.whole_move(obj, tables[0]) if is_reshaped and len(tables) == 1 else None
        is_reshaped = is_reshaped and move is None
        move = move or read_record(obj, "moved")
        table = moves.apply_move(table, move)
        values |= {"moved": move, "written": moves.describe(table)}
    table = paint.mark_as_given(table)
    painted = _carry_paint(obj, tables[0], table) if tables else None
    if painted:
        table, values["paint"] = painted
        values["paint_checksum"] = paint.checksum(paint.read_paint(obj, table, columns.split(",")))
    else:
        values |= {"paint": None, "paint_checksum": None}
    if not len(obj.data.materials):
        add_slot(obj.data, new_material("Ink", INK))
    if keys and not is_reshaped:
        keys[0].write(asking_for(table, recipe), tables[0])
    else:
        if layer:
            set_role(obj.data, layer, GENERATED, False)
            assign(layer, name=f"{layer.name} (Edited)", hide=True)
        _new_layer(obj, recipe).write(asking_for(table, recipe))
        tables = []
    record(obj, digest=digest([table, *tables[1:]]), columns=columns, **recipe_values(recipe), **values)
    refresh(obj)


def in_ink_of_source(obj: Blender, table: AttributeTable) -> AttributeTable:
    """For text or a rig: in the colour of the Text object or the curve that it stands in for, if there is one."""
    source = source_of(obj)
    if source is None or source.type not in CURVE_TYPES:
        return table
    make_single_user(obj)
    return table.with_curves(material_index=np.full(len(table), follow_materials(source, obj)[0]))


def _new_layer(obj: Blender, recipe: Recipe) -> Drawing:
    layers, scene = obj.data.layers, context().scene
    on_rollback(partial(setattr, layers, "active", layers.active))
    layer = layers.new("Strokes")
    on_rollback(partial(layers.remove, layer))
    layer.use_lights = False
    layer.frames.new(min(scene.frame_start, scene.frame_current, recipe.start_frame))
    set_role(obj.data, layer, GENERATED, True)
    return keys_of(obj, layer)[0]


def _carry_paint(obj: Blender, old: AttributeTable, new: AttributeTable) -> tuple[AttributeTable, bytes] | None:
    """The new strokes with the old ones' paint, and that paint packed; or None if there is none.

    Until the artist paints again, it is taken from the packed copy. Resampled at each of many drags it would drift,
    and a preset with gaps would lose what fell in them.
    """
    generated = read_record(obj, "columns", "").split(",")
    present = paint.read_paint(obj, _upgrade(obj, old, new), generated) if len(new) else None
    packed = read_record(obj, "paint")
    is_text = kind_of(obj) == TEXT
    if packed and len(new) and paint.checksum(present) == read_record(obj, "paint_checksum"):
        first = paint.unpack(packed)
        if first and paint.covers(first, new):
            return paint.apply_paint(first, new, is_text), packed
    return (paint.apply_paint(present, new, is_text), paint.pack(present)) if present else None


def _upgrade(obj: Blender, table: AttributeTable, new: AttributeTable | None = None) -> AttributeTable:
    """Format 1 didn't note what it gave. Its digest tells of the opacity, and the new strokes of the materials."""
    if LINE in table.curves or read_record(obj, "columns"):
        return table
    if "opacity" in table.points and digest([table], ["opacity"]) in read_record(obj, "digest", "").split("-"):
        table = table.with_points(**{GIVEN_OPACITY: table.points["opacity"]})
    if new is not None:
        slots = table.curve("material_index")
        table = table.with_curves(**{GIVEN_MATERIAL: np.where(np.isin(slots, new.curve("material_index")), slots, 0)})
    return table
