"""How alike a border's tiles are, and how well its strands meet at any two cuts. The scales were chosen by eye."""

import numpy as np

from ...arrays import Array, Floats, Ints
from ...geometry.polyline import arc_lengths
from ...geometry.vectors import unit
from ..borders import Mark
from .tiles import Tiles, find_nearest

# Differences that cost 1. They are coarse: four doodles of a cat count as alike, but a left and a right foot don't.
_SIDE = 0.12  # motifs, of the motifs' middle from the guide
_SPREAD = 0.45  # in the logarithm of their height or width
_LOPSIDEDNESS = 0.5  # in the skewness of their height
_COLOUR = 0.12  # in the root of each channel
_STRAND_PLACE = 0.04  # motifs
_STRAND_HEADING = 0.35  # radians

_SMALLEST_SPREAD = 0.03  # motifs, so that a dot has a logarithm
_MOST_COST = 12.0  # for motifs; some tile must be able to follow any other
_OTHER_COLOUR_COST = 1e6  # for strands, which must never change colour
_HEADING_REACH = 0.05  # motifs along a strand
_MIRROR_IMAGE = 0.022  # motifs, the mean distance up to which a motif is the same as another turned over
_TILES_INSPECTED = 8  # for that; comparing outlines is slow


def compare_motifs(tiles: Tiles) -> Floats:
    """Return (tiles, tiles): the cost of one's motifs standing in for the other's."""
    features = np.array([_describe(tiles, tile) for tile in range(len(tiles))])
    return np.asarray(np.minimum(((features[:, None] - features) ** 2).sum(axis=2), _MOST_COST))


def _describe(tiles: Tiles, tile: int) -> Floats:
    outline = tiles.outline_of(tile)
    if not len(outline):
        outline = np.zeros(1, complex)
    y = outline.imag - outline.imag.mean()
    spreads = np.array([outline.real.std(), y.std()]) + _SMALLEST_SPREAD
    skewness = (y**3).mean() / spreads[1] ** 3
    shape = [outline.imag.mean() / _SIDE, *(np.log(spreads) / _SPREAD), skewness / _LOPSIDEDNESS]
    first, stop = tiles.marks.offsets[tiles.motifs.offsets[tile : tile + 2]]
    return np.append(shape, _mean_colour([tiles.border.marks[mark] for mark in tiles.motif_mark[first:stop]]) / _COLOUR)


def _mean_colour(marks: list[Mark]) -> Floats:
    """Return (3,), about as the eye weighs it. Fills count before lines, which are often black whatever the motif."""
    colourings = [mark.colouring for mark in marks if mark.colouring]
    colours = [own.fill for own in colourings if own.fill] or [own.line for own in colourings if own.line]
    return np.sqrt(colours)[:, :3].mean(axis=0) if colours else np.zeros(3)


def match_strands(tiles: Tiles) -> tuple[Floats, Ints]:
    """For each jump between cuts, return its cost (cuts, cuts), and which strand goes on as which (..., strands)."""
    from scipy.optimize import linear_sum_assignment

    cuts = len(tiles) + 1
    cost = np.zeros((cuts, cuts))
    goes_on_as = np.zeros((cuts, cuts, tiles.strand_count), int)
    if not tiles.strand_count:
        return cost, goes_on_as
    strands = tiles.border.strands
    features = np.stack([_describe_splices(strand, tiles.border.cuts) for strand in strands], axis=1)
    # A ribbon's edge can only go on as itself, or the fill would twist.
    kinds = [(strand.colouring, index if strand.fill_group else None) for index, strand in enumerate(strands)]
    is_other_kind = np.array([[one != other for other in kinds] for one in kinds])
    for cut in range(cuts):
        differences = features[cut][None, :, None] - features[:, None]
        costs = (np.abs(differences) ** 2).sum(axis=3) + _OTHER_COLOUR_COST * is_other_kind
        for other, pairs in enumerate(costs):
            rows, goes_on_as[cut, other] = linear_sum_assignment(pairs)
            cost[cut, other] = pairs[rows, goes_on_as[cut, other]].mean()
    return cost, goes_on_as


def _describe_splices(strand: Mark, cuts: Floats) -> Array:
    """Return (cuts, 2), complex: its place and its heading at each."""
    distance = arc_lengths(strand.points)
    at = distance[strand.splices]
    chord = np.interp(at + _HEADING_REACH, distance, strand.points) - np.interp(
        at - _HEADING_REACH, distance, strand.points
    )
    return np.column_stack([(strand.points[strand.splices] - cuts) / _STRAND_PLACE, unit(chord) / _STRAND_HEADING])


def has_an_up(tiles: Tiles) -> bool:
    """Hearts have one. Arrows and footprints look the same turned over, and so point the way that a line was drawn."""
    outlines = [tiles.outline_of(tile) for tile in np.flatnonzero(tiles.motifs.counts)[:_TILES_INSPECTED]]
    outlines = [outline - (outline.real.min() + outline.real.max()) / 2 for outline in outlines]
    misfits = [min(find_nearest(one.conj(), other)[0].mean() for other in outlines) for one in outlines]
    return not misfits or bool(np.median(misfits) > _MIRROR_IMAGE)
