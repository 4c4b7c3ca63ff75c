"""Redrawing originals, and gathering what their block will hold."""

from dataclasses import dataclass, field

import numpy as np

from ...animation.coherence import Shot
from ...arrays import Floats, Ints
from ...geometry.runs import Runs
from ...pipeline import Scale, apply
from ...recipe import Recipe
from ..compat import Blender
from ..data.conversion import PATTERN, Space, to_table
from ..data.drawings import Drawing
from ..data.materials import asking_for
from ..data.tables import Table
from . import snapshots
from .fingerprints import fingerprints
from .snapshots import ID


@dataclass
class Batch:
    """The strokes of one object that get one recipe, and so one block."""

    recipe: Recipe
    scale: Scale
    """In the object's units"""
    number: int = field(default_factory=snapshots.unused_number)
    originals: list[Table] = field(default_factory=list)
    marks: list[Ints] = field(default_factory=list)
    prints: list[Floats] = field(default_factory=list)
    _count: int = 0

    def suited(self, space: Space) -> Recipe:
        return self.scale.times(space.scale).suited(self.recipe)

    def redrawn(self, drawing: Drawing, originals: Table, shot: Shot | None = None) -> tuple[Table, Ints]:
        """The results, and the original of each."""
        strokes = drawing.strokes(originals)
        result = shot.redraw(strokes) if shot else apply(strokes, self.suited(drawing.space))
        table, marks = to_table(result, drawing.space, originals.without(PATTERN)), Runs.of(np.bincount(result.source))
        self.originals.append(originals.with_curves(**{PATTERN: result.pattern[marks.first]}))
        self.marks.append(marks.counts)
        self.prints.append(fingerprints(table, marks))
        ids = np.column_stack([np.full(len(table), self.number), self._count + np.arange(len(table))])
        self._count += len(table)
        return asking_for(table.with_curves(**{ID: ids}), self.recipe), result.source

    def store(self, obj: Blender) -> None:
        parts = Table.join(self.originals), Runs.of(np.concatenate(self.marks)), np.concatenate(self.prints)
        snapshots.store(obj, self.number, *parts, self.scale, self.recipe)
