"""What changes from frame to frame, as an SVG can play it: progress, the camera, and where each object is."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Complex2D, Floats
from ...formats.svg.motion import Motion
from ...geometry.vectors import as_complex
from ..compat import Blender

LEAST_DEPTH = 1e-6
"""Scene units before the camera. What comes nearer can't be projected, and is left out."""

Placement = tuple[object, ...]
"""What tells one showing of an object from the others, in any view layer."""

_PROBES = 64  # points of an object that are followed; a flat one needs three
_STILL = 0.02  # pixels; a smaller move is the rounding of single floats


@dataclass
class Film:
    """Each dictionary of values is by frame."""

    frames: range
    fps: float
    progress: defaultdict[Blender, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))
    """For each object with a draw-on"""
    places: defaultdict[Placement, dict[int, Floats]] = field(default_factory=lambda: defaultdict(dict))
    """(4, 4) to the world, on the frames where it renders"""
    world_to_clip: dict[int, Floats] = field(default_factory=dict)
    """(4, 4), if there is a camera"""


def project(points: Floats, to_page: Floats) -> tuple[Floats, Floats]:
    """Return the `points` (n, 3) on the page (..., n, 3), and their depths (..., n). `to_page` is (..., 4, 4)."""
    homogeneous = np.column_stack([points, np.ones(len(points))]) @ to_page.swapaxes(-1, -2)
    depth = homogeneous[..., 3]
    return homogeneous[..., :3] / np.maximum(depth, LEAST_DEPTH)[..., None] * [1, 1, 0], depth


def scale_to_pixels(size: tuple[float, float]) -> Floats:
    """Return (4, 4): from a camera's clip space to pixels right of and above the picture's top left corner."""
    width, height = size
    return np.array([[width, 0, 0, width], [0, height, 0, -height], [0, 0, 2, 0], [0, 0, 0, 2]]) / 2


def follow(
    film: Film, placement: Placement, matrix: Floats, points: Floats, to_page: Floats, size: tuple[float, float]
) -> tuple[Motion | None, float]:
    """Return how an object moves over the page, if it does, and by how many pixels that misses its true shape.

    It is written where `matrix` (4, 4) puts it, with these `points` (n, 3) in the world, as `to_page` (4, 4) shows it.
    """
    probes = points[np.linspace(0, len(points) - 1, _PROBES).astype(int)]
    places = film.places[placement]
    moves = np.array([places.get(frame, matrix) for frame in film.frames]) - matrix
    moves = np.eye(4) + moves @ np.linalg.pinv(matrix)  # in this form, art that is scaled flat stays where it is
    views = to_page
    if film.world_to_clip:
        views = scale_to_pixels(size) @ np.array([film.world_to_clip[frame] for frame in film.frames])
    written = _as_svg(project(probes, to_page)[0])
    on_page, depth = project(probes, views @ moves)
    is_shown = np.array([frame in places for frame in film.frames]) & (depth.min(axis=1) > LEAST_DEPTH)
    # While it is hidden it waits where it next shows, so that it doesn't sweep in from elsewhere.
    shown = np.flatnonzero(is_shown)
    moved = np.tile(written, (len(is_shown), 1))
    if len(shown):
        moved = _as_svg(on_page)[shown[np.searchsorted(shown, np.arange(len(is_shown))).clip(max=len(shown) - 1)]]
    if is_shown.all() and np.abs(moved - written).max() < _STILL:
        return None, 0.0
    motion = Motion.fit(written, moved, is_shown, film.fps)
    is_in_view = (moved.real > 0) & (moved.real < size[0]) & (moved.imag > 0) & (moved.imag < size[1])
    return motion, float(np.abs(motion.move(written) - moved)[is_in_view].max(initial=0))


def _as_svg(points: Floats) -> Complex2D:
    """Return (...,) for `points` (..., 3) of the page, with y running down as it does in the file."""
    return as_complex(points.reshape(-1, 3)).conj().reshape(points.shape[:-1])
