"""Learning styles, and keeping presets."""

from pathlib import Path

from bpy.props import BoolProperty, StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.library import learned_recipe, save
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender
from ..curve_stylize.scene.data.objects import select_only
from ..curve_stylize.scene.data.records import record, recorded
from ..curve_stylize.scene.targets.generated import new_drawing
from ..curve_stylize.scene.tools.picking import picked, required
from ..curve_stylize.style.editing import as_drawn, combined
from ..curve_stylize.style.examples import Example, Style
from ..curve_stylize.style.learning import learn
from . import gallery, state
from .base import Reporting, chosen_objects, has_strokes
from .properties import property_for


class _Named(Reporting):
    """Asks for a name first. Files aren't undone, so there is no redo panel."""

    bl_options = {"UNDO"}
    bl_property = "name"
    name: StringProperty(name="Name", options={"SKIP_SAVE"})

    def suggestion(self, _context: Blender) -> str:
        return gallery.library().free_name("My Style")

    def invoke(self, context: Blender, _event: Blender) -> set[str]:
        self.name = self.name or self.suggestion(context)
        return set(context.window_manager.invoke_props_dialog(self))

    def keep(self, context: Blender, recipe: Recipe, overwrite: bool = False) -> str:
        name = self.name or self.suggestion(context)
        gallery.library().add(name, recipe, overwrite=overwrite)
        state.set_recipe(state.owner(context), gallery.library().recipe(name), name)
        return f"{name} is in the gallery"


class CURVE_STYLIZE_OT_learn_style(_Named, Operator):
    """Make a style from the selected strokes, or in Draw Mode the last one, and any on a layer named Guides"""

    bl_idname = "curve_stylize.learn_style"
    bl_label = "Learn Style"
    reading: property_for(Style.declared()["reading"], options={"SKIP_SAVE"})
    absolute: property_for(Example.declared()["absolute"], options={"SKIP_SAVE"})
    upward: property_for(Style.declared()["upward"], options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Blender) -> bool:
        return has_strokes(cls, context)

    def suggestion(self, context: Blender) -> str:
        edited = recorded(context.object, "examples_of", "")
        return edited if gallery.library().is_own(edited) else gallery.library().free_name(edited or "My Style")

    def run(self, context: Blender) -> str:
        objects, options = chosen_objects(context), dict(recorded(context.object, "learned_as", {}))
        options = {
            name: getattr(self, name)
            if self.properties.is_property_set(name)
            else options.get(name, getattr(self, name))
            for name in ("reading", "absolute", "upward")
        }
        examples = required(picked(objects, originals=context.mode == "PAINT_GREASE_PENCIL"))
        style = learn(examples, picked(objects, guides=True), absolute=options["absolute"], reading=options["reading"])
        again = (self.name or self.suggestion(context)) == recorded(context.object, "examples_of")
        return self.keep(
            context, learned_recipe(style.changed(upward=options["upward"], proportion=0.055)), overwrite=again
        )


class CURVE_STYLIZE_OT_edit_style(Reporting, Operator):
    """Put the style's examples in the scene. Change them, then use Learn Style again"""

    bl_idname = "curve_stylize.edit_style"
    bl_label = "Edit Examples"

    def run(self, context: Blender) -> None:
        holder = state.owner(context)
        if (style := state.recipe_for(holder).style) is None:
            raise StylizeError("This preset has no pattern, and so no examples")
        examples, guides = as_drawn(style, 0.25)
        obj = new_drawing(f"{state.preset_name(holder)} Examples", {"Guides": guides, "Examples": examples})
        obj.data.layers["Guides"].opacity, obj.location = 0.3, context.scene.cursor.location
        learned_as = {"reading": style.reading, "absolute": style.examples[0].absolute, "upward": style.upward}
        record(obj, examples_of=state.preset_name(holder), learned_as=learned_as)
        select_only(obj)


class CURVE_STYLIZE_OT_combine_styles(_Named, Operator):
    """Make one style of two or three, each called up by a way of drawing"""

    bl_idname = "curve_stylize.combine_styles"
    bl_label = "Combine Styles"
    straight: StringProperty(name="Straight Lines", default="grass", search=gallery.names)
    curved: StringProperty(name="Curves", default="cloud", search=gallery.names)
    wiggly: StringProperty(name="Wiggles", default="water", search=gallery.names)

    def run(self, context: Blender) -> str:
        styles = (
            gallery.library().recipe(name).style if name else None for name in (self.straight, self.curved, self.wiggly)
        )
        return self.keep(context, learned_recipe(combined(*styles)))


class CURVE_STYLIZE_OT_save_preset(_Named, Operator):
    """Keep all the panel's settings as a preset of your own"""

    bl_idname = "curve_stylize.save_preset"
    bl_label = "Save Preset"
    overwrite: BoolProperty(name="Replace", description="Replace your preset of this name", options={"SKIP_SAVE"})

    def run(self, context: Blender) -> str:
        return self.keep(context, state.recipe_for(state.owner(context)), self.overwrite)


class _OnOwnPreset:
    @classmethod
    def poll(cls: Blender, context: Blender) -> bool:
        cls.poll_message_set("Choose one of your own presets")
        return gallery.library().is_own(state.preset_name(state.owner(context)))


class CURVE_STYLIZE_OT_rename_preset(_OnOwnPreset, _Named, Operator):
    """Give the chosen preset another name"""

    bl_idname = "curve_stylize.rename_preset"
    bl_label = "Rename Preset"

    def suggestion(self, context: Blender) -> str:
        return state.preset_name(state.owner(context))

    def run(self, context: Blender) -> None:
        gallery.library().rename(self.suggestion(context), self.name)
        record(state.owner(context), preset=self.name)


class CURVE_STYLIZE_OT_delete_preset(_OnOwnPreset, Reporting, Operator):
    """Take the chosen preset out of the gallery. Drawings that use it keep their own copy"""

    bl_idname = "curve_stylize.delete_preset"
    bl_label = "Delete Preset"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Blender, event: Blender) -> set[str]:
        return set(context.window_manager.invoke_confirm(self, event))

    def run(self, context: Blender) -> str:
        gallery.library().delete(state.preset_name(state.owner(context)))
        state.set_recipe(context.scene, gallery.library().recipe(state.DEFAULT_PRESET), state.DEFAULT_PRESET)
        return f"Moved to {gallery.library().folders[0] / 'deleted'}"


class CURVE_STYLIZE_OT_import_preset(Reporting, ImportHelper, Operator):
    """Add a preset file to the gallery"""

    bl_idname = "curve_stylize.import_preset"
    bl_label = "Import Preset"
    bl_options = {"UNDO"}
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def run(self, context: Blender) -> str:
        name = gallery.library().import_file(Path(self.filepath))
        state.set_recipe(context.scene, gallery.library().recipe(name), name)
        return f"{name} is in the gallery"


class CURVE_STYLIZE_OT_export_preset(Reporting, ExportHelper, Operator):
    """Write the panel's settings, with their style, to a file"""

    bl_idname = "curve_stylize.export_preset"
    bl_label = "Export Preset"
    bl_options = {"INTERNAL"}
    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def invoke(self, context: Blender, event: Blender) -> set[str]:
        self.filepath = f"{state.preset_name(state.owner(context))}.json"
        ExportHelper.invoke(self, context, event)
        return {"RUNNING_MODAL"}

    def run(self, context: Blender) -> str:
        save(state.recipe_for(state.owner(context)), self.filepath)
        return f"Wrote {self.filepath}"
