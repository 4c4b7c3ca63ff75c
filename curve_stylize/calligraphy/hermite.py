"""The LQT cost of one interval between key-points, in a basis of Hermite polynomials.

The paper steps a chain of `order` integrators through time (Eqs. 1 to 4). Here an interval is cut into a few elements
instead. Each starts at a node, whose unknowns are the paper's state (Eq. 2): the position and its first `order - 1`
derivatives. The position between two nodes is the one polynomial that meets both states, and the control command u is
its `order`-th derivative. Where no Gaussian is active, the true optimum is such a polynomial too.

Nothing here depends on the Gaussians, so every interval of every stroke shares these matrices.
"""

from functools import lru_cache

import numpy as np
from numpy.polynomial import legendre

from ..arrays import Floats

_ELEMENTS_BY_ORDER = {2: 16, 3: 4, 4: 2, 5: 2, 6: 2}  # in an interval; polynomials of a lower degree need more
_SHORTEST_HOLD = 1e-9  # of an interval; the tracking cost is a mean over the hold, which therefore can't be 0
_CACHED = 32  # intervals and their tables; a session uses only a few orders and holds


def _apply_control_weight(squared_control: Floats, order: int) -> Floats:
    """Multiply by R of Eq. 6, with which a swing to and fro in two intervals costs the same at every order."""
    return squared_control / np.pi ** (2 * order)


class Interval:
    """The time from one key-point, at 0, to the next, at 1, along one axis.

    The activation (Eq. 7) is a box: a Gaussian is active for the fraction `hold` of an interval, centred on its
    passage time. So the first Gaussian is active here up to `hold / 2`, and the second from `1 - hold / 2`.

    With z for the `span` unknowns, a Gaussian of mean m and precision q costs
    `q * (z @ tracking_matrix @ z - 2 * m * tracking_vector @ z)` and a constant, and the control costs
    `z @ control_matrix @ z`. These are the two sums of Eq. 6.
    """

    def __init__(self, order: int, hold: float, elements: int | None = None) -> None:
        self.order = order
        self.elements = elements or _ELEMENTS_BY_ORDER[order]
        self.size = self.elements * order
        """How many unknowns are its own: the states of its nodes, one after another"""
        self.span = self.size + order
        """How many it depends on: its own, then the state at the next key-point"""
        self._series = _hermite_series(order)

        hold = max(hold, _SHORTEST_HOLD)
        first_matrix, first_vector = self._integrate(0, hold / 2)
        second_matrix, second_vector = self._integrate(1 - hold / 2, 1)
        self.tracking_matrices: Floats = np.array([first_matrix, second_matrix]) / hold
        """(2, span, span), for the first Gaussian and the second"""
        self.tracking_vectors: Floats = np.array([first_vector, second_vector]) / hold
        """(2, span), likewise"""
        squared_control, _ = self._integrate(0, 1, derivative=order)
        self.control_matrix: Floats = _apply_control_weight(squared_control, order)
        """(span, span)"""

    def basis(self, times: Floats, derivative: int = 0) -> Floats:
        """Return (times, span): how each unknown moves the position, or a derivative of it, at times from 0 to 1."""
        element = np.minimum((times * self.elements).astype(int), self.elements - 1)
        within = 2 * (times * self.elements - element) - 1  # Legendre series run from -1 to 1
        series = legendre.legder(self._series, derivative, scl=2 * self.elements)
        unknowns_of_both_nodes = element[:, None] * self.order + np.arange(2 * self.order)
        values = np.zeros((len(times), self.span))
        np.put_along_axis(values, unknowns_of_both_nodes, legendre.legval(within, series).T, axis=1)
        return values

    def _integrate(self, start: float, stop: float, derivative: int = 0) -> tuple[Floats, Floats]:
        """Return the integrals of the basis's products (span, span) and of the basis (span,), by Gauss quadrature."""
        cuts = np.unique(np.linspace(0, 1, self.elements + 1).clip(start, stop))
        abscissae, weights = legendre.leggauss(2 * self.order)
        half_width = np.diff(cuts)[:, None] / 2
        times = cuts[:-1, None] + half_width * (abscissae + 1)
        values = self.basis(times.ravel(), derivative)
        weighted = values * (half_width * weights).reshape(-1, 1)
        return weighted.T @ values, weighted.sum(axis=0)


def _hermite_series(order: int) -> Floats:
    """Return (2 order, 2 order), whose columns are Legendre series.

    Each has 1 for one entry of the state at one end of an element, and 0 for all the others. Derivatives are taken
    with the element's length as the unit of time.
    """
    polynomials = np.eye(2 * order)
    end_states = [
        legendre.legval(end, legendre.legder(polynomials, derivative)) / 2.0**derivative
        for end in (-1, 1)
        for derivative in range(order)
    ]
    return np.linalg.inv(end_states)


interval_of = lru_cache(maxsize=_CACHED)(Interval)


@lru_cache(maxsize=_CACHED)
def position_matrix(interval: Interval, steps: int) -> Floats:
    """Return (steps, span), which reads positions at even times from the unknowns, as C does in Eq. 5."""
    return interval.basis(np.arange(steps) / steps)


@lru_cache(maxsize=_CACHED)
def hessian_table(interval: Interval, dimensions: int) -> Floats:
    """Return the matrix that turns a key-point's cost weights into its columns of the cost's Hessian.

    An interval has `2 * dimensions**2 + 1` weights: the entries of its first precision, those of its second, and 1 for
    the control cost. A key-point's are those of the interval that it starts, then those of the one that it ends.
    Each row of the result is (size * dimensions, bandwidth), flattened: every column from its diagonal entry down.
    """
    unit_precisions = np.eye(dimensions**2).reshape(-1, dimensions, dimensions)
    hessians = [np.kron(matrix, precision) for matrix in interval.tracking_matrices for precision in unit_precisions]
    hessians.append(np.kron(interval.control_matrix, np.eye(dimensions)))

    per_node = interval.order * dimensions
    own = interval.size * dimensions
    bandwidth = 2 * per_node  # an element couples the states of two nodes
    padded = np.pad(hessians, ((0, 0), (0, bandwidth), (0, 0)))
    column = np.arange(own + per_node)[:, None]
    band = padded[:, column + np.arange(bandwidth), column]

    from_starting = band[:, :own]
    # The interval that ends at a key-point reaches only the first of its nodes.
    from_ending = np.pad(band[:, own:], ((0, 0), (0, own - per_node), (0, 0)))
    return np.concatenate([from_starting, from_ending]).reshape(2 * len(hessians), -1)
