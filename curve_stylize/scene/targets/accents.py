"""Finding the accents of a picture, which may lie along the lines of any layer."""

from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...drawing.fills.accents import NO_GUIDE, find_accents
from ...geometry.runs import Runs
from ...scale import Scale
from ...strokes import Strokes
from ...style.examples import Style
from ..data.drawings import is_hidden
from ..data.materials import paints
from ..originals.merged import number_paints
from ..originals.snapshots import as_poly_strokes, lines_of
from .cels import Cel
from .pictures import Picture


def mark_accents(picture: Picture, frame: int, scale: Scale) -> None:
    """Tell the cels whose keys start on that frame which of their units are accents, and of what."""
    cels = [*picture.cels_at(frame), *picture.hidden_cels_at(frame)]
    if len(cels) < 2 and not any(_has_several_paints(cel) for cel in cels):
        return
    found = [(cel, *read) for cel in cels if (read := _read_lines(cel))]
    if not found:
        return
    lines = Strokes.join([lines for _, lines, _ in found])
    each = Runs.of([len(lines) for _, lines, _ in found])
    paint = np.concatenate([paint for _, _, paint in found]) * len(found) + each.run_index
    guide = find_accents(lines, paint, Style.proportion * scale.extent * cels[0].drawing.space.scale)
    for row in np.flatnonzero(guide != NO_GUIDE).tolist():
        cel, leader = (found[each.run_index[line]][0] for line in (row, guide[row]))
        if cel.drawing.frame == frame:
            cel.is_accent[lines.source[row]] = True
            cel.is_led[lines.source[row]] = leader.leads_fills[lines.source[guide[row]]]


def _has_several_paints(cel: Cel) -> bool:
    table = cel.provenance.table
    is_lined = ~cel.are_only_fills(table)
    return bool("vertex_color" in table.points or len(np.unique(table.curve("material_index")[is_lined])) > 1)


def _read_lines(cel: Cel) -> tuple[Strokes, Ints] | None:
    """Return, as drawn, its lines that show or are results, each with its unit as its source; and their paints."""
    provenance = cel.provenance
    has_hidden_material = paints(cel.drawing.obj, provenance.table).hidden[provenance.leading]
    is_hidden_now = has_hidden_material | is_hidden(cel.drawing.layer)
    if not len(units := np.flatnonzero((~is_hidden_now | provenance.is_result) & provenance.finite)):
        return None
    originals = provenance.lines(units)
    table = as_poly_strokes(lines_of(originals.table))
    if not len(table):
        return None
    lines = replace(cel.drawing.strokes(table), point_data={}, source=originals.unit)
    return lines, number_paints(cel.drawing, table, [])
