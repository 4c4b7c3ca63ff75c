"""Stylizing Curve, Text and hair objects. They are hidden, untouched, and a stand-in shows the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Object

from ...arrays import Bools, Floats
from ...drawing.overdrawn.merging import merge_overdrawn
from ...geometry.planes import TOP
from ...preparation import make_usable
from ...recipe import Recipe
from ...scale import Scale, usual_radius
from ...strokes import FILLED, PAINT, Strokes
from ..data import stand_ins
from ..data.attribute_table import AttributeTable
from ..data.conversion import Space, to_strokes, to_table
from ..data.objects import delete, grease_pencil_of, kind_of, make_single_user
from ..data.records import read_record
from ..data.roles import GENERATED, layers_with, set_role
from ..data.splines import CURVE_TYPES, bevel_radius, has_bevel, is_filled, read_curves
from ..data.surfaces import Surfaces
from ..effects import draw_on, tubes
from ..journal import assign_item, discard_part
from ..originals.archive import Archive, Look
from ..originals.recorder import archive_lines, with_along, with_places
from ..originals.snapshots import Snapshot
from ..originals.tracking import track
from ..originals.unfilled import flag_unfilled
from ..schema import PATTERN, RECORD, RESULT, TUBE
from ..transaction import Transaction
from . import generated
from .company import Company
from .curve_results import ensure_result, show_as_curve, show_as_strokes
from .lines import WORD, LabelledLines

_EDITED = "edited since; Overwrite Edits replaces it"


def source_of(obj: Object) -> Object | None:
    """The curve object that this is, or is the result or the tube of."""
    if kind_of(obj) in (RESULT, TUBE):
        source = stand_ins.source_of(obj)
        return source and source_of(source)
    return obj if obj.type in CURVE_TYPES else None


def result_of(obj: Object) -> Object | None:
    """The result that this is, or is the tube of."""
    result = stand_ins.source_of(obj) if kind_of(obj) == TUBE else obj
    return result if kind_of(result) == RESULT else None


def curve_strokes(
    source: Object, table: AttributeTable, recipe: Recipe, space: Space | None = None
) -> tuple[Strokes, Recipe]:
    """In the world, with the width that the curve shows or a fitting one; and the recipe for its size."""
    space = space or Space.of(source)
    filled = (table.curve("cyclic") > 0) & is_filled(source)
    strokes = to_strokes(table, space, TOP, **{FILLED: filled})
    if source.type == "CURVES" and "radius" in table.points:
        return strokes, Scale.of(strokes).resolve_size(recipe)
    factor = _width_factors(source, strokes, space)
    shown_radius = bevel_radius(source) * space.scale
    strokes = strokes.with_values(radius=np.full(len(factor), shown_radius or np.nan))
    recipe = Scale.of(strokes).resolve_size(recipe)
    radius = shown_radius or usual_radius(recipe, recipe.size or 1.0)
    return strokes.with_values(radius=factor * radius), recipe


def _width_factors(source: Object, strokes: Strokes, space: Space) -> Floats:
    """Return (points,): factors on the line's radius."""
    if source.type == "CURVES":
        return np.ones(strokes.runs.total)
    factor = strokes.radius / space.scale
    if bevel_radius(source):
        return factor
    # Without a bevel the radii show nowhere, and Apply Scale multiplies them. Only their changes along a line count.
    largest = strokes.runs.repeat(strokes.runs.max(factor))
    return np.divide(factor, largest, out=np.ones(len(factor)), where=largest > 0)


def _is_edited(result: Object) -> bool:
    if result.type == "CURVE":
        return bool(generated.digest([read_curves(result)]) != read_record(result, "digest"))
    return generated.is_edited(result)


def _is_tracked_result(obj: Object) -> bool:
    """Format 1's results, and those that are curves themselves, don't say where on the curve their points belong."""
    return kind_of(obj) == RESULT and obj.type == "GREASEPENCIL" and bool(read_record(obj, "tracked", False))


def has_own_shape(obj: Object, force: bool, transaction: Transaction) -> bool:
    """Whether it is a result that can't follow its curve any more, and so is restyled like any drawing."""
    if not _is_tracked_result(obj):
        return False
    if source_of(obj) is None:
        return True
    if force or not _is_edited(obj):
        return False
    transaction.note(f"{obj.name} keeps the shape that you gave it. With Overwrite Edits it follows its curve")
    return True


def holds_edits(obj: Object, force: bool, transaction: Transaction) -> bool:
    """Whether it is a result with work on it that its curve can't take, and so is reverted like any drawing."""
    if not _is_tracked_result(obj):
        return False
    if source_of(obj) is None:
        return True
    if force or not _is_edited_or_painted(obj):
        return False
    transaction.note(f"{obj.name} stays a drawing, to keep your edits. With Overwrite Edits its curve comes back")
    return True


def _is_edited_or_painted(result: Object) -> bool:
    return _is_edited(result) or (result.type != "CURVE" and generated.is_painted(result))


def redraw(
    obj: Object,
    recipe: Recipe,
    transaction: Transaction,
    force: bool = False,
    as_curve: bool | None = None,
    then: Callable[[Object], object] | None = None,
    company: Company | None = None,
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
        showing = result or obj
        if as_curve is None:
            as_curve = result is not None and result.type == "CURVE"
        archive = Archive(None if as_curve else transaction)
        space = Space.of(stand_ins.placed_by(showing))
        redraw_in_company = partial((company or Company({})).redraw, obj)

        def draw(strokes: Strokes, sized: Recipe) -> Strokes:
            surfaces = Surfaces(sized, transaction)
            return surfaces.lay_down(redraw_in_company(surfaces.mark(strokes), sized))

        redrawn, filled = _plan_strokes(source, table, recipe, space, archive, draw)

        def show() -> None:
            shown = ensure_result(source, showing, as_curve)
            if as_curve:
                show_as_curve(source, shown, redrawn, recipe)
            else:
                show_as_strokes(source, shown, redrawn, recipe, filled)
            if showing not in (source, shown):
                draw_on.copy_draw_on(draw_on.animated_part(showing), shown)
                _remove(showing, heir=shown)
            if then:
                then(shown)

        transaction.changes.append(show)
        transaction.done["stroke"] += len(table)


def _plan_strokes(
    source: Object,
    table: AttributeTable,
    recipe: Recipe,
    space: Space,
    archive: Archive,
    draw: Callable[[Strokes, Recipe], Strokes],
) -> tuple[AttributeTable, Bools]:
    """With the source's material slots; and whether each is filled."""
    strokes, recipe = curve_strokes(source, table, recipe, space)
    slots = table.curve("material_index").clip(0, max(len(source.material_slots) - 1, 0))
    bundles = merge_overdrawn(make_usable(strokes).with_stroke_data(**{PAINT: slots}), recipe)
    labels = np.zeros((len(bundles.leader), 2), int)
    labels[:, WORD] = bundles.leader + 1
    lines = LabelledLines.of(bundles.lines, labels)
    # The plain line is stored as any drawing's is, for the day when the artist sculpts the result.
    plain = to_table(lines.strokes, space)
    plain = replace(plain, points={name: plain.points[name] for name in ("position", "radius")})
    plain = archive_lines(Snapshot.of(plain), Look(recipe, Scale.of(strokes).times(1 / space.scale)), archive)
    redrawn = draw(with_places(lines.strokes, plain), recipe)
    like = plain.with_curves(material_index=slots[bundles.leader], **{PATTERN: lines.strokes.pattern})
    results = with_along(lines.table_of(redrawn, space, like), redrawn, plain, recipe)
    return track(flag_unfilled(results, redrawn, lines.strokes), redrawn.source, plain), redrawn.stroke_data[FILLED]


def needs_ink(obj: Object) -> bool:
    """Whether it can draw itself only as Grease Pencil."""
    return obj.type in ("CURVE", "FONT") and not has_bevel(obj)


def revert(obj: Object, transaction: Transaction, force: bool = False) -> bool:
    """Returns whether it will be reverted."""
    result = result_of(obj)
    if result is None:
        return False
    if source_of(result) is None:
        transaction.skip("object", "its curve has been deleted")
    elif not force and _is_edited_or_painted(result):
        transaction.skip("object", _EDITED)
    else:
        transaction.changes.append(partial(_remove, result))
        transaction.done["object"] += 1
        return True
    return False


def _remove(stand_in: Object, heir: Object | None = None) -> None:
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
    if stand_in.type == "GREASEPENCIL" and _has_artists_layers(stand_in):
        _remove_own_layers(stand_in)
    else:
        delete(stand_in, heir)


def _has_artists_layers(result: Object) -> bool:
    data = grease_pencil_of(result)
    return len(data.layers) != len(layers_with(data, GENERATED))


def _remove_own_layers(result: Object) -> None:
    """What is left is an ordinary drawing."""
    make_single_user(result)
    data = grease_pencil_of(result)
    for layer in layers_with(data, GENERATED):
        set_role(data, layer, GENERATED, False)
        discard_part(layer, data.layers.remove)
    assign_item(result, RECORD, None)
