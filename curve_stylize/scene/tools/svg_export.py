"""A scene's Grease Pencil and filled art as an SVG document, as the render shows it."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...drawing.nibs import centre_lines
from ...errors import StylizeError
from ...formats.svg.clock import Playback
from ...formats.svg.compositing import compose_page
from ...formats.svg.cutouts import cut_stacks
from ...formats.svg.document import SHAPE, Document
from ...formats.svg.motion import Motion
from ...formats.svg.stacks import ERASES, Sheet, Stack
from ...formats.svg.writing import write_svg_text
from ...geometry.depth_order import measure_nearness, sort_back_to_front
from ...geometry.runs import Runs
from ...geometry.vectors import are_finite
from ...settings.groups import DrawOn
from ...strokes import Strokes
from ..compat import context, present
from ..data.conversion import Space
from .blend_files import finished_frame
from .keeping_up import catch_up
from .leaving_out import list_left_out
from .svg_art import read_paint_cells, with_cells
from .svg_film import Placement, follow
from .svg_paint import paint_layer
from .svg_reading import ShownScene, read_scene
from .svg_scene import ShownObject
from .svg_timing import draw_ons_off, list_played_frames, read_timings
from .svg_view import View

_VISIBLE_ERROR = 2.0  # pixels by which a moving object may miss its true shape before the report says so
_BLEND_MODES = {"REGULAR": "normal", "MULTIPLY": "multiply", "HARDLIGHT": "overlay"}  # as Blender's acts
_NEAREST_BLEND_MODES = {"ADD": "screen", "SUBTRACT": "difference", "DIVIDE": "color-dodge"}


@dataclass(frozen=True)
class Scope:
    """How much of the scene is exported."""

    objects: frozenset[Object] | None = None
    """Left out, all that render"""
    use_camera: bool = True
    frame: int | None = None
    """Whose drawings the page shows. Left out, the one on which they are finished"""
    played: range | None = None
    """The frames that the page plays, with the scene's own timing"""


@dataclass(frozen=True)
class Page:
    document: Document
    is_plot: bool
    timings: list[Playback | None] | None
    """For each shape, if the page draws itself"""
    notes: list[str]
    """What the render shows and the page doesn't"""

    def make_text(self) -> str:
        """Return it as SVG. This fills the document in, and so can be done only once."""
        return write_svg_text(self.document, self.document.strokes, self.is_plot, self.timings)


def export_page(
    is_plot: bool, animation: DrawOn | None, explicit: Mapping[str, Any], scope: Scope | None = None
) -> Page:
    """Return the scene as its camera sees it, or square on if it has none.

    `animation` makes every object draw itself, and serves those with no draw-on. `explicit` settings override theirs.
    """
    scope = scope or Scope()
    catch_up(list(context().scene.objects))
    played = list_played_frames(explicit) if animation and scope.played is None else scope.played
    frame = finished_frame() if scope.frame is None else scope.frame
    with nullcontext() if played is None else draw_ons_off():
        scene = read_scene(frame, played, scope.objects, scope.use_camera)
    in_world = {key: _make_stack(placed, scene, is_plot) for key, placed in scene.objects.items()}
    in_world = {key: stack for key, stack in in_world.items() if _list_points(stack).size}
    _require_strokes(in_world.values())
    view = View.of(scene, np.concatenate([_list_points(stack) for stack in in_world.values()]))

    keys = _sort_objects(in_world, scene, to_viewer=view.axes[2])
    stacks = [_lay_flat(in_world[key], view, scene.objects[key], scene, is_plot) for key in keys]
    motions = [_follow(key, in_world[key], view, scene) for key in keys] if view.size else []
    if is_plot:  # what moves may come into view from outside the page
        stacks = cut_stacks(stacks, None if any(motions) else view.size)
    _require_strokes(stacks)
    if view.size is None:
        view, stacks = view.fit(stacks)
        motions = [_follow(key, in_world[key], view, scene) for key in keys]
    stacks = [
        [replace(sheet, strokes=view.project_cells(sheet.strokes), motion=motion) for sheet in stack]
        for stack, motion in zip(stacks, motions, strict=True)
    ]

    timings = None
    if scene.film:
        owners = [scene.objects[key].original for key in keys]
        timings = _time_shapes(stacks, owners, read_timings(owners, scene.film, animation, explicit))
        if not (animation or any(timings) or any(motions)):
            raise StylizeError("Nothing in the SVG would draw itself. Select the art, and click Animate first")
    notes = [f"The SVG doesn't show {what}: {', '.join(sorted(names))}" for what, names in sorted(scene.lost.items())]
    return Page(compose_page(stacks, view.size), is_plot, timings, notes)


def _time_shapes(
    stacks: list[Stack], owners: list[Object], playbacks: Mapping[Object, Playback | None]
) -> list[Playback | None]:
    """Return the playback of each shape, in order. There is one of the `owners` for each stack."""
    timings = []
    for stack, owner in zip(stacks, owners, strict=True):
        for sheet in stack:
            timings += [playbacks[owner] if sheet.is_drawn_on else None] * int(sheet.starts_shape.sum())
    return timings


def _follow(key: Placement, stack: Stack, view: View, scene: ShownScene) -> Motion | None:
    """Return how a stack in the world moves over a page that draws itself, if it does."""
    if scene.film is None:
        return None
    placed = scene.objects[key]
    strokes = Strokes.join([sheet.strokes for sheet in stack if sheet.opacity])
    points = strokes.positions
    if np.ptp(points, axis=0).max() == 0:  # a lone dot still grows as the camera closes in
        points = points[0] + strokes.radius.max() * view.axes
    motion, error = follow(scene.film, key, placed.matrix, points, view.to_page, present(view.size))
    if error > _VISIBLE_ERROR:
        scene.lost["changes of perspective within an object"].add(placed.original.name)
    return motion


def _require_strokes(stacks: Iterable[Stack]) -> None:
    if not any(len(sheet.strokes) for stack in stacks for sheet in stack):
        raise StylizeError("The scene shows no Grease Pencil strokes, text or filled curves to export")


def _list_points(stack: Stack) -> Floats:
    """Return (n, 3), of the sheets that show."""
    return np.concatenate([np.empty((0, 3)), *(sheet.strokes.positions for sheet in stack if sheet.opacity)])


def _make_stack(placed: ShownObject, scene: ShownScene, is_plot: bool) -> Stack:
    """In the world."""
    if placed.solid:
        return [Sheet(placed.original.name, placed.solid.place(Space(placed.matrix)))]
    cells = read_paint_cells(placed.original) if scene.film else None
    left_out = list_left_out(placed.original)
    masking = {name for layer in placed.layers if layer.opacity for name in layer.masks}
    layers = [layer for layer in placed.layers if layer.opacity or layer.name in masking]
    stack = []
    for layer in layers:
        strokes = with_cells(paint_layer(layer, placed.looks, is_plot), layer.table, cells, layer.space)
        strokes = strokes.select(strokes.runs.count(~are_finite(strokes.positions)) == 0)
        strokes = centre_lines(strokes) if is_plot else strokes
        masks = tuple((index, layer.masks[mask.name]) for index, mask in enumerate(layers) if mask.name in layer.masks)
        blend_mode = (_BLEND_MODES | _NEAREST_BLEND_MODES)[layer.blend_mode]
        if layer.blend_mode in _NEAREST_BLEND_MODES:
            loss = f"the blend mode {layer.blend_mode.title()}, which became {blend_mode}"
            scene.lost[loss].add(placed.original.name)
        sheet = Sheet(f"{placed.original.name}: {layer.name}", strokes, layer.opacity, blend_mode, masks)
        stack.append(replace(sheet, is_drawn_on=layer.name not in left_out))
    return stack


def _sort_objects(stacks: dict[Placement, Stack], scene: ShownScene, to_viewer: Floats) -> list[Placement]:
    """From back to front. Blender paints objects in the order of their origins, but nearer strokes still hide."""
    by_origin = sorted(stacks, key=lambda key: scene.objects[key].matrix[:3, 3] @ to_viewer)
    order = sort_back_to_front([_list_points(stacks[key]) for key in by_origin], to_viewer)
    return sorted((by_origin[index] for index in order), key=lambda key: scene.objects[key].is_in_front)


def _lay_flat(stack: Stack, view: View, placed: ShownObject, scene: ShownScene, is_plot: bool) -> Stack:
    """Return a stack in the world as the view shows it."""
    if placed.is_ordered_in_3d and not is_plot:
        stack = _order_in_depth(stack, view.axes[2], placed, scene)
    if any(view.is_passed_by(sheet.strokes) for sheet in stack):
        scene.lost["strokes that pass behind the camera"].add(placed.original.name)
    return [replace(sheet, strokes=view.flatten(sheet.strokes)) for sheet in stack]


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
