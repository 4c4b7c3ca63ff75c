"""The images of media, which are packed in the file: those that we draw, and the artist's own."""

import zlib
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image

from ...arrays import Floats
from ...errors import StylizeError
from ..compat import Blender, blend
from ..journal import found_so_far, note_created
from ..schema import STAMP, STAMP_FILE

_SHADES = 31  # of cover in a grainy stamp. The eye tells no more apart there, and they pack into far less than 255
_LONGEST_SIDE = 2048  # pixels, to which the artist's image is reduced; a line is seldom a tenth as wide
_BLANK = 0.02  # an image with no more cover than this anywhere would draw nothing


def ensure_drawn(name: str, draw: Callable[[], Floats], is_smooth: bool = False) -> Image:
    """The image of this name, which is drawn if the file lacks it. `draw` returns (rows, columns) cover."""
    if image := _find(name):
        return image
    return _new_image(name, name, draw() if is_smooth else np.round(draw() * _SHADES) / _SHADES)


def ensure_own(source: str) -> Image:
    """From a file, or from an image of that name. Where the file is gone, what was packed of it serves."""
    made, key = found_so_far(), (ensure_own, source)
    if key not in made:
        made[key] = _pack_own(source)
    image: Image = made[key]
    return image


def _pack_own(source: str) -> Image:
    path = Path(bpy.path.abspath(source)).expanduser()
    if path.is_file():
        cover = _read_file(path)
    elif held := blend().images.get(source):
        cover = _read_cover(held.copy(), source)
    elif packed := [image for image in blend().images if image.get(STAMP_FILE) == source]:
        return packed[-1]
    else:
        raise StylizeError(f"The stamp {source} is neither a file nor an image in this .blend. Choose another Stamp")
    key = f"{source} {zlib.crc32(cover.tobytes())}"
    if not (image := _find(key)):
        image = _new_image(f"{path.stem} Stamp", key, cover)
        image[STAMP_FILE] = source
    return image


def _read_file(path: Path) -> Floats:
    try:
        image = blend().images.load(str(path))
    except RuntimeError as error:
        raise StylizeError(f"The stamp {path} can't be read as an image. Use a PNG or a JPEG") from error
    return _read_cover(image, str(path))


def _read_cover(image: Blender, called: str) -> Floats:
    """Return (rows, columns): its alpha, or if it is opaque, how dark it is. The image is used up."""
    try:
        if not all(image.size):
            raise StylizeError(f"The stamp {called} can't be read as an image. Use a PNG or a JPEG")
        if (excess := max(image.size) / _LONGEST_SIDE) > 1:
            image.scale(*(max(round(side / excess), 1) for side in image.size))
        pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
        image.pixels.foreach_get(pixels.ravel())
    finally:
        blend().images.remove(image)
    pixels = np.nan_to_num(pixels).clip(0, 1)
    has_alpha = pixels.shape[2] == 4 and pixels[..., 3].min() < 1 - _BLANK
    cover = pixels[..., 3] if has_alpha else 1 - pixels[..., :3].mean(axis=2)
    if cover.max() <= _BLANK:
        raise StylizeError(f"The stamp {called} is blank. Use dark marks on white, or any marks on transparency")
    return np.asarray(cover, float)


def _find(key: str) -> Image | None:
    return next((image for image in blend().images if image.get(STAMP) == key and not image.library), None)


def _new_image(name: str, key: str, cover: Floats) -> Image:
    rows, columns = cover.shape
    image: Blender = note_created(blend().images.new(name, columns, rows, alpha=True))
    pixels = np.ones((rows, columns, 4), np.float32)
    pixels[..., 3] = cover
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    image[STAMP] = key
    made: Image = image
    return made
