"""Editing, combining and keeping presets."""

from pathlib import Path
from typing import cast

from bpy.props import BoolProperty, StringProperty
from bpy.types import Event, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..curve_stylize.formats.preset_folders import DELETED
from ..curve_stylize.library import Preset, learned_recipe, save
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender, Context
from ..curve_stylize.scene.data.objects import select_only
from ..curve_stylize.scene.data.records import record
from ..curve_stylize.scene.tools import examples
from ..curve_stylize.style.learning.editing import combined
from . import gallery, state
from .base import Reporting


def _shown_preset(operator: Blender, context: Context) -> Preset:
    """The panel's settings, with the description of the preset that they started from."""
    recipe, name = state.meant_look(operator, context)
    return Preset(recipe, gallery.library().description(name))


class Named(Reporting):
    """Asks for a name first. Files aren't undone, so there is no redo panel."""

    bl_options = {"UNDO"}
    bl_property = "name"
    name: StringProperty(name="Name", description="The name to show in the gallery", options={"SKIP_SAVE"})

    def suggestion(self, _context: Context) -> str:
        return gallery.library().free_name("My Style")

    def chosen_name(self, context: Context) -> str:
        return self.name or self.suggestion(context)

    def invoke(self, context: Context, _event: Event) -> set[str]:
        self.name = self.chosen_name(context)
        return set(context.window_manager.invoke_props_dialog(cast(Operator, self)))

    def keep(self, context: Context, recipe: Recipe, description: str = "", overwrite: bool = False) -> str:
        """Add a preset to the gallery, and choose it."""
        name = self.chosen_name(context)
        library = gallery.library()
        is_replacement = overwrite and library.is_own(name)
        library.add(name, recipe, description, overwrite)
        state.set_recipe(state.owner(context), recipe, name)
        if is_replacement:
            return f"{name} is in the gallery. The one that it replaces is in {library.folders[0] / DELETED}"
        return f"{name} is in the gallery"


class CURVE_STYLIZE_OT_edit_style(Reporting, Operator):
    """Put the style's examples in the scene. Change them, then use Learn Style again"""

    bl_idname = "curve_stylize.edit_style"
    bl_label = "Edit Examples"

    def run(self, context: Context) -> None:
        _, name = state.meant_look(self, context)
        select_only(examples.add_examples(name or "My Style", _shown_preset(self, context)))


class CURVE_STYLIZE_OT_combine_styles(Named, Operator):
    """Make one look that uses different styles for straight, curved and wiggly lines"""

    bl_idname = "curve_stylize.combine_styles"
    bl_label = "Combine Styles"
    straight: StringProperty(
        name="Straight Lines",
        description="The style for lines that you draw straight",
        default="grass",
        search=gallery.names,
    )
    curved: StringProperty(
        name="Curves", description="The style for lines that you draw curved", default="cloud", search=gallery.names
    )
    wiggly: StringProperty(
        name="Wiggles", description="The style for lines that you draw wiggly", default="water", search=gallery.names
    )

    def run(self, context: Context) -> str:
        names = self.straight, self.curved, self.wiggly
        styles = [gallery.library().recipe(name).style if name else None for name in names]
        return self.keep(context, learned_recipe(combined(*styles)))


class CURVE_STYLIZE_OT_save_preset(Named, Operator):
    """Keep all the panel's settings as a preset of your own"""

    bl_idname = "curve_stylize.save_preset"
    bl_label = "Save Preset"
    overwrite: BoolProperty(name="Replace", description="Replace your preset of this name", options={"SKIP_SAVE"})

    def run(self, context: Context) -> str:
        description = gallery.library().description(self.chosen_name(context))  # of the one that is replaced
        return self.keep(context, _shown_preset(self, context).recipe, description, self.overwrite)


class _OnOwnPreset:
    @classmethod
    def poll(cls: Blender, context: Context) -> bool:
        cls.poll_message_set("Choose one of your own presets")
        _, shown = state.shown_look(context)
        return any(map(gallery.library().is_own, (shown, state.preset_name(state.owner(context)))))

    def preset_meant(self, context: Context) -> str:
        _, name = state.meant_look(self, context)
        return name


class CURVE_STYLIZE_OT_rename_preset(_OnOwnPreset, Named, Operator):
    """Give the chosen preset another name"""

    bl_idname = "curve_stylize.rename_preset"
    bl_label = "Rename Preset"

    def suggestion(self, context: Context) -> str:
        return self.preset_meant(context)

    def run(self, context: Context) -> None:
        old_name = self.suggestion(context)
        gallery.library().rename(old_name, self.name)
        examples.follow_rename(old_name, self.name)
        if state.preset_name(state.owner(context)) == old_name:
            record(state.owner(context), preset=self.name)


class CURVE_STYLIZE_OT_delete_preset(_OnOwnPreset, Reporting, Operator):
    """Take the chosen preset out of the gallery. Drawings that use it keep their own copy"""

    bl_idname = "curve_stylize.delete_preset"
    bl_label = "Delete Preset"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        return set(context.window_manager.invoke_confirm(self, event))

    def run(self, context: Context) -> str:
        path = gallery.library().delete(self.preset_meant(context))
        state.set_recipe(context.scene, gallery.library().recipe(state.DEFAULT_PRESET), state.DEFAULT_PRESET)
        return f"Moved to {path.parent}"


class CURVE_STYLIZE_OT_import_preset(Reporting, ImportHelper, Operator):
    """Add a preset file to the gallery"""

    bl_idname = "curve_stylize.import_preset"
    bl_label = "Import Preset"
    bl_options = {"UNDO"}
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def run(self, context: Context) -> str:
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

    def invoke(self, context: Context, event: Event) -> set[str]:
        _, name = state.meant_look(self, context)
        self.filepath = f"{name or 'My Style'}.json"
        ExportHelper.invoke(self, context, event)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> str:
        preset = _shown_preset(self, context)
        save(preset.recipe, self.filepath, preset.description)
        return f"Wrote {self.filepath}"
