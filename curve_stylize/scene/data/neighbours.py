"""Reading just enough of the strokes that show for others to make room for them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import are_finite
from ...strokes import FILLED, PENDING, UNLINED, Strokes
from ..schema import SHADING
from .attribute_table import POLY, AttributeTable
from .drawings import Drawing
from .evaluation import as_polylines
from .materials import paints
from .shading import are_shading
from .tables import read_column, runs_of

NEAR = 4.0
"""Sizes. Lines further apart than this can't reach each other with any pattern."""

_MOST_NEAR = 64  # strokes of one drawing; where more crowd round a line, these already leave it no room
_PROBES = 4000  # points of a crowd by which the nearest are picked, in about two milliseconds
_FEWEST_PROBES = 3  # on a stroke: its ends and its middle
_STROKE_COLUMNS = ("cyclic", "material_index", "fill_id", "hide_stroke")


@dataclass(frozen=True)
class Box:
    """Along the axes. Both corners are (3,), or (n, 3) for many boxes."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, positions: Floats, margin: float = 0.0) -> "Box":
        """One that is round no finite point meets nothing."""
        finite = positions[are_finite(positions)]
        return cls(finite.min(axis=0, initial=np.inf) - margin, finite.max(axis=0, initial=-np.inf) + margin)

    @classmethod
    def of_each(cls, positions: Floats, runs: Runs) -> "Box":
        return cls(runs.min(positions), runs.max(positions))

    @property
    def corners(self) -> Floats:
        """(8, 3), of a single box."""
        return np.where(np.indices((2, 2, 2)).reshape(3, -1).T, self.high, self.low)

    def meets(self, other: "Box") -> Bools:
        return np.asarray(((self.low <= other.high) & (other.low <= self.high)).all(axis=-1))


def as_neighbours(drawing: Drawing, table: AttributeTable, with_hidden: Bools | bool = False) -> Strokes:
    """Those of the strokes that show or are flagged `with_hidden`, in the world, each with its row as its source.

    Shading is left out, since its marks are no lines of the drawing.
    """
    lines = as_polylines(table)
    paint = paints(drawing.obj, lines)
    strokes = Strokes(
        positions=drawing.space.to_world(lines.points["position"]),
        offsets=lines.runs.offsets,
        closed=table.curve("cyclic").astype(bool),
        radius=lines.point("radius").astype(float) * drawing.space.scale,
        time=np.full(lines.runs.total, np.nan),
        pattern=np.arange(len(lines)),
        source=np.arange(len(lines)),
        stroke_data={FILLED: paint.filled, UNLINED: paint.are_only_fills(lines)},
    )
    is_finite = strokes.runs.min(are_finite(strokes.positions))
    shows = (~paint.hidden | with_hidden) & (paint.filled | paint.lined)
    return strokes.select(is_finite & shows & ~are_shading(table))


def as_pending(strokes: Strokes) -> Strokes:
    return strokes.with_stroke_data(**{PENDING: np.ones(len(strokes), bool)})


def read_near(drawing: Drawing, line: Floats, reach: float, skip_last: bool = False) -> Strokes | None:
    """The strokes that may come within `reach` of a `line` (n, 3) in the world.

    It is quick, since it takes curves by their control points, and only the nearest of a crowd.
    """
    runs = runs_of(drawing.data)
    if not len(runs):
        return None
    attributes = drawing.data.attributes
    position = read_column(attributes["position"])
    is_near = Box.of_each(position, runs).meets(Box.around(drawing.space.to_local(Box.around(line, reach).corners)))
    is_near[-1] &= not skip_last
    if SHADING in attributes:
        is_near &= read_column(attributes[SHADING]) == 0
    if not is_near.any():
        return None
    if is_near.sum() > _MOST_NEAR:
        is_near = _pick_nearest(position, runs, np.flatnonzero(is_near), drawing.space.to_local(line))
    points = {name: read_column(attributes[name]) for name in ("radius",) if name in attributes}
    curves = {name: read_column(attributes[name]) for name in _STROKE_COLUMNS if name in attributes}
    curves["curve_type"] = np.full(len(runs), POLY)
    return as_neighbours(drawing, AttributeTable(runs, {"position": position, **points}, curves, {}).select(is_near))


def _pick_nearest(position: Floats, runs: Runs, rows: Ints, line: Floats) -> Bools:
    """Return (strokes,): those of the `rows` that come nearest to the `line` (n, 3), going by a few points of each."""
    from scipy.spatial import KDTree

    spread = np.linspace(0, 1, max(_PROBES // len(rows), _FEWEST_PROBES))
    probes = np.nan_to_num(position[runs.first[rows, None] + ((runs.counts[rows, None] - 1) * spread).astype(int)])
    gaps, _ = KDTree(line[are_finite(line)]).query(probes)
    return np.isin(np.arange(len(runs)), rows[np.argsort(np.min(gaps, axis=1), kind="stable")[:_MOST_NEAR]])


def gather(parts: Iterable[Strokes | None]) -> Strokes | None:
    """All together and without their point data, or None if there are no strokes."""
    found = [replace(part, point_data={}) for part in parts if part]
    return Strokes.join(found) if found else None
