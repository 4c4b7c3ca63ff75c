"""The plain line under a result that has no stored original to go by: its positions less their offsets.

That is so for an in-between, for strokes that were joined or subdivided, and where the block is gone.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.projection import project_on_lines
from ...geometry.runs import Runs
from ...geometry.simplify import find_needed_points
from ...geometry.smoothing import smooth_along
from ...geometry.vectors import norm
from ...strokes import TO_PEN
from ..data.attribute_table import AttributeTable
from ..schema import ALONG, LEARNED, MARK, MARK_COUNT, OFFSET, TRACKING, WIDTH_GAIN
from .differences import visible_values
from .patches import find_patches
from .recovered import Original
from .snapshots import as_poly_strokes, lines_of
from .stretches import Stretch, find_stretches, separation, spans_now
from .tracking import ANGLE_SHIFTS, GAINS, LEAST_GAIN, are_rings, fractions_of, is_paint, unwrap_fractions, without_gain
from .unfilled import leading_mark

_MUCH_SMOOTHER = 0.3  # turned offsets are believed only if they leave so small a fraction of the roughness
_TALLEST = 3.0  # times the stroke's own detail; a pattern on one side of its line has offsets of about twice that
_NIB_DETOUR = 12  # points; about as many as a flat nib's ink spends on a corner
_SIMILAR_GAIN = 0.2  # a logarithm; a blend that has lost no more of its gain is at most a fifth too wide
_POINTS_A_MOTIF = 24  # about; the plain line is taken to be smooth over so many
_LEAP = 3.0  # times the length of line between two marks; if they lie farther apart, they are not of one line
_WEAKEST = 1e-3  # of the strongest; a direction in which the offsets vary less is left out of the fit
_CLOSING_STEPS = 1.5  # longest segments; ends that lie nearer to each other are those of a ring
_CLOSING_FRACTION = 1 / 8  # of the length: the same, so that a line of few points isn't taken for one
_FEWEST_POINTS = 4  # a line with no more has none to spare


def unravel(result: AttributeTable) -> list[Original]:
    """For the strokes that were made of one original."""
    marks = _without_style(as_poly_strokes(lines_of(result)))
    if len(marks) == 1 and marks.pairs(MARK)[0, MARK_COUNT] <= 1:
        return [Original(_simplify(marks), 0)]
    along = unwrap_fractions(marks, marks.runs.counts > 2)
    spans = spans_now(marks, along, is_ring=False)
    length = _line_length(marks, along)
    beside = norm(marks.points.get(OFFSET, np.zeros((1, 3)))).max() + 2 * marks.point("radius").max()

    def are_torn(one: int, other: int) -> bool:
        distance, gap = separation(marks, along, marks.points["position"].astype(float), one, other)
        return bool(distance > beside + _LEAP * gap * length)

    def join(chosen: Ints) -> list[Original]:
        """Return the lines under these marks. Marks that their line doesn't pass get lines of their own."""
        lines = []
        for found in find_stretches(spans[chosen], False, lambda one, other: are_torn(chosen[one], chosen[other])):
            stretch = replace(found, marks=chosen[found.marks])
            line = _join_marks(marks, along, spans, stretch)
            is_stray = _measure_misses(marks.select(stretch.marks), line.stroke) > beside
            if is_stray.any() and not is_stray.all():
                lines += join(stretch.marks[~is_stray]) + join(stretch.marks[is_stray])
            else:
                lines.append(line)
        return lines

    return join(np.arange(len(marks)))


def _measure_misses(marks: AttributeTable, line: AttributeTable) -> Floats:
    """Return (marks,): how far each one's middle lies from the line.

    Interpolate pairs strokes by their order, so it can take a border's motifs far from the stem that they were on.
    """
    middles = marks.points["position"][(marks.runs.first + marks.runs.last) // 2].astype(float)
    _, nearest = project_on_lines(line.points["position"].astype(float), line.arc, np.zeros(len(marks), int), middles)
    return norm(nearest - middles)


def _line_length(marks: AttributeTable, along: Floats) -> float:
    """Of the whole line, to judge by the parts that the marks cover."""
    covered = (marks.runs.max(along) - marks.runs.min(along)).sum()
    return float(marks.arc.length.sum() / covered) if covered > 0 else np.inf


def _without_style(marks: AttributeTable) -> AttributeTable:
    columns = {name: without_gain(marks, name) for name in GAINS if name in marks.points}
    if "radius" in columns:
        columns["radius"] = _drop_false_gains(marks, columns["radius"])
    if "radius" in columns and TO_PEN in marks.points:
        columns["radius"] = _even_out_ink(marks, columns["radius"])
    if "radius" in columns and marks.curve(LEARNED).any():
        columns["radius"] = _even_out_border(marks, columns["radius"])
    for name, kept_in in ANGLE_SHIFTS.items():
        if kept_in in marks.points:
            columns[name] = marks.point(name) - marks.points[kept_in]
    if OFFSET in marks.points and marks.points[OFFSET].any():
        columns["position"] = marks.points["position"] - _turned_offsets(marks)
        marks = marks.without("delta_time")  # the times are those of drawing the pattern
    return marks.with_points(**{name: values.astype(np.float32) for name, values in columns.items()})


def _drop_false_gains(marks: AttributeTable, radius: Floats) -> Floats:
    """Return (points,). A blend of a line and a bare fill has the fill's vast loss of width, which is ignored."""
    shown = marks.point("radius")
    is_false = (shown > 0) & (radius * LEAST_GAIN > shown.max())
    return np.where(is_false, shown, radius)


def _even_out_ink(marks: AttributeTable, radius: Floats) -> Floats:
    """Return (points,). A blend of a flat nib's wide and fine points is too wide, so the least nearby is true."""
    runs = marks.runs
    nearby = runs.shift(np.arange(runs.total)[:, None], np.arange(-_NIB_DETOUR, _NIB_DETOUR + 1), marks.arc.closed)
    is_swept = runs.repeat(runs.max(norm(marks.points[TO_PEN])) > 0)
    return np.where(is_swept, radius[nearby].min(axis=1), radius)


def _even_out_border(marks: AttributeTable, radius: Floats) -> Floats:
    """Return (points,). A blend of a mark that has a line and one that has none is far too wide.

    Blender blends their widths, but the logarithms of their gains. The marks with the most gain are not such blends.
    """
    gain = marks.runs.max(marks.point(WIDTH_GAIN))
    is_believed = marks.runs.repeat(gain >= gain.max() - _SIMILAR_GAIN)
    return np.minimum(radius, radius[is_believed].max())


def _turned_offsets(marks: AttributeTable) -> Floats:
    """Offsets don't turn or scale with their stroke. The map that they missed is the one that leaves a smooth line."""
    offsets = marks.points[OFFSET].astype(float)
    if len(offsets) < _POINTS_A_MOTIF:
        return offsets
    along = marks.point(ALONG).astype(float)
    order = np.argsort(along, kind="stable")
    reach = _POINTS_A_MOTIF * np.ptp(along) / len(along)
    both = np.hstack([marks.points["position"], offsets])
    detail = both - smooth_along(along, along[order], both[order], reach)
    bends, offset_bends = np.hsplit(detail, 2)
    rough = bends - offset_bends
    correction = np.linalg.lstsq(offset_bends, rough, rcond=_WEAKEST)[0]
    left = np.linalg.norm(rough - offset_bends @ correction)
    is_better = left < _MUCH_SMOOTHER * min(np.linalg.norm(rough), np.linalg.norm(bends))
    turned = offsets + offsets @ correction
    # Tiny offsets could be blown up to mimic the line's own shape.
    is_the_pattern = np.linalg.norm(turned) < _TALLEST * np.linalg.norm(bends)
    return turned if is_better and is_the_pattern else offsets


def _join_marks(marks: AttributeTable, along: Floats, spans: Floats, stretch: Stretch) -> Original:
    """One line through several marks. Where they go over the same part, the first is taken."""
    chosen = marks.select(stretch.marks)
    rows = []
    reached = -np.inf
    for mark in stretch.marks:
        own = np.arange(marks.runs.first[mark], marks.runs.last[mark] + 1)
        fractions = along[own] - np.round(along[own].mean() - spans[mark].mean())
        order = np.argsort(fractions, kind="stable")
        rows.append(own[order][fractions[order] > reached])
        reached = max(reached, fractions.max())
    index = np.concatenate(rows)
    points = {name: values[index] for name, values in marks.without("delta_time").points.items()}
    line = replace(marks.select(stretch.marks[:1]), runs=Runs.of([len(index)]), points=points)

    widest_gap = min(_CLOSING_STEPS * line.arc.segment.max(), _CLOSING_FRACTION * line.arc.length[0])
    ends_meet = norm(points["position"][0] - points["position"][-1]) <= widest_gap
    closed = bool(are_rings(marks, along)[stretch.marks].any() or (stretch.is_whole and ends_meet))
    line = line.with_curves(cyclic=np.array([closed]))
    taken = Runs.of([len(row) for row in rows])
    middles = np.interp((taken.first + taken.last) / 2, np.arange(len(index)), fractions_of(line))
    return Original(_simplify(line), leading_mark(marks, stretch.marks), find_patches(chosen, middles))


def _simplify(line: AttributeTable) -> AttributeTable:
    """Less the many points that only the pattern needed."""
    has_pattern = OFFSET in line.points
    line = line.drop(TRACKING)
    if not has_pattern or line.runs.total <= _FEWEST_POINTS:
        return line
    ends = np.zeros(line.runs.total, bool)
    ends[[0, -1]] = True
    names = [name for name in line.points if is_paint(name) or name in GAINS]
    return line.keep_points(find_needed_points(visible_values(line, names), ends, 1.0))
