"""Recipes and styles as JSON. Nothing in such a file is executed.

Every setting is written. Reading takes three steps: what the file leaves out is filled in from its own version's
defaults, the result is migrated to the present version, and only then is it checked and built.
"""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..arrays import Complex2D, Floats
from ..errors import StylizeError
from ..recipe import Recipe
from ..settings.declaration import Settings, unknown_name_error
from ..style.examples import Example, Style
from .defaults import DEFAULTS
from .migrations import VERSION, Migrations, Stored, check_version, upgrade

PRESET = "curve-stylize-preset"
STYLE = "curve-stylize-style"


def _preset_from_2(table: Stored) -> Stored:
    """Each stroke was redrawn as if it were alone."""
    alone = {"whole_drawing": False, "clean_up": False, "reach": 0.5, "plane": "auto"}
    return {**table, "settings": {**alone, **table["settings"]}}


# Version 1 differs from 2 only in leaving its defaults out, which the first step of reading makes up for.
PRESET_MIGRATIONS: Migrations = {2: _preset_from_2}
STYLE_MIGRATIONS: Migrations = {}
"""Also for a style inside a preset."""


def preset_text(recipe: Recipe, description: str = "", style_name: str | None = None) -> str:
    """With the style inside, unless it is a bundled one that `style_name` names."""
    style = style_name or (_style_table(recipe.style) if recipe.style else None)
    return _preset_text(recipe.values(), description, style)


def short_preset_text(recipe: Recipe, description: str, style_name: str | None) -> str:
    """For a bundled preset: without the settings that this version of the format implies."""
    implied = DEFAULTS[VERSION].recipe
    settings = {name: value for name, value in recipe.values().items() if value != implied[name]}
    return _preset_text(settings, description, style_name)


def _preset_text(settings: Stored, description: str, style: Stored | str | None) -> str:
    """One setting to a line, and the style's thousands of numbers on a single one."""
    head = {"format": PRESET, "version": VERSION, "description": description, "settings": settings}
    lines = json.dumps(head, indent=2, ensure_ascii=False).removesuffix("\n}")
    return f'{lines},\n  "style": {_compact_json(style)}\n}}\n'


def style_text(style: Style) -> str:
    return _compact_json({"format": STYLE, "version": VERSION, **_style_table(style)}) + "\n"


def _compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _style_table(style: Style) -> Stored:
    return {"settings": style.values(), "examples": [_example_table(example) for example in style.examples]}


def _example_table(example: Example) -> Stored:
    return {
        "settings": example.values(),
        "points": np.column_stack([example.points.real, example.points.imag]).tolist(),
        "guide": np.column_stack([example.guide.real, example.guide.imag]).tolist(),
        "along": example.along.tolist(),
        "lifts": np.flatnonzero(~example.drawn).tolist(),
        "channels": {name: values.tolist() for name, values in example.channels.items()},
        "cues": {name: values.tolist() for name, values in example.cues.items()},
    }


def parse_preset(text: str | bytes, named_style: Callable[[str], Style]) -> tuple[Recipe, str]:
    """The recipe and its description."""
    table, version = _read_table(text, PRESET)
    with _reporting_damage():
        table = upgrade(_fill_in(table, DEFAULTS[version].recipe), version, PRESET_MIGRATIONS)
        _check_keys(table, ("description", "settings", "style"))
        style = table.get("style")
        if isinstance(style, str):
            style = named_style(style)
        elif style is not None:
            style = _read_style(style, version)
        return Recipe(style=style, **_settings_for(Recipe, table)), str(table.get("description", ""))


def parse_style(text: str | bytes) -> Style:
    table, version = _read_table(text, STYLE)
    with _reporting_damage():
        return _read_style(table, version)


def _read_table(text: str | bytes, kind: str) -> tuple[Stored, int]:
    """The file's content, and its format version."""
    try:
        table = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise StylizeError(f"It is not valid JSON: {error}") from error
    if not isinstance(table, dict) or table.pop("format", None) != kind:
        raise StylizeError(f'It lacks "format": "{kind}"')
    version = table.pop("version", None)
    if isinstance(version, int):
        check_version(version)
    if not isinstance(version, int | float) or version not in DEFAULTS:
        raise StylizeError(f'It needs "version": {VERSION}')
    return table, int(version)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except StylizeError:
        raise
    except KeyError as error:
        raise StylizeError(f"It is damaged: {error} is missing") from error
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise StylizeError(f"It is damaged: {error}") from error


def _fill_in(table: Stored, defaults: Mapping[str, Any]) -> Stored:
    return {**table, "settings": {**defaults, **table.get("settings", {})}}


def _check_keys(table: Stored, known: Collection[str], noun: str = "key") -> None:
    for key in table:
        if key not in known:
            raise unknown_name_error(noun, key, list(known))


def _settings_for(kind: type[Settings], table: Stored) -> Stored:
    """A value for each setting. One that is missing by now is an error, never today's default."""
    _check_keys(table["settings"], kind.declared(), "setting")
    return {name: table["settings"][name] for name in kind.declared()}


def _read_style(table: Stored, version: int) -> Style:
    defaults = DEFAULTS[version]
    table = _fill_in(table, defaults.style)
    table["examples"] = [_fill_in(example, defaults.example) for example in table["examples"]]
    table = upgrade(table, version, STYLE_MIGRATIONS)
    _check_keys(table, ("settings", "examples"))
    return Style(examples=tuple(map(_read_example, table["examples"])), **_settings_for(Style, table))


def _read_example(table: Stored) -> Example:
    def points(key: str) -> Complex2D:
        x, y = np.array(table[key], float).reshape(len(table[key]), 2).T
        return x + 1j * y

    def columns(key: str) -> dict[str, Floats]:
        return {name: np.array(values, float) for name, values in table.get(key, {}).items()}

    _check_keys(table, ("settings", "points", "guide", "along", "lifts", "channels", "cues"))
    return Example(
        points=points("points"),
        guide=points("guide"),
        along=np.array(table["along"], float),
        drawn=~np.isin(np.arange(len(table["points"])), table.get("lifts", [])),
        channels=columns("channels"),
        cues=columns("cues"),
        **_settings_for(Example, table),
    )
