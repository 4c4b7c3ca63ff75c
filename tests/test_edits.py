"""What the artist does to a stylized drawing is still there under another look, and after Revert."""

import numpy as np
import pytest
import shapely
from coloured import save_presets
from scenes import (
    LINES,
    add_drawing,
    add_material,
    assert_shows,
    contents,
    draw,
    erase,
    first,
    get,
    length,
    pick,
    put,
    sculpt,
    strokes,
    upright,
    weights,
)
from shapes import PRESETS, T, apart, circle, one, through, wave

SIZE = 0.1
LEVEL = through([(0, 0), (3, 0)], 2)
LOOKS = ["curls", "stitches", "brush", "ink", "loose-sketch", "dry-brush"]


def bump(points):
    return points + np.outer(0.5 * np.exp(-(((points[:, 0] - 1.5) / 0.4) ** 2)), [0, 0, 1])


def line_of(obj):
    return one(get(first(obj), "position"))


def restyled_and_reverted(ops):
    for name in ("zigzag", "brush"):
        ops.stylize(preset=name, size=SIZE)
        yield name
    ops.revert()
    yield "plain"


@pytest.mark.parametrize("name", PRESETS)
def test_an_untouched_result_reverts_exactly(bpy, ops, name):
    obj = add_drawing(bpy, [*LINES, through([(0, 2), (1, 2), (0.5, 3)], 3)])
    chance = np.random.default_rng(0)
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [False, True, False, True])
    put(first(obj), "vertex_color", "FLOAT_COLOR", "POINT", chance.random((302, 4)))
    put(first(obj), "radius", "FLOAT", "POINT", 0.01 * chance.random(302).round(1))
    for attribute in ("opacity", "rotation", "mine"):
        put(first(obj), attribute, "FLOAT", "POINT", chance.random(302))
    before = contents(first(obj))
    ops.stylize(preset=name)
    ops.revert()
    assert contents(first(obj)) == before


@pytest.mark.parametrize("name", ["curls", "stitches", "ink"])
def test_a_sculpted_bump_stays(bpy, ops, name):
    obj = add_drawing(bpy, [LEVEL])
    ops.stylize(preset=name, size=SIZE)
    sculpt(first(obj), bump)
    meant = one(bump(upright(through([(0, 0), (3, 0)]))))
    for look in restyled_and_reverted(ops):
        assert apart(line_of(obj), meant) < (SIZE / 3 if look == "plain" else SIZE)


def test_a_limb_that_is_turned_leaves_no_trace_of_the_pattern(bpy, ops):
    def bend(points):
        angle = np.clip(points[:, 0] - 1.3, 0, 0.4) / 0.4 * np.pi / 2
        turned = (points[:, 0] - 1.5 + 1j * points[:, 2]) * np.exp(1j * angle)
        return np.column_stack([turned.real + 1.5, points[:, 1], turned.imag])

    obj = add_drawing(bpy, [LEVEL])
    ops.stylize(preset="curls", size=SIZE)
    sculpt(first(obj), bend)
    ops.revert()
    meant = bend(upright(through([(0, 0), (3, 0)], 300)))
    assert apart(line_of(obj), one(meant)) < SIZE / 2
    assert length(strokes(first(obj))) == pytest.approx(length([meant]), rel=0.04)


def test_what_was_not_sculpted_stays_exact(bpy, ops):
    obj = add_drawing(bpy)
    before = strokes(first(obj))
    ops.stylize(preset="curls", size=SIZE)
    sculpt(first(obj), lambda points: points + np.outer((points[:, 0] > 1.7) & (points[:, 2] < -0.5), [0, 0, -0.2]))
    ops.revert()
    after = strokes(first(obj))
    assert np.array_equal(after[0], before[0]) and np.array_equal(after[1], before[1])
    assert np.array_equal(after[2][:70], before[2][:70]) and after[2][-1, 2] == pytest.approx(-1.2, abs=0.02)


@pytest.mark.parametrize("name", LOOKS)
def test_an_erased_part_stays_erased(bpy, ops, name):
    obj = add_drawing(bpy, [wave(3, 0.3)])
    ops.stylize(preset=name, size=SIZE)
    erase(bpy, obj, lambda points: np.abs(points[:, 0] - 1.5) < 0.4)
    for _ in restyled_and_reverted(ops):
        ends = [(line[:, 0].min(), line[:, 0].max()) for line in strokes(first(obj))]
        assert np.allclose(ends, [(0, 1.1), (1.9, 3)], atol=1.5 * SIZE)


@pytest.mark.parametrize("name", LOOKS)
@pytest.mark.parametrize("side", [1, -1], ids=["at its start", "opposite"])
def test_a_ring_that_is_cut_becomes_one_open_line(bpy, ops, name, side):
    obj = add_drawing(bpy, [circle(1)])
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [True])
    ops.stylize(preset=name, size=SIZE)
    erase(bpy, obj, lambda points: side * points[:, 0] > 0.5)
    ops.revert()
    (line,) = strokes(first(obj))
    assert not first(obj).strokes[0].cyclic and (side * line[:, 0]).max() < 0.5 + SIZE
    assert length([line]) == pytest.approx(4 * np.pi / 3, abs=4 * SIZE)


def test_pieces_that_are_moved_apart_stay_apart(bpy, ops):
    obj = add_drawing(bpy, [LEVEL])
    ops.stylize(preset="stitches", size=SIZE)
    lines = strokes(first(obj))
    sculpt(first(obj), lambda _: np.concatenate([line + np.array([0, 0, 2 * (line[0, 0] > 1.5)]) for line in lines]))
    ops.revert()
    assert [line[:, 2].round(3).tolist() for line in strokes(first(obj))] == [[0, 0], [2, 2]]


@pytest.mark.parametrize("name", LOOKS)
def test_painted_weights_and_colours_stay(bpy, ops, name):
    obj = add_drawing(bpy, [LEVEL])
    ops.stylize(preset=name, size=SIZE)
    x = get(first(obj), "position")[:, 0]
    obj.vertex_groups.new(name="Arm")
    first(obj).set_vertex_weights("Arm", list(range(len(x))), (np.sin(x) ** 2).tolist())
    put(first(obj), "vertex_color", "FLOAT_COLOR", "POINT", np.outer(np.abs(x - 1) < 0.5, [1, 0, 0, 1]))
    for _ in restyled_and_reverted(ops):
        x = get(first(obj), "position")[:, 0]
        red = get(first(obj), "vertex_color")[:, 0]
        assert np.abs(weights(bpy, obj, "Arm") - np.sin(x) ** 2).max() < 0.1
        assert red[np.abs(x - 1) < 0.2].min(initial=1) > 0.9 and red.max() > 0.9 and red[x > 2].max() < 0.02


def test_thickening_stays_and_does_not_pile_up(bpy, ops):
    obj = add_drawing(bpy, [through([(0, 0), (3, 0)])])
    ops.stylize(preset="curls", size=SIZE)
    x = get(first(obj), "position")[:, 0]
    put(first(obj), "radius", "FLOAT", "POINT", get(first(obj), "radius") * np.where(x > 2, 2, 1))
    for seed in range(3):
        ops.update(seed=seed)
    ops.revert()
    x, radius = get(first(obj), "position")[:, 0], get(first(obj), "radius")
    assert np.allclose(radius[x < 1.8], 0.01) and np.allclose(radius[(x > 2.2) & (x < 2.6)], 0.02, rtol=0.2)
    assert radius.max() < 0.024


def test_a_uniform_thickness_comes_back_uniform(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="ink")
    pick(bpy, obj, 0)
    bpy.ops.grease_pencil.set_uniform_thickness(thickness=0.08)
    ops.revert()
    radius = get(first(obj), "radius")[:100]
    assert np.ptp(radius) == 0 and radius[0] == pytest.approx(0.04, rel=0.25)


def test_marks_keep_their_own_materials(bpy, ops):
    obj = add_drawing(bpy, [LEVEL])
    red = add_material(bpy, obj, "Red")
    ops.stylize(preset="stitches", size=SIZE)
    given = [red * (1 < line[:, 0].mean() < 2) for line in strokes(first(obj))]
    put(first(obj), "material_index", "INT", "CURVE", given)
    ops.update()
    assert get(first(obj), "material_index").tolist() == given
    for _ in restyled_and_reverted(ops):
        assert get(first(obj), "material_index").tolist() == [0, red, 0]
        assert np.allclose(strokes(first(obj))[1][[0, -1], 0], [1, 2], atol=SIZE)


def test_a_curve_stays_a_curve_when_it_is_changed_as_a_whole(bpy, ops):
    obj = add_drawing(bpy, [circle(1)[::11]])
    first(obj).set_types(type="CATMULL_ROM")
    ops.stylize(preset="curls")
    count = len(get(first(obj), "radius"))
    put(first(obj), "vertex_color", "FLOAT_COLOR", "POINT", np.tile([0, 0, 1, 1], (count, 1)))
    put(first(obj), "radius", "FLOAT", "POINT", 2 * get(first(obj), "radius"))
    ops.revert()
    assert_shows(first(obj), [circle(1)[::11]])
    assert first(obj).strokes[0].curve_type == 0
    assert np.allclose(get(first(obj), "radius"), 0.02) and np.allclose(get(first(obj), "vertex_color"), [0, 0, 1, 1])


def test_direction_and_closing_stay(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    pick(bpy, obj, 0)
    bpy.ops.grease_pencil.stroke_switch_direction()
    pick(bpy, obj, 1)
    bpy.ops.grease_pencil.cyclical_set(type="CLOSE", subdivide_cyclic_segment=False)
    ops.revert(scope="OBJECT")
    assert_shows(first(obj), [LINES[0][::-1], *LINES[1:]])
    assert get(first(obj), "cyclic").tolist() == [0, 1, 0]


@pytest.mark.parametrize("tool", ["join_selection", "stroke_subdivide", "stroke_simplify", "set_curve_type"])
def test_blenders_other_tools_leave_the_line_that_lay_under_the_pattern(bpy, ops, tool):
    lines = [wave(2, 0.2, 1), wave(2, 0.2, 1, (2, 0))]
    obj = add_drawing(bpy, lines)
    ops.stylize(preset="curls", size=SIZE)
    pick(bpy, obj, 0, 1)
    settings = {"set_curve_type": {"type": "CATMULL_ROM"}, "join_selection": {"type": "JOINSTROKES"}}.get(tool, {})
    try:
        getattr(bpy.ops.grease_pencil, tool)(**settings)
    except TypeError:  # the name of that way of joining differs between versions
        bpy.ops.grease_pencil.join_selection()
    ops.stylize(preset="zigzag", scope="OBJECT")
    ops.revert(scope="OBJECT")
    assert apart(line_of(obj), one(upright(np.vstack(lines)))) < 0.02


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("name", ["curls", "ink", "brush"])
def test_in_betweens_keep_their_poses(bpy, ops, name, force):
    poses = [np.column_stack([2 * T, 0 * T]), np.column_stack([2 * T, 1 + 0.5 * np.sin(3 * T)])]
    obj = add_drawing(bpy, poses[:1])
    layer = obj.data.layers[0]
    draw(layer.frames.new(5).drawing, poses[1:])
    ops.stylize(preset=name, size=SIZE)
    bpy.context.scene.frame_set(2)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.grease_pencil.interpolate_sequence()
    bpy.ops.object.mode_set(mode="OBJECT")
    for step, limit in ((lambda: ops.stylize(preset="zigzag", size=SIZE, force=force), SIZE), (ops.revert, SIZE / 3)):
        step()
        for frame in range(1, 6):
            meant = upright(poses[0] + (frame - 1) / 4 * (poses[1] - poses[0]))
            assert apart(one(strokes(layer.get_frame_at(frame).drawing)[0]), one(meant)) < limit


def test_an_in_between_of_unlike_marks_of_a_border_keeps_its_width_and_all_of_its_line(bpy, ops, tmp_path):
    vine, berries = save_presets(tmp_path)
    obj = add_drawing(bpy, [np.column_stack([3 * T, 0 * T])])
    layer = obj.data.layers[0]
    ops.stylize(preset=str(vine), size=SIZE)
    draw(layer.frames.new(3).drawing, [np.column_stack([3 * T, 2 * T])])
    bpy.context.scene.frame_set(3)
    ops.stylize(preset=str(berries), size=SIZE, keys="CURRENT")
    bpy.context.scene.frame_set(2)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.grease_pencil.interpolate_sequence()
    bpy.ops.object.mode_set(mode="OBJECT")
    seen = get(layer.get_frame_at(2).drawing, "position")
    ops.revert()
    between = layer.get_frame_at(2).drawing
    assert get(between, "radius").max() < 0.02
    lines = shapely.MultiLineString([np.repeat(line[:, ::2], 2, axis=0) for line in strokes(between)])
    assert shapely.distance(lines, shapely.points(seen[:, ::2])).max() < SIZE


@pytest.mark.parametrize("name", ["curls", "stitches"])
def test_overwrite_edits_discards_them_but_not_a_move_of_the_whole(bpy, ops, name):
    obj = add_drawing(bpy)
    ops.stylize(preset=name)
    sculpt(first(obj), lambda points: points + np.outer(points[:, 0] > 1.7, [0, 0, 0.2]))
    erase(bpy, obj, lambda points: np.abs(points[:, 0] - 0.3) < 0.15)
    obj.location.x = 5
    bpy.ops.object.transform_apply()
    ops.revert(force=True)
    assert_shows(first(obj), [line + np.array([5, 0]) for line in LINES])


def test_a_deleted_result_stays_deleted(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    first(obj).remove_strokes(indices=[1])
    ops.update(seed=1)
    ops.revert()
    assert_shows(first(obj), LINES[::2])


def test_passes_that_are_pulled_apart_each_keep_a_line(bpy, ops):
    obj = add_drawing(bpy, [wave(3, 0.3)])
    ops.stylize(preset="loose-sketch")
    lines = strokes(first(obj))
    sculpt(first(obj), lambda _: np.concatenate([lines[0], lines[1], lines[2] + np.array([0, 0, 3])]))
    ops.revert()
    assert sorted(round(line[:, 2].mean()) for line in strokes(first(obj))) == [0, 3]


@pytest.mark.parametrize("name", ["brush", "loose-sketch", "marker"])
def test_a_hand_shows_thickening_and_fading_between_its_key_points(bpy, ops, name):
    obj = add_drawing(bpy, [through([(0, 0), (3, 0)])])
    ops.stylize(preset="ink")
    x = get(first(obj), "position")[:, 0]
    put(first(obj), "radius", "FLOAT", "POINT", get(first(obj), "radius") * np.where(np.abs(x - 1) < 0.3, 3, 1))
    put(first(obj), "opacity", "FLOAT", "POINT", np.where(np.abs(x - 2) < 0.3, 0.2, 1))
    ops.stylize(preset=name, ink=False)
    x = strokes(first(obj))[0][:, 0]
    radius, opacity = (np.interp([1, 2], x, get(first(obj), column)[: len(x)]) for column in ("radius", "opacity"))
    assert radius[0] == pytest.approx(3 * radius[1], rel=0.1) and opacity == pytest.approx([1, 0.2], abs=0.05)


@pytest.mark.parametrize("name", ["zigzag", "waves", "cloud"])
@pytest.mark.parametrize("tool", ["smooth", "bezier"])
def test_a_change_to_the_pattern_alone_leaves_the_line(bpy, ops, name, tool):
    obj = add_drawing(bpy, LINES[:1])
    ops.stylize(preset=name, size=0.2)
    pick(bpy, obj, 0)
    tools = bpy.ops.grease_pencil
    if tool == "smooth":
        tools.stroke_smooth(iterations=4, keep_shape=False)
    else:
        (tools.convert_curve_type if "convert_curve_type" in dir(tools) else tools.set_curve_type)(type="BEZIER")
    ops.revert()
    assert apart(line_of(obj), one(upright(LINES[0]))) < 0.04
    assert length(strokes(first(obj))) == pytest.approx(length(LINES[:1]), rel=0.05)


def test_posing_under_one_look_after_another_builds_up_no_wobble(bpy, ops):
    obj = add_drawing(bpy, [circle(1)])
    meant = upright(circle(1))
    for turn, name in enumerate(["cloud", "fur", "zigzag", "rough-ink", "stitches", "curls"]):

        def bend(points, way=(-1) ** turn):
            return points + np.outer(way * 0.1 * np.sin(3 * points[:, 2]), [1, 0, 0])

        ops.stylize(preset=name, size=0.2)
        sculpt(first(obj), bend)
        meant = bend(meant)
    ops.revert()
    assert apart(line_of(obj), one(meant)) < 0.03
    assert length(strokes(first(obj))) == pytest.approx(length([meant]), rel=0.005)


def test_a_colour_is_kept_with_and_without_bristles(bpy, ops):
    obj = add_drawing(bpy)

    def shown():
        return obj.material_slots[first(obj).strokes[0].material_index].material.grease_pencil

    for name, colour in (("dry-brush", 0.2), ("ink", 0.4), ("dry-brush", 0.6), ("ink", 0.8)):
        before = shown().color[:]
        ops.stylize(preset=name)
        assert shown().color[:] == before
        shown().color[0] = colour


@pytest.mark.parametrize("name", ["hearts", "ivy"])
def test_a_freehand_ring_that_a_border_closed_reverts_as_it_was_drawn(bpy, ops, name):
    turn = np.linspace(0, 6.9, 80)
    drawn = (1 + 0.01 * turn)[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    obj = add_drawing(bpy, [drawn])
    ops.stylize(preset=name)
    ops.update(seed=3)
    ops.revert()
    (found,) = strokes(first(obj))
    assert np.allclose(found[:, [0, 2]], drawn, atol=1e-6) and not first(obj).strokes[0].cyclic
