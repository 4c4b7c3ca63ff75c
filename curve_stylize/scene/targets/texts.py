"""Written text: a Grease Pencil object that remembers its words."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Text, VectorFont
from mathutils import Matrix

from ...arrays import Ints
from ...errors import StylizeError
from ...geometry.planes import TOP
from ...lettering import fonts
from ...lettering.colour import linear_colour
from ...lettering.layout import Lettering, lay_out
from ...lettering.outline_fonts import OutlineFont
from ...lettering.writing import OWN_SHAPES, FittedText, WrittenText, fit_text, motif_size, set_text
from ...recipe import Recipe
from ...settings.groups import DrawOn
from ...strokes import Strokes
from ..compat import context
from ..data.attribute_table import AttributeTable
from ..data.blocks import ensure_shared_block
from ..data.conversion import WORLD, Space, to_strokes
from ..data.drawings import drawings_shown_at
from ..data.fills import bridge_holes
from ..data.following import follow
from ..data.objects import check_writable, new_grease_pencil
from ..data.records import forget, read_record, recipe_of, record
from ..data.splines import CURVE_TYPES, read_curves
from ..data.stand_ins import hide_behind, succeed
from ..data.tables import read_table
from ..effects.draw_on import add_draw_on, check_draw_on, copy_draw_on, remove_draw_on
from ..effects.tubes import remove_tube
from ..effects.upkeep import draw_on_of
from ..schema import TEXT
from . import generated
from .lines import LabelledLines
from .rig_editing import rig_from_strokes
from .text_ink import colour_ink

_LONGEST_NAME = 24  # characters of the text that name its object; more wouldn't fit the outliner


@dataclass(frozen=True)
class Words:
    text: str
    font_name: str = "script"
    font_file: bytes | None = None
    """A font from a file is kept in the .blend"""
    lettering: Lettering = Lettering()  # noqa: RUF009
    path: Object | None = None

    def with_font(self, name: str) -> "Words":
        if name in fonts.FONTS or not Path(name).suffix:
            return replace(self, font_name=name, font_file=None)
        return replace(self, font_name=Path(name).name, font_file=fonts.read_font_file(Path(bpy.path.abspath(name))))

    def with_font_of(self, font: VectorFont) -> "Words":
        """A Text object's, which may be packed."""
        if font.packed_file is None:
            return self.with_font(bpy.path.abspath(font.filepath, library=font.library))
        return replace(self, font_name=bpy.path.basename(font.filepath), font_file=bytes(font.packed_file.data))

    def font(self) -> fonts.AnyFont:
        return (
            fonts.load_font(self.font_name)
            if self.font_file is None
            else fonts.parse_font(self.font_file, self.font_name)
        )

    def fit(self, recipe: Recipe, space: Space) -> FittedText:
        """In the object's space."""
        return fit_text(self.text, self.font(), self.lettering, recipe, self._read_path(space))

    def make_fitter(self, space: Space) -> Callable[[Recipe], WrittenText]:
        """`set_text` in the object's space, with all that it needs from Blender already read."""
        return partial(set_text, self.text, self.font(), self.lettering, along=self._read_path(space))

    def _read_path(self, space: Space) -> Strokes | None:
        along = None if self.path is None else path_strokes(self.path)
        return along and replace(along, positions=space.to_local(along.positions))


@dataclass(frozen=True)
class Writing:
    """Text that is ready to be shown."""

    words: Words
    recipe: Recipe
    table: AttributeTable
    note: str
    """Of any characters that are missing"""


def plan_writing(words: Words, recipe: Recipe, space: Space) -> Writing:
    result = words.make_fitter(space)(recipe)
    lines = LabelledLines.of(result.lines, _labels(words, len(result.lines)))
    lines = lines.asking_for_offsets() if recipe.style else lines
    strokes = result.with_lines(lines.strokes).strokes()
    return Writing(words, recipe, lines.table_of(bridge_holes(strokes), WORLD), result.note)


def _labels(words: Words, total: int) -> Ints:
    """By each line's word and its rank there, so that a word keeps its paint when others are typed around it."""
    font = words.font()

    @cache
    def lines_in(word: str) -> int:
        try:
            return len(lay_out(word, font, words.lettering, 0).lines)
        except StylizeError:  # the font has none of its characters
            return 0

    seen = Counter[str]()
    labels = []
    for word in words.text.split():
        seen[word] += 1
        label = _label(f"{word} {seen[word]}")
        labels += [(label, _label(f"{words.font_name} {lines_in(word)} {rank}")) for rank in range(lines_in(word))]
    if len(labels) != total:  # a line runs from one word into the next
        labels = [(_label(words.text), rank) for rank in range(total)]
    return np.array(labels)


def _label(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) >> 1  # Blender's integers have a sign


def path_strokes(obj: Object) -> Strokes:
    """What a curve or a drawing shows now, in the world."""
    if obj.type in CURVE_TYPES:
        parts = [to_strokes(table, Space.of(obj), TOP) for table in [read_curves(obj)] if len(table)]
    else:
        shown = drawings_shown_at(obj, context().scene.frame_current) if obj.type == "GREASEPENCIL" else []
        parts = [drawing.strokes(table) for drawing in shown if len(table := read_table(drawing.data))]
    if not parts:
        raise StylizeError(f"{obj.name} has no curve or stroke to follow")
    return Strokes.join(parts)


def upright(place: Sequence[float]) -> Matrix:
    """A matrix for text that faces the front view, as Grease Pencil usually does."""
    return Matrix.Translation(place) @ Matrix.Rotation(np.pi / 2, 4, "X")


def words_of(obj: Object) -> Words:
    block = read_record(obj, "font")
    lettering = Lettering(**read_record(obj, "lettering"))
    return Words(
        read_record(obj, "text"),
        read_record(obj, "font_name"),
        block and block["content"],
        lettering,
        read_record(obj, "path"),
    )


def motif_size_of(obj: Object, recipe: Recipe) -> float:
    """It goes by the font's name, since a panel asks at every redraw and the file may be large."""
    name = read_record(obj, "font_name", "script")
    is_outline_font = name not in fonts.FONTS and Path(name).suffix.lower() != ".svg"
    return motif_size(Lettering(**read_record(obj, "lettering", {})).height, recipe, is_outline_font)


def new_text(words: Words, recipe: Recipe, matrix: Matrix, source: Object | None = None) -> tuple[Object, str]:
    """The object, and a note of any characters that are missing. It stands in for the `source`, a Text object."""
    writing = plan_writing(words, recipe, Space(np.array(matrix, float)))
    obj = new_grease_pencil(" ".join(words.text.split())[:_LONGEST_NAME], source, kind=TEXT)
    obj.matrix_world = matrix
    if source:
        follow(obj, source)
        if source.is_editable:
            hide_behind(source, obj)
    show(obj, writing)
    return obj, writing.note


def take_over_draw_on(painted: Object, obj: Object, changes: Mapping[str, Any]) -> None:
    """New text replaces the stand-in that `painted` its Text object on, with that one's place, keys and pen."""
    succeed(painted, obj)
    if changes.get("animate", True):
        copy_draw_on(painted, obj)
    if changes and (settings := draw_on_of(obj)):
        add_draw_on(obj, settings.changed(**changes), keep_keys=True)
    remove_draw_on(painted)
    remove_tube(painted, heir=obj)


def restore_shapes(obj: Object) -> str:
    """Take the hand off text in an outline font. Returns a note of any characters that are missing."""
    words = words_of(obj)
    if not isinstance(words.font(), OutlineFont):
        raise StylizeError("Only a .ttf or .otf font has shapes of its own. Load one first")
    recipe = OWN_SHAPES.changed(**(recipe_of(obj) or Recipe()).values(DrawOn))
    note = rewrite(obj, replace(words, lettering=words.lettering.changed(wander=0.0)), recipe)
    record(obj, preset="")
    return note


def rewrite(obj: Object, words: Words, recipe: Recipe | None = None) -> str:
    """By default in its present recipe. Returns a note of any characters that are missing."""
    check_writable(obj)
    writing = plan_writing(words, recipe or recipe_of(obj) or Recipe(), Space.of(obj))
    settings = draw_on_of(obj)
    if settings:
        check_draw_on(obj)
    show(obj, writing)
    if settings:  # longer words take longer
        add_draw_on(obj, settings)
    return writing.note


def show(obj: Object, writing: Writing) -> None:
    words = writing.words
    table = generated.apply_source_ink(obj, writing.table)
    colour = words.lettering.colour
    if colour and colour != read_record(obj, "lettering", {}).get("colour"):  # otherwise the material is the artist's
        colour_ink(obj, int(table.curve("material_index").max(initial=0)), linear_colour(colour))
    record(
        obj,
        text=words.text,
        font_name=words.font_name,
        font=None if words.font_file is None else _ensure_font_block(obj, words.font_file),
        lettering=words.lettering.values(),
        path=words.path,
        note=writing.note,
    )
    generated.fill(obj, table, writing.recipe)


def _ensure_font_block(obj: Object, content: bytes) -> Text:
    """Its own, if that will do: hashing a large font would slow every keystroke."""
    block = read_record(obj, "font")
    return block if block and block.is_editable and block["content"] == content else ensure_shared_block(content)


def to_rig(obj: Object) -> list[Object]:
    check_writable(obj)
    result = words_of(obj).fit(recipe_of(obj) or Recipe(), Space.of(obj))
    keys = rig_from_strokes(obj, result.rig_gaussians(), result.recipe)
    forget(obj, "text", "font_name", "font", "lettering", "path", "note")
    return keys
