"""An original, with the edits that the artist has made to its result."""

from collections.abc import Callable, Iterator

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.placement import UNMOVED, Placement, find_exact_placement
from ..data.attribute_table import AttributeTable
from ..schema import SHAPE, SHAPE_CLOSED
from .differences import (
    SAME_SCALE,
    best_placement,
    locate_points,
    median_ratio,
    move_strokes,
    written_positions,
)
from .member_reader import MemberReader
from .offsets import motif_length
from .recovered import Original
from .snapshots import Snapshot
from .stretch_reader import StretchReader
from .stretches import Stretch, find_stretches, separation, spans_now
from .tracking import (
    as_written,
    runs_backward,
    unwrap_fractions,
    were_written_backward,
)

_TEAR_WIDTHS = 3.0  # marks pulled apart by more line widths, and by more than a motif, no longer make one line
_TEAR_OVER_A_GAP = 3.0  # times that for marks that follow each other, since a bend moves them differently


def read_back(result: AttributeTable, stored: Snapshot, likely: Placement) -> list[Original]:
    """One original for each stretch that is left. `likely` is how the rest of the drawing has been moved."""
    return [
        StretchReader(result.select(stretch.marks), stored, stretch, likely).original(middles, is_switched)
        for stretch, middles, is_switched in _stretches_left(result, stored.lines, likely)
    ]


def read_back_members(
    result: AttributeTable, stored: Snapshot, members: Snapshot, likely: Placement
) -> tuple[AttributeTable, Ints]:
    """The same for a merged line: what is left of its members, and the stroke of the result that each lies beside."""
    parts = [
        MemberReader(result.select(stretch.marks), stored, stretch, likely).members(members, middles, is_switched)
        for stretch, middles, is_switched in _stretches_left(result, stored.lines, likely)
    ]
    tables, marks = zip(*parts, strict=True)
    return AttributeTable.join(tables), np.concatenate(marks)


def _stretches_left(
    result: AttributeTable, line: AttributeTable, likely: Placement
) -> Iterator[tuple[Stretch, Floats, bool]]:
    """Each with the fractions at the middles of its marks, and whether its direction has been switched."""
    is_ring = bool(line.arc.closed[0])
    along = unwrap_fractions(result, is_ring | (result.pairs(SHAPE)[:, SHAPE_CLOSED] > 0))
    spans = spans_now(result, along, is_ring)
    stretches = find_stretches(spans, is_ring, _tear_test(result, line, along, likely))

    moving = along[result.runs.first] != along[result.runs.last]
    switched = runs_backward(result, along) != were_written_backward(result)
    for stretch in stretches:
        own = stretch.marks[moving[stretch.marks]]
        is_switched = len(own) > 0 and bool(switched[own].all())
        middles = spans[stretch.marks].mean(axis=1)
        yield stretch, middles, is_switched


def _tear_test(
    result: AttributeTable, line: AttributeTable, along: Floats, likely: Placement
) -> Callable[[int, int], bool]:
    """Return a test of whether the artist has pulled two marks apart."""
    moves = np.zeros((result.runs.total, 3))
    tear = np.inf
    if len(result) > 1:
        written = written_positions(result, line, locate_points(result, line))
        now = result.points["position"].astype(float)
        placement = best_placement(written, now, likely)
        moves = now - placement.move(written)
        tear = max(motif_length(result) * placement.scale, _TEAR_WIDTHS * 2 * float(result.point("radius").max()))

    def are_torn(one: int, other: int) -> bool:
        distance, gap = separation(result, along, moves, one, other)
        return distance > tear * (_TEAR_OVER_A_GAP if gap else 1)

    return are_torn


def without_edits(result: AttributeTable, line: AttributeTable, stored: AttributeTable, likely: Placement) -> Original:
    """The whole `stored` original of a `line`, or its members, taken along only by a move of the result as a whole."""
    places = locate_points(result, line)
    written = written_positions(result, line, places)
    placement = find_exact_placement(written, result.points["position"].astype(float), likely) or likely
    stroke = move_strokes(stored, placement)
    written_radius = as_written(result, "radius", places.read(line.point("radius").astype(float)))
    thickening = median_ratio(result.point("radius"), written_radius)
    if placement is not UNMOVED and np.isclose(
        thickening, placement.scale, rtol=SAME_SCALE
    ):  # as Apply Scale leaves it
        stroke = stroke.with_points(radius=(stroke.point("radius") * thickening).astype(np.float32))
    return Original(stroke, 0, is_stored=placement is UNMOVED)
