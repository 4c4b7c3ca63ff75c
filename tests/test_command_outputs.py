"""The command replaces only its own, unchanged outputs."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from test_command import LINE, run_in, svg

from curve_stylize.cli import main
from curve_stylize.cli.guard import Guard, RefusedError
from curve_stylize.library import BUNDLED

WAVY = '<path d="M10 50q10-20 20 0t20 0t20 0t20 0" fill="none" stroke="black"/>'
APPLY = ["apply", "a.svg", "-p", "zigzag"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """In this process, which is quicker. Not for outputs that Blender writes."""
    monkeypatch.chdir(tmp_path)
    svg(tmp_path / "a.svg", WAVY)

    def run(*arguments, code=0):
        assert main(arguments) == code
        return "".join(capsys.readouterr())

    return run


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("b.svg", [*APPLY, "-o", "b.svg"]),
        ("b.svg", [*APPLY, "-o", "b.svg", "--dry-run"]),
        ("a.blend", [*APPLY, "-o", ".", "--format", "blend"]),
        ("b.png", [*APPLY, "-o", "b.svg", "--render"]),
        ("b.mp4", [*APPLY, "-o", "b.blend", "--render", "mp4"]),
        ("r.json", [*APPLY, "-o", "b.svg", "--report", "r.json"]),
        ("b.svg", ["write", "Hi", "-o", "b.svg"]),
        ("b.png", ["write", "Hi", "-o", "b.svg", "--render"]),
        ("p.json", ["learn", "a.svg", "-o", "p.json"]),
        ("demo.blend", ["demo", "-o", "."]),
        ("demo.png", ["demo", "-o", "."]),
    ],
)
def test_anothers_file_is_refused_before_any_work(tmp_path, name, arguments):
    svg(tmp_path / "a.svg", WAVY)
    (tmp_path / name).write_text("The artist's")
    before = files_in(tmp_path)
    said = run_in(tmp_path, *arguments, code=2)
    assert name in said and "--overwrite" in said
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("b.svg", [*APPLY, "-o", "b.svg"]),
        ("r.json", [*APPLY, "-o", "b.svg", "--report", "r.json"]),
        ("b.svg", ["write", "Hi", "-o", "b.svg"]),
        ("p.json", ["learn", "a.svg", "-o", "p.json"]),
    ],
)
def test_an_output_is_replaced_until_someone_edits_it(run, name, arguments):
    run(*arguments)
    run(*arguments)
    output = Path(name)
    times = output.stat().st_atime_ns, output.stat().st_mtime_ns
    edited = output.read_bytes().swapcase()
    output.write_bytes(edited)
    os.utime(output, ns=times)  # only the content tells
    run(*arguments, code=2)
    assert output.read_bytes() == edited
    run(*arguments, "--overwrite")
    assert output.read_bytes() != edited
    run(*arguments)


def test_a_copied_folder_is_still_up_to_date_and_ours(run):
    run(*APPLY, "-o", "out")
    shutil.copytree("out", "copy", copy_function=shutil.copyfile)
    Path("a.svg").touch()
    assert "up to date" in run(*APPLY, "-o", "copy")
    run("apply", "a.svg", "-p", "curls", "-o", "copy/a.svg")
    assert Path("copy/a.svg").read_bytes() != Path("out/a.svg").read_bytes()


def test_a_changed_input_or_preset_is_not_up_to_date(run):
    shutil.copy(BUNDLED / "zigzag.json", "mine.json")
    command = ["apply", "a.svg", "-p", "mine.json", "-o", "b.svg"]
    run(*command)
    shutil.copy(BUNDLED / "curls.json", "mine.json")
    assert "1 strokes" in run(*command)
    svg(Path("a.svg"), WAVY + LINE)
    assert "2 strokes" in run(*command)


def test_a_refusal_fails_only_that_file(run):
    svg(Path("b.svg"))
    theirs = svg(Path("out/b.svg")).read_bytes()
    run("apply", "a.svg", "b.svg", "-p", "ink", "-o", "out", "--report", "r.json", code=1)
    assert [entry["status"] for entry in json.loads(Path("r.json").read_text())["files"]] == ["done", "failed"]
    assert Path("out/a.svg").exists() and Path("out/b.svg").read_bytes() == theirs


def test_what_the_run_reads_is_never_replaced(run, tmp_path):
    run("learn", "a.svg", "-o", "team/mine.json")
    run("write", "Hi", "-o", "font.svg")
    svg(Path("in/b.svg"))
    Path("out").mkdir()
    os.link("a.svg", "out/b.svg")
    before = files_in(tmp_path)
    report = ["-o", "b.svg", "--report", "team/mine.json"]
    rule = ["--rule", "object:*=mine", "--preset-folder", "team"]
    assert "the preset" in run(*APPLY, *rule, *report, "--overwrite", code=2)
    assert "not a report" in run(*APPLY, *report, code=2)
    assert "the font" in run("write", "Hi", "--font", "font.svg", "-o", "font.svg", "--overwrite", code=2)
    batch = ["apply", "a.svg", "in", "-p", "ink", "-o", "out", "--overwrite", "--dry-run"]
    assert "the input a.svg" in run(*batch, code=1)
    assert files_in(tmp_path) == before


def test_a_file_stylized_in_place_stays_the_artists(run):
    run(*APPLY, "-o", "a.svg", "--overwrite")
    assert "only copy" in run("write", "Hi", "-o", "a.svg", code=2)


def test_a_link_is_never_written_through(run):
    run(*APPLY, "-o", "b.svg")
    target = Path("b.svg").read_bytes()
    Path("link.svg").symlink_to("b.svg")
    Path("dangling.svg").symlink_to("gone.svg")
    for name in ("link.svg", "dangling.svg"):
        assert "is a link" in run("write", "Hi", "-o", name, code=2)
        run("write", "Hi", "-o", name, "--overwrite")
    assert Path("b.svg").read_bytes() == target and not Path("gone.svg").exists()


def test_a_file_saved_during_the_work_is_kept(tmp_path):
    output = tmp_path / "a.svg"
    with pytest.raises(RefusedError), Guard().replacing(output) as partial_file:
        partial_file.write_text("Ours")
        output.write_text("The artist's")
    assert files_in(tmp_path) == {output: b"The artist's"}


@pytest.mark.parametrize("renamed", [False, True])
def test_a_run_stopped_at_the_rename_can_go_on(run, monkeypatch, renamed):
    run(*APPLY, "-o", "b.svg")
    rename = Path.replace

    def stop_at_the_output(source, target):
        if renamed or target.name != "b.svg":
            rename(source, target)
        if target.name == "b.svg":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stop_at_the_output)
        run("apply", "a.svg", "-p", "curls", "-o", "b.svg", code=130)
    assert ("up to date" in run("apply", "a.svg", "-p", "curls", "-o", "b.svg")) == renamed


def test_farm_tasks_share_a_folder_and_a_report(tmp_path):
    names = [svg(tmp_path / f"{index}.svg").name for index in range(4)]
    task = partial(run_in, tmp_path, "apply", "-p", "ink", "-o", "out", "--report", "out/r.json")
    with ThreadPoolExecutor(len(names)) as farm:
        list(farm.map(task, names))
    assert task(*names).count("up to date") == len(names)
