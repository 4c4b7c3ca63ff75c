"""Layers of one drawing that are set a little in front of each other, and are seen as one."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.vectors import norm, normalize
from ...strokes import UNLINED, Strokes
from .contacts import Contacts, area_vectors, find_contacts

_FURTHEST = 3.0  # sizes in depth; beyond it is another drawing
_SAME_DEPTH = 0.005  # sizes
_FLAT = 0.1  # sizes of depth within one stroke
_MOSTLY_FLAT = 0.9  # of the strokes; with fewer, it is a drawing in space and has no layers
_SQUASH = 0.005  # of its depth that a layer keeps: all come within reach, and the nearest is still the nearest
_AT_HOME = 0.25  # of its edge on lines at its own depth, with which a fill looks no further
_BELONGS = 0.4  # of a layer's edges on the lines of another; drawings that merely overlap share far less


@dataclass(frozen=True)
class Layers:
    normal: Floats
    """(3,)"""
    depth: Floats
    """(strokes,): along the normal"""
    level: Ints
    """(strokes,): a number that those at one depth share"""
    size: float

    @classmethod
    def find(cls, strokes: Strokes, size: float) -> "Layers | None":
        """None unless the strokes lie in several parallel planes."""
        areas = area_vectors(strokes)
        normal = normalize(areas)[norm(areas).argmax()]
        along = strokes.positions @ normal
        depth = strokes.runs.mean(along)
        is_flat = strokes.runs.max(along) - strokes.runs.min(along) < _FLAT * size
        if np.ptp(depth) < _SAME_DEPTH * size or is_flat.mean() < _MOSTLY_FLAT:
            return None
        rising = np.sort(depth)
        starts = rising[1:][np.diff(rising) > _SAME_DEPTH * size]
        return cls(normal, depth, np.searchsorted(starts, depth, "right"), size) if len(starts) else None

    def squash(self, strokes: Strokes) -> Strokes:
        """Return them as seen along the normal, all but in one plane."""
        return shift_strokes(strokes, (_SQUASH - 1) * self.depth[:, None] * self.normal)

    def are_near(self, one: Ints, other: Ints) -> Bools:
        return np.abs(self.depth[one] - self.depth[other]) < _FURTHEST * self.size


def shift_strokes(strokes: Strokes, shift: Floats) -> Strokes:
    """`shift` is (strokes, 3)."""
    return replace(strokes, positions=strokes.positions + strokes.runs.repeat(shift)) if shift.any() else strokes


def find_contacts_in_depth(strokes: Strokes, fills: Ints, rank: Floats, size: float) -> tuple[Contacts, Floats]:
    """As `find_contacts`, with each fill shifted into the plane of its lines. Also return the shifts (strokes, 3)."""
    contacts = find_contacts(strokes, fills, rank, size)
    shift = np.zeros((len(strokes), 3))
    if not (layers := Layers.find(strokes, size)):
        return contacts, shift
    level = layers.level
    fill, guide = contacts.samples.stroke, contacts.guide
    is_at_home = (guide != fill) & (level[guide] == level[fill]) & ~strokes.flags(UNLINED)[guide]
    loose = fills[contacts.samples.runs.mean(is_at_home.astype(float)) < _AT_HOME]
    if not len(loose):
        return contacts, shift

    seen = find_contacts(layers.squash(strokes), loose, rank, size)
    fill, guide, length = seen.samples.stroke, seen.guide, seen.samples.spacing
    is_across = (level[guide] != level[fill]) & layers.are_near(fill, guide)
    for own in np.unique(level[fill[is_across]]):
        is_own = level[fill] == own
        votes = np.bincount(level[guide[is_own & is_across]], length[is_own & is_across])
        if votes.sum() > _BELONGS * length[is_own].sum():
            movers = loose[level[loose] == own]
            shift[movers] = (layers.depth[level == votes.argmax()].mean() - layers.depth[movers, None]) * layers.normal
    return find_contacts(shift_strokes(strokes, shift), fills, rank, size) if shift.any() else contacts, shift
