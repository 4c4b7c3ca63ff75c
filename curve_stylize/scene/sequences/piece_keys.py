"""A piece's Progress keys: those that draw it, and after them any that erase it.

They are moved and stretched, and never set anew, so that the artist's easing and pauses stay.
"""

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ..compat import present
from ..data.keyframes import Keys, read_keys, replace_keys
from ..effects.progress import find_progress_curve
from ..effects.step_records import DRAW, ERASE, read_steps

Span = tuple[int, int]
_PLACES = ("co", "handle_left", "handle_right")
_LEAST_HOLD = 0.25  # frames between a piece's last key and its erasure's first, which Blender would otherwise merge


def _split(obj: Object) -> dict[str, Keys]:
    """Return the keys of each role. An erasure begins at the last key at which the piece is whole."""
    keys = read_keys(present(find_progress_curve(obj)))
    values = keys["co"][:, 1]
    last_whole = np.flatnonzero(values == values.max())[-1]
    erasure = read_steps(obj).get(ERASE)
    if erasure is None or last_whole == len(values) - 1:
        return {DRAW: keys}
    return {DRAW: _select(keys, slice(max(last_whole, 1))), ERASE: _select(keys, slice(last_whole, None))}


def _select(keys: Keys, rows: slice | list[int]) -> Keys:
    return {name: values[rows].copy() for name, values in keys.items()}


def read_spans(obj: Object) -> dict[str, Span]:
    """Return the first and the last frame of each role that has keys."""
    return {role: (round(keys["co"][0, 0]), round(keys["co"][-1, 0])) for role, keys in _split(obj).items()}


def place_keys(obj: Object, spans: dict[str, Span]) -> None:
    """Move its keys to the `spans`. Keys that erase it are added or taken away as those ask."""
    parts = _split(obj)
    drawing = parts[DRAW] if len(parts[DRAW]["co"]) > 1 else _make_ramp(parts[DRAW], 0.0, 1.0)
    placed = [_stretch(drawing, spans[DRAW])]
    if ERASE in spans:
        erasing = parts.get(ERASE) or _make_ramp(drawing, drawing["co"][:, 1].max(), 0.0)
        start, end = spans[ERASE]
        placed.append(_stretch(erasing, (max(start, spans[DRAW][1] + _LEAST_HOLD), end)))
    keys = {name: np.concatenate([part[name] for part in placed]) for name in drawing}
    replace_keys(present(find_progress_curve(obj)), keys)


def _make_ramp(like: Keys, first_value: float, last_value: float) -> Keys:
    """Return two keys, a frame apart, that ease as the first of those `like` does."""
    keys = _select(like, [0, 0])
    places: Floats = np.array([[0, first_value], [1, last_value]], np.float32)
    reach = np.array([1 / 3, 0], np.float32)
    return keys | {"co": places, "handle_left": places - reach, "handle_right": places + reach}


def _stretch(keys: Keys, span: tuple[float, float]) -> Keys:
    first, last = keys["co"][[0, -1], 0].astype(float)
    scale = (span[1] - span[0]) / (last - first)
    moved = {name: keys[name].copy() for name in _PLACES}
    for places in moved.values():
        places[:, 0] = span[0] + (places[:, 0].astype(float) - first) * scale
    return keys | moved
