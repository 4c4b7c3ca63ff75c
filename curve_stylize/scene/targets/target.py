"""The kinds of object that can be stylized. To add one, subclass `Target` and list it in `_TARGETS`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from bpy.types import Object

from ...errors import StylizeError
from ...preparation import make_usable
from ...recipe import Recipe
from ...settings.groups import Hand
from ...strokes import Strokes
from ..data.coats import take_off_coats
from ..data.conversion import Space
from ..data.drawings import Scope, drawings_shown_at
from ..data.neighbours import as_neighbours, as_pending, gather
from ..data.objects import kind_of
from ..data.records import recipe_of
from ..data.splines import CURVE_TYPES
from ..data.stand_ins import placed_by
from ..data.tables import read_table
from ..effects import draw_on
from ..effects.upkeep import draw_on_of, refresh
from ..originals.archive import Archive
from ..originals.provenance import Provenance
from ..schema import RESULT, RIG, TEXT, TUBE
from ..transaction import Change, Steps, Transaction
from . import curves, grease_pencil, rig_playing, texts
from .curve_reading import curve_strokes, read_shown
from .request import Request, StrokeInfo, material_name


@dataclass(frozen=True)
class Target(ABC):
    """An object in a job. Its methods only plan: they add changes to the transaction."""

    obj: Object
    transaction: Transaction

    @classmethod
    @abstractmethod
    def accepts(cls, obj: Object) -> bool: ...

    @abstractmethod
    def stylize(self, request: Request) -> Steps: ...

    @abstractmethod
    def revert(self, scope: Scope) -> Steps: ...

    def as_drawn(self, frame: int) -> Strokes | None:
        """Its lines in the world, for other objects of the job to make room for before its own turn comes."""
        parts = []
        for drawing in drawings_shown_at(self.obj, frame):
            if len(table := read_table(drawing.data)):
                provenance = Provenance(take_off_coats(self.obj, table), Archive())
                if len(units := np.flatnonzero(provenance.finite)):
                    parts.append(as_pending(as_neighbours(drawing, provenance.lines(units).table)))
        return gather(parts)

    def choose_for_whole(self, request: Request) -> Recipe | None:
        """For a kind that has one recipe for all its strokes."""
        named = curves.source_of(self.obj) or self.obj
        return request.choose(StrokeInfo(named, "", material_name(named, 0), self._present_recipe(request)))

    def _present_recipe(self, request: Request) -> Recipe | None:
        """One whose learned style has been deleted can't be updated, but it can be replaced."""
        try:
            return recipe_of(curves.result_of(self.obj) or self.obj)
        except StylizeError:
            if request.updating:
                raise
            return None

    def _plan_draw_on(self, recipe: Recipe, request: Request) -> Callable[[Object], object] | None:
        """What gives the result its draw-on, if the recipe asks for one. One that is there keeps its own timing."""
        if not recipe.animate:
            return None
        draw_on.check_draw_on(self.obj)
        present = draw_on_of(self.obj)
        settings = present.changed(**request.timing) if present else recipe
        return partial(draw_on.add_draw_on, settings=settings, keep_keys=True)


class DrawingTarget(Target):
    """The artist's own Grease Pencil. Each stroke is replaced where it stands, and has its own recipe."""

    @classmethod
    def accepts(cls, obj: Object) -> bool:
        return obj.type == "GREASEPENCIL"

    def stylize(self, request: Request) -> Steps:
        restyler = grease_pencil.Restyler(self.obj, request, self.transaction, named=curves.source_of(self.obj))
        yield from grease_pencil.redraw(restyler)
        if restyler.first_recipe and (add_draw_on := self._plan_draw_on(restyler.first_recipe, request)):
            self.transaction.changes.append(partial(add_draw_on, self.obj))

    def revert(self, scope: Scope) -> Steps:
        return grease_pencil.revert(self.obj, scope, self.transaction)


class CurveTarget(Target):
    """A Curve, Text or hair object, or a stand-in of one. A result with the artist's work on it is a drawing."""

    @classmethod
    def accepts(cls, obj: Object) -> bool:
        return obj.type in CURVE_TYPES or kind_of(obj) in (RESULT, TUBE)

    def stylize(self, request: Request) -> Steps:
        force = request.scope.force
        if curves.has_own_shape(self.obj, force, self.transaction):
            yield from DrawingTarget(self.obj, self.transaction).stylize(request)
        elif recipe := self.choose_for_whole(request):
            add_draw_on = self._plan_draw_on(recipe, request)
            curves.redraw(self.obj, recipe, self.transaction, force, request.as_curve, add_draw_on, request.company)
        elif request.updating and kind_of(self.obj) == TUBE and curves.source_of(self.obj):
            Space.of(self.obj)  # refuses a flattened object before the commit
            self.transaction.changes.append(partial(refresh, self.obj))
            self.transaction.done["object"] += 1

    def as_drawn(self, frame: int) -> Strokes | None:
        source = curves.source_of(self.obj)
        if source is None:
            return super().as_drawn(frame) if self.obj.type == "GREASEPENCIL" else None
        if not len(table := read_shown(source, self.transaction).table):
            return None
        strokes, _ = curve_strokes(source, table, Recipe(), Space.of(placed_by(self.obj)))
        return as_pending(make_usable(strokes))

    def revert(self, scope: Scope) -> Steps:
        if curves.holds_edits(self.obj, scope.force, self.transaction):
            yield from DrawingTarget(self.obj, self.transaction).revert(scope)
        else:
            curves.revert(self.obj, self.transaction, scope.force)


class _TrajectoryTarget(Target):
    """Its strokes are solved from key-points, so it always has a hand, and never an original."""

    @abstractmethod
    def _plan_strokes(self, recipe: Recipe) -> Change | None: ...

    def stylize(self, request: Request) -> Steps:
        recipe = self.choose_for_whole(request)
        if recipe is None:
            return
        add_draw_on = self._plan_draw_on(recipe, request)
        if not recipe.hand:  # a style goes on top of the hand that it has
            recipe = recipe.changed(**(self._present_recipe(request) or Recipe()).values(Hand))
        write = self._plan_strokes(recipe)
        if write is None:
            self.transaction.skip(kind_of(self.obj), "it has no key-points")
            return
        self.transaction.changes.append(write)
        if add_draw_on:
            self.transaction.changes.append(partial(add_draw_on, self.obj))
        self.transaction.done[kind_of(self.obj)] += 1
        yield from ()

    def revert(self, scope: Scope) -> Steps:
        self.transaction.skip(kind_of(self.obj), "it has no original strokes to go back to")
        yield from ()


class RigTarget(_TrajectoryTarget):
    @classmethod
    def accepts(cls, obj: Object) -> bool:
        return kind_of(obj) == RIG

    def _plan_strokes(self, recipe: Recipe) -> Change | None:
        return rig_playing.plan_update(self.obj, recipe)


class TextTarget(_TrajectoryTarget):
    @classmethod
    def accepts(cls, obj: Object) -> bool:
        return kind_of(obj) == TEXT

    def _plan_strokes(self, recipe: Recipe) -> Change:
        writing = texts.plan_writing(texts.words_of(self.obj), recipe, Space.of(self.obj))
        return partial(texts.show, self.obj, writing)


_TARGETS: tuple[type[Target], ...] = (RigTarget, TextTarget, CurveTarget, DrawingTarget)
"""The first that accepts an object is its kind. Rigs, text and results are Grease Pencil objects too."""


def target_of(obj: Object, transaction: Transaction) -> Target:
    return next(kind for kind in _TARGETS if kind.accepts(obj))(obj, transaction)
