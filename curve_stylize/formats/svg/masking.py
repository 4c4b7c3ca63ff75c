"""The masks through which ink and fills are uncovered."""

from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Complex2D
from . import xml

WHITE_FILL = "fill:white;fill-opacity:1;stroke:none"


def add_mask(masked: Element, group: Element, name: str, points: Complex2D, margin: float) -> Element:
    """Give an element an empty mask, in the `group`. Its region is the box round the `points`, plus the `margin`."""
    region = {
        "x": points.real.min() - margin,
        "y": points.imag.min() - margin,
        "width": np.ptp(points.real) + 2 * margin,
        "height": np.ptp(points.imag) + 2 * margin,
    }
    attributes = {side: f"{value:.7g}" for side, value in region.items()}
    masked.set("mask", f"url(#{name})")
    return xml.add(group, "mask", id=name, maskUnits="userSpaceOnUse", **attributes)
