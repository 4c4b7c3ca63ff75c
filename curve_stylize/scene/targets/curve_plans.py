"""Redrawing curve objects, one alone or many as one drawing."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from bpy.types import Object

from ...arrays import Array, Bools, Floats, Ints
from ...drawing.overdrawn.merging import merge_overdrawn
from ...geometry.planes import drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import are_finite
from ...preparation import make_usable
from ...recipe import Recipe
from ...scale import Scale
from ...strokes import COLOURING, FILL_GROUP, FILLED, NORMAL, PAINT, Strokes
from ..data.attribute_table import AttributeTable
from ..data.backdrops import find_backdrop
from ..data.colourings import read_curve_colours
from ..data.conversion import WORLD, Space, to_table
from ..data.fills import bridge_holes
from ..data.modifiers import ShownCurves
from ..data.records import read_record
from ..data.shading import are_shading
from ..data.stand_ins import source_of
from ..data.surfaces import Surfaces, is_on_mesh
from ..originals.archive import Archive, Look
from ..originals.recorder import archive_lines, with_along, with_places, without_places
from ..originals.shading import Shaded
from ..originals.snapshots import Snapshot
from ..originals.tracking import track
from ..originals.unfilled import flag_unfilled
from ..schema import LOOK, PATTERN
from ..transaction import Transaction
from .company import Company
from .curve_reading import CurveLines
from .lines import WORD, LabelledLines

SHARED_SCALE = "shared_scale"
"""In a result's record: the `Scale` of the drawing that its curve is part of, and then its own scale at that time."""
_MOST_EXTENT = 3.0  # extents of a typical stroke; motifs that suit a wider spread of shapes are too large for each one


@dataclass(frozen=True)
class Member:
    """A curve that is to be redrawn."""

    obj: Object
    """As the job names it: the curve or its stand-in"""
    shown: ShownCurves
    space: Space
    lines: CurveLines


@dataclass(frozen=True)
class CurvePlan:
    table: AttributeTable
    """The results, in the member's space. Its material_index counts the materials that the curve shows"""
    filled: Bools
    """(strokes,)"""
    shared_scale: list[float] | None
    """For the record"""
    size: float
    """Of a motif, in the member's space, for the panel to show"""


def shared_scale_of(result: Object | None, space: Space) -> Scale | None:
    """In the world, if the result was made as part of a drawing."""
    stored = read_record(result, SHARED_SCALE)
    return Scale(*stored[:-1]).times(space.scale / stored[-1]) if stored else None


def measure_pieces(strokes: Strokes) -> Scale:
    """For the curves of many objects or a modifier's copies, which may be spread far wider than any of them is."""
    scale = Scale.of(strokes)
    return replace(scale, extent=min(scale.extent, _MOST_EXTENT * scale.stroke_extent or scale.extent))


def join_lines(members: Sequence[Member]) -> CurveLines:
    """As the strokes of one drawing, which all face one way."""
    if len(members) == 1:
        return members[0].lines
    strokes = Strokes.join([member.lines.strokes for member in members])
    normal = drawing_normal(strokes.positions[are_finite(strokes.positions)], strokes.stroke_data[NORMAL][0])
    strokes = replace(strokes, source=np.arange(len(strokes)))
    strokes = strokes.with_stroke_data(**{NORMAL: np.tile(normal, (len(strokes), 1))})
    return CurveLines(strokes, np.concatenate([member.lines.factor for member in members]))


def plan_curves(
    members: Sequence[Member],
    recipe: Recipe,
    shared: Scale | None,
    as_curve: bool,
    company: Company,
    transaction: Transaction,
) -> list[CurvePlan]:
    """They go through the pipeline together. Without a `shared` scale, the size is the one that suits them."""
    joined = join_lines(members)
    measure = measure_pieces if members[0].shown.may_be_copies else Scale.of
    recipe = (shared or measure(joined.strokes)).resolve_size(recipe)
    strokes = joined.with_widths(recipe)
    each = Runs.of([len(member.shown.table) for member in members])
    slots = np.concatenate([_slots_of(member.shown) for member in members])
    paint = slots + each.run_index * (slots.max() + 1)  # so lines of different objects are never merged
    bundles = merge_overdrawn(make_usable(strokes).with_stroke_data(**{PAINT: paint}), recipe)
    owner = each.run_index[bundles.leader]
    labels = np.zeros((len(owner), 2), int)
    labels[:, WORD] = each.index_in_run[bundles.leader] + 1
    lines = LabelledLines.of(bundles.lines, labels)

    # The plain line is stored as any drawing's is, for the day when the artist sculpts the result.
    archive = Archive(None if as_curve else transaction)
    plain = to_table(_in_own_spaces(lines.strokes, owner, members), WORLD)
    plain = replace(plain, points={name: plain.points[name] for name in ("position", "radius")})
    scale = shared or measure(strokes)
    looks = {size: Look(recipe, scale.times(1 / size)) for size in (member.space.scale for member in members)}
    numbers = {size: archive.keep_look(look) for size, look in looks.items()}
    plain = archive_lines(Snapshot.of(plain), looks[members[0].space.scale], archive)
    plain = plain.with_curves(**{LOOK: np.array([numbers[member.space.scale] for member in members])[owner]})

    surfaces = Surfaces(recipe, transaction)
    objects = [member.obj for member in members]
    drawn = surfaces.mark(with_places(lines.strokes, plain))
    redrawn = surfaces.lay_down(company.redraw(objects, owner, drawn, recipe))
    redrawn = redrawn if as_curve else bridge_holes(redrawn)

    like = plain.with_curves(material_index=slots[bundles.leader], **{PATTERN: lines.strokes.pattern})
    local = _in_own_spaces(redrawn, owner[redrawn.source], members)
    results = with_along(lines.table_of(local, WORLD, like), redrawn, plain, recipe)
    results = track(flag_unfilled(results, redrawn, lines.strokes), redrawn.source, plain)
    source, is_filled = redrawn.source, redrawn.stroke_data[FILLED]
    if recipe.fill != "solid":
        colours = {name: values[bundles.leader] for name, values in _read_fills(members).items()}
        own = [*objects, *map(source_of, objects)]
        backdrop = replace(find_backdrop(redrawn, own, transaction), is_one_object=len(members) == 1)
        beside = company.shown_beside(objects, drawn)
        if shaded := Shaded.draw(redrawn, colours, recipe, beside, None if is_on_mesh(drawn) else backdrop):
            marks = surfaces.lay_inside(shaded.marks, drawn)
            marks = marks.select(marks.stroke_data[FILL_GROUP] == 0) if as_curve else bridge_holes(marks)
            local = _in_own_spaces(without_places(marks), owner[marks.source], members)
            results, source = shaded.put_under(results, source, lines.table_of(local, WORLD, like), marks.source, plain)
            is_filled = ~are_shading(results)
            is_filled[is_filled] = redrawn.stroke_data[FILLED]
    rows = _rows_by_owner(owner[source], len(members))
    stored = list(astuple(shared)) if shared else None
    return [
        CurvePlan(
            results.select(own),
            is_filled[own],
            stored and [*stored, member.space.scale],
            (recipe.size or 0.0) / member.space.scale,
        )
        for member, own in zip(members, rows, strict=True)
    ]


def _read_fills(members: Sequence[Member]) -> dict[str, Array]:
    """Return the COLOURING, FILL_GROUP and FILLED of all their lines."""
    parts = []
    for member in members:
        strokes = member.lines.strokes
        colours = read_curve_colours(list(member.shown.materials), _slots_of(member.shown), strokes.flags(FILLED))
        parts.append(strokes.with_stroke_data(**colours))
    joined = Strokes.join_drawings(parts)
    return {name: joined.stroke_data[name] for name in (COLOURING, FILL_GROUP, FILLED)}


def _slots_of(shown: ShownCurves) -> Ints:
    return shown.table.curve("material_index").clip(0, len(shown.materials) - 1)


def _rows_by_owner(owner: Ints, count: int) -> list[Ints]:
    return Runs.of(np.bincount(owner, minlength=count)).split(np.argsort(owner, kind="stable"))


def _in_own_spaces(strokes: Strokes, owner: Ints, members: Sequence[Member]) -> Strokes:
    """`owner` (strokes,) says which member each is of."""
    positions: Floats = np.empty_like(strokes.positions)
    point_owner = strokes.runs.repeat(owner)
    for member, points in zip(members, _rows_by_owner(point_owner, len(members)), strict=True):
        positions[points] = member.space.to_local(strokes.positions[points])
    scales = np.array([member.space.scale for member in members])
    return replace(strokes, positions=positions, radius=strokes.radius / scales[point_owner])
