"""Putting redrawn strokes in the place of a document's shapes."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np

from ...animation.schedule import UNSEEN
from ...arrays import Floats, Ints
from ...drawing import nibs
from ...geometry.ink_edges import MITER, SQUARE
from ...geometry.vectors import norm
from ...media import is_paper_white, weigh_plain_lines
from ...strokes import FILLED, IS_MARK, MEDIUM, OPACITY, SHADES, Strokes
from . import xml
from .cell_masks import PAINT_CELLS, uncover_cells
from .clock import Playback
from .colours import parse_colour
from .document import SHAPE, Document
from .hiding import clip_hidden, cut_hidden
from .kept_lines import reveal_kept_lines, with_kept_lines
from .marks import separate_marks
from .masking import add_mask
from .page_growth import grow_page, widen_filters
from .painting import Painting, paint_on, plan_paintings, with_centre_lines
from .plotting import prepare_plot
from .shapes import Shape, parse_opacity
from .smil import Animator
from .stroking import Stroking

_PAINT_ORDER = ("fill", "stroke", "markers")
_OPAQUE = 0.995  # any more would be written as 1.00
_DOT_LENGTH = 0.5  # radii; a shorter stroke appears at once, since rounding may leave it no length to dash
_MASK_WIDTH = 1.15  # times a stroke's widest, so that the mask's soft edge lies clear of the ink
_MASK_MARGIN = 3.0  # radii of the mask's line, by which its region reaches past the stroke's points


def write_svg_text(
    document: Document, strokes: Strokes, centre_lines: bool, timing: Playback | Sequence[Playback | None] | None
) -> str:
    """Put the strokes, sorted by their SHAPE, in the document, and return it as SVG.

    They are filled outlines, or with `centre_lines` lines of even width. `timing` is one for all, or one a shape.
    """
    if len(strokes):
        widen_filters(document, strokes)
        strokes = separate_marks(document, grow_page(document, strokes), with_elements=True)
        strokes = (cut_hidden if centre_lines else clip_hidden)(document, strokes)
        if timing and not isinstance(timing, Playback):
            timing = [timing[index] for index in document.find_originals(np.arange(len(document.shapes)))]
        if centre_lines:
            strokes = prepare_plot(document, strokes, is_animated=bool(timing))
    kept_timing = timing if isinstance(timing, Playback) and not centre_lines else None
    animator = None
    if len(strokes):
        playbacks = [timing] * len(document.shapes) if isinstance(timing, Playback) else timing
        animator, paintings = _animate(document, strokes, playbacks, kept_timing) if playbacks else (None, {})
        writer = _Writer(document.shapes, strokes, centre_lines, animator, paintings)
        shape_indices, starts = np.unique(strokes.stroke_data[SHAPE], return_index=True)
        document.clear_shapes(shape_indices)
        for index, members in zip(shape_indices, np.split(np.arange(len(strokes)), starts[1:]), strict=True):
            writer.add_strokes(document.shapes[index], members)
    elif kept_timing and document.kept_lines:
        animator = Animator(document.kept_lines, [kept_timing] * len(document.kept_shapes))
    if animator and kept_timing:
        reveal_kept_lines(document, animator)
    return document.serialize()


def _animate(
    document: Document, strokes: Strokes, playbacks: Sequence[Playback | None], kept_timing: Playback | None
) -> tuple[Animator, dict[int, Painting]]:
    shapes = document.shapes
    is_unseen = np.array([shape.paint["stroke"] == "none" for shape in shapes])[strokes.stroke_data[SHAPE]]
    is_unseen |= strokes.flags(SHADES) & strokes.flags(FILLED)  # what lies under shading
    is_unseen &= ~strokes.flags(IS_MARK)  # a border's bare fill has no line to come in with, and so takes its own turn
    paintings = plan_paintings(strokes, shapes, playbacks, is_unseen)
    lines = nibs.centre_lines(strokes).with_stroke_data(**{UNSEEN: is_unseen})
    lines = with_centre_lines(lines, paintings)
    lines = with_kept_lines(lines, document) if kept_timing else lines
    return Animator(lines, [*playbacks, *[kept_timing] * len(document.kept_shapes)]), paintings


class _Writer:
    """Makes elements of strokes, which it names by their index."""

    def __init__(
        self,
        shapes: Sequence[Shape],
        strokes: Strokes,
        centre_lines: bool,
        animator: Animator | None,
        paintings: dict[int, Painting],
    ) -> None:
        runs = strokes.runs
        self._paintings = paintings
        self._cells = strokes.stroke_data.get(PAINT_CELLS, np.zeros(len(strokes), object))
        self._shape_index = strokes.stroke_data[SHAPE]
        self._centre_lines = centre_lines
        self._animator = animator
        self._is_filled = strokes.stroke_data[FILLED]
        self._stroking = Stroking(strokes, shapes)
        self._pen_stroking = Stroking(nibs.centre_lines(strokes), shapes)
        self._lines = self._pen_stroking.format_lines(self._is_filled | centre_lines | (animator is not None))
        self._outlines = [] if centre_lines else self._stroking.format_outlines()
        self._medium_weight: Floats = np.ones(len(strokes))
        if MEDIUM in strokes.stroke_data and not centre_lines:
            self._medium_weight = weigh_plain_lines(strokes.stroke_data[MEDIUM])
        self._opacity = runs.mean(strokes.point_data.get(OPACITY, np.ones(runs.total))) * self._medium_weight
        self._is_dot = strokes.arc.length <= _DOT_LENGTH * runs.max(strokes.radius)
        self._mean_radius = runs.mean(strokes.radius)
        self._largest_radius = runs.max(strokes.radius)
        self._reach = runs.max(strokes.radius + norm(nibs.find_pen_positions(strokes) - strokes.positions))
        self._is_bare_fill = self._is_filled & (self._largest_radius == 0)

    def add_strokes(self, shape: Shape, members: Ints) -> None:
        """Put these strokes in its element, which has been cleared."""
        is_fill_on_top = _is_fill_on_top(shape.paint["paint-order"])
        if not is_fill_on_top:
            self._add_fill(shape, members)
        if shape.paint["stroke"] != "none":
            self._add_lines(shape, members[~self._is_bare_fill[members]])
        if is_fill_on_top:
            self._add_fill(shape, members)

    def _add_fill(self, shape: Shape, members: Ints) -> None:
        paint = shape.paint
        if data := "".join(self._lines[stroke] for stroke in members[self._is_filled[members]]):
            opacity = _pale_fill(shape, self._medium_weight[members].min())
            style = _fill_style(_spell_paint(shape, "fill"), opacity, paint["fill-rule"])
            fill = xml.add(shape.element, "path", d=data, style=style)
            if self._animator and self._animator.is_animated(members[0]):
                self._animate_fill(self._animator, shape, members, fill)

    def _animate_fill(self, animator: Animator, shape: Shape, members: Ints, fill: Element) -> None:
        if painting := self._paintings.get(self._shape_index[members[0]]):
            paint_on(fill, shape, painting, animator)
        elif cells := next(filter(None, self._cells[members]), None):
            uncover_cells(fill, shape, cells, animator, members[0])
        else:
            animator.fade(fill, members)

    def _add_lines(self, shape: Shape, members: Ints) -> None:
        if self._centre_lines:
            for stroke in members:
                self._add_centre_line(shape, stroke)
            return
        style = _fill_style(_spell_paint(shape, "stroke"), shape.paint["stroke-opacity"], "nonzero")
        is_one_coat = len(members) > 1 and self._is_one_coat(shape, members)
        for coat in [members] if is_one_coat else members[:, None]:
            ink = self._add_ink(shape, coat[0], "".join(self._outlines[stroke] for stroke in coat), style)
            if self._animator and self._animator.is_animated(coat[0]):
                self._add_reveal(self._animator, shape, coat, ink)

    def _is_one_coat(self, shape: Shape, members: Ints) -> bool:
        """Whether they should be one path, so that a gradient spans them all and their crossings are no darker."""
        is_plain = shape.paint["stroke-opacity"] == "1" and "(" not in shape.paint["stroke"]
        return not is_plain and self._opacity[members].min() >= _OPAQUE

    def _add_centre_line(self, shape: Shape, stroke: int) -> None:
        radius = self._mean_radius[stroke] / shape.scale
        style = _line_style(shape.paint["stroke"], shape.paint["stroke-opacity"], radius)
        ink = self._add_ink(shape, stroke, self._lines[stroke], style)
        if self._animator and self._animator.is_animated(stroke):
            self._animator.reveal(ink, stroke, self._stroking.line(stroke))

    def _add_reveal(self, animator: Animator, shape: Shape, coat: Ints, ink: Element) -> None:
        """Uncover the `ink` of some strokes. Only a stroked line can be dashed, so one in a mask does it for each."""
        if len(coat) > 1 or not self._is_dot[coat[0]]:
            lines = [self._pen_stroking.line(stroke) for stroke in coat]
            styles, margins = zip(*(self._style_mask_line(shape, stroke) for stroke in coat), strict=True)
            points = np.concatenate([line.points for line in lines])
            mask = add_mask(ink, shape.element, f"curve-stylize-{coat[0]}", points, max(margins))
            animate = animator.reveal if len(coat) > 1 else animator.dash  # alone, it is hidden with its ink
            for stroke, line, style in zip(coat, lines, styles, strict=True):
                animate(xml.add(mask, "path", d=self._lines[stroke], style=style), stroke, line)
        animator.show_when_begun(ink, coat)

    def _style_mask_line(self, shape: Shape, stroke: int) -> tuple[str, float]:
        """Return the style of a line that covers the stroke's ink, and how far that may reach from its points."""
        radius = _MASK_WIDTH * self._reach[stroke] / shape.scale
        cap = "square" if self._stroking.caps[stroke] == SQUARE else "round"
        join = "miter" if self._stroking.joins[stroke] == MITER else "round"
        style = _line_style("white", "1", radius, cap, join)
        margin = _MASK_MARGIN
        if join == "miter":
            limit = _MASK_WIDTH * self._stroking.miter_limits[stroke]
            style += f";stroke-miterlimit:{limit:.4g}"
            margin = max(margin, limit)
        return style, margin * radius

    def _add_ink(self, shape: Shape, stroke: int, data: str, style: str) -> Element:
        ink = xml.add(shape.element, "path", d=data, style=style)
        if self._opacity[stroke] < _OPAQUE:
            ink.set("opacity", f"{self._opacity[stroke]:.2f}")
        return ink


def _is_fill_on_top(paint_order: str) -> bool:
    """Parts that aren't named follow in their usual order. An invalid order is ignored."""
    named = paint_order.lower().split()
    if len(set(named)) < len(named) or not set(named) <= set(_PAINT_ORDER):
        return False
    order = [*named, *_PAINT_ORDER]
    return order.index("stroke") < order.index("fill")


def _pale_fill(shape: Shape, weight: float) -> str:
    """Return its `fill-opacity` in a medium of this weight. As in Blender, only a flat colour takes a medium."""
    opacity = shape.paint["fill-opacity"]
    colour = parse_colour(shape.paint["fill"]) if weight < 1 else None
    if colour is None or is_paper_white(colour):
        return opacity
    return f"{parse_opacity(opacity) * weight:.3g}"


def _spell_paint(shape: Shape, part: str) -> str:
    return "currentColor" if part in shape.current_parts else shape.paint[part]


def _fill_style(paint: str, opacity: str, rule: str) -> str:
    return f"fill:{paint};fill-opacity:{opacity};fill-rule:{rule};stroke:none"


def _line_style(paint: str, opacity: str, radius: float, cap: str = "round", join: str = "round") -> str:
    ends = f"stroke-linecap:{cap};stroke-linejoin:{join}"
    return f"fill:none;stroke:{paint};stroke-width:{2 * radius:.4g};{ends};stroke-opacity:{opacity}"
