"""An SVG made from a .blend plays the artist's draw-ons."""

from xml.etree import ElementTree

import numpy as np
import pytest
from scenes import add_drawing, length, select, shown, strokes
from shapes import wave
from test_command import run_in

FPS = 30
ROUNDING = 1e-3  # of a drawn share, since an SVG's duration is in whole milliseconds
LINES = [wave(1, 0.1), wave(3, 0.1, 2, (0, 1)), wave(2, 0.1, 2, (0, 2))]


@pytest.fixture
def animate(bpy, ops):
    bpy.context.scene.render.fps = FPS

    def animate(name, **settings):
        obj = add_drawing(bpy, LINES, name)
        select(bpy, obj)
        ops.animate(**settings)
        return obj

    return animate


@pytest.fixture
def export(bpy, tmp_path):
    def export(*options):
        """Each object's paths, by its name."""
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
        run_in(tmp_path, "apply", "a.blend", "-p", "ink", "--animate", "--format", "plot", "-o", "a.svg", *options)
        layers = ElementTree.parse(tmp_path / "a.svg").getroot()
        label = "{http://www.inkscape.org/namespaces/inkscape}label"
        return {layer.get(label).split(":")[0]: layer.findall(".//{*}path") for layer in layers}

    return export


def played(path, attribute, frame):
    """As a viewer would show it. Of a dash pattern, the dash."""
    animation = path.find(f"*[@attributeName='{attribute}']")
    seconds = np.array(animation.get("keyTimes").split(";"), float) * float(animation.get("dur")[:-1])
    values = animation.get("values").split(";")
    now = (frame - 1) / FPS
    if animation.get("calcMode") == "discrete":
        return values[np.searchsorted(seconds, now, side="right") - 1]
    return np.interp(now, seconds, [float(value.split()[0]) for value in values])


def share_drawn(paths, frame):
    whole = sum(max(played(path, "stroke-dasharray", end) for end in (1, 10_000)) for path in paths)
    visible = [path for path in paths if played(path, "visibility", frame) == "visible"]
    return sum(played(path, "stroke-dasharray", frame) for path in visible) / whole


def frames_moving(paths):
    """The last frame before anything is drawn, and the first on which all is."""
    shares = np.array([share_drawn(paths, frame) for frame in range(1, 300)])
    return 1 + np.flatnonzero(shares < ROUNDING)[-1], 1 + np.flatnonzero(shares > 1 - ROUNDING)[0]


def test_each_object_plays_as_it_does_in_blender(bpy, animate, export):
    objects = [
        animate("Plain", start_frame=50, duration=20),
        animate("Erased", start_frame=10, duration=40, reveal="erase", sequence="size"),
        animate("Eased", start_frame=20, duration=30, overlap=0.5),
    ]
    curve = objects[2].animation_data.action.layers[0].strips[0].channelbags[0].fcurves[0]
    curve.keyframe_points[1].co.x = 90
    for frame in (35, 60):  # a pause
        curve.keyframe_points.insert(frame, 0.4)
    for key in curve.keyframe_points:
        key.interpolation = "BEZIER"
    curve.update()
    paths = export()
    for obj in objects:
        for frame in range(1, 100, 3):
            expected = length(strokes(shown(bpy, obj, frame))) / length(LINES)
            assert share_drawn(paths[obj.name], frame) == pytest.approx(expected, abs=0.03), (obj.name, frame)


def test_order_and_direction_are_kept(animate, export):
    animate("Art", duration=60, sequence="size", direction="reversed")
    paths = export()["Art"]
    assert np.argsort([frames_moving([path])[0] for path in paths]).tolist() == [1, 2, 0]
    assert all(played(path, "visibility", 1) == "hidden" for path in paths)
    assert all(played(path, "stroke-dashoffset", 1) < 0 for path in paths)


@pytest.mark.parametrize(
    ("setting", "expected"), [("duration=10", (50, 60)), ("start_frame=5", (5, 25)), ("sequence=size", (50, 70))]
)
def test_a_given_setting_replaces_only_itself(animate, export, setting, expected):
    animate("Art", start_frame=50, duration=20)
    paths = export("--set", setting)["Art"]
    assert frames_moving(paths) == expected
    first = np.argmin([frames_moving([path])[0] for path in paths])
    assert first == (1 if setting == "sequence=size" else 0)


def test_an_object_with_no_draw_on_gets_the_presets(bpy, animate, export):
    animate("Timed", start_frame=150, duration=20)
    add_drawing(bpy, LINES, "Still")
    paths = export()
    assert frames_moving(paths["Timed"]) == (150, 170)
    start, end = frames_moving(paths["Still"])
    assert start == 1 and 1 < end < 150
