"""Whether a picture is wiggly lines or plain marks, which the pattern learner does better than a border would."""

import numpy as np

from .bands.axes import Axis, find_curved_axes
from .bands.lines import Course, is_plain_mark, measure_course
from .bands.motifs import Motif, split_lanes
from .bands.picture import Picture, box_size
from .bands.sorting import (
    Sorted,
    straight_axes,
)
from .samples import FEWEST_MARKS, Sample

_STRAY = 0.03  # of the ink; so little beside patterned lines is a tap of the pen
_MOST_MEASURED = 12  # of the longest strokes; enough to tell what the rest are
_NEARLY_ALL = 0.9
_MOSTLY = 0.75  # of a row's strokes or motifs
_FEWEST_IN_FUR = 10  # plain marks that overlap along their row; fewer may be the sides of a shape
_STRAIGHT_FUR, _CURVED_FUR = 3, 9  # length over height; the outline of any sketch is a bent band of short marks


def measure_main_strokes(picture: Picture, samples: list[Sample]) -> list[Course]:
    """Of the longest strokes, leaving out stray taps."""
    lengths = np.array([sample.length for sample in samples])
    longest_first = np.argsort(-lengths, kind="stable")[:_MOST_MEASURED]
    main = [index for index in longest_first if lengths[index] > _STRAY * lengths.max()]
    return [
        measure_course(picture.from_scene(samples[index].points), samples[index].channels["width"]) for index in main
    ]


def are_lines(picture: Picture, courses: list[Course], found: dict[str, Sorted]) -> bool:
    evident = {name: own for name, own in found.items() if own.is_evident}
    if "strands" in evident:
        return False
    if are_plain_marks(picture, evident.get("row")):
        return True
    if not courses or (any(mark.fill_group for mark in picture.marks) and not courses[0].is_long_pattern):
        return False
    if len(courses) == 1:
        return courses[0].is_patterned or courses[0].is_flat
    lengths = [course.length for course in courses]
    are_long = np.average([course.is_long_pattern for course in courses], weights=lengths) >= _MOSTLY
    share = np.average([course.is_patterned for course in courses], weights=lengths)
    if share > 1 - _MOSTLY and _lie_apart(picture):
        return True
    are_patterned = are_long or share > 1 - _STRAY
    return bool(are_patterned) and not _is_level_row(evident.get("row"), FEWEST_MARKS if are_long else 3)


def _lie_apart(picture: Picture) -> bool:
    """Whether it is lines that each run their own way, one under another, and so make no shape together."""
    strokes = [Motif((index,), ink) for index, ink in enumerate(picture.ink)]
    do_travel = all(abs(ink[-1] - ink[0]) > box_size(ink) / 2 for ink in picture.ink)
    return do_travel and len(split_lanes(strokes)) == len(picture)


def _is_level_row(row: Sorted | None, fewest: int) -> bool:
    """Whether its motifs follow one another, and aren't lines that lie one under another."""
    if row is None or len(row.bands[0].motifs) < fewest:
        return False
    return bool(np.median([motif.width / (motif.height or 1) for motif in row.bands[0].motifs]) > 0.5)


def are_plain_marks(picture: Picture, row: Sorted | None) -> bool:
    """Whether it is stitches, hatching or fur: dashes of one pen that don't make up shapes."""
    if len(picture) < FEWEST_MARKS or not picture.is_one_pen:
        return False
    if np.mean([is_plain_mark(ink) for ink in picture.ink]) < _NEARLY_ALL:
        return False
    motifs = row.bands[0].motifs if row else []
    if motifs and len(motifs) >= _MOSTLY * len(picture):
        return True
    return any(_is_fur(picture, axis) for axis in (*straight_axes(picture), *find_curved_axes(picture.all_ink)))


def _is_fur(picture: Picture, axis: Axis) -> bool:
    """Many short marks that lean one way along a slender band."""
    flat = [axis.straighten_line(ink) for ink in picture.ink]
    chords = np.array([ink[-1] - ink[0] for ink in flat])
    agreement = abs((chords**2).sum()) / ((np.abs(chords) ** 2).sum() or 1)  # squaring makes opposite directions agree
    ink = np.concatenate(flat)
    slenderness = _STRAIGHT_FUR if axis.is_straight else _CURVED_FUR
    is_slender = np.ptp(ink.real) > slenderness * max(np.ptp(ink.imag), np.abs(chords).max())
    return bool(len(picture) >= _FEWEST_IN_FUR and is_slender and agreement > 0.5)
