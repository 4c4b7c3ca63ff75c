"""Sorting a picture along the guides that the artist drew."""

from dataclasses import replace

import numpy as np

from ...arrays import Complex2D
from ...errors import StylizeError
from ...geometry.polyline import resample
from .bands.assembly import Band
from .bands.axes import Axis
from .bands.lines import is_plain_mark
from .bands.motifs import Motif, find_motifs
from .bands.picture import Picture, box_centre, box_size
from .bands.sorting import (
    Sorted,
    sort_as_motif,
    sort_as_row,
)
from .bands.strand_sorting import sort_as_strands
from .line_evidence import are_plain_marks

_LEAST_GUIDED_SPAN = 0.5  # of its guide, for a line that is an example by itself
_FARTHEST_GUIDE = 2.0  # in a band's heights from its middle; a guide that is farther off was drawn apart
_GUIDE_PROBES = 64  # along each guide, to find which is nearest to a stroke


def sort_along_guides(picture: Picture, guides: list[Complex2D]) -> tuple[dict[str, Sorted], bool]:
    """Return the ways to sort it, and whether it is rather lines. Each guide has the strokes that are nearest to it."""
    probes = np.array([resample(guide, _GUIDE_PROBES) for guide in guides])
    nearest = np.array([np.abs(probes - box_centre(ink)).min(axis=1).argmin() for ink in picture.ink])
    groups = [(picture.select(np.flatnonzero(nearest == own).tolist()), guides[own]) for own in np.unique(nearest)]
    each = [_sort_along_guide(part, guide) for part, guide in groups]
    pair_off = len(picture) == len(guides) and all(map(_can_be_line, picture.ink, guides))
    is_line = pair_off or all(own_is_line for _found, own_is_line in each)
    if len(each) == 1:
        return each[0][0], is_line
    best = [next(own for own in found.values() if own.is_evident) for found, _is_line in each]
    bands = [band for own in best for band in own.bands]
    if not any(band.strands for band in bands):
        return {"rows": Sorted(bands, True)}, is_line
    if not is_line:
        raise StylizeError("A border with lines that run through it can have only one guide. Learn one at a time")
    return {}, is_line


def _can_be_line(ink: Complex2D, guide: Complex2D) -> bool:
    is_ring = abs(guide[-1] - guide[0]) < _LEAST_GUIDED_SPAN * box_size(guide)
    is_long = box_size(ink) > _LEAST_GUIDED_SPAN * box_size(guide)
    return is_long and (is_ring or abs(ink[-1] - ink[0]) > _LEAST_GUIDED_SPAN * abs(guide[-1] - guide[0]))


def _sort_along_guide(picture: Picture, guide: Complex2D) -> tuple[dict[str, Sorted], bool]:
    """The artist has said that it is a band, so it needs no other evidence."""
    axis = Axis.along(guide, closed=bool(guide[0] == guide[-1]))
    strands, row = sort_as_strands(picture, axis), sort_as_row(picture, axis)
    has_strands = strands is not None and (strands.is_evident or len(strands.bands[0].motifs) > 1)
    found = {
        "strands": strands and strands._replace(is_evident=has_strands),
        "row": row and row._replace(is_evident=True),
        "motif": sort_as_motif(picture, axis),
    }
    on_guide = {name: Sorted([_keep_level(own.bands[0])], own.is_evident) for name, own in found.items() if own}
    span_guide = all(_can_be_line(ink, guide) for ink in picture.ink)
    are_marks = picture.is_one_pen and len(picture) > 1 and _are_single_marks(picture, axis)
    return on_guide, not has_strands and (span_guide or are_marks or are_plain_marks(picture, row))


def _are_single_marks(picture: Picture, axis: Axis) -> bool:
    strokes = [Motif((index,), axis.straighten_line(ink)) for index, ink in enumerate(picture.ink)]
    return all(map(is_plain_mark, picture.ink)) and len(find_motifs(strokes)) == len(picture)


def _keep_level(band: Band) -> Band:
    """A band stays where it was drawn beside its guide, unless the guide was drawn well apart."""
    height = np.ptp(band.axis.straighten(band.picture.all_ink).imag)
    return band if abs(band.level) > _FARTHEST_GUIDE * height else replace(band, level=0.0)
