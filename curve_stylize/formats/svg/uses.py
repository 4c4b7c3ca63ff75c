"""`use`: giving each its own copy of what it shows, and keeping the originals for whatever else refers to them."""

import copy
from xml.etree.ElementTree import Element

from ...errors import StylizeError
from . import xml
from .cascade import Cascade

_REFERRERS = ("use", "textPath", "mpath")
"""These need the geometry of the element that they link to."""
_STEPS_AN_ELEMENT = 4  # counting passes an element twice at most, unless it must back out of circles of `use`


class _CircleError(Exception):
    """An element was reached from inside itself."""


class Uses:
    def __init__(self, root: Element, by_id: dict[str | None, Element], cascade: Cascade) -> None:
        self._root = root
        self._by_id = by_id
        self._cascade = cascade
        self._circular: set[Element] = set()
        self._counts: dict[Element, int] = {}
        self._steps = 0
        self._defs: Element | None = None
        if next(root.iter(xml.tag("use")), None) is not None:
            self._count_expanded(root, ())
        # Walking changes the tree, and clones are made from the document as it was read.
        linked = {xml.linked_id(element) for element in _find_referrers(root)} & by_id.keys()
        self._templates = {name: self.clone(by_id[name]) for name in linked if by_id[name] is not root}

    def find_target(self, use: Element) -> Element | None:
        """Return what it shows, as that was read. One that would show itself shows nothing."""
        return None if use in self._circular else self._templates.get(xml.linked_id(use))

    def unlink_circle(self, use: Element) -> None:
        """If it would show itself, take its link away, which would otherwise come to show an unchanged copy."""
        if use in self._circular:
            xml.unlink(use)

    def clone(self, element: Element) -> Element:
        clone = copy.deepcopy(element)
        for old, new in zip(element.iter(), clone.iter(), strict=True):
            self._cascade.share(old, new)
            new.attrib.pop("id", None)
            if old in self._circular:
                self._circular.add(new)
        return clone

    def define(self, element: Element, name: str = "") -> str:
        """Add it to the document without showing it. Return its id, which is a new one unless a `name` is given."""
        number = len(self._by_id)
        while not name or (name.startswith("curve-stylize-def-") and name in self._by_id):
            name = f"curve-stylize-def-{number}"
            number += 1
        if self._defs is None:
            self._defs = xml.add(self._root, "defs")
        element.set("id", name)
        self._defs.append(element)
        self._by_id[name] = element
        return name

    def keep_originals(self, changed: set[Element]) -> None:
        """Where a clip, a text or the like still links to something `changed`, give that id to an unchanged copy."""
        pending = _find_referrers(self._root)
        seen = set()
        while pending:
            name = xml.linked_id(pending.pop())
            if name in self._templates and name not in seen:
                seen.add(name)
                original = self._by_id[name]
                if not changed.isdisjoint(original.iter()):
                    del original.attrib["id"], self._by_id[name]
                    self.define(self._templates[name], name)
                    pending += _find_referrers(self._templates[name])

    def _count_expanded(self, element: Element, within: tuple[Element, ...]) -> int:
        """Return how many elements this one would come to with every `use` expanded, or refuse too many."""
        self._steps += 1
        if element in within:
            raise _CircleError
        if len(within) > xml.DEEPEST:
            raise StylizeError(f"With every `use` expanded it is nested deeper than the limit of {xml.DEEPEST}")
        if element not in self._counts:
            within += (element,)
            count = 1
            if xml.local_name(element) != "use":
                count += sum(self._count_expanded(child, within) for child in element)
            elif (used := self._by_id.get(xml.linked_id(element))) is not None:
                try:
                    count += self._count_expanded(used, within)
                except _CircleError:
                    self._circular.add(element)
            self._counts[element] = count
        if self._counts[element] > xml.MOST_ELEMENTS or self._steps > _STEPS_AN_ELEMENT * xml.MOST_ELEMENTS:
            raise StylizeError(
                f"With every `use` expanded it has more than the limit of {xml.MOST_ELEMENTS:,} elements"
            )
        return self._counts[element]


def _find_referrers(root: Element) -> list[Element]:
    return [element for kind in _REFERRERS for element in root.iter(xml.tag(kind))]
