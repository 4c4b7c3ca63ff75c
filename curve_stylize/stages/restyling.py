"""From strokes to the lines that a reading sees, and from its new lines back to strokes."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..drawing.ribbons import close_ribbons
from ..geometry.arc_length import ArcLength
from ..geometry.planes import extents, planes_of
from ..parts import split_into_parts, weigh_motif
from ..randomness import hash_integers
from ..settings.groups import Pattern
from ..strokes import FACING, KEEPS_SHAPE, MOTIF, NORMAL, UNLINED, Strokes
from ..style.examples import Style
from ..style.readings.reading import Lines, Marks, Redrawn, StrokeMetrics
from ..style.readings.registry import reading_of
from .channels import apply_channels, weaken
from .marks import finish_marks
from .pen_lifts import split_at_pen_lifts


def redraw_alone(strokes: Strokes, style: Style, settings: Pattern, size: float) -> Strokes:
    """Redraw the strokes that the style suits, each as if it were alone. Each stroke must be its own source."""
    motif_weight = weigh_motif(reading_of(style).estimate_points(style, settings, 1))
    parts = split_into_parts(strokes.runs.counts + motif_weight * strokes.arc.length / size)
    styled = [new for part in parts if (new := _redraw_suited(strokes.select(part), style, settings, size))]
    is_left = np.ones(len(strokes), bool)
    for part in styled:
        is_left[part.source] = False
    return Strokes.merge([*styled, strokes.select(is_left)] if is_left.any() else styled)


def _redraw_suited(strokes: Strokes, style: Style, settings: Pattern, size: float) -> Strokes | None:
    reading = reading_of(style)
    motif = reading.motif_lengths(_measure_strokes(strokes), size)
    is_suited = (motif > 0) & ~strokes.flags(KEEPS_SHAPE)
    if style.border:
        is_suited &= ~strokes.flags(UNLINED)
    if not is_suited.any():
        return None
    strokes = strokes.select(is_suited)
    motif = motif[is_suited]

    planes = planes_of(strokes.positions, strokes.arc, strokes.stroke_data[NORMAL])
    local = planes.to_local(strokes.positions, strokes.runs) / strokes.runs.repeat(motif)[:, None]
    lines = Lines(
        local=local,
        arc=ArcLength(local, strokes.runs, strokes.closed),
        stroke_seeds=hash_integers(settings.seed, strokes.pattern),
        facing=strokes.point_data.get(FACING, np.zeros(len(local))),
    )
    new = reading.redraw(style, lines, settings)
    if new is None:
        return None

    unit = new.runs.repeat(motif[new.line])
    positions = planes.select(new.line).to_world(new.local * unit[:, None], new.runs)
    if style.border and isinstance(new, Marks):
        lengths = {name: getattr(new, name) * unit for name in ("distance", "anchor", "scale")}
        is_cut = np.zeros((len(new.line), 2), bool)
        marks = close_ribbons(replace(new, local=positions, **lengths), is_cut, list(style.border.ribbons.values()))
        return finish_marks(strokes, marks, motif, style.border, settings)
    moved = _move_strokes(strokes, lines, new, positions, settings.strength)
    return finish_lines(moved, new, motif[new.line], settings.strength)


def finish_lines(result: Strokes, new: Redrawn, motif: Floats, strength: float) -> Strokes:
    """Give the new lines their (lines,) `motif` lengths, the examples' channels and their pen lifts."""
    result = apply_channels(result.with_stroke_data(**{MOTIF: motif}), new.channels, strength)
    return result if new.drawn is None else split_at_pen_lifts(result, new.drawn)


def _measure_strokes(strokes: Strokes) -> StrokeMetrics:
    return StrokeMetrics(
        extent=extents(strokes.positions, strokes.arc),
        length=strokes.arc.length,
        radius=strokes.runs.mean(strokes.radius),
    )


def _move_strokes(strokes: Strokes, lines: Lines, new: Redrawn, positions: Floats, strength: float) -> Strokes:
    """Return the new lines at their (points, 3) `positions`, with the old ones' values. Open ends stay exactly put."""
    places = lines.arc.locate(new.runs.repeat(new.line), new.distance)
    positions = weaken(strokes, places, positions, strength)
    is_open = ~new.closed
    open_line = new.line[is_open]
    positions[new.runs.first[is_open]] = strokes.positions[strokes.runs.first[open_line]]
    positions[new.runs.last[is_open]] = strokes.positions[strokes.runs.last[open_line]]
    return replace(strokes.regroup(new.line, new.runs, places, positions), closed=new.closed)
