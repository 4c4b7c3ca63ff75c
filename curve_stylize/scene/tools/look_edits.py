"""Changing the looks of the selection, each from what it is, quickly enough to follow a slider.

Every stroke in scope is labelled with its new look at once. Only the keys that show are redrawn here, and the rest are
left to `waiting_keys`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from bpy.types import Object

from ...arrays import Ints
from ...errors import StylizeError
from ...recipe import Recipe
from ..compat import context
from ..data.attribute_table import AttributeTable
from ..data.drawings import Drawing, Scope, drawings_in_scope
from ..data.objects import grease_pencil_of
from ..data.tables import read_column, write_column
from ..journal import atomic
from ..originals import links
from ..originals.archive import Archive, Look
from ..originals.provenance import Provenance
from ..originals.scales import Measure
from ..schema import LOOK, PATTERN, WAITING
from ..targets.followers import FOLLOWING
from ..targets.request import Request, StrokeInfo
from ..transaction import Transaction
from . import stylizing
from .shown_looks import find_meant, is_one_look, look_numbers, read_labels
from .waiting_keys import UNSEEN, find_unseen, redraw_waiting


@dataclass(frozen=True)
class LookEdit:
    change: Callable[[Recipe], Recipe]
    for_plain: Recipe | None = None
    """What strokes with no look get. None leaves them as drawn"""

    def apply(self, present: Recipe | None) -> Recipe | None:
        """None if the stroke stays as it is. A fill that only follows its lines counts as plain."""
        if present is None or present == FOLLOWING:
            return self.for_plain
        return self.change(present)


def edit_looks(objects: Iterable[Object], edit: LookEdit, scope: Scope) -> Transaction:
    """All or nothing. Returns the transaction, which says what was skipped."""
    transaction = Transaction()
    with atomic():
        found = stylizing.subjects(objects, transaction)
        # A draw-on is timed over finished strokes, so a look that brings one can't leave any waiting.
        adds_draw_on = bool(edit.for_plain and edit.for_plain.animate)
        drawings = [obj for obj in found if not (adds_draw_on or is_one_look(obj))]
        labelled = [obj for obj in drawings if _Labeller(obj, edit, transaction).plan(scope.resolve(obj))]
        transaction.commit()
        redraw_waiting(find_unseen(labelled, context().scene.frame_current))

        def choose(stroke: StrokeInfo) -> Recipe | None:
            return edit.apply(stroke.present)

        transaction.seen.clear()
        request = Request(choose, scope, updating=edit.for_plain is None)
        transaction.run(stylizing.redraw([obj for obj in found if obj not in labelled], request, transaction))
    return transaction


class _Labeller:
    """Plans the new labels of one object's strokes."""

    def __init__(self, obj: Object, edit: LookEdit, transaction: Transaction) -> None:
        self._obj = obj
        self._edit = edit
        self._transaction = transaction
        self._archive = Archive(transaction)
        self._measure = Measure(obj, transaction, self._archive)
        self._successors: dict[int, int] = {}
        """For each look's number, that of the look that it becomes"""

    def plan(self, scope: Scope) -> bool:
        """Returns False, having planned nothing, if it has strokes of format 1, which can't carry a label."""
        layers = drawings_in_scope(self._obj, scope, self._transaction)
        keys = [(key, read_labels(key)) for layer in layers for key in layer if key.has_strokes]
        if any((look_numbers(labels) != labels.curve(LOOK)).any() for _, labels in keys):
            return False
        for key, labels in keys:
            self._plan_key(key, labels, scope)
        tags = links.tags_of_numbers(self._successors.values())
        self._transaction.changes.append(partial(links.link, grease_pencil_of(self._obj), tags))
        return True

    def _plan_key(self, key: Drawing, labels: AttributeTable, scope: Scope) -> None:
        before = labels.curve(LOOK)
        meant = find_meant(key, labels, scope)
        after = before.astype(np.int32)
        for number in set(before[meant].tolist()):
            if number not in self._successors:
                self._successors[number] = self._find_successor(number, key)
            after[meant & (before == number)] = self._successors[number]
        is_changed = after != before
        if not is_changed.any():
            return
        columns = {LOOK: after, WAITING: np.where(is_changed, UNSEEN, _read_or_zeros(key, WAITING, len(labels)))}
        if (is_new := is_changed & (before == 0)).any():
            # The numbers that Stylize would give them.
            places = key.first_pattern + np.arange(len(labels))
            if before.any():
                places = key.first_pattern + Provenance(key.read(), self._archive).units.run_index
            columns[PATTERN] = np.where(is_new, places, _read_or_zeros(key, PATTERN, len(labels)))
        for name, values in columns.items():
            self._transaction.changes.append(partial(write_column, key.data, name, "CURVE", values.astype(np.int32)))

    def _find_successor(self, number: int, key: Drawing) -> int:
        look = self._archive.look(number)
        if number and look is None and self._edit.for_plain is None:
            raise StylizeError("Some strokes' settings are gone from the file. Choose a look for them again")
        recipe = self._edit.apply(look.recipe if look else None)
        if recipe is None or (look and recipe == look.recipe):
            return number
        if look:
            return self._archive.keep_look(replace(look, recipe=recipe))
        table = key.read()
        if not np.isfinite(table.points["position"]).all(axis=1).any():
            return number
        return self._archive.keep_look(Look(recipe, self._measure.scale(key, table, None)))


def _read_or_zeros(key: Drawing, name: str, count: int) -> Ints:
    column = key.data.attributes.get(name)
    return read_column(column) if column else np.zeros(count, np.int32)
