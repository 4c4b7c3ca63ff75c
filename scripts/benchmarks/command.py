"""The command line, as whole processes."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import curve_stylize as cs

from . import best, processor_time, real_strokes, report

COMMAND = [sys.executable, "-m", "curve_stylize", "apply", "-p", "zigzag", "--set", "size=8"]
_SQUIGGLES = ["squiggles", "-a", "2", "-p", "8", "-q", "1"]  # about as high and as long as that zigzag
_PAGE = 3600  # pixels across 1,000 strokes
_LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def _write_svg(path: Path, data: Path, count: int) -> None:
    write_lines(path, real_strokes(data, count), _PAGE / np.ptp(real_strokes(data, 1000).positions, axis=0).max())


def write_lines(path: Path, strokes: cs.Strokes, scale: float) -> None:
    """Write an SVG file with a path for each stroke, at `scale` pixels to a unit."""
    lines = (" ".join(f"{x:.2f},{y:.2f}" for x, y, _ in line * scale) for line in strokes.polylines())
    body = "".join(f'<path d="M{line}" fill="none" stroke="black"/>' for line in lines)
    side = round(scale * strokes.positions.max())
    page = f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}">{body}</svg>'
    path.write_text(page, encoding="utf-8")


def run_command(folder: Path, *command: object) -> int:
    """Run it as a process of its own, and return its peak memory in bytes."""
    # Both sides run from compiled modules, as an installed package does. The first run makes them.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "compiled")}
    # A child of this large process would be charged with its memory.
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launcher, capture_output=True, check=True, env=environment)
    return 1024 * int(done.stdout.split()[-1])


def _timed(folder: Path, *command: object, clock: Callable[[], float] = processor_time) -> tuple[float, int]:
    """Return the command's seconds, and its peak memory."""
    peaks = []
    clear = partial(shutil.rmtree, folder / "out", ignore_errors=True)
    return best(lambda: peaks.append(run_command(folder, *command)), 3, clear, clock), min(peaks)


def svg(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, results = Path(name), {}
        for count in (1, 1000, 10_000):
            _write_svg(folder / f"{count}.svg", data, count)
            results[count] = _timed(folder, *COMMAND, folder / f"{count}.svg", "-o", folder / "out")
            report(f"command: an SVG of {count:,} strokes", results[count][0], "s")
        for index, what in enumerate(("time", "memory")):
            report(
                f"command: {what} for 10x the strokes", results[10_000][index] / results[1000][index], "x", at_most=12
            )
        if shutil.which("vpype"):
            peer, _ = _timed(folder, "vpype", "read", folder / "1000.svg", *_SQUIGGLES, "write", folder / "peer.svg")
            report(f"command: faster than vpype's squiggles ({peer:.1f} s)", peer / results[1000][0], "x", at_least=4)


def jobs(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for index in range(12):
            _write_svg(folder / f"{index}.svg", data, 1000 + index)
        command = [*COMMAND, folder, "-o", folder / "out", "-j"]
        # More jobs save only waiting, so this one figure is by the wall clock, and needs two idle cores.
        one, two = (_timed(folder, *command, count, clock=time.perf_counter)[0] for count in (1, 2))
        report("command: two jobs over one, on 12 files", one / two, "x", at_least=1.7)
