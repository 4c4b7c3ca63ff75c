"""Stipple, and learned fills of small motifs: things that are set along the rows. Lengths are in rows."""

import numpy as np

from ..arrays import Complex2D, Ints
from ..geometry.runs import Runs
from ..randomness import draw_signed, hash_integers
from ..style.borders import Mark
from ..style.patches import Course
from .scanning import Frames, Spans
from .sketched import Sketched

_DOT = Mark(points=np.zeros(1, complex))
_STRAY = 0.42  # of the way to the next motif, at full scatter
_PRESSURE = 0.6  # of the width, from dot to dot, at full looseness
_SHORTEST = 0.3  # a shorter span only grazes a corner
_SIZES = (1.0, 0.75, 0.5)  # that are tried in turn for a motif, until it fits inside the edge

_ACROSS, _ALONG, _PRESSING, _CHOOSING = range(4)  # what a random number is for


def draw_stamps(frames: Frames, spans: Spans, course: Course, looseness: float, scatter: float) -> Sketched:
    pitch = course.pitch / course.spacing
    shape, seed, on_row = _place_on_rows(spans.select(spans.right - spans.left > _SHORTEST), pitch)
    strayed = on_row + _STRAY * scatter * (pitch * draw_signed(seed, _ALONG) + 1j * draw_signed(seed, _ACROSS))
    centre = np.where(frames.contain(shape, strayed), strayed, on_row)

    marks = sorted(course.marks or [_DOT], key=lambda mark: mark.motif)
    examples = Runs.of([len(mark.points) for mark in marks])
    motifs = Runs.of(np.unique([mark.motif for mark in marks], return_counts=True)[1])
    of_stamps, mark = motifs.select(hash_integers(seed, _CHOOSING) % len(motifs))
    runs, point = examples.select(mark)
    stamp = runs.repeat(of_stamps.run_index)
    offset = np.concatenate([own.points for own in marks])[point] / course.spacing

    size = np.full(len(centre), 0.0 if course.marks else 1.0)
    for attempt in _SIZES:
        trying = np.flatnonzero(size[stamp] == 0)
        is_inside = frames.contain(shape[stamp[trying]], centre[stamp[trying]] + attempt * offset[trying])
        pokes_out = np.bincount(stamp[trying], ~is_inside, len(centre)) > 0
        size[(size == 0) & ~pokes_out] = attempt

    is_kept = size[of_stamps.run_index] > 0
    runs, kept = runs.select(is_kept)
    stamp, point = stamp[kept], point[kept]
    owner = of_stamps.run_index[is_kept]
    width, opacity = (np.concatenate([own.channel(name) for own in marks])[point] for name in ("width", "opacity"))
    return Sketched(
        runs=runs,
        shape=shape[owner],
        seed=seed[owner],
        closed=np.array([own.closed for own in marks], bool)[mark[is_kept]],
        points=centre[stamp] + size[stamp] * offset[kept],
        width=width
        * size[stamp]
        * (1 + _PRESSURE * looseness * (not course.marks) * draw_signed(seed, _PRESSING))[stamp],
        opacity=opacity,
    )


def _place_on_rows(spans: Spans, pitch: float) -> tuple[Ints, Ints, Complex2D]:
    """Return each motif's shape, seed and place. Rows are staggered, and a span too short for any gets one midway."""
    stagger = spans.row % 2 / 2
    first = np.ceil(spans.left / pitch - stagger).astype(int)
    counts = np.floor(spans.right / pitch - stagger).astype(int) - first + 1
    runs = Runs.of(np.maximum(counts, 1))
    column = runs.repeat(first) + runs.index_in_run
    x = np.where(
        runs.repeat(counts > 0), (column + runs.repeat(stagger)) * pitch, runs.repeat(spans.left + spans.right) / 2
    )
    return runs.repeat(spans.shape), hash_integers(runs.repeat(spans.seed), column), x + 1j * runs.repeat(spans.y)
