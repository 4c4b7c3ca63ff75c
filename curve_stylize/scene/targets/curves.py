"""Stylizing Curve, Text and hair objects. They are hidden, untouched, and a stand-in shows the result."""

from collections.abc import Callable
from functools import partial

from bpy.types import Object

from ...recipe import Recipe
from ..compat import context, present
from ..data import stand_ins
from ..data.conversion import Space
from ..data.curve_animation import find_animated
from ..data.modifiers import is_modified
from ..data.objects import delete, grease_pencil_of, kind_of, make_single_user
from ..data.records import read_record
from ..data.roles import GENERATED, layers_with, set_role
from ..data.splines import CURVE_TYPES, has_bevel, read_curves
from ..effects import draw_on, tubes
from ..effects.bodies import hand_over_bodies
from ..journal import assign_item, discard_part
from ..schema import RECORD, RESULT, TUBE
from ..transaction import Transaction
from . import generated
from .company import Company
from .curve_plans import CurvePlan, Member, plan_curves, shared_scale_of
from .curve_reading import CurveLines, read_shown
from .curve_results import ensure_result, show_as_curve, show_as_strokes

_EDITED = "edited since it was stylized; switch on Overwrite Edits to replace it"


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
    transaction.note(f"{obj.name} keeps the shape that you gave it. To have it follow its curve, use Overwrite Edits")
    return True


def holds_edits(obj: Object, force: bool, transaction: Transaction) -> bool:
    """Whether it is a result with work on it that its curve can't take, and so is reverted like any drawing."""
    if not _is_tracked_result(obj):
        return False
    if source_of(obj) is None:
        return True
    if force or not _is_edited_or_painted(obj):
        return False
    transaction.note(f"{obj.name} stays a drawing, to keep your edits. To get its curve back, use Overwrite Edits")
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
    if reason := why_not_redrawn(obj, force, transaction):
        transaction.skip("object", reason)
        return
    source = present(source_of(obj))
    showing = result_of(obj) or obj
    is_curve = becomes_curve(obj, as_curve)
    shown = read_shown(source, transaction)
    plan = plans_made(transaction).get(obj)
    if plan is None:
        member = member_for(obj, source, transaction)
        shared = shared_scale_of(result_of(obj), member.space)
        [plan] = plan_curves([member], recipe, shared, is_curve, company or Company({}), transaction)
    if animated := find_animated(source):
        frame = context().scene.frame_current
        transaction.note(f"{source.name} is drawn as on frame {frame}, without its animated {', '.join(animated)}")

    def show() -> None:
        result = ensure_result(source, showing, is_curve)
        if is_curve:
            show_as_curve(source, result, plan, recipe, shown.materials)
        else:
            show_as_strokes(source, result, plan, recipe, shown.materials)
        if showing not in (source, result):
            draw_on.copy_draw_on(draw_on.animated_part(showing), result)
            _remove(showing, heir=result)
        if then:
            then(result)

    transaction.changes.append(show)
    transaction.done["stroke"] += len(shown.table)


def why_not_redrawn(obj: Object, force: bool, transaction: Transaction) -> str | None:
    source, result = source_of(obj), result_of(obj)
    if source is None:
        return "its curve has been deleted"
    if result is not None and not force and _is_edited(result):
        return _EDITED
    shown = read_shown(source, transaction)
    if shown.has_surfaces:  # they would be hidden with it
        return f"the modifiers of {source.name} make surfaces, which can't be drawn as lines"
    if len(shown.table):
        return None
    return f"the modifiers of {source.name} leave no lines" if is_modified(source) else "empty"


def becomes_curve(obj: Object, as_curve: bool | None) -> bool:
    """Unless `as_curve` says, a result stays what it is."""
    result = result_of(obj)
    return result is not None and result.type == "CURVE" if as_curve is None else as_curve


def member_for(obj: Object, source: Object, transaction: Transaction) -> Member:
    shown = read_shown(source, transaction)
    space = Space.of(stand_ins.placed_by(result_of(obj) or obj))
    return Member(obj, shown, space, CurveLines.of(source, shown.table, space))


def _new_plans() -> dict[Object, CurvePlan]:
    return {}


def plans_made(transaction: Transaction) -> dict[Object, CurvePlan]:
    """For the objects that have been redrawn ahead of their turn, in groups."""
    return transaction.find_once(_new_plans)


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
    hand_over_bodies(stand_in, heir)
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
