"""Chaining the edges of a wire mesh into lines."""

import numpy as np

from ..arrays import Bools, Ints
from .runs import Runs

_NONE = -1


def chain_edges(edges: Ints) -> tuple[Runs, Ints, Bools]:
    """Return the lines' runs, their vertices (points,) and which are closed (lines,), for `edges` (edges, 2).

    A line goes on through each vertex that has just two edges. Lines come in the order of their first edges, and run
    the way that those do.
    """
    vertex = edges.ravel().tolist()  # by edge end: edge e has the ends 2e and 2e + 1, so `end ^ 1` is its other end
    partner = _pair_ends(edges.ravel()).tolist()
    is_used = [False] * len(edges)

    def walk(end: int) -> list[int]:
        """The vertices beyond this end."""
        found = []
        while (end := partner[end]) != _NONE and not is_used[end // 2]:
            is_used[end // 2] = True
            end ^= 1
            found.append(vertex[end])
        return found

    lines, closed = [], []
    for edge in range(len(edges)):
        if not is_used[edge]:
            is_used[edge] = True
            ahead = walk(2 * edge + 1)
            line = [*reversed(walk(2 * edge)), vertex[2 * edge], vertex[2 * edge + 1], *ahead]
            closed.append(line[0] == line[-1])
            lines.append(line[:-1] if closed[-1] else line)
    vertices = np.array([index for line in lines for index in line], int)
    return Runs.of(np.array([len(line) for line in lines], int)), vertices, np.array(closed, bool)


def _pair_ends(vertex: Ints) -> Ints:
    """Return (ends,): the only other edge end on the same `vertex` (ends,), or `_NONE`."""
    order = np.argsort(vertex, kind="stable")
    one, other = order[np.bincount(vertex)[vertex[order]] == 2].reshape(-1, 2).T
    partner = np.full(len(vertex), _NONE)
    partner[one], partner[other] = other, one
    return partner
