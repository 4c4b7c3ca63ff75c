"""The properties of scenes and objects, which scripts set. Most store nothing, and read and write a record."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, PointerProperty, StringProperty
from bpy.types import ID, AddonPreferences, Object, PropertyGroup

from ..curve_stylize.lettering.fonts import FONTS
from ..curve_stylize.lettering.layout import Lettering
from ..curve_stylize.lettering.typed import read_line_breaks
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.rules import KINDS
from ..curve_stylize.scene.compat import Context, context
from ..curve_stylize.scene.data.objects import kind_of
from ..curve_stylize.scene.data.records import read_record
from ..curve_stylize.scene.schema import TEXT
from ..curve_stylize.scene.targets import texts
from ..curve_stylize.scene.targets.text_ink import read_ink_colour
from ..curve_stylize.scene.tools import animating
from ..curve_stylize.settings.groups import DrawOn
from . import gallery
from .activity import after_render, postponed_value
from .problems import changing
from .properties import holder_of, proxy_properties
from .selection import selected_objects
from .state import (
    DEFAULT_PRESET,
    EXTRAS,
    animated_object,
    change_setting,
    preset_name,
    recipe_for,
    set_recipe,
)

_FONT_NAMES = [*FONTS, "file"]
_TIMING = DrawOn.declared().keys() - {"animate"}
"""The settings that each object with a draw-on has for itself."""


def _read_setting(holder: ID, name: str) -> Any:
    if name in _TIMING:
        obj = holder if isinstance(holder, Object) else animated_object(context())
        if own := animating.own_settings(obj):
            return postponed_value(holder, name, own[name])
    return postponed_value(holder, name, getattr(recipe_for(holder), name))


@after_render
def _write_setting(holder: ID, name: str, value: Any) -> None:
    with changing(holder):
        timing = {name: value} if name in _TIMING else {}
        change_setting(holder, name, value, **timing)
        if timing:
            _note_change(holder, name, value)


def _note_change(holder: ID, name: str, value: Any) -> None:
    """It is meant for the selected objects, and for the one whose property was set."""
    objects = selected_objects(context())
    if isinstance(holder, Object) and holder not in objects:
        objects = [holder]
    animating.note_change(objects, name, value)


def _own_extra(holder: ID, name: str) -> Any:
    return (animating.own_values(cast(Object, holder)) or {}).get(name)


@after_render
def _write_extra(holder: ID, name: str, value: Any) -> None:
    """An object is given by its name."""
    with changing(holder):
        _note_change(holder, name, bpy.data.objects.get(value) if isinstance(value, str) else value)


def _extra_changed(name: str) -> Callable[[PropertyGroup, bpy.types.Context], None]:
    def changed(self: PropertyGroup, _context: bpy.types.Context) -> None:
        value = getattr(self, name)
        _write_extra(holder_of(self), name, getattr(value, "name", value))

    return changed


def _own_object_property(name: str) -> Any:
    """By name, since a pointer can't have a getter."""
    return StringProperty(
        **EXTRAS[name],
        get=lambda self: getattr(_own_extra(holder_of(self), name), "name", ""),
        set=lambda self, value: _write_extra(holder_of(self), name, value),
    )


def _choose_preset(self: PropertyGroup, number: int) -> None:
    if name := gallery.name_of(number):
        _write_preset(holder_of(self), "preset", name)


@after_render
def _write_preset(holder: ID, _property: str, name: str) -> None:
    with changing(holder):
        set_recipe(holder, gallery.library().recipe(name), name)


def _preset_number(self: PropertyGroup) -> int:
    number = gallery.number_of(postponed_value(holder_of(self), "preset", preset_name(holder_of(self))))
    return number if gallery.name_of(number) else gallery.number_of(DEFAULT_PRESET)


def _read_lettering(obj: ID, name: str) -> Any:
    values = read_record(obj, "lettering", {})
    if name == "colour" and not values.get(name) and isinstance(obj, Object):
        values = {**values, name: read_ink_colour(obj)}
    return postponed_value(obj, name, getattr(Lettering(**values), name))


@after_render
def _reword(obj: ID, name: str, value: Any) -> None:
    """Change written text's words, font, path or one of its lettering settings."""
    if not isinstance(obj, Object) or kind_of(obj) != TEXT:
        return
    with changing(obj):
        words = texts.words_of(obj)
        if name == "text":
            words = replace(words, text=value)
        elif name == "font":
            words = words.with_font(value)
        elif name == "path":
            words = replace(words, path=bpy.data.objects.get(value))
        else:
            words = replace(words, lettering=words.lettering.changed(**{name: value}))
        texts.rewrite(obj, words)


def _typed_text(self: PropertyGroup) -> str:
    """A text field has one line, so a line break is typed as a backslash and an n."""
    obj = holder_of(self)
    return postponed_value(obj, "text", read_record(obj, "text", "")).replace("\n", "\\n")


def _path_name(self: PropertyGroup) -> str:
    return getattr(read_record(holder_of(self), "path"), "name", "")


def _choose_path(self: PropertyGroup, name: str) -> None:
    _reword(holder_of(self), "path", name)


def _font_number(self: PropertyGroup) -> int:
    obj = holder_of(self)
    name = "file" if read_record(obj, "font") else read_record(obj, "font_name", "script")
    return _FONT_NAMES.index(name)


def _choose_font(self: PropertyGroup, number: int) -> None:
    if number < len(FONTS):
        _reword(holder_of(self), "font", _FONT_NAMES[number])


class CURVE_STYLIZE_PG_rule(PropertyGroup):
    kind: EnumProperty(
        name="Match",
        description="Which kind of name the rule looks at",
        items=[(kind, kind.title(), tooltip) for kind, tooltip in KINDS.items()],
        default="layer",
    )
    pattern: StringProperty(
        name="Name",
        description="The name to match. A * stands for any text, so Sky* matches Sky and Skyline",
        default="*",
    )
    preset: StringProperty(
        name="Preset", description="A preset, or none to leave these strokes alone", search=gallery.names
    )


_RECIPE = proxy_properties(Recipe, _read_setting, _write_setting) | {
    "preset": EnumProperty(
        name="Preset",
        description="The look to give strokes",
        items=gallery.items,
        get=_preset_number,
        set=_choose_preset,
        options=set(),
    )
}
_SCENE = {
    "rules": CollectionProperty(type=CURVE_STYLIZE_PG_rule, description="Which strokes get which preset in a batch"),
    "use_pen": BoolProperty(**EXTRAS["use_pen"], update=_extra_changed("use_pen"), options=set()),
    "pen": PointerProperty(**EXTRAS["pen"], type=bpy.types.Object, update=_extra_changed("pen")),
    "centre": PointerProperty(**EXTRAS["centre"], type=bpy.types.Object, update=_extra_changed("centre")),
    "show_speed": BoolProperty(
        name="Speed Profile", description="Plot the pen's speed over time in the viewport", options=set()
    ),
}
_TEXT = proxy_properties(Lettering, _read_lettering, _reword) | {
    "text": StringProperty(
        name="Text",
        description="The words. Type \\n to start a new line",
        get=_typed_text,
        set=lambda self, text: _reword(holder_of(self), "text", read_line_breaks(text)),
    ),
    "font": EnumProperty(
        name="Font",
        description="The font to write in",
        items=[
            *((name, name.title(), tooltip) for name, tooltip in FONTS.items()),
            ("file", "From File", "The font that was loaded"),
        ],
        get=_font_number,
        set=_choose_font,
        options=set(),
    ),
    "path": StringProperty(
        name="Along",
        description="A curve or a stroke to write along",
        get=_path_name,
        set=_choose_path,
    ),
}
_OWN_EXTRAS = {
    "use_pen": BoolProperty(
        **EXTRAS["use_pen"],
        get=lambda self: bool(_own_extra(holder_of(self), "use_pen")),
        set=lambda self, value: _write_extra(holder_of(self), "use_pen", value),
        options=set(),
    ),
    "pen": _own_object_property("pen"),
    "centre": _own_object_property("centre"),
}
CURVE_STYLIZE_PG_scene = type("CURVE_STYLIZE_PG_scene", (PropertyGroup,), {"__annotations__": _RECIPE | _SCENE})
CURVE_STYLIZE_PG_object = type(
    "CURVE_STYLIZE_PG_object", (PropertyGroup,), {"__annotations__": _RECIPE | _TEXT | _OWN_EXTRAS}
)


class CURVE_STYLIZE_preferences(AddonPreferences):
    bl_idname = gallery.EXTENSION
    team_folder: StringProperty(
        name="Team Presets", description="A shared folder of presets, shown in the gallery", subtype="DIR_PATH"
    )

    def draw(self, _context: Context) -> None:
        self.layout.prop(self, "team_folder")


CLASSES = CURVE_STYLIZE_PG_rule, CURVE_STYLIZE_PG_scene, CURVE_STYLIZE_PG_object, CURVE_STYLIZE_preferences
