"""Copying the artist's drawing out of the scene, as it was drawn, to be pictured in other looks. Nothing is written."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from bpy.types import Object

from ...arrays import Bools
from ...colouring import Colouring
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import are_finite
from ...lettering.writing import WrittenText
from ...preparation import drop_broken_points
from ...previews.sample import LEFT_ALONE, Redraw, Sample, View, choose_axes, redraw_at
from ...recipe import Recipe
from ...scale import Scale
from ...settings.groups import Hand
from ...strokes import COLOURING, FILLED, OPACITY, PAINT, Strokes
from ...swatches import landscape
from ..compat import context
from ..data.attribute_table import AttributeTable
from ..data.coats import take_off_coats
from ..data.colourings import read_curve_colours
from ..data.conversion import Space
from ..data.drawings import Drawing, drawings_shown_at, is_locked
from ..data.materials import INK, paints
from ..data.objects import kind_of
from ..data.records import recipe_of
from ..data.tables import read_table
from ..originals.archive import Archive
from ..originals.merged import number_paints
from ..originals.provenance import Provenance
from ..originals.scales import stored_scale
from ..schema import RIG, TEXT
from ..targets import curves, rigs, texts
from ..targets.cels import with_patterns
from ..targets.curve_groups import measure_drawing
from ..targets.curve_plans import Member, join_lines
from ..targets.curve_reading import flatten_together
from ..transaction import Transaction
from .stylizing import shown_by


@dataclass(frozen=True)
class _Subject:
    """Strokes that are redrawn together."""

    strokes: Strokes
    is_meant: Bools
    """(strokes,): whether a look would change each"""
    redraw: Redraw
    motif: float


def read_sample(objects: Iterable[Object], view: View) -> Sample:
    """Of these objects on the current frame; or else of all that are in sight; or else of a sketch of ours."""
    in_sight = (obj for obj in context().view_layer.objects if obj.visible_get())
    if subjects := _read_subjects(objects):
        return _join(subjects, "Your drawing", view)
    if subjects := _read_subjects(in_sight):
        return _join(subjects, "Nothing is selected, so this is the whole scene", view)
    sketch = Strokes.join_drawings(list(landscape().values()))
    sketch = replace(sketch, pattern=np.arange(len(sketch)))
    from_above = View(axes_facing(drawing_normal(sketch.positions)), view.eye)
    return _join([_at_scale(sketch, Scale.of(sketch))], "There is no drawing yet, so this is a sample", from_above)


def _at_scale(strokes: Strokes, scale: Scale, is_meant: Bools | None = None) -> _Subject:
    is_meant = np.ones(len(strokes), bool) if is_meant is None else is_meant
    return _Subject(strokes, is_meant, partial(redraw_at, scale), scale.size(Recipe()))


def _join(subjects: list[_Subject], title: str, view: View) -> Sample:
    axes = choose_axes(np.concatenate([subject.strokes.positions for subject in subjects]), view)
    farthest_first = sorted(subjects, key=lambda subject: np.float32((subject.strokes.positions @ axes[2]).mean()))
    numbers = [np.where(subject.is_meant, index, LEFT_ALONE) for index, subject in enumerate(farthest_first)]
    return Sample(
        title=title,
        strokes=Strokes.join_drawings([subject.strokes for subject in farthest_first]),
        subject=np.concatenate(numbers),
        redraws=[subject.redraw for subject in farthest_first],
        motif=max(subject.motif for subject in subjects),
        axes=axes,
    )


def _read_subjects(objects: Iterable[Object]) -> list[_Subject]:
    """Empty unless a look would change something."""
    showing = (curves.result_of(shown) or shown for obj in objects for shown in shown_by(obj) if shown.visible_get())
    transaction = Transaction()
    subjects: list[_Subject | None] = []
    sources: dict[Object, Object] = {}
    for obj in dict.fromkeys(showing):
        source = curves.source_of(obj)
        if source and not curves.has_own_shape(obj, False, transaction):
            sources[obj] = source
        elif kind_of(obj) in (RIG, TEXT):
            subjects.append(_read_trajectories(obj))
        elif obj.type == "GREASEPENCIL":
            subjects.append(_read_drawing(obj))
    found = [*filter(None, subjects), *_read_curves(sources, transaction)]
    return found if any(subject.is_meant.any() for subject in found) else []


def _without_extras(strokes: Strokes) -> Strokes:
    """Without broken points, and without the point data that a picture doesn't show, which would only slow it."""
    shown = {name: values for name, values in strokes.point_data.items() if name == OPACITY}
    return drop_broken_points(replace(strokes, point_data=shown))


def _read_drawing(obj: Object) -> _Subject | None:
    """In Edit Mode a look is for the selected strokes, if there are any. The others are shown as they are."""
    drawings = drawings_shown_at(obj, context().scene.frame_current)
    layers = [
        (drawing, table, Provenance(take_off_coats(obj, table), Archive()))
        for drawing in drawings
        if len(table := read_table(drawing.data))
    ]
    only_selected = obj.mode == "EDIT" and any(provenance.table.selected.any() for *_, provenance in layers)
    found = [part for layer in layers if (part := _read_layer(*layer, only_selected))]
    if not found:
        return None
    parts, are_meant = zip(*found, strict=True)
    strokes = Strokes.join_drawings(parts)
    layer = Runs.of([len(part) for part in parts]).run_index
    strokes = strokes.with_stroke_data(**{PAINT: strokes.stroke_data[PAINT] * len(parts) + layer})
    stored = stored_scale(obj) if any(provenance.is_styled.any() for *_, provenance in layers) else None
    scale = stored.times(Space.of(obj).scale) if stored else Scale.of(strokes)
    return _at_scale(strokes, scale, np.concatenate(are_meant))


def _read_layer(
    drawing: Drawing, coated: AttributeTable, provenance: Provenance, only_selected: bool
) -> tuple[Strokes, Bools] | None:
    """Return the originals of the strokes that are meant, among the others; and (strokes,) which they are.

    The others come from `coated`, the table as the drawing holds it, and so show their learned colours.
    """
    table = provenance.table
    shows = provenance.finite & provenance.any(~paints(drawing.obj, table).hidden)
    is_meant = shows & provenance.any(drawing.are_editable(table)) & (not is_locked(drawing.layer))
    if only_selected:
        is_meant &= provenance.any(table.selected)
    has_place = table.runs.max(are_finite(table.points["position"]))
    is_other = provenance.units.repeat(shows & ~is_meant) & has_place
    tables = [coated.select(is_other)] if is_other.any() else []
    units = provenance.units.run_index[is_other]
    if is_meant.any():
        originals = with_patterns(provenance.originals(np.flatnonzero(is_meant)), drawing.first_pattern).divide()
        tables.append(originals.table)
        units = np.append(units, originals.unit)
    if not len(units):
        return None
    order = np.argsort(units, kind="stable") if is_other.any() else np.arange(len(units))
    shown = AttributeTable.join(tables).select(order)
    strokes = drawing.coloured_strokes(shown).with_stroke_data(**{PAINT: number_paints(drawing, shown, [])})
    return _without_extras(strokes), is_meant[units[order]]


def _read_curves(sources: dict[Object, Object], transaction: Transaction) -> Iterator[_Subject]:
    """`sources` has the curve of each object. As in Stylize, many in one plane are one drawing."""
    flatten_together(sources.values(), transaction)
    members = [curves.member_for(obj, source, transaction) for obj, source in sources.items()]
    members = [member for member in members if np.isfinite(member.lines.strokes.positions).any()]
    if shared := measure_drawing(members, Recipe()):
        yield _at_scale(_colour_curves(members), shared)
        return
    for member in members:
        strokes = _colour_curves([member])
        yield _at_scale(strokes, Scale.of(strokes))


def _colour_curves(members: list[Member]) -> Strokes:
    parts = []
    for index, member in enumerate(members):
        strokes = member.lines.strokes
        slots = member.shown.table.curve("material_index")
        colours = read_curve_colours(list(member.shown.materials), slots, strokes.flags(FILLED))
        is_bare_fill = strokes.flags(FILLED) & ~colours[COLOURING].astype(bool)
        colours[COLOURING][is_bare_fill] = Colouring(line=INK, fill=INK)  # as its result would be
        parts.append(strokes.with_stroke_data(**colours, **{PAINT: slots * len(members) + index}))
    lines = join_lines(members)
    strokes = replace(Strokes.join_drawings(parts), radius=lines.strokes.radius * lines.factor)
    return _without_extras(strokes.with_stroke_data(**lines.strokes.stroke_data))


def _read_trajectories(obj: Object) -> _Subject | None:
    """A rig or a text has no originals, and is solved again for each look."""
    drawings = drawings_shown_at(obj, context().scene.frame_current)
    shown = [drawing.coloured_strokes(table) for drawing in drawings if len(table := read_table(drawing.data))]
    space = Space.of(obj)
    if kind_of(obj) == RIG:
        solve = rigs.make_solver(obj)
    else:
        solve = partial(_write_text, texts.words_of(obj).make_fitter(space))
    if not (shown and solve):
        return None
    strokes = _without_extras(Strokes.join_drawings(shown))
    redraw = partial(_solve_again, solve, (recipe_of(obj) or Recipe()).only(Hand), space)
    return _Subject(strokes, np.ones(len(strokes), bool), redraw, Scale.of(strokes).size(Recipe()))


def _write_text(fit: Callable[[Recipe], WrittenText], recipe: Recipe) -> Strokes:
    return fit(recipe).strokes()


def _solve_again(
    solve: Callable[[Recipe], Strokes], hand: Hand, space: Space, _shown: Strokes, recipe: Recipe
) -> Strokes:
    """A `Redraw`. A look with no hand goes on top of the present one. All is in the colour of the first stroke."""
    result = solve(recipe if recipe.hand else recipe.changed(**hand.values()))
    positions = space.to_world(result.positions)
    return replace(result, positions=positions, radius=result.radius * space.scale, source=np.zeros(len(result), int))
