"""A rig's guide in each pose, and where its strokes ride on that. `effects.rig_nodes` says what a guide is."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...calligraphy.influence import Influence, count_samples, measure_influence
from ...calligraphy.passes import draw_passes
from ...calligraphy.trajectory import Gaussians
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import TINY
from ...pipeline import run_stages
from ...recipe import Recipe
from ...strokes import Strokes
from ..data.attribute_table import AttributeTable
from ..schema import LINE, LINE_PLACE, RIDE_NODES, RIDE_TURN, RIDE_WEIGHTS
from .lines import WORD, count_segments_passed

_STEPS = 8  # nodes in each interval; a cubic through so many follows even a tight corner
_NODE = "guide node"
"""Point data for the stages to carry: the number of a node."""
_FOUR_NODES = np.arange(-1, 3)
_CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
"""For each power of the fraction between two nodes, its part in the weights of the four nearest."""


def is_patterned(recipe: Recipe) -> bool:
    return bool(recipe.style and recipe.strength)


def has_flat_nib(recipe: Recipe) -> bool:
    is_swept = recipe.ink and recipe.nib and recipe.nib_shape == "flat" and not recipe.is_textured
    return bool(is_swept and not is_patterned(recipe))


@dataclass(frozen=True)
class Guide:
    """It has a line for each pass over each stroke, with the same nodes in every pose."""

    rest: Gaussians
    """With a spacing above 0 on every stroke"""
    recipe: Recipe
    size: float

    @cached_property
    def _stroke_of_line(self) -> Ints:
        return np.arange(len(self.rest.keypoints)).repeat(self.recipe.passes)

    @cached_property
    def _closed(self) -> Ints:
        return self.rest.keypoints.closed[self._stroke_of_line]

    @cached_property
    def _nodes_of_strokes(self) -> Runs:
        return count_samples(self.rest.keypoints.runs, self.rest.keypoints.closed, _STEPS)

    @cached_property
    def nodes(self) -> Runs:
        return Runs.of(self._nodes_of_strokes.counts[self._stroke_of_line])

    def solve(self, poses: list[Gaussians], recipe: Recipe) -> tuple[Floats, Floats]:
        """Return the nodes' positions (poses, nodes, 3) and radii (poses, nodes). All poses are solved at once."""
        gaussians = Gaussians(
            Strokes.join_drawings([pose.keypoints for pose in poses]),
            np.concatenate([pose.covariances for pose in poses]),
            np.concatenate([pose.spacing for pose in poses]),
        )
        lines = draw_passes(gaussians, recipe, recipe.seed, _STEPS)
        nodes = Runs.of(np.tile(self.nodes.counts, len(poses)))
        # A stroke whose key-points are all in one spot comes as a dot.
        points = nodes.repeat(lines.runs.first) + np.minimum(nodes.index_in_run, nodes.repeat(lines.runs.counts) - 1)
        positions = lines.positions[points].reshape(len(poses), -1, 3)
        return positions, self._measure_radii(lines)[points].reshape(len(poses), -1)

    def _measure_radii(self, lines: Strokes) -> Floats:
        """Return (points,): the radius that the ink gives a plain line. A pattern's ink goes by its own turns."""
        if is_patterned(self.recipe):
            return lines.radius
        nib_shape = "oval" if self.recipe.nib_shape == "flat" else self.recipe.nib_shape
        plain = self.recipe.changed(style=None, sharp_corners=False, bristles=False, nib_shape=nib_shape)
        numbers = np.arange(lines.runs.total, dtype=float)
        lines = replace(lines, source=np.arange(len(lines))).with_values(**{_NODE: numbers})
        inked = run_stages(lines, plain, self.size, are_trajectories=True)
        # Points that were added on a ring's last segment count back down to its first node.
        number = inked.point_data[_NODE]
        is_rising = number >= np.maximum.accumulate(number)
        return np.interp(numbers, number[is_rising], inked.radius[is_rising])

    def weigh_keypoints(self, recipe: Recipe) -> Influence:
        """Return how the key-points move each node, near the rest pose."""
        influence = measure_influence(self.rest, recipe, _STEPS)
        _, nodes = self._nodes_of_strokes.select(self._stroke_of_line)
        return Influence(influence.keypoints[nodes], influence.weights[nodes])

    def find_neighbours(self) -> Ints:
        """Return (nodes, 2): the node before each, and the one after."""
        return self._number_nodes(self.nodes.run_index, self.nodes.index_in_run[:, None] + [-1, 1])

    def _number_nodes(self, line: Ints, index: Ints) -> Ints:
        """Return the numbers of the nodes (n, k) along the lines (n,). They go round a ring, and stop at an end."""
        count = self.nodes.counts[line, None]
        within = np.where(self._closed[line, None], index % count, index.clip(0, count - 1))
        return self.nodes.first[line, None] + within

    def seat(self, table: AttributeTable, rest: Floats) -> dict[str, Floats]:
        """Return the point attributes by which strokes ride on the guide, whose nodes are at `rest` (nodes, 3)."""
        runs = table.runs
        line_of_stroke = self._find_lines(table.pairs(LINE))
        line = runs.repeat(line_of_stroke)
        closed = self._closed[line]
        intervals = self.nodes.counts[line] // _STEPS
        places = table.point(LINE_PLACE).astype(float)
        before, fraction = np.divmod(count_segments_passed(places, intervals, closed) * _STEPS, 1)
        nodes = self._number_nodes(line, before.astype(int)[:, None] + _FOUR_NODES)
        weights = fraction[:, None] ** np.arange(len(_CATMULL_ROM)) @ _CATMULL_ROM
        turns = np.full(runs.total, float(not has_flat_nib(self.recipe)))

        if self.recipe.fill != "solid":
            is_shading = runs.repeat(runs.max(np.abs(places)) == 0) & closed
            for shape in np.unique(line[is_shading]):
                inside = is_shading & (line == shape)
                outline = np.flatnonzero(self.nodes.run_index == shape)
                corners, weights[inside] = _seat_inside(table.points["position"][inside], rest[outline])
                nodes[inside] = outline[corners]
            turns[is_shading] = 0
        weights[line < 0] = 0
        return {RIDE_NODES: nodes.astype(float), RIDE_WEIGHTS: weights, RIDE_TURN: turns}

    def _find_lines(self, labels: Ints) -> Ints:
        """Return (strokes,): the line that each was made of, or -1. A stroke's passes come in order."""
        stroke_of_word = {word: index for index, word in enumerate((self.rest.keypoints.pattern + 1).tolist())}
        distinct, first, label = np.unique(labels, axis=0, return_index=True, return_inverse=True)
        passes_seen = np.zeros(len(stroke_of_word), int)
        lines = np.full(len(distinct), -1)
        for index in np.argsort(first):
            if (stroke := stroke_of_word.get(distinct[index, WORD])) is not None:
                lines[index] = stroke * self.recipe.passes + min(passes_seen[stroke], self.recipe.passes - 1)
                passes_seen[stroke] += 1
        return lines[label.ravel()]


def _seat_inside(points: Floats, outline: Floats) -> tuple[Ints, Floats]:
    """Return nodes and weights (points, 4): the corners of the triangle that each lies in, or else the nearest node."""
    from scipy.spatial import Delaunay, KDTree, QhullError

    _, nearest = KDTree(outline).query(points)
    nodes = np.tile(nearest[:, None], len(_FOUR_NODES))
    weights = np.zeros(nodes.shape)
    weights[:, 0] = 1
    to_plane = axes_facing(drawing_normal(outline))[:2].T
    try:
        triangles = Delaunay(outline @ to_plane)
    except QhullError:  # the outline has no area
        return nodes, weights
    flat = points @ to_plane
    triangle = triangles.find_simplex(flat)
    is_inside = triangle >= 0
    transform = triangles.transform[triangle[is_inside]]
    shares = np.einsum("pij,pj->pi", transform[:, :2], flat[is_inside] - transform[:, 2])
    nodes[is_inside, :3] = triangles.simplices[triangle[is_inside]]
    weights[is_inside, :3] = np.column_stack([shares, 1 - shares.sum(axis=1)])
    return nodes, weights


def with_spacing(gaussians: Gaussians) -> Gaussians:
    """Return them with a spacing above 0, so that a dot too has a line for each pass."""
    return replace(gaussians, spacing=np.maximum(gaussians.spacing, TINY))
