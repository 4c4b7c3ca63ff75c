"""Each element's own CSS properties, from attributes, style sheets and its style attribute."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from . import xml

INHERITED = {
    "fill": "black",
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "stroke": "none",
    "stroke-width": "1",
    "stroke-opacity": "1",
    "stroke-dasharray": "none",
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "stroke-miterlimit": "4",
    "paint-order": "normal",
    "font-size": "16",
    "vector-effect": "none",
    "color": "black",
    "visibility": "visible",
    "marker": "none",
    "marker-start": "none",
    "marker-mid": "none",
    "marker-end": "none",
}
"""The properties that an element takes from its parent, with their initial values."""
_PROPERTIES = (*INHERITED, "display", "opacity", "stop-color")


class _Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool


def read_properties(root: Element) -> dict[Element, dict[str, str]]:
    """Return the properties that each element sets itself, without those that it inherits."""
    from_sheets = _match_style_sheets(root)
    properties = {}
    for element in root.iter():
        # From the weakest to the strongest, so that the last one wins.
        values = {name: element.attrib[name].strip() for name in _PROPERTIES if name in element.attrib}
        declarations = [*from_sheets.get(element, []), *_parse_style_attribute(element.get("style", ""))]
        declarations.sort(key=lambda declaration: declaration.is_important)
        values |= {name: value for name, value, _ in declarations if name in _PROPERTIES}
        properties[element] = {name: value for name, value in values.items() if value not in ("inherit", "")}
    return properties


def _match_style_sheets(root: Element) -> dict[Element, list[_Declaration]]:
    """Return what the sheets declare for each element, in order of rising specificity."""
    sheets = ["".join(sheet.itertext()) for sheet in root.iter(xml.tag("style"))]
    if not sheets:
        return {}
    matcher = cssselect2.Matcher()
    for rule in tinycss2.parse_stylesheet("\n".join(sheets), skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            with suppress(cssselect2.SelectorError):  # CSS has readers skip a rule that they don't understand
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, _parse_declarations(rule.content))
    matches: dict[Element, list[_Declaration]] = {}
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        for _specificity, _order, pseudo_element, declarations in matcher.match(wrapper):
            if not pseudo_element:
                matches.setdefault(wrapper.etree_element, []).extend(declarations)
    return matches


@lru_cache(maxsize=1024)  # editors write the same style on many elements
def _parse_style_attribute(style: str) -> list[_Declaration]:
    return _parse_declarations(style)


def _parse_declarations(content: Any) -> list[_Declaration]:
    """`content` is text, or tinycss2's tokens."""
    return [
        _Declaration(entry.lower_name, tinycss2.serialize(entry.value).strip(), entry.important)
        for entry in tinycss2.parse_blocks_contents(content)
        if entry.type == "declaration"
    ]
