"""Speed targets, as ratios and processor times from one run.

Usage: python scripts/benchmark.py DATA [SECTION...]
The sections growth_python, growth_operators and growth_command give every feature ten times the work.
It needs the `bench` dependency group, and `vpype` on the PATH for the comparison with that.
"""

import os
import sys
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"  # for us and for the peers alike

from benchmarks import blender, command, core, growth, idle  # noqa: E402

SECTIONS = (
    core.decoder,
    core.solver,
    core.fitting,
    core.learning,
    core.analysis,
    core.shading,
    core.scaling,
    command.svg,
    command.jobs,
    *blender.SECTIONS,
    idle.handlers,
    *growth.SECTIONS,
)

if __name__ == "__main__":
    for section in SECTIONS:
        if section.__name__ in (sys.argv[2:] or [section.__name__]):
            section(Path(sys.argv[1]))
