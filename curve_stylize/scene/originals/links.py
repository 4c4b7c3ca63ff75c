"""Pointers from Grease Pencil data to the blocks that its strokes name.

Blender follows pointers, not numbers. With them, Append, Copy and Purge treat the originals as part of the drawing.
"""

from collections.abc import Iterable

import numpy as np

from ..compat import Blender, blend, grease_pencils
from ..data.blocks import all_blocks, key_of, local_block, own_block, remember
from ..data.records import read_record, record
from ..data.tables import AttributeTable, read_column
from ..journal import assign, assign_item, discard
from ..schema import BLOCKS, ID, KEY, LOOK, ORIGIN, RECORD

_POINTERS = ("style", "font")
"""The names under which a record or a block points to another block."""


def is_local(block: Blender) -> bool:
    return block.library is None and block.override_library is None


def keys_in_table(table: AttributeTable) -> set[str]:
    return _keys([table.pairs(ID)[:, 0], table.curve(LOOK)])


def keys_in(drawings: Iterable[Blender], names: tuple[str, ...] = (ID, LOOK)) -> set[str]:
    """Of the blocks that the drawings' strokes name."""
    attributes = (drawing.attributes.get(name) for drawing in drawings for name in names)
    columns = (read_column(attribute) for attribute in attributes if attribute and len(attribute.data))
    return _keys([column.reshape(len(column), -1)[:, 0] for column in columns])


def _keys(columns: list[Blender]) -> set[str]:
    numbers = np.unique(np.concatenate([[0], *columns])).astype(int)
    return set(map(key_of, numbers[numbers > 0].tolist()))


def drawings_of(data: Blender) -> list[Blender]:
    return [frame.drawing for layer in data.layers for frame in layer.frames if frame.drawing]


def link(data: Blender, keys: Iterable[str]) -> None:
    """Point the data to those blocks, bringing them into this file if they are in a library or only in memory."""
    for key in keys:
        linked = data[BLOCKS].get(key) if BLOCKS in data else None
        block = linked if linked is not None and linked.library is None else local_block(key)
        if block is None:
            continue
        if not block.use_fake_user:  # Append clears it, and an undo in Edit Mode can bring back a stroke at any time
            assign(block, use_fake_user=True)
        if BLOCKS not in data:
            assign_item(data, BLOCKS, {})
        if block != linked:
            assign_item(data[BLOCKS], key, block)


def link_new(data: Blender, drawings: Iterable[Blender]) -> None:
    """The quick way, for strokes that may have been pasted into these drawings."""
    link(data, keys_in(drawings).difference(data.get(BLOCKS, ())))


def link_all(data: Blender) -> None:
    link(data, keys_in(drawings_of(data)))


def unlink(keys: set[str]) -> list[Blender]:
    """Drop the pointers to those blocks, and return the data that had any.

    This is for just before an undo. A block that a handler made may be in no undo step, and Blender would then free it
    while data that seems unchanged still points to it.
    """
    remember(filter(None, map(own_block, keys)))
    unlinked = []
    for data in filter(is_local, grease_pencils()) if keys else ():
        if stale := keys.intersection(data.get(BLOCKS, ())):
            unlinked.append(data)
            for key in stale:
                del data[BLOCKS][key]
    return unlinked


def link_record(owner: Blender) -> None:
    """A rig or a text that was made local takes its style and font along."""
    for name in _POINTERS:
        block = read_record(owner, name)
        if block is not None and block.library is not None and KEY in block:
            record(owner, **{name: local_block(block[KEY])})


def link_file() -> None:
    for data in filter(is_local, grease_pencils()):
        link_all(data)
    for owner in filter(is_local, _record_owners()):
        link_record(owner)


def _record_owners() -> list[Blender]:
    return [owner for owner in (*blend().objects, *blend().scenes) if RECORD in owner]


def remove_unused() -> int:
    """Remove the blocks that nothing names, and return how many. Pasting a stroke that was cut brings its own back."""
    needed = set[str]()
    for data in grease_pencils():
        drawings = drawings_of(data)
        needed |= keys_in(drawings, (ID, LOOK, ORIGIN))
        if is_local(data) and BLOCKS in data:
            for key in set(data[BLOCKS].keys()) - keys_in(drawings):
                assign_item(data[BLOCKS], key, None)
    holders = [owner[RECORD] for owner in _record_owners()] + [text for text in all_blocks() if text[KEY] in needed]
    pointed = {holder.get(name) for holder in holders for name in _POINTERS}
    unused = [text for text in all_blocks() if is_local(text) and text[KEY] not in needed and text not in pointed]
    remember(unused)
    for text in unused:
        discard(text)
    return len(unused)
