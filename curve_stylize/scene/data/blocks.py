"""Hidden Text blocks, which hold originals, recipes, learned styles and fonts.

A block is named after a hash of its content, and never changed once filled. So the same thing is stored once, and
every kind of undo keeps a block in step with the strokes that name it.
"""

import hashlib
from collections.abc import Iterable

from ...formats.migrations import VERSION, Stored
from ..compat import Blender, blend
from ..journal import note_created
from ..schema import KEY

_MOST_REMEMBERED = 512 * 2**20  # bytes; about a thousand keys of a detailed drawing

_remembered: dict[str, Stored] = {}
"""Blocks that have left the file, oldest first. Strokes in Blender's clipboard may still name them."""


def key_of(number: int) -> str:
    """The key of a block that strokes name by number."""
    return f"{number:08x}"


def block_name(key: str) -> str:
    return f".Curve Stylize {key}"


def all_blocks() -> list[Blender]:
    return [text for text in blend().texts if KEY in text]


def own_block(key: str) -> Blender | None:
    """Of this file, under its usual name."""
    text = blend().texts.get((block_name(key), None))
    return text if text is not None and text.get(KEY) == key else None


def find_block(key: str) -> Blender | None:
    """This file's own, or else one that is linked or has been renamed."""
    return own_block(key) or next((text for text in blend().texts if text.get(KEY) == key), None)


def read_block(key: str) -> Stored | None:
    """A block's values, from the file or from memory."""
    text = find_block(key)
    return _remembered.get(key) if text is None else _values_of(text)


def _values_of(text: Blender) -> Stored:
    """With the values of a block that it points to in place of the pointer."""
    return {name: _values_of(value) if hasattr(value, "lines") else value for name, value in text.items()}


def new_block(key: str, values: Stored) -> Blender:
    text = note_created(blend().texts.new(block_name(key)))
    text.use_fake_user = True
    for name, value in {KEY: key, "version": VERSION, **values}.items():
        if value is not None:
            text[name] = value
    return text


def shared_block(content: bytes) -> Blender:
    """The block that holds these bytes, such as a learned style or a font."""
    key = hashlib.sha256(content).hexdigest()[:16]
    text = own_block(key)
    if text is not None and text.get("content") == content:
        return text
    return new_block(key, {"content": content})


def local_block(key: str) -> Blender | None:
    """The block in this very file, copied in from a library or from memory if need be."""
    text = find_block(key)
    if text is not None and text.library is None:
        return text
    values = read_block(key)
    return None if values is None else _copy_in(values)


def _copy_in(values: Stored) -> Blender:
    pointers = {name: _copy_in(value) for name, value in values.items() if isinstance(value, dict)}
    return own_block(values[KEY]) or new_block(values[KEY], values | pointers)


def remember(texts: Iterable[Blender]) -> None:
    """Keep copies in memory of blocks that are about to go."""
    for text in texts:
        _remembered.pop(text[KEY], None)
        _remembered[text[KEY]] = _values_of(text)
    size = sum(len(values.get("content", b"")) for values in _remembered.values())
    while size > _MOST_REMEMBERED:
        size -= len(_remembered.pop(next(iter(_remembered))).get("content", b""))


def forget_remembered() -> None:
    _remembered.clear()
