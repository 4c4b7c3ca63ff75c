"""Remake every picture in the manual, apart from the screenshots that the window scripts take."""

import tempfile
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from figures import paper_figures
from PIL import Image, ImageDraw
from sheets import sheet

import curve_stylize as cs
from curve_stylize.catalogue import GROUPS
from curve_stylize.cli.demo import make_demo
from curve_stylize.library import Library
from curve_stylize.scene.targets import texts
from curve_stylize.scene.tools import blend_files
from curve_stylize.swatches import swatch

IMAGES = Path(__file__).parents[1] / "docs" / "images"
HANDS = [name for name in Library().paths() if cs.preset(name).hand]


def rendered() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        bpy.context.scene.render.filepath = f"{folder}/frame.png"
        bpy.ops.render.render(write_still=True)
        return Image.open(f"{folder}/frame.png").convert("RGB")


def animation() -> None:
    with tempfile.TemporaryDirectory() as folder:
        make_demo(Path(folder))
    scene, frames = bpy.context.scene, []
    scene.render.resolution_percentage, scene.cycles.samples = 60, 4
    for frame in range(255, 0, -4):
        scene.frame_set(frame)
        frames.insert(1 if frames else 0, rendered().quantize(96, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE))
    frames[0].save(
        IMAGES / "demo.gif",
        save_all=True,
        append_images=frames[1:],
        duration=[2000] + [110] * 63,
        loop=0,
        optimize=True,
    )


def lettering(name: str, rows: list[tuple[str, str]], text: str) -> None:
    """Rendered by Blender: a line for each preset and font."""
    blend_files.new_file()
    for row, (preset, font) in enumerate(rows):
        texts.new_text(texts.Words(text, font), cs.preset(preset), texts.upright((0, 0, -2.1 * row)))
    blend_files.frame_drawing(1300)
    picture, camera = rendered(), bpy.context.scene.camera
    page = Image.new("RGB", (picture.width + 70, picture.height), "white")
    page.paste(picture, (70, 0))
    for row, (preset, _) in enumerate(rows):
        y = picture.height / 2 + (camera.location.z + 2.1 * row - 0.5) * 1300 / camera.data.ortho_scale
        ImageDraw.Draw(page).text((8, y), preset, fill=(90, 90, 90), font_size=14)
    page.quantize(32).save(IMAGES / name, optimize=True)


def gaussians() -> None:
    means, cells, labels = np.array([[0, 1], [1, 1], [0, 0], [1, 0]]), [], []
    for label, settings in {
        "round": {},
        "looseness 0.2": {"looseness": 0.2},
        "tied at 60°": {"tied": True, "tied_angle": 1.05, "tied_aspect": 3.0},
        "order 2": {"order": 2},
        "closed": {"closed": True},
    }.items():
        line = cs.trajectory(means, **settings)
        inked = cs.apply(line.with_values(radius=np.full(line.runs.total, 0.04)), cs.preset("ink"))
        cells.append((inked, cs.Strokes.from_polylines([means])))
        labels.append(label)
    takes = cs.trajectory([means] * 14, wobble=0.25)
    cells.append(replace(takes, radius=np.full(takes.runs.total, 0.003)))
    sheet(IMAGES / "gaussians.png", cells, 6, (190, 190), [*labels, "wobble 0.25"])


def whole_drawings() -> None:
    def line(*corners: tuple[float, float]) -> np.ndarray:
        return np.array(corners, float)

    turn = np.linspace(0, 2 * np.pi, 60)
    ring = np.column_stack([np.cos(turn), np.sin(turn)])
    house = [
        line((-2, 0), (15, 0)),
        line((0, 0), (0, 5), (8, 5), (8, 0)),
        line((0, 5), (4, 8.5), (8, 5)),
        line((1.2, 0), (1.2, 3.2), (3.2, 3.2), (3.2, 0)),
        line((5, 2), (6.6, 2), (6.6, 3.6), (5, 3.6), (5, 2)),
        line((5.8, 2), (5.8, 3.6)),
        line((5, 2.8), (6.6, 2.8)),
        line((11.1, 0), (11.1, 3.74)),
        line((11.9, 0), (11.9, 3.74)),
        2.3 * ring + [11.5, 6],
    ]
    drawing = cs.Strokes.from_polylines(house)
    looks = [cs.preset(name, whole_drawing=is_whole) for name in ("curls", "vine") for is_whole in (False, True)]
    cells = [cs.apply(drawing, recipe) for recipe in (cs.Recipe(ink=False), *looks)]
    sheet(IMAGES / "drawings.png", cells, 5, (300, 200), ["as drawn", "off", "on", "off", "on"])


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    styles = [name for name in Library().paths() if cs.preset(name).style]
    sheet(IMAGES / "styles.png", [swatch(cs.preset(name)) for name in styles], 8, (150, 150), styles)
    paper_figures(IMAGES / "figures.png")
    gaussians()
    whole_drawings()
    pangram = "Sphinx of black quartz, judge my vow"
    lettering("hands.png", [(name, "script") for name in HANDS], pangram)
    lettering("fonts.png", [("brush", "script"), ("marker", "print"), ("broad-nib", "blackletter")], pangram)
    lettering("media.png", [(name, "script") for name in GROUPS["Media"].split()], "Sphinx of quartz")
    animation()
