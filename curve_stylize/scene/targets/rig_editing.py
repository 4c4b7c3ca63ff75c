"""Changing a rig's key-points, and making rigs and drawings from each other."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Floats
from ...calligraphy.fitting import fitted
from ...calligraphy.gaussians import SPREAD, Gaussians
from ...errors import StylizeError
from ...geometry.planes import axes_facing
from ...geometry.vectors import norm
from ...pipeline import usable
from ...recipe import Recipe
from ...strokes import NORMAL, OPACITY, Strokes
from ..compat import Blender, blend, context
from ..data.conversion import WORLD, Space, to_table
from ..data.drawings import GENERATED, every_drawing, keys_of, layers_with
from ..data.materials import asking_for, paints, with_materials
from ..data.objects import hide_behind, new_grease_pencil
from ..data.records import recipe_of, record
from ..data.tables import read_table, write_table
from ..transaction import Steps, Transaction
from . import rigs
from .rigs import CLOSED, ORDER, SPACING, STROKE

_MOST_KEYS = 5_000
EDITS = {
    "INSERT": "Add a key-point after each selected one",
    "DELETE": "Remove the selected key-points",
    "EARLIER": "Move the selected key-points one place toward the start",
    "LATER": "Move the selected key-points one place toward the end",
    "REVERSE": "Run the stroke the other way",
    "CLOSE": "Join the stroke into a loop, or open it",
    "SPLIT": "Lift the pen before the selected key-points",
}


def edit(rig: Blender, chosen: list[Blender], action: str) -> list[Blender]:
    """With none `chosen`, it applies to each stroke's last key-point. Returns those to select."""
    strokes, selection = rigs.strokes_of(rig), []
    for stroke in strokes:
        own = [key for key in stroke if key in chosen] if chosen else stroke[-1:]
        if not own:
            continue
        if action == "INSERT":
            own = [_inserted(rig, stroke, key) for key in own]
        elif action in ("EARLIER", "LATER"):
            step = -1 if action == "EARLIER" else 1
            for key in own[::-step]:
                index = stroke.index(key)
                if 0 <= index + step < len(stroke) and stroke[index + step] not in own:
                    stroke[index], stroke[index + step] = stroke[index + step], key
        elif action == "REVERSE":
            stroke.reverse()
        closed = any(key.get(CLOSED) for key in stroke) != (action == "CLOSE") and action != "SPLIT"
        number = stroke[0].get(STROKE, 0)
        for order, key in enumerate(stroke):
            number = rigs.next_stroke(rig) if action == "SPLIT" and key in own and order else number
            key[STROKE], key[ORDER], key[CLOSED] = number, float(order), closed
        if action == "DELETE":
            blend().batch_remove(own)
        else:
            selection += own
    rigs.update(rig)
    return selection or [rig]


def _inserted(rig: Blender, stroke: list[Blender], key: Blender) -> Blender:
    index, matrix = stroke.index(key), rigs.local_matrix(key).copy()
    if index + 1 < len(stroke) or key.get(CLOSED):
        matrix.translation = matrix.translation.lerp(
            rigs.local_matrix(stroke[(index + 1) % len(stroke)]).translation, 0.5
        )
    elif index:
        matrix.translation = matrix.translation.lerp(rigs.local_matrix(stroke[index - 1]).translation, -0.6)
    else:
        matrix.translation.x += key.get(SPACING, 1.0)
    new = rigs.new_key(rig, matrix, key.get(STROKE, 0), key[ORDER] + 0.5)
    new.empty_display_size, new[rigs.WIDTH], new[rigs.NIB] = (
        key.empty_display_size,
        key.get(rigs.WIDTH, 1.0),
        key.get(rigs.NIB, 0.0),
    )
    stroke.insert(index + 1, new)
    return new


def extend(rig: Blender, placed: list[Blender], place: Floats, usual: float) -> None:
    """Add a key-point, at a place in the world, to a stroke that is being placed. All are sized to their spacing."""
    number = placed[0][STROKE] if placed else rigs.next_stroke(rig)
    placed.append(rigs.new_key(rig, rigs.round_key(Space.of(rig).to_local(place), 1), number, len(placed)))
    spacing = float(norm(np.diff([key.location for key in placed], axis=0)).mean()) if len(placed) > 1 else usual
    for key in placed:
        key.scale, key[SPACING] = [SPREAD * spacing] * 3, spacing
    rigs.update(rig, recipe_of(rig))


def fit_rig(name: str, strokes: Strokes, recipe: Recipe) -> tuple[Blender, list[Blender]]:
    """For strokes in the world."""
    gaussians = fitted(usable(strokes), recipe.tolerance)
    _check_count(gaussians)
    rig = rigs.new_rig(name, 1.0)
    return rig, rigged(rig, gaussians, recipe)


def stand_in_for(rig: Blender, sources: list[Blender]) -> None:
    """Take their line's material, and hide those of which the rig shows everything."""
    for source in sources:
        drawings = every_drawing(source) if source.type == "GREASEPENCIL" else []
        tables = [table for drawing in drawings if len(table := read_table(drawing.data))]
        plain = not any(paints(source, table).filled.any() for table in tables)
        if tables and plain and len(source.material_slots):
            slot = min(int(tables[0].curve("material_index")[0]), len(source.material_slots) - 1)
            rig.data.materials[0] = source.material_slots[slot].material
        if source.mode == "OBJECT" and source.type in ("GREASEPENCIL", "CURVE") and plain and len(tables) <= 1:
            hide_behind(source, rig)


def _check_count(gaussians: Gaussians) -> None:
    if gaussians.keys.runs.total > _MOST_KEYS:
        raise StylizeError(
            f"That needs {gaussians.keys.runs.total:,} empties, and the limit is {_MOST_KEYS:,}. Use fewer strokes"
        )


def rigged(obj: Blender, gaussians: Gaussians, recipe: Recipe) -> list[Blender]:
    _check_count(gaussians)
    record(obj, kind=rigs.RIG, pen=float(np.mean(gaussians.keys.radius)) or 1.0)
    keys = rigs.add_strokes(obj, gaussians)
    rigs.update(obj, recipe)
    return keys


def _copy_with(rig: Blender, suffix: str, drawings: dict[int, Strokes], recipe: Recipe) -> Blender:
    copy = new_grease_pencil(f"{rig.name} {suffix}", rig)
    copy.parent = rig
    for slot in rig.material_slots:
        copy.data.materials.append(slot.material)
    layer = copy.data.layers.new(suffix)
    layer.use_lights = False
    for frame, strokes in drawings.items():
        write_table(layer.frames.new(frame).drawing, with_materials(copy, asking_for(to_table(strokes, WORLD), recipe)))
    return copy


def variations(rig: Blender, count: int, amount: float, seed: int, overlaid: bool) -> Blender:
    """Samples from the trajectory distribution, in a new object."""
    recipe = recipe_of(rig) or Recipe()
    takes = [rigs.rig_strokes(rig, recipe.changed(wobble=amount, seed=(seed + take) % 2**31)) for take in range(count)]
    if not len(takes[0]):
        raise StylizeError(f"{rig.name} has no key-points")
    axes, columns = axes_facing(takes[0].stroke_data[NORMAL][0])[:2], int(np.ceil(np.sqrt(count + 1)))
    cell = 1.25 * np.ptp(takes[0].positions @ axes.T, axis=0)
    for index, take in enumerate(takes):
        row, column = divmod(index + 1, columns)
        faint = take.with_values(radius=0.4 * take.radius, **{OPACITY: np.full(take.runs.total, 0.45)})
        takes[index] = faint if overlaid else replace(take, positions=take.positions + ([column, -row] * cell) @ axes)
    return _copy_with(rig, "Variations", {context().scene.frame_start: Strokes.join(takes)}, recipe)


def bake_keys(rig: Blender, frames: range, transaction: Transaction) -> Steps:
    """A drawing for each frame on which keyframed empties have moved."""
    scene, now, recipe = context().scene, context().scene.frame_current, recipe_of(rig) or Recipe()
    drawings: dict[int, Strokes] = {}
    try:
        for index, frame in enumerate(frames):
            yield index / len(frames)
            scene.frame_set(frame)
            strokes = rigs.rig_strokes(rig, recipe)
            if not (drawings and np.array_equal(strokes.positions, drawings[max(drawings)].positions)):
                drawings[frame] = strokes
    finally:
        scene.frame_set(now)
    transaction.done["drawing"] += len(drawings)
    transaction.changes.append(partial(_show_baked, rig, drawings, recipe))


def _show_baked(rig: Blender, drawings: dict[int, Strokes], recipe: Recipe) -> None:
    hide_behind(rig, _copy_with(rig, "Baked", drawings, recipe))


def speed_profile(rig: Blender) -> Floats:
    """(n, 2): seconds and speed, for one stroke after another."""
    tables = [read_table(key.data) for layer in layers_with(rig.data, GENERATED) for key in keys_of(rig, layer)]
    if not (tables and len(tables[0])):
        return np.empty((0, 2))
    elapsed, step = np.diff(tables[0].point("delta_time")), norm(np.diff(tables[0].points["position"], axis=0))
    return np.column_stack([elapsed[elapsed > 0].cumsum(), step[elapsed > 0] / elapsed[elapsed > 0]])


def has_keyed_empties(rig: Blender) -> bool:
    return any(key.animation_data or key.constraints for stroke in rigs.strokes_of(rig) for key in stroke)
