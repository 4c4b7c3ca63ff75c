"""Clips and masks that are laid out on a bounding box. New ink makes the box larger, so they get fixed copies."""

from xml.etree.ElementTree import Element

from . import xml
from .cascade import add_style
from .shapes import Clip, Shape, parse_length
from .transforms import Box, Matrix
from .tree import Tree

_MASK_REGION = {"x": -0.1, "y": -0.1, "width": 1.2, "height": 1.2}  # SVG's defaults, as fractions of the box


def pin_clip(tree: Tree, clip: Clip) -> None:
    """Viewers disagree on how a clip's transform combines with the box, so one that has a transform is left."""
    if clip.box and isinstance(clip.outline, Element) and "transform" not in clip.outline.attrib:
        pinned = tree.uses.clone(clip.outline)
        pinned.attrib |= {"clipPathUnits": "userSpaceOnUse", "transform": str(Matrix.onto(clip.box))}
        add_style(pinned, "clip-rule", tree.compute_style(clip.outline)["clip-rule"])
        add_style(clip.user.element, "clip-path", f"url(#{tree.uses.define(pinned)})")


def pin_mask(tree: Tree, shape: Shape) -> None:
    """A region that is left at its default may grow, so that it doesn't cut off a pattern."""
    mask = tree.find_linked(shape.paint["mask"], "mask")
    if mask is None:
        return
    fits_content = mask.get("maskContentUnits") == "objectBoundingBox"
    fits_region = mask.get("maskUnits") != "userSpaceOnUse" and not _MASK_REGION.keys().isdisjoint(mask.attrib)
    box = tree.measure(shape) if fits_content or fits_region else None
    if box is None:
        return
    pinned = tree.uses.clone(mask)
    if fits_content:
        content = Element(xml.tag("g"), transform=str(Matrix.onto(box)))
        content.extend(pinned)
        pinned[:] = [content]
        pinned.set("maskContentUnits", "userSpaceOnUse")
    if fits_region:
        region = Box(*(parse_length(mask.get(name), 1, default) for name, default in _MASK_REGION.items()))
        pinned.attrib |= region.place_in(box).format_attributes() | {"maskUnits": "userSpaceOnUse"}
    add_style(shape.element, "mask", f"url(#{tree.uses.define(pinned)})")
