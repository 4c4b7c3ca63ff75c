"""Calligraphy rigs: a Grease Pencil object, and an empty for each Gaussian among its children.

An empty's own properties say which stroke it is in and where, so that renaming, duplicating and undo need no help.
"""

import zlib
from collections import Counter
from dataclasses import replace
from itertools import groupby

import numpy as np
from mathutils import Matrix

from ...arrays import Floats
from ...calligraphy.passes import draw_passes
from ...calligraphy.trajectory import SPREAD, STEPS, Gaussians, mean_spacing
from ...geometry.planes import FRONT, axes_facing, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import norm
from ...pipeline import run_stages
from ...randomness import hash_integers
from ...recipe import Recipe
from ...scale import relative_size
from ...strokes import NIB_TURN, NORMAL, Strokes
from ..compat import Blender, blend, context
from ..data.conversion import WORLD
from ..data.objects import check_writable, kind_of, new_grease_pencil, new_object
from ..data.placement import set_parent
from ..data.records import read_record, recipe_of
from ..data.tables import EMPTY, AttributeTable
from ..journal import assign, assign_item, atomic, is_discarded
from ..schema import CLOSED, NIB, ORDER, RIG, SPACING, STROKE, WIDTH
from ..transaction import Change
from . import generated
from .lines import Lines

_PEN = 0.022  # a new rig's radius, in key-point spacings
_SIZE = 13  # the size of a usual style's motif, in the pen's radii
_COLUMNS = 17  # in a key-point's row of values


def rig_of(obj: Blender) -> Blender:
    """The rig that this is, or is a key-point of, or None."""
    rig = obj.parent if obj is not None and ORDER in obj else obj
    return rig if kind_of(rig) == RIG else None


def strokes_of(rig: Blender) -> list[list[Blender]]:
    """Its key-points. A deleted one may linger in the file, in no collection."""
    keys = [key for key in rig.children if ORDER in key and key.users and not is_discarded(key)]
    keys.sort(key=lambda key: (key.get(STROKE, 0), key[ORDER], key.name))
    return [list(stroke) for _, stroke in groupby(keys, lambda key: key.get(STROKE, 0))]


def local_matrix(key: Blender) -> Blender:
    return key.matrix_local if key.constraints else key.matrix_parent_inverse @ key.matrix_basis


def _values(strokes: list[list[Blender]]) -> Floats:
    """For each key-point: three rows of its matrix, then its display size, width, nib, spacing and closed flag."""
    rows = [
        [
            *matrix[0],
            *matrix[1],
            *matrix[2],
            key.empty_display_size,
            key.get(WIDTH, 1),
            key.get(NIB, 0),
            key.get(SPACING, 0),
            key.get(CLOSED, 0),
        ]
        for stroke in strokes
        for key in stroke
        for matrix in [local_matrix(key)]
    ]
    return np.array(rows, float).reshape(-1, _COLUMNS)


def _gaussians(rig: Blender, strokes: list[list[Blender]], values: Floats) -> Gaussians:
    runs, matrices = Runs.of([len(stroke) for stroke in strokes]), values[:, :12].reshape(-1, 3, 4)
    sound, (size, width, nib, spacing, closed) = (
        runs.min(np.isfinite(values.sum(axis=1))),
        np.nan_to_num(values[:, 12:]).T,
    )
    matrices = np.nan_to_num(matrices)
    axes, means = matrices[:, :, :3] * size[:, None, None], matrices[:, :, 3]
    keys = Strokes.from_polylines(runs.split(means), runs.max(closed) > 0).with_values(
        radius=width.clip(0) * read_record(rig, "pen")
    )
    normal = np.tile(drawing_normal(means, FRONT), (len(keys), 1))
    keys = replace(
        keys, pattern=np.array([stroke[0].get(STROKE, 0) for stroke in strokes]), stroke_data={NORMAL: normal}
    )
    actual = mean_spacing(keys.arc)
    kept = np.where(runs.max(spacing) > 0, runs.max(spacing), actual).clip(actual / 2, actual * 2)
    return Gaussians(keys.with_values(**{NIB_TURN: nib}), axes @ axes.transpose(0, 2, 1), kept).select(sound)


def _solve(rig: Blender, gaussians: Gaussians, recipe: Recipe) -> Strokes:
    size = recipe.size or max(read_record(rig, "pen"), 1e-9) * _SIZE * relative_size(recipe)
    strokes = run_stages(draw_passes(gaussians, recipe, recipe.seed, STEPS), recipe, size, are_trajectories=True)
    return strokes.with_values(**{NIB_TURN: None})


def rig_strokes(rig: Blender, recipe: Recipe) -> Strokes:
    """In the rig's own space."""
    strokes = strokes_of(rig)
    gaussians = _gaussians(rig, strokes, _values(strokes)) if strokes else None
    return _solve(rig, gaussians, recipe) if gaussians and len(gaussians.keys) else Strokes.from_polylines([])


def _plan_table(rig: Blender, strokes: list[list[Blender]], values: Floats, recipe: Recipe) -> AttributeTable:
    gaussians = _gaussians(rig, strokes, values)
    keys = gaussians.keys
    if not len(keys):
        return EMPTY
    # Places count key-points, so paint stays with them as they are dragged.
    places = keys.runs.index_in_run / keys.runs.repeat(np.maximum(np.where(keys.closed, 0, -1) + keys.runs.counts, 1))
    sequences = np.array([_sequence_label(strokes[index]) for index in keys.source])
    lines = Lines.of(
        keys, np.column_stack([keys.pattern + 1, hash_integers(sequences, keys.closed.astype(int))]), places
    )
    return lines.table_of(_solve(rig, replace(gaussians, keys=lines.strokes), recipe), WORLD)


def _sequence_label(stroke: list[Blender]) -> int:
    """Changes when key-points are added, removed or reordered, but not when they are dragged or all duplicated."""
    return zlib.crc32(np.argsort([key.name for key in stroke]).astype(np.int32).tobytes())


def plan_update(rig: Blender, recipe: Recipe | None = None) -> Change | None:
    """Solve again if a key-point has changed, or with a new recipe. Returns what writes the result, if there is one."""
    strokes = strokes_of(rig)
    values = _values(strokes)
    state = f"{zlib.crc32(values.astype(np.float32).tobytes())}{[len(stroke) for stroke in strokes]}"
    # A copy of the object alone keeps its strokes.
    if not strokes or (recipe is None and state == read_record(rig, "state")):
        return None
    check_writable(rig)
    chosen = recipe or recipe_of(rig) or Recipe()
    table = _plan_table(rig, strokes, values, chosen)

    def write() -> None:
        generated.fill(rig, generated.in_ink_of_source(rig, table), chosen, state=state, key_points=len(values))

    return write


def update(rig: Blender, recipe: Recipe | None = None) -> bool:
    """Plan and write at once. Returns whether there was anything to write."""
    if write := plan_update(rig, recipe):
        with atomic():
            write()
    return write is not None


def with_changed_keys() -> list[Blender]:
    """The rigs that have gained or lost an empty, found in one pass."""
    counts = Counter(key.parent for key in blend().objects if key.type == "EMPTY" and ORDER in key and key.users)
    return [rig for rig, count in counts.items() if kind_of(rig) == RIG and count != read_record(rig, "key_points")]


def new_rig(name: str, spacing: float, beside: Blender | None = None) -> Blender:
    return new_grease_pencil(name, beside, kind=RIG, pen=_PEN * spacing)


def new_key(rig: Blender, matrix: Blender, stroke: int, order: float) -> Blender:
    key = new_object("Key-Point", None, rig)
    key.empty_display_type = "SPHERE"
    key.parent = rig
    key.matrix_basis = matrix
    enlist(key, stroke, order)
    return key


def enlist(key: Blender, stroke: int, order: float) -> None:
    assign_item(key, STROKE, stroke)
    assign_item(key, ORDER, float(order))
    for name, value, details in (
        (WIDTH, 1.0, {"min": 0.0, "soft_max": 4.0, "description": "Multiply the line's width here"}),
        (NIB, 0.0, {"subtype": "ANGLE", "description": "Turn the nib here"}),
    ):
        assign_item(key, name, float(key.get(name, value)))
        key.id_properties_ui(name).update(default=value, **details)


def round_key(place: Floats, deviation: float) -> Blender:
    return Matrix.LocRotScale(place.tolist(), None, [deviation] * 3)


def add_strokes(rig: Blender, gaussians: Gaussians) -> list[Blender]:
    """Key-points for round Gaussians in the rig's space."""
    keys, first = gaussians.keys, next_stroke(rig)
    deviation = np.maximum(np.sqrt(gaussians.covariances[:, 0, 0]), 1e-6 * read_record(rig, "pen")).tolist()
    width, made = np.nan_to_num(keys.radius / read_record(rig, "pen"), nan=1).tolist(), []
    for index, stroke in enumerate(keys.runs.run_index.tolist()):
        key = new_key(
            rig, round_key(keys.positions[index], deviation[index]), first + stroke, int(keys.runs.index_in_run[index])
        )
        key[WIDTH], key[SPACING], key[CLOSED] = (
            width[index],
            float(gaussians.spacing[stroke]),
            bool(keys.closed[stroke]),
        )
        made.append(key)
    return made


def next_stroke(rig: Blender) -> int:
    return int(max((stroke[0].get(STROKE, 0) + 1 for stroke in strokes_of(rig)), default=0))


def starter(place: Floats, normal: Floats, size: float) -> tuple[Blender, list[Blender]]:
    """A rig with a flourish to start from."""
    rig = new_rig("Calligraphy", size)
    rig.location = place.tolist()
    means = size * np.array(
        [[-1.2, -0.3], [-0.3, 0.6], [-0.75, 0.65], [-0.45, -0.65], [0.35, 0.3], [0.45, -0.55], [1.25, 0.1]]
    )
    keys = Strokes.from_polylines([means @ axes_facing(normal)[:2]])
    return rig, add_strokes(
        rig, Gaussians(keys, np.tile((SPREAD * size) ** 2 * np.eye(3), (len(means), 1, 1)), np.array([size]))
    )


def adopt(empties: list[Blender]) -> Blender:
    """A rig of the artist's own empties, in order of name. Those never resized get a size that suits their spacing."""
    empties = sorted(empties, key=lambda empty: empty.name)
    places = np.array([empty.matrix_world.translation for empty in empties])
    spacing = float(norm(np.diff(places, axis=0)).mean()) or 1.0
    rig = new_rig("Calligraphy", spacing)
    for order, empty in enumerate(empties):
        if empty.empty_display_size == 1 and np.allclose(empty.matrix_world.to_scale(), 1):
            assign(empty, empty_display_size=SPREAD * spacing)
        set_parent(empty, rig)
        assign(empty, empty_display_type="SPHERE")
        assign_item(empty, SPACING, spacing)
        enlist(empty, 0, order)
    if any(empty.constraints for empty in empties):  # their places are read from evaluated matrices
        context().view_layer.update()
    return rig
