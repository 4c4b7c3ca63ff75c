"""Reading path data, the `d` attribute, into straight segments and cubic Bézier curves."""

import cmath
import math
import re
from collections.abc import Iterable
from itertools import accumulate, islice

_NUMBER = r"((?>[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?))\s*+,?\s*+"
_FLAG = r"([01])\s*+,?\s*+"  # one digit, so it needs nothing to part it from the next number
_NEXT_NUMBER = re.compile(_NUMBER)
_NEXT_ARC = re.compile(3 * _NUMBER + 2 * _FLAG + 2 * _NUMBER)
_COMMAND = re.compile("([MmZzLlHhVvCcSsQqTtAa])")
_NOT_IN_PLAIN_LIST = re.compile(r"[^0-9eE+\-., \t\r\n]")
_DOUBLE_COMMA = re.compile(r",\s*,")
_ARGUMENTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7}

_WIDEST_ARC = math.pi / 4  # radians in one Bézier curve, which then strays by four millionths of the radius
_ANGLE_ROUNDING = 1e-9  # so that an exact quarter turn doesn't get a curve more by rounding error


class Contours:
    """A shape's subpaths, built as a pen draws them. Points are complex, in the shape's own coordinates."""

    def __init__(self) -> None:
        self.nodes: list[complex] = []
        """The ends of all segments, subpath after subpath"""
        self.starts: list[int] = []
        """For each subpath, the index of its first node"""
        self.closed: list[bool] = []
        self.curve_ends: list[int] = []
        """For each curve, the index of the node that it leads to"""
        self.handles: list[complex] = []
        """Two for each curve"""
        self.is_damaged = False
        """Whether there was an error in the data, where the pen stopped"""
        self.position = 0j

    def move_to(self, point: complex) -> None:
        self.starts.append(len(self.nodes))
        self.closed.append(False)
        self.nodes.append(point)
        self.position = point

    def close(self) -> None:
        self.closed[-1] = True
        self.position = self.nodes[self.starts[-1]]

    def add_lines(self, points: Iterable[complex]) -> None:
        if self.closed[-1]:  # a path may go on after it was closed
            self.move_to(self.position)
        self.nodes += points
        self.position = self.nodes[-1]

    def add_curves(self, points: list[complex]) -> None:
        """Each has three points: two handles, and its end."""
        ends = points[2::3]
        self.add_lines(ends)
        self.curve_ends += range(len(self.nodes) - len(ends), len(self.nodes))
        handles = points.copy()
        del handles[2::3]
        self.handles += handles

    def add_arc(self, radii: complex, rotation: float, is_large: bool, is_clockwise: bool, end: complex) -> None:
        """Add part of an ellipse, whose first axis is turned by `rotation` radians. Radii that are too small grow."""
        start = self.position
        if end == start:
            return
        if not (radii.real and radii.imag):
            self.add_lines([end])
            return
        heading = cmath.rect(1, rotation)
        x_radius, y_radius = abs(radii.real), abs(radii.imag)
        # The arc is found on the unit circle, and then stretched to the ellipse.
        half_chord = (end - start) / 2 / heading
        half_chord = complex(half_chord.real / x_radius, half_chord.imag / y_radius)
        growth = max(abs(half_chord), 1)
        half_sweep = math.asin(abs(half_chord) / growth)
        if is_large:
            half_sweep = math.pi - half_sweep
        side = 1 if is_clockwise else -1
        count = max(math.ceil(2 * half_sweep / _WIDEST_ARC - _ANGLE_ROUNDING), 1)
        step = side * 2 * half_sweep / count
        handle = 4j / 3 * math.tan(step / 4)
        first = cmath.rect(1, cmath.phase(half_chord) - side * (half_sweep + math.pi / 2))
        offsets = []
        for index in range(count):
            before = first * cmath.rect(1, index * step)
            after = before * cmath.rect(1, step)
            offsets += [before * (1 + handle) - first, after * (1 - handle) - first, after - first]
        x_axis = heading * x_radius * growth
        y_axis = heading * y_radius * growth * 1j
        points = [start + offset.real * x_axis + offset.imag * y_axis for offset in offsets]
        self.add_curves([*points[:-1], end])


def read_path_data(data: str) -> Contours:
    """As browsers do, it keeps every whole segment before the first error."""
    reader = _Reader()
    before, *parts = _COMMAND.split("" if data.strip() == "none" else data)
    if before.strip() or (parts and parts[0] not in "Mm"):
        reader.contours.is_damaged = True
    for command, arguments in zip(parts[::2], parts[1::2], strict=True):
        if reader.contours.is_damaged:
            break
        reader.follow(command, arguments)
    return reader.contours


def read_numbers(text: str) -> tuple[list[float], bool]:
    """Return the numbers of a list up to its first error, and whether it is free of errors."""
    if not (_NOT_IN_PLAIN_LIST.search(text) or _DOUBLE_COMMA.search(text)):
        try:
            return list(map(float, text.replace(",", " ").replace("-", " -").split())), True
        except ValueError:
            pass  # packed numbers, such as 1.5.5, need the slower way
    return _scan(_NEXT_NUMBER, text)


def _scan(pattern: re.Pattern[str], text: str) -> tuple[list[float], bool]:
    """Return the numbers in consecutive matches of the `pattern`, and whether those are the whole text."""
    text = text.strip()
    numbers: list[float] = []
    position = 0
    while match := pattern.match(text, position):
        numbers += map(float, match.groups())
        position = match.end()
    return numbers, position == len(text)


def pair_up(numbers: list[float]) -> list[complex]:
    """Return points. An odd number at the end is dropped."""
    return list(map(complex, numbers[::2], numbers[1::2]))


class _Reader:
    """Follows one command after another."""

    def __init__(self) -> None:
        self.contours = Contours()
        self._last_kind = ""
        self._last_handle = 0j

    def follow(self, command: str, arguments: str) -> None:
        kind = command.upper()
        if kind == "Z":
            self.contours.close()
            self.contours.is_damaged = bool(arguments.strip())
            self._last_kind = kind
            return
        numbers, is_whole = _scan(_NEXT_ARC, arguments) if kind == "A" else read_numbers(arguments)
        left_over = len(numbers) % _ARGUMENTS[kind]
        self.contours.is_damaged = bool(left_over or not numbers or not is_whole)
        del numbers[len(numbers) - left_over :]
        if not numbers:
            return
        is_relative = command != kind
        if kind in "CSQT":
            self._add_curves(kind, pair_up(numbers), is_relative)
        elif kind == "A":
            self._add_arcs(numbers, is_relative)
        else:
            self._add_lines(kind, numbers, is_relative)
        self._last_kind = kind

    def _add_lines(self, kind: str, numbers: list[float], is_relative: bool) -> None:
        position = self.contours.position
        if kind == "H":
            points = [complex(x, 0 if is_relative else position.imag) for x in numbers]
        elif kind == "V":
            points = [complex(0 if is_relative else position.real, y) for y in numbers]
        else:
            points = pair_up(numbers)
        if is_relative:
            points = list(islice(accumulate(points, initial=position), 1, None))
        if kind == "M":
            self.contours.move_to(points.pop(0))
        self.contours.add_lines(points)

    def _add_curves(self, kind: str, points: list[complex], is_relative: bool) -> None:
        start = self.contours.position
        is_cubic = kind in "CS"
        # A smooth segment mirrors the last handle only after a curve of its own degree.
        handle = self._last_handle if self._last_kind in ("CS" if is_cubic else "QT") else start
        count = _ARGUMENTS[kind] // 2
        cubics: list[complex] = []
        for index in range(0, len(points), count):
            controls = points[index : index + count]
            if is_relative:
                controls = [start + point for point in controls]
            if kind in "ST":
                controls.insert(0, 2 * start - handle)
            handle, end = controls[-2:]
            cubics += controls if is_cubic else [(start + 2 * handle) / 3, (end + 2 * handle) / 3, end]
            start = end
        self._last_handle = handle
        self.contours.add_curves(cubics)

    def _add_arcs(self, numbers: list[float], is_relative: bool) -> None:
        count = _ARGUMENTS["A"]
        for index in range(0, len(numbers), count):
            x_radius, y_radius, degrees, is_large, is_clockwise, x, y = numbers[index : index + count]
            end = complex(x, y) + (self.contours.position if is_relative else 0)
            radii = complex(x_radius, y_radius)
            self.contours.add_arc(radii, math.radians(degrees), bool(is_large), bool(is_clockwise), end)
