"""The ways in which a picture of a pattern can be seen, ranked by the evidence for each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from ...arrays import Complex2D
from ...errors import StylizeError
from ..examples import Style
from .bands.assembly import make_style
from .bands.axes import Axis, find_curved_axes
from .bands.corners import find_cornered_axes
from .bands.picture import Picture, box_size
from .bands.sorting import (
    Sorted,
    sort_as_motif,
    sort_as_row,
    sort_as_rows,
    straight_axes,
)
from .bands.strand_sorting import sort_as_repeat, sort_as_strands
from .bands.strands import join_pieces
from .fills.learn import learn_fill
from .guided_bands import sort_along_guides
from .line_evidence import are_lines, measure_main_strokes
from .patterns import learn_pattern
from .period import find_period
from .samples import Sample

_LARGEST_ON_STEM = 0.5  # of the stem's extent
_LEAST_STEM_TURN = 1.0  # radians; a stem that turns less may only be waving
_CLOSE_FIT = 0.008  # of its length, from an arc
_FEWEST_REPEATS = 5.5  # round a doodle, such as a cloud, for it to be a pattern too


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
    if guides:
        found, is_line = sort_along_guides(picture, [picture.from_scene(guide) for guide in guides])
    else:
        found = _sort_freely(picture)
        is_line = are_lines(picture, measure_main_strokes(picture, samples), found)

    if is_line:  # any wiggle could be one long repeat, and any stitches a row of motifs
        found = {
            name: own._replace(is_evident=own.is_evident and name not in ("repeat", "row"))
            for name, own in found.items()
        }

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
    ranked = sorted([line, *borders], key=lambda interpretation: not interpretation.is_evident)
    if guides or upright:
        return ranked
    try:
        fill = learn_fill(picture)
    except StylizeError:
        return ranked
    as_fill = Interpretation("fill", fill.is_evident, lambda: (fill.style, []))
    return [as_fill, *ranked] if fill.is_evident else [*ranked, as_fill]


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
        cornered = find_cornered_axes(picture)
        round_corners = (sort_as_strands(join_pieces(picture, round_corners=True), axis) for axis in cornered)
        along_curves = (
            sort_as_strands(own, axis)
            for own in _with_pieces_joined(picture)
            for axis in (*_find_stem_axes(own), *axes)
        )
        found["strands"] = _first_evident(chain(round_corners, along_curves))
        found["rows"] = _first_evident(sort_as_rows(picture, axis) for axis in straight[::-1])
        found["row"] = _first_evident(sort_as_row(picture, axis) for axis in (*cornered, *axes))
    elif picture.marks[0].fill_group:  # it may be a ribbon
        axes = [*find_curved_axes(picture.all_ink), *straight_axes(picture)]
        found["strands"] = _first_evident(sort_as_strands(picture, axis) for axis in axes)
    found["repeat"] = sort_as_repeat(picture)
    found["motif"] = sort_as_motif(picture)
    return {name: own for name, own in found.items() if own}


def _find_stem_axes(picture: Picture) -> list[Axis]:
    """The curve of one smooth line that is far longer than the rest. The things on it would only distract."""
    *_, second, longest = sorted(picture.ink, key=box_size)
    if box_size(second) > _LARGEST_ON_STEM * box_size(longest):
        return []
    return [axis for axis in find_curved_axes(longest) if axis.closed or _is_bend(axis, longest)][:1]


def _is_bend(axis: Axis, stem: Complex2D) -> bool:
    """A stem that waves along a straight band is to keep its waves, but not its sag."""
    is_sag = axis.degree == 2 and axis.straighten(stem).imag.std() < _CLOSE_FIT * axis.length
    return bool(is_sag or (axis.degree <= 3 and axis.turning > _LEAST_STEM_TURN))


def _with_pieces_joined(picture: Picture) -> list[Picture]:
    joined = join_pieces(picture)
    return [joined, picture] if 1 < len(joined) < len(picture) else [picture]
