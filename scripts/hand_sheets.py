"""Every hand and medium on a title and on Suzanne, rendered by Blender, and enlarged crops of those side by side.

    hand_sheets.py render new                        with this checkout, in the Blender of this Python
    hand_sheets.py render old --checkout ../release  with another version
    hand_sheets.py compare sheets old new            a sheet for each preset, with a row for each folder

It uses only the operators, so that it runs against any release.
"""

import argparse
import os
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

PRESETS = (
    "ink brush broad-nib copperplate gothic angular marker graffiti loose-sketch rough-ink "
    "pencil charcoal crayon watercolor dry-brush pencil-sketch"
)
TITLE = "Olivia & Benoît\\nLove, café 2048"
FRAME = (1920, 1080)
CROPS = {"title": (60, 170, 1160, 789), "suzanne": (900, 200, 1540, 560)}  # pixels: the first words, and an eye and ear
TILE = (960, 540)
VIEW_WIDTHS = {"title": 11.5, "suzanne": 4.2}  # of the camera, in the scene's units
CAPTION = 20  # pixels


def enable_extension(checkout: Path, home: Path) -> None:
    repository = home / "extensions" / "user_default"
    repository.mkdir(parents=True)
    (repository / "curve_stylize").symlink_to(checkout.resolve(), target_is_directory=True)
    os.environ["BLENDER_USER_RESOURCES"] = str(home)
    import bpy

    bpy.ops.preferences.addon_enable(module="bl_ext.user_default.curve_stylize")


def set_scene(subject: str, preset: str) -> None:
    """Both subjects stand in the XZ plane, about the origin."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    if subject == "title":
        bpy.ops.curve_stylize.write_text(text=TITLE, preset=preset)
        bpy.context.object.location = (-5.2, 0, 0.9)
    else:
        bpy.ops.object.grease_pencil_add(type="MONKEY")
        bpy.ops.curve_stylize.stylize(preset=preset, scope="OBJECT")
    for layer in bpy.context.object.data.layers:
        layer.use_lights = False

    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=(0, -10, 0), rotation=(1.5708, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = VIEW_WIDTHS[subject]
    scene.render.resolution_x, scene.render.resolution_y = FRAME
    scene.render.film_transparent = True
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    scene.render.engine = "CYCLES"  # which starts fastest without a graphics card
    scene.cycles.samples = 1
    scene.cycles.use_denoising = False


def render(folder: Path, checkout: Path, presets: list[str]) -> None:
    """Presets that the checkout doesn't have are left out."""
    with tempfile.TemporaryDirectory() as home:
        enable_extension(checkout, Path(home))
        import bpy

        for preset in presets:
            if not (checkout / "presets" / f"{preset}.json").exists():
                continue
            for subject in CROPS:
                set_scene(subject, preset)
                bpy.context.scene.render.filepath = str(folder.resolve() / f"{preset}-{subject}.png")
                bpy.ops.render.render(write_still=True)


def compare(folder: Path, renders: list[Path], presets: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    width, height = TILE
    for preset in presets:
        rows = [source for source in renders if all((source / f"{preset}-{name}.png").exists() for name in CROPS)]
        if not rows:
            continue
        page = Image.new("RGB", (len(CROPS) * width, len(rows) * (height + CAPTION)), "white")
        for row, source in enumerate(rows):
            top = row * (height + CAPTION)
            ImageDraw.Draw(page).text((8, top + 2), f"{preset}, {source.name}", fill="gray", font_size=15)
            for column, (subject, box) in enumerate(CROPS.items()):
                crop = Image.open(source / f"{preset}-{subject}.png").resize(TILE, Image.Resampling.LANCZOS, box)
                page.paste(crop, (column * width, top + CAPTION), crop)
        page.save(folder / f"{preset}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=("render", "compare"))
    parser.add_argument("folder", type=Path, help="to write to")
    parser.add_argument("renders", type=Path, nargs="*", help="the folders to compare")
    parser.add_argument("--checkout", type=Path, default=Path(__file__).parents[1])
    parser.add_argument("--presets", nargs="+", default=PRESETS.split())
    options = parser.parse_args()
    if options.job == "render":
        render(options.folder, options.checkout, options.presets)
    else:
        compare(options.folder, options.renders, options.presets)


if __name__ == "__main__":
    main()
