"""Presets by name: the bundled ones, and those in the artist's and the team's folders."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from .errors import StylizeError
from .formats.files import read_bytes, replacing, write_text
from .formats.preset_folders import DELETED, preset_files, unused_name
from .formats.presets import parse_preset, parse_style, preset_text
from .mixing import NONE, PARTS, Mixer, parts_of, with_part
from .recipe import Recipe
from .settings.declaration import unknown_name_error
from .style.examples import Style
from .style.readings.registry import reading_of

_PACKAGE = Path(__file__).parent
_LEARNED_LOOSENESS = 0.2  # the patch has a hand of its own already
_LEARNED_INK = 0.4  # less than usual, since the example's own pressure already varies the width

BUNDLED = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent / "presets"
"""A wheel holds the presets inside the package; a checkout and the extension hold them beside it."""
_LARGEST = 64 * 2**20


@dataclass(frozen=True)
class Preset:
    recipe: Recipe
    description: str


def preset(name: str | Path, /, **settings: Any) -> Recipe:
    """The recipe of a bundled preset, a .json file or a mixture such as "cloud+brush", with any settings changed."""
    return Library().recipe(str(name)).changed(**settings)


def with_parts(recipe: Recipe, /, **parts: Recipe | str | Path | None) -> Recipe:
    """The recipe with the `pattern`, `hand` or `medium` of another recipe or of a preset, or with None of it."""
    library = Library()
    for part, source in parts.items():
        if isinstance(source, Recipe):
            recipe = with_part(recipe, part, source)
        else:
            recipe = library.mix(recipe, NONE if source is None else str(source), part)
    return recipe


def load(path: Path) -> Preset:
    text = read_bytes(path, _LARGEST)
    try:
        return _parsed(text)
    except StylizeError as error:
        raise StylizeError(f"Can't use {path.name}. {error}") from error


@lru_cache(maxsize=256)
def _parsed(text: bytes) -> Preset:
    return Preset(*parse_preset(text, bundled_style))


def _bundled_style_files() -> dict[str, Path]:
    return {path.stem: path for path in preset_files(BUNDLED / "styles")}


@cache
def bundled_style(name: str) -> Style:
    """Stored recipes refer to these by name, so a released one is never changed or removed."""
    files = _bundled_style_files()
    if name not in files:
        raise unknown_name_error("bundled style", name, list(files))
    return parse_style(files[name].read_bytes())


def bundled_name(style: Style) -> str | None:
    """The name of the bundled style that is equal to this one, if there is one."""
    return _bundled_names().get(style)


@cache
def _bundled_names() -> dict[Style, str]:
    return {bundled_style(name): name for name in _bundled_style_files()}


def learned_recipe(style: Style) -> Recipe:
    """With no more ink than the examples leave room for. A border is drawn just as its picture was."""
    if style.patch:
        return Recipe(style=style, ink_amount=0.0, taper_start=0.0, taper_end=0.0, fill_looseness=_LEARNED_LOOSENESS)
    if style.border or any("width" in example.channels or not example.drawn.all() for example in style.examples):
        return Recipe(style=style, ink_amount=0.0, taper_start=0.0, taper_end=0.0)
    return Recipe(style=style, ink=reading_of(style).suits_ink, ink_amount=_LEARNED_INK)


def save(recipe: Recipe, path: str | Path, description: str = "") -> None:
    """Write a preset that holds everything, its style included."""
    write_text(Path(path), preset_text(recipe, description))


class Library:
    """New presets go in the first of `folders`. A name in an earlier folder hides the same name in a later one.

    The files in `ignored` are not listed. After each change to a file, `on_rollback` is given a way to take it back.
    """

    def __init__(
        self,
        folders: Sequence[Path] = (),
        ignored: Collection[Path] = (),
        on_rollback: Callable[[Callable[[], object]], None] = lambda _undo: None,
        team_folders: Sequence[Path] = (),
    ) -> None:
        self.folders = [*folders, *team_folders]
        self.team_folders = list(team_folders)
        self._ignored = ignored
        self._on_rollback = on_rollback

    def paths(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for folder in (*self.folders, BUNDLED):
            for path in preset_files(folder):
                if path not in self._ignored:
                    found.setdefault(path.stem, path)
        return found

    def path(self, name: str) -> Path:
        paths = self.paths()
        if name in paths:
            return paths[name]
        if name.lower().endswith(".json"):
            return Path(name)
        raise unknown_name_error("preset", name, list(paths))

    def recipe(self, name: str) -> Recipe:
        """Of a preset, or of a mixture: "cloud+brush" takes all of brush's parts, "cloud+hand:brush" only one."""
        (_, base), *additions = self._split_mixture(name)
        recipe = load(self.path(base)).recipe
        for part, source in additions:
            recipe = self.mix(recipe, source, part)
        return recipe

    def files(self, name: str) -> list[Path]:
        """Those that `recipe` takes its settings from."""
        return [self.path(source) for part, source in self._split_mixture(name) if not (part and source == NONE)]

    def _split_mixture(self, name: str) -> list[tuple[str, str]]:
        """Return each term's part, which may be empty, and its preset. A name or a path may hold a plus itself."""
        base, *terms = (term.strip() for term in name.split("+"))
        if not terms or name in (paths := self.paths()) or os.path.isfile(name):
            return [("", name)]
        if name.lower().endswith(".json") and not (base in paths or os.path.isfile(base)):
            return [("", name)]
        mixture = [("", base)]
        for term in terms:
            part, colon, source = term.partition(":")
            is_for_part = colon and len(part) > 1 and part.isalpha()  # one letter is a drive on Windows
            mixture.append((part, source) if is_for_part else ("", term))
        return mixture

    def mix(self, recipe: Recipe, name: str, part: str = "") -> Recipe:
        """The recipe with one part of this preset, or else with all that it has. The name NONE takes the part out."""
        if part and name == NONE:
            return self._mixer().without_part(recipe, part)
        source = load(self.path(name)).recipe
        offered = parts_of(source)
        if not (part or offered):
            raise StylizeError(f"{name!r} has no part to add to a look. The parts are {', '.join(PARTS)}")
        for taken in [part] if part else offered:
            recipe = with_part(recipe, taken, source, called=repr(name))
        return recipe

    def _mixer(self) -> Mixer:
        paths = self.paths()
        bundled_first = sorted(paths, key=lambda name: paths[name].parent != BUNDLED)
        return Mixer({name: found.recipe for name in bundled_first if (found := self.find(name))})

    def find(self, name: str) -> Preset | None:
        """None if there is no such preset, or if it can't be read."""
        try:
            return load(self.path(name))
        except StylizeError:
            return None

    def description(self, name: str) -> str:
        found = self.find(name)
        return found.description if found else ""

    def is_own(self, name: str) -> bool:
        return name in self.paths() and self.path(name).parent in self.folders[:1]

    def add(self, name: str, recipe: Recipe, description: str = "", overwrite: bool = False) -> None:
        """With `overwrite`, the artist's own preset of this name is deleted first, and so can be brought back."""
        is_replacement = overwrite and self.is_own(name)
        path = self._own(name) if is_replacement else self._vacant(name)
        with replacing(path) as partial:
            partial.write_text(preset_text(recipe, description), encoding="utf-8")
            if is_replacement:  # only now, so that a full disk leaves the old one in its place
                self.delete(name)
        self._on_rollback(path.unlink)

    def rename(self, name: str, new_name: str) -> None:
        self._move(self._own(name), self._vacant(new_name, but=name))

    def delete(self, name: str) -> Path:
        """Move the file to a subfolder, from which Import can bring it back, and return its new path."""
        path = self._own(name)
        folder = path.parent / DELETED
        target = folder / f"{unused_name(name, (old.stem for old in preset_files(folder)))}.json"
        self._move(path, target)
        return target

    def free_name(self, name: str) -> str:
        return unused_name(name, self.paths())

    def import_file(self, path: Path) -> str:
        """Copy a preset in under a name that is free, and return that."""
        imported = load(path)
        name = self.free_name(path.stem)
        self.add(name, imported.recipe, imported.description)
        return name

    def _move(self, path: Path, target: Path) -> None:
        try:
            target.parent.mkdir(exist_ok=True)
            path.rename(target)
        except OSError as error:
            raise StylizeError(f"Can't move {path} to {target}: {error.strerror}") from error
        self._on_rollback(lambda: target.rename(path))

    def _own(self, name: str) -> Path:
        if not self.is_own(name):
            raise StylizeError(f"{name!r} is not one of your own presets, so it can't be changed")
        return self.path(name)

    def _vacant(self, name: str, but: str = "") -> Path:
        if not re.fullmatch(r'(?![. ])[^\\/:*?"<>|\x00-\x1f]{1,60}(?<![. ])', name):
            raise StylizeError(
                'A name needs 1 to 60 characters, none of \\ / : * ? " < > |, and no dot or space at an end'
            )
        # A bundled name is free, so that a new bundled preset never breaks a script that saves under that name.
        taken = [own.casefold() for own, path in self.paths().items() if own != but and path.parent != BUNDLED]
        if name.casefold() in taken:
            raise StylizeError(f"There is already a preset called {name!r}. Choose another name")
        return self.folders[0] / f"{name}.json"
