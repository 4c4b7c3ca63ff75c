"""An animated bevelled curve shows Blender's own bevel, as far as it has been drawn."""

import numpy as np
from scenes import get, select


def read_mesh(bpy, obj, frame):
    """Return its positions, UVs and corners."""
    bpy.context.scene.frame_set(frame)
    geometry = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
    if not (geometry.mesh and len(geometry.mesh.polygons)):
        return np.zeros((0, 3)), np.zeros((0, 2)), np.zeros(0, int)
    return get(geometry.mesh, "position"), get(geometry.mesh, "UVMap"), get(geometry.mesh, ".corner_vert").astype(int)


def tilted_and_tapered(bpy, curve):
    curve.data.splines[0].bezier_points[1].tilt = 2
    curve.data.extrude, curve.data.twist_mode, curve.data.use_fill_caps = 0.1, "TANGENT", True
    bpy.ops.curve.primitive_bezier_curve_add()
    curve.data.taper_object = bpy.context.object
    for point in bpy.context.object.data.splines[0].bezier_points:
        for place in (point.co, point.handle_left, point.handle_right):
            place.y += 1


def closed(_bpy, curve):
    curve.data.splines[0].use_cyclic_u = True


def two_part_profile(bpy, curve):
    profile = bpy.data.objects.new("Profile", bpy.data.curves.new("Profile", "CURVE"))
    bpy.context.collection.objects.link(profile)
    for side in (-0.1, 0.1):
        spline = profile.data.splines.new("POLY")
        spline.points.add(2)
        spline.points.foreach_set("co", [side, 0, 0, 1, side, 0.1, 0, 1, 2 * side, 0, 0, 1])
    curve.data.bevel_mode, curve.data.bevel_object = "OBJECT", profile


def copied(_bpy, curve):
    curve.data.use_fill_caps = True
    curve.modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 2, 0)


def test_it_ends_as_the_bevel_and_never_swims(bpy, ops):
    """In one file, since building the node groups is what takes the time."""
    for change in (tilted_and_tapered, closed, two_part_profile, copied):
        check_against_bevel(bpy, ops, change)
    check_subdivided(bpy, ops)


def check_against_bevel(bpy, ops, change):
    bpy.ops.curve.primitive_bezier_curve_add()
    curve = bpy.context.object
    curve.data.bevel_depth = 0.05
    change(bpy, curve)
    select(bpy, curve)
    whole = read_mesh(bpy, curve, 1)
    ops.animate(duration=20)
    tube = bpy.context.object
    assert not len(read_mesh(bpy, tube, 1)[0])
    for ours, blenders in zip(read_mesh(bpy, tube, 21), whole, strict=True):
        np.testing.assert_allclose(ours, blenders, atol=1e-6)

    positions, uvs, corners = read_mesh(bpy, tube, 8)
    assert 0 < len(positions) < len(whole[0])
    own, final = np.column_stack([positions[corners], uvs]), np.column_stack([whole[0][whole[2]], whole[1]])
    has_moved = np.abs(own[:, None] - final).max(axis=2).min(axis=1) > 1e-5
    is_on_strip = uvs[:, 1] > 0
    assert np.ptp(uvs[has_moved & is_on_strip, 0]) < 1e-5  # only the ring at the pen is new


def check_subdivided(bpy, ops):
    """It has no rings to cut, and still draws on."""
    bpy.ops.curve.primitive_bezier_curve_add()
    bpy.context.object.data.bevel_depth = 0.05
    bpy.context.object.modifiers.new("Subdivision", "SUBSURF")
    ops.animate(duration=20)
    sizes = []
    for frame in (8, 21):
        bpy.context.scene.frame_set(frame)
        sizes.append(len(bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices))
    assert 0 < sizes[0] < sizes[1]
