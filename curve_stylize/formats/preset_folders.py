"""Naming preset files, and copying them over from a folder in which they used to be kept."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ..errors import StylizeError
from .files import replacing

DELETED = "deleted"
"""The subfolder for presets that were deleted or replaced."""
_LEDGER = ".brought-over"
"""Lists what was copied, so that a preset that is then deleted doesn't come back. It holds no full paths, since
Blender copies the whole folder to its next version."""


def preset_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.json"))


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Case is ignored, as it is by most disks."""
    folded = {other.casefold() for other in taken}
    return next(candidate for candidate in _numbered_names(name) if candidate.casefold() not in folded)


def _numbered_names(name: str) -> Iterator[str]:
    yield name
    for number in count(2):
        yield f"{name} {number}"


@dataclass
class Handover:
    copied: set[Path] = field(default_factory=set)
    """The old files that were copied, now or earlier"""
    unfinished: list[Path] = field(default_factory=list)
    """The old folders in which some are left. The next call tries those again"""


def bring_over(old_folders: Iterable[Path], new_folder: Path) -> Handover:
    """Copy each preset once, byte for byte, with the deleted ones. No file is replaced or removed."""
    handover = Handover()
    for old_folder in old_folders:
        for path in [*preset_files(old_folder), *preset_files(old_folder / DELETED)]:
            try:
                _copy_once(path, path.relative_to(old_folder), new_folder)
                handover.copied.add(path)
            except (OSError, StylizeError) as error:
                logging.getLogger(__name__).warning("%s was not copied to %s: %s", path, new_folder, error)
                if old_folder not in handover.unfinished:
                    handover.unfinished.append(old_folder)
    return handover


def _copy_once(path: Path, relative: Path, new_folder: Path) -> None:
    content = path.read_bytes()
    entry = hashlib.sha256(bytes(relative) + content).hexdigest()
    ledger = new_folder / _LEDGER
    if ledger.exists() and entry.encode() in ledger.read_bytes():
        return
    _put_beside_others(content, new_folder / relative)
    with ledger.open("a", encoding="ascii") as lines:
        lines.write(f"{entry}\n")


def _put_beside_others(content: bytes, wanted: Path) -> None:
    """Under a numbered name if the wanted one is taken."""
    existing = {path.stem.casefold(): path for path in preset_files(wanted.parent)}
    for name in _numbered_names(wanted.stem):
        occupant = existing.get(name.casefold())
        if occupant is None:
            with replacing(wanted.with_stem(name)) as partial:
                partial.write_bytes(content)
            return
        if occupant.read_bytes() == content:  # from an attempt that was cut short, or from another Blender
            return
