"""Changing a rig's key-points, and making rigs and drawings from each other."""

from dataclasses import replace

import numpy as np
from bpy.types import Material, Object
from mathutils import Matrix

from ...arrays import Floats
from ...calligraphy.fit.search import fit_for_hand
from ...calligraphy.trajectory import SPREAD, Gaussians
from ...errors import StylizeError
from ...geometry.planes import axes_facing
from ...geometry.vectors import norm
from ...preparation import make_usable
from ...recipe import Recipe
from ...strokes import NORMAL, OPACITY, Strokes
from ..compat import context, present
from ..data.attribute_table import AttributeTable
from ..data.coats import make_ready
from ..data.conversion import WORLD, Space, to_table
from ..data.drawings import every_drawing, keys_of
from ..data.fills import bridge_holes
from ..data.following import follow
from ..data.materials import add_slot, ask_for_material, paints
from ..data.objects import check_writable, grease_pencil_of, new_grease_pencil
from ..data.placement import seat_on
from ..data.records import recipe_of, record, store_recipe
from ..data.roles import GENERATED, layers_with
from ..data.stand_ins import hide_behind
from ..data.tables import read_table, write_table
from ..journal import assign, assign_item, discard
from ..schema import CLOSED, NIB, ORDER, RIG, SPACING, STROKE, WIDTH
from . import rig_building, rigs

_MOST_KEYPOINTS = 5_000  # Blender's viewport and outliner crawl with more objects
_ONWARD = 0.6  # of the last step: how far past the end a new key-point goes
_GRID_CELL = 1.25  # times a variation's own extent, which leaves a gap between them
_FAINT_WIDTH = 0.4  # overlaid variations are thin and pale, so that the rig's own line stands out
_FAINT_OPACITY = 0.45
EDITS = {
    "INSERT": "Add a key-point after each selected one",
    "DELETE": "Remove the selected key-points",
    "EARLIER": "Move the selected key-points one place toward the start",
    "LATER": "Move the selected key-points one place toward the end",
    "REVERSE": "Run the stroke the other way",
    "CLOSE": "Join the stroke into a loop, or open it",
    "SPLIT": "Lift the pen before the selected key-points",
}


def edit(rig: Object, chosen: list[Object], action: str) -> list[Object]:
    """With none `chosen`, it applies to each stroke's last key-point. Returns those to select."""
    check_writable(rig)
    selection = []
    for stroke in rigs.strokes_of(rig):
        own = [keypoint for keypoint in stroke if keypoint in chosen] if chosen else stroke[-1:]
        if not own:
            continue
        if action == "INSERT":
            own = [_insert_after(rig, stroke, keypoint) for keypoint in own]
        elif action in ("EARLIER", "LATER"):
            _shift(stroke, own, -1 if action == "EARLIER" else 1)
        elif action == "REVERSE":
            stroke.reverse()
        closed = any(keypoint.get(CLOSED) for keypoint in stroke)
        if action in ("CLOSE", "SPLIT"):
            closed = action == "CLOSE" and not closed
        _renumber(rig, stroke, closed, lifts=own if action == "SPLIT" else [])
        if action == "DELETE":
            for keypoint in own:
                discard(keypoint)
        else:
            selection += own
    rigs.update(rig)
    return selection or [rig]


def _shift(stroke: list[Object], keypoints: list[Object], step: int) -> None:
    for keypoint in keypoints[::-step]:
        index = stroke.index(keypoint)
        if 0 <= index + step < len(stroke) and stroke[index + step] not in keypoints:
            stroke[index], stroke[index + step] = stroke[index + step], keypoint


def _renumber(rig: Object, stroke: list[Object], closed: bool, lifts: list[Object]) -> None:
    """A new stroke begins at each of the `lifts`."""
    number = stroke[0].get(STROKE, 0)
    for order, keypoint in enumerate(stroke):
        if order and keypoint in lifts:
            number = rig_building.next_stroke(rig)
        for name, value in ((STROKE, number), (ORDER, float(order)), (CLOSED, closed)):
            if keypoint.get(name) != value:
                assign_item(keypoint, name, value)


def _insert_after(rig: Object, stroke: list[Object], keypoint: Object) -> Object:
    index = stroke.index(keypoint)
    matrix = rigs.local_matrix(keypoint).copy()
    if index + 1 < len(stroke) or keypoint.get(CLOSED):
        matrix.translation = matrix.translation.lerp(
            rigs.local_matrix(stroke[(index + 1) % len(stroke)]).translation, 0.5
        )
    elif index:
        matrix.translation = matrix.translation.lerp(rigs.local_matrix(stroke[index - 1]).translation, -_ONWARD)
    else:
        matrix.translation.x += keypoint.get(SPACING, 1.0)
    new = rig_building.new_keypoint(rig, matrix, keypoint.get(STROKE, 0), keypoint[ORDER] + 0.5)
    new.empty_display_size = keypoint.empty_display_size
    new[WIDTH] = keypoint.get(WIDTH, 1.0)
    new[NIB] = keypoint.get(NIB, 0.0)
    stroke.insert(index + 1, new)
    return new


def empty_rig(place: Floats, spacing: float, recipe: Recipe) -> Object:
    """For key-points that are about to be placed."""
    rig = rig_building.new_rig("Calligraphy", spacing)
    rig.matrix_world = Matrix.Translation(place.tolist())
    store_recipe(rig, recipe)
    return rig


def extend(rig: Object, number: int, place: Floats, usual_spacing: float) -> None:
    """Add a key-point, at a place in the world, to the stroke of that number. All are sized to their spacing."""
    check_writable(rig)
    keypoints = next((stroke for stroke in rigs.strokes_of(rig) if stroke[0].get(STROKE, 0) == number), [])
    matrix = rig_building.round_keypoint(Space.of(rig).to_local(place), 1)
    keypoints.append(rig_building.new_keypoint(rig, matrix, number, len(keypoints)))
    steps = np.diff(np.array([keypoint.location for keypoint in keypoints]), axis=0)
    spacing = float(norm(steps).mean()) if len(steps) else usual_spacing
    for keypoint in keypoints:
        assign(keypoint, scale=[SPREAD * spacing] * 3)
        assign_item(keypoint, SPACING, spacing)
    rigs.update(rig)


def fit_rig(sources: list[Object], strokes: Strokes, recipe: Recipe) -> tuple[Object, list[Object]]:
    """For strokes in the world. It takes their line's material, and stands in for sources that it shows whole."""
    gaussians = fit_for_hand(make_usable(strokes), recipe)
    _check_count(gaussians)
    replaced = list(filter(_is_shown_whole, sources))
    rig = rig_building.new_rig(f"{sources[0].name} Calligraphy", 1.0, next(iter(replaced), None))
    if material := next(filter(None, map(_line_material, sources)), None):
        add_slot(grease_pencil_of(rig), material)
    if len(replaced) == 1:
        follow(rig, replaced[0], in_its_space=False)
    for source in replaced:
        hide_behind(source, rig)
    return rig, rig_from_strokes(rig, gaussians, recipe)


def _unfilled_tables(source: Object) -> list[AttributeTable] | None:
    """Its drawings that have strokes; or None if any has a fill."""
    drawings = every_drawing(source) if source.type == "GREASEPENCIL" else []
    tables = [table for drawing in drawings if len(table := read_table(drawing.data))]
    return None if any(paints(source, table).filled.any() for table in tables) else tables


def _is_shown_whole(source: Object) -> bool:
    if source.mode != "OBJECT" or source.type not in ("GREASEPENCIL", "CURVE") or not source.is_editable:
        return False
    tables = _unfilled_tables(source)
    return tables is not None and len(tables) <= 1


def _line_material(source: Object) -> Material | None:
    tables = _unfilled_tables(source)
    if not (tables and len(source.material_slots)):
        return None
    slot = min(int(tables[0].curve("material_index")[0]), len(source.material_slots) - 1)
    return source.material_slots[slot].material


def _check_count(gaussians: Gaussians) -> None:
    count = gaussians.keypoints.runs.total
    if count > _MOST_KEYPOINTS:
        raise StylizeError(f"That needs {count:,} empties, and the limit is {_MOST_KEYPOINTS:,}. Use fewer strokes")


def rig_from_strokes(obj: Object, gaussians: Gaussians, recipe: Recipe) -> list[Object]:
    _check_count(gaussians)
    record(obj, kind=RIG, pen=float(np.mean(gaussians.keypoints.radius)) or 1.0)
    keypoints = rig_building.add_strokes(obj, gaussians)
    rigs.update(obj, recipe)
    return keypoints


def variations(rig: Object, count: int, amount: float, seed: int, overlaid: bool) -> Object:
    """Samples from the trajectory distribution, in a new object."""
    recipe = recipe_of(rig) or Recipe()
    takes = [rigs.rig_strokes(rig, recipe.changed(wobble=amount, seed=(seed + take) % 2**31)) for take in range(count)]
    if not len(takes[0]):
        raise StylizeError(f"{rig.name} has no key-points")
    takes = list(map(_make_faint, takes)) if overlaid else _lay_out_in_grid(takes)
    copy = new_grease_pencil(f"{rig.name} Variations", rig)
    seat_on(copy, rig)
    for slot in rig.material_slots:
        grease_pencil_of(copy).materials.append(slot.material)
    layer = grease_pencil_of(copy).layers.new("Variations")
    layer.use_lights = False
    takes = [replace(take, source=take.source * count + number) for number, take in enumerate(takes)]  # own fills
    table = make_ready(copy, ask_for_material(to_table(bridge_holes(Strokes.join(takes)), WORLD), recipe))
    write_table(present(layer.frames.new(context().scene.frame_start).drawing), table)
    return copy


def _make_faint(take: Strokes) -> Strokes:
    return take.with_values(radius=_FAINT_WIDTH * take.radius, **{OPACITY: np.full(take.runs.total, _FAINT_OPACITY)})


def _lay_out_in_grid(takes: list[Strokes]) -> list[Strokes]:
    """The first cell is left for the rig itself."""
    right_and_up = axes_facing(takes[0].stroke_data[NORMAL][0])[:2]
    cell = _GRID_CELL * np.ptp(takes[0].positions @ right_and_up.T, axis=0)
    columns = int(np.ceil(np.sqrt(len(takes) + 1)))
    placed = []
    for number, take in enumerate(takes, 1):
        row, column = divmod(number, columns)
        placed.append(replace(take, positions=take.positions + ([column, -row] * cell) @ right_and_up))
    return placed


def speed_profile(rig: Object) -> Floats:
    """(n, 2): seconds and speed, for one stroke after another."""
    tables = [
        read_table(key.data) for layer in layers_with(grease_pencil_of(rig), GENERATED) for key in keys_of(rig, layer)
    ]
    if not (tables and len(tables[0])):
        return np.empty((0, 2))
    elapsed = np.diff(tables[0].point("delta_time"))
    step = norm(np.diff(tables[0].points["position"], axis=0))
    return np.column_stack([elapsed[elapsed > 0].cumsum(), step[elapsed > 0] / elapsed[elapsed > 0]])
