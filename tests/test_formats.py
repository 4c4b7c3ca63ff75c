"""Stored presets and styles keep their meaning, and are compared by content."""

import hashlib
import json
import pickle
import re
import shutil
import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest
from conftest import ROOT
from shapes import sketch

import curve_stylize as cs
from curve_stylize.formats import migrations, presets
from curve_stylize.formats.defaults import DEFAULTS
from curve_stylize.formats.migrations import VERSION
from curve_stylize.formats.presets import parse_preset, parse_style, preset_text, style_text
from curve_stylize.library import BUNDLED, bundled_name, bundled_style
from curve_stylize.style.examples import Example
from curve_stylize.style.readings.registry import reading_of

LOOPS = ROOT / "tests" / "fixtures" / "v1" / "loops.json"
HOW = 'Follow "Add a format version" in CONTRIBUTING.md'
RELEASED_DEFAULTS = {1: "93b3453d5df07c23", 2: "93b3453d5df07c23", 3: "01764f1d2c6cad4b", 4: "2c24b783afdbb94b"}
RELEASED_STYLES = {
    "barbed-wire": "d1ce9ffef06c9b81",
    "bark": "8e0493d08c0d5503",
    "braid": "100ada582f71db89",
    "bunting": "91737a24a9643518",
    "chain": "1c5da70343d96185",
    "cloud": "543a0a2d3a6aa514",
    "coastline": "1dd7dbbaf27d956b",
    "cross-stitch": "dc6580e7c6c4ff12",
    "curls": "2439577868030b5f",
    "fairy-lights": "ed35f43fdda2e991",
    "flame": "325dbdbd7a29d267",
    "flowers": "a6ceb6eb98cdddd8",
    "foliage": "15139d7af98513e2",
    "footprints": "0c49603cbfcef31d",
    "fur": "7d248059039fc65c",
    "grass": "3d8ec5606d6de63b",
    "hatching": "83488cf19bb5a211",
    "hearts": "80cebc8346a6bb83",
    "holly": "22ff616a3e3a6048",
    "ivy": "330f0067d573f98c",
    "lace": "be3ccd7a5a405477",
    "landscape": "2889a4786d4c6448",
    "leaves": "f6dc2bc681998432",
    "lightning": "3fe2b8b033d1db8c",
    "oak": "07fd9bf7a356a3ba",
    "paw-prints": "c7640d3f5e2497e4",
    "pencil-sketch": "0037fba5ae8825c0",
    "rope": "98fb301ebe0b1d42",
    "rough-ink": "55fca0469766f91e",
    "saw": "909ce225f2cae09e",
    "scallops": "8996e0043a0d02a5",
    "shapes": "cbda9580d94bf040",
    "skyline": "4009bfce2d74f7be",
    "smoke": "cc13bbe2f6e6244b",
    "stars": "eff66b099913e55c",
    "stitches": "a24b88b91d88a694",
    "sun": "9bec5af5c00d8ef5",
    "torn-paper": "1359b13f18d45ba7",
    "vehicle": "009ae772b53d8802",
    "vine": "e2efe70e3dc4a25e",
    "water": "e7819debb66f47b4",
    "waves": "e8e710f5ce00eb12",
    "zigzag": "b3122f63d6f743ce",
}


def fingerprint(table):
    return hashlib.sha256(json.dumps(table, sort_keys=True).encode()).hexdigest()[:16]


def declared_defaults(kind):
    return {name: setting.default for name, setting in kind.declared().items()}


def bare_preset(version):
    """It leaves out every setting."""
    example = {"points": [[0, 0], [0.5, 0.3], [1, 0]], "guide": [[0, 0], [1, 0]], "along": [0, 0.5, 1]}
    return json.dumps({"format": "curve-stylize-preset", "version": version, "style": {"examples": [example]}})


def test_a_preset_from_version_1_gives_the_strokes_that_it_gave_then():
    then = json.loads(LOOPS.with_stem("loops-strokes").read_text())
    now = cs.apply(sketch(), cs.preset(LOOPS, size=0.25))
    assert now.offsets.tolist() == then["offsets"]
    assert np.allclose(now.positions, then["positions"], atol=1e-5)
    assert np.allclose(now.radius, then["radius"], atol=1e-5)


def test_every_setting_is_written():
    table = json.loads(preset_text(cs.preset(LOOPS)))
    assert table["version"] == VERSION
    assert table["settings"].keys() == cs.Recipe.declared().keys()
    assert table["style"]["settings"].keys() == cs.Style.declared().keys()
    assert table["style"]["examples"][0]["settings"].keys() == Example.declared().keys()


def test_changed_defaults_reach_no_stored_file(tmp_path):
    """In a copy of the package with a default of the recipe, of the style and of the example changed."""
    package = shutil.copytree(ROOT / "curve_stylize", tmp_path / "curve_stylize")
    shutil.copytree(BUNDLED, tmp_path / "presets")
    for path, label, default in [
        (package / "settings" / "groups.py", "Taper Start", 0.9),
        (package / "style" / "examples.py", "Window", 0.5),
        (package / "style" / "examples.py", "Stiffness", 7.0),
    ]:
        changed, count = re.subn(rf'[\d.]+,\s+"{label}"', f'{default}, "{label}"', path.read_text(encoding="utf-8"))
        assert count == 1
        path.write_text(changed, encoding="utf-8")
    (tmp_path / "bare.json").write_text(bare_preset(VERSION))
    script = f"""
import curve_stylize as cs
assert cs.Recipe().taper_start == 0.9
for name in ({str(LOOPS)!r}, "bare.json", "curls"):
    recipe = cs.preset(name)
    assert (recipe.taper_start, recipe.style.window, recipe.style.examples[0].stiffness) == (0.5, 0.02, 1.0), name
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_the_present_version_has_the_declared_settings_and_defaults():
    declared = {"recipe": cs.Recipe, "style": cs.Style, "example": Example}
    assert asdict(DEFAULTS[VERSION]) == {name: declared_defaults(kind) for name, kind in declared.items()}, HOW


def test_released_defaults_are_never_edited():
    found = {version: fingerprint(asdict(table)) for version, table in DEFAULTS.items()}
    assert found == RELEASED_DEFAULTS, f"Pin a new version's table here, and leave the others alone. {HOW}"


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_the_migrations_give_every_version_every_setting(version):
    recipe, _ = parse_preset(bare_preset(version), bundled_style)
    assert recipe.strength == 1 and recipe.style.reading == "pattern"


def test_a_migration_sees_every_setting_of_an_old_file(monkeypatch):
    def double(name):
        return lambda table: {**table, "settings": {**table["settings"], name: 2 * table["settings"][name]}}

    before = cs.preset(LOOPS)
    monkeypatch.setattr(migrations, "VERSION", VERSION + 1)
    monkeypatch.setitem(presets.PRESET_MIGRATIONS, VERSION, double("width"))
    monkeypatch.setitem(presets.STYLE_MIGRATIONS, VERSION, double("window"))
    recipe, _ = parse_preset(LOOPS.read_bytes(), bundled_style)
    assert recipe == before.changed(width=2.0, style=before.style.changed(window=0.04))


def test_bundled_styles_are_never_changed_or_removed():
    found = {path.stem: fingerprint(json.loads(path.read_bytes())) for path in (BUNDLED / "styles").glob("*.json")}
    assert found == RELEASED_STYLES, (
        "Saved files refer to bundled styles by name, so changing one would change them. Put the old file back, add "
        "the new style under a new name, point the preset at that, and pin it here"
    )


def test_a_style_is_the_same_however_it_was_loaded():
    style = bundled_style("vehicle")
    for copy in (parse_style(style_text(style)), pickle.loads(pickle.dumps(style)), style.changed()):
        assert copy is not style and copy == style and hash(copy) == hash(style)
        assert len({cs.Recipe(style=copy), cs.Recipe(style=style)}) == 1
        assert bundled_name(copy) == "vehicle"
        assert reading_of(copy).train_model(copy, cs.Recipe()) is reading_of(style).train_model(style, cs.Recipe())


@pytest.mark.parametrize(
    "change",
    [
        lambda example: {"points": example.points + 1e-9j},
        lambda example: {"guide": example.guide + 1e-9j},
        lambda example: {"along": example.along / 2},
        lambda example: {"drawn": ~example.drawn},
        lambda example: {"channels": {"pace": example.channels["facing"]}},
        lambda example: {"cues": {"facing": example.cues["facing"] + 1}},
        lambda example: {"stiffness": example.stiffness + 1},
    ],
)
def test_any_difference_in_an_example_makes_another_style(change):
    style = bundled_style("vehicle")
    first, *rest = style.examples
    other = style.changed(examples=(replace(first, **change(first)), *rest))
    assert other != style and cs.Recipe(style=other) != cs.Recipe(style=style) and bundled_name(other) is None


def test_a_styles_own_settings_count_and_its_arrays_cannot_change():
    style = bundled_style("curls")
    assert style.changed(upward=True) != style
    with pytest.raises(ValueError, match="read-only"):
        style.examples[0].points[0] = 1


@pytest.mark.parametrize(("version", "is_whole"), [(1, False), (2, False), (3, True)])
def test_a_preset_from_before_whole_drawings_redraws_each_stroke_alone(version, is_whole):
    assert parse_preset(bare_preset(version), bundled_style)[0].whole_drawing is is_whole
