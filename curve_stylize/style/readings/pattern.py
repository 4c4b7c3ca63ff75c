"""Stationary styles: the examples' detail, repeated along any line. The thresholds were chosen by eye on sketches."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.arc_length import ArcLength
from ...geometry.loops import is_bowed
from ...geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, as_complex
from ...settings.groups import Pattern
from ..examples import STEPS, Style
from ..hmm.model import Model
from ..hmm.states import States
from ..synthesis.decoding import decode_path, observe_segments
from ..synthesis.reconstruction import join_segments, reconstruct
from ..synthesis.segments import segment_guides
from .decoded import DecodedReading, attach_channels
from .reading import Footprint, Lines, Redrawn, StrokeMetrics, Swatch
from .sample_lines import ALONG, draw_oval, make_strokes

GESTURE_BLUR = 0.7
"""In motifs. Where a wiggle chooses a style, the guide must run through it rather than follow it."""
_BLUR = 0.25  # motifs; it takes out a hand's tremor, and keeps the bends that a motif can follow

_MOTIFS_ACROSS = 3.5  # the fewest across a stroke, until the motif is at its smallest
_SMALLEST_MOTIF = 0.45  # sizes
_SCRIBBLE_LENGTH = 5 + OFF_ROUND  # extents; a small stroke that is longer is shading, which a pattern would blot
_CLOGGED_MOTIF = 5 + OFF_ROUND  # line radii; ink would fill a motif that had to shrink below this
_LOOP_LENGTH = 2 + OFF_ROUND  # extents; a longer line goes round something
_SMALLEST_LOOP = 1.8 + JUST_OFF_ROUND  # sizes across; a smaller one is a detail, such as an eye
_SMALLEST_ARC = 0.9 + JUST_OFF_ROUND  # sizes across; a smaller one has no room for a motif

_NOISE_AREA = 1e-6  # of the length's square; a line that goes back over itself encloses only float error
_LEVEL_ENOUGH = 0.2 + JUST_OFF_ROUND  # of its length; a line that gets less far sideways has no upper side

_TWO_SIDED = 0.5  # of its height on one side, which a pattern must reach on the other
_STEM = 0.15  # of its height; a pattern that makes its headway so near the guide has a stem

_SWATCH_SIZE_FACTOR = 3.6  # times the style's usual proportion, so that a thumbnail shows a few large motifs
_SWATCH_SIZES = (0.17, 0.36)  # the least and the most


class PatternReading(DecodedReading):
    name = "pattern"
    has_sized_motifs = True
    has_sparse_points = False
    needs_holding_still = True
    suits_ink = True
    balances_occupancy = True

    def motif_lengths(self, strokes: StrokeMetrics, size: float) -> Floats:
        """The size itself, but less on small strokes, and 0 on those that any pattern would drown."""
        motif = np.clip(strokes.extent / _MOTIFS_ACROSS, _SMALLEST_MOTIF * size, size)
        is_loop = strokes.length > _LOOP_LENGTH * strokes.extent
        is_tiny = strokes.extent < np.where(is_loop, _SMALLEST_LOOP, _SMALLEST_ARC) * size
        is_shrunk = motif < size
        is_scribble = strokes.length > _SCRIBBLE_LENGTH * strokes.extent
        is_clogged = motif < _CLOGGED_MOTIF * strokes.radius
        return np.where(is_tiny | (is_shrunk & (is_scribble | is_clogged)), 0.0, motif)

    def estimate_points(self, style: Style, settings: Pattern, length: float) -> float:
        points_a_step = self.train_model(style, settings).states.vertex_count.mean()
        return length * STEPS * points_a_step

    def measure_footprint(self, style: Style, settings: Pattern) -> Footprint | None:
        model = self.train_model(style, settings)
        states = model.states
        right, left = states.heights
        return Footprint(
            heights=(right, max(left, states.upright_height)),
            can_fold=_is_stem_with_branches(states),
            grows=style.grows,
            reads_gestures=states.has_groups,
            flip=settings.flip and not states.is_absolute.all(),
            sizes_a_drawing=1 / style.proportion,
            motif_lengths=self.motif_lengths,
            plain_channels={name: float(states.channel(name)[states.drawn].mean()) for name in model.channel_names},
        )

    def synthesize(self, model: Model, lines: Lines, settings: Pattern) -> Redrawn:
        # To a combined style, a wiggle's corners are the gesture, and not breaks in the pattern.
        segments = segment_guides(lines.local, lines.arc, guide_blur(model), split=not model.states.has_groups)
        is_mirrored = lines.is_mirrored
        if is_mirrored is None:
            is_mirrored = find_sides(lines.local, lines.arc, model.style.upward).is_outside_on_right != settings.flip
        is_mirrored = is_mirrored[segments.line]
        observed = observe_segments(model, segments, lines.stroke_seeds, is_mirrored)
        path = decode_path(model, observed, settings)
        folds = None
        if lines.folds is not None:
            folds = lines.arc.locate(segments.nodes.repeat(segments.line), segments.distance).read(lines.folds)
        reconstruction = reconstruct(model.states, segments, path, is_mirrored, settings.magnetism, folds=folds)
        new = join_segments(segments, reconstruction)
        return attach_channels(model, new, np.arange(len(new.runs)), lines.arc.closed)

    def draw_swatch(self, style: Style) -> Swatch:
        if style.examples[-1].group:
            straight = ALONG
            curved = draw_oval(0.5 + 0.68j, 0.3, 0.16)
            wiggly = ALONG - 0.25j + 0.04j * np.sin(40 * ALONG)
            return Swatch(make_strokes(straight, curved, wiggly), size=0.2)
        if style.upward or style.examples[0].absolute:
            hill = ALONG + 0.05j * np.sin(np.pi * ALONG)
            return Swatch(make_strokes(hill + 0.45j, hill), size=0.27)
        ring = make_strokes(draw_oval(0, 0.42, 0.42), closed=True)
        return Swatch(ring, size=float(np.clip(_SWATCH_SIZE_FACTOR * style.proportion, *_SWATCH_SIZES)))


def _is_stem_with_branches(states: States) -> bool:
    lower, higher = sorted(states.heights)
    keeps_to_guide = np.median(np.abs(states.joint_offset.imag)) < _STEM * higher
    return bool(keeps_to_guide and lower > _TWO_SIDED * higher and not (states.has_pen_lifts or states.has_absolute))


def guide_blur(model: Model) -> float:
    """How much a drawn line is smoothed to make its guide, in motifs."""
    return GESTURE_BLUR if model.states.has_groups else _BLUR


@dataclass(frozen=True)
class Sides:
    """Each is (lines,)."""

    is_outside_on_right: Bools
    is_bowed: Bools
    """Whether it curves enough to have an outside. A straightish line's is its left"""
    has_upper_side: Bools
    """Whether it counts as the outside, for a pattern that grows upward"""


def find_sides(local: Floats, arc: ArcLength, upward: bool) -> Sides:
    """For the lines of `local` (points, 3), each in its own plane."""
    runs = arc.runs
    points = as_complex(local)
    points = points - runs.repeat(points[runs.first])
    chord = np.where(arc.closed, 0, points[runs.last])
    area = runs.sum((points.conj() * points[arc.following]).imag) / 2 - _NOISE_AREA * arc.length**2
    has_outside = is_bowed(area, np.abs(chord))
    has_upper_side = upward & (np.abs(chord.real) > _LEVEL_ENOUGH * arc.length)
    return Sides(np.where(has_upper_side, chord.real < 0, (area > 0) & has_outside), has_outside, has_upper_side)
