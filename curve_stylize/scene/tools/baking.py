"""What modifiers make, such as a draw-on or Line Art, as ordinary drawings in a new object."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import cast

import numpy as np
from bpy.types import Object

from ...errors import StylizeError
from ...geometry.vectors import TINY
from ...recipe import Recipe
from ...scale import Scale
from ...strokes import Strokes
from ..compat import DrawingData, GreasePencilData, Layer, blend, context, present
from ..data.attribute_table import EMPTY, AttributeTable
from ..data.conversion import WORLD, Space, to_strokes
from ..data.drawings import Drawing, Scope, is_hidden
from ..data.keyframes import remove_keys
from ..data.nodes import clear_modifiers
from ..data.objects import camera_of, duplicate, grease_pencil_of
from ..data.records import check_record
from ..data.roles import GENERATED, LEFT_OUT, LIVE, layers_with, set_role
from ..data.stand_ins import hide_source, show_again
from ..data.tables import read_table
from ..data.visibility import pass_on_view_layers
from ..effects.draw_on import add_draw_on
from ..journal import assign_item, trial
from ..originals import links
from ..originals.scales import store_scale
from ..originals.snapshots import lines_of
from ..schema import BLOCKS, BOIL_SEALS, OURS, RECORD, TIME_SEALS
from ..targets import rig_playing, rigs
from ..targets.cels import Cel
from ..targets.company import Company
from ..targets.grease_pencil import Restyler, find_available
from ..targets.pictures import PlannedPicture
from ..targets.request import Request, always
from ..targets.turns import LayerWork, redraw_in_turn
from ..transaction import Steps, Transaction
from .staging import bring_into_view, keep_in_viewport, show_as_rendered

MOST_BYTES = 8 * 2**30
Drawings = dict[str, dict[int, AttributeTable]]
"""For each layer's name, its drawings by frame."""
_SAMPLES = 5  # frames from which the size is estimated
_IN_THE_STROKES = ("radius_offset", "tint_factor")
"""The settings of a layer that Blender has already applied to its evaluated strokes."""


@contextmanager
def returning_to_this_frame() -> Iterator[None]:
    """Planning may be closed after an undo, when the scene has to be found again."""
    scene = context().scene
    identity = scene.session_uid
    frame = scene.frame_current
    subframe = scene.frame_subframe
    try:
        yield
    finally:
        for scene in blend().scenes:
            if scene.session_uid == identity:
                scene.frame_set(frame, subframe=subframe)


def _evaluate_on(obj: Object, frame: int, as_rendered: bool) -> dict[str, AttributeTable]:
    """The layers that aren't hidden then, after the modifiers."""
    scene = context().scene
    with trial():
        keep_in_viewport(obj)
        scene.frame_set(frame)
        if as_rendered:
            show_as_rendered()
            bring_into_view([] if obj.visible_get() else [obj])
        if rigs.rig_of(obj) and rig_playing.is_behind(obj):
            rigs.update(obj)
        tables = {layer.name: EMPTY for layer in grease_pencil_of(obj).layers if not is_hidden(layer)}
        for layer in grease_pencil_of(obj.evaluated_get(context().evaluated_depsgraph_get())).layers:
            if (key := layer.current_frame()) and not layer.hide:
                tables[layer.name] = read_table(present(key.drawing)).without(OURS, ".selection")
        if _has_line_art(obj) and scene.camera:
            return {name: _flatten_to_camera(table, Space.of(obj), scene.camera) for name, table in tables.items()}
    return tables


def _has_line_art(obj: Object) -> bool:
    return any(item.type == "LINEART" and (item.show_viewport or item.show_render) for item in obj.modifiers)


def _count_bytes(tables: dict[str, AttributeTable]) -> int:
    return sum(
        values.nbytes for table in tables.values() for values in (*table.points.values(), *table.curves.values())
    )


def estimate_bytes(obj: Object, frames: range, as_rendered: bool = False) -> int:
    samples = np.unique(np.linspace(frames[0], frames[-1], _SAMPLES).round().astype(int)).tolist()
    with returning_to_this_frame():
        return int(np.mean([_count_bytes(_evaluate_on(obj, frame, as_rendered)) for frame in samples]) * len(frames))


def plan_drawings(obj: Object, frames: range, as_rendered: bool = False) -> Generator[float, None, Drawings]:
    """A drawing for each frame on which a layer shows something new. A layer that is always hidden has none."""
    check_record(obj)
    if (size := estimate_bytes(obj, frames, as_rendered)) > MOST_BYTES:
        raise StylizeError(
            f"That would take about {size / 2**30:.0f} GB, and the limit is {MOST_BYTES // 2**30}. Bake fewer frames"
        )
    drawings: Drawings = {}
    with returning_to_this_frame():
        for index, frame in enumerate(sorted({*frames, frames.stop - 1})):
            yield index / len(frames)
            for name, table in _evaluate_on(obj, frame, as_rendered).items():
                earlier = drawings.setdefault(name, {})
                if not (earlier and _are_equal(table, next(reversed(earlier.values())))):
                    earlier[frame] = table
    if not any(len(table) for tables in drawings.values() for table in tables.values()):
        raise StylizeError(f"{obj.name} shows no strokes on those frames")
    return drawings


def bake(obj: Object, frames: range, transaction: Transaction, recipe: Recipe | None = None) -> Steps:
    """With a `recipe`, the baked drawings are then stylized."""
    drawings = yield from plan_drawings(obj, frames)
    transaction.done["drawing"] += sum(map(len, drawings.values()))
    yield from plan_stand_in(obj, drawings, transaction, Request(always(recipe)) if recipe else None)


def plan_stand_in(obj: Object, drawings: Drawings, transaction: Transaction, request: Request | None) -> Steps:
    """The new object that shows the `drawings`, stylized if there is a `request`."""
    scale = _scale_of(obj, drawings) if request else None
    recipe = None
    if request:
        restyler = Restyler(obj, request, transaction, scale=scale)
        yield from _stylize(drawings, restyler)
        recipe = restyler.first_recipe

    def write() -> None:
        baked = write_bake(obj, drawings)
        if scale:
            store_scale(baked, scale)
            links.link_all(grease_pencil_of(baked))
        if recipe and recipe.animate:
            add_draw_on(baked, recipe)

    transaction.changes.append(write)


def _scale_of(obj: Object, drawings: Drawings) -> Scale:
    """In the object's units, from some frames spread over the bake."""
    frames = sorted({frame for tables in drawings.values() for frame in tables})
    pictures = []
    for frame in [*frames[:: len(frames) // _SAMPLES + 1], frames[-1]]:
        shown = []
        for tables in drawings.values():
            if earlier := [key for key in tables if key <= frame]:
                shown.append(tables[max(earlier)])
        if lines := [to_strokes(lines_of(table), WORLD) for table in shown if len(table)]:
            pictures.append(Strokes.join(lines))
    return Scale.over(pictures)


def _stylize(drawings: Drawings, restyler: Restyler) -> Steps:
    """Put results in place of the planned drawings."""
    obj = restyler.obj
    layers = grease_pencil_of(obj).layers
    no_data = cast(DrawingData, None)  # these keys don't exist yet, and restyling never reads their data
    cels: dict[str, dict[int, Cel | None]] = {name: dict.fromkeys(tables) for name, tables in drawings.items()}
    work = []
    for name, tables in drawings.items():
        layer = layers.get(name) or layers[0]  # for one that a modifier makes
        keys = [Drawing(obj, layer, frame, no_data) for frame in tables]
        drawn = [Cel(key, tables[key.frame], restyler.archive) for key in keys if len(tables[key.frame])]
        work.append(LayerWork(np.array(list(tables)), keys, drawn, set(drawn)))
        for cel in drawn:
            yield 1.0
            cels[name][cel.drawing.frame] = cel
            wanted = find_available(cel.drawing, cel.provenance, Scope(), restyler.transaction, ~cel.is_taken)
            restyler.assign_looks(cel, wanted)
    for _ in redraw_in_turn(PlannedPicture(obj, restyler.archive, cels), work, Company({}), restyler.transaction):
        yield 1.0
    for name, by_frame in cels.items():
        drawings[name] |= {frame: cel.table() for frame, cel in by_frame.items() if cel and cel.is_changed}


def _are_equal(one: AttributeTable, other: AttributeTable) -> bool:
    columns = {**one.points, **one.curves}
    others = {**other.points, **other.curves}
    return (
        np.array_equal(one.runs.offsets, other.runs.offsets)
        and columns.keys() == others.keys()
        and all(np.array_equal(values, others[name]) for name, values in columns.items())
    )


def _flatten_to_camera(table: AttributeTable, space: Space, camera: Object) -> AttributeTable:
    """Line Art laid flat before its model, looking the same. A pattern then faces the camera, and isn't buried."""
    if not len(table):
        return table
    view = Space(np.array(camera.matrix_world.normalized(), float))
    points = view.to_local(space.to_world(table.points["position"]))
    nearest = min(points[:, 2].max(), -2 * camera_of(camera).clip_start)
    shrink = np.ones(len(points)) if camera_of(camera).type == "ORTHO" else nearest / np.minimum(points[:, 2], -TINY)
    points = np.column_stack([points[:, :2] * shrink[:, None], np.full(len(points), nearest)])
    flat = {"position": space.to_local(view.to_world(points)), "radius": table.point("radius") * shrink}
    return table.with_points(**{name: values.astype(np.float32) for name, values in flat.items()})


def write_bake(obj: Object, drawings: Drawings) -> Object:
    """A copy of the object, and so with all its settings and keys, that has these drawings in place of modifiers."""
    baked = duplicate(obj, beside=obj)
    baked.name = grease_pencil_of(baked).name = f"{obj.name} Baked"
    baked.show_in_front = obj.show_in_front or _has_line_art(obj)
    show_again(baked)  # in case the object has been baked before
    assign_item(baked, RECORD, None)
    for name in (BLOCKS, TIME_SEALS, BOIL_SEALS):
        assign_item(baked.data, name, None)
    _remove_animation(baked, lambda path: path.startswith("modifiers["))
    clear_modifiers(baked)
    for role in (LIVE, GENERATED, LEFT_OUT):
        for layer in layers_with(grease_pencil_of(baked), role):
            set_role(grease_pencil_of(baked), layer, role, False)
    for name, tables in drawings.items():
        _replace_keys(baked, grease_pencil_of(baked).layers.get(name) or _new_layer(baked, name), tables)
    applied = {
        grease_pencil_of(baked).layers[name].path_from_id(setting) for name in drawings for setting in _IN_THE_STROKES
    }
    _remove_animation(grease_pencil_of(baked), applied.__contains__)
    pass_on_view_layers(obj, baked)
    hide_source(obj, baked)
    return baked


def _remove_animation(owner: Object | GreasePencilData, is_meant: Callable[[str], bool]) -> None:
    """From a new data-block."""
    remove_keys(owner, is_meant)
    if animation := owner.animation_data:
        for driver in list(animation.drivers):
            if is_meant(driver.data_path):
                animation.drivers.remove(driver)


def _new_layer(baked: Object, name: str) -> Layer:
    layer = grease_pencil_of(baked).layers.new(name)
    layer.use_lights = False
    return layer


def _replace_keys(baked: Object, layer: Layer, tables: dict[int, AttributeTable]) -> None:
    for frame in [key.frame_number for key in layer.frames]:
        layer.frames.remove(frame)
    for frame, table in tables.items():
        Drawing(baked, layer, frame, present(layer.frames.new(frame).drawing)).write(table, EMPTY)
    for setting in _IN_THE_STROKES:
        setattr(layer, setting, 0)
