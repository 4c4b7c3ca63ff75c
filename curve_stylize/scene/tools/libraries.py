"""Linked files: what one lends to others, and pointing a shot to the stylized copies of its libraries."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import cast

import bpy
from bpy.types import ID, Library, Object

from ...errors import StylizeError
from ...formats.blend_links import Link
from ..compat import Blender, blend, present
from ..data.drawings import every_drawing
from ..data.objects import kind_of
from ..data.records import read_record
from ..data.render_switches import is_stood_in_for, may_render
from ..data.stand_ins import sources_of, stand_ins_of
from ..data.visibility import set_hidden, view_layers_with
from ..schema import RESULT, RIG, TEXT, TUBE
from ..targets.grease_pencil import may_be_styled
from .staging import Stage, rendered_objects


def path_of(library: Library) -> Path:
    """A library's path is relative to the open file, even if another library brought it in."""
    return Path(bpy.path.abspath(library.filepath.replace("\\", "/"))).resolve()


def library_of(obj: Object) -> Library | None:
    """The one that its strokes come from."""
    for block in filter(None, (obj.data, obj)):
        origin = block.override_library.reference if block.override_library else block
        if origin and origin.library:
            return origin.library
    return None


def has_look(obj: Object) -> bool:
    if kind_of(obj) in (RESULT, RIG, TEXT, TUBE):
        return True
    return obj.type == "GREASEPENCIL" and any(map(may_be_styled, every_drawing(obj)))


def lent_stage(links: Collection[Link]) -> Stage:
    """What other files show of this one, which its own scenes needn't."""

    def is_lent(code: str, block: ID | None) -> bool:
        return block is not None and block.library is None and Link(code, block.name) in links

    stage = Stage()
    for collection in blend().collections:
        if is_lent("GR", collection):
            stage.add(rendered_objects(collection))
    for obj in blend().objects if links else ():
        if obj.type == "GREASEPENCIL" and is_lent("GP", obj.data):
            stage.add([obj])
        elif is_lent("OB", obj):
            stage.add(filter(may_render, stand_ins_of(obj) if is_stood_in_for(obj) else [obj]))
    return stage


def link_copies(copies: Mapping[Path, Path]) -> dict[Path, Path]:
    """`copies` gives the stylized copy of each library that has one, by real paths. Returns those now in use."""
    libraries = [library for library in blend().libraries if _can_be_replaced(library, copies)]
    used = {path_of(library): copies[path_of(library)] for library in libraries}
    # All paths change first, so that a copy finds its own libraries' copies among those that are open.
    for library in libraries:
        library.filepath = _path_like(library.filepath, used[path_of(library)])
    for copy in used.values():
        for library in [library for library in blend().libraries if path_of(library) == copy][:1]:
            try:
                library.reload()
            except RuntimeError as error:
                raise StylizeError(f"Blender can't link {copy}. {error}") from error
    _bring_stand_ins(set(used.values()))
    return used


def _can_be_replaced(library: Library, copies: Mapping[Path, Path]) -> bool:
    """Not if it is packed into this file, or comes through a library that has no copy."""
    if library.packed_file or getattr(library, "is_archive", False) or path_of(library) not in copies:
        return False
    return library.parent is None or path_of(library.parent) in copies


def _path_like(stored: str, path: Path) -> str:
    """Relative if the stored one is."""
    try:
        return bpy.path.relpath(str(path)) if stored.startswith("//") else str(path)
    except ValueError:  # it is on another drive
        return str(path)


def _bring_stand_ins(copies: set[Path]) -> None:
    """A curve that was linked by itself is hidden in the copy, behind a result that this file doesn't link yet."""
    holders = [*blend().collections, *(present(scene.collection) for scene in blend().scenes)]
    loaded: set[Library] = set()
    for holder in [each for each in holders if each.library is None and not each.override_library]:
        for source in list(filter(is_stood_in_for, holder.objects)):
            library = library_of(source)
            if library is None or path_of(library) not in copies:
                continue
            if source.override_library:  # its result wouldn't follow it, so it shows itself
                source.hide_render = not read_record(source, "hidden")["was_rendered"]
            elif source.library:
                if library not in loaded:
                    loaded.add(library)
                    _link_all_objects(library)
                for stand_in in _all_in_front_of(source):
                    if stand_in not in holder.objects.values():
                        holder.objects.link(stand_in)
                for layer in view_layers_with(source):
                    set_hidden(source, True, layer)


def _link_all_objects(library: Library) -> None:
    """Those that stay unused aren't saved."""
    with cast(Blender, blend().libraries).load(str(path_of(library)), link=True) as (offered, taken):
        taken.objects = list(offered.objects)


def _all_in_front_of(source: Object) -> list[Object]:
    """Its stand-ins, and theirs."""
    nearest = [obj for obj in blend().objects if obj.library == source.library and source in sources_of(obj)]
    return nearest + [further for obj in nearest for further in _all_in_front_of(obj)]
