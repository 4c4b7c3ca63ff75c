"""File > Export: the scene as a still, plotter or self-drawing SVG."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Event, Operator
from bpy_extras.io_utils import ExportHelper

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.formats.files import write_text
from ..curve_stylize.scene.compat import Context, present
from ..curve_stylize.scene.targets.rigs import rig_of
from .activity import check_not_rendering, writing
from .base import chosen_objects
from .pending import finish_pending

_KINDS = (
    ("STILL", "Still", "Filled outlines of the ink, at its true width"),
    ("PLOT", "Plotter", "Centre lines, ordered to save the pen's travel"),
    ("ANIMATED", "Self-Drawing", "Plays the draw-ons and the camera's moves in a browser, with the scene's timing"),
)
_VIEWS = (
    ("CAMERA", "Camera", "As the camera sees it, or fitted if the scene has no camera"),
    ("FIT", "Fit to Art", "Square on, on a page that just holds the art"),
)


class CURVE_STYLIZE_OT_export_svg(ExportHelper, Operator):
    """Write the scene's drawings, text and filled curves as a still, plotter or self-drawing SVG"""

    bl_idname = "curve_stylize.export_svg"
    bl_label = "Export SVG"
    filename_ext = ".svg"
    filter_glob: StringProperty(default="*.svg", options={"HIDDEN"})
    kind: EnumProperty(name="Type", description="What the SVG is for", items=_KINDS)
    view: EnumProperty(name="View", description="What the page shows", items=_VIEWS)
    selected_only: BoolProperty(name="Selected Only", description="Leave out the objects that are not selected")
    current_frame: BoolProperty(
        name="Current Frame", description="Show the art as far as it is drawn on this frame, rather than finished"
    )

    def invoke(self, context: Context, event: Event) -> set[str]:
        ExportHelper.invoke(self, context, event)
        return {"RUNNING_MODAL"}

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.use_property_split = True
        layout.use_property_decorate = False
        layout.prop(self, "kind", expand=True)
        if context.scene.camera:
            layout.prop(self, "view")
        layout.prop(self, "selected_only")
        if self.kind != "ANIMATED":
            layout.prop(self, "current_frame")

    def execute(self, context: Context) -> set[str]:
        try:
            path = self._choose_path()
            notes = self._write(context, path)
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.report({"WARNING" if notes else "INFO"}, ". ".join([f"Wrote {path}", *notes]))
        return {"FINISHED"}

    def _choose_path(self) -> Path:
        path = Path(bpy.path.abspath(self.filepath))
        if path.suffix.lower() != self.filename_ext:
            raise StylizeError(f"The file's name must end in .svg, and {path.name!r} doesn't")
        return path

    def _write(self, context: Context, path: Path) -> list[str]:
        """Write the file, and return notes on what it can't show."""
        from ..curve_stylize.scene.tools.svg_export import Scope, export_page

        check_not_rendering()
        finish_pending()
        scene = context.scene
        objects = None
        if self.selected_only:
            objects = frozenset(rig_of(obj) or obj for obj in chosen_objects(context))
            if not objects:
                raise StylizeError("Nothing is selected. Select the art, or switch off Selected Only")
        is_animated = self.kind == "ANIMATED"
        scope = Scope(
            objects,
            use_camera=self.view == "CAMERA",
            frame=scene.frame_current if self.current_frame and not is_animated else None,
            played=range(scene.frame_start, scene.frame_end + 1) if is_animated else None,
        )
        with writing():
            page = export_page(self.kind == "PLOT", None, {}, scope)
        write_text(path, page.make_text())
        return page.notes
