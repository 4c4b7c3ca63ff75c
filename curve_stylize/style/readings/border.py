"""Borders: a picture of a band, with rigid motifs and unbroken strands, repeated along any line."""

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.arc_length import ArcLength
from ...geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, as_vectors
from ...settings.groups import Pattern
from ..examples import Style
from ..synthesis.segments import segment_guides
from ..tiling.band import Band
from ..tiling.laid import Laid
from ..tiling.model import BorderModel, train_border
from ..tiling.motifs import lay_motifs
from ..tiling.spacing import space_tiles
from ..tiling.strands import Splices, lay_strands
from .pattern import find_sides
from .reading import Footprint, Lines, Marks, Reading, StrokeMetrics, Swatch
from .sample_lines import draw_oval, make_strokes

_MOTIFS_ACROSS = 2.5  # the fewest across a stroke, until the motif is at its smallest
_SMALLEST_MOTIF = 0.45  # sizes
_SMALLEST_STROKE = 0.9 + JUST_OFF_ROUND  # sizes across; a smaller one is a detail, such as an eye
_SCRIBBLE_LENGTH = 5 + OFF_ROUND  # extents; a small stroke that is longer is shading, which a border would blot
_MOST_SIZES_A_DRAWING = 14  # or a shape that is several motifs across would count as a detail, and stay plain
_LEAST_SCALE = 0.65  # on a stretch that is shorter than a tile; a smaller motif would look like a speck
_HANGING = 3.0  # times its height above the line; a border that reaches so far below hangs down, even on a frame
_TIGHTEST_ROW = 0.92  # of its length, to which a loose row's gaps may close before its motifs shrink

_SWATCH_RING = 0.34  # its radius
_SWATCH_BAND = 0.27  # the height of the band on it, and
_SWATCH_MOTIF = 0.34  # the length of a motif, are no more than these


class BorderReading(Reading):
    name = "pattern"
    has_sized_motifs = False  # its lines are as wide as its picture has them
    has_sparse_points = False
    needs_holding_still = True
    suits_ink = False

    def is_for(self, style: Style) -> bool:
        return style.border is not None

    def motif_lengths(self, strokes: StrokeMetrics, size: float) -> Floats:
        motif = np.clip(strokes.extent / _MOTIFS_ACROSS, _SMALLEST_MOTIF * size, size)
        is_scribble = (motif < size) & (strokes.length > _SCRIBBLE_LENGTH * strokes.extent)
        return np.where(is_scribble | (strokes.extent < _SMALLEST_STROKE * size), 0.0, motif)

    def estimate_points(self, style: Style, settings: Pattern, length: float) -> float:
        return length * _train(style, settings).tiles.points_a_motif

    def measure_footprint(self, style: Style, settings: Pattern) -> Footprint:
        below, above = _train(style, settings).tiles.heights
        return Footprint(
            heights=(below, above),
            can_fold=False,
            grows=True,  # a picture has an upper side
            reads_gestures=False,
            is_unbroken=bool(style.border and style.border.ribbons),
            flip=settings.flip,
            sizes_a_drawing=min(1 / style.proportion, _MOST_SIZES_A_DRAWING),
            motif_lengths=self.motif_lengths,
            plain_channels={},
            is_picture=below < _HANGING * above,
        )

    def redraw(self, style: Style, lines: Lines, settings: Pattern) -> Marks:
        """A picture is never mirrored. For its other side it is laid from the line's other end."""
        model = _train(style, settings)
        is_reversed = _choose_directions(model, lines, settings)
        local = lines.local[lines.arc.runs.reverse_indices(is_reversed)]
        arc = ArcLength(local, lines.arc.runs, lines.arc.closed)
        band = Band(segment_guides(local, arc), arc.closed, model.tiles)
        steps = space_tiles(model, band, lines.stroke_seeds, settings)

        scale = np.clip(steps.fit / (_TIGHTEST_ROW if model.tiles.is_loose else 1), _LEAST_SCALE, 1)
        splices = Splices(model, band, steps) if model.tiles.strand_count else None
        parts = []
        if splices:
            scale = steps.lines.repeat(steps.lines.mean(scale))  # strands can't jump in height at a corner
            parts.append(lay_strands(model, band, steps, splices, scale))
        parts.append(lay_motifs(model.tiles, band, steps, splices, scale))
        return _stack(Laid.join(parts), model, lines, is_reversed)

    def draw_swatch(self, style: Style) -> Swatch:
        height = sum(_train(style, Pattern()).tiles.heights)
        ring = make_strokes(draw_oval(0, _SWATCH_RING, _SWATCH_RING), closed=True)
        return Swatch(ring, size=_SWATCH_BAND / max(height, _SWATCH_BAND / _SWATCH_MOTIF))


def _train(style: Style, settings: Pattern) -> BorderModel:
    assert style.border
    return train_border(style.border, settings.follow, settings.mix)


def _choose_directions(model: BorderModel, lines: Lines, settings: Pattern) -> Bools:
    """Return (lines,): whether the border runs against each."""
    if not model.has_an_up:
        return np.full(len(lines.stroke_seeds), settings.flip)
    if lines.is_mirrored is not None:
        return lines.is_mirrored
    return np.asarray(find_sides(lines.local, lines.arc, upward=True).is_outside_on_right != settings.flip)


def _stack(laid: Laid, model: BorderModel, lines: Lines, is_reversed: Bools) -> Marks:
    """Put the marks in the picture's stacking order, and otherwise in the order in which the line was drawn."""
    runs_back = is_reversed[laid.line]
    is_strand = laid.motif == 0
    along = laid.motif * (model.stacking.way or np.where(runs_back, -1, 1))
    order = np.lexsort((laid.mark, along, model.stacking.layer[laid.mark], laid.line))
    runs, points = laid.runs.select(order)
    points = points[runs.reverse_indices((runs_back & is_strand)[order])]

    line = runs.repeat(laid.line[order])
    last_distance = lines.arc.distance[lines.arc.runs.last][line]

    def as_drawn(distance: Floats) -> Floats:
        return np.where(is_reversed[line], last_distance - distance[points], distance[points])

    return Marks(
        line=laid.line[order],
        runs=runs,
        local=as_vectors(laid.position[points], laid.depth[points]),
        distance=as_drawn(laid.distance),
        closed=laid.closed[order],
        channels={name: values[points] for name, values in laid.channels.items()},
        mark=laid.mark[order],
        motif=laid.motif[order],
        anchor=as_drawn(laid.anchor),
        scale=laid.scale[points],
    )
