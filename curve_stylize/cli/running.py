"""Running many tasks: in workers, and with progress."""

import multiprocessing
import sys
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import chain
from pathlib import Path

from .jobs import Outcome, Task
from .screening import Screening
from .tasks import perform
from .worker import prepare, single_threaded_children


def run(screening: Screening, jobs: int, open_file: Path | None) -> list[Outcome]:
    """Do the waiting tasks. Every outcome is printed as it comes."""
    from tqdm import tqdm

    total = len(screening.settled) + len(screening.waiting)
    coming = chain(screening.settled, _perform_all(screening.waiting, jobs, open_file))
    outcomes = []
    for outcome in tqdm(coming, total=total, unit="file", disable=None if total > 1 else True):
        outcomes.append(outcome)
        if outcome.error:
            tqdm.write(f"{outcome.input}: {outcome.error}", sys.stderr)
        else:
            state = f"{outcome.strokes:,} strokes" if outcome.status == "done" else outcome.status
            tqdm.write("\n  ".join([f"{outcome.input} -> {', '.join(outcome.outputs)} ({state})", *outcome.notes]))
    return outcomes


def _perform_all(tasks: list[Task], jobs: int, open_file: Path | None) -> Iterator[Outcome]:
    # Blender itself can't start workers, and one SVG isn't worth one.
    if "bpy" in sys.modules or (len(tasks) == 1 and not tasks[0].needs_blender):
        for task in tasks:
            yield perform(task, already_open=task is tasks[0] and task.source == open_file)
    else:
        yield from _in_workers(tasks, jobs)


def _in_workers(tasks: list[Task], jobs: int) -> Iterator[Outcome]:
    """Each worker is a pool of its own, so that a crash costs only the file that caused it."""
    waiting = sorted(tasks, key=lambda task: task.source.stat().st_size)
    busy: dict[Future[Outcome], tuple[Task, ProcessPoolExecutor]] = {}
    idle: list[ProcessPoolExecutor] = []
    single_threaded_children()
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                worker = idle.pop() if idle else ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), prepare)
                task = waiting.pop()
                busy[worker.submit(perform, task)] = task, worker
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                task, worker = busy.pop(future)
                if isinstance(future.exception(), BrokenProcessPool):
                    yield task.outcome("failed", error="The worker crashed on it")
                else:
                    idle.append(worker)
                    yield future.result()
    finally:
        for worker in (*idle, *(worker for _, worker in busy.values())):
            worker.shutdown(cancel_futures=True)
