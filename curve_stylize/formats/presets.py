"""Recipes and styles as JSON. Nothing in such a file is executed.

Every setting is written. Reading takes three steps: what the file leaves out is filled in from its own version's
defaults, the result is migrated to the present version, and only then is it checked and built.
"""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np

from ..arrays import Complex2D, Floats
from ..colouring import Colouring
from ..errors import StylizeError
from ..recipe import Recipe
from ..settings.declaration import Settings, unknown_name_error
from ..style.borders import Border, Mark
from ..style.examples import Example, Style
from ..style.patches import Course, Patch
from .defaults import DEFAULTS
from .migrations import VERSION, Migrations, Stored, check_version, upgrade

PRESET = "curve-stylize-preset"
STYLE = "curve-stylize-style"
_COURSE_NUMBERS = ("angle", "spacing", "pitch", "scatter")


def _preset_from_2(table: Stored) -> Stored:
    """Each stroke was redrawn as if it were alone."""
    alone = {"whole_drawing": False, "clean_up": False, "reach": 0.5, "plane": "auto"}
    return {**table, "settings": {**alone, **table["settings"]}}


def _preset_from_3(table: Stored) -> Stored:
    """Version 4's table gives its new settings the values at which they change nothing, except True Curves."""
    settings = {**DEFAULTS[4].recipe, **table["settings"]}
    return {**table, "settings": {**settings, "true_curves": not settings["hand"]}}  # a stored hand keeps its line


# Version 1 differs from 2 only in leaving its defaults out, which the first step of reading makes up for.
PRESET_MIGRATIONS: Migrations = {2: _preset_from_2, 3: _preset_from_3}
STYLE_MIGRATIONS: Migrations = {}
"""Also for a style inside a preset."""


def preset_text(recipe: Recipe, description: str = "", style_name: str | None = None) -> str:
    """With the style inside, unless it is a bundled one that `style_name` names."""
    style = style_name or (_style_table(recipe.style) if recipe.style else None)
    fill = _style_table(recipe.fill_style) if recipe.fill_style else None
    return _preset_text(recipe.values(), description, style, fill)


def short_preset_text(recipe: Recipe, description: str, style_name: str | None) -> str:
    """For a bundled preset: without the settings that this version of the format implies."""
    implied = DEFAULTS[VERSION].recipe
    settings = {name: value for name, value in recipe.values().items() if value != implied[name]}
    return _preset_text(settings, description, style_name)


def _preset_text(settings: Stored, description: str, style: Stored | str | None, fill: Stored | None = None) -> str:
    """One setting to a line, and the style's thousands of numbers on a single one."""
    head = {"format": PRESET, "version": VERSION, "description": description, "settings": settings}
    lines = json.dumps(head, indent=2, ensure_ascii=False).removesuffix("\n}")
    if fill:
        lines += f',\n  "fill_style": {_compact_json(fill)}'
    return f'{lines},\n  "style": {_compact_json(style)}\n}}\n'


def style_text(style: Style) -> str:
    return _compact_json({"format": STYLE, "version": VERSION, **_style_table(style)}) + "\n"


def _compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _style_table(style: Style) -> Stored:
    table: Stored = {"settings": style.values(), "examples": [_example_table(example) for example in style.examples]}
    if style.border:
        table["border"] = _border_table(style.border)
    if style.patch:
        table["patch"] = {"radius": float(style.patch.radius), "courses": list(map(_course_table, style.patch.courses))}
    if style.colouring:
        table["colouring"] = asdict(style.colouring)
    return table


def _list_pairs(points: Complex2D) -> list[list[float]]:
    return [[point.real, point.imag] for point in points.tolist()]


def _list_columns(columns: Mapping[str, Floats]) -> Stored:
    return {name: values.tolist() for name, values in columns.items()}


def _border_table(border: Border) -> Stored:
    marks = [_mark_table(mark) for mark in border.marks]
    return {
        "cuts": border.cuts.tolist(),
        "radius": float(border.radius),
        "upright": bool(border.upright),
        "marks": marks,
    }


def _course_table(course: Course) -> Stored:
    numbers = {name: float(getattr(course, name)) for name in _COURSE_NUMBERS}
    return {**numbers, "is_joined": bool(course.is_joined), "marks": [_mark_table(mark) for mark in course.marks]}


def _mark_table(mark: Mark) -> Stored:
    return {
        "points": _list_pairs(mark.points),
        "closed": bool(mark.closed),
        "motif": int(mark.motif),
        "splices": None if mark.splices is None else mark.splices.tolist(),
        "channels": _list_columns(mark.channels),
        "colouring": mark.colouring and asdict(mark.colouring),
        "fill_group": int(mark.fill_group),
    }


def _example_table(example: Example) -> Stored:
    return {
        "settings": example.values(),
        "points": _list_pairs(example.points),
        "guide": _list_pairs(example.guide),
        "along": example.along.tolist(),
        "lifts": np.flatnonzero(~example.drawn).tolist(),
        "channels": _list_columns(example.channels),
        "cues": _list_columns(example.cues),
    }


def parse_preset(text: str | bytes, named_style: Callable[[str], Style]) -> tuple[Recipe, str]:
    """The recipe and its description."""
    table, version = _read_table(text, PRESET)
    with _reporting_damage():
        table = upgrade(_fill_in(table, DEFAULTS[version].recipe), version, PRESET_MIGRATIONS)
        _check_keys(table, ("description", "settings", "style", "fill_style"))
        style = table.get("style")
        if isinstance(style, str):
            style = named_style(style)
        elif style is not None:
            style = _read_style(style, version)
        fill_style = _read_style(table["fill_style"], version) if "fill_style" in table else None
        return Recipe(style=style, fill_style=fill_style, **_settings_for(Recipe, table)), str(
            table.get("description", "")
        )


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
    _check_keys(table, ("settings", "examples", "border", "patch", "colouring"))
    return Style(
        examples=tuple(map(_read_example, table["examples"])),
        border=_read_border(table["border"]) if "border" in table else None,
        patch=_read_patch(table["patch"]) if "patch" in table else None,
        colouring=_read_colouring(table.get("colouring")),
        **_settings_for(Style, table),
    )


def _read_pairs(pairs: list[list[float]]) -> Complex2D:
    x, y = np.array(pairs, float).reshape(len(pairs), 2).T
    return x + 1j * y


def _read_columns(columns: Stored) -> dict[str, Floats]:
    return {name: np.array(values, float) for name, values in columns.items()}


def _read_colouring(table: Stored | None) -> Colouring | None:
    return None if table is None else Colouring(**table)


def _read_example(table: Stored) -> Example:
    _check_keys(table, ("settings", "points", "guide", "along", "lifts", "channels", "cues"))
    return Example(
        points=_read_pairs(table["points"]),
        guide=_read_pairs(table["guide"]),
        along=np.array(table["along"], float),
        drawn=~np.isin(np.arange(len(table["points"])), table.get("lifts", [])),
        channels=_read_columns(table.get("channels", {})),
        cues=_read_columns(table.get("cues", {})),
        **_settings_for(Example, table),
    )


def _read_border(table: Stored) -> Border:
    _check_keys(table, ("cuts", "radius", "upright", "marks"))
    return Border(
        marks=tuple(map(_read_mark, table["marks"])),
        cuts=np.array(table["cuts"], float),
        radius=float(table["radius"]),
        upright=bool(table["upright"]),
    )


def _read_patch(table: Stored) -> Patch:
    _check_keys(table, ("radius", "courses"))
    return Patch(courses=tuple(map(_read_course, table["courses"])), radius=float(table["radius"]))


def _read_course(table: Stored) -> Course:
    _check_keys(table, (*_COURSE_NUMBERS, "is_joined", "marks"))
    numbers = {name: float(table[name]) for name in _COURSE_NUMBERS}
    return Course(**numbers, is_joined=bool(table["is_joined"]), marks=tuple(map(_read_mark, table["marks"])))


def _read_mark(table: Stored) -> Mark:
    _check_keys(table, ("points", "closed", "motif", "splices", "channels", "colouring", "fill_group"))
    return Mark(
        points=_read_pairs(table["points"]),
        closed=bool(table["closed"]),
        motif=int(np.int32(table["motif"])),
        splices=None if table["splices"] is None else np.array(table["splices"], np.int32).reshape(-1),
        channels=_read_columns(table["channels"]),
        colouring=_read_colouring(table["colouring"]),
        fill_group=int(np.int32(table["fill_group"])),
    )
