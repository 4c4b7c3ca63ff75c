"""Comparing the parts of a style by what they hold."""

import hashlib
import json
from functools import cached_property

import numpy as np

from ..arrays import Array

LARGEST_VALUE = 1e9
"""In motifs, or as a factor. Products and squares of larger ones would overflow."""
CHANNELS = {"width": 1.0, "opacity": 1.0, "pace": 1.0, "facing": 0.0}
"""What an example may hold besides its shape, and the value where it doesn't. Facing is an angle from the way ahead."""


class ComparedByContent:
    """Equal when their digests are, so one that was saved, loaded or sent to another process is still the same."""

    @cached_property
    def digest(self) -> str:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)


def hash_json(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def hash_numbers(values: Array) -> str:
    """The same on every machine and for every number type."""
    as_complex = values + 0j  # adding zero also turns -0.0 into 0.0
    little_endian = as_complex.astype("<c16")
    return hashlib.sha256(little_endian.tobytes()).hexdigest()


def copy_read_only(values: Array) -> Array:
    copy = np.array(values)
    copy.setflags(write=False)
    return copy
