"""Edit looks from the panel by clicks and drags in a real Blender window. Run it as you would `window_test.py`."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parent))
from window import Steps, Window, blank_page, run

T = np.linspace(0, 1, 26)
LANDSCAPE = {
    "skyline": 0.3 + 0.7 * T + 1j * (0.45 + 0.1 * np.sin(3 * T)),
    "cloud": 0.3 + 0.85j + 0.18 * np.cos(6.4 * T) + 0.07j * np.sin(6.4 * T),
    "water": 0.45 + 0.55 * T + 0.28j,
    "grass": 0.6 * T + 1j * (0.3 - 0.25 * T**2),
}


def keys() -> list:
    return [key.drawing for key in bpy.context.view_layer.objects.active.data.layers[-1].frames]


def column(drawing, name: str) -> np.ndarray:
    values = np.zeros(len(drawing.attributes[name].data))
    drawing.attributes[name].data.foreach_get("value", values)
    return values


def widths() -> list[float]:
    """The mean radius of each key."""
    return [round(column(drawing, "radius").mean(), 6) for drawing in keys()]


def looks() -> list[int]:
    return column(keys()[0], "cs_look").astype(int).tolist()


def count_waiting() -> int:
    return sum("cs_waiting" in drawing.attributes for drawing in keys())


def shown_name(ui: Window) -> str:
    state = next(module for name, module in sys.modules.items() if name.endswith("curve_stylize.operators.state"))
    with ui.in_view():
        return state.shown_look(bpy.context)[1]


def set_mode(ui: Window, mode: str) -> Steps:
    with ui.in_view():
        bpy.ops.object.mode_set("EXEC_DEFAULT", True, mode=mode)
    yield 0.5


def undo(ui: Window, **modifiers: bool) -> Steps:
    ui.point_at(0.5 + 0.5j)
    yield 0.1
    yield from ui.press("Z", ctrl=True, **modifiers)


def hover_over_slider(ui: Window, name: str) -> Steps:
    yield from ui.show_panel("Stylize" if name in ("size", "width") else "Look Settings")
    side = ui.region("UI")
    for y in range(side.y + side.height - 130, side.y, -17):
        ui.move(side.x + 0.5 * side.width, y)
        yield 0.01
        yield 0.01
        with ui.in_view("UI"):
            if bpy.context.property and bpy.context.property[1].endswith(name):
                return
    raise AssertionError(f"No slider for {name} is in sight")


def drag_slider(ui: Window, name: str, end: str = "LEFTMOUSE", meanwhile: Callable[[], object] = list) -> Steps:
    """To the right. `meanwhile` is called before the button is let go."""
    yield from hover_over_slider(ui, name)
    x, y = ui.mouse.values()
    ui.window.event_simulate("LEFTMOUSE", "PRESS", **ui.mouse)
    for distance in range(6, 66, 6):
        ui.move(x + distance, y)
        yield 0.03
    meanwhile()
    if end == "ESC":
        ui.window.event_simulate("ESC", "PRESS", **ui.mouse)
        yield 0.1
    ui.window.event_simulate("LEFTMOUSE", "RELEASE", **ui.mouse)
    yield 0.2


def landscape(ui: Window) -> Steps:
    yield from blank_page(ui)
    yield from ui.click("curve_stylize.live")
    for preset, line in LANDSCAPE.items():
        bpy.context.scene.curve_stylize.preset = preset
        yield from ui.drag(line)
        yield 1.0  # for Live, on a busy machine
    drawn = widths(), looks()
    assert len(set(looks())) == 4 and all(looks()), looks()
    yield from drag_slider(ui, "width")
    assert (widths(), looks()) == drawn, "in Draw Mode the panel is the brush"
    yield from ui.click("curve_stylize.update")
    assert widths() > drawn[0] and len(set(looks())) == 4
    yield from undo(ui)

    yield from set_mode(ui, "OBJECT")
    assert (widths(), looks()) == drawn
    yield from ui.screenshot("panel-mixed")
    blocks = len(bpy.data.texts)
    in_mid_drag = []
    yield from drag_slider(ui, "width", meanwhile=lambda: in_mid_drag.extend(widths()))
    wider = widths(), looks()
    assert in_mid_drag > drawn[0] and len(set(looks())) == 4 and len(bpy.data.texts) <= blocks + 4
    yield from ui.screenshot("panel-wider")
    yield from undo(ui)
    assert (widths(), looks()) == drawn, "a drag is one undo step"
    yield from drag_slider(ui, "size", end="ESC")
    assert looks() == drawn[1], "Esc gives each look its own size back"
    yield from undo(ui, shift=True)
    assert (widths(), looks()) == wider
    yield from edit_one_stroke(ui)


def edit_one_stroke(ui: Window) -> Steps:
    yield from set_mode(ui, "EDIT")
    ui.point_at(0.05 + 0.75j)
    yield 0.1
    yield from ui.press("B")
    yield from ui.drag(0.05 + 0.75j + (0.3 + 0.2j) * T[::3])
    assert shown_name(ui) == "cloud"
    before = looks()
    yield from drag_slider(ui, "size")
    assert looks()[0] == before[0] and looks()[1] != before[1] and looks()[-1] == before[-1]
    yield from ui.screenshot("panel-edit")
    yield from undo(ui)
    assert looks() == before and shown_name(ui) == "cloud", "in Edit Mode too, a drag is one undo step"
    yield from ui.click("pick_look", across=[0.83])
    ui.point_at(LANDSCAPE["skyline"][13])
    yield 0.1
    yield from ui.press("LEFTMOUSE")
    assert shown_name(ui) == "skyline"
    yield from ui.click("select_same_look", across=[0.755])
    yield from ui.screenshot("panel-picked")
    assert [stroke.select for stroke in keys()[0].strokes][:3] == [True, True, False]


def redo_panel(ui: Window) -> Steps:
    yield from blank_page(ui)
    yield from ui.drag(LANDSCAPE["cloud"])
    yield from set_mode(ui, "OBJECT")
    bpy.context.scene.curve_stylize.preset = "vine"
    yield from drag_slider(ui, "seed")
    seed = bpy.context.scene.curve_stylize.seed
    assert seed and "cs_look" not in keys()[0].attributes, "a slider leaves plain strokes alone"
    yield from ui.click("curve_stylize.stylize")
    ui.point_at(0.6 + 0.6j)
    yield from ui.press("F9")
    yield from ui.screenshot("panel-redo")
    yield from ui.press("ESC")
    bpy.context.window_manager.operators[-1].preset = "cloud"
    with ui.in_view():
        bpy.ops.ed.undo_redo()
    yield 0.5
    assert shown_name(ui) == "cloud" and bpy.context.scene.curve_stylize_look.seed == seed


def wait_for_keys() -> Steps:
    longest = 0.0
    while count_waiting():
        started = time.perf_counter()
        yield 0.01
        longest = max(longest, time.perf_counter() - started)
    print(f"The window's longest pause was {longest:.2f} s")


def long_shot(ui: Window) -> Steps:
    yield from blank_page(ui, drawing=False)
    scene = bpy.context.scene
    with ui.in_view():
        bpy.ops.object.grease_pencil_add(type="MONKEY")
        for layer in bpy.context.object.data.layers:
            for frame in range(2, 41):
                layer.frames.copy(1, frame)
        scene.frame_set(20)
        bpy.ops.ed.undo_push()
        bpy.ops.curve_stylize.choose_look("EXEC_DEFAULT", True, preset="rough-ink")
    assert ["cs_id" in drawing.attributes for drawing in keys()] == [frame == 20 for frame in range(1, 41)]
    yield from wait_for_keys()
    narrow = np.array(widths())

    yield from drag_slider(ui, "width")
    assert widths()[19] > narrow[19] and widths()[-1] == narrow[-1], "the key that shows answers first"
    yield from ui.screenshot("panel-spreading")
    yield from undo(ui)
    yield 1.0
    yield from wait_for_keys()
    assert np.allclose(widths(), narrow, rtol=0.02), "an undo in the middle takes all of it back"
    yield from undo(ui, shift=True)
    yield from set_mode(ui, "EDIT")
    assert count_waiting()
    yield from wait_for_keys()
    wide = np.array(widths())
    assert (wide > 1.1 * narrow).all(), "a redo and a change of mode let it finish"
    yield from set_mode(ui, "OBJECT")

    yield from drag_slider(ui, "width")
    yield from render_meanwhile(ui)
    assert (widths() > 1.05 * wide).all()
    yield from drag_slider(ui, "seed")
    yield 0.6
    with ui.in_view():
        bpy.ops.object.delete("EXEC_DEFAULT", True)
    yield 0.5
    yield from undo(ui)
    assert count_waiting()
    yield from wait_for_keys()
    assert np.ptp(widths()) < 0.02 * widths()[0], "it goes on when a deletion is undone"


def render_meanwhile(ui: Window) -> Steps:
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.render.resolution_x = scene.render.resolution_y = 16
    bpy.context.preferences.view.render_display_type = "NONE"
    left = []
    bpy.app.handlers.render_pre.append(lambda *_: left.append(count_waiting()))
    assert count_waiting()
    with ui.in_view():
        bpy.ops.render.render("INVOKE_DEFAULT")
    while not left or bpy.app.is_job_running("RENDER"):
        yield 0.2
    bpy.app.handlers.render_pre.pop()
    assert left == [0], "a render waits for the other keys"


def main() -> Steps:
    folder, *names = sys.argv[sys.argv.index("--") + 1 :]
    ui = Window(Path(folder))
    for job in (landscape, redo_panel, long_shot):
        if not names or job.__name__ in names:
            yield from job(ui)
            print("passed", job.__name__)


run(main())
