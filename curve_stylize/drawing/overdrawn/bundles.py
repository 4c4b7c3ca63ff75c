"""The result of merging overdrawn strokes."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...strokes import Strokes


@dataclass(frozen=True)
class Bundles:
    """A bundle is the strokes that stand for one line. Most hold one stroke, which is the line."""

    lines: Strokes
    """One for each bundle, in the order of their leaders, whose `pattern` and stroke data they have"""
    leader: Ints
    """(lines,), rising: the first stroke of each bundle"""
    line_of: Ints
    """(strokes,): the line that stands for each"""
    is_new: Bools
    """(lines,): whether it differs from its leader, by having been merged, trimmed or lengthened"""

    @classmethod
    def apart(cls, strokes: Strokes) -> "Bundles":
        """Each stroke is a line of its own."""
        every = np.arange(len(strokes))
        return cls(strokes, every, every, np.zeros(len(strokes), bool))
