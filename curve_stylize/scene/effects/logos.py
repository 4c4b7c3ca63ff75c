"""The stand-ins of filled curves that one hand paints in turn. They share a timetable, so they need the same keys."""

from collections.abc import Collection

from bpy.types import Object

from ..data.objects import why_unwritable
from ..data.records import record
from ..data.stand_ins import source_of, stand_ins_of
from ..schema import TUBE
from . import draw_on, progress, solids
from .draw_on import Extras
from .upkeep import draw_on_of


def record_company(stand_in: Object, company: list[Object]) -> None:
    record(stand_in, company={f"{index:06}": solid for index, solid in enumerate(company)})


def find_pieces(stand_in: Object) -> list[Object]:
    """The stand-ins of its logo, in the order of painting. One that has been duplicated goes its own way."""
    company = solids.company_of(stand_in)
    found = [tubes[0] for solid in company if len(tubes := stand_ins_of(solid, TUBE)) == 1]
    pieces = [piece for piece in found if solids.company_of(piece) == company and draw_on_of(piece)]
    return [piece for piece in pieces if not why_unwritable(piece)] if stand_in in pieces else []


def find_logos(objects: Collection[Object]) -> list[list[Object]]:
    """The pieces of each logo that any of these objects is a piece of."""
    logos: list[list[Object]] = []
    for obj in objects:
        if not any(obj in pieces for pieces in logos) and len(pieces := find_pieces(obj)) > 1:
            logos.append(pieces)
    return logos


def share_keys(objects: Collection[Object]) -> None:
    """Give all the pieces of their logos the keys of the one that the artist has retimed."""
    for pieces in find_logos(objects):
        progress.share_progress(pieces)


def close_ranks(pieces: list[Object], extras: Extras) -> None:
    """Have what is left of a logo fill its time. The first piece gets the pen of the `extras`."""
    company = [source for piece in pieces if (source := source_of(piece))]
    for piece in pieces:
        record_company(piece, company)
        if settings := draw_on_of(piece):
            own_extras = extras if piece == pieces[0] else Extras(centre=extras.centre)
            draw_on.add_draw_on(piece, settings, own_extras, keep_keys=True)
