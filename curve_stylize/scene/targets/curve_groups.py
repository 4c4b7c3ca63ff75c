"""Finding the curve objects of a job that make one drawing, as the paths of an imported SVG do.

They get one automatic size, and go through the pipeline together, which is several times quicker than one by one.
Each result keeps that size, so it still suits the others when it is updated alone.
"""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ...geometry.vectors import are_finite
from ...recipe import Recipe
from ...scale import Scale
from ..transaction import Steps, Transaction
from . import curves
from .curve_plans import Member, join_lines, measure_pieces, plan_curves, shared_scale_of
from .curve_reading import flatten_together, read_shown
from .request import Request
from .target import CurveTarget, target_of

_FEWEST = 8  # objects; fewer are more likely separate things, such as a title and its frame, than one drawing's paths
_FLAT = 0.05  # of a drawing's spread in its plane; this leaves room for paths that are stacked to settle their order

_Kind = tuple[Recipe, Scale | None, bool]
"""What the members of a group have in common: the recipe, any scale that they share, and whether they become curves."""


def plan_groups(objects: Sequence[Object], request: Request, transaction: Transaction) -> Steps:
    """Redraw the groups. Each member finds its share when its turn comes in `curves.redraw`."""
    sources = [source for obj in objects if (source := curves.source_of(obj))]
    for source in sources:
        read_shown(source, transaction)
        yield 0.0
    flatten_together(sources, transaction)
    if len(sources) < 2:
        return
    groups: dict[_Kind, list[Member]] = {}
    for obj in objects:
        if found := _as_member(obj, request, transaction):
            groups.setdefault(found[0], []).append(found[1])
        yield 0.0
    for (recipe, shared, as_curve), members in groups.items():
        if scale := shared or measure_drawing(members, recipe):
            plans = plan_curves(members, recipe, scale, as_curve, request.company, transaction)
            curves.plans_made(transaction).update(zip((member.obj for member in members), plans, strict=True))
            yield 0.0


def _as_member(obj: Object, request: Request, transaction: Transaction) -> tuple[_Kind, Member] | None:
    """None for hair, whose attributes are its own, and for a result that was sized alone and so must stay."""
    target, source, result = target_of(obj, transaction), curves.source_of(obj), curves.result_of(obj)
    if not isinstance(target, CurveTarget) or source is None or source.type == "CURVES":
        return None
    if curves.why_not_redrawn(obj, request.scope.force, transaction):
        return None
    member = curves.member_for(obj, source, transaction)
    shared = shared_scale_of(result, member.space)
    recipe = target.choose_for_whole(request)
    if recipe is None or not (shared or result is None or _is_line_art(recipe)):
        return None
    return (recipe, shared, curves.becomes_curve(obj, request.as_curve)), member


def _is_line_art(recipe: Recipe) -> bool:
    """Return whether it traces its curves. They are then a logo's pieces, however few, and want one thread."""
    return recipe.fill == "centre-lines"


def measure_drawing(members: Sequence[Member], recipe: Recipe) -> Scale | None:
    """None if they aren't one drawing. Curves that are spread through a scene each need a size of their own."""
    if len(members) < (2 if _is_line_art(recipe) else _FEWEST):
        return None
    strokes = join_lines(members).strokes
    points = strokes.positions[are_finite(strokes.positions)]
    if len(points) < _FEWEST:
        return None
    thickness, _, spread = np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(points.T))))
    return measure_pieces(strokes) if recipe.size or thickness <= _FLAT * spread else None
