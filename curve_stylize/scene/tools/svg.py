"""Between SVG documents and Blender scenes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
from mathutils import Color

from ...arrays import Floats
from ...errors import StylizeError
from ...formats.svg.document import SHAPE, Document
from ...formats.svg.pages import Paint, page
from ...formats.svg.smil import PEN_TIMES, Timing
from ...geometry.planes import TOP, axes_facing, drawing_normal
from ...settings.groups import DrawOn
from ...strokes import FILLED, NORMAL, OPACITY, Strokes
from ..compat import Blender, context
from ..data.conversion import WORLD, Space, to_strokes, to_table
from ..data.drawings import Drawing
from ..data.fills import with_fills
from ..data.materials import INK, Colour, new_material, paints
from ..data.objects import new_grease_pencil
from ..data.tables import AttributeTable, read_table
from ..schema import TIME, TIME_END
from .svg_timing import draw_ons_off, read_timings

_WIDTH = 4.0


def _converted(colour: Colour, to_linear: bool) -> tuple[float, float, float, float]:
    rgb = Color(colour[:3]).from_srgb_to_scene_linear() if to_linear else Color(colour[:3]).from_scene_linear_to_srgb()
    return rgb.r, rgb.g, rgb.b, colour[3]


def add_drawing(name: str, document: Document, strokes: Strokes) -> Blender:
    """Upright at the origin, with a layer for each of the document's top groups and a material for each paint."""
    obj, slots = new_grease_pencil(name), dict[tuple[str, ...], int]()
    if not len(strokes):
        return obj
    low, high = strokes.positions.min(axis=0), strokes.positions.max(axis=0)
    scale, owner = _WIDTH / ((high - low).max() or 1), strokes.stroke_data[SHAPE]
    strokes = replace(
        strokes, positions=((strokes.positions - (low + high) / 2) * scale)[:, [0, 2, 1]], radius=strokes.radius * scale
    )
    material = []
    for shape in document.shapes:
        paint = (
            *(shape.paint[key] for key in ("stroke", "fill", "stroke-opacity", "fill-opacity")),
            str(shape.opacity),
        )
        if paint not in slots:
            slots[paint] = len(slots)
            colours = (
                colour and _converted(colour, True)
                for colour in (document.colour(shape, "stroke"), document.colour(shape, "fill"))
            )
            obj.data.materials.append(new_material(" ".join(paint[:2]).replace("none", "").strip(), *colours))
        material.append(slots[paint])
    lined = np.array([shape.paint["stroke"] != "none" for shape in document.shapes])[owner]
    table = to_table(strokes, WORLD).with_curves(material_index=np.array(material)[owner])
    layers = [shape.names[0] if len(shape.names) > 1 else "" for shape in document.shapes]
    for label, members in groupby(range(len(strokes)), lambda index: layers[owner[index]]):
        layer, rows = obj.data.layers.new(label or "Strokes"), np.array(list(members))
        layer.use_lights = False
        filled = with_fills(table.select(rows), (owner[rows] + 1) * strokes.stroke_data[FILLED][rows], lined[rows])
        Drawing(obj, layer, 1, layer.frames.new(1).drawing).write(filled)
    return obj


@dataclass(frozen=True)
class _Shown:
    strokes: Strokes
    paints: list[Paint]
    """For each shape"""
    objects: list[Blender]
    """For each shape"""


def _read_shown() -> _Shown:
    """All Grease Pencil that renders on this frame, in the world, from back to front."""
    parts: list[Strokes] = []
    shape_paints: list[Paint] = []
    shape_objects: list[Blender] = []
    for obj in _back_to_front():
        for layer in obj.data.layers:
            key = layer.current_frame()
            if not (key and len(table := read_table(key.drawing))):
                continue
            table = table.select(~paints(obj.original, table).hidden)
            if not len(table):
                continue
            strokes = to_strokes(table, Space.of(obj, obj.original.data.layers.get(layer.name)))
            opacity = strokes.point_data.get(OPACITY, np.ones(strokes.runs.total)) * layer.opacity
            fill = table.curve("fill_id")
            starts_shape = np.append(True, (np.diff(fill) != 0) | (fill[1:] == 0))
            stroke_data = {SHAPE: len(shape_paints) + starts_shape.cumsum() - 1, PEN_TIMES: _pen_times(table)}
            parts.append(replace(strokes, point_data={OPACITY: opacity}, stroke_data=stroke_data))
            shape_paints += _paints(obj.original, table.select(starts_shape), layer)
            shape_objects += [obj.original] * int(starts_shape.sum())
    if not parts:
        raise StylizeError("The scene shows no Grease Pencil strokes")
    return _Shown(Strokes.join(parts), shape_paints, shape_objects)


def _back_to_front() -> list[Blender]:
    evaluated = context().evaluated_depsgraph_get().objects
    objects = [obj for obj in evaluated if obj.type == "GREASEPENCIL" and not obj.hide_render]
    if camera := context().scene.camera:
        objects.sort(key=lambda obj: -(obj.matrix_world.translation - camera.matrix_world.translation).length)
    return objects


def _pen_times(table: AttributeTable) -> Floats:
    """As the Draw On nodes read them: zero where there are none."""
    first = table.points.get(TIME, np.zeros(table.runs.total))[table.runs.first]
    last = table.curves.get(TIME_END, np.zeros(len(table)))
    return np.column_stack([first, last]).astype(float)


def _paints(obj: Blender, table: AttributeTable, layer: Blender) -> list[Paint]:
    shown, found = paints(obj, table), []
    tints = (
        table.runs.mean(table.points["vertex_color"]) if "vertex_color" in table.points else np.zeros((len(table), 4))
    )
    fill_tints = table.curves.get("fill_color", np.zeros((len(table), 4)))

    def mixed(base: Colour, tint: Blender, alpha: float) -> tuple[float, float, float, float]:
        return _converted((*(np.array(base[:3]) * (1 - tint[3]) + tint[:3] * tint[3]), base[3] * alpha), False)

    for index, (slot, opacity) in enumerate(
        zip(table.curve("material_index").tolist(), table.curve("fill_opacity").tolist(), strict=True)
    ):
        material = obj.material_slots[slot].material if slot < len(obj.material_slots) else None
        style = material and material.grease_pencil
        stroke = mixed(style.color if style else INK, tints[index], 1) if shown.lined[index] else None
        fill = (
            mixed(style.fill_color if style else INK, fill_tints[index], opacity * layer.opacity)
            if shown.filled[index] and opacity
            else None
        )
        found.append(Paint(f"{obj.name}: {layer.name}", stroke, fill))
    return found


def scene_page() -> Document:
    return _page_of(_read_shown())


def animated_page(usual: DrawOn, explicit: Mapping[str, Any]) -> tuple[Document, list[Timing]]:
    """The page, and a timing for each of its shapes."""
    with draw_ons_off():
        shown = _read_shown()
    return _page_of(shown), read_timings(shown.objects, usual, explicit)


def _page_of(shown: _Shown) -> Document:
    """As the camera sees it, or square on if there is none."""
    scene = context().scene
    strokes = shown.strokes
    strokes = replace(strokes, stroke_data={**strokes.stroke_data, NORMAL: np.tile(TOP, (len(strokes), 1))})
    if scene.camera is None:
        return page(
            replace(
                strokes, positions=strokes.positions @ axes_facing(drawing_normal(strokes.positions)).T * [1, 1, 0]
            ),
            shown.paints,
        )
    render, size = scene.render, (scene.render.resolution_x, scene.render.resolution_y)
    lens = scene.camera.calc_matrix_camera(
        context().evaluated_depsgraph_get(),
        x=size[0],
        y=size[1],
        scale_x=render.pixel_aspect_x,
        scale_y=render.pixel_aspect_y,
    )
    seen = (
        np.column_stack([strokes.positions, np.ones(strokes.runs.total)])
        @ np.array(lens @ scene.camera.matrix_world.normalized().inverted()).T
    )
    depth = np.maximum(seen[:, 3:], 1e-6)
    positions = (seen[:, :3] / depth + [1, -1, 0]) * [size[0] / 2, size[1] / 2, 0]
    flat = replace(strokes, positions=positions, radius=strokes.radius * lens[0][0] * size[0] / 2 / depth[:, 0])
    return page(flat.select(strokes.runs.min(seen[:, 3]) > 1e-6), shown.paints, size)
