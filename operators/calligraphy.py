"""Calligraphy rigs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Event, Operator, OperatorProperties
from bpy_extras import view3d_utils
from mathutils import Vector

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.geometry.planes import FRONT
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender, Context, has_item, present
from ..curve_stylize.scene.data.objects import kind_of, select_only
from ..curve_stylize.scene.data.records import record
from ..curve_stylize.scene.journal import atomic
from ..curve_stylize.scene.schema import ORDER, TEXT
from ..curve_stylize.scene.targets import rig_building, rig_editing, rigs, texts
from ..curve_stylize.scene.tools import animating
from ..curve_stylize.scene.tools.picking import pick_strokes, require_strokes
from ..curve_stylize.scene.transaction import describe_counts
from ..curve_stylize.settings.refusal import require_hand
from . import gallery, state
from .activity import check_not_rendering
from .base import Reporting, chosen_objects, has_strokes, view_extent
from .properties import explicit_settings, property_for
from .stylize import preset_property

_STARTERS_A_VIEW = 5  # the view's extent over the size given to a new rig; chosen by eye
_SPACINGS_A_VIEW = 6  # the same for the usual distance between key-points that are placed by clicks
_FIT_TOLERANCE = 0.01  # tighter than a recipe's, since a rig is meant to keep the drawing's shape
_FINISHING_EVENTS = ("RET", "NUMPAD_ENTER", "ESC", "RIGHTMOUSE", "SPACE")
_NAVIGATING_EVENTS = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF")


def hand_recipe(operator: Blender, context: Context) -> tuple[Recipe, str]:
    """The operator's preset; else the panel's settings if they have a hand; else the brush. And its name."""
    name = state.preset_name(context.scene)
    recipe = None if operator.preset else state.recipe_to_apply(context.scene)
    if recipe is None or not recipe.hand:
        name = operator.preset or "brush"
        recipe = gallery.library().recipe(name)
    settings = explicit_settings(operator, Recipe)
    require_hand(settings)
    return recipe.changed(**{"hand": True} | settings), name


class CURVE_STYLIZE_OT_add_calligraphy(Reporting, Operator):
    """Add a stroke that you shape by dragging key-points. Selected empties become its key-points, in name order"""

    bl_idname = "curve_stylize.add_calligraphy"
    bl_label = "Add Calligraphy"
    preset: preset_property()

    def run(self, context: Context) -> None:
        recipe, name = hand_recipe(self, context)
        empties = [
            obj for obj in chosen_objects(context) if obj.type == "EMPTY" and obj.is_editable and not rigs.rig_of(obj)
        ]
        view = context.region_data
        if len(empties) > 1:
            rig = rig_building.adopt(empties)
        else:
            normal = np.array(view.view_matrix[2][:3]) if view else FRONT
            rig, _ = rig_building.starter(
                np.array(context.scene.cursor.location), normal, view_extent(context) / _STARTERS_A_VIEW
            )
        rigs.update(rig, recipe)
        record(rig, preset=name)
        select_only(rig)


class CURVE_STYLIZE_OT_place_key_points(Operator):
    """Click to place the key-points of a new stroke, in the active rig or in a new one"""

    bl_idname = "curve_stylize.place_key_points"
    bl_label = "Place Key-Points"
    bl_options = {"UNDO"}
    preset: preset_property()

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Use this in the 3D Viewport")
        return bool(context.area and context.area.type == "VIEW_3D")

    def invoke(self, context: Context, _event: Event) -> set[str]:
        rig = rigs.rig_of(context.object)
        # An undo in another window would leave a reference to the rig dangling, so it is found again at each click.
        self._rig_id = rig.session_uid if rig else None
        self._stroke = rig_building.next_stroke(rig) if rig else 0
        self._spacing = view_extent(context) / _SPACINGS_A_VIEW
        self._has_placed = False
        context.workspace.status_text_set("Click to place a key-point. Enter, Esc or right-click to finish")
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type == "LEFTMOUSE" and event.value == "PRESS":
            region = next(region for region in context.area.regions if region.type == "WINDOW")
            mouse = event.mouse_x - region.x, event.mouse_y - region.y
            try:
                self._place(
                    context, partial(view3d_utils.region_2d_to_location_3d, region, present(region.data), mouse)
                )
            except StylizeError as error:
                self.report({"ERROR"}, str(error))
                return self._finish(context)
        elif event.type in _FINISHING_EVENTS and event.value == "PRESS":
            return self._finish(context)
        navigating = event.type.startswith(_NAVIGATING_EVENTS)
        return {"PASS_THROUGH" if navigating else "RUNNING_MODAL"}

    def _place(self, context: Context, place_at: Callable[[Vector], Vector]) -> None:
        """`place_at` gives the place that was clicked, at the depth of a given point."""
        rig = next((obj for obj in context.scene.objects if obj.session_uid == self._rig_id), None)
        depth = rig.matrix_world.translation if rig else context.scene.cursor.location
        place = place_at(depth)
        check_not_rendering()
        with atomic():
            if rig is None:
                recipe, name = hand_recipe(self, context)
                rig = rig_editing.empty_rig(np.array(depth), self._spacing, recipe)
                record(rig, preset=name)
            rig_editing.extend(rig, self._stroke, np.array(place), self._spacing)
            select_only(rig)
        self._rig_id = rig.session_uid
        self._has_placed = True

    def _finish(self, context: Context) -> set[str]:
        self.cancel(context)
        return {"FINISHED" if self._has_placed else "CANCELLED"}

    def cancel(self, context: Context) -> None:
        context.workspace.status_text_set(None)
        context.window.cursor_modal_restore()


class CURVE_STYLIZE_OT_fit_gaussians(Reporting, Operator):
    """Turn the selected strokes, curves or text into a rig, which you reshape by dragging a few key-points"""

    bl_idname = "curve_stylize.fit_gaussians"
    bl_label = "Make Rig"
    preset: preset_property()
    tolerance: property_for(replace(Recipe.declared()["tolerance"], default=_FIT_TOLERANCE), options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        return has_strokes(cls, context)

    def run(self, context: Context) -> str:
        objects = chosen_objects(context)
        if len(objects) == 1 and kind_of(objects[0]) == TEXT:
            return f"Made {describe_counts(len(texts.to_rig(objects[0])), 'key-point')}"
        self.tolerance = self.tolerance  # marks it as given
        recipe, name = hand_recipe(self, context)
        rig, keypoints = rig_editing.fit_rig(objects, require_strokes(pick_strokes(objects, originals=True)), recipe)
        record(rig, preset=name)
        animating.hand_over_draw_on(rig)
        select_only(rig)
        return f"Made {describe_counts(len(keypoints), 'key-point')}"


class _OnRig(Reporting):
    @classmethod
    def poll(cls: Blender, context: Context) -> bool:
        cls.poll_message_set("Select a calligraphy rig, or one of its key-points")
        return bool(context.mode == "OBJECT" and (rig := rigs.rig_of(context.object)) and rig.is_editable)


class CURVE_STYLIZE_OT_edit_key_points(_OnRig, Operator):
    """Change which key-points there are, or their order"""

    bl_idname = "curve_stylize.edit_key_points"
    bl_label = "Edit Key-Points"
    action: EnumProperty(
        name="Action",
        description="What to do with the key-points",
        items=[(name, name.title(), tooltip) for name, tooltip in rig_editing.EDITS.items()],
    )

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        return rig_editing.EDITS[properties.action]

    def run(self, context: Context) -> None:
        rig = present(rigs.rig_of(context.object))
        keypoints = [obj for obj in chosen_objects(context) if has_item(obj, ORDER)]
        select_only(*rig_editing.edit(rig, keypoints, self.action))


class CURVE_STYLIZE_OT_variations(_OnRig, Operator):
    """Draw several slightly different versions of the rig, in a new object"""

    bl_idname = "curve_stylize.variations"
    bl_label = "Variations"
    count: IntProperty(name="Count", description="How many versions to draw", default=8, min=1, max=500, soft_max=50)
    amount: FloatProperty(
        name="Wobble", description="How much the versions differ", default=0.25, min=0, max=4, soft_max=1
    )
    seed: IntProperty(name="Seed", description="Change this number to get different versions", min=0)
    overlaid: BoolProperty(name="Overlaid", description="Draw them faintly on top of each other, not side by side")

    def run(self, context: Context) -> None:
        rig = present(rigs.rig_of(context.object))
        rig_editing.variations(rig, self.count, self.amount, self.seed, self.overlaid)
