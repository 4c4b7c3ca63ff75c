"""Joining the tiles' pieces into unbroken strands, which bend with the line."""

import numpy as np

from ...arrays import Array, Floats, Ints
from ...geometry.runs import Runs
from .band import Band
from .laid import Laid
from .model import BorderModel
from .spacing import Steps


class Splices:
    """How the pieces of each step meet those of the next. Arrays are (steps, strands), by the tile's own strands."""

    def __init__(self, model: BorderModel, band: Band, steps: Steps) -> None:
        self._tiles = tiles = model.tiles
        self._steps = steps
        every = np.arange(steps.lines.total)
        self._following = steps.lines.shift(every, 1, band.closed)
        self._is_continued = steps.lines.repeat(band.closed) | (self._following > every)
        self.goes_on_as: Ints = model.link_strands(steps.tile, steps.tile[self._following])
        self.piece: Ints = steps.tile[:, None] * tiles.strand_count + np.arange(tiles.strand_count)

    def _find_corrections(self, values: Array, advance: Floats | float = 0.0) -> tuple[Array, Array]:
        """Return what to add to the pieces' `values` at their starts and ends, so that at a splice both go half way.

        `advance` (steps,) is the change over each tile that is no mismatch.
        """
        runs = self._tiles.pieces.runs
        rows = self._following[:, None]
        at_end = values[runs.last[self.piece]] - np.reshape(advance, (-1, 1))
        at_next_start = values[runs.first[self.piece]][rows, self.goes_on_as]
        to_end = (at_next_start - at_end) / 2 * self._is_continued[:, None]
        to_start = np.zeros_like(to_end)
        to_start[rows[self._is_continued], self.goes_on_as[self._is_continued]] = -to_end[self._is_continued]
        return to_start, to_end

    def ease(self, values: Floats, step: Ints, strand: Ints, progress: Floats) -> Array:
        """Return (n,): what to add to a channel of the pieces at (n,) places, so that it doesn't jump."""
        return _blend(*self._find_corrections(values), step, strand, progress)

    def shift(self, step: Ints, strand: Ints, progress: Floats) -> Array:
        """The same for positions. At an open end each strand comes to rest, and so meets the next line's."""
        tiles = self._tiles
        pieces = tiles.pieces
        width = tiles.widths[self._steps.tile]
        to_start, to_end = self._find_corrections(pieces.points, width)
        last = np.flatnonzero(~self._is_continued)
        first = self._steps.lines.first[self._steps.lines.run_index[last]]
        to_start[first] = 1j * tiles.rests - pieces.points[pieces.runs.first[self.piece[first]]]
        to_end[last] = width[last, None] + 1j * tiles.rests - pieces.points[pieces.runs.last[self.piece[last]]]
        return _blend(to_start, to_end, step, strand, progress)

    def follow(self) -> Ints:
        """Return (steps, strands): the tile's strand that each of the line's has become, by doubling the reach."""
        lines = self._steps.lines
        became = np.roll(self.goes_on_as, 1, axis=0)
        became[lines.first] = np.arange(became.shape[1])
        reach = 1
        while len(later := np.flatnonzero(lines.index_in_run >= reach)):
            became[later] = np.take_along_axis(became[later], became[later - reach], axis=1)
            reach *= 2
        return became


def _blend(to_start: Array, to_end: Array, step: Ints, strand: Ints, progress: Floats) -> Array:
    """Smoothly, so that a strand leaves each splice in the direction that it was drawn."""
    weight = progress**2 * (3 - 2 * progress)
    return (1 - weight) * to_start[step, strand] + weight * to_end[step, strand]


def lay_strands(model: BorderModel, band: Band, steps: Steps, splices: Splices, scale: Floats) -> Laid:
    """`scale` (steps,) is the factor on the border's height."""
    tiles = model.tiles
    count = tiles.strand_count
    became = splices.follow()
    line = np.repeat(np.arange(len(steps.lines)), count)
    own_strand = np.tile(np.arange(count), len(steps.lines))
    # On a ring, a strand may come round to where another began, and stays open.
    last_step = steps.lines.last[line]
    closed = band.closed[line] & (splices.goes_on_as[last_step, became[last_step, own_strand]] == own_strand)

    pieces_of_strands, step = steps.lines.select(line)
    strand = became[step, pieces_of_strands.repeat(own_strand)]
    piece = splices.piece[step, strand]
    counts = tiles.pieces.runs.counts[piece] - 1  # the next piece starts where this one stops
    counts[pieces_of_strands.last[~closed]] += 1
    pieces = Runs.of(counts)
    point = pieces.repeat(tiles.pieces.runs.first[piece]) + pieces.index_in_run
    step, strand = pieces.repeat(step), pieces.repeat(strand)

    progress = tiles.progress[point]
    straight = tiles.pieces.points[point] + splices.shift(step, strand, progress)
    position, places = band.bend_points(steps.stretch[step], steps.place(step, straight, scale))
    distance = places.read(band.drawn_distance)
    channels = {
        name: np.maximum(values[point] + splices.ease(values, step, strand, progress), 0)
        for name, values in tiles.pieces.channels.items()
    }
    return Laid(
        runs=Runs(pieces.offsets[pieces_of_strands.offsets]),
        line=line,
        mark=tiles.strand_mark[own_strand],
        motif=np.zeros(len(line), int),
        closed=closed,
        position=position,
        depth=places.read(band.depth),
        distance=distance,
        anchor=distance,
        scale=scale[step],
        channels=channels,
    )
