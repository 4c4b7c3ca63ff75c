"""Merging a drawing's overdrawn originals, and storing the lines that come of it."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...drawing.overdrawn.bundles import Bundles
from ...geometry.runs import Runs
from ..data.attribute_table import AttributeTable
from ..data.conversion import Space, to_table
from ..data.drawings import Drawing
from ..data.materials import plain_slots
from ..schema import DEPTH, ID, STACKING
from .archive import Archive, as_stored
from .members import Members
from .recovered import Originals
from .snapshots import Snapshot

_SAME_COLOUR = 0.15  # in each channel, on a scale like the eye's; a pen's pressure or a colour jitter changes it less


def number_paints(drawing: Drawing, lines: AttributeTable, patched: list[int]) -> Ints:
    """Return (lines,): a number that those of one material and fill, and of plainly the same colour, share.

    The `patched` rows have several materials, and share their numbers with no other.
    """
    is_patched = np.isin(np.arange(len(lines)), patched)
    paint: Ints = np.where(is_patched, np.cumsum(is_patched), 0)
    slots = plain_slots(drawing.obj, lines.curve("material_index"))
    for column in (slots, lines.curve("fill_id"), lines.curve("hide_stroke"), _number_colours(lines)):
        if (column != column[0]).any():
            kinds, kind = np.unique(column, return_inverse=True)
            paint = np.unique(paint * len(kinds) + kind, return_inverse=True)[1]
    return paint


def _number_colours(lines: AttributeTable) -> Ints:
    """Return (lines,). The first line with no number gives one to all that are near it in colour, and so on."""
    number = np.zeros(len(lines), int)
    if "vertex_color" not in lines.points:
        return number
    colours = _seen_colours(lines)
    left = np.arange(len(lines))
    while len(left):
        is_alike = np.abs(colours[left] - colours[left[0]]).max(axis=1) <= _SAME_COLOUR
        number[left[is_alike]] = left[0]
        left = left[~is_alike]
    return number


def _seen_colours(lines: AttributeTable) -> Floats:
    """Return (lines, 4): what vertex paint adds to the material's colour, and how much of that it hides."""
    mean = np.nan_to_num(lines.runs.mean(lines.points["vertex_color"])).clip(0, 1)
    cover = mean[:, 3:]
    return np.hstack([np.sqrt(mean[:, :3]) * cover, cover])


def store_merged(
    originals: Originals, snapshot: Snapshot, bundles: Bundles, space: Space, archive: Archive
) -> tuple[Originals, Snapshot]:
    """Return an original for each bundle, and their snapshot. Those that are new lines go to the archive.

    `snapshot` is that of the `originals`, of which the `bundles` were made.
    """
    table = originals.table
    places = table.curves.get(STACKING, originals.unit + 1).astype(np.int32)
    if len(bundles.leader) < len(table):
        table = table.with_curves(**{STACKING: places})
    lines = to_table(replace(bundles.lines, source=bundles.leader).select(bundles.is_new), space, table)
    if "delta_time" in table.points:
        lines = lines.with_points(delta_time=np.nan_to_num(lines.points["delta_time"]))
    else:
        lines = lines.drop(["delta_time"])

    rows = np.flatnonzero(bundles.is_new[bundles.line_of])
    rows = rows[np.argsort(bundles.line_of[rows], kind="stable")]
    depths = places[rows] - places[bundles.leader[bundles.line_of[rows]]]
    members = snapshot.select(rows).map(lambda strokes: as_stored(strokes).with_curves(**{DEPTH: depths}))
    runs = Runs.of(np.bincount(bundles.line_of)[bundles.is_new])
    ids = archive.keep_originals(Members(members, runs).pack_with(as_stored(lines)))
    lines = lines.with_curves(**{ID: ids[: len(lines)]})

    apart = bundles.leader[~bundles.is_new]
    order = np.argsort(np.append(apart, bundles.leader[bundles.is_new]))
    singles = Snapshot(table, table if snapshot.lines is snapshot.originals else snapshot.lines).select(apart)
    merged = Snapshot.join([singles, Snapshot(lines, lines)]).select(order)
    return replace(originals.select(bundles.leader), table=merged.originals), merged
