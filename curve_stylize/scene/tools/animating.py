"""Animate, Boil and Flip, and their removals, for any kind of object. Each object keeps its own settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from itertools import chain
from typing import Any

from bpy.types import Object

from ...animation.boil import Boil
from ...recipe import Recipe
from ...settings.groups import DrawOn
from ..data.drawings import Scope, drawings_in_scope
from ..data.keyframes import fcurves
from ..data.objects import curve_of, kind_of, linked_duplicates, make_single_user, why_unwritable
from ..data.records import forget, read_record, record
from ..data.relations import collections_of
from ..data.splines import read_curves
from ..data.stand_ins import sources_of
from ..data.tables import read_table, write_column
from ..effects import boiling, draw_on, logos, solids, tubes
from ..effects.draw_on import Extras
from ..effects.painted_fills import has_only_guides
from ..effects.upkeep import draw_on_of, refresh
from ..schema import FLIP, TUBE
from ..targets import curves
from ..transaction import Transaction
from .stylizing import in_order_of_removal, shown_by, subjects

Values = Mapping[str, Any]
"""Settings of a `DrawOn` and of its `Extras`, by name."""
_EXTRAS = [entry.name for entry in fields(Extras)]
_NO_OBJECT = ""  # a record can't hold None


@dataclass(frozen=True)
class DrawOnRequest:
    """What Animate is asked to do."""

    usual: Values
    """For objects that have no draw-on yet"""
    given: Values = field(default_factory=dict)
    """For all, in place of their own"""

    def values_for(self, obj: Object | None) -> dict[str, Any]:
        return {**self.usual, **(own_values(obj) or {}), **self.given}


def find_animated(objects: Iterable[Object]) -> list[Object]:
    """Of what shows these objects, those with draw-on settings of their own."""
    return [shown for obj in objects for shown in shown_by(obj) if read_record(shown, "draw_on")]


def own_settings(obj: Object | None) -> dict[str, Any] | None:
    """Those of its draw-on, with the changes that wait for the next Animate."""
    if not (settings := read_record(obj, "draw_on")):
        return None
    changes = dict(read_record(obj, "draw_on_changes", {}))
    changes = {name: None if value == _NO_OBJECT else value for name, value in changes.items()}
    return {**DrawOn(**settings).values(), **changes}


def own_values(obj: Object | None) -> dict[str, Any] | None:
    """The same with its pen, which takes longer to find."""
    settings = own_settings(obj)
    if obj is None or settings is None:
        return None
    return vars(draw_on.extras_of(obj)) | settings


def note_change(objects: Iterable[Object], name: str, value: Any) -> None:
    """Keep a change in the panel for the next Animate of those objects that have a draw-on."""
    for obj in find_animated(objects):
        if not why_unwritable(obj):
            changes = dict(read_record(obj, "draw_on_changes", {}))
            changes[name] = _NO_OBJECT if value is None else value
            record(obj, draw_on_changes=changes)


def _to_settings(values: Values) -> tuple[DrawOn, Extras]:
    settings = DrawOn(**{name: value for name, value in values.items() if name not in _EXTRAS})
    use_pen = bool(values.get("use_pen"))
    pen = values.get("pen") if use_pen else None
    return settings, Extras(use_pen, pen, values.get("centre"))


def animate(objects: Iterable[Object], request: DrawOnRequest, transaction: Transaction) -> None:
    chosen = subjects(objects, transaction)
    wanted = {obj: _to_settings(request.values_for(obj)) for obj in chosen}
    for pieces in logos.find_logos(chosen):  # one piece stands for its whole logo
        shared = {**(own_settings(next(piece for piece in pieces if piece in chosen)) or {}), **request.given}
        wanted |= {piece: _to_settings(request.values_for(piece) | shared) for piece in pieces}
    transaction.changes.append(partial(logos.share_keys, list(wanted)))
    helpers = {helper for _, extras in wanted.values() for helper in (extras.pen, extras.centre)}
    painted = {obj: solid for obj in wanted if obj not in helpers and (solid := _find_solid(obj))}
    guides = next(filter(has_only_guides, wanted), None) if painted else None
    plans = {}
    for obj, (settings, extras) in wanted.items():
        if obj in helpers:
            transaction.skip("object", "it is the pen, or the draw-on's From object")
        elif obj == guides:
            transaction.note(f"The pen follows the guides in {obj.name}. Hide that before you render")
        elif obj in painted:
            company = _find_company(painted[obj], painted.values())
            _paint_solid(obj, company, guides, settings, extras, transaction)
        elif obj.type in ("CURVE", "FONT") or kind_of(obj) == TUBE:
            _animate_curve(obj, settings, extras, transaction)
        elif (plan := draw_on.plan_draw_on(obj, settings, extras)).strokes:
            plans[obj] = plan
        else:
            transaction.skip("object", "no visible strokes")
    # Again, for the logos and the keys that are new.
    transaction.changes.append(lambda: logos.share_keys([draw_on.animated_part(obj) for obj in painted]))
    for obj, plan in plans.items():
        if draw_on.disturbs_duplicates(obj, plans):
            _unlink(obj, transaction)
        transaction.changes.append(partial(draw_on.write_draw_on, obj, plan))
        transaction.changes.append(partial(forget, obj, "draw_on_changes"))
        transaction.done["stroke"] += plan.strokes


def _find_solid(obj: Object) -> Object | None:
    return obj if solids.is_solid(obj) else solids.solid_of(obj)


def _find_company(solid: Object, painted: Iterable[Object]) -> list[Object]:
    """An imported logo is a collection with a curve for each shape, named in order. One hand paints them in turn."""
    if solid.type != "CURVE":
        return [solid]
    collections = collections_of(solid)
    found = {other for other in painted if other.type == "CURVE" and collections_of(other) == collections}
    return sorted((other for other in found if solids.are_parallel(solid, other)), key=lambda other: other.name)


def _paint_solid(
    obj: Object,
    company: list[Object],
    guides: Object | None,
    settings: DrawOn,
    extras: Extras,
    transaction: Transaction,
) -> None:
    draw_on.check_draw_on(obj, extras)
    if (curves.source_of(obj) or obj) != company[0]:  # the first one's pen goes over them all
        extras = Extras(centre=extras.centre)
    if fcurves(curve_of(source := curves.source_of(obj) or obj)):
        transaction.note(f"{source.name} has keyed settings. While they change its shape, it appears piece by piece")

    def add() -> None:
        stand_in = obj if kind_of(obj) == TUBE else tubes.new_tube(obj)
        logos.record_company(stand_in, company)
        if guides:
            record(stand_in, guides=guides)
        draw_on.add_draw_on(stand_in, settings, extras)
        forget(stand_in, "draw_on_changes")

    transaction.changes.append(add)
    transaction.done["stroke"] += len(read_curves(curves.source_of(obj) or obj))


def _unlink(obj: Object, transaction: Transaction) -> None:
    transaction.changes.append(partial(make_single_user, obj))
    transaction.note(f"{obj.name} now has its own copy of the strokes, so that its linked duplicates play as before")


def _animate_curve(obj: Object, settings: DrawOn, extras: Extras, transaction: Transaction) -> None:
    """Its strokes are timed in the commit, once its stand-in has them."""
    draw_on.check_draw_on(obj, extras)

    def add(shown: Object) -> None:
        draw_on.add_draw_on(shown, settings, extras)
        forget(shown, "draw_on_changes")

    def add_to_ink(result: Object) -> None:
        record(result, only_for_draw_on=read_record(result, "recipe"))
        add(result)

    if curves.needs_ink(obj):
        curves.redraw(obj, Recipe(ink=False), transaction, as_curve=False, then=add_to_ink)
    elif count := len(read_curves(curves.source_of(obj) or obj)):
        transaction.changes.append(partial(add, obj))
        transaction.done["stroke"] += count
    else:
        transaction.skip("object", "empty")


def remove_animation(objects: Iterable[Object], transaction: Transaction) -> None:
    chosen = subjects(objects, transaction)
    for pieces in logos.find_logos(chosen):
        if rest := [piece for piece in pieces if piece not in chosen]:
            transaction.changes.append(partial(logos.share_keys, pieces))
            transaction.changes.append(partial(logos.close_ranks, rest, draw_on.extras_of(pieces[0])))
    for obj in in_order_of_removal(chosen):
        if not (draw_on.has_draw_on(obj) or kind_of(obj) == TUBE):
            continue
        transaction.done["animation"] += 1
        was_inked_to_animate = read_record(obj, "only_for_draw_on", "") == read_record(obj, "recipe")
        if was_inked_to_animate:
            reverting = Transaction()  # of its own, so that an edited result stays without being reported as skipped
            if curves.revert(obj, reverting):
                transaction.changes += reverting.changes
                continue
        transaction.changes.append(partial(draw_on.remove_draw_on, obj))
        transaction.changes.append(partial(forget, obj, "only_for_draw_on"))
        if kind_of(obj) == TUBE and curves.source_of(obj):
            transaction.changes.append(partial(tubes.remove_tube, obj))


def hand_over_draw_on(rig: Object) -> None:
    """Give a rig the draw-on of the drawing that it has just replaced, and so its turn in a sequence."""
    replaced = [source for source in sources_of(rig) if draw_on_of(source)]
    if replaced:
        draw_on.copy_draw_on(replaced[0], rig)
    for source in replaced:
        draw_on.remove_draw_on(source)


def drawings_among(objects: Iterable[Object], transaction: Transaction) -> list[Object]:
    found = subjects(objects, transaction)
    drawings = [obj for obj in found if obj.type == "GREASEPENCIL"]
    transaction.skip("object", "not Grease Pencil; Stylize it first", len(found) - len(drawings))
    return drawings


def flip_selected(objects: Iterable[Object], transaction: Transaction) -> None:
    for obj in drawings_among(objects, transaction):
        layers = drawings_in_scope(obj, Scope(scope="SELECTED").resolve(obj), transaction)
        changed = []
        for drawing in chain.from_iterable(layers):
            table = read_table(drawing.data)
            if len(table) and table.selected.any():
                is_flipped = (table.curve(FLIP) > 0) ^ table.selected
                transaction.changes.append(partial(write_column, drawing.data, FLIP, "CURVE", is_flipped))
                transaction.done["stroke"] += int(table.selected.sum())
                changed.append(drawing)
        if changed:
            transaction.changes.append(partial(refresh, obj, changed))


def boil_for(obj: Object | None, given: Values) -> Boil:
    """Its own settings or the defaults, changed by those `given`."""
    return Boil(**read_record(obj, "boil", {})).changed(**given)


def boil(objects: Iterable[Object], given: Values, transaction: Transaction) -> None:
    plans = {obj: boiling.plan_offsets(obj, boil_for(obj, given)) for obj in drawings_among(objects, transaction)}
    for obj, offsets in plans.items():
        if not offsets.strokes:
            transaction.skip("object", "no visible strokes")
            continue
        needed_by_others = (
            plans.get(other) or boiling.plan_offsets(other, boil_for(other, {}))
            for other in linked_duplicates(obj)
            if other in plans or boiling.boil_of(other)
        )
        if not all(map(offsets.agrees_with, needed_by_others)):
            _unlink(obj, transaction)
        transaction.changes.append(partial(boiling.add_boil, obj, boil_for(obj, given), offsets))
        transaction.done["stroke"] += offsets.strokes


def remove_boil(objects: Iterable[Object], transaction: Transaction) -> None:
    for obj in filter(boiling.has_boil, drawings_among(objects, transaction)):
        transaction.changes.append(partial(boiling.remove_boil, obj))
        transaction.done["boil"] += 1
