"""Makes a group of writes to Blender all or nothing.

Inside `atomic()`, each write notes how to take itself back. Blender's own undo can't serve: a handler can't call it,
and in Edit Mode it covers only the strokes. Nothing brings back a removed data-block, so those are removed last, in
one call.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from bpy.types import ID, Material, NodeTree, bpy_struct

from ..errors import StylizeError
from .compat import Blender, blend
from .schema import PALETTE, PLAIN_MATERIAL, STAMP

_Block = TypeVar("_Block", bound=ID)
_Part = TypeVar("_Part", bound=bpy_struct)


@dataclass
class Journal:
    """What has been done inside `atomic()`, and what is left for its end."""

    undos: list[Callable[[], object]] = field(default_factory=list)
    created: list[ID] = field(default_factory=list)
    discarded: set[ID] = field(default_factory=set)
    discarded_if_unused: list[ID] = field(default_factory=list)
    discarded_parts: list[bpy_struct] = field(default_factory=list)
    last_steps: list[Callable[[], object]] = field(default_factory=list)
    found: dict[object, Any] = field(default_factory=dict)


_open: list[Journal] = []
"""The journal of the outermost `atomic()`, while there is one."""
_found_in_planning: list[dict[object, Any]] = []
"""What has been looked up inside `planning()`, while that lasts."""


@contextmanager
def atomic() -> Iterator[Journal]:
    """If anything is raised inside, the file is put back as it was. An inner one is part of the outer one."""
    if _open:
        yield _open[0]
        return
    journal = Journal()
    _open.append(journal)
    with refusals_as_errors():
        try:
            yield journal
            _remove_discarded(journal)
        except BaseException:
            _open.clear()
            _roll_back(journal)
            raise
        finally:
            _open.clear()
            for found in _found_in_planning if journal.undos or journal.last_steps else ():
                found.clear()


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    """Blender refuses with a RuntimeError, which the artist would see as a traceback."""
    try:
        yield
    except RuntimeError as error:
        reason = str(error).removeprefix("Error: ").strip().rstrip(".")
        raise StylizeError(f"Blender refused: {reason}. Nothing was changed") from error


def _roll_back(journal: Journal) -> None:
    for undo in reversed(journal.undos):
        try:
            undo()
        except Exception:  # the rest must still be put back
            logging.getLogger(__name__).exception("A change could not be taken back")


def _remove_discarded(journal: Journal) -> None:
    for step in journal.last_steps:
        step()
    doomed = set(journal.discarded)
    uses = Counter(used for user in doomed for used in _references(user))
    for block in journal.discarded_if_unused:
        if block not in doomed and block.users == uses[block]:
            doomed.add(block)
            uses.update(_references(block))
    stamps = Counter(image for block in doomed for image in _stamps_of(block))
    doomed.update(image for image, count in stamps.items() if image.users <= count)
    if doomed:
        blend().batch_remove(doomed)


def _stamps_of(block: Blender) -> list[ID]:
    """The images that we packed for a material."""
    style = block.grease_pencil if isinstance(block, Material) else None
    images = (style.stroke_image, style.fill_image) if style else ()
    return [image for image in images if image and image.get(STAMP)]


def _references(user: ID) -> list[Blender]:
    """An object's data and action, that data's materials, the plain twin of one with bristles, or inner groups."""
    if isinstance(user, NodeTree):
        return [getattr(node, "node_tree", None) for node in user.nodes]
    animation = getattr(user, "animation_data", None)
    materials = [*getattr(user, "materials", ()), *user.get(PALETTE, {}).values(), user.get(PLAIN_MATERIAL)]
    return [getattr(user, "data", None), animation and animation.action, *materials]


def found_so_far() -> dict[object, Any]:
    """Where to keep what is slow to look up, until the end of the open `atomic()`. Outside one, nothing is kept."""
    return _open[0].found if _open else {}


def relations_so_far() -> dict[object, Any]:
    """Return where to keep which objects point to which, until the open `atomic()` or `planning()` ends."""
    return _found_in_planning[-1] if _found_in_planning and not _open else found_so_far()


@contextmanager
def planning() -> Iterator[None]:
    """Keep the relations that are looked up inside, where the file is only read, or each object would scan it."""
    _found_in_planning.append({})
    try:
        yield
    finally:
        _found_in_planning.pop()


def on_rollback(undo: Callable[[], object]) -> None:
    """Call this just after a write that can't fail halfway, and just before one that can."""
    if _open:
        _open[0].undos.append(undo)


def note_created(block: _Block) -> _Block:
    """Note a new data-block, and return it. What is written into it needs no further notes."""
    on_rollback(lambda: blend().batch_remove([block]))
    if _open:
        _open[0].created.append(block)
    return block


def discard(block: ID) -> None:
    """Remove a data-block when all else has succeeded. Its name is free at once."""
    with atomic():
        assign(block, name=f"~discarded {block.session_uid}")  # unique and last in order, which Blender finds at once
        _open[0].discarded.add(block)


def discard_if_unused(block: ID) -> None:
    """Remove a data-block at the end, if only discarded ones use it then. Name users before what they use."""
    with atomic():
        _open[0].discarded_if_unused.append(block)


def assign(owner: bpy_struct, **values: Any) -> None:
    """Set properties of anything that stays in the file until the end, in order."""
    for name, value in values.items():
        _assign(owner, name, value)


def change(owner: bpy_struct, **values: Any) -> None:
    """`assign` those that differ. Even an idle write to some properties has Blender go through the whole scene."""
    assign(
        owner,
        **{name: value for name, value in values.items() if plain_value(getattr(owner, name)) != plain_value(value)},
    )


def _assign(owner: bpy_struct, name: str, value: Any) -> None:
    before = plain_value(getattr(owner, name))
    setattr(owner, name, value)
    on_rollback(lambda: setattr(owner, name, before))


def assign_item(owner: Blender, name: str, value: Any) -> None:
    """Set a custom property, or with None remove it."""
    before = plain_value(owner.get(name))
    on_rollback(lambda: _put_item(owner, name, before))
    _put_item(owner, name, value)


def _put_item(owner: Blender, name: str, value: Any) -> None:
    if value is None or isinstance(value, dict):  # Blender would keep the old types of a group's members
        owner.pop(name, None)
    if value is not None:
        owner[name] = value


def plain_value(value: Any) -> Any:
    """A copy that stays as it is when Blender's own value changes. Data-blocks are not copied."""
    if value is None or isinstance(value, (str, int, float)) or hasattr(value, "bl_rna"):
        return value
    for method in ("to_dict", "to_list", "copy"):
        if hasattr(value, method):
            return getattr(value, method)()
    return value[:] if hasattr(value, "foreach_get") else value


def discard_part(part: _Part, remove: Callable[[_Part], object]) -> None:
    """Remove a modifier, a constraint, a layer or an F-curve when all else has succeeded.

    One that was made again would not be the same: its drivers are gone, and earlier notes point to the old one.
    """
    with atomic():
        if not is_discarded(part):
            _open[0].discarded_parts.append(part)
            at_the_end(lambda: remove(part))


def at_the_end(tidy: Callable[[], object]) -> None:
    """Put off a removal until all else has succeeded."""
    with atomic():
        _open[0].last_steps.append(tidy)


def is_discarded(item: bpy_struct) -> bool:
    """Whether a data-block or a part of one is only waiting for its removal."""
    return bool(_open) and (item in _open[0].discarded or item in _open[0].discarded_parts)


@contextmanager
def trial() -> Iterator[None]:
    """What is written inside is always taken back, so planning can see what Blender would make of it."""
    journal = Journal()
    outer = _open[:]
    _open[:] = [journal]
    try:
        yield
    finally:
        _open.clear()
        _roll_back(journal)
        _open[:] = outer
