"""The sections of evaluate.py that are about whole drawings."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import datasets
import numpy as np
from benchmarks.blender import start_blender
from drawing_figures import Comparison, measure_stray_edges
from PIL import Image
from sheets import paste_up, sheet

import curve_stylize as cs
from curve_stylize.drawing.fills.fitting import lifts_pen
from curve_stylize.formats.svg.document import read
from curve_stylize.library import Library

_STROKES = range(5, 41)  # in a sketch that counts as a whole drawing
_PRESETS = sorted(Library().paths())
_TILE = (480, 330)
_COLUMNS = 6


def drawings(data: Path, _out: Path) -> None:
    sketches = [sketch for sketch in datasets.sketches(data) if len(sketch) in _STROKES]
    print(f"{len(sketches)} sketches at first click; in brackets, each stroke alone")
    for name in ("curls", "cloud", "vine", "shapes"):
        whole, alone = (_measure(sketches, cs.preset(name, whole_drawing=is_whole)) for is_whole in (True, False))
        print(
            f"{name}: {whole[0]:.2f} tangles each ({alone[0]:.1f}), {whole[1]:.1%} of joints open ({alone[1]:.0%}),"
            f" {whole[2]:.1%} of small spaces lost ({alone[2]:.0%}), {whole[3] / alone[3]:.0%} of the added length kept"
        )


def _measure(sketches: list[cs.Strokes], recipe: cs.Recipe) -> tuple[float, float, float, float]:
    comparisons = [Comparison(sketch, cs.apply(sketch, recipe)) for sketch in sketches]
    return (
        np.mean([each.count_tangles() for each in comparisons]),
        np.mean([is_open for each in comparisons for is_open in each.find_joints()]),
        np.mean([is_lost for each in comparisons for is_lost in each.find_small_spaces()]),
        sum(each.measure_added_length() for each in comparisons),
    )


def clean_up(data: Path, _out: Path) -> None:
    """On the sketches that the weights were fitted to. `fit_grouping.py --folds` gives the figure for others."""
    scores = []
    seconds_a_stroke = []
    for sketch, clusters in datasets.overdrawn(data).values():
        start = time.perf_counter()
        result = cs.apply(sketch, cs.preset("clean-up"))
        seconds_a_stroke.append((time.perf_counter() - start) / len(sketch))
        scores.append(Comparison(sketch, result).score_grouping(clusters))
    print(f"clean-up: pairwise F {np.mean(scores):.3f}; {200 * np.median(seconds_a_stroke):.2f} s for 200 strokes")


def fills(data: Path, _out: Path) -> None:
    coloured = {path.stem: read(path).strokes for path in sorted((data / "openclipart").glob("*.svg"))}
    coloured |= {name: _read_drawing(_open_scene(data, name)) for name in ("house", "suzanne")}
    recipes = {name: cs.preset(name) for name in _PRESETS if not lifts_pen(cs.preset(name))}
    for name, drawn in coloured.items():
        if (before := measure_stray_edges(drawn, drawn)) is not None:
            after = {preset: measure_stray_edges(drawn, cs.apply(drawn, recipe)) for preset, recipe in recipes.items()}
            worst = max(after, key=after.get)
            print(
                f"fills of {name}: {before:.1%} of the edge strays as drawn; after {len(after)} presets"
                f" a median of {np.median(list(after.values())):.1%}, and {after[worst]:.1%} in {worst}"
            )


def drawing_sheets(data: Path, out: Path) -> None:
    """Every preset on each drawing."""
    rough = [sketch for sketch, _ in datasets.overdrawn(data).values()]
    icons = [read(path).strokes for path in sorted((data / "lucide").glob("*.svg"))]
    pictures = {f"overdrawn {index}": sketch for index, sketch in enumerate(rough[:: len(rough) // 6][:6])}
    pictures |= dict(list(datasets.concept_sketches(data).items())[:2])
    for name, drawn in pictures.items():
        cells = [cs.apply(drawn, cs.Recipe(ink=False)), *(cs.apply(drawn, cs.preset(preset)) for preset in _PRESETS)]
        sheet(out / f"sheet {name}.png", cells, _COLUMNS, (400, 400), ["as drawn", *_PRESETS])
    cells = [cs.apply(icon, cs.preset(preset)) for preset in _PRESETS for icon in icons]
    sheet(out / "sheet icons.png", cells, 2 * len(icons), (100, 100))
    for name in ("house", "suzanne"):
        tiles = [_render(data, name, preset) for preset in [None, *_PRESETS]]
        paste_up(out / f"sheet {name}.png", tiles, _COLUMNS, ["as drawn", *_PRESETS])


def _open_scene(data: Path, name: str):
    """Return its drawing, which is active and in front of a camera."""
    bpy = start_blender()
    if name == "house":
        bpy.ops.wm.open_mainfile(filepath=str(data / "house.blend"))
        bpy.ops.object.mode_set(mode="OBJECT")
        bpy.context.object.select_set(True)
        return bpy.context.object
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.object.camera_add(location=(0, -4.4, 0), rotation=(np.pi / 2, 0, 0))
    bpy.context.scene.camera = bpy.context.object
    bpy.ops.object.grease_pencil_add(type="MONKEY")
    for layer in bpy.context.object.data.layers:
        layer.use_lights = False
    return bpy.context.object


def _read_drawing(obj) -> cs.Strokes:
    from curve_stylize.scene.data.drawings import drawings_shown_at

    layers = [key.strokes(key.read()) for key in drawings_shown_at(obj, 1) if key.has_strokes]
    strokes = cs.Strokes.join(layers)
    every = np.arange(len(strokes))
    return replace(strokes, point_data={}, pattern=every, source=every)


def _render(data: Path, name: str, preset: str | None) -> Image.Image:
    bpy = start_blender()
    _open_scene(data, name)
    if preset:
        bpy.ops.curve_stylize.stylize(preset=preset)
    scene = bpy.context.scene
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples = 1
    scene.cycles.use_denoising = False
    render = scene.render
    render.engine = "CYCLES"
    render.film_transparent = True
    render.resolution_x, render.resolution_y = _TILE
    render.resolution_percentage = 100
    render.image_settings.file_format = "PNG"
    render.image_settings.color_mode = "RGBA"
    with tempfile.TemporaryDirectory() as folder:
        render.filepath = f"{folder}/tile.png"
        bpy.ops.render.render(write_still=True)
        return Image.alpha_composite(Image.new("RGBA", _TILE, "white"), Image.open(render.filepath)).convert("RGB")
