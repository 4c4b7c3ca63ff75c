import json

import numpy as np
import pytest
from shapes import one, sketch, wave

import curve_stylize as cs
from curve_stylize.formats.migrations import VERSION
from curve_stylize.library import Library


def test_a_saved_preset_carries_its_style(tmp_path):
    recipe = cs.Recipe(style=cs.learn(one(wave(2, 0.1, 4))), seed=4, nib=0.5, reveal="erase")
    cs.save(recipe, tmp_path / "é b.json", 'say "hi"')
    loaded = cs.preset(tmp_path / "é b.json")
    assert loaded.values() == recipe.values()
    assert np.array_equal(cs.apply(sketch(), loaded).positions, cs.apply(sketch(), recipe).positions)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_preset_as_notepad_saves_it(tmp_path, encoding):
    cs.save(cs.preset("curls", seed=3), tmp_path / "a.json")
    (tmp_path / "b.json").write_text((tmp_path / "a.json").read_text(), encoding=encoding, newline="\r\n")
    assert cs.preset(tmp_path / "b.json").seed == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table["settings"].update(sede=1), "Did you mean 'seed'"),
        (lambda table: table["settings"].update(size=-1), "size must be"),
        (lambda table: table.update(version=VERSION + 1), "newer"),
        (lambda table: table.update(version=0), "needs .version"),
        (lambda table: table.update(version=[1]), "needs .version"),
        (lambda table: table.update(settings=[]), "damaged"),
        (lambda table: table["settings"].update(style=None), "no setting called"),
        (lambda table: table["style"]["examples"][0].pop("guide"), "damaged"),
        (lambda table: table["style"]["examples"][0]["along"].pop(), "every point"),
        (lambda table: table.update(style="../../secret"), "no bundled style"),
    ],
)
def test_a_damaged_preset_is_named(tmp_path, change, cause):
    cs.save(cs.preset("zigzag"), tmp_path / "a.json")
    table = json.loads((tmp_path / "a.json").read_text())
    change(table)
    (tmp_path / "a.json").write_text(json.dumps(table))
    with pytest.raises(cs.StylizeError, match=f"a.json.*{cause}"):
        cs.preset(tmp_path / "a.json")


def test_the_library_never_overwrites_or_destroys(tmp_path):
    library = Library([tmp_path / "own", tmp_path / "team"])
    cs.save(cs.Recipe(seed=9), tmp_path / "team" / "House.json")
    library.add("Mine", cs.Recipe(seed=1))
    for name in ("mine", "House", "../up", ""):
        with pytest.raises(cs.StylizeError):
            library.add(name, cs.Recipe())
    library.rename("Mine", "Ours")
    library.delete("Ours")
    assert library.recipe(library.import_file(tmp_path / "own" / "deleted" / "Ours.json")).seed == 1
    assert library.recipe("House").seed == 9
    with pytest.raises(cs.StylizeError, match="not one of your own"):
        library.delete("House")


@pytest.mark.parametrize("name", ["hearts", "Hearts"])
def test_an_own_preset_may_have_a_bundled_name(tmp_path, name):
    library = Library([tmp_path])
    library.add(name, cs.Recipe(seed=7))
    assert library.recipe(name).seed == 7
    library.delete(name)
    assert library.recipe("hearts").style.border
