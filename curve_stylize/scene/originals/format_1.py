"""Results that were saved in format 1, whose points aren't tied to their originals.

Their ID is a block's number and an index among that block's results. The block holds the originals, the look, and a
fingerprint of each result. Such strokes are given estimates of the tracking attributes, and then read like any other.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.fingerprints import Fingerprint
from ...geometry.placement import UNMOVED, rounding_error
from ...geometry.projection import nearest_distances
from ...geometry.runs import Runs
from ...geometry.smoothing import smooth_along
from ...geometry.vectors import TINY, norm
from ..data.attribute_table import AttributeTable
from ..schema import (
    ALONG,
    ID,
    ID_BLOCK,
    ID_ROW,
    LOOK,
    MARK,
    OFFSET,
    PATTERN,
    REACH,
    SHAPE,
    SHAPE_POINTS,
    SPAN,
    WIDTH_GAIN,
)
from .archive import DAMAGE, Archive
from .differences import as_floats, move_strokes, paint_columns
from .read_back import read_back
from .recovered import Original
from .snapshots import Snapshot, as_poly_strokes, decode_arrays, lines_of
from .tracking import places_on, track
from .unravel import unravel

# The columns of a stored fingerprint.
_POINTS = slice(0, 36)
_MOMENT = slice(36, 39)
_TOTAL_RADIUS = 39
_COUNT = 42

_REPAINTED = 0.05  # a smaller mean change of a colour or weight may come from our estimate of each point's place
_BULGE = 0.6  # sizes; the middle of a pattern lies nearer to its line, so anything farther was sculpted
_SMOOTHING = 3.0  # sizes along a result, which is about one motif of the curliest style


def are_of_format_1(table: AttributeTable) -> Bools:
    return (table.pairs(ID)[:, ID_BLOCK] != 0) & (table.pairs(SHAPE)[:, SHAPE_POINTS] == 0)


def _own_arrays(archive: Archive, number: int) -> tuple[Runs, Floats] | None:
    """Which results each original has, and the fingerprints."""
    with suppress(*DAMAGE):
        own = decode_arrays(archive.block(number) or {})[0]["own"]
        return Runs(own["results"]), own["prints"]
    return None


def relabel(table: AttributeTable, archive: Archive) -> AttributeTable:
    """With ID, MARK, LOOK and PATTERN as the present format has them. This is for reading, not to be written."""
    old = are_of_format_1(table)
    if not old.any():
        return table
    ids = table.pairs(ID).copy()
    marks = table.pairs(MARK).copy()
    looks = table.curve(LOOK).copy()
    stroke_seeds = table.curve(PATTERN).copy()
    for number in np.unique(ids[old, ID_BLOCK]).tolist():
        rows = np.flatnonzero(old & (ids[:, ID_BLOCK] == number))
        looks[rows] = number
        snapshot = archive.snapshot(number)
        own = _own_arrays(archive, number)
        if snapshot and own:
            results, _ = own
            index = ids[rows, ID_ROW].clip(0, results.total - 1)
            ids[rows, ID_ROW] = results.run_index[index]
            marks[rows] = np.column_stack([results.index_in_run[index], results.counts[results.run_index[index]]])
            stroke_seeds[rows] = snapshot.originals.curve(PATTERN)[ids[rows, ID_ROW]]
    return table.with_curves(**{ID: ids, MARK: marks, LOOK: looks, PATTERN: stroke_seeds})


def recover(result: AttributeTable, archive: Archive, discard_edits: bool) -> list[Original]:
    """For the relabelled strokes that were made of one original."""
    ids = result.pairs(ID)[:1]
    number, index = ids[0].tolist()
    look = archive.look(number)
    size = look.scale.size(look.recipe) if look and (look.recipe.style or look.recipe.hand) else 0.0
    result = as_poly_strokes(lines_of(result))
    own = _own_arrays(archive, number)
    if own is None or not archive.holds(ids)[0]:
        return unravel(_with_estimated_offsets(result, size))

    _, fingerprints = own
    fingerprint = fingerprints[index]
    spots = fingerprint[_POINTS].reshape(-1, 3)
    written = Fingerprint(spots, fingerprint[_MOMENT], int(fingerprint[_COUNT]))
    placement = written.placement_of(result.points["position"])
    originals = move_strokes(archive.gather(ids).originals, placement or UNMOVED)
    thickening = result.point("radius").sum(dtype=float) / (fingerprint[_TOTAL_RADIUS] + TINY)
    same_points = result.runs.total == fingerprint[_COUNT] and fingerprint[_TOTAL_RADIUS] > 0
    if same_points and not np.isclose(thickening, 1) and (placement or not discard_edits):
        originals = originals.with_points(radius=(originals.point("radius") * thickening).astype(np.float32))
    if discard_edits:
        return [Original(originals, 0)]
    is_cut = len(result) == 1 and not same_points
    return _read_edits(result, Snapshot.of(originals), size, is_reshaped=placement is None, is_cut=is_cut)


def _read_edits(
    result: AttributeTable, stored: Snapshot, size: float, is_reshaped: bool, is_cut: bool
) -> list[Original]:
    tracked = _track_by_nearness(result, stored)
    if is_reshaped:
        offsets = tracked.points.get(OFFSET, np.zeros((tracked.runs.total, 3)))
        astray = norm(_smooth(result, offsets, size)) - rounding_error(result.points["position"])
        if astray.max() > _BULGE * size:  # sculpted, or an in-between: the original holds only where it is still near
            trust = np.clip(2 - 2 * astray / (_BULGE * size + TINY), 0, 1)[:, None]
            estimated = _with_estimated_offsets(result, size)
            offsets = trust * offsets + (1 - trust) * estimated.points[OFFSET]
            return unravel(estimated.with_points(**{OFFSET: offsets, WIDTH_GAIN: tracked.point(WIDTH_GAIN)}))
        if is_cut:  # said to have had more points, it stands for only as much as its own reach
            shape = tracked.pairs(SHAPE).copy()
            shape[:, SHAPE_POINTS] += 1
            tracked = tracked.with_curves(**{SHAPE: shape, REACH: np.array([[0.0, 1.0]])})
    return [replace(original, is_stored=False) for original in read_back(tracked, stored, UNMOVED)]


def _track_by_nearness(result: AttributeTable, stored: Snapshot) -> AttributeTable:
    """As if each point had been made at the nearest place of the original. Only clear changes of paint are kept."""
    line = stored.lines
    first = np.zeros(result.runs.total, int)
    distance = nearest_distances(
        as_floats(line.points["position"]), line.arc, first, as_floats(result.points["position"])
    )
    along = (distance / (line.arc.length[0] + TINY)).astype(np.float32)
    tracked = track(result.with_points(**{ALONG: along}), np.zeros(len(result), int), line)
    paint = {}
    for name, (now, written) in paint_columns(result, line, places_on(line, first, along)).items():
        if name != "rotation":
            is_repainted = np.abs(as_floats(now) - written).mean() > _REPAINTED * np.abs(as_floats(now)).mean()
            paint[name] = now if is_repainted or name not in line.points else written
    return tracked.with_points(**paint)


def _smooth(result: AttributeTable, values: Floats, size: float) -> Floats:
    """Along all the marks, as one line."""
    travelled = np.append(0, np.cumsum(norm(np.diff(result.points["position"].astype(float), axis=0))))
    return smooth_along(travelled, travelled, values.astype(float), _SMOOTHING * size)


def _with_estimated_offsets(result: AttributeTable, size: float) -> AttributeTable:
    """The plain line is taken to run through the middle of the pattern, and to be of even width."""
    position = result.points["position"]
    radius = result.point("radius") + TINY
    points = {
        ALONG: np.linspace(0, 1, len(position)),
        OFFSET: position - _smooth(result, position, size),
        WIDTH_GAIN: np.log(radius / radius.mean()),
    }
    curves = {
        SHAPE: np.column_stack([result.runs.counts, result.curve("cyclic")]),
        SPAN: np.column_stack([result.runs.first, result.runs.last + 1]) / len(position),
    }
    return result.with_points(**points).with_curves(**curves)
