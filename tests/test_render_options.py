"""The size, frame rate, background and kind of the command's renders."""

from importlib import import_module

import numpy as np
import pytest
from PIL import Image
from scenes import add_drawing, select

from curve_stylize.cli import main


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--size 640", "Add --render"),
        ("--render --size 0x5", "from 4 to"),
        ("--render --size big", "1920x1080"),
        ("--render mp4 --fps nan", "from 1 to 240"),
        ("--render png --fps 30", "no frame rate"),
        ("--render mp4 --transparent", "--render mov"),
        ("--render mp4 --size 641x480", "even"),
    ],
)
def test_bad_options_are_refused_before_any_work(tmp_path, capsys, options, cause):
    try:
        code = main(["write", "a", "-o", str(tmp_path / "a.svg"), *options.split()])
    except SystemExit as refusal:
        code = refusal.code
    assert code == 2 and cause in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.fixture
def shot(bpy, ops, extension):
    select(bpy, add_drawing(bpy))
    ops.animate(duration=3)
    scene = bpy.context.scene
    scene.frame_end = 4
    scene.frame_set(4)
    scene.grease_pencil_settings.aa_samples = 1
    import_module(f"{extension.__name__}.curve_stylize.scene.tools.blend_files").frame_drawing(64)
    return scene


def set_up(extension, scene, folder, **options):
    package = f"{extension.__name__}.curve_stylize"
    options = import_module(f"{package}.renders").RenderOptions(**options)
    import_module(f"{package}.scene.tools.render_setup").set_up_render(scene, options, folder)


@pytest.mark.parametrize("fps", [12, 29.97, 60])
def test_another_frame_rate_lasts_as_long_and_ends_on_the_same_pose(extension, shot, tmp_path, fps):
    shot.frame_end = 48
    set_up(extension, shot, tmp_path, kind="mp4", fps=fps)
    assert shot.render.fps / shot.render.fps_base == pytest.approx(fps)
    assert (shot.frame_end - shot.frame_start + 1) / fps == pytest.approx(2, abs=0.5 / fps)
    shot.frame_set(shot.frame_end)
    assert shot.frame_current_final == pytest.approx(48, abs=0.1)


@pytest.mark.parametrize("lens", ["ORTHO", "PERSP"])
def test_other_proportions_cut_nothing_off(bpy, extension, shot, tmp_path, lens):
    camera = shot.camera.data
    camera.type = lens
    camera.keyframe_insert("ortho_scale", frame=1)
    shot.render.resolution_x, shot.render.resolution_y = 64, 64

    def measure_view():
        shot.frame_set(2)
        corners = np.array(camera.view_frame(scene=shot))
        return np.ptp(corners, axis=0)[:2] / (abs(corners[0, 2]) if lens == "PERSP" else 1)

    before = measure_view()
    set_up(extension, shot, tmp_path, width=64, height=32)
    np.testing.assert_allclose(measure_view(), before * [2, 1], rtol=1e-4)


def test_a_transparent_sequence_replaces_a_longer_one(bpy, shot, tmp_path, capfd):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    size = shot.render.resolution_x

    def run(*options):
        capfd.readouterr()
        command = ["apply", str(tmp_path / "a.blend"), "-p", "none", "-o", str(tmp_path / "b.blend")]
        assert main([*command, "--render", "frames", "--size", "33x21", "--transparent", *options]) == 0
        return "".join(capfd.readouterr())

    def list_frames():
        return sorted(path.name for path in (tmp_path / "b-frames").glob("*.png"))

    assert len(run("--fps", "12").splitlines()) == 1
    assert list_frames() == ["0001.png", "0002.png"]
    last = np.array(Image.open(tmp_path / "b-frames" / "0002.png"))
    assert last.shape == (21, 33, 4) and last[0, 0, 3] == 0 and last[..., 3].any()
    assert "up to date" in run("--fps", "12")
    assert "up to date" not in run("--fps", "6") and list_frames() == ["0001.png"]
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "b.blend"))
    saved = bpy.context.scene.render
    assert (saved.resolution_x, saved.fps, saved.film_transparent) == (size, 24, False)


def test_the_log_is_printed_only_on_a_failure(capfd):
    import os

    from curve_stylize.cli.blender_log import holding_log

    with holding_log():
        os.write(1, b"chatter\n")
    with pytest.raises(RuntimeError), holding_log():
        os.write(2, b"out of memory\n")
        raise RuntimeError
    printed = "".join(capfd.readouterr())
    assert "out of memory" in printed and "chatter" not in printed
