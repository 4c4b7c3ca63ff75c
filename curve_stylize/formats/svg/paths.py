"""The geometry of SVG's paths and basic shapes."""

from collections.abc import Mapping

from ...errors import StylizeError
from .flattening import Subpath, choose_tolerance, flatten_contours
from .path_data import Contours, pair_up, read_numbers, read_path_data
from .units import DEFAULT_VIEWPORT, Units, Viewport

SHAPE_KINDS = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_GEOMETRY = ("d", "x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2", "points")
_HORIZONTAL = ("x", "width", "rx", "cx", "x1", "x2")
_LARGEST_COORDINATE = 1e15  # user units; much past this, floats can't tell whole numbers apart


def flatten_shape(kind: str, attributes: Mapping[str, str], viewport: Viewport = DEFAULT_VIEWPORT) -> list[Subpath]:
    """Flatten a shape that is on no page, such as a glyph, as finely as its own size needs. It must be undamaged."""
    contours = read_contours(kind, attributes, Units(viewport))
    if contours.is_damaged:
        raise StylizeError(f"A {kind} has damaged coordinates")
    size = max((abs(point - contours.nodes[0]) for point in contours.nodes + contours.handles), default=0)
    return flatten_contours([contours], [choose_tolerance(size or 1, radius=0)])[0]


def read_contours(kind: str, attributes: Mapping[str, str], units: Units) -> Contours:
    """Read an element whose name is `kind`, in its own coordinates. One with numbers out of range has no contours."""
    try:
        contours = _READERS[kind](attributes, units)
        is_in_range = all(map(_LARGEST_COORDINATE.__gt__, map(abs, contours.nodes + contours.handles)))
    except (ValueError, ArithmeticError):  # an arc with an infinite number
        is_in_range = False
    if not is_in_range:
        contours = Contours()
        contours.is_damaged = True
    return contours


def _measure(attributes: Mapping[str, str], name: str, units: Units) -> float | None:
    viewport = units.viewport
    whole = viewport.diagonal if name == "r" else viewport.width if name in _HORIZONTAL else viewport.height
    return units.measure(attributes.get(name), whole)


def _read_point(attributes: Mapping[str, str], x: str, y: str, units: Units) -> complex:
    """From the attributes named `x` and `y`. One that is missing or invalid counts as 0."""
    return complex(_measure(attributes, x, units) or 0, _measure(attributes, y, units) or 0)


def _read_radii(attributes: Mapping[str, str], units: Units) -> complex:
    """One that is missing, `auto` or negative is the same as the other."""
    given = [_measure(attributes, name, units) for name in ("rx", "ry")]
    valid = [radius for radius in given if radius is not None and radius >= 0] or [0]
    return complex(valid[0], valid[-1])


def _read_path(attributes: Mapping[str, str], _units: Units) -> Contours:
    return read_path_data(attributes.get("d", ""))


def _read_line(attributes: Mapping[str, str], units: Units) -> Contours:
    contours = Contours()
    contours.move_to(_read_point(attributes, "x1", "y1", units))
    contours.add_lines([_read_point(attributes, "x2", "y2", units)])
    return contours


def _read_polyline(attributes: Mapping[str, str], _units: Units) -> Contours:
    numbers, is_whole = read_numbers(attributes.get("points", ""))
    contours = Contours()
    contours.is_damaged = not is_whole or len(numbers) % 2 == 1
    if points := pair_up(numbers):
        contours.move_to(points[0])
        contours.add_lines(points[1:])
    return contours


def _read_polygon(attributes: Mapping[str, str], units: Units) -> Contours:
    contours = _read_polyline(attributes, units)
    if contours.nodes:
        contours.close()
    return contours


def _read_circle(attributes: Mapping[str, str], units: Units) -> Contours:
    radius = _measure(attributes, "r", units) or 0
    return _draw_ellipse(_read_point(attributes, "cx", "cy", units), complex(radius, radius))


def _read_ellipse(attributes: Mapping[str, str], units: Units) -> Contours:
    return _draw_ellipse(_read_point(attributes, "cx", "cy", units), _read_radii(attributes, units))


def _draw_ellipse(centre: complex, radii: complex) -> Contours:
    contours = Contours()
    if radii.real > 0 and radii.imag > 0:
        contours.move_to(centre + radii.real)
        for offset in (1j * radii.imag, -radii.real, -1j * radii.imag, radii.real):
            contours.add_arc(radii, 0, is_large=False, is_clockwise=True, end=centre + offset)
        contours.close()
    return contours


def _read_rect(attributes: Mapping[str, str], units: Units) -> Contours:
    contours = Contours()
    origin = _read_point(attributes, "x", "y", units)
    size = _read_point(attributes, "width", "height", units)
    if size.real <= 0 or size.imag <= 0:
        return contours
    radii = _read_radii(attributes, units)
    radii = complex(min(radii.real, size.real / 2), min(radii.imag, size.imag / 2))
    if not (radii.real and radii.imag):
        radii = 0j
    across, down = radii.real, 1j * radii.imag
    contours.move_to(origin + across)
    for corner, to_arc_start, to_arc_end in (
        (origin + size.real, -across, down),
        (origin + size, -down, -across),
        (origin + 1j * size.imag, across, -down),
        (origin, down, across),
    ):
        if corner + to_arc_start != contours.position:
            contours.add_lines([corner + to_arc_start])
        contours.add_arc(radii, 0, is_large=False, is_clockwise=True, end=corner + to_arc_end)
    contours.close()
    return contours


_READERS = {
    "path": _read_path,
    "rect": _read_rect,
    "circle": _read_circle,
    "ellipse": _read_ellipse,
    "line": _read_line,
    "polyline": _read_polyline,
    "polygon": _read_polygon,
}


def strip_geometry(attributes: Mapping[str, str]) -> dict[str, str]:
    """Return the other attributes. Editors' own shape parameters go too, or they would redraw the old shape."""
    return {name: value for name, value in attributes.items() if name not in _GEOMETRY and not _is_for_editor(name)}


def _is_for_editor(attribute: str) -> bool:
    has_namespace = "}" in attribute
    return has_namespace and not attribute.endswith("label")
