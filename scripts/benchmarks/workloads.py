"""Every feature as a job whose input can be multiplied.

A workload yields named steps, and only those are measured. A step's name gives the size of the smaller input.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import datasets
import numpy as np

import curve_stylize as cs

from .blender import new_curve_objects, new_drawing, new_drawing_objects
from .command import run_command, write_lines
from .pages import brushwork, copies, design, handwriting, leaves, page, words

Steps = Iterator[tuple[str, Callable]]
Workload = Callable[[Path, int, Path], Steps]
"""Takes the folder of data, how many times the smaller input to make, and an empty folder to write in."""

_SIZE = 0.02  # of a motif, on drawings that are scaled to 1
_PIXELS = 400  # across such a drawing in an SVG file
_LOOKS = {
    "Pattern": (design, ("curls", "stitches", "leaves")),
    "Border": (design, ("lace", "bunting")),
    "Hand": (handwriting, ("brush", "broad-nib")),
    "Medium": (design, ("charcoal",)),
    "Clean Up": (design, ("clean-up",)),
    "Shading": (leaves, ("fill-hatch", "fill-stipple")),
    "Centre Lines": (brushwork, ("centre-lines",)),
}


def _sway(strokes: cs.Strokes, count: int) -> list[cs.Strokes]:
    """Return keys on which the drawing bends a little further each time."""
    across = strokes.positions[:, [1, 0, 2]]
    bends = (0.02 * np.sin(key / 9 + across) * [1, 1, 0] for key in range(count))
    return [replace(strokes, positions=strokes.positions + bend) for bend in bends]


def looks(data: Path, times: int, _folder: Path) -> Steps:
    for kind, (read, presets) in _LOOKS.items():
        drawing = read(data)
        for name in presets:
            recipe = cs.preset(name, size=_SIZE)
            yield f"{kind}: `{name}` on {len(drawing)} strokes", partial(cs.apply, page(drawing, times), recipe)


def functions(data: Path, times: int, _folder: Path) -> Steps:
    keys = _sway(design(data), 3 * times)
    yield "`apply_frames`: 3 keys of 100 strokes", partial(cs.apply_frames, keys, cs.preset("curls", size=_SIZE))
    yield "`fit_gaussians`: 100 strokes", partial(cs.fit_gaussians, page(handwriting(data), times))
    coast = next(iter(datasets.coastlines(data).values())).polylines()[-1][:200]
    example = cs.Strokes.from_polylines([(coast - coast.min(axis=0)) / np.ptp(coast, axis=0).max()])
    yield "`learn`: 1 coastline", partial(cs.learn, page(example, times))
    yield "`write`: 20 letters", partial(cs.write, words(times, 0), cs.preset("brush"))


def _evaluated(bpy, operator: Callable, **settings: object) -> Callable[[], None]:
    """Return an action that also has Blender evaluate the result, as it must before the artist sees it."""

    def act() -> None:
        if operator(**settings) != {"FINISHED"}:
            raise RuntimeError(f"{operator.idname()} did nothing")
        bpy.context.view_layer.update()

    return act


def _play(bpy, frames: int = 10) -> None:
    for frame in range(2, 2 + frames):
        bpy.context.scene.frame_set(frame)


def _restyle(bpy, what: str) -> Steps:
    """Yield the usual round of work on the selection, which leaves it stylized and still."""
    ops, step = bpy.ops.curve_stylize, partial(_evaluated, bpy)
    yield f"Stylize: {what}", step(ops.stylize, preset="curls", size=_SIZE)
    yield f"Update: {what}", step(ops.update, seed=1)
    yield f"Animate: {what}", step(ops.animate, duration=24)
    yield f"Animate with a pen: {what}", step(ops.animate, duration=24, use_pen=True)
    yield f"Play 10 frames of that: {what}", partial(_play, bpy)
    ops.remove_animation()
    yield f"Boil: {what}", step(ops.boil)
    ops.remove_boil()


def many_strokes(data: Path, times: int, folder: Path) -> Steps:
    bpy, ops = new_drawing(page(design(data), 2 * times))
    step, what = partial(_evaluated, bpy), "200 strokes"
    yield from _restyle(bpy, what)
    yield f"Export SVG: {what}", step(ops.export_svg, filepath=str(folder / "out.svg"), view="FIT")
    yield f"Revert: {what}", step(ops.revert)
    ops.animate(duration=3)
    yield f"Bake 3 frames: {what}", step(ops.bake, start=1, end=3)

    bpy, ops = new_drawing(page(design(data), 2 * times))
    yield f"Make 3D: {what}", step(ops.make_3d)
    ops.animate(duration=24)
    yield f"Play 10 frames of a 3D draw-on: {what}", partial(_play, bpy)
    yield f"Bake to Mesh, 3 frames: {what}", step(ops.bake_mesh, start=20, end=22)

    new_drawing()
    write_lines(folder / "in.svg", page(design(data), 2 * times), _PIXELS)
    yield f"Import SVG: {what}", step(ops.import_svg, filepath=str(folder / "in.svg"))


def many_keys(data: Path, times: int, _folder: Path) -> Steps:
    bpy, ops = new_drawing(*_sway(design(data).select(np.arange(30)), 5 * times))
    yield from _restyle(bpy, "5 keys of 30 strokes")
    yield "Revert: 5 keys of 30 strokes", _evaluated(bpy, ops.revert)


def many_drawings(data: Path, times: int, _folder: Path) -> Steps:
    bpy, ops = new_drawing()
    new_drawing_objects(page(design(data).select(np.arange(10)), times))
    bpy.ops.object.select_all(action="SELECT")
    step, what = partial(_evaluated, bpy), "10 objects"
    yield from _restyle(bpy, what)
    yield f"Sequence: {what}", step(ops.sequence, use_pen=True, use_camera=True)
    yield f"Play 10 frames of that sequence: {what}", partial(_play, bpy)
    yield f"Move a step: {what}", step(ops.move_step, step=1)
    yield f"Revert: {what}", step(ops.revert)
    bpy.ops.object.select_all(action="SELECT")
    yield f"Make 3D: {what}", step(ops.make_3d)


def many_curves(data: Path, times: int, _folder: Path) -> Steps:
    bpy, ops = new_drawing()
    new_curve_objects(page(design(data), times))
    yield "Batch: 100 curve objects", _evaluated(bpy, ops.batch, preset="ink", target="SCENE")
    bpy.ops.object.select_all(action="SELECT")
    yield "Revert: 100 curve objects", _evaluated(bpy, ops.revert)


def lettering(data: Path, times: int, _folder: Path) -> Steps:
    bpy, ops = new_drawing()
    step = partial(_evaluated, bpy)
    yield "Write Text: 20 letters", step(ops.write_text, text=words(times, 1), preset="brush")
    font = str(data / "outline-fonts" / "caveat-latin.ttf")
    yield "Write Text in an outline font: 20 letters", step(ops.write_text, text=words(times, 2), font=font)
    new_drawing()
    bpy.ops.object.text_add()
    bpy.context.object.data.body = words(times, 3)
    yield "Paint on a Text object: 20 letters", step(ops.animate, duration=24)
    yield "Play 10 frames of that: 20 letters", partial(_play, bpy)


def rigs(data: Path, times: int, _folder: Path) -> Steps:
    bpy, ops = new_drawing(page(handwriting(data).select(np.arange(3)), times))
    yield "Fit Gaussians: 3 strokes", _evaluated(bpy, ops.fit_gaussians)
    empties = [obj for obj in bpy.data.objects if obj.type == "EMPTY"]
    bpy.context.scene.frame_end = 24
    for empty in empties:
        for frame in (1, 24):
            empty.location.z += _SIZE
            empty.keyframe_insert("location", frame=frame)
    yield "Get the keyed rigs ready to play 24 frames: 3 strokes", bpy.context.view_layer.update
    yield "Play 10 frames of those rigs: 3 strokes", partial(_play, bpy)


@cache
def _compiled_modules() -> TemporaryDirectory:
    """Return a folder that outlasts each run, so that only the first compiles the package."""
    return TemporaryDirectory()


def commands(data: Path, times: int, folder: Path) -> Steps:
    def step(*arguments: object) -> Callable[[], int]:
        compiled = Path(_compiled_modules().name)
        return partial(run_command, compiled, sys.executable, "-m", "curve_stylize", *arguments)

    source, shots = folder / "in.svg", folder / "shots"
    write_lines(source, page(design(data), 2 * times), _PIXELS)
    shots.mkdir()
    for index, drawing in enumerate(copies(design(data), 2 * times)):
        write_lines(shots / f"{index}.svg", drawing, _PIXELS)
    curls = ("-p", "curls", "--set", f"size={_SIZE * _PIXELS}")
    yield "SVG to SVG: 200 strokes", step("apply", source, *curls, "-o", folder / "still.svg")
    yield "SVG to animated SVG: 200 strokes", step("apply", source, *curls, "--animate", "-o", folder / "drawn.svg")
    yield "SVG to .blend: 200 strokes", step("apply", source, *curls, "-o", folder / "out.blend")
    yield "A folder: 2 files of 100 strokes", step("apply", shots, *curls, "-o", folder / "out")
    yield "`write`: 20 letters", step("write", words(times, 0), "-p", "brush", "-o", folder / "text.svg")


PYTHON_WORK = looks, functions
OPERATOR_WORK = many_strokes, many_keys, many_drawings, many_curves, lettering, rigs
COMMAND_WORK = (commands,)
