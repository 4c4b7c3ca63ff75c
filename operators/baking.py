"""Writing keys over a range of frames: baked drawings, and a vehicle's drive."""

from bpy.props import BoolProperty, IntProperty
from bpy.types import Event, Operator, OperatorProperties

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import Context, present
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
from .pending import finish_pending


class _OverFrames:
    start: IntProperty(name="Start Frame", description="The first frame to bake", options={"SKIP_SAVE"})
    end: IntProperty(name="End Frame", description="The last frame to bake", options={"SKIP_SAVE"})
    properties: OperatorProperties

    def frames(self, context: Context, step: int = 1) -> range:
        """An end that wasn't given is filled in."""
        start, end = _usual_frames(context)
        if not self.properties.is_property_set("start"):
            self.start = start
        if not self.properties.is_property_set("end"):
            self.end = end
        return range(self.start, max(self.end, self.start) + 1, step)


def _usual_frames(context: Context) -> tuple[int, int]:
    """The first and the last of the active object's draw-on. A boil goes on after that, and so takes the scene's."""
    obj = present(context.object)
    own = draw_on.frame_range(obj) if draw_on_of(obj) and not boil_of(obj) else None
    return own or (context.scene.frame_start, context.scene.frame_end)


class CURVE_STYLIZE_OT_bake(_OverFrames, Job, Operator):
    """Turn a draw-on, boil, Line Art or keyed rig into frame-by-frame drawings, in a new object"""

    bl_idname = "curve_stylize.bake"
    bl_label = "Bake to Drawings"
    verb = "Baked"
    step: IntProperty(
        name="Step",
        description="Frames from one drawing to the next: 1 for ones, 2 for twos",
        default=1,
        min=1,
        soft_max=4,
    )
    stylize: BoolProperty(
        name="Then Stylize", description="Redraw the baked drawings with the chosen preset", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a Grease Pencil object or a rig, in Object Mode")
        obj = rig_or_active(context)
        return bool(context.mode == "OBJECT" and obj and obj.type == "GREASEPENCIL" and obj.is_editable)

    def invoke(self, context: Context, _event: Event) -> set[str]:
        obj = present(rig_or_active(context))
        frames = self.frames(context)
        try:
            check_not_rendering()
            self._bytes_a_frame = baking.estimate_bytes(obj, frames) / len(frames)
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.stylize = any(modifier.type == "LINEART" for modifier in obj.modifiers)
        return set(context.window_manager.invoke_props_dialog(self))

    def execute(self, context: Context) -> set[str]:
        """From the dialog it runs in slices, as it would from a button."""
        is_from_dialog = hasattr(self, "_bytes_a_frame") and not present(self.options).is_repeat
        return Job.invoke(self, context, None) if is_from_dialog else Job.execute(self, context)

    def draw(self, context: Context) -> None:
        draw_settings(self.layout, self, ("start", "end", "step", "stylize"))
        count = len(range(self.start, max(self.end, self.start) + 1, self.step))
        if hasattr(self, "_bytes_a_frame"):
            megabytes = count * self._bytes_a_frame / 2**20
            self.layout.label(text=f"Up to {count:,} drawings, about {megabytes:,.1f} MB", icon="INFO")

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        finish_pending()
        recipe = state.recipe_to_apply(context.scene) if self.stylize else None
        return baking.bake(present(rig_or_active(context)), self.frames(context, self.step), transaction, recipe)


class CURVE_STYLIZE_OT_drive(_OverFrames, Reporting, Operator):
    """Animate the other selected object driving along the active object's line. Its front must face +Y"""

    bl_idname = "curve_stylize.drive"
    bl_label = "Drive Along Stroke"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a vehicle, and then the drawing or curve with its path")
        return bool(
            context.mode == "OBJECT"
            and len(context.selected_objects) == 2
            and context.object
            and context.object.type in stylizing.TYPES
        )

    def run(self, context: Context) -> None:
        vehicle = next(obj for obj in context.selected_objects if obj != context.object)
        driving.drive(vehicle, path_strokes(present(context.object)), self.frames(context))
