"""Edit Examples: an object that shows a style's examples, and remembers the preset that they came from."""

from collections.abc import Iterable
from dataclasses import dataclass

from bpy.types import Object

from ...errors import StylizeError
from ...formats.migrations import Stored
from ...formats.presets import parse_preset, preset_text
from ...library import Library, Preset, bundled_name, bundled_style
from ...recipe import Recipe
from ...strokes import Strokes
from ...style.examples import Style
from ...style.learning.editing import DRAWN_MOTIF, draw_examples
from ...style.learning.relearning import is_upright, relearn
from ..compat import blend, context
from ..data.drawings import drawings_shown_at
from ..data.objects import grease_pencil_of
from ..data.records import read_record, record
from ..data.tables import read_table
from ..journal import assign
from ..targets.generated import new_drawing
from .picking import GUIDES, pick_strokes, require_strokes

_GUIDE_OPACITY = 0.3  # chosen by eye: faint enough to tell a guide from its example


def add_examples(name: str, preset: Preset) -> Object:
    style = preset.recipe.style
    if style is None and preset.recipe.fill_style:
        raise StylizeError("A learned fill has no examples to edit. Change the patch that you drew, and learn it again")
    if style is None:
        raise StylizeError("This preset has no pattern, and so no examples to edit. Choose a look with a pattern")
    examples, guides = draw_examples(style, DRAWN_MOTIF)
    obj = new_drawing(f"{name} Examples", {"Guides": guides, "Examples": examples})
    assign(grease_pencil_of(obj).layers["Guides"], opacity=_GUIDE_OPACITY)
    assign(obj, location=context().scene.cursor.location)
    record(obj, examples_of=name, examples_preset=_to_stored_text(preset.recipe, preset.description))
    return obj


def _to_stored_text(recipe: Recipe, description: str) -> str:
    """The object holds the whole preset, since the library's may be replaced or deleted, or be on another machine."""
    return preset_text(recipe, description, bundled_name(recipe.style) if recipe.style else None)


def follow_rename(name: str, new_name: str) -> None:
    """Keep the examples of a preset that has been renamed pointing at it."""
    for obj in blend().objects:
        if obj.is_editable and read_record(obj, "examples_of") == name:
            record(obj, examples_of=new_name)


@dataclass(frozen=True)
class EditedExamples:
    """An object from Edit Examples, with what is needed to learn its style again."""

    obj: Object
    name: str
    """Of the preset that they are for"""
    recipe: Recipe
    """That preset's latest settings"""
    description: str
    drawn_from: Style
    """The style as it was when its examples were put in the scene, which is what their points refer to"""

    @property
    def options(self) -> Stored:
        """For Learn Style: those that were used last time, or else the style's own."""
        style = self.drawn_from
        own = {"reading": style.reading, "absolute": is_upright(style), "upward": style.upward}
        return {**own, **read_record(self.obj, "learned_as", {})}

    def learn_again(self, selection: Iterable[Object], *, reading: str, absolute: bool, upward: bool) -> Recipe:
        """Any other selected objects are further examples."""
        others = [obj for obj in selection if obj != self.obj]
        examples = require_strokes(self._read_strokes(others, guides=False))
        guides = self._read_strokes(others, guides=True)
        # A combined style may be upright in part, which is kept unless the option is changed.
        is_as_before = absolute == is_upright(self.drawn_from) and reading == self.drawn_from.reading
        new_absolute = None if is_as_before else absolute
        style = relearn(self.drawn_from, examples, guides, reading=reading, absolute=new_absolute)
        return self.recipe.changed(style=style.changed(upward=upward))

    def remember(self, name: str, options: Stored) -> None:
        """So that the next round of edits goes to the preset that this one made."""
        if self.obj.is_editable:
            text = _to_stored_text(self.recipe.changed(style=self.drawn_from), self.description)
            record(self.obj, examples_of=name, examples_preset=text, learned_as=options)

    def _read_strokes(self, others: list[Object], guides: bool) -> Strokes | None:
        """All that is visible, in any mode: what the last edit left selected is not the whole style."""
        parts = []
        for drawing in drawings_shown_at(self.obj, context().scene.frame_current):
            is_guide = drawing.layer.name.casefold().startswith(GUIDES)
            if is_guide == guides and len(table := read_table(drawing.data)):
                parts.append(drawing.coloured_strokes(table))
        if added := pick_strokes(others, guides=guides):
            parts.append(added)
        return Strokes.join_drawings(parts) if parts else None


def find_edited(obj: Object, library: Library) -> EditedExamples | None:
    """None for an object that didn't come from Edit Examples, or whose style is no longer known."""
    name = read_record(obj, "examples_of")
    if not name or obj.type != "GREASEPENCIL":
        return None
    saved = library.find(name)
    text = read_record(obj, "examples_preset")  # the first release stored only the name
    source = Preset(*parse_preset(text, bundled_style)) if text else saved
    if source is None or source.recipe.style is None:
        return None
    latest = saved if saved and library.is_own(name) else source
    return EditedExamples(obj, name, latest.recipe, latest.description, source.recipe.style)
