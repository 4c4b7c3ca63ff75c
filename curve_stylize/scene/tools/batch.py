"""Many objects at once, with rules. What renders is what is processed, and the rest is named."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from bpy.types import ClampToConstraint, CurveModifier, FollowPathConstraint, Object, SplineIKConstraint

from ...recipe import Recipe
from ...rules import Rules
from ..compat import blend, context
from ..data.drawings import Scope
from ..data.objects import grease_pencil_of, kind_of, why_unwritable
from ..data.records import read_record, record
from ..data.render_switches import is_stood_in_for
from ..data.stand_ins import sources_of
from ..effects.draw_on import add_draw_on, has_draw_on
from ..schema import RIG, TEXT
from ..targets.request import Request, StrokeInfo
from ..transaction import Steps, Transaction
from . import libraries, line_art, omissions, stylizing
from .staging import Stage, update_places, with_instanced


@dataclass(frozen=True)
class Production:
    """What the command knows about a file, beyond the scene in hand."""

    lent: Stage = field(default_factory=Stage)
    """What other files show of this one"""
    elsewhere: frozenset[Object] = frozenset()
    """What any of the file's scenes renders"""
    copies: frozenset[Path] = frozenset()
    """The libraries that have been stylized for it"""
    frames: range | None = None
    """Those on which Line Art is needed, if not all"""


def batch(
    objects: Iterable[Object],
    rules: Rules,
    transaction: Transaction,
    force: bool = False,
    production: Production | None = None,
) -> Steps:
    """The objects of the context's scene, with all that they instance."""
    production = production or Production()
    stage = Stage.of(context().scene)
    stage.add(production.lent)
    objects = with_instanced(objects, stage)
    chooser = _Chooser(rules, stage)
    request = Request(chooser.choose, Scope(scope="OBJECT", keys="ALL", force=force), timing=rules.timing)

    shown = _find_rendered(objects, stage, production, transaction)
    for obj in filter(_is_dashed, shown):
        _plan_dashed(obj, chooser, transaction)
    shown = [obj for obj in shown if not _is_dashed(obj)]
    to_bake = [obj for obj in shown if _is_to_be_baked(obj, request, production, transaction)]
    drawn = [obj for obj in shown if obj not in to_bake and _is_writable(obj, production, transaction)]
    omissions.name_generated([obj for obj in objects if obj in stage and obj not in to_bake], transaction)
    update_places(drawn)

    def plan_line_art(obj: Object) -> Steps:
        if obj in to_bake:
            return line_art.bake(obj, request, transaction, production.frames)
        return stylizing.redraw([obj], request, transaction, hidden_too=True)

    # Line Art is first drawn without regard to other objects. Its bake stays apart too, or a second run would differ.
    apart = to_bake + [obj for obj in drawn if line_art.is_bake(obj)]
    together = [obj for obj in drawn if obj not in apart]
    share = len(together) / max(len(together) + len(apart), 1)
    for fraction in stylizing.redraw(together, request, transaction, hidden_too=True):
        yield share * fraction
    for fraction in stylizing.plan_each(apart, plan_line_art, transaction):
        yield share + (1 - share) * fraction
    for obj, preset in chooser.presets.items():
        transaction.changes.append(partial(record, obj, preset=preset))
    omissions.name_blocked_drivers(transaction)


class _Chooser:
    """Gives strokes their recipes, by all the names under which the artist knows their objects."""

    def __init__(self, rules: Rules, stage: Stage) -> None:
        self._rules = rules
        self._stage = stage
        self._holders: dict[Object, list[str]] = {}
        for collection in blend().collections if rules.rules else ():
            for obj in collection.all_objects:
                self._holders.setdefault(obj, []).append(collection.name)
        self._find_namesakes = cache(self._find_known_as)
        self.presets: dict[Object, str] = {}
        """Chosen for texts and rigs, whose panels show their own preset's name"""

    def _find_known_as(self, obj: Object) -> list[Object]:
        """Itself, the objects that instance it, and those that it stands in for."""
        return [*self._stage.showing(obj), *sources_of(obj)]

    def choose(self, stroke: StrokeInfo) -> Recipe | None:
        known_as = self._find_namesakes(stroke.obj)
        is_whole = kind_of(stroke.obj) in (RIG, TEXT)
        recipe = self._rules.choose(
            object=[obj.name for obj in known_as],
            collection=[name for obj in known_as for name in self._holders.get(obj, ())],
            layer=grease_pencil_of(stroke.obj).layers.keys() if is_whole else [stroke.layer],
            material=[stroke.material],
        )
        if is_whole and recipe and (preset := self._rules.name_of(recipe)):
            self.presets[stroke.obj] = preset
        return recipe


def _find_rendered(
    objects: list[Object], stage: Stage, production: Production, transaction: Transaction
) -> list[Object]:
    """What shows the objects' strokes in a render, but for what an earlier scene has dealt with."""
    tools = _find_tool_curves()
    found = []
    for obj in objects:
        for subject in stylizing.shown_by(obj):
            if subject not in stage and (subject in production.elsewhere or is_stood_in_for(subject)):
                continue
            if subject in (considered := transaction.find_once(_considered)):
                continue
            considered.add(subject)
            if obj in tools:
                transaction.skip("curve", "it shapes or guides another object", name=obj.name)
            elif subject in stage:
                found.append(subject)
            else:
                transaction.skip("object", "hidden in renders", name=obj.name)
    return found


def _plan_dashed(obj: Object, chooser: _Chooser, transaction: Transaction) -> None:
    """Leave its strokes as they are, but let it draw itself if its recipe asks for that."""
    transaction.skip("object", "a new look would change the dashes of its Dot Dash modifier", name=obj.name)
    recipe = chooser.choose(StrokeInfo(obj, layer="", material="", present=None))
    if recipe and recipe.animate and not (has_draw_on(obj) or why_unwritable(obj)):
        transaction.changes.append(partial(add_draw_on, obj, recipe))
        transaction.done["draw-on"] += 1


def _is_dashed(obj: Object) -> bool:
    return any(modifier.type == "GREASE_PENCIL_DASH" and modifier.show_render for modifier in obj.modifiers)


def _considered() -> set[Object]:
    """Starts the set that a transaction keeps over the scenes of a file."""
    return set()


def _is_to_be_baked(obj: Object, request: Request, production: Production, transaction: Transaction) -> bool:
    if not line_art.is_wanted(obj, request):
        return False
    reason = "another file shows it through its own camera" if obj in production.lent else line_art.why_not_baked(obj)
    if reason:
        transaction.skip("Line Art object", f"not baked, since {reason}", name=obj.name)
    return reason is None


def _is_writable(obj: Object, production: Production, transaction: Transaction) -> bool:
    """One that isn't is named, unless it has its look from a stylized library."""
    library = libraries.library_of(obj)
    if library is None or not why_unwritable(obj):
        return True
    path = libraries.path_of(library)
    if not (path in production.copies and libraries.has_look(obj)):
        how = "a library override" if obj.override_library else "linked"
        transaction.skip("object", f"{how} from another file, {path.name}, and left as it is there", name=obj.name)
    return False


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
