"""What the two kinds of patch have in common."""

import numpy as np

from ....arrays import Complex2D
from ....geometry.vectors import TINY, as_vectors
from ....settings.groups import Shading
from ...borders import Mark

MOST_EXAMPLES = 24  # lines or motifs that are kept in a course
EXAMPLE_POINTS = 40  # on a motif, or on a straight line; one that loops gets more
_USUAL_RADIUS = 0.15  # gaps, for strokes that have none
_CLEAR_RADIUS = 0.19
_MOST_ENLARGEMENT = 2.2
_RADII = (0.07, 0.4)
LONG_LINE = 0.33  # of the picture's size; most of a hatching's ink is in lines so long
STRAIGHT = 0.9  # chord over length, for lines that can be nothing but hatching. Wavy ones may be examples of a pattern
SAME_WAY = np.radians(20)


def choose_radius(drawn: float, gap: float) -> float:
    """In gaps."""
    return float(np.clip(drawn / gap, *_RADII)) if drawn else _USUAL_RADIUS


def find_axis(edges: Complex2D) -> tuple[complex, float]:
    """Return the direction, up to its sign, in which the `edges` (n,) mostly run, and from 0 to 1 how much they do."""
    length = np.abs(edges)
    doubled = (edges**2 / (length + TINY)).sum()  # squaring makes opposite directions agree
    return complex(np.exp(0.5j * np.angle(doubled))), float(abs(doubled) / (length.sum() + TINY))


def take_part(mark: Mark, points: slice) -> Mark:
    return Mark(points=mark.points[points], channels={name: values[points] for name, values in mark.channels.items()})


def measure_hull(points: Complex2D) -> tuple[float, float]:
    """Return the area and the perimeter of the convex hull of (n,) points."""
    import shapely

    hull = shapely.multipoints(as_vectors(points)[:, :2]).convex_hull
    return float(hull.area), float(hull.length)


def relative_angle(axis: complex) -> float:
    """A course's angle is added to the fill's, whose default so gives the patch as it was drawn."""
    return round(float(np.angle(axis)) - Shading.fill_angle, 4)


def suit_pen(gap: float, radius: float) -> float:
    """A patch in a fine pen is drawn larger, or its marks would be too faint to see."""
    return float(np.clip(radius / _CLEAR_RADIUS, gap / _MOST_ENLARGEMENT, gap)) if radius else gap
