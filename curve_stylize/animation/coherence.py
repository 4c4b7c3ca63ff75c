"""Keys of one animation, redrawn so that the pattern holds still.

A stroke is redrawn once, in the key where it first appears. Its counterparts in later keys get that result, warped,
until one has changed so much that the pattern would look stretched or tilted.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.planes import TOP, usual_normal
from ..pipeline import apply, copy_stroke_data, run_stages
from ..preparation import prepare
from ..randomness import hash_integers
from ..recipe import Recipe
from ..scale import Scale, usual_radius
from ..strokes import MOTIF, NORMAL, Strokes
from .matching import ShapeDescriptors, match_strokes
from .transfer import FRACTION, Warp, with_fractions

_MOST_STRETCH = np.log(1.45)
_MOST_TILT = np.radians(14)


def apply_frames(frames: Sequence[Strokes], recipe: Recipe) -> list[Strokes]:
    """Like `apply` for each key in turn, with each stroke's pattern and hand carried along."""
    shot = KeyTracker(Scale.over(frames).resolve_size(recipe))
    normal = usual_normal((strokes.positions for strokes in frames), TOP)
    return [copy_stroke_data(strokes, shot.redraw(_facing(strokes, normal))) for strokes in frames]


def _facing(strokes: Strokes, usual: Floats) -> Strokes:
    """A key that is one straight line takes the plane of the shot."""
    normals = np.tile(usual_normal([strokes.positions], usual), (len(strokes), 1))
    return replace(strokes, stroke_data={NORMAL: normals, **strokes.stroke_data})


class KeyTracker:
    """Give it a recipe that has a size, and then keys in order."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.size = recipe, recipe.size or 1.0
        self._radius = usual_radius(recipe, self.size)
        style = recipe.style if recipe.strength else None
        # Whole shapes and plain ink have no chance in them, and a warp would bend their lines.
        self.holds = style.reading != "shape" if style else recipe.hand
        self._upright = bool(style and any(example.absolute for example in style.examples))
        self._outlines: ShapeDescriptors | None = None
        self.warp: Warp
        """From the stroke on which each pattern was first drawn, to its counterpart in the latest key"""
        self._results: Strokes | None = None

    def resume(self, origins: Strokes, strokes: Strokes, way: Ints, shift: Floats) -> None:
        """Go on from a key that was redrawn earlier, given the parts of the `warp` that it had then."""
        strokes = prepare(strokes, self._radius)
        origins = prepare(replace(origins, pattern=strokes.pattern), self._radius)
        self._outlines = ShapeDescriptors.of(strokes)
        self.warp = Warp(origins, strokes, way, shift, self.size)

    def _observe(self, strokes: Strokes) -> Bools:
        """Follow the strokes into a key. Returns which of them need a result of their own."""
        strokes = prepare(strokes, self._radius)
        outlines, count, results = ShapeDescriptors.of(strokes), len(strokes), None
        origins, way, shift, fresh = strokes, np.ones(count, int), np.zeros(count), np.ones(count, bool)
        if self._outlines is not None:
            found, last = match_strokes(self._outlines, outlines, self.size), self.warp
            taken = np.isin(strokes.pattern, last.old.pattern[found.old])
            pattern = np.where(taken, hash_integers(strokes.pattern, last.old.pattern.sum()), strokes.pattern)
            pattern[found.new] = last.old.pattern[found.old]
            strokes = replace(strokes, pattern=pattern)
            ways, shifts = found.way * last.way[found.old], found.shift + found.way * last.shift[found.old]
            kept = self._fitting(Warp(last.old.select(found.old), strokes.select(found.new), ways, shifts, self.size))
            new, old = found.new[kept], found.old[kept]
            way[new], shift[new], fresh[new] = ways[kept], shifts[kept], False
            pick, heir = np.arange(count), np.full(len(last.old), -1)
            pick[new], heir[old] = count + old, new
            origins = Strokes.join([strokes, last.old]).select(pick)
            if self._results is not None:
                results = replace(self._results, source=heir[self._results.source])
                results = results.select(results.source >= 0)
        self._outlines, self._results = outlines, results
        self.warp = Warp(replace(origins, source=np.arange(count)), strokes, way, shift, self.size)
        return fresh

    def _fitting(self, warp: Warp) -> Bools:
        if not len(warp.old):
            return np.zeros(0, bool)
        stretch = np.log((warp.new.arc.length + self.size / 8) / (warp.old.arc.length + self.size / 8))
        fitting = (np.abs(stretch) < _MOST_STRETCH) & (warp.old.closed == warp.new.closed) & (warp.old.arc.length > 0)
        fitting &= warp.old.runs.min(warp.old.radius) > 0
        if self._upright or self.recipe.nib:
            nodes, _, _, rotation = warp.guides()
            fitting &= nodes.mean(np.abs(np.angle(rotation))) < _MOST_TILT * (1 if self._upright else 2)
        return fitting

    def redraw(self, strokes: Strokes) -> Strokes:
        if not (len(strokes) and self.holds):
            return apply(strokes, self.recipe)
        own = self._observe(strokes)
        warp, known = self.warp, [] if self._results is None else [self._results]
        missing = np.bincount(known[0].source if known else np.empty(0, int), minlength=len(own)) == 0
        if missing.any():
            known.append(self._redrawn(with_fractions(warp.old), missing))
        self._results = results = Strokes.join(known)

        # What the style left as drawn, such as an eye, is this key's own drawing.
        patterned = self.recipe.hand | (results.stroke_data.get(MOTIF, np.zeros(len(results))) > 0)
        plain = ~own & (np.bincount(results.source[patterned], minlength=len(own)) == 0)
        parts = [results.select(own[results.source])]
        if (carried := ~(own | plain)[results.source]).any():
            parts.append(warp.carried(results.select(carried), self._upright))
        if plain.any():
            parts.append(self._redrawn(warp.new, plain, self.recipe.changed(style=None)))
        result = Strokes.merge([part.with_values(**{FRACTION: None}) for part in parts if len(part)])
        return copy_stroke_data(strokes, result)

    def _redrawn(self, strokes: Strokes, which: Bools, recipe: Recipe | None = None) -> Strokes:
        return run_stages(strokes.select(which), recipe or self.recipe, self.size)
