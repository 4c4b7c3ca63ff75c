"""Non-stationary styles, such as leaves: an example runs once from base to tip, and both halves share it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.loops import loop_spans, sample_rows, signed_areas
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_vectors, turn, unit
from ...settings.groups import Pattern
from ..examples import STEPS
from ..hmm.model import Model
from ..synthesis.segments import segment_guides
from .pattern import Redrawn, decoded, laid, sequences

MOTIFS = 8
"""In each half of an outline."""
_RING = 96
_LONGEST_OVERSHOOT = 0.05  # of the line
_LEAST_AREA = 0.012  # over length squared: a line that encloses less is a stalk, a vein or a scribble


@dataclass(frozen=True)
class Halves:
    """Runs from base to tip. A closed outline gives two in a row, and an open arc one."""

    line: Ints
    base: Floats
    tip: Floats
    """As shares of the line's span. They may lie outside 0 to 1, round a loop"""
    second: Bools
    start: Floats
    span: Floats
    loops: Bools

    def distances(self, half: Ints, progress: Floats) -> Floats:
        """Along the drawn line, of spots from 0 at the base to 1 at the tip."""
        share = self.base[half] + progress * (self.tip - self.base)[half]
        return self.start[half] + np.where(self.loops[half], share % 1, share) * self.span[half]

    def points(self, local: Floats, arc: ArcLength, count: int) -> Complex2D:
        every = np.arange(len(self.line))[:, None]
        return sample_rows(local, arc, self.line, self.distances(every, np.linspace(0, 1, count)))


def halves_of(local: Floats, arc: ArcLength, any_line: bool = False) -> Halves:
    """Of the lines that could be outlines, or of all if `any_line`."""
    spans, every = loop_spans(local, arc), np.arange(len(arc.runs))
    rows = sample_rows(local, arc, every, spans.distances(every[:, None], np.linspace(0, 1, _RING + 1)))
    base = np.where(spans.loops, _axis(rows[:, :-1]), 0)
    tip = np.where(spans.loops, base + _RING // 2, _RING)
    # A leaf is widest nearer its base.
    ends = rows[every, base], rows[every, tip]
    onto_axis = (rows - ends[0][:, None]) / (ends[1] - ends[0] + TINY)[:, None]
    width = onto_axis.imag**2
    backward = (onto_axis.real * width).sum(axis=1) > 0.5003 * width.sum(axis=1)
    base, tip = np.where(backward, tip, base) / _RING, np.where(backward, base, tip) / _RING

    span = spans.stop - spans.start
    encloses = np.abs(signed_areas(rows)) > np.where(spans.loops, 1, 6) * _LEAST_AREA * span**2
    parts = Runs.of((encloses | any_line) * (1 + spans.loops))
    line, second = parts.run_index, parts.index_in_run == 1
    tip = np.where(second, 2 * base[line] - tip[line], tip[line])
    return Halves(line, base[line], tip, second, spans.start[line], span[line], spans.loops[line])


def _axis(rings: Complex2D) -> Ints:
    """The point of each ring from which the chord halfway round is most like a midrib: long, pointed, a mirror."""
    half, step = _RING // 2, np.arange(4, _RING // 2, 4)
    start = np.arange(half)
    chord = rings[:, half:] - rings[:, :half]
    ahead, behind = (
        (rings[:, (start[:, None] + way * step) % _RING] - rings[:, :half, None]) * unit(chord).conj()[..., None]
        for way in (1, -1)
    )
    longest = np.abs(chord).max(axis=1, keepdims=True) + TINY
    lopsided = np.abs(ahead - behind.conj()).mean(axis=2) / longest
    pointed = np.abs(turn(rings - np.roll(rings, 5, 1), np.roll(rings, -5, 1) - rings))
    score = np.abs(chord) / longest - lopsided + 0.15 * np.maximum(pointed[:, :half], pointed[:, half:])
    return score.round(6).argmax(axis=1)


def outlined(model: Model, local: Floats, arc: ArcLength, keys: Ints, settings: Pattern) -> Redrawn | None:
    halves, count = halves_of(local, arc), MOTIFS * STEPS * 2 + 1
    if not len(halves.line):
        return None
    rows = halves.points(local, arc, count)
    motif = np.abs(np.diff(rows)).sum(axis=1) / MOTIFS
    scaled, open_ended = as_vectors((rows / motif[:, None]).ravel()), np.zeros(len(rows), bool)
    legs = segment_guides(scaled, ArcLength(scaled, Runs.of(np.full(len(rows), count)), open_ended), 0.4, False, MOTIFS)
    side = np.where((signed_areas(rows) > 0) != settings.flip, -1.0, 1.0)
    observed = sequences(model, legs, keys[halves.line], side, np.zeros(legs.steps.total))
    path = decoded(model, observed, settings).reshape(len(rows), -1)
    path[halves.second] = path[np.flatnonzero(halves.second) - 1]  # symmetry
    new = laid(model, legs, path.ravel(), side, open_ended, settings)

    # A second half comes back from the tip, without the two points that it shares with the first.
    kept = Runs.of(new.runs.counts - 2 * halves.second)
    backward = kept.repeat(halves.second | (~halves.loops & (halves.tip < halves.base)))
    from_start, from_end = (
        kept.repeat(new.runs.first) + kept.index_in_run,
        kept.repeat(new.runs.last - halves.second) - kept.index_in_run,
    )
    order = np.where(backward, from_end, from_start)
    distance = halves.distances(kept.run_index, np.clip(new.distance[order] / MOTIFS, 0, 1))
    points = new.local[order] * kept.repeat(motif)[:, None]
    points[:, 2] = arc.locate(kept.repeat(halves.line), distance).read(local[:, 2])
    whole_lines = Runs(np.append(kept.first[~halves.second], kept.total))
    learned = None if new.learned is None else new.learned[order]
    first = ~halves.second
    outlines = Redrawn(halves.line[first], whole_lines, points, distance, halves.loops[first], learned)
    return _with_stalks(outlines, local, arc, halves.start[first], (halves.start + halves.span)[first])


def _with_stalks(outlines: Redrawn, local: Floats, arc: ArcLength, start: Floats, stop: Floats) -> Redrawn:
    """Put back a stalk or a midrib that was drawn in one go with its leaf. A slight overshoot stays trimmed."""
    length = arc.length[outlines.line]
    stalked = np.maximum(start, length - stop) > _LONGEST_OVERSHOOT * length
    if not stalked.any():
        return outlines
    rows, drawn = outlines.runs.split(np.arange(outlines.runs.total)), arc.runs.split(np.arange(len(local)))
    for index in np.flatnonzero(stalked):
        ring, own = rows[index], drawn[outlines.line[index]]
        ring = np.roll(ring, -outlines.distance[ring].argmin())
        ring = (
            ring if outlines.distance[ring[len(ring) // 4]] < outlines.distance[ring[-len(ring) // 4]] else ring[::-1]
        )
        head, tail = (
            outlines.runs.total + own[part]
            for part in (arc.distance[own] < start[index], arc.distance[own] > stop[index])
        )
        rows[index] = np.concatenate([head, ring, ring[:1], tail])
    order = np.concatenate(rows)
    learned = None if outlines.learned is None else np.append(outlines.learned, np.zeros(len(local), int))[order]
    points, distance = (
        np.concatenate([outlines.local, local])[order],
        np.append(outlines.distance, arc.distance)[order],
    )
    return Redrawn(
        outlines.line, Runs.of([len(row) for row in rows]), points, distance, outlines.closed & ~stalked, learned
    )
