"""Imports run one way. A new file or folder needs a place in `LAYERS`."""

import ast
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))

# For each folder, its files and folders from the lowest up. Each imports only those on earlier lines.
LAYERS = {
    "": """
        curve_stylize
        operators
        panels
        __init__
    """,
    "curve_stylize": """
        arrays errors renders
        colouring parts randomness settings
        geometry stamps
        given media
        strokes
        inheritance pace preparation reuse
        calligraphy style tracing
        recipe
        mixing scale
        drawing shading
        stages
        pipeline
        animation sequence swatches
        formats
        library
        catalogue lettering previews proposals rules
        api
        __init__ scene
        cli
        __main__
    """,
    "curve_stylize/style": """
        __init__ content
        borders
        patches
        examples
        hmm
        synthesis
        tiling
        readings
        learning
    """,
    "curve_stylize/scene": """
        __init__ compat schema
        journal
        transaction
        data
        originals
        effects
        sequences targets
        handles tools
    """,
}
BLENDER_MODULES = {"bpy", "bpy_extras", "bmesh", "mathutils", "gpu", "blf"}
SOURCES = [
    ROOT / "__init__.py",
    *(path for top in ("curve_stylize", "operators", "panels") for path in (ROOT / top).rglob("*.py")),
]


def name_of(path):
    return path.relative_to(ROOT).with_suffix("").as_posix()


def nodes_of(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def own_imports(path):
    """The files of ours that it imports, inside functions too."""
    for node in nodes_of(path):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for alias in node.names:
                candidates = (
                    base / f"{alias.name}.py",
                    base / alias.name / "__init__.py",
                    base.with_suffix(".py"),
                    base / "__init__.py",
                )
                yield name_of(next(candidate for candidate in candidates if candidate.is_file()))


IMPORTS = {name_of(path): set(own_imports(path)) for path in SOURCES}


@pytest.mark.parametrize("folder", LAYERS)
def test_imports_run_downward(folder):
    prefix = f"{folder}/" if folder else ""
    height = {name: line for line, names in enumerate(LAYERS[folder].splitlines()) for name in names.split()}
    part = {module: module.removeprefix(prefix).split("/")[0] for module in IMPORTS if module.startswith(prefix)}
    assert set(part.values()) == set(height), "LAYERS must list exactly what is in the folder"
    upward = [
        f"{module} imports {imported}"
        for module in part
        for imported in IMPORTS[module] & part.keys()
        if part[imported] != part[module] and height[part[imported]] >= height[part[module]]
    ]
    assert not upward


def test_no_files_import_each_other_in_a_circle():
    order = list(TopologicalSorter(IMPORTS).static_order())  # a circle raises, and is named
    assert len(order) == len(SOURCES)


def test_only_the_scene_folder_and_the_interface_import_blender():
    for path in SOURCES:
        if name_of(path).startswith("curve_stylize/") and not name_of(path).startswith("curve_stylize/scene/"):
            imported = set()
            for node in nodes_of(path):
                if isinstance(node, ast.Import):
                    imported |= {alias.name.split(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    imported.add(node.module.split(".")[0])
            assert not imported & BLENDER_MODULES, path


def test_every_folder_goes_in_the_wheel():
    packages = {
        name.removesuffix("/__init__").replace("/", ".")
        for name in IMPORTS
        if name.startswith("curve_stylize") and name.endswith("/__init__")
    }
    assert packages <= set(PROJECT["tool"]["setuptools"]["packages"]), "list it in pyproject.toml"


def test_the_library_takes_ranges_and_the_zips_pin_versions_within_them():
    pins = dict(entry.partition(";")[0].split("==") for entry in PROJECT["dependency-groups"]["zips"])
    for requirement in map(Requirement, PROJECT["project"]["dependencies"]):
        assert "==" not in str(requirement.specifier)
        if requirement.name != "numpy":  # Blender has its own
            assert pins[requirement.name] in requirement.specifier
