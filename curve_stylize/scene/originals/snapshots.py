"""The artist's originals, in a new hidden Text block for each write."""

import json
import secrets
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array, Floats, Ints
from ...formats.migrations import check_version
from ...geometry.runs import Runs
from ...pipeline import Scale
from ...recipe import Recipe
from ..compat import Blender, blend, grease_pencils
from ..data.blocks import block_name, find_block, new_block
from ..data.records import recipe_values, stored_recipe
from ..data.tables import Table, read_column
from ..schema import KEY, RECORD

ID = "cs_id"
"""On each stroke of a result: its block's number, and its own index among that block's results. Zero on others."""


@dataclass(frozen=True)
class Block:
    originals: Table
    results: Runs
    """For each original, the indices of the strokes that were made of it"""
    prints: Floats
    scale: Scale
    """In the object's units"""
    text: Blender

    @cached_property
    def recipe(self) -> Recipe:
        return stored_recipe(self.text)


def unused_number() -> int:
    number = 1 + secrets.randbelow(2**31 - 1)
    return unused_number() if block_name(_key(number)) in blend().texts else number


def _key(number: int) -> str:
    return f"{number:08x}"


def store(
    obj: Blender, number: int, originals: Table, results: Runs, prints: Floats, scale: Scale, recipe: Recipe
) -> None:
    parts: dict[str, dict[str, Array]] = {
        "points": dict(originals.points),
        "curves": dict(originals.curves),
        "own": {"offsets": originals.runs.offsets, "results": results.offsets, "prints": prints},
    }
    layout = [
        (part, name, values.dtype.str, values.shape)
        for part, columns in parts.items()
        for name, values in columns.items()
    ]
    text = new_block(_key(number), recipe_values(recipe))
    text["layout"] = json.dumps({"arrays": layout, "types": dict(originals.types), "scale": astuple(scale)})
    text["content"] = b"".join(values.tobytes() for columns in parts.values() for values in columns.values())
    _link(obj, text)


def load(number: int) -> Block | None:
    text = find_block(_key(number))
    if text is None:
        return None
    check_version(text["version"], "This drawing")
    layout, content, start = json.loads(text["layout"]), text["content"], 0
    parts: dict[str, dict[str, Array]] = {"points": {}, "curves": {}, "own": {}}
    for part, name, dtype, shape in layout["arrays"]:
        parts[part][name] = values = np.frombuffer(content, dtype, int(np.prod(shape)), start).reshape(shape)
        start += values.nbytes
    own = parts["own"]
    originals = Table(Runs(own["offsets"]), parts["points"], parts["curves"], layout["types"])
    return Block(originals, Runs(own["results"]), own["prints"], Scale(*layout["scale"]), text)


def _link(obj: Blender, text: Blender) -> None:
    """So that the block follows the object through Separate and Append."""
    obj.data[text[KEY]] = text


def numbers_in(data: Blender) -> Ints:
    """Of the blocks that a Grease Pencil's strokes come from."""
    ids = (frame.drawing.attributes.get(ID) for layer in data.layers for frame in layer.frames if frame.drawing)
    found = np.unique(
        np.concatenate([[0], *(read_column(column)[:, 0] for column in ids if column and len(column.data))])
    )
    return found[found != 0]


def relink() -> None:
    """Point each object to the blocks of strokes that were pasted or joined into it."""
    texts = {text[KEY]: text for text in blend().texts if KEY in text}
    for obj in blend().objects if texts else ():
        if obj.type == "GREASEPENCIL" and obj.is_editable:
            for key in {_key(number) for number in numbers_in(obj.data)} & texts.keys():
                _link(obj, texts[key])
    for text in texts.values():
        if text.is_editable and not text.use_fake_user:
            text.use_fake_user = True


def remove_unused() -> int:
    needed = {_key(number) for data in grease_pencils() for number in numbers_in(data)}
    records = [owner[RECORD] for owner in (*blend().objects, *blend().scenes) if RECORD in owner]
    holders = [*records, *(text for text in blend().texts if text.get(KEY) in needed)]
    needed |= {
        holder[name][KEY] for holder in holders for name in ("style", "font") if hasattr(holder.get(name), "lines")
    }
    unused = [text for text in blend().texts if KEY in text and text[KEY] not in needed and text.is_editable]
    blend().batch_remove(unused)
    for holder in records:
        for key in set(holder.get("blocks", ())) - needed:
            del holder["blocks"][key]
    return len(unused)
