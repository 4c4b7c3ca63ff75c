"""Go through the gallery and Compare All by clicks in a real Blender window, check each step, and keep screenshots.

With the extension enabled:
    xvfb-run -s "-screen 0 1280x800x24 -fbdir OUT" blender --window-geometry 0 0 1280 800 \\
        --enable-event-simulate --python scripts/window_gallery.py -- OUT [JOB...]
"""

import sys
import time
from pathlib import Path

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parent))
from window import Steps, Window, face_page, module, run

_PATIENCE = 90  # seconds, for the pictures in sight
_MEDIUM_MENU = 140  # pixels below the top of the sidebar, with only Look Settings unfolded


class Gallery(Window):
    """It notes where the sidebar's buttons are, and counts the clicks."""

    clicks = 0

    def survey(self) -> Steps:
        """Hover over the sidebar, and note a place for each button's Python command."""
        side = self.region("UI")
        self.buttons: dict[str, tuple[float, int]] = {}
        scale = bpy.context.preferences.system.ui_scale
        for y in range(side.y + side.height - round(44 * scale), side.y, -int(19 * scale)):
            for x in side.x + np.array([0.065, 0.4, 0.7, 0.75]) * side.width:
                self.move(x, y)
                yield 0.01
                yield 0.01
                with self.in_view("UI"):
                    if bpy.ops.ui.copy_python_command_button.poll():
                        bpy.ops.ui.copy_python_command_button()
                        self.buttons.setdefault(bpy.context.window_manager.clipboard, (x, y))

    @property
    def next_page(self) -> tuple[float, int]:
        """The right arrow, in the row of Compare All."""
        side = self.region("UI")
        return side.x + 0.29 * side.width, self.place_of("compare_looks")[1]

    def shift_click(self, x: float, y: float) -> Steps:
        self.window.event_simulate("LEFT_SHIFT", "PRESS", **self.mouse, shift=True)
        yield from self.click_at(x, y, shift=True)
        self.window.event_simulate("LEFT_SHIFT", "RELEASE", **self.mouse)

    def place_of(self, *words: str) -> tuple[float, int]:
        found = [place for command, place in self.buttons.items() if all(word in command for word in words)]
        assert found, f"No button for {words} is among {list(self.buttons)}"
        return found[0]

    def click_at(self, x: float, y: float, **modifiers: bool) -> Steps:
        self.move(x, y)
        yield 0.15
        yield from self.press("LEFTMOUSE", **modifiers)
        self.clicks += 1

    def click_on(self, *words: str, **modifiers: bool) -> Steps:
        yield from self.click_at(*self.place_of(*words), **modifiers)

    def click_in_sheet(self, box) -> Steps:
        view = self.region()
        yield from self.click_at(view.x + box.left + box.width / 2, view.y + box.bottom + box.height / 2)


def sheet():
    return module("operators.comparing").open_sheet()


def title() -> str:
    return module("operators.gallery").catalogue().title(*module("operators.state").shown_look(bpy.context))


def positions() -> bytes:
    """Of every drawing in the file."""
    found = []
    for layer in (layer for obj in bpy.data.objects if obj.type == "GREASEPENCIL" for layer in obj.data.layers):
        if position := layer.current_frame().drawing.attributes.get("position"):
            found.append(np.zeros(3 * len(position.data), np.float32))
            position.data.foreach_get("vector", found[-1])
    return b"".join(values.tobytes() for values in found)


def start(ui: Gallery, kind: str | None) -> Steps:
    with ui.in_view():
        bpy.data.batch_remove(bpy.data.objects)
        if kind:
            bpy.ops.object.grease_pencil_add(type=kind)
        bpy.context.scene.curve_stylize.preset = "ink"
        bpy.ops.ed.undo_push()
    yield from face_page(ui, distance=5)
    if not hasattr(ui, "buttons"):
        yield from ui.survey()


def wait_for_pictures() -> Steps:
    """Say how long it took, and the longest that the window went without a turn."""
    begun = last = time.perf_counter()
    longest = 0.0
    grid, darkroom = sheet().grid, sheet().darkroom
    while any(getattr(darkroom.prints.get(index), "size", None) != grid.picture_size for index in grid.in_sight()):
        yield 0.02
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
        assert last - begun < _PATIENCE
    print(f"{len(grid.in_sight())} pictures in {last - begun:.1f} s; longest pause {longest:.2f} s")


def ten_looks(ui: Gallery) -> Steps:
    yield from start(ui, "MONKEY")
    ui.place_of("curve_stylize.stylize")
    tiles = [place for command, place in ui.buttons.items() if "choose_look" in command and "part" not in command]
    ui.clicks = 0
    yield from ui.click_on("open_group", "Nature")
    seen = {}
    for index in range(10):
        if index == len(tiles):  # the window is too small for ten on a page
            yield from ui.click_at(*ui.next_page)
        yield from ui.click_at(*tiles[index % len(tiles)])
        seen[title()] = positions()
    assert ui.clicks == 12 and len(seen) == len(set(seen.values())) == 10, list(seen)
    yield from ui.screenshot("gallery")

    last, before_last, *_ = reversed(seen)
    yield from ui.click_on("step_look", "-1")
    assert title() == before_last
    yield from ui.press("Z", ctrl=True)
    assert title() == last and positions() == seen[last]

    yield from ui.click_at(*ui.next_page)
    yield from ui.click_at(*tiles[0])
    yield from ui.click_on("open_group", "Media")
    yield from ui.shift_click(*tiles[4])
    assert title() == "Cloud in Dry Brush", title()
    yield from ui.click_on("open_group", "Pens")
    yield from ui.shift_click(*ui.place_of("choose_look", "broad-nib"))
    assert title() == "Cloud with Broad Nib in Dry Brush", title()
    yield from ui.screenshot("mixed")
    yield from ui.show_panel("Look Settings")
    side = ui.region("UI")
    yield from ui.click_at(side.x + 0.6 * side.width, side.y + side.height - _MEDIUM_MENU)
    yield from ui.screenshot("media")
    yield from ui.press("N")  # the key of the menu's None
    assert title() == "Cloud with Broad Nib", title()
    yield from ui.show_panel("Stylize")


def compare(ui: Gallery) -> Steps:
    yield from start(ui, "MONKEY")
    yield from ui.click_on("choose_look", "gothic")
    before = positions(), len(bpy.data.images), len(bpy.data.texts)
    yield from ui.click_on("compare_looks")
    yield from wait_for_pictures()
    yield from ui.screenshot("compare")
    ui.point_at(0.3 + 0.6j)
    for _ in range(7):
        yield from ui.press("WHEELDOWNMOUSE")
    yield from wait_for_pictures()
    yield from ui.screenshot("compare-scrolled")
    yield from ui.press("WHEELUPMOUSE", ctrl=True)
    yield from wait_for_pictures()
    yield from ui.screenshot("compare-larger")
    yield from ui.press("ESC")
    assert sheet() is None and before == (positions(), len(bpy.data.images), len(bpy.data.texts))

    yield from ui.click_on("compare_looks")
    wanted = sheet().entries[2].label
    yield from ui.click_in_sheet(sheet().grid.tile(2))
    assert sheet() is None and title() == wanted and positions() != before[0]
    yield from ui.press("Z", ctrl=True)
    assert title() == "Gothic" and positions() == before[0]


def manual(ui: Gallery) -> Steps:
    """The picture for docs/images/compare.png."""
    yield from start(ui, "MONKEY")
    bpy.ops.curve_stylize.choose_look(preset="sun")
    yield from ui.click_on("compare_looks")
    yield from wait_for_pictures()
    yield from ui.screenshot("manual")
    yield from ui.press("ESC")


def crowd(ui: Gallery) -> Steps:
    """3,000 rings, with nothing selected."""
    yield from start(ui, "EMPTY")
    obj = bpy.context.view_layer.objects.active
    drawing = obj.data.layers[0].current_frame().drawing
    drawing.add_strokes([24] * 3000)
    middles = np.add.outer(np.arange(-30, 30), 1j * np.arange(-25, 25)).reshape(-1, 1)
    rings = 0.06 * (middles + 0.3 * np.exp(1j * np.linspace(0, 6, 24))).ravel()
    points = np.column_stack([rings.real, 0 * rings.real, rings.imag])
    drawing.attributes["position"].data.foreach_set("vector", points.ravel())
    radius = drawing.attributes.get("radius") or drawing.attributes.new("radius", "FLOAT", "POINT")
    radius.data.foreach_set("value", np.full(len(points), 0.002))
    obj.select_set(False)
    yield 1.0
    yield from ui.click_on("compare_looks")
    yield from wait_for_pictures()
    yield from ui.screenshot("compare-detail")
    yield from ui.press("TAB")
    assert not sheet().shows_detail
    yield from ui.click_in_sheet(sheet().grid.close_button)
    assert sheet() is None


def full_hd(ui: Gallery) -> Steps:
    """The 2D Animation workspace, scaled so that the window holds what one of 1080 pixels does."""
    extension = module("operators.gallery").EXTENSION
    bpy.ops.wm.read_homefile(app_template="2D_Animation")
    yield 1.0
    bpy.ops.preferences.addon_enable(module=extension)  # a template brings its own preferences
    bpy.context.preferences.view.ui_scale = ui.window.height / 1080
    ui.area.spaces.active.show_region_ui = True
    yield 2.0
    ui.region("UI").active_panel_category = "Stylize"
    ui.region("UI").tag_redraw()
    yield 1.0
    yield from ui.screenshot("full-hd")
    yield from ui.survey()
    ui.place_of("curve_stylize.learn_style")
    yield from ui.click_on("compare_looks")
    yield from wait_for_pictures()
    yield from ui.screenshot("compare-full-hd")


def empty_scene(ui: Gallery) -> Steps:
    """A file that is opened meanwhile closes the sheet."""
    yield from start(ui, None)
    yield from ui.click_on("compare_looks")
    yield from wait_for_pictures()
    yield from ui.screenshot("compare-empty")
    bpy.ops.wm.read_homefile()
    yield 1.0
    assert sheet() is None


def main() -> Steps:
    folder, *names = sys.argv[sys.argv.index("--") + 1 :]
    ui = Gallery(Path(folder))
    for job in (ten_looks, compare, manual, crowd, empty_scene, full_hd):
        if not names or job.__name__ in names:
            yield from job(ui)
            print("passed", job.__name__)


run(main())
