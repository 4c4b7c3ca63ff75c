"""Compare All: a contact sheet of the artist's own drawing in every look, over the viewport."""

from dataclasses import dataclass, replace
from typing import cast

import bpy
import numpy as np
from bpy.types import Area, Event, Operator, Region, SpaceView3D

from ..curve_stylize.catalogue import Entry
from ..curve_stylize.errors import StylizeError
from ..curve_stylize.previews.darkroom import Darkroom
from ..curve_stylize.previews.sample import Sample, View
from ..curve_stylize.scene.compat import Blender, Context, present
from ..curve_stylize.scene.tools.samples import read_sample
from . import gallery, state
from .activity import check_not_rendering
from .base import chosen_objects
from .browsing import open_place
from .sheet_grid import Box, Grid

_TICK = 0.04  # seconds between looks for a finished picture
_SWIPE = 60  # pixels on a trackpad that scroll by a row
_ROWS = {"WHEELDOWNMOUSE": 1, "DOWN_ARROW": 1, "WHEELUPMOUSE": -1, "UP_ARROW": -1}
_PAGES = {"PAGE_DOWN": 1, "PAGE_UP": -1}
_ZOOMS = {"NUMPAD_PLUS": 1, "EQUAL": 1, "PLUS": 1, "NUMPAD_MINUS": -1, "MINUS": -1}


@dataclass
class Sheet:
    """It holds a copy of the drawing, and nothing of Blender's but the address of its region."""

    region: int
    entries: list[Entry]
    marked: list[str]
    whole: Sample
    detail: Sample | None
    """Of a drawing that is too large to be judged whole on a tile"""
    darkroom: Darkroom
    grid: Grid
    hovered: int | None = None

    @property
    def shows_detail(self) -> bool:
        return self.darkroom.sample is self.detail

    @property
    def appearance(self) -> object:
        """This changes whenever the sheet needs drawing again, unless that is for a new picture."""
        return replace(self.grid), self.hovered, self.shows_detail

    def switch_detail(self) -> None:
        if self.detail:
            self.darkroom.load(self.whole if self.shows_detail else self.detail)
            self.grid.aspect = self.darkroom.sample.aspect
            self.grid.scroll(0)

    def develop(self) -> bool:
        """Keep the pictures coming, those in sight first. Return whether there is a new one."""
        first = self.grid.in_sight().start
        order = [*range(first, self.grid.count), *reversed(range(first))]
        return self.darkroom.develop(order, self.grid.picture_size)


_open: list[Sheet] = []


def open_sheet() -> Sheet | None:
    return _open[0] if _open else None


def close_sheet() -> None:
    while _open:
        _open.pop().darkroom.close()


def _main_region(area: Area) -> Region:
    return next(region for region in area.regions if region.type == "WINDOW")


def _find_clear_part(area: Area) -> Box:
    """Of the viewport, between the toolbar, the sidebar, the headers and the shelf, which may all lie over it."""
    view = _main_region(area)
    left, bottom, right, top = 0, 0, view.width, view.height
    for region in area.regions:
        box = Box(region.x - view.x, region.y - view.y, region.width, region.height)
        if region.type in ("WINDOW", "HUD") or min(box.width, box.height) <= 1:  # a hidden region has one pixel
            continue
        if region.type in ("TOOLS", "UI"):
            left, right = (max(left, box.right), right) if region.alignment == "LEFT" else (left, min(right, box.left))
        elif box.bottom > view.height / 2:
            top = min(top, box.bottom)
        else:
            bottom = max(bottom, box.top)
    return Box(left, bottom, max(right - left, 1), max(top - bottom, 1))


def _read_view(area: Area) -> View:
    view = present(cast(SpaceView3D, area.spaces.active).region_3d)
    matrix = np.array(view.view_matrix.inverted(), float)
    return View(axes=matrix[:3, :3].T, eye=matrix[:3, 3])


def _make_sheet(context: Context, area: Area) -> Sheet:
    presets = gallery.catalogue()
    entries = [entry for entry in presets.entries.values() if entry.recipe]
    recipe, name = state.shown_look(context)
    recipes = [state.look_if_chosen(context, present(entry.recipe)) for entry in entries]
    view = _read_view(area)
    whole = read_sample(chosen_objects(context), view)
    detail = whole.find_detail(view)
    sample = detail or whole
    grid = Grid(_find_clear_part(area), len(entries), sample.aspect, present(context.preferences.system).ui_scale)
    group = open_place(presets, name).group
    grid.scroll_to(next((index for index, entry in enumerate(entries) if entry.group == group), 0))
    marked = presets.presets_in(recipe, name)
    return Sheet(_main_region(area).as_pointer(), entries, marked, whole, detail, Darkroom(sample, recipes), grid)


class CURVE_STYLIZE_OT_compare_looks(Operator):
    """See your own drawing in every look, side by side, and click one to take it"""

    bl_idname = "curve_stylize.compare_looks"
    bl_label = "Compare All Looks"

    @classmethod
    def poll(cls, context: Blender) -> bool:
        cls.poll_message_set("This needs a 3D Viewport")
        return not bpy.app.background and context.area is not None and context.area.type == "VIEW_3D"

    def invoke(self, context: Blender, _event: Event) -> Blender:
        try:
            check_not_rendering()
            self._sheet = _make_sheet(context, context.area)
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        close_sheet()  # one in another window
        _open.append(self._sheet)
        self._swiped = 0
        self._timer = context.window_manager.event_timer_add(_TICK, window=context.window)
        context.window_manager.modal_handler_add(self)
        context.window.cursor_modal_set("DEFAULT")
        context.area.tag_redraw()
        return {"RUNNING_MODAL"}

    def modal(self, context: Blender, event: Event) -> Blender:
        try:
            return self._answer(context, event)
        except Exception:  # Blender then drops the operator without `cancel`, and the sheet would stay for good
            self.cancel(context)
            raise

    def _answer(self, context: Blender, event: Event) -> set[str]:
        """All input to the window is held back, so that nothing is drawn or moved unseen beneath the sheet."""
        sheet = self._sheet
        if sheet is not open_sheet() or context.area is None or context.area.type != "VIEW_3D":
            return self._leave(context)
        region = _main_region(context.area)
        before = sheet.appearance
        sheet.grid.bounds = _find_clear_part(context.area)
        mouse = event.mouse_x - region.x, event.mouse_y - region.y
        if event.value == "PRESS" and event.type in ("ESC", "RIGHTMOUSE"):
            return self._leave(context)
        if event.value == "PRESS" and event.type == "LEFTMOUSE":
            return self._click(context, mouse)
        self._navigate(event)
        if not event.type.startswith("TIMER"):
            sheet.hovered = sheet.grid.tile_at(*mouse)
        if sheet.develop() or sheet.appearance != before:
            region.tag_redraw()
        return {"PASS_THROUGH" if event.type.startswith("TIMER") else "RUNNING_MODAL"}

    def _navigate(self, event: Event) -> None:
        sheet = self._sheet
        grid = sheet.grid
        if event.type == "TRACKPADPAN":
            self._swiped += event.mouse_y - event.mouse_prev_y
            rows = int(self._swiped / _SWIPE)
            self._swiped -= rows * _SWIPE
            grid.scroll(rows)
        elif event.value != "PRESS":
            return
        elif event.type == "TAB":
            sheet.switch_detail()
        elif steps := -_ROWS.get(event.type, 0) if event.ctrl else _ZOOMS.get(event.type, 0):
            grid.enlarge(steps, keep=grid.in_sight().start if sheet.hovered is None else sheet.hovered)
        else:
            grid.scroll(_ROWS.get(event.type, 0) + _PAGES.get(event.type, 0) * grid.whole_rows_in_sight)

    def _click(self, context: Blender, mouse: tuple[int, int]) -> set[str]:
        grid = self._sheet.grid
        if grid.close_button.contains(*mouse) or not grid.bounds.contains(*mouse):
            return self._leave(context)
        if grid.scroll_bar.contains(*mouse):
            grid.scroll_to(int(grid.count * (grid.body.top - mouse[1]) / grid.body.height))
            context.area.tag_redraw()
            return {"RUNNING_MODAL"}
        index = grid.tile_at(*mouse)
        if index is None:
            return {"RUNNING_MODAL"}
        self.cancel(context)
        operators: Blender = bpy.ops
        try:
            # True asks for an undo step, which an operator that is called from Python doesn't get otherwise.
            operators.curve_stylize.choose_look("EXEC_DEFAULT", True, preset=self._sheet.entries[index].name)
        except RuntimeError as error:  # how Blender hands on another operator's report
            self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return {"FINISHED"}

    def _leave(self, context: Blender) -> set[str]:
        self.cancel(context)
        return {"CANCELLED"}

    def cancel(self, context: Blender) -> None:
        if self._sheet is open_sheet():
            close_sheet()
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            self._timer = None
        if context.window:
            context.window.cursor_modal_restore()
        if context.area:
            context.area.tag_redraw()
