"""Writing path data. A drawing has a million numbers, so they are spelled all at once, from tables.

A *word* is four characters in one 32-bit integer. Zero bytes in it stand for nothing, and are dropped at the end.
"""

from functools import cache

import numpy as np

from ...arrays import Array, Bools, Complex2D, Ints
from ...geometry.runs import Runs

_WHOLE_DIGITS = 4  # in a word
_DECIMALS = 3  # in a word, which leaves room for the point
_MOST_DIGITS = 17  # of a number; a float has no more, and a 64-bit integer holds them
_POINTS_AT_ONCE = 16_384  # so that the work stays in the processor's cache

_AFTER_X, _AFTER_POINT, _NEW_LINE, _MINUS = np.frombuffer(b",\0\0\0" + b" \0\0\0" + b"\nM\0\0" + b"\0\0\0-", np.uint32)


def format_subpaths(points: Complex2D, runs: Runs, closed: Bools, decimals: Ints) -> list[str]:
    """Return the path data of each run of `points` (points,). `closed` and `decimals` are (runs,)."""
    texts = np.empty(len(runs), object)
    for count in set(decimals.tolist()):
        is_picked = decimals == count
        lines = Runs.of(runs.counts[is_picked])
        texts[is_picked] = _format_lines(points if is_picked.all() else points[runs.repeat(is_picked)], lines, count)
    texts[closed] += "Z"
    return texts.tolist()


def _format_lines(points: Complex2D, lines: Runs, decimals: int) -> list[str]:
    coordinates = np.ascontiguousarray(points).view(float)
    largest = max(coordinates.max(), -coordinates.min(), 1)
    decimals = max(min(decimals, _MOST_DIGITS - len(str(int(largest)))), 0)
    separators = np.tile(np.array([_AFTER_POINT, _AFTER_X]), len(points))
    separators[2 * lines.first] = _NEW_LINE
    parts = [slice(start, start + 2 * _POINTS_AT_ONCE) for start in range(0, len(coordinates), 2 * _POINTS_AT_ONCE)]
    text = "".join(_spell(coordinates[part], separators[part], decimals) for part in parts)
    return text.split("\n")[1:]


def _spell(numbers: Array, separators: Array, decimals: int) -> str:
    """Return the `numbers` (n,) as text, each after its word of `separators` (n,)."""
    steps = np.rint(numbers * 10.0**decimals).astype(np.int64)
    whole, fraction = _split_off(np.abs(steps), decimals)
    words = [separators | (steps < 0) * _MINUS, *_spell_whole(whole), *_spell_fraction(fraction, decimals)]
    return np.column_stack(words).tobytes().translate(None, b"\0").decode("ascii")


def _split_off(numbers: Ints, digits: int) -> tuple[Ints, Ints]:
    """Return the numbers without their last `digits`, and those digits. It is several times faster than `divmod`."""
    rest = numbers // 10**digits
    return rest, numbers - rest * 10**digits


def _spell_whole(numbers: Ints) -> list[Array]:
    """Return columns of words, from left to right."""
    words: list[Array] = []
    while not words or numbers.any():
        rest, group = _split_off(numbers, _WHOLE_DIGITS)
        word = _list_words(_WHOLE_DIGITS, is_padded=False).take(group)
        if rest.any():
            word = np.where(rest > 0, _list_words(_WHOLE_DIGITS, is_padded=True).take(group), word)
        words.insert(0, word * (numbers > 0) if words else word)
        numbers = rest
    return words


def _spell_fraction(numbers: Ints, decimals: int) -> list[Array]:
    """Return columns of words, from left to right, with the point in the first."""
    words: list[Array] = []
    while decimals:
        count = min(decimals, _DECIMALS)
        decimals -= count
        numbers, group = _split_off(numbers, count)
        words.insert(0, _list_words(count, is_padded=True, has_point=not decimals).take(group))
    return words


@cache
def _list_words(digits: int, is_padded: bool, has_point: bool = False) -> Array:
    """Return the word for each number of up to so many digits. A padded one has leading zeros."""
    leading = np.arange(10**digits)[:, None] // 10 ** np.arange(digits)[::-1]
    is_shown = (leading > 0) | is_padded
    is_shown[:, -1] = True
    characters = np.zeros((len(leading), 4), np.uint8)
    characters[:, -digits:] = (ord("0") + leading % 10) * is_shown
    if has_point:
        characters[:, 0] = ord(".")
    return characters.view(np.uint32).ravel()
