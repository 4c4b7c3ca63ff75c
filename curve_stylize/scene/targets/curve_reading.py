"""A job's curve objects as strokes, each read once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...geometry.planes import TOP
from ...recipe import Recipe
from ...scale import Scale, usual_radius
from ...shading.centre_lines import leave_edges_alone
from ...strokes import FILLED, Strokes
from ..data.attribute_table import POLY, AttributeTable
from ..data.conversion import Space, to_strokes
from ..data.evaluation import as_polylines
from ..data.modifiers import ShownCurves, is_modified, own_materials, read_modified
from ..data.splines import bevel_radius, is_filled, read_curves
from ..data.wires import HAS_WIDTH, IS_FILLED
from ..transaction import Transaction


def _new_cache() -> dict[Object, ShownCurves]:
    return {}


def read_shown(source: Object, transaction: Transaction) -> ShownCurves:
    """As the render shows it."""
    cache = transaction.find_once(_new_cache)
    if source not in cache:
        is_plain = not is_modified(source)
        cache[source] = ShownCurves(read_curves(source), own_materials(source)) if is_plain else read_modified(source)
    return cache[source]


def flatten_together(sources: Iterable[Object], transaction: Transaction) -> None:
    """Have Blender sample the splines of all at once. Each call takes it longer the more objects the file has."""
    shown = {source: read_shown(source, transaction) for source in sources if source.type != "CURVES"}
    tables = {source: each.table for source, each in shown.items() if (each.table.curve("curve_type") != POLY).any()}
    if len(tables) < 2:
        return
    lines = as_polylines(AttributeTable.join(list(tables.values())))
    lines = lines.with_curves(curve_type=np.full(len(lines), POLY, np.int8))
    stops = np.cumsum([len(table) for table in tables.values()])
    for (source, table), stop in zip(tables.items(), stops, strict=True):
        own = lines.select(np.arange(stop - len(table), stop))
        transaction.find_once(_new_cache)[source] = replace(shown[source], table=own)


@dataclass(frozen=True)
class CurveLines:
    """A curve's lines in the world, before a recipe has given a width to those that show none."""

    strokes: Strokes
    """With the radius of the bevel, or NaN"""
    factor: Floats
    """(points,): on that radius"""

    @classmethod
    def of(cls, source: Object, table: AttributeTable, space: Space) -> "CurveLines":
        filled = table.curves.get(IS_FILLED, (table.curve("cyclic") > 0) & is_filled(source))
        strokes = to_strokes(table, space, TOP, **{FILLED: filled})
        runs = strokes.runs
        is_hair = source.type == "CURVES"
        has_width = runs.repeat(table.curves.get(HAS_WIDTH, np.full(len(table), is_hair and "radius" in table.points)))
        bevel = 0.0 if HAS_WIDTH in table.curves else bevel_radius(source) * space.scale
        factor = strokes.radius / space.scale
        if not bevel:
            # The radii show nowhere, and Apply Scale multiplies them. Only their changes along a line count.
            largest = runs.repeat(runs.max(factor))
            factor = np.divide(factor, largest, out=np.ones(len(factor)), where=(largest > 0) & ~has_width)
        return cls(strokes.with_values(radius=np.where(has_width, strokes.radius, bevel or np.nan)), factor)

    def with_widths(self, recipe: Recipe) -> Strokes:
        """The recipe has a size."""
        strokes = leave_edges_alone(self.strokes) if recipe.fill == "centre-lines" else self.strokes
        radius = strokes.radius
        radius = np.where(np.isnan(radius), usual_radius(recipe, recipe.size or 1.0), radius)
        return strokes.with_values(radius=self.factor * radius)


def curve_strokes(
    source: Object, table: AttributeTable, recipe: Recipe, space: Space | None = None
) -> tuple[Strokes, Recipe]:
    """In the world, with the width that the curve shows or a fitting one; and the recipe for its size."""
    lines = CurveLines.of(source, table, space or Space.of(source))
    recipe = Scale.of(lines.strokes).resolve_size(recipe)
    return lines.with_widths(recipe), recipe
