"""The geometry of SVG shapes, as polylines of complex points."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import svgelements

from ...arrays import Complex2D
from ...errors import StylizeError

Subpath = tuple[Complex2D, bool]
"""Its points, and whether it is closed."""
SHAPES = {
    "path": svgelements.Path,
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
    "line": svgelements.SimpleLine,
    "polyline": svgelements.Polyline,
    "polygon": svgelements.Polygon,
}
_GEOMETRY = ("d", "x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2", "points")
_FRACTIONS = np.arange(1, 13) / 12


def subpaths(kind: str, attributes: Mapping[str, str], viewport: tuple[float, float] = (100, 100)) -> list[Subpath]:
    try:
        if kind == "path":
            segments = svgelements.Path(attributes.get("d", ""))
        else:
            shape = SHAPES[kind]({key: attributes[key] for key in _GEOMETRY if key in attributes})
            shape.render(ppi=96, width=viewport[0], height=viewport[1])
            segments = shape.segments()
        found = _flattened(segments)
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError) as error:
        raise StylizeError(f"A {kind} has damaged coordinates") from error
    if not all((np.abs(points) < 1e15).all() for points, _ in found):
        raise StylizeError(f"A {kind} has coordinates out of range")
    return found


def without_geometry(attributes: Mapping[str, str]) -> dict[str, str]:
    """Editors' own shape parameters go too, or they would redraw the old shape."""
    return {
        key: value
        for key, value in attributes.items()
        if key not in _GEOMETRY and ("}" not in key or key.endswith("label"))
    }


def _flattened(segments: Any) -> list[Subpath]:
    found: list[Subpath] = []
    points: list[complex] = []

    def finish(closed: bool) -> None:
        if len(points) > 1 - closed:
            repeated = closed and len(points) > 1 and abs(points[-1] - points[0]) < 1e-6
            found.append((np.array(points[:-1] if repeated else points), closed))
        points.clear()

    for segment in segments:
        kind = type(segment)
        if kind in (svgelements.Move, svgelements.Close):
            finish(kind is svgelements.Close)
            if kind is svgelements.Close:
                continue
        elif not points:
            points.append(complex(segment.start.x, segment.start.y))
        if kind in (svgelements.Move, svgelements.Line):
            points.append(complex(segment.end.x, segment.end.y))
        else:
            fractions = (
                np.linspace(0, 1, 3 + int(abs(segment.sweep) * 10))[1:] if kind is svgelements.Arc else _FRACTIONS
            )
            points += (np.asarray(segment.npoint(fractions)) @ [1, 1j]).tolist()
    finish(False)
    return found


def path_data(lines: list[Subpath], digits: int) -> str:
    pair = f"%.{digits}f,%.{digits}f "
    return "".join(
        f"M{(pair * len(points) % tuple(points.view(float).tolist()))[:-1]}{'Z' * closed}" for points, closed in lines
    )
