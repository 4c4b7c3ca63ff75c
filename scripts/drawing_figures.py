"""How well whole drawings survive a look. Each drawing is scaled to 1, and lies in the XY plane."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import KDTree

from curve_stylize import Strokes
from curve_stylize.geometry.runs import Runs
from curve_stylize.strokes import UNLINED

_TOUCH = 0.006  # two strokes touch as drawn if they come so near
_SAME_CROSSING = 0.015  # a crossing so near such a place is no tangle
_ON_A_LINE = 0.004  # an end that is so near another stroke makes a joint
_OPEN = 0.008  # and has opened if it is farther than this afterwards
_SHORTEST_STEM = 0.05
_RING_GAP = 0.03  # a stroke whose ends are nearer has none
_SMALL_SPACE = (0.007, 0.04)  # radii of the largest disc that fits in it
_LOST = 0.6  # of that radius
_PIXELS_A_UNIT = 500 / 1.2
_MARGIN = 0.1
_EDGE_SAMPLES = 3000  # across a drawing
_OUTLINED = 0.4  # a fill with less of its edge off the lines counts as outlined
_SPOTS = 9  # along a stroke, by which it is put with a result


def _as_chains(strokes: Strokes) -> list[np.ndarray]:
    """At least two points each, and rings back at their starts."""
    lines = zip(strokes.polylines(), strokes.closed, strict=True)
    return [np.vstack([line, line[:1] if closed else line[-1:]])[:, :2] for line, closed in lines]


@dataclass
class Comparison:
    drawn: Strokes
    result: Strokes

    def __post_init__(self) -> None:
        self.before = [shapely.LineString(line) for line in _as_chains(self.drawn)]
        chains = _as_chains(self.result)
        rows = [np.flatnonzero(self.result.source == source) for source in range(len(self.drawn))]
        self.after = [shapely.MultiLineString([chains[row] for row in own]) for own in rows]

    def count_tangles(self) -> int:
        """Crossings between the results of two strokes, away from where those touched."""
        count = 0
        for earlier, later in combinations(range(len(self.before)), 2):
            crossings = shapely.points(shapely.get_coordinates(self.after[later] & self.after[earlier]))
            if len(crossings):
                contact = self.before[later] & self.before[earlier].buffer(_TOUCH)
                count += int((~shapely.dwithin(crossings, contact, _SAME_CROSSING)).sum())
        return count

    def find_joints(self) -> list[bool]:
        """For each end that lay on another stroke, whether it has left it."""
        are_open = []
        present = [index for index, lines in enumerate(self.after) if not lines.is_empty]
        for stem in present:
            ends = shapely.get_point(self.before[stem], [0, -1])
            if self.before[stem].length < _SHORTEST_STEM or shapely.distance(*ends) < _RING_GAP:
                continue
            tips = shapely.get_point(shapely.get_parts(self.after[stem])[:, None], [0, -1]).ravel()
            for end in ends:
                bars = [
                    self.after[bar] for bar in present if bar != stem and self.before[bar].distance(end) < _ON_A_LINE
                ]
                if bars:
                    tip = tips[shapely.distance(tips, end).argmin()]
                    are_open.append(bool(shapely.distance(bars, tip).min() > _OPEN))
        return are_open

    def find_small_spaces(self) -> list[bool]:
        """For each small enclosed space, such as an eye or a pane, whether it has lost most of its clear radius."""
        before = _draw_paper(self.drawn)
        labels, count = ndimage.label(before)
        was, now = (
            ndimage.maximum(ndimage.distance_transform_edt(paper), labels, np.arange(1, count + 1)) / _PIXELS_A_UNIT
            for paper in (before, _draw_paper(self.result))
        )
        is_small = (was > _SMALL_SPACE[0]) & (was < _SMALL_SPACE[1])
        return (now < _LOST * was)[is_small].tolist()

    def measure_added_length(self) -> float:
        return sum(
            new.length - old.length for old, new in zip(self.before, self.after, strict=True) if not new.is_empty
        )

    def score_grouping(self, clusters: np.ndarray) -> float:
        """Pairwise F against the true `clusters`, with each stroke put with the result that is nearest on average."""
        lines = np.array([shapely.LineString(line) for line in _as_chains(self.result)])
        spots = shapely.line_interpolate_point(
            np.array(self.before)[:, None], np.linspace(0, 1, _SPOTS), normalized=True
        )
        found = shapely.distance(spots[..., None], lines).mean(axis=1).argmin(axis=1)
        true_pairs, found_pairs = (np.triu(groups[:, None] == groups, 1) for groups in (clusters, found))
        return 2 * (true_pairs & found_pairs).sum() / max(true_pairs.sum() + found_pairs.sum(), 1)


def measure_stray_edges(drawn: Strokes, result: Strokes) -> float | None:
    """The fraction of the outlined fills' edges that lies over a line's width from any line. None if there are none.

    Each stroke of `drawn` is its own source, and it may have any size and plane.
    """
    step = np.ptp(drawn.positions, axis=0).max() / _EDGE_SAMPLES
    width = 2 * drawn.runs.mean(drawn.radius)

    def find_strays(strokes: Strokes, fills: np.ndarray) -> tuple[Runs, np.ndarray]:
        lines = strokes.select(~strokes.flags(UNLINED) & (strokes.runs.max(strokes.radius) > 0))
        line_runs, line_points = _sample(lines, step)
        edge_runs, edge_points = _sample(strokes.select(np.isin(strokes.source, fills)), step)
        distance, nearest = KDTree(line_points).query(edge_points)
        return edge_runs, distance > line_runs.repeat(width[lines.source])[nearest]

    fills = np.flatnonzero(drawn.flags(UNLINED))
    if len(fills) in (0, len(drawn)):
        return None
    edges, is_stray = find_strays(drawn, fills)
    outlined = fills[edges.mean(is_stray.astype(float)) < _OUTLINED]
    return float(find_strays(result, outlined)[1].mean()) if len(outlined) else None


def _sample(strokes: Strokes, step: float) -> tuple[Runs, np.ndarray]:
    runs, distance = strokes.arc.space_evenly((strokes.arc.length / step).astype(int) + 2)
    return runs, strokes.arc.locate(runs.run_index, distance).read(strokes.positions)


def _draw_paper(strokes: Strokes) -> np.ndarray:
    """True where there is no line."""
    side = round((1 + 2 * _MARGIN) * _PIXELS_A_UNIT)
    paper = Image.new("1", (side, side), 1)
    for line in _as_chains(strokes):
        ImageDraw.Draw(paper).line(((line + _MARGIN) * _PIXELS_A_UNIT).ravel().tolist(), fill=0, width=2)
    return np.array(paper)
