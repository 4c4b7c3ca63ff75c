"""Work on a whole scene or file."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Object, Operator, OperatorProperties

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.rules import LEAVE, Rules, describe_unmatched, parse_rule
from ..curve_stylize.scene.compat import Context, blend
from ..curve_stylize.scene.data.drawings import Scope
from ..curve_stylize.scene.data.objects import active_layer
from ..curve_stylize.scene.journal import at_the_end, on_rollback
from ..curve_stylize.scene.originals import links
from ..curve_stylize.scene.tools.batch import batch
from ..curve_stylize.scene.tools.staging import Stage
from ..curve_stylize.scene.transaction import Steps, Transaction, describe_counts
from . import gallery, state
from .base import Job, Reporting, chosen_objects
from .properties import explicit_settings, properties_of, property_for
from .stylize import preset_property


class CURVE_STYLIZE_OT_batch(properties_of(Recipe), Job, Operator):
    """Stylize every key of many objects. Strokes get the preset of the first rule that matches them"""

    bl_idname = "curve_stylize.batch"
    bl_label = "Batch"
    preset: preset_property()
    target: EnumProperty(
        name="Objects",
        description="Which objects to stylize",
        items=[
            ("SCENE", "Scene", "Every object that renders"),
            ("COLLECTION", "Collection", "A collection's objects"),
            ("SELECTION", "Selection", "Selected objects"),
        ],
        options={"SKIP_SAVE"},
    )
    collection: StringProperty(
        name="Collection",
        description="The collection's name. Leave it empty for the active collection",
        options={"SKIP_SAVE"},
    )
    rules: StringProperty(
        description="Rules such as layer:Sky*=cloud, one a line, in place of the panel's",
        options={"HIDDEN", "SKIP_SAVE"},
    )
    force: property_for(Scope.declared()["force"], options={"SKIP_SAVE"})

    def draw(self, _context: Context) -> None:
        for name in ("target", "force"):
            self.layout.prop(self, name)

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        rules = self._chosen_rules(context)
        yield from batch(self._chosen_objects(context), rules, transaction, self.force)
        for sentence in describe_unmatched([rule.written for rule in rules.rules], rules.usage.rules):
            transaction.note(sentence)
        if transaction.changes:
            transaction.changes.append(partial(state.forget_touched, context.scene))

    def _chosen_rules(self, context: Context) -> Rules:
        given = [parse_rule(line) for line in self.rules.splitlines()]
        listed = [(rule.kind, rule.pattern, rule.preset) for rule in context.scene.curve_stylize.rules if rule.preset]
        changes = explicit_settings(self, Recipe)
        rules = Rules.of(given or listed, self.preset or LEAVE, gallery.library(), changes)
        rules = replace(rules, file=Path(blend().filepath) if blend().filepath else None)
        if self.preset:
            return rules
        recipe = state.recipe_to_apply(context.scene).changed(**changes)
        return replace(rules, otherwise=recipe, otherwise_name=state.preset_name(context.scene))

    def _chosen_objects(self, context: Context) -> Iterable[Object]:
        collection = blend().collections.get(self.collection) if self.collection else context.collection
        if collection is None:
            raise StylizeError(f"There is no collection called {self.collection!r}")
        context.view_layer.update()
        if self.collection or self.target == "COLLECTION":
            return collection.all_objects
        if self.target == "SCENE":
            return [*context.scene.objects, *Stage.of(context.scene)]  # with its background set
        return chosen_objects(context)


class CURVE_STYLIZE_OT_edit_rules(Reporting, Operator):
    """Add a rule for the active layer or object with the chosen preset, or remove one"""

    bl_idname = "curve_stylize.edit_rules"
    bl_label = "Add or Remove Rule"
    bl_options = {"UNDO", "INTERNAL"}
    remove: IntProperty(default=-1, options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        if properties.remove >= 0:
            return "Remove this rule"
        return "Add a rule that gives the active layer or object the chosen look"

    def run(self, context: Context) -> None:
        rules = context.scene.curve_stylize.rules
        if self.remove >= 0:
            at_the_end(partial(rules.remove, self.remove))
            return
        rule = rules.add()
        on_rollback(partial(rules.remove, len(rules) - 1))
        obj = context.object
        if layer := active_layer(obj):
            rule.kind = "layer"
            rule.pattern = layer.name
        else:
            rule.kind = "object"
            rule.pattern = obj.name if obj else "*"
        rule.preset = state.preset_name(context.scene)


class CURVE_STYLIZE_OT_remove_unused(Reporting, Operator):
    """Make the file smaller by removing the stored originals of strokes that have been deleted"""

    bl_idname = "curve_stylize.remove_unused"
    bl_label = "Remove Unused Originals"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Switch to Object Mode, where undo can bring them back")
        return bool(context.mode == "OBJECT")

    def run(self, _context: Context) -> str:
        return f"Removed {describe_counts(links.remove_unused(), 'unused block')}"
