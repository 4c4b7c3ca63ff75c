"""From an artist's strokes to a style."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Complex2D, Floats
from ...errors import StylizeError
from ...geometry.arc_length import ArcLength
from ...geometry.loops import loop_spans, signed_areas
from ...geometry.polyline import arc_lengths, never_falling, project, resample
from ...geometry.runs import Runs
from ...geometry.simplify import needed_points
from ...geometry.vectors import as_complex, as_vectors
from ...strokes import Strokes
from ..examples import MOST_MOTIFS, STEPS, Example, Style
from ..hmm.emissions import GESTURE, GuideSteps
from ..readings.outline import MOTIFS, halves_of
from ..readings.pattern import GESTURE_BLUR
from ..synthesis.segments import GuideSegments, segment_guides
from .grouping import Sample, flattened, gathered, with_guides
from .period import eased, guide_of, irregular_period, period_of

_FINEST = 0.006  # of a motif: smaller detail is dropped
_TANGLED = 25  # length of line over length of guide, past which there is no direction to learn


def learn(
    examples: Strokes, guides: Strokes | None = None, *, absolute: bool = False, reading: str = "pattern"
) -> Style:
    """Learn shape, pressure, opacity, pen speed and pen lifts. A row of short strokes is one example, made of marks.

    Each of `guides` stands for the examples nearest to it. An `absolute` pattern stays upright, where others turn
    with the line. `reading` is "pattern", "outline" or "shape".
    """
    reading = Style.declared()["reading"].check("reading", reading)
    samples, guide_lines = flattened(examples, guides)
    if reading != "pattern" and not (samples := [sample for sample in samples if sample.length]):
        raise StylizeError("There are only dots to learn from. Draw a whole outline or shape")
    if reading == "shape":
        return Style(examples=tuple(map(_shape, samples)), reading=reading)
    if reading == "outline":
        return Style(examples=tuple(half for sample in samples for half in _halves(sample)), reading=reading)
    guided = _guided(with_guides(samples, guide_lines) if guide_lines else gathered(samples))
    size = float(np.median([entry.motif for entry in guided]))
    learned = [example_of(entry.sample, entry.guide, size, entry.expected, absolute=absolute) for entry in guided]
    if all(_is_plain(example) for example in learned):
        raise StylizeError("The example is a plain line, with no wiggle or change of pressure to learn")
    learned = _with_gestures(learned, guided, size) if len(guide_lines) > 1 else learned
    return Style(examples=tuple(example if absolute else _outside_left(example) for example in learned), size=size)


@dataclass(frozen=True)
class _Guided:
    sample: Sample
    guide: Complex2D
    expected: Floats | None
    motif: float


def _guided(samples: list[Sample]) -> list[_Guided]:
    periods = [sample.period or period_of(sample.points, sample.channels["width"]) for sample in samples]
    irregular = periods.count(None) > len(periods) / 2
    if irregular:
        total = sum(sample.length for sample in samples)
        shared = max(
            float(np.median([irregular_period(sample.points) for sample in samples])), total / (0.5 * MOST_MOTIFS)
        )
        periods = [shared] * len(samples)
    guided = []
    for sample, period in zip(samples, periods, strict=True):
        period = min(period or irregular_period(sample.points), sample.length)
        guide, expected = guide_of(sample.points, period)
        travelled = arc_lengths(guide)[-1]
        if sample.length > _TANGLED * travelled or _is_tangle(guide):
            raise StylizeError("The example is a scribble that stays in one spot. Draw it travelling along a line")
        motif = travelled * period / sample.length
        if irregular and sample.guide is None:
            rough, (guide, matching) = guide, eased(guide, motif)
            expected = np.interp(expected, arc_lengths(rough), matching)
            motif *= 1.5  # easing leaves larger features in the detail
        if sample.guide is not None:
            legs = _as_seen(sample.guide, motif)
            guide = np.append(legs.position[0], legs.position[legs.step_end]) * motif
            expected = expected * arc_lengths(guide)[-1] / travelled
        guided.append(_Guided(sample, guide, expected, motif))
    return guided


def _is_tangle(guide: Complex2D) -> bool:
    """Whether it is far longer than the way round it. A circle is 6.3 times its radius, and a ragged island 10."""
    return bool(arc_lengths(guide)[-1] > 14 * np.abs(guide - guide.mean()).max())


def _as_seen(guide: Complex2D, motif: float) -> GuideSegments:
    """A drawn guide as the decoder would see it, in motifs."""
    local = as_vectors(guide / motif)
    return segment_guides(local, ArcLength(local, Runs.of([len(guide)]), np.zeros(1, bool)), GESTURE_BLUR, split=False)


def _with_gestures(examples: list[Example], guided: list[_Guided], size: float) -> list[Example]:
    """If the guides were drawn in different ways, each way calls up its own examples."""
    seen = (_as_seen(entry.sample.guide, size) for entry in guided if entry.sample.guide is not None)
    groups = [
        int(np.bincount(GESTURE.bin(GuideSteps(legs.steps, legs.movement, legs.wiggle * 0, legs.wiggle))).argmax())
        for legs in seen
    ]
    return (
        examples
        if len(set(groups)) == 1
        else [replace(example, group=group) for example, group in zip(examples, groups, strict=True)]
    )


def example_of(
    sample: Sample, guide: Complex2D, motif: float, expected: Floats | None = None, **settings: float
) -> Example:
    """In motifs, and with only the points and channels that matter."""
    points, guide = (sample.points - guide[0]) / motif, (guide - guide[0]) / motif
    if arc_lengths(guide)[-1] > MOST_MOTIFS:
        raise StylizeError(f"An example holds more than {MOST_MOTIFS} motifs, which is the limit. Use a shorter one")
    along = never_falling(project(points, guide, None if expected is None else expected / motif))
    channels = {name: values for name, values in sample.channels.items() if np.ptp(values) > 0.05}
    keep = points_to_keep(points, channels, sample.drawn, along)
    guide = guide[points_to_keep(guide, {}, np.ones(len(guide), bool), np.zeros(len(guide)), _FINEST / 8)]
    channels = {name: values[keep].round(3) for name, values in channels.items()}
    along = np.minimum(along[keep], arc_lengths(guide)[-1]).round(4)
    example = Example(
        points=points[keep].round(4), guide=guide.round(4), along=along, drawn=sample.drawn[keep], channels=channels
    )
    return example.changed(**settings)


def points_to_keep(
    points: Complex2D, channels: Mapping[str, Floats], drawn: Bools, along: Floats, finest: float = _FINEST
) -> Bools:
    """Those without which the line, its channels or its pen lifts would change by more than `finest` motifs."""
    ends = ~drawn | np.append(~drawn[1:], True)
    ends[0] = True
    columns = [points.real, points.imag, 0.1 * along, *(0.06 * values for values in channels.values())]
    return needed_points(np.column_stack(columns), ends, finest)


def _is_plain(example: Example) -> bool:
    return bool(example.reach < 0.012 and example.drawn.all() and not example.channels.keys() - {"pace"})


def _outside_left(example: Example) -> Example:
    """Patterns are stored with their outer side, or on a straight guide their upper side, on the left."""
    chord = example.guide[-1] - example.guide[0]
    area = float(signed_areas(example.guide))
    return example.mirrored() if (area > 0 if abs(area) > 0.06 * abs(chord) ** 2 else chord.real < 0) else example


def _as_line(sample: Sample) -> tuple[Floats, ArcLength]:
    local = as_vectors(sample.points)
    return local, ArcLength(local, Runs.of([len(local)]), np.zeros(1, bool))


def _halves(sample: Sample) -> list[Example]:
    """An outline's runs from base to tip, each `MOTIFS` long, against a guide too smooth to hold its lobes."""
    from scipy.ndimage import gaussian_filter1d

    local, arc = _as_line(sample)
    halves, examples = halves_of(local, arc, any_line=True), []
    for half in range(len(halves.line)):
        distance = halves.distances(np.array(half), np.linspace(0, 1, 1025))
        part = sample.read(arc.locate(np.zeros(len(distance), int), distance))
        mirrored_ends = np.pad(part.points, 1024, mode="reflect", reflect_type="odd")
        smooth = gaussian_filter1d(mirrored_ends, 85)[1024:-1024]
        guide = resample(smooth, MOTIFS * STEPS + 1)
        example = example_of(part, guide, arc_lengths(guide)[-1] / MOTIFS, arc_lengths(smooth))
        examples.append(example.mirrored() if signed_areas(guide) > 0 else example)
    return examples


def _shape(sample: Sample) -> Example:
    """A whole shape is its own guide. A closed one ends on its first point."""
    local, arc = _as_line(sample)
    spans = loop_spans(local, arc)
    ends = as_complex(arc.locate(np.zeros(2, int), np.append(spans.start, spans.stop)).read(local))
    inside = sample.points[(arc.distance > spans.start) & (arc.distance < spans.stop)]
    points = np.concatenate([ends[:1], inside, ends[:1] if spans.loops[0] else ends[1:]])
    points = (points - points[0]) / np.abs(points - points.mean()).max()
    points = points[points_to_keep(points, {}, np.ones(len(points), bool), np.zeros(len(points)), _FINEST / 2)].round(4)
    return Example(points=points, guide=points, along=arc_lengths(points).round(4), drawn=np.ones(len(points), bool))
