"""Changing a rig's key-points, and making rigs and drawings from each other."""

from dataclasses import replace

import numpy as np
from mathutils import Matrix

from ...arrays import Floats
from ...calligraphy.fit.search import fit_keypoints
from ...calligraphy.trajectory import SPREAD, Gaussians
from ...errors import StylizeError
from ...geometry.planes import axes_facing
from ...geometry.vectors import norm
from ...preparation import make_usable
from ...recipe import Recipe
from ...strokes import NORMAL, OPACITY, Strokes
from ..compat import Blender, context
from ..data.conversion import WORLD, Space, to_table
from ..data.drawings import every_drawing, keys_of
from ..data.following import follow
from ..data.materials import add_slot, asking_for, paints, with_materials
from ..data.objects import check_writable, new_grease_pencil
from ..data.placement import seat_on
from ..data.records import recipe_of, record, store_recipe
from ..data.roles import GENERATED, layers_with
from ..data.stand_ins import hide_behind
from ..data.tables import AttributeTable, read_table, write_table
from ..journal import assign, assign_item, discard
from ..schema import CLOSED, NIB, ORDER, RIG, SPACING, STROKE, WIDTH
from . import rigs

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
    check_writable(rig)
    selection = []
    for stroke in rigs.strokes_of(rig):
        own = [key for key in stroke if key in chosen] if chosen else stroke[-1:]
        if not own:
            continue
        if action == "INSERT":
            own = [_inserted(rig, stroke, key) for key in own]
        elif action in ("EARLIER", "LATER"):
            _shift(stroke, own, -1 if action == "EARLIER" else 1)
        elif action == "REVERSE":
            stroke.reverse()
        closed = any(key.get(CLOSED) for key in stroke)
        if action in ("CLOSE", "SPLIT"):
            closed = action == "CLOSE" and not closed
        _renumber(rig, stroke, closed, lifts=own if action == "SPLIT" else [])
        if action == "DELETE":
            for key in own:
                discard(key)
        else:
            selection += own
    rigs.update(rig)
    return selection or [rig]


def _shift(stroke: list[Blender], keys: list[Blender], step: int) -> None:
    for key in keys[::-step]:
        index = stroke.index(key)
        if 0 <= index + step < len(stroke) and stroke[index + step] not in keys:
            stroke[index], stroke[index + step] = stroke[index + step], key


def _renumber(rig: Blender, stroke: list[Blender], closed: bool, lifts: list[Blender]) -> None:
    """A new stroke begins at each of the `lifts`."""
    number = stroke[0].get(STROKE, 0)
    for order, key in enumerate(stroke):
        if order and key in lifts:
            number = rigs.next_stroke(rig)
        for name, value in ((STROKE, number), (ORDER, float(order)), (CLOSED, closed)):
            if key.get(name) != value:
                assign_item(key, name, value)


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
    new.empty_display_size = key.empty_display_size
    new[WIDTH] = key.get(WIDTH, 1.0)
    new[NIB] = key.get(NIB, 0.0)
    stroke.insert(index + 1, new)
    return new


def empty_rig(place: Floats, spacing: float, recipe: Recipe) -> Blender:
    """For key-points that are about to be placed."""
    rig = rigs.new_rig("Calligraphy", spacing)
    rig.matrix_world = Matrix.Translation(place.tolist())
    store_recipe(rig, recipe)
    return rig


def extend(rig: Blender, number: int, place: Floats, usual_spacing: float) -> None:
    """Add a key-point, at a place in the world, to the stroke of that number. All are sized to their spacing."""
    check_writable(rig)
    keys = next((stroke for stroke in rigs.strokes_of(rig) if stroke[0].get(STROKE, 0) == number), [])
    keys.append(rigs.new_key(rig, rigs.round_key(Space.of(rig).to_local(place), 1), number, len(keys)))
    steps = np.diff([key.location for key in keys], axis=0)
    spacing = float(norm(steps).mean()) if len(steps) else usual_spacing
    for key in keys:
        assign(key, scale=[SPREAD * spacing] * 3)
        assign_item(key, SPACING, spacing)
    rigs.update(rig)


def fit_rig(sources: list[Blender], strokes: Strokes, recipe: Recipe) -> tuple[Blender, list[Blender]]:
    """For strokes in the world. It takes their line's material, and stands in for sources that it shows whole."""
    gaussians = fit_keypoints(make_usable(strokes), recipe.tolerance)
    _check_count(gaussians)
    replaced = list(filter(_is_shown_whole, sources))
    rig = rigs.new_rig(f"{sources[0].name} Calligraphy", 1.0, next(iter(replaced), None))
    if material := next(filter(None, map(_line_material, sources)), None):
        add_slot(rig.data, material)
    if len(replaced) == 1:
        follow(rig, replaced[0], in_its_space=False)
    for source in replaced:
        hide_behind(source, rig)
    return rig, rig_from_strokes(rig, gaussians, recipe)


def _unfilled_tables(source: Blender) -> list[AttributeTable] | None:
    """Its drawings that have strokes; or None if any has a fill."""
    drawings = every_drawing(source) if source.type == "GREASEPENCIL" else []
    tables = [table for drawing in drawings if len(table := read_table(drawing.data))]
    return None if any(paints(source, table).filled.any() for table in tables) else tables


def _is_shown_whole(source: Blender) -> bool:
    if source.mode != "OBJECT" or source.type not in ("GREASEPENCIL", "CURVE") or not source.is_editable:
        return False
    tables = _unfilled_tables(source)
    return tables is not None and len(tables) <= 1


def _line_material(source: Blender) -> Blender | None:
    tables = _unfilled_tables(source)
    if not (tables and len(source.material_slots)):
        return None
    slot = min(int(tables[0].curve("material_index")[0]), len(source.material_slots) - 1)
    return source.material_slots[slot].material


def _check_count(gaussians: Gaussians) -> None:
    if gaussians.keys.runs.total > _MOST_KEYS:
        raise StylizeError(
            f"That needs {gaussians.keys.runs.total:,} empties, and the limit is {_MOST_KEYS:,}. Use fewer strokes"
        )


def rig_from_strokes(obj: Blender, gaussians: Gaussians, recipe: Recipe) -> list[Blender]:
    _check_count(gaussians)
    record(obj, kind=RIG, pen=float(np.mean(gaussians.keys.radius)) or 1.0)
    keys = rigs.add_strokes(obj, gaussians)
    rigs.update(obj, recipe)
    return keys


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
    copy = new_grease_pencil(f"{rig.name} Variations", rig)
    seat_on(copy, rig)
    for slot in rig.material_slots:
        copy.data.materials.append(slot.material)
    layer = copy.data.layers.new("Variations")
    layer.use_lights = False
    table = with_materials(copy, asking_for(to_table(Strokes.join(takes), WORLD), recipe))
    write_table(layer.frames.new(context().scene.frame_start).drawing, table)
    return copy


def speed_profile(rig: Blender) -> Floats:
    """(n, 2): seconds and speed, for one stroke after another."""
    tables = [read_table(key.data) for layer in layers_with(rig.data, GENERATED) for key in keys_of(rig, layer)]
    if not (tables and len(tables[0])):
        return np.empty((0, 2))
    elapsed, step = np.diff(tables[0].point("delta_time")), norm(np.diff(tables[0].points["position"], axis=0))
    return np.column_stack([elapsed[elapsed > 0].cumsum(), step[elapsed > 0] / elapsed[elapsed > 0]])


def has_keyed_empties(rig: Blender) -> bool:
    return any(key.animation_data or key.constraints for stroke in rigs.strokes_of(rig) for key in stroke)
