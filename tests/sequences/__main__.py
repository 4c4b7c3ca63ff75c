"""Runs the seeds in child processes, so that a crash counts as a failure."""

import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

ROOT = Path(__file__).parents[2]
STARTED, PASSED = "@started", "@passed"


def run_child(seeds, steps):
    with tempfile.TemporaryDirectory() as folder:
        extensions = Path(folder, "extensions", "user_default")
        extensions.mkdir(parents=True)
        (extensions / "curve_stylize").symlink_to(ROOT, target_is_directory=True)
        environment = os.environ | {"BLENDER_USER_RESOURCES": folder, "TMPDIR": folder, "OPENBLAS_NUM_THREADS": "1"}
        command = [
            sys.executable,
            "-u",
            "-X",
            "faulthandler",
            "-m",
            "sequences",
            "child",
            folder,
            str(steps),
            *map(str, seeds),
        ]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
        return subprocess.run(command, cwd=ROOT / "tests", env=environment, **options).stdout


def main(first, count, steps=60):
    waiting = list(range(first, first + count))
    failed = []
    while waiting:
        output = run_child(waiting[:25], steps)
        logs = output.split(STARTED)[1:]
        assert logs, output
        for log in logs:
            seed = waiting.pop(0)
            if PASSED not in log or "Traceback" in log:
                failed.append(seed)
                lines = [line[:300] for line in log.splitlines() if not line.startswith(("Info", "Warning")) and line]
                print(f"Seed {seed} failed:", *lines[-int(os.environ.get("LINES_SHOWN", 25)) :], sep="\n  ", flush=True)
    print(f"{count - len(failed)} of {count} sequences held. Failed: {failed}")
    return bool(failed)


def child(folder, steps, *seeds):
    import bpy

    from .session import Session

    bpy.ops.preferences.addon_enable(module="bl_ext.user_default.curve_stylize")
    for seed in seeds:
        print(STARTED, seed)
        try:
            Session(int(seed), Path(folder)).run(int(steps))
            print(PASSED)
        except Exception:
            traceback.print_exc(limit=-3)
    os._exit(0)  # Blender 4.5 hangs at exit while an add-on is registered


if sys.argv[1] == "child":
    child(*sys.argv[2:])
sys.exit(main(*map(int, sys.argv[1:])))
