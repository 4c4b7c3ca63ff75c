"""Affine maps of the plane, from `transform`, `transform-origin` and `viewBox`."""

import cmath
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ...arrays import Complex2D
from .values import NUMBER, QUANTITY, read_angle, read_length, split_values

_CALL = re.compile(r"\s*(\w+)\s*\((.*)\)", re.S)
_SHARES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_ALIGNMENT = re.compile(r"x(Min|Mid|Max)Y(Min|Mid|Max)")
_ALIGNED_AT = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def place_in(self, outer: "Box") -> "Box":
        """For a box that is given in fractions of the `outer` one."""
        x, y = outer.x + self.x * outer.width, outer.y + self.y * outer.height
        return Box(x, y, self.width * outer.width, self.height * outer.height)

    def format_attributes(self) -> dict[str, str]:
        return {name: f"{value:.9g}" for name, value in self._asdict().items()}


@dataclass(frozen=True, slots=True)
class Matrix:
    """As SVG's `matrix()`. `outer @ inner` applies the inner one first."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    @classmethod
    def onto(cls, box: Box) -> "Matrix":
        """From the unit square."""
        return cls(box.width, 0, 0, box.height, box.x, box.y)

    @property
    def determinant(self) -> float:
        return self.a * self.d - self.b * self.c

    def __matmul__(self, inner: "Matrix") -> "Matrix":
        return Matrix(
            self.a * inner.a + self.c * inner.b,
            self.b * inner.a + self.d * inner.b,
            self.a * inner.c + self.c * inner.d,
            self.b * inner.c + self.d * inner.d,
            self.a * inner.e + self.c * inner.f + self.e,
            self.b * inner.e + self.d * inner.f + self.f,
        )

    def invert(self) -> "Matrix":
        a, b, c, d = (value / self.determinant for value in (self.d, -self.b, -self.c, self.a))
        return Matrix(a, b, c, d, -a * self.e - c * self.f, -b * self.e - d * self.f)

    def apply(self, points: Complex2D) -> Complex2D:
        return points.real * complex(self.a, self.b) + points.imag * complex(self.c, self.d) + complex(self.e, self.f)

    def __str__(self) -> str:
        return f"matrix({self.a:.9g},{self.b:.9g},{self.c:.9g},{self.d:.9g},{self.e:.9g},{self.f:.9g})"


def parse_transform(text: str, box: Box, font_size: float, is_css: bool = False) -> Matrix | None:
    """Return None if it is invalid. Percentages are of the `box`. In CSS, lengths and angles need their units."""
    matrix = Matrix()
    if text.lower() == "none":
        return matrix
    for call in split_values(re.sub(r"(?<=\w)\s+\(", "(", text)):
        found = _CALL.fullmatch(call)
        if not found:
            return None
        name, inside = found[1].lower(), found[2]
        arguments = split_values(inside) if "(" in inside else [each[0] for each in QUANTITY.finditer(inside)]
        needs_units = is_css and name.startswith(("translate", "rotate", "skew"))
        if needs_units and any(NUMBER.fullmatch(argument) and float(argument) for argument in arguments):
            return None
        try:
            matrix @= _make_matrix(name, arguments, box, font_size)
        except ValueError:
            return None
    return matrix


def _make_matrix(name: str, arguments: list[str], box: Box, font_size: float) -> Matrix:
    match name, arguments:
        case "matrix", [_, _, _, _, _, _]:
            return Matrix(*map(float, arguments))
        case "matrix3d", [a, b, _, _, c, d, _, _, _, _, _, _, e, f, _, _]:
            return Matrix(*map(float, (a, b, c, d, e, f)))
        case ("translate", [x, y]) | ("translate3d", [x, y, _]):
            return Matrix(e=read_length(x, box.width, font_size), f=read_length(y, box.height, font_size))
        case "translate" | "translatex", [x]:
            return Matrix(e=read_length(x, box.width, font_size))
        case "translatey", [y]:
            return Matrix(f=read_length(y, box.height, font_size))
        case "translatez", [_]:
            return Matrix()
        case ("scale", [x, y]) | ("scale3d", [x, y, _]):
            return Matrix(a=read_length(x, 1), d=read_length(y, 1))
        case "scale" | "scalex" | "scaley", [text]:
            factor = read_length(text, 1)
            return Matrix(a=1 if name == "scaley" else factor, d=1 if name == "scalex" else factor)
        case "rotate" | "rotatez", [angle]:
            turn = cmath.rect(1, read_angle(angle))
            return Matrix(turn.real, turn.imag, -turn.imag, turn.real)
        case "rotate", [angle, x, y]:
            return move_origin(_make_matrix(name, [angle], box, font_size), complex(float(x), float(y)))
        case "rotatex", [angle]:
            return Matrix(d=math.cos(read_angle(angle)))
        case "rotatey", [angle]:
            return Matrix(a=math.cos(read_angle(angle)))
        case "skew", [x, y]:
            return Matrix(c=math.tan(read_angle(x)), b=math.tan(read_angle(y)))
        case "skew" | "skewx", [angle]:
            return Matrix(c=math.tan(read_angle(angle)))
        case "skewy", [angle]:
            return Matrix(b=math.tan(read_angle(angle)))
    raise ValueError(f"{name} is no transform with these arguments")


def move_origin(matrix: Matrix, origin: complex) -> Matrix:
    return Matrix(e=origin.real, f=origin.imag) @ matrix @ Matrix(e=-origin.real, f=-origin.imag)


def parse_position(text: str, box: Box, font_size: float) -> complex:
    """Return the point in the `box` that a value such as "right 10px" names. An invalid one gives its corner."""
    x, y, *_ = [*split_values(text.lower()), "center", "center"]
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    offset = 0j
    with suppress(ValueError):
        offset = complex(
            read_length(_SHARES.get(x, x), box.width, font_size), read_length(_SHARES.get(y, y), box.height, font_size)
        )
    return complex(box.x, box.y) + offset


def parse_view_box(text: str) -> Box | None:
    numbers = [float(number) for number in NUMBER.findall(text)]
    return Box(*numbers) if len(numbers) == len(Box._fields) and min(numbers[2:]) > 0 else None


def fit_view_box(view: Box, port: Box, aspect: str) -> Matrix:
    """Return the map that shows the `view` in the `port`. `aspect` is a `preserveAspectRatio`."""
    scale_x, scale_y = port.width / view.width, port.height / view.height
    if "none" not in aspect:
        scale_x = scale_y = (max if "slice" in aspect else min)(scale_x, scale_y)
    alignment = _ALIGNMENT.search(aspect)
    at_x, at_y = (_ALIGNED_AT[name] for name in (alignment.groups() if alignment else ("Mid", "Mid")))
    x = port.x - view.x * scale_x + at_x * (port.width - view.width * scale_x)
    y = port.y - view.y * scale_y + at_y * (port.height - view.height * scale_y)
    return Matrix(scale_x, 0, 0, scale_y, x, y)
