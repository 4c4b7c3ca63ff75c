"""A real Blender window, driven by simulated input. Each `yield` gives its event loop a turn."""

import os
import struct
import sys
import traceback
import zlib
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

import bpy
import numpy as np

Steps = Iterator[float]
PANELS = ("Stylize", "Look Settings", "Animation", "Sequence", "Calligraphy and Text", "3D", "Batch")
_HEADER = 28  # pixels from one folded panel to the next
_GALLERY = 268  # pixels of tiles, which the search for a button skips


class Window:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.open_panel = PANELS[0]

    @property
    def window(self) -> bpy.types.Window:
        return bpy.context.window_manager.windows[0]

    @property
    def area(self) -> bpy.types.Area:
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    def region(self, kind: str = "WINDOW") -> bpy.types.Region:
        return next(region for region in self.area.regions if region.type == kind)

    def in_view(self, kind: str = "WINDOW"):
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region(kind))

    def screenshot(self, name: str, part: tuple[slice, ...] = ()) -> Steps:
        """From Xvfb's frame buffer, since Blender's own screenshot is black there. `part` picks rows and columns."""
        yield 0.8
        raw = (self.folder / "Xvfb_screen0").read_bytes()
        width, height = struct.unpack_from(">II", raw, 16)
        rows = np.frombuffer(raw[-width * height * 4 :], np.uint8).reshape(height, width, 4)[:, :, 2::-1][part]
        height, width, _ = rows.shape
        pixels = zlib.compress(np.pad(rows.reshape(height, -1), ((0, 0), (1, 0))).tobytes())
        chunks = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT" + pixels, b"IEND"
        framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
        (self.folder / f"{name}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))

    def move(self, x: float, y: float) -> None:
        self.mouse = {"x": int(x), "y": int(y)}
        self.window.event_simulate("MOUSEMOVE", "NOTHING", **self.mouse)

    def press(self, key: str, **modifiers: bool) -> Steps:
        for value in ("PRESS", "RELEASE"):
            self.window.event_simulate(key, value, **self.mouse, **modifiers)
            yield 0.25
        for name in modifiers:  # or Blender would take it to be held during a later drag
            self.window.event_simulate(f"LEFT_{name.upper()}", "RELEASE", **self.mouse)

    def type(self, text: str) -> Steps:
        for letter in text:
            self.window.event_simulate("A", "PRESS", unicode=letter, **self.mouse)
            yield 0.02

    def point_at(self, place: complex) -> None:
        """From 0 to 1 + 1j over the part of the viewport that is clear."""
        view = self.region()
        self.move(
            view.x + 80 + place.real * (view.width - self.region("UI").width - 110),
            view.y + 100 + place.imag * (view.height - 190),
        )

    def drag(self, places: Sequence[complex], **modifiers: bool) -> Steps:
        self.point_at(places[0])
        yield 0.1
        self.window.event_simulate("LEFTMOUSE", "PRESS", **self.mouse, **modifiers)
        for place in places:
            self.point_at(place)
            yield 0.01
        self.window.event_simulate("LEFTMOUSE", "RELEASE", **self.mouse)
        yield 0.5

    def show_panel(self, title: str) -> Steps:
        """Fold the open panel and unfold that one. With all above it folded, a header's place is known."""
        side = self.region("UI")
        for name in (self.open_panel, title) if title != self.open_panel else ():
            self.move(side.x + 120, side.y + side.height - _HEADER * (PANELS.index(name) + 0.6))
            yield 0.2
            yield from self.press("LEFTMOUSE")
            yield 0.4
        self.open_panel = title

    def click(self, command: str, across: Sequence[float] = (0.12, 0.4, 0.7), panel: str = PANELS[0]) -> Steps:
        """That panel's button whose Python command contains that text, found by hovering over each in turn."""
        yield from self.show_panel(panel)
        if not (yield from self._hover_over(command, across)):
            raise AssertionError(f"No button for {command} is in sight")
        yield from self.press("LEFTMOUSE")

    def _hover_over(self, command: str, across: Sequence[float]) -> Generator[float, None, bool]:
        side = self.region("UI")
        skipped = _GALLERY if self.open_panel == PANELS[0] else _HEADER * PANELS.index(self.open_panel)
        for y in range(side.y + side.height - skipped - _HEADER, side.y, -17):
            for x in across:
                self.move(side.x + x * side.width, y)
                yield 0.01
                yield 0.01
                with self.in_view("UI"):
                    if not bpy.ops.ui.copy_python_command_button.poll():
                        continue
                    bpy.ops.ui.copy_python_command_button()
                if command in bpy.context.window_manager.clipboard:
                    return True
        return False


def module(name: str):
    """Return the running extension's module whose name ends so."""
    return next(found for key, found in sys.modules.items() if key.startswith("bl_ext.") and key.endswith(name))


def blank_page(ui: Window, drawing: bool = True) -> Steps:
    with ui.in_view():
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        bpy.data.batch_remove(bpy.data.objects)
        bpy.context.scene.frame_set(1)
        if drawing:
            bpy.ops.object.grease_pencil_add(type="EMPTY")
            bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
        bpy.ops.ed.undo_push()
    yield from face_page(ui)


def face_page(ui: Window, distance: float = 6) -> Steps:
    """Look at a paper-coloured page from the front, with our tab of the sidebar open."""
    ui.window.cursor_warp(ui.window.width - 1, 0)  # the real pointer would show in the middle of each screenshot
    with ui.in_view():
        bpy.ops.view3d.view_axis(type="FRONT")
    space = ui.area.spaces.active
    space.show_region_ui, space.region_3d.view_distance, space.overlay.show_ortho_grid = True, distance, False
    space.shading.background_type, space.shading.background_color = "VIEWPORT", (0.9, 0.88, 0.84)
    yield 1.0
    ui.region("UI").active_panel_category = "Stylize"
    ui.region("UI").tag_redraw()
    yield 0.5


def run(steps: Steps) -> None:
    """Then leave Blender, with an exit code that says how it went."""

    def tick() -> float:
        try:
            return next(steps)
        except StopIteration:
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)

    sys.stdout.reconfigure(line_buffering=True)
    bpy.context.preferences.view.show_splash, bpy.context.preferences.view.smooth_view = False, 0
    bpy.context.preferences.system.viewport_aa = "OFF"
    bpy.app.timers.register(tick, first_interval=1.0, persistent=True)
