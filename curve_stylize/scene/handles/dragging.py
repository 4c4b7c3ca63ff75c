"""What dragging a handle does to the key-points, and to the rig's Shared Direction."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...calligraphy.ellipses import LONG, SHORT, square_axes, stretch_axes, turn_axes
from ...calligraphy.precisions import DEPTH, IN_PLANE
from ...geometry.vectors import as_complex, wrap_angles
from ...recipe import Recipe
from ..compat import context, present
from ..data.keyframes import find_curve
from ..data.objects import check_writable, select_only, set_selected
from ..journal import assign_item, atomic, refusals_as_errors
from ..schema import SHARED_TURN
from ..targets import rigs
from .channels import Channels
from .layout import Grip, Layout

_TURN_PATH = f'["{SHARED_TURN}"]'
_TURN_STEP = np.radians(15)  # when snapping
_LEAST_RATIO = 0.02  # of an axis to its length before the drag; one of no length would have no direction
_THINNEST = 1e-3  # of the ellipse in force: what an axis that was scaled to nothing is stretched from
_ASPECTS = 1.01, 10.0  # those of the setting, but above 1, where each Gaussian would jump to its own shape


class Drag:
    """From pressing on a handle to letting go. Each step is worked out afresh from how things were at the press."""

    def __init__(self, layout: Layout, grip: Grip, pointer: complex, extend: bool = False) -> None:
        """Select the key-point as a press would. With `extend`, the others stay selected."""
        handles = layout.handles
        check_writable(handles.rig)
        self._layout = layout
        self._grip = grip
        self._pressed_at = pointer
        self._extend = extend
        self._keypoint = handles.keypoints[grip.index]
        self._turn = 0.0
        is_group = grip.part == "centre" and (extend or handles.is_selected[grip.index])
        others = [handles.keypoints[index] for index in np.flatnonzero(handles.is_selected & is_group)]
        self._selection = {*others, self._keypoint}
        # One that is parented to another of them goes along by itself.
        moved = [each for each in self._selection if each.parent not in self._selection]
        self._channels = {keypoint: Channels(keypoint, handles.rig) for keypoint in moved}
        self._first_turn = rigs.read_turn(handles.rig)
        self._keys_turn = self.is_shared and bool(_is_auto_keying() or find_curve(handles.rig, _TURN_PATH))
        with atomic():
            select_only(*others, self._keypoint)

    @property
    def is_shared(self) -> bool:
        """Whether it changes the rig's Direction, and so every ellipse."""
        return self._layout.handles.recipe.tied and self._grip.part != "centre" and self._grip.axis == LONG

    def click(self) -> None:
        """End a press that never moved: select that centre alone, or the next in its spot, or toggle it."""
        handles = self._layout.handles
        index = self._grip.index
        if self._grip.part != "centre":
            return
        was_chosen = handles.is_active[index] and handles.is_selected[index]
        with atomic():
            if self._extend:
                set_selected(self._keypoint, not was_chosen, context().view_layer)
            elif was_chosen and len(self._selection) == 1:
                select_only(handles.keypoints[self._layout.next_underneath(index)])
            else:
                select_only(self._keypoint)

    def move_to(self, pointer: complex, snap: bool = False) -> None:
        """Follow the pointer. With `snap`, an ellipse turns in steps."""
        start, end = self._place_under(self._pressed_at), self._place_under(pointer)
        if start is None or end is None:
            return
        with atomic():
            if self._grip.part == "centre":
                for channels in self._channels.values():
                    channels.shift(end - start)
            else:
                self._reshape(start, end, snap)

    def _place_under(self, pointer: complex) -> Floats | None:
        """Return (3,): the place in the stroke's plane, or if that is edge on, in one that faces the view."""
        layout = self._layout
        index = self._grip.index
        normal = layout.handles.ellipses.planes[index, DEPTH]
        if not layout.is_facing[index]:
            normal = layout.view.direction_at(self._pressed_at)
        return layout.view.to_plane(pointer, layout.handles.centres[index], normal)

    def _reshape(self, start: Floats, end: Floats, snap: bool) -> None:
        """Turn and stretch the ellipse as the arm from its centre to `start` (3,) turns and stretches to `end` (3,)."""
        handles = self._layout.handles
        index, axis = self._grip.index, self._grip.axis
        arms = as_complex(
            (np.array([start, end]) - handles.centres[index]) @ handles.ellipses.planes[index, IN_PLANE].T
        )
        growth = arms[1] / arms[0]
        ratio = max(abs(growth), _LEAST_RATIO)
        self._turn += float(wrap_angles(np.angle(growth) - self._turn))  # it may go round more than half a turn
        in_force = handles.ellipses.in_force[index]
        turn = self._turn
        if snap:
            angle = np.angle(in_force[LONG])
            turn = np.round((angle + turn) / _TURN_STEP) * _TURN_STEP - angle

        recipe = handles.recipe
        lengths = np.abs(handles.ellipses.own[index])
        wanted = ratio * abs(in_force[axis])
        if self.is_shared:
            self._share(turn, ratio)
        if not recipe.tied:
            lengths[axis] = wanted
            self._set_ellipse(lengths, turn)
        elif recipe.tied_aspect == 1:
            # The solver lays the longer axis along the Direction, so one axis pushes the other rather than pass it.
            lengths = np.minimum(lengths, wanted) if axis == LONG else np.maximum(lengths, wanted)
            lengths[axis] = wanted
            self._set_ellipse(lengths, 0.0)
        elif axis == SHORT:
            self._set_ellipse(ratio * lengths, 0.0)

    def _share(self, turn: float, ratio: float) -> None:
        """Turn the rig's Direction by `turn` radians, and if Aspect is in use, lengthen every ellipse by `ratio`."""
        before = self._layout.handles.recipe
        aspect = before.tied_aspect
        if aspect > 1:
            aspect = float(np.clip(aspect * ratio**2, *_ASPECTS))  # the area stays, so the short axis shrinks too
        if self._keys_turn:  # Direction itself can't be keyed
            self._set_shared(before.changed(tied_aspect=aspect), self._first_turn + turn)
        else:
            angle = float(wrap_angles(np.array(before.tied_angle + turn)))
            self._set_shared(before.changed(tied_angle=angle, tied_aspect=aspect), self._first_turn)

    def _set_shared(self, recipe: Recipe, turn: float) -> None:
        """Draw the rig with this recipe, and with its Turn Direction at `turn` radians."""
        rig = self._layout.handles.rig
        if turn != rigs.read_turn(rig):
            assign_item(rig, SHARED_TURN, float(turn))
        rigs.update(rig, recipe)

    def _set_ellipse(self, lengths: Floats, turn: float) -> None:
        """Give the key-point's own ellipse semi-axes of `lengths` (2,), and turn it by `turn` radians."""
        keypoint = self._keypoint
        ellipses = self._layout.handles.ellipses
        index = self._grip.index
        plane, own = ellipses.planes[index], ellipses.own[index]
        frame = self._channels[keypoint].first_frame
        thinnest = _THINNEST * np.abs(ellipses.in_force[index]).min()
        if np.abs(own).min() < thinnest:  # nothing can't be stretched, so begin again from a small sphere
            frame = plane.T * thinnest / keypoint.empty_display_size
            own = own / np.abs(own) * thinnest
            lengths = np.maximum(lengths, thinnest)
        frame = turn_axes(square_axes(stretch_axes(frame, plane, own, lengths)), plane, turn)
        self._channels[keypoint].set_frame(frame)

    def cancel(self) -> None:
        """Put the key-points and the Direction back exactly as they were."""
        with atomic():
            for channels in self._channels.values():
                channels.restore()
            if self.is_shared:
                self._set_shared(self._layout.handles.recipe, self._first_turn)

    def finish(self) -> None:
        """Key what has changed, if Auto Keying is on."""
        if not _is_auto_keying():
            return
        _key_selection({name for channels in self._channels.values() for name in channels.list_changed()})
        rig = self._layout.handles.rig
        if rigs.read_turn(rig) != self._first_turn:
            _key_turn(rig)


def _is_auto_keying() -> bool:
    return present(context().scene.tool_settings).use_keyframe_insert_auto


def _key_selection(changed: set[str]) -> None:
    """Run Blender's own transforms with no movement, so that each of its keying options holds as for G, R and S."""
    plain: dict[str, Any] = {"use_proportional_edit": False, "snap": False}
    with refusals_as_errors():
        if "location" in changed:
            bpy.ops.transform.translate(value=(0, 0, 0), **plain)
        if any(name.startswith("rotation") for name in changed):
            bpy.ops.transform.rotate(value=0, **plain)
        if "scale" in changed:
            bpy.ops.transform.resize(value=(1, 1, 1), **plain)


def _key_turn(rig: Object) -> None:
    """Key the rig's Turn Direction, unless Auto Keying is set to add no such key."""
    curve = find_curve(rig, _TURN_PATH)
    scene = context().scene
    if curve is None and present(context().preferences.edit).use_keyframe_insert_available:
        return
    has_key = curve is not None and any(key.co.x == scene.frame_current for key in curve.keyframe_points)
    if has_key or present(scene.tool_settings).auto_keying_mode != "REPLACE_KEYS":
        with refusals_as_errors():
            rig.keyframe_insert(_TURN_PATH)
