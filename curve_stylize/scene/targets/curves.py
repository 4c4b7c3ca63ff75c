"""Stylizing Curve, Text and hair objects. They are hidden, untouched, and a child object shows the result."""

from functools import partial

import numpy as np

from ...arrays import Bools
from ...geometry.planes import TOP
from ...pipeline import Scale, apply, usual_radius
from ...recipe import Recipe
from ...strokes import FILLED, Strokes
from ..compat import Blender, blend, grease_pencils
from ..data.conversion import Space, to_strokes, to_table
from ..data.drawings import GENERATED, layers_with
from ..data.fills import with_fills
from ..data.materials import INK, Colour, new_material
from ..data.objects import bring_back, child_of_kind, delete, hide_behind, kind_of, new_child
from ..data.records import record, recorded, store_recipe
from ..data.splines import CURVE_TYPES, RESULT, bevel_radius, is_filled, read_curves, write_splines
from ..data.tables import Table
from ..effects.draw_on import remove_draw_on
from ..effects.upkeep import refresh
from ..schema import RECORD
from ..transaction import Transaction
from . import generated


def source_of(obj: Blender) -> Blender | None:
    """The curve object that this is, or is the result of."""
    source = obj.parent if kind_of(obj) == RESULT else obj
    return source if source is not None and source.type in CURVE_TYPES else None


def result_of(obj: Blender) -> Blender | None:
    return obj if kind_of(obj) == RESULT else child_of_kind(obj, RESULT)


def curve_strokes(source: Blender, table: Table, recipe: Recipe) -> tuple[Strokes, Recipe]:
    """In the world, with the width that the curve shows or a fitting one; and the recipe for its size."""
    space, closed = Space.of(source), table.curve("cyclic") > 0
    strokes = to_strokes(table, space, TOP, **{FILLED: closed & is_filled(source)})
    if source.type == "CURVES" and "radius" in table.points:
        return strokes, Scale.of(strokes).suited(recipe)
    factor = np.ones(strokes.runs.total) if source.type == "CURVES" else strokes.radius / space.scale
    strokes = strokes.with_values(radius=np.full(len(factor), bevel_radius(source) * space.scale or np.nan))
    recipe = Scale.of(strokes).suited(recipe)
    usual = bevel_radius(source) * space.scale or usual_radius(recipe, recipe.size or 1.0)
    return strokes.with_values(radius=factor * usual), recipe


def _is_edited(result: Blender) -> bool:
    if result.type == "CURVE":
        return bool(generated.digest([read_curves(result)]) != recorded(result, "digest"))
    return generated.is_edited(result)


def redraw(
    obj: Blender, recipe: Recipe, transaction: Transaction, force: bool = False, as_curve: bool | None = None
) -> None:
    source, result = source_of(obj), result_of(obj)
    if source is None:
        transaction.skip("object", "its curve has been deleted")
    elif result is not None and not force and _is_edited(result):
        transaction.skip("object", "edited since; Overwrite Edits replaces it")
    elif not len(table := read_curves(source)):
        transaction.skip("object", "empty")
    else:
        redrawn = apply(*curve_strokes(source, table, recipe))
        like = Table(table.runs, {}, {"material_index": table.curve("material_index")}, {})
        as_curve = (result is not None and result.type == "CURVE") if as_curve is None else as_curve
        show = _show_as_curve if as_curve else partial(_show, filled=redrawn.stroke_data[FILLED])
        transaction.changes.append(partial(show, source, result, to_table(redrawn, Space.of(source), like), recipe))
        transaction.done["stroke"] += len(table)


def _result(source: Blender, result: Blender | None, kind: str) -> tuple[Blender, bool]:
    """The result object, and whether it is new."""
    if result is not None and result.type == kind:
        return result, False
    if result is not None:
        _remove(source, result)
    name = f"{source.name} Stylized"
    result = new_child(
        source, name, blend().curves.new(name, "CURVE") if kind == "CURVE" else grease_pencils().new(name), RESULT
    )
    hide_behind(source, result)
    return result, True


def _show(source: Blender, result: Blender | None, table: Table, recipe: Recipe, filled: Bools) -> None:
    result, new = _result(source, result, "GREASEPENCIL")
    if new:
        result.use_grease_pencil_lights = False
        for material in [slot.material for slot in source.material_slots] or [None]:
            colour = _colour(material)
            result.data.materials.append(
                new_material(
                    f"{material.name} Ink" if material else "Ink", colour, colour if is_filled(source) else None
                )
            )
    index = table.curve("material_index").clip(0, max(len(source.material_slots) - 1, 0))
    table = table.with_curves(material_index=index)
    if is_filled(source):
        table = with_fills(table, filled * (index + 1), np.ones(len(table), bool))
    generated.fill(result, table, recipe, overwrite=True)


def _colour(material: Blender | None) -> Colour:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    shader = next((node for node in nodes if node.type in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION")), None)
    shown = tuple(material.diffuse_color) if material else INK
    shaded = tuple(shader.inputs[0].default_value) if shader and not shader.inputs[0].is_linked else shown
    return shown if np.allclose(shaded[:3], 0.8) else shaded  # whichever of the two has been set


def _show_as_curve(source: Blender, result: Blender | None, table: Table, recipe: Recipe) -> None:
    result, new = _result(source, result, "CURVE")
    curve, depth = result.data, bevel_radius(source) or float(np.mean(table.points["radius"])) or 1.0
    if new:
        curve.dimensions, curve.use_fill_caps = "3D", True
        for slot in source.material_slots:
            curve.materials.append(slot.material)
        if source.type != "CURVES":
            for name in ("bevel_mode", "bevel_object", "bevel_resolution", "extrude"):
                setattr(curve, name, getattr(source.data, name))
    curve.bevel_depth = depth
    write_splines(curve, table.with_points(radius=table.points["radius"] / np.float32(depth)))
    record(result, digest=generated.digest([read_curves(result)]))
    store_recipe(result, recipe)
    refresh(result)


def revert(obj: Blender, transaction: Transaction, force: bool = False) -> None:
    source, result = source_of(obj), result_of(obj)
    if result is None:
        return
    if source is None:
        transaction.skip("object", "its curve has been deleted")
    elif not force and _is_edited(result):
        transaction.skip("object", "edited since; Overwrite Edits replaces it")
    else:
        transaction.changes.append(partial(_remove, source, result))
        transaction.done["object"] += 1


def _remove(source: Blender, result: Blender) -> None:
    remove_draw_on(result)
    bring_back(source, result)
    own = layers_with(result.data, GENERATED) if result.type == "GREASEPENCIL" else []
    if result.type == "CURVE" or len(result.data.layers) == len(own):
        delete(result)
    else:  # the artist has added layers
        for layer in own:
            result.data.layers.remove(layer)
        del result[RECORD]
