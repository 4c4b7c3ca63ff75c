"""A scene's Grease Pencil as an SVG document."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Color

from ...arrays import Bools, Floats
from ...errors import StylizeError
from ...formats.svg.document import SHAPE, Document
from ...formats.svg.pages import Paint, make_page
from ...formats.svg.smil import PEN_TIMES, Playback
from ...geometry.planes import TOP, axes_facing, drawing_normal
from ...settings.groups import DrawOn
from ...strokes import NORMAL, OPACITY, Strokes
from ..compat import Layer, context, present
from ..data.attribute_table import AttributeTable
from ..data.conversion import Space, to_strokes
from ..data.materials import INK, Colour, paints
from ..data.objects import grease_pencil_of
from ..data.tables import read_table
from ..schema import TIME, TIME_END
from .svg_timing import draw_ons_off, read_timings

_LEAST_DEPTH = 1e-6  # scene units before the camera; a stroke that comes nearer can't be projected, and is left out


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
