"""Draw the gallery's picture of every bundled preset."""

import numpy as np
from PIL import Image

import curve_stylize as cs
from curve_stylize.formats.picture import thumbnail
from curve_stylize.library import BUNDLED, Library
from curve_stylize.swatches import swatch

if __name__ == "__main__":
    for name in Library().paths():
        pixels = (thumbnail(swatch(cs.preset(name)), 192) * 255).round().astype(np.uint8)
        Image.fromarray(pixels).convert("RGB").quantize(24).save(BUNDLED / "thumbnails" / f"{name}.png", optimize=True)
