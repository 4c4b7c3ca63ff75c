"""A border as strokes to edit, and the border that they make afterwards."""

from dataclasses import replace

import numpy as np

from ...arrays import Complex2D
from ...colouring import Colouring
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_complex
from ...strokes import COLOURING, FILL_GROUP, FILLED, OPACITY, UNLINED, Strokes
from ..borders import Border, Mark
from ..examples import Style
from .bands.assembly import simplify_marks
from .bands.picture import box_centre, is_ink, read_colourings, read_fill_groups
from .bands.strands import common_span, splice_strand
from .editing import DRAWN_MOTIF, LINE_RADIUS, SOURCE, Sources, style_number
from .learn import learn
from .samples import flatten

_UNCHANGED = 1e-3  # well above the rounding of Blender's single floats, and far below what can be seen
_FARTHEST_MOVE = 0.35  # tiles; a motif that has moved farther along the band needs new cuts
_WIDEST_ADDITION = 1.2  # tiles; a wider new stroke is no detail of one motif
_SPLICE_SLACK = 0.02  # tiles, by which a strand's splice may leave its cut


def relearn_border(style: Style, examples: Strokes, guides: Strokes | None) -> Style:
    """Touching up keeps the tiles and the motifs. After a larger change the picture is read anew."""
    assert style.border
    flatten(examples, guides)  # which refuses what can't be learned from
    if border := _touch_up(style, style.border, examples, guides):
        return replace(style, border=border)
    is_one_repeat = len(style.border.widths) == 1 and len(style.border.strands) == 1 == len(examples)
    anew = learn(examples, None if is_one_repeat else guides)
    if anew.border is None:
        return replace(anew, upward=style.upward)
    return replace(anew, border=replace(anew.border, upright=style.border.upright), upward=style.upward)


def _touch_up(style: Style, old: Border, strokes: Strokes, guides: Strokes | None) -> Border | None:
    if SOURCE not in strokes.point_data:
        return None
    strokes = _open_ribbons(style, old, _undo_bridges(style, old, strokes))
    sources = Sources(*strokes.point_data[SOURCE].T)
    is_own = strokes.runs.min(sources.style.round() == style_number(style))
    numbers = np.where(is_own, sources.example[strokes.runs.first].round(), -1).astype(int)
    origins = [old.marks[number] if 0 <= number < len(old.marks) else None for number in numbers]
    if not any(origins):
        return None
    everything = strokes.positions if guides is None else np.concatenate([strokes.positions, guides.positions])
    lines = strokes.runs.split(as_complex(strokes.positions @ axes_facing(drawing_normal(everything)).T))
    before = [
        np.interp(index, np.arange(len(origin.points)), origin.points)
        for origin, index in zip(origins, strokes.runs.split(sources.point), strict=True)
        if origin
    ]
    scale, shift = _find_placement(before, [line for line, origin in zip(lines, origins, strict=True) if origin])
    drawn = _read_marks(old, strokes, [(line - shift) / scale for line in lines], abs(scale))

    marks = []
    for mark, origin in zip(drawn, origins, strict=True):
        marks.append(_update_mark(old, origin, mark) if origin else _adopt_mark(old, mark))
    kept = [mark for mark in marks if mark]
    if len(kept) < len(marks) or _list_parts(kept) != _list_parts(list(old.marks), kept):
        return None
    fills = [mark.fill_group for mark in kept if mark.fill_group and mark.splices is not None]
    return replace(old, marks=tuple(kept)) if all(fills.count(group) == 2 for group in fills) else None


def _undo_bridges(style: Style, old: Border, strokes: Strokes) -> Strokes:
    """Blender 4.5 fills a shape with holes by one more stroke, round them all. Give the outlines their fill back."""
    sources = Sources(*strokes.point_data[SOURCE].T)
    number = np.where(sources.style.round() == style_number(style), sources.example.round(), -1).astype(int)
    lowest, highest = strokes.runs.min(number), strokes.runs.max(number)
    data = {name: values.copy() for name, values in strokes.stroke_data.items()}
    is_bridged = strokes.flags(UNLINED) & (lowest >= 0) & (lowest < highest) & (highest < len(old.marks))
    for stroke in np.flatnonzero(is_bridged):
        rings = np.unique(strokes.runs.split(number)[stroke])
        outlines = np.flatnonzero((lowest == highest) & np.isin(lowest, rings))
        fill = data[COLOURING][stroke]
        is_bridged[stroke] = len(outlines) == len(rings) and data[COLOURING][[stroke, *outlines]].all()
        for outline in outlines if is_bridged[stroke] else ():
            data[COLOURING][outline] = replace(data[COLOURING][outline], fill=fill.fill)
            data[FILL_GROUP][outline] = data[FILL_GROUP][stroke]
            data[FILLED][outline] = True
    return replace(strokes, stroke_data=data).select(~is_bridged)


def _open_ribbons(style: Style, old: Border, strokes: Strokes) -> Strokes:
    """A ribbon was drawn as one stroke. Return the strokes with each as its two edges again."""
    sources = Sources(*strokes.point_data[SOURCE].T)
    number = np.where(sources.style.round() == style_number(style), sources.example.round(), -1)
    parts = []
    for stroke, points in enumerate(strokes.runs.split(np.arange(strokes.runs.total))):
        routes = [points]
        for one, other in old.ribbons.values():
            edges = [points[number[points] == one], points[number[points] == other][::-1]]
            if min(map(len, edges)) > 1:
                routes = edges
        parts += [(stroke, route, strokes.closed[stroke] and len(routes) == 1) for route in routes]
    owners, indices, closed = zip(*parts, strict=True)
    opened = strokes.regroup(np.array(owners), Runs.of([len(own) for own in indices]), np.concatenate(indices))
    return replace(opened, closed=np.array(closed))


def _list_parts(marks: list[Mark], additions: list[Mark] | None = None) -> tuple[int, set[int]]:
    """Return the number of strands, and the motifs, with any that are among the `additions`."""
    motifs = {mark.motif for mark in (*marks, *(additions or ())) if mark.splices is None}
    return sum(mark.splices is not None for mark in marks), motifs


def _find_placement(before: list[Complex2D], after: list[Complex2D]) -> tuple[complex, complex]:
    """Return the scale and turn, and the shift, that most of the points have had."""

    def median(values: Complex2D) -> complex:
        return complex(np.median(values.real), np.median(values.imag))

    old, new = np.concatenate(before), np.concatenate(after)
    old_edges, new_edges = np.diff(old), np.diff(new)
    is_long = np.abs(old_edges) > max(np.median(np.abs(old_edges)) / 2, TINY) if len(old_edges) else np.zeros(0, bool)
    scale = (median(new_edges[is_long] / old_edges[is_long]) if is_long.any() else 0) or DRAWN_MOTIF
    return scale, median(new - scale * old)


def _read_marks(old: Border, strokes: Strokes, lines: list[Complex2D], tile: float) -> list[Mark]:
    """`lines` are the strokes' points in tiles, each of which is `tile` long in the scene."""
    widths = strokes.runs.split(np.nan_to_num(strokes.radius) / tile / (old.radius or LINE_RADIUS))
    opacities = strokes.runs.split(strokes.point_data.get(OPACITY, np.ones(strokes.runs.total)))
    has_colours = any(mark.colouring for mark in old.marks)
    columns = lines, strokes.closed, widths, opacities, read_colourings(strokes, has_colours), read_fill_groups(strokes)
    return [
        Mark(
            points=line,
            closed=bool(closed),
            channels={"width": width, "opacity": opacity},
            colouring=colouring,
            fill_group=group,
        )
        for line, closed, width, opacity, colouring, group in zip(*columns, strict=True)
    ]


def keep_colouring(old: Colouring | None, new: Colouring | None) -> Colouring | None:
    """The old one, unless the artist has changed it. A material in the scene may have had to take another name."""
    if new is None:  # it is in the usual ink
        return old if old and is_ink(old) else None
    if old is None:
        return None if is_ink(new) else new
    return old if replace(new, name=old.name) == old else new


def _update_mark(old: Border, origin: Mark, mark: Mark) -> Mark | None:
    """Return the edited mark in its origin's place, or None if it no longer fits there."""
    colouring = keep_colouring(origin.colouring, mark.colouring)
    if _is_same_line(origin, mark) and bool(origin.fill_group) == bool(mark.fill_group):
        return replace(origin, colouring=colouring)
    fill_group = mark.fill_group and (origin.fill_group or _unused_fill_group(old) + mark.fill_group)
    mark = replace(mark, colouring=colouring, motif=origin.motif, fill_group=fill_group)
    if origin.splices is None:
        has_stayed = abs((box_centre(mark.points) - box_centre(origin.points)).real) < _FARTHEST_MOVE
        return simplify_marks([mark])[0] if has_stayed else None
    if mark.closed or (mark.fill_group and not origin.fill_group):
        return None
    if len(mark.points) == len(origin.points):
        slips = (mark.points - origin.points)[origin.splices].real
        if np.abs(slips).max() < _SPLICE_SLACK:
            return simplify_marks([replace(mark, splices=origin.splices)])[0]
    start, stop = common_span([mark])
    if max(abs(start - old.cuts[0]), abs(stop - old.cuts[-1])) > min(_FARTHEST_MOVE, old.widths.min() / 2):
        return None
    return simplify_marks([splice_strand(mark, old.cuts)])[0]


def _unused_fill_group(old: Border) -> int:
    return max(mark.fill_group for mark in old.marks)


def _is_same_line(origin: Mark, mark: Mark) -> bool:
    if len(mark.points) != len(origin.points) or mark.closed != origin.closed:
        return False
    changes = [mark.points - origin.points, *(mark.channel(name) - origin.channel(name) for name in mark.channels)]
    return all(np.abs(change).max() < _UNCHANGED for change in changes)


def _adopt_mark(old: Border, mark: Mark) -> Mark | None:
    """Return a newly drawn detail as a part of the motif that it is on, or else as a motif of its own."""
    centre = box_centre(mark.points)
    if not old.cuts[0] < centre.real < old.cuts[-1] or np.ptp(mark.points.real) > _WIDEST_ADDITION:
        return None
    parts = [own for own in old.marks if own.splices is None]
    nearest = min(parts, key=lambda own: np.abs(own.points - centre).min(), default=None)
    tile = int(np.searchsorted(old.cuts, centre.real))
    is_on_motif = nearest is not None and np.abs(nearest.points - centre).min() < _FARTHEST_MOVE
    motif = nearest.motif if nearest and is_on_motif else max(own.motif for own in old.marks) + tile
    fill_group = mark.fill_group and _unused_fill_group(old) + mark.fill_group
    colouring = keep_colouring(None, mark.colouring)
    return simplify_marks([replace(mark, motif=motif, fill_group=fill_group, colouring=colouring)])[0]
