"""Making one filled shape of the two strands that are a ribbon's edges."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Ints
from ..geometry.runs import Runs
from ..style.readings.reading import Marks

Ribbons = Sequence[tuple[int, int]]
"""For each, the indices of its edges among the border's marks."""


def _pair_edges(marks: Marks, ribbons: Ribbons) -> list[tuple[int, int]]:
    """Return indices into `marks`. Both edges are laid on the same lines, in the same order."""
    copies = [[np.flatnonzero(marks.mark == edge).tolist() for edge in edges] for edges in ribbons]
    return [pair for ones, others in copies for pair in zip(ones, others, strict=True)]


def match_members(marks: Marks, member: Ints, ribbons: Ribbons) -> Ints:
    """Return `member` (points,), which rises along each mark, without any stroke that only one edge has a point on."""
    member = member.copy()
    for pair in _pair_edges(marks, ribbons):
        edges = [member[marks.runs.first[edge] : marks.runs.last[edge] + 1] for edge in pair]
        shared = np.intersect1d(edges[0], edges[1])
        shared = shared if len(shared) else edges[0][:1].copy()
        for edge in edges:
            edge[:] = shared[(np.searchsorted(shared, edge, side="right") - 1).clip(0)]
    return member


def close_ribbons(marks: Marks, is_cut: Bools, ribbons: Ribbons) -> Marks:
    """Each goes out along one edge and back along the other. On a ring the edges stay two, and fill what is between.

    `is_cut` (marks, 2) says whether each starts, and ends, at a joint between strokes. No outline crosses it there.
    """
    pairs = [pair for pair in _pair_edges(marks, ribbons) if not marks.closed[pair[0]]]
    if not pairs:
        return marks
    routes = marks.runs.split(np.arange(marks.runs.total))
    is_lined = [np.ones(len(route), bool) for route in routes]
    closed = marks.closed.copy()
    for one, other in pairs:
        out, back = routes[one], routes[other][::-1]
        starts_cut, ends_cut = is_cut[one].tolist()
        across_end = np.array([out[-1], back[0]] if ends_cut else [], int)
        across_start = np.array([back[-1], out[0]] if starts_cut else [], int)
        parts = [out, across_end, back, across_start]
        routes[one] = np.concatenate(parts)
        is_lined[one] = np.repeat([True, False, True, False], [len(part) for part in parts])
        closed[one] = True
    kept = np.setdiff1d(np.arange(len(routes)), [other for _, other in pairs])
    runs = Runs.of([len(routes[mark]) for mark in kept])
    whole = replace(marks, closed=closed).regroup(kept, runs, np.concatenate([routes[mark] for mark in kept]))
    width = whole.channels.get("width", 1.0) * np.concatenate([is_lined[mark] for mark in kept])
    return replace(whole, channels={**whole.channels, "width": width})
