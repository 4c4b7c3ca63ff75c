"""An original, with the edits that the artist has made to its result."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array, Bools, Floats
from ...geometry.arc_length import CurveSamples
from ...geometry.placement import UNMOVED, Placement, exact_placement, fit_similarity, is_explained
from ...geometry.simplify import needed_points
from ...geometry.smoothing import interpolate, smooth_along
from ...geometry.vectors import TINY, norm
from ..data.tables import AttributeTable
from ..schema import ALONG, OFFSET, SHAPE, SPAN, TURN
from .patches import Patches, find_patches
from .snapshots import Snapshot, as_poly_strokes
from .stretches import Stretch, find_stretches, separation, spans_now
from .tracking import GAINS, as_written, column_like, fractions_of, is_paint, places_on, runs_backward, unwrap_fractions

_SAME_VALUE = 1e-4  # relative; a smaller change of a width, colour or weight is rounding
_SAME_BYTE = 0.01  # a byte colour is rounded to this
_MOTIF = 4.0  # a pattern's motif is about so many times as long as its RMS offset
_SWING = 5.7  # a sine wave's path across its line, in one period, over its RMS height
_FLATTEST = 5.0  # motifs; offsets that swing more slowly are a hand's drift, which is no pattern
_FIRMEST = 1e-3  # of the offsets' mean square: a direction in which they vary less tells nothing
_STRONGEST_BEND = 2.0  # a half turn moves a pattern's tip by twice its offset, and nothing ordinary does more
_WIDEST_REACH = 1 / 8  # of the stretch; Shapes has large offsets but no motif to smooth away
_TEAR_WIDTHS = 3.0  # marks pulled apart by more line widths, and by more than a motif, no longer make one line
_TEAR_OVER_A_GAP = 3.0  # times that for marks that follow each other, since a bend moves them differently
_VISIBLE_PAINT = 0.01  # a point is added to the original only for a larger change of colour or weight than this
_VISIBLE_BEND = 0.1  # line radii; the same for its shape


@dataclass(frozen=True)
class Original:
    stroke: AttributeTable
    """One stroke. Its stroke attributes are still the stored ones"""
    mark: int
    """The stroke of the result whose stroke attributes it is to take"""
    patches: Patches | None = None
    is_stored: bool = False
    """Whether it is exactly the stored one"""


def move_strokes(strokes: AttributeTable, placement: Placement) -> AttributeTable:
    if placement is UNMOVED:
        return strokes
    names = [name for name in ("position", "handle_left", "handle_right") if name in strokes.points]
    return strokes.with_points(**{name: placement.move(strokes.points[name]).astype(np.float32) for name in names})


def differs(name: str, now: Array, written: Array, types: AttributeTable) -> Bools:
    """Return (points,): where an attribute has been changed."""
    if now.dtype.kind != "f":
        changed = now != written
    elif name == "radius":
        changed = np.abs(now - written) > _SAME_VALUE * (np.abs(written) + _SAME_VALUE)
    else:
        least = _SAME_BYTE if types.types.get(name) == "BYTE_COLOR" else _SAME_VALUE
        changed = np.abs(now - written) > least * np.maximum(np.abs(written), 1)
    return changed.reshape(len(changed), -1).any(axis=1)


def paint_columns(
    results: AttributeTable, lines: AttributeTable, places: CurveSamples
) -> dict[str, tuple[Array, Array]]:
    """For each attribute that is read back as it is: its values now, and as we wrote them."""
    found = {}
    for name, like in {**lines.points, **results.points}.items():
        if is_paint(name) or name == "rotation":
            found[name] = column_like(results, name, like), places.read(column_like(lines, name, like))
    if "rotation" in found:
        now, written = found["rotation"]
        found["rotation"] = now - results.point(TURN), written
    return found


def written_positions(results: AttributeTable, lines: AttributeTable, places: CurveSamples) -> Floats:
    return as_written(results, "position", places.read(lines.points["position"].astype(float)))


def read_back(result: AttributeTable, stored: Snapshot, likely: Placement) -> list[Original]:
    """One original for each stretch that is left. `likely` is how the rest of the drawing has been moved."""
    line = stored.lines
    is_ring = bool(line.arc.closed[0])
    along = unwrap_fractions(result, is_ring | (result.pairs(SHAPE)[:, 1] > 0))
    spans = spans_now(result, along, is_ring)
    moves = np.zeros((result.runs.total, 3))
    tear = np.inf
    if len(result) > 1:
        written = written_positions(result, line, _places(result, line))
        now = result.points["position"].astype(float)
        placement = _best_placement(written, now, likely)
        moves = now - placement.move(written)
        tear = max(_motif(result) * placement.scale, _TEAR_WIDTHS * 2 * float(result.point("radius").max()))

    def torn(one: int, other: int) -> bool:
        distance, gap = separation(result, along, moves, one, other)
        return distance > tear * (_TEAR_OVER_A_GAP if gap else 1)

    stretches = find_stretches(spans, is_ring, torn)

    as_written_backward = result.pairs(SPAN)[:, 0] > result.pairs(SPAN)[:, 1]
    moving = along[result.runs.first] != along[result.runs.last]
    switched = runs_backward(result, along) != as_written_backward
    originals = []
    for stretch in stretches:
        own = stretch.marks[moving[stretch.marks]]
        is_switched = len(own) > 0 and bool(switched[own].all())
        middles = spans[stretch.marks].mean(axis=1)
        reader = _StretchReader(result.select(stretch.marks), stored, stretch, likely)
        originals.append(reader.original(middles, is_switched))
    return originals


def without_edits(result: AttributeTable, stored: Snapshot, likely: Placement) -> Original:
    """The whole stored original, taken along only by a move of the result as a whole."""
    places = _places(result, stored.lines)
    written = written_positions(result, stored.lines, places)
    placement = exact_placement(written, result.points["position"].astype(float), likely) or likely
    stroke = move_strokes(stored.originals, placement)
    written_radius = as_written(result, "radius", places.read(stored.lines.point("radius").astype(float)))
    thickening = _median_ratio(result.point("radius"), written_radius)
    if placement is not UNMOVED and np.isclose(thickening, placement.scale, rtol=0.01):  # as Apply Scale leaves it
        stroke = stroke.with_points(radius=(stroke.point("radius") * thickening).astype(np.float32))
    return Original(stroke, 0, is_stored=placement is UNMOVED)


def _places(result: AttributeTable, line: AttributeTable) -> CurveSamples:
    return places_on(line, np.zeros(result.runs.total, int), result.point(ALONG).astype(float))


def _best_placement(written: Floats, now: Floats, likely: Placement) -> Placement:
    return exact_placement(written, now, likely) or fit_similarity(written, now, likely)


def _motif(result: AttributeTable) -> float:
    """About how long a motif of its pattern is, to judge by the height of the offsets."""
    if OFFSET not in result.points:
        return 0.0
    return _MOTIF * float(np.sqrt((result.points[OFFSET] ** 2).sum(axis=1).mean()))


def _wavelength(result: AttributeTable, line: AttributeTable) -> float:
    """Like `_motif`, but longer for a flat pattern, to judge by how fast the offsets swing."""
    if OFFSET not in result.points or result.runs.total < 3:
        return _motif(result)
    offsets = result.points[OFFSET].astype(float)
    swing = np.sqrt(((offsets - offsets.mean(axis=0)) ** 2).sum(axis=1).mean())
    steps = np.abs(np.diff(result.point(ALONG)))
    within = steps < 0.5  # not across the start of a ring
    travel = norm(np.diff(offsets, axis=0))[within].sum() / (steps[within].sum() * line.arc.length[0] + TINY)
    return float(np.clip(_SWING * swing / (travel + TINY), _motif(result), _FLATTEST * _motif(result)))


def _median_ratio(now: Floats, written: Floats) -> float:
    shown = written > TINY + _SAME_VALUE * written.max()
    ratio = float(np.median(now[shown] / written[shown])) if shown.any() else 1.0
    return 1.0 if abs(ratio - 1) <= _SAME_VALUE else ratio


class _StretchReader:
    """Sorts the changes to some marks into those of the whole stretch, and those that vary along it."""

    def __init__(self, marks: AttributeTable, stored: Snapshot, stretch: Stretch, likely: Placement) -> None:
        self.marks = marks
        self.stored = stored
        self.line = stored.lines
        self.stretch = stretch
        self.places = _places(marks, self.line)
        self.factors: dict[str, float] = {}
        self.constants: dict[str, Array] = {}
        self.additions: dict[str, Floats] = {}
        self.repaints: dict[str, tuple[Array, Bools]] = {}
        self.placement = self._compare_positions(likely)
        self._compare_gains()
        self._compare_paint()

    def _compare_positions(self, likely: Placement) -> Placement:
        written = written_positions(self.marks, self.line, self.places)
        now = self.marks.points["position"].astype(float)
        placement = _best_placement(written, now, likely)
        sculpted = ~is_explained(placement, written, now)
        if sculpted.any():
            self.additions["position"] = (now - placement.move(written)) * sculpted[:, None]
        return placement

    def _compare_gains(self) -> None:
        for name, kept_in in GAINS.items():
            now = self.marks.point(name).astype(float)
            written = as_written(self.marks, name, self.places.read(self.line.point(name).astype(float)))
            factor = _median_ratio(now, written)
            changed = differs(name, now, factor * written, self.marks)
            gain = np.exp(self.marks.point(kept_in))
            if changed.any() and np.ptp(now) == 0:
                self.constants[name] = now[0] / gain.mean()
                continue
            if factor != 1:
                self.factors[name] = factor
            if changed.any():  # what is added to a taper must not come back as a blob
                self.additions[name] = (now - factor * written) * changed / np.maximum(gain, gain.mean())

    def _compare_paint(self) -> None:
        for name, (now, written) in paint_columns(self.marks, self.line, self.places).items():
            changed = differs(name, now, written, self.marks)
            if changed.any() and (now == now[0]).all():
                self.constants[name] = now[0]
            elif changed.any():
                self.repaints[name] = now, changed

    def original(self, middles: Floats, is_switched: bool) -> Original:
        """`middles` are the fractions at the middles of the marks' spans."""
        closed = self._is_closed()
        keeps_points = self.stretch.is_whole and not (self.additions or self.repaints)
        middles = self._within(middles)
        if keeps_points:
            stroke = self._with_whole_changes(self.stored.originals)
        else:
            stroke, old_fractions = self._with_all_changes(closed)
            middles = np.interp(
                middles, np.append(old_fractions, self.stretch.stop), np.append(fractions_of(stroke), 1)
            )
        if closed != self.line.arc.closed[0]:
            stroke = stroke.with_curves(cyclic=np.array([closed]))
        if is_switched:
            stroke = _switched(stroke)
            middles = 1 - middles
        is_stored = stroke is self.stored.originals
        return Original(stroke, int(self.stretch.marks[0]), find_patches(self.marks, middles), is_stored)

    def _is_closed(self) -> bool:
        closed = self.marks.curve("cyclic") > 0
        if len(self.marks) == 1 and closed[0] != self.marks.pairs(SHAPE)[0, 1]:  # the artist has toggled it
            return bool(closed[0])
        return bool(self.line.arc.closed[0]) and self.stretch.is_whole

    def _within(self, fractions: Floats) -> Floats:
        """Round a ring, on the same lap as the stretch."""
        if not self.line.arc.closed[0]:
            return fractions
        return fractions - np.round(fractions - (self.stretch.start + self.stretch.stop) / 2)

    def _with_whole_changes(self, stroke: AttributeTable) -> AttributeTable:
        stroke = move_strokes(stroke, self.placement)
        count = stroke.runs.total
        columns = {name: stroke.point(name) * factor for name, factor in self.factors.items()}
        columns |= {name: np.repeat(np.array([value]), count, axis=0) for name, value in self.constants.items()}
        return _with_columns(stroke, columns) if columns else stroke

    def _with_all_changes(self, closed: bool) -> tuple[AttributeTable, Floats]:
        """A polyline, and the fraction of the stored one at each of its points."""
        along = self._within(self.marks.point(ALONG).astype(float))
        order = np.argsort(along, kind="stable")
        along = along[order]
        places, fractions, is_needed = self._nodes(along)
        stroke = as_poly_strokes(self.line).resampled(places)
        stroke = self._with_whole_changes(stroke.with_curves(cyclic=np.array([closed])))

        is_ring = bool(self.line.arc.closed[0]) and self.stretch.is_whole
        period = 1.0 if is_ring else None
        length = self.line.arc.length[0] + TINY
        widest = _WIDEST_REACH * (self.stretch.stop - self.stretch.start)
        reach = min(_motif(self.marks) / length, widest)
        shape_reach = min(_wavelength(self.marks, self.line) / length, widest)

        def profile(values: Array, reach: float, like: Array) -> Floats:
            columns = values[order].reshape(len(order), -1).astype(float)
            return smooth_along(fractions, along, columns, reach, period).reshape(like.shape)

        columns = {}
        for name, added in self.additions.items():
            own = stroke.point(name)
            if name == "position" and OFFSET in self.marks.points:
                added = added.copy()
                added[order] = _at_the_line(added[order], self.marks.points[OFFSET][order], along, shape_reach, period)
            columns[name] = own + profile(added, shape_reach if name == "position" else reach / 2, own)
        for name, (now, changed) in self.repaints.items():
            own = column_like(stroke, name, now)
            if now.dtype.kind == "f":
                values = profile(now, reach / 2, own).clip(now.min(axis=0), now.max(axis=0))
            else:
                nearest = (
                    interpolate(fractions, along, np.arange(len(order), dtype=float)[:, None])[:, 0].round().astype(int)
                )
                values = now[order][nearest]
            is_near = profile(changed, reach / 2, fractions) != 0
            columns[name] = np.where(is_near.reshape(-1, *[1] * (own.ndim - 1)), values, own)
        stroke = _with_columns(stroke, columns)

        keep = needed_points(visible_values(stroke, list(columns)), is_needed, 1.0)
        keep[-1] = not (is_ring and closed)  # a ring's last node is its first again
        return stroke.keep_points(keep), fractions[keep]

    def _nodes(self, along: Floats) -> tuple[CurveSamples, Floats, Bools]:
        """The stored points of the stretch, and those of the result between them; their fractions; which must stay."""
        count = self.line.runs.total
        laps = np.array([-1, 0, 1, 2] if self.line.arc.closed[0] else [0])
        vertex_fractions = np.add.outer(laps, fractions_of(self.line)).ravel()
        indices = np.arange(len(vertex_fractions), dtype=float)
        start, stop = np.interp([self.stretch.start, self.stretch.stop], vertex_fractions, indices)
        if self.stretch.is_whole and len(laps) == 1:
            start, stop = indices[[0, -1]]
        stored = np.concatenate([[start], indices[(indices > start) & (indices < stop)], [stop]])
        between = np.interp(along, vertex_fractions, indices)
        nodes = np.union1d(stored, between[(between > start) & (between < stop)])
        before = nodes.astype(int)
        places = CurveSamples(before % count, self.line.arc.following[before % count], nodes - before)
        return places, np.interp(nodes, indices, vertex_fractions), np.isin(nodes, stored)


def _at_the_line(moves: Floats, offsets: Floats, along: Floats, reach: float, period: float | None) -> Floats:
    """Return (n, 3): the moves of points at rising fractions, less the part that depends on their offsets.

    A bend or the Smooth brush moves the tips of a pattern differently from its line. Nearby, that difference is a
    linear map of the offsets, which a regression finds. Left in, it would come back as a ripple in the plain line.
    """
    both = np.hstack([offsets, moves]).astype(float)
    detail = both - smooth_along(along, along, both, reach, period)
    products = (detail[:, :3, None] * detail[:, None, :]).reshape(len(along), -1)
    sums = smooth_along(along, along, products, 2 * reach, period, keep_ends=False).reshape(-1, 3, 6)
    ridge = (_FIRMEST * (offsets**2).sum(axis=1).mean() + TINY) * np.eye(3)
    maps = np.linalg.solve(sums[:, :, :3] + ridge, sums[:, :, 3:])
    of_pattern = np.einsum("ni,nij->nj", offsets, maps)
    # Where the offsets hardly vary, the map is a wild guess.
    trust = np.minimum(_STRONGEST_BEND * norm(offsets) / (norm(of_pattern) + TINY), 1)
    return np.where(moves.any(axis=1, keepdims=True), moves - trust[:, None] * of_pattern, 0.0)


def visible_values(stroke: AttributeTable, names: list[str]) -> Floats:
    """Return (points, k): the positions and those attributes, scaled so that a difference of 1 just shows."""
    position = stroke.points["position"].astype(float)
    thinnest = 1e-4 * float(norm(np.ptp(position, axis=0))) + TINY  # for a line that has no width
    bend = max(_VISIBLE_BEND * float(stroke.point("radius").mean()), thinnest)
    columns = [position / bend]
    for name in set(names) - {"position"}:
        values = stroke.points[name].reshape(len(position), -1).astype(float)
        columns.append(values / (bend if name == "radius" else _VISIBLE_PAINT))
    return np.hstack(columns)


def _with_columns(stroke: AttributeTable, columns: dict[str, Array]) -> AttributeTable:
    limits = {"radius": (0, np.inf), "opacity": (0, 1)}
    columns = {name: values.clip(*limits[name]) if name in limits else values for name, values in columns.items()}
    single = {name: values.astype(np.float32) for name, values in columns.items() if values.dtype.kind == "f"}
    return stroke.with_points(**columns | single)


def _switched(stroke: AttributeTable) -> AttributeTable:
    stroke = stroke.reversed()
    if "delta_time" not in stroke.points:
        return stroke
    times = stroke.points["delta_time"]
    return replace(stroke, points={**stroke.points, "delta_time": times[0] - times})
