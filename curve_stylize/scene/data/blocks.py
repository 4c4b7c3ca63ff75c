"""Hidden Text blocks, which hold originals, recipes, learned styles and fonts.

A block is named after a hash of its content, and never changed once filled. So the same thing is stored once, and
every kind of undo keeps a block in step with the strokes that name it.
"""

import hashlib
from typing import Any

from ...formats.migrations import VERSION
from ..compat import Blender, blend
from ..journal import created
from ..schema import KEY


def block_name(key: str) -> str:
    return f".Curve Stylize {key}"


def find_block(key: str) -> Blender | None:
    """This file's own, or else one that is linked or has been renamed."""
    return own_block(key) or next((text for text in blend().texts if text.get(KEY) == key), None)


def own_block(key: str) -> Blender | None:
    text = blend().texts.get((block_name(key), None))
    return text if text is not None and text.get(KEY) == key else None


def new_block(key: str, values: dict[str, Any]) -> Blender:
    text = created(blend().texts.new(block_name(key)))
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
