"""What an interface can't honour it refuses by name. test_settings.py tries every setting; these are the edges."""

from pathlib import Path

import numpy as np
import pytest
from interfaces import as_strokes, run_command, write_svg
from measures import CORNERS, ROUGH_RING, WAVE
from scenes import add_drawing
from shapes import circle

import curve_stylize as cs


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_trajectory_honours_passes_and_seed():
    first, second = (cs.trajectory([CORNERS] * 2, passes=3, wobble=0.2, seed=seed) for seed in (1, 2))
    assert first.source.tolist() == [0, 0, 0, 1, 1, 1]
    assert not np.allclose(*first.polylines()[:2])
    assert not np.allclose(first.positions, second.positions)


@pytest.mark.parametrize(
    "settings", [{"nib": 0.5}, {"width": 2}, {"tolerance": 0.1}, {"hand": False}, {"style": None}, {"animate": True}]
)
def test_a_trajectory_refuses_what_is_not_movement(settings):
    with pytest.raises(cs.StylizeError, match=f"^{next(iter(settings))} "):
        cs.trajectory(CORNERS, order=3, **settings)


def test_a_misspelt_setting_is_not_called_useless():
    with pytest.raises(cs.StylizeError, match="Did you mean 'wobble'"):
        cs.trajectory(CORNERS, woble=0.1)


def test_a_recipe_may_hold_what_writing_does_not_use():
    assert len(cs.write("l", cs.preset("ink", animate=True, duration=10))) == 1


@pytest.mark.parametrize("reading", ["outline", "shape"])
def test_only_a_pattern_is_learned_upright_or_with_guides(reading):
    ring = as_strokes([ROUGH_RING])
    with pytest.raises(cs.StylizeError, match=r"^absolute would have no effect"):
        cs.learn(ring, absolute=True, reading=reading)
    with pytest.raises(cs.StylizeError, match=r"^guides would have no effect"):
        cs.learn(ring, as_strokes([circle(1)]), reading=reading)
    with pytest.raises(cs.StylizeError, match="absolute would have no effect"):
        run_command("learn", write_svg([ROUGH_RING]), "-o", "a.json", "--absolute", "--reading", reading, settings={})


@pytest.mark.parametrize("settings", [{"duration": 10}, {"bristles": True}])
def test_a_refused_setting_leaves_no_output(settings):
    for command in (["apply", write_svg([WAVE]), "-p", "ink"], ["write", "l"]):
        with pytest.raises(cs.StylizeError, match=f"{next(iter(settings))} would have no effect"):
            run_command(*command, "-o", "out.svg", settings=settings)
    assert not Path("out.svg").exists()


def test_a_setting_passes_if_any_output_honours_it(bpy):
    drawing = write_svg([WAVE])
    run_command("apply", drawing, "-p", "dry-brush", "-o", "plain.svg", settings={"bristles": False})
    add_drawing(bpy)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("art.blend").resolve()))
    run_command("apply", drawing, "art.blend", "-p", "ink", "-o", "out", settings={"bristles": True})


@pytest.mark.parametrize(
    ("operator", "settings", "message"),
    [
        ("animate", {"animate": False}, "animate would have no effect"),
        ("write_text", {"text": "l", "hand": False}, "hand can't be switched off"),
        ("learn_style", {"reading": "shape", "absolute": True}, "Only a pattern can be upright"),
    ],
)
def test_operators_refuse_too(bpy, ops, operator, settings, message):
    drawing = add_drawing(bpy)
    with pytest.raises(RuntimeError, match=message):
        getattr(ops, operator)(**settings)
    assert list(bpy.data.objects) == [drawing] and not drawing.modifiers
