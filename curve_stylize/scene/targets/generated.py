"""Objects whose strokes we make whole, from a curve, a rig or some text."""

import zlib
from dataclasses import replace

from ...recipe import Recipe
from ...strokes import Strokes
from ..compat import Blender, context
from ..data.conversion import WORLD, to_table
from ..data.drawings import GENERATED, Drawing, keys_of, layers_with, set_role
from ..data.materials import INK, asking_for, new_material
from ..data.objects import new_grease_pencil
from ..data.records import record, recorded, store_recipe
from ..data.tables import Table, read_table, write_table
from ..effects.upkeep import refresh


def digest(tables: list[Table]) -> str:
    """Of what an artist's edits would change."""
    columns = (table.points.get(name) for table in tables for name in ("position", "radius", "opacity", "vertex_color"))
    return "-".join(str(zlib.crc32(column.tobytes())) for column in columns if column is not None)


def _digest_of(obj: Blender, layer: Blender) -> str:
    return digest([read_table(key.data) for key in keys_of(obj, layer)])


def is_edited(obj: Blender) -> bool:
    return any(_digest_of(obj, layer) != recorded(obj, "digest") for layer in layers_with(obj.data, GENERATED))


def new_drawing(name: str, layers: dict[str, Strokes]) -> Blender:
    """Ordinary Grease Pencil, standing upright, from strokes in the XY plane."""
    obj = new_grease_pencil(name)
    obj.data.materials.append(new_material("Ink", INK))
    for label, strokes in layers.items():
        layer, upright = obj.data.layers.new(label), replace(strokes, positions=strokes.positions[:, [0, 2, 1]])
        layer.use_lights = False
        write_table(
            layer.frames.new(context().scene.frame_start).drawing, to_table(upright, WORLD).without("delta_time")
        )
    return obj


def fill(obj: Blender, content: Strokes | Table, recipe: Recipe, overwrite: bool = False) -> None:
    """Rewrite the object's own layer. If the artist has changed that, it is kept, and a new one is begun."""
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    data, layer = obj.data, next(iter(layers_with(obj.data, GENERATED)), None)
    if layer is not None and (not len(layer.frames) or (not overwrite and is_edited(obj))):
        set_role(data, layer, GENERATED, False)
        layer.name, layer = f"{layer.name} (Edited)", None
    if layer is None:
        layer, scene = data.layers.new("Strokes"), context().scene
        layer.use_lights = False
        layer.frames.new(min(scene.frame_start, scene.frame_current, recipe.start_frame))
        set_role(data, layer, GENERATED, True)
    if not len(data.materials):
        data.materials.append(new_material("Ink", INK))
    drawing: Drawing = keys_of(obj, layer)[0]
    drawing.write(asking_for(content if isinstance(content, Table) else to_table(content, WORLD), recipe))
    record(obj, digest=_digest_of(obj, layer))
    store_recipe(obj, recipe)
    refresh(obj)
