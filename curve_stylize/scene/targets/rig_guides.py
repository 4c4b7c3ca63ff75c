"""A rig's guide in each pose, and where its strokes ride on that. `effects.rig_nodes` says what a guide is."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...calligraphy.influence import Influence, count_samples, measure_influence
from ...calligraphy.passes import draw_passes
from ...calligraphy.trajectory import Gaussians
from ...geometry.arc_length import ArcLength
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_complex, norm
from ...pipeline import run_stages
from ...recipe import Recipe
from ...strokes import Strokes
from ..data.attribute_table import AttributeTable
from ..schema import LINE, LINE_PLACE, RIDE_NODES, RIDE_TURN, RIDE_WEIGHTS
from .lines import WORD, count_segments_passed

_STEPS = 8  # nodes in each interval; a cubic through so many follows even a tight corner
_NODE = "guide node"
"""Point data for the stages to carry: the number of a node."""
_MOST_PAIRS = 1_000_000  # of points and nodes that are compared at once, which bounds the memory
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
    def _closed(self) -> Bools:
        return self.rest.keypoints.closed[self._stroke_of_line]

    @cached_property
    def _nodes_of_strokes(self) -> Runs:
        return count_samples(self.rest.keypoints.runs, self.rest.keypoints.closed, _STEPS)

    @cached_property
    def nodes(self) -> Runs:
        return Runs.of(self._nodes_of_strokes.counts[self._stroke_of_line])

    def solve(self, gaussians: Gaussians, recipe: Recipe) -> tuple[Floats, Floats]:
        """Return the positions (nodes, 3) and radii (nodes,) of any of its strokes, each in any pose."""
        lines = draw_passes(gaussians, recipe, recipe.seed, _STEPS)
        samples = count_samples(gaussians.keypoints.runs, gaussians.keypoints.closed, _STEPS)
        nodes = Runs.of(samples.counts.repeat(recipe.passes))
        # A stroke whose key-points are all in one spot comes as a dot.
        points = nodes.repeat(lines.runs.first) + np.minimum(nodes.index_in_run, nodes.repeat(lines.runs.counts) - 1)
        return lines.positions[points], self._measure_radii(lines)[points]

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
        return self._number_nodes(self.nodes.run_index, np.add.outer(self.nodes.index_in_run, [-1, 1]))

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
        passed = count_segments_passed(places, intervals, closed) * _STEPS
        # The bearings of a ring of two key-points are opposite, and so tell no places between them.
        for ring in np.unique(line[closed & (intervals == 2) & (line >= 0)]):
            on_ring = line == ring
            passed[on_ring] = _project_on_ring(table.points["position"][on_ring], rest[self.nodes.run_index == ring])
        before, fraction = np.divmod(passed, 1)
        nodes = self._number_nodes(line, before.astype(int)[:, None] + _FOUR_NODES)
        weights = fraction[:, None] ** np.arange(len(_CATMULL_ROM)) @ _CATMULL_ROM
        turns = np.full(runs.total, float(not has_flat_nib(self.recipe)))

        if self.recipe.fill != "solid":
            is_shading = runs.repeat(runs.max(np.abs(places)) == 0) & closed & (line >= 0)
            for shape in np.unique(line[is_shading]):
                outline = np.flatnonzero(self.nodes.run_index == shape)
                to_plane = axes_facing(drawing_normal(rest[outline]))[:2].T
                flat = as_complex(table.points["position"] @ to_plane)
                grain = _find_grain(table.arc, flat)
                inside = np.flatnonzero(is_shading & (line == shape))
                for part in np.array_split(inside, len(inside) * len(outline) // _MOST_PAIRS + 1):
                    ends, weights[part] = _seat_inside(flat[part], grain[part], as_complex(rest[outline] @ to_plane))
                    nodes[part] = outline[ends]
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


def _project_on_ring(points: Floats, ring: Floats) -> Floats:
    """Return (points,): how many of the `ring`'s nodes (n, 3) the nearest place on it has passed."""
    segments = np.roll(ring, -1, axis=0) - ring
    offsets = points[:, None] - ring
    fractions = ((offsets * segments).sum(axis=2) / np.maximum(norm(segments) ** 2, TINY)).clip(0, 1)
    nearest = norm(offsets - fractions[..., None] * segments).argmin(axis=1)
    return nearest + fractions[np.arange(len(points)), nearest]


def _find_grain(marks: ArcLength, flat: Complex2D) -> Complex2D:
    """Return (points,): the direction in which each one's mark mostly runs, whichever way round."""
    doubled = marks.runs.sum((flat[marks.following] - flat) ** 2)
    return marks.runs.repeat(np.exp(0.5j * np.angle(doubled)))


def _seat_inside(points: Complex2D, grain: Complex2D, outline: Complex2D) -> tuple[Ints, Floats]:
    """Return nodes and weights (points, 4) that hang each point between two places on the outline.

    Those are where its grain meets the outline, so hatching stays straight. A point outside takes the nearest node.
    """
    seen = (outline - points[:, None]) * grain.conj()[:, None]
    following = np.roll(seen, -1, axis=1)
    crosses = (seen.imag > 0) != (following.imag > 0)
    fraction = seen.imag / np.where(crosses, seen.imag - following.imag, 1)
    along = seen.real + fraction * (following.real - seen.real)
    distances = np.stack([np.where(crosses & (side * along >= 0), side * along, np.inf) for side in (-1, 1)], axis=1)
    segment = distances.argmin(axis=2)
    distance = distances.min(axis=2)
    is_inside = np.isfinite(distance).all(axis=1, keepdims=True)
    distance = np.where(is_inside, distance, 1) + TINY
    share = distance[:, ::-1] / distance.sum(axis=1, keepdims=True)
    fraction = np.take_along_axis(fraction, segment, axis=1)
    nodes = np.hstack([segment, (segment + 1) % len(outline)])
    weights = np.hstack([share * (1 - fraction), share * fraction])
    nearest = np.abs(seen).argmin(axis=1)[:, None]
    return np.where(is_inside, nodes, nearest), np.where(is_inside, weights, 1 / len(_FOUR_NODES))


def with_spacing(gaussians: Gaussians) -> Gaussians:
    """Return them with a spacing above 0, so that a dot too has a line for each pass."""
    return replace(gaussians, spacing=np.maximum(gaussians.spacing, TINY))
