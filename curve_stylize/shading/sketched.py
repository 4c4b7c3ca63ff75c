"""Marks that have been drawn in the shapes' frames."""

from dataclasses import dataclass

from ..arrays import Bools, Complex2D, Floats, Ints
from ..geometry.runs import Runs


@dataclass(frozen=True)
class Sketched:
    runs: Runs
    shape: Ints
    """(marks,), as are the next two"""
    seed: Ints
    closed: Bools
    points: Complex2D
    """(points,), as are the factors on the marks' width and opacity"""
    width: Floats
    opacity: Floats
