"""Write Text."""

from bpy.props import StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ImportHelper
from mathutils import Matrix

from ..curve_stylize.lettering.fonts import FONTS
from ..curve_stylize.lettering.layout import Lettering
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender
from ..curve_stylize.scene.data.objects import kind_of, select_only
from ..curve_stylize.scene.data.records import record
from ..curve_stylize.scene.effects import draw_on
from ..curve_stylize.scene.schema import TEXT
from ..curve_stylize.scene.targets import texts
from .base import Reporting, chosen_objects, named_object, view_extent
from .calligraphy import hand_recipe
from .layouts import draw_settings
from .properties import explicit_settings, properties_of
from .stylize import preset_property


class CURVE_STYLIZE_OT_write_text(properties_of(Lettering, Recipe), Reporting, Operator):
    """Write words as a hand would. A selected Text object gives the words, and a selected curve a path for them"""

    bl_idname = "curve_stylize.write_text"
    bl_label = "Write Text"
    bl_property = "text"
    text: StringProperty(name="Text", description="The words. Type \\n to start a new line", options={"SKIP_SAVE"})
    font: StringProperty(
        name="Font",
        description="A font's name, or a single-stroke .svg font",
        default="script",
        search=lambda _self, _context, _typed: list(FONTS),
        options={"SKIP_SAVE"},
    )
    path: StringProperty(
        name="Along", description="The name of a curve or a drawing to write along", options={"SKIP_SAVE"}
    )
    preset: preset_property()

    def invoke(self, context: Blender, _event: Blender) -> set[str]:
        selected = {obj.type: obj for obj in chosen_objects(context)}
        self.path = self.path or getattr(selected.get("CURVE"), "name", "")
        if "FONT" in selected:
            return self.execute(context)
        self.text, self.height = self.text or "Hello", float(f"{view_extent(context) / 9:.1g}")
        self.align = "center"
        return set(context.window_manager.invoke_props_dialog(self))

    def draw(self, _context: Blender) -> None:
        draw_settings(self.layout, self, ("text", "font", "height", "animate"))

    def run(self, context: Blender) -> None:
        source = (
            None
            if self.properties.is_property_set("text")
            else next((obj for obj in chosen_objects(context) if obj.type == "FONT"), None)
        )
        lettering, place, view = Lettering(), context.scene.cursor.location, context.region_data
        matrix = (
            Matrix.LocRotScale(place, view.view_rotation, None)
            if view and view.is_orthographic_side_view
            else texts.upright(place)
        )
        if source:
            source.update_from_editmode()
            align = source.data.align_x.lower()
            lettering, matrix = (
                Lettering(height=0.68 * source.data.size, align=align if align in ("center", "right") else "left"),
                source.matrix_world,
            )
        path = named_object(self.path) or (source and source.data.follow_curve)
        text = source.data.body if source else self.text.replace("\\n", "\n")
        words = texts.Words(
            text, lettering=lettering.changed(**explicit_settings(self, Lettering)), path=path
        ).with_font(self.font)
        recipe, name = hand_recipe(self, context)
        obj, note = texts.new_text(words, recipe, matrix, source)
        record(obj, preset=name)
        select_only(obj)
        if recipe.animate:
            draw_on.add_draw_on(obj, recipe)
        if note:
            self.report({"WARNING"}, note)


class CURVE_STYLIZE_OT_load_font(Reporting, ImportHelper, Operator):
    """Write the text in a single-stroke SVG font, which is then kept in this file"""

    bl_idname = "curve_stylize.load_font"
    bl_label = "Load Font"
    bl_options = {"UNDO"}
    filter_glob: StringProperty(default="*.svg", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Blender) -> bool:
        cls.poll_message_set("Select written text")
        return kind_of(context.object) == TEXT

    def run(self, context: Blender) -> str:
        return texts.rewrite(context.object, texts.words_of(context.object).with_font(self.filepath))
