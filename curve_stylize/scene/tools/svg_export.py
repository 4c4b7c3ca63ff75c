"""A scene's Grease Pencil as an SVG document, as the render shows it."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...drawing.nibs import centre_lines
from ...errors import StylizeError
from ...formats.svg.compositing import compose_page
from ...formats.svg.cutouts import cut_stacks
from ...formats.svg.document import SHAPE, Document
from ...formats.svg.smil import Playback
from ...formats.svg.stacks import ERASES, Sheet, Stack
from ...geometry.depth_order import measure_nearness, sort_back_to_front
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import are_finite
from ...settings.groups import DrawOn
from ...strokes import Strokes
from ..compat import context
from .svg_paint import paint_layer
from .svg_scene import ShownObject, ShownScene, read_scene
from .svg_timing import draw_ons_off, read_timings

_LEAST_DEPTH = 1e-6  # scene units before the camera; a stroke that comes nearer can't be projected, and is left out
_BLEND_MODES = {"REGULAR": "normal", "MULTIPLY": "multiply", "HARDLIGHT": "overlay"}  # as Blender's acts
_NEAREST_BLEND_MODES = {"ADD": "screen", "SUBTRACT": "difference", "DIVIDE": "color-dodge"}


@dataclass(frozen=True)
class Page:
    document: Document
    timings: list[Playback] | None
    """For each shape, if the page draws itself"""
    notes: list[str]
    """What the render shows and the page doesn't"""


def export_page(is_plot: bool, animation: DrawOn | None, explicit: Mapping[str, Any]) -> Page:
    """As the camera sees it, or square on if there is none. `explicit` settings override each object's draw-on."""
    with draw_ons_off() if animation else nullcontext():
        scene = read_scene()
    stacks = [(placed, _make_stack(placed, scene, is_plot)) for placed in scene.objects.values()]
    stacks = [(placed, stack) for placed, stack in stacks if _list_points(stack).size]
    _require_strokes([stack for _, stack in stacks])
    if scene.camera_matrix is None:
        axes = axes_facing(drawing_normal(np.concatenate([_list_points(stack) for _, stack in stacks])))
        size = None
    else:
        axes = scene.camera_matrix[:3, :3].T
        size = (context().scene.render.resolution_x, context().scene.render.resolution_y)
    to_viewer = axes[2]

    flat_stacks = []
    objects = []
    for placed, stack in _sort_objects(stacks, to_viewer):
        if placed.is_ordered_in_3d and not is_plot:
            stack = _order_in_depth(stack, to_viewer, placed, scene)
        stack = [replace(sheet, strokes=_flatten(sheet.strokes, axes, size, placed, scene)) for sheet in stack]
        flat_stacks.append(stack)
        objects.append(placed.original)
    flat_stacks = cut_stacks(flat_stacks, size) if is_plot else flat_stacks
    counts = [sum(sheet.starts_shape.sum() for sheet in stack) for stack in flat_stacks]
    owners = [obj for obj, count in zip(objects, counts, strict=True) for _ in range(count)]
    _require_strokes(flat_stacks)
    timings = read_timings(owners, animation, explicit) if animation else None
    notes = [f"The SVG doesn't show {what}: {', '.join(sorted(names))}" for what, names in sorted(scene.lost.items())]
    return Page(compose_page(flat_stacks, size), timings, notes)


def _require_strokes(stacks: list[Stack]) -> None:
    if not any(len(sheet.strokes) for stack in stacks for sheet in stack):
        raise StylizeError("The scene shows no Grease Pencil strokes")


def _list_points(stack: Stack) -> Floats:
    """Return (n, 3), of the sheets that show."""
    return np.concatenate([np.empty((0, 3)), *(sheet.strokes.positions for sheet in stack if sheet.opacity)])


def _make_stack(placed: ShownObject, scene: ShownScene, is_plot: bool) -> Stack:
    """In the world."""
    masking = {name for layer in placed.layers if layer.opacity for name in layer.masks}
    layers = [layer for layer in placed.layers if layer.opacity or layer.name in masking]
    stack = []
    for layer in layers:
        strokes = paint_layer(layer, placed.looks, is_plot)
        strokes = strokes.select(strokes.runs.count(~are_finite(strokes.positions)) == 0)
        strokes = centre_lines(strokes) if is_plot else strokes
        masks = tuple((index, layer.masks[mask.name]) for index, mask in enumerate(layers) if mask.name in layer.masks)
        blend_mode = (_BLEND_MODES | _NEAREST_BLEND_MODES)[layer.blend_mode]
        if layer.blend_mode in _NEAREST_BLEND_MODES:
            loss = f"the blend mode {layer.blend_mode.title()}, which became {blend_mode}"
            scene.lost[loss].add(placed.original.name)
        stack.append(Sheet(f"{placed.original.name}: {layer.name}", strokes, layer.opacity, blend_mode, masks))
    return stack


def _sort_objects(stacks: list[tuple[ShownObject, Stack]], to_viewer: Floats) -> list[tuple[ShownObject, Stack]]:
    """From back to front. Blender paints objects in the order of their origins, but nearer strokes still hide."""
    by_origin = sorted(stacks, key=lambda pair: pair[0].origin @ to_viewer)
    order = sort_back_to_front([_list_points(stack) for _, stack in by_origin], to_viewer)
    return sorted((by_origin[index] for index in order), key=lambda pair: pair[0].is_in_front)


def _order_in_depth(stack: Stack, to_viewer: Floats, placed: ShownObject, scene: ShownScene) -> Stack:
    """Sort whole shapes from back to front, across layers. Each run from one layer becomes a sheet."""
    if not all(sheet.is_plain and not sheet.strokes.stroke_data[ERASES].any() for sheet in stack):
        scene.lost["3D stroke order together with masks, holdouts or blending"].add(placed.original.name)
        return stack
    strokes = Strokes.join([sheet.strokes for sheet in stack])
    starts_shape = np.concatenate([sheet.starts_shape for sheet in stack])
    shapes = Runs(np.append(np.flatnonzero(starts_shape), len(strokes)))
    nearness = measure_nearness(strokes.positions, Runs(strokes.offsets[shapes.offsets]), to_viewer)
    order = np.argsort(shapes.repeat(nearness), kind="stable")
    strokes = strokes.with_stroke_data(**{SHAPE: shapes.run_index})
    sheet_index = Runs.of([len(sheet.strokes) for sheet in stack]).run_index
    runs = np.split(order, np.flatnonzero(np.diff(sheet_index[order])) + 1)
    return [replace(stack[sheet_index[run[0]]], strokes=strokes.select(run)) for run in runs]


def _flatten(
    strokes: Strokes, axes: Floats, size: tuple[int, int] | None, placed: ShownObject, scene: ShownScene
) -> Strokes:
    """With a camera, return those that it sees, in pixels right of and below the picture's top left corner."""
    if scene.world_to_clip is None or size is None:
        return replace(strokes, positions=strokes.positions @ axes.T * [1, 1, 0])
    width, height = size
    runs = strokes.runs
    homogeneous = np.column_stack([strokes.positions, np.ones(runs.total)]) @ scene.world_to_clip.T
    clip_xyz, clip_w = homogeneous[:, :3], homogeneous[:, 3]
    depth = np.maximum(clip_w, _LEAST_DEPTH)
    positions = (clip_xyz / depth[:, None] + [1, -1, 0]) * [width / 2, height / 2, 0]
    horizontal_zoom = scene.world_to_clip[0, :3] @ axes[0]
    radius = strokes.radius * abs(horizontal_zoom) * width / 2 / depth

    is_clipped = (runs.max(clip_xyz[:, 2] + clip_w) < 0) | (runs.min(clip_xyz[:, 2] - clip_w) > 0)
    is_in_front = runs.min(clip_w) > _LEAST_DEPTH
    if (~is_clipped & ~is_in_front).any():
        scene.lost["strokes that pass behind the camera"].add(placed.original.name)
    return replace(strokes, positions=positions, radius=radius).select(is_in_front & ~is_clipped)
