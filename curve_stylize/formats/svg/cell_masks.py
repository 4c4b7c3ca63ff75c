"""Painting a scene's filled art on. A mask shows the same cells as Blender does, at the same times."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Floats
from ...geometry.areas import list_rings, unite
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex
from . import xml
from .masking import WHITE_FILL, add_mask
from .path_text import format_subpaths
from .shapes import Shape
from .smil import Animator

PAINT_CELLS = "paint cells"
"""Stroke data: the `PaintCells` of a fill, on any one of its outlines, and otherwise 0."""

_OVERLAP = 0.2  # of a usual cell's width, by which neighbours overlap, so that no seam shows between them
_ROUGHNESS = 0.5  # of that overlap, under which their edges lie
_PLACES = 2  # decimals of a pixel


@dataclass(frozen=True, eq=False)
class PaintCells:
    """The polygons of which a fill is made, each of which appears as the pen passes."""

    runs: Runs
    corners: Floats
    """(corners, 3), in the same space as the fill's strokes"""
    time: Floats
    """(cells,), in the schedule"""

    def make_polygons(self) -> np.ndarray:
        """Return (cells,) valid areas, seen along z."""
        import shapely

        return shapely.make_valid(
            shapely.polygons(shapely.linearrings(self.corners[:, :2], indices=self.runs.run_index))
        )


def uncover_cells(fill: Element, shape: Shape, cells: PaintCells, animator: Animator, stroke: int) -> None:
    """Give the `fill`, which is in the shape's element, a mask. `stroke` is one of its outlines."""
    import shapely

    polygons = cells.make_polygons()
    overlap = _OVERLAP * float(np.median(2 * shapely.area(polygons) / shapely.length(polygons).clip(min=1e-12)))
    corners = shape.from_page(as_complex(cells.corners))
    mask = add_mask(fill, shape.element, f"curve-stylize-cells-{stroke}", corners, overlap + 1)
    step = animator.number_steps(stroke, cells.time)
    for number in np.unique(step):
        patch = unite(shapely.buffer(polygons[step == number], overlap, join_style="bevel"))
        if not (rings := list_rings(patch.simplify(_ROUGHNESS * overlap))):
            continue
        runs = Runs.of([len(ring) for ring in rings])
        points = shape.from_page(np.concatenate(rings))
        data = "".join(format_subpaths(points, runs, np.ones(len(runs), bool), np.full(len(runs), _PLACES)))
        time = float(cells.time[step == number].mean())
        animator.show_at(xml.add(mask, "path", d=data, style=WHITE_FILL), stroke, time)
    animator.switch_mask(fill, stroke, cells.time.min(), cells.time.max())
