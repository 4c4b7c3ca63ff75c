"""Putting finished shading into a drawing, in place of its solid fills."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Ints
from ..colouring import Colouring, as_column
from ..strokes import COLOURING, FILL_GROUP, FILLED, IS_MARK, MOTIF_NUMBER, SHADES, UNLINED, Strokes
from .shapes import Shapes, find_covering

_HOLDOUT = Colouring(line=None, fill=(0.0, 0.0, 0.0, 1.0), name="Under Shading", fill_holdout=True)


@dataclass(frozen=True)
class Backdrop:
    """What a holdout can't hide, since that erases only its own object. A shape that covers it gets paper instead."""

    paper: Colouring
    behind: Strokes | None = None
    """The strokes of other objects"""
    is_one_object: bool = True
    """Whether the shapes are, so that they can hide each other with holdouts"""


def put_in(
    strokes: Strokes,
    shapes: Shapes,
    is_shaded: Bools,
    marks: Strokes | None,
    beside: Strokes | None,
    backdrop: Backdrop | None,
    hides: bool = True,
) -> Strokes:
    """Each mark's source is its shape. `is_shaded` is (shapes,). With `hides`, what the fills hid stays hidden."""
    was_filled = np.append(is_shaded, False)[shapes.strokes] & strokes.flags(FILLED)
    is_bare = was_filled & (strokes.flags(UNLINED) | (strokes.runs.max(strokes.radius) == 0))
    parts = []
    for colouring, covers in _choose_backings(shapes, strokes, ~is_bare, beside, backdrop) if hides else ():
        under = np.flatnonzero(was_filled & (covers & shapes.is_opaque)[shapes.strokes])
        parts.append((_make_backing(strokes.select(under), shapes.strokes[under], colouring), shapes.strokes[under]))
    if marks:
        parts.append((_paint_marks(marks, shapes), marks.source))
    added = [_adopt(part, strokes, shapes.first[shape]) for part, shape in parts if len(part)]
    place = np.concatenate([*(shapes.first[shape] for _, shape in parts), np.arange(len(strokes))])
    return Strokes.join([*added, _unfill(strokes, was_filled)]).select(np.argsort(place, kind="stable"))


def _choose_backings(
    shapes: Shapes, strokes: Strokes, shows: Bools, beside: Strokes | None, backdrop: Backdrop | None
) -> list[tuple[Colouring, Bools]]:
    """Return each kind of backing, with (shapes,): whether they need it. `shows` is (strokes,)."""
    covers_own = find_covering(shapes, strokes, shows, beside)
    if backdrop is None:
        return [(_HOLDOUT, covers_own)]
    needs_paper = covers_own & (not backdrop.is_one_object)
    if backdrop.behind:
        needs_paper |= find_covering(shapes, strokes, np.zeros_like(shows), backdrop.behind)
    return [(_HOLDOUT, covers_own & ~needs_paper), (backdrop.paper, needs_paper)]


def _make_backing(outlines: Strokes, shape: Ints, colouring: Colouring) -> Strokes:
    """Holdouts or paper, so that what a solid fill hid stays hidden."""
    everywhere = np.ones(len(outlines), bool)
    paint = {COLOURING: as_column([colouring] * len(outlines)), FILL_GROUP: 1 + shape, UNLINED: everywhere}
    return replace(outlines, radius=0 * outlines.radius, closed=everywhere, point_data={}, stroke_data=paint)


def _paint_marks(marks: Strokes, shapes: Shapes) -> Strokes:
    """A closed line that has no fill is shaded in its own colour."""
    colourings = as_column(own and Colouring(line=own.mean_fill or own.line, name=own.name) for own in shapes.colouring)
    paint = {
        COLOURING: colourings[marks.source],
        FILL_GROUP: np.zeros(len(marks), int),
        UNLINED: np.zeros(len(marks), bool),
    }
    is_learned = marks.flags(IS_MARK) & marks.stroke_data.get(COLOURING, paint[UNLINED]).astype(bool)
    if is_learned.any():  # a border on a centre line has its own colours
        paint = {name: np.where(is_learned, marks.stroke_data[name], values) for name, values in paint.items()}
    return replace(marks, stroke_data=paint)


def _adopt(added: Strokes, strokes: Strokes, first: Ints) -> Strokes:
    """Give them the source and the stroke data of the strokes `first` (added,), but for their paint."""
    everywhere = np.ones(len(added), bool)
    inherited = {name: values[first] for name, values in strokes.stroke_data.items()}
    own = {SHADES: everywhere, IS_MARK: everywhere, FILLED: ~everywhere, MOTIF_NUMBER: np.zeros(len(added), int)}
    return replace(added, source=strokes.source[first], stroke_data={**inherited, **own, **added.stroke_data})


def _unfill(strokes: Strokes, was_filled: Bools) -> Strokes:
    if not was_filled.any():
        return strokes
    changed = {FILLED: strokes.flags(FILLED) & ~was_filled}
    if FILL_GROUP in strokes.stroke_data:
        changed[FILL_GROUP] = strokes.stroke_data[FILL_GROUP] * ~was_filled
    is_hidden = strokes.runs.repeat(was_filled & strokes.flags(UNLINED))
    return strokes.with_stroke_data(**changed).with_values(radius=strokes.radius * ~is_hidden)
