"""A rig's handles in the viewport: how they look, and the gizmo that takes a press on one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Gizmo, GizmoGroup

from ..curve_stylize.arrays import Complex2D
from ..curve_stylize.calligraphy.ellipses import LONG, SHORT
from ..curve_stylize.scene.compat import Blender, Context
from ..curve_stylize.scene.handles.layout import Grip, Layout, pick
from ..operators.handles import layouts_in_view
from .shapes import Colour, draw_label, draw_outlines, draw_polylines, fill_polygons, interface_scale, measure_label

# Middle tones, which show on black ink, on a white page and on the grey viewport alike.
_BLUE = 0.13, 0.56, 1.0
_ORANGE = 1.0, 0.5, 0.05
_PINK = 0.95, 0.25, 0.65  # for what changes every ellipse at once
_WHITE = 1.0, 1.0, 1.0, 1.0
_DARK = 0.05, 0.07, 0.12, 0.9
_PALE_BLUE = 0.62, 0.78, 0.95, 1.0

# In pixels at an interface scale of 1, chosen by eye.
_QUIET_RADIUS = 3.0
_DOT_RADIUS = 4.5
_TIP_RADIUS = 6.0
_RING = 1.4
_HOVER_GROWTH = 2.0
_THIN = 1.0
_BOLD = 1.8
_FONT_SIZE = 11
_BADGE_RADIUS = 7.5

_CIRCLE = np.exp(2j * np.pi * np.arange(16) / 16)
_DIAMOND = np.array([1, 1j, -1, -1j])
_MISS, _HIT = -1, 0  # what a gizmo answers when Blender asks what is under the pointer


@dataclass
class _Hover:
    """What the pointer is over."""

    region: int = 0
    pointer: complex = 0j
    grip: Grip | None = None


_hover = _Hover()


def draw_handles(context: Context) -> None:
    """Draw the handles of every rig in this viewport, with the one under the pointer lit."""
    layouts = layouts_in_view(context)
    for layout in layouts:
        if layout.handles.is_current:
            _draw_ellipses(layout)
            draw_polylines(layout.legs, (*_BLUE, 0.55), _THIN)
        _draw_centres(layout)
        _draw_tips(layout)
    is_hovering = _hover.grip and _hover.region == context.region.as_pointer() and not context.window.modal_operators
    if is_hovering and (hit := pick(layouts, _hover.pointer)):
        _draw_hover(*hit)
    for layout in layouts:
        if layout.handles.is_current:
            _draw_numbers(layout)


def _draw_ellipses(layout: Layout) -> None:
    handles = layout.handles
    is_drawn = np.isfinite(layout.rims[:, 0])
    is_plain = is_drawn & ~handles.is_selected
    draw_outlines(layout.rims[is_plain & ~handles.is_edited], (*_BLUE, 0.35), _THIN)
    for which, colour, width in (
        (is_plain & handles.is_edited, _BLUE, _THIN),
        (is_drawn & handles.is_selected, _ORANGE, _BOLD),
    ):
        fill_polygons(layout.rims[which], (*colour, 0.08))
        draw_outlines(layout.rims[which], (*colour, 0.95), width)


def _draw_marks(places: Complex2D, shape: Complex2D, radius: float, colour: Colour, edge: Colour = _WHITE) -> None:
    """Draw a shape (n,) at each of `places` (...). A light edge in a dark one shows against anything."""
    places = places[np.isfinite(places)][:, None]
    if not len(places):
        return
    scale = interface_scale()
    for reach, layer in ((radius + _THIN, _DARK), (radius, edge), (radius - _RING, colour)):
        corners = places + shape * reach * scale
        fill_polygons(corners, layer)
        draw_outlines(corners, layer, _THIN / 2)  # only lines are drawn with smooth edges


def _draw_centres(layout: Layout) -> None:
    handles = layout.handles
    is_plain = ~handles.is_selected
    quiet = (*_BLUE, 1.0) if handles.is_current else _PALE_BLUE
    _draw_marks(layout.centres[is_plain & ~handles.is_edited], _CIRCLE, _QUIET_RADIUS, quiet, _PALE_BLUE)
    radius = _QUIET_RADIUS if layout.is_crowded else _DOT_RADIUS
    _draw_marks(layout.centres[is_plain & handles.is_edited], _CIRCLE, radius, (*_BLUE, 1.0))
    _draw_marks(layout.centres[handles.is_selected], _CIRCLE, _DOT_RADIUS, (*_ORANGE, 1.0))


def _axis_colour(layout: Layout, axis: int) -> Colour:
    return (*(_PINK if layout.handles.recipe.tied and axis == LONG else _ORANGE), 1.0)


def _draw_tips(layout: Layout) -> None:
    for axis in (SHORT, LONG):
        draw_polylines(layout.tips[:, axis], _axis_colour(layout, axis), _THIN)
        _draw_marks(layout.tips[:, axis], _DIAMOND, _TIP_RADIUS, _axis_colour(layout, axis))


def _draw_hover(layout: Layout, grip: Grip) -> None:
    colour = _axis_colour(layout, grip.axis)
    if grip.part == "centre":
        _draw_marks(layout.centres[[grip.index]], _CIRCLE, _DOT_RADIUS + _HOVER_GROWTH, _PALE_BLUE)
    elif grip.part == "tip":
        _draw_marks(layout.tips[grip.index, grip.axis], _DIAMOND, _TIP_RADIUS + _HOVER_GROWTH, _WHITE, colour)
    else:
        draw_outlines(layout.rims[[grip.index]], colour, _BOLD + _THIN)


def _draw_numbers(layout: Layout) -> None:
    badges = np.array([place for _, place in layout.numbers], complex)[:, None]
    badges = badges + _CIRCLE * _BADGE_RADIUS * interface_scale()
    fill_polygons(badges, _DARK)
    draw_outlines(badges, (*_BLUE, 0.8), _THIN)
    for number, place in layout.numbers:
        draw_label(str(number), place - measure_label(str(number), _FONT_SIZE) / 2, _WHITE, _FONT_SIZE)


class CURVE_STYLIZE_GT_handle(Gizmo):
    """One gizmo stands for all the handles, since a rig may have thousands."""

    bl_idname = "CURVE_STYLIZE_GT_handle"

    def draw(self, _context: Any) -> None:
        """The overlay draws them, so that they still show during a drag, when Blender hides its gizmos."""

    def test_select(self, context: Blender, location: Blender) -> int:
        pointer = complex(*location)
        hit = pick(layouts_in_view(context), pointer)
        grip = hit[1] if hit else None
        if grip != _hover.grip:
            context.region.tag_redraw()
        _hover.region, _hover.pointer, _hover.grip = context.region.as_pointer(), pointer, grip
        return _HIT if hit else _MISS


class CURVE_STYLIZE_GGT_handles(GizmoGroup):
    bl_idname = "CURVE_STYLIZE_GGT_handles"
    bl_label = "Rig Handles"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"PERSISTENT"}

    @classmethod
    def poll(cls, context: Blender) -> bool:
        return bool(context.mode == "OBJECT")

    def setup(self, _context: Any) -> None:
        gizmo = self.gizmos.new(CURVE_STYLIZE_GT_handle.bl_idname)
        gizmo.target_set_operator("curve_stylize.drag_handle")
        gizmo.use_tooltip = False
