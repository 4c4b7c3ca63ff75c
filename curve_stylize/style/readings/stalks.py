"""Putting back a stalk or a midrib that was drawn in one go with its leaf."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ..synthesis.reconstruction import SynthesizedLines
from .reading import Lines

_LONGEST_OVERSHOOT = 0.05  # of the line; a shorter end is a slip of the pen, and stays trimmed


def restore_stalks(
    leaves: SynthesizedLines, drawn: Lines, line: Ints, start: Floats, stop: Floats
) -> tuple[SynthesizedLines, Bools]:
    """Return the leaves with their stalks, and (leaves,): which have one, and so are open lines.

    Each leaf replaces its `line` of `drawn` between the distances `start` and `stop`. All three are (leaves,).
    """
    arc = drawn.arc
    length = arc.length[line]
    has_stalk = np.maximum(start, length - stop) > _LONGEST_OVERSHOOT * length
    if not has_stalk.any():
        return leaves, has_stalk

    # Indices run through the leaves' points, and then on through the drawn ones.
    indices = leaves.runs.split(np.arange(leaves.runs.total))
    drawn_indices = arc.runs.split(np.arange(arc.runs.total))
    for leaf in np.flatnonzero(has_stalk):
        ring = _order_as_drawn(indices[leaf], leaves.distance)
        own = drawn_indices[line[leaf]]
        head = leaves.runs.total + own[arc.distance[own] < start[leaf]]
        tail = leaves.runs.total + own[arc.distance[own] > stop[leaf]]
        indices[leaf] = np.concatenate([head, ring, ring[:1], tail])

    order = np.concatenate(indices)
    stalk_vertex = np.zeros(arc.runs.total, int)  # a stalk takes its width and the like from an example's base
    with_stalks = SynthesizedLines(
        runs=Runs.of([len(points) for points in indices]),
        local=np.concatenate([leaves.local, drawn.local])[order],
        distance=np.append(leaves.distance, arc.distance)[order],
        example_vertex=np.append(leaves.example_vertex, stalk_vertex)[order],
    )
    return with_stalks, has_stalk


def _order_as_drawn(ring: Ints, distance: Floats) -> Ints:
    """Return the indices of a ring from its least `distance` along the drawn line, in the way that it was drawn."""
    ring = np.roll(ring, -distance[ring].argmin())
    a_quarter_on = ring[len(ring) // 4]
    a_quarter_back = ring[-len(ring) // 4]
    return ring if distance[a_quarter_on] < distance[a_quarter_back] else ring[::-1]
