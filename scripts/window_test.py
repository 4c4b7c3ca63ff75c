"""Do an artist's jobs in a real Blender window, check each step, and keep screenshots.

With the extension enabled:
    xvfb-run -s "-screen 0 1280x800x24 -fbdir OUT" blender --window-geometry 0 0 1280 800 \\
        --enable-event-simulate --python scripts/window_test.py -- OUT [JOB...]
"""

import sys
import time
from pathlib import Path

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parent))
from window import Steps, Window, blank_page, face_page, run

T = np.linspace(0, 1, 26)


def choose(preset: str) -> None:
    bpy.context.scene.curve_stylize.preset = preset


def stylized() -> list[bool]:
    drawing = bpy.context.view_layer.objects.active.data.layers.active.current_frame().drawing
    ids = drawing.attributes.get("cs_id")
    return [bool(ids and ids.data[index].value[0]) for index in range(len(drawing.strokes))]


def first_screen(ui: Window) -> Steps:
    """The picture for docs/images/panel.png, and then the rest of a first job."""
    yield from blank_page(ui, drawing=False)
    with ui.in_view():
        bpy.ops.object.grease_pencil_add(type="MONKEY")
        bpy.ops.curve_stylize.choose_look("EXEC_DEFAULT", True, preset="brush")
    yield from face_page(ui, distance=4)
    view = ui.area.spaces.active.region_3d
    view.view_location.x = 0.6
    ui.point_at(0)
    yield 1.0
    yield from ui.screenshot("panel")
    view.view_location.x = 0
    art = bpy.context.view_layer.objects.active
    yield from ui.click("curve_stylize.animate")
    assert art.modifiers
    yield from ui.click("remove_animation", across=[0.83])
    yield from ui.click("curve_stylize.revert")
    assert not art.modifiers and not any(stylized())


def landscape(ui: Window) -> Steps:
    yield from blank_page(ui)
    yield from ui.click("curve_stylize.live")
    for preset, line in (
        ("skyline", 0.3 + 0.7 * T + 1j * (0.45 + 0.1 * np.sin(3 * T))),
        ("cloud", 0.3 + 0.85j + 0.18 * np.cos(6.4 * T) + 0.07j * np.sin(6.4 * T)),
        ("water", 0.45 + 0.55 * T + 0.28j),
        ("grass", 0.6 * T + 1j * (0.3 - 0.25 * T**2)),
    ):
        choose(preset)
        yield from ui.drag(line)
    assert stylized() == [True] * 4
    yield from ui.screenshot("landscape")


def learn_and_draw(ui: Window) -> Steps:
    yield from blank_page(ui)
    loops = np.linspace(0, 1, 70)
    yield from ui.drag(0.1 + 0.35 * loops + 0.88j + 0.04 * np.exp(25j * loops))
    yield from ui.click("learn_style")
    yield from ui.screenshot("learn")
    for _ in range(2):
        yield from ui.press("RET")
    assert bpy.context.scene.curve_stylize.preset.startswith("My Style")
    yield from ui.click("curve_stylize.live")
    for height in (0.7, 0.5, 0.3):
        yield from ui.drag(0.05 + 0.9 * T + 1j * (height + 0.05 * np.sin(6 * T)))
    assert stylized() == [False, True, True, True], stylized()
    yield from ui.press("Z", ctrl=True)
    assert stylized() == [False, True, True]
    yield from ui.drag(0.05 + 0.9 * T + 0.1j)
    assert stylized() == [False, True, True, True], stylized()
    with ui.in_view():
        bpy.ops.wm.tool_set_by_id(name="builtin_brush.Erase")
    bpy.context.scene.tool_settings.gpencil_paint.brush.gpencil_settings.eraser_mode = "HARD"
    yield from ui.drag(0.5 + 1j * (0.42 + 0.18 * T))
    erased = stylized()
    assert len(erased) > 4 and all(erased[1:])
    with ui.in_view():
        bpy.ops.wm.tool_set_by_id(name="builtin.brush")
    bpy.ops.wm.save_as_mainfile(filepath=str(ui.folder / "live.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(ui.folder / "live.blend"))
    yield 1.0
    assert stylized() == erased
    yield from ui.drag(0.05 + 0.9 * T + 0.3j)
    assert stylized() == [*erased, True]
    yield from ui.screenshot("live")


def signature(ui: Window) -> Steps:
    yield from blank_page(ui, drawing=False)
    yield from ui.click("place_key_points", panel="Calligraphy and Text")
    for place in (0.1 + 0.35j, 0.4 + 0.8j, 0.25 + 0.8j, 0.33 + 0.25j, 0.55 + 0.55j, 0.6 + 0.3j, 0.9 + 0.5j):
        ui.point_at(place)
        yield from ui.press("LEFTMOUSE")
    yield from ui.press("RET")
    rig = bpy.context.view_layer.objects.active
    before = rig.dimensions.x
    rig.select_set(False)
    max(rig.children, key=lambda key: key.location.x).select_set(True)
    yield from ui.press("G")
    ui.point_at(0.98 + 0.62j)
    yield 0.5
    assert rig.dimensions.x > before, "the stroke follows in mid-drag"
    yield from ui.press("RET")
    bpy.context.scene.curve_stylize.show_speed = bpy.context.scene.curve_stylize.use_pen = True
    yield from ui.click("curve_stylize.animate")
    bpy.context.scene.frame_set(15)
    yield from ui.screenshot("signature")
    assert rig.modifiers and "Pen" in bpy.data.objects
    bpy.context.scene.curve_stylize.show_speed = bpy.context.scene.curve_stylize.use_pen = False


def title(ui: Window) -> Steps:
    yield from blank_page(ui, drawing=False)
    yield from ui.click("write_text")
    yield from ui.type("The End")
    yield from ui.screenshot("write")
    for _ in range(2):
        yield from ui.press("RET")
    yield from ui.click("curve_stylize.animate")
    text = bpy.context.view_layer.objects.active
    assert text.curve_stylize.text == "The End" and text.modifiers
    bpy.context.scene.frame_set(100)
    yield from ui.screenshot("title")


def shot(ui: Window) -> Steps:
    yield from blank_page(ui, drawing=False)
    with ui.in_view():
        bpy.ops.object.grease_pencil_add(type="MONKEY")
        for layer in bpy.context.object.data.layers:
            for frame in range(2, 251):
                layer.frames.copy(1, frame)
        bpy.ops.ed.undo_push()
    choose("rough-ink")
    yield from ui.click("curve_stylize.stylize")
    yield from ui.screenshot("progress")
    yield from ui.press("ESC")
    yield 1.0
    assert not any(stylized()), "Esc leaves the scene as it was"
    for layer in bpy.context.view_layer.objects.active.data.layers:
        for frame in range(13, 251):
            layer.frames.remove(frame)
    with ui.in_view():
        bpy.ops.ed.undo_push()
    yield from ui.click("curve_stylize.stylize")
    while ui.window.modal_operators:
        yield 0.2
    assert all(stylized())
    ui.point_at(0.2 + 0.6j)
    yield from ui.press("F9")
    yield from ui.screenshot("redo")
    yield from ui.press("ESC")
    bpy.context.window_manager.operators[-1].seed = 5
    with ui.in_view():
        bpy.ops.ed.undo_redo()
    yield 1.0
    assert all(stylized()) and bpy.context.scene.curve_stylize.seed == 5
    (ui.folder / "shots").mkdir(exist_ok=True)
    for name in ("a", "b"):
        bpy.ops.wm.save_as_mainfile(filepath=str(ui.folder / "shots" / f"{name}.blend"), copy=True)


def edit_sketch(ui: Window) -> Steps:
    yield from blank_page(ui)
    yield from ui.drag(0.1 + 0.5 * T + 1j * (0.5 + 0.2 * np.sin(6 * T)))
    choose("vine")
    yield from ui.click("curve_stylize.stylize")
    art = bpy.context.view_layer.objects.active
    yield from ui.click("edit_sketch")
    before = art.dimensions.x
    ui.point_at(0.6 + 0.5j)
    for key in ("A", "S"):
        yield from ui.press(key)
    ui.point_at(0.75 + 0.5j)
    yield 0.3
    yield from ui.press("RET")
    yield from ui.screenshot("sketch")
    assert art.dimensions.x > 1.2 * before and stylized() == [False]
    yield from ui.click("edit_sketch")
    assert stylized() == [True]


def second_window(ui: Window) -> Steps:
    """An undo in another window, while a long job is being planned."""
    yield from blank_page(ui, drawing=False)
    with ui.in_view():
        bpy.ops.object.grease_pencil_add(type="MONKEY")
        layer = bpy.context.object.data.layers[-1]
        for frame in range(2, 201):
            layer.frames.copy(1, frame)
        bpy.ops.ed.undo_push()
        layer.opacity = 0.5
        bpy.ops.ed.undo_push()
        bpy.ops.wm.window_new()
    yield 2.0
    other = bpy.context.window_manager.windows[1]
    with ui.in_view():
        assert bpy.ops.curve_stylize.stylize("INVOKE_DEFAULT", preset="curls", coherent=False) == {"RUNNING_MODAL"}
    middle = {"x": other.width // 2, "y": other.height // 2}
    other.event_simulate("MOUSEMOVE", "NOTHING", **middle)
    yield 0.1
    for value in ("PRESS", "RELEASE"):
        other.event_simulate("Z", value, ctrl=True, **middle)
    while ui.window.modal_operators:
        yield 0.2
    layer = bpy.context.view_layer.objects.active.data.layers[-1]
    assert layer.opacity == 1 and all("cs_id" in frame.drawing.attributes for frame in layer.frames)
    with bpy.context.temp_override(window=other):
        bpy.ops.wm.window_close()


def drag_while_rendering(ui: Window) -> Steps:
    yield from blank_page(ui, drawing=False)
    scene = bpy.context.scene
    with ui.in_view():
        bpy.ops.curve_stylize.add_calligraphy()
        rig = bpy.context.object
        bpy.ops.curve_stylize.animate(use_pen=True, duration=20)
        bpy.ops.object.camera_add(location=(0, -8, 0), rotation=(np.pi / 2, 0, 0))
        scene.camera = bpy.context.object
        scene.camera.select_set(False)
    max((key for key in rig.children if key.type == "EMPTY"), key=lambda key: key.location.x).select_set(True)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.render.resolution_x, scene.render.resolution_y, scene.frame_end = 64, 48, 150
    scene.render.filepath = f"{ui.folder}/frames/"
    bpy.context.preferences.view.render_display_type = "NONE"

    def end_of_line() -> float:
        return rig.data.layers[0].frames[0].drawing.attributes["position"].data[-1].vector.x

    def dawdle(*_: object) -> None:
        time.sleep(0.1)  # so that the render outlasts the drags; a simulated Esc can't stop it

    bpy.app.handlers.render_post.append(dawdle)
    before = end_of_line()
    with ui.in_view():
        bpy.ops.render.render("INVOKE_DEFAULT", animation=True)
    yield 1.5
    for _ in range(6):
        ui.point_at(0.5 + 0.5j)
        yield from ui.press("G")
        for step in T[::3]:
            ui.point_at(0.5 + 0.5j + 0.01 * step + 0.1j * np.sin(2 * np.pi * step))
            yield 0.01
        yield from ui.press("RET")
    assert bpy.app.is_job_running("RENDER") and end_of_line() == before, "nothing is written during the render"
    bpy.app.handlers.render_post.remove(dawdle)
    while bpy.app.is_job_running("RENDER"):
        yield 0.2
    yield 1.0
    assert end_of_line() > before + 0.03, "the rig catches up afterwards"
    scene.frame_end = 250


def main() -> Steps:
    folder, *names = sys.argv[sys.argv.index("--") + 1 :]
    ui = Window(Path(folder))
    first_jobs = first_screen, landscape, learn_and_draw, signature, title
    for job in (*first_jobs, shot, edit_sketch, second_window, drag_while_rendering):
        if not names or job.__name__ in names:
            yield from job(ui)
            print("passed", job.__name__)


run(main())
