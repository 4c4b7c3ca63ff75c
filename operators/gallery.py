"""The artist's library of presets, and its pictures."""

import zlib
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import bpy
import bpy.utils.previews
import numpy as np
from bpy.types import ImagePreview, bpy_struct

from ..curve_stylize.arrays import Floats
from ..curve_stylize.catalogue import Catalogue, Entry
from ..curve_stylize.errors import StylizeError
from ..curve_stylize.formats.picture import thumbnail
from ..curve_stylize.formats.preset_folders import Handover, bring_over
from ..curve_stylize.library import BUNDLED, Library
from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender, context
from ..curve_stylize.scene.journal import on_rollback
from ..curve_stylize.swatches import swatch

EXTENSION = (__package__ or "").rpartition(".")[0]
Item = tuple[str, str, str, int | str, int]
"""Of an enum property: name, label, tooltip, icon and number. Blender refuses a named tuple."""
_SIDE = 128  # pixels, of a thumbnail
_SHRINK = 4  # Blender's small icons have 32 pixels
_SPARE_BITS = 9  # of a checksum's 32; a menu passes an enum's value as a single float, which holds the other 23
_previews: list[bpy.utils.previews.ImagePreviewCollection] = []


def library() -> Library:
    addon = context().preferences.addons.get(EXTENSION)
    team = addon and addon.preferences and addon.preferences.team_folder
    handover = bring_over_old_presets()
    # Presets that could not be copied are used where they are.
    folders = [_own_folder(), *handover.unfinished]
    team_folders: list[Path] = [Path(bpy.path.abspath(team))] if team else []
    return Library(folders, ignored=handover.copied, on_rollback=on_rollback, team_folders=team_folders)


def _own_folder() -> Path:
    """Beside Blender's own user presets, which Uninstall leaves alone and a new version of Blender offers to copy."""
    return Path(bpy.utils.user_resource("SCRIPTS", path="presets/curve_stylize"))


@cache
def bring_over_old_presets() -> Handover:
    """The first release kept them in the extension's user folder, which Uninstall removes."""
    user_folder = Path(bpy.utils.extension_path_user(EXTENSION))
    # That release may have been installed from another repository.
    repositories = user_folder.parents[1]
    return bring_over(sorted(repositories.glob(f"*/{user_folder.name}/presets")), _own_folder())


def number_of(name: str) -> int:
    """An enum value that stays the same as presets come and go."""
    return zlib.crc32(name.encode()) >> _SPARE_BITS


def name_of(number: int) -> str | None:
    return next((name for name, *_, own_number in items() if own_number == number), None)


def names(_self: bpy_struct, _context: bpy.types.Context | None, _typed: str) -> list[str]:
    return list(library().paths())


def catalogue() -> Catalogue:
    return _catalogue(tuple((path, path.stat().st_mtime_ns if path.is_dir() else 0) for path in library().folders))


@lru_cache(maxsize=4)
def _catalogue(_folder_times: tuple[tuple[Path, int], ...]) -> Catalogue:
    """The argument is only for the cache: it changes when a file is added, replaced or removed."""
    return Catalogue(library())


def items(_self: bpy_struct | None = None, _context: bpy.types.Context | None = None) -> Blender:
    """Blender needs the strings kept alive, which the cache does."""
    return _items(catalogue())


@lru_cache(maxsize=4)
def _items(presets: Catalogue) -> list[Item]:
    return [
        (name, entry.label, entry.description, icon_of(entry) or "ERROR", number_of(name))
        for name, entry in presets.entries.items()
    ]


def icon_of(entry: Entry) -> int:
    """Zero for a preset that can't be read or drawn."""
    if entry.recipe is None:
        return 0
    if not _previews:
        _previews.append(bpy.utils.previews.new())
    previews = _previews[0]
    is_bundled = entry.path.parent == BUNDLED
    name = f"{entry.path} {hash(entry.recipe)}"
    if name not in previews:
        if is_bundled:
            previews.load(name, str(BUNDLED / "thumbnails" / f"{entry.name}.png"), "IMAGE")
        else:
            _draw_preview(previews.new(name), entry.recipe)
    preview = previews[name]
    return int(preview.icon_id) if is_bundled or preview.image_size[0] else 0


def _draw_preview(preview: ImagePreview, recipe: Recipe) -> None:
    """One that fails stays empty, so that it isn't tried again each time that the panel is drawn."""
    with suppress(StylizeError):
        _fill_preview(preview, thumbnail(swatch(recipe), _SIDE))


def _fill_preview(preview: ImagePreview, pixels: Floats) -> None:
    """`pixels` are (side, side, 4), from the top row down. Blender's rows go upward."""
    pixels = pixels[::-1].astype(np.float32)
    icon_side = _SIDE // _SHRINK
    icon = pixels.reshape(icon_side, _SHRINK, icon_side, _SHRINK, -1).mean(axis=(1, 3))
    preview.image_size = _SIDE, _SIDE
    preview.icon_size = icon_side, icon_side
    preview.image_pixels_float.foreach_set(pixels.ravel())
    preview.icon_pixels_float.foreach_set(icon.ravel())


def release() -> None:
    _items.cache_clear()
    _catalogue.cache_clear()
    bring_over_old_presets.cache_clear()
    while _previews:
        bpy.utils.previews.remove(_previews.pop())
