"""Contact sheets: many small pictures of strokes in one image."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from curve_stylize import Strokes
from curve_stylize.formats.picture import coverage, fit_window, render

Cell = Strokes | tuple[Strokes, Strokes]
"""A result, or a result and the input to show faintly beneath it."""


def picture(cell: Cell, width: int, height: int) -> Image.Image:
    result, beneath = cell if isinstance(cell, tuple) else (cell, None)
    window = fit_window(result if beneath is None else Strokes.join([result, beneath]), width / height)
    paper = np.ones((height, width, 3))
    if beneath is not None:
        thin = beneath.with_values(radius=np.full(beneath.runs.total, np.nan))
        paper -= coverage(thin, width, height, window)[..., None] * [0.05, 0.35, 0.4]
    paper *= render(result, width, height, window, paper=(1, 1, 1, 1))[..., :3]
    return Image.fromarray((paper * 255).round().astype(np.uint8))


def sheet(
    path: Path | str,
    cells: Sequence[Cell],
    columns: int,
    size: tuple[int, int] = (300, 300),
    labels: Sequence[str] = (),
) -> None:
    paste_up(path, [picture(cell, *size) for cell in cells], columns, labels)


def paste_up(path: Path | str, tiles: Sequence[Image.Image], columns: int, labels: Sequence[str] = ()) -> None:
    """Pictures of one size, in rows."""
    (width, height), caption = tiles[0].size, 18 * bool(labels)
    page = Image.new("RGB", (columns * width, -(-len(tiles) // columns) * (height + caption)), "white")
    for index, tile in enumerate(tiles):
        left, top = index % columns * width, index // columns * (height + caption)
        page.paste(tile, (left, top + caption))
        if labels:
            ImageDraw.Draw(page).text((left + 8, top + 3), labels[index], fill=(90, 90, 90), font_size=13)
    page.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)
