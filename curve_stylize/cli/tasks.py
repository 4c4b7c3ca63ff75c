"""Stylizing one file."""

import importlib.util
import re
import sys
import time
from dataclasses import replace
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Ints
from ..colouring import as_column
from ..errors import StylizeError
from ..recipe import Recipe
from ..rules import Rules
from ..scale import Scale
from ..strokes import COLOURING, Strokes
from .batches import Batch, apply_batches
from .work import SVG_SUFFIXES, Outcome, Task

if TYPE_CHECKING:
    from ..formats.svg.document import Document

_ILLUSTRATOR_ESCAPE = re.compile(r"_(?:x([0-9A-F]{2,4})_)?")


def import_blender() -> ModuleType:
    """Return `cli.blender`, which is imported only when needed, so that SVG needs no Blender."""
    if "bpy" not in sys.modules and importlib.util.find_spec("bpy") is None:
        raise StylizeError(
            "This needs Blender. Install the `blender` extra on Python 3.11 or 3.13, or use `blender -c curve_stylize`"
        )
    from . import blender

    return blender


def perform(task: Task, already_open: bool = False) -> Outcome:
    start = time.perf_counter()
    try:
        if task.reads_blend:
            count, notes = import_blender().stylize_file(task, already_open)
        elif task.source.suffix.lower() in SVG_SUFFIXES:
            count, notes = _stylize_svg(task)
        else:
            raise StylizeError("It is neither a .blend nor an .svg file")
    except StylizeError as error:
        return task.outcome("failed", error=str(error))
    except Exception as error:  # one file must not stop the rest
        return task.outcome("failed", error=f"Unexpected {type(error).__name__}: {error}")
    presets, rules = task.instructions.list_used()
    summary: dict[str, Any] = {"strokes": count, "presets": presets, "rules": rules, "notes": notes}
    task.output.guard.note_summary(task.output.path, summary | {"frames": len(task.output.frames)})
    return task.outcome("done", seconds=round(time.perf_counter() - start, 3), **summary)


def _stylize_svg(task: Task) -> tuple[int, list[str]]:
    """Return how many strokes were stylized, and notes for the user."""
    from ..formats.svg.clock import Playback
    from ..formats.svg.dashes import with_dashes
    from ..formats.svg.document import SHAPE, read
    from ..formats.svg.writing import write_svg_text

    document = read(task.source)
    output = task.output
    strokes = document.strokes
    scale = Scale.of(strokes)
    rules = task.instructions.load_rules()
    if rules.timing.get("animate") and not (rules.rules or rules.otherwise):  # the art draws itself as it is
        rules = replace(rules, otherwise=Recipe(ink=False, whole_drawing=False, **rules.timing))
    groups = _group_by_recipe(document, rules)
    batches = [Batch(rows, scale.resolve_size(recipe)) for recipe, rows in groups.items() if recipe]
    # Marks in a shape's own colour take its paint as it is written, which may be a gradient. Only shading needs a tone.
    if all(batch.recipe.fill == "solid" for batch in batches):
        strokes = strokes.with_stroke_data(**{COLOURING: as_column([None] * len(strokes))})
    parts = apply_batches(strokes, batches)
    animation = next((recipe for recipe in groups or [rules.otherwise] if recipe and recipe.animate), None)

    if output.needs_blender:
        # An SVG keeps the shapes that the rules leave alone, but a .blend must be given them.
        as_drawn = scale.resolve_size(Recipe(ink=False, whole_drawing=False))
        plain = apply_batches(strokes, [Batch(groups[None], as_drawn)]) if None in groups else []
        shown = with_dashes(document, _merge(parts + plain, strokes))
        import_blender().import_svg(task.source.stem, document, shown, output, animation)
    if output.format != "blend":
        document.relink(task.source.parent, output.path.parent)
        for batch in batches:  # a shape that was merged into another gets nothing in its place
            document.clear_shapes(np.unique(strokes.stroke_data[SHAPE][batch.rows]))
        timing = Playback(animation) if animation else None
        output.guard.write_text(output.path, write_svg_text(document, _merge(parts, strokes), output.is_plot, timing))

    verb = "Left out" if output.format == "blend" else "Kept as it was"
    notes = document.describe_omissions(verb)
    return sum(len(rows) for recipe, rows in groups.items() if recipe), notes


def _group_by_recipe(document: "Document", rules: Rules) -> dict[Recipe | None, Ints]:
    """Each stroke's index is in exactly one group. Equal recipes share a group, whichever rules chose them."""
    from ..formats.svg.document import SHAPE

    shapes: dict[Recipe | None, list[int]] = {}
    for index, shape in enumerate(document.shapes):
        groups = _add_illustrator_names(shape.names[:-1])
        recipe = rules.choose(
            object=_add_illustrator_names(shape.names[-1:]),
            collection=groups,
            layer=groups,
            material=[shape.paint["stroke"], shape.paint["fill"]],
        )
        shapes.setdefault(recipe, []).append(index)
    shape_of_stroke = document.strokes.stroke_data[SHAPE]
    return {recipe: np.flatnonzero(np.isin(shape_of_stroke, group)) for recipe, group in shapes.items()}


def _add_illustrator_names(ids: tuple[str, ...]) -> list[str]:
    """Illustrator makes an id of a name by writing a space as `_`, and other signs in hex: `_` is `_x5F_`."""
    names = (_ILLUSTRATOR_ESCAPE.sub(_unescape, name) for name in ids if "_" in name)
    return [*ids, *names]


def _unescape(escape: re.Match[str]) -> str:
    hex_code = escape[1]
    return chr(int(hex_code, 16)) if hex_code else " "


def _merge(parts: list[Strokes], whole: Strokes) -> Strokes:
    """With no parts, an empty batch that has the data of the `whole`."""
    return Strokes.merge(parts or [whole.select(np.zeros(len(whole), bool))])
