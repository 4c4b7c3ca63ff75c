"""The order that a drawing's strokes would have if no line were merged.

A merged line stands where its first member did. The others lay among later strokes, and their *places* are kept free.
"""

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.runs import Runs


def find_places(recorded: Ints, is_piece: Bools, members: Runs, depths: Ints) -> Ints:
    """Return (units,), never falling: each one's place. A member's is its line's plus its depth.

    `recorded` (units,) are their places when they were written, or -1; they keep the gaps that deleted strokes leave.
    `is_piece` (units,) says which may share a place with the unit before. `members` are runs of `depths`, by unit.
    """
    places = []
    kept_free = set[int]()
    place = highest = last_recorded = -1
    shift = 0
    for own, may_share, own_depths in zip(recorded.tolist(), is_piece.tolist(), members.split(depths), strict=True):
        if own < 0:
            place += 1
            while place in kept_free:
                place += 1
        elif own > last_recorded:
            shift = max(shift, place + 1 - own)  # strokes may have been put in before it
            place = own + shift
        elif own < last_recorded or not may_share:  # pasted, joined on or raised: it is over all that came before
            place = highest + 1
            shift = place - own
        if own >= 0:
            last_recorded = own
        taken = [place + depth for depth in own_depths.tolist()]
        kept_free.update(taken)
        highest = max(highest, place, *taken)
        places.append(place)
    return np.array(places, int)
