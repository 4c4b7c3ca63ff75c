"""Learning lines that are used whole, and not repeated: outlines and shapes."""

import numpy as np

from ...arrays import Complex2D
from ...geometry.loops import find_loop_spans, signed_areas
from ...geometry.polyline import arc_lengths, resample
from ...geometry.vectors import as_complex
from ..examples import STEPS, Example
from ..readings.outline import MOTIFS_A_HALF, find_halves
from .guides import smooth_keeping_ends
from .samples import Sample, measure_line
from .simplification import FINEST_DETAIL, make_example, simplify_curve

_HALF_EDGES = 1024  # into which half an outline is cut; fine enough for the teeth of a leaf
_LOBE_BLUR = 85  # the Gaussian's deviation in those edges: a twelfth of the half, which smooths its lobes away
_SHAPE_TOLERANCE = FINEST_DETAIL / 2  # of the shape's radius; finer than a pattern's, as a shape is drawn larger


def learn_halves(sample: Sample) -> list[Example]:
    """Return an outline's runs from base to tip, each `MOTIFS_A_HALF` long, and with its outside on the left."""
    local, arc = measure_line(sample.points)
    halves = find_halves(local, arc, any_line=True)
    progress = np.linspace(0, 1, _HALF_EDGES + 1)
    examples = []
    for half in range(len(halves.line)):
        distance = halves.distances(np.array(half), progress)
        places = arc.locate(np.zeros(len(distance), int), distance)
        examples.append(_learn_half(sample.read(places)))
    return examples


def _learn_half(half: Sample) -> Example:
    smooth = smooth_keeping_ends(half.points, _LOBE_BLUR, margin=_HALF_EDGES)
    guide = resample(smooth, MOTIFS_A_HALF * STEPS + 1)
    motif = arc_lengths(guide)[-1] / MOTIFS_A_HALF
    example = make_example(half, guide, motif, expected=arc_lengths(smooth))
    is_anticlockwise = signed_areas(guide) > 0
    return example.mirror() if is_anticlockwise else example


def learn_shape(sample: Sample) -> Example:
    """Return a shape of radius 1 that is its own guide. A closed one ends on its first point."""
    points = _close_if_loop(sample.points)
    radius = np.abs(points - points.mean()).max()
    points = simplify_curve((points - points[0]) / radius, _SHAPE_TOLERANCE).round(4)
    return Example(points=points, guide=points, along=arc_lengths(points).round(4), drawn=np.ones(len(points), bool))


def _close_if_loop(points: Complex2D) -> Complex2D:
    """Trim the overshoot of a line (n,) that was meant to be closed, and end it on its first point."""
    local, arc = measure_line(points)
    spans = find_loop_spans(local, arc)
    ends = arc.locate(np.zeros(2, int), np.append(spans.start, spans.stop))
    first, last = as_complex(ends.read(local))
    if spans.loops[0]:
        last = first
    between = points[(arc.distance > spans.start) & (arc.distance < spans.stop)]
    return np.concatenate([[first], between, [last]])
