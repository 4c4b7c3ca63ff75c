"""The other objects of a job, as neighbours of the one that is being planned."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial

import numpy as np
from bpy.types import Object

from ...arrays import Ints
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

    def redraw(self, objects: Sequence[Object], owner: Ints, strokes: Strokes, recipe: Recipe) -> Strokes:
        """All the strokes of objects that have no keys, by a recipe that has a size. The results are noted.

        `owner` (strokes,) says which of the objects each is of.
        """
        if len(self) <= len(objects) or not recipe.whole_drawing:
            result = redraw(strokes, recipe)
        else:
            box = Box.around(strokes.positions, NEAR * (recipe.size or 1.0))
            near = self._find_near(objects, box)
            draw = partial(redraw, recipe=recipe, beside=self._lines_of(near, context().scene.frame_current, box))
            around = self._outlines_of(near) if strokes.flags(FILLED).any() else None
            result, outlines = redraw_on_outlines(strokes, recipe, around, draw)
            self._outlines |= dict.fromkeys(objects, outlines)
        result_owner = owner[result.source]

        def show(index: int, _frame: int) -> Strokes:
            return result.select(result_owner == index)

        for index, obj in enumerate(objects):
            self.note(obj, partial(show, index))
        return result

    def beside(self, obj: Object, frame: int, box: Box) -> Strokes | None:
        """The lines of the other objects that reach into the `box`."""
        return self._lines_of(self._find_near([obj], box), frame, box)

    def shown_beside(self, objects: Sequence[Object], strokes: Strokes) -> Strokes | None:
        """The lines of the objects other than these, where they reach in among their `strokes`."""
        box = Box.around(strokes.positions)
        return self._lines_of(self._find_near(objects, box), context().scene.frame_current, box)

    def _lines_of(self, objects: list[Object], frame: int, box: Box) -> Strokes | None:
        lines = gather(self._shows[obj](frame) for obj in objects)
        return lines and lines.select(Box.of_each(lines.positions, lines.runs).meets(box))

    def _outlines_of(self, objects: list[Object]) -> Outlines | None:
        """Objects that were redrawn together have theirs in common."""
        found = {id(outlines): outlines for obj in objects if (outlines := self._outlines.get(obj)) is not None}
        return Outlines.join(list(found.values())) if found else None

    @cached_property
    def _boxes(self) -> Box:
        """On the current frame."""
        shown = [self._shows[obj](context().scene.frame_current) for obj in self._objects]
        boxes = [Box.around(lines.positions if lines else np.empty((0, 3))) for lines in shown]
        return Box(np.array([box.low for box in boxes]), np.array([box.high for box in boxes]))

    def _find_near(self, objects: Sequence[Object], box: Box) -> list[Object]:
        """Other than these."""
        if len(self) < 2:
            return []
        own = set(objects)
        near = np.flatnonzero(self._boxes.meets(box))
        apart = norm(self._boxes.low[near] - box.low) + norm(self._boxes.high[near] - box.high)
        nearest = np.sort(near[np.argsort(apart, kind="stable")[: (_MOST_NEIGHBOURS + 1) * len(own)]])
        return [other for index in nearest.tolist() if (other := self._objects[index]) not in own]
