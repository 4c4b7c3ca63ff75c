"""Learning a fill from a shaded patch. Lengths are the picture's, and thresholds were chosen by eye."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Complex2D, Floats
from ...errors import StylizeError
from ...geometry.components import label_components
from ...geometry.polyline import arc_lengths
from ...geometry.vectors import TINY, as_vectors, wrap_angles
from ...settings.groups import Shading
from ..borders import Mark
from ..examples import Style
from ..patches import MOST_COURSES, Course, Patch
from .bands.picture import Picture, box_centre, box_size

_OUTLINE = 0.85  # of the picture's size; a ring so large goes round the patch, and is no part of it
_MOST_EXAMPLES = 24  # lines or motifs that are kept in a course
_EXAMPLE_POINTS = 40
_USUAL_RADIUS = 0.15  # gaps, for strokes that have none
_CLEAR_RADIUS = 0.19
_MOST_ENLARGEMENT = 2.2
_RADII = (0.07, 0.4)

_LONG_LINE = 0.33  # of the picture's size; most of a hatching's ink is in lines so long
_DIRECT = 0.55  # chord over length, above which a stroke is a line, though it may be a wavy one
_STRAIGHT = 0.9  # the same, for lines that can be nothing but hatching. Wavy ones may be examples of a pattern
_SAME_WAY = np.radians(20)
_FEWEST_LINES = 3  # in a course
_PLAINLY_LINES = 6
_SQUARISH = (0.35, 2.5)  # a course's breadth over its lines' length. Beyond these it is a band, and no patch
_FINEST_GAP = 1e-3
_LINE_GAP = 1.15  # the usual gaps that the spacing of the closest lines becomes

_FEWEST_LEGS = 5  # of a scribble
_SHORTEST_LEG = 0.15  # of the scribble's length along its legs; a shorter retreat is a shake of the pen
_TO_AND_FRO = 0.8  # how nearly all its headings must lie along one axis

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
_SCATTER = 2.5  # times the relative spread of distances between neighbours


@dataclass(frozen=True)
class LearnedFill:
    style: Style
    is_evident: bool
    """Whether the picture could hardly be meant as anything else"""


def learn_fill(picture: Picture) -> LearnedFill:
    marks = _without_outline(list(picture.marks))
    legs = [_split_scribble(mark) for mark in marks]
    lines = [leg for own in legs for leg in own]
    length = np.array([arc_lengths(line.points)[-1] for line in lines])
    chord = np.array([abs(line.points[-1] - line.points[0]) * (not line.closed) for line in lines])
    is_line = chord > _DIRECT * length
    if length[is_line & (chord > _LONG_LINE)].sum() > length.sum() / 2:
        kept = [line for line, keep in zip(lines, is_line, strict=True) if keep]
        courses, gap, is_evident = _learn_lines(kept, 2 * len(marks) < len(lines), picture.radius)
        is_evident &= chord[is_line].sum() > _STRAIGHT * length.sum()
    else:
        courses, gap, is_evident = _learn_motifs(marks, picture.radius)
    radius = float(np.clip(picture.radius / gap, *_RADII)) if picture.radius else _USUAL_RADIUS
    patch = Patch(courses=tuple(courses), radius=round(radius, 4))
    return LearnedFill(Style(reading="fill", patch=patch, size=gap * picture.scale), bool(is_evident))


def _without_outline(marks: list[Mark]) -> list[Mark]:
    def is_outline(mark: Mark) -> bool:
        size = box_size(mark.points)
        goes_round = mark.closed or abs(mark.points[-1] - mark.points[0]) < size / 4
        return size > _OUTLINE and goes_round

    return [mark for mark in marks if not is_outline(mark)] or marks


def _find_axis(edges: Complex2D) -> tuple[complex, float]:
    """Return the direction, up to its sign, in which the `edges` (n,) mostly run, and from 0 to 1 how much they do."""
    length = np.abs(edges)
    doubled = (edges**2 / (length + TINY)).sum()  # squaring makes opposite directions agree
    return complex(np.exp(0.5j * np.angle(doubled))), float(abs(doubled) / (length.sum() + TINY))


def _take(mark: Mark, points: slice) -> Mark:
    return Mark(points=mark.points[points], channels={name: values[points] for name, values in mark.channels.items()})


def _split_scribble(mark: Mark) -> list[Mark]:
    """Return its legs, or the mark itself if it doesn't go to and fro."""
    axis, agreement = _find_axis(np.diff(mark.points))
    if agreement < _TO_AND_FRO:
        return [mark]
    along = (mark.points * axis.conjugate()).real.tolist()
    least_retreat = _SHORTEST_LEG * (max(along) - min(along))
    turns, farthest, way = [0], 0, 0.0
    for index, place in enumerate(along):
        progress = place - along[farthest]
        if way * progress > 0:
            farthest = index
        elif abs(progress) > least_retreat:
            turns += [farthest] if way else []
            farthest, way = index, np.sign(progress)
    turns.append(len(along) - 1)
    return (
        [_take(mark, slice(start, stop + 1)) for start, stop in pairwise(turns)]
        if len(turns) > _FEWEST_LEGS
        else [mark]
    )


def _measure_hull(points: Complex2D) -> tuple[float, float]:
    """Return the area and the perimeter of the convex hull of (n,) points."""
    import shapely

    hull = shapely.multipoints(as_vectors(points)[:, :2]).convex_hull
    return float(hull.area), float(hull.length)


def _relative_angle(axis: complex) -> float:
    """A course's angle is added to the fill's, whose default so gives the patch as it was drawn."""
    return round(float(np.angle(axis)) - Shading.fill_angle, 4)


def _suit_pen(gap: float, radius: float) -> float:
    """A patch in a fine pen is drawn larger, or its marks would be too faint to see."""
    return float(np.clip(radius / _CLEAR_RADIUS, gap / _MOST_ENLARGEMENT, gap)) if radius else gap


def _learn_lines(lines: list[Mark], is_joined: bool, radius: float) -> tuple[list[Course], float, bool]:
    """Return the courses, the length of a gap, and whether it is plainly a patch."""
    families = _group_by_direction(lines)
    if not families:
        raise StylizeError(f"A patch of hatching needs {_FEWEST_LINES} or more lines side by side")
    measures = [_measure_family(family) for family in families]
    gap = _suit_pen(min(spacing for _, spacing, _ in measures) / _LINE_GAP, radius)
    if gap < _FINEST_GAP:
        raise StylizeError("The lines lie on top of each other. Draw them side by side, as you would shade")
    courses = [
        Course(
            angle=_relative_angle(axis),
            spacing=round(spacing / gap, 4),
            is_joined=is_joined,
            marks=tuple(_straighten(line, gap) for line in _pick_examples(family)),
        )
        for family, (axis, spacing, _) in zip(families, measures, strict=True)
    ]
    are_enough = sum(map(len, families)) >= max(_PLAINLY_LINES, _STRAIGHT * len(lines))
    is_close = all(spacing < _LONG_LINE / 2 for _, spacing, _ in measures)
    return (
        courses,
        gap,
        are_enough and is_close and all(_SQUARISH[0] < aspect < _SQUARISH[1] for *_, aspect in measures),
    )


def _group_by_direction(lines: list[Mark]) -> list[list[Mark]]:
    chords = np.array([line.points[-1] - line.points[0] for line in lines])
    doubled = 2 * np.angle(chords)
    is_free = np.ones(len(lines), bool)
    families: list[list[Mark]] = []
    candidates = np.linspace(-np.pi, np.pi, 72, endpoint=False)
    is_near = np.abs(wrap_angles(candidates[:, None] - doubled)) < 2 * _SAME_WAY
    while len(families) < MOST_COURSES:
        members = is_near[(is_near @ (np.abs(chords) * is_free)).argmax()] & is_free
        if members.sum() < _FEWEST_LINES:
            break
        families.append([lines[index] for index in np.flatnonzero(members)])
        is_free &= ~members
    return families


def _measure_family(lines: list[Mark]) -> tuple[complex, float, float]:
    """Return their direction, their spacing, and their breadth over the length of the longer ones."""
    ends = np.array([line.points[[0, -1]] for line in lines])
    chords = ends[:, 1] - ends[:, 0]
    axis, _ = _find_axis(chords)
    area, _ = _measure_hull(ends.ravel())
    length = np.abs(chords)
    breadth = np.ptp((ends.mean(axis=1) * axis.conjugate()).imag)
    return axis, area / (length.sum() - length.mean()), float(breadth / np.quantile(length, 0.75))


def _pick_examples(lines: list[Mark]) -> list[Mark]:
    """The longer half, since those at a patch's corners are too short to show the hand."""
    longest_first = sorted(lines, key=lambda line: -abs(line.points[-1] - line.points[0]))
    return longest_first[: min(len(lines) // 2 + 1, _MOST_EXAMPLES)]


def _straighten(line: Mark, gap: float) -> Mark:
    """Return it along the x axis, from the left, in gaps."""
    chord = line.points[-1] - line.points[0]
    points = (line.points - line.points[0]) * abs(chord) / chord / gap
    drawn_x = np.maximum.accumulate(points.real)
    x = np.linspace(0, abs(chord) / gap, min(len(points), _EXAMPLE_POINTS))
    channels = {name: np.interp(x, drawn_x, line.channel(name)).round(3) for name in ("width", "opacity")}
    return Mark(points=(x + 1j * np.interp(x, drawn_x, points.imag)).round(4), channels=channels)


def _learn_motifs(marks: list[Mark], radius: float) -> tuple[list[Course], float, bool]:
    """As `_learn_lines`."""
    from scipy.spatial import KDTree

    motifs = _group_into_motifs(marks)
    outlines = [np.concatenate([mark.points for mark in motif]) for motif in motifs]
    centres = np.array([box_centre(outline) for outline in outlines])
    area, perimeter = _measure_hull(centres)
    if len(motifs) < _FEWEST_MOTIFS or area < TINY:
        raise StylizeError("That is no patch of shading. Cover an area with lines, a scribble, dots or small marks")
    # Pick's theorem: the hull's area is a cell for each motif inside it, and half a cell for each on its edge.
    cell = (perimeter / 2 + np.sqrt(perimeter**2 / 4 + 4 * (len(motifs) - 1) * area)) / (2 * (len(motifs) - 1))

    axis, agreement = _find_axis(np.concatenate([np.diff(mark.points) for mark in marks]))
    size = float(np.median([box_size(outline) for outline in outlines]))
    is_dot = size < _DOT * cell
    axis = axis if agreement > _ELONGATED and not is_dot else 1 + 0j
    turned = [outline * axis.conjugate() for outline in outlines]
    excess = float(np.median([np.ptp(own.real) - np.ptp(own.imag) for own in turned]))
    pitch = (excess + np.hypot(excess, 2 * cell)) / 2  # which leaves the same gap ahead of a motif as beside it
    gap = _suit_pen(cell / _DOT_CELL, radius) if is_dot else min(size / _MOTIF_SIZE, cell / _DOT_CELL)

    apart = np.asarray(KDTree(as_vectors(centres)).query(as_vectors(centres), k=2)[0])[:, 1]
    examples = [
        _centre(mark, centres[number], axis * gap, number)
        for number, motif in enumerate(motifs[:_MOST_EXAMPLES])
        for mark in motif
    ]
    course = Course(
        angle=_relative_angle(axis),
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
    axes = np.array([_find_axis(np.diff(mark.points))[0] for mark in marks])
    cross = np.abs((axes[one] * axes[other].conj()).imag) > np.sin(_SAME_WAY)
    label = label_components(len(marks), one[cross], other[cross])
    motifs: dict[int, list[Mark]] = {}
    for number, mark in zip(label.tolist(), marks, strict=True):
        motifs.setdefault(number, []).append(mark)
    return list(motifs.values())


def _centre(mark: Mark, centre: complex, step: complex, motif: int) -> Mark:
    """Return it about the origin, in the frame of a course, with few points."""
    kept = _take(mark, slice(None, None, len(mark.points) // _EXAMPLE_POINTS + 1))
    channels = {name: kept.channel(name).round(3) for name in ("width", "opacity")}
    return Mark(points=((kept.points - centre) / step).round(4), closed=mark.closed, motif=motif, channels=channels)


def _cover_area(centres: Complex2D) -> bool:
    """Whether they are spread over a patch, and not along a band or round a ring."""
    offsets = centres - centres.mean()
    elongation = abs((offsets**2).sum()) / (np.abs(offsets) ** 2).sum()
    is_roundish = np.sqrt((1 - elongation) / (1 + elongation)) > _ROUNDISH
    distance: Floats = np.abs(offsets)
    return bool(is_roundish and np.mean(distance < np.quantile(distance, 0.9) / 2) > _IN_MIDDLE)
