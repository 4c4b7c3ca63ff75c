"""Many objects at once, with rules."""

from collections.abc import Iterable

from bpy.types import ClampToConstraint, CurveModifier, FollowPathConstraint, Object, SplineIKConstraint

from ...recipe import Recipe
from ...rules import Rules
from ..compat import blend
from ..data.drawings import Scope
from ..data.records import read_record
from ..targets.request import Request, StrokeInfo
from ..transaction import Steps, Transaction
from . import stylizing


def batch(objects: Iterable[Object], rules: Rules, transaction: Transaction, force: bool = False) -> Steps:
    holders: dict[Object, list[str]] = {}
    for collection in blend().collections if rules.rules else ():
        for obj in collection.all_objects:
            holders.setdefault(obj, []).append(collection.name)

    def choose(stroke: StrokeInfo) -> Recipe | None:
        collections = holders.get(stroke.obj, [])
        return rules.choose(
            object=[stroke.obj.name], collection=collections, layer=[stroke.layer], material=[stroke.material]
        )

    objects = list(objects)
    tools = _find_tool_curves()
    transaction.skip("curve", "it shapes or guides another object", sum(obj in tools for obj in objects))
    request = Request(choose, Scope(scope="OBJECT", keys="ALL", force=force), timing=rules.timing)
    return stylizing.redraw([obj for obj in objects if obj not in tools], request, transaction)


def _find_tool_curves() -> set[Object]:
    """Curves that are profiles or paths, not art."""
    path_constraints = (FollowPathConstraint, ClampToConstraint, SplineIKConstraint)
    found: set[Object | None] = set()
    for obj in blend().objects:
        found |= {getattr(obj.data, name, None) for name in ("bevel_object", "taper_object", "follow_curve")}
        found |= {item.target for item in obj.constraints if isinstance(item, path_constraints)}
        found |= {item.object for item in obj.modifiers if isinstance(item, CurveModifier)}
        found.add(read_record(obj, "path"))
    return {obj for obj in found if obj is not None}
