"""Every declared setting changes the result in the direction that its tooltip states, through every interface.

To add a setting, add a row to its group:

    "name": Row(low, high, more(measure), lines=[...], preset="...", other_setting=...)

The measure must rise (`more`) or fall (`less`) from the first value to the second. There are measures in measures.py.
What follows the measure is optional, and replaces the group's own; None leaves a setting out.
"""

import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass

import interfaces as via
import measures as m
import numpy as np
import pytest
from measures import ARCHES, BATTLEMENTS, BOWL, LEAF, ROUGH_RING, ROW, SLOPE, STRAIGHT, WAVE, ZIGZAG
from shapes import circle, one

import curve_stylize as cs
from curve_stylize.library import BUNDLED

SPIKE = np.array([(0, 0), (1, 3.2), (2, 0)])  # blunt enough for the mitre of an SVG, but not for ours
MARGIN = 0.03  # of the larger measure; a smaller change may be an accident


@dataclass(frozen=True)
class Expectation:
    measure: Callable
    holds: Callable
    """Of the measures at the low value and at the high one"""
    wording: str


def is_rise(low, high):
    return high - low > MARGIN * max(abs(low), abs(high))


def more(measure):
    return Expectation(measure, is_rise, "rise")


def less(measure):
    return Expectation(measure, lambda low, high: is_rise(high, low), "fall")


def another(measure):
    """For a seed, which has no direction."""
    return Expectation(measure, lambda low, high: not np.isclose(low, high, rtol=1e-4, atol=0), "change")


class Row:
    def __init__(self, low, high, expectation, only=None, **given):
        """`only` lists the interfaces that take it, if not all of its group's do."""
        self.values = low, high
        self.expectation = expectation
        self.only = only
        self.given = given


@dataclass(frozen=True)
class Group:
    interfaces: list
    given: dict
    """The `lines` and the `preset` to start from, and any other settings"""
    rows: dict
    is_animated: bool = False
    """Whether its measures take a whole Film, and not the strokes of one frame"""


IN_BLENDER = [
    via.stylize_keyword,
    via.update_keyword,
    via.batch_keyword,
    via.panel_then_update,
    via.panel_then_stylize,
    via.command_apply,
]
EVERYWHERE = [via.python_apply, *IN_BLENDER]
ANIMATING = [via.animate_keyword, *IN_BLENDER]
WRITING = [via.python_write, via.write_text_keyword, via.text_panel, via.command_write]
IN_SCOPE = [via.stylize_scope, via.update_scope, via.revert_scope]
LEARNING = [via.python_learn, via.learn_style_keyword, via.command_learn]

LOOSE_UPWARD = {"lines": [ZIGZAG] * 2, "wobble": 0.2, "tied": True, "tied_angle": 1.57, "tied_aspect": 10.0}
UPRIGHT_ON_A_SLOPE = m.drawn_on(SLOPE, m.upright_fraction, size=0.5)

# fmt: off
TABLE = {
    "WholeDrawing": Group(EVERYWHERE, {"lines": m.SKETCHY, "preset": "plain.json", "clean_up": True}, {
        "whole_drawing": Row(False, True, less(m.length), lines=m.RAILS, preset="zigzag", size=1.0, clean_up=None),
        "clean_up": Row(False, True, less(len)),
        "reach": Row(0.0, 1.0, less(len)),
        "plane": Row("stroke", "camera", less(m.height), only=[via.stylize_under_camera],
                     lines=[STRAIGHT], preset="zigzag", clean_up=None),
    }),
    "Pattern": Group(EVERYWHERE, {"lines": [STRAIGHT], "preset": "zigzag", "size": 0.3}, {
        "size": Row(0.2, 0.5, more(m.height)),
        "seed": Row(0, 1, another(m.length), preset="teeth.json"),
        "strength": Row(0.3, 1.0, more(m.height)),
        "flip": Row(False, True, less(m.mean_y), preset="cloud"),
        "own_colour": Row(False, True, less(m.learned_colours), preset="hearts", only=[via.python_apply]),
        # In this style, only the tall teeth were drawn along a curve.
        "follow": Row(0.0, 1.0, more(m.distance_from(WAVE)), preset="gestures.json", lines=[WAVE]),
        "mix": Row(0.0, 1.0, more(m.jumps_in_height), preset="teeth.json", size=0.1, variation=1.0),
        "magnetism": Row(0.0, 0.5, less(m.distance_from(WAVE)), preset="skyline", lines=[WAVE]),
        "variation": Row(0.0, 1.0, more(m.gap_between_takes), preset="teeth.json", lines=[STRAIGHT] * 2,
                         whole_drawing=False),
    }),
    "Shading": Group(EVERYWHERE, {"lines": [m.SHADED], "preset": "fill-hatch", "size": 0.5}, {
        "fill": Row("solid", "hatch", more(len), preset="plain.json"),
        "fill_angle": Row(0.2, 1.4, more(m.steepness)),
        "fill_spacing": Row(1.0, 2.0, less(len)),
        "fill_looseness": Row(0.0, 1.0, more(m.unevenness_of_headings)),
    }),
    "Hand": Group(EVERYWHERE, {"lines": [ZIGZAG], "preset": "plain.json", "hand": True}, {
        "hand": Row(False, True, more(m.distance_from(WAVE)), lines=[WAVE]),
        "tolerance": Row(0.005, 0.2, more(m.distance_from(ZIGZAG))),
        "true_curves": Row(False, True, less(m.sharpest_turn), lines=[WAVE], tolerance=0.03),
        "looseness": Row(0.3, 8.0, more(m.miss_at_corners)),
        "order": Row(2, 6, less(m.sharpest_turn)),
        "hold": Row(0.1, 1.0, more(m.sharpest_turn)),
        "free_end": Row(False, True, more(m.final_step)),
        "wobble": Row(0.05, 0.5, more(m.gap_between_takes), lines=[ZIGZAG] * 2),
        "passes": Row(1, 3, more(len)),
        "tied": Row(False, True, more(m.vertical_wobble), **LOOSE_UPWARD),
        "tied_angle": Row(0.0, 1.57, more(m.vertical_wobble), **LOOSE_UPWARD),
        "tied_aspect": Row(2.0, 10.0, more(m.vertical_wobble), **LOOSE_UPWARD),
    }),
    "Ink": Group(EVERYWHERE, {"lines": [ZIGZAG], "preset": "plain.json", "ink": True}, {
        "ink": Row(False, True, more(m.corner_swell)),
        "ink_amount": Row(0.2, 1.0, more(m.corner_swell)),
        "ink_invert": Row(False, True, less(m.corner_swell)),
        "taper_start": Row(0.2, 1.0, less(m.radius_at(0.05))),
        "taper_end": Row(0.2, 1.0, less(m.radius_at(3.9))),
        "nib": Row(0.2, 1.0, less(m.rising_over_falling)),
        "nib_angle": Row(0.8, 2.4, more(m.rising_over_falling), nib=1.0),
        "nib_shape": Row("oval", "flat", more(m.length), nib=1.0, only=[via.python_apply]),
        "sharp_corners": Row(False, True, more(m.miter_angle), only=[via.python_apply], lines=[SPIKE]),
        "dry": Row(0.2, 1.0, less(m.mean_opacity)),
        "medium": Row("ink", "watercolor", less(m.least_opacity)),
        "stamp": Row("", str(BUNDLED / "thumbnails" / "ink.png"), more(m.texture_repeats), only=IN_BLENDER),
        "bristles": Row(False, True, more(m.point_count)),
        "width": Row(1.0, 2.0, more(m.mean_radius)),
    }),
    "DrawOn": Group(ANIMATING, {"lines": ROW, "preset": "plain.json", "animate": True, "duration": 40}, {
        "animate": Row(False, True, less(m.on_frame(10, m.length)), duration=None),
        "start_frame": Row(2, 10, less(m.on_frame(25, m.length))),
        "duration": Row(30, 60, less(m.on_frame(20, m.length))),
        "speed": Row(0.2, 0.5, more(m.on_frame(20, m.length)), duration=None),
        "sequence": Row("drawn", "size", less(m.on_frame(8, m.mean_x))),
        "direction": Row("drawn", "reversed", more(m.on_frame(5, m.mean_x))),
        "overlap": Row(0.0, 1.0, more(m.on_frame(5, len))),
        "reveal": Row("draw", "erase", more(m.on_frame(5, m.length))),
        "tail": Row(0.1, 0.4, more(m.on_frame(28, m.length)), reveal="travel"),
        "tip": Row(0.1, 1.0, less(m.on_frame(30, m.tip_radius))),
    }, is_animated=True),
    "Boil": Group([via.boil_keyword], {"lines": [WAVE, WAVE]}, {
        "amount": Row(0.3, 1.0, more(m.shimmer)),
        "every": Row(1, 6, less(m.drawings_in_12_frames)),
        "loop": Row(2, 4, more(m.drawings_in_12_frames)),
        "fills": Row(False, True, more(m.shimmer_of_fill)),
        "seed": Row(0, 1, another(m.shimmer)),
    }, is_animated=True),
    "Lettering": Group(WRITING, {"preset": "plain.json"}, {
        "height": Row(1.0, 2.0, more(m.height)),
        "slant": Row(0.0, 0.5, more(m.lean)),
        "spacing": Row(0.0, 0.5, more(m.breadth)),
        "word_spacing": Row(0.0, 1.0, more(m.breadth)),
        "line_spacing": Row(1.5, 3.0, more(m.height)),
        "wander": Row(0.0, 1.0, more(m.baseline_drift), variety=0.0),
        "variety": Row(0.0, 1.0, more(m.letter_differences), wander=0.0),
        "align": Row("left", "right", less(m.mean_x)),
        # test_text_colour.py has the other interfaces, whose colour is in a material.
        "colour": Row("navy", "#ff2000", more(m.redness), only=[via.python_write]),
    }),
    "Style": Group([via.python_change_style], {"preset": "zigzag"}, {
        "reading": Row("pattern", "shape", less(m.drawn_on(circle(3), m.length, size=0.3)),
                       only=LEARNING, lines=[ROUGH_RING]),
        # This leaf is toothed at one end only, and a wide window lets its pieces go anywhere.
        "window": Row(0.01, 1.0, less(m.drawn_on(LEAF, m.lopsidedness)), preset="half-toothed.json"),
        "upward": Row(False, True, more(m.drawn_on(BOWL, m.arching, size=0.4)), lines=[ARCHES],
                      only=[via.python_change_style, via.learn_style_keyword], preset="arches.json"),
        "size": Row(0.2, 0.5, more(m.at_own_size)),
        "proportion": Row(0.03, 0.1, more(m.drawn_on(STRAIGHT, m.height))),
    }),
    "Example": Group([via.python_change_style], {}, {
        "absolute": Row(False, True, more(UPRIGHT_ON_A_SLOPE), only=LEARNING, lines=[BATTLEMENTS]),
        "stiffness": Row(1.0, 3000.0, more(UPRIGHT_ON_A_SLOPE), preset="battlements.json"),
        # The low teeth leave the straight lines to the tall ones.
        "group": Row(0, 2, more(m.drawn_on(STRAIGHT, m.height, size=0.3)), preset="gestures.json"),
    }),
    "Scope": Group(IN_SCOPE, {"preset": "teeth.json"}, {
        "scope": Row("LAYER", "OBJECT", more(m.changed_keys)),
        "keys": Row("CURRENT", "ALL", more(m.changed_keys)),
        "coherent": Row(False, True, less(m.flicker), only=[via.stylize_scope, via.update_scope], force=True),
        "force": Row(False, True, less(m.sculpted_depth), only=[*IN_SCOPE, via.batch_scope]),
    }),
}
# fmt: on


@pytest.fixture(scope="module")
def presets(tmp_path_factory):
    """A folder of presets that each show one thing plainly."""
    folder = tmp_path_factory.mktemp("presets")
    low, tall = (cs.learn(one(m.teeth([height] * 8))) for height in (0.3, 1.2))
    styles = {
        "plain": None,
        "teeth": cs.learn(one(m.teeth(np.linspace(0.4, 1.2, 16)))),
        "gestures": cs.combined(straight=low, curved=tall),
        "arches": cs.learn(one(ARCHES)),
        "half-toothed": cs.learn(one(m.HALF_TOOTHED), reading="outline"),
        "battlements": cs.learn(one(BATTLEMENTS), absolute=True),
    }
    for name, style in styles.items():
        cs.save(cs.Recipe(style=style, ink=False), folder / f"{name}.json")
    return folder


@pytest.fixture
def trials(presets, tmp_path, monkeypatch):
    """Gives a row's case, and its settings at the low value and at the high one."""
    monkeypatch.chdir(tmp_path)

    def make(bpy, group, name):
        row = TABLE[group].rows[name]
        given = {key: value for key, value in (TABLE[group].given | row.given).items() if value is not None}
        lines = given.pop("lines", None)
        preset = given.pop("preset", "")
        case = via.Case(bpy, lines, str(presets / preset) if preset.endswith(".json") else preset)
        return case, [given | {name: value} for value in row.values]

    return make


def rows_of(*groups):
    return [(group, name) for group in groups for name in TABLE[group].rows]


def name_of(interface):
    return getattr(interface, "__name__", None) or interface.args[0]


def subclasses_of(base):
    return [found for child in base.__subclasses__() for found in (child, *subclasses_of(child))]


def test_every_declared_setting_has_a_row(extension):
    recipe = importlib.import_module(f"{extension.__name__}.curve_stylize").Recipe
    base = next(parent for parent in recipe.__mro__ if parent.__name__ == "Settings")
    declared = {
        (group.__name__, name)
        for group in subclasses_of(base)
        if group.__name__ != "StepTiming"  # which only a sequence's list takes; see test_directing.py
        for name in group.declared()
        if not any(name in parent.declared() for parent in group.__bases__ if issubclass(parent, base))
    }
    for group, name in sorted(declared - set(rows_of(*TABLE))):
        pytest.fail(
            f'The setting {group}.{name} has no row. In tests/test_settings.py, add to TABLE["{group}"]:\n'
            f'    "{name}": Row(0.0, 1.0, more(m.height)),\n'
            "with a low value, a high value, and a measure from tests/measures.py that the tooltip says will rise\n"
            "(more) or fall (less). For a new group of a Recipe, copy the first line of the group Ink."
        )
    assert not set(rows_of(*TABLE)) - declared, "These rows are for settings that no longer exist"


@pytest.mark.parametrize(("group", "name"), rows_of(*TABLE))
def test_a_setting_does_what_its_tooltip_says(bpy, trials, group, name):
    row = TABLE[group].rows[name]
    case, both = trials(bpy, group, name)

    def measure(interface, settings):
        result = interface(case, settings)
        is_still = isinstance(result, via.Film) and not TABLE[group].is_animated
        return row.expectation.measure(result[1] if is_still else result)

    failures = []
    for interface in row.only or TABLE[group].interfaces:
        low, high = (measure(interface, settings) for settings in both)
        if not row.expectation.holds(low, high):
            failures.append(f"{name_of(interface)}: {low:.4g} to {high:.4g}")
    assert not failures, f"The measure should {row.expectation.wording} as {name} goes through {row.values}"


# These give no strokes that the table's measures suit, so all that is asked of them is that something changes.
OTHER_OUTPUTS = [via.python_trajectory, via.python_fit_trajectory, via.python_write_word, via.svg_apply, via.svg_write]


@pytest.mark.parametrize("name", cs.Recipe.declared())
def test_a_setting_is_honoured_or_refused_by_name(trials, name):
    group = next(group for group in TABLE if name in TABLE[group].rows)
    case, both = trials(None, group, name)
    for interface in OTHER_OUTPUTS:
        try:
            low, high = (interface(case, settings) for settings in both)
        except cs.StylizeError as error:
            # A trajectory takes a seed, though not the rest of that row. test_refusals.py shows it.
            named = re.findall(r"\w+", re.split("would have|can't be", str(error))[0])
            assert name in named or name == "seed", f"{interface.__name__} refuses, but doesn't name {name}"
        else:
            assert low != high, f"{interface.__name__} ignores {name}. Honour it, or refuse it with refuse_settings"
