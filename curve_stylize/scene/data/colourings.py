"""Reading what strokes are drawn with: their materials, mixed with their own colours as Blender shows them."""

from dataclasses import replace

import numpy as np
from bpy.types import Material, Object

from ...arrays import Array, Bools, Floats, Ints
from ...colouring import Colouring, as_column, to_srgb
from ...strokes import COLOURING, FILL_GROUP, FILLED, UNLINED
from ..compat import HAS_FILL_IDS, Blender
from .attribute_table import AttributeTable
from .inks import colour_of
from .materials import INK, paints, plain_slots

_SAME_TO_THE_EYE = 0.02  # in sRGB; tints of one material that differ less are learned as one colour
_PLAIN = Colouring(line=INK, fill=INK)
MODES = {"line": "LINE", "dots": "DOTS", "squares": "BOX"}
"""Blender's name for each tip."""
_TIPS = {mode: tip for tip, mode in MODES.items()}


def read_colouring(material: Material | None) -> Colouring | None:
    """With both a line and a fill, whether or not they show. A texture can't travel, and is left out."""
    style: Blender = material and material.grease_pencil
    if material is None or style is None:
        return None
    is_gradient = style.fill_style == "GRADIENT"
    tip = _TIPS[style.mode] if style.stroke_style == "SOLID" else "line"
    is_spaced = tip != "line" and getattr(style, "placement_mode", None) == "RADIUS"
    return Colouring(
        line=style.color[:],
        fill=style.fill_color[:],
        name=material.name,
        tip=tip,
        dot_spacing=style.placement_radius_spacing / 100 if is_spaced else 0.0,
        second_fill=style.mix_color[:] if is_gradient else None,
        gradient=style.gradient_type.lower() if is_gradient else "linear",
        line_holdout=style.use_stroke_holdout,
        fill_holdout=style.use_fill_holdout,
    )


def read_colours(obj: Object, table: AttributeTable) -> dict[str, Array]:
    """Return the stroke data COLOURING, FILL_GROUP, FILLED and UNLINED, for strokes of one Grease Pencil drawing."""
    paint = paints(obj, table)
    leader = find_fill_leaders(table)
    bases = [*(read_colouring(slot.material) for slot in obj.material_slots), None]
    slots = plain_slots(obj, table.curve("material_index").clip(0, len(bases) - 1))[leader]
    shown = [base or _PLAIN for base in bases]

    line = np.array([base.line for base in shown])[slots]
    if "vertex_color" in table.points:
        line = table.runs.mean(tint(table.runs.repeat(line), table.points["vertex_color"]))
    fills = []
    for colours in ([base.fill for base in shown], [base.second_fill or base.fill for base in shown]):
        fill = tint(np.array(colours)[slots], table.curves.get("fill_color"))
        fill[:, 3] *= table.curve("fill_opacity")
        fills.append(fill[leader])
    is_filled = paint.filled & (np.maximum(fills[0][:, 3], fills[1][:, 3]) > 0)
    is_lined = paint.lined & (line[:, 3] > 0) & (table.runs.max(table.point("radius")) > 0)

    parts = np.stack([line * is_lined[:, None], *(fill * is_filled[:, None] for fill in fills)], axis=1)
    parts = np.nan_to_num(parts, posinf=0).clip(0)
    like = _find_alike(parts, slots)
    found = {row: _mix(bases[slots[row]], parts[row], is_lined[row], is_filled[row]) for row in set(like.tolist())}
    return {
        COLOURING: as_column(found[row] for row in like.tolist()),
        FILL_GROUP: (leader + 1) * is_filled,
        FILLED: is_filled,
        UNLINED: is_filled & ~is_lined,
    }


def _mix(base: Colouring | None, parts: Floats, is_lined: bool, is_filled: bool) -> Colouring | None:
    """`parts` (3, 4) are a stroke's line, fill and second fill. With no material and no tint, it has no colour."""
    line, fill, second = map(tuple, parts.tolist())
    if base is None and all(part[3] == 0 or np.allclose(part, INK) for part in parts):
        return None
    mixed = replace(base or _PLAIN, line=line, fill=fill, second_fill=second if second != fill else None)
    return mixed.showing(line=is_lined, fill=is_filled)


def _find_alike(parts: Floats, slots: Ints) -> Ints:
    """Return (strokes,): a stroke of the same slot whose colours, in `parts` (strokes, 3, 4), look like its own."""
    seen = np.column_stack([slots, parts[:, :, 3] > 0, to_srgb(parts).reshape(len(parts), -1)])
    distinct, first, inverse = np.unique(seen, axis=0, return_index=True, return_inverse=True)
    like = first.copy()
    left = np.argsort(-np.bincount(inverse.ravel()), kind="stable")  # the commonest colour stands for its tints
    while len(left):
        is_alike = np.abs(distinct[left] - distinct[left[0]]).max(axis=1) <= _SAME_TO_THE_EYE
        like[left[is_alike]] = first[left[0]]
        left = left[~is_alike]
    return like[inverse.ravel()]


def read_curve_colours(materials: list[Material | None], slots: Ints, is_filled: Bools) -> dict[str, Array]:
    """The same, for the splines of one curve. Those of one material make one fill."""

    def colouring_of(slot: int, has_fill: bool) -> Colouring | None:
        if (material := materials[slot] if slot < len(materials) else None) is None:
            return None
        colour = colour_of(material)
        return Colouring(line=colour, fill=colour if has_fill else None, name=material.name)

    slots = slots.clip(0, max(len(materials) - 1, 0))
    kinds = list(zip(slots.tolist(), is_filled.tolist(), strict=True))
    found = {kind: colouring_of(*kind) for kind in set(kinds)}
    return {COLOURING: as_column(found[kind] for kind in kinds), FILL_GROUP: (slots + 1) * is_filled}


def find_fill_leaders(table: AttributeTable) -> Ints:
    """Return (strokes,): the first stroke of each one's fill, or else itself. Its material paints the whole fill."""
    fill_id = table.curve("fill_id") * HAS_FILL_IDS
    _, first, inverse = np.unique(fill_id, return_index=True, return_inverse=True)
    return np.where(fill_id != 0, first[inverse], np.arange(len(table)))


def tint(base: Floats, over: Floats | None) -> Floats:
    """Both are (n, 4). The alpha of the colour that goes `over` is how much of the base it covers."""
    if over is None:
        return base
    cover = over[:, 3:]
    return np.column_stack([base[:, :3] * (1 - cover) + over[:, :3] * cover, base[:, 3]])
