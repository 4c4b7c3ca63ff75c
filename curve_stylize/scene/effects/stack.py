"""What the other modifiers of an object ask of its draw-on."""

from dataclasses import dataclass

from bpy.types import Modifier, Object

from ..compat import has_input
from ..data.nodes import modifier_of
from .node_groups import DRAW_ON
from .paint_nodes import CELLS

_LEAVE_SHAPES = ("COLOR", "TINT", "OPACITY", "THICKNESS", "TEXTURE", "TIME", "VERTEX_WEIGHT", "NODES", "LINEART")
"""The starts of the types of modifier that are not known to move or copy a fill."""


@dataclass(frozen=True)
class Stack:
    is_first: bool = True
    needs_weights: bool = False
    """Whether a modifier after Draw On reads vertex groups"""
    is_dashed_after: bool = False
    is_reshaped_before: bool = False
    """Whether fills reach Draw On in another shape than the one that their cells would be cut from"""
    is_outlined: bool = False
    is_outlined_before: bool = False
    is_time_shifted: bool = False
    """Whether any key may show while the draw-on runs"""

    @classmethod
    def of(cls, obj: Object) -> "Stack":
        """Return what its modifiers ask of the draw-on that it has, or of one that is added after them."""
        modifiers = list(obj.modifiers)
        own = modifier_of(obj, DRAW_ON)
        place = modifiers.index(own) if own else len(modifiers)
        kinds = [modifier.type.removeprefix("GREASE_PENCIL_") for modifier in modifiers]
        return cls(
            is_first=place == 0,
            needs_weights=any(map(_reads_weights, modifiers[place + 1 :])),
            is_dashed_after="DASH" in kinds[place + 1 :],
            is_reshaped_before=any(not kind.startswith(_LEAVE_SHAPES) for kind in kinds[:place]),
            is_outlined="OUTLINE" in kinds,
            is_outlined_before="OUTLINE" in kinds[:place],
            is_time_shifted="TIME" in kinds,
        )

    @property
    def needs_switches(self) -> bool:
        """Whether it needs inputs that the Draw On group of an earlier release lacks."""
        return self.needs_weights or self.is_dashed_after or self.is_outlined_before

    @property
    def lets_fills_be_painted(self) -> bool:
        """Cells have no weights, and are cut from the fills as they were drawn."""
        return not (self.needs_weights or self.is_reshaped_before)


def _reads_weights(modifier: Modifier) -> bool:
    return modifier.type == "GREASE_PENCIL_ARMATURE" or bool(getattr(modifier, "vertex_group_name", ""))


def can_show_cells(obj: Object) -> bool:
    """Return whether its Draw On group can paint fills on. One that the first release stored can't."""
    modifier = modifier_of(obj, DRAW_ON)
    return modifier is None or has_input(modifier, CELLS)
