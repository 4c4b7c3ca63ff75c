"""Hold Still for a few keys of a long shot. It is taken up from the key before, so the shot's length costs nothing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...animation.coherence import KeyTracker
from ...arrays import Ints
from ..data.attribute_table import AttributeTable
from ..data.drawings import Drawing, keys_at
from ..schema import ID, ID_BLOCK, ORIGIN, PHASE, WAITING
from .archive import Archive, Look
from .provenance import Provenance
from .recorder import sized_recipe, stage_input
from .snapshots import as_poly_strokes, lines_of


class Shots:
    """Of one layer: a KeyTracker for each look, to be asked for key by key, in order."""

    def __init__(self, frames: Ints, keys: list[Drawing], archive: Archive) -> None:
        """`frames` are those of all its keys, and `keys` those that will be redrawn."""
        self._archive = archive
        self._frames = frames
        self._kept = np.setdiff1d(self._frames, [key.frame for key in keys])
        self._shots: dict[Look, tuple[KeyTracker, int]] = {}

    def shot_for(self, drawing: Drawing, look: Look) -> KeyTracker | None:
        if len(self._frames) == 1:
            return None
        shot, since = self._shots.get(look, (None, None))
        fresh = KeyTracker(sized_recipe(look, drawing.space))
        if fresh.follows_strokes and any(self._resume(fresh, key, look) for key in self._neighbours(drawing, since)):
            shot = fresh
        self._shots[look] = shot or fresh, drawing.frame
        return shot or fresh

    def _neighbours(self, drawing: Drawing, since: int | None) -> Iterator[Drawing]:
        """The nearest stylized key before, unless the shot has come past it; and for a new shot, the nearest after."""
        before = self._kept[self._kept < drawing.frame][::-1]
        sides = [before, self._kept[self._kept > drawing.frame]] if since is None else [before[before > since]]
        for frames in sides:
            for key in keys_at(drawing.obj, drawing.layer, frames):
                is_next_in_turn = key.frame > drawing.frame and WAITING in key.data.attributes
                if ID in key.data.attributes and key.has_strokes and not is_next_in_turn:
                    yield key
                    break

    def _resume(self, shot: KeyTracker, key: Drawing, look: Look) -> bool:
        """Returns whether that key has strokes in the same style to go on from."""
        provenance = Provenance(key.read(), self._archive)
        looks = {number: self._archive.look(number) for number in np.unique(provenance.look).tolist()}
        alike = [number for number, own in looks.items() if own and own.recipe.style == look.recipe.style]
        units = np.flatnonzero(np.isin(provenance.look, alike) & provenance.finite)
        if not len(units):
            return False
        lines = as_poly_strokes(lines_of(provenance.lines(units).table))
        # An edited stroke no longer lies along its origin as recorded, and so becomes an origin itself.
        has_origin = self._archive.holds(lines.pairs(ORIGIN)) & (lines.pairs(ID)[:, ID_BLOCK] != 0)
        origins = lines
        if has_origin.any():
            ids = lines.pairs(ORIGIN)[has_origin]
            stored = as_poly_strokes(self._archive.gather(ids).lines)
            paint = {**lines.select(has_origin).curves, "cyclic": stored.curves["cyclic"], ID: ids}
            order = np.argsort(np.append(np.flatnonzero(~has_origin), np.flatnonzero(has_origin)))
            origins = AttributeTable.join([lines.select(~has_origin), replace(stored, curves=paint)]).select(order)
        way, shift = np.where(has_origin[:, None], lines.pairs(PHASE), [1, 0]).T
        shot.resume(
            stage_input(key, origins),
            stage_input(key, lines),
            np.where(way < 0, -1, 1),
            shift.astype(float),
            origins.pairs(ID)[:, ID_BLOCK],
        )
        return True
