"""Stylize, Update and Revert."""

from functools import partial
from typing import Any, cast

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Operator

from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender, Context
from ..curve_stylize.scene.data.drawings import Scope
from ..curve_stylize.scene.data.records import record
from ..curve_stylize.scene.journal import at_the_end
from ..curve_stylize.scene.targets.request import Request, StrokeInfo, always
from ..curve_stylize.scene.tools import stylizing
from ..curve_stylize.scene.transaction import Steps, Transaction
from ..curve_stylize.settings.groups import DrawOn
from . import gallery, handlers, state
from .base import Job, chosen_objects, has_strokes
from .layouts import draw_recipe
from .properties import changed_settings, copy_to_operator, explicit_settings, properties_of

_OUTPUTS = [
    ("AUTO", "As Before", "Grease Pencil, unless the curve already has a curve as its result"),
    ("GREASE_PENCIL", "Grease Pencil", "A Grease Pencil object"),
    ("CURVE", "Curve", "A bevelled curve, with the width in its points' radii"),
]


def preset_property() -> Any:
    return StringProperty(
        name="Preset", description="A name or a .json file. Left empty, the panel's settings", options={"SKIP_SAVE"}
    )


def recipe_from(operator: Blender, context: Context) -> Recipe:
    base = gallery.library().recipe(operator.preset) if operator.preset else state.recipe_to_apply(state.owner(context))
    return base.changed(**explicit_settings(operator, Recipe))


class _OnStrokes(Job):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return has_strokes(cls, context)

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        if hasattr(self, "size"):
            draw_recipe(self.layout, cast(Operator, self))
        header, body = self.layout.panel("scope", default_closed=hasattr(self, "size"))
        header.label(text="Scope")
        for name in ("scope", "keys", "coherent", "force", "output") if body else ():
            if hasattr(self, name):
                body.prop(self, name)


class CURVE_STYLIZE_OT_stylize(properties_of(Recipe, Scope), _OnStrokes, Operator):
    """Redraw the strokes with the chosen preset. The originals are kept"""

    bl_idname = "curve_stylize.stylize"
    bl_label = "Stylize"
    preset: preset_property()
    output: EnumProperty(
        name="Curves Become",
        description="The result's type, for Curve and Text objects",
        items=_OUTPUTS,
        options={"SKIP_SAVE"},
    )

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        recipe = recipe_from(self, context)
        holder = state.owner(context)
        copy_to_operator(self, recipe.values())
        request = Request(
            always(recipe),
            Scope(**explicit_settings(self, Scope)),
            as_curve=None if self.output == "AUTO" else self.output == "CURVE",
            timing=changed_settings(self, DrawOn),
        )
        yield from stylizing.redraw(chosen_objects(context), request, transaction)
        if transaction.changes and holder == context.scene:  # the panel follows what the redo panel did
            transaction.changes.append(partial(state.set_recipe, holder, recipe, self.preset))
        elif transaction.changes and self.preset:
            transaction.changes.append(partial(record, holder, preset=self.preset))


class CURVE_STYLIZE_OT_update(properties_of(Recipe, Scope), _OnStrokes, Operator):
    """Redraw strokes that are already stylized, from their originals, with new settings"""

    bl_idname = "curve_stylize.update"
    bl_label = "Update"
    verb = "Updated"
    preset: preset_property()
    from_panel: BoolProperty(
        description="Use the panel's settings, not each stroke's own", options={"HIDDEN", "SKIP_SAVE"}
    )

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        recipe = recipe_from(self, context) if self.preset or self.from_panel else None
        changes = explicit_settings(self, Recipe)
        if recipe:
            copy_to_operator(self, recipe.values())

        def choose(stroke: StrokeInfo) -> Recipe | None:
            if stroke.present is None:
                return None
            return recipe or stroke.present.changed(**changes)

        request = Request(
            choose,
            Scope(**explicit_settings(self, Scope)),
            updating=True,
            timing=changed_settings(self, DrawOn),
            fallback=state.recipe_for(context.scene),
        )
        yield from stylizing.redraw(chosen_objects(context), request, transaction)
        if not (transaction.changes or transaction.skipped):
            transaction.notes.append("None of these strokes has been stylized")


class CURVE_STYLIZE_OT_revert(properties_of(Scope), _OnStrokes, Operator):
    """Bring back the original strokes"""

    bl_idname = "curve_stylize.revert"
    bl_label = "Revert"
    verb = "Reverted"

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        yield from stylizing.revert(chosen_objects(context), Scope(**explicit_settings(self, Scope)), transaction)
        transaction.changes.append(partial(at_the_end, handlers.live.forget))
