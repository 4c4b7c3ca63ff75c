"""Writing drawings and animated curves as meshes, through Blender's own exporters. The scene is left as it was."""

from collections.abc import Iterable
from pathlib import Path

import bpy
from bpy.types import Object

from ...errors import StylizeError
from ..compat import Blender, context
from ..data.nodes import find_group
from ..data.objects import kind_of, select_only
from ..data.stand_ins import show_again
from ..effects.baked_meshes import Shot
from ..effects.body_nodes import BODY_NODES, build_body
from ..journal import assign, note_created, refusals_as_errors, trial
from ..schema import BODY, TUBE
from ..transaction import Transaction
from .baking import returning_to_this_frame
from .mesh_baking import as_mesh, check_size, find_shown, record_shot, write_bakes
from .mesh_holds import Held, copy_holds, find_held_frames, pause_bodies
from .usd_export import export_usd

GLTF = (".glb", ".gltf")
ALEMBIC = (".abc",)
USD = (".usd", ".usdc", ".usda", ".usdz")


def list_rendered() -> list[Object]:
    """Return the drawings, bodies and tubes that are in sight and in the render."""
    in_sight = (obj for obj in context().view_layer.objects if obj.visible_get() and not obj.hide_render)
    return [obj for obj in in_sight if obj.type == "GREASEPENCIL" or kind_of(obj) in (BODY, TUBE)]


def export_meshes(objects: Iterable[Object], path: Path, frames: list[int], transaction: Transaction) -> None:
    """Write just these objects, in the format that the path's suffix names."""
    suffix = path.suffix.lower()
    if suffix not in (*GLTF, *ALEMBIC, *USD):
        raise StylizeError(f"{path.name} must end in one of {', '.join([*GLTF, *ALEMBIC, *USD])}")
    if not path.parent.is_dir():
        raise StylizeError(f"There is no folder {path.parent}")
    shown = find_shown(objects, transaction)
    if not shown:
        raise StylizeError("There is nothing to export. Select a drawing, written text, a rig or an animated curve")
    if suffix in ALEMBIC:  # it has every frame, whatever the step
        frames = list(range(frames[0], frames[-1] + 1))
    held = find_held_frames(shown, frames)
    shots = {} if suffix in ALEMBIC else _record_shots(held, frames)
    with refusals_as_errors(), returning_to_this_frame(), trial():
        assign(context().scene, frame_end=max(frames[-1], context().scene.frame_end))
        assign(context().scene, frame_start=frames[0], frame_end=frames[-1])
        if shots:
            write_bakes(shots)
            pause_bodies()
        else:  # Alembic carries a mesh that changes. So does USD, but it keeps only the first frame's materials
            meshes = [as_mesh(obj) for obj in shown]
            pause_bodies(meshes)
            for obj, mesh in zip(shown, meshes, strict=True):
                show_again(mesh)
                copy_holds(mesh, held[obj], frames)
                check_size(mesh, frames)
            select_only(*meshes)
        if "FINISHED" not in _run_exporter(path, frames):
            raise StylizeError(f"Blender could not write {path}")
    transaction.done["object"] += len(shots or shown)
    transaction.notes.append(_describe_size(path))


def _record_shots(held: dict[Object, Held], frames: list[int]) -> dict[Object, Shot]:
    """Return the shots of those objects that show anything."""
    with trial():
        if any(obj.type == "GREASEPENCIL" for obj in held) and not find_group(BODY_NODES):
            note_created(build_body())  # once, for all the flat drawings
        shots = {obj: record_shot(obj, frames, held[obj]) for obj in held}
    shots = {obj: shot for obj, shot in shots.items() if shot.flipbook.face_count}
    if not shots:
        raise StylizeError("Nothing shows on those frames")
    return shots


def _run_exporter(path: Path, frames: list[int]) -> set[str]:
    """Export the selection, and return the operator's result."""
    ops: Blender = bpy.ops
    if (suffix := path.suffix.lower()) in GLTF:
        form = "GLB" if suffix == ".glb" else "GLTF_SEPARATE"
        if "gltf" not in dir(ops.export_scene):
            raise StylizeError("Blender's glTF add-on is switched off. Enable it in Preferences > Add-ons")
        context().scene.frame_set(frames[-1])  # what a viewer shows until it plays the animation
        only = {"use_selection": True, "use_active_scene": True, "export_current_frame": True}
        # A bake's keys can be written as they are. Sampling would visit each piece on each frame.
        return set(ops.export_scene.gltf(filepath=str(path), export_format=form, export_force_sampling=False, **only))
    if suffix in ALEMBIC:
        options = {"start": frames[0], "end": frames[-1], "face_sets": True, "export_custom_properties": False}
        return set(ops.wm.alembic_export(filepath=str(path), selected=True, as_background_job=False, **options))
    return export_usd(path)


def _describe_size(path: Path) -> str:
    """Return a sentence on the size of the file. A .gltf has its meshes in a second one."""
    files = [path, path.with_suffix(".bin")] if path.suffix.lower() == ".gltf" else [path]
    files = [file for file in files if file.is_file()]
    size = sum(file.stat().st_size for file in files)
    amount = f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
    return f"Wrote {amount} to {' and '.join(file.name for file in files) or path.name}"
