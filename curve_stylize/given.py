"""Checking the loose lists that a script gives for its strokes, and making arrays of them."""

import re
from collections.abc import Iterable, Sequence, Sized
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Bools, Floats, Ints
from .colouring import Colour, Colouring, as_column, check_colour, to_linear
from .errors import StylizeError
from .geometry.runs import Runs

_HEX = re.compile(r"#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?")


def read_points(line: ArrayLike, index: int) -> Floats:
    try:
        points = np.asarray(line, float)
    except (TypeError, ValueError) as error:
        raise StylizeError(f"Stroke {index} is not an array of numbers") from error
    if points.ndim != 2 or points.shape[1] not in (2, 3) or not len(points):
        raise StylizeError(f"Stroke {index} needs shape (n, 2) or (n, 3) and at least one point, not {points.shape}")
    return points


def read_flags(given: ArrayLike, runs: Runs, name: str) -> Bools:
    flags = np.asarray(given, bool)
    if flags.shape not in ((), (len(runs),)):
        raise StylizeError(f"There are {len(runs)} strokes but {flags.size} {name} flags")
    return np.broadcast_to(flags, len(runs)).copy()


def read_paint(
    runs: Runs, colours: Any, fills: Any, groups: ArrayLike | None, filled: Bools | None, unlined: Bools | None
) -> tuple[Array, Ints, Bools, Bools]:
    """Return each stroke's colouring, its fill group, and whether it is filled and unlined.

    A stroke that has only a fill colour shows no line, unless the flags say otherwise.
    """
    count = len(runs)
    lines = _read_colours(colours, count, "colours")
    fills = _read_colours(fills, count, "fills")
    group = np.zeros(count, int) if groups is None else np.asarray(groups)
    if group.shape != (count,) or (count and (group.dtype.kind not in "iu" or group.min() < 0)):
        raise StylizeError(f"fill_groups needs a whole number from 0 up for each of the {count} strokes")
    has_line, has_fill = (np.array([colour is not None for colour in part], bool) for part in (lines, fills))
    is_filled = has_fill | (group > 0) if filled is None else filled
    is_unlined = is_filled & (has_fill & ~has_line if unlined is None else unlined)
    colourings = (
        Colouring(line=line or fill, fill=fill or line).showing(line=not bare, fill=full) if line or fill else None
        for line, fill, bare, full in zip(lines, fills, is_unlined, is_filled, strict=True)
    )
    group = np.where(group > 0, group, group.max(initial=0) + 1 + np.arange(count)) * is_filled
    return as_column(colourings), group, is_filled, is_unlined


def read_point_values(per_line: Iterable[ArrayLike | None] | None, runs: Runs, name: str) -> Floats:
    flat = np.full(runs.total, np.nan)
    if per_line is None:
        return flat
    given = list(per_line)
    if len(given) != len(runs):
        raise StylizeError(f"There are {len(runs)} strokes but {name} for {len(given)}")
    for index, (values, target) in enumerate(zip(given, runs.split(flat), strict=True)):
        if values is not None:
            if np.shape(values) not in ((), target.shape):
                raise StylizeError(f"Stroke {index} has {len(target)} points but {np.size(values)} {name}")
            target[:] = values
    return flat


def _read_colours(given: Any, count: int, name: str) -> Sequence[Colour | None]:
    """For `count` strokes, from one colour or one each: "#rrggbb", "#rrggbbaa", 3 or 4 linear numbers, or None."""
    is_many = not (given is None or isinstance(given, str | Real)) and not (len(given) and isinstance(given[0], Real))
    if not is_many:
        return [_read_colour(given)] * count
    if len(given) != count:
        raise StylizeError(f"There are {count} strokes but {name} for {len(given)}")
    return [_read_colour(colour) for colour in given]


def _read_colour(given: Any) -> Colour | None:
    if given is None:
        return None
    if isinstance(given, str):
        if not _HEX.fullmatch(given):
            raise StylizeError(f"A colour in text must be like #ff8800 or #ff880080, not {given!r}")
        given = to_linear(np.array(list(bytes.fromhex(given[1:]))) / 255)
    is_opaque = isinstance(given, Sized) and len(given) == 3
    return check_colour([*np.ravel(np.array(given, object)), 1] if is_opaque else given)
