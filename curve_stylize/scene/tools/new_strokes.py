"""Redrawing the strokes that Live has noticed. They fit in with their neighbours, which stay as they are."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..data.attribute_table import POLY, AttributeTable
from ..data.coats import make_ready
from ..data.drawings import Drawing, drawings_shown_at, frames_of
from ..data.materials import paints
from ..data.neighbours import NEAR, gather, read_near
from ..data.objects import grease_pencil_of
from ..data.tables import read_column, read_table, rewrite_last
from ..originals import links
from ..originals.archive import Archive, Look
from ..originals.provenance import Provenance
from ..originals.recorder import redraw_originals, sized_recipe
from ..originals.recovered import Originals
from ..originals.scales import store_scale
from ..originals.surroundings import ALONE, Surroundings
from ..schema import COATING
from ..targets.cels import Batch, with_patterns
from ..targets.company import Company
from ..targets.grease_pencil import plan_picture, plan_refresh
from ..targets.pictures import Picture
from ..targets.turns import LayerWork
from ..transaction import Transaction


@dataclass(frozen=True)
class Styling:
    """What a stroke gets, whenever it is redrawn."""

    look: Look
    pattern: int
    frames: tuple[int, ...]
    """Of the keys that got it. It makes room on all of them at once, so that its copies come out alike"""


def plan_new_strokes(drawing: Drawing, strokes: dict[int, Styling], archive: Archive, transaction: Transaction) -> None:
    """`strokes` are by their indices in the drawing."""
    last = len(drawing.data.curve_offsets) - 2
    table = read_table(drawing.data, last)
    # The usual case, a poly line on top, needs little of the others. Weights can only be read all at once.
    is_usual = list(strokes) == [last] and table.curve("curve_type")[0] == POLY and not drawing.obj.vertex_groups
    is_fill = paints(drawing.obj, table).filled[0]
    if is_usual and not (is_fill and strokes[last].look.recipe.whole_drawing):
        _plan_last(drawing, table, strokes[last], archive, transaction)
    else:
        _plan_any(drawing, strokes, archive, transaction)


def _take_original(
    drawing: Drawing, provenance: Provenance, unit: int, styling: Styling, transaction: Transaction
) -> Originals:
    transaction.changes.append(partial(store_scale, drawing.obj, styling.look.scale))
    return with_patterns(provenance.originals(np.array([unit])), styling.pattern - unit)


def _plan_last(
    drawing: Drawing, table: AttributeTable, styling: Styling, archive: Archive, transaction: Transaction
) -> None:
    """`table` holds only the drawing's last stroke."""
    obj = drawing.obj
    provenance = Provenance(table.without(*COATING), archive)
    if not provenance.finite[0]:
        return
    originals = _take_original(drawing, provenance, 0, styling, transaction)
    surroundings = _look_near(drawing, table, styling) if styling.look.recipe.whole_drawing else ALONE
    results, units = redraw_originals(drawing, originals, styling.look, archive, None, surroundings)
    redrawn = provenance.replace_units(np.ones(1, bool), results, units)
    transaction.changes.append(partial(_write_last, drawing, redrawn, table))
    transaction.changes.append(partial(links.link, grease_pencil_of(obj), links.tags_in_table(redrawn)))
    plan_refresh(obj, [drawing], transaction)


def _write_last(drawing: Drawing, results: AttributeTable, last: AttributeTable) -> None:
    fill_ids = drawing.data.attributes.get("fill_id")
    last_fill_id = int(read_column(fill_ids).max()) if fill_ids else 0
    rewrite_last(drawing.data, make_ready(drawing.obj, results, last_fill_id=last_fill_id), last)


def _look_near(drawing: Drawing, last: AttributeTable, styling: Styling) -> Surroundings:
    size = sized_recipe(styling.look, drawing.space).size or 1.0
    line = drawing.space.to_world(last.points["position"])
    shown = {key.data.as_pointer(): key for frame in styling.frames for key in drawings_shown_at(drawing.obj, frame)}
    return Surroundings(
        gather(read_near(key, line, NEAR * size, skip_last=key.layer == drawing.layer) for key in shown.values())
    )


def _plan_any(drawing: Drawing, strokes: dict[int, Styling], archive: Archive, transaction: Transaction) -> None:
    picture = Picture(drawing.obj, archive)
    if (cel := picture.cel_of(drawing)) is None:
        return
    for index, styling in strokes.items():
        unit = int(cel.provenance.units.run_index[index])
        if cel.provenance.finite[unit]:
            cel.is_taken[unit] = True
            cel.batches.append(Batch(styling.look, _take_original(drawing, cel.provenance, unit, styling, transaction)))
    for _ in plan_picture(
        picture, [LayerWork(frames_of(drawing.layer), [drawing], [cel])], None, Company({}), transaction
    ):
        pass
