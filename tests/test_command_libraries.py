"""In a folder, a shot links the stylized copies of its libraries."""

import json
import struct
from contextlib import chdir
from pathlib import Path

import pytest
from scenes import add_drawing
from test_batch_scenes import collect, instance, is_styled

from curve_stylize.cli import main
from curve_stylize.cli.guard import Guard
from curve_stylize.cli.libraries import Queue, connect
from curve_stylize.cli.work import Instructions, Output, Task
from curve_stylize.formats.blend_links import Link, read_links


def save(bpy, path, compress=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=compress)
    bpy.ops.file.make_paths_relative()
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=compress)
    bpy.ops.wm.read_homefile(use_empty=True)


def link(bpy, path, kind, name):
    with bpy.data.libraries.load(str(path), link=True) as (_, taken):
        setattr(taken, kind, [name])
    return getattr(taken, kind)[0]


@pytest.fixture
def folder(bpy, tmp_path):
    """The shot instances a hero, who instances a hat that is in no scene. It also links one curve by itself."""
    folder = tmp_path.resolve() / "in"
    collect(bpy, "Hat", add_drawing(bpy, name="Hat")).use_fake_user = True
    save(bpy, folder / "props" / "hat.blend")
    hat = instance(bpy, link(bpy, folder / "props" / "hat.blend", "collections", "Hat"))
    collect(bpy, "Hero", add_drawing(bpy, name="Hero"), hat, parent=bpy.context.scene.collection)
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.object.name = "Ring"
    save(bpy, folder / "hero.blend", compress=True)
    instance(bpy, link(bpy, folder / "hero.blend", "collections", "Hero"))
    bpy.context.scene.collection.objects.link(link(bpy, folder / "hero.blend", "objects", "Ring"))
    save(bpy, folder / "a_shot.blend")
    return folder


def apply(folder, *arguments, code=0):
    """In this process, as inside Blender, which saves starting it again."""
    with chdir(folder.parent):
        assert main(["apply", "in", "-p", "zigzag", "-o", "out", "--report", "r.json", *arguments]) == code
    return {Path(entry["input"]).stem: entry for entry in json.loads((folder.parent / "r.json").read_text())["files"]}


def test_links_are_read_without_blender_and_order_the_run(folder):
    assert read_links(folder / "hero.blend") == {folder / "props" / "hat.blend": {Link("GR", "Hat")}}
    instructions = Instructions([], "ink", [], {})
    paths = sorted(folder.rglob("*.blend"))
    queue = Queue(connect([Task(path, Output(path, "blend", None, Guard()), instructions) for path in paths]), set())
    for name in ("hat", "hero", "a_shot"):
        task = queue.take()
        assert task.source.stem == name and queue.take() is None
        queue.finish(task, has_failed=False)


def test_a_shot_names_what_stayed_plain_and_links_it_once_it_is_done(bpy, folder):
    out = folder.parent / "out"
    (out / "props").mkdir(parents=True)
    (out / "props" / "hat.blend").write_text("in the way")
    notes = " ".join(apply(folder, code=1)["a_shot"]["notes"])
    assert "hat.blend, and left as it is there): Hat" in notes and "Hero" not in notes

    (out / "props" / "hat.blend").unlink()
    assert not any("Skipped" in note for note in apply(folder)["a_shot"]["notes"])
    (out / "a_shot.blend").unlink()
    assert [entry["status"] for entry in apply(folder).values()] == ["done", "up to date", "up to date"]
    moved = out.rename(folder.parent / "moved")
    bpy.ops.wm.open_mainfile(filepath=str(moved / "a_shot.blend"))
    assert is_styled(bpy.data.objects["Hero"]) and is_styled(bpy.data.objects["Hat"])
    shown = [obj for obj in bpy.context.scene.objects if obj.type != "EMPTY" and not obj.hide_render]
    assert [obj.type for obj in shown] == ["GREASEPENCIL"] and is_styled(shown[0])


def test_an_svg_of_a_shot_shows_its_libraries_stylized(bpy, folder):
    bpy.context.scene.collection.objects.link(link(bpy, folder / "props" / "hat.blend", "objects", "Hat"))
    save(bpy, folder / "a_shot.blend")
    (folder / "hero.blend").unlink()
    bpy.ops.wm.open_mainfile(filepath=str(folder / "props" / "hat.blend"))
    bpy.context.scene.collection.children.link(bpy.data.collections["Hat"])
    save(bpy, folder / "props" / "hat.blend")
    apply(folder, "--format", "plot", "--rule", "file:a_shot=none")
    out = folder.parent / "out"
    shot, hat = ((out / name).read_text() for name in ("a_shot.svg", "props/hat.svg"))
    assert shot == hat


def test_a_file_that_blender_mends_is_processed_and_one_with_the_look_says_so(bpy, ops, tmp_path):
    add_drawing(bpy)
    ops.batch(preset="zigzag")
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.object.shape_key_add()
    mesh = bpy.context.object.data
    path = tmp_path / "in" / "old.blend"
    path.parent.mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
    can_damage = bpy.app.version < (5, 0)  # later files don't store addresses as they are
    if can_damage:
        content = bytearray(path.read_bytes())
        for name, target in ((b"MECube\0", mesh.shape_keys), (b"KEKey\0", mesh)):
            start = content.index(struct.pack("<Q", target.as_pointer()), content.index(name))
            content[start : start + 8] = bytes(8)
        path.write_bytes(content)
    entry = apply(path.parent)["old"]
    notes = " ".join(entry["notes"])
    assert entry["strokes"] == 3 and "already had this look" in notes
    assert ("Blender said on opening it" in notes) == can_damage
