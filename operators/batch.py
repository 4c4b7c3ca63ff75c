"""Work on a whole scene or file."""

from dataclasses import replace
from functools import partial

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Operator

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.rules import LEAVE, Rules, parse_rule
from ..curve_stylize.scene.compat import Blender, blend
from ..curve_stylize.scene.data.drawings import Scope
from ..curve_stylize.scene.journal import at_the_end, on_rollback
from ..curve_stylize.scene.originals import links
from ..curve_stylize.scene.tools.batch import batch
from ..curve_stylize.scene.transaction import Steps, Transaction, describe_counts
from . import gallery, state
from .base import Job, Reporting, chosen_objects
from .properties import explicit_settings, properties_of, property_for
from .stylize import preset_property


class CURVE_STYLIZE_OT_batch(properties_of(Recipe), Job, Operator):
    """Stylize every key of many objects, choosing presets by the rules"""

    bl_idname = "curve_stylize.batch"
    bl_label = "Batch"
    preset: preset_property()
    target: EnumProperty(
        name="Objects",
        items=[
            ("SCENE", "Scene", "Every visible object"),
            ("COLLECTION", "Collection", "A collection's objects"),
            ("SELECTION", "Selection", "Selected objects"),
        ],
        options={"SKIP_SAVE"},
    )
    collection: StringProperty(name="Collection", description="Left empty, the active one", options={"SKIP_SAVE"})
    rules: StringProperty(
        description="Rules such as layer:Sky*=cloud, one a line, in place of the panel's",
        options={"HIDDEN", "SKIP_SAVE"},
    )
    force: property_for(Scope.declared()["force"], options={"SKIP_SAVE"})

    def draw(self, _context: Blender) -> None:
        for name in ("target", "force"):
            self.layout.prop(self, name)

    def plan(self, context: Blender, transaction: Transaction) -> Steps:
        listed = [(rule.kind, rule.pattern, rule.preset) for rule in context.scene.curve_stylize.rules if rule.preset]
        rules = Rules.of(
            list(map(parse_rule, self.rules.splitlines())) or listed,
            self.preset or LEAVE,
            gallery.library(),
            explicit_settings(self, Recipe),
        )
        if not self.preset:
            rules = replace(
                rules, otherwise=state.recipe_to_apply(context.scene).changed(**explicit_settings(self, Recipe))
            )
        collection = blend().collections.get(self.collection) if self.collection else context.collection
        if collection is None:
            raise StylizeError(f"There is no collection called {self.collection!r}")
        context.view_layer.update()
        objects = {
            "SCENE": context.scene.objects,
            "COLLECTION": collection.all_objects,
            "SELECTION": chosen_objects(context),
        }
        return batch(objects["COLLECTION" if self.collection else self.target], rules, transaction, self.force)


class CURVE_STYLIZE_OT_edit_rules(Reporting, Operator):
    """Add a rule for the active layer or object with the chosen preset, or remove one"""

    bl_idname = "curve_stylize.edit_rules"
    bl_label = "Add or Remove Rule"
    bl_options = {"UNDO", "INTERNAL"}
    remove: IntProperty(default=-1, options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: Blender) -> None:
        rules, obj = context.scene.curve_stylize.rules, context.object
        if self.remove >= 0:
            at_the_end(partial(rules.remove, self.remove))
            return
        rule = rules.add()
        on_rollback(partial(rules.remove, len(rules) - 1))
        layer = obj and obj.type == "GREASEPENCIL" and obj.data.layers.active
        rule.kind, rule.pattern = ("layer", layer.name) if layer else ("object", obj.name if obj else "*")
        rule.preset = state.preset_name(context.scene)


class CURVE_STYLIZE_OT_remove_unused(Reporting, Operator):
    """Make the file smaller by removing stored originals that no stroke refers to any more"""

    bl_idname = "curve_stylize.remove_unused"
    bl_label = "Remove Unused Originals"

    @classmethod
    def poll(cls, context: Blender) -> bool:
        cls.poll_message_set("Switch to Object Mode, where undo can bring them back")
        return bool(context.mode == "OBJECT")

    def run(self, _context: Blender) -> str:
        return f"Removed {describe_counts(links.remove_unused(), 'unused block')}"
