"""Between places in space and the pixels of a view."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Complex2D, Floats
from .vectors import as_complex, normalize


@dataclass(frozen=True)
class View:
    """An orthographic or a perspective view. Pixels are complex numbers, counted from its lower left corner."""

    matrix: Floats
    """(4, 4), from space to clip coordinates"""
    width: float
    height: float

    def after(self, matrix: Floats) -> "View":
        """Return the same view of the space that `matrix` (4, 4) leads from."""
        return View(self.matrix @ matrix, self.width, self.height)

    def to_pixels(self, places: Floats) -> Complex2D:
        """Return (...), for `places` (..., 3). Those behind the viewer are not a number."""
        clip = places @ self.matrix[:, :3].T + self.matrix[:, 3]
        depth = np.where(clip[..., 3:] > 0, clip[..., 3:], np.nan)
        return as_complex((clip[..., :2] / depth + 1) * [self.width / 2, self.height / 2])

    def shows(self, pixels: Complex2D, margin: Floats | float = 0.0) -> Bools:
        """Return (...): whether each of `pixels` (...) is in the view, or within `margin` pixels of it."""
        is_within_width = np.abs(pixels.real - self.width / 2) <= self.width / 2 + margin
        return is_within_width & (np.abs(pixels.imag - self.height / 2) <= self.height / 2 + margin)

    def direction_at(self, pixel: complex) -> Floats:
        """Return (3,): the unit direction of the line of sight through a pixel, one way or the other."""
        across, up = self._sight_planes(pixel)
        return normalize(np.cross(across[:3], up[:3]))

    def to_plane(self, pixel: complex, origin: Floats, normal: Floats) -> Floats | None:
        """Return (3,): the place seen at a pixel on the plane through `origin`, or None beyond its horizon."""
        planes = np.vstack([self._sight_planes(pixel), [*normal, -normal @ origin]])
        if not np.linalg.det(planes[:, :3]):
            return None
        place = np.linalg.solve(planes[:, :3], -planes[:, 3])
        return place if np.isfinite(self.to_pixels(place)) else None

    def _sight_planes(self, pixel: complex) -> Floats:
        """Return (2, 4): the equations of two planes that meet in the line of sight through a pixel."""
        clip = np.array([2 * pixel.real / self.width - 1, 2 * pixel.imag / self.height - 1])
        return self.matrix[:2] - clip[:, None] * self.matrix[3]
