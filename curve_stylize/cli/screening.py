"""Before any work: which tasks are refused, which are up to date, and which are left to do."""

import hashlib
import json
import os
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ..errors import StylizeError
from ..formats.files import file_digest
from ..formats.presets import preset_text
from ..rules import Rules
from .guard import FilesInUse, RefusedError, identity
from .jobs import Job, Outcome, Task
from .old_journal import OldJournal
from .receipts import Receipt, read_receipt, write_receipt


@dataclass
class Screening:
    waiting: list[Task] = field(default_factory=list)
    settled: list[Outcome] = field(default_factory=list)
    refused: int = 0


def screen(tasks: list[Task], job: Job, in_use: FilesInUse, folder: Path, dry_run: bool) -> Screening:
    rules = job.load_rules()
    look = _look_digest(job, rules)
    old_journal = OldJournal(folder, rules)
    screening = Screening()
    for planned in tasks:
        try:
            task = _with_origin(planned, look)
            _check_inputs_are_kept(task, in_use)
            if _is_up_to_date(task, old_journal, dry_run):
                screening.settled.append(task.outcome("up to date"))
            elif dry_run:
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
    in_use.check(*(path for path in task.output.paths if path != guard.in_place))


def _is_up_to_date(task: Task, old_journal: OldJournal, dry_run: bool) -> bool:
    """Raises if it is not, and an output may not be replaced."""
    guard, outputs = task.output.guard, task.output.paths
    if all(read_receipt(path) == guard.receipt_for(path) for path in outputs):
        return True
    if not old_journal.has(task):
        guard.check(*outputs)
        return False
    # The first release's outputs are made again, unless that would stylize a result a second time.
    if not dry_run:
        for path in outputs:
            write_receipt(path, path, guard.receipt_for(path) if guard.in_place else Receipt(guard.kind))
    return guard.in_place is not None


def _with_origin(task: Task, look: str) -> Task:
    """The task, with a guard that knows what its outputs are made from."""
    if not task.source.is_file():
        raise StylizeError("There is no such file")
    output = task.output
    ingredients = [look, output.format]
    if identity(output.path) == identity(task.source):
        guard = replace(output.guard, in_place=output.path)
    else:
        guard = output.guard
        ingredients += [file_digest(task.source), _way_to_source(task), _program_digest()]
    guard = replace(guard, made_from=_digest(ingredients))
    return replace(task, output=replace(output, guard=guard))


def _way_to_source(task: Task) -> str:
    """An output's relative links go this way."""
    try:
        return os.path.relpath(task.source.resolve(), task.output.path.parent.resolve())
    except ValueError:  # it is on another drive
        return str(task.source.resolve())


def _look_digest(job: Job, rules: Rules) -> str:
    listed = [*rules.rules, ("", "", rules.otherwise)]
    recipes = [(kind, pattern, recipe and preset_text(recipe)) for kind, pattern, recipe in listed]
    # A setting that is given outranks a file's own timing, even at the preset's value.
    return _digest([recipes, sorted(job.settings)])


@cache
def _program_digest() -> str:
    """No output is up to date after an upgrade."""
    return _digest([file_digest(path) for path in sorted(Path(__file__).parents[1].rglob("*.py"))])


def _digest(values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()
