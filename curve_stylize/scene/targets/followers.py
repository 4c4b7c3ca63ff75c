"""Fills that must follow a job's lines though the job doesn't name them, and fills that were made on results."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...arrays import Bools
from ...drawing.fills.accents import lay_along_lines
from ...drawing.fills.following import are_touching, trace_back
from ...drawing.fills.outlines import STAYS, Outlines
from ...preparation import make_usable
from ...recipe import Recipe
from ...scale import Scale
from ...strokes import Strokes
from ..data.attribute_table import AttributeTable
from ..data.conversion import to_table
from ..data.drawings import is_locked
from ..data.neighbours import NEAR, Box, gather
from ..originals.archive import Look
from ..originals.recorder import sized_recipe
from ..originals.snapshots import lines_of
from ..originals.surroundings import Surroundings
from ..transaction import Transaction
from .accents import mark_accents
from .cels import Batch, Cel, with_patterns
from .pictures import Picture

FOLLOWING = Recipe(ink=False)
"""For a fill that was given no look, and only follows its lines."""

_LOCKED = "A locked fill was left as it is, and no longer follows its lines"
_HELD = (
    "A fill is held over several keys of its lines, and follows only those on its own key. "
    "Give it a key wherever its lines have one"
)


def enlist_fills(picture: Picture, leaders: Iterable[Cel], scale: Scale, transaction: Transaction) -> list[Cel]:
    """Give batches to the fills that lie on what the `leaders` will change. Return the cels that got any.

    `scale` is that of the drawing, for fills that have no look.
    """
    on_own_key: dict[Cel, int] = {}
    held: dict[Cel, Cel] = {}
    for leader in leaders:
        layer, frame = leader.drawing.layer.name, leader.drawing.frame
        if leader.leads_fills.any() and layer in picture.frames:
            for _, key, cel in picture.cels_during(layer, frame):
                if key >= frame:
                    on_own_key.setdefault(cel, key)
                else:
                    held.setdefault(cel, leader)

    for key in set(on_own_key.values()):
        mark_accents(picture, key, scale)
    look = Look(FOLLOWING, scale)
    for cel, leader in held.items():
        if _find_touching(cel, _are_fills(cel), [leader], look).any():
            transaction.note(_HELD)
    return [cel for cel, key in on_own_key.items() if _enlist(cel, picture.cels_at(key), look, picture, transaction)]


def _are_fills(cel: Cel) -> Bools:
    """Return (units,): those that show only a fill. Strokes of an open sketch are left out, being meant as drawn."""
    provenance = cel.provenance
    return cel.are_only_fills(provenance.table)[provenance.leading] & provenance.finite & ~_are_sketched(cel)


def _are_sketched(cel: Cel) -> Bools:
    return cel.provenance.is_styled & ~cel.provenance.is_result


def _enlist(cel: Cel, shown: list[Cel], plain_look: Look, picture: Picture, transaction: Transaction) -> bool:
    provenance = cel.provenance
    wanted = _find_touching(cel, _are_fills(cel) & ~cel.is_taken, shown, plain_look)
    wanted |= cel.is_led & ~cel.is_taken & ~_are_sketched(cel)
    is_free = provenance.any(cel.drawing.are_editable(provenance.table)) & (not is_locked(cel.drawing.layer))
    if (wanted & ~is_free).any():
        transaction.note(_LOCKED)
    wanted &= is_free
    count = len(cel.batches)
    for number in np.unique(provenance.look[wanted]).tolist():
        stored = picture.archive.look(number)
        look = replace(stored, scale=stored.scale.times(provenance.growth)) if stored else plain_look
        if look.recipe.whole_drawing:
            units = np.flatnonzero(wanted & (provenance.look == number))
            cel.is_taken[units] = True
            originals = with_patterns(provenance.originals(units), cel.drawing.first_pattern)
            cel.batches.append(Batch(look, originals, is_asked_for=False))
    return len(cel.batches) > count


def _find_touching(cel: Cel, fills: Bools, shown: list[Cel], look: Look) -> Bools:
    """Return (units,): which `fills` lie on strokes of the `shown` cels that lead fills, drawn or as they showed."""
    is_touching = np.zeros(len(fills), bool)
    if not fills.any():
        return is_touching
    originals = cel.provenance.originals(np.flatnonzero(fills))
    edges, box, size = measure_batch(cel, Batch(look, originals))
    for leader in shown:
        if leader.leads_fills.any() and (lines := gather(leader.earlier_lines(box, leader.leads_fills, size))):
            is_touching[originals.unit[are_touching(edges, lines, size)]] = True
    return is_touching


def measure_batch(cel: Cel, batch: Batch) -> tuple[Strokes, Box, float]:
    """Return its strokes in the world, the box in which others can matter to them, and its size."""
    strokes = cel.drawing.strokes(lines_of(batch.originals.table))
    size = sized_recipe(batch.look, cel.drawing.space).size or 1.0
    return strokes, Box.around(strokes.positions, NEAR * size), size


def put_on_drawn_lines(cel: Cel, batch: Batch, picture: Picture) -> tuple[Batch, Bools]:
    """For a batch of fills. Those that the artist made on results become what they would be on the originals.

    Also return (originals,): which those were.
    """
    originals = batch.originals
    is_moved = np.zeros(len(originals.table), bool)
    new = np.flatnonzero(~cel.provenance.is_styled[originals.unit])
    if not len(new):
        return batch, is_moved
    edges, box, size = measure_batch(cel, batch)
    shown = [other for other in picture.cels_at(cel.drawing.frame) if other.provenance.is_result.any()]
    found = [lines for other in shown if (lines := other.earlier_outlines(box, other.provenance.is_result))]
    traced = trace_back(edges.select(new), Outlines.join(found), size) if found else None
    if not traced:
        return batch, is_moved
    rows = new[traced.source]
    is_moved[rows] = True
    moved = to_table(replace(traced, source=rows), cel.drawing.space, originals.table).drop(["delta_time"])
    order = np.argsort(np.append(np.flatnonzero(~is_moved), rows))
    table = AttributeTable.join([originals.table.select(~is_moved), moved]).select(order)
    return replace(batch, originals=replace(originals, table=table)), is_moved


def release_idle(cel: Cel, batch: Batch, is_moved: Bools, surroundings: Surroundings) -> tuple[Batch, int]:
    """For a batch that only follows. Those of its fills that have nothing new to follow are to be plain strokes.

    Return the rest, and how many strokes that changes. `is_moved` is from `put_on_drawn_lines`.
    """
    edges, _, size = measure_batch(cel, batch)
    is_following = np.zeros(len(edges), bool)
    for outlines in filter(None, (surroundings.outlines, surroundings.members)):
        if (has_shape := ~outlines.drawn.flags(STAYS)).any():
            is_following |= are_touching(edges, outlines.drawn.select(has_shape), size)
    return _release(cel, batch, is_following, is_moved)


def release_idle_accents(cel: Cel, batch: Batch, surroundings: Surroundings, transaction: Transaction) -> Batch:
    """As `release_idle`, for accents."""
    accents, _, size = measure_batch(cel, batch)
    _, is_following = lay_along_lines(make_usable(accents), surroundings.outlines, size)
    batch, restored = _release(cel, batch, is_following, is_moved=np.zeros(len(accents), bool))
    transaction.done["stroke"] += restored
    return batch


def _release(cel: Cel, batch: Batch, is_following: Bools, is_moved: Bools) -> tuple[Batch, int]:
    unit = batch.originals.unit
    is_untouched = ~is_following & ~is_moved & ~cel.provenance.is_styled[unit]
    cel.is_taken[unit[is_untouched]] = False
    is_restored = ~is_following & ~is_untouched
    return batch.select(is_following), cel.restore(batch.select(is_restored).originals) if is_restored.any() else 0
