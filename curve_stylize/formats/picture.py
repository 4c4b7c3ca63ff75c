"""Strokes as pixels, without Blender: for thumbnails and previews."""

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats, Ints
from ..colouring import Colouring, number_colourings, to_srgb
from ..geometry.raster import Fragments, cover_rings, cover_segments
from ..geometry.runs import Runs
from ..geometry.vectors import are_finite, as_complex
from ..strokes import COLOURING, FILL_GROUP, FILLED, OPACITY, UNLINED, Strokes
from .picture_grain import Segments, grain_fills, grain_lines

Window = tuple[float, float, float]
"""The x and y at a picture's centre, and the width that it shows, in the strokes' units."""

PAPER = (0.96, 0.94, 0.9, 1.0)
"""sRGB and alpha."""
_INK = np.array([0.08, 0.07, 0.09, 1])
_NOTHING = np.zeros(4)
_SEGMENT = 1.5  # pixels; a curve that is drawn in such steps looks smooth
_SEGMENT_RADII = 0.5  # the same for a bold line, whose segments each cover many pixels
_MOST_SEGMENTS = 50_000  # of one line, which may run far outside the window
_USUAL_RADIUS = 0.6  # pixels, for a stroke that has none
_MARGIN = 1.12  # the window's width over the drawing's
_MOST_OPAQUE = 1 - 1e-6  # so that the light that is let through has a logarithm


def render(
    strokes: Strokes,
    width: int,
    height: int,
    window: Window | None = None,
    *,
    sources: Strokes | None = None,
    paper: tuple[float, ...] = PAPER,
) -> Floats:
    """Return (height, width, 4) sRGB and alpha, top row first: the strokes from above, each over those before it.

    Without a `window`, everything is shown. Results with no colouring take that of their `sources`, or else are in ink.
    Dots and squares show as a line, a gradient as its mean, and a holdout as paper.
    """
    colour, clear = _paint(strokes, (width, height), window, sources, np.array(paper))
    return (colour + clear[:, None] * paper).reshape(height, width, 4)


def thumbnail(strokes: Strokes, side: int) -> Floats:
    """Return a square `render` of all the strokes."""
    return render(strokes, side, side)


def coverage(strokes: Strokes, width: int, height: int, window: Window | None = None) -> Floats:
    """Return (height, width): how much of each pixel a `render` covers, from 0 to 1."""
    _, clear = _paint(strokes, (width, height), window, None, np.array(PAPER))
    return 1 - clear.reshape(height, width)


def fit_window(strokes: Strokes, aspect: float) -> Window:
    """Return the window that shows all the strokes in a picture that is `aspect` times as wide as it is high."""
    low = strokes.positions[:, :2].min(axis=0)
    high = strokes.positions[:, :2].max(axis=0)
    x, y = (low + high) / 2
    width, height = high - low + 2 * np.nan_to_num(strokes.radius).max()
    return x, y, _MARGIN * max(width, height * aspect) or 1.0


def _paint(
    strokes: Strokes, size: tuple[int, int], window: Window | None, sources: Strokes | None, paper: Floats
) -> tuple[Floats, Floats]:
    """Return (pixels, 4): the colour that the strokes add; and (pixels,): how much of the paper still shows."""
    width, height = size
    if len(strokes):
        strokes = strokes.select(strokes.runs.min(are_finite(strokes.positions)))
    if not len(strokes):
        return np.zeros((width * height, 4)), np.ones(width * height)
    x, y, span = window or fit_window(strokes, width / height)
    scale = width / span
    points = (as_complex(strokes.positions) - complex(x, y)).conj() * scale + complex(width, height) / 2
    radius = np.nan_to_num(strokes.radius * scale, nan=_USUAL_RADIUS).clip(0, width + height)

    # Each stroke has two shapes, in the order of painting: its fill, and then its line.
    colours = _choose_colours(strokes, sources, paper)
    is_filled, is_lined = colours[:, :, 3].T > 0
    rings, index = strokes.runs.select(is_filled)
    fills = cover_rings(points[index], rings, 2 * _find_fill_leaders(strokes, sources, is_filled), size)
    fills = fills._replace(cover=grain_fills(fills, fills.shape // 2, strokes, width))
    lines = _cover_lines(strokes, points, radius, is_lined, scale, size)
    return _composite(Fragments.join([fills, lines]), colours.reshape(-1, 4), width * height)


def _read(strokes: Strokes, name: str) -> Array:
    return strokes.stroke_data.get(name, np.zeros(len(strokes), int))


def _choose_colours(strokes: Strokes, sources: Strokes | None, paper: Floats) -> Floats:
    """Return (strokes, 2, 4): the sRGB and alpha of each one's fill and line."""
    column = _read(strokes, COLOURING)
    is_own = ~column.astype(bool)
    own = column if sources is None else _read(sources, COLOURING)[strokes.source]
    colours, own_colours = (_list_colours(each, paper) for each in (np.where(is_own, own, column), own))
    fill, line = colours.swapaxes(0, 1)
    is_filled_mark = (_read(strokes, FILL_GROUP) > 0) & ~strokes.flags(FILLED)
    fill[is_own] = line[is_own]
    fill[~is_filled_mark] = 0
    fill[strokes.flags(FILLED)] = own_colours[strokes.flags(FILLED), 0]
    line[strokes.flags(UNLINED) & (fill[:, 3] > 0)] = 0
    return colours


def _list_colours(column: Array, paper: Floats) -> Floats:
    """Return (strokes, 2, 4), for a column of colourings."""

    def convert(colouring: Colouring | None) -> list[Floats]:
        if colouring is None:
            return [_NOTHING, _INK]
        parts = ((colouring.mean_fill, colouring.fill_holdout), (colouring.line, colouring.line_holdout))
        return [(paper if erases else to_srgb(np.array(colour))) if colour else _NOTHING for colour, erases in parts]

    colourings, index = number_colourings(column)
    return np.array([convert(colouring) for colouring in colourings])[index]


def _find_fill_leaders(strokes: Strokes, sources: Strokes | None, is_filled: Bools) -> Ints:
    """Return (filled strokes,): the first stroke of each one's fill."""
    rows = np.flatnonzero(is_filled)
    group = _read(strokes, FILL_GROUP)
    is_whole = strokes.flags(FILLED)  # a drawing's own fill, whose holes are strokes of other sources
    if sources is not None:
        group = np.where(is_whole, _read(sources, FILL_GROUP)[strokes.source], group)
    keys = np.column_stack([is_whole, group, np.where(is_whole & (group > 0), -1, strokes.source)])[rows]
    _, first, inverse = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return rows[first[inverse.ravel()]]


def _cover_lines(
    strokes: Strokes, points: Complex2D, radius: Floats, is_lined: Bools, scale: float, size: tuple[int, int]
) -> Fragments:
    """`points` and `radius` are the strokes' own, in pixels, of which there are `scale` to a unit."""
    arc = strokes.arc
    step = np.maximum(_SEGMENT, _SEGMENT_RADII * strokes.runs.mean(radius))
    counts = np.where(is_lined, (arc.length * scale / step).clip(0, _MOST_SEGMENTS), 0).astype(int) + 2
    nodes = Runs.of(counts)
    line = nodes.run_index
    distance = np.asarray(nodes.repeat(arc.length / (counts - 1)) * nodes.index_in_run, float)
    samples = arc.locate(line, distance)
    points = samples.read(points.real) + 1j * samples.read(points.imag)
    radius = samples.read(radius)
    opacity = samples.read(strokes.point_data.get(OPACITY, np.ones(strokes.runs.total))).clip(0, 1)

    width, height = size
    reach = radius + 2 * step[line]
    is_near = np.abs(points.real - width / 2) < width / 2 + reach
    is_near &= np.abs(points.imag - height / 2) < height / 2 + reach
    start = np.flatnonzero(is_near & is_lined[line] & (nodes.index_in_run < nodes.repeat(counts - 1)))
    radius, opacity = ((values[start] + values[start + 1]) / 2 for values in (radius, opacity))
    segments = Segments(line[start], points[start], points[start + 1], radius, distance[start] * scale)
    fragments = cover_segments(segments.start, segments.stop, radius, opacity, np.arange(len(start)), size)
    cover = grain_lines(fragments, segments, strokes, scale, width)
    return Fragments(2 * segments.stroke[fragments.shape] + 1, fragments.pixel, cover)


def _composite(fragments: Fragments, colours: Floats, pixels: int) -> tuple[Floats, Floats]:
    """Lay the shapes, of these `colours` (shapes, 4), over each other. Returns what `_paint` does."""
    if not len(fragments.pixel):
        return np.zeros((pixels, 4)), np.ones(pixels)
    key = fragments.pixel * len(colours) + fragments.shape
    order = np.argsort(key)
    key = key[order]
    first = np.flatnonzero(np.diff(key, prepend=-1))
    pixel, shape = np.divmod(key[first], len(colours))
    alpha = np.minimum(np.maximum.reduceat(fragments.cover[order], first) * colours[shape, 3], _MOST_OPAQUE)

    density = -np.log1p(-alpha)
    depth = np.bincount(pixel, density, pixels)
    above = depth.cumsum()[pixel] - density.cumsum()
    weight = alpha * np.exp(-above.clip(0))
    channels = [np.bincount(pixel, weight * channel[shape], pixels) for channel in colours.T[:3]]
    clear = np.exp(-depth)
    return np.column_stack([*channels, 1 - clear]), clear
