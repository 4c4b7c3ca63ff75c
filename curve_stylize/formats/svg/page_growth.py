"""Growing the page, so that it doesn't cut off a pattern.

A *box* is (4,): how far something reaches to the left, up, to the right and down. The first two are negated
coordinates, so that on every side a larger number is further out.
"""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Bools, Complex2D, Floats
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex, as_vectors
from ...strokes import FILLED, UNLINED, Strokes
from . import xml
from .document import SHAPE, Document
from .path_data import read_numbers
from .shapes import parse_length
from .units import ABSOLUTE_UNITS, LENGTH, Units, Viewport

_SLACK = 1e-3  # of the page's longer side; editors round a page that they crop to the art
_MARGIN = 3.0  # radii beyond the ink that made it grow, which holds a miter up to SVG's usual limit
_FULL = 0.999  # of its box, that a rectangle's area comes to in spite of rounding
_OUTWARD = np.array([-1, -1, 1, 1])

_PLACING = ("x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "fx", "fy", "x1", "y1", "x2", "y2", "dx", "dy")
_GRADIENT_PLACING = {"linearGradient": ("x2",), "radialGradient": ("cx", "cy", "r")}  # percentages when left out
_UNITS_OF_BOXES = ("linearGradient", "radialGradient", "pattern", "mask", "filter")
_CSS_BY_PAGE = re.compile(r"transform-origin|stroke-(width|dash\w+)\s*:[^;}]*%")
_FILTER_REGION = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}  # SVG's defaults
_NOT_DRAWN = ("", "title", "desc", "metadata", "style")


def grow_page(document: Document, strokes: Strokes) -> Strokes:
    """Move out each side of the page that the redrawn `strokes` newly cross. The scale stays as it is.

    Return the strokes, with each background as a plain rectangle that covers the page.
    """
    page = document.growth[0] if document.growth else _read_page(document.root)
    if page is None or strokes is document.strokes:  # a new page was made to suit its strokes
        return strokes
    slack = _SLACK * max(_size_of(page))
    is_background = _find_backgrounds(document.strokes, page, slack)
    grown = _find_room(document.strokes, strokes.select(~is_background[strokes.source]), page, slack)
    if document.growth:  # for a picture of the same strokes
        grown = document.growth[1]
    elif (grown > page).any():
        _resize(document.root, page, grown)
        document.growth = page, grown
    else:  # one that the rules left alone still covers the page
        is_background &= np.isin(np.arange(len(is_background)), strokes.source)
    if not is_background.any():
        return strokes
    backgrounds = _cover(document.strokes, is_background, grown)
    return Strokes.merge([backgrounds, strokes.select(~is_background[strokes.source])])


def widen_filters(document: Document, strokes: Strokes) -> None:
    """A filter cuts off what leaves its region, so a fixed region grows by as much as the new ink has spread."""
    if not any(shape.filtered for shape in document.shapes):
        return
    drawn = document.strokes
    before = _measure_boxes(drawn, np.nan_to_num(drawn.radius))[strokes.source]
    spreads = (_measure_boxes(strokes, strokes.radius) - before).max(axis=1)
    margins: dict[Element, float] = {}
    for index, spread in zip(strokes.stroke_data[SHAPE].tolist(), spreads.tolist(), strict=True):
        for user in document.shapes[index].filtered:
            effect = document.tree.find_linked(user.paint["filter"], "filter")
            if effect is not None and effect.get("filterUnits") == "userSpaceOnUse" and spread > 0:
                margins[effect] = max(margins.get(effect, 0), spread / user.scale)
    width, height = document.tree.outside.viewport
    wholes = {"x": width, "y": height, "width": width, "height": height}
    for effect, margin in margins.items():
        region = (parse_length(effect.get(name, default), wholes[name]) for name, default in _FILTER_REGION.items())
        effect.attrib |= _describe(_make_box(*region) + margin)


def _read_page(root: Element) -> Floats | None:
    """Return its box, or None if it is as large as the viewer's window."""
    numbers, _ = read_numbers(root.get("viewBox", ""))
    if len(numbers) != len(_OUTWARD):
        sizes = [LENGTH.fullmatch(root.get(name, "")) for name in ("width", "height")]
        numbers = [0, 0, *(float(s["number"]) * ABSOLUTE_UNITS.get(s["unit"].lower(), 0) if s else 0 for s in sizes)]
    x, y, width, height = numbers
    is_usable = width > 0 and height > 0 and np.isfinite(numbers).all()
    return _make_box(x, y, width, height) if is_usable else None


def _make_box(x: float, y: float, width: float, height: float) -> Floats:
    return np.array([-x, -y, x + width, y + height], float)


def _size_of(box: Floats) -> Floats:
    """Return (..., 2), the width and height of boxes (..., 4)."""
    return box[..., :2] + box[..., 2:]


def _measure_boxes(strokes: Strokes, radius: Floats | float) -> Floats:
    """Return (strokes, 4), for lines with this `radius` (points,)."""
    x, y, _ = strokes.positions.T
    return np.column_stack([strokes.runs.max(side + radius) for side in (-x, y, x, -y)])


def _find_backgrounds(drawn: Strokes, page: Floats, slack: float) -> Bools:
    """Return (strokes,): the rectangles with no line that cover the page, and are the whole of their shape."""
    boxes = _measure_boxes(drawn, 0)
    shape = drawn.stroke_data[SHAPE]
    is_bare_fill = drawn.flags(FILLED) & drawn.flags(UNLINED) & (np.bincount(shape)[shape] == 1)
    is_background = is_bare_fill & (boxes >= page - slack).all(axis=1)
    for stroke in np.flatnonzero(is_background):
        ring = as_complex(drawn.positions[drawn.offsets[stroke] : drawn.offsets[stroke + 1]])
        is_background[stroke] = _measure_area(ring) >= _FULL * _size_of(boxes[stroke]).prod()
    return is_background


def _measure_area(ring: Complex2D) -> float:
    return float(abs((ring.conj() * np.roll(ring, -1)).imag.sum()) / 2)


def _find_room(drawn: Strokes, results: Strokes, page: Floats, slack: float) -> Floats:
    """Return the box that the page needs. Art that already bled off a side doesn't move that side."""
    if not len(results):
        return page
    source = results.source
    courses = _measure_boxes(drawn, 0)[source]
    ink_before = _measure_boxes(drawn, np.nan_to_num(drawn.radius))[source]
    radius = results.radius * results.runs.repeat(~results.flags(UNLINED))
    ink = _measure_boxes(results, radius)
    was_shown = (ink_before > -np.roll(page, 2)).all(axis=1, keepdims=True)
    has_left = was_shown & (courses <= page + slack) & (ink > np.maximum(page, ink_before) + slack)
    return np.where(has_left, ink + _MARGIN * results.runs.max(radius)[:, None], page).max(axis=0)


def _cover(drawn: Strokes, is_background: Bools, page: Floats) -> Strokes:
    """Return the backgrounds as rectangles that reach at least to the sides of the `page`."""
    rows = np.flatnonzero(is_background)
    left, top, right, bottom = (np.maximum(_measure_boxes(drawn, 0)[rows], page) * _OUTWARD).T
    corners = np.column_stack([left - 1j * top, right - 1j * top, right - 1j * bottom, left - 1j * bottom])
    runs = Runs.of(np.full(len(rows), corners.shape[1]))
    rectangles = drawn.regroup(rows, runs, runs.repeat(drawn.runs.first[rows]), as_vectors(corners.ravel()))
    return replace(rectangles, radius=np.zeros(runs.total), closed=np.ones(len(rows), bool), source=rows)


def _resize(root: Element, page: Floats, grown: Floats) -> None:
    _widen_frames(root, page, grown)
    if _depends_on_page_size(root):
        _keep_viewport(root, page)
    root.set("viewBox", " ".join(_describe(grown).values()))
    for name, factor in zip(("width", "height"), _size_of(grown) / _size_of(page), strict=True):
        size = LENGTH.fullmatch(root.get(name, ""))
        if size and size["unit"] != "%":
            root.set(name, f"{float(size['number']) * factor:.8g}{size['unit']}")


def _describe(box: Floats) -> dict[str, str]:
    """Return the attributes of a rectangle."""
    values = (*(0 - box[:2]), *_size_of(box))
    return {name: f"{value:.8g}" for name, value in zip(("x", "y", "width", "height"), values, strict=True)}


def _widen_frames(root: Element, page: Floats, grown: Floats) -> None:
    """A clip that is the page itself, as Figma writes it, grows with the page."""
    width, height = _size_of(page)
    units = Units(Viewport(width, height))
    wholes = {"x": width, "y": height, "width": width, "height": height}
    for clip in root.iter(xml.tag("clipPath")):
        for frame in clip.findall(xml.tag("rect")):
            box = _make_box(*(units.measure(frame.get(name), whole) or 0 for name, whole in wholes.items()))
            is_moved = "transform" in frame.attrib | clip.attrib
            if not is_moved and np.abs(box - page).max() <= _SLACK * max(width, height):
                frame.attrib |= _describe(grown)


def _depends_on_page_size(root: Element) -> bool:
    """Whether something is placed by a percentage of the page."""
    for element in root.iter():
        kind = xml.local_name(element)
        if _CSS_BY_PAGE.search(xml.read_css(element)) or "transform-origin" in element.attrib:
            return True
        if element is root or (kind in _UNITS_OF_BOXES and "userSpaceOnUse" not in element.attrib.values()):
            continue
        if any(name not in element.attrib for name in _GRADIENT_PLACING.get(kind, ())):
            return True
        if any(value.endswith("%") for name, value in element.items() if name in (*_PLACING, "stroke-width")):
            return True
        if kind == "svg" and not {"width", "height"} <= element.attrib.keys():
            return True
    return False


def _keep_viewport(root: Element, page: Floats) -> None:
    """Put the drawing in an inner `svg` of the old page's size, which percentages then refer to."""
    place = _describe(page)
    drawing = [child for child in root if xml.local_name(child) not in _NOT_DRAWN]
    root[:] = [child for child in root if xml.local_name(child) in _NOT_DRAWN]
    xml.add(root, "svg", viewBox=" ".join(place.values()), style="overflow:visible", **place).extend(drawing)
