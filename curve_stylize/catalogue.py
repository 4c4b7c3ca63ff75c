"""The presets as the gallery shows them: in groups, with labels, and with a title for any mixture of them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .errors import StylizeError
from .library import BUNDLED, Library, load
from .mixing import PARTS, Mixer
from .recipe import Recipe

GROUPS = {
    "Pens": "ink brush broad-nib copperplate gothic angular marker graffiti loose-sketch rough-ink",
    "Media": "pencil charcoal crayon watercolor dry-brush pencil-sketch",
    "Lines": "curls zigzag saw scallops hatching stitches cross-stitch barbed-wire torn-paper coastline skyline",
    "Nature": "cloud smoke flame sun lightning water waves grass foliage bark fur landscape",
    "Borders": "hearts stars flowers ivy bunting fairy-lights lace chain braid footprints paw-prints vine rope",
    "Fills": "fill-hatch fill-cross-hatch fill-scribble fill-stipple centre-lines",
    "Shapes": "clean-up shapes leaves oak holly vehicle",
}
"""The bundled presets, in the gallery's order."""
OTHER, OWN, TEAM = "Other", "Yours", "Team"
_PLAIN = "Plain"  # the title of a look that has no parts left


@dataclass(frozen=True)
class Entry:
    name: str
    path: Path
    group: str
    description: str
    """Or else why it can't be read"""
    recipe: Recipe | None

    @property
    def label(self) -> str:
        return self.name.replace("-", " ").title() if self.path.parent == BUNDLED else self.name


class Catalogue:
    """A library as it is now. It doesn't follow later changes to the files."""

    def __init__(self, library: Library) -> None:
        paths = library.paths()
        listed = {name: group for group, names in GROUPS.items() for name in names.split()}
        by_group: dict[str, list[Entry]] = {group: [] for group in (*GROUPS, OTHER, OWN, TEAM)}
        for name in dict.fromkeys([*filter(paths.__contains__, listed), *paths]):
            path = paths[name]
            if path.parent == BUNDLED:
                group = listed.get(name, OTHER)
            else:
                group = TEAM if path.parent in library.team_folders else OWN
            by_group[group].append(_read_entry(name, path, group))
        self.groups = {group: entries for group, entries in by_group.items() if entries}
        self.entries = {entry.name: entry for entries in self.groups.values() for entry in entries}

    @cached_property
    def recipes(self) -> dict[str, Recipe]:
        """Of the presets that can be read."""
        return {name: entry.recipe for name, entry in self.entries.items() if entry.recipe}

    @cached_property
    def mixer(self) -> Mixer:
        return Mixer(self.recipes)

    def step(self, name: str, steps: int) -> str:
        """The preset that comes so many after this one, going round. From one that is gone, either end."""
        names = list(self.recipes)
        if name not in names:
            return names[0 if steps > 0 else -1]
        return names[(names.index(name) + steps) % len(names)]

    def is_made_from(self, recipe: Recipe, name: str) -> bool:
        """Whether the look is this preset's, with no other's parts, however its settings have been adjusted."""
        if name not in self.recipes:
            return False
        original = self.recipes[name]
        sources, own = (self.mixer.sources(look, name) for look in (recipe, original))
        is_own_or_custom = all(source in (None, own.get(part)) for part, source in sources.items())
        return recipe.style == original.style and own.keys() <= sources.keys() and is_own_or_custom

    def presets_in(self, recipe: Recipe, name: str) -> list[str]:
        """Those that make up a look that started as the preset `name`."""
        if self.is_made_from(recipe, name):
            return [name]
        return list(dict.fromkeys(filter(None, self.mixer.sources(recipe, name).values())))

    def title(self, recipe: Recipe, name: str) -> str:
        """Such as "Cloud", or "Cloud with Broad Nib in Dry Brush", for a look that started as the preset `name`."""
        parts = self._name_parts(recipe, name)
        is_said = self.is_made_from(recipe, name) and self.recipes[name].clean_up
        return f"{parts}, Cleaned Up" if recipe.clean_up and not is_said else parts

    def _name_parts(self, recipe: Recipe, name: str) -> str:
        if self.is_made_from(recipe, name):
            return self.entries[name].label
        links: dict[str, str] = {}
        for part, source in self.mixer.sources(recipe, name).items():
            links[self.entries[source].label if source else f"Custom {part.title()}"] = PARTS[part].link
        first, *others = links or [_PLAIN]
        return " ".join([first, *(f"{links[label]} {label}" for label in others)])


def _read_entry(name: str, path: Path, group: str) -> Entry:
    try:
        preset = load(path)
    except StylizeError as error:
        return Entry(name, path, group, str(error), None)
    return Entry(name, path, group, preset.description, preset.recipe)
