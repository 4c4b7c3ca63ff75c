"""Learning a fill of dots or small motifs from a patch."""

from dataclasses import replace
from itertools import count

import numpy as np

from ....arrays import Complex2D, Floats
from ....errors import StylizeError
from ....geometry.areas import fill_rings, list_rings
from ....geometry.components import label_components
from ....geometry.vectors import TINY, as_vectors
from ...borders import Mark
from ...patches import Course
from ..bands.picture import box_centre, box_size
from .measures import (
    EXAMPLE_POINTS,
    MOST_EXAMPLES,
    SAME_WAY,
    choose_radius,
    find_axis,
    measure_hull,
    relative_angle,
    suit_pen,
    take_part,
)

_FEWEST_MOTIFS = 4
_PLAINLY_MOTIFS = 20
_SAME_MOTIF = 0.35  # of their size, between the middles of strokes that are one motif, as those of a cross are
_LARGEST_MOTIF = 0.25  # of the picture
_ROUNDISH = 0.45  # the least spread of the motifs' places over the most
_IN_MIDDLE = 0.15  # of the motifs, which lie in the inner part of a patch; a ring has none there
_ELONGATED = 0.6  # how nearly the motifs' ink must lie along one axis, for that to be the way of the rows
_DOT = 0.2  # of its cell; a smaller motif is a dot
_DOT_CELL = 0.8  # gaps
_MOTIF_SIZE = 2.6  # gaps
_COLOURING_PEN = 0.11  # the radius, in a filled motif's sizes, of the pen that colours it in
_RING_STEP = 0.95  # of that radius, so that the last ring covers the middle
_SCATTER = 2.5  # times the relative spread of distances between neighbours


def learn_motifs(marks: list[Mark], radius: float) -> tuple[list[Course], float, bool]:
    """As `learn_lines`."""
    from scipy.spatial import KDTree

    motifs = _group_into_motifs(marks)
    outlines = [np.concatenate([mark.points for mark in motif]) for motif in motifs]
    centres = np.array([box_centre(outline) for outline in outlines])
    area, perimeter = measure_hull(centres)
    if len(motifs) < _FEWEST_MOTIFS or area < TINY:
        raise StylizeError("That is no patch of shading. Cover an area with lines, a scribble, dots or small marks")
    # Pick's theorem: the hull's area is a cell for each motif inside it, and half a cell for each on its edge.
    cell = (perimeter / 2 + np.sqrt(perimeter**2 / 4 + 4 * (len(motifs) - 1) * area)) / (2 * (len(motifs) - 1))

    axis, agreement = find_axis(np.concatenate([np.diff(mark.points) for mark in marks]))
    size = float(np.median([box_size(outline) for outline in outlines]))
    is_dot = size < _DOT * cell
    axis = axis if agreement > _ELONGATED and not is_dot else 1 + 0j
    turned = [outline * axis.conjugate() for outline in outlines]
    excess = float(np.median([np.ptp(own.real) - np.ptp(own.imag) for own in turned]))
    pitch = (excess + np.hypot(excess, 2 * cell)) / 2  # which leaves the same gap ahead of a motif as beside it
    gap = suit_pen(cell / _DOT_CELL, radius) if is_dot else min(size / _MOTIF_SIZE, cell / _DOT_CELL)

    apart = np.asarray(KDTree(as_vectors(centres)).query(as_vectors(centres), k=2)[0])[:, 1]
    examples = [
        _centre(mark, centres[number], axis * gap, number)
        for number, motif in enumerate(motifs[:MOST_EXAMPLES])
        for mark in motif
    ]
    examples = [line for mark in examples for line in _colour_in(mark, choose_radius(radius, gap))]
    course = Course(
        angle=relative_angle(axis),
        spacing=round(max(cell**2 / pitch / gap, _DOT_CELL), 4),
        pitch=round(pitch / gap, 4),
        scatter=round(min(_SCATTER * apart.std() / (apart.mean() + TINY), 1), 4),
        marks=tuple(examples),
    )
    is_evident = (
        len(motifs) >= _PLAINLY_MOTIFS and max(map(box_size, outlines)) < _LARGEST_MOTIF and _cover_area(centres)
    )
    return [course], gap, is_evident


def _group_into_motifs(marks: list[Mark]) -> list[list[Mark]]:
    from scipy.spatial import KDTree

    centres = as_vectors(np.array([box_centre(mark.points) for mark in marks]))
    # Dashes lie nearer to each other than they are long, so only strokes that differ in direction are joined.
    reach = _SAME_MOTIF * np.median([box_size(mark.points) for mark in marks])
    one, other = KDTree(centres).query_pairs(reach, output_type="ndarray").T
    axes = np.array([find_axis(np.diff(mark.points))[0] for mark in marks])
    cross = np.abs((axes[one] * axes[other].conj()).imag) > np.sin(SAME_WAY)
    label = label_components(len(marks), one[cross], other[cross])
    motifs: dict[int, list[Mark]] = {}
    for number, mark in zip(label.tolist(), marks, strict=True):
        motifs.setdefault(number, []).append(mark)
    return list(motifs.values())


def _centre(mark: Mark, centre: complex, step: complex, motif: int) -> Mark:
    """Return it about the origin, in the frame of a course, with few points."""
    kept = take_part(mark, slice(None, None, len(mark.points) // EXAMPLE_POINTS + 1))
    channels = {name: kept.channel(name).round(3) for name in ("width", "opacity")}
    points = ((kept.points - centre) / step).round(4)
    return Mark(points=points, closed=mark.closed, motif=motif, channels=channels, fill_group=mark.fill_group)


def _colour_in(mark: Mark, radius: float) -> list[Mark]:
    """Return a filled mark as rings, one inside another, which a pen of its own width makes solid."""
    area = fill_rings([mark.points], "nonzero") if mark.fill_group else None
    if not area:
        return [replace(mark, fill_group=0)]
    pen = _COLOURING_PEN * box_size(mark.points)
    rings: list[Complex2D] = []
    for lap in count():
        inner = area.buffer(-pen * (_RING_STEP * lap + 0.5), quad_segs=3).simplify(pen / 8)
        if inner.is_empty:
            break
        rings += list_rings(inner)
    width = round(pen / radius, 3)
    coloured = [
        Mark(points=ring.round(4), closed=True, motif=mark.motif, channels={"width": np.full(len(ring), width)})
        for ring in rings
    ]
    return coloured or [replace(mark, fill_group=0)]


def _cover_area(centres: Complex2D) -> bool:
    """Whether they are spread over a patch, and not along a band or round a ring."""
    offsets = centres - centres.mean()
    elongation = abs((offsets**2).sum()) / (np.abs(offsets) ** 2).sum()
    is_roundish = np.sqrt((1 - elongation) / (1 + elongation)) > _ROUNDISH
    distance: Floats = np.abs(offsets)
    return bool(is_roundish and np.mean(distance < np.quantile(distance, 0.9) / 2) > _IN_MIDDLE)
