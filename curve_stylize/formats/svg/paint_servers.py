"""Gradients and patterns."""

from xml.etree.ElementTree import Element

import numpy as np

from . import xml
from .colours import CONTEXT_PAINTS, Colour, parse_colour, parse_link
from .shapes import Shape, parse_length, parse_opacity
from .transforms import Box, Matrix, parse_transform
from .tree import Tree

_GRADIENTS = {
    "linearGradient": {"x1": "0", "y1": "0", "x2": "1", "y2": "0"},
    "radialGradient": {"cx": "0.5", "cy": "0.5", "r": "0.5", "fx": "", "fy": "", "fr": ""},
}
"""The attributes that place each kind in a bounding box, with any default."""
_GREY = (0.5, 0.5, 0.5, 1.0)
_RAMP_SAMPLES = np.linspace(0, 1, 101)  # one for each percent, in which stops are commonly placed


def find_server(tree: Tree, paint: str) -> Element | None:
    return tree.find_linked(paint, *_GRADIENTS, "pattern")


def resolve_paint(tree: Tree, shape: Shape, part: str) -> str:
    """Return its "fill" or "stroke" as "none", a colour, or a link that leads somewhere.

    A gradient or pattern from the context keeps its keyword, since it is laid out over the whole `use`.
    """
    paint = shape.paint[part]
    if paint in CONTEXT_PAINTS:
        outer = resolve_paint(tree, shape.context, CONTEXT_PAINTS[paint]) if shape.context else "none"
        return paint if outer in CONTEXT_PAINTS or parse_link(outer) else outer
    if link := parse_link(paint):
        if find_server(tree, paint) is not None:
            return paint
        paint = link.fallback or "none"
    return _replace_current_colour(paint, shape.paint["color"])


def _replace_current_colour(paint: str, colour: str) -> str:
    return paint.lower().replace("currentcolor", colour) if "currentcolor" in paint.lower() else paint


def average_colour(tree: Tree, shape: Shape, part: str) -> Colour:
    """Return the mean colour of a "fill" or "stroke" that is a gradient. A pattern gives grey."""
    paint = shape.paint[part]
    if paint in CONTEXT_PAINTS and shape.context:
        return average_colour(tree, shape.context, CONTEXT_PAINTS[paint])
    server = find_server(tree, paint)
    if server is None or xml.local_name(server) == "pattern":
        return _GREY
    stops = next(filter(None, (each.findall(xml.tag("stop")) for each in _follow_links(tree, server))), [])
    if not stops:
        return 0, 0, 0, 0
    offsets = np.maximum.accumulate([parse_length(stop.get("offset"), whole=1) for stop in stops]).clip(0, 1)
    channels = np.array([_read_stop_colour(tree, stop) for stop in stops]).T
    *rgb, alpha = (np.interp(_RAMP_SAMPLES, offsets, channel) for channel in channels)
    red, green, blue = (np.array(rgb) @ alpha / (alpha.sum() or 1)).tolist()
    return red, green, blue, float(alpha.mean())


def _read_stop_colour(tree: Tree, stop: Element) -> Colour:
    style = tree.compute_style(stop)
    red, green, blue, alpha = parse_colour(_replace_current_colour(style["stop-color"], style["color"])) or _GREY
    return red, green, blue, alpha * parse_opacity(style["stop-opacity"])


def _follow_links(tree: Tree, server: Element) -> list[Element]:
    """Return it, and those that it borrows from, nearest first."""
    chain = [server]
    while len(chain) < xml.DEEPEST:
        lender = find_server(tree, f"url(#{xml.linked_id(chain[-1])})")
        if lender is None or lender in chain:
            break
        chain.append(lender)
    return chain


def _gather_attributes(tree: Tree, server: Element) -> dict[str, str]:
    return {name: value for each in reversed(_follow_links(tree, server)) for name, value in each.attrib.items()}


def fits_bounding_box(tree: Tree, server: Element) -> bool:
    units = "patternUnits" if xml.local_name(server) == "pattern" else "gradientUnits"
    return _gather_attributes(tree, server).get(units) != "userSpaceOnUse"


def pin_to_box(tree: Tree, server: Element, box: Box) -> str:
    """Return a paint that looks as the `server` does on this bounding box, whatever it is then used on."""
    kind = xml.local_name(server)
    given = _gather_attributes(tree, server)
    if kind == "pattern":
        tile = Box(*(parse_length(given.get(name), whole=1) for name in Box._fields))
        attributes = tile.place_in(box).format_attributes() | {"patternUnits": "userSpaceOnUse"}
        if given.get("patternContentUnits") == "objectBoundingBox" and "viewBox" not in given:
            attributes |= {"viewBox": f"0 0 {tile.width} {tile.height}", "preserveAspectRatio": "none"}
    else:
        places = {name: given.get(name, default) for name, default in _GRADIENTS[kind].items()}
        attributes = {name: f"{parse_length(value, whole=1):.9g}" for name, value in places.items() if value}
        own = parse_transform(given.get("gradientTransform", ""), box, font_size=0) or Matrix()
        attributes |= {"gradientUnits": "userSpaceOnUse", "gradientTransform": str(Matrix.onto(box) @ own)}
    attributes[xml.LINKS[1]] = f"#{server.get('id')}"
    return f"url(#{tree.uses.define(Element(server.tag, attributes))})"
