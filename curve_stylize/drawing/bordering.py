"""Drawing a border along a layout's stretches, and handing its marks back to the strokes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.runs import Runs
from ..geometry.vectors import OFF_ROUND
from ..style.readings.reading import PLAIN_MARK, Lines, Marks, Redrawn
from .contours import Contours
from .layout import Layout
from .patterning import UnrolledStretches, cut_out
from .ribbons import Ribbons, close_ribbons, match_members

_LONGEST_GAP = 1 + OFF_ROUND  # motifs; a row of them reads as going on across it


def draw_border(layout: Layout, draw: Callable[[Lines], Redrawn | None], seed: int, ribbons: Ribbons) -> Marks:
    """Return marks for the strokes whose contours have any border. Their positions and scales are in the world."""
    stretches = layout.stretches
    parts = [_draw_marks(layout, np.flatnonzero(stretches.is_patterned), draw, seed)]
    is_plain = ~stretches.is_patterned
    if parts[0].motif.all():  # with no strands, a short scrap of line would be out of place
        is_plain &= stretches.stop - stretches.start > _LONGEST_GAP * layout.largest[stretches.contour]
    if is_plain.any():
        parts.insert(0, _draw_plain(layout, np.flatnonzero(is_plain)))
    return _share_among_strokes(Marks.join(parts), layout.contours, ribbons)


def _draw_marks(layout: Layout, which: Ints, draw: Callable[[Lines], Redrawn | None], seed: int) -> Marks:
    """Each `line` is a contour, and distances are along that."""
    unrolled = UnrolledStretches(layout, which, seed)
    new = draw(unrolled.lines)
    assert isinstance(new, Marks)
    flat = unrolled.flat
    line = new.runs.repeat(new.line)
    anchors = flat.arc.locate(line, new.anchor)  # all of a motif comes back from one place, and so stays rigid
    return replace(
        new,
        line=layout.stretches.contour[which][new.line],
        local=flat.roll_back(new.local, new.runs, new.line, anchors),
        distance=unrolled.along_contour(flat.arc.locate(line, new.distance)),
        anchor=unrolled.along_contour(anchors),
        scale=new.scale * anchors.read(flat.motif),
    )


def _draw_plain(layout: Layout, which: Ints) -> Marks:
    runs, places, distance = cut_out(layout, which)
    contour = layout.stretches.contour[which]
    return Marks(
        line=contour,
        runs=runs,
        local=places.read(layout.contours.lines.positions),
        distance=distance,
        closed=np.zeros(len(which), bool),
        mark=np.full(len(which), PLAIN_MARK),
        motif=np.zeros(len(which), int),
        anchor=distance,
        scale=layout.profile.locate(runs.repeat(contour), distance).read(layout.motif),
    )


def _share_among_strokes(marks: Marks, contours: Contours, ribbons: Ribbons) -> Marks:
    """A motif goes to the stroke that it hangs from. A strand is cut where it passes from one to the next."""
    member = _find_members(contours, marks.runs.repeat(marks.line), marks.anchor)
    # A loop may lean back over a joint, and must not be cut there again.
    climb = marks.runs.run_index * len(contours.stroke)
    member = match_members(marks, np.maximum.accumulate(member + climb) - climb, ribbons)
    starts_piece = np.diff(member + climb, prepend=-1) != 0
    first = np.flatnonzero(starts_piece)
    mark = marks.runs.run_index[first]
    is_continued = np.append(mark[1:] == mark[:-1], False)
    counts = np.diff(first, append=marks.runs.total) + is_continued

    stroke = contours.stroke[member[first]]
    order = np.argsort(stroke, kind="stable")
    runs = Runs.of(counts[order])
    pieces = marks.regroup(mark[order], runs, runs.repeat(first[order]) + runs.index_in_run)
    own_stroke = runs.repeat(stroke[order])

    def along_stroke(distance: Floats) -> Floats:
        distance = distance - contours.start[own_stroke]
        return np.where(contours.is_reversed[own_stroke], contours.length[own_stroke] - distance, distance)

    pieces = replace(
        pieces, line=stroke[order], distance=along_stroke(pieces.distance), anchor=along_stroke(pieces.anchor)
    )
    is_cut = np.column_stack([np.roll(is_continued, 1), is_continued])
    return close_ribbons(pieces, is_cut[order], ribbons)


def _find_members(contours: Contours, contour: Ints, distance: Floats) -> Ints:
    """Return (n,) indices into `contours.stroke`, for (n,) distances along contours."""
    pitch = 2 * contours.lines.arc.length
    origin = pitch.cumsum() - pitch
    starts = contours.members.repeat(origin) + contours.start[contours.stroke]
    member = np.searchsorted(starts, origin[contour] + distance, side="right") - 1
    return member.clip(contours.members.first[contour], contours.members.last[contour])
