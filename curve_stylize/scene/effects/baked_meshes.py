"""Writing a flipbook as plain meshes with keys."""

from typing import NamedTuple

import numpy as np
from bpy.types import Material, Object
from mathutils import Matrix

from ...animation.flipbook import Flipbook, Morph, Surface
from ...arrays import Array, Floats, Ints
from ...geometry.runs import Runs
from ..compat import Blender, blend, context
from ..data.objects import new_object
from ..journal import note_created
from ..schema import MESH_BAKE, OWN_ACTION, UV_MAP
from .body_materials import new_surface
from .mesh_reading import Look

_MOST_SHADES = 96  # materials for one paint: enough for a smooth gradient, and few enough for a game engine
_FINEST_STEPS = 256  # in each channel
_CONSTANT, _LINEAR = 0, 1  # Blender's numbers for those interpolations
_LEADS = {"START": 0.0, "CENTER": 0.5, "END": 0.95}
"""By the shutter's position: how many frames early a piece is switched, so that the shutter is closed then."""


class Shot(NamedTuple):
    """What one object shows over some frames."""

    frames: Ints
    flipbook: Flipbook
    matrices: list[Matrix]
    """For each frame"""
    looks: list[Look]
    """For each of the surfaces' slots"""


def write_shot(name: str, shot: Shot, beside: Object, action: Blender) -> list[Object]:
    """Return the new objects. The first holds the motion, and is the parent of any others."""
    morph = shot.flipbook.as_morph()
    pieces = [] if morph else shot.flipbook.list_pieces()
    surfaces = [morph.surface] if morph else [piece.surface for piece in pieces]
    materials, indices = _choose_materials(surfaces, shot.looks)
    meshes = [
        _new_mesh(name, surface, materials, index, keeps_normals=morph is None or len(morph.poses) == 1)
        for surface, index in zip(surfaces, indices, strict=True)
    ]
    root = new_object(name, meshes[0] if morph else None, beside, kind=MESH_BAKE)
    _key_motion(root, shot, action)
    if morph:
        _key_poses(root, morph, shot.frames, action)
        return [root]
    objects = [root]
    # The first and last keys stay on whole frames, from which glTF takes the animation's range.
    lead = _LEADS[context().scene.render.motion_blur_position]
    switch_times = np.concatenate([shot.frames[:1], shot.frames[1:] - lead, shot.frames[-1:]])
    is_still = all(matrix == shot.matrices[0] for matrix in shot.matrices)
    for number, (piece, mesh) in enumerate(zip(pieces, meshes, strict=True), start=1):
        obj = note_created(blend().objects.new(f"{name} {number:04}", mesh))
        for collection in root.users_collection:
            collection.objects.link(obj)
        obj.parent = root
        if is_still and (cycles := getattr(obj, "cycles", None)):
            cycles.use_motion_blur = False  # so that no shutter, however long, sees it switch
        # Scale is the only way to hide a piece that all three formats can key.
        shows = np.append(piece.shows, piece.shows[-1])
        _key(obj, "scale", switch_times, np.repeat(shows[:, None], 3, axis=1), action, _CONSTANT)
        objects.append(obj)
    return objects


def new_action(name: str) -> Blender:
    """Return an action for all of a bake's keys, which glTF then plays as one animation."""
    action = note_created(blend().actions.new(name))
    action[OWN_ACTION] = True
    return action


def _choose_materials(surfaces: list[Surface], looks: list[Look]) -> tuple[list[Material | None], list[Ints]]:
    """Return plain materials, and for each surface the index (faces,) of each face's."""
    slots = np.concatenate([surface.slots for surface in surfaces])
    colours = np.concatenate([surface.colours for surface in surfaces])
    materials: list[Material | None] = []
    index = np.zeros(len(slots), int)
    for slot in np.unique(slots).tolist():
        look, is_meant = looks[slot], slots == slot
        index[is_meant] = len(materials)
        if not isinstance(look, tuple):
            materials.append(look)
            continue
        paint, finish = look
        shades, shade = _find_shades(colours[is_meant])
        index[is_meant] += shade
        materials += [new_surface(f"{paint.name} Baked", tuple(each), finish, paint.is_fill)[0] for each in shades]
    return materials, Runs.of([len(surface.slots) for surface in surfaces]).split(index)


def _find_shades(colours: Floats) -> tuple[Floats, Ints]:
    """Return a few colours (shades, 4) that stand for these (n, 4), and the index (n,) of each one's."""
    steps = _FINEST_STEPS
    while True:
        bins = (np.sqrt(colours.clip(0, 1)) * (steps - 1)).round().astype(np.int64)  # about even to the eye
        _, shade, counts = np.unique(bins @ steps ** np.arange(4), return_inverse=True, return_counts=True)
        if len(counts) <= _MOST_SHADES:
            return np.column_stack([np.bincount(shade, channel) / counts for channel in colours.T]), shade
        steps = steps * 2 // 3


def _new_mesh(
    name: str, surface: Surface, materials: list[Material | None], index: Ints, keeps_normals: bool
) -> Blender:
    """With `keeps_normals`, it is shaded as it was as a part of the whole, so that no seam shows between pieces."""
    mesh: Blender = note_created(blend().meshes.new(name))
    mesh.vertices.add(len(surface.positions))
    mesh.loops.add(len(surface.vertices))
    mesh.polygons.add(len(index))
    mesh.attributes["position"].data.foreach_set("vector", surface.positions.astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", surface.vertices.astype(np.int32))
    mesh.polygons.foreach_set("loop_start", surface.faces.first.astype(np.int32))
    mesh.update(calc_edges=True)
    used, own_index = np.unique(index, return_inverse=True)
    for each in used.tolist():
        mesh.materials.append(materials[each])
    columns = [
        ("material_index", "INT", "FACE", "value", own_index.astype(np.int32)),
        ("sharp_face", "BOOLEAN", "FACE", "value", ~surface.is_smooth),
        (UV_MAP, "FLOAT2", "CORNER", "vector", surface.uvs),
        *([("custom_normal", "FLOAT_VECTOR", "CORNER", "vector", surface.normals)] if keeps_normals else []),
    ]
    for label, kind, domain, item, values in columns:
        attribute = mesh.attributes.get(label) or mesh.attributes.new(label, kind, domain)
        attribute.data.foreach_set(item, values.ravel())
    mesh.uv_layers.active = mesh.uv_layers[UV_MAP]
    mesh.uv_layers[UV_MAP].active_render = True
    return mesh


def _key_motion(root: Object, shot: Shot, action: Blender) -> None:
    root.rotation_mode = "QUATERNION"
    locations, rotations, scales = map(np.array, zip(*(each.decompose() for each in shot.matrices), strict=True))
    # A quaternion and its negative are one rotation, and keys between the two would spin.
    flips = (rotations[1:] * rotations[:-1]).sum(axis=1) < 0
    rotations[1:] *= np.cumprod(np.where(flips, -1, 1))[:, None]
    for path, values in (("location", locations), ("rotation_quaternion", rotations), ("scale", scales)):
        setattr(root, path, values[-1])
        _key(root, path, shot.frames, values, action, _LINEAR)


def _key_poses(obj: Blender, morph: Morph, frames: Ints, action: Blender) -> None:
    if len(morph.poses) == 1:
        return
    obj.shape_key_add(name="Basis")
    for number, pose in enumerate(morph.poses[1:], start=1):
        key = obj.shape_key_add(name=f"Pose {number}", from_mix=False)
        key.points.foreach_set("co", pose.astype(np.float32).ravel())
        key.value = 0
        _key(key.id_data, key.path_from_id("value"), frames, (morph.pose_shown == number)[:, None], action, _LINEAR)


def _key(owner: Blender, path: str, frames: Array, values: Array, action: Blender, interpolation: int) -> None:
    """Key a property of a new data-block, if it changes. `values` is (frames, channels)."""
    changes = (values[1:] != values[:-1]).any(axis=1)
    if not changes.any():
        return
    is_needed = np.append(True, changes) | np.append(changes & (interpolation == _LINEAR), True)
    if owner.animation_data is None:
        slot = action.slots.new(owner.id_type, owner.name)
        animation = owner.animation_data_create()
        animation.action = action
        animation.action_slot = slot
    for index, channel in enumerate(values[is_needed].T):
        curve = action.fcurve_ensure_for_datablock(owner, path, index=index)
        curve.keyframe_points.add(len(channel))
        curve.keyframe_points.foreach_set("co", np.column_stack([frames[is_needed], channel]).astype("f4").ravel())
        curve.keyframe_points.foreach_set("interpolation", np.full(len(channel), interpolation, np.int32))
        curve.update()
