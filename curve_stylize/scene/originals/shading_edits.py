"""What the artist has done to a shape's shading, carried to the marks that replace it. Its outline never feels it."""

from dataclasses import replace

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.placement import UNMOVED, Placement, find_exact_placement, fit_affine, is_explained
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, are_finite, norm
from ..data.attribute_table import AttributeTable
from ..data.shading import are_attached, are_shading
from ..schema import LEARNED, OWN_LINE, REPLACES, SHADING, SHADING_GAP, SHAPE, TINT, WRITTEN_AT, WRITTEN_INK
from .beside import IS_ADDED, subdivide
from .provenance import Provenance
from .units import are_cut

_BARE = 1.1  # gaps; no place in whole shading lies so far from a mark, so one that does was erased
_RIM = 0.7  # gaps round such places, which gives the erased patch its size back
_SAME_PLACE = 1e-3  # gaps; a new point so near an old one is that point, drawn again
_MOSTLY = 0.5  # of the old points; if more are drawn again, the shading is the same, and is erased point for point
_SAME_INK = 1e-3  # relative, in width and opacity, and absolute in colour; a smaller change is rounding
_TORN = 2.0  # gaps; neighbouring marks whose moves differ by more were moved apart, and not sculpted together
_SLOT = "material_index"


def carry_shading_edits(before: Provenance, table: AttributeTable, units: Ints) -> tuple[AttributeTable, Ints]:
    """`table` holds new strokes for these `units` (strokes,) of the drawing as it was `before`. Returns both anew."""
    is_new_mark = _are_ink(table)
    if not is_new_mark.any() or WRITTEN_AT not in before.table.points:
        return table, units
    parts, places = [], []
    is_replaced = np.zeros(len(table), bool)
    for unit in np.intersect1d(units[is_new_mark], np.flatnonzero(_may_be_edited(before))):
        old = before.table.select(before.units.select(np.array([unit]))[1])
        rows = np.flatnonzero(is_new_mark & (units == unit))
        marks, origin = _carry(old, table.select(rows))
        parts.append(marks)
        places.append(rows[origin])
        is_replaced[rows] = True
    if not parts:
        return table, units
    place = np.concatenate([*places, np.flatnonzero(~is_replaced)])
    order = np.argsort(place, kind="stable")
    return AttributeTable.join([*parts, table.select(~is_replaced)]).select(order), units[place[order]]


def _are_ink(table: AttributeTable) -> Bools:
    """Return (strokes,): the marks of shading, without their holdouts."""
    if WRITTEN_INK not in table.points:
        return np.zeros(len(table), bool)
    return are_shading(table) & (table.runs.max(table.points[WRITTEN_INK][:, 0]) > 0)


def _may_be_edited(before: Provenance) -> Bools:
    """Return (units,), for those that have shading."""
    table = before.table
    runs = table.runs
    leading = before.units.repeat(before.leading)
    is_moved = (table.points["position"] != table.points[WRITTEN_AT]).any(axis=1)
    is_changed = runs.max(is_moved | (_read_ink_factors(table) != 1).any(axis=1)) | are_cut(table)
    is_changed |= (table.curve(REPLACES) != 0) | (table.curve(_SLOT) != table.curve(_SLOT)[leading])
    is_changed |= table.curve(SHADING) != before.units.repeat(before.leading - before.units.first)
    for name in table.points.keys() & {TINT, "vertex_color"}:
        is_changed |= _are_other_colours(table, name, leading)
    return before.any(is_changed & _are_ink(table) & are_attached(table))


def _read_ink_factors(table: AttributeTable) -> Floats:
    """Return (points, 2): on the radius and the opacity that we wrote."""
    written = table.points[WRITTEN_INK]
    factors = np.column_stack([table.point("radius"), table.point("opacity")]) / (written + TINY)
    return np.where((written > 0) & (np.abs(factors - 1) > _SAME_INK), factors, 1)


def _are_other_colours(table: AttributeTable, name: str, outline: Ints) -> Bools:
    """Return (strokes,): those with a colour that is no blend of those on their `outline` (strokes,)."""
    low, high = table.runs.min(table.points[name]), table.runs.max(table.points[name])
    return np.asarray(((low < low[outline] - _SAME_INK) | (high > high[outline] + _SAME_INK)).any(axis=1))


def _carry(unit: AttributeTable, new: AttributeTable) -> tuple[AttributeTable, Ints]:
    """Return the `new` marks of one shape with the edits of its old `unit`, and the row that each comes from."""
    is_mark = are_shading(unit)
    is_whole = unit.runs.min(are_finite(unit.points["position"]))
    outline, old = unit.select(~is_mark), unit.select(_are_ink(unit) & is_whole)
    origin: Ints = np.arange(len(new))
    if not (len(old) and is_whole[~is_mark].all()):
        return new, origin
    written, now = (outline.points[name].astype(float) for name in (WRITTEN_AT, "position"))
    placement = find_exact_placement(written, now, UNMOVED)
    is_reshaped = placement is None or not is_explained(placement, written, now).all()
    placement = placement or fit_affine(written, now, UNMOVED)
    # A brush that reshaped the outline took the marks along, and the new ones fill the new shape already.
    rest = old.points["position"] if is_reshaped else placement.move(old.points[WRITTEN_AT].astype(float))

    at_rest = old.with_points(position=rest)
    shift = old.points["position"] - rest
    gap = float(old.curve(SHADING_GAP).max()) * placement.scale

    if is_mark.sum() < old.curve(SHADING).max() or are_cut(old).any():
        new, origin = _erase(new, at_rest, gap)
    if not len(new):
        return new, origin
    nearest = _find_nearest(new, at_rest, shift, gap)
    new, whole = _cut(new, starts=_find_tears(new, old.runs.run_index[nearest], shift[nearest], gap))
    origin = origin[whole]
    points = _carry_ink(old, new, nearest, outline, placement)
    points["position"] = new.points["position"] + shift[nearest].astype(np.float32)
    for name in unit.points.keys() & {TINT, "vertex_color"}:
        if _are_other_colours(unit, name, np.full(len(unit), np.argmin(is_mark)))[_are_ink(unit)].any():
            points[name] = old.points[name][nearest]
    like = old.runs.run_index[nearest[(new.runs.first + new.runs.last) // 2]]
    return new.with_points(**points).with_curves(**_carry_materials(old.select(like), new, outline)), origin


def _find_nearest(new: AttributeTable, old: AttributeTable, shift: Floats, gap: float) -> Ints:
    """Return (new points,): the `old` point whose edits each takes. Those lie as before their `shift` (points, 3).

    Where there was no shading, as under a shape that has gone since, no point follows a mark that was moved away.
    """
    from scipy.spatial import KDTree

    position, rest = new.points["position"], old.points["position"]
    nearest = np.asarray(KDTree(rest).query(position)[1])
    has_left = old.runs.repeat(old.runs.min(norm(shift)) > _TORN * gap)
    if has_left.any() and not has_left.all():
        is_astray = has_left[nearest] & _are_bare(position, old, gap)
        stayed = np.flatnonzero(~has_left)
        nearest[is_astray] = stayed[KDTree(rest[stayed]).query(position[is_astray])[1]]
    return nearest


def _are_bare(position: Floats, marks: AttributeTable, gap: float) -> Bools:
    """Return (points,): the places (points, 3) that the marks don't shade."""
    from scipy.spatial import KDTree

    return np.asarray(KDTree(subdivide(marks, gap / 2).points["position"]).query(position)[0] > _BARE * gap)


def _find_tears(new: AttributeTable, followed: Ints, shift: Floats, gap: float) -> Bools:
    """Return (points,): where a new mark passes from one `followed` old mark to another that was moved elsewhere."""
    position = new.points["position"]
    step = norm(position - np.roll(position, 1, axis=0))
    is_stretched = norm(shift - np.roll(shift, 1, axis=0)) > step + _TORN * gap
    return np.asarray(is_stretched & (followed != np.roll(followed, 1)))


def _carry_ink(
    old: AttributeTable, new: AttributeTable, nearest: Ints, outline: AttributeTable, placement: Placement
) -> dict[str, Array]:
    """Widths that have grown with the whole shape, as by Apply Scale, are no edit."""
    factors = _read_ink_factors(old)[nearest]
    if np.isclose(np.median(_read_ink_factors(outline)[:, 0]), placement.scale, rtol=_SAME_INK):
        factors[:, 0] /= placement.scale
    names = ("radius", "opacity")
    return {name: (new.point(name) * factor).astype(np.float32) for name, factor in zip(names, factors.T, strict=True)}


def _carry_materials(like: AttributeTable, new: AttributeTable, outline: AttributeTable) -> dict[str, Array]:
    """`like` has the old mark that is nearest to each new one."""
    is_other = (like.curve(LEARNED) == OWN_LINE) & (like.curve(_SLOT) != outline.curve(_SLOT)[0])
    is_chosen = is_other | (like.curve(REPLACES) != 0)
    if not is_chosen.any():
        return {}
    return {name: np.where(is_chosen, like.curve(name), new.curve(name)).astype(np.int32) for name in (_SLOT, REPLACES)}


def _erase(new: AttributeTable, old: AttributeTable, gap: float) -> tuple[AttributeTable, Ints]:
    """Return what is left of the `new` marks where `old` ones are left, and the row of each piece."""
    from scipy.spatial import KDTree

    distance, _ = KDTree(old.points["position"]).query(new.points["position"])
    stays = np.asarray(distance) < _SAME_PLACE * gap
    if stays.sum() < _MOSTLY * old.runs.total:
        new = subdivide(new, gap / 2).drop([IS_ADDED])
        position = new.points["position"]
        is_bare = _are_bare(position, old, gap)
        stays = np.asarray(KDTree(position[is_bare]).query(position)[0] > _RIM * gap)
        new = new.with_curves(**{SHAPE: np.column_stack([new.runs.counts, new.curve("cyclic")])})
    return _cut(new, starts=~np.roll(stays, 1), stays=stays)


def _cut(new: AttributeTable, starts: Bools, stays: Bools | None = None) -> tuple[AttributeTable, Ints]:
    """Return the points that stay, as pieces that begin at the `starts` (points,), and the row of each piece."""
    stays = np.ones(new.runs.total, bool) if stays is None else stays
    starts = stays & (starts | (new.runs.index_in_run == 0))
    runs = Runs(np.append(np.flatnonzero(starts[stays]), stays.sum()))
    origin = new.runs.run_index[starts]
    pieces = replace(
        new,
        runs=runs,
        points={name: values[stays] for name, values in new.points.items()},
        curves={name: values[origin] for name, values in new.curves.items()},
    )
    return pieces.with_curves(cyclic=pieces.curves["cyclic"] & ~are_cut(pieces)), origin
