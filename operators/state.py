"""The settings that the panel shows: the scene's, or those of the active rig, text or draw-on."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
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
from ..curve_stylize.scene.data.objects import check_writable, kind_of
from ..curve_stylize.scene.data.records import forget, read_record, recipe_of, record, store_recipe
from ..curve_stylize.scene.journal import atomic
from ..curve_stylize.scene.schema import RIG, TEXT
from ..curve_stylize.scene.targets import texts
from ..curve_stylize.scene.targets.request import Request, always
from ..curve_stylize.scene.tools import animating, stylizing
from ..curve_stylize.scene.transaction import Transaction
from ..curve_stylize.settings.groups import DrawOn
from . import gallery
from .activity import after_render, postponed_value
from .base import rig_or_active
from .properties import proxies

DEFAULT_PRESET = "ink"
_FONT_NAMES = [*FONTS, "file"]
_TIMING = DrawOn.declared().keys() - {"animate"}
"""The settings that each object with a draw-on has for itself."""
_EXTRAS: dict[str, dict[str, Any]] = {
    "use_pen": {"name": "Pen", "description": "Have a pen follow the tip"},
    "pen": {"name": "Pen Object", "description": "Its origin follows the tip. Left empty, a pen is supplied"},
    "centre": {"name": "From", "description": "Where the drawing spreads from. Left empty, its middle"},
}
_fallback = functools.cache(lambda: preset(DEFAULT_PRESET))


def owner(context: Blender) -> Blender:
    obj = rig_or_active(context)
    return obj if kind_of(obj) in (RIG, TEXT) and obj.is_editable else context.scene


def recipe_to_apply(holder: Blender) -> Recipe:
    """Raises if it can't be read, as when its learned style has been deleted."""
    return recipe_of(holder) or _fallback()


def recipe_for(holder: Blender) -> Recipe:
    """For the panel, which must draw whatever has happened."""
    try:
        return recipe_to_apply(holder)
    except StylizeError:
        return _fallback()


def preset_name(holder: Blender) -> str:
    return str(read_record(holder, "preset", DEFAULT_PRESET))


def set_recipe(holder: Blender, recipe: Recipe, name: str | None = None, **timing: Any) -> None:
    """A rig or a text follows at once. `timing` holds the draw-on settings that the artist has just changed."""
    with atomic():
        if isinstance(holder, bpy.types.Scene):
            store_recipe(holder, recipe)
        else:
            check_writable(holder)
            transaction = Transaction()
            request = Request(always(recipe), timing=timing)
            transaction.run(stylizing.redraw([holder], request, transaction))
        if name:
            record(holder, preset=name)


@contextmanager
def _reporting(holder: Blender) -> Iterator[None]:
    """All or nothing. A property can't report, so its complaint is kept for the panel to show."""
    try:
        with atomic():
            forget(holder, "problem")
            yield
    except StylizeError as error:
        with suppress(StylizeError):  # a record from a newer release can't be written
            record(holder, problem=str(error))


def animated_object(context: Blender) -> Blender | None:
    """The one whose own draw-on settings the panel shows: the active object's, if it is selected and has any."""
    active = context.view_layer.objects.active
    return next(iter(animating.animated([active] if active in _selected(context) else [])), None)


def _selected(context: Blender) -> list[Blender]:
    layer = context.view_layer
    active = layer.objects.active
    return [active] if active and active.mode != "OBJECT" else [obj for obj in layer.objects.selected if obj]


def usual_draw_on(context: Blender) -> dict[str, Any]:
    """The panel's settings for objects that have no draw-on yet."""
    shared = context.scene.curve_stylize
    return recipe_for(owner(context)).values(DrawOn) | {name: getattr(shared, name) for name in _EXTRAS}


def _read_setting(holder: Blender, name: str) -> Any:
    if name in _TIMING:
        is_scene = isinstance(holder, bpy.types.Scene)
        if own := animating.own_settings(animated_object(bpy.context) if is_scene else holder):
            return postponed_value(holder, name, own[name])
    return postponed_value(holder, name, getattr(recipe_for(holder), name))


@after_render
def _write_setting(holder: Blender, name: str, value: Any) -> None:
    with _reporting(holder):
        timing = {name: value} if name in _TIMING else {}
        set_recipe(holder, recipe_to_apply(holder).changed(**{name: value}), **timing)
        if timing:
            _note_change(holder, name, value)


def _note_change(holder: Blender, name: str, value: Any) -> None:
    """It is meant for the selected objects, and for the one whose property was set."""
    objects = _selected(bpy.context)
    if not isinstance(holder, bpy.types.Scene) and holder not in objects:
        objects = [holder]
    animating.note_change(objects, name, value)


def _own_extra(obj: Blender, name: str) -> Any:
    return (animating.own_values(obj) or {}).get(name)


@after_render
def _write_extra(holder: Blender, name: str, value: Any) -> None:
    """An object is given by its name."""
    with _reporting(holder):
        _note_change(holder, name, bpy.data.objects.get(value) if isinstance(value, str) else value)


def _extra_changed(name: str) -> Callable[[Blender, Blender], None]:
    def changed(self: Blender, _context: Blender) -> None:
        value = getattr(self, name)
        _write_extra(self.id_data, name, getattr(value, "name", value))

    return changed


def _own_object_property(name: str) -> Any:
    """By name, since a pointer can't have a getter."""
    return StringProperty(
        **_EXTRAS[name],
        get=lambda self: getattr(_own_extra(self.id_data, name), "name", ""),
        set=lambda self, value: _write_extra(self.id_data, name, value),
    )


def _choose_preset(self: Blender, number: int) -> None:
    _write_preset(self.id_data, "preset", next(item[0] for item in gallery.items() if item[4] == number))


@after_render
def _write_preset(holder: Blender, _property: str, name: str) -> None:
    with _reporting(holder):
        set_recipe(holder, gallery.library().recipe(name), name)


def _preset_number(self: Blender) -> int:
    number = gallery.number_of(postponed_value(self.id_data, "preset", preset_name(self.id_data)))
    return number if any(item[4] == number for item in gallery.items()) else gallery.number_of(DEFAULT_PRESET)


def _read_lettering(obj: Blender, name: str) -> Any:
    return postponed_value(obj, name, getattr(Lettering(**read_record(obj, "lettering", {})), name))


@after_render
def _reword(obj: Blender, name: str, value: Any) -> None:
    """Change written text's words, font, path or one of its lettering settings."""
    if kind_of(obj) != TEXT:
        return
    with _reporting(obj):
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


def _font_number(self: Blender) -> int:
    return _FONT_NAMES.index(
        "file" if read_record(self.id_data, "font") else read_record(self.id_data, "font_name", "script")
    )


def _choose_font(self: Blender, number: int) -> None:
    if number < len(FONTS):
        _reword(self.id_data, "font", _FONT_NAMES[number])


class CURVE_STYLIZE_PG_rule(PropertyGroup):
    kind: EnumProperty(
        name="Match", items=[(kind, kind.title(), tooltip) for kind, tooltip in KINDS.items()], default="layer"
    )
    pattern: StringProperty(name="Name", description="A name, in which * stands for anything", default="*")
    preset: StringProperty(
        name="Preset", description="A preset, or none to leave these strokes alone", search=gallery.names
    )


_RECIPE = proxies(Recipe, _read_setting, _write_setting) | {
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
    "rules": CollectionProperty(type=CURVE_STYLIZE_PG_rule),
    "use_pen": BoolProperty(**_EXTRAS["use_pen"], update=_extra_changed("use_pen"), options=set()),
    "pen": PointerProperty(**_EXTRAS["pen"], type=bpy.types.Object, update=_extra_changed("pen")),
    "centre": PointerProperty(**_EXTRAS["centre"], type=bpy.types.Object, update=_extra_changed("centre")),
    "show_speed": BoolProperty(
        name="Speed Profile", description="Plot the pen's speed over time in the viewport", options=set()
    ),
}
_TEXT = proxies(Lettering, _read_lettering, _reword) | {
    "text": StringProperty(
        name="Text",
        description="The words. Type \\n to start a new line",
        get=lambda self: postponed_value(self.id_data, "text", read_record(self.id_data, "text", "")).replace(
            "\n", "\\n"
        ),
        set=lambda self, text: _reword(self.id_data, "text", text.replace("\\n", "\n")),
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
        get=lambda self: getattr(read_record(self.id_data, "path"), "name", ""),
        set=lambda self, name: _reword(self.id_data, "path", name),
    ),
}
_OWN_EXTRAS = {
    "use_pen": BoolProperty(
        **_EXTRAS["use_pen"],
        get=lambda self: bool(_own_extra(self.id_data, "use_pen")),
        set=lambda self, value: _write_extra(self.id_data, "use_pen", value),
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

    def draw(self, _context: Blender) -> None:
        self.layout.prop(self, "team_folder")


CLASSES = CURVE_STYLIZE_PG_rule, CURVE_STYLIZE_PG_scene, CURVE_STYLIZE_PG_object, CURVE_STYLIZE_preferences
