"""The settings that the panel shows: the scene's, or those of the active rig, text or curve result."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, PointerProperty, StringProperty
from bpy.types import AddonPreferences, PropertyGroup

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.lettering.fonts import FONTS
from ..curve_stylize.lettering.layout import Lettering
from ..curve_stylize.library import preset
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.rules import KINDS
from ..curve_stylize.scene.compat import Blender
from ..curve_stylize.scene.data.objects import kind_of
from ..curve_stylize.scene.data.records import recipe_of, record, recorded, store_recipe
from ..curve_stylize.scene.targets import rigs, texts
from ..curve_stylize.scene.tools import stylizing
from ..curve_stylize.scene.transaction import Transaction
from . import gallery
from .base import rig_or_active
from .properties import proxies

DEFAULT_PRESET = "ink"
_FONT_NAMES = [*FONTS, "file"]
_fallback = functools.cache(lambda: preset(DEFAULT_PRESET))


def owner(context: Blender) -> Blender:
    obj = rig_or_active(context)
    return obj if kind_of(obj) in (rigs.RIG, texts.TEXT) and obj.is_editable else context.scene


def recipe_for(holder: Blender) -> Recipe:
    try:
        return recipe_of(holder) or _fallback()
    except StylizeError:  # the panel must still draw; the operators report it
        return _fallback()


def preset_name(holder: Blender) -> str:
    return str(recorded(holder, "preset", DEFAULT_PRESET))


def set_recipe(holder: Blender, recipe: Recipe, name: str | None = None) -> None:
    """A rig or a text follows at once."""
    if isinstance(holder, bpy.types.Scene):
        store_recipe(holder, recipe)
    else:
        transaction = Transaction()
        transaction.run(stylizing.redraw([holder], stylizing.Request(lambda *_: recipe), transaction))
    if name:
        record(holder, preset=name)


def _reporting(change: Callable[[Blender, Any], object]) -> Callable[[Blender, Any], None]:
    """A property can't report, so its complaint is kept for the panel to show."""

    def guarded(holder: Blender, value: Any) -> None:
        try:
            record(holder, problem=None)
            change(holder, value)
        except StylizeError as error:
            record(holder, problem=str(error))

    return guarded


def _write_setting(holder: Blender, name: str, value: Any) -> None:
    _reporting(lambda holder, value: set_recipe(holder, recipe_for(holder).changed(**{name: value})))(holder, value)


def _choose_preset(holder: Blender, number: int) -> None:
    name = next(item[0] for item in gallery.items() if item[4] == number)
    set_recipe(holder, gallery.library().recipe(name), name)


def _preset_number(self: Blender) -> int:
    number = gallery.number_of(preset_name(self.id_data))
    return number if any(item[4] == number for item in gallery.items()) else gallery.number_of(DEFAULT_PRESET)


def _lettering(obj: Blender) -> Lettering:
    return Lettering(**recorded(obj, "lettering", {}))


def _reword(obj: Blender, change: Callable[[texts.Words], texts.Words]) -> None:
    if kind_of(obj) == texts.TEXT:
        _reporting(lambda obj, _: texts.rewrite(obj, change(texts.words_of(obj))))(obj, None)


def _write_lettering(obj: Blender, name: str, value: Any) -> None:
    _reword(obj, lambda words: replace(words, lettering=words.lettering.changed(**{name: value})))


def _font_number(self: Blender) -> int:
    return _FONT_NAMES.index(
        "file" if recorded(self.id_data, "font") else recorded(self.id_data, "font_name", "script")
    )


def _choose_font(self: Blender, number: int) -> None:
    if number < len(FONTS):
        _reword(self.id_data, lambda words: words.with_font(_FONT_NAMES[number]))


class CURVE_STYLIZE_PG_rule(PropertyGroup):
    kind: EnumProperty(
        name="Match", items=[(kind, kind.title(), tooltip) for kind, tooltip in KINDS.items()], default="layer"
    )
    pattern: StringProperty(name="Name", description="A name, in which * stands for anything", default="*")
    preset: StringProperty(
        name="Preset", description="A preset, or none to leave these strokes alone", search=gallery.names
    )


_RECIPE = proxies(Recipe, recipe_for, _write_setting) | {
    "preset": EnumProperty(
        name="Preset",
        description="The look to give strokes",
        items=gallery.items,
        get=_preset_number,
        set=lambda self, number: _reporting(_choose_preset)(self.id_data, number),
        options=set(),
    )
}
_SCENE = {
    "rules": CollectionProperty(type=CURVE_STYLIZE_PG_rule),
    "use_pen": BoolProperty(name="Pen", description="Have a pen follow the tip", options=set()),
    "pen": PointerProperty(
        type=bpy.types.Object,
        name="Pen Object",
        description="Its origin follows the tip. Left empty, a pen is supplied",
    ),
    "centre": PointerProperty(
        type=bpy.types.Object, name="From", description="Where the drawing spreads from. Left empty, its middle"
    ),
    "show_speed": BoolProperty(
        name="Speed Profile", description="Plot the pen's speed over time in the viewport", options=set()
    ),
}
_TEXT = proxies(Lettering, _lettering, _write_lettering) | {
    "text": StringProperty(
        name="Text",
        description="The words. Type \\n to start a new line",
        get=lambda self: recorded(self.id_data, "text", "").replace("\n", "\\n"),
        set=lambda self, text: _reword(self.id_data, lambda words: replace(words, text=text.replace("\\n", "\n"))),
    ),
    "font": EnumProperty(
        name="Font",
        items=[
            *((name, name.title(), tooltip) for name, tooltip in FONTS.items()),
            ("file", "From File", "The SVG font that was loaded"),
        ],
        get=_font_number,
        set=_choose_font,
        options=set(),
    ),
    "path": StringProperty(
        name="Along",
        description="A curve or a stroke to write along",
        get=lambda self: getattr(recorded(self.id_data, "path"), "name", ""),
        set=lambda self, name: _reword(self.id_data, lambda words: replace(words, path=bpy.data.objects.get(name))),
    ),
}
CURVE_STYLIZE_PG_scene = type("CURVE_STYLIZE_PG_scene", (PropertyGroup,), {"__annotations__": _RECIPE | _SCENE})
CURVE_STYLIZE_PG_object = type("CURVE_STYLIZE_PG_object", (PropertyGroup,), {"__annotations__": _RECIPE | _TEXT})


class CURVE_STYLIZE_preferences(AddonPreferences):
    bl_idname = gallery.EXTENSION
    team_folder: StringProperty(
        name="Team Presets", description="A shared folder of presets, shown in the gallery", subtype="DIR_PATH"
    )

    def draw(self, _context: Blender) -> None:
        self.layout.prop(self, "team_folder")


CLASSES = CURVE_STYLIZE_PG_rule, CURVE_STYLIZE_PG_scene, CURVE_STYLIZE_PG_object, CURVE_STYLIZE_preferences
