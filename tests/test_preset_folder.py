"""The artist's own presets: where they are kept, and that none is ever lost."""

import shutil
from importlib import import_module
from pathlib import Path

import pytest
from conftest import MODULE
from scenes import add_drawing
from shapes import wave

import curve_stylize as cs
from curve_stylize.formats.preset_folders import bring_over
from curve_stylize.library import Library, load


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.json")}


def seeds(folder):
    return {name: cs.preset(folder / name).seed for name in files(folder)}


def save_seeds(folder, named_seeds):
    for name, seed in named_seeds.items():
        cs.save(cs.Recipe(seed=seed), folder / name)


def restart(bpy):
    bpy.ops.preferences.addon_disable(module=MODULE)
    bpy.ops.preferences.addon_enable(module=MODULE)


@pytest.fixture
def folders(bpy, tmp_path):
    """The first release's folder and the present one, both empty."""
    old = Path(bpy.utils.extension_path_user(MODULE, path="presets"))
    new = Path(bpy.utils.user_resource("SCRIPTS", path="presets/curve_stylize"))
    if new.exists():
        shutil.move(new, tmp_path / "of other tests")
    yield old, new
    shutil.rmtree(old.parents[2], ignore_errors=True)
    shutil.rmtree(new, ignore_errors=True)
    if (tmp_path / "of other tests").exists():
        shutil.move(tmp_path / "of other tests", new)
    restart(bpy)


def test_old_presets_are_copied_once_and_clashes_keep_both(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    save_seeds(old, {"Mine.json": 1, "Same.json": 2, "Gone.json": 3, "deleted/Mine.json": 4})
    save_seeds(new, {"mine.json": 5, "Same.json": 2})
    before = files(old)
    assert not bring_over([old], new).unfinished
    assert seeds(new) == {"mine.json": 5, "Mine 2.json": 1, "Same.json": 2, "Gone.json": 3, "deleted/Mine.json": 4}

    Library([new]).delete("Gone")
    Library([new]).rename("Same", "Other")
    tidied = files(new)
    bring_over([old], new)
    assert files(new) == tidied and files(old) == before


def test_nothing_comes_back_when_blender_copies_its_folder_to_the_next_version(tmp_path):
    save_seeds(tmp_path / "4.5/old", {"Mine.json": 1})
    bring_over([tmp_path / "4.5/old"], tmp_path / "4.5/new")
    (tmp_path / "4.5/new/Mine.json").unlink()
    later = shutil.copytree(tmp_path / "4.5", tmp_path / "5.2")
    save_seeds(later / "old", {"Saved Since.json": 2})
    bring_over([later / "old"], later / "new")
    assert seeds(later / "new") == {"Saved Since.json": 2}


def test_presets_are_brought_over_on_enabling_and_outlive_the_extensions_folder(bpy, ops, folders, capsys):
    old, new = folders
    save_seeds(old, {"Mine.json": 1})
    save_seeds(old.parents[2] / "another_repository/curve_stylize/presets", {"Theirs.json": 2})
    restart(bpy)
    assert seeds(new) == {"Mine.json": 1, "Theirs.json": 2}

    ops.save_preset(name="Fresh")
    shutil.rmtree(old.parents[2])
    restart(bpy)
    bpy.context.scene.curve_stylize.preset = "Mine"
    assert bpy.context.scene.curve_stylize.seed == 1
    assert import_module(f"{MODULE}.operators").run_command(["presets"]) == 0
    assert "Fresh" in capsys.readouterr().out


def test_a_preset_that_cannot_be_copied_stays_usable_and_is_tried_again(bpy, ops, folders):
    old, new = folders
    save_seeds(old, {"Copied.json": 1, "Stuck.json": 2})
    (new / "Stuck.json").mkdir(parents=True)
    restart(bpy)
    (new / "Stuck.json").rmdir()
    settings = bpy.context.scene.curve_stylize
    settings.preset = "Copied"
    ops.delete_preset()
    with pytest.raises(TypeError, match="not found"):
        settings.preset = "Copied"
    settings.preset = "Stuck"
    assert settings.seed == 2

    restart(bpy)
    assert seeds(new) == {"Stuck.json": 2, "deleted/Copied.json": 1}


def test_a_replaced_preset_goes_to_deleted_and_leaves_its_description(bpy, ops, folders):
    _, own = folders
    cs.save(cs.Recipe(seed=1), own / "Mine.json", "For skies")
    for seed in (2, 3):
        bpy.context.scene.curve_stylize.seed = seed
        ops.save_preset(name="Mine", overwrite=True)
    assert seeds(own) == {"Mine.json": 3, "deleted/Mine.json": 1, "deleted/Mine 2.json": 2}
    assert load(own / "Mine.json").description == "For skies"


def test_a_preset_that_cannot_be_put_aside_is_not_replaced(tmp_path):
    save_seeds(tmp_path, {"Mine.json": 1})
    (tmp_path / "deleted").touch()
    with pytest.raises(cs.StylizeError, match="Can't move"):
        Library([tmp_path]).add("Mine", cs.Recipe(seed=2), overwrite=True)
    assert seeds(tmp_path) == {"Mine.json": 1}


@pytest.mark.parametrize(
    "action",
    [
        lambda ops, own: ops.save_preset(name="New"),
        lambda ops, own: ops.save_preset(name="Mine", overwrite=True),
        lambda ops, own: ops.rename_preset(name="New"),
        lambda ops, own: ops.delete_preset(),
        lambda ops, own: ops.import_preset(filepath=str(own / "Mine.json")),
        lambda ops, own: ops.combine_styles(name="New"),
        lambda ops, own: ops.learn_style(),
    ],
)
def test_files_are_put_back_when_blender_refuses_a_write(bpy, ops, folders, monkeypatch, action):
    _, own = folders
    add_drawing(bpy, [wave(2, 0.1, 4)])
    ops.learn_style(name="Mine")
    ops.edit_style()
    bpy.context.scene.curve_stylize.seed = 5
    before = files(own)
    records = import_module(f"{MODULE}.curve_stylize.scene.data.records")
    assign_item = records.assign_item

    def refuse_on_the_scene(owner, name, value):
        if owner == bpy.context.scene:
            raise RuntimeError("Not now")
        assign_item(owner, name, value)

    with monkeypatch.context() as patch:
        patch.setattr(records, "assign_item", refuse_on_the_scene)
        with pytest.raises(RuntimeError, match="Nothing was changed"):
            action(ops, own)
    assert files(own) == before
    assert bpy.context.scene.curve_stylize.preset == "Mine"
    assert bpy.context.object["curve_stylize_record"]["examples_of"] == "Mine"
