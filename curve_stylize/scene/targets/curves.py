"""Stylizing Curve, Text and hair objects. They are hidden, untouched, and a stand-in shows the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.planes import TOP
from ...pipeline import apply
from ...preparation import make_usable
from ...recipe import Recipe
from ...scale import Scale, usual_radius
from ...strokes import FILLED, Strokes
from ..compat import Blender, blend, grease_pencils
from ..data import stand_ins
from ..data.conversion import Space, to_strokes, to_table
from ..data.fills import with_fills
from ..data.inks import follow_materials
from ..data.objects import delete, kind_of, make_single_user, replace_data
from ..data.records import read_record, record, store_recipe
from ..data.roles import GENERATED, layers_with, set_role
from ..data.splines import CURVE_TYPES, bevel_radius, has_bevel, is_filled, read_curves, write_splines
from ..data.tables import AttributeTable
from ..effects import draw_on, tubes
from ..effects.upkeep import refresh
from ..journal import assign_item, discard_part, note_created
from ..originals import links
from ..originals.archive import Archive, Look
from ..originals.recorder import archived_lines, with_along, with_places
from ..originals.tracking import track
from ..schema import LINE, PATTERN, RECORD, RESULT, TUBE
from ..transaction import Transaction
from . import generated
from .lines import Lines

_EDITED = "edited since; Overwrite Edits replaces it"
_BEVEL = ("bevel_mode", "bevel_object", "bevel_resolution", "extrude")


def source_of(obj: Blender) -> Blender | None:
    """The curve object that this is, or is the result or the tube of."""
    if kind_of(obj) in (RESULT, TUBE):
        source = stand_ins.source_of(obj)
        return source and source_of(source)
    return obj if obj.type in CURVE_TYPES else None


def result_of(obj: Blender) -> Blender | None:
    """The result that this is, or is the tube of."""
    result = stand_ins.source_of(obj) if kind_of(obj) == TUBE else obj
    return result if kind_of(result) == RESULT else None


def curve_strokes(
    source: Blender, table: AttributeTable, recipe: Recipe, space: Space | None = None
) -> tuple[Strokes, Recipe]:
    """In the world, with the width that the curve shows or a fitting one; and the recipe for its size."""
    space = space or Space.of(source)
    strokes = to_strokes(table, space, TOP, **{FILLED: (table.curve("cyclic") > 0) & is_filled(source)})
    if source.type == "CURVES" and "radius" in table.points:
        return strokes, Scale.of(strokes).resolve_size(recipe)
    factor = _width_factors(source, strokes, space)
    shown_radius = bevel_radius(source) * space.scale
    strokes = strokes.with_values(radius=np.full(len(factor), shown_radius or np.nan))
    recipe = Scale.of(strokes).resolve_size(recipe)
    return strokes.with_values(radius=factor * (shown_radius or usual_radius(recipe, recipe.size or 1.0))), recipe


def _width_factors(source: Blender, strokes: Strokes, space: Space) -> Floats:
    if source.type == "CURVES":
        return np.ones(strokes.runs.total)
    factor = strokes.radius / space.scale
    if bevel_radius(source):
        return factor
    # Without a bevel the radii show nowhere, and Apply Scale multiplies them. Only their changes along a line count.
    largest = strokes.runs.repeat(strokes.runs.max(factor))
    return np.divide(factor, largest, out=np.ones(len(factor)), where=largest > 0)


def _is_edited(result: Blender) -> bool:
    if result.type == "CURVE":
        return bool(generated.digest([read_curves(result)]) != read_record(result, "digest"))
    return generated.is_edited(result)


def _can_flow_back(obj: Blender, force: bool) -> bool:
    """Format 1's results, and those that are curves themselves, don't say where on the curve their points belong."""
    return kind_of(obj) == RESULT and obj.type == "GREASEPENCIL" and read_record(obj, "tracked", False) and not force


def has_own_shape(obj: Blender, force: bool, transaction: Transaction) -> bool:
    """Whether it is a result that can't follow its curve any more, and so is restyled like any drawing."""
    if _can_flow_back(obj, force and source_of(obj) is not None) and (source_of(obj) is None or _is_edited(obj)):
        if source_of(obj):
            transaction.note(f"{obj.name} keeps the shape that you gave it. With Overwrite Edits it follows its curve")
        return True
    return False


def holds_edits(obj: Blender, force: bool, transaction: Transaction) -> bool:
    """Whether it is a result with work on it that its curve can't take, and so is reverted like any drawing."""
    if source_of(obj) is None:
        return _can_flow_back(obj, force=False)
    if _can_flow_back(obj, force) and (_is_edited(obj) or generated.is_painted(obj)):
        transaction.note(f"{obj.name} stays a drawing, to keep your edits. With Overwrite Edits its curve comes back")
        return True
    return False


def redraw(
    obj: Blender,
    recipe: Recipe,
    transaction: Transaction,
    force: bool = False,
    as_curve: bool | None = None,
    then: Callable[[Blender], object] | None = None,
) -> None:
    """For a curve, or the stand-in that it has. `then` is given the result, in the commit."""
    source = source_of(obj)
    result = result_of(obj)
    if source is None:
        transaction.skip("object", "its curve has been deleted")
    elif result is not None and not force and _is_edited(result):
        transaction.skip("object", _EDITED)
    elif not len(table := read_curves(source)):
        transaction.skip("object", "empty")
    else:
        present = result or obj
        if as_curve is None:
            as_curve = result is not None and result.type == "CURVE"
        archive = Archive(None if as_curve else transaction)
        redrawn, filled = _plan_strokes(source, table, recipe, Space.of(stand_ins.placed_by(present)), archive)

        def show() -> None:
            shown = _ensure_result(source, present, "CURVE" if as_curve else "GREASEPENCIL")
            if as_curve:
                _show_as_curve(source, shown, redrawn, recipe)
            else:
                _show_as_strokes(source, shown, redrawn, recipe, filled)
            if present not in (source, shown):
                draw_on.copy_draw_on(draw_on.animated_part(present), shown)
                _remove(present, heir=shown)
            if then:
                then(shown)

        transaction.changes.append(show)
        transaction.done["stroke"] += len(table)


def _plan_strokes(
    source: Blender, table: AttributeTable, recipe: Recipe, space: Space, archive: Archive
) -> tuple[AttributeTable, Bools]:
    """With the source's material slots; and whether each is filled."""
    strokes, recipe = curve_strokes(source, table, recipe, space)
    lines = Lines.of(strokes, np.column_stack([np.arange(len(table)) + 1, np.zeros(len(table), int)]))
    # The plain line is stored as any drawing's is, for the day when the artist sculpts the result.
    plain = to_table(make_usable(lines.strokes), space).dropping(["delta_time"])
    plain = replace(plain, points={name: plain.points[name] for name in ("position", "radius")})
    plain = archived_lines(plain, Look(recipe, Scale.of(strokes).times(1 / space.scale)), archive)
    redrawn = apply(with_places(make_usable(lines.strokes), plain), recipe)
    slots = table.curve("material_index").clip(0, max(len(source.material_slots) - 1, 0))
    like = plain.with_curves(material_index=slots, **{PATTERN: strokes.pattern})
    results = with_along(lines.table_of(redrawn, space, like), redrawn, plain, recipe)
    return track(results, redrawn.source, plain), redrawn.stroke_data[FILLED]


def _ensure_result(source: Blender, present: Blender, kind: str) -> Blender:
    """`present` is what shows now: the source, its tube or its result."""
    if kind_of(present) == RESULT and present.type == kind:
        stand_ins.settle(present)
        return present
    name = f"{source.name} Stylized"
    data = blend().curves.new(name, "CURVE") if kind == "CURVE" else grease_pencils().new(name)
    result = stand_ins.new_stand_in(source, name, data, RESULT)
    if present == source:
        stand_ins.hide_behind(source, result)
    else:
        stand_ins.succeed(present, result)
    if kind == "CURVE":
        data.dimensions = "3D"
        data.use_fill_caps = True
        for setting in () if source.type == "CURVES" else _BEVEL:
            setattr(data, setting, getattr(source.data, setting))
    else:
        result.use_grease_pencil_lights = False
    return result


def _show_as_strokes(source: Blender, result: Blender, table: AttributeTable, recipe: Recipe, filled: Bools) -> None:
    make_single_user(result)
    slots = table.curves["material_index"]
    table = table.with_curves(material_index=follow_materials(source, result, is_filled(source))[slots])
    if is_filled(source):
        table = with_fills(table, np.where(filled, slots + 1, 0), np.ones(len(table), bool))
        labels = table.curves[LINE].copy()
        labels[table.runs.max(table.points["radius"]) == 0, 1] = -1  # one that only cuts holes is a line of its own
        table = table.with_curves(**{LINE: labels})
    generated.fill(result, table, recipe, overwrite=True, tracked=True)
    links.link(result.data, links.keys_in_table(table))


def _show_as_curve(source: Blender, result: Blender, table: AttributeTable, recipe: Recipe) -> None:
    lines = table.curves[LINE][:, 0]
    given = table.curves["material_index"]
    table = table.with_curves(material_index=_chosen_slots(result, lines, given))
    curve = note_created(result.data.copy())
    _follow_slots(source, result, curve)
    curve.bevel_depth = bevel_radius(source) or float(np.mean(table.points["radius"])) or 1.0
    write_splines(curve, table.with_points(radius=table.points["radius"] / np.float32(curve.bevel_depth)))
    replace_data(result, curve)
    record(result, digest=generated.digest([read_curves(result)]), lines=lines.tolist(), given_slots=given.tolist())
    store_recipe(result, recipe)
    refresh(result)


def _chosen_slots(result: Blender, lines: Ints, given: Ints) -> Ints:
    """Where the artist gave a line's splines another slot, that one."""
    before = zip(
        read_record(result, "lines", ()), read_record(result, "given_slots", ()), result.data.splines, strict=False
    )
    chosen = {line: spline.material_index for line, slot, spline in before if spline.material_index != slot}
    return np.array([chosen.get(line, slot) for line, slot in zip(lines.tolist(), given.tolist(), strict=True)])


def _follow_slots(source: Blender, result: Blender, curve: Blender) -> None:
    """Give the result's new data the source's materials, except where the artist has put another."""
    given = dict(read_record(result, "given_materials", {}))
    for index, slot in enumerate(source.material_slots):
        if index >= len(curve.materials):
            curve.materials.append(slot.material)
        elif curve.materials[index] == given.get(str(index)):
            curve.materials[index] = slot.material
    materials = {str(index): slot.material for index, slot in enumerate(source.material_slots) if slot.material}
    record(result, given_materials=materials or None)


def needs_ink(obj: Blender) -> bool:
    """Whether it can draw itself only as Grease Pencil."""
    return obj.type in ("CURVE", "FONT") and not has_bevel(obj)


def revert(obj: Blender, transaction: Transaction, force: bool = False) -> bool:
    """Returns whether it will be reverted."""
    result = result_of(obj)
    if result is None:
        return False
    if source_of(result) is None:
        transaction.skip("object", "its curve has been deleted")
    elif not force and (_is_edited(result) or (result.type != "CURVE" and generated.is_painted(result))):
        transaction.skip("object", _EDITED)
    else:
        transaction.changes.append(partial(_remove, result))
        transaction.done["object"] += 1
        return True
    return False


def _remove(stand_in: Blender, heir: Blender | None = None) -> None:
    """A result or a tube. Its source comes back, unless an `heir` has taken over."""
    for tube in stand_ins.stand_ins_of(stand_in, TUBE) if stand_in.type == "CURVE" else ():
        draw_on.remove_draw_on(tube)
        shown = tubes.remove_tube(tube, heir)
        if shown not in (stand_in, heir):  # a duplicate of the tube has left a copy of the result
            _remove(shown)
    draw_on.remove_draw_on(stand_in)
    if kind_of(stand_in) == TUBE:
        tubes.remove_tube(stand_in, heir)
        return
    heir = heir or stand_ins.bring_back(stand_in)
    if stand_in.type == "CURVE" or len(stand_in.data.layers) == len(layers_with(stand_in.data, GENERATED)):
        delete(stand_in, heir)
        return
    make_single_user(stand_in)  # the artist has added layers, and those stay
    for layer in layers_with(stand_in.data, GENERATED):
        set_role(stand_in.data, layer, GENERATED, False)
        discard_part(layer, stand_in.data.layers.remove)
    assign_item(stand_in, RECORD, None)
