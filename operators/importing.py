"""File > Import: an SVG as one Grease Pencil drawing."""

from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ImportHelper

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import Context
from ..curve_stylize.scene.data.objects import select_only
from .base import Reporting


class CURVE_STYLIZE_OT_import_svg(Reporting, ImportHelper, Operator):
    """Add the art of an SVG file as one Grease Pencil drawing, upright at the 3D cursor"""

    bl_idname = "curve_stylize.import_svg"
    bl_label = "Import SVG"
    bl_options = {"UNDO"}
    filter_glob: StringProperty(default="*.svg;*.svgz", options={"HIDDEN"})

    def run(self, context: Context) -> None:
        from ..curve_stylize.scene.tools.svg import import_drawing

        if not self.filepath:
            raise StylizeError("Choose an SVG file to import")
        obj, notes = import_drawing(Path(bpy.path.abspath(self.filepath)))
        obj.location = context.scene.cursor.location
        select_only(obj)
        self.report({"WARNING" if notes else "INFO"}, ". ".join([f"Imported {obj.name}", *notes]))
