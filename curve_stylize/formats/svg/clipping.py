"""Cutting strokes to what a viewer would show, for a plotter or a .blend, which have no clip paths and no page."""

from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Bools, Complex2D, Ints
from ...geometry.areas import Area, fill_rings, find_stretches_inside, intersect, list_rings, unite
from ...geometry.cutting import cut_between
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex, as_vectors
from ...strokes import FILLED, UNLINED, Strokes
from . import xml
from .document import SHAPE, Document
from .masks import trace_mask
from .paths import SHAPE_KINDS
from .shapes import Clip, Shape
from .transforms import Box, Matrix
from .tree import NOT_LINES, Tree

_UNIT_SQUARE = np.array([0, 1, 1 + 1j, 1j])
_PAGE_SLACK = 1e-3  # of the page's longer side; editors round a page that they crop to the art


def clip_strokes(document: Document, strokes: Strokes) -> Strokes:
    """Return what shows of them, still sorted by SHAPE. What can't be applied is counted in `document.lost`."""
    if document.source is None or not len(strokes):
        return strokes
    areas = _ClipAreas(document.source)
    leaves_page = _find_shapes_leaving_page(document, document.source)
    page = Clip(document.source.page or Box(0, 0, 0, 0), document.source.outside)
    shapes_of_clips: dict[tuple[Clip, ...], list[int]] = {}
    for index in np.unique(strokes.stroke_data[SHAPE]).tolist():
        clips = document.shapes[index].clips + ((page,) if leaves_page[index] else ())
        usable = tuple(clip for clip in clips if areas.find(clip) is not None)
        document.lost.update({_describe_unusable(clip) for clip in clips if clip not in usable})
        document.lost.update(set(document.shapes[index].effects) - {"mask"})
        shapes_of_clips.setdefault(usable, []).append(index)

    rows_of_shapes = Runs(np.searchsorted(strokes.stroke_data[SHAPE], np.arange(len(document.shapes) + 1)))
    parts = []
    for clips, shapes in shapes_of_clips.items():
        part = strokes.select(rows_of_shapes.select(np.array(shapes))[1])
        if clips:
            area = areas.find(clips[0])
            for clip in clips[1:]:
                area = intersect(area, areas.find(clip))
            part = cut_to_area(document, part, area)
        parts.append(part)
    shown = sort_by_shape(parts)
    remaining = np.unique(document.find_originals(shown.stroke_data[SHAPE]))
    if count := len(np.setdiff1d(document.find_originals(strokes.stroke_data[SHAPE]), remaining)):
        document.lost["shape that is off the page or clipped away"] = count
    if count := int(leaves_page[remaining].sum()):
        document.lost["the part of a shape that is off the page"] = count
    return shown


def _describe_unusable(clip: Clip) -> str:
    is_mask = isinstance(clip.outline, Element) and xml.local_name(clip.outline) == "mask"
    return "mask that is not a plain cut-out" if is_mask else "clip that depends on text or an image"


def sort_by_shape(parts: list[Strokes]) -> Strokes:
    strokes = Strokes.join(parts)
    return strokes.select(np.argsort(strokes.stroke_data[SHAPE], kind="stable"))


def group_fills(strokes: Strokes) -> list[Ints]:
    """Return the indices of the strokes that bound each shape's fill."""
    rows = np.flatnonzero(strokes.flags(FILLED))
    return np.split(rows, np.flatnonzero(np.diff(strokes.stroke_data[SHAPE][rows])) + 1) if len(rows) else []


def read_rings(strokes: Strokes, rows: Ints) -> list[Complex2D]:
    return [as_complex(strokes.positions[strokes.offsets[row] : strokes.offsets[row + 1]]) for row in rows]


def replace_fills(strokes: Strokes, areas: list[tuple[Ints, Area]]) -> Strokes:
    """Give each of these groups of strokes' fill to new rings round its area, and leave them only their lines."""
    if not areas:
        return strokes
    is_replaced = np.zeros(len(strokes), bool)
    is_replaced[np.concatenate([rows for rows, _ in areas])] = True
    has_line = ~strokes.flags(UNLINED) & (strokes.runs.max(strokes.radius) > 0)
    rest = strokes.with_stroke_data(**{FILLED: strokes.flags(FILLED) & ~is_replaced}).select(has_line | ~is_replaced)
    rings = [(rows[0], ring) for rows, area in areas for ring in list_rings(area)]
    if not rings:
        return rest
    like = np.array([row for row, _ in rings])
    runs = Runs.of([len(ring) for _, ring in rings])
    positions = as_vectors(np.concatenate([ring for _, ring in rings]))
    fills = strokes.regroup(like, runs, runs.repeat(strokes.runs.first[like]), positions)
    everywhere = np.ones(len(fills), bool)
    fills = replace(fills, radius=np.zeros(runs.total), closed=everywhere).with_stroke_data(**{UNLINED: everywhere})
    return sort_by_shape([fills, rest])


def _find_shapes_leaving_page(document: Document, tree: Tree) -> Bools:
    """Return (shapes,), as they were drawn. The page doesn't cut the pattern of a shape that was wholly on it."""
    leaves = np.zeros(len(document.shapes), bool)
    if page := tree.page:
        drawn = document.strokes
        x, y, _ = drawn.positions.T
        beyond = np.max([page.x - x, x - page.x - page.width, page.y + y, -y - page.y - page.height], axis=0)
        is_out = beyond > _PAGE_SLACK * max(page.width, page.height) + np.nan_to_num(drawn.radius)
        leaves[drawn.runs.repeat(drawn.stroke_data[SHAPE])[is_out]] = True
        leaves[list(document.parents)] = leaves[list(document.parents.values())]
    return leaves


def cut_to_area(document: Document, strokes: Strokes, area: Area) -> Strokes:
    fills = []
    for rows in group_fills(strokes):
        rule = document.shapes[strokes.stroke_data[SHAPE][rows[0]]].paint["fill-rule"]
        filled = fill_rings(read_rings(strokes, rows), rule)
        if not area.covers(filled):
            fills.append((rows, intersect(filled, area)))
    strokes = replace_fills(strokes, fills)
    is_fill = strokes.flags(FILLED)
    if is_fill.all():
        return strokes
    return sort_by_shape([strokes.select(is_fill), _cut_lines(strokes.select(~is_fill), area)])


def _cut_lines(strokes: Strokes, area: Area) -> Strokes:
    arc = strokes.arc
    line, start, stop = find_stretches_inside(area, as_complex(strokes.positions), arc)
    is_cut = stop - start < arc.length[line]
    whole = strokes.select(line[~is_cut])
    if not is_cut.any():
        return whole
    runs, distance = cut_between(arc, line[is_cut], start[is_cut], stop[is_cut], longest=2 * arc.length.max())
    pieces = strokes.regroup(line[is_cut], runs, arc.locate(runs.repeat(line[is_cut]), distance))
    pieces = replace(
        pieces, closed=np.zeros(len(pieces), bool), time=pieces.time - runs.repeat(pieces.time[runs.first])
    )
    return Strokes.join([whole, pieces]).select(np.argsort(np.append(line[~is_cut], line[is_cut]), kind="stable"))


class _ClipAreas:
    """What each clip lets through, on the page."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._found: dict[tuple[Element | Box, Matrix, Box | None], Area | None] = {}
        self._tracing: set[Element] = set()

    def find(self, clip: Clip) -> Area | None:
        """Return None if it can't be known."""
        key = (clip.outline, clip.user.matrix, clip.box)
        if key not in self._found:
            if isinstance(clip.outline, Box):
                corners = clip.user.to_page(Matrix.onto(clip.outline).apply(_UNIT_SQUARE))
                self._found[key] = fill_rings([corners], "nonzero")
            elif xml.local_name(clip.outline) == "mask":
                self._found[key] = trace_mask(self._tree, clip, clip.outline)
            else:
                self._tracing.add(clip.outline)
                self._found[key] = self._trace(clip, clip.outline)
                self._tracing.remove(clip.outline)
        return self._found[key]

    def _trace(self, clip: Clip, element: Element) -> Area | None:
        tree = self._tree
        outline = replace(clip.user, element=element, paint=tree.compute_style(element))
        matrix = clip.user.matrix @ tree.read_transform(outline)
        if element.get("clipPathUnits") == "objectBoundingBox":
            if clip.box is None:
                return None
            matrix @= Matrix.onto(clip.box)
        parts = []
        for child in element:
            is_allowed = xml.local_name(child) in (*SHAPE_KINDS, "text", "use")
            shape = tree.enter(child, replace(outline, matrix=matrix)) if is_allowed else None
            for leaf in tree.find_leaves(shape) if shape else ():
                if xml.local_name(leaf.element) in NOT_LINES:
                    return None
                if leaf.paint["visibility"] == "visible":
                    rings = [leaf.to_page(subpath.points) for subpath in tree.flatten(leaf)]
                    parts.append(self._narrow(fill_rings(rings, leaf.paint["clip-rule"]), shape or leaf))
        return self._narrow(unite(parts), replace(clip.user, paint=outline.paint), clip.box)

    def _narrow(self, area: Area, user: Shape, box: Box | None = None) -> Area:
        """Apply the clip that a clip path, or a part of one, has itself."""
        outline = self._tree.find_linked(user.paint["clip-path"], "clipPath")
        if outline is None or outline in self._tracing or len(self._tracing) > xml.DEEPEST // 2:
            return area
        inner = self.find(Clip(outline, user, box or self._tree.measure(user)))
        return area if inner is None else intersect(area, inner)
