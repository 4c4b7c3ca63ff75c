"""Drawing a learned pattern along lines: guide, decode, assemble."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex, as_vectors
from ...randomness import hash_integers
from ...settings.groups import Pattern
from ..hmm.emissions import GuideSteps, symbols
from ..hmm.model import CHANCE, Model
from ..hmm.viterbi import STARTS, Sequences, luck_keys
from ..synthesis.reconstruction import assemble
from ..synthesis.segments import GuideSegments, segment_guides

GESTURE_BLUR = 0.7
"""In motifs. Where a wiggle chooses a style, the guide must run through it rather than follow it."""


@dataclass(frozen=True)
class Redrawn:
    """New lines for old, in the old lines' own planes."""

    line: Ints
    """For each new line, the old one that it replaces. Others stay as drawn"""
    runs: Runs
    local: Floats
    distance: Floats
    """For each point, how far along the old line it belongs"""
    closed: Bools
    learned: Ints | None = None
    """For each point, its vertex in the model's states"""


def patterned(model: Model, local: Floats, arc: ArcLength, keys: Ints, facing: Floats, settings: Pattern) -> Redrawn:
    """`local` is in motifs, `keys` drives each line's randomness, and `facing` is wanted at each point."""
    legs = segment_guides(local, arc, GESTURE_BLUR if model.combined else 0.25, not (model.combined or model.steers))
    side = np.ones(len(legs.line)) if model.steers else outer_side(local, arc, model.style.upward)[legs.line]
    if settings.flip and not model.steers:
        side = -side
    wanted: Floats = np.zeros(legs.steps.total)
    if model.steers:
        wanted = facing[arc.locate(legs.steps.repeat(legs.line), legs.distance[legs.step_end]).nearest]
    path = decoded(model, sequences(model, legs, keys, side, wanted), settings)
    return laid(model, legs, path, side, arc.closed, settings)


def decoded(model: Model, observed: Sequences, settings: Pattern) -> Ints:
    chance = 0.0 if model.steers else CHANCE * settings.variation
    return model.beam.decode(observed, chance, model.magnet(settings.magnetism), model.toll)


def laid(model: Model, legs: GuideSegments, path: Ints, side: Floats, closed: Bools, settings: Pattern) -> Redrawn:
    """The states of `path` as whole lines."""
    assembly = assemble(model, legs, path, side, settings.magnetism)
    keep = np.ones(assembly.vertices.total, bool)
    keep[assembly.vertices.last[legs.following >= 0]] = False  # the next leg starts there
    counts = np.bincount(legs.line, assembly.vertices.counts - (legs.following >= 0)).astype(int)
    points = as_vectors(assembly.position[keep], assembly.on_guide.read(legs.depth)[keep])
    distance = assembly.on_guide.read(legs.distance)[keep]
    return Redrawn(np.arange(len(counts)), Runs.of(counts), points, distance, closed, assembly.learned[keep])


def sequences(model: Model, legs: GuideSegments, keys: Ints, side: Floats, facing: Floats) -> Sequences:
    """What the decoder is to explain: one sequence for each leg. `side` is -1 where the pattern is mirrored."""
    steps, count = legs.steps, len(model.states)
    seen = legs.movement
    if not model.absolute.any():
        seen = np.where(steps.repeat(side < 0), seen.conj(), seen)
    symbol = symbols(model.senses, GuideSteps(steps, seen, facing, legs.wiggle))
    leg_key = hash_integers(keys[legs.line], Runs.of(np.bincount(legs.line)).index_in_run)
    luck = luck_keys(leg_key, steps)
    # Legs that meet without a corner agree on a joint in the examples, so that the seam is like any other point.
    seamless = (legs.previous >= 0) & ~legs.corner
    seam = model.seam(symbol[steps.first], leg_key)
    before = np.where(seamless, seam, count + leg_key % STARTS)
    after = np.where((legs.following >= 0) & seamless[legs.following], seam[legs.following] + 1, count)
    return Sequences(steps, symbol, luck, legs.movement / steps.repeat(np.minimum(legs.stretch, 1)), before, after)


def outer_side(local: Floats, arc: ArcLength, upward: bool) -> Floats:
    """For each line, 1 if its outside is on its left and -1 if on its right. A straightish line's is its left."""
    runs, points = arc.runs, as_complex(local)
    points = points - runs.repeat(points[runs.first])
    area = runs.sum((points.conj() * points[arc.following]).imag) / 2
    gap = np.abs(points[runs.last]) * ~arc.closed
    outside = np.where(area > 0.0603 * gap**2 + 1e-6 * arc.length**2, -1.0, 1.0)
    across = points[runs.last].real * ~arc.closed
    return np.where(upward & (np.abs(across) > 0.203 * arc.length), np.sign(across), outside)
