"""Shading as a drawing holds it: marks that come just before their outline, whose own fill is made clear.

As with a coat, a table that `Drawing.read` gives has the fill as it was, so edits are read back as under any look.
"""

import numpy as np
from bpy.types import Object

from ...arrays import Bools, Ints
from ...geometry.placement import UNMOVED, find_exact_placement
from ..schema import ID, ID_BLOCK, LOOK, MARK, SHADED_FILL, SHADING, SHAPE, WRITTEN_AT
from .attribute_table import AttributeTable
from .materials import paints

_OPACITY = "fill_opacity"
_NO_OUTLINE = -1


def are_shading(table: AttributeTable) -> Bools:
    """Return (strokes,): the marks of shading, and the holdouts under them."""
    return table.curve(SHADING) > 0


def are_attached(table: AttributeTable) -> Bools:
    """Return (strokes,): those of them that belong to an original, and have some outline after them."""
    is_mark = are_shading(table) & (table.pairs(ID)[:, ID_BLOCK] != 0)
    return is_mark & (np.arange(len(table)) < np.flatnonzero(~is_mark).max(initial=0))


def clear_shaded_fills(table: AttributeTable) -> AttributeTable:
    """For a table that is to be written. Its fill ids stay, so that Blender's tools keep holes with their shapes."""
    is_shaded = table.curve(SHADED_FILL) > 0
    if not is_shaded.any():
        return table
    opacity = table.curve(_OPACITY).astype(np.float32)
    return table.with_curves(**{SHADED_FILL: opacity * is_shaded, _OPACITY: opacity * ~is_shaded})


def restore_shaded_fills(table: AttributeTable) -> AttributeTable:
    """For a table as a drawing holds it. An opacity that the artist has given a fill since then is kept."""
    if SHADED_FILL not in table.curves:
        return table
    shown = table.curve(_OPACITY)
    return table.with_curves(**{_OPACITY: np.where(shown > 0, shown, table.curves[SHADED_FILL]).astype(np.float32)})


def gather_shading(table: AttributeTable) -> AttributeTable:
    """Put each mark back just under its outline. One that has lost its outline becomes the artist's own stroke."""
    is_mark = are_shading(table) & (table.pairs(ID)[:, ID_BLOCK] != 0)
    if not is_mark.any():
        return table
    outline = _find_outlines(table, is_mark)
    is_loose = outline == _NO_OUTLINE
    if is_loose.any():
        ties = {name: table.curves[name].copy() for name in (ID, LOOK, MARK, SHAPE) if name in table.curves}
        for values in ties.values():
            values[is_loose] = 0
        table = table.with_curves(**ties)
    return table.select(np.lexsort((~is_mark, np.where(is_loose, np.arange(len(table)), outline))))


def follow_moved_shading(obj: Object, table: AttributeTable) -> AttributeTable:
    """A fill with no line shows only as its shading. If that was moved as a whole, the unseen outline goes after it.

    The table's shading has been gathered.
    """
    if not (SHADED_FILL in table.curves and WRITTEN_AT in table.points):
        return table
    runs = table.runs
    position, written = table.points["position"].copy(), table.points[WRITTEN_AT]
    is_moved = runs.max((position != written).any(axis=1))
    is_mark = are_attached(table)
    is_left = (table.curves[SHADED_FILL] > 0) & ~is_moved & paints(obj, table).are_only_fills(table)
    outline = np.flatnonzero(~is_mark)[np.cumsum(~is_mark) - ~is_mark]
    is_ink = is_mark & (runs.max(table.point("radius")) > 0)
    fill_id = table.curve("fill_id")
    for row in np.setdiff1d(outline[is_ink & is_left[outline]], outline[is_ink & ~is_moved]):
        marks = runs.repeat(is_ink & (outline == row))
        before, now = written[marks].astype(float), position[marks].astype(float)
        placement = find_exact_placement(before, now, UNMOVED) if np.isfinite(now).all() else None
        if placement:
            is_hole = is_left & (fill_id == fill_id[row]) & (fill_id != 0)
            unseen = runs.repeat(((outline == row) & ~is_moved) | is_hole)
            position[unseen] = placement.move(written[unseen])
    return table.with_points(position=position)


def _find_outlines(table: AttributeTable, is_mark: Bools) -> Ints:
    """Return (strokes,): the row of each mark's outline, and for any other stroke its own.

    That is the next result of its original. Failing one it is the first, unless that has shading: these are copies.
    """
    block, index = table.pairs(ID).astype(np.int64).T
    original = (block << 32) + index
    order = np.argsort(original, kind="stable")
    original, is_mark = original[order], is_mark[order]
    rank = np.arange(len(order))
    following = np.minimum.accumulate(np.where(is_mark, rank[-1], rank)[::-1])[::-1]
    is_followed = ~is_mark[following] & (original[following] == original)
    first = np.searchsorted(original, original)
    found = np.where(is_followed, order[following], np.where(is_mark[first], _NO_OUTLINE, order[first]))
    return found[np.argsort(order)]
