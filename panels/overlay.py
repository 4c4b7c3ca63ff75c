"""In the viewport: the handles of rigs, the active rig's speed profile, and what an open sketch will become."""

from typing import cast

import bpy
import gpu
import numpy as np

from ..curve_stylize.arrays import Floats
from ..curve_stylize.geometry.vectors import as_complex
from ..curve_stylize.scene.compat import context, present
from ..curve_stylize.scene.targets import rigs
from ..curve_stylize.scene.targets.rig_editing import speed_profile
from ..operators.sketching import sketch_preview
from .rig_handles import draw_handles
from .shapes import draw_label, draw_polylines, draw_segments, interface_scale

_PREVIEW_BLUE = 0.1, 0.45, 1.0, 0.8
_ORANGE = 0.95, 0.5, 0.1
_AXES_COLOUR = (*_ORANGE, 0.5)
_PLOT_COLOUR = (*_ORANGE, 1.0)

# In pixels at an interface scale of 1, chosen by eye.
_THIN = 1.0
_PREVIEW_WIDTH = 1.5
_PLOT_WIDTH = 2.0
_FONT_SIZE = 13
_TITLE_GAP = 8
_PLOT_CORNER = np.array([70, 50])
_PLOT_SIZE = np.array([300, 90])

_AXES = np.array([[0, 1], [0, 0], [1, 0]])
_SMALLEST_RANGE = 1e-9  # of an axis, for a pen that never moves

_handles: list[object] = []


def _are_overlays_shown() -> bool:
    space = cast(bpy.types.SpaceView3D, context().space_data)
    return present(space.overlay).show_overlays


def _draw_rigs() -> None:
    if not _are_overlays_shown():
        return
    gpu.state.blend_set("ALPHA")
    draw_handles(context())
    rig = rigs.rig_of(context().object)
    if rig and rig.visible_get() and context().scene.curve_stylize.show_speed and len(profile := speed_profile(rig)):
        gpu.state.blend_set("ALPHA")  # writing a label switches it off
        _draw_speed(profile)
    gpu.state.blend_set("NONE")


def _draw_speed(profile: Floats) -> None:
    """`profile` is (n, 2): seconds and speed."""
    scale = interface_scale()
    corner = _PLOT_CORNER * scale
    size = _PLOT_SIZE * scale
    draw_polylines(as_complex(corner + size * _AXES), _AXES_COLOUR, _THIN)
    plot = corner + size * profile / np.maximum(profile.max(axis=0), _SMALLEST_RANGE)
    draw_polylines(as_complex(plot), _PLOT_COLOUR, _PLOT_WIDTH)
    seconds, _ = profile[-1]
    left, _ = corner
    _, top = corner + size
    draw_label(f"Speed over {seconds:.1f} s", complex(left, top + _TITLE_GAP * scale), _PLOT_COLOUR, _FONT_SIZE)


def _draw_sketch_preview() -> None:
    if len(sketch_preview.segments) and _are_overlays_shown():
        gpu.state.blend_set("ALPHA")
        draw_segments(sketch_preview.segments, _PREVIEW_BLUE, _PREVIEW_WIDTH)
        gpu.state.blend_set("NONE")


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw_rigs, (), "WINDOW", "POST_PIXEL"))
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw_sketch_preview, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
