"""The artist's library of presets, and its pictures."""

import zlib
from functools import cache, lru_cache
from pathlib import Path

import bpy
import bpy.utils.previews
import numpy as np

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.formats.picture import thumbnail
from ..curve_stylize.formats.preset_folders import Handover, bring_over
from ..curve_stylize.library import BUNDLED, Library, description_of, load
from ..curve_stylize.scene.compat import Blender, context
from ..curve_stylize.scene.journal import on_rollback
from ..curve_stylize.swatches import swatch

EXTENSION = (__package__ or "").rpartition(".")[0]
Item = tuple[str, str, str, int | str, int]
_SIDE = 128
_previews: list[Blender] = []


def library() -> Library:
    addon = context().preferences.addons.get(EXTENSION)
    team = addon and addon.preferences and addon.preferences.team_folder
    handover = bring_over_old_presets()
    # Presets that could not be copied are used where they are.
    folders = [_own_folder(), *handover.unfinished]
    if team:
        folders.append(Path(bpy.path.abspath(team)))
    return Library(folders, ignored=handover.copied, on_rollback=on_rollback)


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
    return zlib.crc32(name.encode()) >> 9


def names(_self: Blender, _context: Blender, _typed: str) -> list[str]:
    return list(library().paths())


def items(_self: Blender = None, _context: Blender = None) -> Blender:
    """Blender needs the strings kept alive, which the cache does."""
    return _items(tuple((folder, folder.stat().st_mtime_ns if folder.is_dir() else 0) for folder in library().folders))


@lru_cache(maxsize=4)
def _items(_folder_times: tuple[tuple[Path, int], ...]) -> list[Item]:
    """The argument is only the cache's key: it changes when a file is added, replaced or removed."""
    found = []
    for name, path in library().paths().items():
        bundled = path.parent == BUNDLED
        try:
            icon, tooltip = _icon(path, bundled), description_of(path)
        except StylizeError as error:
            icon, tooltip = 0, str(error)
        found.append(
            (name, name.replace("-", " ").title() if bundled else name, tooltip, icon or "ERROR", number_of(name))
        )
    return found


def _icon(path: Path, bundled: bool) -> int:
    if not _previews:
        _previews.append(bpy.utils.previews.new())
    previews, key = _previews[0], f"{path} {path.stat().st_mtime_ns}"
    if key not in previews and bundled:
        previews.load(key, str(BUNDLED / "thumbnails" / f"{path.stem}.png"), "IMAGE")
    elif key not in previews:
        pixels = thumbnail(swatch(load(path).recipe), _SIDE)[::-1].astype(np.float32)
        preview = previews.new(key)
        preview.image_size, preview.icon_size = (_SIDE, _SIDE), (_SIDE // 4, _SIDE // 4)
        preview.image_pixels_float.foreach_set(pixels.ravel())
        preview.icon_pixels_float.foreach_set(pixels.reshape(-1, 4, _SIDE // 4, 4, 4).mean(axis=(1, 3)).ravel())
    return int(previews[key].icon_id)


def release() -> None:
    _items.cache_clear()
    bring_over_old_presets.cache_clear()
    while _previews:
        bpy.utils.previews.remove(_previews.pop())
