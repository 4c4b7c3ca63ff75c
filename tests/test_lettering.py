import numpy as np
import pytest
from shapes import apart, circle, one

import curve_stylize as cs

FONT = """<svg xmlns="http://www.w3.org/2000/svg"><font horiz-adv-x="600"><glyph unicode=" "/>
<glyph unicode="L" glyph-name="ell" d="M0 700V0H400{end}"/><glyph unicode="T" d="M0 700H500{end}M250 700V0{end}"/>
<hkern g1="ell" u2="T" k="350"/></font></svg>"""


def test_minimum_is_one_stroke_and_then_two_dots():
    word, *dots = cs.write("minimum").polylines()
    assert np.ptp(word[:, 0]) > 5 and [len(dot) for dot in dots] == [1, 1]


@pytest.mark.parametrize("font", ["script", "print", "blackletter"])
def test_accents_are_composed_however_they_were_typed(font, recwarn):
    assert (
        len(cs.write("Crème brûlée, señor Müller", font=font))
        == len(cs.write("Creme brulee, senor Muller", font=font)) + 6
    )
    assert np.array_equal(cs.write("é", font=font).positions, cs.write("e\u0301", font=font).positions)
    cs.write("Łódź Ærø straße ¿qué? “ș” ğı Việt…", font=font)
    assert not recwarn


def test_no_two_letters_are_alike_yet_a_seed_repeats_them():
    first, second = cs.write("e e", font="print", wander=0.0).polylines()
    assert 0.004 < apart(one(first - first[0]), one(second - second[0])) < 0.15
    assert np.array_equal(cs.write("e e", seed=3).positions, cs.write("e e", seed=3).positions)


def test_layout():
    plain = {"font": "print", "wander": 0.0, "variety": 0.0}
    assert np.ptp(cs.write("I", height=2.0, **plain).positions[:, 1]) == pytest.approx(2, rel=0.02)
    assert np.ptp(cs.write("I", slant=np.pi / 4, **plain).positions[:, 0]) == pytest.approx(1, rel=0.02)
    assert cs.write("Hi\r\nHi", align="right", **plain).positions.max(axis=0)[0] < 0
    assert cs.write("I\nI", **plain).positions[:, 1].min() == pytest.approx(-1.8)
    around = cs.write("HELLO", along=one(circle(3)[::-1], True), **plain)
    assert np.abs(np.linalg.norm(around.positions, axis=1) - 3.5).max() < 0.56


def test_an_svg_font_is_kerned(tmp_path):
    (tmp_path / "f.svg").write_text(FONT.format(end=""))
    widths = [cs.write(text, font=tmp_path / "f.svg", wander=0.0).positions[:, 0].max() for text in ("LT", "TT")]
    assert widths[1] - widths[0] == pytest.approx(0.5, abs=0.01)


def test_missing_characters_are_named():
    with pytest.warns(UserWarning, match="PARTY POPPER"):
        assert len(cs.write("Hi 🎉"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no text"), (" \n", "no text"), ("🎉", "PARTY"), ("שלום", "Right-to-left"), ("a" * 30_000, "limit")],
    ids=range(5),
)
def test_unwritable_text_is_refused(text, cause):
    with pytest.raises(cs.StylizeError, match=cause):
        cs.write(text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(FONT.format(end="Z"), "outline"), ("OTTO", "outline"), (FONT[:90], "not readable"), ("<svg/>", "picture")],
    ids=range(4),
)
def test_an_unusable_font_is_named(tmp_path, content, cause):
    (tmp_path / "f.svg").write_text(content)
    with pytest.raises(cs.StylizeError, match=f"f.svg.*{cause}"):
        cs.write("L", font=tmp_path / "f.svg")


@pytest.mark.parametrize("font", ["script", "print", "blackletter"])
def test_guillemets_are_small_chevrons_that_point_outward(font):
    for sign, count, way in [("«", 2, -1), ("»", 2, 1), ("\u2039", 1, -1), ("\u203a", 1, 1)]:
        chevrons = cs.write(sign, font=font, variety=0.0, wander=0.0).polylines()
        assert len(chevrons) == count and np.ptp(np.concatenate(chevrons), axis=0).max() < 0.55
        assert all(way * (line[:, 0].mean() - line[[0, -1], 0].mean()) > 0.03 for line in chevrons)


@pytest.mark.parametrize("signs", ["¡!", "¿?"])
def test_an_inverted_sign_swells_under_a_pointed_pen(signs):
    inverted, upright = (cs.write(sign, cs.preset("copperplate"), variety=0.0) for sign in signs)
    assert inverted.radius.mean() > 0.75 * upright.radius.mean()


@pytest.mark.parametrize("font", ["script", "print", "blackletter"])
def test_words_are_about_a_small_letter_apart(font):
    spaced, close = (np.ptp(cs.write(text, font=font, variety=0.0).positions[:, 0]) for text in ("n n", "nn"))
    assert 0.3 < spaced - close < 0.5
