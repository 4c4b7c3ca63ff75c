"""Making a sequence, and editing its list."""

from dataclasses import replace
from functools import partial
from typing import Any

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Operator

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import Context
from ..curve_stylize.scene.effects.step_records import ERASE
from ..curve_stylize.scene.sequences.steps import Step, find_steps, token_of
from ..curve_stylize.scene.tools import sequencing, step_editing
from ..curve_stylize.scene.transaction import Steps, Transaction, describe_counts
from . import state
from .activity import writing
from .base import Job, Reporting, chosen_objects, has_strokes, named_object
from .sequence_properties import DIRECTION, mirror_steps, sequence_of

_ACTIVE = -1


class CURVE_STYLIZE_OT_sequence(Job, Operator):
    """Have the selected drawings, texts and rigs draw one after another, in reading order. Click again to add more"""

    bl_idname = "curve_stylize.sequence"
    bl_label = "Sequence"
    verb = "Sequenced"
    advice = ". Play the timeline to see it"
    use_pen: BoolProperty(**DIRECTION["use_pen"], default=True, options={"SKIP_SAVE"})
    pen: StringProperty(**DIRECTION["pen"], options={"SKIP_SAVE", "HIDDEN"})
    use_camera: BoolProperty(**DIRECTION["use_camera"], options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        return has_strokes(cls, context) or bool(token_of(context.scene))

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        scene = context.scene
        given = {name: getattr(self, name) for name in DIRECTION if self.properties.is_property_set(name)}
        if "pen" in given:
            given["pen"] = named_object(self.pen)
        direction = replace(sequencing.Direction.of(scene), **given)
        self.use_pen = direction.use_pen  # so that the redo panel starts from what was used
        self.use_camera = direction.use_camera
        sequencing.add_pieces(scene, chosen_objects(context), state.usual_draw_on(context), direction, transaction)
        transaction.changes.append(partial(mirror_steps, scene))
        return iter(())


class _OnSequence(Reporting):
    @classmethod
    def poll(cls: Any, context: Context) -> bool:
        cls.poll_message_set("Select the pieces, and click Sequence first")
        return bool(token_of(context.scene))


class _OnStep(_OnSequence):
    """Subclasses implement `edit`, which returns the role of the piece's step that is to be active afterwards."""

    bl_options = {"UNDO"}
    step: IntProperty(
        name="Step",
        description="The step's place in the list, counted from 0. Use -1 for the active step",
        default=_ACTIVE,
        min=_ACTIVE,
        options={"SKIP_SAVE"},
    )

    def edit(self, context: Context, index: int, step: Step) -> str:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        scene = context.scene
        steps = find_steps(scene)
        index = sequence_of(scene).active if self.step == _ACTIVE else self.step
        if not 0 <= index < len(steps):
            raise StylizeError(f"There is no step {index}. The sequence has {describe_counts(len(steps), 'step')}")
        with writing():
            role = self.edit(context, index, steps[index])
            edited = find_steps(scene)
            mirror_steps(scene, step_editing.find_step(edited, steps[index].objects[0], role))
        if hurried := step_editing.find_hurried(scene, steps, edited):
            names = ", ".join(f"Erase {step.name}" if step.role == ERASE else step.name for step in hurried)
            self.report({"WARNING"}, f"Sped up to end before the next marker: {names}. Move that later to make room")


class CURVE_STYLIZE_OT_move_step(_OnStep, Operator):
    """Have this step play earlier or later"""

    bl_idname = "curve_stylize.move_step"
    bl_label = "Move Step"
    direction: EnumProperty(
        name="Direction",
        description="Which way to move the step in the list",
        items=[("UP", "Up", "Before the step above"), ("DOWN", "Down", "After the step below")],
    )

    def edit(self, context: Context, index: int, step: Step) -> str:
        step_editing.move_step(context.scene, index, -1 if self.direction == "UP" else 1)
        return step.role


class CURVE_STYLIZE_OT_erase_piece(_OnStep, Operator):
    """Add a step that erases this piece. Move it in the list, or give it a marker, to set when"""

    bl_idname = "curve_stylize.erase_piece"
    bl_label = "Erase Later"

    def edit(self, context: Context, index: int, step: Step) -> str:
        step_editing.add_erasure(context.scene, index)
        return ERASE


class CURVE_STYLIZE_OT_remove_step(_OnStep, Operator):
    """Take this step out of the sequence. Its piece is then there from the start, or is no longer erased"""

    bl_idname = "curve_stylize.remove_step"
    bl_label = "Remove Step"

    def edit(self, context: Context, index: int, step: Step) -> str:
        if step.role == ERASE:
            step_editing.remove_erasure(context.scene, index)
        else:
            sequencing.take_out(context.scene, [step])
        return step.role


class CURVE_STYLIZE_OT_cue_to_markers(_OnSequence, Operator):
    """Start each step at a timeline marker, in order. A marker that is named after a piece starts that piece"""

    bl_idname = "curve_stylize.cue_to_markers"
    bl_label = "Cue to Markers"

    def run(self, context: Context) -> str:
        with writing():
            count = step_editing.cue_to_markers(context.scene)
            mirror_steps(context.scene)
        return f"Cued {describe_counts(count, 'step')}. Drag a marker to retime the rest"


class CURVE_STYLIZE_OT_remove_sequence(_OnSequence, Operator):
    """Take away the sequence, with its pieces' draw-ons, its pen and its camera"""

    bl_idname = "curve_stylize.remove_sequence"
    bl_label = "Remove Sequence"

    def run(self, context: Context) -> None:
        with writing():
            sequencing.take_out(context.scene, find_steps(context.scene))
            mirror_steps(context.scene)
