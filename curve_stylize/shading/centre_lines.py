"""Filled line art as its centre lines, for a look to go on."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Ints
from ..geometry.planes import rotate_by_run
from ..randomness import hash_integers
from ..strokes import FILLED, KEEPS_SHAPE, NORMAL, UNLINED, Strokes
from ..tracing.line_art import are_line_art, trace_if_visible
from .shapes import Shapes

_MOST_SWELL = 1.15  # times its mean radius
_BOLDEST_PATTERNED = 0.035  # the mean radius, in sizes; a bolder line would fill a pattern in


def leave_edges_alone(strokes: Strokes) -> Strokes:
    """A fill whose line has no width of its own, as a Text object's has none, gets no line and keeps its shape."""
    has_no_width = strokes.flags(FILLED) & ~strokes.runs.max(strokes.radius > 0)
    is_bare = strokes.flags(UNLINED) | has_no_width
    bare = strokes.with_stroke_data(**{UNLINED: is_bare, KEEPS_SHAPE: strokes.flags(KEEPS_SHAPE) | is_bare})
    return bare.with_values(radius=np.where(strokes.runs.repeat(has_no_width), 0.0, strokes.radius))


def find_line_art(shapes: Shapes, strokes: Strokes) -> Bools:
    """Return (shapes,): the slender fills that have no line of their own."""
    is_bare = strokes.flags(FILLED) & (strokes.flags(UNLINED) | (strokes.runs.max(strokes.radius) == 0))
    return are_line_art(shapes.area) & is_bare[shapes.first]


def trace_shapes(shapes: Shapes, which: Bools, seeds: Ints) -> Strokes | None:
    """Return strokes whose source is their shape. `which` and `seeds` are (shapes,)."""
    parts = []
    for shape in np.flatnonzero(which):
        if not (lines := trace_if_visible(shapes.area[shape])):
            continue
        parts.append(
            replace(lines, source=np.full(len(lines), shape), pattern=hash_integers(seeds[shape], lines.pattern))
        )
    if not parts:
        return None
    flat = Strokes.join(parts)
    axes = shapes.axes[flat.source]
    local = flat.positions.copy()
    local[:, 2] = flat.runs.repeat(shapes.depth[flat.source])
    positions = rotate_by_run(local, axes.transpose(0, 2, 1), flat.runs)
    # At a junction or a square end the traced pen swells, which under a look shows as a blob.
    radius = np.minimum(flat.radius, _MOST_SWELL * flat.runs.repeat(flat.runs.mean(flat.radius)))
    return replace(flat, positions=positions, radius=radius, stroke_data={NORMAL: axes[:, 2]})


def thin_for_pattern(lines: Strokes, size: float) -> Strokes:
    factor = min(_BOLDEST_PATTERNED * size / lines.radius.mean(), 1)
    return lines.with_values(radius=factor * lines.radius)
