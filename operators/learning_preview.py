"""What the Learn dialog shows: the style on a line and a ring, and the other ways to see the strokes."""

import textwrap
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field

import bpy.utils.previews
from bpy.types import UILayout

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.formats.picture import thumbnail
from ..curve_stylize.proposals import draw_preview
from ..curve_stylize.scene.compat import Blender
from ..curve_stylize.style.examples import Style

WIDTH = 420
"""Of the dialog, in pixels at the interface's usual scale."""
_SIDE = 320  # pixels, of a picture
_LARGE, _MEDIUM, _SMALL = 12, 9, 6  # the heights of the pictures, in rows; with choices, all must still fit a laptop
_MOST_CHOICES = 4  # that fit side by side
_LETTERS = 62  # in one line of a message


@dataclass(frozen=True)
class Lesson:
    """What Learn Style would make with its present options."""

    style: Style | None = None
    seen_as: str = ""
    summary: str = ""
    warning: str = ""
    """Or, with no style, the reason"""
    choices: dict[str, Style] = field(default_factory=dict)
    """The ways to see the strokes, if there is doubt"""


_lessons: dict[Hashable, Lesson] = {}
_pictures: list[bpy.utils.previews.ImagePreviewCollection] = []


def recall(options: Hashable, study: Callable[[], Lesson]) -> Lesson:
    """A dialog is drawn far more often than its options change."""
    if options not in _lessons:
        try:
            _lessons[options] = study()
        except StylizeError as error:
            _lessons[options] = Lesson(warning=str(error))
    return _lessons[options]


def forget() -> None:
    _lessons.clear()
    while _pictures:
        bpy.utils.previews.remove(_pictures.pop())


def draw_lesson(layout: UILayout, operator: Blender, lesson: Lesson) -> None:
    if lesson.style:
        layout.template_icon(_picture_of(lesson.style), scale=_MEDIUM if lesson.choices else _LARGE)
    if lesson.summary:
        row = layout.row()
        row.alignment = "CENTER"
        row.label(text=f"Learned as {lesson.summary}")
    if lesson.warning:
        column = layout.box().column(align=True)
        for index, line in enumerate(textwrap.wrap(lesson.warning, _LETTERS)):
            column.label(text=line, icon="BLANK1" if index else "ERROR")
    if lesson.choices:
        layout.label(text="It can be seen in these ways:")
        row = layout.row()
        for name, style in list(lesson.choices.items())[:_MOST_CHOICES]:
            column = row.column(align=True)
            column.template_icon(_picture_of(style), scale=_SMALL)
            column.prop_enum(operator, "seen_as", name, icon="CHECKMARK" if name == lesson.seen_as else "NONE")


def _picture_of(style: Style) -> int:
    """Return its icon, which is blank if the style can't be drawn."""
    if not _pictures:
        _pictures.append(bpy.utils.previews.new())
    pictures = _pictures[0]
    if style.digest not in pictures:
        picture = pictures.new(style.digest)
        with suppress(StylizeError):
            pixels = thumbnail(draw_preview(style), _SIDE)[::-1]  # Blender's rows go upward
            picture.image_size = _SIDE, _SIDE
            picture.image_pixels_float.foreach_set(pixels.astype("float32").ravel())
    return int(pictures[style.digest].icon_id)
