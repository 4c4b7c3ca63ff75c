"""Which of a border's colours the artist has replaced, by assigning a material to some marks.

An attribute holds one integer, so a set of keys is kept as a Bloom filter: each key sets a few of its bits.
"""

import numpy as np

from ...arrays import Bools, Ints
from ...randomness import hash_integers
from ..schema import ID, LEARNED, REPLACES
from .attribute_table import AttributeTable

_BITS = 31
_BITS_A_KEY = 4  # a key is then mistaken for one other about once in 4,000 times, and for one of two once in 400


def _bits_of(keys: Ints) -> Ints:
    places = [hash_integers(keys, np.full(len(keys), turn)) % _BITS for turn in range(_BITS_A_KEY)]
    return np.bitwise_or.reduce(1 << np.array(places, np.int32), axis=0)


def note_replaced(marks: AttributeTable, is_reassigned: Bools) -> Ints:
    """Return REPLACES. The marks of one original that were given one material all get the same."""
    replaces = marks.curve(REPLACES).astype(np.int32)
    given = np.column_stack([marks.pairs(ID), marks.curve("material_index")])[is_reassigned]
    group = np.unique(given, axis=0, return_inverse=True)[1].ravel()
    sets = np.zeros(len(group), np.int32)
    np.bitwise_or.at(sets, group, _bits_of(marks.curve(LEARNED)[is_reassigned]))
    replaces[is_reassigned] = sets[group]
    return replaces


def are_replaced(marks: AttributeTable, replaces: Ints | None = None) -> Bools:
    """Return (marks,): whether each one's colouring is among those that it, or else the given value, replaces."""
    replaces = marks.curve(REPLACES) if replaces is None else replaces
    if not replaces.any():
        return np.zeros(len(marks), bool)
    bits = _bits_of(marks.curve(LEARNED))
    return np.asarray((marks.curve(LEARNED) > 0) & (replaces & bits == bits))
