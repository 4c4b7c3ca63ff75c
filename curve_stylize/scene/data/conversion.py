"""Between a drawing's table, in its layer's space, and the pipeline's strokes, in the world's."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ...arrays import Array, Floats
from ...errors import StylizeError
from ...geometry.planes import FRONT, drawing_normal
from ...geometry.vectors import are_finite
from ...strokes import NORMAL, Strokes
from ..compat import Layer
from ..schema import PATTERN
from .asked_colours import ask_for_colours
from .attribute_table import EMPTY, POLY, AttributeTable
from .evaluation import as_polylines

SHAPE_COLUMNS = ("curve_type", "cyclic", "resolution", "nurbs_", "knots_mode", "handle_", "normal_mode")
"""The starts of the names of attributes that a result can't take from its original."""


@dataclass(frozen=True)
class Space:
    """That of an object or a layer. Its methods take and return (n, 3)."""

    matrix: Floats
    """(4, 4), to the world"""
    scale: float = 1.0
    """What radii are multiplied by"""

    @classmethod
    def of(cls, obj: Object, layer: Layer | None = None) -> "Space":
        matrix = np.array(obj.matrix_world, float)  # Blender 5 would hand over single floats
        scale = radius_scale(matrix)
        if layer is not None:
            if layer.parent:
                matrix = _parent_matrix(layer, layer.parent)
            matrix = matrix @ np.array(layer.matrix_local, float)
        if not (scale > 0 and np.isfinite(matrix).all()):
            raise StylizeError(f"{obj.name} has a scale of zero. Clear its scale with Alt+S")
        return cls(matrix, scale)

    def to_world(self, points: Floats) -> Floats:
        return points @ self.matrix[:3, :3].T + self.matrix[:3, 3]

    def to_local(self, points: Floats) -> Floats:
        return self.vectors_to_local(points - self.matrix[:3, 3])

    def vectors_to_local(self, vectors: Floats) -> Floats:
        return vectors @ np.linalg.pinv(self.matrix[:3, :3]).T


WORLD = Space(np.eye(4))


def radius_scale(matrix: Floats) -> float:
    """What an object's `matrix` (4, 4) multiplies radii by: the RMS of its three axes' lengths."""
    return float(np.sqrt((matrix[:3, :3] ** 2).sum() / 3))


def _parent_matrix(layer: Layer, parent: Object) -> Floats:
    """Return (4, 4): what takes the place of the object's matrix, for a layer with a parent of its own."""
    bone = parent.pose.bones.get(layer.parent_bone) if parent.pose else None
    to_world = parent.matrix_world @ bone.matrix if bone else parent.matrix_world
    return np.array(to_world @ layer.matrix_parent_inverse, float)


def to_strokes(table: AttributeTable, space: Space, facing: Floats = FRONT, **stroke_data: Array) -> Strokes:
    """`facing` (3,) is the layer's usual normal, for drawings that are one straight line."""
    lines = as_polylines(table)
    positions = space.to_world(lines.points["position"])
    usual = space.matrix[:3, :3] @ facing
    normal = drawing_normal(positions[are_finite(positions)], usual / (np.linalg.norm(usual) or 1))
    return Strokes(
        positions=positions,
        offsets=lines.runs.offsets,
        closed=table.curve("cyclic").astype(bool),
        radius=lines.point("radius").astype(float) * space.scale,
        time=lines.points.get("delta_time", np.full(len(positions), np.nan)).astype(float),
        pattern=table.curves.get(PATTERN, np.arange(len(table))),
        source=np.arange(len(table)),
        point_data=lines.without("position", "radius", "delta_time", ".selection", *SHAPE_COLUMNS).points,
        stroke_data={NORMAL: np.tile(normal, (len(table), 1)), **stroke_data},
    )


def to_table(strokes: Strokes, space: Space, like: AttributeTable | None = None) -> AttributeTable:
    """Each stroke takes its material and so on from its source in `like`."""
    own = {
        "position": space.to_local(strokes.positions),
        "radius": strokes.radius / space.scale,
        "delta_time": strokes.time,
    }
    points = {
        name: values.astype(np.float32) if values.dtype.kind == "f" else values
        for name, values in {**strokes.point_data, **own}.items()
    }
    like = EMPTY if like is None else like
    curves = {name: values[strokes.source] for name, values in like.without(*SHAPE_COLUMNS).curves.items()}
    curves |= {"curve_type": np.full(len(strokes), POLY, np.int8), "cyclic": strokes.closed}
    curves |= ask_for_colours(strokes)
    return AttributeTable(strokes.runs, points, curves, like.types)
