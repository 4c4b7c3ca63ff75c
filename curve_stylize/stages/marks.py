"""From a border's marks to strokes, each with the width, colour and fill that it had in the picture."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..colouring import Colouring
from ..geometry.vectors import TINY
from ..settings.groups import Pattern
from ..strokes import (
    COLOURING,
    DOTTED,
    DURATION,
    FILL_GROUP,
    FILLED,
    IS_MARK,
    LANDS,
    MOTIF,
    MOTIF_NUMBER,
    UNLINED,
    Strokes,
)
from ..style.borders import Border, Mark
from ..style.readings.reading import PLAIN_MARK, Marks
from .channels import apply_channels, weaken
from .wreaths import keep_motifs_to_one_end

# The stroke's own radius is used between these, in radii of the picture's line. Beyond them it wouldn't look the same.
_THINNEST = 0.85
_BOLDEST = 1.25
_BOLDEST_UNKNOWN = 0.03  # motifs, for a picture that gave no radius; a bolder line would fill its details in


def finish_marks(strokes: Strokes, new: Marks, motif: Floats, border: Border, settings: Pattern) -> Strokes:
    """`new` is in the world, and `motif` is (strokes,). The strokes that it names are replaced."""
    line = new.runs.repeat(new.line)
    positions = weaken(strokes, strokes.arc.locate(line, new.anchor), new.local, settings.strength)
    marks = strokes.regroup(
        new.line, new.runs, strokes.arc.locate(line, keep_motifs_to_one_end(strokes, new)), positions
    )
    marks = replace(marks, closed=new.closed)
    marks = marks.with_values(radius=marks.radius * _fit_widths(strokes, new, border, settings.strength))
    marks = apply_channels(marks, new.channels, settings.strength)
    stroke_data = {
        MOTIF: motif[new.line],
        DURATION: np.full(len(marks), np.nan),
        LANDS: np.zeros((len(marks), 2), bool),
        FILLED: np.zeros(len(marks), bool),
        MOTIF_NUMBER: new.motif,
        IS_MARK: np.ones(len(marks), bool),
        **_paint_marks(new, border, settings.own_colour, marks.flags(DOTTED)),
    }
    # A fill needs its stroke in one piece, under the marks.
    is_filled = strokes.flags(FILLED) & (np.bincount(new.line, minlength=len(strokes)) > 0)
    return Strokes.merge([hide_lines(strokes.select(is_filled)), marks.with_stroke_data(**stroke_data)])


def hide_lines(strokes: Strokes) -> Strokes:
    return strokes.with_values(radius=np.zeros(strokes.runs.total))


def _fit_widths(strokes: Strokes, new: Marks, border: Border, strength: float) -> Floats:
    """Return (points,) factors on the stroke's radius, which so keeps its changes of pressure."""
    own = new.runs.repeat(strokes.runs.mean(strokes.radius)[new.line]) + TINY
    scale = new.scale * strength
    if border.radius:
        radius = np.clip(own, _THINNEST * border.radius * scale, _BOLDEST * border.radius * scale)
    else:
        radius = np.minimum(own, _BOLDEST_UNKNOWN * scale)
    return np.where(new.runs.repeat(new.mark == PLAIN_MARK), 1.0, radius / own)


def _paint_marks(new: Marks, border: Border, own_colour: bool, is_dotted: Bools) -> dict[str, Array]:
    """`is_dotted` (marks,) is of their lines, whose plain stretches then keep their own material."""
    looks = [_choose_paint(mark, own_colour) for mark in border.marks]
    looks.append((None if own_colour else border.plain_colouring, 0))
    assert PLAIN_MARK == -1  # and so reads the last
    colouring = np.array([colouring or 0 for colouring, _ in looks], object)
    is_unlined = np.array([bool(colouring and colouring.line is None) for colouring, _ in looks])
    group = np.array([group for _, group in looks])[new.mark]
    is_learned = ~(is_dotted & (new.mark == PLAIN_MARK))
    # A ribbon and its holes are one fill on each stroke. Negative numbers keep those apart from the motifs'.
    owner = np.where(np.isin(group, list(border.ribbons)), -1 - new.line, new.motif)
    return {
        COLOURING: np.where(is_learned, colouring[new.mark], 0),
        UNLINED: is_unlined[new.mark] & is_learned,
        FILL_GROUP: _number_fills(owner, group),
    }


def _choose_paint(mark: Mark, own_colour: bool) -> tuple[Colouring | None, int]:
    """Return its colouring and its fill group. In one colour, outlined shapes are left open, or they would merge."""
    colouring = mark.colouring
    if not (own_colour and colouring):
        return colouring, mark.fill_group
    is_outlined = colouring.line is not None and colouring.line != colouring.fill
    return None, 0 if is_outlined else mark.fill_group


def _number_fills(owner: Ints, group: Ints) -> Ints:
    """Return (marks,): a number for each group of each owner, or 0."""
    _, number = np.unique(owner * (group.max() + 1) + group, return_inverse=True)
    return np.where(group > 0, number + 1, 0)
