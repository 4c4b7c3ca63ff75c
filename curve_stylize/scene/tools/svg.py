"""An SVG document as Grease Pencil."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
from bpy.types import Object
from mathutils import Color

from ... import pipeline
from ...arrays import Ints
from ...colouring import as_column
from ...errors import StylizeError
from ...formats.svg.dashes import with_dashes
from ...formats.svg.document import SHAPE, Document, read
from ...formats.svg.for_scenes import prepare_scene
from ...recipe import Recipe
from ...strokes import COLOURING, FILLED, UNLINED, Strokes
from ..compat import context, present
from ..data.conversion import WORLD, to_table
from ..data.drawings import Drawing
from ..data.fills import with_fills
from ..data.materials import Colour, new_material
from ..data.objects import grease_pencil_of, new_grease_pencil
from ..targets.generated import stand_upright

_LONGER_SIDE = 4.0  # scene units; twice the default cube, so that it shows whole in the default view
_FRAME = 1


def import_drawing(path: Path) -> tuple[Object, list[str]]:
    """Add a file's art as it is drawn. Return the object, and notes on what it can't show."""
    document = read(path)
    # The materials hold the paint, so the strokes need no colours of their own.
    strokes = document.strokes.with_stroke_data(**{COLOURING: as_column([None] * len(document.strokes))})
    if len(strokes):
        strokes = pipeline.apply(strokes, Recipe(ink=False, whole_drawing=False))
    scene = context().scene
    obj = add_drawing(path.stem, document, with_dashes(document, strokes), min(scene.frame_start, scene.frame_current))
    notes = document.describe_omissions("Left out")
    if not grease_pencil_of(obj).layers:
        raise StylizeError(". ".join([f"{path.name} has no shapes to draw", *notes]))
    return obj, notes


def add_drawing(name: str, document: Document, strokes: Strokes, frame: int = _FRAME) -> Object:
    """Upright at the origin, with a layer for each of the document's top groups and a material for each paint."""
    obj = new_grease_pencil(name)
    strokes = prepare_scene(document, strokes)
    if not len(strokes):
        return obj
    shape_index = strokes.stroke_data[SHAPE]
    slots = _add_materials(obj, document, shape_index)
    table = to_table(stand_upright(_fit_to_origin(strokes)), WORLD).with_curves(material_index=slots)
    is_lined = np.array([shape.paint["stroke"] != "none" for shape in document.shapes])[shape_index]
    is_lined &= ~strokes.flags(UNLINED)
    fill_group = np.where(strokes.stroke_data[FILLED], shape_index + 1, 0)

    top_groups = [shape.names[0] if len(shape.names) > 1 else "" for shape in document.shapes]
    for group, members in groupby(range(len(strokes)), lambda index: top_groups[shape_index[index]]):
        rows = np.array(list(members))
        layer = grease_pencil_of(obj).layers.new(group or "Strokes")
        layer.use_lights = False
        drawing = Drawing(obj, layer, frame, present(layer.frames.new(frame).drawing))
        drawing.write(with_fills(table.select(rows), fill_group[rows], is_lined[rows]))
    return obj


def _fit_to_origin(strokes: Strokes) -> Strokes:
    low = strokes.positions.min(axis=0)
    high = strokes.positions.max(axis=0)
    middle = (low + high) / 2
    scale = _LONGER_SIDE / ((high - low).max() or 1)
    return replace(strokes, positions=(strokes.positions - middle) * scale, radius=strokes.radius * scale)


def _add_materials(obj: Object, document: Document, shape_index: Ints) -> Ints:
    """Return (strokes,): the slot of each, from its shape. Shapes that are painted alike share one."""
    slot_of_paint: dict[tuple[str, ...], int] = {}
    slots = []
    for shape in (document.shapes[index] for index in shape_index.tolist()):
        stroke = shape.paint["stroke"]
        fill = shape.paint["fill"]
        paint = (stroke, fill, shape.paint["stroke-opacity"], shape.paint["fill-opacity"], str(shape.opacity))
        if paint not in slot_of_paint:
            slot_of_paint[paint] = len(slot_of_paint)
            name = f"{stroke} {fill}".replace("none", "").strip()
            stroke_colour = _to_linear(document.colour(shape, "stroke"))
            fill_colour = _to_linear(document.colour(shape, "fill"))
            grease_pencil_of(obj).materials.append(new_material(name, stroke_colour, fill_colour))
        slots.append(slot_of_paint[paint])
    return np.array(slots)


def _to_linear(srgb: tuple[float, float, float, float] | None) -> Colour | None:
    if srgb is None:
        return None
    *rgb, alpha = srgb
    linear = Color(rgb).from_srgb_to_scene_linear()
    return linear.r, linear.g, linear.b, alpha
