"""Narrowing a bold line where it would fill the white between itself and a line that it faces."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.envelopes import limit_slope
from ..geometry.vectors import JUST_OFF_ROUND, TINY, dot, norm
from ..parts import slice_into_parts
from ..strokes import UNLINED, Strokes
from .samples import Samples
from .survey import Survey

_BOLDER = 1.55 + JUST_OFF_ROUND  # times the drawn width, at each line's widest; plain ink swells less, harmlessly
_MOST_TAKEN = 0.2  # of the white between two lines as drawn, which the ink of each may take
_FACING = np.cos(np.radians(35.3))  # the way across must be so nearly square to both lines
_COMES_BACK = 1.4 + JUST_OFF_ROUND  # length along a line over the way across, as from one side of an o to the other
_SAMPLES_A_SIZE = 8  # the most, however fine the line
_STEEPEST = 0.08  # change of radius over length; a faster narrowing shows as a notch


def narrow_where_tight(results: Strokes, survey: Survey, sees_itself: bool) -> Strokes:
    """No line becomes narrower than it was drawn. Without `sees_itself`, a pattern's own turns don't narrow it."""
    drawn_radius = survey.lines.runs.mean(survey.lines.radius)
    widest = results.runs.max(results.radius)
    own_radius = drawn_radius[results.source]
    if widest.sum() <= _BOLDER * survey.lines.runs.max(survey.lines.radius)[results.source].sum():
        return results

    lines = survey.with_neighbours(results)
    source = np.append(results.source, np.arange(len(survey.drawn), len(survey.lines)))
    samples = Samples(lines, max(float(np.median(widest)), survey.size / _SAMPLES_A_SIZE))
    reach = float(np.quantile(2 * own_radius + (widest - own_radius) / _MOST_TAKEN, 0.95))
    allowed = _find_allowed_radii(samples, source, drawn_radius[source], reach, sees_itself)

    # The line keeps its own thicks and thins, and is narrowed as a whole by a factor that changes gently.
    factor = np.minimum(allowed / (samples.radius + TINY), 1)
    rise = _STEEPEST * samples.length / samples.runs.repeat(lines.runs.max(lines.radius) + TINY)
    factor = limit_slope(factor, rise, samples.runs, lines.closed, spread=1)
    runs = results.runs
    index = results.arc.distance / runs.repeat(samples.length[samples.runs.first[: len(results)]] + TINY) - 0.5
    first = runs.repeat(samples.runs.first[: len(results)])
    index = np.minimum(first + np.maximum(index, 0), runs.repeat(samples.runs.last[: len(results)]))
    return results.with_values(radius=results.radius * np.interp(index, np.arange(len(factor)), factor))


def _find_allowed_radii(
    samples: Samples, source: Ints, drawn_radius: Floats, reach: float, sees_itself: bool
) -> Floats:
    """Return (samples,). `source` and `drawn_radius` are (lines,)."""
    line = samples.line

    def are_apart(sample: Ints, other: Ints, distance: Floats) -> Bools:
        way = np.abs(samples.distance[sample] - samples.distance[other])
        comes_back = (line[sample] == line[other]) & (way > _COMES_BACK * distance + samples.spacing)
        return (source[line[sample]] != source[line[other]]) | (comes_back & sees_itself)

    pairs = samples.find_pairs(reach, are_apart)
    allowed = drawn_radius[line] + _MOST_TAKEN * pairs.horizon
    for part in slice_into_parts(len(pairs.sample)):
        sample, white = _measure_white(samples, pairs.sample[part], pairs.other[part], drawn_radius)
        np.minimum.at(allowed, sample, drawn_radius[line[sample]] + _MOST_TAKEN * white)
    return allowed


def _measure_white(samples: Samples, sample: Ints, other: Ints, drawn_radius: Floats) -> tuple[Ints, Floats]:
    """Return each `sample` (n,) that faces its `other` (n,), and the white between the two lines as drawn."""
    line = samples.line
    across = samples.centre[other] - samples.centre[sample]
    other_tangent = samples.tangent[other]
    half = samples.half_chord[other]
    across -= dot(across, other_tangent).clip(-half, half)[:, None] * other_tangent
    gap = norm(across)
    slant = np.maximum(np.abs(dot(across, samples.tangent[sample])), np.abs(dot(across, other_tangent)))
    white = gap - drawn_radius[line[sample]] - drawn_radius[line[other]]
    # Lines that all but touch as drawn are one line to the eye.
    counts = (slant < np.sqrt(1 - _FACING**2) * gap) & (white > drawn_radius[line[sample]] / 2)
    counts &= ~samples.lines.flags(UNLINED)[line[other]]
    return sample[counts], white[counts]
