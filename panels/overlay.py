"""In the viewport: the order of the active rig's key-points, its speed profile, and what an open sketch will become."""

from typing import Literal, cast

import blf
import bpy
import gpu
import numpy as np
from bpy.types import Object
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader

from ..curve_stylize.arrays import Floats
from ..curve_stylize.scene.compat import Blender, context, present
from ..curve_stylize.scene.targets import rigs
from ..curve_stylize.scene.targets.rig_editing import speed_profile
from ..operators.handlers import sketch_preview

Colour = tuple[float, float, float, float]

_PREVIEW_BLUE = 0.1, 0.45, 1.0, 0.8
_ORANGE = 0.95, 0.5, 0.1
_PATH_COLOUR = (*_ORANGE, 0.45)
_AXES_COLOUR = (*_ORANGE, 0.5)
_PLOT_COLOUR = (*_ORANGE, 1.0)
_FONT = 0  # Blender's own

# In pixels at an interface scale of 1, chosen by eye.
_THIN = 1.0
_PREVIEW_WIDTH = 1.5
_PLOT_WIDTH = 2.0
_FONT_SIZE = 13
_NUMBER_GAP = 6
_TITLE_GAP = 8
_PLOT_CORNER = np.array([70, 50])
_PLOT_SIZE = np.array([300, 90])

_AXES = np.array([[0, 1], [0, 0], [1, 0]])
_SMALLEST_RANGE = 1e-9  # of an axis, for a pen that never moves

_handles: list[object] = []


def _interface_scale() -> float:
    return present(context().preferences.system).ui_scale


def _are_overlays_shown() -> bool:
    space = cast(bpy.types.SpaceView3D, context().space_data)
    return present(space.overlay).show_overlays


def _draw_lines(kind: Literal["LINES", "LINE_STRIP"], points: Blender, colour: Colour, width: float) -> None:
    """`points` are (n, 3)."""
    region = context().region
    shader: Blender = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", (region.width, region.height))
    shader.uniform_float("lineWidth", width * _interface_scale())
    shader.uniform_float("color", colour)
    batch_for_shader(shader, kind, {"pos": points}).draw(shader)


def _draw_polyline(pixels: Blender, colour: Colour, width: float) -> None:
    """`pixels` are (n, 2)."""
    _draw_lines("LINE_STRIP", [(x, y, 0) for x, y in pixels], colour, width)


def _draw_label(text: str, x: float, y: float) -> None:
    blf.position(_FONT, x, y, 0)
    blf.draw(_FONT, text)


def _draw_rig() -> None:
    rig = rigs.rig_of(context().object)
    if rig is None or not _are_overlays_shown() or not rig.visible_get():
        return
    gpu.state.blend_set("ALPHA")
    blf.size(_FONT, _FONT_SIZE * _interface_scale())
    blf.color(_FONT, *_PLOT_COLOUR)
    for keypoints in rigs.strokes_of(rig):
        _draw_order(keypoints)
    if context().scene.curve_stylize.show_speed and len(profile := speed_profile(rig)):
        _draw_speed(profile)
    gpu.state.blend_set("NONE")


def _draw_order(keypoints: list[Object]) -> None:
    """Number the key-points of one stroke, and join them unless any is behind the viewer."""
    region = context().region
    view = present(context().region_data)
    spots = [location_3d_to_region_2d(region, view, point.matrix_world.translation) for point in keypoints]
    if all(spots):
        is_closed = keypoints[0].get(rigs.CLOSED)
        _draw_polyline([*spots, spots[0]] if is_closed else spots, _PATH_COLOUR, _THIN)
    gap = _NUMBER_GAP * _interface_scale()
    for number, spot in enumerate(spots, 1):
        if spot:
            _draw_label(str(number), spot.x + gap, spot.y + gap)


def _draw_speed(profile: Floats) -> None:
    """`profile` is (n, 2): seconds and speed."""
    scale = _interface_scale()
    corner = _PLOT_CORNER * scale
    size = _PLOT_SIZE * scale
    _draw_polyline(corner + size * _AXES, _AXES_COLOUR, _THIN)
    _draw_polyline(
        corner + size * profile / np.maximum(profile.max(axis=0), _SMALLEST_RANGE), _PLOT_COLOUR, _PLOT_WIDTH
    )
    seconds, _ = profile[-1]
    left, _ = corner
    _, top = corner + size
    _draw_label(f"Speed over {seconds:.1f} s", left, top + _TITLE_GAP * scale)


def _draw_sketch_preview() -> None:
    if len(sketch_preview.segments) and _are_overlays_shown():
        gpu.state.blend_set("ALPHA")
        _draw_lines("LINES", sketch_preview.segments, _PREVIEW_BLUE, _PREVIEW_WIDTH)
        gpu.state.blend_set("NONE")


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw_rig, (), "WINDOW", "POST_PIXEL"))
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw_sketch_preview, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
