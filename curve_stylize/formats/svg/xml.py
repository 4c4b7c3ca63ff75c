"""SVG as XML. ElementTree writes a name in a namespace as `{namespace}name`."""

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
MOST_ELEMENTS = 500_000
DEEPEST = 200  # levels of nesting


def parse(data: bytes) -> Element:
    """Expat itself refuses entities that expand a file more than a hundredfold, and never fetches one."""
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    try:
        root = ElementTree.fromstring(data, parser)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise StylizeError(f"It is not readable SVG: {error}") from error
    if local_name(root) != "svg":
        raise StylizeError("It is XML, but not SVG")
    _check_depth(root)
    for element in root.iter():
        if not _is_comment(element) and "}" not in element.tag:  # hand-written files often leave the namespace out
            element.tag = tag(element.tag)
    return root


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
    return next(filter(None, links), "").removeprefix("#")


def index_by_id(root: Element) -> dict[str | None, Element]:
    return {element.get("id"): element for element in root.iter()}


def add(parent: Element, name: str, **attributes: str) -> Element:
    """Append a new SVG element, and return it."""
    return ElementTree.SubElement(parent, tag(name), attributes)


def serialize(root: Element) -> str:
    for prefix, address in _PREFIXES.items():
        ElementTree.register_namespace(prefix, address)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
