"""One pen that several drawings were given: it follows the one that began last.

It has a constraint for each, in the order in which they begin. Each but the first is driven by its drawing's progress.
"""

import math
from typing import cast

from bpy.types import Constraint, FCurve, FModifierGenerator, Object, ShrinkwrapConstraint

from ..compat import present
from ..data.constraints import stack_constraints
from ..data.keyframes import add_driver, find_curve, find_driver, remove_driver
from ..data.objects import kind_of
from ..journal import change, is_discarded
from ..schema import ERASER_CARRIER, PEN_CARRIER, PEN_PATH
from .progress import find_progress_curve

_AT_ONCE = 1e6  # influence for each unit of progress; Blender limits an influence to 1


def find_followed(pen: Object) -> dict[Object, Constraint]:
    """Return the drawings whose tips it follows, each with its constraint."""
    return {
        constraint.target.parent: constraint
        for constraint in pen.constraints
        if isinstance(constraint, ShrinkwrapConstraint) and not is_discarded(constraint)
        if constraint.target and constraint.target.parent and kind_of(constraint.target) == PEN_PATH
    }


def take_turns(pen: Object) -> None:
    """Order and drive its constraints, after a drawing has been added, removed or retimed."""
    followed = find_followed(pen)
    is_carrier = kind_of(pen) in (PEN_CARRIER, ERASER_CARRIER)  # its sequence keys it
    if is_carrier or not followed or _has_artists_timing(pen, list(followed.values())):
        return
    curves = {drawing: find_progress_curve(drawing) for drawing in followed}
    drawings = sorted(followed, key=lambda drawing: find_start(curves[drawing]))
    top = min(pen.constraints.find(constraint.name) for constraint in followed.values())
    stack_constraints(pen, [followed[drawing] for drawing in drawings], top)
    for drawing in drawings:
        path = followed[drawing].path_from_id("influence")
        driver = find_driver(pen, path)
        if drawing == drawings[0] and driver:
            remove_driver(pen, driver)
            change(followed[drawing], influence=1.0)
        elif drawing != drawings[0] and not driver and (curve := curves[drawing]):
            _drive(add_driver(pen, path), drawing, curve.data_path)


def _has_artists_timing(pen: Object, constraints: list[Constraint]) -> bool:
    """Tell whether the artist has keyed which drawing it follows."""
    return any(find_curve(pen, constraint.path_from_id("influence")) for constraint in constraints)


def find_start(progress: FCurve | None) -> float:
    return progress.range()[0] if progress else -math.inf


def _drive(curve: FCurve, drawing: Object, progress_path: str) -> None:
    target = present(curve.driver).variables.new().targets[0]
    target.id = drawing
    target.data_path = progress_path
    curve.keyframe_points.clear()
    generator = cast(FModifierGenerator, curve.modifiers[0] if curve.modifiers else curve.modifiers.new("GENERATOR"))
    generator.coefficients = (0.0, _AT_ONCE)
