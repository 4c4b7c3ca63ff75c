"""Follow the manual's walk-throughs with the real operators, and render each step. `pictures.py` runs these."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
from authoring import subjects
from authoring.outline_font import make_font
from authoring.pen import curve
from authoring.rough_sketch import draw_rough_sketch
from PIL import Image, ImageDraw

from curve_stylize import Strokes
from curve_stylize.scene.data.objects import select_only
from curve_stylize.scene.targets.generated import new_drawing
from curve_stylize.scene.tools import blend_files
from curve_stylize.style.readings.sample_lines import draw_oval

Steps = dict[str, Image.Image]
"""The pictures of a walk-through, by their captions."""

_OVERSAMPLING = 2
_CAPTION_HEIGHT = 30  # pixels
_LARGEST_FILE = 150_000  # bytes; a larger picture is saved with a palette, which would band a glow
_GAP = 12  # pixels
ops = bpy.ops.curve_stylize


def render() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        bpy.context.scene.render.filepath = f"{folder}/frame.png"
        bpy.ops.render.render(write_still=True)
        return Image.open(f"{folder}/frame.png").convert("RGB")


def save_steps(path: Path, steps: Steps) -> None:
    """Lay the pictures side by side, each over its caption."""
    tiles = [picture.reduce(_OVERSAMPLING) for picture in steps.values()]
    height = max(tile.height for tile in tiles)
    page = Image.new("RGB", (sum(tile.width + _GAP for tile in tiles) - _GAP, height + _CAPTION_HEIGHT), "white")
    left = 0
    for caption, tile in zip(steps, tiles, strict=True):
        page.paste(tile, (left, (height - tile.height) // 2))
        middle = left + tile.width / 2, height + _CAPTION_HEIGHT / 2
        ImageDraw.Draw(page).text(middle, caption, fill=(70, 70, 70), font_size=16, anchor="mm")
        left += tile.width + _GAP
    page.save(path, optimize=True)
    if path.stat().st_size > _LARGEST_FILE:
        page.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)


def _add(layers: dict[str, Strokes]) -> bpy.types.Object:
    obj = new_drawing("Drawing", layers)
    select_only(obj)
    return obj


def _frame(width: int, zoom: float = 1.0) -> None:
    """Add a camera that sees the scene as it is now, with its longer side `width` pixels in the manual."""
    blend_files.frame_drawing(_OVERSAMPLING * width)
    bpy.context.scene.camera.data.ortho_scale /= zoom
    bpy.context.scene.cycles.samples = 4


def _make_grey(brightness: float) -> bpy.types.Material:
    material = bpy.data.materials.new("Grey")
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = brightness, brightness, brightness, 1
    inputs["Specular IOR Level"].default_value = 0
    return material


def _render_at(frame: int) -> Image.Image:
    bpy.context.scene.frame_set(frame)
    return render()


def first_drawing() -> Steps:
    drawings = {name: _add({name: strokes}) for name, strokes in subjects.draw_landscape().items()}
    _frame(480, zoom=0.97)
    plain = render()
    for name, obj in drawings.items():
        select_only(obj)
        ops.stylize(preset=name, size=0.2)
    return {"The lines that you draw": plain, "Cloud, Skyline, Water and Grass": render()}


def character() -> Steps:
    _add(subjects.draw_sheep())
    _frame(250, zoom=0.92)
    steps = {"Before": render()}
    for caption, preset in (("Cloud", "cloud"), ("Fur", "fur"), ("Cloud in Crayon", "cloud+medium:crayon")):
        ops.stylize(preset=preset, size=0.24)
        steps[caption] = render()
    return steps


def clean_up() -> Steps:
    _add({"Sketch": draw_rough_sketch()})
    _frame(270)
    steps = {"Rough": render()}
    clicks = {"Clean Up": ("clean-up", "WHOLE"), "Brush": ("brush", "hand"), "Fill Hatch": ("fill-hatch", "fill")}
    for caption, (preset, part) in clicks.items():
        ops.choose_look(preset=preset, part=part)
        steps[caption] = render()
    return steps


def border() -> Steps:
    _add({"Example": subjects.draw_toadstools()})
    _frame(240)
    steps = {"The example": render()}
    ops.learn_style(name="Toadstools")
    blend_files.new_file()
    wave = curve(-1.5 - 1.3j, -0.7 - 1.15j, 0.5 - 1.4j, 1.5 - 1.2j, count=90)
    ring = subjects.draw_lines(draw_oval(0.1j, 1.0, 0.7), closed=True)
    _add({"Lines": subjects.stack([ring, subjects.draw_lines(wave)])})
    _frame(360, zoom=0.88)
    steps["Two plain lines"] = render()
    ops.stylize(preset="Toadstools", size=0.36)
    return steps | {"The same lines, with the learned border": render()}


def signature() -> Steps:
    places = [(1.2, 1.5), (0.7, 2), (0, 1.4), (1.3, 0.5), (0.4, -0.3), (-0.4, 0.4), (1.6, 0.5), (2.5, 1.9), (2, 2)]
    places += [(1.8, -0.2), (2.7, 0.9), (2.7, -0.1), (3.4, 0.8), (3.4, 0), (4.4, 0.5), (0.8, -0.7)]
    dots = subjects.draw_shapes(*(draw_oval(complex(*at), 0.05, 0.05) for at in places), fill="#2f7de1", colour=None)
    path = subjects.draw_lines(np.array([complex(*at) for at in places]), colour="#b5d0f5")
    clicks = _add({"Clicks": subjects.stack([path, dots])})
    _frame(330, zoom=0.88)
    steps = {"The key-points": render()}
    bpy.data.objects.remove(clicks)
    for index, (x, z) in enumerate(places):
        empty = bpy.data.objects.new(f"Point {index:02}", None)
        empty.location, empty.rotation_euler.x, empty.scale = (x, 0, z), np.pi / 2, (0.3,) * 3
        bpy.context.scene.collection.objects.link(empty)
        empty.select_set(True)
    ops.add_calligraphy(preset="broad-nib")
    steps["The rig, in Broad Nib"] = render()
    ops.animate(duration=40, use_pen=True)
    return steps | {"Animate, with the pen": _render_at(30)}


def title() -> Steps:
    with tempfile.TemporaryDirectory() as folder:
        font = Path(folder, "Nib.ttf")
        font.write_bytes(make_font())
        bpy.ops.object.text_add(rotation=(np.pi / 2, 0, 0))
        bpy.context.object.data.body = "Hello"
        bpy.context.object.data.font = bpy.data.fonts.load(str(font))
        bpy.context.object.data.materials.append(_make_grey(0))
        _frame(330, zoom=0.95)
        steps = {"A Text object": render()}
        ops.write_text()
    ops.animate(duration=40)
    return steps | {"Write Text, then Animate": _render_at(28), "The last frame": _render_at(45)}


def logo() -> Steps:
    _add({"Logo": subjects.draw_logo()})
    _frame(240, zoom=0.9)
    ops.animate(duration=60, use_pen=True)
    return {f"Frame {frame}": _render_at(frame) for frame in (12, 22, 48, 60)}


def neon() -> Steps:
    cup = [curve(-0.75 + 0.1j, -0.55 - 0.55j, -0.8j, 0.55 - 0.55j, 0.75 + 0.1j, count=50), np.array([-0.6, 0.6]) + 0.1j]
    cup += [curve(0.85 - 0.05j, 1.15 - 0.1j, 1.05 - 0.42j, 0.72 - 0.5j), curve(-1 - 0.85j, -1.02j, 1 - 0.85j)]
    steam = [x + curve(0.28j, -0.08 + 0.52j, 0.08 + 0.85j, 1.1j) for x in (-0.35, 0, 0.35)]
    lines = subjects.draw_lines(*cup, colour="#18c5e0", radius=0.035)
    _add({"Sign": subjects.stack([lines, subjects.draw_lines(*steam, colour="#ff3d8b", radius=0.035)])})
    _frame(280, zoom=0.85)
    steps = {"A drawing": render()}
    scene = bpy.context.scene
    scene.cycles.samples, scene.cycles.use_denoising = 12, True
    ops.make_3d(shape="TUBE", finish="SATIN", width=1.5)
    bpy.ops.mesh.primitive_plane_add(size=9, location=(0, 0.15, 0), rotation=(np.pi / 2, 0, 0))
    wall = bpy.context.object
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, -0.6, 0))
    sun = bpy.context.object.data
    sun.energy, sun.angle = 2.5, 0.3
    sky = scene.world.node_tree.nodes["Background"].inputs["Strength"]
    sky.default_value = 0.5
    steps["Tube, before a wall"] = render()
    select_only(bpy.data.objects["Drawing"])
    ops.make_3d(finish="NEON")
    sun.energy, sky.default_value = 0, 0.01
    wall.data.materials.append(_make_grey(0.08))
    return steps | {"Neon, in the dark": render()}


def shots() -> Steps:
    _add(subjects.draw_sheep())
    _frame(280, zoom=0.92)
    steps = {"Before": render()}
    for caption, rules in (("Rough Ink for all", ""), ("With the rule layer:Wool=curls", "layer:Wool=curls")):
        ops.batch(preset="rough-ink", rules=rules)
        steps[caption] = render()
    return steps


def svg() -> Steps:
    with tempfile.TemporaryDirectory() as folder:
        _add({"Logo": subjects.draw_logo()})
        ops.export_svg(filepath=f"{folder}/art.svg")
        steps = {}
        for caption, preset in (("An imported SVG", None), ("Torn Paper", "torn-paper"), ("Fill Hatch", "fill-hatch")):
            blend_files.new_file()
            ops.import_svg(filepath=f"{folder}/art.svg")
            _frame(260)
            if preset:
                ops.stylize(preset=preset)
            steps[caption] = render()
    return steps


WALKTHROUGHS = (first_drawing, character, clean_up, border, signature, title, logo, neon, shots, svg)
