"""Edit Examples, and then Learn Style."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scenes import draw, get, put, reopen
from shapes import PRESETS, circle, one, sketch, through, wave

import curve_stylize as cs
from curve_stylize.library import load
from curve_stylize.scene.schema import EXAMPLE
from curve_stylize.style.learning.editing import draw_examples
from curve_stylize.style.learning.relearning import relearn

STYLED = [name for name in PRESETS if cs.preset(name).style]
MOTIF = 0.25
STRAIGHT = one(through([(0, 0), (40, 0)]))


def drawn(name):
    style = cs.preset(name).style
    return style, *draw_examples(style, MOTIF)


def redraw(style):
    return cs.apply(STRAIGHT, cs.Recipe(style=style, size=1.0))


def height(style):
    return np.ptp(redraw(style).positions[:, 1])


def moved(strokes, by=(0, 0, 0), scale=1.0):
    return replace(strokes, positions=strokes.positions * scale + by)


def pen(line):
    return one(line, radii=0.04 * MOTIF)


@pytest.fixture
def own(bpy):
    """The folder of the artist's presets, which is emptied afterwards."""
    folder = Path(bpy.utils.user_resource("SCRIPTS", path="presets/curve_stylize"))
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def examples_of(bpy):
    return bpy.context.object.data.layers["Examples"].frames[0].drawing


def stretch_upward(drawing, factor):
    points = get(drawing, "position")
    middle = points[0, 2]
    points[:, 2] = middle + factor * (points[:, 2] - middle)
    put(drawing, "position", "FLOAT_VECTOR", "POINT", points)


@pytest.mark.parametrize("name", STYLED)
def test_with_nothing_changed_the_preset_is_the_same(bpy, ops, own, name):
    before = cs.preset(name, nib=0.7, width=2.0, seed=9)
    cs.save(before, own / "Mine.json", "For skies")
    bpy.context.scene.curve_stylize.preset = "Mine"
    bpy.context.scene.cursor.location = (3, -2, 7)
    ops.edit_style()
    ops.learn_style()
    after = load(own / "Mine.json")
    assert (after.recipe, after.description) == (before, "For skies")
    assert load(own / "deleted" / "Mine.json") == after


def test_rounds_of_editing_go_to_one_preset_with_its_latest_settings(bpy, ops, own, tmp_path):
    bundled = cs.preset("zigzag")
    bpy.context.scene.curve_stylize.preset = "zigzag"
    ops.edit_style()
    stretch_upward(examples_of(bpy), 2)
    ops.learn_style(upward=True)
    ops.rename_preset(name="Tall")
    assert height(cs.preset(own / "Tall.json").style) == pytest.approx(2 * height(bundled.style), rel=0.05)

    bpy.context.scene.curve_stylize.seed = 4
    reopen(bpy, tmp_path / "a.blend")
    stretch_upward(examples_of(bpy), 0.5)
    ops.learn_style()
    assert [path.stem for path in own.glob("*.json")] == ["Tall"]
    assert cs.preset(own / "Tall.json") == bundled.changed(seed=4, style=bundled.style.changed(upward=True))


def test_the_selection_and_the_panels_preset_do_not_matter(bpy, ops, own):
    settings = bpy.context.scene.curve_stylize
    settings.preset = "skyline"
    settings.seed = 3
    ops.edit_style()
    settings.preset = "curls"
    bpy.context.object.scale = (3, 3, 3)
    bpy.context.object.data.layers["Guides"].hide = True
    bpy.context.view_layer.update()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.grease_pencil.select_all(action="DESELECT")
    ops.learn_style(name="Mine")
    assert cs.preset(own / "Mine.json") == cs.preset("skyline", seed=3)


def test_blenders_own_tools_keep_an_example_traceable(bpy, ops, own):
    bpy.context.scene.curve_stylize.preset = "vehicle"
    ops.edit_style()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.grease_pencil.select_all(action="SELECT")
    bpy.ops.grease_pencil.stroke_subdivide()
    bpy.ops.grease_pencil.stroke_switch_direction()
    ops.learn_style(name="Mine")
    learned = cs.preset(own / "Mine.json").style
    for old, new in zip(cs.preset("vehicle").style.examples, learned.examples, strict=True):
        assert len(new.points) == 2 * len(old.points) - 1 and new.stiffness == old.stiffness
        assert np.allclose(new.along[::2], old.along, atol=0.01)
        assert np.allclose(new.channel("facing")[::2], old.channel("facing"), atol=0.01)
        assert np.ptp(new.cues["facing"]) == pytest.approx(np.ptp(old.cues["facing"]), abs=0.01)


def test_examples_that_the_first_release_drew_are_recognised(bpy, ops, own):
    bpy.context.scene.curve_stylize.preset = "skyline"
    ops.edit_style()
    for layer in bpy.context.object.data.layers:
        attributes = layer.frames[0].drawing.attributes
        attributes.remove(attributes[EXAMPLE])
    learned_as = {"reading": "pattern", "absolute": True, "upward": False}
    bpy.context.object["curve_stylize_record"] = {"version": 1, "examples_of": "skyline", "learned_as": learned_as}
    ops.learn_style(name="Mine")
    assert cs.preset(own / "Mine.json") == cs.preset("skyline")


@pytest.mark.parametrize(("name", "cause"), [("vehicle", "cues"), ("landscape", "groups")])
def test_what_would_be_lost_is_refused_by_name(bpy, ops, own, name, cause):
    cs.save(cs.preset(name), own / "Mine.json")
    bpy.context.scene.curve_stylize.preset = "Mine"
    ops.edit_style()
    with pytest.raises(RuntimeError, match=f"Learn As.*{cause}"):
        ops.learn_style(reading="shape")
    draw(examples_of(bpy), [wave(2, 0.1, 4, (0, 3))])
    with pytest.raises(RuntimeError, match=cause):
        ops.learn_style()
    assert cs.preset(own / "Mine.json") == cs.preset(name) and not (own / "deleted").exists()


@pytest.mark.parametrize("name", [name for name in STYLED if cs.preset(name).style.examples])
def test_a_small_edit_changes_only_its_own_example_and_only_a_little(name):
    style, examples, guides = drawn(name)
    examples.positions[1, 1] += 0.02 * MOTIF
    learned = relearn(style, examples, guides)
    old, new = style.examples[0], learned.examples[0]
    assert new != old and learned.examples[1:] == style.examples[1:]
    assert learned.values() == style.values() and new.values() == old.values()
    if style.reading != "shape":  # a shape is scaled to its own extent
        assert np.abs(new.points - new.guide[0] - (old.points - old.guide[0])).max() == pytest.approx(0.02, abs=0.002)
        assert np.allclose(new.along, old.along, atol=0.03) and np.array_equal(new.drawn, old.drawn)
    assert np.isfinite(cs.apply(sketch(), cs.Recipe(style=learned)).positions).all()


def test_recorded_pace_survives_an_edit():
    line = wave(2, 0.1, 4)
    style = cs.learn(one(line, times=np.linspace(0, 1, len(line)) ** 2))
    examples, guides = draw_examples(style, MOTIF)
    learned = relearn(style, examples.with_values(radius=2 * examples.radius), guides)
    assert np.array_equal(learned.examples[0].channels["pace"], style.examples[0].channels["pace"])
    assert redraw(learned).radius.mean() == pytest.approx(2 * redraw(style).radius.mean(), rel=0.05)


def test_marks_drawn_beside_a_line_become_part_of_it():
    style, examples, guides = drawn("zigzag")
    berries = [pen(circle(0.03, (x, guides.positions[0, 1] + 0.2))) for x in np.arange(0.2, 2.4, MOTIF)]
    learned = relearn(style, cs.Strokes.join([examples, *berries]), guides)
    result = redraw(learned)
    is_berry = result.runs.min(result.positions[:, 1]) > 0.6
    assert len(learned.examples) == 1 and is_berry.sum() > 20
    assert result.arc.length[~is_berry].sum() == pytest.approx(redraw(style).arc.length.sum(), rel=0.1)


def test_the_guide_follows_a_line_that_is_shortened_or_lengthened():
    style, examples, guides = drawn("zigzag")
    shorter = relearn(style, examples.keep_points(examples.positions[:, 0] < 5.1 * MOTIF), guides)
    longer = relearn(style, cs.Strokes.join([examples, moved(examples, (10 * MOTIF, 0, 0))]), guides)
    assert shorter.examples[0].length == pytest.approx(5, abs=0.5)
    assert sum(example.length for example in longer.examples) == pytest.approx(20, abs=0.5)
    for learned in (shorter, longer):
        assert height(learned) == pytest.approx(height(style), rel=0.1)


def test_examples_can_be_added_duplicated_and_removed():
    style, examples, guides = drawn("skyline")
    first = examples.select(np.array([0]))
    added = [moved(first, (0, 3, 0)), pen(wave(2, 0.1, 4, (0, 6)))]
    learned = relearn(style, cs.Strokes.join([examples.select(np.arange(2)), *added]), guides)
    *copies, new = learned.examples
    assert copies == [style.examples[index] for index in (0, 0, 1)]
    assert new.values() == style.examples[0].values() and new.length == pytest.approx(2 / MOTIF, rel=0.1)


def test_a_line_that_is_drawn_afresh_along_a_guide_takes_its_group():
    style, examples, guides = drawn("landscape")
    line = pen(wave(3, 0.05, 6, guides.polylines()[2][0, :2])[::-1])
    learned = relearn(style, cs.Strokes.join([examples.select(np.arange(2)), line]), guides)
    assert learned.examples[:2] == style.examples[:2]
    assert learned.examples[2].group == 2 and learned.examples[2].reach == pytest.approx(0.05 / MOTIF, rel=0.05)


def test_a_guide_that_is_drawn_afresh_is_used():
    style, examples, guides = drawn("zigzag")
    lower = guides.positions[0, 1] - 0.5 * MOTIF
    learned = relearn(style, examples, pen(through([(10 * MOTIF, lower), (0, lower)])))
    assert redraw(learned).positions[:, 1].max() == pytest.approx(redraw(style).positions[:, 1].max() + 0.5, abs=0.05)


def test_strokes_pasted_from_another_style_are_new_examples():
    style, examples, guides = drawn("zigzag")
    pasted = moved(drawn("curls")[1], (0, 3, 0))
    learned = relearn(style, cs.Strokes.join([examples, pasted]), guides)
    assert learned.examples[0] == style.examples[0]
    assert learned.examples[1].length == pytest.approx(14, rel=0.1)


@pytest.mark.parametrize("name", ["zigzag", "holly", "shapes"])
def test_a_stray_dot_is_ignored(name):
    style, examples, guides = drawn(name)
    assert relearn(style, cs.Strokes.join([examples, pen([[0, 5]])]), guides) == style


def test_an_example_that_is_erased_down_to_a_dot_is_named():
    style, examples, guides = drawn("skyline")
    remains = examples.keep_points((examples.runs.run_index > 0) | (examples.runs.index_in_run == 0))
    with pytest.raises(cs.StylizeError, match="What is left of one example"):
        relearn(style, remains, guides)


def test_edited_examples_do_not_replace_another_preset(bpy, ops, own):
    cs.save(cs.preset("curls"), own / "Mine.json")
    bpy.context.scene.curve_stylize.preset = "zigzag"
    ops.edit_style()
    with pytest.raises(RuntimeError, match="Mine"):
        ops.learn_style(name="Mine")
    assert cs.preset(own / "Mine.json") == cs.preset("curls")


@pytest.mark.parametrize("name", [name for name in STYLED if cs.preset(name).style.border])
def test_a_small_edit_to_a_border_changes_only_its_own_mark(name):
    style, examples, guides = drawn(name)
    examples.positions[0, 1] += 0.02 * MOTIF
    old, new = style.border, relearn(style, examples, guides).border
    assert new.marks[1:] == old.marks[1:] and np.array_equal(new.cuts, old.cuts)
    assert new.marks[0].points[0] - old.marks[0].points[0] == pytest.approx(0.02j, abs=0.002)
