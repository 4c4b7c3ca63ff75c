"""All that a render would write beside its picture, and how each is stopped."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import bpy
from bpy.types import ClothModifier, DynamicPaintModifier, NodeTree, PointCache, Scene, SoftBodyModifier

from ..compat import blend


def remove_side_outputs(scratch: Path) -> None:
    """In every scene, since a strip or a Render Layers node may render another. This changes the open file."""
    for group in blend().node_groups:
        _mute_file_outputs(group)
    for scene in blend().scenes:
        if tree := _compositor_of(scene):
            _mute_file_outputs(tree)
            # Blender refuses to render through a compositor that is left with no output.
            if not any(node.type in ("COMPOSITE", "GROUP_OUTPUT") for node in tree.nodes):
                scene.render.use_compositing = False
        scene.render.use_render_cache = False
        if hasattr(scene.render, "use_auto_generate_texture_cache"):
            scene.render.use_auto_generate_texture_cache = False
        # Add-ons such as Freestyle's SVG exporter write beside this path.
        scene.render.filepath = str(scratch / "other")
    if blend().filepath and any(cache.use_disk_cache and not cache.is_baked for cache in _point_caches()):
        _move_open_file(scratch)


def _compositor_of(scene: Scene) -> NodeTree | None:
    return scene.compositing_node_group if hasattr(scene, "compositing_node_group") else scene.node_tree


def _mute_file_outputs(tree: NodeTree) -> None:
    for node in tree.nodes:
        if node.bl_idname == "CompositorNodeOutputFile":
            node.mute = True


def _point_caches() -> Iterator[PointCache]:
    for scene in blend().scenes:
        if scene.rigidbody_world:
            yield scene.rigidbody_world.point_cache
    for obj in blend().objects:
        yield from (system.point_cache for system in obj.particle_systems)
        for modifier in obj.modifiers:
            if isinstance(modifier, ClothModifier | SoftBodyModifier):
                yield modifier.point_cache
            elif isinstance(modifier, DynamicPaintModifier) and modifier.canvas_settings:
                yield from (surface.point_cache for surface in modifier.canvas_settings.canvas_surfaces)


def _move_open_file(scratch: Path) -> None:
    """Simulations cache their frames beside the open file. Turning Disk Cache off would delete those it has."""
    original = Path(blend().filepath)
    caches = original.with_name(f"blendcache_{original.stem}")
    if caches.is_dir():
        shutil.copytree(caches, scratch / caches.name)
    bpy.ops.wm.save_as_mainfile(filepath=str(scratch / original.name), relative_remap=True)
