"""Keys of one animation, redrawn so that the pattern holds still.

A stroke is redrawn once, in the key where it first appears: that is its *origin*. Its counterparts in later keys get
that result, warped, until one has changed so much that the pattern would look stretched or tilted.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..drawing.fills.fitting import lifts_pen
from ..drawing.mending import slide_ends_to_lines
from ..drawing.overdrawn.merging import merge_overdrawn
from ..drawing.survey import Survey
from ..geometry.planes import TOP, usual_normal
from ..inheritance import copy_stroke_data
from ..pipeline import finish_drawing, prepare_drawing, redraw, run_stages, shade
from ..randomness import hash_integers
from ..recipe import Recipe
from ..scale import Scale
from ..strokes import KEEPS_SHAPE, MOTIF, NORMAL, Strokes
from ..style.readings.registry import reading_of
from .matching import Matches, ShapeDescriptors, match_strokes
from .transfer import FRACTION, Warp, with_fractions

# Past these, a carried result looks wrong, and the stroke becomes an origin itself. They were chosen by eye.
_MOST_STRETCH = 1.45  # times longer or shorter than its origin
_MOST_UPRIGHT_TILT = np.radians(14)  # for a pattern that should point up
_MOST_NIB_TILT = 2 * _MOST_UPRIGHT_TILT  # a nib's thicks and thins show a tilt less

_LENGTH_SLACK = 1 / 8  # sizes, added to both lengths, so that a tiny stroke's jitter doesn't count as stretch


def apply_frames(frames: Sequence[Strokes], recipe: Recipe) -> list[Strokes]:
    """Like `apply` for each key in turn, with each stroke's pattern and hand carried along."""
    recipe = Scale.over(frames).resolve_size(recipe)
    tracker = KeyTracker(recipe)
    normal = usual_normal((strokes.positions for strokes in frames), TOP)
    results = []
    for strokes in frames:
        bundles = merge_overdrawn(strokes, recipe)
        result = copy_stroke_data(bundles.lines, tracker.redraw(_with_normals(bundles.lines, normal)))
        results.append(shade(replace(result, source=bundles.leader[result.source]), recipe))
    return results


def _with_normals(strokes: Strokes, fallback: Floats) -> Strokes:
    """A key that is one straight line has no plane of its own, and takes the normal `fallback` (3,)."""
    normals = np.tile(usual_normal([strokes.positions], fallback), (len(strokes), 1))
    return replace(strokes, stroke_data={NORMAL: normals, **strokes.stroke_data})


class KeyTracker:
    """Follows strokes from key to key. Give it a recipe that has a size, and then the keys in order."""

    warp: Warp
    """From each stroke's origin to its counterpart in the latest key"""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._size = recipe.size or 1.0
        style = recipe.style if recipe.strength else None
        # Whole shapes and plain ink have no chance in them, and a warp would bend their lines.
        self.can_hold_still = recipe.hand
        if style:
            self.can_hold_still = reading_of(style).needs_holding_still
        self.follows_strokes = self.can_hold_still or recipe.fill != "solid" or recipe.medium != "ink"
        self._is_upright = bool(style and style.is_upright)
        self._keeps_joints = recipe.whole_drawing and not lifts_pen(recipe)
        self._resumed_batch: Ints | None = None
        self._descriptors: ShapeDescriptors | None = None
        """Of the latest key"""
        self._origin_results: Strokes | None = None
        """Each has as its source the stroke of the latest key that it is carried to"""

    def resume(self, origins: Strokes, strokes: Strokes, way: Ints, shift: Floats, batch: Ints) -> None:
        """Go on from a key that was redrawn earlier, given the parts of the `warp` that it had then.

        Origins with one number in `batch` (strokes,) were redrawn together.
        """
        strokes = prepare_drawing(strokes, self._recipe)
        origins = prepare_drawing(replace(origins, pattern=strokes.pattern), self._recipe)
        self._descriptors = ShapeDescriptors.of(strokes)
        self.warp = Warp(origins, strokes, way, shift, self._size)
        self._resumed_batch = batch if self._recipe.whole_drawing else np.zeros(len(batch), int)

    def redraw(self, strokes: Strokes, beside: Strokes | None = None) -> Strokes:
        """Return the result for the next key. New strokes make room for those that hold still."""
        if not len(strokes):
            return strokes
        if not self.can_hold_still:
            return redraw(self._carry_seeds(strokes), self._recipe, beside)
        self._redraw_resumed_origins(beside)
        is_origin = self._advance(prepare_drawing(strokes, self._recipe))
        drawn = self.warp.new

        parts = []
        is_fresh = np.ones(len(drawn), bool)
        if held := self._origin_results:
            # What the style left as drawn, such as an eye, is this key's own drawing.
            is_reshaped = self._recipe.hand | (held.stroke_data.get(MOTIF, np.zeros(len(held))) > 0)
            is_fresh = ~_is_listed(held.source[is_reshaped], len(drawn)) | drawn.flags(KEEPS_SHAPE)
            if not is_fresh.all():
                parts.append(self.warp.carry(held.select(~is_fresh[held.source]), self._is_upright))
        if is_fresh.any():
            marked = drawn.with_stroke_data(**{KEEPS_SHAPE: drawn.flags(KEEPS_SHAPE) | ~is_origin})
            fresh = self._run_stages(marked, is_fresh, [beside, *parts])
            self._origin_results = _join_present([held, fresh.select(is_origin[fresh.source])])
            parts.append(fresh)

        result = Strokes.merge([part.with_values(**{FRACTION: None}) for part in parts])
        if self._keeps_joints and not is_fresh.all():
            result = slide_ends_to_lines(result, Survey(drawn, None, self._size))
        return copy_stroke_data(strokes, finish_drawing(result, drawn, self._recipe))

    def _carry_seeds(self, strokes: Strokes) -> Strokes:
        """Shading has chance in it though its outline has none, so a shape keeps the random numbers that it had."""
        if not self.follows_strokes:
            return strokes
        self._advance(prepare_drawing(strokes, self._recipe))
        return replace(strokes, pattern=self.warp.new.pattern)

    def _redraw_resumed_origins(self, beside: Strokes | None) -> None:
        """Batch by batch, as they were first drawn, so that each finds the room that it had then."""
        if self._resumed_batch is None:
            return
        results = None
        for number in dict.fromkeys(self._resumed_batch.tolist()):
            batch = self._run_stages(self.warp.old, self._resumed_batch == number, [beside, results])
            results = _join_present([results, batch])
        self._origin_results = results
        self._resumed_batch = None

    def _run_stages(self, strokes: Strokes, which: Bools, beside: Sequence[Strokes | None]) -> Strokes:
        """Return the results of some strokes, with FRACTION, and with their sources among all the `strokes`."""
        rows = np.flatnonzero(which)
        drawn = replace(with_fractions(strokes).select(rows), source=np.arange(len(rows)))
        survey = Survey(drawn, _join_present(beside), self._size) if self._recipe.whole_drawing else None
        results = run_stages(drawn, self._recipe, self._size, survey=survey)
        return replace(results, source=rows[results.source])

    def _advance(self, strokes: Strokes) -> Bools:
        """Make this key the latest. Return (strokes,): which of its strokes are their own origins."""
        count = len(strokes)
        descriptors = ShapeDescriptors.of(strokes)
        origins = strokes
        way = np.ones(count, int)
        shift = np.zeros(count)
        is_origin = np.ones(count, bool)
        if self._descriptors is not None:
            matches = match_strokes(self._descriptors, descriptors, self._size)
            strokes = _inherit_seeds(strokes, self.warp.old, matches)
            matches = self._trace_to_origins(strokes, matches)
            origins = _pick_origins(strokes, self.warp.old, matches)
            way[matches.new] = matches.way
            shift[matches.new] = matches.shift
            is_origin[matches.new] = False
            self._hand_on_results(matches)
        self._descriptors = descriptors
        self.warp = Warp(replace(origins, source=np.arange(count)), strokes, way, shift, self._size)
        return is_origin

    def _trace_to_origins(self, strokes: Strokes, matches: Matches) -> Matches:
        """Turn matches with the key before into matches with its origins, less those that have changed too much."""
        if not len(matches.new):
            return matches
        way = matches.way * self.warp.way[matches.old]
        shift = matches.shift + matches.way * self.warp.shift[matches.old]
        warp = Warp(self.warp.old.select(matches.old), strokes.select(matches.new), way, shift, self._size)
        return replace(matches, way=way, shift=shift).select(self._is_mild(warp))

    def _is_mild(self, warp: Warp) -> Bools:
        """Return (pairs,): whether the old stroke's result would still look right on the new one."""
        old = warp.old
        new = warp.new
        slack = _LENGTH_SLACK * self._size
        log_stretch = np.log((new.arc.length + slack) / (old.arc.length + slack))
        is_mild = (np.abs(log_stretch) < np.log(_MOST_STRETCH)) & (old.closed == new.closed)
        # A result is carried in proportion to its origin's length and radius.
        is_mild &= (old.arc.length > 0) & (old.runs.min(old.radius) > 0)
        if self._is_upright:
            is_mild &= warp.measure_tilt() < _MOST_UPRIGHT_TILT
        elif self._recipe.nib:
            is_mild &= warp.measure_tilt() < _MOST_NIB_TILT
        return is_mild

    def _hand_on_results(self, matches: Matches) -> None:
        """Point each result at its origin's counterpart in the new key, and drop those that have none."""
        if self._origin_results is None:
            return
        counterpart = np.full(len(self.warp.old), -1)
        counterpart[matches.old] = matches.new
        results = replace(self._origin_results, source=counterpart[self._origin_results.source])
        self._origin_results = results.select(results.source >= 0)


def _join_present(parts: Sequence[Strokes | None]) -> Strokes | None:
    present = [part for part in parts if part]
    return Strokes.join(present) if present else None


def _inherit_seeds(strokes: Strokes, old: Strokes, matches: Matches) -> Strokes:
    """A matched stroke takes its counterpart's random numbers. Any other that had the same ones gets new ones."""
    inherited = old.pattern[matches.old]
    is_taken = np.isin(strokes.pattern, inherited)
    stroke_seeds = np.where(is_taken, hash_integers(strokes.pattern, old.pattern.sum()), strokes.pattern)
    stroke_seeds[matches.new] = inherited
    return replace(strokes, pattern=stroke_seeds)


def _pick_origins(strokes: Strokes, old_origins: Strokes, matches: Matches) -> Strokes:
    """Return for each stroke the origin that it is matched with, or else itself."""
    index = np.arange(len(strokes))
    index[matches.new] = len(strokes) + matches.old
    return Strokes.join([strokes, old_origins]).select(index)


def _is_listed(indices: Ints, count: int) -> Bools:
    """Return (count,): whether each number is among the `indices`."""
    return np.bincount(indices, minlength=count) > 0
