"""Blender's USD export, with what it leaves out of a bake put in before the file is saved."""

import math
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import bpy
from bpy.types import Object

from ...errors import StylizeError
from ..compat import Blender, context, present
from ..data.keyframes import find_curve

Switches = list[tuple[int, bool]]
"""Frames, and whether a piece shows from each on."""

_HIDDEN, _SHOWN = (0, 0, 0), (1, 1, 1)  # a piece's scales
_INSTANT = 1e-4  # frames; far shorter than any shutter


def export_usd(path: Path) -> set[str]:
    """For a trial: export the selection, which is a new bake, and return the operator's result."""
    bpy.utils.expose_bundled_modules()
    try:
        import_module("pxr.Usd")  # without it, Blender would crash when it calls the hook
    except ImportError as error:
        raise StylizeError("This build of Blender lacks USD's Python module, pxr. Use glTF or Alembic") from error

    # Blender would visit each piece on each frame, so it plays the scene only if something else moves.
    objects: Blender = list(context().selected_objects or ())
    switches = _take_switches(objects)
    is_animated = any(obj.animation_data or (obj.data and obj.data.shape_keys) for obj in objects)

    class Hook(bpy.types.USDHook):
        bl_idname = "curve_stylize_pieces"
        bl_label = "Curve Stylize"

        @staticmethod
        def on_export(export: Blender) -> bool:
            for prim in export.get_stage().Traverse():
                if prim.GetName() in switches:
                    _write_switches(prim, switches[prim.GetName()])
            if switches:
                _write_range(export.get_stage())
            return True

        @staticmethod
        def on_material_export(_export: Blender, material: Blender, written: Blender) -> bool:
            _write_opacity(material, written)
            return True

    ops: Blender = bpy.ops
    left_out = {"export_custom_properties": False, "convert_world_material": False}
    hook: Blender = Hook
    bpy.utils.register_class(hook)
    try:
        return set(
            ops.wm.usd_export(filepath=str(path), selected_objects_only=True, export_animation=is_animated, **left_out)
        )
    finally:
        bpy.utils.unregister_class(hook)


def _write_opacity(material: Blender, written: Blender) -> None:
    """Give a USD material the Alpha of its Principled BSDF, which Blender may leave out when it is a plain number."""
    nodes = material.node_tree.nodes if material.node_tree else []
    alphas = [node.inputs["Alpha"] for node in nodes if node.type == "BSDF_PRINCIPLED"]
    if len(alphas) != 1 or alphas[0].is_linked or alphas[0].default_value == 1:
        return
    for shader in written.GetPrim().GetChildren():
        if opacity := shader.GetAttribute("inputs:opacity"):
            opacity.Set(alphas[0].default_value)


def _take_switches(objects: list[Object]) -> dict[str, Switches]:
    """Take the keys off the pieces among these new objects, and return them by the names that their prims will have."""
    switches = {}
    for number, piece in enumerate((obj for obj in objects if obj.parent and find_curve(obj, "scale")), start=1):
        piece.name = f"Piece_{number:04}"  # USD would change other characters
        keys = present(find_curve(piece, "scale")).keyframe_points
        # A key may be a little early, to suit motion blur.
        switches[piece.name.replace(".", "_")] = [(math.ceil(key.co.x), bool(key.co.y)) for key in keys]
        piece.animation_data_clear()
        piece.scale = _SHOWN
    return switches


def _write_switches(prim: Blender, switches: Switches) -> None:
    """Have a piece come and go half way between two frames. USD blends samples, so it would grow from the origin."""
    piece = import_module("pxr.UsdGeom").Xformable(prim)
    piece.ClearXformOpOrder()  # it lies where its parent does
    scale = piece.AddScaleOp()
    visibility = piece.CreateVisibilityAttr()

    def show(time: float, shows: bool) -> None:
        # Blender's importer reads only the scale. Other programs skip what is invisible.
        scale.Set(_SHOWN if shows else _HIDDEN, time)
        visibility.Set("inherited" if shows else "invisible", time)

    show(*switches[0])
    for (_, showed), (frame, shows) in pairwise(switches):
        if shows != showed:
            show(frame - 0.5 - _INSTANT, showed)
            show(frame - 0.5, shows)


def _write_range(stage: Blender) -> None:
    """Blender leaves this out when it has written no animation itself."""
    scene = context().scene
    stage.SetTimeCodesPerSecond(scene.render.fps / scene.render.fps_base)
    stage.SetStartTimeCode(scene.frame_start)
    stage.SetEndTimeCode(scene.frame_end)
