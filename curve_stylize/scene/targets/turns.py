"""Redrawing the batches of a picture in turn: lines first, so that fills and accents have something to follow."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Ints
from ..data.drawings import Drawing
from ..data.materials import paints
from ..data.neighbours import gather
from ..originals.recorder import redraw_originals
from ..originals.shading_edits import carry_shading_edits
from ..originals.shots import Shots
from ..originals.surroundings import ALONE, Surroundings
from ..transaction import Steps, Transaction
from .cels import Batch, Cel
from .company import Company
from .followers import FOLLOWING, measure_batch, put_on_drawn_lines, release_idle, release_idle_accents
from .pictures import Picture

_LINES, _FILLS, _ACCENTS = range(3)


@dataclass
class LayerWork:
    """The keys of one layer that a job may redraw."""

    frames: Ints
    """Those of all the layer's keys"""
    keys: list[Drawing]
    cels: list[Cel] = field(default_factory=list)
    """Of those keys that have strokes"""
    held_still: set[Cel] = field(default_factory=set)


def redraw_in_turn(picture: Picture, layers: Sequence[LayerWork], company: Company, transaction: Transaction) -> Steps:
    """Leaves no batch in the layers' cels."""
    cels = [cel for layer in layers for cel in layer.cels]
    for cel in cels:
        cel.fill_units = tuple(sorted(unit for batch in cel.batches for unit in _find_fill_units(cel, batch).tolist()))
        cel.batches = [part for batch in cel.batches for part in _split_by_turn(cel, batch)]
    total = sum(len(cel.batches) for cel in cels)
    finished = 0
    # A fill with a line of its own is among the lines, but may lie on those of a layer that has no fills.
    in_order = sorted(
        layers, key=lambda layer: any(_has_fills(cel, batch) for cel in layer.cels for batch in cel.batches)
    )
    for turn in (_LINES, _FILLS, _ACCENTS):
        for layer in in_order:
            shots = Shots(layer.frames, layer.keys, picture.archive)
            for cel in sorted(layer.cels, key=lambda cel: cel.drawing.frame):
                for batch in [batch for batch in cel.batches if _turn_of(cel, batch) == turn]:
                    yield finished / total
                    finished += 1
                    cel.batches.remove(batch)
                    _redraw(cel, batch, picture, shots if cel in layer.held_still else None, company, transaction)


def _find_turns(cel: Cel, batch: Batch) -> Ints:
    """Return (originals,)."""
    turn = np.where(cel.are_only_fills(batch.originals.table), _FILLS, _LINES)
    turn[cel.is_accent[batch.originals.unit]] = _ACCENTS
    return turn if batch.look.recipe.whole_drawing else np.full(len(turn), _LINES)


def _turn_of(cel: Cel, batch: Batch) -> int:
    """For a batch that has been split."""
    return int(_find_turns(cel, batch)[0])


def _find_fill_units(cel: Cel, batch: Batch) -> Ints:
    return batch.originals.unit[paints(cel.drawing.obj, batch.originals.table).filled]


def _has_fills(cel: Cel, batch: Batch) -> bool:
    return batch.look.recipe.whole_drawing and len(_find_fill_units(cel, batch)) > 0


def _split_by_turn(cel: Cel, batch: Batch) -> list[Batch]:
    turns = _find_turns(cel, batch)
    return [batch.select(turns == turn) for turn in np.unique(turns)] if np.ptp(turns) else [batch]


def _redraw(
    cel: Cel, batch: Batch, picture: Picture, shots: Shots | None, company: Company, transaction: Transaction
) -> None:
    is_whole = batch.look.recipe.whole_drawing
    surroundings = _look_around(cel, batch, picture, company) if is_whole else _look_under(cel, batch, picture)
    if cel.is_of_accents(batch):
        shots = None  # they hold still with their lines
        if batch.look.recipe == FOLLOWING and not batch.is_asked_for:
            batch = release_idle_accents(cel, batch, surroundings, transaction)
            if not len(batch.originals.table):
                return
    elif _turn_of(cel, batch) == _FILLS:
        batch, is_moved = put_on_drawn_lines(cel, batch, picture)
        if batch.look.recipe == FOLLOWING and not batch.is_asked_for:
            batch, restored = release_idle(cel, batch, is_moved, surroundings)
            transaction.done["stroke"] += restored
            if not len(batch.originals.table):
                return
    shot = shots.shot_for(cel.drawing, batch.look) if shots else None
    table, units = redraw_originals(cel.drawing, batch.originals, batch.look, picture.archive, shot, surroundings)
    if cel.keeps_edits:
        table, units = carry_shading_edits(cel.provenance, table, units)
    cel.add(table, units)
    unit = batch.originals.unit
    is_changed = cel.find_changed(table, units)[unit] if is_whole else np.ones(len(unit), bool)
    transaction.done["stroke"] += int(is_changed.sum())
    transaction.unchanged += int((~is_changed).sum())


def _look_under(cel: Cel, batch: Batch, picture: Picture) -> Surroundings:
    """Strokes that are redrawn alone make no room, but their shading must still hide what their fills did."""
    return ALONE if batch.look.recipe.fill == "solid" else Surroundings(picture.shown_at(cel.drawing.frame))


def _look_around(cel: Cel, batch: Batch, picture: Picture, company: Company) -> Surroundings:
    frame = cel.drawing.frame
    _, box, size = measure_batch(cel, batch)
    if cel.is_of_accents(batch):
        return Surroundings(outlines=picture.outlines_at(frame, box), is_for_accents=True)
    beside = gather([picture.shown_at(frame), company.beside(picture.obj, frame, box)])
    if not _has_fills(cel, batch):
        return Surroundings(beside, fill_units=cel.fill_units)
    members = picture.members_at(frame, box, size)
    return Surroundings(beside, picture.outlines_at(frame, box), members, fill_units=cel.fill_units)
