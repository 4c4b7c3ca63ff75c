"""A border taken apart into what each tile holds: whole motifs, and a piece of each strand. Lengths are in motifs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...arrays import Array, Bools, Complex2D, Floats, Ints
from ...geometry.polyline import arc_lengths
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_vectors
from ..borders import Border, Mark

NO_STRAND = -1

_LONGEST_SEGMENT = 0.06  # of a strand, so that it bends smoothly with a line
_MOST_DIVISIONS = 200  # of one segment, which bounds what a damaged border can cost
_TOUCH = 0.04  # beyond the line's own width; a motif so near a strand grows from it
_WIDE_HOLD = 0.5  # of its width; a motif that touches a strand over so much of it is held at both ends
_LEAST_SPAN = 0.3  # of guide, over which a motif's direction is taken
_STEM_OFFSET = 0.3  # a lone strand so near the guide stands for the line itself
_LEAST_HEIGHT = 0.01  # on a bare side, since room is divided by it
_PROBES = 24  # enough to tell how much of a motif lies past a line
_LINKED_SHARE = 0.5  # of the motifs, which must reach into the next for them to be a chain


@dataclass(frozen=True)
class Shapes:
    """Lines in flat arrays. Their x is from the start of their tile."""

    runs: Runs
    points: Complex2D
    channels: Mapping[str, Floats]


@dataclass(frozen=True)
class Hold:
    """Where a motif is fixed to the band."""

    anchor: complex
    span: float
    """The length of guide that gives it its direction"""
    is_at_both_ends: bool = False
    """Whether it meets its strand, or its neighbours, at each end of that span, and must be sized to go on doing so"""
    strand: int = NO_STRAND
    """The one that it grows from"""
    bends: bool = False
    """Whether it reaches from one strand to another, as a stripe does, and so must bend with them"""


class Tiles:
    def __init__(self, border: Border) -> None:
        self.border = border
        self.widths = border.widths
        self.channel_names = sorted({name for mark in border.marks for name in mark.channels})
        is_strand = np.array([mark.splices is not None for mark in border.marks])
        self.strand_mark: Ints = np.flatnonzero(is_strand)
        """(strands,): its index among the border's marks"""

        motifs = _group_by_motif(border)
        outlines = [np.concatenate([_densify(border.marks[index]) for index in motif]) for motif in motifs]
        self.is_linked = not border.strands and _are_linked(outlines, border)
        """Whether the motifs hook into each other, as a chain's do"""
        holds = _find_holds(outlines, border, self.is_linked)
        tile = np.searchsorted(border.cuts[1:-1], [hold.anchor.real for hold in holds], side="right")
        self._take_motifs(motifs, outlines, holds, tile)

    def __len__(self) -> int:
        return len(self.widths)

    def _take_motifs(self, motifs: list[list[int]], outlines: list[Complex2D], holds: list[Hold], tile: Ints) -> None:
        order = np.argsort([hold.anchor.real for hold in holds], kind="stable")
        origin = self.border.cuts[tile[order]]
        holds = [holds[index] for index in order]
        self.motifs = Runs.of(np.bincount(tile, minlength=len(self)))
        """Of each tile, which may have none. The arrays below are (motifs,)"""
        self.outlines = [outlines[index] - x for index, x in zip(order, origin, strict=True)]
        self.anchor: Complex2D = np.array([hold.anchor for hold in holds], complex) - origin
        self.span: Floats = np.array([hold.span for hold in holds], float)
        self.is_held_at_ends: Bools = np.array([hold.is_at_both_ends for hold in holds], bool)
        self.strand: Ints = np.array([hold.strand for hold in holds], int)
        self.bends: Bools = np.array([hold.bends for hold in holds], bool)
        self.marks = Runs.of([len(motifs[index]) for index in order])
        """Of each motif"""
        self.motif_mark: Ints = np.array([mark for index in order for mark in motifs[index]], int)
        """(motifs' marks,): its index among the border's"""
        marks = [self.border.marks[index] for index in self.motif_mark]
        indices = list(map(_index_mark, marks, self.marks.repeat(self.bends)))
        self.motif_shapes = self._gather(marks, indices, self.marks.repeat(origin))

    def _gather(self, marks: Sequence[Mark], indices: Sequence[Array], origins: Floats) -> Shapes:
        """Read each mark at its fractional point `indices`."""

        def read(columns: Sequence[Complex2D | Floats]) -> Floats:
            parts = [_read_round(column, at) for column, at in zip(columns, indices, strict=True)]
            return np.concatenate([np.zeros(0), *parts])

        runs = Runs.of([len(at) for at in indices])
        channels = {name: read([mark.channel(name) for mark in marks]) for name in self.channel_names}
        return Shapes(runs, read([mark.points for mark in marks]) - runs.repeat(origins) + 0j, channels)

    @property
    def strand_count(self) -> int:
        return len(self.strand_mark)

    @property
    def is_loose(self) -> bool:
        """Whether it is a row of motifs that nothing joins."""
        return not (self.strand_count or self.is_linked)

    @cached_property
    def pieces(self) -> Shapes:
        """Of the strands, tile by tile. Each has a point at both of its splices."""
        strands = self.border.strands
        indices = [_index_piece(strand, tile) for tile in range(len(self)) for strand in strands]
        return self._gather(strands * len(self), indices, np.repeat(self.border.cuts[:-1], len(strands)))

    @cached_property
    def progress(self) -> Floats:
        """(pieces' points,): from 0 to 1 along each piece."""
        distances = [arc_lengths(piece) for piece in self.pieces.runs.split(self.pieces.points)]
        return np.concatenate([distance / (distance[-1] + TINY) for distance in distances])

    @cached_property
    def rests(self) -> Floats:
        """(strands,): the y at which each starts and ends a line."""
        at_cuts = np.array([strand.points[strand.splices].imag for strand in self.border.strands])
        crosses_guide = at_cuts.min(axis=1) * at_cuts.max(axis=1) < 0
        crosses_guide &= [not strand.fill_group for strand in self.border.strands]  # a ribbon keeps its thickness
        usual = at_cuts.mean(axis=1)
        is_stem = (self.strand_count == 1) & (np.abs(usual) < _STEM_OFFSET)
        return np.where(is_stem | (crosses_guide & (np.ptp(at_cuts, axis=1) > _TOUCH)), 0.0, usual)

    @cached_property
    def heights(self) -> tuple[float, float]:
        """How far the ink goes to the right of the guide, and to the left."""
        y = np.concatenate([mark.points.imag for mark in self.border.marks])
        right, left = np.maximum([-y.min(), y.max()], _LEAST_HEIGHT) + self.border.radius
        return float(right), float(left)

    @cached_property
    def centres(self) -> Floats:
        """(tiles,): the x of the middle of its motifs."""
        centres = self.widths / 2
        for tile in np.flatnonzero(self.motifs.counts):
            x = self.outline_of(tile).real
            centres[tile] = np.clip((x.min() + x.max()) / 2, 0, self.widths[tile])
        return centres

    @cached_property
    def probes(self) -> Complex2D:
        """(motifs, n): a few points of each, from its anchor."""
        picked = [outline[np.linspace(0, len(outline) - 1, _PROBES).astype(int)] for outline in self.outlines]
        return np.reshape(picked, (-1, _PROBES)) - self.anchor[:, None]

    def outline_of(self, tile: int) -> Complex2D:
        """Return (n,): close points along all its motifs' lines."""
        return np.concatenate(
            [np.zeros(0, complex), *self.outlines[self.motifs.first[tile] : self.motifs.last[tile] + 1]]
        )

    @property
    def points_a_motif(self) -> float:
        return (self.motif_shapes.runs.total + self.pieces.runs.total) / float(self.widths.sum())


def _group_by_motif(border: Border) -> list[list[int]]:
    """Return the indices of each motif's marks."""
    motifs: dict[int, list[int]] = {}
    for index, mark in enumerate(border.marks):
        if mark.splices is None:
            motifs.setdefault(mark.motif, []).append(index)
    return list(motifs.values())


def _index_finely(points: Complex2D) -> Floats:
    """Return fractional indices into `points` (n,): all of them, and more between those that are far apart."""
    divisions = np.ceil(np.abs(np.diff(points)) / _LONGEST_SEGMENT).clip(1, _MOST_DIVISIONS)
    segments = Runs.of(divisions.astype(int))
    return np.append(segments.run_index + segments.index_in_run / segments.repeat(segments.counts), len(points) - 1)


def _index_piece(strand: Mark, tile: int) -> Floats:
    assert strand.splices is not None
    start, stop = strand.splices[tile : tile + 2]
    return np.asarray(start + _index_finely(strand.points[start : stop + 1]))


def _index_mark(mark: Mark, finely: bool) -> Floats:
    """Return indices for `_read_round`."""
    if not finely:
        return np.arange(len(mark.points), dtype=float)
    return _index_finely(np.append(mark.points, mark.points[0]))[:-1] if mark.closed else _index_finely(mark.points)


def _read_round(values: Array, index: Array) -> Array:
    """Read `values` (points,) at fractional indices. Past the last they lead back to the first."""
    return np.asarray(np.interp(index, np.arange(len(values) + 1), np.append(values, values[0])))


def _densify(mark: Mark) -> Complex2D:
    return _read_round(mark.points, _index_mark(mark, finely=True))


def find_nearest(points: Complex2D, others: Complex2D) -> tuple[Floats, Ints]:
    """Return the distance from each of `points` (n,) to the nearest of the `others`, and that one's index."""
    from scipy.spatial import KDTree

    distance, index = KDTree(as_vectors(others)).query(as_vectors(points))
    return np.asarray(distance), np.asarray(index)


def _are_linked(outlines: list[Complex2D], border: Border) -> bool:
    """Footprints pass each other too, but side by side, so it is the ink that must meet."""
    row = sorted(outlines, key=lambda outline: outline.real.mean())
    row.append(row[0] + border.widths.sum())
    reach = _TOUCH + 2 * border.radius
    gaps = [find_nearest(one, other)[0].min() for one, other in pairwise(row)]
    return bool(np.mean(np.array(gaps) < reach) > _LINKED_SHARE)


def _find_holds(outlines: list[Complex2D], border: Border, is_linked: bool) -> list[Hold]:
    if not border.strands:
        return [replace(_hold_by_middle(outline, border), is_at_both_ends=is_linked) for outline in outlines]
    strands = [_densify(strand) for strand in border.strands]
    strand_of_point = Runs.of([len(strand) for strand in strands]).run_index
    on_strands = np.concatenate(strands)
    holds = []
    for outline in outlines:
        gap, nearest = find_nearest(outline, on_strands)
        is_touching = gap < _TOUCH + border.radius
        touching = outline[is_touching]
        if not len(touching):
            holds.append(_hold_by_middle(outline, border))
            continue
        strand = int(strand_of_point[nearest[gap.argmin()]])
        span = float(np.ptp(touching.real))
        if len(np.unique(strand_of_point[nearest[is_touching]])) > 1 and np.ptp(touching.imag) > _LEAST_SPAN:
            holds.append(replace(_hold_by_middle(outline, border), bends=True))
        elif span > max(_WIDE_HOLD * np.ptp(outline.real), _LEAST_SPAN):
            middle = (touching.real.min() + touching.real.max()) / 2
            holds.append(Hold(complex(middle, touching.imag.mean()), span, True, strand))
        else:
            holds.append(Hold(complex(outline[gap.argmin()]), _LEAST_SPAN, False, strand))
    return holds


def _hold_by_middle(outline: Complex2D, border: Border) -> Hold:
    """A link of a chain turns about the cuts, where it meets its neighbours, and not about its far ends."""
    middle = (outline.real.min() + outline.real.max()) / 2
    width = border.widths[np.searchsorted(border.cuts[1:-1], middle)]
    return Hold(complex(middle), max(min(float(np.ptp(outline.real)), width), _LEAST_SPAN))
