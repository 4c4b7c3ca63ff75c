"""Write Text."""

from dataclasses import replace
from typing import cast

import numpy as np
from bpy.props import BoolProperty, StringProperty
from bpy.types import Event, Object, Operator, TextCurve
from bpy_extras.io_utils import ImportHelper
from mathutils import Matrix

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.lettering.fonts import FONTS
from ..curve_stylize.lettering.layout import Lettering
from ..curve_stylize.lettering.outline_fonts import OutlineFont
from ..curve_stylize.lettering.typed import read_line_breaks
from ..curve_stylize.lettering.writing import OWN_SHAPES, keeps_shapes
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Context, present
from ..curve_stylize.scene.data.objects import kind_of, select_only
from ..curve_stylize.scene.data.records import record
from ..curve_stylize.scene.data.stand_ins import source_of
from ..curve_stylize.scene.effects import draw_on
from ..curve_stylize.scene.schema import TEXT, TUBE
from ..curve_stylize.scene.targets import texts
from ..curve_stylize.settings.groups import DrawOn
from .base import Reporting, chosen_objects, named_object, view_extent
from .calligraphy import hand_recipe
from .layouts import draw_settings
from .properties import explicit_settings, properties_of
from .stylize import preset_property

_CAPITAL_HEIGHT = 0.68  # of a Text object's size, in Blender's own font
_HEIGHTS_A_VIEW = 9  # the view's extent over the letters' height, at which a word or two fit


class CURVE_STYLIZE_OT_write_text(properties_of(Lettering, Recipe), Reporting, Operator):
    """Add handwritten text. Select a Text object first to use its words, or a curve to write along it"""

    bl_idname = "curve_stylize.write_text"
    bl_label = "Write Text"
    bl_property = "text"
    text: StringProperty(name="Text", description="The words. Type \\n to start a new line", options={"SKIP_SAVE"})
    font: StringProperty(
        name="Font",
        description="A font's name, or the path of a .ttf, .otf or single-stroke .svg font",
        default="script",
        search=lambda _self, _context, _typed: list(FONTS),
        options={"SKIP_SAVE"},
    )
    path: StringProperty(
        name="Along", description="The name of a curve or a drawing to write along", options={"SKIP_SAVE"}
    )
    preset: preset_property()
    replace: BoolProperty(
        name="Replace",
        description="Replace the selected Text object with the written words, which take over its animation",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def invoke(self, context: Context, _event: Event) -> set[str]:
        selected = {obj.type: obj for obj in map(_text_or_self, chosen_objects(context))}
        self.path = self.path or getattr(selected.get("CURVE"), "name", "")
        if "FONT" in selected:
            if not self.properties.is_property_set("text"):  # the redo panel then offers its words for editing
                self.text = _as_typed(_read_body(selected["FONT"]))
                self.replace = True
            return self.execute(context)
        self.text = self.text or "Hello"
        self.height = float(f"{view_extent(context) / _HEIGHTS_A_VIEW:.1g}")  # a round number
        self.align = "center"
        return set(context.window_manager.invoke_props_dialog(self))

    def draw(self, _context: Context) -> None:
        draw_settings(self.layout, self, ("text", "font", "height", "colour", "animate"))

    def run(self, context: Context) -> None:
        source = self._text_object(context)
        words = self._words(source).with_font(self.font)
        font_note = ""
        if source and not self.properties.is_property_set("font"):
            try:
                words = self._take_font(words, cast(TextCurve, source.data))
            except StylizeError as error:
                font_note = f"The {self.font} font was used. {error}"
        matrix = source.matrix_world if source else _at_cursor(context)
        settings = explicit_settings(self, Recipe)
        if not self.preset and keeps_shapes(words.font(), settings):
            recipe, name = OWN_SHAPES.changed(**settings), ""
            level = {"wander": 0.0} | explicit_settings(self, Lettering)
            words = replace(words, lettering=words.lettering.changed(**level))
        else:
            recipe, name = hand_recipe(self, context)
        obj, note = texts.new_text(words, recipe, matrix, source)
        record(obj, preset=name)
        select_only(obj)
        if source and draw_on.has_draw_on(painted := draw_on.animated_part(source)):
            texts.take_over_draw_on(painted, obj, explicit_settings(self, DrawOn))
        elif recipe.animate:
            draw_on.add_draw_on(obj, recipe)
        if notes := [text for text in (font_note, note, source and _note_colours(source)) if text]:
            self.report({"WARNING"}, ". ".join(notes))

    def _take_font(self, words: texts.Words, data: TextCurve) -> texts.Words:
        """With a Text object's font, size, shear and spacing. Blender's built-in font has no file to take."""
        if data.font is None or data.font.filepath == "<builtin>":
            return words
        words = words.with_font_of(data.font)
        if not isinstance(font := words.font(), OutlineFont):
            return words
        height = _measure_capital(data, font)
        like_source = {
            "height": height,
            "line_spacing": data.space_line * data.size / height,
            "slant": np.arctan(data.shear),
            "spacing": (data.space_character - 1) / 2 * data.size / height,  # as Blender adds it to each advance
        }
        like_source = {
            name: float(np.clip(value, *Lettering.declared()[name].limits)) for name, value in like_source.items()
        }
        return replace(words, lettering=words.lettering.changed(**like_source | explicit_settings(self, Lettering)))

    def _text_object(self, context: Context) -> Object | None:
        """The selected one, unless words were given for a new object."""
        if self.properties.is_property_set("text") and not self.replace:
            return None
        return next((obj for obj in map(_text_or_self, chosen_objects(context)) if obj.type == "FONT"), None)

    def _words(self, source: Object | None) -> texts.Words:
        path = named_object(self.path)
        given = explicit_settings(self, Lettering)
        if source is None:
            return texts.Words(read_line_breaks(self.text), lettering=Lettering().changed(**given), path=path)
        text = _read_body(source)
        if self.properties.is_property_set("text") and self.text != _as_typed(text):
            text = read_line_breaks(self.text)
        data = cast(TextCurve, source.data)
        align = data.align_x.lower() if data.align_x in ("CENTER", "RIGHT") else "left"
        lettering = Lettering(height=_CAPITAL_HEIGHT * data.size, align=align)
        return texts.Words(text, lettering=lettering.changed(**given), path=path or data.follow_curve)


def _read_body(source: Object) -> str:
    source.update_from_editmode()
    return cast(TextCurve, source.data).body


def _as_typed(text: str) -> str:
    """Return it on one line, for a text field."""
    return text.replace("\n", "\\n")


def _note_colours(source: Object) -> str:
    slots = {letter.material_index for letter in cast(TextCurve, source.data).body_format}
    return "Written text has one material. Assign the letters' own again in Edit Mode" if len(slots) > 1 else ""


def _measure_capital(data: TextCurve, font: OutlineFont) -> float:
    """Blender scales a font so that the box round all of its glyphs is as tall as the Text object's size."""
    full_height = font.typeface.full_height
    return data.size / full_height if full_height > 0 else _CAPITAL_HEIGHT * data.size


def _text_or_self(obj: Object) -> Object:
    """An animated Text object is hidden, and its stand-in is what the artist selects."""
    source = source_of(obj) if kind_of(obj) == TUBE else None
    return source if source and source.type == "FONT" else obj


def _at_cursor(context: Context) -> Matrix:
    """Facing a view from the side, the top or the front. In any other view, upright."""
    place = context.scene.cursor.location
    view = context.region_data
    if view and view.is_orthographic_side_view:
        return Matrix.LocRotScale(place, view.view_rotation, None)
    return texts.upright(place[:])


class CURVE_STYLIZE_OT_load_font(Reporting, ImportHelper, Operator):
    """Write the text in a TTF, OTF or single-stroke SVG font, which is then kept in this file"""

    bl_idname = "curve_stylize.load_font"
    bl_label = "Load Font"
    bl_options = {"UNDO"}
    filter_glob: StringProperty(default="*.ttf;*.otf;*.ttc;*.otc;*.svg", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select written text")
        return kind_of(context.object) == TEXT

    def run(self, context: Context) -> str:
        obj = present(context.object)
        return texts.rewrite(obj, texts.words_of(obj).with_font(self.filepath))


class CURVE_STYLIZE_OT_restore_font_shapes(Reporting, Operator):
    """Switch off Hand, so that the letters have the exact shapes and widths of their TTF or OTF font"""

    bl_idname = "curve_stylize.restore_font_shapes"
    bl_label = "Font's Own Shapes"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select written text")
        return kind_of(context.object) == TEXT

    def run(self, context: Context) -> str:
        return texts.restore_shapes(present(context.object))
