"""Dashed lines as a stroke for each dash, for Grease Pencil, which has no dash patterns."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...geometry.runs import Runs
from ...strokes import FILLED, UNLINED, Strokes
from .document import SHAPE, Document
from .properties import MARKERS
from .shapes import Shape, parse_length
from .tree import check_point_count
from .values import split_values
from .walking import DASHED


def with_dashes(document: Document, strokes: Strokes) -> Strokes:
    """Return the strokes, and after them the dashes and fills of the dashed lines that the document has kept.

    The document gains them, with shapes of their own, and no longer counts them as kept.
    """
    parts = []
    for index, shape in enumerate(document.kept_shapes):
        if document.kept_lines is None or any(shape.paint[name] != "none" for name in MARKERS):
            continue
        lines = document.kept_lines.select(document.kept_lines.stroke_data[SHAPE] == index)
        if fills := lines.select(lines.flags(FILLED)):
            fills = fills.with_stroke_data(**{UNLINED: np.ones(len(fills), bool)})
            parts.append(_add_shape(document, shape, fills, without="stroke"))
        if dashes := _cut_dashes(lines, _read_pattern(shape)):
            dashes = dashes.with_stroke_data(**{FILLED: np.zeros(len(dashes), bool)})
            parts.append(_add_shape(document, shape, dashes, without="fill"))
        document.kept -= Counter([DASHED])
    if not parts:
        return strokes
    added = Strokes.join(parts)
    added = replace(added, source=len(document.strokes) + np.arange(len(added)))
    document.strokes = Strokes.join([document.strokes, added])
    return Strokes.join([strokes, added])


def _add_shape(document: Document, shape: Shape, strokes: Strokes, without: str) -> Strokes:
    """Give the strokes a shape like this one, but for one part of its paint."""
    document.shapes.append(replace(shape, paint=shape.paint | {without: "none"}))
    return strokes.with_stroke_data(**{SHAPE: np.full(len(strokes), len(document.shapes) - 1)})


def _read_pattern(shape: Shape) -> Floats:
    """Return the lengths of dashes and gaps in turn, on the page. An odd number of them is given twice, as in SVG."""
    values = split_values(shape.paint["stroke-dasharray"])
    lengths = np.array([parse_length(value, shape.viewport.diagonal) for value in values]) * shape.scale
    return np.tile(lengths, 1 + len(lengths) % 2)


def _cut_dashes(lines: Strokes, pattern: Floats) -> Strokes:
    """Return an open stroke for each dash of the `pattern`, which starts afresh on each of the lines."""
    arc = lines.arc
    period = pattern.sum()
    if period <= 0:
        return lines
    counts = np.ceil(arc.length / period) * (len(pattern) // 2)
    check_point_count(int(2 * counts.sum()))
    dashes = Runs.of(counts.astype(int))
    repeat, step = np.divmod(dashes.index_in_run, len(pattern) // 2)
    start = repeat * period + np.append(0, np.cumsum(pattern))[2 * step]
    is_on_line = start < dashes.repeat(arc.length)
    line = dashes.run_index[is_on_line]
    end = np.minimum(start + pattern[2 * step], dashes.repeat(arc.length))[is_on_line]
    start = start[is_on_line]

    # Each dash has its two ends, and the line's own points between them.
    line_starts = np.append(0, np.cumsum(arc.length + 1))[:-1]  # apart, so that all distances rise
    distance = lines.runs.repeat(line_starts) + arc.distance
    first = np.searchsorted(distance, line_starts[line] + start, side="right")
    stop = np.maximum(np.searchsorted(distance, line_starts[line] + end), first)
    runs = Runs.of(stop - first + 2)
    along = arc.distance[np.minimum(runs.repeat(first) + runs.index_in_run - 1, lines.runs.total - 1)]
    along[runs.first] = start
    along[runs.last] = end
    cut = lines.regroup(line, runs, arc.locate(runs.repeat(line), along))
    return replace(cut, closed=np.zeros(len(cut), bool))
