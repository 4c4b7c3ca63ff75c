"""Batch processes what renders, and names the rest."""

import numpy as np
import pytest
from scenes import add_drawing, contents, first, get


def is_styled(obj):
    return "cs_id" in first(obj).attributes


def collect(bpy, name, *objects, parent=None):
    """Move them into a new collection, which is in no scene unless it has a parent."""
    collection = bpy.data.collections.new(name)
    for obj in objects:
        for old in obj.users_collection:
            old.objects.unlink(obj)
        collection.objects.link(obj)
    if parent:
        parent.children.link(collection)
    return collection


def instance(bpy, collection, name="Placed"):
    empty = bpy.data.objects.new(name, None)
    empty.instance_type = "COLLECTION"
    empty.instance_collection = collection
    bpy.context.scene.collection.objects.link(empty)
    return empty


def test_what_renders_is_stylized_and_the_rest_is_named(bpy, ops, capfd):
    root = bpy.context.scene.collection
    names = ("Nested", "Excluded", "Eye", "Screen", "Later", "Off", "Shelved", "Locked")
    nested, excluded, eye, screen, later, off, shelved, locked = (add_drawing(bpy, name=name) for name in names)
    instance(bpy, collect(bpy, "Outer", instance(bpy, collect(bpy, "Inner", nested), "Within")))
    instance(bpy, collect(bpy, "Props", excluded, parent=root))
    collect(bpy, "Shelf", shelved, parent=root)
    for name in ("Props", "Shelf"):
        bpy.context.view_layer.layer_collection.children[name].exclude = True
    eye.hide_set(True)
    screen.hide_viewport = True
    for frame, hidden in ((9, False), (1, True)):
        later.hide_render = hidden
        later.keyframe_insert("hide_render", frame=frame)
    off.hide_render = True
    locked.data.layers[0].lock = True
    in_root = set(root.objects)
    ops.batch(preset="zigzag")
    assert all(map(is_styled, (nested, excluded, eye, screen, later)))
    assert not any(map(is_styled, (off, shelved, locked)))
    assert eye.hide_get() and screen.hide_viewport and set(root.objects) == in_root
    report = capfd.readouterr().out
    assert all(part in report for part in ("2 objects (hidden in renders)", "Off", "Shelved", "(locked): Locked"))


def test_a_rule_may_name_the_instance(bpy, ops):
    tree, rock = add_drawing(bpy, name="A"), add_drawing(bpy, name="B")
    instance(bpy, collect(bpy, "One", tree), "Tree")
    instance(bpy, collect(bpy, "Two", rock), "Rock")
    ops.batch(preset="zigzag", rules="object:Rock=none")
    assert is_styled(tree) and not is_styled(rock)


def test_an_instanced_curve_gets_its_result_in_the_instance(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add()
    collection = collect(bpy, "Rings", bpy.context.object)
    instance(bpy, collection)
    for _ in range(2):
        ops.batch(preset="zigzag")
        assert [obj.type for obj in collection.objects if not obj.hide_render] == ["GREASEPENCIL"]


def test_a_hidden_drawing_that_particles_scatter_is_stylized(bpy, ops):
    leaf = add_drawing(bpy, name="Leaf")
    collect(bpy, "Unplaced", leaf)
    bpy.ops.mesh.primitive_plane_add()
    settings = bpy.context.object.modifiers.new("Leaves", "PARTICLE_SYSTEM").particle_system.settings
    settings.type = "HAIR"
    settings.count = 3
    settings.render_type = "OBJECT"
    settings.instance_object = leaf
    ops.batch(preset="zigzag")
    assert is_styled(leaf)


def test_a_rig_is_restyled_though_hidden_in_the_viewport(bpy, ops):
    ops.add_calligraphy()
    rig = next(obj for obj in bpy.data.objects if obj.type == "GREASEPENCIL")
    before = contents(first(rig))
    rig.hide_viewport = True
    ops.batch(preset="none", rules=f"object:{rig.name}=zigzag")
    assert rig.curve_stylize.preset == "zigzag" and contents(first(rig)) != before


def test_written_text_takes_its_rule_and_shows_that_preset(bpy, ops):
    ops.write_text(text="Hi", preset="copperplate")
    title = bpy.context.object
    before = contents(first(title))
    ops.batch(preset="ink", rules="layer:Strokes=graffiti")
    assert title.curve_stylize.preset == "graffiti" and contents(first(title)) != before


@pytest.fixture
def line_art(bpy):
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.object.camera_add(location=(3, -9, 2), rotation=(1.35, 0, 0.3))
    bpy.context.scene.camera = bpy.context.object
    bpy.context.scene.frame_end = 2
    bpy.ops.object.grease_pencil_add(type="LINEART_SCENE")
    bpy.context.object.name = "Lines"
    return bpy.context.object


def baked_positions(bpy):
    return [get(key.drawing, "position") for key in bpy.data.objects["Lines Baked"].data.layers[0].frames]


def test_line_art_is_baked_once_and_its_set_up_is_kept(bpy, ops, line_art):
    cube = bpy.data.objects["Cube"]
    for frame in (1, 2):
        cube.rotation_euler.z = frame / 10
        cube.keyframe_insert("rotation_euler", frame=frame)
    beside = add_drawing(bpy, [[(-1.5, -1.2), (0, -1.2), (1.5, -1.2)]])
    beside.location.y = -1.2
    ops.batch(preset="curls", rules="object:Lines=zigzag")
    once = baked_positions(bpy)
    beside_once = get(first(beside), "position")
    assert len(once) == 2 and is_styled(bpy.data.objects["Lines Baked"])
    assert line_art.hide_render and line_art.modifiers[0].type == "LINEART"
    ops.batch(preset="curls", rules="object:Lines=zigzag")
    assert len(bpy.data.objects) == 5
    np.testing.assert_allclose(get(first(beside), "position"), beside_once, atol=1e-4)
    for before, after in zip(once, baked_positions(bpy), strict=True):
        np.testing.assert_allclose(before, after, atol=1e-4)
    ops.batch(preset="none", rules="object:Lines=curls")
    assert len(baked_positions(bpy)[0]) != len(once[0])


def test_line_art_is_of_what_renders(bpy, ops, line_art):
    cube = bpy.data.objects["Cube"]
    cube.hide_viewport = True
    line_art.modifiers[0].show_viewport = False
    bpy.ops.mesh.primitive_monkey_add(location=(-3, 0, 0))
    bpy.context.object.hide_render = True
    ops.batch(preset="ink")
    assert baked_positions(bpy)[0][:, 0].min() > -2
    assert cube.hide_viewport and not line_art.modifiers[0].show_viewport


def test_line_art_that_is_left_is_not_baked(bpy, ops, line_art, capfd):
    ops.batch(preset="none")
    bpy.context.scene.camera = None
    ops.batch(preset="ink")
    assert "no camera): Lines" in capfd.readouterr().out
    assert len(bpy.data.objects) == 3 and not line_art.hide_render


def test_lines_from_geometry_nodes_and_blocked_drivers_are_named(bpy, ops, capfd):
    obj = add_drawing(bpy)
    tree = bpy.data.node_groups.new("Star", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    tree.links.new(tree.nodes.new("GeometryNodeCurveStar").outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    obj.modifiers.new("Star", "NODES").node_group = tree
    driven, simple = add_drawing(bpy, name="Driven"), add_drawing(bpy, name="Simple")
    driven.data.layers[0].driver_add("opacity").driver.expression = "from_a_script(frame)"
    simple.driver_add("location", 0).driver.expression = "frame / 2"
    ops.batch(preset="ink")
    bpy.app.driver_namespace.clear()  # it holds on to bpy, and 4.5 then hangs at exit
    report = capfd.readouterr().out
    assert "can stylize them): Art" in report and "blocked or failed: Driven" in report
    assert "failed: Simple" not in report
