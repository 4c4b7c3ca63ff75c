"""The other objects of a job, as neighbours of the one that is being planned."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial

import numpy as np
from bpy.types import Object

from ...drawing.fills.fitting import redraw_on_outlines
from ...drawing.fills.outlines import Outlines
from ...geometry.vectors import norm
from ...pipeline import redraw
from ...recipe import Recipe
from ...strokes import FILLED, Strokes
from ..compat import context
from ..data.neighbours import NEAR, Box, gather

Show = Callable[[int], Strokes | None]
"""Gives an object's lines on a frame, in the world."""

_MOST_NEIGHBOURS = 48  # objects, the nearest; so a heap that all overlap costs in proportion to their number


class Company:
    def __init__(self, shows: Mapping[Object, Show]) -> None:
        """They give each object as it was drawn, until `note` is told of its result."""
        self._objects = list(shows)
        self._shows: dict[Object, Show] = {obj: cache(show) for obj, show in shows.items()}
        self._outlines: dict[Object, Outlines] = {}

    def __len__(self) -> int:
        return len(self._objects)

    def note(self, obj: Object, show: Show) -> None:
        """How the object has been planned to look."""
        if len(self) > 1:
            self._shows[obj] = cache(show)

    def redraw(self, obj: Object, strokes: Strokes, recipe: Recipe) -> Strokes:
        """All the strokes of an object that has no keys, by a recipe that has a size. The result is noted."""
        if len(self) < 2 or not recipe.whole_drawing:
            result = redraw(strokes, recipe)
        else:
            box = Box.around(strokes.positions, NEAR * (recipe.size or 1.0))
            draw = partial(redraw, recipe=recipe, beside=self.beside(obj, context().scene.frame_current, box))
            around = self._outlines_near(obj, box) if strokes.flags(FILLED).any() else None
            result, self._outlines[obj] = redraw_on_outlines(strokes, recipe, around, draw)
        self.note(obj, lambda _frame: result)
        return result

    def beside(self, obj: Object, frame: int, box: Box) -> Strokes | None:
        """The lines of the other objects that reach into the `box`."""
        lines = gather(self._shows[other](frame) for other in self._find_near(obj, box))
        return lines and lines.select(Box.of_each(lines.positions, lines.runs).meets(box))

    def _outlines_near(self, obj: Object, box: Box) -> Outlines | None:
        found = [self._outlines[other] for other in self._find_near(obj, box) if other in self._outlines]
        return Outlines.join(found) if found else None

    @cached_property
    def _boxes(self) -> Box:
        """On the current frame."""
        shown = [self._shows[obj](context().scene.frame_current) for obj in self._objects]
        boxes = [Box.around(lines.positions if lines else np.empty((0, 3))) for lines in shown]
        return Box(np.array([box.low for box in boxes]), np.array([box.high for box in boxes]))

    def _find_near(self, obj: Object, box: Box) -> list[Object]:
        if len(self) < 2:
            return []
        near = np.flatnonzero(self._boxes.meets(box))
        apart = norm(self._boxes.low[near] - box.low) + norm(self._boxes.high[near] - box.high)
        nearest = np.sort(near[np.argsort(apart, kind="stable")[: _MOST_NEIGHBOURS + 1]])
        return [other for index in nearest.tolist() if (other := self._objects[index]) != obj]
