"""File > Export writes SVG, and the self-drawing one plays what the scene plays."""

import re
from importlib import import_module
from xml.etree import ElementTree

import numpy as np
import pytest
from scenes import add_drawing, select
from shapes import wave

FPS = 24
LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
LINES = [wave(1, 0.1), wave(2, 0.1, 2, (0, 1))]


@pytest.fixture(autouse=True)
def short_scene(bpy):
    bpy.context.scene.frame_end = 41


@pytest.fixture
def export(ops, tmp_path):
    def export(kind="ANIMATED", **options):
        """Return each object's layer, by its name."""
        ops.export_svg(filepath=str(tmp_path / "a.svg"), kind=kind, **options)
        layers = ElementTree.parse(tmp_path / "a.svg").findall("{*}g")
        return {layer.get(LABEL).split(":")[0]: layer for layer in layers}

    return export


@pytest.fixture
def animate(bpy, ops, extension):
    effects = f"{extension.__name__}.curve_stylize.scene.effects"

    def animate(obj, *keys):
        """Return the curve of its Progress, which has these straight keys."""
        select(bpy, obj)
        ops.animate()
        shown = import_module(f"{effects}.draw_on").animated_part(obj)
        curve = import_module(f"{effects}.progress").find_progress_curve(shown)
        curve.keyframe_points.clear()
        for key in keys:
            curve.keyframe_points.insert(*key).interpolation = "LINEAR"
        return curve

    return animate


@pytest.fixture
def camera(bpy):
    bpy.ops.object.camera_add(location=(0, -10, 0), rotation=(np.pi / 2, 0, 0))
    bpy.context.scene.camera = bpy.context.object
    return bpy.context.object


def played(animation, frame):
    """Return its value as a browser has it, on a frame counted from 1."""
    seconds = np.array(animation.get("keyTimes").split(";"), float) * float(animation.get("dur")[:-1])
    values = animation.get("values").split(";")
    now = (frame - 1) / FPS
    if animation.get("calcMode") == "discrete":
        return values[np.searchsorted(seconds, now, side="right") - 1]
    return [np.interp(now, seconds, column) for column in np.array([value.split() for value in values], float).T]


def states(layer, attribute, frame):
    return [played(animation, frame) for animation in layer.iterfind(f".//*[@attributeName='{attribute}']")]


def test_a_piece_waits_draws_holds_and_is_erased(bpy, animate, export):
    animate(add_drawing(bpy, LINES), (5, 0), (15, 1), (25, 1), (35, 0))
    layer = export()["Art"]
    shown = {frame: states(layer, "visibility", frame).count("visible") for frame in (1, 4, 7, 20, 33, 41)}
    assert shown == {1: 0, 4: 0, 7: 1, 20: 2, 33: 1, 41: 0}
    np.testing.assert_allclose(states(layer, "stroke-dasharray", 12), states(layer, "stroke-dasharray", 28), rtol=0.01)
    assert states(layer, "mask", 20) == ["none", "none"]


@pytest.mark.parametrize("means", ["strip", "driver"])
def test_strips_and_drivers_are_played(bpy, animate, export, means):
    obj = add_drawing(bpy, LINES)
    curve = animate(obj, (1, 0), (11, 1))
    path, action = curve.data_path, obj.animation_data.action
    obj.animation_data.action = None
    if means == "strip":
        obj.animation_data.nla_tracks.new().strips.new("Late", 21, action)
    else:
        obj.driver_add(path).driver.expression = "min(max((frame - 21) / 10, 0), 1)"
    layer = export()["Art"]
    assert [states(layer, "visibility", frame).count("visible") for frame in (20, 23, 32)] == [0, 1, 2]
    assert len(export("STILL")["Art"].findall(".//{*}path")) == 2


def test_it_plays_the_scenes_range(bpy, animate, export):
    animate(add_drawing(bpy, LINES), (1, 0), (41, 1))
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 7, 31
    layer = export()["Art"]
    assert {animation.get("dur") for animation in layer.iterfind(".//{*}animate")} == {"1.000s"}
    assert "visible" in states(layer, "visibility", 1)


@pytest.mark.parametrize("lens", ["ORTHO", "PERSP"])
def test_the_page_follows_the_camera(bpy, animate, export, camera, lens):
    from bpy_extras.object_utils import world_to_camera_view

    scene = bpy.context.scene
    obj = add_drawing(bpy, LINES)
    animate(obj, (1, 0), (10, 1))
    camera.data.type = lens
    for frame, x, distance, roll in ((1, 0, 5, 0), (30, 40, 12, 0.4)):
        camera.location = (x, -distance, 0)
        camera.rotation_euler.y = roll
        camera.data.ortho_scale = distance
        for owner, name in ((camera, "location"), (camera, "rotation_euler"), (camera.data, "ortho_scale")):
            owner.keyframe_insert(name, frame=frame)
    layer = export()["Art"]

    def see(frame):
        scene.frame_set(frame)
        x, y, _ = world_to_camera_view(scene, camera, obj.location)
        return complex(x * scene.render.resolution_x, (1 - y) * scene.render.resolution_y)

    for frame in (1, 12, 41):
        steps = {step.get("type"): played(step, frame) for step in layer.findall("{*}animateTransform")}
        scale = steps["scale"][0] * np.exp(1j * np.radians(steps["rotate"][0]))
        assert complex(*steps["translate"]) + scale * see(41) == pytest.approx(see(frame), abs=2)


def test_an_object_shows_only_while_it_renders(bpy, animate, export):
    animate(add_drawing(bpy, LINES), (1, 0), (30, 1))
    brief = add_drawing(bpy, LINES, "Brief")
    for frame, is_hidden in ((1, True), (10, False), (20, True)):
        brief.hide_render = is_hidden
        brief.keyframe_insert("hide_render", frame=frame)
    layer = export()["Brief"]
    assert [states(layer, "display", frame)[0] for frame in (9, 10, 19, 20)] == ["none", "inline", "inline", "none"]
    assert not states(layer, "visibility", 10)  # it has no draw-on


@pytest.mark.parametrize("retyped", [None, "IIII"])
def test_a_text_object_is_painted_on(bpy, animate, export, retyped):
    bpy.ops.object.text_add()
    text = bpy.context.object
    text.data.body = "Lo"
    animate(text, (11, 0), (31, 1))
    text.data.body = retyped or "Lo"
    (layer,) = export().values()
    shares = [np.mean(np.array(states(layer.find(".//{*}mask"), "visibility", n)) == "visible") for n in (10, 21, 32)]
    assert shares[0] == 0 and 0.2 < shares[1] < 0.8 and shares[2] == 1
    (still,) = export("STILL").values()
    assert layer.find("{*}g/{*}path").get("d") == still.find("{*}g/{*}path").get("d")
    with pytest.raises(RuntimeError, match="shows no"):
        export("STILL", current_frame=True)


def test_only_the_selection_is_written_and_the_scene_stays_as_it_was(bpy, animate, export):
    add_drawing(bpy, LINES, "Other")
    obj = add_drawing(bpy, LINES)
    animate(obj, (1, 0), (30, 1))
    scene = bpy.context.scene
    scene.frame_set(7)
    obj.keyframe_insert("location")
    obj.location.x = 3

    def describe():
        return scene.frame_current, scene.camera, scene.render.engine, obj.location.x, len(bpy.data.objects)

    before = describe()
    for kind in ("STILL", "PLOT", "ANIMATED"):
        assert list(export(kind, selected_only=True)) == ["Art"]
    assert describe() == before and obj.modifiers[0].show_render


def test_a_failed_export_keeps_the_old_file(bpy, ops, export, tmp_path):
    add_drawing(bpy, LINES)
    (tmp_path / "a.svg").write_text("mine")
    with pytest.raises(RuntimeError, match="click Animate"):
        export()
    with pytest.raises(RuntimeError, match=r"must end in \.svg"):
        ops.export_svg(filepath=str(tmp_path / "a.blend"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("preset", ["hearts", "ink"])
def test_a_plot_goes_round_a_fill_once(bpy, ops, export, tmp_path, preset):
    from curve_stylize.cli import main

    square = '<path d="M10 10h80v80h-80z" stroke="red" fill="gold"/>'
    (tmp_path / "in.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{square}</svg>')
    assert main(["apply", str(tmp_path / "in.svg"), "-p", "ink", "-o", str(tmp_path / "a.blend")]) == 0
    select(bpy, bpy.data.objects["in"])
    ops.stylize(preset=preset)
    bpy.context.scene.camera.location.x += 1  # so that the frame cuts the art
    (layer,) = export("PLOT").values()
    assert {path.get("style").split(";")[0] for path in layer.iterfind(".//{*}path")} == {"fill:none"}


def test_a_dot_and_a_finished_line_need_no_mask(bpy, animate, export):
    animate(add_drawing(bpy, [np.array([[0.0, 2.0]]), *LINES]), (1, 0), (30, 1))
    inks = export()["Art"].findall("{*}g/{*}path")
    assert ["mask" in ink.attrib for ink in inks] == [False, True, True]
    assert [states(ink, "visibility", 41) for ink in inks] == [["visible"]] * 3
    assert [states(ink, "mask", 41) for ink in inks[1:]] == [["none"]] * 2


def test_the_animation_ends_with_its_draw_on_and_not_with_the_scene(bpy, ops, tmp_path):
    ops.write_text(text="i", animate=True, start_frame=10, duration=20)
    ops.export_svg(filepath=str(tmp_path / "a.svg"), kind="ANIMATED")
    seconds = {float(found) for found in re.findall(r'dur="([\d.]+)s"', (tmp_path / "a.svg").read_text())}
    assert max(seconds) == pytest.approx(29 / FPS, abs=0.01)
