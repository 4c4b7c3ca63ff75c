"""Edit rigs by clicks and drags in a real Blender window, check each step, and keep screenshots.

With the extension enabled:
    xvfb-run -s "-screen 0 1280x800x24 -fbdir OUT" blender --window-geometry 0 0 1280 800 \\
        --enable-event-simulate --python scripts/window_rig.py -- OUT [JOB...]
"""

import sys
import time
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

sys.path.append(str(Path(__file__).parent))
from window import Steps, Window, blank_page, module, run

LONG, SHORT = range(2)
_NEAR = 2.0  # pixels; simulated events come at whole ones


class Editor(Window):
    """Its places are the viewport's pixels, as complex numbers."""

    def layout(self):
        """Return the handles of the active rig, as the viewport has them now."""
        bpy.context.view_layer.update()  # our turn may come before Blender has reported the last event's changes
        with self.in_view():
            return module("operators.handles").layouts_in_view(bpy.context)[-1]

    def hover(self, place: complex) -> Steps:
        for _ in range(2):  # the first move into the viewport only makes it active
            self.move(round(self.region().x + place.real), round(self.region().y + place.imag))
            yield 0.05

    def click_at(self, place: complex, **modifiers: bool) -> Steps:
        yield from self.hover(place)
        yield from self.press("LEFTMOUSE", **modifiers)

    def pull(self, start: complex, end: complex) -> Steps:
        """Press and move, without letting go."""
        yield from self.hover(start)
        self.window.event_simulate("LEFTMOUSE", "PRESS", **self.mouse)
        for place in np.linspace(start, end, 4):
            yield from self.hover(place)

    def let_go(self) -> Steps:
        self.window.event_simulate("LEFTMOUSE", "RELEASE", **self.mouse)
        yield 0.3

    def drag_to(self, start: complex, end: complex) -> Steps:
        yield from self.pull(start, end)
        yield from self.let_go()


def active() -> bpy.types.Object:
    return bpy.context.view_layer.objects.active


def rig() -> bpy.types.Object:
    return active().parent or active()


def line() -> np.ndarray:
    """Return (n, 3): the rig's stored points."""
    position = rig().data.layers[0].frames[0].drawing.attributes["position"]
    values = np.zeros(3 * len(position.data), np.float32)
    position.data.foreach_get("vector", values)
    return values.reshape(-1, 3)


def write_rig(ui: Editor, text: str, fill: float = 0.85) -> Steps:
    """Make a rig of the text, and have it take that share of the view."""
    yield from blank_page(ui, drawing=False)
    space = ui.area.spaces.active
    space.region_3d.view_perspective = "ORTHO"
    space.show_region_ui = space.overlay.show_cursor = space.overlay.show_axis_x = space.overlay.show_axis_z = False
    with ui.in_view():
        bpy.ops.curve_stylize.write_text(text=text, preset="brush")
        bpy.ops.curve_stylize.fit_gaussians()
        bpy.ops.ed.undo_push()
    points = line()
    space.region_3d.view_location = rig().matrix_world @ Vector((points.min(0) + points.max(0)) / 2)
    yield 0.3
    centres = ui.layout().centres
    share = max(np.ptp(centres.real) / ui.region().width, np.ptp(centres.imag) / ui.region().height)
    space.region_3d.view_distance *= share / fill
    yield 0.5


def drags(ui: Editor) -> Steps:
    yield from write_rig(ui, "Shen", fill=0.7)
    first = line()
    start = ui.layout().centres[3]
    yield from ui.pull(start, start - 40 + 20j)
    assert abs(ui.layout().centres[3] - (start - 40 + 20j)) < _NEAR
    assert not np.array_equal(line(), first), "the line follows in mid-drag"
    yield from ui.press("ESC")
    yield from ui.let_go()
    assert np.array_equal(line(), first), "Esc cancels"

    yield from ui.drag_to(start, start - 40 + 20j)
    moved = line()
    target = ui.layout().centres[3] + 70 + 50j
    yield from ui.drag_to(ui.layout().tips[3, LONG, 0], target)
    assert abs(ui.layout().tips[3, LONG] - target).min() < 5 * _NEAR
    yield from ui.screenshot("stretched")
    stretched = line()
    for expected, keys in ((moved, {}), (first, {}), (moved, {"shift": True}), (stretched, {"shift": True})):
        yield from ui.press("Z", ctrl=True, **keys)
        assert np.array_equal(line(), expected), "one drag is one undo step"

    bpy.context.preferences.edit.use_keyframe_insert_available = False
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = True
    yield from ui.drag_to(ui.layout().tips[3, SHORT, 0], ui.layout().tips[3, SHORT, 0] + 15)
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = False
    keyed = {curve.data_path for curve in module("data.keyframes").fcurves(active())}
    assert {"rotation_euler", "scale"} <= keyed, keyed


def keyed_poses(ui: Editor) -> Steps:
    """Two poses of a key-point that already has keys, by drags with Auto Keying on."""
    yield from write_rig(ui, "Shen", fill=0.7)
    scene = bpy.context.scene
    start = ui.layout().centres[7]
    yield from ui.click_at(start)
    active().keyframe_insert("location")
    scene.frame_set(21)
    yield 0.5
    scene.tool_settings.use_keyframe_insert_auto = True
    yield from ui.drag_to(start, start + 60 - 80j)
    scene.tool_settings.use_keyframe_insert_auto = False
    yield 0.5
    scene.frame_set(11)
    yield 0.3
    assert abs(ui.layout().centres[7] - (start + 30 - 40j)) < _NEAR
    yield from ui.screenshot("between-keys")
    yield from ui.drag_to(start + 30 - 40j, start - 50j)
    yield 0.5
    assert abs(ui.layout().centres[7] - (start - 50j)) < _NEAR, "an unkeyed drag holds until the frame changes"
    yield from ui.screenshot("off-keys")


def blenders_tools(ui: Editor) -> Steps:
    """Box select, G, R and S, and saving."""
    yield from write_rig(ui, "Shen", fill=0.7)
    centres = ui.layout().centres
    corner = complex(centres.real.min() - 70, centres.imag.min() - 70)
    opposite = complex(np.median(centres.real), centres.imag.max() + 70)
    yield from ui.drag_to(corner, opposite + 5)
    keypoints = rig().children
    selected = ui.layout().handles.is_selected
    assert selected[centres.real < opposite.real].all() and not selected[centres.real > opposite.real + 10].any()
    yield from ui.screenshot("box")
    yield from ui.click_at(centres[5])
    assert sum(keypoint.select_get() for keypoint in keypoints) == 1
    yield from ui.click_at(centres[6], shift=True)
    assert sum(keypoint.select_get() for keypoint in keypoints) == 2
    for key in "GRS":
        before = line()
        yield from ui.hover(corner)
        yield from ui.press(key)
        yield from ui.hover(corner + 40j)
        yield from ui.press("RET")
        assert not np.array_equal(line(), before), key

    path = str(ui.folder / "rig.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    with bpy.data.libraries.load(str(Path(path).replace(ui.folder / "copy.blend"))) as (stored, _):
        assert len(stored.objects) == len(keypoints) + 1, "the file holds no dot"
    bpy.ops.wm.open_mainfile(filepath=str(ui.folder / "copy.blend"))
    yield 1.0
    assert all(keypoint.instance_collection for keypoint in rig().children), "a rig from a file gets its dots"


def history(ui: Editor) -> Steps:
    """Undo and redo across the making of the dots, a save, a duplicate and a deletion."""
    yield from blank_page(ui, drawing=False)
    with ui.in_view():
        bpy.ops.curve_stylize.add_calligraphy("EXEC_DEFAULT", True)
    bpy.context.scene.curve_stylize.show_speed = True
    yield 0.5
    yield from ui.click_at(ui.layout().centres[3])
    yield from ui.press("D", shift=True)
    yield from ui.hover(ui.layout().centres[3] - 50j)
    yield from ui.press("RET")
    yield from ui.screenshot("duplicated")
    bpy.ops.wm.save_as_mainfile(filepath=str(ui.folder / "history.blend"))
    yield from ui.press("DEL")
    for count, is_redo in ((8, False), (7, False), (7, False), (0, False), (7, True), (7, True), (8, True), (7, True)):
        yield from ui.press("Z", ctrl=True, shift=is_redo)
        empties = [obj for obj in bpy.context.scene.objects if obj.type == "EMPTY"]
        assert len(empties) == count and all(len(empty.instance_collection.objects) == 1 for empty in empties)
    bpy.context.scene.curve_stylize.show_speed = False


def shared_direction(ui: Editor) -> Steps:
    yield from write_rig(ui, "Shen", fill=0.7)
    rig().curve_stylize.tied = True
    rig().curve_stylize.tied_aspect = 3
    yield 0.3
    yield from ui.click_at(ui.layout().centres[3])
    centre, tip = ui.layout().centres[3], ui.layout().tips[3, LONG, 0]
    before = rig().curve_stylize.tied_angle
    yield from ui.drag_to(tip, centre + (tip - centre) * 1j)
    assert abs(rig().curve_stylize.tied_angle - before - np.pi / 2) < 0.1
    yield from ui.screenshot("shared")
    yield from ui.press("Z", ctrl=True)
    assert rig().curve_stylize.tied_angle == before


def three_words(ui: Editor) -> Steps:
    yield from write_rig(ui, "Shen & Berio")
    yield from ui.screenshot("words")
    centres = ui.layout().centres
    yield from ui.click_at(centres[-12])
    yield from ui.hover(centres[-16])
    yield from ui.screenshot("words-edited")
    ui.area.spaces.active.shading.background_type = "THEME"
    yield from ui.screenshot("words-dark")
    print(f"{len(centres)} key-points")
    yield from _time_steps(ui, len(centres) - 12)


def _time_steps(ui: Editor, index: int) -> Steps:
    """Print the median processor times of a step of a drag, and of drawing the handles after it and at rest."""
    overlay = module("panels.overlay")
    draw_handles = overlay.draw_handles
    times: dict[str, list[float]] = {"step": [], "redraw after a step": [], "redraw": []}

    def timed(context: bpy.types.Context) -> None:
        begun = time.thread_time()
        draw_handles(context)
        times[kind].append(time.thread_time() - begun)

    layout = ui.layout()
    with ui.in_view():
        drag = module("handles.dragging").Drag(*module("handles.layout").pick([layout], layout.centres[index]), 0j)
    overlay.draw_handles = timed
    for step in range(1, 16):
        kind = "redraw after a step"
        begun = time.thread_time()
        drag.move_to(complex(step))
        bpy.context.view_layer.update()
        times["step"].append(time.thread_time() - begun)
        yield 0.1
        kind = "redraw"
        ui.region().tag_redraw()
        yield 0.1
    overlay.draw_handles = draw_handles
    print("; ".join(f"{name} {1000 * np.median(values):.1f} ms" for name, values in times.items()))


def perspective(ui: Editor) -> Steps:
    """A tilted rig that is scaled unevenly."""
    yield from write_rig(ui, "Shen", fill=0.6)
    rig().rotation_euler, rig().scale = (1.0, 0.2, 0.6), (1.2, 0.8, 1)
    ui.area.spaces.active.region_3d.view_perspective = "PERSP"
    yield 0.5
    target = ui.layout().centres[3] - 30 + 30j
    yield from ui.drag_to(ui.layout().centres[3], target)
    assert abs(ui.layout().centres[3] - target) < _NEAR and abs(active().location.z) < 1e-5
    yield from ui.drag_to(ui.layout().tips[3, LONG, 0], target + 60 + 60j)
    assert np.abs(line()[:, 2]).max() < 1e-4, "the line stays in its plane"
    yield from ui.screenshot("perspective")


def manual(ui: Editor) -> Steps:
    """The picture for docs/images/handles.png."""
    yield from write_rig(ui, "Shen", fill=0.72)
    ui.area.spaces.active.overlay.show_text = False
    yield from ui.click_at(ui.layout().centres[7])
    yield from ui.drag_to(ui.layout().tips[7, LONG, 0], ui.layout().centres[7] + 50 + 36j)
    centres = ui.layout().centres
    yield from ui.hover(centres[7] - 150j)
    view = ui.region()
    left, right = (round(view.x + x) for x in (centres.real.min() - 45, centres.real.max() + 35))
    top, bottom = (round(ui.window.height - view.y - y) for y in (centres.imag.max() + 45, centres.imag.min() - 45))
    yield from ui.screenshot("handles", np.s_[top:bottom, left:right])


def main() -> Steps:
    folder, *names = sys.argv[sys.argv.index("--") + 1 :]
    ui = Editor(Path(folder))
    for job in (drags, keyed_poses, history, shared_direction, three_words, perspective, blenders_tools, manual):
        if not names or job.__name__ in names:
            yield from job(ui)
            print("passed", job.__name__)


run(main())
