"""Checksums of what an effect was worked out from, which tell what the artist has changed since.

A drawing's *seal* also covers what the effect wrote there, since an undo can take that away and leave the strokes.
"""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

from bpy.types import Object

from ..compat import Blender, GreasePencilData, present
from ..data.drawings import Drawing, every_drawing, frames_of, is_hidden
from ..data.keyframes import fcurves
from ..data.objects import child_of_kind, curve_of, grease_pencil_of
from ..data.roles import LEFT_OUT, layers_with
from ..data.tables import Geometry, read_column, runs_of
from ..journal import assign_item
from ..schema import BOIL_OFFSET, BOIL_SEALS, FLIP, PEN_PATH, TIME, TIME_SEALS
from .stack import Stack

_SHAPE = ("position", "radius", "cyclic", "curve_type", "handle_left", "handle_right", "material_index")
_FILLING = ("fill_id", "hide_stroke")
_PLAIN_TYPES = ("BOOLEAN", "INT", "FLOAT", "ENUM")


@dataclass(frozen=True)
class Seals:
    """Those of one effect. They are kept on the object's data, which its linked duplicates share."""

    item: str
    """The name of the custom property"""
    columns: tuple[str, ...]

    def exist(self, obj: Object) -> bool:
        return present(obj.data).get(self.item) is not None

    def write(self, obj: Object, drawings: Iterable[Drawing] | None = None) -> None:
        """Note that the effect is up to date in these drawings, or in the whole object."""
        if obj.type == "CURVES":
            seals = {"": self._digest(cast(Geometry, obj.data))}
        else:
            seals = {} if drawings is None else self._read(obj)
            drawings = every_drawing(obj) if drawings is None else drawings
            seals |= {_name(drawing): self._digest(drawing.data) for drawing in drawings}
        assign_item(obj.data, self.item, json.dumps(seals, sort_keys=True))

    def remove(self, obj: Object) -> None:
        if self.exist(obj):
            assign_item(obj.data, self.item, None)

    def find_changed(self, obj: Object) -> list[Drawing]:
        """Return the Grease Pencil drawings that are new, or differ from when they were sealed."""
        seals = self._read(obj)
        return [drawing for drawing in every_drawing(obj) if seals.get(_name(drawing)) != self._digest(drawing.data)]

    def has_hair_changed(self, obj: Object) -> bool:
        return self._read(obj).get("") != self._digest(cast(Geometry, obj.data))

    def _read(self, obj: Object) -> dict[str, int]:
        return json.loads(present(obj.data).get(self.item, "{}"))

    def _digest(self, strokes: Geometry) -> int:
        digest = zlib.crc32(runs_of(strokes).offsets.tobytes())
        for name in self.columns:
            attribute: Blender = strokes.attributes.get(name)
            if attribute is not None and len(attribute.data):
                digest = zlib.crc32(read_column(attribute).tobytes(), digest)
        return digest


OF_TIMES = Seals(TIME_SEALS, (*_SHAPE, *_FILLING, FLIP, TIME))
OF_BOIL = Seals(BOIL_SEALS, (*_SHAPE, *_FILLING, f"{BOIL_OFFSET}0"))


def _name(drawing: Drawing) -> str:
    return f"{drawing.frame} {drawing.layer.name}"


def _digest_values(*values: object) -> str:
    return str(zlib.crc32(repr(values).encode()))


def digest_setting(obj: Object) -> str:
    """Return a checksum of all but the strokes that a draw-on depends on: its layers, their keys and the modifiers."""
    has_pen = child_of_kind(obj, PEN_PATH) is not None
    layers = _describe_layers(grease_pencil_of(obj)) if obj.type == "GREASEPENCIL" else []
    return _digest_values(Stack.of(obj), layers, describe_modifiers(obj) if has_pen else None)


def describe_modifiers(obj: Object) -> list[tuple[object, ...]]:
    """Return the type of each modifier, with its vertex group and whether it has an object to work with."""
    return [
        (modifier.type, getattr(modifier, "vertex_group_name", ""), getattr(modifier, "object", None) is None)
        for modifier in obj.modifiers
    ]


def _describe_layers(data: GreasePencilData) -> list[tuple[object, ...]]:
    left_out = layers_with(data, LEFT_OUT)
    is_hiding_keyed = any(curve.data_path.endswith("hide") for curve in fcurves(data))
    return [
        (
            frames_of(layer).tolist(),
            layer in left_out,
            not is_hiding_keyed and is_hidden(layer),
            layer.parent and (layer.parent.name, layer.parent_bone, [row[:] for row in layer.matrix_parent_inverse]),
        )
        for layer in data.layers
    ]


def digest_solid(solid: Object) -> str:
    """Return a checksum of the shape of a Text object or a curve. Keyed and driven settings have no part in it."""
    curve: Blender = curve_of(solid)
    drivers = curve.animation_data.drivers if curve.animation_data else ()
    animated = {each.data_path for each in (*fcurves(curve), *drivers)}
    values: list[object] = [_read_settings(curve, animated), [_read_settings(each) for each in solid.modifiers]]
    if solid.type == "FONT":
        values += [curve.body, curve.font and curve.font.filepath]
        values += [_read_settings(each) for each in (*curve.body_format, *curve.text_boxes)]
    elif not any(path.startswith("splines") for path in animated):
        for spline in curve.splines:
            values += [_read_settings(spline), [point.co[:] for point in spline.points]]
            values += [(point.co[:], point.handle_left[:], point.handle_right[:]) for point in spline.bezier_points]
    return _digest_values(values)


def _read_settings(owner: Blender, passed_over: Iterable[str] = ()) -> list[object]:
    """Return the numbers and choices that can be set on it, but for those that every data-block has."""
    passed_over = {*passed_over, *Object.bl_rna.base.properties.keys(), "eval_time", "is_active", "show_expanded"}  # type: ignore[attr-defined]
    return [
        getattr(owner, item.identifier)
        for item in owner.bl_rna.properties
        if item.type in _PLAIN_TYPES
        and not (item.is_readonly or item.is_enum_flag or getattr(item, "is_array", False))
        and item.identifier not in passed_over
    ]
