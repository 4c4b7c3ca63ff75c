"""A Grease Pencil layer as strokes of one colour each: its fills, lines and dots."""

from dataclasses import replace

import numpy as np
from mathutils import Color

from ...arrays import Bools, Floats, Ints
from ...formats.svg.document import SHAPE
from ...formats.svg.smil import PEN_TIMES
from ...formats.svg.stacks import ERASES, FILL_COLOUR, IS_OUTLINED, LINE_COLOUR, take_stretches
from ...geometry.runs import Runs
from ...geometry.vectors import TINY
from ...strokes import GROWTH, INK_AS_SWEPT, MITER_ANGLE, OPACITY, SHADES, TO_PEN, Strokes
from ..data.attribute_table import AttributeTable
from ..data.colourings import find_fill_leaders, tint
from ..data.conversion import to_strokes
from ..data.dots import measure_spacing
from ..data.materials import SOFTEST_POWER
from ..data.shading import are_shading
from ..schema import ID, LEARNED, LEARNED_GROWTH, TIME, TIME_END
from .svg_scene import Look, ShownLayer

_PEN_DATA = (MITER_ANGLE, TO_PEN, INK_AS_SWEPT)
_COLOUR = "colour"  # point data, (points, 4): the line's linear colour and alpha
_COLOUR_STEPS = 24  # from black to white; a line whose colour varies is cut into pieces this alike
_GAMMA = 2.2  # makes those steps about even to the eye
_OPAQUE = 0.95  # under this, the overlapping ends of a line's pieces would show as beads
_MERGED_DOTS = 1.0  # radii apart; closer dots look like a line, and are written as one


def paint_layer(layer: ShownLayer, looks: list[Look], is_plot: bool) -> Strokes:
    """Return its strokes in the world, in the order of painting, with the data that a `Sheet` needs.

    A line whose colour varies becomes many pieces, or in a plot takes its mean colour.
    """
    table = layer.table
    group = find_fill_leaders(table)
    slots = table.curve("material_index").clip(0, len(looks) - 1)[group]  # one material paints a whole fill
    strokes = _read_strokes(layer, looks, slots).with_stroke_data(**{SHAPE: group})
    line_colour = strokes.stroke_data[LINE_COLOUR]
    is_filled = strokes.stroke_data[FILL_COLOUR][group, 3] > 0
    is_lined = (line_colour[:, 3] > 0) & (strokes.runs.max(strokes.radius) > 0)
    line_erases = np.array([look.line_erases for look in looks])[slots]
    fill_erases = np.array([look.fill_erases for look in looks])[slots]
    fill_erases |= is_plot & are_shading(table)  # a pen can't draw the paper under shading
    dot_spacing = _find_dot_spacing(strokes, looks, slots)
    is_dotted = dot_spacing > _MERGED_DOTS * strokes.runs.mean(strokes.radius)
    is_blended = _vary_in_colour(strokes) & ~is_dotted & ~line_erases & (not is_plot)

    # A fill and its outlines are one shape if one paint serves them all.
    differs = (line_colour != line_colour[group]).any(axis=1) | (line_erases != fill_erases)
    is_apart = ~is_filled | np.isin(group, group[differs | is_dotted | is_blended | ~is_lined])
    fill_data = {
        LINE_COLOUR: line_colour * ~is_apart[:, None],
        FILL_COLOUR: strokes.stroke_data[FILL_COLOUR][group],
        ERASES: fill_erases,
        IS_OUTLINED: np.isin(group, group[is_lined & ~line_erases]) | _are_bordered(table),
    }
    fills = strokes.with_stroke_data(**fill_data).select(is_filled)
    lines = strokes.with_stroke_data(**{FILL_COLOUR: np.zeros((len(strokes), 4)), ERASES: line_erases})
    is_line = is_lined & is_apart
    parts = [fills, lines.select(is_line & ~is_dotted & ~is_blended)]
    if (which := is_line & is_blended).any():
        parts.append(_cut_by_colour(lines.select(which)))
    for slot in np.unique(slots[is_line & is_dotted]):
        which = is_line & is_dotted & (slots == slot)
        parts.append(_make_dots(lines.select(which), dot_spacing[which], looks[slot]))
    return _sort_into_shapes(Strokes.join(parts))


def _are_bordered(table: AttributeTable) -> Bools:
    """Return (strokes,): those that are no marks themselves, and whose original has become a border's marks."""
    is_mark = (table.curve(LEARNED) > 0) & ~are_shading(table)
    if not is_mark.any():
        return is_mark
    ids = table.pairs(ID)
    original = np.unique(ids, axis=0, return_inverse=True)[1].ravel()
    return ~is_mark & ids.any(axis=1) & np.isin(original, original[is_mark])


def _read_strokes(layer: ShownLayer, looks: list[Look], slots: Ints) -> Strokes:
    """With linear colours."""
    table = layer.table
    strokes = to_strokes(table, layer.space)
    runs = strokes.runs
    line_base = np.array([look.line for look in looks])[slots]
    line_base[:, 3] *= layer.paints.lined
    colour = tint(runs.repeat(line_base), strokes.point_data.get("vertex_color"))
    fill_colour = tint(np.array([look.fill for look in looks])[slots], table.curves.get("fill_color"))
    fill_colour[:, 3] *= table.curve("fill_opacity") * layer.paints.filled

    stroke_data = {
        PEN_TIMES: _read_pen_times(table),
        LINE_COLOUR: runs.mean(colour).astype(np.float32),  # rounded, so that equal colours have equal means
        FILL_COLOUR: fill_colour,
        SHADES: are_shading(table),
    }
    if LEARNED_GROWTH in table.curves:  # so that a strand keeps its even pace, and its motifs don't overtake it
        stroke_data[GROWTH] = table.curves[LEARNED_GROWTH]
    point_data = {OPACITY: strokes.point_data.get(OPACITY, np.ones(runs.total)).clip(0, 1), _COLOUR: colour}
    point_data |= {name: values for name, values in strokes.point_data.items() if name in _PEN_DATA}
    radius = np.nan_to_num(strokes.radius, posinf=0).clip(0) * runs.repeat(_find_solid_share(table.curve("softness")))
    return replace(strokes, radius=radius, point_data=point_data, stroke_data=stroke_data)


def _find_solid_share(softness: Floats) -> Floats:
    """Return (strokes,): the share of its radius at which a soft line has faded by half, and seems to end."""
    return 1 - 0.5 ** (1 / np.maximum(SOFTEST_POWER * softness, TINY))


def _read_pen_times(table: AttributeTable) -> Floats:
    """Return (strokes, 2): when each starts and ends, as the Draw On nodes read it. Zero where there is no time."""
    return np.column_stack([table.point(TIME)[table.runs.first], table.curve(TIME_END)]).astype(float)


def _colour_levels(strokes: Strokes) -> Floats:
    """Return (points, 3), in steps that can just be told apart."""
    return strokes.point_data[_COLOUR][:, :3].clip(0, 1) ** (1 / _GAMMA) * _COLOUR_STEPS


def _vary_in_colour(strokes: Strokes) -> Bools:
    """Return (strokes,): the opaque ones whose colour changes visibly along them."""
    runs = strokes.runs
    levels = _colour_levels(strokes)
    alpha = runs.mean(strokes.point_data[OPACITY] * strokes.point_data[_COLOUR][:, 3])
    return ((runs.max(levels) - runs.min(levels)).max(axis=1) > 1) & (alpha > _OPAQUE) & (strokes.arc.length > 0)


def _cut_by_colour(strokes: Strokes) -> Strokes:
    """Cut each line at even steps of the change in its colour."""
    arc, runs = strokes.arc, strokes.runs
    levels = _colour_levels(strokes)
    change = np.abs(levels[arc.following] - levels).max(axis=1)
    before = runs.sum_before(change)
    cuts = Runs.of((np.ceil(before + change) - np.ceil(before)).astype(int).clip(0))  # on each segment
    point = cuts.run_index
    fraction = (np.ceil(before[point]) + cuts.index_in_run - before[point]) / np.maximum(change[point], TINY)
    line = runs.run_index[point]
    start = arc.distance[point] + fraction.clip(0, 1) * arc.segment[point]
    start[np.diff(line, prepend=-1) != 0] = 0
    stop = np.where(np.diff(line, append=-1) != 0, arc.length[line], np.roll(start, -1))
    return _take_own_colours(take_stretches(strokes, line, start, stop))


def _take_own_colours(pieces: Strokes) -> Strokes:
    return pieces.with_stroke_data(**{LINE_COLOUR: pieces.runs.mean(pieces.point_data[_COLOUR])})


def _find_dot_spacing(strokes: Strokes, looks: list[Look], slots: Ints) -> Floats:
    """Return (strokes,): the mean distance between dots, or 0 for a line."""
    spacing = np.zeros(len(strokes))
    for slot, look in enumerate(looks):
        if look.dots:
            between = measure_spacing(look.dots, strokes.arc, strokes.runs.mean(strokes.radius))
            spacing[slots == slot] = between[slots == slot]
    return spacing


def _make_dots(strokes: Strokes, spacing: Floats, look: Look) -> Strokes:
    """Return a stroke of one point for each dot."""
    arc = strokes.arc
    distance: Floats
    if look.dots and look.dots[0] == "COUNT":
        dots = Runs.of(np.where(arc.segment > 0, max(int(look.dots[1]), 1), 1))
        line = dots.repeat(strokes.runs.run_index)
        distance = dots.repeat(arc.distance) + dots.index_in_run * dots.repeat(arc.segment / dots.counts)
    else:
        dots = Runs.of((arc.length / spacing).astype(int) + 1)
        line = dots.run_index
        distance = dots.repeat(spacing) * dots.index_in_run
    pieces = take_stretches(strokes, line, distance, distance)
    return _take_own_colours(pieces.keep_points(pieces.runs.index_in_run == 0))


def _sort_into_shapes(strokes: Strokes) -> Strokes:
    """Put each fill under its lines, number the shapes, and turn their colours to sRGB."""
    is_line = strokes.stroke_data[FILL_COLOUR][:, 3] == 0
    order = np.lexsort((strokes.source, is_line, strokes.stroke_data[SHAPE]))
    strokes, is_line = strokes.select(order), is_line[order]
    starts_shape = is_line | (np.diff(strokes.stroke_data[SHAPE], prepend=-1) != 0)
    colours = {name: _to_srgb(strokes.stroke_data[name]) for name in (LINE_COLOUR, FILL_COLOUR)}
    return strokes.with_values(**{_COLOUR: None}).with_stroke_data(**colours, **{SHAPE: starts_shape.cumsum() - 1})


def _to_srgb(colours: Floats) -> Floats:
    """Both are (n, 4), with alpha."""
    distinct, inverse = np.unique(colours[:, :3], axis=0, return_inverse=True)
    srgb = np.array([Color(rgb).from_scene_linear_to_srgb()[:] for rgb in distinct.tolist()]).reshape(-1, 3)
    return np.column_stack([srgb[inverse.ravel()], colours[:, 3]])
