"""Behaviour that shows only when something is stopped, removed, tilted, or newer than we are."""

import itertools
import time
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from measures import STRAIGHT, upright_fraction
from scenes import add_drawing, contents, first, reopen
from shapes import apart, one
from test_lettering import FONT

import curve_stylize as cs


class InWindow:
    """The real context, with stand-ins for what only a window has."""

    def __init__(self, context):
        self._context = context
        self.window = Mock()
        self.workspace = Mock()
        self.window_manager = Mock(windows=[])

    def __getattr__(self, name):
        return getattr(self._context, name)


def press(bpy, monkeypatch, name, events, **keywords):
    """Start an operator as its button does, on a slow machine, and send it events. Returns its states and context."""
    context = InWindow(bpy.context)
    states = []

    def execute(operator, _context):
        states.append(operator.invoke(context, SimpleNamespace(type="LEFTMOUSE", value="RELEASE")))
        for event in events:
            if states[-1] != {"RUNNING_MODAL"}:
                break
            states.append(operator.modal(context, SimpleNamespace(type=event, value="PRESS")))
        return {"FINISHED"}

    with monkeypatch.context() as patch:
        # Without a window Blender calls only `execute`, which is the one way to get hold of a real operator.
        patch.setattr(getattr(bpy.types, f"CURVE_STYLIZE_OT_{name}"), "execute", execute)
        patch.setattr(time, "perf_counter", itertools.count().__next__)  # a second passes at each look
        getattr(bpy.ops.curve_stylize, name)(**keywords)
    return [state for (state,) in states], context


@pytest.mark.parametrize("name", ["stylize", "batch"])
def test_esc_stops_a_job_and_changes_nothing(bpy, monkeypatch, name):
    obj = add_drawing(bpy)
    before = contents(first(obj))
    states, context = press(bpy, monkeypatch, name, ["TIMER", "MOUSEMOVE", "ESC"], preset="zigzag")
    assert states == ["RUNNING_MODAL"] * 3 + ["CANCELLED"]
    assert contents(first(obj)) == before
    assert not bpy.data.texts
    context.window_manager.event_timer_remove.assert_called_once()
    context.workspace.status_text_set.assert_called_with(None)


def test_a_job_that_is_left_to_run_finishes(bpy, monkeypatch):
    obj = add_drawing(bpy)
    before = contents(first(obj))
    states, context = press(bpy, monkeypatch, "stylize", ["TIMER"] * 20, preset="zigzag")
    assert states[0] == "RUNNING_MODAL"
    assert states[-1] == "FINISHED"
    assert contents(first(obj)) != before
    context.window_manager.event_timer_remove.assert_called_once()


def test_remove_unused_keeps_the_font_and_the_learned_style_of_a_text(bpy, ops, tmp_path):
    font = tmp_path / "font.svg"
    font.write_text(FONT.format(end=""))
    preset = tmp_path / "mine.json"
    cs.save(cs.Recipe(style=cs.preset("zigzag").style.changed(proportion=0.05)), preset)
    ops.write_text(text="LT", font=str(font), preset=str(preset))
    font.unlink()
    preset.unlink()
    stored = set(bpy.data.texts.keys())
    written = contents(first(bpy.context.object))

    ops.remove_unused()
    assert set(bpy.data.texts.keys()) == stored
    reopen(bpy, tmp_path / "text.blend")
    ops.update()
    assert contents(first(bpy.context.object)) == written


def test_an_object_from_a_newer_release_is_refused(bpy, ops):
    ops.write_text(text="l")
    obj = bpy.context.object
    (record,) = [value for value in obj.values() if hasattr(value, "keys") and "text" in value]
    record["version"] = 99
    before = contents(first(obj))
    with pytest.raises(RuntimeError, match="newer Curve Stylize"):
        ops.update(seed=3)
    assert contents(first(obj)) == before


@pytest.mark.parametrize(("degrees", "is_renewed"), [(5, False), (30, True)])
def test_an_upright_style_is_renewed_when_its_stroke_tilts(degrees, is_renewed):
    angle = np.radians(degrees)
    tilted = one(STRAIGHT[:, :1] * [np.cos(angle), np.sin(angle)])
    recipe = cs.preset("skyline", size=0.3)
    _, second = cs.apply_frames([one(STRAIGHT), tilted], recipe)
    assert (apart(second, cs.apply(tilted, recipe)) < 0.01) == is_renewed
    assert upright_fraction(second) > 0.8 or not is_renewed
