import json
import os
import subprocess
import sys
import time
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image
from scenes import add_drawing, first, get, strokes
from shapes import apart, one, wave

import curve_stylize as cs
from curve_stylize.formats.svg.document import read

COMMAND = [sys.executable, "-m", "curve_stylize"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
LINE = '<path d="M10 50C30 0 60 100 90 50" fill="none" stroke="#f00"/>'


def svg(path, body=LINE, head=""):
    path.parent.mkdir(exist_ok=True)
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    path.write_text(f'{head}<svg {names} width="5cm" height="5cm" viewBox="0 0 100 100">{body}</svg>', encoding="utf-8")
    return path


def run_in(folder, *arguments, code=0, **options):
    """Run the command, check its exit code, and return all that it printed."""
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, **options)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr and "Unexpected" not in done.stderr, done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def run(tmp_path):
    return partial(run_in, tmp_path)


def test_the_command_gives_the_strokes_that_python_does(run, tmp_path):
    run(
        "apply",
        svg(tmp_path / "é dir" / "a b.svg"),
        "-p",
        "curls",
        "--set",
        "seed=3",
        "-o",
        "out.svg",
        "--format",
        "plot",
    )
    expected = cs.apply(read(tmp_path / "é dir" / "a b.svg").strokes, cs.preset("curls", seed=3))
    assert np.allclose(read(tmp_path / "out.svg").strokes.positions, expected.positions, atol=0.02)


def test_an_svg_as_editors_save_it(run, tmp_path):
    body = """<style>.a{stroke:blue;fill:none} #b{fill:rgb(0,128,0)}</style>
    <defs><symbol id="s" viewBox="0 0 1 1"><circle class="a" cx=".5" cy=".5" r=".4" stroke-width=".02"/></symbol></defs>
    <g id="Top &amp; tail" transform="translate(10 0) scale(2)"><rect class="a" width="10" height="10" rx="2"/></g>
    <use xlink:href="#s" x="50" y="50" width="20" height="20"/>
    <path id="b" fill-rule="evenodd" d="M0 60h30v30h-30zm10 10a5 5 0 1 0 10 0a5 5 0 1 0 -10 0z"/>
    <g style="display:none"><line x2="9" stroke="red"/></g><text>a &lt; b</text><image href="p.png"/>"""
    source = read(svg(tmp_path / "a.svg", body))
    assert np.allclose(source.strokes.runs.min(source.strokes.positions)[:2, :2], [[10, -20], [52, -68]], atol=0.05)
    assert "text (1)" in run("apply", "a.svg", "-p", "rough-ink", "-o", "out")
    result = read(tmp_path / "out" / "a.svg")
    assert [shape.paint["fill"] for shape in result.shapes] == ["blue", "blue", "rgb(0,128,0)"]
    assert apart(result.strokes, source.strokes) < 4
    page_width = float(result.root.get("viewBox").split()[2])  # it grows, as the ink now crosses its edge
    assert np.isclose(float(result.root.get("width").removesuffix("cm")) / page_width, 5 / 100)
    text = (tmp_path / "out" / "a.svg").read_text()
    assert all(kept in text for kept in ("a &lt; b", "Top &amp; tail", "<line", "../p.png", "evenodd"))


def test_the_outline_has_the_strokes_width(run, tmp_path):
    svg(tmp_path / "a.svg", '<path d="M10 50H90" stroke="red" stroke-width="4" fill="none"/>')
    run("apply", "a.svg", "-p", "ink", "--set", "ink=false", "-o", "b.svg")
    edge = read(tmp_path / "b.svg").strokes.positions
    assert np.allclose([edge.min(axis=0), edge.max(axis=0)], [[10, -52, 0], [90, -48, 0]], atol=0.1)


def test_an_animated_svg_reveals_each_stroke(run, tmp_path):
    run("write", "<i>", "--animate", "--set", "duration=48", "-o", "a.svg")
    animations = [
        item.attrib
        for item in ElementTree.parse(tmp_path / "a.svg").iter()
        if item.get("attributeName") == "stroke-dasharray"
    ]
    switches = ElementTree.parse(tmp_path / "a.svg").findall(".//*[@attributeName='visibility']")
    assert len(switches) == 4  # the dot of the i has no length to dash, and only appears
    assert len(animations) == 3 and {item["dur"] for item in animations} == {"2.000s"}
    for item in animations:
        shown = [float(value.split()[0]) for value in item["values"].split(";")]
        assert shown[0] == 0 and shown == sorted(shown) and len(shown) == len(item["keyTimes"].split(";"))


def test_bad_files_are_named_and_do_not_stop_the_rest(run, tmp_path, bpy):
    add_drawing(bpy)
    (tmp_path / "in").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in" / "good.blend"))
    whole = (tmp_path / "in" / "good.blend").read_bytes()
    (tmp_path / "in" / "cut.blend").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "in" / "liar.svg").write_bytes(whole)
    svg(tmp_path / "in" / "liar.blend")
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    svg(tmp_path / "in" / "entities.svg", "<text>&e9;</text>", f'<!DOCTYPE svg [<!ENTITY e0 "ha">{entities}]>')
    svg(
        tmp_path / "in" / "uses.svg",
        '<path id="u0"/>' + "".join(f'<g id="u{n + 1}">' + f'<use href="#u{n}"/>' * 10 + "</g>" for n in range(9)),
    )
    svg(tmp_path / "in" / "loop.svg", '<g id="a"><use href="#a"/></g>')
    svg(tmp_path / "in" / 'good "1".svg')
    run("apply", "in", "gone.svg", "-p", "zigzag", "-o", "out", "-j", "2", "--report", "r.json", code=1)
    report = {
        os.path.basename(entry["input"]): entry for entry in json.loads((tmp_path / "r.json").read_text())["files"]
    }
    assert sorted(path.name for path in (tmp_path / "out").glob("[!.]*")) == ['good "1".svg', "good.blend", "loop.svg"]
    assert sum(entry["status"] == "failed" for entry in report.values()) == 6 and "limit" in report["uses.svg"]["error"]


def test_inputs_are_safe_and_equal_names_are_kept_apart(run, tmp_path):
    before = svg(tmp_path / "a" / "x.svg").read_bytes()
    svg(tmp_path / "b" / "x.svg")
    assert "--overwrite" in run("apply", "a", "-p", "curls", "-o", "a", code=2)
    assert "Did you mean" in run("apply", "a", "-p", "curls", "--set", "sede=1", "-o", "out", code=2)
    assert "Can't write" in run("apply", "a", "-p", "curls", "-o", "b/x.svg/out", code=1)
    run("apply", "*/x.svg", "-p", "curls", "-o", "out", "--dry-run")
    assert (tmp_path / "a" / "x.svg").read_bytes() == before and not (tmp_path / "out").exists()
    run("apply", "*/x.svg", "--rule", "material:#f00=curls", "-o", "out")
    assert (tmp_path / "out" / "a" / "x.svg").exists() and (tmp_path / "out" / "b" / "x.svg").exists()
    for _ in range(2):
        run("apply", "a", "-p", "curls", "-o", "a", "--overwrite")
    assert (tmp_path / "a" / "x.svg").read_bytes() == (tmp_path / "out" / "a" / "x.svg").read_bytes()


def start_long_run(tmp_path):
    for index in range(8):
        svg(tmp_path / "in" / f"{index}.svg", "".join(LINE.replace("f00", f"{hue:03}") for hue in range(150)))
    process = subprocess.Popen(
        [*COMMAND, "apply", "in", "-p", "curls", "-o", "out"],
        cwd=tmp_path,
        env=ENVIRONMENT,
        stderr=subprocess.PIPE,
        text=True,
    )
    while len(list(tmp_path.glob("out/[!.]*.svg"))) < 2 and process.poll() is None:
        time.sleep(0.01)
    return process


def test_a_killed_run_leaves_whole_files_and_resumes(run, tmp_path):
    process = start_long_run(tmp_path)
    process.kill()
    process.communicate()
    assert all(len(read(path).shapes) == 150 for path in tmp_path.glob("out/[!.]*.svg"))
    output = run("apply", "in", "-p", "curls", "-o", "out")
    assert "up to date" in output and "150 strokes" in output and len(list(tmp_path.glob("out/[!.]*.svg"))) == 8


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")
def test_a_crashed_worker_costs_one_file(tmp_path):
    from pathlib import Path

    process = start_long_run(tmp_path)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    os.kill(next(int(pid) for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()), 9)
    assert "crashed" in process.communicate()[1] and process.returncode == 1
    assert len(list(tmp_path.glob("out/[!.]*.svg"))) >= 7


def test_a_blend_keeps_its_links_and_runs_no_script(run, tmp_path, bpy, ops):
    add_drawing(bpy)
    Image.new("RGB", (2, 2)).save(tmp_path / "paper.png")
    bpy.data.images.load(str(tmp_path / "paper.png")).use_fake_user = True
    script = bpy.data.texts.new("start.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w')")
    script.use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.file.make_paths_relative()
    bpy.ops.wm.save_mainfile()
    run("apply", "shot.blend", "-p", "curls", "--animate", "-o", "out/deep", "--render", "png")
    run("apply", "shot.blend", "-p", "curls", "-o", "flat.svg")
    ops.stylize(preset="curls")
    expected = get(first(bpy.context.object), "position")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out" / "deep" / "shot.blend"))
    assert (
        np.array_equal(get(first(bpy.data.objects["Art"]), "position"), expected) and bpy.data.objects["Art"].modifiers
    )
    assert os.path.exists(bpy.path.abspath(bpy.data.images["paper.png"].filepath)) and not (tmp_path / "ran").exists()
    assert 0.5 < np.mean(np.array(Image.open(tmp_path / "out" / "deep" / "shot.png").convert("L")) > 128) < 0.99
    assert len(read(tmp_path / "flat.svg").shapes) == 3


def test_a_file_from_a_newer_blender_is_not_saved_down(run, tmp_path, bpy):
    add_drawing(bpy)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), compress=False)
    content, own = (tmp_path / "a.blend").read_bytes(), b"%d%02d" % bpy.app.version[:2]
    (tmp_path / "a.blend").write_bytes(content.replace(own, b"909", 1))
    assert "from Blender 9.9" in run("apply", "a.blend", "-p", "curls", "-o", "b.blend", code=1)


def test_svg_to_blend_and_video(run, tmp_path, bpy):
    svg(tmp_path / "a.svg", f'<g id="Sky">{LINE}</g>')
    run("apply", "a.svg", "-p", "ink", "-o", "a.blend", "--animate", "--set", "duration=2")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    obj = bpy.data.objects["a"]
    assert obj.data.layers[0].name == "Sky" and len(strokes(first(obj))) == 1
    assert tuple(obj.data.materials[0].grease_pencil.color) == pytest.approx((1, 0, 0, 1), abs=1e-3)
    bpy.context.scene.frame_end, bpy.context.scene.render.resolution_percentage = 3, 10
    bpy.ops.wm.save_mainfile()
    run("apply", "a.blend", "-p", "zigzag", "-o", "b.blend", "--render", "mp4")
    assert b"ftyp" in (tmp_path / "b.mp4").read_bytes()[:16]


def test_learn_and_list(run, tmp_path):
    points = " ".join(f"{x},{y}" for x, y in wave(80, 4, 4, (10, 50)))
    svg(tmp_path / "a.svg", f'<polyline points="{points}" fill="none" stroke="black"/>')
    run("learn", "a.svg", "-o", "team/Wavy.json")
    assert "Wavy" in run("presets", "--preset-folder", "team")
    assert apart(cs.apply(one(wave()), cs.preset(tmp_path / "team" / "Wavy.json")), one(wave())) > 0.005


def test_rules_that_name_one_preset_reach_every_shape(run, tmp_path, bpy):
    lines = [f'<path id="{name}" d="M10 {20 * row}H90" stroke="red" fill="none"/>' for row, name in enumerate("abcd")]
    svg(tmp_path / "a.svg", "".join(lines))
    rules = ["--rule", "object:a=zigzag", "--rule", "object:c=zigzag", "--rule", "object:d=none", "-p", "zigzag"]
    assert "3 strokes" in run("apply", "a.svg", *rules, "-o", "b.svg", "--format", "plot")
    plot = read(tmp_path / "b.svg").strokes
    from_the_top = np.argsort(-plot.positions[plot.runs.first, 1])
    assert (plot.runs.counts[from_the_top] > 10).tolist() == [True, True, True, False]
    run("apply", "a.svg", *rules, "-o", "b.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "b.blend"))
    heights = [np.ptp(line[:, 2]) for line in strokes(first(bpy.data.objects["a"]))]
    assert [height > 0.01 for height in heights] == [True, True, True, False]


def test_a_turned_svg_shape_is_read_where_it_shows(tmp_path):
    body = '<path d="M10 0L30 5" transform="rotate(90)" fill="none" stroke="red"/>'
    points = read(svg(tmp_path / "a.svg", body)).strokes.positions
    assert np.allclose(points[[0, -1], :2], [[0, -10], [-5, -30]])


def test_a_closed_svg_shape_is_written_closed(run, tmp_path):
    svg(tmp_path / "a.svg", '<circle cx="50" cy="50" r="30" fill="blue" stroke="red"/>')
    run("apply", "a.svg", "-p", "zigzag", "-o", "b.svg")
    assert read(tmp_path / "b.svg").strokes.closed.all()


@pytest.mark.parametrize(("name", "written"), [("Sky_lines", "Sky_x5F_lines"), ("Sky lines", "Sky_lines")])
def test_a_rule_matches_a_layer_by_its_name_in_illustrator(run, tmp_path, name, written):
    svg(tmp_path / "a.svg", f'<g id="{written}"><path d="M10 50H90" stroke="red"/></g>')
    assert "1 strokes" in run("apply", "a.svg", "-p", "none", "--rule", f"layer:{name}=zigzag", "-o", "b.svg")


def test_the_report_keeps_the_count_of_a_file_that_is_up_to_date(run, tmp_path):
    svg(tmp_path / "a.svg", '<path d="M10 50H90" stroke="red"/>')
    for _ in range(2):
        run("apply", "a.svg", "-p", "zigzag", "-o", "b.svg", "--report", "report.json")
    (entry,) = json.loads((tmp_path / "report.json").read_text())["files"]
    assert (entry["status"], entry["strokes"]) == ("up to date", 1)


def test_a_batch_leaves_and_names_a_dashed_object(run, tmp_path, bpy):
    add_drawing(bpy).modifiers.new("Dashes", "GREASE_PENCIL_DASH")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    said = run("apply", "a.blend", "-p", "zigzag", "-o", "b.blend")
    assert "0 strokes" in said and "Dot Dash" in said


SAVE_DRIVEN_FILE = """
import bpy, os
bpy.ops.object.grease_pencil_add(type="STROKE")
bpy.context.object.driver_add("location", 0).driver.expression = "bpy.context.scene.frame_start"
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("a.blend"))
os._exit(0)
"""


def test_the_command_ends_after_a_blocked_driver(run, tmp_path):
    # In a process of its own, since bpy 4.5 would then hang at the end of this one.
    subprocess.run([sys.executable, "-c", SAVE_DRIVEN_FILE], cwd=tmp_path, check=True)
    assert "driver was blocked" in run("apply", "a.blend", "-p", "ink", "-o", "b.svg", timeout=120)
