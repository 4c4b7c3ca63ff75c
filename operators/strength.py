"""A Strength that can be keyed."""

from bpy.types import Object, Operator

from ..curve_stylize.scene.compat import Context, present
from ..curve_stylize.scene.data.objects import check_writable
from ..curve_stylize.scene.effects import strength
from .base import Reporting, rig_or_active


class _OnDrawing(Reporting):
    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = rig_or_active(context)
        return obj is not None and obj.type == "GREASEPENCIL"

    def drawing(self, context: Context) -> Object:
        obj = present(rig_or_active(context))
        check_writable(obj)
        return obj


class CURVE_STYLIZE_OT_key_strength(_OnDrawing, Operator):
    """Add a Strength that can be keyed, to go from the lines as drawn to their full look"""

    bl_idname = "curve_stylize.key_strength"
    bl_label = "Key Strength"

    def run(self, context: Context) -> str:
        strength.add_strength(self.drawing(context))
        return "Set Strength, and click the dot beside it to add a key"


class CURVE_STYLIZE_OT_remove_strength(_OnDrawing, Operator):
    """Take away the keyed Strength, and show the full look again"""

    bl_idname = "curve_stylize.remove_strength"
    bl_label = "Remove Keyed Strength"

    def run(self, context: Context) -> None:
        strength.remove_strength(self.drawing(context))
