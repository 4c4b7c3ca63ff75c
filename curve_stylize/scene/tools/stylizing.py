"""Stylize, Update and Revert for any kind of object."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain

from bpy.types import Object

from ..data.body_links import drawing_of
from ..data.drawings import Scope
from ..data.objects import kind_of, why_unwritable
from ..data.records import check_record
from ..data.splines import CURVE_TYPES, is_filled
from ..data.stand_ins import is_in_place, stand_ins_of
from ..journal import planning
from ..schema import RESULT, TUBE
from ..targets import curves, rigs
from ..targets.company import Company
from ..targets.curve_groups import plan_groups
from ..targets.request import Request
from ..targets.target import target_of
from ..transaction import Steps, Transaction

TYPES = ("GREASEPENCIL", *CURVE_TYPES)


def shown_by(obj: Object) -> list[Object]:
    """What shows an object's strokes: a key-point's rig, a body's drawing, a curve's results or tubes, or itself."""
    obj = rigs.rig_of(obj) or drawing_of(obj) or obj
    if obj.type in CURVE_TYPES and (stand_ins := stand_ins_of(obj, RESULT) or stand_ins_of(obj, TUBE)):
        return [shown for stand_in in stand_ins for shown in shown_by(stand_in)]
    return [obj] if obj.type in TYPES or kind_of(obj) == TUBE else []


def subjects(objects: Iterable[Object], transaction: Transaction, hidden_too: bool = False) -> list[Object]:
    """What shows the objects' strokes, each once, and only if it can be changed."""
    found = []
    with planning():
        showing = dict.fromkeys(shown for obj in objects for shown in shown_by(obj))
    for subject in showing:
        if reason := why_unwritable(subject):
            transaction.skip("object", reason)
        elif not (hidden_too or subject.visible_get()):
            transaction.skip("object", "hidden", name=subject.name)
        elif transaction.is_new(subject.as_pointer()):
            check_record(subject)
            found.append(subject)
    return found


def plan_each(objects: list[Object], plan: Callable[[Object], Steps], transaction: Transaction) -> Steps:
    for index, obj in enumerate(objects):
        yield index / len(objects)
        transaction.in_hand = (curves.source_of(obj) or obj).name
        for fraction in plan(obj):
            yield (index + fraction) / len(objects)
        transaction.in_hand = ""


def _once_for_each_result(objects: list[Object]) -> list[Object]:
    """A result that draws itself may have several tubes."""
    return list({curves.result_of(obj) or obj: obj for obj in objects}.values())


def redraw(objects: Iterable[Object], request: Request, transaction: Transaction, hidden_too: bool = False) -> Steps:
    found = _once_for_each_result(subjects(objects, transaction, hidden_too))
    request = replace(request, company=Company({obj: target_of(obj, transaction).as_drawn for obj in found}))
    lines_first = sorted(found, key=_is_filled_curve)
    each = plan_each(lines_first, lambda obj: target_of(obj, transaction).stylize(request), transaction)
    return chain(plan_groups(lines_first, request, transaction), each)


def _is_filled_curve(obj: Object) -> bool:
    source = curves.source_of(obj)
    return source is not None and is_filled(source)


def in_order_of_removal(objects: list[Object]) -> list[Object]:
    """Of a curve's several stand-ins the last gets the curve itself, so those that are still on it go last."""
    return sorted(objects, key=is_in_place)


def revert(objects: Iterable[Object], scope: Scope, transaction: Transaction) -> Steps:
    found = in_order_of_removal(_once_for_each_result(subjects(objects, transaction)))
    return plan_each(found, lambda obj: target_of(obj, transaction).revert(scope), transaction)
