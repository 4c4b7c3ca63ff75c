# ruff: noqa: RUF001
import numpy as np
import pytest

import curve_stylize as cs
from curve_stylize.lettering.fonts import FONTS, load_font
from curve_stylize.lettering.letters import spell

LETTERS = "ßæœøłđþð" + "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋ" + "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґўђјљњћџѓќѕ"
SIGNS = "€£¥¢₽₹©®™°§±×÷•…№“”‘’„‚–—½²ẞΐΰ"
each_face = pytest.mark.parametrize("face", FONTS)


def lines_of(character, face):
    (letter,) = spell(character, load_font(face))
    return letter.body + letter.delayed


def ink_of(character, face):
    return np.concatenate(lines_of(character, face))


@each_face
def test_every_letter_and_sign_is_written_within_its_row(face, recwarn):
    positions = cs.write(LETTERS + LETTERS.upper() + SIGNS, font=face).positions
    assert not recwarn
    assert positions[:, 1].min() > -0.7 and positions[:, 1].max() < 1.5


@each_face
def test_no_two_small_letters_or_signs_are_the_same(face):
    characters = set(LETTERS + SIGNS + "-'\"") - set("οκ")  # these two are alike in Greek and Cyrillic
    assert len({ink_of(character, face).tobytes() for character in characters}) == len(characters)


@each_face
def test_dashes_grow_from_the_hyphen(face):
    hyphen, en, em = (np.ptp(ink_of(dash, face).real) for dash in "-–—")
    assert 1.5 * hyphen < en < em / 1.5


@each_face
def test_a_greek_capital_has_its_accent_before_it(face):
    *body, tonos = lines_of("Έ", face)
    ink = np.concatenate(body)
    assert 0 < tonos.real.max() < ink.real[ink.imag > 0.75].min() and tonos.imag.min() < 1


@each_face
def test_ukrainian_yi_has_two_dots(face):
    assert sum(len(line) == 1 for line in lines_of("ї", face)) == 2


def test_the_script_joins_cyrillic_but_not_greek():
    assert [len(cs.write(word)) for word in ("привет", "машина", "жизнь", "ещё")] == [1, 1, 1, 3]
    assert len(cs.write("σοφια")) == 5
