"""The Cholesky factorisation of a banded matrix, by LAPACK."""

from ..arrays import Floats


class BandedCholesky:
    """H = L L', for a positive definite H.

    `band` (..., bandwidth) holds each of its columns from the diagonal entry down, and is overwritten.
    The methods take and return (problems, ...), where the other axes are those that `band` has for its columns.
    """

    def __init__(self, band: Floats) -> None:
        from scipy.linalg import lapack

        self._lapack = lapack
        self._factor, _status = lapack.dpbtrf(band.reshape(-1, band.shape[-1]).T, lower=1, overwrite_ab=1)

    def solve(self, right_sides: Floats) -> Floats:
        """Return x for which H x = `right_sides`, which are overwritten."""
        columns = right_sides.reshape(len(right_sides), -1).T
        solution, _status = self._lapack.dpbtrs(self._factor, columns, lower=1, overwrite_b=1)
        return solution.T.reshape(right_sides.shape)

    def sample(self, noise: Floats) -> Floats:
        """Return x for which L' x = `noise`. From standard normal noise, that is a Gaussian draw of precision H."""
        columns = noise.reshape(len(noise), -1).T
        solution, _status = self._lapack.dtbtrs(self._factor, columns, uplo="L", trans="T")
        return solution.T.reshape(noise.shape)
