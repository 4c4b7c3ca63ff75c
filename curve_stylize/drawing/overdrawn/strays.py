"""Making sure that merging loses nothing: a stroke that plainly leaves its bundle's line is taken out of the bundle."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.planes import extents
from ...geometry.runs import Runs
from ...geometry.vectors import dot, norm
from .grouping import Grouping
from .tracing import Merged
from .tracks import Tracks, find_nearest_on

# A bundle's breadth is how far from its line a stroke may get and still be a try at it.
_SCATTER = 7.0  # median distances of the bundle's ink from the line; tries that miss by chance stay within this
# However tight the bundle, a stroke may get as far as the least of these three.
_SLIP_IN_SPANS = 0.03  # further off, even one end of a long line is missed
_SLIP_IN_EXTENTS = 0.08  # of the line; further off, it is a part of the shape, such as a mouth in a face
_SLIP_IN_LENGTHS = 0.15  # of the stroke; further off, it points another way, as the arm of an arrow does
_LONE_SLIP = 0.1  # extents, in their place, for a bundle of one stroke: the ends of a ring may pass each other widely
_WIDEST = 0.25  # extents of the line, however loose the bundle: halfway to the centre of a ring
_WIDEST_FAN = 0.1  # the same for a ray: a long stroke that starts on a straight line and heads away from it
_STRAIGHT = 1.1  # the most length that a straight line has, in extents
_LONG_RAY = 0.8  # the least that a ray has; shorter strokes that lean out of a line are feathering
_ROOTED = 0.25  # a ray's distance from the line at one end, over that at the other
_COMPANION = 0.8  # breadths; a stroke that gets so far leaves with a stray, since the two pulled the line toward them
_UNSEEN = 0.01  # spans from a line, within which no ink is missed: about twice the width of a pen

_PARALLEL = 0.9  # cosine, about 25 degrees; a line that crosses ink more steeply does not stand for it
_PROBES = 16  # along each stroke
_REGROUPINGS = 3  # after which a bundle that still loses something stays as drawn
_ALONGSIDE = 0.4  # of a branch's greatest distance from its trunk; nearer than this, it doubles the trunk
_LEAST_DOUBLING = 2.0  # the same distances in length; a branch that doubles its trunk for less is only leaving it

Group = Callable[[Tracks, Ints], Grouping]
"""Groups some of the drawn tracks, given those and (tracks,): which they are."""


def group_without_loss(drawn: Tracks, group: Group) -> Grouping:
    """Where a line doesn't cover all its strokes, those that it covers and the others are each grouped anew."""
    grouping = group(drawn, np.arange(len(drawn)))
    for attempt in range(_REGROUPINGS + 1):
        is_stray = _find_strays(drawn, grouping)
        if not is_stray.any():
            break
        which = np.flatnonzero(np.isin(grouping.track_of, grouping.track_of[is_stray]))
        bundle, is_stray = grouping.track_of[which], is_stray[which]
        parted = replace(drawn.select(which), family=2 * bundle + is_stray)
        may_retry = attempt < _REGROUPINGS
        anew = _cut_branches(group(parted, which)) if may_retry else Grouping.apart(parted)
        grouping = grouping.substitute(which, anew)
    return grouping


def _find_strays(drawn: Tracks, grouping: Grouping) -> Bools:
    """Return (drawn,): the members of bundles that get further from every line than their bundle's breadth."""
    is_stray = np.zeros(len(drawn), bool)
    members = np.flatnonzero(grouping.track_of >= grouping.merged_from)
    if not len(members):
        return is_stray
    lines = grouping.tracks.select(np.arange(grouping.merged_from, len(grouping.tracks)))
    line = grouping.track_of[members] - grouping.merged_from
    along = (drawn.counts[members, None] - 1) * np.arange(_PROBES) // (_PROBES - 1)
    ink = drawn.runs.first[members, None] + along
    probes = drawn.points[ink]
    nearest = find_nearest_on(lines.points, lines.runs.run_index, probes.reshape(-1, 3), line.repeat(_PROBES))
    distance = norm(probes - lines.points[nearest].reshape(probes.shape))
    breadth = _measure_breadths(lines, line, drawn.arc.length[members], distance)
    member, probe = np.nonzero(distance > breadth[:, None])
    if not len(member):
        return is_stray
    is_shown = _lie_along(grouping.tracks, drawn, ink[member, probe], breadth[member])
    has_lost = np.isin(line, line[member[~is_shown]])
    is_stray[members] = has_lost & (distance.max(axis=1) > _COMPANION * breadth)
    return is_stray


def _lie_along(lines: Tracks, drawn: Tracks, ink: Ints, within: Floats) -> Bools:
    """Return (n,): whether any of the `lines` runs by each point `ink` (n,) of `drawn`, `within` (n,) of it."""
    from scipy.spatial import KDTree

    distance, nearest = KDTree(lines.points, balanced_tree=False).query(drawn.points[ink])
    return (distance < within) & (np.abs(dot(lines.headings[nearest], drawn.headings[ink])) > _PARALLEL)


def _measure_breadths(lines: Tracks, line: Ints, length: Floats, distance: Floats) -> Floats:
    """Return (members,), from each one's `line` and `length`, and its `distance` (members, probes) from that line."""
    median = _find_medians(distance.ravel(), length.repeat(_PROBES), line.repeat(_PROBES))[line]
    extent, span = extents(lines.points, lines.arc)[line], lines.span[line]
    slip = np.minimum.reduce([_SLIP_IN_SPANS * span, _SLIP_IN_EXTENTS * extent, _SLIP_IN_LENGTHS * length])
    slip = np.where(np.bincount(line)[line] == 1, _LONE_SLIP * extent, slip)
    root, tip = np.sort(distance[:, [0, -1]], axis=1).T
    is_ray = (lines.arc.length[line] < _STRAIGHT * extent) & (root < _ROOTED * tip) & (length > _LONG_RAY * extent)
    widest = np.where(is_ray, _WIDEST_FAN, _WIDEST) * extent
    return np.maximum(np.clip(_SCATTER * median, slip, widest), _UNSEEN * span)


def _find_medians(values: Floats, weights: Floats, group: Ints) -> Floats:
    """Return (groups,): the weighted median of the `values` in each. All three are (n,)."""
    order = np.lexsort((values, group))
    runs, weights = Runs.of(np.bincount(group)), weights[order]
    share_below = runs.sum_before(weights) / runs.repeat(runs.sum(weights))
    return values[order[runs.first + runs.count(share_below.round(6) < 0.5) - 1]]


def _cut_branches(grouping: Grouping) -> Grouping:
    """Start each line of strays where it leaves the rest of its old bundle, so that the two don't run double.

    The family of the strays is odd, and that of the rest is one less.
    """
    from scipy.spatial import KDTree

    tracks = grouping.tracks
    cuts = []
    for branch in np.flatnonzero((tracks.family % 2 == 1) & ~tracks.closed):
        trunk = tracks.points[tracks.runs.repeat(tracks.family == tracks.family[branch] - 1)]
        if not len(trunk):
            continue
        points = tracks.line(branch)
        distance = np.asarray(KDTree(trunk).query(points)[0])
        step = tracks.arc.length[branch] / len(points)
        start, stop = _count_doubled(distance, step), len(points) - _count_doubled(distance[::-1], step)
        if 2 < stop - start < len(points):
            cut = replace(tracks.select(np.array([branch])), points=points[start:stop], counts=np.array([stop - start]))
            cuts.append(Merged(np.array([branch]), cut))
    return grouping.replace_tracks(cuts)


def _count_doubled(distance: Floats, step: float) -> int:
    """Return how many points a branch has before it leaves its trunk, from the `distance` (n,) of each to that."""
    leaving = int(np.argmax(distance > _ALONGSIDE * distance.max()))
    # From there it is followed back for as long as it closes in.
    while leaving and distance[leaving - 1] < distance[leaving]:
        leaving -= 1
    return leaving if leaving * step > _LEAST_DOUBLING * distance.max() else 0
