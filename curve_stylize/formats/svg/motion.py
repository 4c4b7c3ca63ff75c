"""A layer that moves over the page as a whole, or comes and goes, as SMIL animations."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Bools, Complex2D, Floats
from ...geometry.vectors import TINY
from .smil import add_animation

_THIN = 1e-3  # of its length: art that is narrower is a line, and tells nothing of a stretch across itself
_PLACES = {"translate": 2, "rotate": 3, "skewX": 3, "scale": 5}  # decimals: a fiftieth of a pixel on a page of 2000


@dataclass(frozen=True)
class Motion:
    """On each frame, a point z of the page goes to `origin + z.real * x_axis + z.imag * y_axis`. All are (frames,)."""

    origin: Complex2D
    x_axis: Complex2D
    y_axis: Complex2D
    is_shown: Bools
    fps: float

    @classmethod
    def fit(cls, points: Complex2D, moved: Complex2D, is_shown: Bools, fps: float) -> "Motion":
        """Return the one that best takes the `points` (n,) to where they have `moved` (frames, n)."""
        centred = points - points.mean()
        offsets = moved - moved.mean(axis=1, keepdims=True)
        turn_and_zoom = offsets @ centred.conj() / max(np.vdot(centred, centred).real, TINY)
        left_over = offsets - np.outer(turn_and_zoom, centred)
        stretch_x, stretch_y = np.linalg.pinv(np.column_stack([centred.real, centred.imag]), _THIN) @ left_over.T
        x_axis = turn_and_zoom + stretch_x
        y_axis = 1j * turn_and_zoom + stretch_y
        origin = moved.mean(axis=1) - points.real.mean() * x_axis - points.imag.mean() * y_axis
        return cls(origin, x_axis, y_axis, is_shown, fps)

    def move(self, points: Complex2D) -> Complex2D:
        """Return (frames, n): where the `points` (n,) are on each frame."""
        return self.origin[:, None] + np.outer(self.x_axis, points.real) + np.outer(self.y_axis, points.imag)


def add_motion(layer: Element, motion: Motion) -> None:
    """Make the layer play the motion. A viewer without animations shows it where it is written."""
    moments = np.linspace(0, 1, len(motion.is_shown))
    seconds = (len(moments) - 1) / motion.fps
    for kind, values in _split_transform(motion).items():
        values = values.round(_PLACES[kind]) + 0
        if (values == (1 if kind == "scale" else 0)).all():
            continue
        changes = np.diff(values, axis=0).any(axis=1)
        is_key = np.append(True, changes) | np.append(changes, True)
        texts = [" ".join(f"{number:.9g}" for number in row) for row in values[is_key]]
        animation = add_animation(layer, "transform", seconds, moments[is_key], texts, tag="animateTransform")
        animation.attrib |= {"type": kind, "additive": "sum"}
    if not motion.is_shown.all():
        switches = np.flatnonzero(np.append(True, np.diff(motion.is_shown)))
        texts = ["inline" if shows else "none" for shows in motion.is_shown[switches]]
        halfway = np.maximum(switches - 0.5, 0) / (len(moments) - 1)  # so that rounding can't carry it past a frame
        add_animation(layer, "display", seconds, halfway, texts, mode="discrete")


def _split_transform(motion: Motion) -> dict[str, Floats]:
    """Return (frames, 1 or 2) for each of the steps that SMIL can animate, which has no matrices."""
    angle = np.unwrap(np.angle(motion.x_axis))
    unturned = motion.y_axis * np.exp(-1j * angle)
    slant = np.divide(unturned.real, unturned.imag, out=np.zeros(len(angle)), where=unturned.imag != 0)
    return {
        "translate": np.column_stack([motion.origin.real, motion.origin.imag]),
        "rotate": np.degrees(angle)[:, None],
        "skewX": np.degrees(np.arctan(slant))[:, None],
        "scale": np.column_stack([np.abs(motion.x_axis), unturned.imag]),
    }
