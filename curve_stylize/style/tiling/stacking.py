"""Which of a row's motifs lie over their neighbours, as every second link of a chain does."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from .tiles import Tiles


@dataclass(frozen=True)
class Stacking:
    layer: Ints
    """(marks,), for the border's. A higher one lies over a lower"""
    way: int
    """Within a layer: 1 if each motif lies over the one before, -1 if under it, and 0 if none overlap"""


def find_stacking(tiles: Tiles) -> Stacking:
    """Strands divide the layers too, so that a stem stays over or under its leaves."""
    is_strand = np.isin(np.arange(len(tiles.border.marks)), tiles.strand_mark)
    layer = 2 * np.cumsum(is_strand) - is_strand
    if not tiles.is_linked:
        return Stacking(layer, way=0)
    height = tiles.motif_mark[tiles.marks.first]
    rises = np.diff(height) > 0
    way = 1 if 2 * rises.sum() >= len(rises) else -1
    # A motif that lies over its neighbour against that way needs a layer of its own.
    is_raised = np.append(~rises, False) if way > 0 else np.append(False, rises)
    if way > 0 and len(rises) > 1 and rises[-1] and not rises[-2]:
        is_raised[-1] = True  # it has no next to show it, but goes on as its fellows did
    layer[tiles.motif_mark] += tiles.marks.repeat(is_raised)
    return Stacking(layer, way)
