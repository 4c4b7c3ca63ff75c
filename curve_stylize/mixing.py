"""The parts of a look, which can be taken from different presets: one's pattern, in another's hand and medium."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .errors import StylizeError
from .recipe import Recipe
from .settings.declaration import unknown_name_error
from .settings.groups import Hand, Ink, Pattern, Shading

NONE = "none"
"""In place of a preset: do without the part."""
_ARTISTS_OWN = ("size", "seed")  # they suit the drawing, whatever its look
_TEXTURE = ("medium", "stamp", "bristles")
_PEN = tuple(name for name in Ink.declared() if name not in _TEXTURE)


@dataclass(frozen=True)
class Part:
    description: str
    settings: tuple[str, ...]
    """Where several parts of a look list a setting, it belongs to the last of them in PARTS"""
    is_in: Callable[[Recipe], bool]
    """Whether a look has this part, and so whether a preset offers it"""
    link: str
    """The word before its preset in the title of a mixed look"""


PARTS = {
    "pattern": Part(
        "What is drawn along the line",
        ("style", *(name for name in Pattern.declared() if name not in _ARTISTS_OWN), *_PEN),
        lambda recipe: recipe.style is not None,
        link="",
    ),
    "hand": Part(
        "How the line is drawn, and with what pen",
        (*Hand.declared(), *_PEN),
        lambda recipe: recipe.hand or (recipe.ink and recipe.nib > 0),
        link="with",
    ),
    "fill": Part(
        "How shapes are shaded",
        (*Shading.declared(), "fill_style"),
        lambda recipe: recipe.fill != "solid",
        link="and",
    ),
    "medium": Part(
        "What the line is made of",
        (*_TEXTURE, "ink", "dry", "width"),  # a texture needs Ink to be on, and a line wide enough to show it
        lambda recipe: recipe.is_textured,
        link="in",
    ),
}


def part_named(name: str) -> Part:
    if name not in PARTS:
        raise unknown_name_error("part of a look", name, list(PARTS))
    return PARTS[name]


def parts_of(recipe: Recipe) -> list[str]:
    return [name for name, part in PARTS.items() if part.is_in(recipe)]


def _owned_settings(part: str, *recipes: Recipe) -> list[str]:
    """The part's settings, without those that belong to a later part of any of these looks."""
    order = list(PARTS)
    later = [PARTS[name] for name in order[order.index(part) + 1 :]]
    taken = {name for other in later if any(map(other.is_in, recipes)) for name in other.settings}
    return [name for name in PARTS[part].settings if name not in taken]


def _values(recipe: Recipe, names: list[str]) -> dict[str, Any]:
    return {name: getattr(recipe, name) for name in names}


def _count_differences(part: str, recipe: Recipe, other: Recipe) -> int:
    return sum(getattr(recipe, name) != getattr(other, name) for name in _owned_settings(part, recipe, other))


def with_part(recipe: Recipe, part: str, source: Recipe, called: str = "That recipe") -> Recipe:
    """The recipe with one part of `source` in place of its own. An error refers to the source as it is `called`."""
    if not part_named(part).is_in(source):
        offered = " and ".join(f"a {name}" for name in parts_of(source))
        raise StylizeError(f"{called} has no {part}" + (f", only {offered}" if offered else ""))
    return recipe.changed(**_values(source, _owned_settings(part, recipe, source)))


@dataclass(frozen=True)
class Mixer:
    """Knows which preset each part of a look came from. A recipe doesn't record that, so it goes by likeness."""

    presets: Mapping[str, Recipe]
    """Of two that are equally like a part, the earlier is taken"""

    @cached_property
    def offers(self) -> dict[str, list[str]]:
        """For each part, the presets that have one of their own. A saved mixture only repeats those of others."""
        return {part: self._find_offers(part) for part in PARTS}

    def _find_offers(self, part: str) -> list[str]:
        found: dict[str, Recipe] = {}
        presets = list(self.presets.items())
        if "style" in PARTS[part].settings:  # a style was learned alone, before it was saved in any mixture
            presets.sort(key=lambda entry: len(parts_of(entry[1])))
        for name, recipe in presets:
            if PARTS[part].is_in(recipe) and all(_count_differences(part, recipe, other) for other in found.values()):
                found[name] = recipe
        return list(found)

    def sources(self, recipe: Recipe, likely: str = "") -> dict[str, str | None]:
        """For each part that the look has, the preset most like it, if any is. The `likely` one wins a tie."""
        return {part: self._find_source(part, recipe, likely) for part in parts_of(recipe)}

    def _find_source(self, part: str, recipe: Recipe, likely: str) -> str | None:
        names = sorted(self.offers[part], key=lambda name: name != likely)
        differences = {name: _count_differences(part, recipe, self.presets[name]) for name in names}
        if "style" in PARTS[part].settings:
            names = [name for name in names if self.presets[name].style == recipe.style]
        else:  # a preset must account for the settings at least as well as the defaults do
            from_defaults = _count_differences(part, recipe, Recipe())
            names = [name for name in names if differences[name] <= from_defaults]
        return min(names, key=differences.__getitem__, default=None)

    def without_part(self, recipe: Recipe, part: str) -> Recipe:
        """The settings that it shared go back to the parts that are left: a pattern gets its own pen again."""
        if not part_named(part).is_in(recipe):
            return recipe
        freed = _owned_settings(part, recipe)
        values = _values(Recipe(), freed)
        for other, name in self.sources(recipe).items():
            if other != part and name:
                source = self.presets[name]
                values |= _values(source, [setting for setting in _owned_settings(other, source) if setting in freed])
        return recipe.changed(**values)
