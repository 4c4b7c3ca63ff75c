"""Rules that choose a preset by the names of things."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from .errors import StylizeError
from .library import Library
from .recipe import Recipe
from .settings.groups import DrawOn

KINDS = {
    "object": "The object's name, or an SVG element's id",
    "collection": "The name of a collection, or of an SVG group, that holds it",
    "layer": "The layer's name",
    "material": "The material's name, or an SVG colour as it is written",
}
LEAVE = "none"
"""In place of a preset: leave the strokes as they are."""


@dataclass(frozen=True)
class Rules:
    """The first rule that matches wins."""

    rules: Sequence[tuple[str, str, Recipe | None]]
    otherwise: Recipe | None
    timing: Mapping[str, Any] = field(default_factory=dict)
    """The draw-on settings that were given explicitly. Only these change a draw-on that is already there"""

    @classmethod
    def of(
        cls, rules: Iterable[tuple[str, str, str]], otherwise: str, library: Library, settings: Mapping[str, Any]
    ) -> "Rules":
        """From kinds, patterns and preset names. `settings` change every preset."""

        def recipe(name: str) -> Recipe | None:
            return None if name == LEAVE else library.recipe(name).changed(**settings)

        timing = {name: value for name, value in settings.items() if name in DrawOn.declared()}
        return cls([(kind, pattern, recipe(name)) for kind, pattern, name in rules], recipe(otherwise), timing)

    @property
    def animation(self) -> Recipe | None:
        """The first recipe that asks for a draw-on."""
        recipes = (self.otherwise, *(recipe for _, _, recipe in self.rules))
        return next((recipe for recipe in recipes if recipe and recipe.animate), None)

    def choose(self, **names: Iterable[str]) -> Recipe | None:
        for kind, pattern, recipe in self.rules:
            if any(name == pattern or fnmatchcase(name.casefold(), pattern.casefold()) for name in names[kind]):
                return recipe
        return self.otherwise


def parse_rule(text: str) -> tuple[str, str, str]:
    kind, _, rest = text.strip().partition(":")
    pattern, _, preset = rest.rpartition("=")
    if kind not in KINDS or not (pattern and preset):
        raise StylizeError(
            f"A rule is written like layer:Sky*=cloud, starting with one of {', '.join(KINDS)}; not {text!r}"
        )
    return kind, pattern, preset
