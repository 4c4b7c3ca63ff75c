"""Drawing the sheet of Compare All, over the viewport."""

import textwrap
from weakref import WeakKeyDictionary

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ..curve_stylize.arrays import Array
from ..curve_stylize.colouring import to_linear
from ..curve_stylize.previews.darkroom import Print
from ..curve_stylize.scene.compat import IMAGE_SHADER_TAKES_SRGB, Blender, context
from ..operators.comparing import Sheet, open_sheet
from ..operators.sheet_grid import Box, Grid
from .shapes import Colour

_BACKDROP = 0.11, 0.11, 0.11, 1.0
_TILE = 0.2, 0.2, 0.2, 1.0
_CHOSEN = 0.28, 0.45, 0.7, 1.0  # Blender's blue for a button that is on
_HOVERED = 0.55, 0.55, 0.55, 1.0
_TEXT = 0.92, 0.92, 0.92, 1.0
_FAINT_TEXT = 0.66, 0.66, 0.66, 1.0
_FONT = 0  # Blender's own
_FONT_SIZE = 12  # pixels at an interface scale of 1
_FRAME = 3  # pixels at that scale, round a tile that is chosen or pointed at
_CORNERS = (0, 0), (1, 0), (0, 1), (1, 1)

_textures: WeakKeyDictionary[Print, gpu.types.GPUTexture] = WeakKeyDictionary()
_handles: list[object] = []


def _corners(box: Box) -> list[tuple[int, int]]:
    return [(box.left + x * box.width, box.bottom + y * box.height) for x, y in _CORNERS]


def _fill(box: Box, colour: Colour) -> None:
    shader: Blender = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.uniform_float("color", colour)
    batch_for_shader(shader, "TRI_STRIP", {"pos": _corners(box)}).draw(shader)


def _make_texture(pixels: Array) -> Blender:
    """`pixels` are (height, width, 4) bytes, top row first. Blender's rows go upward."""
    height, width, _ = pixels.shape
    colours = pixels[::-1] / 255
    values = (colours if IMAGE_SHADER_TAKES_SRGB else to_linear(colours)).astype(np.float32).ravel()
    types: Blender = gpu.types
    return types.GPUTexture((width, height), format="RGBA16F", data=types.Buffer("FLOAT", len(values), values))


def _draw_picture(box: Box, picture: Print, pixels: Array) -> None:
    if picture not in _textures:
        _textures[picture] = _make_texture(pixels)
    shader: Blender = gpu.shader.from_builtin("IMAGE")
    shader.uniform_sampler("image", _textures[picture])
    batch_for_shader(shader, "TRI_STRIP", {"pos": _corners(box), "texCoord": _CORNERS}).draw(shader)


def _measure(text: str) -> float:
    return blf.dimensions(_FONT, text)[0]


def _write(text: str, box: Box, colour: Colour, align: float = 0.0) -> None:
    """On one line, cut short to fit. `align` goes from 0 at the left to 1 at the right."""
    while len(text) > 1 and _measure(text) > box.width:
        text = text[:-2] + "…"
    _, letter_height = blf.dimensions(_FONT, "H")
    left = box.left + align * (box.width - _measure(text))
    blf.color(_FONT, *colour)
    blf.position(_FONT, round(left), round(box.bottom + (box.height - letter_height) / 2), 0)
    blf.draw(_FONT, text)


def _write_paragraph(text: str, box: Box, line_height: int) -> None:
    lines = textwrap.wrap(text, max(int(box.width / _measure("n")), 1))[: box.height // line_height]
    top = box.top - (box.height - len(lines) * line_height) // 2
    for number, line in enumerate(lines, 1):
        _write(line, box._replace(bottom=top - number * line_height, height=line_height), _FAINT_TEXT, 0.5)


def _draw_tile(sheet: Sheet, index: int) -> None:
    grid = sheet.grid
    entry = sheet.entries[index]
    box = grid.tile(index)
    is_chosen = entry.name in sheet.marked
    if is_chosen or index == sheet.hovered:
        _fill(box.grown(round(_FRAME * grid.scale)), _HOVERED if index == sheet.hovered else _CHOSEN)
    _fill(box, _CHOSEN if is_chosen else _TILE)

    above_caption = box._replace(bottom=box.bottom + grid.caption_height, height=box.height - grid.caption_height)
    picture = sheet.darkroom.prints.get(index)
    if picture and picture.pixels is not None:
        _draw_picture(above_caption, picture, picture.pixels)
    else:
        _write_paragraph(picture.problem if picture else "Drawing…", above_caption, grid.caption_height)

    caption = Box(box.left + grid.gap, box.bottom, box.width - 2 * grid.gap, grid.caption_height)
    _write(entry.label, caption, _TEXT)
    if _measure(f"{entry.label}  {entry.group}") < caption.width:
        _write(entry.group, caption, _FAINT_TEXT, align=1)


def _draw_heading(sheet: Sheet) -> None:
    grid = sheet.grid
    hints = ["Click a look to take it", "Wheel: more", "Ctrl+Wheel: larger", "Esc: close"]
    if sheet.detail:
        hints.insert(1, "Tab: all of it" if sheet.shows_detail else "Tab: a detail")
    title = sheet.darkroom.sample.title
    line = grid.heading._replace(left=grid.bounds.left + grid.gap, width=grid.close_button.left - grid.bounds.left)
    _write(title, line, _TEXT)
    indent = round(_measure(title)) + 3 * grid.gap
    _write("  ·  ".join(hints), line._replace(left=line.left + indent, width=line.width - indent), _FAINT_TEXT)
    _write("✕", grid.close_button, _TEXT, align=0.5)


def _draw_scroll_bar(grid: Grid) -> None:
    if grid.whole_rows_in_sight >= grid.rows:
        return
    track = grid.scroll_bar.grown(-round(_FRAME * grid.scale))
    row = track.height / grid.rows
    height = round(row * grid.whole_rows_in_sight)
    _fill(track, _TILE)
    _fill(track._replace(bottom=track.top - round(row * grid.first_row) - height, height=height), _HOVERED)


def _draw_sheet() -> None:
    sheet = open_sheet()
    region = context().region
    if sheet is None or sheet.region != region.as_pointer():
        return
    grid = sheet.grid
    blf.size(_FONT, _FONT_SIZE * grid.scale)
    _fill(Box(0, 0, region.width, region.height), _BACKDROP)
    for index in grid.in_sight():
        _draw_tile(sheet, index)
    _fill(Box(0, 0, region.width, grid.bounds.bottom), _BACKDROP)  # over the part of a row that lies under the shelf
    _draw_heading(sheet)
    _draw_scroll_bar(grid)


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw_sheet, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    _textures.clear()
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
