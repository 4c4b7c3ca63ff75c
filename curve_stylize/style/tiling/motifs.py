"""Setting the tiles' motifs in the band. Each is moved, turned and sized as a whole."""

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.vectors import as_vectors, unit
from .band import Band
from .laid import Laid
from .spacing import Steps
from .strands import Splices
from .tiles import NO_STRAND, Tiles

_SIZES = (0.5, 1.6)  # of its tile's scale, between which a motif that is held at both ends may be sized
_OVERHANG = 0.22  # of its points, which may lie past a corner's mitre; more would bury the motif on the other side
_BURIED = 0.8  # of their two radii, within which one motif hides another
_NEIGHBOURS = 2  # steps; motifs so near in the row may overlap by design


def lay_motifs(tiles: Tiles, band: Band, steps: Steps, splices: Splices | None, scale: Floats) -> Laid:
    """`scale` (steps,) is the factor on the motifs' size."""
    of_steps, motif = tiles.motifs.select(steps.tile)
    step = of_steps.run_index
    stretch = steps.stretch[step]
    anchor = tiles.anchor[motif]
    if splices:
        anchor = anchor + _follow_strands(tiles, splices, steps, step, motif)
    anchor = steps.place(step, anchor, scale)
    origin, factor = _find_frames(tiles, band, stretch, anchor, motif, steps.fit[step], scale[step])

    is_kept = _clear_mitres(tiles, band, stretch, motif, origin, factor) if splices else np.ones(len(motif), bool)
    if not tiles.is_linked:
        is_kept &= ~_find_buried(tiles, band.line[stretch], step, motif, origin, factor)
    is_kept |= tiles.bends[motif]
    marks, shape = tiles.marks.select(motif[is_kept])
    of_mark = marks.repeat(np.flatnonzero(is_kept))
    runs, point = tiles.motif_shapes.runs.select(shape)
    of_point = runs.repeat(of_mark)

    offset = tiles.motif_shapes.points[point] - tiles.anchor[motif][of_point]
    anchors, _ = band.locate(stretch, anchor.real)
    places, _ = band.locate(stretch[of_point], anchor.real[of_point] + offset.real * np.abs(factor)[of_point])
    position = origin[of_point] + factor[of_point] * offset
    bent = np.flatnonzero(tiles.bends[motif][of_point])
    straight = steps.place(step[of_point[bent]], tiles.motif_shapes.points[point[bent]], scale)
    position[bent], _ = band.bend_points(stretch[of_point[bent]], straight)
    mark = tiles.motif_mark[shape]
    return Laid(
        runs=runs,
        line=band.line[stretch[of_mark]],
        mark=mark,
        motif=of_mark + 1,
        closed=np.array([own.closed for own in tiles.border.marks], bool)[mark],
        position=position,
        depth=places.read(band.depth),
        distance=places.read(band.drawn_distance),
        anchor=anchors.read(band.drawn_distance)[of_point],
        scale=np.abs(factor)[of_point],
        channels={name: values[point] for name, values in tiles.motif_shapes.channels.items()},
    )


def _follow_strands(tiles: Tiles, splices: Splices, steps: Steps, step: Ints, motif: Ints) -> Complex2D:
    """Return (motifs,): how far each one's strand was moved to meet the next tile's."""
    strand = tiles.strand[motif]
    progress = np.clip(tiles.anchor[motif].real / tiles.widths[steps.tile[step]], 0, 1)
    return np.asarray(splices.shift(step, strand, progress) * (strand != NO_STRAND))


def _find_frames(
    tiles: Tiles, band: Band, stretch: Ints, anchor: Complex2D, motif: Ints, fit: Floats, scale: Floats
) -> tuple[Complex2D, Complex2D]:
    """Return where each motif's `anchor` goes, and the factor that turns and sizes it. All are (motifs,)."""
    origin, _ = band.bend_points(stretch, anchor)
    if tiles.border.upright:
        return origin, scale + 0j
    span = tiles.span[motif]
    is_held = tiles.is_held_at_ends[motif]
    behind, ahead = anchor - span * fit / 2, anchor + span * fit / 2
    if not tiles.is_loose:  # it belongs to one side of a corner
        is_near_start = (band.start_turn[stretch] != 0) & ~is_held
        is_near_end = (band.end_turn[stretch] != 0) & ~is_held
        behind = behind - is_near_start * np.minimum(behind.real, 0)
        ahead = ahead - is_near_end * np.maximum(ahead.real - band.room[stretch], 0)
    start, _ = band.bend_points(stretch, behind)
    end, _ = band.bend_points(stretch, ahead)
    size = np.where(is_held, scale * np.clip(np.abs(end - start) / (span * scale), *_SIZES), scale)
    return np.where(is_held, (start + end) / 2, origin), unit(end - start) * size


def _find_buried(tiles: Tiles, line: Ints, step: Ints, motif: Ints, origin: Complex2D, factor: Complex2D) -> Bools:
    """Return (motifs,): whether each lands on an earlier one, where its line crosses or retraces itself."""
    from scipy.spatial import KDTree

    middle = tiles.probes.mean(axis=1)
    centre = origin + factor * middle[motif]
    radius = np.abs(factor) * np.abs(tiles.probes - middle[:, None]).mean(axis=1)[motif]
    reach = 2 * _BURIED * radius.max(initial=0)
    apart_by_line = as_vectors(centre, (reach + 1) * line)
    earlier, later = KDTree(apart_by_line).query_pairs(reach, output_type="ndarray").T
    is_over = np.abs(centre[earlier] - centre[later]) < _BURIED * (radius[earlier] + radius[later])
    is_buried = np.zeros(len(motif), bool)
    is_buried[later[is_over & (step[later] - step[earlier] > _NEIGHBOURS)]] = True
    return is_buried


def _clear_mitres(tiles: Tiles, band: Band, stretch: Ints, motif: Ints, origin: Complex2D, factor: Complex2D) -> Bools:
    """Return (motifs,): whether each keeps to its own side of the corners of its stretch."""
    is_clear = np.ones(len(motif), bool)
    for corner_turn, node, way in ((band.start_turn, band.nodes.first, -1), (band.end_turn, band.nodes.last, 1)):
        from_corner = origin - band.position[node[stretch]]
        reach = np.abs(factor) * (np.abs(tiles.probes).max(axis=1)[motif] + 1)
        near = np.flatnonzero((corner_turn[stretch] != 0) & (np.abs(from_corner) < reach))
        if not len(near):
            continue
        outward = way * band.frame[node[stretch[near]]] * np.exp(0.5j * way * corner_turn[stretch[near]])
        probes = from_corner[near, None] + factor[near, None] * tiles.probes[motif[near]]
        is_past = (probes * outward.conj()[:, None]).real > 0
        is_inside = (probes * band.frame[node[stretch[near]]].conj()[:, None]).imag * corner_turn[
            stretch[near], None
        ] > 0
        is_clear[near] &= (is_past & is_inside).mean(axis=1) < _OVERHANG
    return is_clear
