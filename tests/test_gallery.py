"""The gallery's groups, the parts of a look, and choosing them."""

from importlib import import_module

import pytest
from conftest import MODULE
from scenes import add_drawing, contents, first
from test_command import svg

import curve_stylize as cs
from curve_stylize.catalogue import GROUPS, Catalogue
from curve_stylize.cli import main
from curve_stylize.library import Library
from curve_stylize.mixing import PARTS, parts_of
from curve_stylize.settings.groups import Hand, Ink

BUNDLED = Catalogue(Library())


def test_each_bundled_preset_is_in_one_group():
    assert sorted(" ".join(GROUPS.values()).split()) == sorted(Library().paths())


def test_own_and_team_presets_have_groups_and_a_broken_one_says_why(tmp_path):
    for folder, name in (("own", "mine"), ("team", "ours")):
        (tmp_path / folder).mkdir()
        cs.save(cs.preset("cloud+gothic"), tmp_path / folder / f"{name}.json")
    (tmp_path / "own" / "broken.json").write_text("{")
    presets = Catalogue(Library([tmp_path / "own"], team_folders=[tmp_path / "team"]))
    assert [entry.name for entry in presets.groups["Yours"]] == ["broken", "mine"]
    assert [entry.name for entry in presets.groups["Team"]] == ["ours"]
    assert "not valid JSON" in presets.entries["broken"].description
    assert presets.step("mine", -1) == list(BUNDLED.entries)[-1] and presets.step("ours", 1) == "ink"
    assert presets.mixer.offers == BUNDLED.mixer.offers
    assert presets.title(presets.recipes["mine"], "mine") == "mine"


def test_a_part_changes_only_what_is_its_own():
    cloud, nib = cs.preset("cloud", size=0.3, seed=4, mix=0.1, duration=9), cs.preset("broad-nib")
    mixed = cs.with_parts(cloud, hand=nib)
    assert mixed == cloud.changed(**nib.values(Hand, Ink))
    grass = cs.with_parts(mixed, pattern="grass")
    assert grass == mixed.changed(style=cs.preset("grass").style, mix=0.5)
    dry = cs.preset("barbed-wire+medium:dry-brush")
    assert parts_of(dry) == ["pattern", "medium"] and dry.dry == cs.preset("dry-brush").dry
    assert parts_of(cs.preset("cloud+hand:dry-brush")) == ["pattern", "hand"]


@pytest.mark.parametrize("part", PARTS)
def test_any_part_can_be_added_named_and_taken_out_again(part):
    base = "marker" if part == "pattern" else "stitches"
    for name in BUNDLED.mixer.offers[part]:
        mixed = cs.preset(f"{base}+{part}:{name}")
        assert set(BUNDLED.presets_in(mixed, base)) == {base, name}
        assert cs.with_parts(mixed, **{part: None}) == cs.preset(base)


def test_the_order_of_mixing_makes_no_difference():
    assert cs.preset("grass+gothic+medium:dry-brush") == cs.preset("dry-brush+gothic+grass")


@pytest.mark.parametrize(
    ("recipe", "name", "title"),
    [
        (cs.preset("cloud", width=2, hand=True), "cloud", "Cloud"),
        (cs.preset("brush", width=1, ink_amount=0.2), "brush", "Brush"),
        (cs.preset("cloud+medium:dry-brush"), "cloud", "Cloud in Dry Brush"),
        (cs.preset("cloud+gothic+medium:dry-brush"), "cloud", "Cloud with Gothic in Dry Brush"),
        (cs.preset("cloud+gothic+pattern:none"), "cloud", "Gothic"),
        (cs.preset("cloud+pattern:none"), "cloud", "Plain"),
        (cs.Recipe(style=cs.preset("saw").style.changed(upward=True)), "deleted", "Custom Pattern"),
    ],
)
def test_titles(recipe, name, title):
    assert BUNDLED.title(recipe, name) == title


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cloud+hand:grass", "'grass' has no hand, only a pattern"),
        ("cloud+hands:brush", "Did you mean 'hand'"),
        ("cloud+bruhs", "Did you mean 'brush'"),
        ("cloud+ink", "'ink' has no part"),
        ("c++/missing.json", "missing.json"),
    ],
)
def test_a_bad_mixture_is_refused(name, message):
    with pytest.raises(cs.StylizeError, match=message):
        cs.preset(name)


def test_a_plus_in_a_name_is_no_mixture(tmp_path):
    path = tmp_path / "cloud+brush.json"
    cs.save(cs.preset("saw"), path)
    assert Library([tmp_path]).recipe("cloud+brush") == cs.preset(path) == cs.preset("saw")


def test_the_command_mixes(tmp_path):
    svg(tmp_path / "a.svg", '<path d="M10 50h80" fill="none" stroke="black"/>')
    cs.save(cs.preset("cloud+gothic"), tmp_path / "saved.json")
    for index, preset in enumerate(("cloud+hand:gothic", tmp_path / "saved.json", "cloud")):
        assert main(["apply", str(tmp_path / "a.svg"), "-p", str(preset), "-o", str(tmp_path / f"{index}.svg")]) == 0
    mixed, saved, plain = ((tmp_path / f"{index}.svg").read_text() for index in range(3))
    assert mixed == saved != plain


def shown(bpy):
    recipe, name = import_module(f"{MODULE}.operators.state").shown_look(bpy.context)
    return recipe, import_module(f"{MODULE}.operators.gallery").catalogue().title(recipe, name)


def test_clicks_change_the_drawing_and_keep_size_and_seed(bpy, ops):
    obj = add_drawing(bpy)
    bpy.context.scene.curve_stylize.size, bpy.context.scene.curve_stylize.seed = 0.25, 7
    seen = set()
    for click, title in (
        (lambda: ops.choose_look(preset="cloud"), "Cloud"),
        (lambda: ops.choose_look(preset="dry-brush", part="medium"), "Cloud in Dry Brush"),
        (lambda: ops.choose_look(preset="gothic", part="PARTS"), "Cloud with Gothic in Dry Brush"),
        (lambda: ops.choose_look(preset="none", part="pattern"), "Gothic in Dry Brush"),
        (ops.step_look, "Angular"),
        (lambda: ops.choose_look(preset="none", part="hand"), "Ink"),
    ):
        assert click() == {"FINISHED"}
        recipe, shown_title = shown(bpy)
        assert (shown_title, recipe.size, recipe.seed) == (title, 0.25, 7)
        seen.add(str(contents(first(obj))))
    assert len(seen) == 6


def test_a_sketch_stays_cleaned_up_when_it_is_inked_but_the_next_drawing_is_not(bpy, ops):
    obj = add_drawing(bpy)
    ops.choose_look(preset="clean-up")
    assert shown(bpy)[1] == "Clean Up"
    ops.choose_look(preset="brush")
    assert shown(bpy)[1] == "Brush, Cleaned Up"
    ops.step_look()
    assert shown(bpy)[1] == "Broad Nib, Cleaned Up"
    ops.choose_look(preset="clean-up")
    ops.step_look()
    assert shown(bpy)[1] == "Shapes"

    ops.choose_look(preset="clean-up")
    obj.select_set(False)
    add_drawing(bpy)
    ops.choose_look(preset="brush")
    assert shown(bpy)[1] == "Brush"


def test_a_mixed_look_is_saved_as_a_preset(bpy, ops):
    ops.choose_look(preset="cloud")
    ops.choose_look(preset="marker", part="hand")
    mixed, _ = shown(bpy)
    ops.save_preset(name="Felt Cloud")
    ops.choose_look(preset="saw")
    bpy.context.scene.curve_stylize.preset = "Felt Cloud"
    found = shown(bpy)
    ops.delete_preset()
    assert found == (mixed, "Felt Cloud")
