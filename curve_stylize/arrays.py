"""Names for the array types used throughout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Precision is left open: numpy's stubs lose it in most arithmetic.
Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Complex2D = NDArray[Any]
"""Points or directions in a plane, as complex numbers."""
