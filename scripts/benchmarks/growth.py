"""How time and memory grow when each feature gets ten times the strokes, keys or objects."""

import gc
import tempfile
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from . import best
from .workloads import COMMAND_WORK, OPERATOR_WORK, PYTHON_WORK, Workload

_MOST_GROWTH = 12
_MEGABYTE = 2**20


def _time(action: Callable) -> float:
    return best(action, 1, gc.collect)


def _measure_memory(action: Callable) -> float:
    """Return the peak bytes that Python and NumPy allocate, or those of the process that the action runs."""
    tracemalloc.start()
    result = action()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return result if isinstance(result, int) else peak


def _run(workload: Workload, data: Path, times: int, measure: Callable, repeats: int) -> dict[str, float]:
    """Return each step's least figure."""
    least: dict[str, float] = {}
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            for name, action in workload(data, times, Path(folder)):
                least[name] = min(measure(action), least.get(name, float("inf")))
    return least


def print_table(workloads: tuple[Workload, ...], data: Path) -> None:
    """Print a row of Markdown for each step of the workloads."""
    print(
        "| Job, and its smaller input | Time | With ten times the input | Growth in time | Memory | Growth in memory |"
    )
    print("|---|---|---|---|---|---|")
    for workload in workloads:
        small_times = _run(workload, data, 1, _time, repeats=3)  # the first also imports modules and trains styles
        large_times = _run(workload, data, 10, _time, repeats=2)
        small_peaks, large_peaks = (_run(workload, data, times, _measure_memory, repeats=1) for times in (1, 10))
        for name, small in small_times.items():
            large, peak = large_times[name], small_peaks[name]
            slower, larger = large / small, large_peaks[name] / peak
            figures = f"{small:.3f} s | {large:.2f} s | {slower:.1f} | {peak / _MEGABYTE:.1f} MB | {larger:.1f}"
            print(f"| {name} | {figures} |{'  MISSED' * (max(slower, larger) > _MOST_GROWTH)}", flush=True)


def growth_python(data: Path) -> None:
    print_table(PYTHON_WORK, data)


def growth_operators(data: Path) -> None:
    print_table(OPERATOR_WORK, data)


def growth_command(data: Path) -> None:
    print_table(COMMAND_WORK, data)


SECTIONS = growth_python, growth_operators, growth_command
