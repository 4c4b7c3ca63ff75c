"""Build and validate the extension's zips, one for each platform, with its libraries' wheels inside."""

import argparse
import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLATFORMS = {
    "linux-x64": "manylinux_2_28_x86_64",
    "windows-x64": "win_amd64",
    "windows-arm64": "win_arm64",
    "macos-arm64": "macosx_12_0_arm64",
    "macos-x64": "macosx_10_14_x86_64",
}
UNAVAILABLE = {"windows-arm64": ("uharfbuzz",)}
"""Libraries that have no wheel for a platform."""
PYTHONS = ("3.11", "3.13")
CONTENTS = ("__init__.py", "LICENSE", "NOTICE", "curve_stylize", "operators", "panels", "presets")
ONLY_OUTSIDE_BLENDER = (
    *("curve_stylize/__main__.py", "presets/__init__.py"),
    *(f"curve_stylize/cli/{name}.py" for name in ("startup", "workers", "worker_start")),
)
"""The extensions platform allows no unused files, and no code that changes `sys.modules`."""


def build(platforms: list[str], output: Path) -> None:
    libraries = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"]["zips"]
    tool = next(
        Path(importlib.util.find_spec("bpy").origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py")
    )
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder)
        for name in CONTENTS:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            copy(ROOT / name, stage / name)
        for name in ONLY_OUTSIDE_BLENDER:
            (stage / name).unlink()
        for platform in platforms:
            # pip would judge a marker by this machine, and not by the platform that it downloads for.
            wanted = [
                name.partition(";")[0] for name in libraries if not name.startswith(UNAVAILABLE.get(platform, ()))
            ]
            for python in PYTHONS:
                options = [
                    "--no-deps",
                    "--only-binary=:all:",
                    "--python-version",
                    python,
                    "--platform",
                    PLATFORMS[platform],
                ]
                subprocess.run(
                    [sys.executable, "-m", "pip", "download", "-q", *options, "-d", stage / "wheels", *wanted],
                    check=True,
                )
        # The checkout's manifest lists no wheels, so that it also runs in a Blender with another Python.
        wheels = sorted(f"./wheels/{path.name}" for path in (stage / "wheels").iterdir())
        manifest = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
        (stage / "blender_manifest.toml").write_text(
            f"platforms = {json.dumps(platforms)}\nwheels = {json.dumps(wheels)}\n{manifest}", encoding="utf-8"
        )
        subprocess.run(
            [sys.executable, tool, "build", "--source-dir", stage, "--output-dir", output, "--split-platforms"],
            check=True,
        )
    for archive in output.glob("curve_stylize-*.zip"):
        subprocess.run([sys.executable, tool, "validate", archive], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", action="append", choices=list(PLATFORMS), help="default: all")
    parser.add_argument("--output", type=Path, default=ROOT / "dist")
    arguments = parser.parse_args()
    build(arguments.platform or list(PLATFORMS), arguments.output)
