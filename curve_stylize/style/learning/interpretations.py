"""The ways in which a picture of a pattern can be seen, ranked by the evidence for each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Complex2D
from ...errors import StylizeError
from ...geometry.polyline import resample
from ..examples import Style
from .bands.assembly import Band, make_style
from .bands.axes import Axis, find_curved_axes
from .bands.lines import Course, is_plain_mark, measure_course
from .bands.motifs import Motif, find_motifs
from .bands.picture import Picture, box_centre, box_size
from .bands.sorting import (
    Sorted,
    sort_as_motif,
    sort_as_repeat,
    sort_as_row,
    sort_as_rows,
    sort_as_strands,
    straight_axes,
)
from .patterns import learn_pattern
from .period import find_period
from .samples import FEWEST_MARKS, Sample

_STRAY = 0.03  # of the ink; so little beside patterned lines is a tap of the pen
_MOST_MEASURED = 12  # of the longest strokes; enough to tell what the rest are
_LARGEST_ON_STEM = 0.5  # of the stem's extent
_LEAST_STEM_TURN = 1.0  # radians
_FEWEST_REPEATS = 5.5  # round a doodle, such as a cloud, for it to be a pattern too
_MOSTLY = 0.75  # of a row's strokes or motifs
_FEWEST_IN_FUR = 10  # plain marks that overlap along their row; fewer may be the sides of a shape
_LEAST_GUIDED_SPAN = 0.5  # of its guide, for a line that is an example by itself
_FARTHEST_GUIDE = 2.0  # in a band's heights from its middle; a guide that is farther off was drawn apart
_GUIDE_PROBES = 64  # along each guide, to find which is nearest to a stroke


@dataclass(frozen=True, eq=False)
class Interpretation:
    """One way to see a picture. Its style is learned when it is first asked for, which may raise."""

    seen_as: str
    is_evident: bool
    """Whether the picture speaks for it, and doesn't merely allow it"""
    learn: Callable[[], tuple[Style, list[Complex2D]]]
    loses_colours: bool = False

    @cached_property
    def _learned(self) -> tuple[Style, list[Complex2D]]:
        return self.learn()

    @property
    def style(self) -> Style:
        return self._learned[0]

    @property
    def guides(self) -> list[Complex2D]:
        """The plain lines that the picture stands for, in its plane and in the scene's units."""
        return self._learned[1]


def interpret(picture: Picture, samples: list[Sample], guides: list[Complex2D], upright: bool) -> list[Interpretation]:
    """Return those that the picture allows, the likeliest first. `samples` are its strokes, in the scene's units."""
    courses = _measure_main_strokes(picture, samples)
    if guides:
        found, is_line = _sort_along_guides(picture, [picture.from_scene(guide) for guide in guides])
    else:
        found = _sort_freely(picture)
        is_line = _is_line(picture, courses, found)

    def learn_line() -> tuple[Style, list[Complex2D]]:
        style, own_guides = learn_pattern(samples, guides, upright)
        if not (
            is_line or guides or _repeats_often(samples)
        ):  # a doodle, smoothed, is a guide on which anything would resemble it
            own_guides = [sort_as_motif(picture, straight_axes(picture)[0]).bands[0].guide]
        return replace(style, colouring=picture.line_colouring), own_guides

    def as_border(name: str, own: Sorted) -> Interpretation:
        guides = [band.guide for band in own.bands]
        return Interpretation(name, own.is_evident, lambda: (make_style(own.bands, upright), guides))

    line = Interpretation("line", is_line, learn_line, loses_colours=not picture.is_one_pen)
    borders = [as_border(name, own) for name, own in found.items()]
    return sorted([line, *borders], key=lambda interpretation: not interpretation.is_evident)


def _repeats_often(samples: list[Sample]) -> bool:
    longest = max(samples, key=lambda sample: sample.length)
    period = find_period(longest.points, longest.channels["width"])
    return period is not None and longest.length > _FEWEST_REPEATS * period


def _first_evident(attempts: Iterable[Sorted | None]) -> Sorted | None:
    """Or else the last that could be made at all, which is along the plainest axis."""
    made = None
    for attempt in attempts:
        if attempt and attempt.is_evident:
            return attempt
        made = attempt or made
    return made


def _sort_freely(picture: Picture) -> dict[str, Sorted]:
    """In the order in which they are preferred, where the picture speaks for several."""
    found: dict[str, Sorted | None] = {}
    if len(picture) > 1:
        straight = straight_axes(picture)
        axes = [*find_curved_axes(picture.all_ink), *straight]
        stem_axes = [*_find_stem_axes(picture), *axes]
        found["strands"] = _first_evident(sort_as_strands(picture, axis) for axis in stem_axes)
        found["rows"] = _first_evident(sort_as_rows(picture, axis) for axis in straight[::-1])
        found["row"] = _first_evident(sort_as_row(picture, axis) for axis in axes)
    found["repeat"] = sort_as_repeat(picture)
    found["motif"] = sort_as_motif(picture)
    return {name: own for name, own in found.items() if own}


def _find_stem_axes(picture: Picture) -> list[Axis]:
    """The curves of one smooth line that is far longer than the rest, from which the things on it would only distract."""
    *_, second, longest = sorted(picture.ink, key=box_size)
    if box_size(second) > _LARGEST_ON_STEM * box_size(longest):
        return []
    # A stem that waves along a straight band is to keep its waves.
    return [
        axis
        for axis in find_curved_axes(longest)
        if axis.closed or (axis.turning > _LEAST_STEM_TURN and axis.degree <= 3)
    ][:1]


def _measure_main_strokes(picture: Picture, samples: list[Sample]) -> list[Course]:
    """Of the longest strokes, leaving out stray taps."""
    lengths = np.array([sample.length for sample in samples])
    longest_first = np.argsort(-lengths, kind="stable")[:_MOST_MEASURED]
    main = [index for index in longest_first if lengths[index] > _STRAY * lengths.max()]
    return [
        measure_course(picture.from_scene(samples[index].points), samples[index].channels["width"]) for index in main
    ]


def _is_line(picture: Picture, courses: list[Course], found: dict[str, Sorted]) -> bool:
    evident = {name: own for name, own in found.items() if own.is_evident}
    if "strands" in evident:
        return False
    if _are_plain_marks(picture, evident.get("row")):
        return True
    if not courses or (any(mark.fill_group for mark in picture.marks) and not courses[0].is_long_pattern):
        return False
    if len(courses) == 1:
        return courses[0].is_patterned or courses[0].is_flat
    lengths = [course.length for course in courses]
    are_long = np.average([course.is_long_pattern for course in courses], weights=lengths) >= _MOSTLY
    are_patterned = np.average([course.is_patterned for course in courses], weights=lengths) >= _MOSTLY
    return bool(are_patterned) and not _is_level_row(evident.get("row"), FEWEST_MARKS if are_long else 3)


def _is_level_row(row: Sorted | None, fewest: int) -> bool:
    """Whether its motifs follow one another, and aren't lines that lie one under another."""
    if row is None or len(row.bands[0].motifs) < fewest:
        return False
    return bool(np.median([motif.width / (motif.height or 1) for motif in row.bands[0].motifs]) > 0.5)


def _are_plain_marks(picture: Picture, row: Sorted | None) -> bool:
    """Whether it is stitches, hatching or fur: dashes of one pen that don't make up shapes."""
    if len(picture) < FEWEST_MARKS or not picture.is_one_pen:
        return False
    if np.mean([is_plain_mark(ink) for ink in picture.ink]) < _MOSTLY + 0.15:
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
    is_slender = np.ptp(ink.real) > 3 * max(np.ptp(ink.imag), np.abs(chords).max())
    return bool(len(picture) >= _FEWEST_IN_FUR and is_slender and agreement > 0.5)


def _sort_along_guides(picture: Picture, guides: list[Complex2D]) -> tuple[dict[str, Sorted], bool]:
    """Return the ways to sort it, and whether it is rather lines. Each guide has the strokes that are nearest to it."""
    probes = np.array([resample(guide, _GUIDE_PROBES) for guide in guides])
    nearest = np.array([np.abs(probes - box_centre(ink)).min(axis=1).argmin() for ink in picture.ink])
    groups = [(picture.select(np.flatnonzero(nearest == own).tolist()), guides[own]) for own in np.unique(nearest)]
    each = [_sort_along_guide(part, guide) for part, guide in groups]
    pair_off = len(picture) == len(guides) and all(map(_can_be_line, picture.ink, guides))
    is_line = pair_off or all(own_is_line for _found, own_is_line in each)
    if len(each) == 1:
        return each[0][0], is_line
    best = [next(own for own in found.values() if own.is_evident) for found, _is_line in each]
    bands = [band for own in best for band in own.bands]
    if not any(band.strands for band in bands):
        return {"rows": Sorted(bands, True)}, is_line
    if not is_line:
        raise StylizeError("A border with lines that run through it can have only one guide. Learn one at a time")
    return {}, is_line


def _can_be_line(ink: Complex2D, guide: Complex2D) -> bool:
    is_ring = abs(guide[-1] - guide[0]) < _LEAST_GUIDED_SPAN * box_size(guide)
    is_long = box_size(ink) > _LEAST_GUIDED_SPAN * box_size(guide)
    return is_long and (is_ring or abs(ink[-1] - ink[0]) > _LEAST_GUIDED_SPAN * abs(guide[-1] - guide[0]))


def _sort_along_guide(picture: Picture, guide: Complex2D) -> tuple[dict[str, Sorted], bool]:
    """The artist has said that it is a band, so it needs no other evidence."""
    axis = Axis.along(guide, closed=bool(guide[0] == guide[-1]))
    strands, row = sort_as_strands(picture, axis), sort_as_row(picture, axis)
    has_strands = strands is not None and len(picture) > 1 and (strands.is_evident or bool(strands.bands[0].motifs))
    has_strands = has_strands and strands is not None and (strands.is_evident or len(strands.bands[0].motifs) > 1)
    found = {
        "strands": strands and strands._replace(is_evident=has_strands),
        "row": row and row._replace(is_evident=True),
        "motif": sort_as_motif(picture, axis),
    }
    on_guide = {name: Sorted([_keep_level(own.bands[0])], own.is_evident) for name, own in found.items() if own}
    are_lines = all(_can_be_line(ink, guide) for ink in picture.ink)
    are_marks = picture.is_one_pen and len(picture) > 1 and _are_single_marks(picture, axis)
    return on_guide, not has_strands and (are_lines or are_marks or _are_plain_marks(picture, row))


def _are_single_marks(picture: Picture, axis: Axis) -> bool:
    strokes = [Motif((index,), axis.straighten_line(ink)) for index, ink in enumerate(picture.ink)]
    return all(map(is_plain_mark, picture.ink)) and len(find_motifs(strokes)) == len(picture)


def _keep_level(band: Band) -> Band:
    """A band stays where it was drawn beside its guide, unless the guide was drawn well apart."""
    height = np.ptp(band.axis.straighten(band.picture.all_ink).imag)
    return band if abs(band.level) > _FARTHEST_GUIDE * height else replace(band, level=0.0)
