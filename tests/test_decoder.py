import numpy as np
import pytest
from shapes import dense, one, through

import curve_stylize as cs
from curve_stylize.geometry.runs import Runs
from curve_stylize.geometry.vectors import as_vectors
from curve_stylize.style.hmm.model import Model
from curve_stylize.style.hmm.viterbi import MAX_COST, MAX_STEPS, BeamViterbi, Sequences
from curve_stylize.style.readings.pattern import PatternReading
from curve_stylize.style.readings.reading import Lines


def full_viterbi(transition, emission, symbols):
    states = emission.shape[1]
    cost, back = transition[states, :states] + emission[symbols[0]], []
    for symbol in symbols[1:]:
        options = cost[:, None] + transition[:states, :states]
        back.append(options.argmin(axis=0))
        cost = options.min(axis=0) + emission[symbol]
    path = [(cost + transition[:states, states]).argmin()]
    for pointers in reversed(back):
        path.append(pointers[path[-1]])
    return np.array(path[::-1])


@pytest.mark.parametrize("states", [1, 3, 16, 29])
def test_small_models_are_decoded_exactly(states):
    chance = np.random.default_rng(states)
    transition, emission = (chance.integers(0, 900, shape) / 128 for shape in ((states + 1,) * 2, (5, states)))
    steps = Runs.of([1, 7, 60, 23])
    symbols, ends = chance.integers(0, 5, steps.total), np.full(4, states)
    found = BeamViterbi(transition, emission, 32).decode(
        Sequences(steps, symbols, 0 * symbols, 0j * symbols, ends, ends)
    )

    def cost(path, seen):
        return transition[np.append(states, path), np.append(path, states)].sum() + emission[seen, path].sum()

    for path, seen in zip(steps.split(found), steps.split(symbols), strict=True):
        assert cost(path, seen) == cost(full_viterbi(transition, emission, seen), seen)


def test_the_longest_sequence_does_not_overflow_and_a_longer_one_is_refused():
    emission = np.array([[MAX_COST, MAX_COST - 1]])
    viterbi = BeamViterbi(np.full((3, 3), MAX_COST), emission)

    def decode(length):
        zeros = np.zeros(length, int)
        return viterbi.decode(Sequences(Runs.of([length]), zeros, zeros, 0j * zeros, np.array([2]), np.array([2])))

    assert (decode(MAX_STEPS) == 1).all()
    with pytest.raises(ValueError, match="overflow"):
        decode(MAX_STEPS + 1)


def test_without_multi_scale_states_the_zigzag_breaks():
    recipe, line = cs.preset("zigzag", mix=1.0), one(through([(0, 0), (60, 0)]))

    def unevenness(scales):
        model = Model(recipe.style, PatternReading(), recipe.follow, recipe.mix, scales)
        lines = Lines(line.positions, line.arc, stroke_seeds=np.array([3]), facing=np.zeros(100))
        x, y, _ = PatternReading().synthesize(model, lines, recipe).local.T
        x, y = x[np.abs(y) > 0.2], y[np.abs(y) > 0.2]
        return np.diff(x[1:][np.diff(y > 0)]).std()

    assert unevenness(0) > 2 * unevenness(4)


def test_without_magnetism_an_absolute_style_drifts():
    slope = np.exp(1j * np.radians([12, -12]))
    line = one(as_vectors(np.interp(np.linspace(0, 2, 200), [0, 1, 2], np.append(0, 14 * slope).cumsum())))

    def drift(magnetism):
        points = dense(cs.apply(line, cs.preset("skyline", size=1.0, magnetism=magnetism)))
        middle = np.abs(points[:, 0] - 13.7) < 3
        return abs((points[middle, 1] - np.interp(points[middle, 0], *line.positions[:, :2].T)).mean())

    assert drift(0.5) < 0.35 and drift(0.0) > 1
