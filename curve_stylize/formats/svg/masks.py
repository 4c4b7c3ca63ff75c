"""Masks that are plain cut-outs: opaque shapes, which either show what is under them or hide it."""

from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from ...geometry.areas import Area, fill_rings, unite
from . import xml
from .colours import parse_colour
from .paint_servers import resolve_paint
from .paths import SHAPE_KINDS
from .shapes import Clip, Shape, parse_opacity
from .transforms import Matrix
from .tree import Tree, choose_children

_LUMINANCE = (0.2126, 0.7152, 0.0722)  # CSS Masking's weights of red, green and blue
_UNNOTICED = 0.2  # of full strength; ink that a mask leaves within this of all or nothing counts as that


def trace_mask(tree: Tree, mask: Clip, element: Element) -> Area | None:
    """Return what it lets through, on the page. Return None if it is not a plain cut-out."""
    matrix = mask.user.matrix
    if element.get("maskContentUnits") == "objectBoundingBox":
        if mask.box is None:
            return None
        matrix @= Matrix.onto(mask.box)
    area = unite([])
    for leaf in _find_content(tree, element, replace(mask.user, matrix=matrix)):
        shows = _shows(tree, element, leaf)
        if shows is None:
            return None
        patch = fill_rings([leaf.to_page(subpath.points) for subpath in tree.flatten(leaf)], leaf.paint["fill-rule"])
        area = unite([area, patch] if shows else [area.difference(patch)])
    return area


def is_own_outline(tree: Tree, mask: Clip) -> bool:
    """Whether the mask is a white copy of the stroked shape that it is set on."""
    shape = mask.user
    is_stroked = xml.local_name(shape.element) in SHAPE_KINDS and shape.paint["stroke"] != "none"
    if not is_stroked or mask.box or not isinstance(mask.outline, Element):
        return False
    content = _find_content(tree, mask.outline, shape)
    if len(content) != 1 or not _shows(tree, mask.outline, content[0]) or content[0].matrix != shape.matrix:
        return False
    return np.array_equal(tree.read_contours(content[0]).nodes, tree.read_contours(shape).nodes)


def _find_content(tree: Tree, mask: Element, user: Shape) -> list[Shape]:
    outside = replace(user, element=mask, paint=tree.compute_style(mask), opacity=1, effects=())
    children = (tree.enter(child, outside) for child in choose_children(mask))
    leaves = (leaf for child in children if child for leaf in tree.find_leaves(child))
    return [leaf for leaf in leaves if leaf.paint["visibility"] == "visible"]


def _shows(tree: Tree, mask: Element, leaf: Shape) -> bool | None:
    """Whether this part of the mask shows or hides. Return None if it does neither outright."""
    is_bare_fill = leaf.paint["stroke"] == leaf.paint["clip-path"] == "none" and not leaf.effects
    colour = parse_colour(resolve_paint(tree, leaf, "fill"))
    if xml.local_name(leaf.element) not in SHAPE_KINDS or not is_bare_fill or colour is None:
        return None
    *rgb, alpha = colour
    if alpha * leaf.opacity * parse_opacity(leaf.paint["fill-opacity"]) < 1 - _UNNOTICED:
        return None
    is_by_alpha = "alpha" in (mask.get("mask-type"), tree.compute_style(mask).get("mask-type"))
    strength = 1 if is_by_alpha else float(np.dot(rgb, _LUMINANCE))
    return None if _UNNOTICED < strength < 1 - _UNNOTICED else strength > _UNNOTICED
