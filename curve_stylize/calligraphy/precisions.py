"""From the Gaussians' covariances to the precisions that weigh the tracking cost.

A Gaussian's looseness is its standard deviation as the solver takes it, so its precision is `looseness ** -2`. Only
the ratio of the precisions to the control weight shapes a trajectory, so the weight is fixed and looseness varies.
"""

import numpy as np

from ..arrays import Floats
from ..settings.groups import Hand

LOOSENESS_PER_DEVIATION = 2.0
"""The looseness of a Gaussian whose deviation is one key-point spacing, at the default hand. Chosen by eye."""

# Beyond these the optimum swings wide, or can't be found accurately.
LEAST_LOOSENESS = 0.01
_MOST_LOOSENESS = 10.0

IN_PLANE = slice(0, 2)
"""Of the axes of a stroke's plane: right and up."""
DEPTH = 2
"""The third, at the viewer."""


def compute_precisions(covariances: Floats, hand: Hand) -> Floats:
    """Return the inverses (Eq. 8) of `covariances` (key-points, d, d), by way of their axes and scales (Eq. 23).

    They are given in the axes of each stroke's plane, and in looseness squared.
    """
    if hand.tied:
        variances = _tied_variances(covariances, hand.tied_aspect)
        directions = _tied_directions(hand.tied_angle, dimensions=covariances.shape[1])
    else:
        variances, directions = np.linalg.eigh(covariances)
    variances = variances.clip(LEAST_LOOSENESS**2, _MOST_LOOSENESS**2)
    return directions / variances[:, None] @ directions.transpose(0, 2, 1)


def _tied_directions(angle: float, dimensions: int) -> Floats:
    """Return (1, d, d): the one rotation (Eq. 24) of semi-tied covariances. Its columns are minor, major and depth."""
    minor = [-np.sin(angle), np.cos(angle), 0]
    major = [np.cos(angle), np.sin(angle), 0]
    return np.column_stack([minor, major, [0, 0, 1]])[None, :dimensions, :dimensions]


def _tied_variances(covariances: Floats, aspect: float) -> Floats:
    """Return (key-points, d), along those directions. An `aspect` above 1 reshapes each ellipse, keeping its area."""
    minor, major = np.maximum(np.linalg.eigvalsh(covariances[:, IN_PLANE, IN_PLANE]), 0).T
    if aspect > 1:
        geometric_mean = np.sqrt(minor * major)
        minor = geometric_mean * (1 / aspect)
        major = geometric_mean * aspect
    in_depth = np.diagonal(covariances, axis1=1, axis2=2)[:, DEPTH:]
    return np.column_stack([minor, major, in_depth])
