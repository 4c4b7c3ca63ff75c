"""The object that shows a stylized curve: making it, and writing strokes into it as Grease Pencil or as splines."""

import numpy as np
from bpy.types import Curve, Material, Object

from ...arrays import Ints
from ...colouring import number_colourings
from ...recipe import Recipe
from ..compat import blend, grease_pencils
from ..data import stand_ins
from ..data.attribute_table import AttributeTable
from ..data.fills import with_fills
from ..data.inks import ensure_surface, follow_materials
from ..data.layering import lift_into_place
from ..data.objects import curve_of, grease_pencil_of, kind_of, make_single_user, replace_data
from ..data.records import read_record, record, store_recipe
from ..data.splines import bevel_radius, is_filled, read_curves, write_splines
from ..effects.upkeep import refresh
from ..journal import discard_if_unused, note_created
from ..originals import links
from ..schema import ASKED_COLOURING, COLOURING_KEY, LINE, RESULT
from . import generated
from .curve_plans import SHARED_SCALE, CurvePlan
from .lines import PART, WORD

_BEVEL = ("bevel_mode", "bevel_object", "bevel_resolution", "extrude")
_HOLE_PART = -1  # the label of a stroke with no width, which only cuts holes, and so is a line of its own


def ensure_result(source: Object, showing: Object, as_curve: bool) -> Object:
    """`showing` is what shows now: the source, its tube or its result. It is kept if it is a result of that type."""
    if kind_of(showing) == RESULT and showing.type == ("CURVE" if as_curve else "GREASEPENCIL"):
        stand_ins.settle(showing)
        lift_into_place(showing, source)
        return showing
    name = f"{source.name} Stylized"
    data = blend().curves.new(name, "CURVE") if as_curve else grease_pencils().new(name)
    result = stand_ins.new_stand_in(source, name, data, RESULT)
    if showing == source:
        stand_ins.hide_behind(source, result)
    else:
        stand_ins.succeed(showing, result)
    lift_into_place(result, source)
    if as_curve:
        _set_up_bevel(curve_of(result), source)
    else:
        result.use_grease_pencil_lights = False
    return result


def _set_up_bevel(curve: Curve, source: Object) -> None:
    curve.dimensions = "3D"
    curve.use_fill_caps = True
    if source.type != "CURVES":  # hair has no bevel to copy
        for setting in _BEVEL:
            setattr(curve, setting, getattr(source.data, setting))


def show_as_strokes(
    source: Object, result: Object, plan: CurvePlan, recipe: Recipe, materials: list[Material | None]
) -> None:
    make_single_user(result)
    slots = plan.table.curves["material_index"]
    has_fills = is_filled(source) or bool(plan.filled.any())
    ink_slots = follow_materials(source, result, has_fills, materials, shares=plan.shared_scale is not None)
    table = plan.table.with_curves(material_index=ink_slots[slots])
    if has_fills:
        table = with_fills(table, np.where(plan.filled, slots + 1, 0), np.ones(len(table), bool))
        labels = table.curves[LINE].copy()
        has_no_width = table.runs.max(table.points["radius"]) == 0
        labels[has_no_width, PART] = _HOLE_PART
        table = table.with_curves(**{LINE: labels})
    generated.fill(
        result, table, recipe, overwrite=True, tracked=True, size=plan.size, **{SHARED_SCALE: plan.shared_scale}
    )
    links.link(grease_pencil_of(result), links.tags_in_table(table))


def show_as_curve(
    source: Object, result: Object, plan: CurvePlan, recipe: Recipe, materials: list[Material | None]
) -> None:
    table = plan.table
    lines = table.curves[LINE][:, WORD]
    given, materials = _add_learned_colours(table, materials if any(materials) or source.material_slots else [])
    table = table.with_curves(material_index=_chosen_slots(result, lines, given))
    curve = note_created(curve_of(result).copy())
    _follow_slots(materials, result, curve)
    curve.bevel_depth = bevel_radius(source) or float(np.mean(table.points["radius"])) or 1.0
    relative_radius = table.points["radius"] / np.float32(curve.bevel_depth)
    write_splines(curve, table.with_points(radius=relative_radius))
    learned = [material for material in curve_of(result).materials if material and material.get(COLOURING_KEY)]
    replace_data(result, curve)
    for material in learned:
        discard_if_unused(material)
    record(result, digest=generated.digest([read_curves(result)]), lines=lines.tolist(), given_slots=given.tolist())
    record(result, size=plan.size, **{SHARED_SCALE: plan.shared_scale})
    store_recipe(result, recipe)
    refresh(result)


def _add_learned_colours(table: AttributeTable, materials: list[Material | None]) -> tuple[Ints, list[Material | None]]:
    """Return (splines,) slots, and the materials of all slots: the source's, and then any that a border asks for."""
    slots = table.curves["material_index"]
    colourings, index = number_colourings(table.curve(ASKED_COLOURING))
    if not any(colourings):
        return slots, materials
    surfaces = [ensure_surface(colouring) if colouring else None for colouring in colourings]
    materials = [*(materials or [None]), *dict.fromkeys(filter(None, surfaces))]
    learned = np.array([materials.index(surface) if surface else -1 for surface in surfaces])[index]
    return np.where(learned < 0, slots, learned), materials


def _chosen_slots(result: Object, lines: Ints, given: Ints) -> Ints:
    """Return (splines,): the `given` slots, except where the artist gave a line's splines another."""
    old_lines = read_record(result, "lines", ())
    old_slots = read_record(result, "given_slots", ())
    before = zip(old_lines, old_slots, curve_of(result).splines, strict=False)
    chosen = {line: spline.material_index for line, slot, spline in before if spline.material_index != slot}
    return np.array([chosen.get(line, slot) for line, slot in zip(lines.tolist(), given.tolist(), strict=True)])


def _follow_slots(materials: list[Material | None], result: Object, curve: Curve) -> None:
    """Give the result's new data the source's materials, except where the artist has put another."""
    given = dict(read_record(result, "given_materials", {}))
    for index, material in enumerate(materials):
        if index >= len(curve.materials):
            curve.materials.append(material)
        elif curve.materials[index] == given.get(str(index)):
            curve.materials[index] = material
    while len(curve.materials) > len(materials) and (last := curve.materials[-1]) and last.get(COLOURING_KEY):
        curve.materials.pop()
    now_given = {str(index): material for index, material in enumerate(materials) if material}
    record(result, given_materials=now_given or None)
