"""Marks that have been laid in a band."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Bools, Complex2D, Floats, Ints
from ...geometry.runs import Runs


@dataclass(frozen=True)
class Laid:
    runs: Runs
    line: Ints
    """(marks,)"""
    mark: Ints
    """(marks,): the index of the border's that each copies"""
    motif: Ints
    """(marks,): a number that the marks of one motif share, or 0 for a strand"""
    closed: Bools
    position: Complex2D
    """(points,), as are the rest"""
    depth: Floats
    distance: Floats
    """Along the line as drawn"""
    anchor: Floats
    """The same for the place from which it hangs, which is one for all of a motif"""
    scale: Floats
    channels: Mapping[str, Floats]

    @classmethod
    def join(cls, parts: Sequence["Laid"]) -> "Laid":
        def join(name: str) -> Array:
            return np.concatenate([getattr(part, name) for part in parts])

        plain = ("line", "mark", "motif", "closed", "position", "depth", "distance", "anchor", "scale")
        return cls(
            runs=Runs.of(np.concatenate([part.runs.counts for part in parts])),
            channels={name: np.concatenate([part.channels[name] for part in parts]) for name in parts[0].channels},
            **{name: join(name) for name in plain},
        )
