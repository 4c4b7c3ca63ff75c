"""Keeping what plays a rig in step with its empties. Only a rig whose empties can move by themselves has any of it."""

import zlib

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...recipe import Recipe
from ..compat import blend, has_item
from ..data.drawings import every_drawing, keys_of
from ..data.keyframes import fcurves
from ..data.objects import check_writable, grease_pencil_of, make_single_user
from ..data.records import read_record, recipe_of, record
from ..data.roles import GENERATED, layers_with
from ..data.tables import read_table, remove_columns, write_column
from ..effects import rig_modifier, rig_nodes
from ..journal import atomic
from ..schema import LINE, ORDER, RIDE
from ..transaction import Change
from . import generated, membership, rig_copies, rigs
from .rig_guides import Guide, has_flat_nib, with_spacing
from .rig_poses import Poses, can_move, is_animated, sample_poses, scene_of
from .rig_solving import solve_poses


def _list_keypoints(strokes: list[list[Object]]) -> list[Object]:
    return [keypoint for stroke in strokes for keypoint in stroke]


def plan_update(rig: Object, recipe: Recipe) -> Change | None:
    """Plan to draw the rig with a new recipe, and to leave it ready to play."""
    write_strokes = rigs.plan_update(rig, recipe)
    if write_strokes is None:
        return None

    def write() -> None:
        write_strokes()
        keep_up(rig)

    return write


def follow_empties(rig: Object) -> bool:
    """Draw the rig again, unless it already plays the pose that it is in. Return whether it was drawn."""
    if played := rig_modifier.read_state(rig).get("poses"):
        strokes = rigs.strokes_of(rig)
        state = rigs.describe_state(strokes, rigs.read_keypoints(rig, strokes), rigs.read_turn(rig))
        if _stamp_pose(scene_of(rig).frame_current, state) in played.split():
            return False
    return rigs.update(rig)


def mend_after_undo(rig: Object, digest_before: str) -> bool:
    """Draw the rig again if an undo took back its record but not its strokes, which a handler had written.

    `digest_before` is the one that its record had. Without this, the strokes would be taken for the artist's own.
    """
    if read_record(rig, "digest") == digest_before or generated.read_digest(rig) != digest_before:
        return False
    record(rig, digest=digest_before, state=None)
    return rigs.update(rig)


def _stamp_pose(frame: int, state: str) -> str:
    return f"{frame}:{zlib.crc32(state.encode())}"


def find_moving() -> set[Object]:
    """Return, in one pass, the rigs that have a key-point which can move by itself."""
    keypoints = (obj for obj in blend().objects if obj.type == "EMPTY" and has_item(obj, ORDER))
    return {rig for keypoint in keypoints if (rig := rigs.rig_of(keypoint)) and can_move(keypoint, rig)}


def is_behind(rig: Object) -> bool:
    """Whether its empties or their keys are not those that it plays. This is quick, and sees no other object's keys."""
    keypoints = _list_keypoints(rigs.strokes_of(rig))
    if not is_animated(rig, keypoints):
        return rig_modifier.find(rig) is not None
    return rig_modifier.read_state(rig).get("keys") != _digest_keys(rig, keypoints)


def _digest_keys(rig: Object, keypoints: list[Object]) -> str:
    scene = scene_of(rig)
    total = zlib.crc32(repr((scene.frame_start, scene.frame_end, len(keypoints))).encode())
    for obj in (rig, *keypoints):
        total = zlib.crc32(bytes([obj.parent == rig, bool(obj.constraints)]), total)
        for curve in fcurves(obj):
            if not curve.data_path.startswith("modifiers["):
                places = np.empty(2 * len(curve.keyframe_points), np.float32)
                curve.keyframe_points.foreach_get("co", places)
                total = zlib.crc32(places.tobytes(), total)
    return str(total)


def keep_up(rig: Object) -> bool:
    """Bring the rig's guide and modifier up to date, or take them away. Return whether anything was written."""
    check_writable(rig)
    with atomic():
        rig_copies.complete_copy(rig)
        strokes = rigs.strokes_of(rig)
        keypoints = _list_keypoints(strokes)
        membership.mark_keypoints(rig, keypoints)
        if not is_animated(rig, keypoints):
            return _stop_playing(rig)
        poses = sample_poses(rig, keypoints)
        stamps = (
            _stamp_pose(frame, rigs.describe_state(strokes, records, turn))
            for frame, records, turn in zip(poses.frames, poses.records, poses.turns, strict=True)
        )
        state = {"poses": " ".join(stamps), "keys": _digest_keys(rig, keypoints)}
        is_current = dict(rig_modifier.read_state(rig)) == {**state, "rest": read_record(rig, "state")}
        if is_current and rig_modifier.list_followed(rig) == keypoints:
            return False
        rigs.update(rig)
        make_single_user(rig)
        _write_guide(rig, strokes, poses, {**state, "rest": read_record(rig, "state")})
    return True


def _stop_playing(rig: Object) -> bool:
    if rig_modifier.find(rig) is None:
        return False
    rigs.update(rig)
    rig_modifier.remove(rig)
    if grease_pencil_of(rig).users == 1:
        _unseat(rig)
    return True


def _unseat(rig: Object) -> None:
    for drawing in every_drawing(rig):
        remove_columns(drawing.data, RIDE)


def _write_guide(rig: Object, strokes: list[list[Object]], poses: Poses, state: dict[str, str]) -> None:
    """The rig's strokes have been drawn in the pose that it is in, which becomes the rest pose."""
    recipe = recipe_of(rig) or Recipe()
    keypoints = _list_keypoints(strokes)
    rest = rigs.read_keypoints(rig, strokes)
    records = np.concatenate([rest[None], poses.records])
    records["closed"] = rest["closed"]
    records = np.nan_to_num(records.view(float), posinf=0, neginf=0).view(rest.dtype)
    turn = rigs.read_turn(rig)

    guide = Guide(with_spacing(rigs.make_gaussians(rig, strokes, records[0])), recipe, rigs.motif_size(rig, recipe))
    positions, radii = solve_poses(rig, strokes, guide, records, np.append(turn, poses.turns))
    influence = guide.weigh_keypoints(rigs.turn_direction(recipe, turn))
    numbers = np.broadcast_to(influence.keypoints[..., None, None], (*influence.keypoints.shape, 1, 3))
    sections = (
        np.concatenate([records["matrix"][..., 3], positions], axis=1),
        records["matrix"][0, :, :, :3] @ rig_nodes.PROBE,
        np.pad(guide.find_neighbours(), ((0, 0), (0, 1))),
        np.concatenate([influence.weights, numbers], axis=2),
    )
    rows = np.concatenate([section.reshape(-1, 3) for section in sections])
    radii = np.pad(radii, ((0, 0), (len(keypoints), 0))).ravel()
    helper = rig_modifier.write_helper(rig, rows, np.pad(radii, (0, len(rows) - len(radii))), state)

    _seat_strokes(rig, guide, positions[0])
    values = {
        rig_nodes.NODES: guide.nodes.total,
        rig_nodes.ENTRIES: influence.keypoints.shape[1],
        rig_nodes.POSES: len(poses.frames),
        rig_nodes.FIRST_FRAME: poses.frames.start,
        rig_nodes.FRAME_STEP: poses.frames.step,
        rig_nodes.REST_FRAME: scene_of(rig).frame_current_final,
        rig_nodes.FLAT_NIB: has_flat_nib(recipe),
    }
    rig_modifier.install(rig, keypoints, helper, values)


def _seat_strokes(rig: Object, guide: Guide, rest: Floats) -> None:
    """Only the key that the rig draws on rides. Other keys and layers are the artist's."""
    _unseat(rig)
    for layer in layers_with(grease_pencil_of(rig), GENERATED)[:1]:
        for key in keys_of(rig, layer)[:1]:
            table = read_table(key.data)
            if len(table) and LINE in table.curves:
                for name, values in guide.seat(table, rest).items():
                    write_column(key.data, name, "POINT", values)
