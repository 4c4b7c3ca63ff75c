"""Whether a drawing lies over another object's. A holdout hides only its own object, so shading then needs paper."""

from collections.abc import Collection

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...colouring import Colouring
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.vectors import are_finite
from ...strokes import Strokes
from ..compat import context
from ..transaction import Transaction
from .conversion import Space
from .neighbours import Box

PAPER = Colouring(line=None, fill=(1.0, 1.0, 1.0, 1.0), name="Paper Under Shading")
_DRAWING_TYPES = ("GREASEPENCIL", "CURVE", "FONT")


def overlaps_others(strokes: Strokes, own: Collection[Object | None], transaction: Transaction) -> bool:
    """Seen square on, and going by the box of each visible drawing that is not one of the strokes' `own`."""
    objects, corners = transaction.find_once(_find_drawings)
    is_other = np.array([obj not in own for obj in objects], bool)
    positions = strokes.positions[are_finite(strokes.positions)]
    if not (is_other.any() and len(positions)):
        return False
    to_view = axes_facing(drawing_normal(positions)).T * [1, 1, 0]
    seen = corners[is_other] @ to_view
    return bool(Box(seen.min(axis=1), seen.max(axis=1)).meets(Box.around(positions @ to_view)).any())


def _find_drawings() -> tuple[list[Object], Floats]:
    """And (objects, 8, 3): the corners of each one's box, in the world."""
    objects, corners = [], []
    depsgraph = context().evaluated_depsgraph_get()
    for obj in context().view_layer.objects:
        if obj and obj.type in _DRAWING_TYPES and obj.visible_get() and not obj.hide_render:
            box = np.array(obj.evaluated_get(depsgraph).bound_box)
            if np.ptp(box) > 0:
                objects.append(obj)
                corners.append(Space(np.array(obj.matrix_world, float)).to_world(box))
    return objects, np.reshape(corners, (-1, 8, 3))
