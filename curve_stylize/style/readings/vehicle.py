"""A car's path, with turns and changes of gear that it could really make: the paper's non-holonomic motion (section 5).

It is stored as a pattern whose guides have a cue for facing. Its corners are manoeuvres to be observed, rather than
breaks in a pattern, and its pieces keep their shape, rather than bend with the guide.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Complex2D, Ints
from ...geometry.smoothing import blur
from ...geometry.vectors import unit
from ...settings.groups import Pattern
from ...strokes import FACING
from ..examples import STEPS, Style
from ..hmm import emissions
from ..hmm.model import WIDE_BEAM, Model
from ..hmm.states import END, START, States
from ..hmm.transitions import Transitions
from ..synthesis.decoding import decode_path, observe_segments
from ..synthesis.reconstruction import Reconstruction, join_segments, reconstruct
from ..synthesis.segments import GuideSegments, segment_guides
from .decoded import attach_channels
from .pattern import PatternReading, guide_blur
from .reading import Footprint, Lines, Redrawn, Swatch
from .sample_lines import ALONG, make_strokes

_OFF_GUIDE_COST = 60  # of a splice, per motif from the guide; a manoeuvre that is left halfway leaves a kink
_HEADING_REACH = STEPS  # steps each way, so that a whole manoeuvre gets about one heading
_KINK_PASSES = 6  # of smoothing; chosen by eye
_KINK_NEIGHBOUR = 1 / 4  # the weight at which one pass removes a zigzag from vertex to vertex


class VehicleReading(PatternReading):
    balances_occupancy = False

    def is_for(self, style: Style) -> bool:
        return super().is_for(style) and any("facing" in example.cues for example in style.examples)

    def choose_features(self, states: States) -> list[emissions.Feature]:
        return [emissions.TURN, emissions.FACING, emissions.EVENT]

    def choose_beam_width(self, states: States) -> int:
        return WIDE_BEAM

    def adjust_transitions(self, transitions: Transitions, states: States, style: Style) -> None:
        off_guide = _OFF_GUIDE_COST * np.abs(states.joint_offset)
        transitions.between += off_guide[:, END, None] + off_guide[:, START]

    def measure_footprint(self, style: Style, settings: Pattern) -> Footprint | None:
        """A vehicle is as large as it is, and drives its own route."""
        return None

    def synthesize(self, model: Model, lines: Lines, settings: Pattern) -> Redrawn:
        """The guide alone decides the manoeuvres, so Flip Side and Variation play no part."""
        segments = segment_guides(lines.local, lines.arc, guide_blur(model), split=False)
        step_ends = lines.arc.locate(segments.steps.repeat(segments.line), segments.distance[segments.step_end])
        is_mirrored = np.zeros(len(segments), bool)
        observed = observe_segments(model, segments, lines.stroke_seeds, is_mirrored, lines.facing[step_ends.nearest])
        path = decode_path(model, observed, replace(settings, variation=0.0))
        headings = _fit_headings(model.states, segments, path)
        reconstruction = reconstruct(model.states, segments, path, is_mirrored, settings.magnetism, headings)
        new = join_segments(segments, _remove_kinks(model.states, reconstruction))
        return attach_channels(model, new, np.arange(len(new.runs)), lines.arc.closed)

    def draw_swatch(self, style: Style) -> Swatch:
        hairpin = np.interp(ALONG, [0, 0.55, 1], [-0.3, 0.9, 0.35j])
        straight = -0.3 - 0.45j + 1.2 * ALONG
        forward = np.zeros(len(hairpin))
        backward_from_halfway = np.where(ALONG > 0.5, np.pi, 0.0)
        lines = make_strokes(hairpin, straight).with_values(**{FACING: np.append(forward, backward_from_halfway)})
        return Swatch(lines, size=0.24)


def _fit_headings(states: States, segments: GuideSegments, path: Ints) -> Complex2D:
    """Return (steps,): the rotation that lays each step's manoeuvre on the guide, whose own frame spins at a hairpin.

    It is a weighted mean, over the nearby steps that copy the same example, of the turn from its guide to ours.
    """
    reach = np.arange(-_HEADING_REACH, _HEADING_REACH + 1)
    closed = np.zeros(len(segments), bool)
    nearby = segments.steps.shift(np.arange(len(path))[:, None], reach, closed)  # (steps, reach)
    rotation = segments.movement * states.guide_step[path].conj()
    example = states.example[path]
    is_same_example = example[nearby] == example[:, None]
    window = np.hanning(len(reach) + 2)[1:-1]  # without the zeros at its ends
    return unit(np.where(is_same_example, rotation[nearby], 0) @ window)


def _remove_kinks(states: States, reconstruction: Reconstruction) -> Reconstruction:
    """Manoeuvres that crowd each other meet at an angle, which a car can make only where it changes gear."""
    vertices = reconstruction.vertices
    facing = states.channel("facing")[reconstruction.example_vertex]
    changes_gear = (np.roll(facing, 1) != facing) | (np.roll(facing, -1) != facing)
    pinned = np.concatenate([np.flatnonzero(changes_gear), vertices.first, vertices.last])
    closed = np.zeros(len(vertices), bool)
    position = blur(reconstruction.position, vertices, closed, pinned, _KINK_PASSES, _KINK_NEIGHBOUR)
    return replace(reconstruction, position=position)
