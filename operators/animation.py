"""Draw-on and boil."""

from bpy.props import BoolProperty, StringProperty
from bpy.types import Operator

from ..curve_stylize.animation.boil import Boil
from ..curve_stylize.recipe import DrawOn
from ..curve_stylize.scene.compat import Blender
from ..curve_stylize.scene.effects import draw_on
from ..curve_stylize.scene.effects.boiling import add_boil, boil_of, remove_boil
from ..curve_stylize.scene.tools import stylizing
from ..curve_stylize.scene.transaction import Steps, Transaction
from . import state
from .base import Job, chosen_objects, has_strokes, named_object
from .layouts import DRAW_ON, draw_settings
from .properties import given, properties_of, show


class _AtOnce(Job):
    """For work that is quick, and has nothing to plan."""

    @classmethod
    def poll(cls, context: Blender) -> bool:
        return has_strokes(cls, context)

    def change(self, context: Blender, transaction: Transaction) -> None:
        raise NotImplementedError

    def plan(self, context: Blender, transaction: Transaction) -> Steps:
        self.change(context, transaction)
        return iter(())


def _drawings(context: Blender, transaction: Transaction) -> list[Blender]:
    objects = stylizing.subjects(chosen_objects(context), transaction)
    transaction.skip(
        "object", "not Grease Pencil; Stylize it first", sum(obj.type != "GREASEPENCIL" for obj in objects)
    )
    return [obj for obj in objects if obj.type == "GREASEPENCIL"]


class CURVE_STYLIZE_OT_animate(properties_of(DrawOn), _AtOnce, Operator):
    """Make the strokes draw themselves, with one keyframed progress value"""

    bl_idname = "curve_stylize.animate"
    bl_label = "Animate"
    verb, advice = "Animated", ". Play the timeline to see it"
    use_pen: BoolProperty(name="Pen", description="Have a pen follow the tip", options={"SKIP_SAVE"})
    pen: StringProperty(
        name="Pen Object", description="The name of your own pen, whose origin follows the tip", options={"SKIP_SAVE"}
    )
    centre: StringProperty(
        name="From", description="The name of the object that the outward order starts at", options={"SKIP_SAVE"}
    )

    def draw(self, _context: Blender) -> None:
        draw_settings(self.layout, self, (*DRAW_ON, "use_pen"))

    def change(self, context: Blender, transaction: Transaction) -> None:
        panel = context.scene.curve_stylize
        settings = DrawOn(**state.recipe_for(state.owner(context)).values(DrawOn)).changed(**given(self, DrawOn))
        use_pen = self.use_pen if self.properties.is_property_set("use_pen") else panel.use_pen or bool(self.pen)
        show(self, settings.values() | {"use_pen": use_pen})
        extras = draw_on.Extras(
            use_pen,
            (named_object(self.pen) or panel.pen) if use_pen else None,
            named_object(self.centre) or panel.centre,
        )
        objects = chosen_objects(context)
        stylizing.animate(objects, settings, extras, transaction)


class CURVE_STYLIZE_OT_remove_animation(_AtOnce, Operator):
    """Take away the draw-on, its keys and its pen"""

    bl_idname = "curve_stylize.remove_animation"
    bl_label = "Remove Draw-On"
    verb = "Removed"

    def change(self, context: Blender, transaction: Transaction) -> None:
        stylizing.remove_animation(chosen_objects(context), transaction)


class CURVE_STYLIZE_OT_flip_direction(_AtOnce, Operator):
    """Draw the selected strokes on from their other end"""

    bl_idname = "curve_stylize.flip_direction"
    bl_label = "Flip Draw-On Direction"
    verb = "Flipped"

    @classmethod
    def poll(cls, context: Blender) -> bool:
        cls.poll_message_set("Select strokes in Edit Mode")
        return bool(context.mode == "EDIT_GREASE_PENCIL")

    def change(self, context: Blender, transaction: Transaction) -> None:
        for obj in _drawings(context, transaction):
            draw_on.flip_selected(obj, transaction)


class CURVE_STYLIZE_OT_boil(properties_of(Boil), _AtOnce, Operator):
    """Make the lines shimmer as if traced again every few frames. No keys are added"""

    bl_idname = "curve_stylize.boil"
    bl_label = "Boil"
    verb, advice = "Boiled", ". Play the timeline to see it"

    def change(self, context: Blender, transaction: Transaction) -> None:
        changes = given(self, Boil)
        for obj in _drawings(context, transaction):
            boil = (boil_of(obj) or Boil()).changed(**changes)
            show(self, boil.values())
            transaction.done["stroke"] += add_boil(obj, boil)


class CURVE_STYLIZE_OT_remove_boil(_AtOnce, Operator):
    """Make the lines hold still again"""

    bl_idname = "curve_stylize.remove_boil"
    bl_label = "Remove Boil"
    verb = "Removed"

    def change(self, context: Blender, transaction: Transaction) -> None:
        transaction.done["boil"] += sum(map(remove_boil, _drawings(context, transaction)))
