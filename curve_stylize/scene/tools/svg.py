"""Between SVG documents and Blender scenes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Color

from ...arrays import Bools, Floats, Ints
from ...errors import StylizeError
from ...formats.svg.document import SHAPE, Document
from ...formats.svg.pages import Paint, make_page
from ...formats.svg.smil import PEN_TIMES, Playback
from ...geometry.planes import TOP, axes_facing, drawing_normal
from ...settings.groups import DrawOn
from ...strokes import FILLED, NORMAL, OPACITY, Strokes
from ..compat import Layer, context, present
from ..data.attribute_table import AttributeTable
from ..data.conversion import WORLD, Space, to_strokes, to_table
from ..data.drawings import Drawing
from ..data.fills import with_fills
from ..data.materials import INK, Colour, new_material, paints
from ..data.objects import grease_pencil_of, new_grease_pencil
from ..data.tables import read_table
from ..schema import TIME, TIME_END
from ..targets.generated import stand_upright
from .svg_timing import draw_ons_off, read_timings

_LONGER_SIDE = 4.0  # scene units; twice the default cube, so that it shows whole in the default view
_FRAME = 1
_LEAST_DEPTH = 1e-6  # scene units before the camera; a stroke that comes nearer can't be projected, and is left out


def add_drawing(name: str, document: Document, strokes: Strokes) -> Object:
    """Upright at the origin, with a layer for each of the document's top groups and a material for each paint."""
    obj = new_grease_pencil(name)
    if not len(strokes):
        return obj
    shape_index = strokes.stroke_data[SHAPE]
    slots = _add_materials(obj, document)[shape_index]
    table = to_table(stand_upright(_fit_to_origin(strokes)), WORLD).with_curves(material_index=slots)
    is_lined = np.array([shape.paint["stroke"] != "none" for shape in document.shapes])[shape_index]
    fill_group = np.where(strokes.stroke_data[FILLED], shape_index + 1, 0)

    top_groups = [shape.names[0] if len(shape.names) > 1 else "" for shape in document.shapes]
    for group, members in groupby(range(len(strokes)), lambda index: top_groups[shape_index[index]]):
        rows = np.array(list(members))
        layer = grease_pencil_of(obj).layers.new(group or "Strokes")
        layer.use_lights = False
        drawing = Drawing(obj, layer, _FRAME, present(layer.frames.new(_FRAME).drawing))
        drawing.write(with_fills(table.select(rows), fill_group[rows], is_lined[rows]))
    return obj


def _fit_to_origin(strokes: Strokes) -> Strokes:
    low = strokes.positions.min(axis=0)
    high = strokes.positions.max(axis=0)
    middle = (low + high) / 2
    scale = _LONGER_SIDE / ((high - low).max() or 1)
    return replace(strokes, positions=(strokes.positions - middle) * scale, radius=strokes.radius * scale)


def _add_materials(obj: Object, document: Document) -> Ints:
    """Return (shapes,): the slot of each. Shapes that are painted alike share one."""
    slot_of_paint: dict[tuple[str, ...], int] = {}
    slots = []
    for shape in document.shapes:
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


@dataclass(frozen=True)
class _Shown:
    strokes: Strokes
    paints: list[Paint]
    """For each shape"""
    objects: list[Object]
    """For each shape"""


def _read_shown() -> _Shown:
    """All Grease Pencil that renders on this frame, in the world, from back to front."""
    parts: list[Strokes] = []
    shape_paints: list[Paint] = []
    shape_objects: list[Object] = []
    for evaluated in _back_to_front():
        obj = present(evaluated.original)
        for layer in grease_pencil_of(evaluated).layers:
            table = _read_visible(obj, layer)
            if table is None:
                continue
            strokes = to_strokes(table, Space.of(evaluated, grease_pencil_of(obj).layers.get(layer.name)))
            opacity = strokes.point_data.get(OPACITY, np.ones(strokes.runs.total)) * layer.opacity
            starts_shape = _find_shape_starts(table)
            shape_index = len(shape_paints) + starts_shape.cumsum() - 1
            stroke_data = {SHAPE: shape_index, PEN_TIMES: _pen_times(table)}
            parts.append(replace(strokes, point_data={OPACITY: opacity}, stroke_data=stroke_data))
            shape_paints += _read_paints(obj, table.select(starts_shape), layer)
            shape_objects += [obj] * np.count_nonzero(starts_shape)
    if not parts:
        raise StylizeError("The scene shows no Grease Pencil strokes")
    return _Shown(Strokes.join(parts), shape_paints, shape_objects)


def _read_visible(obj: Object, layer: Layer) -> AttributeTable | None:
    """The layer's strokes on this frame whose material isn't hidden, or None if there are none."""
    key = layer.current_frame()
    if not (key and len(table := read_table(present(key.drawing)))):
        return None
    table = table.select(~paints(obj, table).hidden)
    return table if len(table) else None


def _find_shape_starts(table: AttributeTable) -> Bools:
    """Return (strokes,). A shape is a run of strokes that make one fill, or a single unfilled stroke."""
    fill = table.curve("fill_id")
    return np.append(True, (np.diff(fill) != 0) | (fill[1:] == 0))


def _back_to_front() -> list[Object]:
    """The evaluated Grease Pencil objects that render."""
    evaluated = context().evaluated_depsgraph_get().objects
    objects = [obj for obj in evaluated if obj.type == "GREASEPENCIL" and not obj.hide_render]
    if camera := context().scene.camera:
        objects.sort(key=lambda obj: -(obj.matrix_world.translation - camera.matrix_world.translation).length)
    return objects


def _pen_times(table: AttributeTable) -> Floats:
    """Return (strokes, 2): when each starts and ends, as the Draw On nodes read it. Zero where there is no time."""
    first = table.points.get(TIME, np.zeros(table.runs.total))[table.runs.first]
    last = table.curves.get(TIME_END, np.zeros(len(table)))
    return np.column_stack([first, last]).astype(float)


def _read_paints(obj: Object, table: AttributeTable, layer: Layer) -> list[Paint]:
    """One for each stroke: its material's colours, under its vertex colours."""
    shown = paints(obj, table)
    no_tints = np.zeros((len(table), 4))
    stroke_tints = table.runs.mean(table.points["vertex_color"]) if "vertex_color" in table.points else no_tints
    fill_tints = table.curves.get("fill_color", no_tints)
    fill_opacities = table.curve("fill_opacity").tolist()

    found = []
    for index, slot in enumerate(table.curve("material_index").tolist()):
        stroke_colour, fill_colour = _material_colours(obj, slot)
        stroke = fill = None
        if shown.lined[index]:
            stroke = _mix_to_srgb(stroke_colour, stroke_tints[index], opacity=1)
        if shown.filled[index] and fill_opacities[index]:
            fill = _mix_to_srgb(fill_colour, fill_tints[index], fill_opacities[index] * layer.opacity)
        found.append(Paint(f"{obj.name}: {layer.name}", stroke, fill))
    return found


def _material_colours(obj: Object, slot: int) -> tuple[Colour, Colour]:
    """Of the stroke and of the fill."""
    material = obj.material_slots[slot].material if slot < len(obj.material_slots) else None
    if material is None or material.grease_pencil is None:
        return INK, INK
    return tuple(material.grease_pencil.color), tuple(material.grease_pencil.fill_color)


def _mix_to_srgb(base: Colour, tint: Floats, opacity: float) -> tuple[float, float, float, float]:
    """`tint` is (4,): linear red, green and blue, and how much of that covers the base."""
    *base_rgb, alpha = base
    tint_rgb, cover = tint[:3], tint[3]
    linear = np.array(base_rgb) * (1 - cover) + tint_rgb * cover
    srgb = Color(linear.tolist()).from_scene_linear_to_srgb()
    return srgb.r, srgb.g, srgb.b, alpha * opacity


def scene_page() -> Document:
    return _page_of(_read_shown())


def animated_page(usual: DrawOn, explicit: Mapping[str, Any]) -> tuple[Document, list[Playback]]:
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
        axes = axes_facing(drawing_normal(strokes.positions))
        flat = strokes.positions @ axes.T * [1, 1, 0]
        return make_page(replace(strokes, positions=flat), shown.paints)
    size = (scene.render.resolution_x, scene.render.resolution_y)
    return make_page(_project(strokes, scene.camera, *size), shown.paints, size)


def _project(strokes: Strokes, camera: Object, width: int, height: int) -> Strokes:
    """Return those that are wholly before the camera, in pixels right of and below the picture's top left corner."""
    render = context().scene.render
    projection = camera.calc_matrix_camera(
        context().evaluated_depsgraph_get(),
        x=width,
        y=height,
        scale_x=render.pixel_aspect_x,
        scale_y=render.pixel_aspect_y,
    )
    world_to_clip = np.array(projection @ camera.matrix_world.normalized().inverted())
    homogeneous = np.column_stack([strokes.positions, np.ones(strokes.runs.total)]) @ world_to_clip.T
    clip_xyz, clip_w = homogeneous[:, :3], homogeneous[:, 3]
    depth = np.maximum(clip_w, _LEAST_DEPTH)
    positions = (clip_xyz / depth[:, None] + [1, -1, 0]) * [width / 2, height / 2, 0]
    horizontal_zoom = projection[0][0]
    radius = strokes.radius * horizontal_zoom * width / 2 / depth
    is_in_front = strokes.runs.min(clip_w) > _LEAST_DEPTH
    return replace(strokes, positions=positions, radius=radius).select(is_in_front)
