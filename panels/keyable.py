"""The controls that can be keyed. Each is plain Blender data, which plays without the extension."""

from bpy.types import Object, UILayout

from ..curve_stylize.scene.compat import Blender, Context, has_input, has_item, modifier_input
from ..curve_stylize.scene.effects import strength
from ..curve_stylize.scene.schema import SHARED_TURN
from ..operators.base import rig_or_active


def _draw_keyable(layout: UILayout, holder: Blender, path: str, label: str) -> UILayout:
    """Draw a property with the dot that adds a key, and return its row."""
    row = layout.row(align=True)
    row.prop(holder, path, text=label)
    row.prop_decorator(holder, path)
    return row


def draw_keyed_strength(layout: UILayout, context: Context) -> None:
    obj = rig_or_active(context)
    if obj is None or obj.type != "GREASEPENCIL":
        return
    modifier = strength.find_modifier(obj)
    if modifier and has_input(modifier, strength.STRENGTH):
        row = _draw_keyable(layout, *modifier_input(modifier, strength.STRENGTH), "Strength")
        row.operator("curve_stylize.remove_strength", text="", icon="X")
    else:
        layout.operator("curve_stylize.key_strength")


def draw_shared_turn(layout: UILayout, rig: Object) -> None:
    if has_item(rig, SHARED_TURN) and rig.curve_stylize.tied:
        _draw_keyable(layout, rig, f'["{SHARED_TURN}"]', "Turn Direction")
