"""Pointers from Grease Pencil data to the blocks that its strokes name.

Blender follows pointers, not numbers. With them, Append, Copy and Purge treat the originals as part of the drawing.
"""

from collections.abc import Iterable
from typing import cast

import bpy
import numpy as np

from ...arrays import Array
from ..compat import Blender, DrawingData, GreasePencilData, blend, grease_pencils, has_item
from ..data.attribute_table import AttributeTable
from ..data.blocks import all_blocks, ensure_local_block, own_block, remember, tag_of
from ..data.records import read_record, record
from ..data.tables import read_column
from ..journal import assign, assign_item, discard
from ..schema import BLOCK_TAG, BLOCKS, ID, ID_BLOCK, LOOK, ORIGIN, RECORD

_POINTERS = ("style", "font")
"""The names under which a record or a block points to another block."""


def is_local(block: bpy.types.ID) -> bool:
    return block.library is None and block.override_library is None


def tags_in_table(table: AttributeTable) -> set[str]:
    return _tags([table.pairs(ID)[:, ID_BLOCK], table.curve(LOOK)])


def tags_in(drawings: Iterable[DrawingData], names: tuple[str, ...] = (ID, LOOK)) -> set[str]:
    """Of the blocks that the drawings' strokes name."""
    attributes = (drawing.attributes.get(name) for drawing in drawings for name in names)
    columns = (read_column(attribute) for attribute in attributes if attribute and len(cast(Blender, attribute).data))
    return _tags([column.reshape(len(column), -1)[:, ID_BLOCK] for column in columns])


def tags_of_numbers(numbers: Iterable[int]) -> set[str]:
    return {tag_of(number) for number in numbers if number > 0}


def _tags(columns: list[Array]) -> set[str]:
    return tags_of_numbers(np.unique(np.concatenate([[0], *columns])).astype(int).tolist())


def drawings_of(data: GreasePencilData) -> list[DrawingData]:
    return [frame.drawing for layer in data.layers for frame in layer.frames if frame.drawing]


def link(data: GreasePencilData, tags: Iterable[str]) -> None:
    """Point the data to those blocks, bringing them into this file if they are in a library or only in memory."""
    for tag in tags:
        linked = data[BLOCKS].get(tag) if has_item(data, BLOCKS) else None
        block = linked if linked is not None and linked.library is None else ensure_local_block(tag)
        if block is None:
            continue
        if not block.use_fake_user:  # Append clears it, and an undo in Edit Mode can bring back a stroke at any time
            assign(block, use_fake_user=True)
        if not has_item(data, BLOCKS):
            assign_item(data, BLOCKS, {})
        if block != linked:
            assign_item(data[BLOCKS], tag, block)


def link_new(data: GreasePencilData, drawings: Iterable[DrawingData]) -> None:
    """The quick way, for strokes that may have been pasted into these drawings."""
    link(data, tags_in(drawings).difference(data.get(BLOCKS, ())))


def link_all(data: GreasePencilData) -> None:
    link(data, tags_in(drawings_of(data)))


def unlink(tags: set[str]) -> list[GreasePencilData]:
    """Drop the pointers to those blocks, and return the data that had any.

    This is for just before an undo. A block that a handler made may be in no undo step, and Blender would then free it
    while data that seems unchanged still points to it.
    """
    remember(filter(None, map(own_block, tags)))
    unlinked = []
    for data in filter(is_local, grease_pencils()) if tags else ():
        if stale := tags.intersection(data.get(BLOCKS, ())):
            unlinked.append(data)
            for tag in stale:
                del data[BLOCKS][tag]
    return unlinked


def link_record(owner: bpy.types.ID) -> None:
    """A rig or a text that was made local takes its style and font along."""
    for name in _POINTERS:
        block = read_record(owner, name)
        if block is not None and block.library is not None and has_item(block, BLOCK_TAG):
            record(owner, **{name: ensure_local_block(block[BLOCK_TAG])})


def link_file() -> None:
    for data in filter(is_local, grease_pencils()):
        link_all(data)
    for owner in filter(is_local, _record_owners()):
        link_record(owner)


def _record_owners() -> list[bpy.types.ID]:
    return [owner for owner in (*blend().objects, *blend().scenes) if has_item(owner, RECORD)]


def remove_superseded(tags: set[str]) -> None:
    """Remove those of these blocks that no stroke names any more. Memory keeps them, for an undo in Edit Mode."""
    superseded = {tag for tag in tags if own_block(tag)}
    holders = [data for data in grease_pencils() if superseded.intersection(data.get(BLOCKS, ()))]
    for data in holders:
        superseded -= tags_in(drawings_of(data), (ID, LOOK, ORIGIN))
    for data in holders:
        for tag in superseded.intersection(data[BLOCKS].keys()):
            assign_item(data[BLOCKS], tag, None)
    unused = [text for text in filter(None, map(own_block, superseded)) if text.users == text.use_fake_user]
    remember(unused)
    for text in unused:
        discard(text)


def remove_unused() -> int:
    """Remove the blocks that nothing names, and return how many. Pasting a stroke that was cut brings its own back."""
    needed = set[str]()
    for data in grease_pencils():
        drawings = drawings_of(data)
        needed |= tags_in(drawings, (ID, LOOK, ORIGIN))
        if is_local(data) and has_item(data, BLOCKS):
            for tag in set(data[BLOCKS].keys()) - tags_in(drawings):
                assign_item(data[BLOCKS], tag, None)
    holders = [owner[RECORD] for owner in _record_owners()] + [
        text for text in all_blocks() if text[BLOCK_TAG] in needed
    ]
    pointed = {holder.get(name) for holder in holders for name in _POINTERS}
    unused = [text for text in all_blocks() if is_local(text) and text[BLOCK_TAG] not in needed and text not in pointed]
    remember(unused)
    for text in unused:
        discard(text)
    return len(unused)
