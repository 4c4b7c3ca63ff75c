"""What drawings and animated curves show, as plain meshes with keys, which every exporter carries."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from bpy.types import Object

from ...animation.flipbook import Flipbook
from ...errors import StylizeError
from ..compat import Blender, context
from ..data.body_links import bodies_of, drawing_of
from ..data.gltf_exclusion import exclude_from_gltf
from ..data.nodes import ensure_modifier, move_to_top
from ..data.objects import kind_of, select_only
from ..data.records import read_record, record
from ..data.stand_ins import all_behind, hide_source
from ..effects import bodies
from ..effects.baked_meshes import Shot, new_action, write_shot
from ..effects.mesh_reading import SurfaceReader
from ..effects.rest_nodes import REST_POSE, build_rest_pose
from ..journal import discard_if_unused, trial
from ..schema import TUBE
from ..transaction import Steps, Transaction
from .baking import returning_to_this_frame
from .mesh_holds import Held, find_held_frames, pause_bodies
from .staging import keep_in_viewport
from .stylizing import subjects

MOST_FACES_AT_ONCE = 2_000_000
"""On one frame of one object. Each frame then takes about a second to read."""
MOST_FACES = 10_000_000
"""Stored for one object, over all its frames. That is about 1 GB."""
MOST_CACHED_FACES = 200_000_000
"""The same for a file that is written frame by frame, and never held in memory."""
MOST_FRAMES = 2_000
"""A draw-on has about two objects for each frame."""
_PROBES = 3  # places in the range at which the size is estimated
_DEFORMERS = ("GREASE_PENCIL_ARMATURE", "GREASE_PENCIL_HOOK", "GREASE_PENCIL_LATTICE")


def find_shown(objects: Iterable[Object], transaction: Transaction) -> list[Object]:
    """Return the bodies, tubes and flat drawings that show these objects."""
    found = subjects(objects, transaction)
    usable = [obj for obj in found if obj.type == "GREASEPENCIL" or kind_of(obj) == TUBE]
    transaction.skip("object", "it can be exported without baking", len(found) - len(usable))
    return [shown for obj in usable for shown in bodies_of(obj) or [obj]]


def as_mesh(obj: Object) -> Object:
    """Return the object, or for a flat drawing a new body of ribbons in its colours."""
    if obj.type != "GREASEPENCIL":
        return obj
    body = bodies.new_body(obj)
    bodies.restyle_body(body, "RIBBON", "MATTE", None)
    return body


def list_frames(start: int, end: int, step: int) -> list[int]:
    """Return the frames of a range, with its last one."""
    if end < start:
        raise StylizeError(f"The end frame, {end}, is before the start frame, {start}")
    if (count := (end - start) // step + 1) > MOST_FRAMES:
        raise StylizeError(f"That is {count:,} frames, and the limit is {MOST_FRAMES:,}. Take fewer, or a larger Step")
    return sorted({*range(start, end + 1, step), end})


def bake_meshes(objects: Iterable[Object], frames: list[int], transaction: Transaction) -> Steps:
    """Plan a bake of each object, which then shows in its place and is selected."""
    shown = find_shown(objects, transaction)
    held = find_held_frames(shown, frames)
    shots = {}
    for index, obj in enumerate(shown):
        yield index / len(shown)
        if (shot := record_shot(obj, frames, held[obj])).flipbook.face_count:
            shots[obj] = shot
            transaction.done["object"] += 1
        else:
            transaction.skip("object", "nothing shows on those frames", name=obj.name)
    if shots:
        transaction.changes.append(partial(write_bakes, shots))


def write_bakes(shots: dict[Object, Shot]) -> None:
    action = new_action("Mesh Bake")
    made = []
    for obj, shot in shots.items():
        root, *pieces = write_shot(f"{obj.name} Mesh", shot, obj, action)
        hide_source(obj, root)
        for source in all_behind(drawing_of(obj) or obj):
            if source.type in ("CURVE", "FONT"):
                record(root, left_out=exclude_from_gltf(source))
        made += [*pieces, root]
    discard_if_unused(action)
    select_only(*made)


def record_shot(obj: Object, frames: list[int], held: Held) -> Shot:
    """Return what the object shows on each frame. The file is left as it was."""
    shot = Shot(np.array(frames), Flipbook(), [], [])
    with returning_to_this_frame(), trial():
        shown = as_mesh(obj)
        keep_in_viewport(shown)
        _note_rest_pose(drawing_of(shown))
        pause_bodies([shown])
        reader = SurfaceReader(shot.looks)
        for frame in reversed(frames):
            if frame not in held:
                geometry = _evaluate(shown, frame)
                _check_faces(obj, _count_faces(geometry), MOST_FACES_AT_ONCE)
                reader.read(geometry and geometry.mesh)
            shot.flipbook.add_earlier(reader.surface)
            shot.matrices.insert(0, held[frame] if frame in held else shown.matrix_world.copy())
            _check_faces(obj, shot.flipbook.foresee_faces(len(frames)), MOST_FACES)
    return shot


def _note_rest_pose(drawing: Object | None) -> None:
    """For a trial: have a drawing that Blender's modifiers bend keep its vertices, as a rig does by itself."""
    if drawing and drawing.is_editable and any(modifier.type in _DEFORMERS for modifier in drawing.modifiers):
        move_to_top(drawing, ensure_modifier(drawing, REST_POSE, build_rest_pose, {}))


def _evaluate(obj: Object, frame: int) -> Blender:
    """Return its geometry, whose mesh lasts only as long as that is held.

    Return None for a frame on which it isn't rendered, unless that is only because it has been baked before.
    """
    context().scene.frame_set(frame)
    if obj.hide_render and read_record(obj, "hidden") is None:
        return None
    evaluated: Blender = obj.evaluated_get(context().evaluated_depsgraph_get())
    return evaluated.evaluated_geometry()


def _count_faces(geometry: Blender) -> int:
    return len(geometry.mesh.polygons) if geometry and geometry.mesh else 0


def check_size(obj: Object, frames: list[int]) -> None:
    """Refuse a mesh that would be too large with a copy for each frame, as Alembic may store it."""
    samples = np.unique(np.linspace(frames[0], frames[-1], _PROBES).round().astype(int)).tolist()
    counts = [_count_faces(_evaluate(obj, frame)) for frame in samples]
    _check_faces(obj, int(np.mean(counts) * len(frames)), MOST_CACHED_FACES)


def _check_faces(obj: Object, count: int, limit: int) -> None:
    if count > limit:
        raise StylizeError(
            f"{obj.name} would take about {count:,} faces or more, and the limit is {limit:,}. "
            "Take fewer frames or strokes, fewer Sides, or ribbons"
        )
