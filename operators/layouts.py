"""Settings laid out for both the sidebar and the redo panel."""

from collections.abc import Collection
from dataclasses import dataclass

from bpy.types import UILayout, bpy_struct

from ..curve_stylize.recipe import Recipe
from ..curve_stylize.scene.compat import Blender

FIRST = ("size", "width")
"""What a first job needs, and so all that the sidebar shows unfolded."""
SECOND = ("seed", "sharp_corners")
MAIN = (*FIRST, *SECOND)
PATTERN = ("strength", "flip", "own_colour", "follow", "mix", "magnetism", "variation")
HAND = (
    "tolerance",
    "true_curves",
    "looseness",
    "order",
    "hold",
    "free_end",
    "wobble",
    "passes",
    "tied",
    "tied_angle",
    "tied_aspect",
)
INK = (
    *("ink_amount", "ink_invert", "taper_start", "taper_end", "nib", "nib_shape", "nib_angle"),
    *("dry", "medium", "stamp", "bristles"),
)
DRAW_ON = ("start_frame", "duration", "speed", "sequence", "direction", "overlap", "reveal", "tail", "tip")
SHADING = ("fill", "fill_angle", "fill_spacing", "fill_looseness")
WHOLE_DRAWING = ("clean_up", "reach", "plane")
SECTIONS = (
    ("Whole Drawing", "whole_drawing", WHOLE_DRAWING),
    ("Ink", "ink", INK),
    ("Pattern", None, PATTERN),
    ("Hand", "hand", HAND),
    ("Shading", None, SHADING),
)
"""Each subpanel's title, the setting that switches it on, if any, and its other settings."""
_NEEDS = {"tied_angle": "tied", "tied_aspect": "tied", "nib_shape": "nib", "nib_angle": "nib", "reach": "clean_up"}
_FOR_A_STYLE = set(PATTERN) - {"strength"}


@dataclass(frozen=True)
class Remarks:
    """What is known of the looks beyond their settings."""

    size: float = 0.0
    """The one in use, if it is known"""
    mixed: Collection[str] = ()
    """The settings in which the selected looks differ"""
    has_style: bool = True
    """Whether any of them has a learned style"""


_NO_REMARKS = Remarks()


def draw_settings(layout: UILayout, source: Blender, names: tuple[str, ...], remarks: Remarks = _NO_REMARKS) -> None:
    """Draw those that have an effect. `source` is an operator or a property group that has those settings."""
    layout.use_property_split = True
    layout.use_property_decorate = False
    column = layout.column()
    for name in names:
        if _has_effect(source, name, remarks):
            row = column.row(align=True)
            row.use_property_split = name not in remarks.mixed  # or the longer label would be cut off
            draw_setting(row, source, name, remarks)


def draw_setting(row: UILayout, source: Blender, name: str, remarks: Remarks) -> None:
    if name == "size":
        _draw_size(row, source, remarks)
    elif name in remarks.mixed:
        row.prop(source, name, text=f"{Recipe.declared()[name].label} (Mixed)")
    else:
        row.prop(source, name)


def _draw_size(row: UILayout, source: Blender, remarks: Remarks) -> None:
    """The panel's field holds the automatic value. An operator's holds zero, so there the label gives it."""
    if hasattr(source, "use_automatic_size"):
        label = "Size (Auto)" if source.use_automatic_size else "Size"
        row.prop(source, "size", text="Size (Mixed)" if "size" in remarks.mixed else label)
        row.prop(source, "use_automatic_size", text="", icon="EVENT_A")
    elif source.size:
        row.prop(source, "size")
    else:
        row.prop(source, "size", text=f"Size (Auto: {remarks.size:.3g})" if remarks.size else "Size (Auto)")


def _has_effect(source: Blender, name: str, remarks: Remarks) -> bool:
    if name in _FOR_A_STYLE:
        return remarks.has_style
    if name == "speed":
        return not source.duration
    if name == "tail":
        return bool(source.reveal == "travel")
    if name.startswith("fill_"):
        return bool(source.fill not in ("solid", "centre-lines")) or "fill" in remarks.mixed
    return name not in _NEEDS or bool(getattr(source, _NEEDS[name])) or _NEEDS[name] in remarks.mixed


def draw_recipe(
    layout: UILayout, source: bpy_struct, remarks: Remarks = _NO_REMARKS, unfolded: tuple[str, ...] = MAIN
) -> None:
    draw_settings(layout, source, unfolded, remarks)
    for title, switch, names in SECTIONS:
        header, body = layout.panel(f"curve_stylize_{title}", default_closed=True)
        header.use_property_split = False
        if switch:
            header.prop(source, switch, text="")
        header.label(text=title)
        if body:
            body.active = not switch or getattr(source, switch)
            draw_settings(body, source, names, remarks)


def draw_update(layout: UILayout) -> None:
    button = layout.operator("curve_stylize.update")
    button.from_panel = button.as_shown = True
