"""How true the pens are: a flat nib against the area that Shapely says it sweeps, and a pointed one's contrast."""

import numpy as np
import shapely

import curve_stylize as cs
from curve_stylize.geometry.vectors import as_complex


def swept_area(lines: cs.Strokes, angle: float | np.ndarray) -> shapely.Geometry:
    """Of an edge with no thickness, twice the lines' radius long, at an `angle` for all points or one for each."""
    middle = as_complex(lines.positions)
    half = lines.radius * np.exp(1j * angle)
    ends = np.column_stack([middle - half, middle + half])
    corners = np.hstack([ends, ends[lines.arc.following]])
    return shapely.union_all(shapely.convex_hull(shapely.multipoints(np.dstack([corners.real, corners.imag]))))


def inked_area(strokes: cs.Strokes) -> shapely.Geometry:
    """Of a disc that moves along the strokes, and changes its radius evenly from point to point."""
    rims = as_complex(strokes.positions)[:, None] + np.outer(strokes.radius, np.exp(2j * np.pi * np.arange(64) / 64))
    rims = np.hstack([rims, rims[strokes.arc.following]])
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(np.dstack([rims.real, rims.imag]))))


def overlap(one: shapely.Geometry, other: shapely.Geometry) -> float:
    """Intersection over union."""
    return one.intersection(other).area / one.union(other).area


def nib_overlaps(drawing: cs.Strokes, recipe: cs.Recipe, hairline: float = 0.0) -> list[float]:
    """For each stroke but the dots. Without a nib, the same recipe gives the pen's line and the nib's width.

    `hairline` is the least width of the exact area, as a fraction of the nib's.
    """
    recipe = recipe.changed(whole_drawing=False)
    ink, lines = cs.apply(drawing, recipe), cs.apply(drawing, recipe.changed(nib=0.0))
    rows = np.flatnonzero(lines.arc.length > lines.runs.max(lines.radius))[:, None]
    overlaps = []
    for row in rows:
        line = lines.select(row)
        thinnest = inked_area(line.with_values(radius=hairline * line.radius)).buffer(0)
        overlaps.append(overlap(inked_area(ink.select(row)), swept_area(line, recipe.nib_angle) | thinnest))
    return overlaps


def down_over_up(strokes: cs.Strokes) -> float:
    """The mean width of what is drawn within 45 degrees of straight down, over that within 45 degrees of up."""
    arc = strokes.arc
    rise = strokes.positions[arc.following, 1] - strokes.positions[:, 1]
    radius = arc.at_segments(strokes.radius)
    down, up = (np.average(radius, weights=arc.segment * (way * rise > arc.segment / np.sqrt(2))) for way in (-1, 1))
    return float(down / up)
