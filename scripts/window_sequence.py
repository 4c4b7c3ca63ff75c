"""Cut a whiteboard piece to markers by clicks in a real Blender window. Run it as you would `window_test.py`.

It saves board.blend, which plays in a Blender without the extension.
"""

import sys
from pathlib import Path

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parent))
from window import Steps, Window, blank_page, run

MOST_CLICKS = 20
CUES = (15, 85, 135, 205, 255, 315, 365, 445)
RING = np.exp(2j * np.pi * np.linspace(0, 1, 48))
RAYS = [np.exp(0.2j * np.pi * turn) * np.array([0.68, 0.95]) for turn in range(10)]
DRAWINGS = {
    ("House", -4 + 2j): [
        ([-0.8 + 0.3j, -0.8 - 0.8j, 0.8 - 0.8j, 0.8 + 0.3j], (0.9, 0.65, 0.25)),
        ([-1 + 0.3j, 1.1j, 1 + 0.3j, -1 + 0.3j], (0.6, 0.06, 0.04)),
        ([-0.2 - 0.8j, -0.2 - 0.1j, 0.2 - 0.1j, 0.2 - 0.8j], (0.2, 0.08, 0.03)),
    ],
    ("Sun", 2.1j): [(0.5 * RING, (1, 0.65, 0.03)), *((ray, None) for ray in RAYS)],
    ("Cloud", 4 + 2j): [((RING.real + 0.55j * RING.imag) * (1 + 0.2 * abs((RING**4).imag)), (0.5, 0.65, 0.9))],
    ("Tree", -2 - 2j): [
        ([-0.12, -0.15 - 1j, 0.15 - 1j, 0.12], (0.2, 0.08, 0.03)),
        (0.4j + RING * (0.6 + 0.1 * abs((RING**3).imag)), (0.1, 0.4, 0.08)),
    ],
    ("Boat", 2 - 2j): [
        ([-1 - 0.5j, -0.6 - 1j, 0.6 - 1j, 1 - 0.5j, -1 - 0.5j], (0.05, 0.2, 0.6)),
        ([-0.5j, 1j, 0.8 - 0.3j, -0.3j], (0.9, 0.85, 0.7)),
    ],
}
CAPTIONS = {"Home": -4.7 + 0.6j, "Shine": -0.7 + 0.6j, "Rain": 3.4 + 0.6j}


def add_drawing(name: str, place: complex, shapes: list) -> None:
    bpy.ops.object.grease_pencil_add(type="EMPTY", location=(place.real, 0, place.imag))
    obj = bpy.context.object
    obj.name = name
    obj.data.layers[0].use_lights = False
    drawing = obj.data.layers[0].frames[0].drawing
    drawing.add_strokes([len(line) for line, _ in shapes])
    for index, (line, colour) in enumerate(shapes):
        stroke = drawing.strokes[index]
        for point, spot in zip(stroke.points, np.asarray(line, complex), strict=True):
            point.position, point.radius, point.opacity = (spot.real, 0, spot.imag), 0.02, 1
        if colour:
            material = bpy.data.materials.new(name)
            bpy.data.materials.create_gpencil_data(material)
            material.grease_pencil.fill_color = (*colour, 1)
            obj.data.materials.append(material)
            stroke.material_index, stroke.fill_id = len(obj.data.materials) - 1, index + 1


def set_up_board(ui: Window) -> Steps:
    yield from blank_page(ui, drawing=False)
    scene = bpy.context.scene
    with ui.in_view():
        for (name, place), shapes in DRAWINGS.items():
            add_drawing(name, place, shapes)
        for text, place in CAPTIONS.items():
            scene.cursor.location = (place.real, 0, place.imag)
            bpy.ops.curve_stylize.write_text(text=text)
            bpy.context.view_layer.update()
            bpy.context.object.scale *= 1.4 / max(bpy.context.object.dimensions)
        bpy.ops.ed.undo_push()
    ui.area.spaces.active.region_3d.view_distance = 16
    ui.area.spaces.active.shading.color_type = "MATERIAL"
    scene.frame_end = 520
    yield from enlarge_timeline(ui)


def enlarge_timeline(ui: Window) -> Steps:
    """The factory layout's is too low to show markers."""
    area, _ = timeline(ui)
    ui.move(area.x + 400, area.y + area.height + 1)
    yield 0.2
    ui.window.event_simulate("LEFTMOUSE", "PRESS", **ui.mouse)
    for _ in range(8):
        ui.move(ui.mouse["x"], ui.mouse["y"] + 12)
        yield 0.1
    ui.window.event_simulate("LEFTMOUSE", "RELEASE", **ui.mouse)
    yield 0.3
    area, region = timeline(ui)
    with bpy.context.temp_override(window=ui.window, area=area, region=region):
        bpy.ops.anim.scene_range_frame()
    yield 0.3


def timeline(ui: Window) -> tuple[bpy.types.Area, bpy.types.Region]:
    area = next(area for area in ui.window.screen.areas if area.type == "DOPESHEET_EDITOR")
    return area, next(region for region in area.regions if region.type == "WINDOW")


def point_at_frame(ui: Window, frame: float, on_markers: bool = False) -> Steps:
    _, region = timeline(ui)
    x, _ = region.view2d.view_to_region(frame, 0, clip=False)
    ui.move(region.x + x, region.y + (18 if on_markers else region.height - 10))
    yield 0.1


def click_property(ui: Window, name: str, below: int = 0) -> Steps:
    """Click the sidebar's first button for that property, or so many pixels `below` it."""
    side = ui.region("UI")
    for y in range(side.y + side.height - 130, side.y, -5):
        ui.move(side.x + 0.3 * side.width, y)
        yield 0.01
        yield 0.01
        with ui.in_view("UI"):
            found = bpy.context.property and bpy.context.property[1].endswith(name)
        if found:
            ui.move(side.x + 0.3 * side.width, y - below)
            yield 0.1
            yield from ui.press("LEFTMOUSE")
            return
    raise AssertionError(f"No button for {name} is in sight")


def starts() -> list[int]:
    return [row.start for row in bpy.context.scene.curve_stylize_sequence.steps]


def cut_to_markers(ui: Window) -> Steps:
    yield from set_up_board(ui)
    clicks = 0
    for frame in CUES:
        yield from point_at_frame(ui, frame)
        yield from ui.press("LEFTMOUSE")
        yield from ui.press("M")
        clicks += 1
    scene = bpy.context.scene
    ui.point_at(0.5 + 0.5j)
    yield 0.1
    yield from ui.press("A")
    yield from ui.show_panel("Sequence")
    clicks += 2
    for click in (
        ui.click("curve_stylize.sequence()", panel="Sequence"),
        click_property(ui, "use_camera"),
        ui.click("cue_to_markers", panel="Sequence"),
        click_property(ui, "active", below=2 * 20),
        ui.click("erase_piece", panel="Sequence"),
    ):
        yield from click
        clicks += 1
    cues = sorted(marker.frame for marker in scene.timeline_markers)
    assert len(starts()) == len(CUES) + 1 and set(cues) < set(starts()), (cues, starts())

    before = starts()
    yield from point_at_frame(ui, cues[-1], on_markers=True)
    ui.window.event_simulate("LEFTMOUSE", "PRESS", **ui.mouse)
    for frame in range(cues[-1], cues[-1] + 32, 4):
        yield from point_at_frame(ui, frame, on_markers=True)
    ui.window.event_simulate("LEFTMOUSE", "RELEASE", **ui.mouse)
    yield 1.0
    clicks += 1
    dragged_to = max(marker.frame for marker in scene.timeline_markers)
    assert dragged_to > cues[-1] and dragged_to in starts()
    yield from ui.press("Z", ctrl=True)
    yield 1.0
    assert starts() == before, "undo takes the keys back with the marker"
    yield from ui.press("Z", ctrl=True, shift=True)
    yield 1.0
    assert starts()[-1] > before[-1]

    ui.point_at(0.5 + 0.5j)
    yield 0.1
    yield from ui.press("NUMPAD_0")
    bpy.context.scene.frame_current = CUES[3] + 25
    yield from ui.screenshot("sequence")
    bpy.ops.wm.save_as_mainfile(filepath=str(ui.folder / "board.blend"))
    print(f"{clicks} clicks, of which {len(CUES)} placed the markers")
    assert clicks <= MOST_CLICKS


run(cut_to_markers(Window(Path(sys.argv[-1]))))
