"""In the viewport: the order of the active rig's key-points, its speed profile, and what an open sketch will become."""

import blf
import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader

from ..curve_stylize.scene.compat import Blender, context
from ..curve_stylize.scene.targets import rigs
from ..curve_stylize.scene.targets.rig_editing import speed_profile
from ..operators.handlers import sketch_preview

_PREVIEW_BLUE = 0.1, 0.45, 1.0, 0.8
_ORANGE = 0.95, 0.5, 0.1
_handles: list[Blender] = []


def _polyline(points: Blender, alpha: float, width: float) -> None:
    shader: Blender = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", (context().region.width, context().region.height))
    shader.uniform_float("lineWidth", width)
    shader.uniform_float("color", (*_ORANGE, alpha))
    batch_for_shader(shader, "LINE_STRIP", {"pos": [(x, y, 0) for x, y in points]}).draw(shader)


def _label(text: str, x: float, y: float) -> None:
    blf.position(0, x, y, 0)
    blf.draw(0, text)


def _draw() -> None:
    view, rig = context(), rigs.rig_of(context().object)
    if rig is None or not view.space_data.overlay.show_overlays or not rig.visible_get():
        return
    scale = view.preferences.system.ui_scale
    gpu.state.blend_set("ALPHA")
    blf.size(0, 13 * scale)
    blf.color(0, *_ORANGE, 1)
    for stroke in rigs.strokes_of(rig):
        spots = [
            location_3d_to_region_2d(view.region, view.region_data, key.matrix_world.translation) for key in stroke
        ]
        if all(spots):
            _polyline(spots + spots[: bool(stroke[0].get(rigs.CLOSED))], 0.45, scale)
        for number, spot in enumerate(spots, 1):
            if spot:
                _label(str(number), spot.x + 6 * scale, spot.y + 6 * scale)
    if view.scene.curve_stylize.show_speed and len(profile := speed_profile(rig)):
        corner, size = np.array([70, 50]) * scale, np.array([300, 90]) * scale
        _polyline(corner + size * [[0, 1], [0, 0], [1, 0]], 0.5, scale)
        _polyline(corner + size * profile / np.maximum(profile.max(axis=0), 1e-9), 1, 2 * scale)
        _label(f"Speed over {profile[-1, 0]:.1f} s", corner[0], corner[1] + size[1] + 8 * scale)
    gpu.state.blend_set("NONE")


def _draw_sketch_preview() -> None:
    view = context()
    if not (len(sketch_preview.segments) and view.space_data.overlay.show_overlays):
        return
    shader: Blender = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", (view.region.width, view.region.height))
    shader.uniform_float("lineWidth", 1.5 * view.preferences.system.ui_scale)
    shader.uniform_float("color", _PREVIEW_BLUE)
    gpu.state.blend_set("ALPHA")
    segments: Blender = sketch_preview.segments
    batch_for_shader(shader, "LINES", {"pos": segments}).draw(shader)
    gpu.state.blend_set("NONE")


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL"))
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw_sketch_preview, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
