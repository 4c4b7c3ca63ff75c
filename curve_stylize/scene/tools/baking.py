"""What modifiers make, such as a draw-on or Line Art, as ordinary drawings in a new object."""

from functools import partial

import numpy as np

from ...errors import StylizeError
from ...geometry.vectors import TINY
from ..compat import Blender, context
from ..data.conversion import Space
from ..data.objects import hide_behind, new_grease_pencil
from ..data.tables import EMPTY, Table, read_table, write_table
from ..schema import OURS
from ..transaction import Steps, Transaction

MOST_BYTES = 8 * 2**30


def _evaluated(obj: Blender) -> dict[str, Table]:
    layers = obj.evaluated_get(context().evaluated_depsgraph_get()).data.layers
    keys = {layer.name: layer.current_frame() for layer in layers}
    return {name: read_table(key.drawing).without(OURS, ".selection") if key else EMPTY for name, key in keys.items()}


def _bytes(tables: dict[str, Table]) -> int:
    return sum(
        values.nbytes for table in tables.values() for values in (*table.points.values(), *table.curves.values())
    )


def estimated_bytes(obj: Blender, frames: range) -> int:
    scene, now, sizes = context().scene, context().scene.frame_current, []
    for frame in np.linspace(frames[0], frames[-1], 5).round().astype(int).tolist():
        scene.frame_set(frame)
        sizes.append(_bytes(_evaluated(obj)))
    scene.frame_set(now)
    return int(np.mean(sizes) * len(frames))


def bake(obj: Blender, frames: range, transaction: Transaction, made: list[Blender]) -> Steps:
    """The new object is put in `made`."""
    if (size := estimated_bytes(obj, frames)) > MOST_BYTES:
        raise StylizeError(
            f"That would take about {size / 2**30:.0f} GB, and the limit is {MOST_BYTES // 2**30}. Bake fewer frames"
        )
    scene, now = context().scene, context().scene.frame_current
    line_art = any(modifier.type == "LINEART" and modifier.show_viewport for modifier in obj.modifiers)
    keys: dict[str, dict[int, Table]] = {layer.name: {} for layer in obj.data.layers}
    try:
        for index, frame in enumerate(sorted({*frames, frames.stop - 1})):
            yield index / len(frames)
            scene.frame_set(frame)
            for name, table in _evaluated(obj).items():
                table = (
                    _on_the_glass(table, Space.of(obj), scene.camera)
                    if line_art and scene.camera and len(table)
                    else table
                )
                earlier = keys.setdefault(name, {})
                if not (earlier and _same(table, earlier[max(earlier)])):
                    earlier[frame] = table
    finally:
        scene.frame_set(now)
    if not any(len(table) for tables in keys.values() for table in tables.values()):
        raise StylizeError(f"{obj.name} shows no strokes on those frames")
    transaction.done["drawing"] += sum(map(len, keys.values()))
    transaction.changes.append(partial(_write, obj, keys, made))


def _same(a: Table, b: Table) -> bool:
    columns = [(side, name) for side in ("points", "curves") for name in getattr(a, side)]
    return all(np.array_equal(getattr(a, side)[name], getattr(b, side).get(name)) for side, name in columns)


def _on_the_glass(table: Table, space: Space, camera: Blender) -> Table:
    """Line Art laid flat before its model, looking the same. A pattern then faces the camera, and isn't buried."""
    view = Space(np.array(camera.matrix_world.normalized(), float))
    points = view.to_local(space.to_world(table.points["position"]))
    nearest = min(points[:, 2].max(), -2 * camera.data.clip_start)
    shrink = np.ones(len(points)) if camera.data.type == "ORTHO" else nearest / np.minimum(points[:, 2], -TINY)
    points = np.column_stack([points[:, :2] * shrink[:, None], np.full(len(points), nearest)])
    flat = {"position": space.to_local(view.to_world(points)), "radius": table.point("radius") * shrink}
    return table.with_points(**{name: values.astype(np.float32) for name, values in flat.items()})


def _write(obj: Blender, keys: dict[str, dict[int, Table]], made: list[Blender]) -> None:
    baked = new_grease_pencil(f"{obj.name} Baked", obj)
    baked.parent, baked.use_grease_pencil_lights = obj, obj.use_grease_pencil_lights
    baked.show_in_front = obj.show_in_front or any(modifier.type == "LINEART" for modifier in obj.modifiers)
    for slot in obj.material_slots:
        baked.data.materials.append(slot.material)
    for name, tables in keys.items():
        layer, like = baked.data.layers.new(name), obj.data.layers.get(name)
        for setting in (
            ("opacity", "blend_mode", "use_lights", "hide", "parent", "parent_bone", "translation", "rotation", "scale")
            if like
            else ()
        ):
            setattr(layer, setting, getattr(like, setting))
        for frame, table in tables.items():
            write_table(layer.frames.new(frame).drawing, table)
    hide_behind(obj, baked)
    made.append(baked)
