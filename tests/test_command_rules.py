"""Rules, the report, and what must not end a batch."""

import json
import os
import subprocess
import tomllib

import pytest
from conftest import ROOT
from test_command import COMMAND, ENVIRONMENT, run_in, svg

import curve_stylize as cs
from curve_stylize.cli import main, screening
from curve_stylize.formats.svg.document import read


@pytest.fixture
def shots(tmp_path, monkeypatch):
    """Gives a function that runs a batch on three shots, and returns its report."""
    monkeypatch.chdir(tmp_path)
    for name in ("a", "b", "c"):
        svg(tmp_path / "shots" / f"{name}.svg")

    def run(*arguments):
        assert main(["apply", "shots", "-p", "ink", "-o", "out", "--report", "r.json", *arguments]) == 0
        return json.loads((tmp_path / "r.json").read_text())

    return run


def column(report, key):
    return [entry[key] for entry in report["files"]]


@pytest.mark.parametrize("name", ["b", "B.svg", "shots/b", "*s/b.*"])
def test_a_rule_for_one_file_changes_only_that_one_and_lasts(bpy, shots, name):
    shots()
    report = shots("--rule", f"file:{name}=cloud")
    assert column(report, "status") == ["up to date", "done", "up to date"]
    again = shots("--rule", f"file:{name}=cloud")
    assert column(again, "status") == ["up to date"] * 3
    assert column(report, "presets") == column(again, "presets") == [["ink"], ["cloud"], ["ink"]]
    assert again["notes"] == []


def test_a_rule_that_matched_nothing_is_named(bpy, shots, capsys):
    report = shots("--rule", "material:#f00=curls", "--rule", "layer:Skye=cloud", "--rule", "file:d=fur")
    assert [note.split()[2] for note in report["notes"]] == ["layer:Skye=cloud", "file:d=fur"]
    assert "layer:Skye=cloud matched nothing" in capsys.readouterr().err
    assert column(report, "presets") == [["curls"]] * 3


def test_the_report_has_the_version_and_an_upgrade_makes_outputs_stale(bpy, shots, monkeypatch):
    assert shots()["version"] == cs.__version__
    monkeypatch.setattr(screening, "_program_digest", lambda: "another")
    assert column(shots(), "status") == ["done"] * 3


def test_the_version_is_the_same_everywhere():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    assert project["version"] == manifest["version"] == cs.__version__


@pytest.mark.parametrize("name", ["title.glb", "title.json", "title.3ds", "title.mp4"])
def test_an_unknown_suffix_is_refused(tmp_path, capsys, name):
    assert main(["write", "Hi", "-o", str(tmp_path / name)]) == 2
    assert "can't be written" in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["out.v2", "2027.01", "out.final/"])
def test_a_folder_may_have_a_dot_in_its_name(tmp_path, name):
    assert main(["write", "Hi", "-o", f"{tmp_path}/{name}"]) == 0
    assert (tmp_path / name / "text.svg").exists()


def test_a_backslash_and_an_n_start_a_new_line(tmp_path):
    for name, text in (("typed", r"one\ntwo"), ("real", "one\ntwo")):
        assert main(["write", text, "-o", str(tmp_path / f"{name}.svg")]) == 0
    assert len(read(tmp_path / "typed.svg").strokes) > 1
    assert (tmp_path / "typed.svg").read_text() == (tmp_path / "real.svg").read_text()


def test_neither_a_closed_pipe_nor_a_name_that_cannot_be_printed_ends_a_batch(tmp_path):
    for name in ("a", "カット", "z"):
        svg(tmp_path / "in" / f"{name}.svg")
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "apply", "in", "-p", "ink", "-o", "out"]
    narrow = ENVIRONMENT | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=narrow, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert len(list((tmp_path / "out").glob("*.svg"))) == 3
    assert rb"\u30ab" in subprocess.run(command, cwd=tmp_path, env=narrow, capture_output=True, check=True).stdout


def test_one_svg_loads_nothing_that_it_does_not_need(tmp_path):
    svg(tmp_path / "a.svg")
    command = [COMMAND[0], "-X", "importtime", *COMMAND[1:], "apply", "a.svg", "-p", "zigzag", "-o", "b.svg"]
    imports = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True, check=True).stderr
    assert "curve_stylize.pipeline" in imports
    assert not [name for name in ("crackfortran", "tqdm", "calligraphy", "learning", "csgraph") if name in imports]
    assert cs.__version__ in run_in(tmp_path, "--version")


FONT = '<svg><font horiz-adv-x="500"><glyph unicode="H" d="M50 0V700M50 350H500M500 0V700"/>{}</font></svg>'
EVERY_LETTER = ",".join("a" * 1500)


@pytest.mark.parametrize(
    ("extra", "text", "cause"),
    [
        ('<glyph unicode="n" d="M50 0L50 1e9L400 0"/>', "Hn", "capital heights"),
        ('<glyph unicode="n" horiz-adv-x="1e12" d="M0 0L9 9"/>', "Hn", "capital heights"),
        ('<hkern u1="H" u2="H" k="1e15"/>', "HH", "kerning"),
        (f'<hkern u1="{EVERY_LETTER}" u2="{EVERY_LETTER}" k="1"/>', "HH", "kerning pairs"),
        ('<glyph unicode="n" d="M0 0' + "l300 500l-300 -500" * 5000 + '"/>', "n " * 400, "points"),
    ],
    ids=["tall", "wide", "kerned", "pairs", "detailed"],
)
def test_a_font_past_a_limit_is_refused_by_its_cause(tmp_path, extra, text, cause):
    (tmp_path / "f.svg").write_text(FONT.format(extra))
    with pytest.raises(cs.StylizeError, match=f"limit of .*{cause}|{cause} past the limit"):
        cs.write(text, font=tmp_path / "f.svg")


def test_a_preset_with_a_huge_number_is_refused(tmp_path):
    example = {"points": [[0, 0], [1, 1], [2, 0]], "guide": [[0, 0], [2, 0]], "along": [0, 1, 2]}
    style = {"examples": [example | {"channels": {"width": [1, 1e308, 1]}}]}
    (tmp_path / "p.json").write_text(json.dumps({"format": "curve-stylize-preset", "version": 1, "style": style}))
    with pytest.raises(cs.StylizeError, match="past the limit"):
        cs.preset(tmp_path / "p.json")


def test_too_many_points_on_one_stroke_are_refused():
    with pytest.raises(cs.StylizeError, match="on one stroke"):
        cs.apply(cs.Strokes.from_polylines([[(0, 0), (1, 0)]]), cs.preset("zigzag", size=1e-6))
