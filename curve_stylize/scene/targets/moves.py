"""Written text whose strokes the artist has moved as a whole, in Edit Mode or by applying a transform.

New words are moved in the same way, so that they appear where the old ones were.
"""

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...geometry.fingerprints import Fingerprint
from ...geometry.placement import Placement
from ..data.attribute_table import AttributeTable
from ..data.records import read_record
from ..schema import PATTERN_OFFSET

_SAME_WIDTH = 1e-4  # relative; a smaller change is rounding


def describe(table: AttributeTable) -> dict[str, object] | None:
    """What to record under "written", about the strokes that were written."""
    if not len(table):
        return None
    fingerprint = Fingerprint.of(table.points["position"])
    return {
        "spots": fingerprint.spots.ravel().tolist(),
        "moment": fingerprint.moment.tolist(),
        "count": fingerprint.count,
        "total_radius": float(table.point("radius").sum(dtype=float)),
    }


def whole_move(obj: Object, table: AttributeTable) -> list[float] | None:
    """All the moves so far, to record under "moved"; or None if the strokes have been changed in another way.

    That is a 4 by 4 matrix for rows of x, y, z and 1, and then a factor on the width.
    """
    written = read_record(obj, "written")
    if written is None or not len(table) or not written["total_radius"]:
        return None
    fingerprint = Fingerprint(np.reshape(written["spots"], (-1, 3)), np.array(written["moment"]), written["count"])
    placement = fingerprint.placement_of(table.points["position"])
    widening = table.point("radius").sum(dtype=float) / written["total_radius"]
    if placement is None or not np.isclose(widening, [1, placement.scale], rtol=_SAME_WIDTH).any():
        return None
    *earlier, earlier_widening = read_record(obj, "moved", [*np.eye(4).ravel(), 1.0])
    return [*(np.reshape(earlier, (4, 4)) @ _as_matrix(placement)).ravel().tolist(), float(earlier_widening * widening)]


def _as_matrix(placement: Placement) -> Floats:
    return np.column_stack([np.vstack([placement.matrix, placement.shift]), [0, 0, 0, 1]])


def apply_move(table: AttributeTable, move: list[float] | None) -> AttributeTable:
    if move is None:
        return table
    *numbers, widening = move
    matrix = np.reshape(numbers, (4, 4))
    position = table.points["position"] @ matrix[:3, :3] + matrix[3, :3]
    radius = table.point("radius") * widening
    if (offsets := table.points.get(PATTERN_OFFSET)) is not None:
        table = table.with_points(**{PATTERN_OFFSET: (offsets @ matrix[:3, :3]).astype(np.float32)})
    return table.with_points(position=position.astype(np.float32), radius=radius.astype(np.float32))
