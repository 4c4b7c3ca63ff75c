"""From the world to an SVG's page: through the camera, or square on and fitted."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats
from ...formats.svg.cell_masks import PAINT_CELLS
from ...formats.svg.pages import measure_fit
from ...formats.svg.stacks import Stack
from ...geometry.planes import axes_facing, drawing_normal
from ...strokes import Strokes
from ..compat import context, present
from .svg_film import LEAST_DEPTH, project, scale_to_pixels
from .svg_reading import ShownScene


@dataclass(frozen=True)
class View:
    axes: Floats
    """(3, 3): right, up and toward the viewer"""
    to_page: Floats
    """(4, 4), from the world. The page lies right of and below the origin, and what shows has a z from -1 to 1"""
    size: tuple[float, float] | None
    """In pixels. A view with no camera has none until it is fitted"""

    @classmethod
    def of(cls, scene: ShownScene, points: Floats) -> "View":
        """Return the camera's view, or else one that faces the `points` (n, 3)."""
        if scene.camera_matrix is None:
            axes = axes_facing(drawing_normal(points))
            to_page = np.diag([0.0, 0, 0, 1])
            to_page[:2, :3] = axes[:2]
            return cls(axes, to_page, None)
        size = (context().scene.render.resolution_x, context().scene.render.resolution_y)
        return cls(scene.camera_matrix[:3, :3].T, scale_to_pixels(size) @ present(scene.world_to_clip), size)

    def fit(self, stacks: list[Stack]) -> tuple["View", list[Stack]]:
        """Return a view whose page just holds the stacks that this one has flattened, and the stacks on that page."""
        top_left, scale, size = measure_fit(Strokes.join([sheet.strokes for stack in stacks for sheet in stack]))
        to_fitted = np.diag([scale, scale, 1, 1])
        to_fitted[:3, 3] = -scale * top_left
        fitting = View(np.eye(3), to_fitted, size)
        fitted = [[replace(sheet, strokes=fitting.flatten(sheet.strokes)) for sheet in stack] for stack in stacks]
        return View(self.axes, to_fitted @ self.to_page, size), fitted

    def flatten(self, strokes: Strokes) -> Strokes:
        """Return the strokes that it sees, on the page."""
        positions, depth = project(strokes.positions, self.to_page)
        zoom = abs(self.to_page[0, :3] @ self.axes[0])
        radius = strokes.radius * zoom / np.maximum(depth, LEAST_DEPTH)
        is_clipped, is_in_front = self._sort_by_depth(strokes)
        return replace(strokes, positions=positions, radius=radius).select(is_in_front & ~is_clipped)

    def project_cells(self, strokes: Strokes) -> Strokes:
        """Put the cells of flattened strokes on the page too."""
        if PAINT_CELLS not in strokes.stroke_data:
            return strokes
        column = strokes.stroke_data[PAINT_CELLS].tolist()
        flat = {cells: replace(cells, corners=project(cells.corners, self.to_page)[0]) for cells in set(column) - {0}}
        return strokes.with_stroke_data(**{PAINT_CELLS: np.array([flat.get(cells, 0) for cells in column], object)})

    def is_passed_by(self, strokes: Strokes) -> bool:
        """Tell whether any of the strokes runs from in view to behind the camera."""
        is_clipped, is_in_front = self._sort_by_depth(strokes)
        return bool((~is_clipped & ~is_in_front).any())

    def _sort_by_depth(self, strokes: Strokes) -> tuple[Bools, Bools]:
        """Return (strokes,) twice: whether each is wholly outside the clips, and wholly before the camera."""
        runs = strokes.runs
        z, depth = (strokes.positions @ self.to_page[2:, :3].T + self.to_page[2:, 3]).T
        return (runs.max(z + depth) < 0) | (runs.min(z - depth) > 0), runs.min(depth) > LEAST_DEPTH
