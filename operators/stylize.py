"""Stylize, Update and Revert."""

from functools import cache, partial
from typing import Any, cast

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Operator

from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender, Context, present
from ..curve_stylize.scene.data.drawings import Scope
from ..curve_stylize.scene.data.records import forget, record
from ..curve_stylize.scene.journal import at_the_end
from ..curve_stylize.scene.targets.request import Request, StrokeInfo, always
from ..curve_stylize.scene.tools import stylizing
from ..curve_stylize.scene.tools.reverted_pieces import note_pieces, restore_pieces
from ..curve_stylize.scene.tools.shown_looks import find_looks
from ..curve_stylize.scene.transaction import Steps, Transaction
from ..curve_stylize.settings.groups import DrawOn
from . import gallery, handlers, state
from .base import Job, chosen_objects, has_strokes
from .layouts import Remarks, draw_recipe
from .look_properties import shown_size
from .properties import changed_settings, copy_to_operator, explicit_settings, is_explicit, properties_of
from .selection import selected_looks

_OUTPUTS = [
    ("AUTO", "As Before", "Grease Pencil, unless the curve already has a curve as its result"),
    ("GREASE_PENCIL", "Grease Pencil", "A Grease Pencil object"),
    ("CURVE", "Curve", "A bevelled curve, with the width in its points' radii"),
]


def preset_property() -> Any:
    return StringProperty(
        name="Preset",
        description="A preset's name or .json file. Leave it empty to use the panel's settings",
        search=gallery.names,
        options={"SKIP_SAVE"},
    )


def _as_shown_property() -> Any:
    return BoolProperty(description="Go by the look that the panel shows", options={"HIDDEN", "SKIP_SAVE"})


def _given_preset(operator: Blender) -> str:
    """Empty if the operator only filled it in, for the redo panel to show."""
    return str(operator.preset) if is_explicit(operator, "preset") else ""


def _with_preset(operator: Blender, context: Context, before: Recipe) -> Recipe:
    """A script's preset is taken whole. One that the artist chooses in the redo panel keeps their size and seed."""
    if not (name := _given_preset(operator)):
        return before
    recipe = gallery.library().recipe(name)
    return state.keep_artists_own(context, before, recipe) if operator.as_shown else recipe


class _OnStrokes(Job):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return has_strokes(cls, context)

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        if hasattr(self, "size"):
            self.layout.prop(cast(Operator, self), "preset")
            draw_recipe(self.layout, cast(Operator, self), Remarks(size=shown_size(context)))
        header, body = self.layout.panel("scope", default_closed=hasattr(self, "size"))
        header.label(text="Scope")
        for name in ("scope", "keys", "coherent", "force", "output") if body else ():
            if hasattr(self, name):
                body.prop(self, name)


class CURVE_STYLIZE_OT_stylize(properties_of(Recipe, Scope), _OnStrokes, Operator):
    """Redraw the strokes in the look that the panel shows. Revert brings the originals back"""

    bl_idname = "curve_stylize.stylize"
    bl_label = "Stylize"
    preset: preset_property()
    as_shown: _as_shown_property()
    output: EnumProperty(
        name="Curves Become",
        description="The result's type, for Curve and Text objects",
        items=_OUTPUTS,
        options={"SKIP_SAVE"},
    )

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        holder = state.owner(context)
        before, name = self._starting_look(context)
        recipe = _with_preset(self, context, before).changed(**changed_settings(self, Recipe))
        name = _given_preset(self) or name
        copy_to_operator(self, recipe.values() | {"preset": name})
        request = Request(
            always(recipe),
            Scope(**explicit_settings(self, Scope)),
            as_curve=None if self.output == "AUTO" else self.output == "CURVE",
            timing=changed_settings(self, DrawOn),
        )
        yield from stylizing.redraw(chosen_objects(context), request, transaction)
        if transaction.changes and holder == context.scene:  # the panel follows what the redo panel did
            transaction.changes.append(partial(state.set_recipe, holder, recipe, name))
            transaction.changes.append(partial(state.forget_touched, holder))
            transaction.changes.append(partial(forget, holder, "problem"))
        elif transaction.changes and name:
            transaction.changes.append(partial(record, holder, preset=name))

    def _starting_look(self, context: Context) -> tuple[Recipe, str]:
        """Repeat Last means the look that was used last, which is the brush, whatever is selected now."""
        if self.as_shown and not present(self.options).is_repeat_last and selected_looks(context):
            return state.shown_look(context)
        holder = state.owner(context)
        read = state.recipe_for if _given_preset(self) else state.recipe_to_apply
        return read(holder), state.preset_name(holder)


class CURVE_STYLIZE_OT_update(properties_of(Recipe, Scope), _OnStrokes, Operator):
    """Redraw the strokes that are already stylized with the panel's settings. Plain strokes stay as they are"""

    bl_idname = "curve_stylize.update"
    bl_label = "Update"
    verb = "Updated"
    preset: preset_property()
    as_shown: _as_shown_property()
    from_panel: BoolProperty(
        description="Use the panel's settings, not each stroke's own. Of several looks, only what was set changes",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def _new_settings(self, context: Context, looks: list[Recipe]) -> dict[str, Any]:
        """Those that all strokes get from the brush. The panel's button needs none if the panel shows the strokes."""
        holder = state.owner(context)
        if not self.from_panel or _given_preset(self) or (self.as_shown and selected_looks(context)):
            return {}
        brush = state.recipe_to_apply(holder)
        if len(looks) > 1:
            return state.touched_settings(holder)
        return brush.values() | {"style": brush.style, "fill_style": brush.fill_style}

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        scope = Scope(**explicit_settings(self, Scope))
        looks = [look.recipe for look in find_looks(chosen_objects(context), scope)]
        changes = self._new_settings(context, looks) | changed_settings(self, Recipe)

        @cache
        def change(before: Recipe) -> Recipe:
            return _with_preset(self, context, before).changed(**changes)

        shown = change(looks[0] if looks else state.recipe_for(context.scene))
        name = _given_preset(self) or (state.name_of_look(context, shown) if self.as_shown else "")
        copy_to_operator(self, shown.values() | {"preset": name})

        def choose(stroke: StrokeInfo) -> Recipe | None:
            return stroke.present and change(stroke.present)

        request = Request(
            choose,
            scope,
            updating=True,
            timing=changed_settings(self, DrawOn),
            fallback=state.recipe_for(context.scene),
        )
        yield from stylizing.redraw(chosen_objects(context), request, transaction)
        if not (transaction.changes or transaction.skipped):
            transaction.notes.append("None of these strokes has been stylized. Click a look, or Stylize, first")


class CURVE_STYLIZE_OT_revert(properties_of(Scope), _OnStrokes, Operator):
    """Take the look off, and bring back the strokes as you drew them"""

    bl_idname = "curve_stylize.revert"
    bl_label = "Revert"
    verb = "Reverted"

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        objects = chosen_objects(context)
        yield from stylizing.revert(objects, Scope(**explicit_settings(self, Scope)), transaction)
        if transaction.changes:  # what the panel said of the look no longer holds
            transaction.changes.append(partial(forget, context.scene, "problem"))
        transaction.changes.append(partial(restore_pieces, note_pieces(objects)))
        transaction.changes.append(partial(at_the_end, handlers.live.forget))
