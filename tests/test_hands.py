"""What a close-up shows: kinks, doubled lines, faint accents and clogged letters."""

import string

import numpy as np
import pytest
from shapes import apart, circle, one, through

import curve_stylize as cs
from curve_stylize.geometry.polyline import resample
from curve_stylize.geometry.vectors import as_complex
from curve_stylize.lettering.doubles import drop_doubles
from curve_stylize.lettering.fonts import FONTS, load_font

EXACT = {"variety": 0.0, "wander": 0.0}
BARE_HAND = cs.Recipe(hand=True, ink=False)


def turns_along(line, count=200):
    steps = np.diff(resample(as_complex(line[:, :2]), count))
    return np.abs(np.angle(steps[1:] * steps[:-1].conj()))


def loops(height, radius, at=(0, 0)):
    """A row of joined e's."""
    turn = np.linspace(0, 16 * np.pi, 500)
    line = height * np.column_stack([0.12 * turn + 0.35 * np.sin(turn), 0.5 * (1 - np.cos(turn))]) + at
    return one(line, radii=radius)


@pytest.mark.parametrize("tolerance", [0.01, 0.015, 0.03])
def test_a_circle_stays_round(tolerance):
    (ring,) = cs.apply(one(circle(), True), BARE_HAND.changed(tolerance=tolerance)).polylines()
    turns = turns_along(ring, 50)
    assert turns.max() < 1.5 * turns.mean()


def test_a_corner_stays_sharp():
    (line,) = cs.apply(one(through([(0, 0), (1, 0), (1, 1)])), BARE_HAND).polylines()
    assert np.linalg.norm(line - [1, 0, 0], axis=1).min() < 0.005


@pytest.mark.parametrize(("font", "letter"), [("script", "O"), ("script", "C"), ("print", "O"), ("print", "S")])
def test_a_written_bowl_has_no_kink(font, letter):
    (line,) = cs.write(letter, BARE_HAND, font=font, **EXACT).polylines()
    assert np.abs(np.diff(turns_along(line, 100))).max() < np.radians(7)


def test_a_long_word_keeps_its_letters():
    word = loops(1.0, 0.01)
    assert apart(cs.apply(word, BARE_HAND), word) < 0.08


@pytest.mark.parametrize("font", FONTS)
def test_no_bundled_glyph_has_a_line_beside_another(font):
    glyphs = load_font(font).glyphs
    visible = string.ascii_letters + string.digits + string.punctuation
    assert not [sign for sign in visible if len(drop_doubles(glyphs[sign].lines)) < len(glyphs[sign].lines)]


@pytest.mark.parametrize("path", ["M0 700V0H400 M20 700V20H400", "M0 700V0H400H0V700Z"])
def test_an_svg_font_that_draws_twice_is_written_once(tmp_path, path):
    glyph = f'<glyph unicode="L" horiz-adv-x="600" d="{path}"/>'
    (tmp_path / "f.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg"><font>{glyph}</font></svg>')
    written = cs.write("L", BARE_HAND, font=tmp_path / "f.svg", **EXACT)
    assert written.arc.length.sum() == pytest.approx(11 / 7, rel=0.03)


@pytest.mark.parametrize("pair", ["vi", "wi", "br", "ov"])
def test_a_letter_that_leaves_off_high_joins_high(pair):
    font = load_font("script")
    line = cs.write(pair, BARE_HAND, **EXACT).polylines()[0]
    join = line[np.abs(line[:, 0] - font.glyphs[pair[0]].advance + 0.07) < 0.03]
    assert len(join) and join[:, 1].min() > 0.6 * font.x_height


@pytest.mark.parametrize("preset", ["brush", "broad-nib", "gothic", "copperplate", "marker", "graffiti"])
def test_an_accent_has_body(preset):
    plain, accented = (cs.write(text, cs.preset(preset), font="print", **EXACT) for text in ("l", "ĺ"))
    assert accented.radius[accented.positions[:, 1] > 1.12].max() > 0.35 * plain.radius.max()


def test_small_writing_gets_a_smaller_pen_than_the_title_beside_it():
    page = cs.Strokes.from_polylines([loops(5.0, 1, (0, 4)).positions, loops(0.35, 1).positions], radii=[0.03, 0.03])
    result = cs.apply(page, cs.preset("marker", ink=False, width=1.5))
    title, note = result.runs.max(result.radius)
    assert title == pytest.approx(0.045) and 0.03 <= note < 0.038
