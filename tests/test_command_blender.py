"""What the command saves and renders is whole, and it writes nothing else."""

import sys
from functools import partial

import pytest
from PIL import Image
from scenes import add_drawing
from test_command import run_in
from test_command_outputs import files_in

from curve_stylize.formats.completeness import is_whole_blend, is_whole_mp4, is_whole_png

APPLY = ["apply", "shot.blend", "-p", "ink"]
needs_file_limits = pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")


@pytest.fixture
def run(tmp_path):
    return partial(run_in, tmp_path)


@pytest.fixture
def scene(bpy):
    """One that renders quickly."""
    add_drawing(bpy)
    bpy.ops.object.camera_add(location=(1, -8, 0), rotation=(1.57, 0, 0))
    scene = bpy.context.scene
    scene.camera = bpy.context.object
    scene.frame_end = 3
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = 32
    scene.cycles.samples = 1
    scene.cycles.use_denoising = False
    return scene


def save(bpy, folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))


def room_for(size):
    """Writing past this size fails in the command's processes, as it would on a full disk."""
    import resource

    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


@needs_file_limits
@pytest.mark.parametrize("missing", [200, 10_000])
def test_a_save_that_is_cut_short_leaves_the_input(bpy, scene, run, tmp_path, missing):
    save(bpy, tmp_path)
    run(*APPLY, "-o", "trial.blend")
    before = files_in(tmp_path)
    room = room_for((tmp_path / "trial.blend").stat().st_size - missing - 1000)  # saves differ a little in size
    assert "Can't write shot.blend" in run(*APPLY, "-o", "shot.blend", "--overwrite", code=1, preexec_fn=room)
    assert files_in(tmp_path) == before


def test_files_that_are_cut_short_are_told_from_whole_ones(bpy, scene, run, tmp_path):
    scene.frame_step = 2
    save(bpy, tmp_path)
    for kind in ("png", "mp4"):
        run(*APPLY, "-o", "b.blend", "--render", kind)
    assert not is_whole_mp4(tmp_path / "b.mp4", frames=3)
    checks = {"b.blend": is_whole_blend, "b.png": is_whole_png, "b.mp4": partial(is_whole_mp4, frames=2)}
    for name, is_whole in checks.items():
        path = tmp_path / name
        content = path.read_bytes()
        assert is_whole(path)
        for size in (0, 5, len(content) // 2, len(content) - 60, len(content) - 1):
            path.write_bytes(content[:size])
            assert not is_whole(path)


def test_a_failed_render_can_be_run_again(bpy, scene, run, tmp_path):
    scene.render.use_border = True
    scene.render.border_max_x = 0
    save(bpy, tmp_path)
    assert "can't render" in run(*APPLY, "-o", "b.blend", "--render", code=1)
    assert (tmp_path / "b.blend").exists() and not (tmp_path / "b.png").exists()
    scene.render.use_border = False
    save(bpy, tmp_path)
    run(*APPLY, "-o", "b.blend", "--render")
    assert Image.open(tmp_path / "b.png").size == (32, 32)


def compositor(bpy, scene):
    """An empty tree."""
    if hasattr(scene, "compositing_node_group"):
        scene.compositing_node_group = bpy.data.node_groups.new("Compositor", "CompositorNodeTree")
        return scene.compositing_node_group
    scene.use_nodes = True
    scene.node_tree.nodes.clear()
    return scene.node_tree


def add_file_output(tree, image, folder):
    node = tree.nodes.new("CompositorNodeOutputFile")
    if hasattr(node, "directory"):
        node.directory = str(folder)
        node.file_output_items.new("RGBA", "Image")
    else:
        node.base_path = str(folder)
    tree.links.new(image, node.inputs[0])


def add_picture_output(bpy, tree, image):
    if bpy.app.version >= (5, 0):
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    node = tree.nodes.new("NodeGroupOutput" if bpy.app.version >= (5, 0) else "CompositorNodeComposite")
    tree.links.new(image, node.inputs[0])


def linked_group(bpy, folder):
    """A node group from a library, with a File Output node in it."""
    group = bpy.data.node_groups.new("Passes", "CompositorNodeTree")
    group.interface.new_socket("Image", in_out="INPUT", socket_type="NodeSocketColor")
    add_file_output(group, group.nodes.new("NodeGroupInput").outputs[0], folder / "nested")
    bpy.data.libraries.write(str(folder / "library.blend"), {group})
    bpy.data.node_groups.remove(group)
    with bpy.data.libraries.load(str(folder / "library.blend"), link=True) as (_, wanted):
        wanted.node_groups = ["Passes"]
    return wanted.node_groups[0]


def outside_the_output(folder):
    return {path: content for path, content in files_in(folder).items() if folder / "out" not in path.parents}


@pytest.mark.parametrize("kind", ["png", "mp4"])
def test_a_render_fires_no_file_output_node(bpy, scene, run, tmp_path, kind):
    other = scene.copy()
    other.use_fake_user = True
    for own in (scene, other):
        tree = compositor(bpy, own)
        image = tree.nodes.new("CompositorNodeRLayers").outputs[0]
        image.node.scene = own
        add_picture_output(bpy, tree, image)
        add_file_output(tree, image, tmp_path / own.name)
    nested = tree.nodes.new("CompositorNodeGroup")
    nested.node_tree = linked_group(bpy, tmp_path)
    tree.links.new(image, nested.inputs[0])
    if kind == "mp4":
        scene.sequence_editor_create().strips.new_scene("Other", other, 1, 1)
    save(bpy, tmp_path)
    before = outside_the_output(tmp_path)
    run(*APPLY, "-o", "out", "--render", kind)
    assert outside_the_output(tmp_path) == before

    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out" / "shot.blend"))
    for own in bpy.data.scenes:
        bpy.ops.render.render(scene=own.name)
    assert all(any((tmp_path / name).parent.glob(f"{name}*")) for name in ("Scene", "Scene.001", "nested"))


def test_a_shot_that_saves_only_through_nodes_still_renders(bpy, scene, run, tmp_path):
    tree = compositor(bpy, scene)
    add_file_output(tree, tree.nodes.new("CompositorNodeRLayers").outputs[0], tmp_path / "passes")
    if hasattr(scene.render, "save_output"):
        scene.render.save_output = False
    scene.render.use_render_cache = True
    scene.render.use_multiview = True
    save(bpy, tmp_path)
    before = outside_the_output(tmp_path)
    run(*APPLY, "-o", "out", "--render")
    assert Image.open(tmp_path / "out" / "shot.png").size == (32, 32)
    assert outside_the_output(tmp_path) == before


def test_a_video_leaves_a_simulations_disk_cache_alone(bpy, scene, run, tmp_path):
    save(bpy, tmp_path)
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.modifiers.new("Cloth", "CLOTH").point_cache.use_disk_cache = True
    save(bpy, tmp_path)
    before = outside_the_output(tmp_path)
    run(*APPLY, "-o", "out", "--render", "mp4")
    assert outside_the_output(tmp_path) == before


def test_the_interface_is_kept(bpy, scene, run, tmp_path):
    def interface():
        window = bpy.data.window_managers[0].windows[0]
        editors = {screen.name: [area.type for area in screen.areas] for screen in bpy.data.screens}
        return bpy.data.workspaces.keys(), editors, window.workspace.name, window.scene.name, window.view_layer.name

    window = bpy.data.window_managers[0].windows[0]
    window.workspace.name = "Inking"
    window.screen.areas[0].type = "TEXT_EDITOR"
    window.scene = bpy.data.scenes.new("Titles")
    window.view_layer = window.scene.view_layers.new("Lines")
    save(bpy, tmp_path)
    before = interface()
    run(*APPLY, "-o", "b.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "b.blend"), load_ui=True)
    after = interface()
    bpy.ops.wm.read_homefile(use_empty=True, load_ui=True)
    assert after == before
