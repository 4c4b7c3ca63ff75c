"""Drawings as tubes and ribbons, and as meshes for other programs."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Event, Operator

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import Blender, Context, blend
from ..curve_stylize.scene.effects.bodies import SHAPES
from ..curve_stylize.scene.effects.body_materials import FINISHES
from ..curve_stylize.scene.tools import mesh_baking, mesh_export, modelling
from ..curve_stylize.scene.transaction import Steps, Transaction
from .activity import check_not_rendering, writing
from .base import Job, chosen_objects, has_strokes
from .pending import finish_pending


def _items(choices: dict[str, str]) -> list[tuple[str, str, str]]:
    return [(name, name.title(), description) for name, description in choices.items()]


def _read_given(operator: Blender, *names: str) -> dict[str, Blender]:
    return {name: getattr(operator, name) for name in names if operator.properties.is_property_set(name)}


class _OnStrokes(Job):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return has_strokes(cls, context)


class CURVE_STYLIZE_OT_make_3d(_OnStrokes, Operator):
    """Show the drawing as tubes or ribbons with real materials, which follow every change to it"""

    bl_idname = "curve_stylize.make_3d"
    bl_label = "Make 3D"
    verb = "Gave a 3D shape to"
    shape: EnumProperty(
        name="Shape",
        description="Whether lines become round tubes or flat ribbons",
        items=_items(SHAPES),
        options={"SKIP_SAVE"},
    )
    finish: EnumProperty(
        name="Finish", description="The kind of surface", items=_items(FINISHES), options={"SKIP_SAVE"}
    )
    width: FloatProperty(
        name="Width",
        description="Make the 3D lines thicker or thinner than the ink: 2 doubles their width",
        default=1,
        min=0,
        soft_max=8,
        options={"SKIP_SAVE"},
    )

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        modelling.make_3d(chosen_objects(context), transaction, **_read_given(self, "shape", "finish", "width"))
        yield from ()

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        for name in ("shape", "finish", "width"):
            self.layout.prop(self, name)


class CURVE_STYLIZE_OT_remove_3d(_OnStrokes, Operator):
    """Take away the tubes or ribbons, and render the flat drawing again"""

    bl_idname = "curve_stylize.remove_3d"
    bl_label = "Remove 3D"
    verb = "Removed"

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        modelling.remove_3d(chosen_objects(context), transaction)
        yield from ()


class _OverFrames:
    start: IntProperty(name="Start Frame", description="The first frame to include", options={"SKIP_SAVE"})
    end: IntProperty(name="End Frame", description="The last frame to include", options={"SKIP_SAVE"})
    step: IntProperty(
        name="Step",
        description="Frames from one mesh to the next: 1 for ones, 2 for twos",
        default=1,
        min=1,
        soft_max=4,
    )

    def fill_in_frames(self, context: Context) -> None:
        """An end that wasn't given is the scene's."""
        usual = {"start": context.scene.frame_start, "end": context.scene.frame_end}
        for name, frame in (usual | _read_given(self, *usual)).items():
            setattr(self, name, frame)

    def list_frames(self, context: Context) -> list[int]:
        self.fill_in_frames(context)
        return mesh_baking.list_frames(self.start, self.end, self.step)


class CURVE_STYLIZE_OT_bake_mesh(_OverFrames, _OnStrokes, Operator):
    """Turn the selection into ordinary animated meshes, ready for export to glTF, Alembic or USD"""

    bl_idname = "curve_stylize.bake_mesh"
    bl_label = "Bake to Mesh"
    verb = "Baked"

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        finish_pending()
        return mesh_baking.bake_meshes(chosen_objects(context), self.list_frames(context), transaction)


class CURVE_STYLIZE_OT_export_mesh(_OverFrames, Operator):
    """Write the selected drawings, or all, as animated meshes: glTF (.glb), Alembic (.abc) or USD (.usdc)"""

    bl_idname = "curve_stylize.export_mesh"
    bl_label = "Export Mesh"
    filepath: StringProperty(
        name="File Path",
        description="The file to write. Its ending, such as .glb, chooses the format",
        subtype="FILE_PATH",
    )
    filter_glob: StringProperty(default="*.glb;*.gltf;*.abc;*.usd;*.usdc;*.usda;*.usdz", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    suffix: EnumProperty(
        name="Format",
        description="The format to use if the file's name has no ending",
        items=[
            (".glb", "glTF", "A .glb file, for the web and game engines"),
            (".abc", "Alembic", "An .abc file, for other animation programs"),
            (".usdc", "USD", "A .usdc file, for Universal Scene Description pipelines"),
        ],
    )

    def invoke(self, context: Context, _event: Event) -> set[str]:
        self.fill_in_frames(context)
        self.filepath = str(Path(self.filepath or blend().filepath or "untitled").with_suffix(self.suffix))
        self._suffix_shown = self.suffix
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, _context: Context) -> bool:
        """Blender calls this after a change in the file browser. Choosing a format changes the name's ending."""
        if self.suffix == getattr(self, "_suffix_shown", self.suffix) or not Path(self.filepath).name:
            return False
        self._suffix_shown = self.suffix
        self.filepath = str(Path(self.filepath).with_suffix(self.suffix))
        return True

    def execute(self, context: Context) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath))
        transaction = Transaction()
        try:
            check_not_rendering()
            if not (self.filepath and path.name):
                raise StylizeError("Give the file a name")
            finish_pending()
            objects = chosen_objects(context) or mesh_export.list_rendered()
            with writing():
                path = path if path.suffix else path.with_suffix(self.suffix)
                mesh_export.export_meshes(objects, path, self.list_frames(context), transaction)
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.report({"WARNING" if transaction.skipped else "INFO"}, transaction.summary("Exported"))
        return {"FINISHED"}
