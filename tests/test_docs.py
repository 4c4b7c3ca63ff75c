"""The manual is true: its examples run, its names are the interface's, and its reference is current and whole."""

import ast
import re
import runpy
import shlex
import subprocess
from argparse import _SubParsersAction

import pytest
from conftest import MODULE, ROOT
from scenes import add_drawing
from test_command import COMMAND, ENVIRONMENT, svg

import curve_stylize as cs
from curve_stylize.catalogue import GROUPS, OWN, TEAM, Catalogue
from curve_stylize.cli.arguments import make_parser
from curve_stylize.library import Library
from curve_stylize.settings.declaration import Settings

PAGES = [*sorted(ROOT.glob("*.md"), reverse=True), *sorted((ROOT / "docs").glob("*.md"))]

NOT_ABOUT_BUTTONS = {"CHANGELOG.md", "CONTRIBUTING.md", "README.md", "architecture.md", "measurements.md", "papers.md"}
BLENDERS_OWN = {
    *("File", "New", "2D Animation", "Import", "Export", "Scalable Vector Graphics", "SVG as Grease Pencil", "OK"),
    *("Object", "Stroke", "Switch Direction", "Material", "Self Overlap", "Path Animation", "Gizmos", "Overlays"),
}


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def reference(extension):
    return runpy.run_path(ROOT / "scripts" / "settings_page.py")


def examples(language):
    return [
        block
        for page in PAGES
        for block in re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    ]


def test_python(bpy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples("python")), {})
    assert (tmp_path / "wiggle.json").exists() and "Calligraphy" in bpy.data.objects


def test_commands(bpy, tmp_path):
    svg(tmp_path / "art.svg", '<path d="M10 50q10-20 20 0t20 0t20 0t20 0" fill="none" stroke="black"/>')
    add_drawing(bpy)
    (tmp_path / "shots").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shots" / "a.blend"))
    for line in [*"".join(examples("sh")).splitlines(), "curve-stylize demo"]:
        subprocess.run([*COMMAND, *shlex.split(line)[1:]], cwd=tmp_path, env=ENVIRONMENT, check=True)
    assert all((tmp_path / name).exists() for name in ("out/a.blend", "drawn.png", "hello.svg", "demo/demo.png"))


def test_the_preset(tmp_path):
    (tmp_path / "a.json").write_text(examples("json")[0])
    assert cs.preset(tmp_path / "a.json").size == 0.2


def test_the_reference_is_current(reference):
    for page, text in reference["write_pages"]().items():
        assert page.read_text(encoding="utf-8") == text, "Run scripts/settings_page.py"


def test_the_reference_has_every_setting(reference):
    assert set(Settings.__subclasses__()) <= set(reference["GROUPS"].values())


def test_the_reference_has_every_operator_and_keyword(reference):
    sections = dict(re.findall(r"^## `(\w+)`\n(.*?)(?=^## |\Z)", read("operators.md"), re.DOTALL | re.MULTILINE))
    operators = reference["list_operators"]()
    assert sections.keys() == operators.keys()
    for name, operator in operators.items():
        listed = set(re.findall(r"^\| `(\w+)`", sections[name], re.MULTILINE))
        for title in re.findall(r"\[([^]]+)\]\(settings.md", sections[name]):
            listed |= reference["GROUPS"][title].declared().keys()
        assert listed == set(operator.properties.keys()) - reference["PLUMBING"], name


def test_the_table_of_options_is_the_commands():
    rows = re.findall(r"^\| (`-.*?) \|(.*?)\|(.*)", read("batch.md"), re.MULTILINE)
    listed = {option: (users, words) for cell, users, words in rows for option in re.findall(r"`(-[\w-]+)", cell)}
    main = make_parser()
    (commands,) = (action.choices for action in main._actions if isinstance(action, _SubParsersAction))
    taken = {name: parser._option_string_actions for name, parser in commands.items()}
    assert listed.keys() == set(main._option_string_actions).union(*taken.values())
    for name, options in taken.items():
        assert f"`{name}`" in read("batch.md")
        assert options.keys() == {option for option, (users, _) in listed.items() if name in users or "all" in users}
        for option, action in options.items():
            if option != "--seen-as":  # Its row links to a table of the choices.
                assert all(f"`{choice}`" in listed[option][1] for choice in action.choices or ()), option


def list_labels(bpy, reference):
    """Return the words on the panels, menus, dialogs and modifiers."""
    labels = set()
    for path in [*(ROOT / "panels").glob("*.py"), ROOT / "operators" / "layouts.py"]:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        labels |= {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    operators = reference["list_operators"]().values()
    labels |= {operator.name for operator in operators}
    groups = [group for _, group in reference["list_panel_groups"]().values()]
    for owner in [*operators, *groups, bpy.context.preferences.addons[MODULE].preferences.bl_rna]:
        for prop in owner.properties:
            labels |= {prop.name, *(item.name for item in getattr(prop, "enum_items_static", ()))}
    labels |= {
        f"Stylize {item.name}" for item in bpy.ops.curve_stylize.batch.get_rna_type().properties["target"].enum_items
    }
    labels |= {entry.label for entry in Catalogue(Library()).entries.values()} | {*GROUPS, OWN, TEAM}
    add_drawing(bpy)
    bpy.ops.curve_stylize.animate()
    bpy.ops.curve_stylize.make_3d()
    labels |= {item.name for tree in bpy.data.node_groups for item in tree.interface.items_tree}
    return labels


def plain(label):
    """Leave out dots, counts and file endings, as in "Save As..." and "Curve Stylize SVG (.svg)"."""
    return re.split(r"\.\.\.|:| \(", label)[0]


def test_each_bold_name_is_a_label(bpy, reference):
    known = set(map(plain, list_labels(bpy, reference))) | BLENDERS_OWN
    unknown = {
        (page.name, name)
        for page in PAGES
        if page.name not in NOT_ABOUT_BUTTONS
        for bold in re.findall(r"\*\*(\w.*?)\*\*", page.read_text(encoding="utf-8"), re.DOTALL)
        for name in " ".join(bold.split()).split(" > ")
        if plain(name) not in known
    }
    assert not unknown


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in list_anchors(target), f"{file}#{anchor}"
