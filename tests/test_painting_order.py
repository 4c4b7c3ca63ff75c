"""Joined letters are painted on one by one, in reading order."""

import numpy as np
import pytest
import shapely
from test_tracing_strokes import arc, ends, ink

from curve_stylize import StylizeError
from curve_stylize.animation.painting import Shape, plan_brushwork
from curve_stylize.tracing.order import order_shapes


def plan(*areas, letters=()):
    return plan_brushwork([Shape(area, np.diag([1.0, 1, 0]), 0, letters=letters) for area in areas], None, np.eye(3))


def test_a_letter_is_finished_before_the_stem_that_it_runs_into():
    letters = [ink([*arc((0, 0.3), 0.3, 60, 270), (0.6, 0)]), ink([(0.9, 1.4), (0.6, 0)])]
    first, second = ends(plan(shapely.union_all(letters), letters=letters).flat)
    assert first == pytest.approx(np.array([(0.15, 0.56), (0.6, 0)]), abs=0.06)
    assert second == pytest.approx(np.array([(0.9, 1.4), (0.6, 0)]), abs=0.06)


@pytest.mark.parametrize("bevel", [0, 0.005])
def test_the_overlapping_letters_of_a_text_object_are_kept_apart(bpy, ops, bevel):
    from test_painting import faces

    bpy.ops.object.text_add()
    data = bpy.context.object.data
    data.body, data.space_character, data.bevel_depth = "LI", 0.5, bevel
    ops.animate(duration=20)
    stand_in = bpy.context.object
    from curve_stylize.scene.effects.solids import _evaluate_mesh

    mesh = _evaluate_mesh(bpy.data.objects["Text"])
    assert len(mesh.area.geoms) == 1 and len(mesh.islands) == 2
    stem = max(mesh.islands, key=lambda island: island.bounds[0])
    shown = [shapely.Polygon(ring).buffer(0) for ring, _ in faces(bpy, stand_in, 11)]
    painted = shapely.union_all(shown)
    assert painted.bounds[2] > stem.bounds[0] - 0.1 and painted.intersection(stem).area < 0.25 * stem.area


def test_a_small_letter_is_no_accent_of_the_tall_one_after_it():
    f, i, dot, other_f = (0, -1, 1.2, 2), (1, 0, 1.8, 1), (1.5, 1.2, 1.7, 1.4), (1.6, -1, 2.8, 2)
    are_dots = np.array([False, False, True, False])
    assert order_shapes(np.array([f, i, dot, other_f]), are_dots, np.ones(4, bool)) == [0, 1, 2, 3]


def test_a_sliver_has_no_line():
    sliver = shapely.box(0, 0, 1, 1e-8)
    with pytest.raises(StylizeError, match="too thin"):
        plan(sliver)
    # Among hairlines it is wide enough to count, but there is still nothing in it to trace.
    brushwork = plan(shapely.box(0, 1, 1e-3, 1 + 5e-6), shapely.box(0, 0, 1, 5e-7))
    assert [shape for shape, _, _ in brushwork.tasks] == [0] and len(brushwork.specks[1]) == 1


def test_an_accent_beside_a_tall_letter_follows_its_own():
    e, accent, tall = (0, 0, 0.9, 1), (0.3, 1.15, 0.7, 1.6), (1, 0, 1.4, 1.6)
    assert order_shapes(np.array([e, accent, tall]), np.zeros(3, bool), np.ones(3, bool)) == [0, 1, 2]
