"""Which tiles go on each line, and where. Every stretch between two corners gets a whole number of them."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Complex2D, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import round_stable
from ...settings.groups import Pattern
from .band import Band
from .model import BorderModel


@dataclass(frozen=True)
class Steps:
    """The tiles as they are laid. Arrays are (steps,), and lengths are in the band's room."""

    lines: Runs
    tile: Ints
    stretch: Ints
    start: Floats
    """From the start of its stretch"""
    fit: Floats
    """The factor on its width"""

    def place(self, step: Ints, points: Complex2D, scale: Floats) -> Complex2D:
        """Return (n,) `points` of their steps' tiles, with x as room on the stretch. `scale` (steps,) is for y."""
        return np.asarray(self.start[step] + self.fit[step] * points.real + 1j * scale[step] * points.imag)


def space_tiles(model: BorderModel, band: Band, seeds: Ints, settings: Pattern) -> Steps:
    """Strands and chains turn a corner at a cut. In a loose row, a motif sits on the corner."""
    tiles = model.tiles
    width = float(tiles.widths.mean())
    starts_in_motif = tiles.is_loose & (band.start_turn != 0)
    ends_in_motif = tiles.is_loose & (band.end_turn != 0)
    wanted = band.room / width + starts_in_motif / 2 - ends_in_motif / 2
    stretches = Runs.of(_count_tiles(wanted, band, model.beat))
    lines = Runs(stretches.offsets[band.stretches.offsets])

    stretch = stretches.run_index
    room = stretches.repeat(band.room / stretches.counts)
    middles, _ = band.locate(stretch, (stretches.index_in_run + 0.5) * room)
    even_width = np.full(lines.total, width)
    tile = model.choose_tiles(lines, band.closed, np.abs(middles.read(band.curvature)), even_width, seeds, settings)

    lead = starts_in_motif * tiles.centres[tile[stretches.first]]
    length = stretches.sum(tiles.widths[tile]) - lead + ends_in_motif * lead[band.following]
    fit = stretches.repeat(band.room / np.maximum(length, tiles.widths.min() / 2))
    start = (stretches.sum_before(tiles.widths[tile]) - stretches.repeat(lead)) * fit
    return Steps(lines, tile, stretch, start, fit)


def _count_tiles(wanted: Floats, band: Band, beat: int) -> Ints:
    """Return (stretches,). A ring's longest stretch makes up its beat, so that left and right still alternate."""
    counts = np.maximum(round_stable(wanted), 1)
    longest = band.stretches.argmax(wanted)
    others = band.stretches.sum(counts) - counts[longest]
    in_beat = beat * round_stable((others + wanted[longest]) / beat) - others
    can_keep_beat = band.closed & (2 * np.abs(in_beat - wanted[longest]) < wanted[longest])
    counts[longest[can_keep_beat]] = in_beat[can_keep_beat]
    return np.asarray(counts)
