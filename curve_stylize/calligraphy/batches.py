"""Sorting strokes into those that one LQT solver can take together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints


@dataclass(frozen=True)
class LQTBatch:
    strokes: Ints
    """Their indices, rising"""
    dimensions: int
    """2 for flat strokes, which are solved in their planes, or else 3"""
    closed: bool


def batch_strokes(has_depth: Bools, closed: Bools, among: Bools | bool = True) -> Iterator[LQTBatch]:
    """All three are (strokes,). Those that `among` leaves out are in no batch."""
    for dimensions, candidates in ((2, among & ~has_depth), (3, among & has_depth)):
        for are_closed in (False, True):
            strokes = np.flatnonzero(candidates & (closed == are_closed))
            if len(strokes):
                yield LQTBatch(strokes, dimensions, are_closed)
