"""Make the icon and the featured picture for Blender's extensions platform, and the README's first picture."""

import argparse
import tempfile
from pathlib import Path

import bpy
import numpy as np
from authoring.rough_sketch import draw_rough_sketch
from PIL import Image, ImageDraw

import curve_stylize as cs
from curve_stylize.formats.picture import coverage, fit_window
from curve_stylize.rules import Rules
from curve_stylize.scene.targets.generated import new_drawing
from curve_stylize.scene.tools import blend_files
from curve_stylize.scene.tools.batch import batch
from curve_stylize.scene.transaction import Transaction

ROOT = Path(__file__).parents[1]
ICON_SIDE = 256
FEATURED_SIZE = (1920, 1080)
LOOKS = {"A rough sketch": None, "Clean Up": "clean-up", "Fur": "fur", "Crayon": "crayon"}
"""Each picture's label, and its preset, which is used with no setting changed."""
PAPER, INK, ORANGE = "#fffaf0", "#2b2530", "#e8801f"
TILE = 900  # pixels, before it is scaled down


def render_look(preset: str | None) -> Image.Image:
    """Return the sketch in that look, rendered by Blender on a clear ground. Each look gets the same framing."""
    blend_files.new_file()
    sketch = new_drawing("Cat", {"Cat": draw_rough_sketch()})
    bpy.context.view_layer.update()
    blend_files.frame_drawing(TILE)
    if preset:
        transaction = Transaction()
        transaction.run(batch([sketch], Rules([], cs.preset(preset)), transaction))
    scene = bpy.context.scene
    scene.render.film_transparent = True
    scene.render.image_settings.color_mode = "RGBA"
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/look.png"
        bpy.ops.render.render(write_still=True)
        return Image.open(scene.render.filepath).convert("RGBA")


def stamp(page: Image.Image, strokes: cs.Strokes, box: tuple[int, int, int, int], colour: str) -> None:
    """Paint the strokes on the page, as large as fits the `box`, which is left, top, width and height."""
    left, top, width, height = box
    ink = coverage(strokes, width, height, fit_window(strokes, width / height))
    page.paste(colour, (left, top, left + width, top + height), Image.fromarray((255 * ink).astype(np.uint8)))


def paste_row(page: Image.Image, looks: dict[str, Image.Image], top: int, label_size: int) -> None:
    width = page.width // len(looks)
    for index, (label, look) in enumerate(looks.items()):
        tile = look.resize((width, width * look.height // look.width), Image.Resampling.LANCZOS)
        page.paste(tile, (index * width, top), tile)
        under = ((index + 0.5) * width, top + tile.height)
        ImageDraw.Draw(page).text(under, label, fill=INK, font_size=label_size, anchor="mt")


def make_icon() -> Image.Image:
    """Return an S in the product's own broad nib, on a rounded square."""
    side = 4 * ICON_SIDE
    icon = Image.new("RGBA", (side, side), ORANGE)
    letter = cs.write("S", cs.preset("broad-nib", width=2.5))
    stamp(icon, letter, (side // 16, side // 16, side * 7 // 8, side * 7 // 8), PAPER)
    corners = Image.new("L", icon.size)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, side - 1, side - 1), side // 5, fill=255)
    icon.putalpha(corners)
    return icon.resize((ICON_SIDE, ICON_SIDE), Image.Resampling.LANCZOS)


def make_featured(looks: dict[str, Image.Image]) -> Image.Image:
    page = Image.new("RGB", FEATURED_SIZE, PAPER)
    stamp(page, cs.write("Curve Stylize", cs.preset("broad-nib")), (260, 40, 1400, 340), INK)
    paste_row(page, looks, top=400, label_size=36)
    caption = "Restyle, ink and animate your strokes, and keep the originals"
    ImageDraw.Draw(page).text((page.width / 2, 1010), caption, fill=ORANGE, font_size=44, anchor="mm")
    return page


def main(output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    make_icon().save(output / "icon.png", optimize=True)
    looks = {label: render_look(preset) for label, preset in LOOKS.items()}
    make_featured(looks).save(output / "featured.png", optimize=True)
    row = Image.new("RGB", (1600, 440), "white")
    paste_row(row, looks, top=0, label_size=26)
    row.quantize(128, dither=Image.Dither.NONE).save(ROOT / "docs" / "images" / "one-click.png", optimize=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist")
    main(parser.parse_args().output)
