"""A new SVG document for strokes that came from elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Floats
from ...strokes import FILLED, Strokes
from . import xml
from .document import SHAPE, Document
from .properties import INHERITED
from .shapes import Colour, Shape
from .transforms import Matrix

_LONGER_SIDE = 1000  # pixels, of a page that is fitted to its strokes
_MARGIN = 0.04  # of the drawing's longer side


@dataclass(frozen=True)
class Paint:
    """How one shape of a new page looks."""

    layer: str = "Strokes"
    stroke: Colour | None = (0, 0, 0, 1)
    fill: Colour | None = None


def make_page(
    strokes: Strokes, paints: Sequence[Paint] = (Paint(),), size: tuple[float, float] | None = None
) -> Document:
    """Return a document with an empty shape for each of the `paints`, which strokes name as their SHAPE.

    On a page of a given `size`, they lie right of and below the origin. Without one, they are fitted to the page.
    """
    if size is None:
        top_left, scale, size = measure_fit(strokes)
        strokes = replace(strokes, positions=(strokes.positions - top_left) * scale, radius=strokes.radius * scale)
    width, height = size
    root = Element(xml.tag("svg"), width=f"{width:.6g}", height=f"{height:.6g}")
    root.set("viewBox", f"0 0 {width:.6g} {height:.6g}")
    shapes = []
    for name, in_layer in groupby(paints, lambda paint: paint.layer):
        layer = add_layer(root, name)
        shapes += [Shape(xml.add(layer, "g"), Matrix(), _css_of(paint), names=(name, "")) for paint in in_layer]

    shape_index = strokes.stroke_data.get(SHAPE, np.zeros(len(strokes), int))
    is_filled = np.array([paint.fill is not None for paint in paints], bool)[shape_index]
    data = {**strokes.stroke_data, SHAPE: shape_index, FILLED: is_filled}
    return Document(root, shapes, replace(strokes, stroke_data=data))


def measure_fit(strokes: Strokes) -> tuple[Floats, float, tuple[float, float]]:
    """Return, for a page that just holds the strokes: its top left corner (3,), its scale, and its size in pixels."""
    x, y, _ = strokes.positions.T
    margin = strokes.radius.max() + _MARGIN * np.ptp(strokes.positions, axis=0).max()
    width = np.ptp(x) + 2 * margin
    height = np.ptp(y) + 2 * margin
    scale = _LONGER_SIDE / (max(width, height) or 1)
    return np.array([x.min() - margin, y.max() + margin, 0]), scale, (width * scale, height * scale)


def add_layer(root: Element, name: str) -> Element:
    label = "".join(letter for letter in name if letter.isprintable())  # XML has no way to hold a control character
    layer = xml.add(root, "g")
    layer.attrib = {xml.INKSCAPE_GROUP_MODE: "layer", xml.INKSCAPE_LABEL: label}
    return layer


def _css_of(paint: Paint) -> dict[str, str]:
    css = INHERITED | {"fill-rule": "evenodd", "stroke-linecap": "round", "stroke-linejoin": "round"}
    for part, colour in (("stroke", paint.stroke), ("fill", paint.fill)):
        if colour is None:
            css[part] = "none"
        else:
            *rgb, alpha = colour
            css[part] = "#" + bytes(round(255 * min(max(value, 0), 1)) for value in rgb).hex()
            css[f"{part}-opacity"] = f"{alpha:.3g}"
    return css
