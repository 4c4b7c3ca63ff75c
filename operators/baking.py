"""Writing keys over a range of frames: baked drawings, and a vehicle's drive."""

from bpy.props import BoolProperty, IntProperty
from bpy.types import Operator

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import Blender
from ..curve_stylize.scene.effects import draw_on
from ..curve_stylize.scene.effects.boiling import boil_of
from ..curve_stylize.scene.effects.upkeep import draw_on_of
from ..curve_stylize.scene.targets.texts import path_strokes
from ..curve_stylize.scene.tools import baking, driving, stylizing
from ..curve_stylize.scene.transaction import Steps, Transaction
from . import state
from .activity import check_not_rendering
from .base import Job, Reporting, rig_or_active
from .layouts import draw_settings


class _OverFrames:
    start: IntProperty(name="Start Frame", description="The first frame", options={"SKIP_SAVE"})
    end: IntProperty(name="End Frame", description="The last frame", options={"SKIP_SAVE"})
    properties: Blender

    def frames(self, context: Blender, step: int = 1) -> range:
        usual = (
            draw_on.frame_range(context.object) if draw_on_of(context.object) and not boil_of(context.object) else None
        )
        for name, frame in zip(
            ("start", "end"), usual or (context.scene.frame_start, context.scene.frame_end), strict=True
        ):
            if not self.properties.is_property_set(name):
                setattr(self, name, frame)
        return range(self.start, max(self.end, self.start) + 1, step)


class CURVE_STYLIZE_OT_bake(_OverFrames, Job, Operator):
    """Write a draw-on, boil, Line Art or a keyframed rig as ordinary drawings, in a new object"""

    bl_idname = "curve_stylize.bake"
    bl_label = "Bake to Drawings"
    verb = "Baked"
    step: IntProperty(name="Step", description="1 for ones, 2 for twos", default=1, min=1, soft_max=4)
    stylize: BoolProperty(
        name="Then Stylize", description="Redraw the baked drawings with the chosen preset", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: Blender) -> bool:
        cls.poll_message_set("Select a Grease Pencil object or a rig, in Object Mode")
        obj = rig_or_active(context)
        return bool(context.mode == "OBJECT" and obj and obj.type == "GREASEPENCIL" and obj.is_editable)

    def invoke(self, context: Blender, _event: Blender) -> set[str]:
        obj, frames = rig_or_active(context), self.frames(context)
        try:
            check_not_rendering()
            self._bytes_a_frame = baking.estimate_bytes(obj, frames) / len(frames)
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.stylize = any(modifier.type == "LINEART" for modifier in obj.modifiers)
        return set(context.window_manager.invoke_props_dialog(self))

    def execute(self, context: Blender) -> set[str]:
        asked = hasattr(self, "_bytes_a_frame") and not self.options.is_repeat
        return Job.invoke(self, context, None) if asked else Job.execute(self, context)

    def draw(self, context: Blender) -> None:
        draw_settings(self.layout, self, ("start", "end", "step", "stylize"))
        count = len(range(self.start, max(self.end, self.start) + 1, self.step))
        if hasattr(self, "_bytes_a_frame"):
            self.layout.label(
                text=f"Up to {count:,} drawings, about {count * self._bytes_a_frame / 2**20:,.1f} MB", icon="INFO"
            )

    def plan(self, context: Blender, transaction: Transaction) -> Steps:
        recipe = state.recipe_to_apply(context.scene) if self.stylize else None
        return baking.bake(rig_or_active(context), self.frames(context, self.step), transaction, recipe)


class CURVE_STYLIZE_OT_drive(_OverFrames, Reporting, Operator):
    """Key the other selected object to drive along the active one's stroke, nose along +Y, reversing as it must"""

    bl_idname = "curve_stylize.drive"
    bl_label = "Drive Along Stroke"

    @classmethod
    def poll(cls, context: Blender) -> bool:
        cls.poll_message_set("Select a vehicle, and then the drawing or curve with its path")
        return bool(
            context.mode == "OBJECT"
            and len(context.selected_objects) == 2
            and context.object
            and context.object.type in stylizing.TYPES
        )

    def run(self, context: Blender) -> None:
        vehicle = next(obj for obj in context.selected_objects if obj != context.object)
        driving.drive(vehicle, path_strokes(context.object), self.frames(context))
