"""Calligraphy rigs: a Grease Pencil object, and an empty for each Gaussian among its children.

An empty's own properties say which stroke it is in and where, so that renaming, duplicating and undo need no help.
"""

import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import cast

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...arrays import Array
from ...calligraphy.passes import draw_passes
from ...calligraphy.trajectory import STEPS, Gaussians, mean_spacing
from ...drawing.nibs import sweep_nibs
from ...geometry.planes import FRONT, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import are_finite
from ...pipeline import run_stages, shade
from ...randomness import hash_integers
from ...recipe import Recipe
from ...scale import relative_size
from ...strokes import NIB_TURN, NORMAL, Strokes
from ..compat import Blender, blend, has_item
from ..data.attribute_table import EMPTY, AttributeTable
from ..data.conversion import WORLD
from ..data.fills import bridge_holes
from ..data.objects import check_writable, kind_of
from ..data.records import read_record, recipe_of
from ..effects import rig_modifier
from ..journal import assign_item, atomic
from ..schema import CLOSED, NIB, ORDER, RIG, SHARED_TURN, SPACING, STROKE, WIDTH
from ..transaction import Change
from . import generated, membership
from .lines import LabelledLines

_SIZE = 13  # the size of a usual style's motif, in the pen's radii
_THINNEST_PEN = 1e-9  # so that a rig with no width still has a size
_MOST_RESPACING = 2.0  # the spacing that sets the control weight stays within this factor of the real one

_KEYPOINT = np.dtype(
    [
        ("matrix", float, (3, 4)),
        ("display_size", float),
        ("width", float),
        ("nib_turn", float),
        ("spacing", float),
        ("closed", float),
    ]
)
"""All that a trajectory depends on. A rig stores a checksum of these, so their order must stay."""


def rig_of(obj: Object | None) -> Object | None:
    """The rig that this is, or is a key-point of."""
    rig = obj.parent if obj is not None and has_item(obj, ORDER) else obj
    if kind_of(rig) == RIG:
        return rig
    return membership.find_distant_rig(obj) if obj is not None and has_item(obj, ORDER) else None


def strokes_of(rig: Object) -> list[list[Object]]:
    """Its key-points."""
    keypoints = membership.list_keypoints(rig)
    keypoints.sort(key=lambda keypoint: (keypoint.get(STROKE, 0), keypoint[ORDER], keypoint.name))
    return [list(stroke) for _, stroke in groupby(keypoints, lambda keypoint: keypoint.get(STROKE, 0))]


def local_matrix(keypoint: Object, rig: Object | None = None) -> Matrix:
    """Return its matrix in its rig's space. Giving the `rig` saves looking for it."""
    rig = rig or rig_of(keypoint)
    if rig and keypoint.parent != rig:
        return rig.matrix_world.inverted_safe() @ keypoint.matrix_world
    return keypoint.matrix_local if keypoint.constraints else keypoint.matrix_parent_inverse @ keypoint.matrix_basis


def read_keypoints(rig: Object, strokes: list[list[Object]]) -> Array:
    """Return (key-points,) records of type `_KEYPOINT`."""
    records = [
        (
            local_matrix(keypoint, rig)[:3],
            keypoint.empty_display_size,
            keypoint.get(WIDTH, 1),
            keypoint.get(NIB, 0),
            keypoint.get(SPACING, 0),
            keypoint.get(CLOSED, 0),
        )
        for stroke in strokes
        for keypoint in stroke
    ]
    return np.array(records, _KEYPOINT)


def make_gaussians(rig: Object, strokes: list[list[Object]], records: Array) -> Gaussians:
    """Return the strokes of `records` (key-points,), or of (poses, key-points) one pose after another.

    Those in which anything is not a number are left out.
    """
    poses = len(np.atleast_2d(records))
    records = records.ravel()
    runs = Runs.of([len(stroke) for stroke in strokes] * poses)
    numbers = records.view(float).reshape(len(records), -1)
    is_sound = runs.min(are_finite(numbers))
    records = np.nan_to_num(numbers).view(_KEYPOINT).ravel()
    means = records["matrix"][:, :, 3]
    axes = records["matrix"][:, :, :3] * records["display_size"][:, None, None]
    covariances = axes @ axes.transpose(0, 2, 1)
    normals = np.array([drawing_normal(pose, FRONT) for pose in np.split(means, poses)])

    keypoints = replace(
        Strokes.from_polylines(runs.split(means), closed=runs.max(records["closed"]) > 0),
        radius=records["width"].clip(0) * read_record(rig, "pen"),
        pattern=np.array([stroke[0].get(STROKE, 0) for stroke in strokes] * poses),
        point_data={NIB_TURN: records["nib_turn"]},
        stroke_data={NORMAL: normals.repeat(len(strokes), axis=0)},
    )
    # Dragging one key-point must not loosen the whole stroke, so the spacing that it was made with is kept.
    real_spacing = mean_spacing(keypoints.arc)
    stored_spacing = runs.max(records["spacing"])
    spacing = np.where(stored_spacing > 0, stored_spacing, real_spacing)
    spacing = spacing.clip(real_spacing / _MOST_RESPACING, real_spacing * _MOST_RESPACING)
    return Gaussians(keypoints, covariances, spacing).select(is_sound)


def _solve(rig: Object, gaussians: Gaussians, recipe: Recipe) -> Strokes:
    size = motif_size(rig, recipe)
    strokes = run_stages(draw_passes(gaussians, recipe, recipe.seed, STEPS), recipe, size, are_trajectories=True)
    return shade(sweep_nibs(strokes.with_values(**{NIB_TURN: None}), recipe), recipe.changed(size=size))


def turn_direction(recipe: Recipe, turn: float) -> Recipe:
    """Return the recipe with its Shared Direction turned by so many radians."""
    return recipe.changed(tied_angle=(recipe.tied_angle + turn) % np.pi) if recipe.tied and turn else recipe


def read_turn(rig: Object) -> float:
    return float(np.nan_to_num(rig.get(SHARED_TURN, 0.0)))


def rig_strokes(rig: Object, recipe: Recipe) -> Strokes:
    """In the rig's own space."""
    strokes = strokes_of(rig)
    gaussians = make_gaussians(rig, strokes, read_keypoints(rig, strokes)) if strokes else None
    recipe = turn_direction(recipe, read_turn(rig))
    return _solve(rig, gaussians, recipe) if gaussians and len(gaussians.keypoints) else Strokes.from_polylines([])


def make_solver(rig: Object) -> Callable[[Recipe], Strokes] | None:
    """`rig_strokes`, with all that it needs from Blender already read. None if the rig has no key-points."""
    strokes = strokes_of(rig)
    gaussians = make_gaussians(rig, strokes, read_keypoints(rig, strokes)) if strokes else None
    if not (gaussians and len(gaussians.keypoints)):
        return None
    usual = motif_size(rig, Recipe())  # with a size, solving reads nothing more of the rig
    return lambda recipe: _solve(rig, gaussians, recipe.changed(size=recipe.size or usual * relative_size(recipe)))


def _plan_table(rig: Object, strokes: list[list[Object]], records: Array, recipe: Recipe) -> AttributeTable:
    gaussians = make_gaussians(rig, strokes, records)
    keypoints = gaussians.keypoints
    if not len(keypoints):
        return EMPTY
    # Places count key-points, so paint stays with them as they are dragged.
    runs = keypoints.runs
    intervals = np.where(keypoints.closed, runs.counts, runs.counts - 1)
    places = runs.index_in_run / runs.repeat(np.maximum(intervals, 1))
    sequences = np.array([_sequence_label(strokes[index]) for index in keypoints.source])
    labels = np.column_stack([keypoints.pattern + 1, hash_integers(sequences, keypoints.closed.astype(int))])
    lines = LabelledLines.of(keypoints, labels, places)
    lines = lines.asking_for_offsets() if recipe.style else lines
    return lines.table_of(bridge_holes(_solve(rig, replace(gaussians, keypoints=lines.strokes), recipe)), WORLD)


def _sequence_label(stroke: list[Object]) -> int:
    """Changes when key-points are added, removed or reordered, but not when they are dragged or all duplicated."""
    return zlib.crc32(np.argsort([keypoint.name for keypoint in stroke]).astype(np.int32).tobytes())


def describe_state(strokes: list[list[Object]], records: Array, turn: float) -> str:
    """Return a checksum of all that the line depends on, other than its recipe."""
    checksum = zlib.crc32(records.view(float).astype(np.float32).tobytes())
    return f"{checksum}{[len(stroke) for stroke in strokes]}{np.float32(turn) or ''}"


def plan_update(rig: Object, recipe: Recipe | None = None) -> Change | None:
    """Solve again if a key-point has changed, or with a new recipe. Returns what writes the result, if there is one."""
    strokes = strokes_of(rig)
    records = read_keypoints(rig, strokes)
    state = describe_state(strokes, records, read_turn(rig))
    # A rig that has lost all its key-points keeps its strokes.
    if not strokes or (recipe is None and state == read_record(rig, "state")):
        return None
    check_writable(rig)
    chosen = recipe or recipe_of(rig) or Recipe()
    table = _plan_table(rig, strokes, records, turn_direction(chosen, read_turn(rig)))

    def write() -> None:
        rig_modifier.pause(rig)  # the new strokes are already where the empties are
        membership.mark_keypoints(rig, [keypoint for stroke in strokes for keypoint in stroke])
        if chosen.tied and not has_item(rig, SHARED_TURN):
            add_property(rig, SHARED_TURN, 0.0, subtype="ANGLE", description="Turn the Shared Direction. Can be keyed")
        generated.fill(rig, generated.apply_source_ink(rig, table), chosen, state=state, key_points=len(records))

    return write


def update(rig: Object, recipe: Recipe | None = None) -> bool:
    """Plan and write at once. Returns whether there was anything to write."""
    if write := plan_update(rig, recipe):
        with atomic():
            write()
    return write is not None


def find_with_changed_keypoints() -> list[Object]:
    """The rigs that have gained or lost an empty, found in one pass."""
    keypoints = [obj for obj in blend().objects if obj.type == "EMPTY" and has_item(obj, ORDER)]
    counts = Counter(map(rig_of, membership.drop_deleted(keypoints)))
    return [
        rig for rig, count in counts.items() if rig and kind_of(rig) == RIG and count != read_record(rig, "key_points")
    ]


def motif_size(rig: Object, recipe: Recipe) -> float:
    return recipe.size or float(max(read_record(rig, "pen"), _THINNEST_PEN) * _SIZE * relative_size(recipe))


def add_property(obj: Object, name: str, default: float, **details: object) -> None:
    assign_item(obj, name, float(obj.get(name, default)))
    cast(Blender, obj).id_properties_ui(name).update(default=default, **details)
