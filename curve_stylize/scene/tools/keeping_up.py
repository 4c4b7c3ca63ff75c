"""Bringing draw-ons and boils up to date with what the artist has changed by hand. Progress keys stay as they are."""

from collections.abc import Iterable

from bpy.types import Object

from ..data.hair import has_hair
from ..data.objects import kind_of, linked_duplicates, why_unwritable
from ..data.records import has_any_recorded, read_record
from ..data.stand_ins import source_of
from ..effects import logos, progress, seals, solids
from ..effects.boiling import boil_of, plan_offsets, write_offsets
from ..effects.draw_on import renew_groups
from ..effects.stack import Stack, can_show_cells
from ..effects.times import write_times
from ..effects.upkeep import draw_on_of, replan_times
from ..journal import atomic
from ..schema import TUBE


def has_effects(obj: Object) -> bool:
    """Return whether it has the record of a draw-on or of a boil. This is quick enough for every frame."""
    has_strokes = obj.type == "GREASEPENCIL" or has_hair(obj)
    return has_strokes and has_any_recorded(obj, "draw_on", "boil")


def catch_up(objects: Iterable[Object], retime: bool = False) -> list[Object]:
    """Redo what is out of date in the objects' effects, and return those that changed.

    With `retime`, their draw-ons are redone even if they seem up to date.
    """
    changed: list[Object] = []
    with atomic():
        for obj in objects:
            if obj not in changed and has_effects(obj) and not why_unwritable(obj):
                changed += _catch_up_solid(obj, retime) if kind_of(obj) == TUBE else _catch_up_strokes(obj, retime)
    return changed


def _catch_up_strokes(obj: Object, retime: bool) -> list[Object]:
    """Linked duplicates share the strokes and their seals, and so catch up together."""
    users = [user for user in (*linked_duplicates(obj), obj) if not why_unwritable(user)]
    boils = {user: boil for user in users if (boil := boil_of(user))}
    draw_ons = {user: settings for user in users if (settings := draw_on_of(user))}
    changed = []
    if boils and (drawings := seals.OF_BOIL.find_changed(obj)):
        user, boil = boils.popitem()
        write_offsets(user, plan_offsets(user, boil, drawings), drawings)
        changed.append(user)
    if not draw_ons:
        return changed
    is_hair = obj.type == "CURVES"
    drawings = [] if is_hair else seals.OF_TIMES.find_changed(obj)
    retime = retime or (is_hair and seals.OF_TIMES.has_hair_changed(obj))
    for user, settings in draw_ons.items():
        is_all_due = retime or read_record(user, "setting_seal") != seals.digest_setting(user)
        if is_all_due and not retime and Stack.of(user).needs_switches:
            renew_groups(user)
        if is_all_due or drawings:
            due = None if is_all_due else drawings
            write_times(user, settings, replan_times(user, settings, due, may_paint=can_show_cells(user)), due)
            changed.append(user)
    return changed


def _catch_up_solid(stand_in: Object, retime: bool) -> list[Object]:
    """The pieces of a logo share their keys and their timetable, and so catch up together."""
    if progress.has_unshared_keys(stand_in):
        logos.share_keys([stand_in])
    seal = read_record(stand_in, "solid_seal")
    source = source_of(stand_in)
    if seal is None or source is None:
        return []
    if not retime and seal == seals.digest_solid(source, read_record(stand_in, "guides")):
        return []
    pieces = [piece for piece in logos.find_pieces(stand_in) or [stand_in] if solids.solid_of(piece)]
    for piece in pieces:
        if settings := draw_on_of(piece):
            write_times(piece, settings, replan_times(piece, settings))
    return pieces


def seal_unsealed(objects: Iterable[Object]) -> None:
    """Take effects that were stored without seals to be up to date, so that they play as before until an edit."""
    for obj in objects:
        if not has_effects(obj) or why_unwritable(obj):
            continue
        if boil_of(obj) and not seals.OF_BOIL.exist(obj):
            seals.OF_BOIL.write(obj)
        if draw_on_of(obj) and not (read_record(obj, "setting_seal") or read_record(obj, "solid_seal")):
            seals.seal_setting(obj)
            if kind_of(obj) != TUBE:
                seals.OF_TIMES.write(obj)
