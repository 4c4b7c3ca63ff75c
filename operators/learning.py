"""Learn Style, and its dialog."""

from dataclasses import replace

from bpy.props import EnumProperty, IntProperty
from bpy.types import Event, Operator

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.library import learned_recipe
from ..curve_stylize.proposals import Proposals
from ..curve_stylize.scene.compat import Context
from ..curve_stylize.scene.tools import examples
from ..curve_stylize.scene.tools.picking import pick_strokes, require_strokes
from ..curve_stylize.strokes import Strokes
from ..curve_stylize.style.examples import SEEN_AS, Example, Style
from ..curve_stylize.style.learning.learn import learn
from ..curve_stylize.style.learning.learners import LEARNERS
from ..curve_stylize.style.learning.recent import MOST_RECENT, count_recent, take_last
from . import gallery, learning_preview, state
from .base import chosen_objects, has_strokes
from .learning_preview import Lesson
from .presets import Named
from .properties import property_for

_LIKELIEST = "auto"
_MOST_RESULTS = 5000  # of the last strokes, whose originals are read in Draw Mode; a look may make many of each


def _edited_examples(context: Context) -> examples.EditedExamples | None:
    """If an object from Edit Examples is being worked on."""
    active_first = sorted(chosen_objects(context), key=lambda obj: obj != context.object)
    found = (examples.find_edited(obj, gallery.library()) for obj in active_first)
    edited = next((entry for entry in found if entry), None)
    holder = state.owner(context)
    if edited and state.preset_name(holder) == edited.name:  # the panel has its very latest settings
        return replace(edited, recipe=state.recipe_for(holder))
    return edited


def _is_drawing(context: Context) -> bool:
    return bool(context.mode == "PAINT_GREASE_PENCIL")


class CURVE_STYLIZE_OT_learn_style(Named, Operator):
    """Make a look of your own from the selected strokes, or in Draw Mode from the last ones that you drew"""

    bl_idname = "curve_stylize.learn_style"
    bl_label = "Learn Style"
    reading: property_for(Style.declared()["reading"], options={"SKIP_SAVE"})
    absolute: property_for(Example.declared()["absolute"], options={"SKIP_SAVE"})
    upward: property_for(Style.declared()["upward"], options={"SKIP_SAVE"})
    seen_as: EnumProperty(
        name="See It As",
        description="How to split your strokes into a repeating pattern",
        items=[
            (_LIKELIEST, "Likeliest", "Choose the way that fits the strokes best"),
            *((name, name.title(), tooltip) for name, tooltip in SEEN_AS.items()),
        ],
        options={"SKIP_SAVE"},
    )
    last: IntProperty(
        name="Last Strokes",
        description="In Draw Mode, how many of the last strokes to learn from. At 0, those that belong together",
        min=0,
        soft_max=MOST_RECENT,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return has_strokes(cls, context)

    def suggestion(self, context: Context) -> str:
        library = gallery.library()
        edited = _edited_examples(context)
        if edited is None:
            return library.free_name("My Style")
        return edited.name if library.is_own(edited.name) else library.free_name(edited.name)

    def invoke(self, context: Context, _event: Event) -> set[str]:
        learning_preview.forget()
        try:
            edited = _edited_examples(context)
            self._take_options(edited)
            if edited is None and _is_drawing(context):
                self.last = len(self._pick_examples(context))
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.name = self.chosen_name(context)
        self._is_relearning = edited is not None
        return set(context.window_manager.invoke_props_dialog(self, width=learning_preview.WIDTH))

    def check(self, _context: Context) -> bool:
        """The picture follows every option."""
        return True

    def draw(self, context: Context) -> None:
        options = self.reading, self.absolute, self.upward, self.seen_as, self.last
        lesson = learning_preview.recall(options, lambda: self._study(context, with_choices=True))
        self.layout.prop(self, "name")
        learning_preview.draw_lesson(self.layout, self, lesson)
        column = self.layout.column()
        column.use_property_split = True
        column.prop(self, "reading")
        if not getattr(self, "_is_relearning", False):
            row = column.row()
            row.active = self.reading == "pattern"
            row.prop(self, "seen_as")
            if _is_drawing(context):
                column.prop(self, "last")
        column.prop(self, "absolute")
        column.prop(self, "upward")

    def _take_options(self, edited: examples.EditedExamples | None) -> None:
        """An option that isn't given is the edited style's own."""
        for name, value in edited.options.items() if edited else ():
            if not self.properties.is_property_set(name):
                setattr(self, name, value)

    def _pick_examples(self, context: Context) -> Strokes:
        objects = chosen_objects(context)
        if not _is_drawing(context):
            if self.last:
                raise StylizeError("Last Strokes is for Draw Mode. In other modes, select the strokes")
            return require_strokes(pick_strokes(objects))
        drawn = require_strokes(pick_strokes(objects, originals=True, last=_MOST_RESULTS))
        if self.last or self.reading != "pattern":
            return take_last(drawn, self.last or 1)
        return take_last(drawn, count_recent(take_last(drawn, MOST_RECENT)))

    def _study(self, context: Context, with_choices: bool = False) -> Lesson:
        objects = chosen_objects(context)
        if edited := _edited_examples(context):
            recipe = edited.learn_again(objects, reading=self.reading, absolute=self.absolute, upward=self.upward)
            return Lesson(recipe.style)
        if self.absolute and not LEARNERS[self.reading].can_be_upright:
            raise StylizeError(f"Only a pattern can be upright. Switch that off to learn the {self.reading}")
        strokes, guides = self._pick_examples(context), pick_strokes(objects, guides=True)
        seen_as = None if self.seen_as == _LIKELIEST else self.seen_as
        if self.reading != "pattern":
            if seen_as:
                raise StylizeError(f"See It As is for a pattern. Set it to Likeliest to learn the {self.reading}")
            return Lesson(learn(strokes, guides, reading=self.reading).changed(upward=self.upward))

        proposals = Proposals(strokes, guides, self.absolute)
        contenders = proposals.contenders if with_choices else []
        choices = {own.seen_as: own.style for own in contenders} if len(contenders) > 1 else {}
        try:
            chosen = proposals.choose(seen_as)
            style = chosen.style.changed(upward=self.upward)
        except StylizeError as error:
            if not with_choices:
                raise
            return Lesson(warning=str(error), choices=choices)
        return Lesson(style, chosen.seen_as, chosen.summary, chosen.warning, choices)

    def run(self, context: Context) -> str | None:
        objects = chosen_objects(context)
        edited = _edited_examples(context)
        self._take_options(edited)
        if edited is None:
            lesson = self._study(context)
            assert lesson.style
            message = self.keep(context, learned_recipe(lesson.style))
            if lesson.warning:
                self.report({"WARNING"}, f"{message}. {lesson.warning}")
                return None
            return f"{message}, learned as {lesson.summary}" if lesson.summary else message

        if self.seen_as != _LIKELIEST:
            raise StylizeError("See It As is for a new style. Edited examples are seen as they were before")
        name = self.chosen_name(context)
        options = {"reading": self.reading, "absolute": self.absolute, "upward": self.upward}
        recipe = edited.learn_again(objects, **options)
        message = self.keep(context, recipe, edited.description, overwrite=name == edited.name)
        edited.remember(name, options)
        return message
