import numpy as np
import pytest
import shapely

import curve_stylize as cs
from curve_stylize.tracing.territories import divide, slice_up

BAR, STEM = shapely.box(-2, -0.2, 2, 0.2), shapely.box(-0.2, -2, 0.2, 2)


def strokes(*lines):
    return cs.Strokes.from_polylines(lines, radii=[0.2] * len(lines))


def test_a_crossing_goes_to_the_first_stroke_and_nothing_is_left_over():
    cross = BAR | STEM
    first, second = divide(cross, strokes([(-1.8, 0), (1.8, 0)], [(0, 1.8), (0, -1.8)]))
    assert first.buffer(1e-9).contains(BAR) and BAR.buffer(0.02).contains(first)
    assert first.area + second.area == pytest.approx(cross.area)


def test_cells_come_with_the_first_pass_of_a_line_that_goes_back():
    cells, distances = slice_up(BAR, strokes([(-1.8, 0), (1.8, 0), (-1, 0)]))
    assert shapely.area(cells).sum() == pytest.approx(BAR.area)
    assert distances.max() < 3.9 and (np.diff([cell.centroid.x for cell in cells]) > 0).all()


def test_a_dot_uncovers_all_of_its_part():
    square = shapely.box(-0.3, -0.3, 0.3, 0.3)
    (territory,) = divide(square, strokes([(0, 0)]))
    cells, _ = slice_up(territory, strokes([(0, 0)]))
    assert shapely.area(cells).sum() == pytest.approx(square.area)
