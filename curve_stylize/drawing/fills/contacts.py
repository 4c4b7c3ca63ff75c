"""Which stroke each bit of a fill's edge lies on. That stroke is its *guide*."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.planes import centres
from ...geometry.projection import refine_distances
from ...geometry.runs import Runs
from ...geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, TINY, dot, norm, normalize
from ...strokes import FILLED, UNLINED, Strokes
from ..samples import Samples
from .outlines import YIELDS

_REACH = 2.5 + OFF_ROUND  # line radii from a line's middle; the Fill tool stops at about 1, and then simplifies
_LEAST_REACH = 0.03  # sizes; beside a hairline or another fill, an edge is still a pixel or two out
_MOST_REACH = 0.5 + JUST_OFF_ROUND  # of a fill's thickness, or both sides of a sliver would land on one line
_PARALLEL = 0.85  # cosine, about 30 degrees; an edge at a wider angle is crossing the line or leaving it
_FEWEST_SAMPLES = 24  # on a stroke, so that each side of a small pane has several
_MOST_SAMPLES = 4000  # on a stroke, so that too small a Size costs no more
_COARSE_SAMPLES = 12  # on an average stroke, which is enough to see that two are nowhere near each other
_CANDIDATES = 12  # nearest samples; each stroke that passes has two or three among them
_LOYALTY = 0.5  # reaches further that a line may lie if it bounds the whole fill, so that the edge keeps to one
_SENIORITY = 0.01  # reaches in favour of the first stroke, so that rounding error never picks between two copies
_INNER_COST = 2.0  # how much more a miss counts for a line inside the fill, which is more likely a highlight


@dataclass(frozen=True)
class Probes:
    """Evenly spaced along some strokes, each in the middle of its share of the length."""

    runs: Runs
    stroke: Ints
    distance: Floats
    spacing: Floats
    positions: Floats
    heading: Floats
    """(samples, 3), of length 1. The others are (samples,), but for `positions`"""

    @classmethod
    def along(cls, strokes: Strokes, which: Ints, spacing: Floats | float) -> "Probes":
        length = strokes.arc.length[which]
        runs = Runs.of(np.clip(length / spacing, _FEWEST_SAMPLES, _MOST_SAMPLES).astype(int))
        stroke = runs.repeat(which)
        step = runs.repeat(length / runs.counts)
        distance = (runs.index_in_run + 0.5) * step
        positions = strokes.arc.locate(stroke, distance).read(strokes.positions)
        behind, ahead = (runs.shift(np.arange(runs.total), by, strokes.closed[which]) for by in (-1, 1))
        return cls(runs, stroke, distance, step, positions, normalize(positions[ahead] - positions[behind]))


@dataclass(frozen=True)
class Contacts:
    """For each sample of the fills' edges. One that lies on nothing has its own fill as its guide."""

    samples: Probes
    guide: Ints
    along: Floats
    """How far along the guide"""
    reach: Floats
    """How far from that guide it could have been"""
    offset: Floats
    """(samples, 3): from the guide"""


def measure_areas(strokes: Strokes) -> Floats:
    """Return (strokes,): what each encloses with the chord between its ends, in its own plane."""
    return norm(area_vectors(strokes))


def measure_thickness(strokes: Strokes) -> Floats:
    """Return (strokes,): the width of a sliver, or the radius of a disc."""
    return 2 * measure_areas(strokes) / (strokes.arc.length + TINY)


def area_vectors(strokes: Strokes) -> Floats:
    """Return (strokes, 3): each as long as the area, and pointing to where the stroke is seen to run anticlockwise."""
    runs = strokes.runs
    spokes = strokes.positions - runs.repeat(centres(strokes.positions, strokes.arc))
    following = runs.shift(np.arange(runs.total), 1, np.ones(len(runs), bool))
    return runs.sum(np.cross(spokes, spokes[following])) / 2


def rank_guides(strokes: Strokes, is_settled: Bools) -> Floats:
    """Return (strokes,). A fill follows only strokes of a lower rank, so no two follow each other.

    Lines come first, then fills with a line, then those without, the largest first. Within each kind, those whose
    shape `is_settled` (strokes,) lead the others.
    """
    is_unlined = strokes.flags(UNLINED)
    # Rounded, so that rounding error doesn't decide between two of one size.
    area = np.round(np.log(measure_areas(strokes) + TINY), 3) * is_unlined
    rank = np.argsort(np.lexsort((-area, ~is_settled, is_unlined))) + 1.0
    return np.where(strokes.flags(YIELDS), np.inf, rank * (strokes.flags(FILLED) | is_unlined))


def find_contacts(strokes: Strokes, fills: Ints, rank: Floats, size: float) -> Contacts:
    """`fills` are rising indices of `strokes`, and `rank` (strokes,) is from `rank_guides`."""
    least_reach = _LEAST_REACH * size
    radius = np.where(strokes.flags(UNLINED), 0, np.nan_to_num(strokes.runs.mean(strokes.radius)))
    line_reach = np.maximum(_REACH * radius, least_reach)
    may_follow, may_guide = _find_near_strokes(strokes, fills, rank, line_reach.max())
    edge = Probes.along(strokes, fills, np.where(may_follow[fills], least_reach, np.inf))
    contacts = Contacts(
        edge, edge.stroke.copy(), edge.distance.copy(), np.zeros(edge.runs.total), np.zeros_like(edge.positions)
    )
    may_guide &= (rank < rank[fills].max()) & (strokes.arc.length > 0)
    # Lines go first, and alone: the edges of fills are sampled so finely that they would crowd out a bold one.
    for is_unlined in (False, True):
        guides = np.flatnonzero(may_guide & (strokes.flags(UNLINED) == is_unlined))
        free = np.flatnonzero((contacts.guide == edge.stroke) & may_follow[edge.stroke])
        if len(guides) and len(free):
            _attach(contacts, free, Probes.along(strokes, guides, line_reach[guides]), strokes, rank, line_reach)
    return contacts


def _find_near_strokes(strokes: Strokes, fills: Ints, rank: Floats, reach: float) -> tuple[Bools, Bools]:
    """Return two (strokes,): the fills that may come within `reach` of a stroke that they can follow, and those."""
    is_fill = np.zeros(len(strokes), bool)
    is_fill[fills] = True
    coarse = Samples(strokes, max(strokes.arc.length.mean() / _COARSE_SAMPLES, reach))
    line = coarse.line
    pairs = coarse.find_pairs(reach + 1.5 * coarse.spacing, lambda one, other, _: rank[line[one]] != rank[line[other]])
    if np.isfinite(pairs.horizon).any():
        return is_fill, np.ones(len(strokes), bool)
    fill, guide = line[pairs.sample], line[pairs.other]
    counts = is_fill[fill] & (rank[guide] < rank[fill])
    every = np.arange(len(strokes))
    return np.isin(every, fill[counts]), np.isin(every, guide[counts])


def _attach(contacts: Contacts, free: Ints, lines: Probes, strokes: Strokes, rank: Floats, line_reach: Floats) -> None:
    """Give each of the `free` contacts the best of the `lines`. The last two are (strokes,)."""
    edge = contacts.samples
    sample, guide, along = _find_candidates(edge, free, lines, rank, line_reach)
    along = refine_distances(strokes.positions, strokes.arc, guide, edge.positions[sample], along)
    offset = edge.positions[sample] - strokes.arc.locate(guide, along).read(strokes.positions)
    fill = edge.stroke[sample]
    reach = np.minimum(line_reach[guide], _MOST_REACH * measure_thickness(strokes)[fill]) + TINY
    miss = norm(offset) / reach
    near = np.flatnonzero(miss < 1)

    _, pair = np.unique(fill[near] * len(strokes) + guide[near], return_inverse=True)
    share = np.bincount(pair, edge.spacing[sample[near]])[pair] / (strokes.arc.length[fill[near]] + TINY)
    inward = np.cross(normalize(area_vectors(strokes))[fill[near]], edge.heading[sample[near]])
    depth_in_fill = np.maximum(-dot(offset[near], inward), 0) / reach[near]
    cost = miss[near] + _INNER_COST * depth_in_fill - _LOYALTY * share + _SENIORITY * guide[near] / len(strokes)
    best_first = near[np.lexsort((cost, rank[guide[near]], sample[near]))]
    touching, first = np.unique(sample[best_first], return_index=True)
    best = best_first[first]
    contacts.guide[touching] = guide[best]
    contacts.along[touching] = along[best]
    contacts.reach[touching] = reach[best]
    contacts.offset[touching] = offset[best]


def _find_candidates(edge: Probes, free: Ints, lines: Probes, rank: Floats, reach: Floats) -> tuple[Ints, Ints, Floats]:
    """Return pairs of a `free` sample of the `edge` and a stroke that runs beside it, and about how far along.

    `rank` and `reach` are (strokes,).
    """
    from scipy.spatial import KDTree

    furthest = reach[lines.stroke] + lines.spacing / 2
    nearest_samples = KDTree(lines.positions, balanced_tree=False, compact_nodes=False).query(
        edge.positions[free], _CANDIDATES, distance_upper_bound=furthest.max()
    )
    gaps, found = map(np.asarray, nearest_samples)
    row, column = np.nonzero(np.isfinite(gaps))
    sample, other = free[row], found[row, column]
    is_beside = (gaps[row, column] < furthest[other]) & (rank[lines.stroke[other]] < rank[edge.stroke[sample]])
    sample, other = sample[is_beside], other[is_beside]
    is_parallel = np.abs(dot(edge.heading[sample], lines.heading[other])) > _PARALLEL
    sample, other = sample[is_parallel], other[is_parallel]
    _, nearest = np.unique(sample * len(rank) + lines.stroke[other], return_index=True)
    return sample[nearest], lines.stroke[other[nearest]], lines.distance[other[nearest]]
