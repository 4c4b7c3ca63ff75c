"""Install what we ship, away from the checkout, and use it. Needs uv, and Linux for the zip."""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

from build import ROOT, build

SHIPPED_SUFFIXES = ("", ".py", ".json", ".png", ".toml", ".whl", ".typed")
FORBIDDEN_CODE = re.compile(
    r"(?<![\w.])(exec|eval)\(|sys\.path\b|sys\.modules\[|import (multiprocessing|subprocess|socket|urllib\.request)"
)
"""Running text as code, changing Python's modules, starting processes, and using the network."""
IN_BARE_BLENDER = """
import importlib.util, sys
import bpy
assert importlib.util.find_spec("scipy") is None
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
bpy.ops.object.grease_pencil_add(type="MONKEY")
assert bpy.ops.curve_stylize.stylize(preset="curls") == bpy.ops.curve_stylize.write_text(text="Hi") == {"FINISHED"}
command = sys.modules["bl_ext.user_default.curve_stylize.operators"].run_command
assert command(["write", "Hi", "-o", "hi.svg"]) == command(["apply", "hi.svg", "-p", "zigzag", "-o", "z.svg"]) == 0
bpy.ops.preferences.addon_disable(module="bl_ext.user_default.curve_stylize")
"""


def check_notice(package: Path) -> None:
    """The terms of the Hershey fonts require it."""
    with ZipFile(package) as archive:
        notices = [archive.read(name) for name in archive.namelist() if Path(name).name == "NOTICE"]
    assert any(b"A. V. Hershey" in notice and b"James Hurt" in notice for notice in notices), package.name


def check_platform_rules(package: Path) -> None:
    """Check the zip against those rules of Blender's extensions platform that a script can."""
    with ZipFile(package) as archive:
        manifest = tomllib.loads(archive.read("blender_manifest.toml").decode())
        assert manifest["license"] == ["SPDX:GPL-3.0-or-later", "SPDX:CC0-1.0"]
        credits = archive.read("NOTICE").decode().lower().replace("-", "_")
        for name in archive.namelist():
            assert Path(name).suffix in SHIPPED_SUFFIXES, name
            if name.endswith(".py"):
                assert not FORBIDDEN_CODE.search(archive.read(name).decode()), name
            if name.endswith(".whl"):
                assert Path(name).name.partition("-")[0].lower() in credits, f"NOTICE doesn't credit {name}"


def main(folder: Path) -> None:
    def run(*command: object) -> None:
        environment = os.environ | {"BLENDER_USER_RESOURCES": str(folder / "blender"), "PYTHONPATH": ""}
        subprocess.run(list(map(str, command)), cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)

    def install(*packages: object) -> None:
        run("uv", "pip", "install", "-q", "--python", "venv", *packages)

    run("uv", "venv", "-q", "--python", sys.executable, "venv")
    install(f"bpy=={version('bpy')}")
    build(["linux-x64"], folder)
    check_notice(next(folder.glob("*.zip")))
    check_platform_rules(next(folder.glob("*.zip")))
    run(folder / "venv/bin/python", "-c", IN_BARE_BLENDER, next(folder.glob("*.zip")))
    print("The zip installs and stylizes without SciPy")
    run("uv", "build", "-q", "--python", sys.executable, "--out-dir", folder, ROOT)
    check_notice(next(folder.glob("*.whl")))
    for index, source in enumerate((next(folder.glob("*.whl")), f"git+{ROOT.as_uri()}")):
        install("--reinstall-package", "curve-stylize", source)
        run(folder / "venv/bin/curve-stylize", "demo", "-o", index)
        assert (folder / str(index) / "demo.png").stat().st_size
    print("The wheel and the git URL run the demo")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
