"""Before any work: which tasks are refused, which are up to date, and which are left to do."""

import hashlib
import json
import os
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import StylizeError
from ..formats.files import file_digest
from ..formats.presets import preset_text
from ..renders import RenderOptions
from ..rules import Rule
from .guard import FilesInUse, RefusedError, identity
from .receipts import read_receipt
from .work import Instructions, Outcome, Task


@dataclass
class Screening:
    waiting: list[Task] = field(default_factory=list)
    settled: list[Outcome] = field(default_factory=list)
    refused: int = 0


def screen(tasks: list[Task], in_use: FilesInUse, dry_run: bool) -> Screening:
    looks: dict[tuple[Rule, ...], str] = {}
    screening = Screening()
    for planned in tasks:
        try:
            if (rules := tuple(planned.instructions.rules)) not in looks:
                looks[rules] = _look_digest(planned.instructions)
            task = _with_origin(planned, looks[rules])
            _check_inputs_are_kept(task, in_use)
            if _is_up_to_date(task):
                screening.settled.append(task.outcome("up to date", **_read_summary(task)))
                continue
            task.output.check()
            if dry_run:
                screening.settled.append(task.outcome("planned"))
            else:
                screening.waiting.append(task)
        except (StylizeError, OSError) as error:
            screening.settled.append(planned.outcome("failed", error=str(error)))
            if isinstance(error, RefusedError):
                screening.refused += 1
    return screening


def _check_inputs_are_kept(task: Task, in_use: FilesInUse) -> None:
    guard = task.output.guard
    if guard.in_place and not guard.overwrite:
        raise RefusedError(f"The output would replace the input {task.source}. Choose another, or add --overwrite")
    in_use.check(*(path for path in task.output.files if path != guard.in_place))


def _is_up_to_date(task: Task) -> bool:
    output = task.output
    if output.render_options.kind == "frames":  # some may have been deleted, or never written
        receipt = read_receipt(output.path)
        if receipt is None or receipt.summary.get("frames") != len(output.frames):
            return False
    return all(read_receipt(path) == output.guard.receipt_for(path) for path in output.files)


def _read_summary(task: Task) -> dict[str, Any]:
    receipt = read_receipt(task.output.path)
    summary = receipt.summary if receipt else {}
    return {name: summary[name] for name in ("strokes", "presets", "rules", "notes") if name in summary}


def _with_origin(task: Task, look: str) -> Task:
    """The task, with a guard that knows what its outputs are made from."""
    if not task.source.is_file():
        raise StylizeError("There is no such file")
    output = task.output
    ingredients = [look, output.format]
    if output.render and output.render_options != RenderOptions(output.render_options.kind):
        ingredients.append(repr(output.render_options))
    if identity(output.path) == identity(task.source):
        guard = replace(output.guard, in_place=output.path)
    else:
        guard = output.guard
        ingredients += [file_digest(task.source), _way_to_source(task), _program_digest()]
    guard = replace(guard, made_from=_digest([*ingredients, *_describe_links(task)]))
    return replace(task, output=replace(output, guard=guard))


def _describe_links(task: Task) -> list[object]:
    """A shot is stale when its library is, and a library when other files take more from it."""
    origins = [_with_origin(library, _look_digest(library.instructions)) for library in task.libraries]
    return [*task.lent, *(library.output.guard.made_from for library in origins)]


def _way_to_source(task: Task) -> str:
    """An output's relative links go this way."""
    try:
        return os.path.relpath(task.source.resolve(), task.output.path.parent.resolve())
    except ValueError:  # it is on another drive
        return str(task.source.resolve())


def _look_digest(instructions: Instructions) -> str:
    rules = instructions.load_rules()
    listed = [*rules.rules, (instructions.preset, rules.otherwise)]
    recipes = [(str(rule), recipe and preset_text(recipe)) for rule, recipe in listed]
    # A setting that is given outranks a file's own timing, even at the preset's value.
    return _digest([recipes, sorted(instructions.settings)])


@cache
def _program_digest() -> str:
    """No output is up to date after an upgrade."""
    package = Path(__file__).parents[1]
    files = sorted([*package.rglob("*.py"), *package.glob("drawing/**/*.json")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _digest(values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()
