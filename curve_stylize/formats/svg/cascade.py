"""Each element's CSS properties, from attributes, style sheets, its style attribute and its parent."""

import re
from collections.abc import Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from . import xml
from .properties import (
    CSS_GEOMETRY,
    FONT_SIZES,
    INHERITED,
    INITIAL,
    MARKERS,
    NOT_INHERITED,
    WIDE_KEYWORDS,
    Declaration,
    check_value,
)
from .transforms import Box, parse_transform
from .units import FONT_SIZE
from .values import read_length

Style = dict[str, str]
"""Computed values by name, for all of `properties.INITIAL`, and any variables."""

_NEEDS_PARSER = re.compile(r"""[!\\'"{]|/\*|\([^)]*;""")
_VARIABLE = re.compile(r"var\(\s*(--[^\s,()]+)\s*(,?)", re.I)
_LONGEST_VALUE = 10_000  # characters; variables that refer to each other could double one without end
_DEEPEST_VARIABLE = 16  # steps from one to another, past which they are taken to go round in a circle


class Cascade:
    def __init__(self, root: Element, size: Sequence[float]) -> None:
        """`size` is the picture's width and height in pixels, for media queries."""
        self._root = root
        self._size = size
        self._sheets = [sheet for sheet in root.iter(xml.tag("style")) if sheet.get("type", "") in ("", "text/css")]
        self._matches = self._match()

    def _match(self) -> dict[Element, list[Declaration]]:
        if not self._sheets:
            return {}
        from .sheets import match_sheets

        return match_sheets(self._root, self._sheets, self._size)

    def share(self, original: Element, clone: Element) -> None:
        """Give a clone what the sheets give its original, wherever it is put."""
        if original in self._matches:
            self._matches[clone] = self._matches[original]

    def compute(self, element: Element, parent: Style) -> Style:
        own = _choose_values(element, self._matches.get(element, []))
        style = {**parent, **NOT_INHERITED, **own}
        for name in ("d", *CSS_GEOMETRY):
            if name not in own:
                style.pop(name, None)
        # Variables first, since the rest may use them.
        for name in sorted(own, key=lambda name: not name.startswith("--")):
            value = own[name]
            if "var(" in value.lower():
                substituted = _substitute(value, style)
                value = (substituted and check_value(name, substituted.strip())) or "unset"
            if value in WIDE_KEYWORDS or (name, value) == ("color", "currentcolor"):
                inherits = value == "inherit" or (value != "initial" and name not in NOT_INHERITED)
                value = (parent if inherits else INITIAL).get(name, "")
            style[name] = value
        if "font-size" in own:
            outer = float(parent["font-size"])
            style["font-size"] = str(read_length(FONT_SIZES.get(style["font-size"], style["font-size"]), outer, outer))
        width = style["stroke-width"]
        if "stroke-width" in own and "%" not in width:  # children inherit the length, whatever their own font
            style["stroke-width"] = f"{read_length(width, 0, float(style['font-size'])):.9g}"
        return style

    def settle(self) -> None:
        """Undo, in style attributes, what the sheets would do differently now that the tree has changed.

        A rule for `rect` no longer finds one that became a group, and a rule for `path` finds all of the new ink.
        """
        for element, now in self._find_changed_matches():
            wanted = _choose_values(element, self._matches.get(element, []))
            given = _choose_values(element, now)
            important = {name for name, _, is_important in now if is_important}
            for name in sorted(wanted.keys() | given.keys()):
                if wanted.get(name) != given.get(name):
                    value = wanted.get(name) or _spell_unset(element, name)
                    add_style(element, name, f"{value} !important" if name in important else value)

    def _find_changed_matches(self) -> list[tuple[Element, list[Declaration]]]:
        now = self._match()
        elements = self._root.iter() if self._sheets else ()
        return [(each, now.get(each, [])) for each in elements if now.get(each) != self._matches.get(each)]


def add_style(element: Element, name: str, value: str) -> None:
    element.set("style", f"{element.get('style', '')};{name}:{value}".lstrip(";"))


def _spell_unset(element: Element, name: str) -> str:
    """Return the value that it has with no CSS, without the keyword `unset`, which many readers lack."""
    if name == "transform":
        return str(parse_transform(element.get(name, ""), Box(0, 0, 0, 0), FONT_SIZE) or "none")
    return element.get(name) or NOT_INHERITED.get(name, "inherit" if name in INHERITED else "unset")


def _choose_values(element: Element, from_sheets: list[Declaration]) -> dict[str, str]:
    """Return the strongest valid value of each property that it sets. The `transform` attribute is not among them."""
    declarations = [
        Declaration(name, value.strip(), False)
        for name, value in element.attrib.items()
        if name in INITIAL and name != "transform"
    ]
    declarations += from_sheets
    declarations += _parse_style_attribute(element.get("style", ""))
    values = {}
    for name, value, _ in sorted(declarations, key=lambda declaration: declaration.is_important):
        for longhand in MARKERS if name == "marker" else (name,):
            if checked := check_value(longhand, value):
                values[longhand] = checked
    return values


@lru_cache(maxsize=1024)  # editors write the same style on many elements
def _parse_style_attribute(style: str) -> list[Declaration]:
    if _NEEDS_PARSER.search(style):
        from .sheets import parse_declarations

        return parse_declarations(style)
    pairs = [[part.strip() for part in entry.split(":", 1)] for entry in style.split(";") if ":" in entry]
    return [Declaration(name if name.startswith("--") else name.lower(), value, False) for name, value in pairs]


def _substitute(text: str, style: Style, within: tuple[str, ...] = ()) -> str | None:
    """Replace each `var()`. Return None if one has neither a value nor a fallback. `within` are being replaced."""
    while found := _VARIABLE.search(text):
        name, has_fallback = found.groups()
        end = _find_closing_bracket(text, found.end())
        value = None
        if name in within or len(within) > _DEEPEST_VARIABLE:
            return None
        if style.get(name):
            value = _substitute(style[name], style, (*within, name))
        if value is None and has_fallback:
            value = text[found.end() : end].strip()
        if value is None or len(text) > _LONGEST_VALUE:
            return None
        text = text[: found.start()] + value + text[end + 1 :]
    return text


def _find_closing_bracket(text: str, start: int) -> int:
    depth = 1
    for index in range(start, len(text)):
        depth += (text[index] == "(") - (text[index] == ")")
        if not depth:
            return index
    return len(text)
