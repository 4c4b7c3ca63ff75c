"""Style sheets: which declarations they give to each element. Its imports are slow, so plain files avoid it."""

import operator
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

import tinycss2

from .properties import Declaration

_MEDIA_FEATURES = {
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "prefers-contrast": "no-preference",
    "forced-colors": "none",
    "hover": "hover",
    "pointer": "fine",
    "color": "",
}
"""An ordinary screen."""
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_SIZE_TEST = re.compile(r"(width|height)\s*([<>]=?|=)\s*(\d*\.?\d+)(px|r?em)?")
_PIXELS_AN_EM = 16  # in a media query it is always the browser's default


def match_sheets(root: Element, sheets: Sequence[Element], size: Sequence[float]) -> dict[Element, list[Declaration]]:
    """Return what they declare for each element, weakest first. `size` is the picture's width and height in pixels."""
    import cssselect2

    matcher = cssselect2.Matcher()
    namespaces: dict[str | None, str] = {}
    for sheet in sheets:
        if not _media_apply(sheet.get("media", ""), size):
            continue
        rules = tinycss2.parse_stylesheet(_read_text(sheet), skip_comments=True, skip_whitespace=True)
        for rule, is_layered in _find_style_rules(rules, size, namespaces):
            declarations = parse_declarations(rule.content)
            with suppress(cssselect2.SelectorError):  # CSS has readers skip a rule that they don't understand
                for selector in cssselect2.compile_selector_list(rule.prelude, namespaces):
                    selector.specificity = (not is_layered, *selector.specificity)
                    matcher.add_selector(selector, declarations)
    matches: dict[Element, list[Declaration]] = {}
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        for _specificity, _order, pseudo_element, declarations in matcher.match(wrapper):
            if not pseudo_element:
                matches.setdefault(wrapper.etree_element, []).extend(declarations)
    return matches


def parse_declarations(content: Any) -> list[Declaration]:
    """`content` is text, or tinycss2's tokens."""
    return [
        Declaration(
            entry.name if entry.name.startswith("--") else entry.lower_name,
            tinycss2.serialize(token for token in entry.value if token.type != "comment").strip(),
            entry.important,
        )
        for entry in tinycss2.parse_blocks_contents(content)
        if entry.type == "declaration"
    ]


def _read_text(sheet: Element) -> str:
    """Without that of XML comments."""
    return (sheet.text or "") + "".join(child.tail or "" for child in sheet)


def _find_style_rules(
    rules: list[Any], size: Sequence[float], namespaces: dict[str | None, str], is_layered: bool = False
) -> Iterator[tuple[Any, bool]]:
    """Yield those that apply, each with whether it is in an `@layer`. Add any `@namespace` to the `namespaces`."""
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule, is_layered
        if rule.type != "at-rule":
            continue
        keyword = rule.lower_at_keyword
        prelude = tinycss2.serialize(rule.prelude).strip()
        if keyword == "namespace":
            if found := re.fullmatch(r"""(?:([\w-]+)\s+)?(?:url\()?['"]?(.*?)['"]?\)?""", prelude):
                namespaces[found[1]] = found[2]
        elif rule.content and (
            keyword == "layer"
            or (keyword == "supports" and not prelude.startswith("not"))
            or (keyword == "media" and _media_apply(prelude, size))
        ):
            inner = tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
            yield from _find_style_rules(inner, size, namespaces, is_layered or keyword == "layer")


def _media_apply(queries: str, size: Sequence[float]) -> bool:
    for query in re.split(r",|\bor\b", queries.lower()):
        query = query.strip().removeprefix("only ")
        terms = re.split(r"\band\b", query.removeprefix("not "))
        if all(_holds(term.strip("() \t\n"), size) for term in terms) != query.startswith("not "):
            return True
    return False


def _holds(term: str, size: Sequence[float]) -> bool:
    """Return whether one media type or feature is that of a screen which shows the picture at its own size."""
    width, height = size
    name, _, value = (part.strip() for part in term.partition(":"))
    if name == "orientation":
        return value == ("landscape" if width > height else "portrait")
    if value and name.endswith(("width", "height")):
        bound, _, side = name.rpartition("-")
        term = side + {"min": ">=", "max": "<="}.get(bound, "=") + value
    if test := _SIZE_TEST.fullmatch(term):
        side, comparison, number, unit = test.groups()
        pixels = float(number) * (_PIXELS_AN_EM if unit in ("em", "rem") else 1)
        return bool(_COMPARISONS[comparison](width if side == "width" else height, pixels))
    return name in ("", "all", "screen") or _MEDIA_FEATURES.get(name) == value
