"""Drawing lines, areas and labels over the viewport. Widths and sizes are in pixels at an interface scale of 1."""

from typing import Literal

import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ..curve_stylize.arrays import Complex2D, Floats
from ..curve_stylize.geometry.vectors import as_vectors
from ..curve_stylize.scene.compat import Blender, context, present

Colour = tuple[float, float, float, float]
FONT = 0  # Blender's own


def interface_scale() -> float:
    return present(context().preferences.system).ui_scale


def _draw(shader: Blender, kind: Literal["LINES", "TRIS"], points: Floats, colour: Colour) -> None:
    shader.uniform_float("color", colour)
    positions: Blender = np.ascontiguousarray(points, np.float32).reshape(-1, 3)
    batch_for_shader(shader, kind, {"pos": positions}).draw(shader)


def draw_segments(ends: Floats, colour: Colour, width: float) -> None:
    """Draw a line between each two of `ends` (..., 3)."""
    region = context().region
    shader: Blender = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", (region.width, region.height))
    shader.uniform_float("lineWidth", width * interface_scale())
    _draw(shader, "LINES", ends, colour)


def _keep_whole(corners: Complex2D) -> Floats:
    """Return (n, k, 3): those of the segments or triangles `corners` (..., k) that have no part hidden."""
    return as_vectors(corners[np.isfinite(corners).all(axis=-1)])


def draw_polylines(pixels: Complex2D, colour: Colour, width: float) -> None:
    """Draw a line through each row of `pixels` (..., n), with gaps where they are not a number."""
    if len(ends := _keep_whole(np.stack([pixels[..., :-1], pixels[..., 1:]], axis=-1))):
        draw_segments(ends, colour, width)


def draw_outlines(corners: Complex2D, colour: Colour, width: float) -> None:
    """Draw the edges of the polygons `corners` (polygons, n)."""
    draw_polylines(np.concatenate([corners, corners[:, :1]], axis=1), colour, width)


def fill_polygons(corners: Complex2D, colour: Colour) -> None:
    """Fill the convex polygons `corners` (polygons, n)."""
    fans = np.stack(np.broadcast_arrays(corners[:, :1], corners[:, 1:-1], corners[:, 2:]), axis=-1)
    if len(triangles := _keep_whole(fans)):
        _draw(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", triangles, colour)


def draw_label(text: str, corner: complex, colour: Colour, size: float) -> None:
    """Write text with its lower left corner at that pixel."""
    blf.size(FONT, size * interface_scale())
    blf.color(FONT, *colour)
    blf.position(FONT, round(corner.real), round(corner.imag), 0)
    blf.draw(FONT, text)


def measure_label(text: str, size: float) -> complex:
    """Return the width and the height that text would have."""
    blf.size(FONT, size * interface_scale())
    return complex(*blf.dimensions(FONT, text))
