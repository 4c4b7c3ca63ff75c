"""Keys of one animation, redrawn so that the pattern holds still.

A stroke is redrawn once, in the key where it first appears: that is its *origin*. Its counterparts in later keys get
that result, warped, until one has changed so much that the pattern would look stretched or tilted.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.planes import TOP, usual_normal
from ..pipeline import copy_stroke_data, redraw, run_stages
from ..preparation import prepare
from ..randomness import hash_integers
from ..recipe import Recipe
from ..scale import Scale, usual_radius
from ..strokes import MOTIF, NORMAL, Strokes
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
    tracker = KeyTracker(Scale.over(frames).resolve_size(recipe))
    normal = usual_normal((strokes.positions for strokes in frames), TOP)
    return [copy_stroke_data(strokes, tracker.redraw(_with_normals(strokes, normal))) for strokes in frames]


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
        self._radius = usual_radius(recipe, self._size)
        style = recipe.style if recipe.strength else None
        # Whole shapes and plain ink have no chance in them, and a warp would bend their lines.
        self.can_hold_still = recipe.hand
        if style:
            self.can_hold_still = reading_of(style).needs_holding_still
        self._is_upright = bool(style and any(example.absolute for example in style.examples))
        self._descriptors: ShapeDescriptors | None = None
        """Of the latest key"""
        self._origin_results: Strokes | None = None
        """Each has as its source the stroke of the latest key that it is carried to"""

    def resume(self, origins: Strokes, strokes: Strokes, way: Ints, shift: Floats) -> None:
        """Go on from a key that was redrawn earlier, given the parts of the `warp` that it had then."""
        strokes = prepare(strokes, self._radius)
        origins = prepare(replace(origins, pattern=strokes.pattern), self._radius)
        self._descriptors = ShapeDescriptors.of(strokes)
        self.warp = Warp(origins, strokes, way, shift, self._size)

    def redraw(self, strokes: Strokes, beside: Strokes | None = None) -> Strokes:
        """Return the result for the next key."""
        if not (len(strokes) and self.can_hold_still):
            return redraw(strokes, self._recipe, beside) if len(strokes) else strokes
        is_origin = self._advance(prepare(strokes, self._radius))
        results = self._complete_origin_results()

        # What the style left as drawn, such as an eye, is this key's own drawing.
        is_reshaped = self._recipe.hand | (results.stroke_data.get(MOTIF, np.zeros(len(results))) > 0)
        is_carried = ~is_origin & _is_listed(results.source[is_reshaped], len(is_origin))
        is_plain = ~is_origin & ~is_carried

        parts = [results.select(is_origin[results.source])]
        if is_carried.any():
            parts.append(self.warp.carry(results.select(is_carried[results.source]), self._is_upright))
        if is_plain.any():
            parts.append(run_stages(self.warp.new.select(is_plain), self._recipe.changed(style=None), self._size))
        result = Strokes.merge([part.with_values(**{FRACTION: None}) for part in parts if len(part)])
        return copy_stroke_data(strokes, result)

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

    def _complete_origin_results(self) -> Strokes:
        """Redraw the origins that have no result yet, and return the results of all."""
        origins = self.warp.old
        parts = []
        is_missing = np.ones(len(origins), bool)
        if self._origin_results is not None:
            parts.append(self._origin_results)
            is_missing[self._origin_results.source] = False
        if is_missing.any():
            parts.append(run_stages(with_fractions(origins).select(is_missing), self._recipe, self._size))
        self._origin_results = Strokes.join(parts)
        return self._origin_results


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
