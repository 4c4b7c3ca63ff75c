"""Hidden Text blocks, which hold originals, recipes, learned styles and fonts.

A block is named after a hash of its content, and never changed once filled. So the same thing is stored once, and
every kind of undo keeps a block in step with the strokes that name it. It is found by its *tag*, that hash in hex.
"""

import hashlib
from collections.abc import Iterable

from bpy.types import Text

from ...formats.migrations import VERSION, Stored
from ..compat import blend, has_item
from ..journal import note_created
from ..schema import BLOCK_TAG

_MOST_REMEMBERED = 512 * 2**20  # bytes; about a thousand keys of a detailed drawing

_remembered: dict[str, Stored] = {}
"""Blocks that have left the file, oldest first. Strokes in Blender's clipboard may still name them."""


def tag_of(number: int) -> str:
    """The tag of a block that strokes name by number."""
    return f"{number:08x}"


def block_name(tag: str) -> str:
    return f".Curve Stylize {tag}"


def all_blocks() -> list[Text]:
    return [text for text in blend().texts if has_item(text, BLOCK_TAG)]


def own_block(tag: str) -> Text | None:
    """Of this file, under its usual name."""
    text = blend().texts.get((block_name(tag), None))
    return text if text is not None and text.get(BLOCK_TAG) == tag else None


def find_block(tag: str) -> Text | None:
    """This file's own, or else one that is linked or has been renamed."""
    return own_block(tag) or next((text for text in blend().texts if text.get(BLOCK_TAG) == tag), None)


def read_block(tag: str) -> Stored | None:
    """A block's values, from the file or from memory."""
    text = find_block(tag)
    return _remembered.get(tag) if text is None else _values_of(text)


def _values_of(text: Text) -> Stored:
    """With the values of a block that it points to in place of the pointer."""
    return {name: _values_of(value) if hasattr(value, "lines") else value for name, value in text.items()}


def new_block(tag: str, values: Stored) -> Text:
    text = note_created(blend().texts.new(block_name(tag)))
    text.use_fake_user = True
    for name, value in {BLOCK_TAG: tag, "version": VERSION, **values}.items():
        if value is not None:
            text[name] = value
    return text


def ensure_shared_block(content: bytes) -> Text:
    """The block that holds these bytes, such as a learned style or a font."""
    tag = hashlib.sha256(content).hexdigest()[:16]
    text = own_block(tag)
    if text is not None and text.get("content") == content:
        return text
    return new_block(tag, {"content": content})


def ensure_local_block(tag: str) -> Text | None:
    """The block in this very file, copied in from a library or from memory if need be."""
    text = find_block(tag)
    if text is not None and text.library is None:
        return text
    values = read_block(tag)
    return None if values is None else _copy_in(values)


def _copy_in(values: Stored) -> Text:
    pointers = {name: _copy_in(value) for name, value in values.items() if isinstance(value, dict)}
    return own_block(values[BLOCK_TAG]) or new_block(values[BLOCK_TAG], values | pointers)


def remember(texts: Iterable[Text]) -> None:
    """Keep copies in memory of blocks that are about to go."""
    for text in texts:
        _remembered.pop(text[BLOCK_TAG], None)
        _remembered[text[BLOCK_TAG]] = _values_of(text)
    size = sum(len(values.get("content", b"")) for values in _remembered.values())
    while size > _MOST_REMEMBERED:
        size -= len(_remembered.pop(next(iter(_remembered))).get("content", b""))


def forget_remembered() -> None:
    _remembered.clear()
