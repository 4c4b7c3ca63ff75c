"""The geometry of SVG shapes, as polylines of complex points."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import svgelements

from ...arrays import Complex2D
from ...errors import StylizeError


class Subpath(NamedTuple):
    points: Complex2D
    closed: bool


class Viewport(NamedTuple):
    """What percentages are of, in user units."""

    width: float
    height: float


DEFAULT_VIEWPORT = Viewport(100.0, 100.0)
"""Around the outermost element, where a viewer would have its window."""
PIXELS_AN_INCH = 96  # as CSS defines it

SHAPE_CLASSES = {
    "path": svgelements.Path,
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
    "line": svgelements.SimpleLine,
    "polyline": svgelements.Polyline,
    "polygon": svgelements.Polygon,
}
_GEOMETRY = ("d", "x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2", "points")

_BEZIER_STEPS = 12  # as many as Blender's own curves have by default
_BEZIER_PARAMETERS = np.arange(1, _BEZIER_STEPS + 1) / _BEZIER_STEPS
_ARC_STEPS_A_RADIAN = 10  # a chord then strays by about a thousandth of the radius
_FEWEST_ARC_STEPS = 2
_SAME_POINT = 1e-6  # user units; a ring that ends this near its start has repeated it
_LARGEST_COORDINATE = 1e15  # user units; much past this, floats can't tell whole numbers apart


def flatten_shape(kind: str, attributes: Mapping[str, str], viewport: Viewport = DEFAULT_VIEWPORT) -> list[Subpath]:
    """Flatten an element whose name is `kind`, in its own coordinates."""
    try:
        found = list(_flatten(_parse_segments(kind, attributes, viewport)))
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError) as error:
        raise StylizeError(f"A {kind} has damaged coordinates") from error
    if not all((np.abs(subpath.points) < _LARGEST_COORDINATE).all() for subpath in found):
        raise StylizeError(f"A {kind} has coordinates out of range")
    return found


def _parse_segments(kind: str, attributes: Mapping[str, str], viewport: Viewport) -> Iterable[svgelements.PathSegment]:
    if kind == "path":
        return svgelements.Path(attributes.get("d", ""))
    shape = SHAPE_CLASSES[kind]({name: attributes[name] for name in _GEOMETRY if name in attributes})
    shape.render(ppi=PIXELS_AN_INCH, width=viewport.width, height=viewport.height)
    return shape.segments()


def _flatten(segments: Iterable[svgelements.PathSegment]) -> Iterator[Subpath]:
    """A lone point is dropped, unless it is closed, which SVG shows as a dot."""
    points: list[complex] = []
    for segment in segments:
        if isinstance(segment, svgelements.Move):
            if len(points) > 1:
                yield Subpath(np.array(points), closed=False)
            points = [_as_complex(segment.end)]
        elif isinstance(segment, svgelements.Close):
            if points:
                yield _close(points)
            points = []
        else:
            if not points:  # a path may go on after it was closed
                points.append(_as_complex(segment.start))
            points += _sample(segment)
    if len(points) > 1:
        yield Subpath(np.array(points), closed=False)


def _close(points: list[complex]) -> Subpath:
    repeats_start = len(points) > 1 and abs(points[-1] - points[0]) < _SAME_POINT
    return Subpath(np.array(points[:-1] if repeats_start else points), closed=True)


def _sample(segment: svgelements.PathSegment) -> list[complex]:
    """Return points along a line, an arc or a Bézier curve, without its start."""
    if isinstance(segment, svgelements.Line):
        return [_as_complex(segment.end)]
    parameters = _BEZIER_PARAMETERS
    if isinstance(segment, svgelements.Arc):
        steps = _FEWEST_ARC_STEPS + int(abs(segment.sweep) * _ARC_STEPS_A_RADIAN)
        parameters = np.linspace(0, 1, steps + 1)[1:]
    return (np.asarray(segment.npoint(parameters)) @ [1, 1j]).tolist()


def _as_complex(point: svgelements.Point) -> complex:
    return complex(point.x, point.y)


def strip_geometry(attributes: Mapping[str, str]) -> dict[str, str]:
    """Return the other attributes. Editors' own shape parameters go too, or they would redraw the old shape."""
    return {name: value for name, value in attributes.items() if name not in _GEOMETRY and not _is_for_editor(name)}


def _is_for_editor(attribute: str) -> bool:
    has_namespace = "}" in attribute
    return has_namespace and not attribute.endswith("label")


def format_path(lines: Iterable[Subpath], digits: int) -> str:
    """Return a path's `d` attribute, with so many digits after the point."""
    point_format = f"%.{digits}f,%.{digits}f"
    parts = []
    for points, closed in lines:
        coordinates = tuple(points.view(float).tolist())
        text = " ".join([point_format] * len(points)) % coordinates  # far faster than a format for each point
        parts.append(f"M{text}Z" if closed else f"M{text}")
    return "".join(parts)
