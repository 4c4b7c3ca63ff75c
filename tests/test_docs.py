"""Every example in the manual runs."""

import re
import runpy
import shlex
import subprocess

import pytest
from conftest import ROOT
from scenes import add_drawing
from test_command import COMMAND, ENVIRONMENT, svg

import curve_stylize as cs

PAGES = [*sorted(ROOT.glob("*.md"), reverse=True), *sorted((ROOT / "docs").glob("*.md"))]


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


def test_the_settings_page_is_current():
    script = runpy.run_path(ROOT / "scripts" / "settings_page.py")
    assert script["PAGE"].read_text(encoding="utf-8") == script["text"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert all((page.parent / link).exists() for link in links)
