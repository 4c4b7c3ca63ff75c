"""Random numbers that depend only on their keys, so that no stroke's look depends on its neighbours."""

import numpy as np

from .arrays import Floats, Ints


def hash_integers(*keys: Ints | int) -> Ints:
    """Mix integer keys, broadcast together, into well-spread numbers below 2**31."""
    state = np.zeros(1, np.uint64)
    for key in keys:
        state = state + np.asarray(key).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64's constants
            state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
        state ^= state >> np.uint64(31)
    return (state >> np.uint64(33)).astype(np.intp)


def draw_uniform(*keys: Ints | int) -> Floats:
    """Numbers from 0 to 1."""
    return hash_integers(*keys) / 2**31


def draw_signed(*keys: Ints | int) -> Floats:
    """Numbers from -1 to 1."""
    return 2 * draw_uniform(*keys) - 1


def draw_normal(*keys: Ints | int) -> Floats:
    """Standard normal numbers, by the Box-Muller transform."""
    mixed = hash_integers(*keys)
    return np.sqrt(-2 * np.log((mixed + 1) / 2**31)) * np.cos(hash_integers(mixed) * (np.pi / 2**30))
