"""Curve, Text and hair objects as tables, and tables as curves."""

from typing import cast

import numpy as np
from bpy.types import Curve, Curves, Object, Spline

from ...arrays import Array
from ...geometry.runs import Runs
from ..compat import context
from .attribute_table import BEZIER, NURBS, POLY, AttributeTable
from .objects import curve_of
from .tables import read_table

CURVE_TYPES = ("CURVE", "FONT", "CURVES")
_SPLINE_TYPES = {"BEZIER": BEZIER, "NURBS": NURBS}
_BEZIER_PROPERTIES = {
    "position": "co",
    "handle_left": "handle_left",
    "handle_right": "handle_right",
    "radius": "radius",
}
_KNOTS_MODES = {(False, False): 0, (True, False): 1, (False, True): 2, (True, True): 3}
"""Blender's numbers, by a spline's Endpoint and Bezier options."""


def read_curves(obj: Object) -> AttributeTable:
    """Before any modifiers. Except on hair, radius is the factor by which the bevel is scaled."""
    if obj.type == "CURVES":
        return read_table(cast(Curves, obj.data))
    if obj.type == "CURVE":
        return read_splines(curve_of(obj))
    obj.update_from_editmode()
    try:
        return read_splines(obj.to_curve(context().evaluated_depsgraph_get()))
    finally:
        obj.to_curve_clear()


def read_splines(curve: Curve) -> AttributeTable:
    splines = [spline for spline in curve.splines if spline.point_count_u]
    runs = Runs.of([spline.point_count_u for spline in splines])
    return AttributeTable(runs, _point_columns(splines, runs), _curve_columns(splines), {})


def _point_columns(splines: list[Spline], runs: Runs) -> dict[str, Array]:
    points: dict[str, Array] = {
        name: np.zeros((runs.total, 3), np.float32) for name in ("position", "handle_left", "handle_right")
    }
    points |= {name: np.ones(runs.total, np.float32) for name in ("radius", "nurbs_weight")}
    for spline, start, stop in zip(splines, runs.first, runs.offsets[1:], strict=True):
        if spline.type == "BEZIER":
            for name, blender_name in _BEZIER_PROPERTIES.items():
                spline.bezier_points.foreach_get(blender_name, points[name][start:stop].ravel())
        else:
            xyzw = np.empty((stop - start, 4), np.float32)
            spline.points.foreach_get("co", xyzw.ravel())
            spline.points.foreach_get("radius", points["radius"][start:stop])
            points["position"][start:stop] = xyzw[:, :3]
            points["nurbs_weight"][start:stop] = xyzw[:, 3]
    return points | {f"handle_type_{side}": np.zeros(runs.total, np.int8) for side in ("left", "right")}


def _curve_columns(splines: list[Spline]) -> dict[str, Array]:
    def read(name: str, dtype: type) -> Array:
        return np.array([getattr(spline, name) for spline in splines], dtype)

    knots_modes = [_KNOTS_MODES[spline.use_endpoint_u, spline.use_bezier_u] for spline in splines]
    return {
        "curve_type": np.array([_SPLINE_TYPES.get(spline.type, POLY) for spline in splines], np.int8),
        "cyclic": read("use_cyclic_u", bool),
        "resolution": read("resolution_u", np.int32),
        "nurbs_order": read("order_u", np.int8),
        "knots_mode": np.array(knots_modes, np.int8),
        "material_index": read("material_index", np.int32),
    }


def write_splines(curve: Curve, table: AttributeTable) -> None:
    """Into new curve data, since the journal is not told."""
    curve.splines.clear()
    weights = np.ones(table.runs.total, np.float32)
    positions = table.runs.split(np.column_stack([table.points["position"], weights]))
    radii = table.runs.split(table.points["radius"])
    closed = table.curve("cyclic")
    materials = table.curve("material_index")
    for index, xyzw in enumerate(positions):
        spline = curve.splines.new("POLY")
        spline.points.add(len(xyzw) - 1)
        spline.points.foreach_set("co", xyzw.ravel())
        spline.points.foreach_set("radius", radii[index])
        spline.use_cyclic_u = bool(closed[index])
        spline.material_index = int(materials[index])


def has_bevel(obj: Object) -> bool:
    curve = curve_of(obj)
    return obj.type == "CURVE" and bool(curve.bevel_depth or curve.extrude or curve.bevel_object)


def bevel_radius(obj: Object) -> float:
    """Half the width of its round bevel or of its profile, or 0."""
    if obj.type == "CURVES":
        return 0.0
    curve = curve_of(obj)
    if curve.bevel_mode != "OBJECT":
        return float(curve.bevel_depth)
    profile = curve.bevel_object
    return float(max(profile.dimensions[:2])) / 2 if profile else 0.0


def is_filled(obj: Object) -> bool:
    curve = curve_of(obj)
    if obj.type == "CURVES" or cast(str, curve.fill_mode) == "NONE":  # the stubs know only the modes of 3D curves
        return False
    return obj.type == "FONT" or curve.dimensions == "2D"
