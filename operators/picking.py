"""Pick Look and Select Same Look."""

from typing import cast

import numpy as np
from bpy.types import Event, Operator, Region, RegionView3D

from ..curve_stylize.arrays import Floats
from ..curve_stylize.errors import StylizeError
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender, Context, present
from ..curve_stylize.scene.data.drawings import Scope
from ..curve_stylize.scene.tools import look_picking
from ..curve_stylize.scene.tools.shown_looks import find_looks
from ..curve_stylize.scene.transaction import describe_counts
from . import state
from .base import Reporting, chosen_objects
from .selection import selected_looks

_NAVIGATING_EVENTS = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF")


class CURVE_STYLIZE_OT_pick_look(Reporting, Operator):
    """Click a stylized line to copy its look to the selection and to new strokes"""

    bl_idname = "curve_stylize.pick_look"
    bl_label = "Pick Look"
    bl_options = {"UNDO"}
    _picked: Recipe | None = None

    def invoke(self, context: Context, _event: Event) -> set[str]:
        context.window.cursor_modal_set("EYEDROPPER")
        context.workspace.status_text_set("Click a stylized line to take its look. Press Esc to stop")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type.startswith(_NAVIGATING_EVENTS):
            return {"PASS_THROUGH"}
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type != "LEFTMOUSE" or event.value != "PRESS":
            return {"RUNNING_MODAL"}
        try:
            self._picked = _find_look_under(context, event)
        except StylizeError as error:
            self.report({"WARNING"}, str(error))
            return {"RUNNING_MODAL"}
        self.cancel(context)
        return self.execute(context)

    def cancel(self, context: Context) -> None:
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)

    def run(self, context: Context) -> str:
        """With no click, as from a script, the brush takes the selection's look."""
        if self._picked:
            name = state.name_of_look(context, self._picked)
            state.take_look(context, self._picked, name)
        elif looks := find_looks(chosen_objects(context), Scope()):
            name = state.name_of_look(context, looks[0].recipe)
            state.set_recipe(context.scene, looks[0].recipe, name)
        else:
            raise StylizeError("Select a stylized stroke to take its look")
        return f"Picked {name}" if name else "Picked a look that is not in the gallery"


def _find_look_under(context: Context, event: Event) -> Recipe:
    areas = (area for area in present(context.window.screen).areas if area.type == "VIEW_3D")
    for region in (region for area in areas for region in area.regions if region.type == "WINDOW"):
        pointer = np.array([event.mouse_x - region.x, event.mouse_y - region.y], float)
        if 0 <= pointer[0] < region.width and 0 <= pointer[1] < region.height:
            visible = (obj for obj in context.view_layer.objects if obj.visible_get())
            if recipe := look_picking.find_look_at(pointer, _to_pixels(region), visible):
                return recipe
    raise StylizeError("There is no stylized line here")


def _to_pixels(region: Region) -> Floats:
    """Return (4, 4): the projection from the world to the region's pixels."""
    half_size = np.array([region.width, region.height]) / 2
    viewport = np.diag([*half_size, 1, 1])
    viewport[:2, 3] = half_size
    return viewport @ np.array(cast(RegionView3D, region.data).perspective_matrix, float)


class CURVE_STYLIZE_OT_select_same_look(Reporting, Operator):
    """Select everything else that has the same look: strokes in Edit Mode, or objects in Object Mode"""

    bl_idname = "curve_stylize.select_same_look"
    bl_label = "Select Same Look"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls: Blender, context: Context) -> bool:
        cls.poll_message_set("Select something stylized, in Object or Edit Mode")
        return context.mode in ("OBJECT", "EDIT_GREASE_PENCIL") and bool(selected_looks(context))

    def run(self, context: Context) -> str:
        recipes = [look.recipe for look in find_looks(chosen_objects(context), Scope())]
        if context.mode != "OBJECT":
            count = look_picking.select_strokes_with(recipes, present(context.object))
            return f"Selected {describe_counts(count, 'stroke')}"
        selectable = (obj for obj in context.view_layer.objects if obj.visible_get() and not obj.hide_select)
        found = look_picking.find_objects_with(recipes, selectable)
        for obj in found:
            obj.select_set(True)
        return f"Selected {describe_counts(len(found), 'object')}"
