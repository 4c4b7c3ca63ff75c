"""The originals and looks that strokes name by number: those in the file, and those that a job will add to it."""

import hashlib
import json
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Bools, Ints
from ...formats.migrations import VERSION, Stored, check_version
from ...recipe import Recipe
from ...scale import Scale
from ..compat import has_item
from ..data.attribute_table import AttributeTable
from ..data.blocks import ensure_shared_block, new_block, own_block, read_block, tag_of
from ..data.records import recipe_parts, stored_recipe
from ..schema import ID, ID_BLOCK, ID_ROW, STACKING, STYLING
from ..transaction import Transaction
from .snapshots import Snapshot

DAMAGE = (KeyError, TypeError, ValueError, IndexError)
"""What reading a damaged block raises. A StylizeError is a ValueError."""
_LARGEST_NUMBER = 2**31 - 1  # that an integer attribute holds


@dataclass(frozen=True)
class Look:
    """All that decides how an original is redrawn."""

    recipe: Recipe
    scale: Scale
    """Of the drawing, in the object's units"""


class Archive:
    """Each block is read once. One that is gone or damaged reads as None."""

    def __init__(self, transaction: Transaction | None = None) -> None:
        self.transaction = transaction or Transaction()
        self._blocks: dict[int, Stored | None] = {}
        self._snapshots: dict[int, Snapshot | None] = {}
        self._looks: dict[int, Look | None] = {}
        self._look_numbers: dict[Look, int] = {}

    def block(self, number: int) -> Stored | None:
        if number not in self._blocks:
            self._blocks[number] = stored = read_block(tag_of(number)) if number > 0 else None
            if stored is not None:
                check_version(stored.get("version", VERSION), "This drawing")
        return self._blocks[number]

    def snapshot(self, number: int) -> Snapshot | None:
        if number not in self._snapshots:
            stored = self.block(number)
            self._snapshots[number] = None
            with suppress(*DAMAGE):
                self._snapshots[number] = Snapshot.decode(stored) if stored else None
        return self._snapshots[number]

    def look(self, number: int) -> Look | None:
        if number not in self._looks:
            stored = self.block(number)
            self._looks[number] = None
            with suppress(*DAMAGE):
                self._looks[number] = _decode_look(stored) if stored else None
        return self._looks[number]

    def holds(self, ids: Ints) -> Bools:
        """Whether the original that each of `ids` (n, 2) names can be read."""
        numbers, which = np.unique(ids[:, ID_BLOCK], return_inverse=True)
        snapshots = map(self.snapshot, numbers.tolist())
        counts = np.array([len(snapshot.originals) if snapshot else 0 for snapshot in snapshots], int)
        return (ids[:, ID_ROW] >= 0) & (ids[:, ID_ROW] < counts[which])

    def gather(self, ids: Ints) -> Snapshot:
        """The originals that `ids` (n, 2) name, which must be held."""
        order = np.argsort(ids[:, ID_BLOCK], kind="stable")
        numbers, starts = np.unique(ids[order, ID_BLOCK], return_index=True)
        snapshots = [snapshot for number in numbers.tolist() if (snapshot := self.snapshot(number))]
        rows = np.split(ids[order, ID_ROW], starts[1:])
        parts = [snapshot.select(own) for snapshot, own in zip(snapshots, rows, strict=False)]
        return Snapshot.join(parts).select(np.argsort(order))

    def snapshot_of(self, originals: AttributeTable) -> Snapshot:
        """Of originals that may have an ID. Those are not sampled again, so that they look as they did."""
        ids = originals.pairs(ID)
        is_stored = ids[:, ID_BLOCK] != 0
        if not is_stored.any():
            return Snapshot.of(originals)
        parts = [self.gather(ids[is_stored])]
        if not is_stored.all():
            parts.append(Snapshot.of(originals.select(~is_stored)))
        if all(part.lines is part.originals for part in parts):
            return Snapshot(originals, originals)
        order = np.argsort(np.append(np.flatnonzero(is_stored), np.flatnonzero(~is_stored)))
        lines = AttributeTable.join([part.lines for part in parts]).select(order)
        return Snapshot(originals, replace(lines, curves=originals.curves))

    def keep_originals(self, snapshot: Snapshot) -> Ints:
        """Have the transaction store them. Returns their ids, (n, 2)."""
        values = snapshot.encode()
        number = self._number_for(values)
        self._snapshots[number] = snapshot
        self.transaction.stores.append(partial(_store, number, values))
        count = len(snapshot.originals)
        return np.column_stack([np.full(count, number), np.arange(count)])

    def keep_look(self, look: Look) -> int:
        """Have the transaction store it. Returns its number."""
        if look not in self._look_numbers:
            recipe, style = recipe_parts(look.recipe)
            values = {
                "recipe": recipe,
                "scale": json.dumps(astuple(look.scale)),
                "style_hash": hashlib.sha256(style or b"").hexdigest(),
            }
            number = self._number_for(values, has_style=style is not None)
            self._look_numbers[look] = number
            self._looks[number] = look
            self.transaction.stores.append(partial(_store, number, values, style))
        return self._look_numbers[look]

    def _number_for(self, values: Stored, has_style: bool = False) -> int:
        """From a hash of the values; or the next number that no other content, nor a damaged copy, has taken."""
        digest = hashlib.sha256()
        for value in values.values():
            digest.update(value if isinstance(value, bytes) else value.encode())
        number = int.from_bytes(digest.digest()[:4]) % _LARGEST_NUMBER + 1
        while (taken := self._blocks.get(number) or own_block(tag_of(number))) is not None:
            style_is_lost = has_style and has_item(taken, "style") and taken["style"] is None
            if not style_is_lost and all(taken.get(name) == value for name, value in values.items()):
                break
            number = number % _LARGEST_NUMBER + 1
        self._blocks[number] = values
        return number


def as_stored(originals: AttributeTable) -> AttributeTable:
    """Without what belongs to their results, and with only the types of the attributes that are left."""
    plain = originals.drop([ID, STACKING, *STYLING])
    names = plain.points.keys() | plain.curves.keys()
    return replace(plain, types={name: kind for name, kind in plain.types.items() if name in names})


def _store(number: int, values: Stored, style: bytes | None = None) -> None:
    if own_block(tag_of(number)) is None:
        new_block(tag_of(number), {**values, "style": style and ensure_shared_block(style)})


def _decode_look(stored: Stored) -> Look:
    if "scale" in stored:
        return Look(stored_recipe(stored), Scale(*json.loads(stored["scale"])))
    # Format 1 kept the look in one block with the originals.
    return Look(stored_recipe(stored), Scale(*json.loads(stored["layout"])["scale"]))
