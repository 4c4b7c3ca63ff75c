"""A new SVG page of sheets, with their opacity, blend modes, masks and holdouts."""

from collections.abc import Sequence
from itertools import count, islice
from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Floats
from ...geometry.planes import TOP
from ...strokes import NORMAL, Strokes
from . import xml
from .document import SHAPE, Document
from .motion import add_motion
from .pages import Paint, add_layer, make_page
from .stacks import ERASES, FILL_COLOUR, LINE_COLOUR, Holdout, Sheet, Stack, find_erasers, measure_box, split_runs

_MASK_MARGIN = 0.05  # of the art's longer side, which holds the corners that reach past a line's radius


def compose_page(stacks: Sequence[Stack], size: tuple[float, float] | None) -> Document:
    """Return a document with a layer for each sheet that shows. Its shapes are the sheets', in order."""
    sheets = [sheet for stack in stacks for sheet in stack]
    strokes = Strokes.join([sheet.strokes for sheet in sheets])
    shape_index = np.concatenate([sheet.starts_shape for sheet in sheets]).cumsum() - 1
    strokes = strokes.with_stroke_data(**{SHAPE: shape_index, NORMAL: np.tile(TOP, (len(strokes), 1))})
    document = make_page(strokes, [paint for sheet in sheets for paint in _list_paints(sheet)], size)

    elements = (shape.element for shape in document.shapes)
    has_motion = any(sheet.motion for sheet in sheets)
    compositor = _Compositor(document.root, measure_box(document.strokes) if has_motion else None)
    for stack in stacks:
        compositor.add_stack(stack, [[next(elements) for _ in range(sheet.starts_shape.sum())] for sheet in stack])
    return document


def _list_paints(sheet: Sheet) -> list[Paint]:
    """One for each shape. A holdout is black, which hides in a mask."""
    data = sheet.strokes.stroke_data
    colours = np.stack([data[LINE_COLOUR], data[FILL_COLOUR]], axis=1)
    colours[data[ERASES], :, :3] = 0
    return [
        Paint(sheet.name, tuple(line) if line[3] else None, tuple(fill) if fill[3] else None)
        for line, fill in colours[sheet.starts_shape].tolist()
    ]


class _Compositor:
    """Puts the elements of a page's shapes into new layers. Masks refer to those elements, so they draw on alike."""

    def __init__(self, root: Element, box: Floats | None) -> None:
        """Masks cover the page, or else the `box` (2, 2) round art that may move into view from outside it."""
        self._root = root
        left, top, width, height = root.attrib["viewBox"].split()
        if box is not None:
            (x, bottom), (right, y) = box + np.array([[-1], [1]]) * _MASK_MARGIN * np.ptp(box, axis=0).max()
            left, top, width, height = (f"{value:.7g}" for value in (x, -y, right - x, y - bottom))
        self._page = {"x": left, "y": top, "width": width, "height": height}
        self._numbers = count(1)
        self._definitions: Element | None = None
        self._silhouettes: dict[bool, str] = {}
        del root[:]

    def add_stack(self, stack: Stack, shapes: list[list[Element]]) -> None:
        """`shapes` has the elements of each sheet."""
        contents = [Element(xml.tag("g")) for _ in stack]
        holdouts = [self._add_shapes(*parts) for parts in zip(stack, shapes, contents, strict=True)]
        masking = {index for sheet in stack for index, _ in sheet.masks}
        for index, (sheet, content) in enumerate(zip(stack, contents, strict=True)):
            if not sheet.opacity:
                self._define().append(content)
            elif len(content):
                above = zip(stack[index + 1 :], holdouts[index + 1 :], strict=True)
                reaching = [holdout for upper, own in above if upper.is_plain for holdout in own]
                erasers = find_erasers(reaching, sheet.strokes)
                parent = self._add_erased_group(self._add_layer(sheet, contents), erasers)
                parent.extend([content] if index in masking else content)
            elif index in masking:
                self._define().append(content)

    def _add_shapes(self, sheet: Sheet, shapes: list[Element], content: Element) -> list[Holdout]:
        """Put those that paint in the `content`, under the holdouts that follow them. Return the holdouts."""
        elements = iter(shapes)
        holdouts: list[Holdout] = []
        painted = []
        for strokes in split_runs(sheet.strokes, ERASES):
            run = list(islice(elements, len(np.unique(strokes.stroke_data[SHAPE]))))
            if strokes.stroke_data[ERASES][0]:
                group = xml.add(self._define(), "g")
                group.extend(run)
                holdouts.append(Holdout(measure_box(strokes), group))
            else:
                painted.append((strokes, run, len(holdouts)))
        for strokes, run, earlier in painted:
            self._add_erased_group(content, find_erasers(holdouts[earlier:], strokes)).extend(run)
        return holdouts

    def _add_layer(self, sheet: Sheet, contents: list[Element]) -> Element:
        layer = add_layer(self._root, sheet.name)
        if sheet.motion:
            add_motion(layer, sheet.motion)
        if sheet.opacity < 1:
            layer.set("opacity", f"{sheet.opacity:.3g}")
        if sheet.blend_mode != "normal":
            layer.set("style", f"mix-blend-mode:{sheet.blend_mode}")
        if sheet.masks:
            mask = self._add_mask(layer, starts_clear=sheet.masks[0][1])
            for index, is_inverted in sheet.masks:
                self._add_use(mask, contents[index]).set("filter", self._link_silhouette(is_white=not is_inverted))
        return layer

    def _add_erased_group(self, parent: Element, holdouts: list[Element]) -> Element:
        """Return the group for what the holdouts erase, which is the `parent` itself if there are none."""
        if not holdouts:
            return parent
        group = xml.add(parent, "g")
        mask = self._add_mask(group, starts_clear=True)
        for holdout in holdouts:
            self._add_use(mask, holdout)
        return group

    def _add_mask(self, masked: Element, starts_clear: bool) -> Element:
        mask = xml.add(self._define(), "mask", maskUnits="userSpaceOnUse", **self._page)
        if starts_clear:
            xml.add(mask, "rect", fill="white", **self._page)
        masked.set("mask", f"url(#{self._identify(mask)})")
        return mask

    def _add_use(self, parent: Element, used: Element) -> Element:
        return xml.add(parent, "use", **{xml.LINKS[1]: f"#{self._identify(used)}"})

    def _link_silhouette(self, is_white: bool) -> str:
        """Return a link to the filter that turns all colours white, or black, and keeps their alpha."""
        if is_white not in self._silhouettes:
            element = xml.add(self._define(), "filter", filterUnits="userSpaceOnUse", **self._page)
            xml.add(element, "feColorMatrix", values=f"0 0 0 0 {is_white:d} " * 3 + "0 0 0 1 0")
            self._silhouettes[is_white] = f"url(#{self._identify(element)})"
        return self._silhouettes[is_white]

    def _identify(self, element: Element) -> str:
        if "id" not in element.attrib:
            element.set("id", f"curve-stylize-part-{next(self._numbers)}")
        return element.attrib["id"]

    def _define(self) -> Element:
        """Return the parent for what is not drawn itself."""
        if self._definitions is None:
            self._definitions = Element(xml.tag("defs"))
            self._root.insert(0, self._definitions)
        return self._definitions
