"""Blender's USD export, with what it leaves out of a bake put in before the file is saved."""

from importlib import import_module
from itertools import pairwise
from pathlib import Path

import bpy

from ...errors import StylizeError
from ..compat import Blender

_HIDDEN, _SHOWN = (0, 0, 0), (1, 1, 1)  # a piece's scales
_INSTANT = 1e-4  # frames; far shorter than any shutter


def export_usd(path: Path, is_animated: bool) -> set[str]:
    """Export the selection, and return the operator's result."""
    bpy.utils.expose_bundled_modules()
    try:
        import_module("pxr.Usd")  # without it, Blender would crash when it calls the hook
    except ImportError as error:
        raise StylizeError("This build of Blender lacks USD's Python module, pxr. Use glTF or Alembic") from error

    class Hook(bpy.types.USDHook):
        bl_idname = "curve_stylize_pieces"
        bl_label = "Curve Stylize"

        @staticmethod
        def on_export(export: Blender) -> bool:
            for prim in export.get_stage().Traverse():
                _switch_at_once(prim)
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


def _switch_at_once(prim: Blender) -> None:
    """Have a piece come and go half way between two frames. USD blends samples, so it would grow from the origin."""
    scale = prim.GetAttribute("xformOp:scale")
    samples = [(time, tuple(scale.Get(time))) for time in scale.GetTimeSamples()] if scale else []
    if {value for _, value in samples} != {_HIDDEN, _SHOWN}:
        return
    switches = [samples[0]]
    for (_, before), (time, after) in pairwise(samples):
        if before != after:
            scale.Set(before, time - 0.5 - _INSTANT)
            scale.Set(after, time - 0.5)
            switches.append((time - 0.5, after))
    # Blender's importer reads only the scale. Other programs skip what is invisible.
    for time, value in switches:
        prim.GetAttribute("visibility").Set("inherited" if value == _SHOWN else "invisible", time)
