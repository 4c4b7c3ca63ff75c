"""One function for each subcommand. Each returns the exit code."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from ..errors import StylizeError
from ..formats.presets import preset_text
from ..lettering.fonts import FONTS, font
from ..lettering.writing import fit_text, split_settings
from ..library import Library, learned_recipe, load
from ..rules import LEAVE, parse_rule
from ..strokes import Strokes
from ..style.learning import learn as learning
from . import planning, running
from .guard import FilesInUse, Guard
from .jobs import Job
from .screening import screen
from .tasks import in_blender


def presets(options: Namespace) -> int:
    for name, path in sorted(Library(options.preset_folder).paths().items()):
        try:
            print(f"{name:16}{load(path).description}")
        except StylizeError as error:
            print(f"{name:16}{error}")
    return 0


def demo(options: Namespace) -> int:
    for path in in_blender().demo(options.output, options.overwrite):
        print(f"Wrote {path}")
    return 0


def _settings(options: Namespace) -> dict[str, object]:
    return dict(options.set) | ({"animate": True} if options.animate else {})


def apply(options: Namespace) -> int:
    if not (options.preset or options.rule):
        raise StylizeError("Name a preset with -p, or give rules with --rule")
    if options.report and options.report.suffix.lower() != ".json":
        raise StylizeError(f"A report is a .json file, not {options.report.name}")
    job = Job(
        [parse_rule(rule) for rule in options.rule], options.preset or LEAVE, options.preset_folder, _settings(options)
    )
    tasks = planning.planned(options, job, job.load_rules().animation is not None)
    in_use = FilesInUse(input=[task.source for task in tasks], preset=job.preset_files())
    report_guard = Guard("report", options.overwrite)
    if options.report:
        in_use.check(options.report)
        report_guard.check(options.report)

    screening = screen(tasks, job, in_use, options.dry_run)
    outcomes = {outcome.input: outcome for outcome in running.run(screening, options.jobs, options.open_file)}
    if options.report:
        entries = [asdict(outcomes[str(task.source)]) for task in tasks]
        report_guard.write_text(options.report, json.dumps({"files": entries}, indent=2) + "\n")
    failed = sum(outcome.status == "failed" for outcome in outcomes.values())
    if not failed:
        return 0
    print(f"curve-stylize: {failed} of {len(tasks)} files failed", file=sys.stderr)
    return 2 if screening.refused == len(tasks) else 1


def write(options: Namespace) -> int:
    library = Library(options.preset_folder)
    lettering, recipe = split_settings(library.recipe(options.preset), _settings(options))
    output = planning.output_for(options, Path("text.svg"), recipe.animate)
    font_files = [] if options.font in FONTS else [Path(options.font)]
    FilesInUse(font=font_files, preset=[library.path(options.preset)]).check(*output.paths)
    output.guard.check(*output.paths)

    result = fit_text(options.text, font(options.font), lettering, recipe)
    if output.format != "blend":
        from ..formats.svg.pages import page
        from ..formats.svg.smil import Timing
        from ..formats.svg.writing import redrawn_text

        document = page(result.strokes())
        timing = Timing(recipe) if recipe.animate else None
        output.guard.write_text(output.path, redrawn_text(document, document.strokes, output.centre_lines, timing))
    if output.needs_blender:
        in_blender().write(options.text, options.font, lettering, recipe, output)
    print(f"Wrote {', '.join(map(str, output.paths))}")
    if result.note:
        print(f"curve-stylize: {result.note}", file=sys.stderr)
    return 0


def learn(options: Namespace) -> int:
    if options.output.suffix.lower() != ".json":
        raise StylizeError(f"A preset is a .json file, not {options.output.name}")
    guide_files = [options.guides] if options.guides else []
    FilesInUse(input=[*options.examples, *guide_files]).check(options.output)
    guard = Guard("preset", options.overwrite)
    guard.check(options.output)

    examples = Strokes.join([_strokes_in(path) for path in options.examples])
    style = learning.learn(
        examples, options.guides and _strokes_in(options.guides), absolute=options.absolute, reading=options.reading
    )
    guard.write_text(options.output, preset_text(learned_recipe(style)))
    print(f"Wrote {options.output}")
    return 0


def _strokes_in(path: Path) -> Strokes:
    from ..formats.svg import document

    try:
        return in_blender().strokes_in(path) if path.suffix.lower() == ".blend" else document.read(path).strokes
    except StylizeError as error:
        raise StylizeError(f"{path}: {error}") from error
