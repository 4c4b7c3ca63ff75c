"""From a picture that has been sorted into motifs and strands to a style."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ....arrays import Complex2D, Floats
from ....geometry.polyline import arc_lengths
from ....geometry.vectors import TINY
from ...borders import MOST_TILES, Border, Mark
from ...content import CHANNELS
from ...examples import Style
from ..simplification import points_to_keep
from .axes import Axis
from .motifs import Motif, measure_difference
from .picture import Picture, box_centre
from .strands import splice_strand, take_points

_FINEST_DETAIL = 0.003  # of a motif's size or a band's height; a border is drawn larger than a pattern
_LEAST_CHANGE = 0.03  # from a channel's usual value; one that stays nearer isn't kept
_CLEARLY_ALIKER = 0.75  # how much less motifs must differ as they stand than when turned with the axis
_UPRIGHT_TURN = 1.5  # radians; motifs that stay as they are while the axis turns so far are meant to be upright

# The automatic size, in fractions of a drawing. All were chosen by eye.
_PLAIN_MOTIF = 0.05  # the size of a motif as plain as a heart
_PLAIN_INK = 3.0  # the length of such a motif's line, in its sizes
_WIDEST_MOTIF = 1.8  # times its size; a flat motif is drawn longer, or it couldn't be seen
_TRACK = 0.85  # of a row's height, which a motif counts as at least
_MOTIF_SIZES = (0.035, 0.075)
_STRAND_HEIGHT = 0.02  # of a band, times the square root of the lengths of line in one length of it
_TALLEST_BAND = 0.12
_LONGEST_TILE = 0.12


@dataclass(frozen=True, eq=False)
class Band:
    """A picture, sorted along an axis. Lengths are the picture's."""

    picture: Picture
    axis: Axis
    cuts: Floats
    motifs: Sequence[Motif] = ()
    strands: Mapping[int, Mark] = field(default_factory=dict)
    """Straightened, by their index in the picture"""
    level: float = 0.0
    """How far to the left of the axis the guide is"""
    centres_motifs: bool = False
    """Whether their distances from the axis are only the error of its fit"""

    @property
    def guide(self) -> Complex2D:
        """In the scene."""
        return self.picture.to_scene(self.axis.part(self.cuts[0], self.cuts[-1], self.level))


def make_style(bands: Sequence[Band], upright: bool) -> Style:
    """Several bands, which must have no strands, are laid end to end."""
    marks: list[Mark] = []
    cuts = np.zeros(1)
    for band in bands:
        band = replace(band, cuts=band.cuts[: MOST_TILES + 2 - len(cuts)])  # more would only repeat them
        stands = _motifs_stand(band)
        upright |= stands and band.axis.turning > _UPRIGHT_TURN
        shift = cuts[-1] - band.cuts[0] - 1j * band.level
        first_motif = max((mark.motif for mark in marks), default=-1) + 1
        for mark in _straighten_marks(band, keeps_heading=upright or stands):
            marks.append(replace(mark, points=mark.points + shift, motif=mark.motif + first_motif))
        cuts = np.append(cuts, band.cuts[1:] + shift.real)

    tile = float(np.diff(cuts).mean())
    marks = [replace(mark, points=mark.points / tile) for mark in marks]
    picture = bands[0].picture
    radius = round(picture.radius / tile, 5)
    border = Border(marks=simplify_marks(marks), cuts=(cuts / tile).round(4), radius=radius, upright=bool(upright))
    return Style(border=border, size=tile * picture.scale, proportion=_choose_proportion(border))


def _ink_as_drawn(band: Band, motif: Motif) -> Complex2D:
    return np.concatenate([band.picture.ink[stroke] for stroke in motif.strokes])


def _motifs_stand(band: Band) -> bool:
    """Whether the artist kept them the same way up along a curve, instead of turning them with it."""
    if band.axis.is_straight or (band.strands and not band.axis.has_corners) or len(band.motifs) < 2:
        return False
    drawn = [_ink_as_drawn(band, motif) for motif in band.motifs]
    turned = [ink * band.axis.heading_at(box_centre(ink)).conjugate() for ink in drawn]
    measure = _measure_across_sides if band.axis.has_corners else measure_difference
    return measure(drawn) < _CLEARLY_ALIKER * measure(turned)


def _measure_across_sides(shapes: Sequence[Complex2D]) -> float:
    """Neighbours on one straight side are alike either way, so each is compared with those half the row on."""
    half = len(shapes) // 2
    nearest = [
        min(measure_difference([shape, other]) for other in shapes[half + index :][:2])  # two things may take turns
        for index, shape in enumerate(shapes[:half])
    ]
    return float(np.median(nearest))


def _straighten_marks(band: Band, keeps_heading: bool) -> list[Mark]:
    """Return those between the cuts, in their stacking order. A motif is moved and turned as a whole."""
    marks = {
        index: splice_strand(strand, band.cuts) if strand.splices is None else strand
        for index, strand in band.strands.items()
    }
    inside = [motif for motif in band.motifs if band.cuts[0] <= motif.centre.real < band.cuts[-1]]
    for number, motif in enumerate(inside):
        ink = _ink_as_drawn(band, motif)
        heading = band.axis.heading_at(box_centre(ink))
        centre = box_centre(ink / heading) * heading
        place = band.axis.straighten(np.array([centre]))[0]
        if band.axis.closed:
            place += np.round((motif.centre.real - place.real) / band.axis.length) * band.axis.length
        if band.centres_motifs:
            place = complex(place.real, band.level)
        rotation = 1 if keeps_heading else heading.conjugate()
        for stroke in motif.strokes:
            mark = band.picture.marks[stroke]
            marks[stroke] = replace(mark, points=place + (mark.points - centre) * rotation, motif=number)
    return [marks[index] for index in sorted(marks)]


def simplify_marks(marks: Sequence[Mark]) -> tuple[Mark, ...]:
    """With only the points and channels that matter, rounded so that a preset's file is small. Lengths are in tiles."""
    height = np.ptp(np.concatenate([mark.points.imag for mark in marks]))
    tolerance = _FINEST_DETAIL * float(np.clip(height, 0.2, 1))
    return tuple(_simplify_mark(mark, tolerance) for mark in marks)


def _simplify_mark(mark: Mark, tolerance: float) -> Mark:
    channels = {
        name: values.round(3)
        for name, values in mark.channels.items()
        if np.abs(values - CHANNELS[name]).max() > _LEAST_CHANGE
    }
    count = len(mark.points)
    keep = points_to_keep(mark.points, channels, np.ones(count, bool), np.zeros(count), tolerance)
    if mark.splices is not None:
        keep[mark.splices] = True
    kept = take_points(replace(mark, points=mark.points.round(4), channels=channels), np.flatnonzero(keep) * 1.0)
    return kept if mark.splices is None else replace(kept, splices=keep.cumsum()[mark.splices] - 1)


def _choose_proportion(border: Border) -> float:
    """The more line a motif or a band holds, the larger it must be to be read."""
    height = np.ptp(np.concatenate([mark.points.imag for mark in border.marks])) + TINY
    by_motif: dict[int, list[Complex2D]] = {}
    for mark in border.marks:
        if mark.splices is None:
            by_motif.setdefault(mark.motif, []).append(mark.points)
    wanted = []
    for lines in by_motif.values():
        points = np.concatenate(lines)
        width, own_height = np.ptp(points.real), np.ptp(points.imag)
        size = max(own_height, np.sqrt(width * own_height), width / _WIDEST_MOTIF, 2 * border.radius) + TINY
        ink = sum(arc_lengths(line)[-1] for line in lines) / size
        if not border.strands:  # footprints are small, but their track is wide
            size = max(size, _TRACK * height)
        wanted.append(np.clip(_PLAIN_MOTIF * np.sqrt(ink / _PLAIN_INK), *_MOTIF_SIZES) / size)
    proportion = float(np.median(wanted)) if wanted else 0.0
    if border.strands:
        ink = sum(arc_lengths(mark.points)[-1] for mark in border.marks) / border.widths.sum()
        of_band = _STRAND_HEIGHT * np.sqrt(ink) / height
        proportion = float(np.clip(proportion, of_band, 2 * of_band))
    return max(round(float(min(proportion, _TALLEST_BAND / height, _LONGEST_TILE)), 4), 0.001)
