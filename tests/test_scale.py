"""The automatic size and width."""

import numpy as np
import pytest
from shapes import circle

import curve_stylize as cs
from curve_stylize.scale import Scale


def test_colouring_a_bold_drawing_does_not_change_how_a_pattern_thins_its_lines():
    ring = circle(1)
    radii = [np.full(len(ring), radius) for radius in (0.03, 0.003)]
    coloured = cs.Strokes.from_polylines([ring, ring], radii=radii, filled=[False, True], lined=[True, False])
    line = coloured.select(np.array([0]))
    with_fill, alone = (Scale.of(strokes).resolve_size(cs.preset("fur")) for strokes in (coloured, line))
    assert alone.width < cs.preset("fur").width
    assert (with_fill.size, with_fill.width) == pytest.approx((alone.size, alone.width))
