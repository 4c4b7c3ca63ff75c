"""Running many tasks: in workers, and with progress."""

import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from .console import say
from .libraries import Queue
from .screening import Screening
from .tasks import perform
from .work import Outcome, Task


def run(screening: Screening, worker_count: int, open_file: Path | None) -> list[Outcome]:
    """Do the waiting tasks. Every outcome is printed as it comes."""
    total = len(screening.settled) + len(screening.waiting)
    failed = {outcome.input for outcome in screening.settled if outcome.status == "failed"}
    coming = chain(screening.settled, _perform_all(screening.waiting, failed, worker_count, open_file))
    outcomes = []
    for outcome in _show_progress(coming, total) if total > 1 and sys.stderr.isatty() else coming:
        outcomes.append(outcome)
        if outcome.error:
            say(f"{outcome.input}: {outcome.error}", sys.stderr)
        else:
            say(_describe(outcome))
    return outcomes


def _show_progress(outcomes: Iterator[Outcome], total: int) -> Iterator[Outcome]:
    """The bar stands aside while each outcome is printed."""
    from tqdm import tqdm

    for outcome in tqdm(outcomes, total=total, unit="file"):
        with tqdm.external_write_mode():
            yield outcome


def _describe(outcome: Outcome) -> str:
    state: str = outcome.status
    if outcome.status == "done":
        state = f"{outcome.strokes:,} strokes" if outcome.strokes else "written, with 0 strokes restyled"
    headline = f"{outcome.input} -> {', '.join(outcome.outputs)} ({state})"
    return "\n  ".join([headline, *outcome.notes])


def _perform_all(tasks: list[Task], failed: set[str], worker_count: int, open_file: Path | None) -> Iterator[Outcome]:
    """`failed` holds the inputs that were refused beforehand."""
    # Blender itself can't start workers, and one SVG isn't worth one.
    if "bpy" in sys.modules or (len(tasks) == 1 and not tasks[0].needs_blender):
        waiting = Queue(tasks, failed)
        while task := waiting.take():
            outcome = perform(task, already_open=task.source == open_file)
            open_file = None
            waiting.finish(task, outcome.status == "failed")
            yield outcome
    else:
        from .workers import perform_in_workers  # which the extension's zip leaves out

        largest_first = sorted(tasks, key=lambda task: task.source.stat().st_size, reverse=True)
        yield from perform_in_workers(Queue(largest_first, failed), worker_count)
