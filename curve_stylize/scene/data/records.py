"""What we keep on an object or a scene."""

from functools import lru_cache
from typing import Any

from bpy.types import ID

from ...errors import StylizeError
from ...formats.migrations import VERSION, Stored, check_version, upgrade
from ...formats.presets import parse_preset, parse_style, preset_text, style_text
from ...library import bundled_name, bundled_style
from ...recipe import Recipe
from ...style.examples import Style
from ..compat import Blender, has_item
from ..journal import assign_item, plain_value
from ..schema import BLOCK_TAG, RECORD, RECORD_MIGRATIONS
from .blocks import ensure_shared_block


def read_record(owner: ID | None, name: str, default: Any = None) -> Any:
    """A record of an older format is read as if it had been upgraded, since a linked one can't be."""
    return plain_value(_find_record(owner).get(name, default))


def has_any_recorded(owner: ID, *names: str) -> bool:
    """Return whether any of these has a value. Nothing is copied, so a handler can ask it of thousands of objects."""
    return any(map(_find_record(owner).get, names))


def _find_record(owner: ID | None) -> Blender:
    if owner is None or (found := owner.get(RECORD)) is None:
        return {}
    return _whole_record(owner) if found.get("version", VERSION) < VERSION else found


def _whole_record(owner: ID) -> Stored:
    stored = owner[RECORD].to_dict() if has_item(owner, RECORD) else {}
    return upgrade(stored, stored.pop("version", VERSION), RECORD_MIGRATIONS, owner.name)


def check_record(owner: ID) -> None:
    """Refuse one that a newer release wrote."""
    check_version(read_record(owner, "version", VERSION), owner.name)


def record(owner: ID, **values: Any) -> None:
    """Set values, removing those that are None. An empty record is removed too."""
    kept = {name: value for name, value in _whole_record(owner).items() if name not in values}
    kept |= {name: value for name, value in values.items() if value is not None}
    assign_item(owner, RECORD, {"version": VERSION, **kept} if kept else None)


def forget(owner: ID, *names: str) -> None:
    if has_item(owner, RECORD):
        record(owner, **dict.fromkeys(names))


def recipe_parts(recipe: Recipe) -> tuple[str, bytes | None]:
    """The recipe as JSON, and apart from it any learned style, which many recipes may share."""
    name = recipe.style and bundled_name(recipe.style)
    if recipe.style and not name:
        return preset_text(recipe.changed(style=None)), _style_bytes(recipe.style)
    return preset_text(recipe, style_name=name or None), None


@lru_cache(maxsize=32)
def _style_bytes(style: Style) -> bytes:
    return style_text(style).encode()


def recipe_values(recipe: Recipe) -> Stored:
    """To be kept in a record or a block. This stores the learned style, if there is one."""
    text, style = recipe_parts(recipe)
    return {"recipe": text, "style": style and ensure_shared_block(style)}


def store_recipe(owner: ID, recipe: Recipe) -> None:
    record(owner, **recipe_values(recipe))


_styles: dict[str, Style] = {}
"""Parsed once for each block's tag, which is a hash of the content. The panel reads its recipe for every setting."""


def stored_recipe(properties: Blender) -> Recipe:
    """From a record or a block."""
    block = properties.get("style")
    if block is None and "style" in properties:
        raise StylizeError("The learned style has been deleted from this file. Choose a preset again")
    if block is not None and block[BLOCK_TAG] not in _styles:
        _styles[block[BLOCK_TAG]] = parse_style(block.get("content", b""))
    return _parse_recipe(properties.get("recipe", ""), block and _styles[block[BLOCK_TAG]])


@lru_cache(maxsize=256)
def _parse_recipe(text: str, style: Style | None) -> Recipe:
    recipe = parse_preset(text, bundled_style)[0]
    return recipe.changed(style=style) if style else recipe


def recipe_of(owner: ID) -> Recipe | None:
    return stored_recipe(owner[RECORD]) if "recipe" in owner.get(RECORD, ()) else None
