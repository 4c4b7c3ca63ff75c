"""Doing tasks in worker processes."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from .libraries import Queue
from .tasks import perform
from .work import Outcome, Task
from .worker_start import set_up_worker


def perform_in_workers(waiting: Queue, worker_count: int) -> Iterator[Outcome]:
    """Each worker is a pool of its own, so that a crash costs only the file that caused it."""
    busy: dict[Future[Outcome], tuple[Task, ProcessPoolExecutor]] = {}
    idle: list[ProcessPoolExecutor] = []
    try:
        while waiting or busy:
            while len(busy) < worker_count and (task := waiting.take()):
                worker = idle.pop() if idle else _start_worker()
                busy[worker.submit(perform, task)] = task, worker
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                task, worker = busy.pop(future)
                if isinstance(future.exception(), BrokenProcessPool):
                    outcome = task.outcome("failed", error="The worker crashed on it. Try this file by itself")
                else:
                    idle.append(worker)
                    outcome = future.result()
                waiting.finish(task, outcome.status == "failed")
                yield outcome
    finally:
        for worker in (*idle, *(worker for _, worker in busy.values())):
            worker.shutdown(cancel_futures=True)


def _start_worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=set_up_worker)
