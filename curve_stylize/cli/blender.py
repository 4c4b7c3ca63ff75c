"""The parts of the commands that run in Blender."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import StylizeError
from ..lettering.layout import Lettering
from ..recipe import Recipe
from ..rules import Rules
from ..scene.compat import blend, context
from ..scene.effects import draw_on
from ..scene.schema import RIG, TEXT
from ..scene.targets import texts
from ..scene.tools import blend_files, libraries, omissions
from ..scene.tools.batch import Production, batch
from ..scene.tools.picking import pick_strokes, require_strokes
from ..scene.tools.rendering import render
from ..scene.tools.staging import Stage
from ..scene.transaction import Transaction, describe_counts
from ..settings.groups import DrawOn
from ..strokes import Strokes
from .blender_log import holding_log
from .receipts import read_receipt
from .work import Instructions, Output, Task

if TYPE_CHECKING:
    from ..formats.svg.document import Document

_HELD_FRAMES = 24  # for which a finished drawing stays in view


def stylize_file(task: Task, already_open: bool) -> tuple[int, list[str]]:
    """Return how many strokes were stylized, and notes for the user."""
    with tempfile.TemporaryDirectory() as scratch:
        copies = _stylized_libraries(task, Path(scratch).resolve())
        is_open = already_open and all(library.output.format == "blend" for library in task.libraries)
        notes = [] if is_open else _open_file(task.source)
        copies = libraries.link_copies(copies)
        notes += [f"Shows the stylized copy of {library.name}" for library in copies]
        rules = task.instructions.load_rules()
        if task.output.format == "blend":
            transaction = _stylize_scenes(task, rules, copies)
        else:
            # With no new draw-ons, so that those which the SVG finds are the artist's.
            transaction = _stylize_scenes(task, task.instructions.load_rules(animate=False), copies)
            notes += _write_page(task.instructions, rules.animation, task.output)
            if task.output.render and rules.animation:
                _stylize_scenes(task, rules, copies)
        write_outputs(task.output)
        omissions.name_blocked_drivers(transaction)  # with those that only a render evaluates
    return transaction.done["stroke"] + transaction.unchanged, notes + _describe(transaction)


def _open_file(path: Path) -> list[str]:
    with holding_log():
        return blend_files.open_file(path)


def _stylized_libraries(task: Task, scratch: Path) -> dict[Path, Path]:
    """The copy of each, by real paths. A run that writes only SVG has none, so they are made in `scratch`."""
    copies: dict[Path, Path] = {}
    for index, library in enumerate(task.libraries):
        if library.output.format == "blend":
            copy = library.output.path.resolve()
        else:
            copy = scratch / str(index) / library.source.name
            copy.parent.mkdir()
            try:
                _open_file(library.source)
                _stylize_scenes(library, library.instructions.load_rules(), libraries.link_copies(copies))
                blend_files.save_copy(copy)
            except StylizeError:  # what stays plain is named with the shot
                continue
        copies[library.source.resolve()] = copy
    return copies


def _stylize_scenes(task: Task, rules: Rules, copies: dict[Path, Path]) -> Transaction:
    transaction = Transaction()
    rendered = frozenset(obj for scene in blend_files.each_scene() for obj in Stage.of(scene))
    production = Production(libraries.lent_stage(task.lent), rendered, frozenset(copies.values()))
    if _is_one_picture(task):
        frame = blend_files.finished_frame()
        production = replace(production, frames=range(frame, frame + 1))
    in_scenes = {obj for scene in blend().scenes for obj in scene.objects}
    # As in a library of assets. Those that nothing shows are named.
    unplaced = [obj for obj in blend().objects if obj not in in_scenes and obj.users and not obj.library]
    for scene in blend_files.each_scene():
        objects = [*scene.objects, *Stage.of(scene), *production.lent, *unplaced]
        transaction.run(batch(objects, rules, transaction, production=production))
    return transaction


def _is_one_picture(task: Task) -> bool:
    return task.output.format != "blend" and task.output.render is None


def _describe(transaction: Transaction) -> list[str]:
    """All that the number of strokes doesn't tell."""
    done = transaction.done
    notes = [f"Stylized {describe_counts(done[kind], kind)}" for kind in (TEXT, RIG) if done[kind]]
    if transaction.unchanged:
        same = f"{describe_counts(transaction.unchanged, 'stroke')} stayed the same"
        notes.append(same if done["stroke"] else f"It already had this look: {same}")
    return notes + [f"Skipped: {phrase}" for phrase in transaction.describe_skipped()] + transaction.notes


def _write_page(instructions: Instructions, animation: DrawOn | None, output: Output) -> list[str]:
    """Return notes on what the page can't show."""
    from ..scene.tools.svg_export import export_page

    blend_files.show_finished()
    with holding_log():
        page = export_page(output.is_plot, animation, instructions.settings)
    output.guard.write_text(output.path, page.make_text())
    return page.notes


def write_outputs(output: Output) -> None:
    """Save the open file and render it, as asked. The render comes last, since it changes the file."""
    if output.format == "blend":
        with holding_log():
            blend_files.save_copy(output.path, output.guard.replacing)
    if output.render:
        with holding_log() as show_progress:
            written = render(output.render, output.render_options, output.guard.replacing, show_progress)
        for frame in set(output.frames) - set(written):
            if read_receipt(frame):  # left from a longer sequence, it would play as a part of this one
                frame.unlink()


def _finish_new(output: Output) -> None:
    """For a file that the command made from nothing, and so has no frame range or camera of the artist's."""
    if end := blend_files.last_frame():
        context().scene.frame_end = end + _HELD_FRAMES
    blend_files.show_finished()
    blend_files.frame_drawing()
    write_outputs(output)


def import_svg(name: str, document: "Document", strokes: Strokes, output: Output, animation: DrawOn | None) -> None:
    from ..scene.tools.svg import add_drawing

    blend_files.new_file()
    obj = add_drawing(name, document, strokes)
    if animation:
        draw_on.add_draw_on(obj, animation)
    _finish_new(output)


def write_text(text: str, font: str, lettering: Lettering, recipe: Recipe, output: Output) -> None:
    blend_files.new_file()
    obj, _ = texts.new_text(texts.Words(text, lettering=lettering).with_font(font), recipe, texts.upright((0, 0, 0)))
    if recipe.animate:
        draw_on.add_draw_on(obj, recipe)
    _finish_new(output)


def read_strokes(path: Path) -> Strokes:
    _open_file(path)
    return require_strokes(pick_strokes([obj for obj in context().scene.objects if obj.visible_get()]))
