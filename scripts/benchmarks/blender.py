"""The operators, in the real bpy."""

import atexit
import os
import tempfile
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path

import numpy as np

import curve_stylize as cs

from . import best, real_strokes, report

MODULE = "bl_ext.user_default.curve_stylize"


@cache
def start_blender():
    home = tempfile.TemporaryDirectory()
    Path(home.name, "extensions/user_default").mkdir(parents=True)
    Path(home.name, "extensions/user_default/curve_stylize").symlink_to(Path(__file__).parents[2])
    os.environ["BLENDER_USER_RESOURCES"] = home.name
    import bpy

    bpy.ops.preferences.addon_enable(module=MODULE)
    atexit.register(lambda: (bpy.ops.preferences.addon_disable(module=MODULE), home.cleanup()))
    return bpy


def new_drawing(*keys: cs.Strokes):
    """A new file with one drawing that has these keys."""
    bpy = start_blender()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.object.grease_pencil_add(type="EMPTY")
    layer = bpy.context.object.data.layers[0]
    for frame, strokes in enumerate(keys, 1):
        add_strokes(layer.frames[0].drawing if frame == 1 else layer.frames.new(frame).drawing, strokes)
    bpy.context.view_layer.update()
    return bpy, bpy.ops.curve_stylize


def add_strokes(drawing, strokes: cs.Strokes) -> None:
    tables, conversion = (
        import_module(f"{MODULE}.curve_stylize.scene.data.{name}") for name in ("tables", "conversion")
    )
    upright = replace(strokes, positions=strokes.positions[:, [0, 2, 1]], radius=np.full(strokes.runs.total, 0.002))
    tables.write_table(
        drawing,
        tables.AttributeTable.join([tables.read_table(drawing), conversion.to_table(upright, conversion.WORLD)]),
    )


def operators(data: Path) -> None:
    for count in (1, 1000, 10_000):
        strokes, repeats = real_strokes(data, count), 1 if count > 1000 else 3
        ops = new_drawing(strokes)[1]
        ours = best(
            lambda ops=ops: ops.stylize(preset="zigzag", size=0.04),
            repeats,
            lambda strokes=strokes: new_drawing(strokes),
        )
        core = best(lambda strokes=strokes: cs.apply(strokes, cs.preset("zigzag", size=0.04)), repeats)
        report(
            f"Stylize: {count:,} strokes in {1e3 * ours:,.0f} ms, over the core",
            ours / core,
            "x",
            at_most=1.5 if count > 1 else None,
        )
        for name in ("update", "animate", "remove_animation", "boil", "remove_boil", "revert"):
            report(f"{name}: {count:,} strokes", 1e3 * best(getattr(ops, name), 1), "ms")


def rigs(data: Path) -> None:
    bpy, ops = new_drawing(real_strokes(data, 1))

    def drag(obj) -> float:
        return 1e3 * best(
            lambda: (setattr(obj.location, "x", obj.location.x + 0.01), bpy.context.view_layer.update()), 30
        )

    for index in range(100):
        bpy.ops.object.empty_add(location=(index, 0, index % 3))
    bpy.ops.object.select_all(action="SELECT")
    ops.add_calligraphy()
    report("a drag on a rig of 100 empties", drag(bpy.data.objects["Empty.050"]), "ms", at_most=16)
    for _ in range(200):
        ops.add_calligraphy()
    bpy.ops.mesh.primitive_cube_add()
    watched = drag(bpy.context.object)
    handlers = import_module(f"{MODULE}.operators.handlers")
    handlers.unregister()
    report("what 200 idle rigs add to another edit", max(watched - drag(bpy.context.object), 0), "ms", at_most=1)
    handlers.register()


def playing_rig(_data: Path) -> None:
    """Its peer is Blender's own way of moving strokes by empties: a Hook modifier for each."""
    bpy, ops = new_drawing()
    empties = []
    for index in range(100):
        bpy.ops.object.empty_add(location=(index, 0, index % 3))
        empties.append(bpy.context.object)
    bpy.ops.object.select_all(action="SELECT")
    ops.add_calligraphy()
    for empty in empties:
        for frame in (1, 250):
            empty.location.z += 1
            empty.scale.x *= 1.5
            for path in ("location", "scale"):
                empty.keyframe_insert(path, frame=frame)
    report("getting 100 keyed empties ready to play 250 frames", best(bpy.context.view_layer.update, 1), "s")
    handlers = import_module(f"{MODULE}.operators.handlers")
    handlers.unregister()

    def play() -> float:
        return best(lambda: [bpy.context.scene.frame_set(frame) for frame in range(1, 251, 2)]) / 125

    ours = play()
    rig = empties[0].parent
    rig.modifiers.clear()
    for empty in empties:
        hook = rig.modifiers.new("Hook", "GREASE_PENCIL_HOOK")
        hook.object, hook.center, hook.falloff_radius = empty, empty.location, 2
    report("a frame of a rig of 100 keyed empties", 1e3 * ours, "ms", at_most=16)
    report("that over a Hook modifier for each empty", ours / play(), "x", at_most=2)
    handlers.register()


def playback(_data: Path) -> None:
    lines = np.random.default_rng(0).normal(0, 0.01, (500, 200, 2)).cumsum(axis=1)
    costs, sizes = [], []
    for ours in (False, True):
        bpy, ops = new_drawing(cs.Strokes.from_polylines(lines, times=[np.arange(200) / 1e4] * 500))
        with tempfile.TemporaryDirectory() as folder:
            if ours:
                ops.animate(duration=240)
            bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/a.blend", compress=False)
            sizes.append(Path(folder, "a.blend").stat().st_size)
        if not ours:
            bpy.context.object.modifiers.new("Build", "GREASE_PENCIL_BUILD").length = 240
        costs.append(best(lambda bpy=bpy: [bpy.context.scene.frame_set(frame) for frame in range(1, 241, 2)]) / 120)
    report(
        f"playback of 100,000 points, {1e3 * costs[1]:.1f} ms a frame, over Build", costs[1] / costs[0], "x", at_most=4
    )
    report("an animated file over a still one", sizes[1] / sizes[0], "x", at_most=2)


def live(data: Path) -> None:
    times = []
    for count in (0, 2000):
        bpy, ops = new_drawing(*[real_strokes(data, count)] * bool(count))
        bpy.context.scene.curve_stylize.preset, bpy.context.scene.curve_stylize.size = "zigzag", 0.04
        if count:
            ops.stylize()
        bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
        ops.live()
        drawing = bpy.context.object.data.layers[0].frames[0].drawing
        times.append(
            1e3
            * best(
                bpy.context.view_layer.update, 7, lambda drawing=drawing: add_strokes(drawing, real_strokes(data, 1))
            )
        )
        assert drawing.attributes["cs_id"].data[-1].value[0]
        report(f"Live: pen-up to result on a layer of {count:,} stylized strokes", times[-1], "ms", at_most=33)
    report("Live: the full layer over the empty one", times[1] / times[0], "x", at_most=2)


def shot(data: Path) -> None:
    strokes = real_strokes(data, 100)
    keys = [
        replace(
            strokes, positions=strokes.positions + 0.02 * np.sin(key / 9 + strokes.positions[:, [1, 0, 2]]) * [1, 1, 0]
        )
        for key in range(250)
    ]
    ops = new_drawing(*keys)[1]
    apart, together = (
        best(lambda held=held: ops.stylize(preset="zigzag", size=0.04, coherent=held), 1, lambda: new_drawing(*keys))
        for held in (False, True)
    )
    report(f"250 keys of 100 strokes in {together:.0f} s, over the keys one by one", together / apart, "x", at_most=1.5)


def long_shot(data: Path) -> None:
    strokes, times = real_strokes(data, 200), {}
    for count in (50, 500):
        keys = [replace(strokes, positions=strokes.positions * (1 + key / 5000)) for key in range(count)]
        bpy, ops = new_drawing(*keys)
        ops.stylize(preset="zigzag", size=0.04)
        bpy.context.scene.frame_set(count - 5)
        update_one = partial(ops.update, keys="CURRENT")
        restyle_one = partial(ops.stylize, preset="zigzag", size=0.04, keys="CURRENT")
        times[count] = {
            "Update, one key": best(update_one),
            "Revert, one key": best(partial(ops.revert, keys="CURRENT"), before=restyle_one),
            "Update, every key": best(partial(ops.update, seed=1), 1, restyle_one),
            "Revert, every key": best(ops.revert, 1),
        }
    for name, seconds in times[500].items():
        what = f"{name}: 500 keys of 200 strokes ({seconds:.2f} s), over 50"
        report(what, seconds / times[50][name], "x", at_most=2 if "one" in name else 12)


def edits(data: Path) -> None:
    bpy, ops = new_drawing(real_strokes(data, 1000))
    ops.stylize(preset="zigzag", size=0.04)
    untouched = best(ops.update)
    drawing = bpy.context.object.data.layers[0].frames[0].drawing
    tables = import_module(f"{MODULE}.curve_stylize.scene.data.tables")
    table = tables.read_table(drawing)
    tracking = sum(values.nbytes for name, values in table.points.items() if name.startswith("cs_"))
    report("what ties a result to its original", tracking / table.runs.total, "bytes a point")
    position = table.points["position"]
    tables.write_column(drawing, "position", "POINT", position + 0.03 * np.sin(9 * position[:, ::-1]))
    report("Update of 1,000 strokes that are all sculpted, over untouched ones", best(ops.update, 1) / untouched, "x")


def text(_data: Path) -> None:
    bpy, ops = new_drawing()
    ops.write_text(text="Hi")
    settings, titles = (
        bpy.context.object.curve_stylize,
        ["Happy Birthday Maria", "The Long Road to Oban", "Winter in the Valley"],
    )
    short = np.median([best(lambda title=title: setattr(settings, "text", title), 1) for title in titles])
    words = "".join(np.random.default_rng(0).choice(list("etaoinshrdlucmfwypg    "), 2400))
    report("retyping a 20-letter title", 1e3 * short, "ms", at_most=100)
    report("2,000 letters over that", best(lambda: setattr(settings, "text", words), 1) / short, "x", at_most=100)


def new_curve_objects(strokes: cs.Strokes):
    """A new file with a curve object for each stroke."""
    bpy = start_blender()
    bpy.ops.wm.read_homefile(use_empty=True)
    for line in strokes.runs.split(strokes.positions):
        curve = bpy.data.curves.new("Path", "CURVE")
        points = curve.splines.new("POLY").points
        points.add(len(line) - 1)
        points.foreach_set("co", np.column_stack([line, np.ones(len(line))]).ravel())
        bpy.context.scene.collection.objects.link(bpy.data.objects.new("Path", curve))
    bpy.context.view_layer.update()


def new_drawing_objects(strokes: cs.Strokes):
    """A new file with a Grease Pencil object for each stroke."""
    bpy = start_blender()
    bpy.ops.wm.read_homefile(use_empty=True)
    for index in range(len(strokes)):
        bpy.ops.object.grease_pencil_add(type="EMPTY")
        add_strokes(bpy.context.object.data.layers[0].frames[0].drawing, strokes.select(np.array([index])))


def curve_objects(data: Path) -> None:
    bpy, ops = new_drawing()
    batch = partial(ops.batch, preset="ink", target="SCENE")

    def stylize_and_select(strokes: cs.Strokes) -> None:
        new_curve_objects(strokes)
        batch()
        bpy.ops.object.select_all(action="SELECT")

    times = {}
    for count in (200, 2000):
        strokes = real_strokes(data, count)
        times[count] = {
            "Batch": best(batch, 2, partial(new_curve_objects, strokes)),
            "Revert": best(ops.revert, 2, partial(stylize_and_select, strokes)),
        }
    for name, seconds in times[2000].items():
        report(f"{name}: 2,000 curve objects ({seconds:.1f} s), over 200", seconds / times[200][name], "x", at_most=12)

    strokes = real_strokes(data, 1000)
    as_curve = best(batch, 2, partial(new_curve_objects, strokes)) / len(strokes)
    in_drawing = best(batch, 2, partial(new_drawing, strokes)) / len(strokes)
    as_object = best(batch, 1, partial(new_drawing_objects, strokes.select(np.arange(200)))) / 200
    what = f"a stroke as a curve object ({1e3 * as_curve:.2f} ms), over"
    report(f"{what} one in a drawing of 1,000", as_curve / in_drawing, "x", at_most=3)
    report(f"{what} one as a Grease Pencil object", as_curve / as_object, "x", at_most=3)


SECTIONS = operators, curve_objects, rigs, playing_rig, playback, live, shot, long_shot, edits, text
