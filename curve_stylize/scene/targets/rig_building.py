"""Making rigs and their key-points."""

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...arrays import Floats
from ...calligraphy.trajectory import SPREAD, Gaussians
from ...geometry.planes import axes_facing
from ...geometry.vectors import norm
from ...strokes import Strokes
from ..compat import context
from ..data.objects import new_grease_pencil, new_object
from ..data.placement import set_parent
from ..data.records import read_record
from ..data.relations import note_related, parents_of
from ..journal import assign, assign_item
from ..schema import CLOSED, NIB, ORDER, RIG, SPACING, STROKE, WIDTH
from .rigs import add_property, strokes_of

_PEN = 0.022  # a new rig's radius, in key-point spacings
_SMALLEST_DEVIATION = 1e-6  # in the pen's radii; an empty of no size couldn't be scaled up again
_FLOURISH = np.array(
    [[-1.2, -0.3], [-0.3, 0.6], [-0.75, 0.65], [-0.45, -0.65], [0.35, 0.3], [0.45, -0.55], [1.25, 0.1]]
)
"""A new rig's means, in spacings."""


def new_rig(name: str, spacing: float, beside: Object | None = None) -> Object:
    return new_grease_pencil(name, beside, kind=RIG, pen=_PEN * spacing)


def new_keypoint(rig: Object, matrix: Matrix, stroke: int, order: float) -> Object:
    keypoint = new_object("Key-Point", None, rig)
    keypoint.empty_display_type = "SPHERE"
    keypoint.parent = rig
    note_related(parents_of, keypoint)
    keypoint.matrix_basis = matrix
    enlist(keypoint, stroke, order)
    return keypoint


def enlist(keypoint: Object, stroke: int, order: float) -> None:
    assign_item(keypoint, STROKE, stroke)
    assign_item(keypoint, ORDER, float(order))
    add_property(keypoint, WIDTH, 1.0, min=0.0, soft_max=4.0, description="Multiply the line's width here")
    add_property(keypoint, NIB, 0.0, subtype="ANGLE", description="Turn the nib here")


def round_keypoint(place: Floats, deviation: float) -> Matrix:
    return Matrix.LocRotScale(place.tolist(), None, [deviation] * 3)


def add_strokes(rig: Object, gaussians: Gaussians) -> list[Object]:
    """Key-points for round Gaussians in the rig's space."""
    keypoints = gaussians.keypoints
    first_number = next_stroke(rig)
    pen = read_record(rig, "pen")
    deviations = np.maximum(np.sqrt(gaussians.covariances[:, 0, 0]), _SMALLEST_DEVIATION * pen)
    widths = np.nan_to_num(keypoints.radius / pen, nan=1)
    empties = []
    for index, stroke in enumerate(keypoints.runs.run_index.tolist()):
        matrix = round_keypoint(keypoints.positions[index], float(deviations[index]))
        empty = new_keypoint(rig, matrix, first_number + stroke, int(keypoints.runs.index_in_run[index]))
        empty[WIDTH] = float(widths[index])
        empty[SPACING] = float(gaussians.spacing[stroke])
        empty[CLOSED] = bool(keypoints.closed[stroke])
        empties.append(empty)
    return empties


def next_stroke(rig: Object) -> int:
    return int(max((stroke[0].get(STROKE, 0) + 1 for stroke in strokes_of(rig)), default=0))


def starter(place: Floats, normal: Floats, size: float) -> tuple[Object, list[Object]]:
    """A rig with a flourish to start from."""
    rig = new_rig("Calligraphy", size)
    rig.location = place.tolist()
    right_and_up = axes_facing(normal)[:2]
    keypoints = Strokes.from_polylines([size * _FLOURISH @ right_and_up])
    covariances = np.tile((SPREAD * size) ** 2 * np.eye(3), (len(_FLOURISH), 1, 1))
    return rig, add_strokes(rig, Gaussians(keypoints, covariances, np.array([size])))


def adopt(empties: list[Object]) -> Object:
    """A rig of the artist's own empties, in order of name. Those never resized get a size that suits their spacing."""
    empties = sorted(empties, key=lambda empty: empty.name)
    places = np.array([empty.matrix_world.translation for empty in empties])
    spacing = float(norm(np.diff(places, axis=0)).mean()) or 1.0
    rig = new_rig("Calligraphy", spacing)
    for order, empty in enumerate(empties):
        if empty.empty_display_size == 1 and np.allclose(empty.matrix_world.to_scale()[:], 1):
            assign(empty, empty_display_size=SPREAD * spacing)
        set_parent(empty, rig)
        assign(empty, empty_display_type="SPHERE")
        assign_item(empty, SPACING, spacing)
        enlist(empty, 0, order)
    if any(empty.constraints for empty in empties):  # their places are read from evaluated matrices
        context().view_layer.update()
    return rig
