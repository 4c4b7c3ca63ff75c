"""What drawings and animated curves show, as plain meshes with keys, which every exporter carries."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from bpy.types import Object

from ...animation.flipbook import Flipbook, Surface
from ...errors import StylizeError
from ..compat import Blender, context
from ..data.body_links import bodies_of, drawing_of
from ..data.gltf_exclusion import exclude_from_gltf
from ..data.objects import kind_of, select_only
from ..data.records import read_record, record
from ..data.stand_ins import all_behind, hide_source
from ..effects import bodies
from ..effects.baked_meshes import Look, Shot, new_action, read_surface, write_shot
from ..journal import discard_if_unused, trial
from ..schema import TUBE
from ..transaction import Steps, Transaction
from .baking import returning_to_this_frame
from .staging import keep_in_viewport
from .stylizing import subjects

MOST_FACES = 10_000_000
"""Stored for one object, over all its frames. That is about 1 GB."""
MOST_CACHED_FACES = 100_000_000
"""The same for a file that is written frame by frame, and never held in memory."""
MOST_FRAMES = 2_000
"""A draw-on has about two objects for each frame."""
_RUN = 9  # frames: the loop of a usual Boil, whose drawings are stored only once
_PROBES = 3  # places in the range at which the size is estimated


def find_shown(objects: Iterable[Object], transaction: Transaction) -> list[Object]:
    """Return the bodies, tubes and flat drawings that show these objects."""
    found = subjects(objects, transaction)
    usable = [obj for obj in found if obj.type == "GREASEPENCIL" or kind_of(obj) == TUBE]
    transaction.skip("object", "exporters carry it as it is", len(found) - len(usable))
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
    shots = {}
    for index, obj in enumerate(shown):
        yield index / len(shown)
        if (shot := record_shot(obj, frames)).flipbook.face_count:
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


def record_shot(obj: Object, frames: list[int]) -> Shot:
    """Return what the object shows on each frame. The file is left as it was."""
    shot = Shot(np.array(frames), Flipbook(), [], [])
    with returning_to_this_frame(), trial():
        shown = as_mesh(obj)
        keep_in_viewport(shown)
        _check_faces(obj, _estimate_faces(shown, frames))
        for frame in reversed(frames):
            shot.flipbook.add_earlier(_read_frame(shown, frame, shot.looks))
            shot.matrices.insert(0, shown.matrix_world.copy())
            _check_faces(obj, shot.flipbook.face_count)
    return shot


def _read_frame(obj: Object, frame: int, looks: list[Look]) -> Surface:
    """Return nothing for a frame on which it isn't rendered, unless that is only because it has been baked before."""
    context().scene.frame_set(frame)
    if obj.hide_render and read_record(obj, "hidden") is None:
        return read_surface(None, looks)
    evaluated: Blender = obj.evaluated_get(context().evaluated_depsgraph_get())
    geometry = evaluated.evaluated_geometry()  # its mesh lasts only as long as this is held
    return read_surface(geometry.mesh, looks)


def _estimate_faces(obj: Object, frames: list[int]) -> int:
    """Return about how many faces a bake would store, from how many are new after a few runs of frames."""
    if len(frames) < 2 * _RUN * _PROBES:
        return 0
    rates = []
    for start in np.linspace(0, len(frames) - _RUN - 2, _PROBES + 2).astype(int)[1:-1].tolist():
        flipbook = Flipbook()
        counts = []
        for frame in reversed(frames[start : start + _RUN + 2]):
            flipbook.add_earlier(_read_frame(obj, frame, []))
            counts.append(flipbook.face_count)
            if counts[-1] > MOST_FACES or counts[1:] == counts[:1]:  # too large already, or at rest
                break
        rates.append(counts[-1] - counts[-2] if len(counts) > 1 else counts[-1])
    return int(np.median(rates) * len(frames))


def check_size(obj: Object, frames: list[int]) -> None:
    """Refuse a mesh that would be too large with a copy for each frame, as Alembic and USD may store it."""
    samples = np.linspace(frames[0], frames[-1], _PROBES).round().tolist()
    counts = [len(_read_frame(obj, int(frame), []).slots) for frame in samples]
    _check_faces(obj, int(np.mean(counts) * len(frames)), MOST_CACHED_FACES)


def _check_faces(obj: Object, count: int, limit: int = MOST_FACES) -> None:
    if count > limit:
        raise StylizeError(
            f"{obj.name} would take about {count:,} faces or more, and the limit is {limit:,}. "
            "Take fewer frames, or fewer strokes"
        )
