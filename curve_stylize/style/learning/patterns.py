"""Learning a pattern: detail that repeats along a guide. Thresholds were chosen by eye on the bundled examples."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Complex2D, Floats
from ...errors import StylizeError
from ...geometry.loops import is_bowed, signed_areas
from ...geometry.polyline import arc_lengths
from ..examples import MOST_MOTIFS, Example, Style
from ..hmm.emissions import GESTURE, GuideSteps
from ..readings.pattern import GESTURE_BLUR
from ..synthesis.segments import GuideSegments, segment_guides
from .grouping import group_without_guides, pair_with_guides
from .guides import average_over_period, ease_turns
from .period import choose_irregular_period, find_period
from .samples import Sample, measure_line
from .simplification import make_example

LEARNED_PROPORTION = 0.055
"""Of the drawing: the automatic size of a newly learned line."""
_MOST_IRREGULAR_MOTIFS = MOST_MOTIFS / 2  # by the rough count, which leaves room for it to be wrong
_EASED_MOTIF = 1.5  # times the motif before easing, which leaves larger features in the detail
_LONGEST_LINE = 25  # in lengths of its guide; a longer one has no direction to learn
_LONGEST_GUIDE = 14  # in its own radii; a circle is 6.3, and a ragged island 10
_LEAST_REACH = 0.012  # motifs from the guide; a line that stays nearer has no wiggle


@dataclass(frozen=True)
class _GuidedSample:
    """In the scene's units."""

    sample: Sample
    guide: Complex2D
    expected: Floats
    """For each of the sample's points, roughly how far along the guide it belongs"""
    motif: float
    """The length of guide in one repeat"""


def learn_pattern(samples: list[Sample], guides: list[Complex2D], absolute: bool) -> tuple[Style, list[Complex2D]]:
    """Return the style, and each example's guide. All are in the scene's units, and so is the style's size."""
    samples = pair_with_guides(samples, guides) if guides else group_without_guides(samples)
    guided = _fit_guides(samples)
    size = float(np.median([entry.motif for entry in guided]))
    examples = [make_example(entry.sample, entry.guide, size, entry.expected, absolute=absolute) for entry in guided]
    if all(_is_plain(example) for example in examples):
        raise StylizeError(
            "The example is a plain line, with no wiggle or change of pressure to learn. Draw the pattern itself"
        )
    if len(guides) > 1:
        drawn_guides = [sample.guide for sample in samples if sample.guide is not None]
        examples = _group_by_gesture(examples, drawn_guides, size)
    if not absolute:
        examples = [_put_outside_left(example) for example in examples]
    return Style(examples=tuple(examples), size=size, proportion=LEARNED_PROPORTION), [entry.guide for entry in guided]


def _fit_guides(samples: list[Sample]) -> list[_GuidedSample]:
    """If most of the samples never repeat, all are taken as irregular, and get one period."""
    periods = [sample.period or find_period(sample.points, sample.channels["width"]) for sample in samples]
    is_irregular = periods.count(None) > len(periods) / 2
    if is_irregular:
        typical = float(np.median([choose_irregular_period(sample.points) for sample in samples]))
        shortest = sum(sample.length for sample in samples) / _MOST_IRREGULAR_MOTIFS
        periods = [max(typical, shortest)] * len(samples)
    return [
        _fit_guide(sample, period or choose_irregular_period(sample.points), is_irregular)
        for sample, period in zip(samples, periods, strict=True)
    ]


def _fit_guide(sample: Sample, period: float, is_irregular: bool) -> _GuidedSample:
    """`period` is a length of the sample's line. Its average gives the motif, even if the artist drew a guide."""
    period = min(period, sample.length)
    average, expected = average_over_period(sample.points, period)
    distance = arc_lengths(average)
    length = distance[-1]
    radius = np.abs(average - average.mean()).max()
    if sample.length > _LONGEST_LINE * length or length > _LONGEST_GUIDE * radius:
        raise StylizeError("The example is a scribble that stays in one spot. Draw it travelling along a line")
    motif = length * period / sample.length

    if sample.guide is not None:
        segments = _segment_as_decoded(sample.guide, motif)
        guide = np.append(segments.position[0], segments.position[segments.step_end]) * motif
        return _GuidedSample(sample, guide, expected * arc_lengths(guide)[-1] / length, motif)
    if is_irregular:
        guide, eased_distance = ease_turns(average, motif)
        return _GuidedSample(sample, guide, np.interp(expected, distance, eased_distance), _EASED_MOTIF * motif)
    return _GuidedSample(sample, average, expected, motif)


def _segment_as_decoded(guide: Complex2D, motif: float) -> GuideSegments:
    """Return a drawn guide (n,) as the decoder would see it, in motifs."""
    local, arc = measure_line(guide / motif)
    return segment_guides(local, arc, GESTURE_BLUR, split=False)


def _group_by_gesture(examples: list[Example], guides: list[Complex2D], motif: float) -> list[Example]:
    """If the examples' guides were drawn in different ways, each way calls up its own examples."""
    groups = [_classify_gesture(guide, motif) for guide in guides]
    if len(set(groups)) == 1:
        return examples
    return [replace(example, group=group) for example, group in zip(examples, groups, strict=True)]


def _classify_gesture(guide: Complex2D, motif: float) -> int:
    """Return the `Example.group` that most of a guide's steps belong to: straight, curved or wiggly."""
    segments = _segment_as_decoded(guide, motif)
    no_facing = np.zeros_like(segments.wiggle)
    steps = GuideSteps(segments.steps, segments.movement, no_facing, segments.wiggle)
    return int(np.bincount(GESTURE.quantize(steps)).argmax())


def _is_plain(example: Example) -> bool:
    """A change of pace alone is no pattern, since every line that is drawn by hand has one."""
    has_visible_channel = any(name != "pace" for name in example.channels)
    return bool(example.reach < _LEAST_REACH and example.drawn.all() and not has_visible_channel)


def _put_outside_left(example: Example) -> Example:
    """Patterns are stored with their outer side, or on a straight guide their upper side, on the left."""
    chord = example.guide[-1] - example.guide[0]
    area = float(signed_areas(example.guide))
    is_anticlockwise = area > 0
    runs_leftward = chord.real < 0
    is_outside_right = is_anticlockwise if is_bowed(area, abs(chord)) else runs_leftward
    return example.mirror() if is_outside_right else example
