"""Rules that choose a preset by the names of things."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from .errors import StylizeError
from .library import Library
from .recipe import Recipe
from .settings.groups import DrawOn

KINDS = {
    "object": "The object's name, or an SVG element's id",
    "collection": "The name of a collection, or of an SVG group, that holds it",
    "layer": "The layer's name",
    "material": "The material's name, or an SVG colour as it is written",
    "file": "The file's name, with or without its suffix and the folders before it",
}
LEAVE = "none"
"""In place of a preset: leave the strokes as they are."""


class Rule(NamedTuple):
    """As it is written: `kind:glob=preset`."""

    kind: str
    glob: str
    preset: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.glob}={self.preset}"

    def is_match(self, name: str) -> bool:
        """A name also matches itself, though it holds brackets, which mean something else in a glob."""
        return name == self.glob or fnmatchcase(name.casefold(), self.glob.casefold())


class LoadedRule(NamedTuple):
    written: Rule
    recipe: Recipe | None
    """None leaves the strokes as they are"""


@dataclass
class Usage:
    """What some rules have chosen so far."""

    rules: set[str] = field(default_factory=set)
    """As they are written"""
    has_fallen_back: bool = False
    """Whether no rule matched something"""


@dataclass(frozen=True)
class Rules:
    """The first rule that matches wins."""

    rules: Sequence[LoadedRule]
    otherwise: Recipe | None
    timing: Mapping[str, Any] = field(default_factory=dict)
    """The draw-on settings that were given explicitly. Only these change a draw-on that is already there"""
    file: Path | None = None
    """The one that is being worked on, if it has been saved"""
    usage: Usage = field(default_factory=Usage)
    otherwise_name: str = ""
    """Its preset's, if it has one"""

    @classmethod
    def of(
        cls, rules: Iterable[tuple[str, str, str]], otherwise: str, library: Library, settings: Mapping[str, Any]
    ) -> Self:
        """Load the presets that the rules name. `settings` change every one of them."""

        def load_recipe(preset: str) -> Recipe | None:
            return None if preset == LEAVE else library.recipe(preset).changed(**settings)

        loaded = [LoadedRule(Rule(kind, glob, preset), load_recipe(preset)) for kind, glob, preset in rules]
        timing = {name: value for name, value in settings.items() if name in DrawOn.declared()}
        return cls(loaded, load_recipe(otherwise), timing, otherwise_name=otherwise)

    @property
    def animation(self) -> Recipe | None:
        """The first recipe that asks for a draw-on."""
        recipes = (self.otherwise, *(rule.recipe for rule in self.rules))
        return next((recipe for recipe in recipes if recipe and recipe.animate), None)

    def choose(self, **names_by_kind: Iterable[str]) -> Recipe | None:
        """Give it a stroke's names for each of the KINDS but the file."""
        names_by_kind["file"] = self._file_names
        for rule, recipe in self.rules:
            if any(rule.is_match(name) for name in names_by_kind[rule.kind]):
                self.usage.rules.add(str(rule))
                return recipe
        self.usage.has_fallen_back = True
        return self.otherwise

    def name_of(self, recipe: Recipe) -> str:
        """The preset that a chosen recipe came from."""
        return next((rule.preset for rule, loaded in self.rules if loaded is recipe), self.otherwise_name)

    @cached_property
    def _file_names(self) -> list[str]:
        return names_of_file(self.file) if self.file else []


def names_of_file(path: Path) -> list[str]:
    """All that a rule may call it, such as `a`, `a.blend`, `shots/a` and `shots/a.blend`."""
    spellings = (path.absolute().parts, path.absolute().with_suffix("").parts)
    return ["/".join(parts[start:]) for parts in spellings for start in range(1, len(parts))]


def describe_unmatched(rules: Iterable[Rule], matched: Collection[str]) -> list[str]:
    """A sentence for each rule that is not among the `matched`."""
    unmatched = [rule for rule in rules if str(rule) not in matched]
    reason = "Check its spelling. Linked art, and what an earlier rule has taken, don't count"
    return [f"The rule {rule} matched nothing. {reason}" for rule in unmatched]


def parse_rule(text: str) -> Rule:
    kind, _, rest = text.strip().partition(":")
    glob, _, preset = rest.rpartition("=")
    if kind not in KINDS or not (glob and preset):
        raise StylizeError(
            f"A rule is written like layer:Sky*=cloud, starting with one of {', '.join(KINDS)}; not {text!r}"
        )
    return Rule(kind, glob, preset)
