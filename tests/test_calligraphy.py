import numpy as np
import pytest
from scipy.linalg import block_diag
from shapes import T, apart, circle, one, through, wave

import curve_stylize as cs

CHANCE = np.random.default_rng(1)
MEANS = np.array([[0, 0, 0], [1, 0.8, 0.3], [1.4, -0.2, -0.4], [2.3, 0.5, 0.2]])
AXES = CHANCE.normal(0, 0.12, (4, 3, 3))
COVARIANCES = AXES @ AXES.transpose(0, 2, 1) + 0.004 * np.eye(3)
Z = np.array([[0, 1], [1, 1], [0, 0], [1, 0]])


def batch_solution(means, covariances, order, steps, spacing, hold=0.5, stop=False):
    """The paper's discrete least squares (Eqs. 3 to 14), from rest: positions, and their variances."""
    count, size = means.shape
    total, dt = (count - 1) * steps + 1, 1 / steps
    advance, response = np.eye(order) + dt * np.eye(order, k=1), [dt * np.eye(order)[-1]]
    for _ in range(total):
        response.append(advance @ response[-1])
    lag = np.arange(total)[:, None] - np.arange(total - 1) - 1
    states = np.where(lag[..., None] >= 0, np.array(response)[lag], 0)
    to_positions, time = np.kron(states[..., 0], np.eye(size)), np.arange(total) * dt
    nearest = np.rint(time).astype(int)
    active = np.clip((hold / 2 - np.abs(time - nearest)) * steps + 0.5, 0, 1)
    weights = block_diag(*(active[:, None, None] * np.linalg.inv(covariances)[nearest]))
    system = to_positions.T @ weights @ to_positions + hold * (2 / (spacing * np.pi**order)) ** 2 * np.eye(
        to_positions.shape[1]
    )
    pull = to_positions.T @ weights @ (means[nearest] - means[0]).ravel()
    if stop:
        final = np.kron(states[-1].T, np.eye(size))
        system, pull = system + 1e6 * final.T @ final, pull + 1e6 * final[:size].T @ (means[-1] - means[0])
    positions = means[0] + (to_positions @ np.linalg.solve(system, pull)).reshape(-1, size)
    variances = np.einsum("ij,ji->i", to_positions, np.linalg.solve(system, to_positions.T)) * hold * steps
    return positions, variances.reshape(-1, size)


def spacing_of(means, closed=False):
    return np.linalg.norm(np.diff(means, axis=0, append=means[: int(closed)]), axis=1).mean()


@pytest.mark.parametrize(
    ("order", "size", "hold", "stop"), [(2, 2, 0.5, True), (3, 3, 1.0, False), (4, 2, 0.2, False), (4, 3, 0.5, True)]
)
def test_the_mean_agrees_with_the_paper(order, size, hold, stop):
    means, covariances = MEANS[:, :size], COVARIANCES[:, :size, :size]
    ours = cs.trajectory(means, covariances, order=order, hold=hold, free_end=not stop, steps=100).positions
    theirs, _ = batch_solution(means, covariances, order, 100, spacing_of(means), hold, stop)
    assert np.abs(ours[:, :size] - theirs).max() < 0.04


def test_samples_have_the_papers_covariance():
    means, covariances = MEANS[:, :2], COVARIANCES[:, :2, :2]
    takes = cs.trajectory([means] * 3000, [covariances] * 3000, order=3, wobble=1.0, steps=60).positions.reshape(
        3000, -1, 3
    )
    _, variances = batch_solution(means, covariances, 3, 60, spacing_of(means), stop=True)
    assert np.allclose(takes.std(axis=0)[30:-30, :2], np.sqrt(variances[30:-30]), rtol=0.1)


def test_a_ring_is_the_middle_of_many_laps():
    means, covariances, laps = MEANS[:, :2], COVARIANCES[:, :2, :2], np.arange(21) % 4
    ring = cs.trajectory(means, covariances, closed=True, order=3, steps=20)
    theirs, variances = batch_solution(means[laps], covariances[laps], 3, 20, spacing_of(means, True))
    assert ring.closed[0] and np.abs(ring.positions[:, :2] - theirs[160:240]).max() < 0.01
    takes = cs.trajectory([means] * 3000, [covariances] * 3000, True, order=3, wobble=1.0, steps=20).positions.reshape(
        3000, -1, 3
    )
    assert np.allclose(takes.std(axis=0)[:, :2], np.sqrt(variances[160:240]), rtol=0.1)


@pytest.mark.parametrize("order", range(2, 7))
def test_a_reach_has_bell_shaped_speed(order):
    speed = cs.trajectory([[0, 0], [1, 0]], order=order, steps=99).arc.segment[:-1]
    middle = (T[1:] + T[:-1]) / 2
    assert np.corrcoef(speed, (middle * (1 - middle)) ** 2)[0, 1] > 0.9


def test_the_look_is_the_same_at_any_scale_and_density():
    usual = cs.trajectory(MEANS, COVARIANCES, steps=16).positions
    assert np.allclose(cs.trajectory(MEANS * 1e4, COVARIANCES * 1e8, steps=64).positions[::4] / 1e4, usual, atol=1e-8)


def test_tied_gaussians_share_one_orientation():
    turn = np.array([[np.cos(1), -np.sin(1)], [np.sin(1), np.cos(1)]])
    expected = cs.trajectory(Z, 0.03 * turn @ np.diag([3, 1 / 3]) @ turn.T)
    assert np.allclose(
        cs.trajectory(Z, 0.03 * np.eye(2), tied=True, tied_angle=1.0, tied_aspect=3.0).positions, expected.positions
    )


def test_degenerate_gaussians_give_sound_strokes():
    result = cs.trajectory(
        [Z, Z[:1], Z[[0, 0, 0]], Z[[0, 1, 1, 2]]], [np.zeros((2, 2)), np.eye(2), np.eye(2), -np.eye(2)]
    )
    assert (result.radius > 0).all() and np.isfinite(result.time).all()
    assert np.isfinite(result.positions).all() and result.runs.counts[1:3].tolist() == [1, 1]
    with pytest.raises(cs.StylizeError, match="Stroke 1"):
        cs.trajectory([Z, Z * np.nan])


@pytest.mark.parametrize(
    ("source", "most"),
    [
        (one(through(Z)), 4),
        (one(through([(0, 0), (1, 2)])), 2),
        (one(circle(), True), 8),
        (one(wave(1, 0.3, 2)), 10),
        (one(np.column_stack([circle(1), T[1:]])), 10),
    ],
)
def test_few_key_points_fit_a_stroke(source, most):
    (fit,) = cs.fit_gaussians(source)
    assert len(fit.means) <= most
    assert apart(fit.trajectory(), source) < 0.015 * np.linalg.norm(np.ptp(source.positions, axis=0))


def test_a_broad_nib_is_thin_along_its_edge():
    lines = cs.Strokes.from_polylines([through([(0, 0), (1, 0)]), through([(0, 0), (0, 1)])], radii=[0.01, 0.01])
    result = cs.apply(lines, cs.preset("broad-nib", nib_angle=0.0))
    along, across = result.runs.max(result.radius)
    assert along < across / 5


def test_ink_dries_where_the_pen_is_fast():
    result = cs.apply(one(through(Z), radii=0.01), cs.preset("brush", dry=1.0))
    assert np.corrcoef(result.point_data["opacity"], result.arc.segment)[0, 1] < -0.7
