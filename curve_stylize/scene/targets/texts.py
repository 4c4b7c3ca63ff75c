"""Written text: a Grease Pencil object that remembers its words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from ...errors import StylizeError
from ...formats.files import read_bytes
from ...geometry.planes import TOP
from ...lettering import fonts
from ...lettering.layout import Lettering
from ...lettering.writing import Written, written
from ...recipe import Recipe
from ...strokes import Strokes
from ..compat import Blender, context
from ..data.blocks import shared_block
from ..data.conversion import Space, to_strokes
from ..data.drawings import shown_at
from ..data.objects import new_grease_pencil
from ..data.records import forget, recipe_of, record, recorded
from ..data.splines import CURVE_TYPES, read_curves
from ..data.tables import read_table
from ..effects.draw_on import add_draw_on
from ..effects.upkeep import draw_on_of
from . import generated
from .rig_editing import rigged

TEXT = "text"


@dataclass(frozen=True)
class Words:
    text: str
    font_name: str = "script"
    font_file: bytes | None = None
    """An SVG font is kept in the .blend"""
    lettering: Lettering = Lettering()  # noqa: RUF009
    path: Blender | None = None

    def with_font(self, name: str) -> "Words":
        if name in fonts.FONTS or not Path(name).suffix:
            return replace(self, font_name=name, font_file=None)
        return replace(
            self, font_name=Path(name).name, font_file=read_bytes(Path(bpy.path.abspath(name)), fonts.LARGEST)
        )

    def written(self, recipe: Recipe, space: Space) -> Written:
        """In the object's space."""
        font = (
            fonts.font(self.font_name) if self.font_file is None else fonts.parse_font(self.font_file, self.font_name)
        )
        along = None if self.path is None else path_strokes(self.path)
        along = along and replace(along, positions=space.to_local(along.positions))
        return written(self.text, font, self.lettering, recipe, along)


def path_strokes(obj: Blender) -> Strokes:
    """What a curve or a drawing shows now, in the world."""
    if obj.type in CURVE_TYPES:
        parts = [to_strokes(table, Space.of(obj), TOP) for table in [read_curves(obj)] if len(table)]
    else:
        shown = shown_at(obj, context().scene.frame_current) if obj.type == "GREASEPENCIL" else []
        parts = [drawing.strokes(table) for drawing in shown if len(table := read_table(drawing.data))]
    if not parts:
        raise StylizeError(f"{obj.name} has no curve or stroke to follow")
    return Strokes.join(parts)


def upright(place: Sequence[float]) -> Blender:
    """A matrix for text that faces the front view, as Grease Pencil usually does."""
    return Matrix.Translation(place) @ Matrix.Rotation(np.pi / 2, 4, "X")


def words_of(obj: Blender) -> Words:
    block, lettering = recorded(obj, "font"), Lettering(**recorded(obj, "lettering"))
    return Words(
        recorded(obj, "text"), recorded(obj, "font_name"), block and block["content"], lettering, recorded(obj, "path")
    )


def new_text(words: Words, recipe: Recipe, matrix: Blender) -> tuple[Blender, str]:
    """The object, and a note of any characters that are missing."""
    result = words.written(recipe, Space(np.array(matrix, float)))
    strokes = result.strokes()
    obj = new_grease_pencil(" ".join(words.text.split())[:24], kind=TEXT)
    obj.matrix_world = matrix
    show(obj, words, recipe, strokes, result.note)
    return obj, result.note


def rewrite(obj: Blender, words: Words | None = None, recipe: Recipe | None = None) -> str:
    words, recipe = words or words_of(obj), recipe or recipe_of(obj) or Recipe()
    result = words.written(recipe, Space.of(obj))
    show(obj, words, recipe, result.strokes(), result.note)
    return result.note


def show(obj: Blender, words: Words, recipe: Recipe, strokes: Strokes, note: str) -> None:
    font = None if words.font_file is None else shared_block(words.font_file)
    record(
        obj,
        text=words.text,
        font_name=words.font_name,
        font=font,
        lettering=words.lettering.values(),
        path=words.path,
        note=note,
    )
    generated.fill(obj, strokes, recipe)
    if settings := draw_on_of(obj):  # longer words take longer
        add_draw_on(obj, settings)


def to_rig(obj: Blender) -> list[Blender]:
    result = words_of(obj).written(recipe_of(obj) or Recipe(), Space.of(obj))
    keys = rigged(obj, result.gaussians, result.recipe)
    forget(obj, "text", "font_name", "font", "lettering", "path", "note")
    return keys
