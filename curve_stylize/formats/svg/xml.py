"""SVG as XML. ElementTree writes a name in a namespace as `{namespace}name`."""

import zlib
from itertools import count
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...errors import StylizeError

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_PREFIXES = {
    "": _SVG,
    "xlink": _XLINK,
    "inkscape": _INKSCAPE,
    "sodipodi": "http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd",
}

LINKS = ("href", f"{{{_XLINK}}}href")
"""The attribute that holds a link, in SVG 2 and in SVG 1.1."""
INKSCAPE_LABEL = f"{{{_INKSCAPE}}}label"
INKSCAPE_GROUP_MODE = f"{{{_INKSCAPE}}}groupmode"

# So that no file can use up the memory, or Python's stack.
LARGEST = 256 * 2**20  # bytes
MOST_ELEMENTS = 200_000
DEEPEST = 200  # levels of nesting

_GZIP_START = b"\x1f\x8b"
_CHUNK = 2**20  # bytes; Expat reads on to the end of what it was given, even after a refusal


def parse(data: bytes) -> Element:
    """Expat itself refuses entities that expand a file more than a hundredfold, and never fetches one."""
    if data.startswith(_GZIP_START):
        data = _unpack(data)
    parser = ElementTree.XMLParser(target=_make_counting_builder())
    try:
        for start in range(0, len(data), _CHUNK):
            parser.feed(data[start : start + _CHUNK])
        root: Element = parser.close()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise StylizeError(f"It is not readable SVG: {error}") from error
    if local_name(root) != "svg":
        raise StylizeError("It is XML, but not SVG")
    _check_depth(root)
    for element in root.iter():
        if not _is_comment(element) and "}" not in element.tag:  # hand-written files often leave the namespace out
            element.tag = tag(element.tag)
    return root


def _unpack(data: bytes) -> bytes:
    """Unpack an .svgz, but no further than the limit."""
    try:
        unpacked = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16).decompress(data, LARGEST + 1)  # 16 means gzip
    except zlib.error as error:
        raise StylizeError(f"It is compressed, and damaged: {error}") from error
    if len(unpacked) > LARGEST:
        raise StylizeError(f"Unpacked, it is larger than the limit of {LARGEST // 2**20} MB")
    return unpacked


def _make_counting_builder() -> ElementTree.TreeBuilder:
    """It refuses the first element or comment that is over the limit."""
    numbers = count(1)

    def make_element(name: Any, attributes: dict[str, str]) -> Element:
        if next(numbers) > MOST_ELEMENTS:
            raise StylizeError(f"It has more than the limit of {MOST_ELEMENTS:,} elements")
        return Element(name, attributes)

    def make_comment(text: str | None) -> Element:
        comment = make_element(ElementTree.Comment, {})
        comment.text = text
        return comment

    return ElementTree.TreeBuilder(make_element, comment_factory=make_comment, insert_comments=True)


def _check_depth(root: Element) -> None:
    level = [root]
    for _ in range(DEEPEST):
        level = [child for element in level for child in element]
    if level:
        raise StylizeError(f"Its groups are nested deeper than the limit of {DEEPEST}")


def _is_comment(element: Element) -> bool:
    return not isinstance(element.tag, str)


def local_name(element: Element) -> str:
    """Return a name such as "path". It is empty for a comment, or another program's element."""
    if _is_comment(element):
        return ""
    name = element.tag.removeprefix(tag(""))
    return "" if "}" in name else name


def tag(name: str) -> str:
    """Return the name in SVG's namespace."""
    return f"{{{_SVG}}}{name}"


def linked_id(element: Element) -> str:
    """Return the id that it refers to, or "" if it has no link."""
    links = (element.get(attribute) for attribute in LINKS)
    return next(filter(None, links), "").strip().removeprefix("#")


def unlink(element: Element) -> None:
    for attribute in LINKS:
        element.attrib.pop(attribute, None)


def index_by_id(root: Element) -> dict[str | None, Element]:
    """Of two with one id, the first counts."""
    return {element.get("id"): element for element in reversed(list(root.iter())) if element.get("id")}


def add(parent: Element, name: str, **attributes: str) -> Element:
    """Append a new SVG element, and return it."""
    return ElementTree.SubElement(parent, tag(name), attributes)


def serialize(root: Element) -> str:
    for prefix, address in _PREFIXES.items():
        ElementTree.register_namespace(prefix, address)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def read_css(element: Element) -> str:
    """Return the text of a style sheet, or any other element's style attribute."""
    return "".join(element.itertext()) if local_name(element) == "style" else element.get("style", "")
