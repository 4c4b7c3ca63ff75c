"""A copy of a drawing, which can be pictured in any look."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..colouring import number_colourings, to_srgb
from ..formats.picture import PAPER, Window, render
from ..geometry.planes import axes_facing, drawing_normal
from ..pipeline import apply
from ..recipe import Recipe
from ..scale import Scale
from ..strokes import COLOURING, FILL_GROUP, UNLINED, Strokes

Redraw = Callable[[Strokes, Recipe], Strokes]
"""Gives some strokes a look. Each result has one of their rows as its source."""
LEFT_ALONE = -1
"""In place of a subject, for a stroke that a look would not change."""
_FLAT = 0.1  # depth over breadth, up to which a drawing is seen square on, whatever the view
_SQUARE_ON = 0.99  # cosine; a view as near to square on as this also says which way is up, and which side the front
_MARGIN = 0.11  # of the drawing's longer side, all round, into which patterns can grow
_ASPECTS = 0.7, 2.2  # of a tile; beyond these, few would fit on a sheet
_MOST_STROKES = 400  # more are too fine to judge on a tile, and take over a second in most looks
_DETAIL_STROKES = 150
_LIGHT = 0.8  # mean of sRGB; such lines hardly show on paper
_DARK_PAPER = (0.16, 0.16, 0.17, 1.0)


@dataclass(frozen=True)
class View:
    axes: Floats
    """(3, 3), whose rows point right, up and at the viewer"""
    eye: Floats
    """(3,)"""


@dataclass(frozen=True)
class Sample:
    title: str
    strokes: Strokes
    """In the world, from the bottom up. Every position is finite"""
    subject: Ints
    """(strokes,): which of the `redraws` is for each, or LEFT_ALONE"""
    redraws: list[Redraw]
    motif: float
    """About how far a pattern may reach from its line"""
    axes: Floats
    """(3, 3), whose rows point right, up and at the viewer"""
    crop: Floats | None = None
    """(2, 2): the low and high corners of what is shown, along the axes. None shows all that a look changes"""

    @cached_property
    def _places(self) -> Floats:
        """(points, 2), along the axes."""
        return self.strokes.positions @ self.axes[:2].T

    @cached_property
    def _are_meant(self) -> Bools:
        """(points,)"""
        return self.strokes.runs.repeat(self.subject != LEFT_ALONE)

    @cached_property
    def _frame(self) -> Floats:
        """(2, 2), like `crop`."""
        if self.crop is not None:
            return self.crop
        places = self._places[self._are_meant]
        reach = np.nan_to_num(self.strokes.radius[self._are_meant]).max()
        margin = max(_MARGIN * np.ptp(places, axis=0).max(), self.motif) + reach
        return np.array([places.min(axis=0) - margin, places.max(axis=0) + margin])

    @property
    def aspect(self) -> float:
        """The width over the height of a picture that suits it."""
        width, height = self._frame[1] - self._frame[0]
        return float(np.clip(width / height, *_ASPECTS))

    def _window(self, aspect: float) -> Window:
        x, y = self._frame.mean(axis=0)
        width, height = self._frame[1] - self._frame[0]
        return x, y, max(width, height * aspect)

    @cached_property
    def _paper(self) -> tuple[float, ...]:
        """Dark, if most of the lines are light."""
        is_lined = (self.subject != LEFT_ALONE) & ~self.strokes.flags(UNLINED)
        colourings, index = number_colourings(self.strokes.stroke_data.get(COLOURING, np.zeros(len(self.strokes), int)))
        is_light = [
            bool(each and each.line and to_srgb(np.array(each.line))[:3].mean() > _LIGHT) for each in colourings
        ]
        length = self.strokes.arc.length * is_lined
        return _DARK_PAPER if length[np.array(is_light)[index]].sum() > length.sum() / 2 else PAPER

    def restyle(self, recipe: Recipe) -> Strokes:
        """The strokes in this look, in the world. Each has its row in the sample as its source."""
        uncoloured = {
            name: data for name, data in self.strokes.stroke_data.items() if name not in (COLOURING, FILL_GROUP)
        }
        strokes = replace(self.strokes, source=np.arange(len(self.strokes)), stroke_data=uncoloured)
        parts = []
        for subject in np.unique(self.subject):
            rows = np.flatnonzero(self.subject == subject)
            own = strokes.select(rows)
            if subject == LEFT_ALONE:
                parts.append(own)
                continue
            result = self.redraws[subject](replace(own, source=np.arange(len(own))), recipe)
            parts.append(replace(result, source=rows[result.source]))
        return Strokes.merge(parts)

    def draw(self, recipe: Recipe, width: int, height: int) -> Floats:
        """Return (height, width, 4) sRGB and alpha, top row first. Every look shows the same part of the drawing."""
        result = self.restyle(recipe)
        seen = replace(result, positions=result.positions @ self.axes.T)
        return render(seen, width, height, self._window(width / height), sources=self.strokes, paper=self._paper)

    def find_detail(self, view: View) -> "Sample | None":
        """The part nearest to the middle of the view, at the whole drawing's size. None if the whole will do."""
        is_meant = self.subject != LEFT_ALONE
        if is_meant.sum() <= _MOST_STROKES:
            return None
        off_centre = np.linalg.norm((self.strokes.positions - view.eye) @ view.axes[:2].T, axis=1)
        centre = self._places[np.where(self._are_meant, off_centre, np.inf).argmin()]
        distance = self.strokes.runs.min(np.abs(self._places - centre).max(axis=1))
        reach = max(np.sort(distance[is_meant])[_DETAIL_STROKES], self.motif)
        kept = distance <= reach + self.motif
        if kept.all():
            return None
        return replace(
            self,
            title=f"A detail of your {is_meant.sum():,} strokes",
            strokes=self.strokes.select(kept),
            subject=self.subject[kept],
            crop=np.array([centre - reach, centre + reach]),
        )


def redraw_at(scale: Scale, strokes: Strokes, recipe: Recipe) -> Strokes:
    """A `Redraw`, for strokes of a drawing that has this scale."""
    return apply(strokes, scale.resolve_size(recipe))


def choose_axes(positions: Floats, view: View) -> Floats:
    """Return (3, 3) to see `positions` (n, 3) along: square on if they are flat, and otherwise as the view does."""
    normal = drawing_normal(positions, view.axes[2])
    if np.ptp(positions @ normal) > _FLAT * np.ptp(positions, axis=0).max():
        return view.axes
    return view.axes if abs(normal @ view.axes[2]) > _SQUARE_ON else axes_facing(normal)
