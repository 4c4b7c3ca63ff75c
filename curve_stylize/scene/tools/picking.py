"""The strokes that the artist means, as they are shown, for tools that only read them."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Object

from ...arrays import Bools
from ...errors import StylizeError
from ...recipe import Recipe
from ...strokes import FILLED, Strokes
from ..compat import context
from ..data.attribute_table import AttributeTable
from ..data.colourings import read_curve_colours
from ..data.drawings import Drawing, drawings_shown_at
from ..data.materials import paints
from ..data.modifiers import own_materials
from ..data.objects import grease_pencil_of
from ..data.splines import CURVE_TYPES, read_curves
from ..data.tables import read_table
from ..originals.archive import Archive
from ..originals.provenance import Provenance
from ..targets.curve_reading import curve_strokes

GUIDES = "guide"
"""Layers and objects whose names start so hold guides."""


def pick_strokes(
    objects: Iterable[Object], guides: bool = False, originals: bool = False, last: int = 1
) -> Strokes | None:
    """Selected strokes in Edit Mode, the `last` ones drawn in Draw Mode, and otherwise all; or all their guides."""
    parts = []
    for obj in objects:
        is_guide = obj.name.casefold().startswith(GUIDES)
        if obj.type in CURVE_TYPES and is_guide == guides and len(table := read_curves(obj)):
            parts.append(_read_curve(obj, table))
        for drawing in drawings_shown_at(obj, context().scene.frame_current) if obj.type == "GREASEPENCIL" else ():
            holds_guides = is_guide or drawing.layer.name.casefold().startswith(GUIDES)
            if holds_guides != guides:
                continue
            table = read_table(drawing.data)
            chosen = np.ones(len(table), bool) if guides or not len(table) else _find_chosen(drawing, table, last)
            chosen = chosen & ~paints(obj, table).hidden
            if chosen.any():
                table = _originals(drawing, chosen) if originals else table.select(chosen)
                parts.append(drawing.coloured_strokes(table))
    return Strokes.join_drawings(parts) if parts else None


def _read_curve(obj: Object, table: AttributeTable) -> Strokes:
    strokes, _ = curve_strokes(obj, table, Recipe())
    colours = read_curve_colours(own_materials(obj), table.curve("material_index"), strokes.flags(FILLED))
    return strokes.with_stroke_data(**colours)


def _find_chosen(drawing: Drawing, table: AttributeTable, last: int) -> Bools:
    obj = drawing.obj
    if obj.mode == "EDIT":
        return table.selected
    if obj.mode == "PAINT_GREASE_PENCIL":
        return (np.arange(len(table)) >= len(table) - last) & (drawing.layer == grease_pencil_of(obj).layers.active)
    return np.ones(len(table), bool)


def _originals(drawing: Drawing, chosen: Bools) -> AttributeTable:
    provenance = Provenance(drawing.read(), Archive())
    return provenance.originals(np.flatnonzero(provenance.any(chosen))).table


def require_strokes(strokes: Strokes | None) -> Strokes:
    if strokes is None:
        raise StylizeError("Select some Grease Pencil strokes or a curve")
    return strokes
