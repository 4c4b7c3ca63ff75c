"""Where a dotted material puts its dots. Many brushes set them so close that they make a line."""

import numpy as np
from bpy.types import Material, Object

from ...arrays import Bools, Floats
from ...drawing.dots import DOTS_APART
from ...geometry.arc_length import ArcLength
from ...geometry.vectors import TINY
from ..compat import Blender
from .attribute_table import AttributeTable
from .materials import plain_slots

Placement = tuple[str, float]
"""Blender's placement mode, and that mode's setting."""
_ON_EACH_POINT = ("COUNT", 1)


def read_placement(style: Blender) -> Placement:
    if not hasattr(style, "placement_mode"):  # older Blenders have no choice
        return _ON_EACH_POINT
    setting = {"COUNT": "count", "DENSITY": "density", "RADIUS": "radius_spacing"}[style.placement_mode]
    return style.placement_mode, getattr(style, f"placement_{setting}")


def dots_each_point(material: Material | None) -> bool:
    style = material and material.grease_pencil
    return bool(style and style.mode != "LINE" and read_placement(style) == _ON_EACH_POINT)


def measure_spacing(placement: Placement, arc: ArcLength, radius: Floats) -> Floats:
    """Return (strokes,): the mean distance between dots. `radius` is each stroke's mean."""
    mode, value = placement
    if mode == "COUNT":  # on each segment
        return arc.even_spacing(arc.runs.counts) / max(value, 1)
    if mode == "DENSITY":  # on each unit of length
        return np.full(len(radius), 1 / max(value, TINY))
    return 2 * radius * value / 100  # a percentage of the dot's width


def are_dots_apart(obj: Object, table: AttributeTable) -> Bools:
    """Return (strokes,): whether the artist's own material would show each as separate dots."""
    is_apart = np.zeros(len(table), bool)
    for placement, is_own in _list_dotted(obj, table):
        radius = table.runs.mean(table.point("radius"))
        is_apart |= is_own & (measure_spacing(placement, table.arc, radius) > DOTS_APART * radius)
    return is_apart


def are_dotted(obj: Object, table: AttributeTable) -> Bools:
    """Return (strokes,): whether the artist's own material stamps each point, or else shows separate dots."""
    is_dotted = are_dots_apart(obj, table)
    for placement, is_own in _list_dotted(obj, table):
        is_dotted |= is_own & (placement == _ON_EACH_POINT)
    return is_dotted


def _list_dotted(obj: Object, table: AttributeTable) -> list[tuple[Placement, Bools]]:
    """For each dotted material: its placement, and (strokes,) which strokes have it or one of its twins."""
    styles = [slot.material.grease_pencil if slot.material else None for slot in obj.material_slots]
    slots = plain_slots(obj, table.curve("material_index"))
    return [
        (read_placement(style), slots == slot)
        for slot, style in enumerate(styles)
        if style and style.mode != "LINE" and (slots == slot).any()
    ]
