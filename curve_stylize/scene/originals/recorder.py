"""Redrawing originals, and giving the results all that leads back to them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...animation.coherence import KeyTracker
from ...arrays import Floats, Ints
from ...drawing.nibs import find_pen_positions
from ...drawing.overdrawn.merging import merge_overdrawn
from ...geometry.fractions import decode_fractions, encode_fractions
from ...geometry.projection import nearest_distances, refine_distances
from ...geometry.runs import Runs
from ...geometry.vectors import TINY
from ...recipe import Recipe
from ...strokes import PAINT, STRATUM, Strokes
from ...style.readings.registry import reading_of
from ..data.attribute_table import AttributeTable
from ..data.backdrops import find_backdrop
from ..data.colourings import read_colours
from ..data.conversion import WORLD, Space, to_table
from ..data.drawings import Drawing
from ..data.fills import bridge_holes
from ..data.materials import ask_for_material
from ..data.surfaces import Surfaces, is_on_mesh
from ..schema import ALONG, ID, ID_BLOCK, LOOK, ORIGIN, PATTERN, PHASE
from .archive import Archive, Look, as_stored
from .merged import number_paints, store_merged
from .patches import apply_patches
from .recovered import Originals
from .shading import Shaded
from .snapshots import Snapshot, as_poly_strokes
from .surroundings import ALONE, Surroundings
from .tracking import GAINS, SHIFTS, fractions_of, places_on, track
from .unfilled import flag_unfilled, hide_fills

_PLACE = "cs_stage_place"
"""Point data for the stages to carry: an encoded fraction."""


def sized_recipe(look: Look, space: Space) -> Recipe:
    return _resolve_size(look, space.scale)


@lru_cache(maxsize=32)  # it is asked for several times on every key
def _resolve_size(look: Look, factor: float) -> Recipe:
    return look.scale.times(factor).resolve_size(look.recipe)


def redraw_originals(
    drawing: Drawing,
    originals: Originals,
    look: Look,
    archive: Archive,
    shot: KeyTracker | None = None,
    surroundings: Surroundings = ALONE,
) -> tuple[AttributeTable, Ints]:
    """Return the results, and the unit of each. The originals and the look go to the archive.

    Overdrawn originals become one line, whose results have the unit of the first.
    """
    recipe = sized_recipe(look, drawing.space)
    snapshot = archive.snapshot_of(originals.table)
    drawn = as_poly_strokes(snapshot.lines)
    strokes = drawing.strokes(drawn)
    if recipe.whole_drawing:
        paint = number_paints(drawing, drawn, list(originals.patches))
        stratum = np.searchsorted(surroundings.fill_units, originals.unit)
        bundles = merge_overdrawn(strokes.with_stroke_data(**{PAINT: paint, STRATUM: stratum}), recipe)
        if bundles.is_new.any():
            originals, snapshot = store_merged(originals, snapshot, bundles, drawing.space, archive)
            strokes = drawing.strokes(as_poly_strokes(snapshot.lines))
    lines = archive_lines(snapshot, look, archive)
    strokes = _for_stages(strokes, lines)
    surfaces = Surfaces(recipe, archive.transaction)
    strokes = surfaces.mark(strokes)
    redrawn = bridge_holes(surfaces.lay_down(surroundings.redraw(strokes, recipe, shot)))

    table = with_along(to_table(redrawn, drawing.space, lines), redrawn, lines, recipe)
    styling = {PATTERN: redrawn.pattern[Runs.of(np.bincount(redrawn.source)).first]}
    if shot and shot.can_hold_still:
        styling[ORIGIN] = shot.warp.old.stroke_data[ID]
        styling[PHASE] = np.column_stack([shot.warp.way, shot.warp.shift]).astype(np.float32)
    table = table.with_curves(**{name: values[redrawn.source] for name, values in styling.items()})
    table, source = apply_patches(flag_unfilled(table, redrawn, strokes), redrawn.source, originals.patches)
    table = track(hide_fills(table), source, lines)
    shaded = None
    if recipe.fill != "solid" and not surroundings.is_for_accents:
        backdrop = None if is_on_mesh(strokes) else find_backdrop(redrawn, [drawing.obj], archive.transaction)
        shaded = Shaded.draw(redrawn, read_colours(drawing.obj, lines), recipe, surroundings.beside, backdrop)
    if shaded:
        marks = without_places(bridge_holes(surfaces.lay_inside(shaded.marks, strokes)))
        mark_table = to_table(marks, drawing.space, lines.with_curves(**styling))
        table, source = shaded.put_under(table, source, mark_table, marks.source, lines)
    return ask_for_material(table, sized_recipe(look, WORLD), look.scale), originals.unit[source]


def archive_lines(snapshot: Snapshot, look: Look, archive: Archive) -> AttributeTable:
    """Its originals as poly strokes, with ID and LOOK. Only those that are new or changed are stored."""
    ids = snapshot.originals.pairs(ID).copy()
    new = ids[:, ID_BLOCK] == 0
    if new.any():
        ids[new] = archive.keep_originals(snapshot.select(new).map(as_stored))
    lines = replace(snapshot.lines, curves=snapshot.originals.drop([ORIGIN, PHASE]).curves)
    return as_poly_strokes(lines).with_curves(**{ID: ids, LOOK: np.full(len(ids), archive.keep_look(look))})


def stage_input(drawing: Drawing, lines: AttributeTable) -> Strokes:
    """Poly strokes in the world, with only what the stages read. Paint is read from the originals afterwards."""
    return _for_stages(drawing.strokes(lines), lines)


def _for_stages(strokes: Strokes, lines: AttributeTable) -> Strokes:
    point_data = {name: values for name, values in strokes.point_data.items() if name in (*SHIFTS, *GAINS)}
    return with_places(replace(strokes, point_data=point_data).with_stroke_data(**{ID: lines.pairs(ID)}), lines)


def with_places(strokes: Strokes, lines: AttributeTable) -> Strokes:
    """`strokes` are the `lines` in the world. Whatever the stages make of them can then go to `with_along`."""
    return strokes.with_values(**{_PLACE: encode_fractions(lines.arc)})


def without_places(marks: Strokes) -> Strokes:
    """For shading, which has no place on a line."""
    return marks.with_values(**{_PLACE: None})


def with_along(table: AttributeTable, redrawn: Strokes, lines: AttributeTable, recipe: Recipe) -> AttributeTable:
    """`table` holds the `redrawn` strokes in the space of the `lines`."""
    along = _fractions(redrawn, table, lines, recipe)
    return table.drop([_PLACE]).with_points(**{ALONG: along.astype(np.float32)})


def _fractions(redrawn: Strokes, table: AttributeTable, lines: AttributeTable, recipe: Recipe) -> Floats:
    """Return (points,): where on its original each point of the results belongs."""
    line = redrawn.runs.repeat(redrawn.source)
    place = redrawn.point_data[_PLACE]
    on_ring = lines.arc.closed[line]
    fraction = decode_fractions(place, on_ring)
    if on_ring.any():
        fraction[on_ring] = _ring_fractions(place[on_ring], fraction[on_ring], line[on_ring], lines)
    positions = lines.points["position"].astype(float)
    points = find_pen_positions(replace(redrawn, positions=table.points["position"].astype(float)))
    length = lines.arc.length[line] + TINY
    style = recipe.style if recipe.strength else None
    # Whole shapes and hands have points far apart to carry a place on, so what lies between is only a guess.
    if style and reading_of(style).has_sparse_points:
        return nearest_distances(positions, lines.arc, line, points) / length
    if recipe.hand and not style:
        return refine_distances(positions, lines.arc, line, points, fraction * length) / length
    return fraction


def _ring_fractions(direction: Floats, roughly: Floats, line: Ints, lines: AttributeTable) -> Floats:
    """The stages interpolate directions along chords, not round the circle. This undoes that."""
    segment = places_on(lines, line, roughly)
    fractions = fractions_of(lines)
    corners = np.exp(2j * np.pi * fractions)
    behind = np.abs((corners[segment.before].conj() * direction).imag)
    ahead = np.abs((direction.conj() * corners[segment.after]).imag)
    width = lines.arc.segment[segment.before] / (lines.arc.length[line] + TINY)
    return fractions[segment.before] + width * behind / (behind + ahead + TINY)
