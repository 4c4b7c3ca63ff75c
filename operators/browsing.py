"""Going through the gallery, and choosing a look or one part of it."""

from dataclasses import dataclass

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Event, Operator

from ..curve_stylize.catalogue import Catalogue
from ..curve_stylize.mixing import NONE, PARTS, parts_of
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender, Context
from ..curve_stylize.scene.data.records import read_record
from . import gallery, state
from .base import Reporting, redraw_areas

PAGE = 12
"""The most tiles that are shown at once. A short sidebar shows fewer."""
WHOLE = "WHOLE"
"""In place of a part: the whole look."""
_ALL_PARTS = "PARTS"


@dataclass
class Place:
    """Where the gallery is open. That is not worth saving, and undo must leave it alone."""

    group: str = ""
    page: int = 0
    page_size: int = PAGE
    preset: str = ""
    """The panel's, when the gallery last looked"""


_place = Place()


def open_place(presets: Catalogue, preset: str, page_size: int = PAGE) -> Place:
    """The gallery stays where the artist has put it, until something else changes the panel's preset."""
    entry = presets.entries.get(preset)
    if entry and preset != _place.preset:
        _place.group = entry.group
    if entry and entry.group == _place.group and (preset, page_size) != (_place.preset, _place.page_size):
        _place.page = presets.groups[entry.group].index(entry) // page_size
    _place.preset = preset
    _place.page_size = page_size
    if _place.group not in presets.groups:
        _place.group = next(iter(presets.groups))
    _place.page = min(_place.page, count_pages(presets, _place.group, page_size) - 1)
    return _place


def count_pages(presets: Catalogue, group: str, page_size: int = PAGE) -> int:
    return -(-len(presets.groups[group]) // page_size)


def choose_preset(context: Context, name: str, keeps_clean_up: bool = True) -> None:
    recipe = gallery.library().recipe(name)
    state.choose_look(context, lambda _before: recipe, name, keeps_clean_up)


def choose_part(context: Context, name: str, part: str = "") -> None:
    """Take one part of the preset, or else all that it has. The look goes by the name of its first part's preset."""
    library = gallery.library()

    def change(recipe: Recipe) -> Recipe:
        return library.mix(recipe, name, part)

    recipe, old_name = state.shown_look(context)
    presets = gallery.catalogue()
    mixed = change(recipe)
    is_plain = not parts_of(mixed) and not presets.is_made_from(mixed, old_name)
    new_name = state.DEFAULT_PRESET if is_plain else next(iter(presets.presets_in(mixed, old_name)), old_name)
    state.choose_look(context, change, new_name)
    _place.preset = new_name


class CURVE_STYLIZE_OT_choose_look(Reporting, Operator):
    """Take a preset's look, or a part of it. The size and seed that you set are kept"""

    bl_idname = "curve_stylize.choose_look"
    bl_label = "Choose Look"
    bl_options = {"UNDO", "INTERNAL"}
    preset: StringProperty(
        name="Preset", description="The preset's name, or none to remove a part of the look", options={"SKIP_SAVE"}
    )
    part: EnumProperty(
        name="Part",
        description="How much of the preset to take",
        items=[
            (WHOLE, "Whole Look", "Replace the look"),
            (_ALL_PARTS, "Its Parts", "Take the parts that the preset has, and keep the others"),
            *((name, name.title(), part.description) for name, part in PARTS.items()),
        ],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: Blender, properties: Blender) -> str:
        if properties.preset == NONE and properties.part in PARTS:
            return f"Remove the {properties.part}, and keep the rest of the look"
        entry = gallery.catalogue().entries.get(properties.preset)
        if entry is None:
            return ""
        summary = f"{entry.label}: {entry.description}" if entry.description else entry.label
        if properties.part in PARTS:
            return f"{summary}.\nTake only its {properties.part}, and keep the rest of the look"
        if entry.recipe and (parts := parts_of(entry.recipe)):
            return f"{summary}.\nShift-click to add its {' and '.join(parts)} to the present look"
        return summary

    def invoke(self, context: Context, event: Event) -> set[str]:
        if event.shift and self.part == WHOLE:
            self.part = _ALL_PARTS
        return self.execute(context)

    def run(self, context: Context) -> None:
        if self.part == WHOLE:
            choose_preset(context, self.preset)
        else:
            choose_part(context, self.preset, "" if self.part == _ALL_PARTS else self.part)
        if problem := read_record(context.scene, "problem"):  # the panel shows it too, but may be out of sight
            self.report({"WARNING"}, problem)


class CURVE_STYLIZE_OT_step_look(Reporting, Operator):
    """Take the next look in the gallery, or the one before"""

    bl_idname = "curve_stylize.step_look"
    bl_label = "Next Look"
    bl_options = {"UNDO"}
    steps: IntProperty(
        name="Steps",
        description="How many looks to move on. A negative number goes back",
        default=1,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: Blender, properties: Blender) -> str:
        return f"Take the {'next' if properties.steps > 0 else 'previous'} look in the gallery"

    def run(self, context: Context) -> None:
        _, name = state.shown_look(context)
        presets = gallery.catalogue()
        # The arrows pass through Clean Up on their way, which is no wish to keep it.
        is_passing = name in presets.recipes and presets.recipes[name].clean_up
        choose_preset(context, presets.step(name, self.steps), keeps_clean_up=not is_passing)


class CURVE_STYLIZE_OT_open_group(Operator):
    """Show these looks in the gallery"""

    bl_idname = "curve_stylize.open_group"
    bl_label = "Open Group"
    bl_options = {"INTERNAL"}
    group: StringProperty(name="Group", description="The group of looks to show", options={"SKIP_SAVE"})
    page: IntProperty(name="Page", description="The page to show, counted from 0", min=0, options={"SKIP_SAVE"})

    def execute(self, context: Blender) -> Blender:
        _, _place.preset = state.shown_look(context)
        _place.group = self.group
        _place.page = self.page
        redraw_areas(context)
        return {"FINISHED"}
