"""Exports of scenes in which a drawing stays the same on most frames."""

from importlib import import_module

import numpy as np
import pytest
import shapely
from test_3d import CORNER, add_thick, area, body_of, load, triangles
from test_painting import add_fills

FRAMES = (2, 9, 13, 20, 27, 40)


@pytest.fixture
def evaluated_frames(extension, monkeypatch):
    """The frames on which a bake has had a mesh made."""
    baking = import_module(f"{extension.__name__}.curve_stylize.scene.tools.mesh_baking")
    evaluate, frames = baking._evaluate, []
    monkeypatch.setattr(baking, "_evaluate", lambda obj, frame: frames.append(frame) or evaluate(obj, frame))
    return frames


def key(bpy, owner, path, values):
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    bpy.context.scene.frame_set(1)


def measure(bpy):
    """Return the area and the rightmost point on each of FRAMES."""
    areas = np.array([area(bpy, frame) for frame in FRAMES])
    return [*areas, *(triangles(bpy, frame)[..., 0].max() for frame in np.array(FRAMES)[areas > 0].tolist())]


def test_only_frames_that_change_are_meshed(bpy, ops, evaluated_frames):
    add_thick(bpy, [CORNER])
    ops.animate(duration=4)
    ops.bake_mesh(end=200)
    assert sorted(evaluated_frames) == [1, 2, 3, 4, 200]


@pytest.mark.parametrize("is_moving", [False, True])
def test_holds_come_back_from_all_three_formats(bpy, ops, tmp_path, is_moving):
    bpy.context.scene.frame_end = 40
    drawing = add_thick(bpy, [CORNER])
    ops.make_3d()
    ops.animate(start_frame=7, duration=5)
    thickness = drawing.modifiers.new("Thickness", "GREASE_PENCIL_THICKNESS")
    key(bpy, thickness, "thickness_factor", {25: 1, 29: 2})
    if is_moving:
        key(bpy, drawing, "location", {15: (0, 0, 0), 22: (3, 0, 0)})
    expected = measure(bpy)
    groups = list(bpy.data.node_groups)
    for suffix in (".glb", ".abc", ".usdc"):
        ops.export_mesh(filepath=str(tmp_path / f"held{suffix}"))
    assert measure(bpy) == expected and list(bpy.data.node_groups) == groups
    for path in sorted(tmp_path.iterdir()):
        load(bpy, path)
        assert measure(bpy) == pytest.approx(expected, rel=2e-3), path.name


def test_a_body_that_changes_by_itself_is_never_held(bpy, ops, evaluated_frames):
    drawing = add_thick(bpy, [CORNER])
    ops.make_3d()
    body_of(drawing).modifiers.new("Wave", "WAVE")
    ops.bake_mesh(end=6)
    assert sorted(evaluated_frames) == [1, 2, 3, 4, 5, 6]


def test_a_fill_keeps_its_triangles_however_many_come_before_it(bpy, ops):
    """So a bake stores them once. Points on a circle can be joined in many ways, among which rounding would choose."""
    disc = shapely.Point(0, 0).buffer(1)
    found = []
    for others in (0, 40):
        drawing = add_fills(bpy, *[shapely.box(5, 5, 6, 6)] * others, disc)
        ops.make_3d()
        faces = triangles(bpy, 1)[..., ::2].round(4)
        found.append({frozenset(map(tuple, face)) for face in faces.tolist() if face[0][0] < 2})
        bpy.data.batch_remove([body_of(drawing), drawing])
    assert len(found[0]) == 62 and found[0] == found[1]
