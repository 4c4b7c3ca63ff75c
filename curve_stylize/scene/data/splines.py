"""Curve, Text and hair objects as tables, and tables as curves."""

import numpy as np

from ...arrays import Array
from ...geometry.runs import Runs
from ..compat import Blender, context
from .tables import BEZIER, NURBS, POLY, AttributeTable, read_table

CURVE_TYPES = ("CURVE", "FONT", "CURVES")


def read_curves(obj: Blender) -> AttributeTable:
    """Before any modifiers. Except on hair, radius is the factor by which the bevel is scaled."""
    if obj.type == "CURVES":
        return read_table(obj.data)
    if obj.type == "CURVE":
        return _splines(obj.data)
    obj.update_from_editmode()
    try:
        return _splines(obj.to_curve(context().evaluated_depsgraph_get()))
    finally:
        obj.to_curve_clear()


def _splines(curve: Blender) -> AttributeTable:
    splines = [spline for spline in curve.splines if spline.point_count_u]
    runs = Runs.of([spline.point_count_u for spline in splines])
    points: dict[str, Array] = {
        name: np.zeros((runs.total, 3), np.float32) for name in ("position", "handle_left", "handle_right")
    }
    points |= {name: np.ones(runs.total, np.float32) for name in ("radius", "nurbs_weight")}
    for spline, start, stop in zip(splines, runs.first, runs.offsets[1:], strict=True):
        if spline.type == "BEZIER":
            for name in ("position", "handle_left", "handle_right", "radius"):
                spline.bezier_points.foreach_get("co" if name == "position" else name, points[name][start:stop].ravel())
        else:
            weighted = np.empty((stop - start, 4), np.float32)
            spline.points.foreach_get("co", weighted.ravel())
            spline.points.foreach_get("radius", points["radius"][start:stop])
            points["position"][start:stop], points["nurbs_weight"][start:stop] = weighted[:, :3], weighted[:, 3]
    points |= {f"handle_type_{side}": np.zeros(runs.total, np.int8) for side in ("left", "right")}

    def each(name: str, dtype: type) -> Array:
        return np.array([getattr(spline, name) for spline in splines], dtype)

    curves = {
        "curve_type": np.array(
            [{"BEZIER": BEZIER, "NURBS": NURBS}.get(spline.type, POLY) for spline in splines], np.int8
        ),
        "cyclic": each("use_cyclic_u", bool),
        "resolution": each("resolution_u", np.int32),
        "nurbs_order": each("order_u", np.int8),
        "knots_mode": each("use_endpoint_u", np.int8) + 2 * each("use_bezier_u", np.int8),
        "material_index": each("material_index", np.int32),
    }
    return AttributeTable(runs, points, curves, {})


def write_splines(curve: Blender, table: AttributeTable) -> None:
    """Into new curve data, since the journal is not told."""
    curve.splines.clear()
    positions = table.runs.split(np.column_stack([table.points["position"], np.ones(table.runs.total, np.float32)]))
    each = zip(
        positions,
        table.runs.split(table.points["radius"]),
        table.curve("cyclic"),
        table.curve("material_index"),
        strict=True,
    )
    for points, radius, closed, material in each:
        spline = curve.splines.new("POLY")
        spline.points.add(len(points) - 1)
        spline.points.foreach_set("co", points.ravel())
        spline.points.foreach_set("radius", radius)
        spline.use_cyclic_u, spline.material_index = bool(closed), int(material)


def has_bevel(obj: Blender) -> bool:
    return obj.type == "CURVE" and bool(obj.data.bevel_depth or obj.data.extrude or obj.data.bevel_object)


def bevel_radius(obj: Blender) -> float:
    """Half the width of its round bevel or of its profile, or 0."""
    if obj.type == "CURVES":
        return 0.0
    if obj.data.bevel_mode != "OBJECT":
        return float(obj.data.bevel_depth)
    profile = obj.data.bevel_object
    return float(max(profile.dimensions[:2])) / 2 if profile else 0.0


def is_filled(obj: Blender) -> bool:
    return obj.type != "CURVES" and obj.data.fill_mode != "NONE" and (obj.type == "FONT" or obj.data.dimensions == "2D")
