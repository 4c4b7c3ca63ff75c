"""Non-stationary styles (section 3.1), such as leaves: an example runs once from base to tip, on both halves alike.

The thresholds were chosen by eye on sketches.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.loops import find_loop_spans, sample_rows, signed_areas
from ...geometry.runs import Runs
from ...geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, as_complex, as_vectors
from ...settings.groups import Pattern
from ..examples import STEPS, Style
from ..hmm.model import WIDE_BEAM, Model
from ..hmm.states import States
from ..hmm.transitions import Transitions, draw_start_preferences
from ..hmm.viterbi import MAX_COST
from ..synthesis.decoding import decode_path, observe_segments
from ..synthesis.reconstruction import SynthesizedLines, join_segments, reconstruct
from ..synthesis.segments import depths_of, segment_guides
from .decoded import DecodedReading, attach_channels
from .midribs import RING_SAMPLES, find_base_and_tip
from .reading import Fallback, Lines, Redrawn, StrokeMetrics, Swatch
from .sample_lines import AROUND, make_strokes
from .stalks import restore_stalks

MOTIFS_A_HALF = 8
"""In each half of an outline."""
_HALF_SAMPLES = 2 * MOTIFS_A_HALF * STEPS + 1  # two a step
_BLUR = 0.4  # motifs; the lobes come from the example, so the drawn ones are smoothed away

_MOTIFS_ACROSS = 3  # a first measure, until each half is given MOTIFS of its own
_LOOP_LENGTH = 1.9 + JUST_OFF_ROUND  # extents; a longer line goes round something
_SMALLEST_LOOP = 24 + OFF_ROUND  # line radii across; ink would fill a smaller leaf
_SMALLEST_ARC = 9 + OFF_ROUND  # sizes across; a shorter open line is a vein or a stalk
_LEAST_LOOP_AREA = 0.012  # of the length's square; a line that encloses less is a stalk, a vein or a scribble
_LEAST_ARC_AREA = 6 * _LEAST_LOOP_AREA  # an open line must bulge clearly to count as half a leaf

_SHALLOWER_LOBES = (0.6, 0.35)  # of their depth, where they would cross other lines; any less is no longer the leaf

_DEVIATIONS_A_WINDOW = 3  # so a piece is hardly ever used further from its own place than the style's Window
_START_NOISE = 6  # the largest random cost of a first state; it is what picks among the examples


@dataclass(frozen=True)
class Halves:
    """Runs from base to tip. A closed outline gives two in a row, and an open arc one. Each array is (halves,)."""

    line: Ints
    base: Floats
    """As a fraction of the span"""
    tip: Floats
    """Likewise. It may lie outside 0 to 1, round a loop"""
    is_second: Bools
    is_loop: Bools
    start: Floats
    """The distance along the line at which the outline starts"""
    span: Floats
    """The outline's length"""

    def distances(self, half: Ints, progress: Floats) -> Floats:
        """Along the drawn line, of spots from 0 at the base to 1 at the tip. The two are broadcast together."""
        fraction = self.base[half] + progress * (self.tip - self.base)[half]
        return self.start[half] + np.where(self.is_loop[half], fraction % 1, fraction) * self.span[half]

    def sample(self, lines: Lines, count: int) -> Complex2D:
        """Return (halves, count) points, from base to tip."""
        every = np.arange(len(self.line))[:, None]
        return sample_rows(lines.local, lines.arc, self.line, self.distances(every, np.linspace(0, 1, count)))


def find_halves(local: Floats, arc: ArcLength, any_line: bool = False) -> Halves:
    """Of the lines that could be outlines, or of all if `any_line`. `local` is (points, 3), in their own planes."""
    spans = find_loop_spans(local, arc)
    every = np.arange(len(arc.runs))
    rows = sample_rows(local, arc, every, spans.distances(every[:, None], np.linspace(0, 1, RING_SAMPLES + 1)))
    base_sample, tip_sample = find_base_and_tip(rows, spans.loops)

    span = spans.stop - spans.start
    least_area = np.where(spans.loops, _LEAST_LOOP_AREA, _LEAST_ARC_AREA) * span**2
    is_outline = (np.abs(signed_areas(rows)) > least_area) | any_line
    half_count = np.where(spans.loops, 2, 1)
    halves = Runs.of(np.where(is_outline, half_count, 0))

    line = halves.run_index
    is_second = halves.index_in_run == 1
    base = base_sample[line] / RING_SAMPLES
    tip = tip_sample[line] / RING_SAMPLES
    tip = np.where(is_second, 2 * base - tip, tip)  # the other way round
    return Halves(line, base, tip, is_second, spans.loops[line], spans.start[line], span[line])


class OutlineReading(DecodedReading):
    name = "outline"
    has_sized_motifs = False
    has_sparse_points = False
    needs_holding_still = True
    suits_ink = True

    def list_fallbacks(self, style: Style) -> Sequence[Fallback]:
        return [Fallback(style, depth) for depth in _SHALLOWER_LOBES]

    def choose_beam_width(self, states: States) -> int:
        """The examples all have one even length, so only an odd beam keeps them in different slots."""
        return WIDE_BEAM - 1

    def adjust_transitions(self, transitions: Transitions, states: States, style: Style) -> None:
        """The paper's M(t), as a stationarity window: a piece must come from about the same place in its example."""

        def window_cost(phase_jump: Floats) -> Floats:
            return (phase_jump / style.window * _DEVIATIONS_A_WINDOW) ** 2

        end_phase = states.phase + 1 / states.example_steps
        transitions.between += np.minimum(window_cost(end_phase[:, None] - states.phase), MAX_COST)
        transitions.start[:] = window_cost(states.phase) + _START_NOISE * draw_start_preferences(len(states))
        transitions.end[:] = window_cost(1 - end_phase)

    def motif_lengths(self, strokes: StrokeMetrics, size: float) -> Floats:
        is_loop = strokes.length > _LOOP_LENGTH * strokes.extent
        smallest = np.where(is_loop, _SMALLEST_LOOP * strokes.radius, _SMALLEST_ARC * size)
        return np.where(strokes.extent > smallest, strokes.extent / _MOTIFS_ACROSS, 0.0)

    def estimate_points(self, style: Style, settings: Pattern, length: float) -> float:
        return 0

    def synthesize(self, model: Model, lines: Lines, settings: Pattern) -> Redrawn | None:
        halves = find_halves(lines.local, lines.arc)
        if not len(halves.line):
            return None
        rows = halves.sample(lines, _HALF_SAMPLES)
        motif = np.abs(np.diff(rows)).sum(axis=1) / MOTIFS_A_HALF
        is_mirrored = (signed_areas(rows) > 0) != settings.flip
        new_halves = _synthesize_halves(model, halves, rows / motif[:, None], lines.stroke_seeds, is_mirrored, settings)
        leaves = _join_halves(new_halves, halves, motif, lines)

        is_first = ~halves.is_second
        line = halves.line[is_first]
        start = halves.start[is_first]
        leaves, has_stalk = restore_stalks(leaves, lines, line, start, start + halves.span[is_first])
        return attach_channels(model, leaves, line, closed=halves.is_loop[is_first] & ~has_stalk)

    def draw_swatch(self, style: Style) -> Swatch:
        egg = 0.5 * np.cos(AROUND) + 0.27j * np.sin(AROUND) * (1 - 0.35 * np.cos(AROUND))
        tilt = np.exp(0.9j)
        return Swatch(make_strokes(egg * tilt, closed=True), size=0.2)


def _synthesize_halves(
    model: Model, halves: Halves, rows: Complex2D, stroke_seeds: Ints, is_mirrored: Bools, settings: Pattern
) -> SynthesizedLines:
    """Return a line for each of the (halves, samples) `rows`, which are MOTIFS long. Each makes one segment."""
    half_count, sample_count = rows.shape
    local = as_vectors(rows.ravel())
    arc = ArcLength(local, Runs.of(np.full(half_count, sample_count)), closed=np.zeros(half_count, bool))
    segments = segment_guides(local, arc, _BLUR, split=False, motifs=MOTIFS_A_HALF)
    observed = observe_segments(model, segments, stroke_seeds[halves.line], is_mirrored)
    path = decode_path(model, observed, settings).reshape(half_count, -1)
    second = np.flatnonzero(halves.is_second)
    path[second] = path[second - 1]  # which makes a leaf symmetric
    reconstruction = reconstruct(model.states, segments, path.ravel(), is_mirrored, settings.magnetism)
    return join_segments(segments, reconstruction)


def _join_halves(new: SynthesizedLines, halves: Halves, motif: Floats, lines: Lines) -> SynthesizedLines:
    """Return a line for each outline, in the units of `lines`. `motif` is (halves,), in the same units."""
    # A second half comes back from the tip, without the two points that it shares with the first.
    shared_at_each_end = np.where(halves.is_second, 1, 0)
    kept = Runs.of(new.runs.counts - 2 * shared_at_each_end)
    was_drawn_from_tip = ~halves.is_loop & (halves.tip < halves.base)
    from_base = kept.repeat(new.runs.first) + kept.index_in_run
    from_tip = kept.repeat(new.runs.last - shared_at_each_end) - kept.index_in_run
    order = np.where(kept.repeat(halves.is_second | was_drawn_from_tip), from_tip, from_base)

    distance = halves.distances(kept.run_index, np.clip(new.distance[order] / MOTIFS_A_HALF, 0, 1))
    depth = lines.arc.locate(kept.repeat(halves.line), distance).read(depths_of(lines.local))
    return SynthesizedLines(
        runs=Runs(np.append(kept.first[~halves.is_second], kept.total)),
        local=as_vectors(as_complex(new.local)[order] * kept.repeat(motif), depth),
        distance=distance,
        example_vertex=new.example_vertex[order],
    )
