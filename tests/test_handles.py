"""A rig's handles, in views that are made up here: what they show, what is picked, and what a drag does."""

from importlib import import_module

import numpy as np
import pytest
from conftest import MODULE
from scenes import first, reopen, select, strokes

from curve_stylize.calligraphy.ellipses import LONG, SHORT, square_axes
from curve_stylize.geometry.views import View

FRONT = View(np.array([[0.4, 0, 0, 0], [0, 0, 0.4, 0], [0, 0.01, 0, 0], [0, 0, 0, 1.0]]), 1000, 1000)
PERSPECTIVE = View(np.array([[2, 0, 0, 0], [0, 0, 2, 0], [0, 1, 0, 4.8], [0, 1, 0, 5.0]]), 1000, 1000)
TOP = View(np.diag([0.4, 0.4, 0.01, 1]), 1000, 1000)


def ours(name):
    return import_module(f"{MODULE}.curve_stylize.scene.{name}")


def keys(rig):
    return sorted(rig.children, key=lambda key: (key["cs_stroke"], key["cs_order"]))


def lay_out(bpy, rig, view=FRONT):
    bpy.context.view_layer.update()
    return ours("handles.layout").Layout(ours("handles.reading").read_handles(rig), view)


def press(bpy, rig, pointer, view=FRONT, **options):
    hit = ours("handles.layout").pick([lay_out(bpy, rig, view)], pointer)
    return ours("handles.dragging").Drag(*hit, pointer, **options)


def drag_tip(bpy, rig, axis, growth, view=FRONT):
    """Multiply the arm to a tip of the fourth key-point by a complex number."""
    layout = lay_out(bpy, rig, view)
    centre, tip = layout.centres[3], layout.tips[3, axis, 0]
    drag = press(bpy, rig, tip, view)
    for share in np.linspace(0, 1, 5)[1:]:
        drag.move_to(centre + (tip - centre) * growth**share)
    return drag, centre + (tip - centre) * growth


def line(bpy, rig):
    bpy.context.view_layer.update()
    return np.concatenate(strokes(first(rig)))


def in_force(bpy, rig):
    return lay_out(bpy, rig).handles.ellipses.in_force


@pytest.fixture
def rig(bpy, ops):
    ops.add_calligraphy(preset="brush")
    rig = bpy.context.object
    select(bpy, keys(rig)[3])
    return rig


def test_squaring_axes_keeps_the_covariance():
    for frame in np.random.default_rng(0).normal(size=(20, 3, 3)):
        square = square_axes(frame)
        lengths = square.T @ square
        assert np.allclose(square @ square.T, frame @ frame.T)
        assert np.allclose(lengths, np.diag(np.diag(lengths)), atol=1e-4)


@pytest.mark.parametrize("aspect", [1, 3])
def test_the_shared_ellipses_shown_give_the_same_line_when_they_are_the_empties_own(bpy, rig, aspect):
    keys(rig)[2].scale.z *= 2
    settings = rig.curve_stylize
    settings.tied, settings.tied_angle, settings.tied_aspect = True, 0.5, aspect
    shared = line(bpy, rig)
    for key, (long, short) in zip(keys(rig), in_force(bpy, rig), strict=True):
        key.rotation_euler.y = -np.angle(long)
        key.scale.xz = abs(long), abs(short)
    settings.tied = False
    assert np.allclose(line(bpy, rig), shared, atol=1e-4)


@pytest.mark.parametrize("view", [FRONT, PERSPECTIVE])
@pytest.mark.parametrize("is_tilted_inside", [False, True])
def test_handles_stay_under_the_pointer_and_the_line_in_its_plane(bpy, rig, view, is_tilted_inside):
    rig.rotation_euler, rig.scale = (0.3, 0.2, 0.5), (1.3, 1, 0.9)
    for key in keys(rig):
        key.location.y = 0.4 * key.location.x * is_tilted_inside
    start = lay_out(bpy, rig, view).centres[3]
    press(bpy, rig, start, view).move_to(start + 30 - 20j)
    assert lay_out(bpy, rig, view).centres[3] == pytest.approx(start + 30 - 20j, abs=0.01)
    for axis, growth in ((LONG, 2 + 1j), (SHORT, 1.2 - 0.5j)):
        before = line(bpy, rig)
        _, target = drag_tip(bpy, rig, axis, growth, view)
        assert np.abs(lay_out(bpy, rig, view).tips[3, axis] - target).min() < 0.01
        assert np.abs(line(bpy, rig) - before).max() > 0.005
    x, y, _ = line(bpy, rig).T
    assert np.allclose(y, 0.4 * x * is_tilted_inside, atol=1e-4)


def test_seen_edge_on_a_centre_moves_across_the_view_and_has_no_tips(bpy, rig):
    layout = lay_out(bpy, rig, TOP)
    before = keys(rig)[3].location.copy()
    press(bpy, rig, layout.centres[3], TOP).move_to(layout.centres[3] + 100j)
    assert np.allclose(keys(rig)[3].location - before, (0, 0.5, 0), atol=1e-5) and np.isnan(layout.tips).all()


def test_snapping_turns_in_steps(bpy, rig):
    drag, target = drag_tip(bpy, rig, LONG, 2 * np.exp(1j * np.radians(41)))
    drag.move_to(target, snap=True)
    assert np.angle(in_force(bpy, rig)[3, LONG], deg=True) == pytest.approx(45, abs=1e-3)


def test_a_long_turn_is_one_smooth_rotation(bpy, rig):
    drag_tip(bpy, rig, LONG, 2 * np.exp(2.5j))
    assert np.allclose(keys(rig)[3].rotation_euler, (0, -2.5, 0), atol=1e-3)


@pytest.mark.parametrize("mode", ["XYZ", "QUATERNION", "AXIS_ANGLE"])
@pytest.mark.parametrize("scale", [(0.3, 0.2, -0.15), (0, 0, 0)])
def test_a_mirrored_or_vanished_empty_can_be_stretched_in_any_rotation_mode(bpy, rig, mode, scale):
    keys(rig)[3].rotation_mode, keys(rig)[3].scale = mode, scale
    before = in_force(bpy, rig)[3, LONG]
    drag_tip(bpy, rig, LONG, 2 + 1j)
    assert (in_force(bpy, rig)[3, LONG] / before) ** 2 == pytest.approx((2 + 1j) ** 2, rel=1e-3)


@pytest.mark.parametrize("aspect", [1, 2])
def test_with_shared_direction_the_long_tip_turns_all_and_the_short_one_sizes_its_own(bpy, rig, aspect):
    rig.curve_stylize.tied, rig.curve_stylize.tied_aspect = True, aspect
    before = in_force(bpy, rig)
    _, target = drag_tip(bpy, rig, LONG, 1.5j)
    turned = in_force(bpy, rig)
    assert np.allclose(np.angle(turned / before), np.pi / 2)
    assert lay_out(bpy, rig).tips[3, LONG, 0] == pytest.approx(target, abs=0.01)
    drag_tip(bpy, rig, SHORT, 1.2j)
    growth = in_force(bpy, rig)[:, SHORT] / turned[:, SHORT]
    assert np.allclose(growth, [1, 1, 1, 1.2, 1, 1, 1], atol=1e-4)


@pytest.mark.parametrize("tied", [False, True])
def test_cancelling_puts_everything_back(bpy, rig, tied):
    rig.curve_stylize.tied = tied
    before = line(bpy, rig), keys(rig)[3].matrix_basis.copy(), rig.curve_stylize.tied_angle
    drag, _ = drag_tip(bpy, rig, LONG, 2 + 1j)
    assert not np.array_equal(line(bpy, rig), before[0])
    drag.cancel()
    assert np.array_equal(line(bpy, rig), before[0])
    assert (keys(rig)[3].matrix_basis, rig.curve_stylize.tied_angle) == before[1:]


@pytest.mark.parametrize("is_on", [False, True])
def test_auto_keying_keys_a_drag(bpy, rig, monkeypatch, is_on):
    monkeypatch.setattr(bpy.context.preferences.edit, "use_keyframe_insert_available", False)
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = is_on
    key = keys(rig)[3]
    poses = {}
    for frame in (1, 10):
        bpy.context.scene.frame_set(frame)
        start = lay_out(bpy, rig).centres[3]
        drag = press(bpy, rig, start)
        drag.move_to(start + 20)
        drag.finish()
        drag_tip(bpy, rig, LONG, 1.5 + 1j)[0].finish()
        poses[frame] = np.array(key.matrix_basis)
    for frame in poses:
        bpy.context.scene.frame_set(frame)
        assert np.allclose(key.matrix_basis, poses[frame if is_on else 10], atol=1e-5)
    assert [bool(each.animation_data) for each in keys(rig)] == [each == key and is_on for each in keys(rig)]


def test_auto_keying_keys_a_turn_of_the_shared_direction(bpy, rig, monkeypatch):
    monkeypatch.setattr(bpy.context.preferences.edit, "use_keyframe_insert_available", False)
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = True
    bpy.context.scene.frame_end = 5
    rig.curve_stylize.tied, rig.curve_stylize.tied_aspect, rig.curve_stylize.tied_angle = True, 2, 0
    for frame in (1, 5):
        bpy.context.scene.frame_set(frame)
        drag_tip(bpy, rig, LONG, np.exp(0.4j))[0].finish()
    for frame, angle in ((1, 0.4), (3, 0.6), (5, 0.8)):
        bpy.context.scene.frame_set(frame)
        assert np.allclose(np.angle(in_force(bpy, rig)[:, LONG]), angle, atol=1e-4)


def test_a_key_point_with_another_parent_follows_the_pointer(bpy, rig):
    key = keys(rig)[3]
    bpy.ops.object.empty_add(rotation=(0, 1, 0))
    key.parent = bpy.context.object
    key.parent.scale = (1.5, 1, 0.8)
    bpy.context.scene.frame_end = 2
    select(bpy, key)
    start = lay_out(bpy, rig).centres[3]
    press(bpy, rig, start).move_to(start + 25j)
    assert lay_out(bpy, rig).centres[3] == pytest.approx(start + 25j, abs=0.01)
    _, target = drag_tip(bpy, rig, LONG, 2 + 1j)
    assert np.abs(lay_out(bpy, rig).tips[3] - target).min() < 0.01


def test_selected_key_points_move_together_but_not_along_a_locked_axis(bpy, rig):
    centres = lay_out(bpy, rig).centres
    press(bpy, rig, centres[5], extend=True).click()
    keys(rig)[5].lock_location[2] = True
    press(bpy, rig, centres[3]).move_to(centres[3] + 10 + 10j)
    assert np.allclose(lay_out(bpy, rig).centres - centres, [0, 0, 0, 10 + 10j, 0, 10, 0], atol=0.01)


def test_clicks_go_through_key_points_in_one_spot(bpy, rig):
    keys(rig)[6].location = keys(rig)[3].location
    for expected in (6, 3):
        press(bpy, rig, lay_out(bpy, rig).centres[3]).click()
        assert bpy.context.selected_objects == [keys(rig)[expected]]


def test_what_can_be_picked(bpy, rig):
    keys(rig)[0].hide_set(True)
    keys(rig)[1].hide_select = True
    keys(rig)[3].scale = (0.001,) * 3
    layout = lay_out(bpy, rig)
    centres = FRONT.to_pixels(layout.handles.centres)
    assert [layout.pick(place) for place in (centres[0], centres[1], 5 + 5j)] == [None] * 3
    grips = [layout.pick(place)[1] for place in (centres[3] + 4, layout.tips[3, SHORT, 1], layout.rims[4, 12])]
    assert [(grip.index, grip.part, grip.axis) for grip in grips] == [
        (3, "centre", LONG),
        (3, "tip", SHORT),
        (4, "rim", SHORT),
    ]


def test_only_the_edited_stroke_has_numbers_and_none_overlap(bpy, ops, rig):
    ops.edit_key_points(action="SPLIT")
    assert [number for number, _ in lay_out(bpy, rig).numbers] == [1, 2, 3, 4]
    select(bpy, keys(rig)[6])
    crowded = lay_out(bpy, rig, View(FRONT.matrix, 160, 160))
    assert [number for number, _ in crowded.numbers] == [4, 1, 3]
    select(bpy, keys(rig)[3])
    far_off = lay_out(bpy, rig, View(FRONT.matrix, 40, 40)).numbers
    gaps = [abs(one - other) for _, one in far_off for _, other in far_off if one != other]
    assert far_off[0][0] == 1 and min(gaps, default=np.inf) >= 16
    select(bpy, rig)
    assert not lay_out(bpy, rig).numbers


@pytest.mark.filterwarnings("error")
def test_a_lone_key_point_and_those_behind_the_viewer(bpy, ops, rig):
    select(bpy, keys(rig)[6])
    ops.edit_key_points(action="SPLIT")
    keys(rig)[0].location = (-9, -9, 0)
    keys(rig)[1].location = (0, 0, 90)
    keys(rig)[2].location = (90, 0, 0)
    layout = lay_out(bpy, rig, PERSPECTIVE)
    assert np.isnan(layout.centres[0]) and np.isfinite(layout.tips[6]).all() and len(layout.numbers) == 1
    assert layout.pick(layout.centres[6])[1].index == 6


def test_dots_hide_the_empties_own_shapes_and_are_never_saved(bpy, rig, tmp_path):
    before = line(bpy, rig)
    ours("handles.dots").show_dots()
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.type == "MESH"])  # as a script might
    ours("handles.dots").show_dots()
    drawn = [(each.object.type, each.is_instance) for each in bpy.context.evaluated_depsgraph_get().object_instances]
    assert drawn.count(("MESH", True)) == 7 and ("EMPTY", False) not in drawn
    assert np.array_equal(line(bpy, rig), before)
    reopen(bpy, tmp_path / "a.blend")
    assert len(bpy.data.objects) == 8 and not any(mesh.users for mesh in bpy.data.meshes) and not bpy.data.collections
    assert all(obj.instance_type == "NONE" and obj.show_instancer_for_viewport for obj in bpy.data.objects)


def test_this_blender_has_the_calls_that_only_a_window_makes(bpy):
    gizmo = bpy.types.Gizmo.bl_rna
    assert {"target_set_operator", "test_select"} <= set(gizmo.functions.keys()) and "use_tooltip" in gizmo.properties
    assert bpy.types.GizmoGroup.bl_rna_get_subclass_py("CURVE_STYLIZE_GGT_handles") is not None
    assert "show_object_viewport_empty" in bpy.types.SpaceView3D.bl_rna.properties
