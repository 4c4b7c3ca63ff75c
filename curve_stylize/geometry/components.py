"""Which things are linked, directly or through others."""

import numpy as np

from ..arrays import Ints


def label_components(count: int, one: Ints, other: Ints) -> Ints:
    """Return (count,): a number from 0 up that those share which the (links,) `one` and `other` connect.

    SciPy's takes longer to import than a page takes to analyse.
    """
    label = np.arange(count)
    while (is_split := label[one] != label[other]).any():
        one, other = one[is_split], other[is_split]
        np.minimum.at(label, np.maximum(label[one], label[other]), np.minimum(label[one], label[other]))
        while not np.array_equal(label[label], label):
            label = label[label]
    return np.unique(label, return_inverse=True)[1]
