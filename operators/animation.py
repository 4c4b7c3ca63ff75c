"""Draw-on and boil."""

from functools import partial
from typing import Any

from bpy.props import BoolProperty, StringProperty
from bpy.types import Operator

from ..curve_stylize.animation.boil import Boil
from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import Context
from ..curve_stylize.scene.data.objects import active_layer
from ..curve_stylize.scene.tools import animating, leaving_out, sequencing
from ..curve_stylize.scene.transaction import Steps, Transaction
from ..curve_stylize.settings.groups import DrawOn
from ..curve_stylize.settings.refusal import refuse_settings
from . import state
from .base import Job, chosen_objects, has_strokes, named_object, rig_or_active
from .layouts import DRAW_ON, draw_settings
from .properties import changed_settings, copy_to_operator, is_explicit, properties_of

_PLAY_IT = ". Play the timeline to see it"


class _AtOnce(Job):
    """For work that is planned without a pause."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        return has_strokes(cls, context)

    def plan_at_once(self, context: Context, transaction: Transaction) -> None:
        raise NotImplementedError

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        self.plan_at_once(context, transaction)
        return iter(())


class CURVE_STYLIZE_OT_animate(properties_of(DrawOn), _AtOnce, Operator):
    """Make the strokes draw themselves as the timeline plays. Click again after changing the Draw-On Settings"""

    bl_idname = "curve_stylize.animate"
    bl_label = "Animate"
    verb = "Animated"
    advice = _PLAY_IT
    use_pen: BoolProperty(
        name="Pen", description="Show a pen that moves along the line as it is drawn", options={"SKIP_SAVE"}
    )
    pen: StringProperty(
        name="Pen Object", description="The name of your own pen, whose origin follows the tip", options={"SKIP_SAVE"}
    )
    centre: StringProperty(
        name="From", description="The name of the object that the outward order starts at", options={"SKIP_SAVE"}
    )

    def draw(self, _context: Context) -> None:
        draw_settings(self.layout, self, (*DRAW_ON, "use_pen"))

    def plan_at_once(self, context: Context, transaction: Transaction) -> None:
        given = changed_settings(self, DrawOn)
        if not given.get("animate", True):
            refuse_settings(
                given, ["animate"], "Animate always adds a draw-on. To take a draw-on away, use Remove Draw-On"
            )
        request = animating.DrawOnRequest(state.usual_draw_on(context), given | self._given_extras())
        values = request.values_for(state.animated_object(context))
        animating.animate(chosen_objects(context), request, transaction)
        copy_to_operator(self, {name: values[name] for name in (*DrawOn.declared(), "use_pen")})

    def _given_extras(self) -> dict[str, Any]:
        extras = {name: named_object(getattr(self, name)) for name in ("pen", "centre") if getattr(self, name)}
        if is_explicit(self, "use_pen"):
            extras["use_pen"] = self.use_pen
        elif self.pen:
            extras["use_pen"] = True
        return extras


class CURVE_STYLIZE_OT_remove_animation(_AtOnce, Operator):
    """Take away the draw-on, its keys and its pen"""

    bl_idname = "curve_stylize.remove_animation"
    bl_label = "Remove Draw-On"
    verb = "Removed"

    def plan_at_once(self, context: Context, transaction: Transaction) -> None:
        animating.remove_animation(chosen_objects(context), transaction)
        transaction.changes.append(partial(sequencing.close_up, context.scene))


class CURVE_STYLIZE_OT_leave_out_layer(_AtOnce, Operator):
    """Choose whether this layer is drawn on, or is there from the start"""

    bl_idname = "curve_stylize.leave_out_layer"
    bl_label = "Leave Layer Out of Draw-On"
    verb = "Changed"
    layer: StringProperty(
        name="Layer", description="The layer's name. Leave it empty for the active layer", options={"SKIP_SAVE"}
    )
    leave_out: BoolProperty(
        name="Leave Out", description="Show the layer from the start", default=True, options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Make a Grease Pencil object active")
        return context.object is not None and context.object.type == "GREASEPENCIL"

    def plan_at_once(self, context: Context, transaction: Transaction) -> None:
        active = active_layer(context.object)
        if context.object is None or not (name := self.layer or (active and active.name)):
            raise StylizeError("There is no active layer. Select one first")
        transaction.changes.append(partial(leaving_out.leave_out, context.object, name, self.leave_out))
        transaction.done["layer"] += 1


class CURVE_STYLIZE_OT_flip_direction(_AtOnce, Operator):
    """Draw the selected strokes on from their other end"""

    bl_idname = "curve_stylize.flip_direction"
    bl_label = "Flip Draw-On Direction"
    verb = "Flipped"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select strokes in Edit Mode")
        return bool(context.mode == "EDIT_GREASE_PENCIL")

    def plan_at_once(self, context: Context, transaction: Transaction) -> None:
        animating.flip_selected(chosen_objects(context), transaction)


class CURVE_STYLIZE_OT_boil(properties_of(Boil), _AtOnce, Operator):
    """Make the lines shimmer as if traced again every few frames. No keys are added"""

    bl_idname = "curve_stylize.boil"
    bl_label = "Boil"
    verb = "Boiled"
    advice = _PLAY_IT

    def plan_at_once(self, context: Context, transaction: Transaction) -> None:
        given = changed_settings(self, Boil)
        animating.boil(chosen_objects(context), given, transaction)
        copy_to_operator(self, animating.boil_for(rig_or_active(context), given).values())


class CURVE_STYLIZE_OT_remove_boil(_AtOnce, Operator):
    """Make the lines hold still again"""

    bl_idname = "curve_stylize.remove_boil"
    bl_label = "Remove Boil"
    verb = "Removed"

    def plan_at_once(self, context: Context, transaction: Transaction) -> None:
        animating.remove_boil(chosen_objects(context), transaction)
