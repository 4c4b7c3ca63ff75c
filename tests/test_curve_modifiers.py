"""Curves are stylized as the render shows them, and many of them as one drawing."""

import numpy as np
import pytest
from scenes import first, get, sculpt, select, strokes

PLAIN = {"preset": "ink", "ink": False, "whole_drawing": False}


def add_line(bpy, start=(1, 0, 0), end=(2, 1, 0), bevel=0.0):
    curve = bpy.data.curves.new("Line", "CURVE")
    curve.dimensions, curve.bevel_depth = "3D", bevel
    points = curve.splines.new("POLY").points
    points.add(8)
    for point, position in zip(points, np.linspace(start, end, 9), strict=True):
        point.co = (*position, 1)
    obj = bpy.data.objects.new("Line", curve)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def stylize(bpy, ops, source):
    select(bpy, source)
    ops.stylize(**PLAIN)
    return first(bpy.context.object)


def bounds(points):
    return np.array([np.min(points, axis=0), np.max(points, axis=0)])


def shown_bounds(bpy, obj):
    bpy.context.view_layer.update()
    return bounds([vertex.co for vertex in obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh().vertices])


def add_nodes(bpy, obj, build):
    """`build` is given a function that adds a node and returns its first output, and the geometry."""
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def add(kind, *linked, **values):
        node = tree.nodes.new(kind if "Node" in kind else f"GeometryNode{kind}")
        for socket, value in [*enumerate(linked), *values.items()]:
            if hasattr(value, "is_output"):
                tree.links.new(value, node.inputs[socket])
            else:
                node.inputs[socket].default_value = value
        return node.outputs[0] if node.outputs else None

    add("NodeGroupOutput", build(add, add("NodeGroupInput")))
    obj.modifiers.new("Nodes", "NODES").node_group = tree


def add_empty(bpy, **values):
    bpy.ops.object.empty_add()
    for name, value in values.items():
        setattr(bpy.context.object, name, value)
    return bpy.context.object


def hook(bpy, obj):
    modifier = obj.modifiers.new("Hook", "HOOK")
    modifier.object = add_empty(bpy)
    modifier.vertex_indices_set([8])
    modifier.object.location.y = 2


def shape_key(_bpy, obj):
    obj.shape_key_add()
    key = obj.shape_key_add()
    key.data[8].co.y, key.value = 5, 0.5


def lattice(bpy, obj):
    bpy.ops.object.add(type="LATTICE", radius=6)
    cage = obj.modifiers.new("Lattice", "LATTICE").object = bpy.context.object
    cage.data.points[7].co_deform.z += 0.3


def array_along_curve(bpy, obj):
    obj.modifiers.new("Array", "ARRAY").count = 3
    bpy.ops.curve.primitive_bezier_circle_add(radius=3)
    obj.modifiers.new("Curve", "CURVE").object = bpy.context.object


CHANGES = {
    "lattice": lattice,
    "array along a curve": array_along_curve,
    "array": lambda bpy, obj: setattr(obj.modifiers.new("Array", "ARRAY"), "count", 10),
    "mirror": lambda bpy, obj: obj.modifiers.new("Mirror", "MIRROR"),
    "twist": lambda bpy, obj: obj.modifiers.new("Twist", "SIMPLE_DEFORM"),
    "hook": hook,
    "shape key": shape_key,
    "hook, then mirror": lambda bpy, obj: (hook(bpy, obj), obj.modifiers.new("Mirror", "MIRROR")),
    "nodes": lambda bpy, obj: add_nodes(bpy, obj, lambda add, given: add("Transform", given, Translation=(0, 0, 3))),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_result_lies_in_the_middle_of_the_modified_bevel(bpy, ops, change):
    source = add_line(bpy, bevel=0.02)
    CHANGES[change](bpy, source)
    expected, blocks = shown_bounds(bpy, source), (len(bpy.data.node_groups), len(bpy.data.scenes))
    drawing = stylize(bpy, ops, source)
    assert bounds(get(drawing, "position")) == pytest.approx(expected, abs=0.025)
    assert get(drawing, "radius") == pytest.approx(0.02, rel=0.05)
    assert blocks == (len(bpy.data.node_groups), len(bpy.data.scenes)) and not bpy.data.meshes


def test_update_follows_the_render_settings_of_a_hidden_source(bpy, ops):
    source = add_line(bpy)
    array = source.modifiers.new("Array", "ARRAY")
    array.show_viewport = source.modifiers.new("Mirror", "MIRROR").show_render = False
    assert len(strokes(stylize(bpy, ops, source))) == 2
    array.count, source.hide_viewport = 5, True
    ops.update()
    assert len(strokes(first(bpy.context.object))) == 5
    ops.revert()
    assert list(bpy.data.objects) == [source] and [item.show_viewport for item in source.modifiers] == [False, True]


def test_scaled_copies_have_scaled_widths(bpy, ops):
    source = add_line(bpy, bevel=0.04)
    source.modifiers.new("Array", "ARRAY").use_object_offset = True
    source.modifiers[0].offset_object = add_empty(bpy, scale=(0.5, 0.5, 0.5))
    assert get(stylize(bpy, ops, source), "radius")[[0, -1]] == pytest.approx([0.04, 0.02], rel=0.01)


def test_mirrored_halves_that_meet_become_one_line(bpy, ops):
    source = add_line(bpy, start=(0, 0, 0), bevel=0.02)
    source.modifiers.new("Mirror", "MIRROR")
    drawing = stylize(bpy, ops, source)
    assert len(strokes(drawing)) == 1 and get(drawing, "radius") == pytest.approx(0.02, rel=0.05)


def test_an_array_of_text_keeps_its_rings(bpy, ops):
    bpy.ops.object.text_add()
    source = bpy.context.object
    source.data.body = "o"
    source.modifiers.new("Array", "ARRAY").count = 3
    expected = shown_bounds(bpy, source)
    drawing = stylize(bpy, ops, source)
    assert get(drawing, "cyclic").all() and len(strokes(drawing)) >= 6  # Blender 4.5 needs more, for the holes
    assert bounds(get(drawing, "position")) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("hair", [False, True])
@pytest.mark.parametrize("tubes", [False, True])
def test_curves_that_nodes_instance_are_drawn(bpy, ops, hair, tubes):
    source = add_line(bpy)
    if hair:
        select(bpy, source)
        bpy.ops.object.convert(target="CURVES")
        source = bpy.context.object
    red = bpy.data.materials.new("Red")
    red.diffuse_color = (1, 0, 0, 1)

    def build(add, given):
        ring = add("CurvePrimitiveCircle", Radius=0.1)
        if tubes:
            ring = add("SetMaterial", add("CurveToMesh", ring, add("CurvePrimitiveCircle", Radius=0.01)), Material=red)
        return add("InstanceOnPoints", given, Instance=ring, Scale=(2, 2, 2))

    add_nodes(bpy, source, build)
    drawing = stylize(bpy, ops, source)
    assert get(drawing, "cyclic").tolist() == [True] * 9
    assert bounds(get(drawing, "position")) == pytest.approx(np.array([[0.8, -0.2, 0], [2.2, 1.2, 0]]), abs=0.01)
    if tubes:
        assert get(drawing, "radius") == pytest.approx(0.02, rel=0.01)
        ink = bpy.context.object.data.materials[drawing.strokes[0].material_index]
        assert tuple(ink.grease_pencil.color) == (1, 0, 0, 1)


def test_a_tube_from_a_nested_group_has_the_width_that_the_modifier_is_given(bpy, ops):
    source = add_line(bpy)
    add_nodes(bpy, source, lambda add, given: add("CurveToMesh", given, add("CurvePrimitiveCircle")))
    inner = source.modifiers[0].node_group
    inner.interface.new_socket("Radius", socket_type="NodeSocketFloat")
    inner.links.new(inner.nodes["Group Input"].outputs["Radius"], inner.nodes["Curve Circle"].inputs["Radius"])
    outer = bpy.data.node_groups.new("Outer", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        outer.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    radius = outer.interface.new_socket("Radius", socket_type="NodeSocketFloat")
    given, group, out = map(outer.nodes.new, ("NodeGroupInput", "GeometryNodeGroup", "NodeGroupOutput"))
    group.node_tree = inner
    for start, end in (*zip(given.outputs, group.inputs, strict=False), (group.outputs[0], out.inputs[0])):
        outer.links.new(start, end)
    radius.default_value = 0.07
    source.modifiers.clear()
    source.modifiers.new("Nodes", "NODES").node_group = outer
    radius.default_value = 0.5
    source.modifiers.new("Mirror", "MIRROR")
    drawing = stylize(bpy, ops, source)
    assert len(strokes(drawing)) == 2 and get(drawing, "radius") == pytest.approx(0.07, rel=0.01)


def test_keyed_visibility_goes_to_the_result_of_a_modified_curve(bpy, ops):
    source = add_line(bpy)
    source.modifiers.new("Mirror", "MIRROR")
    for frame, hidden in ((10, True), (1, False)):
        source.hide_render = source.hide_viewport = hidden
        source.keyframe_insert("hide_render", frame=frame)
        source.keyframe_insert("hide_viewport", frame=frame)
    assert len(strokes(stylize(bpy, ops, source))) == 2
    for frame, hidden in ((10, True), (1, False)):
        bpy.context.scene.frame_set(frame)
        assert source.hide_render and source.children[0].hide_render == hidden


def test_nodes_are_run_as_for_a_render(bpy, ops):
    source = add_line(bpy)
    add_nodes(bpy, source, lambda add, given: add("SetPosition", given, add("IsViewport"), Offset=(0, 0, 1)))
    assert not get(stylize(bpy, ops, source), "position")[:, 2].any()


def test_a_curve_that_makes_a_surface_is_left_and_named(bpy, ops, capfd):
    source = add_line(bpy)
    source.modifiers.new("Screw", "SCREW")
    select(bpy, source)
    ops.batch(preset="ink")
    assert not source.hide_render and "Line make surfaces" in capfd.readouterr().out


def test_animation_that_the_result_lacks_is_named(bpy, ops, capfd):
    source = add_line(bpy, bevel=0.02)
    source.data.keyframe_insert("bevel_factor_end")
    source.modifiers.new("Array", "ARRAY").keyframe_insert("count")
    stylize(bpy, ops, source)
    assert "animated bevel start or end, Array modifier" in capfd.readouterr().out


def test_each_ring_of_a_long_array_gets_the_pattern(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add()
    array = bpy.context.object.modifiers.new("Array", "ARRAY")
    array.count, array.relative_offset_displace = 12, (2, 0, 0)
    ops.stylize(preset="zigzag")
    rings = strokes(first(bpy.context.object))
    assert len(rings) == 12
    assert all(np.ptp(np.linalg.norm(ring - ring.mean(axis=0), axis=1)) > 0.05 for ring in rings)


def test_a_bevel_that_draws_itself_keeps_its_copies(bpy, ops):
    source = add_line(bpy, bevel=0.02)
    source.modifiers.new("Array", "ARRAY").count = 3
    select(bpy, source)
    ops.animate()
    tube = source.children[0]["curve_stylize_record"]["lines"].data
    assert len(tube.curves) == 3


def add_paths(bpy):
    sources = [add_line(bpy, (0, 0, 0), (1 + index, 0, 0)) for index in range(8)]
    for index, source in enumerate(sources):
        source.location.y, source.scale = 2 * index, [1 + index % 2] * 3
    select(bpy, *sources)
    return sources


def swing(source):
    return np.ptp(get(first(source.children[0]), "position")[:, 1]) * source.scale.x


def test_many_flat_curves_share_a_size_and_keep_it_when_updated_alone(bpy, ops):
    sources = add_paths(bpy)
    ops.batch(preset="zigzag")
    before = [get(first(source.children[0]), "position") for source in sources]
    assert swing(sources[1]) == pytest.approx(swing(sources[7]), rel=0.25)
    ops.batch(preset="zigzag")
    select(bpy, sources[1].children[0])
    ops.update()
    for source, positions in zip(sources, before, strict=True):
        assert get(first(source.children[0]), "position") == pytest.approx(positions, abs=1e-5)


def test_one_of_many_results_can_be_sculpted_and_the_rest_reverted(bpy, ops):
    sources = add_paths(bpy)
    ops.batch(preset="zigzag")
    edited = sources[3].children[0]
    sculpt(first(edited), lambda points: points + np.array([0, 0, 1]))
    select(bpy, *(source.children[0] for source in sources))
    ops.revert()
    assert set(bpy.data.objects) == {*sources, edited}
    assert bounds(get(first(edited), "position")) == pytest.approx(np.array([[0, 0, 1], [4, 0, 1]]), abs=1e-4)


def test_curves_of_one_material_share_an_ink_until_one_gets_another_colour(bpy, ops):
    sources = add_paths(bpy)
    ops.batch(preset="ink")
    assert len(bpy.data.materials) == 1
    red = bpy.data.materials.new("Red")
    red.diffuse_color = (1, 0, 0, 1)
    sources[0].data.materials.append(red)
    select(bpy, sources[0].children[0])
    ops.update()
    reds = [source.children[0].data.materials[0].grease_pencil.color[0] == 1 for source in sources]
    assert reds == [True] + [False] * 7
    ops.batch(preset="ink", target="SCENE")
    select(bpy, *(source.children[0] for source in sources))
    ops.revert()
    assert list(bpy.data.materials) == [red]
