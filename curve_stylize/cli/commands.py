"""One function for each subcommand. Each returns the exit code."""

import json
import warnings
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from .. import __version__
from ..errors import StylizeError
from ..formats.presets import preset_text
from ..library import Library, learned_recipe, load
from ..rules import LEAVE, Rule, describe_unmatched, parse_rule
from ..settings.groups import DrawOn
from ..settings.refusal import require_hand
from ..strokes import Strokes
from . import planning, running
from .console import complain, say
from .guard import FilesInUse, Guard
from .refusals import check_settings
from .screening import screen
from .tasks import import_blender
from .work import Instructions, Outcome, Output, Task


def presets(options: Namespace) -> int:
    for name, path in sorted(Library(options.preset_folder).paths().items()):
        try:
            say(f"{name:16}{load(path).description}")
        except StylizeError as error:
            say(f"{name:16}{error}")
    return 0


def demo(options: Namespace) -> int:
    say("Starting Blender")
    import_blender()
    from .demo import make_demo

    for path in make_demo(options.output, options.overwrite):
        say(f"Wrote {path}")
    say("Open the .blend, go to its first frame, and press Space to play it")
    return 0


def _explicit_settings(options: Namespace) -> dict[str, object]:
    return dict(options.set) | ({"animate": True} if options.animate else {})


def apply(options: Namespace) -> int:
    only_animates = options.animate and all(Path(name).suffix.lower() == ".svg" for name in options.inputs)
    if not (options.preset or options.rule or only_animates):
        raise StylizeError("Name a preset with -p, or give rules with --rule")
    if options.report and options.report.suffix.lower() != ".json":
        raise StylizeError(f"A report is a .json file, not {options.report.name}")
    rules = [parse_rule(rule) for rule in options.rule]
    settings = _explicit_settings(options)
    instructions = Instructions(rules, options.preset or LEAVE, options.preset_folder, settings)
    is_animated = only_animates or instructions.load_rules().animation is not None
    tasks = planning.plan_tasks(options, instructions, is_animated)
    has_scene = any(task.reads_blend for task in tasks)
    check_settings(settings, [task.output for task in tasks], is_animated=is_animated, has_scene=has_scene)

    in_use = FilesInUse(input=[task.source for task in tasks], preset=instructions.preset_files())
    report_guard = Guard("report", options.overwrite)
    if options.report:
        in_use.check(options.report)
        report_guard.check(options.report)

    screening = screen(tasks, in_use, options.dry_run)
    outcomes = {outcome.input: outcome for outcome in running.run(screening, options.jobs, options.open_file)}
    notes = _note_unmatched(rules, tasks, list(outcomes.values()))
    for note in notes:
        complain(note)
    if options.report:
        entries = [asdict(outcomes[str(task.source)]) for task in tasks]
        report = {"version": __version__, "notes": notes, "files": entries}
        report_guard.write_text(options.report, json.dumps(report, indent=2) + "\n")
    failed = [outcome for outcome in outcomes.values() if outcome.status == "failed"]
    if not failed:
        return 0
    complain(f"{len(failed)} of {len(tasks)} files failed")
    return 2 if screening.refused == len(tasks) else 1


def _note_unmatched(rules: list[Rule], tasks: list[Task], outcomes: list[Outcome]) -> list[str]:
    """A dry run opens no file, and so can speak only for the rules on file names."""
    if any(outcome.status == "planned" for outcome in outcomes):
        return describe_unmatched(rules, {str(rule) for task in tasks for rule in task.instructions.rules})
    return describe_unmatched(rules, {rule for outcome in outcomes for rule in outcome.rules})


def write(options: Namespace) -> int:
    from ..lettering.fonts import FONTS, load_font
    from ..lettering.typed import DEFAULT_WRITING_PRESET
    from ..lettering.writing import choose_look, set_text

    library = Library(options.preset_folder)
    settings = _explicit_settings(options)
    font = load_font(options.font)
    preset = DEFAULT_WRITING_PRESET if options.preset is None else options.preset
    given = None if options.preset is None else library.recipe(preset)
    lettering, recipe = choose_look(font, given, lambda: library.recipe(preset), settings)
    output = planning.plan_output(options, Path("text.svg"), recipe.animate)
    require_hand(settings)
    check_settings(settings, [output], is_animated=recipe.animate, has_scene=False)

    font_files = [] if options.font in FONTS else [Path(options.font)]
    FilesInUse(font=font_files, preset=library.files(preset)).check(*output.files)
    output.check()

    written = set_text(options.text, font, lettering, recipe)
    if output.format != "blend":
        _write_page(written.strokes(), recipe, output, lettering.colour)
    if output.needs_blender:
        import_blender().write_text(options.text, options.font, lettering, recipe, output)
    say(f"Wrote {', '.join(map(str, output.paths))}")
    if written.note:
        complain(written.note)
    return 0


def _write_page(strokes: Strokes, draw_on: DrawOn, output: Output, colour: str) -> None:
    from ..formats.svg.clock import Playback
    from ..formats.svg.colours import parse_colour
    from ..formats.svg.pages import Paint, make_page
    from ..formats.svg.writing import write_svg_text

    document = make_page(strokes, [Paint(stroke=parse_colour(colour or "black"))])
    timing = Playback(draw_on) if draw_on.animate else None
    output.guard.write_text(output.path, write_svg_text(document, document.strokes, output.is_plot, timing))


def learn(options: Namespace) -> int:
    from .. import api

    if options.output.suffix.lower() != ".json":
        raise StylizeError(f"A preset is a .json file, not {options.output.name}")
    guide_files = [options.guides] if options.guides else []
    FilesInUse(input=[*options.examples, *guide_files]).check(options.output)
    guard = Guard("preset", options.overwrite)
    guard.check(options.output)

    examples = Strokes.join_drawings([_read_strokes(path) for path in options.examples])
    guides = _read_strokes(options.guides) if options.guides else None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        style = api.learn(examples, guides, absolute=options.absolute, reading=options.reading, seen_as=options.seen_as)
    for warning in caught:
        complain(str(warning.message))
    guard.write_text(options.output, preset_text(learned_recipe(style)))
    say(f"Wrote {options.output}")
    return 0


def _read_strokes(path: Path) -> Strokes:
    from ..formats.svg import document

    try:
        return import_blender().read_strokes(path) if path.suffix.lower() == ".blend" else document.read(path).strokes
    except StylizeError as error:
        raise StylizeError(f"{path}: {error}") from error
