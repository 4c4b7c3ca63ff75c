"""What we keep on an object or a scene, and the hidden Text blocks that it points to."""

import hashlib
from functools import lru_cache
from typing import Any

from ...errors import StylizeError
from ...formats.presets import parse_preset, parse_style, preset_text, style_text
from ...library import bundled_name, bundled_style
from ...recipe import Recipe
from ...style.examples import Style
from ..compat import Blender, blend

VERSION = 1
RECORD, KEY = "curve_stylize_record", "curve_stylize_key"


def recorded(owner: Blender, name: str, default: Any = None) -> Any:
    record = owner.get(RECORD) if owner else None
    return default if record is None else record.get(name, default)


def record(owner: Blender, **values: Any) -> Blender:
    """Set values, removing those that are None, and return the record."""
    if RECORD not in owner:
        owner[RECORD] = {"version": VERSION}
    found = owner[RECORD]
    check_version(found, owner.name)
    for name, value in values.items():
        if value is None:
            found.pop(name, None)
        else:
            found[name] = value
    return found


def forget(owner: Blender, *names: str) -> None:
    if RECORD in owner and list(record(owner, **dict.fromkeys(names))) == ["version"]:
        del owner[RECORD]


def check_version(properties: Blender, name: str) -> None:
    if properties.get("version", VERSION) > VERSION:
        raise StylizeError(f"{name} was stylized by a newer Curve Stylize. Update the extension")


def block_name(key: str) -> str:
    return f".Curve Stylize {key}"


def find_block(key: str) -> Blender | None:
    text = blend().texts.get(block_name(key))
    return (
        text if text and text.get(KEY) == key else next((text for text in blend().texts if text.get(KEY) == key), None)
    )


def new_block(key: str) -> Blender:
    """A block is never changed once filled. Only that keeps it in step with every kind of undo."""
    text = blend().texts.new(block_name(key))
    text.use_fake_user, text[KEY], text["version"] = True, key, VERSION
    return text


def shared_block(content: bytes) -> Blender:
    """The block that holds these bytes, such as a learned style or a font."""
    key = hashlib.sha256(content).hexdigest()[:16]
    text = find_block(key)
    if text is None:
        text = new_block(key)
        text["content"] = content
    return text


_style_bytes = lru_cache(maxsize=32)(lambda style: style_text(style).encode())
_styles: dict[str, Style] = {}


def store_recipe(properties: Blender, recipe: Recipe) -> None:
    name = recipe.style and bundled_name(recipe.style)
    properties.pop("style", None)
    if recipe.style and not name:
        properties["style"] = block = shared_block(_style_bytes(recipe.style))
        _styles.setdefault(block[KEY], recipe.style)
    properties["recipe"] = preset_text(recipe if name else recipe.changed(style=None), style_name=name or None)


def stored_recipe(properties: Blender) -> Recipe:
    block = properties.get("style")
    if block is None and "style" in properties:
        raise StylizeError("The learned style has been deleted from this file. Stylize again with a preset")
    if block is not None and block[KEY] not in _styles:
        _styles[block[KEY]] = parse_style(block["content"])
    return _recipe(properties["recipe"], block and _styles[block[KEY]])


@lru_cache(maxsize=256)
def _recipe(text: str, style: Style | None) -> Recipe:
    recipe = parse_preset(text, bundled_style)[0]
    return recipe.changed(style=style) if style else recipe


def recipe_of(owner: Blender) -> Recipe | None:
    return stored_recipe(owner[RECORD]) if recorded(owner, "recipe") else None
