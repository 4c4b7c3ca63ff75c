"""A drawing's strokes as outlines, for fills to follow."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...drawing.fills.fitting import lifts_pen
from ...drawing.fills.merges import outline_members
from ...drawing.fills.outlines import PLACE, STAYS, Outlines, mend_places
from ...drawing.nibs import centre_lines
from ...geometry.projection import nearest_distances
from ...geometry.vectors import norm
from ...strokes import Strokes
from ..data.attribute_table import AttributeTable
from ..data.drawings import Drawing
from ..originals.archive import Archive
from ..originals.provenance import Provenance
from ..originals.recorder import sized_recipe
from ..originals.snapshots import as_poly_strokes, lines_of
from ..originals.tracking import places_on
from ..schema import ALONG, ID, ID_BLOCK, OFFSET

_STALE = 2.0  # times as far from a result as the nearest places are; recorded places so far off are of an older line


def read_outlines(drawing: Drawing, provenance: Provenance, units: Ints, archive: Archive) -> Outlines | None:
    """Of rising units. Each line's source is its unit."""
    if not len(units):
        return None
    originals = provenance.lines(units)
    lines = as_poly_strokes(lines_of(originals.table))
    unit = originals.unit
    drawn = replace(drawing.strokes(lines), point_data={}, source=unit)
    is_whole = np.bincount(unit)[unit] == 1
    is_reshaped = provenance.is_result[unit] & is_whole & ~_are_marks(provenance.look[unit], archive)
    if not is_reshaped.any() or ALONG not in provenance.table.points:
        return Outlines.plain(drawn)

    shown = centre_lines(drawing.strokes(provenance.table.select(provenance.leading[unit[is_reshaped]])))
    reshaped = drawn.select(is_reshaped).with_stroke_data(**{STAYS: np.zeros(len(shown), bool)})
    place = _find_places(shown, reshaped, lines.select(is_reshaped), drawing)
    for number in np.unique(provenance.look[reshaped.source]).tolist():
        if look := archive.look(number):
            has_look = provenance.look[reshaped.source] == number
            points = shown.runs.repeat(has_look)
            recipe = sized_recipe(look, drawing.space)
            place[points] = mend_places(shown.select(has_look), reshaped.select(has_look), place[points], recipe)
    outlines = Outlines(reshaped, replace(shown, point_data={PLACE: place}))
    return outlines if is_reshaped.all() else Outlines.join([outlines, Outlines.plain(drawn.select(~is_reshaped))])


def read_members(drawing: Drawing, provenance: Provenance, units: Ints, size: float) -> Outlines | None:
    """Of those among the rising units that are merged lines: the strokes that they stand for."""
    if not len(units := units[provenance.are_merged[units]]):
        return None
    lines = provenance.lines(units)
    members = provenance.originals(units)
    members = members.select(np.flatnonzero(np.isin(members.unit, lines.unit)))
    drawn, merged = (replace(drawing.strokes(lines_of(part.table)), point_data={}) for part in (members, lines))
    return outline_members(drawn, merged, np.searchsorted(lines.unit, members.unit), size)


def _are_marks(looks: Ints, archive: Archive) -> Bools:
    found = {number: archive.look(number) for number in np.unique(looks).tolist()}
    return np.isin(looks, [number for number, look in found.items() if look and lifts_pen(look.recipe)])


def _find_places(shown: Strokes, drawn: Strokes, lines: AttributeTable, drawing: Drawing) -> Floats:
    """Return (points,): how far along its drawn stroke each shown point belongs. `lines` are those in their layer."""
    line = shown.runs.run_index
    recorded = places_on(lines, line, shown.point_data[ALONG].astype(float))
    place = drawn.arc.distance[recorded.before] + recorded.fraction * drawn.arc.segment[recorded.before]
    is_edited = lines.pairs(ID)[:, ID_BLOCK] == 0
    if not is_edited.any():
        return place
    # The artist may have cut a line or turned it round, and then its points' places are those of the line that it was.
    offset = shown.point_data.get(OFFSET, np.zeros_like(shown.positions)) @ drawing.space.matrix[:3, :3].T
    nearest = nearest_distances(drawn.positions, drawn.arc, line, shown.positions - offset)

    def measure_miss(distance: Floats) -> Floats:
        return shown.runs.mean(norm(drawn.arc.locate(line, distance).read(drawn.positions) - shown.positions))

    is_stale = is_edited & (measure_miss(place) > _STALE * measure_miss(nearest))
    return np.where(is_stale[line], nearest, place)
