"""Pictures of one sample in many looks, made one by one in a thread, so that a window can go on answering."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..errors import StylizeError
from ..recipe import Recipe
from .sample import Sample

Size = tuple[int, int]
"""Width and height, in pixels."""


@dataclass(frozen=True, eq=False)
class Print:
    size: Size
    pixels: Array | None
    """(height, width, 4) bytes of sRGB and alpha, top row first"""
    problem: str = ""
    """Why there are no pixels"""


class Darkroom:
    """The thread sees only arrays and recipes, which never change. Everything else is done by whoever calls this."""

    def __init__(self, sample: Sample, recipes: Sequence[Recipe]) -> None:
        self._recipes = recipes
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="curve_stylize_previews")
        self.load(sample)

    def load(self, sample: Sample) -> None:
        """Start again, with another sample."""
        self.sample = sample
        self.prints: dict[int, Print] = {}
        """By the index of their recipes. One of another size stays until it is replaced"""
        self._in_hand: tuple[int, Future[Print]] | None = None

    def develop(self, order: Iterable[int], size: Size) -> bool:
        """Collect any finished print, and start the first in `order` that is missing. Return whether one is new."""
        has_new = False
        if self._in_hand:
            index, future = self._in_hand
            if not future.done():
                return False
            self._in_hand = None
            self.prints[index] = future.result()
            has_new = True
        missing = (index for index in order if index not in self.prints or self.prints[index].size != size)
        if (wanted := next(missing, None)) is not None:
            self._in_hand = wanted, self._worker.submit(_make_print, self.sample, self._recipes[wanted], size)
        return has_new

    def close(self) -> None:
        """It returns at once. A print that is under way is finished, and thrown away."""
        self._worker.shutdown(wait=False, cancel_futures=True)


def _make_print(sample: Sample, recipe: Recipe, size: Size) -> Print:
    try:
        return Print(size, (sample.draw(recipe, *size) * 255).round().astype(np.uint8))
    except StylizeError as error:
        return Print(size, None, str(error))
