"""Originals as the bytes of a block."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array
from ...formats.migrations import Stored
from ...geometry.runs import Runs
from ...geometry.vectors import are_finite
from ..data.attribute_table import POLY, AttributeTable
from ..data.conversion import SHAPE_COLUMNS
from ..data.evaluation import as_polylines

Parts = dict[str, dict[str, Array]]
"""Named groups of named arrays."""


@dataclass(frozen=True)
class Snapshot:
    originals: AttributeTable
    """Exactly as they were, with every attribute"""
    lines: AttributeTable
    """The same as polylines. They are kept too, since Blender's versions sample NURBS differently"""

    @classmethod
    def of(cls, originals: AttributeTable) -> "Snapshot":
        return cls(originals, lines_of(originals))

    @classmethod
    def join(cls, parts: Sequence["Snapshot"]) -> "Snapshot":
        originals = AttributeTable.join([part.originals for part in parts])
        if all(part.lines is part.originals for part in parts):
            return cls(originals, originals)
        return cls(originals, AttributeTable.join([part.lines for part in parts]))

    def map(self, change: Callable[[AttributeTable], AttributeTable]) -> "Snapshot":
        """With the same change to both. Originals that are their own lines stay so, and are stored once."""
        originals = change(self.originals)
        return Snapshot(originals, originals if self.lines is self.originals else change(self.lines))

    def select(self, rows: Array) -> "Snapshot":
        return self.map(lambda table: table.select(rows))

    def encode(self) -> Stored:
        parts = {
            "points": dict(self.originals.points),
            "curves": dict(self.originals.curves),
            "own": {"offsets": self.originals.runs.offsets.astype(np.int64)},
        }
        if self.lines is not self.originals:
            parts["lines"] = dict(self.lines.points)
            parts["own"]["line offsets"] = self.lines.runs.offsets.astype(np.int64)
        arrays = [(part, name, columns[name]) for part, columns in parts.items() for name in sorted(columns)]
        content = b"".join(values.tobytes() for _, _, values in arrays)
        layout = {
            "arrays": [(part, name, values.dtype.str, values.shape) for part, name, values in arrays],
            "types": dict(sorted(self.originals.types.items())),
            "checksum": zlib.crc32(content),
        }
        return {"layout": json.dumps(layout), "content": content}

    @classmethod
    def decode(cls, stored: Stored) -> "Snapshot":
        parts, layout = decode_arrays(stored)
        originals = AttributeTable(Runs(parts["own"]["offsets"]), parts["points"], parts["curves"], layout["types"])
        if "lines" not in parts:
            return cls(originals, originals)
        return cls(originals, replace(originals, runs=Runs(parts["own"]["line offsets"]), points=parts["lines"]))


def decode_arrays(stored: Stored) -> tuple[Parts, Stored]:
    """A block's arrays and its layout. Damage raises a KeyError, TypeError or ValueError."""
    layout = json.loads(stored["layout"])
    content = stored["content"]
    if "checksum" in layout and layout["checksum"] != zlib.crc32(content):
        raise ValueError("The content has changed")
    parts: Parts = {"points": {}, "curves": {}}
    start = 0
    for part, name, dtype, shape in layout["arrays"]:
        values = np.frombuffer(content, dtype, int(np.prod(shape)), start).reshape(shape)
        parts.setdefault(part, {})[name] = values
        start += values.nbytes
    return parts, layout


def lines_of(originals: AttributeTable) -> AttributeTable:
    """Polylines through the strokes, less any points that aren't numbers. Plain polylines are returned themselves."""
    lines = as_polylines(originals)
    finite = are_finite(lines.points["position"])
    if not finite.all():
        lines = lines.with_points(position=np.nan_to_num(lines.points["position"], posinf=0, neginf=0))
        finite[lines.runs.first] |= ~lines.runs.max(finite)
    return lines.keep_points(finite)


def as_poly_strokes(lines: AttributeTable) -> AttributeTable:
    """Polylines, less the attributes of the curves that they were sampled from."""
    plain = lines.without(*SHAPE_COLUMNS)
    return plain.with_curves(curve_type=np.full(len(lines), POLY, np.int8), cyclic=lines.curve("cyclic") > 0)
