"""Which way each part of a row runs: Unicode's bidirectional algorithm (UAX 9), without its explicit embeddings."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

_STRONG = ("L", "R", "AL")
_NUMBERS = ("EN", "AN")
_CLOSING = {"(": ")", "[": "]", "{": "}"}


def is_right_to_left(text: str) -> bool:
    """Whether its first letter is of a script that runs that way."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind for kind in kinds if kind in _STRONG), "L") != "L"


def find_levels(row: str) -> list[int]:
    """Return how deeply each character is nested. An odd level runs from right to left."""
    base = "R" if is_right_to_left(row) else "L"
    kinds = _resolve_numbers([unicodedata.bidirectional(character) for character in row], base)
    sides = ["R" if kind in _NUMBERS else kind if kind in _STRONG else "" for kind in kinds]
    _resolve_brackets(row, sides, base)
    for start, stop in _find_spans(sides, ""):
        before = sides[start - 1] if start else base
        after = sides[stop] if stop < len(sides) else base
        sides[start:stop] = [before if before == after else base] * (stop - start)
    levels = {"R": 1, "L": 0 if base == "L" else 2}
    return [2 if kind in _NUMBERS else levels[side] for kind, side in zip(kinds, sides, strict=True)]


def order_from_left(levels: Sequence[int]) -> list[int]:
    """Return the indices of runs that have these levels, as they stand on the page."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        for start, stop in _find_spans([levels[index] >= level for index in order], True):
            order[start:stop] = order[start:stop][::-1]
    return order


def _resolve_numbers(kinds: list[str], base: str) -> list[str]:
    """Rules W1 to W7: a mark goes with its letter, and a sign with its number."""
    letter = base
    letters = []
    for index, kind in enumerate(kinds):
        letter = kind if kind in _STRONG else letter
        letters.append(letter)
        if kind in ("NSM", "BN"):
            kinds[index] = kinds[index - 1] if index else base
        elif kind == "EN" and letter == "AL":
            kinds[index] = "AN"
    for index in range(1, len(kinds) - 1):
        before, kind, after = kinds[index - 1 : index + 2]
        if before == after and (before, kind) in (("EN", "ES"), ("EN", "CS"), ("AN", "CS")):
            kinds[index] = before
    for start, stop in _find_spans(kinds, "ET"):
        if "EN" in kinds[max(start - 1, 0) : stop + 1]:
            kinds[start:stop] = ["EN"] * (stop - start)
    renamed = ["R" if kind == "AL" else kind for kind in kinds]
    return ["L" if (kind, letter) == ("EN", "L") else kind for kind, letter in zip(renamed, letters, strict=True)]


def _resolve_brackets(row: str, sides: list[str], base: str) -> None:
    """Rule N0: give both brackets of a pair one of the `sides`."""
    opened: list[int] = []
    pairs = []
    for index, character in enumerate(row):
        if character in _CLOSING:
            opened.append(index)
        elif opened and character == _CLOSING[row[opened[-1]]]:
            pairs.append((opened.pop(), index))
    for start, end in sorted(pairs):
        if any(inside := sides[start:end]):
            before = next(filter(None, reversed(sides[:start])), base)
            sides[start] = sides[end] = base if base in inside else before


def _find_spans(values: Sequence[object], wanted: object) -> list[tuple[int, int]]:
    """Return the start and the stop of each unbroken run of the wanted value."""
    groups = (list(group) for value, group in groupby(range(len(values)), values.__getitem__) if value == wanted)
    return [(group[0], group[-1] + 1) for group in groups]
