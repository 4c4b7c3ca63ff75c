"""Finding strokes by their look, and a look by the stroke under the pointer."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, dot, norm
from ...recipe import Recipe
from ..compat import context
from ..data.conversion import Space
from ..data.drawings import Scope, drawings_in_scope, drawings_shown_at
from ..data.materials import paints
from ..data.objects import grease_pencil_of
from ..data.records import recipe_of
from ..data.splines import read_curves
from ..data.tables import read_column, write_column
from ..originals.archive import Archive
from ..targets import curves
from ..targets.followers import FOLLOWING
from ..transaction import Transaction
from .shown_looks import is_one_look, look_numbers, looks_of, read_labels, without_timing
from .stylizing import shown_by

_REACH = 30.0  # pixels from a line within which a click picks it; a pattern has gaps


def _any_take(recipe: Recipe) -> Recipe:
    """Another seed gives another take of the same look."""
    return without_timing(recipe).changed(seed=0)


def find_objects_with(recipes: Collection[Recipe], objects: Iterable[Object]) -> list[Object]:
    """Those among the objects that show one of these looks."""
    wanted = set(map(_any_take, recipes))
    archive = Archive()
    showing = (obj for obj in objects if obj.type in ("GREASEPENCIL", "CURVE") and shown_by(obj) == [obj])
    scope = Scope(scope="OBJECT")
    return [obj for obj in showing if any(_any_take(look.recipe) in wanted for look in looks_of(obj, scope, archive))]


def select_strokes_with(recipes: Collection[Recipe], obj: Object) -> int:
    """Add them to the selection in Edit Mode, and return how many they are."""
    wanted = set(map(_any_take, recipes))
    archive = Archive()
    is_whole = is_one_look(obj)
    count = 0
    for key in (key for layer in drawings_in_scope(obj, Scope().resolve(obj), Transaction()) for key in layer):
        labels = read_labels(key)
        numbers = look_numbers(labels)
        looks = {number: archive.look(number) for number in np.unique(numbers).tolist()}
        alike = [number for number, look in looks.items() if look and _any_take(look.recipe) in wanted]
        chosen = (np.isin(numbers, alike) | is_whole) & key.are_editable(labels)
        count += int(chosen.sum())
        selection = key.data.attributes.get(".selection")
        if selection and chosen.any():  # without that attribute, all are selected
            added = labels.runs.repeat(chosen) if selection.domain == "POINT" else chosen
            write_column(key.data, ".selection", selection.domain, (read_column(selection) > 0) | added)
    grease_pencil_of(obj).update_tag()
    return count


def find_look_at(pointer: Floats, to_pixels: Floats, objects: Iterable[Object]) -> Recipe | None:
    """That of the stylized line nearest to the `pointer` (2,). `to_pixels` (4, 4) projects the world."""
    nearest = None
    least = _REACH
    for recipes, positions, runs in (lines for obj in objects for lines in _shown_lines(obj)):
        for recipe, distance in zip(recipes, _measure_distances(pointer, to_pixels, positions, runs), strict=True):
            if recipe and recipe != FOLLOWING and distance < least:
                nearest, least = recipe, distance
    return nearest


def _shown_lines(obj: Object) -> Iterator[tuple[list[Recipe | None], Floats, Runs]]:
    """For each of its drawings: each stroke's recipe, and the points (n, 3) in the world."""
    if obj.type not in ("GREASEPENCIL", "CURVE") or not all(obj.matrix_world.to_scale()[:]):
        return
    whole = recipe_of(curves.result_of(obj) or obj) if is_one_look(obj) else None
    if obj.type == "CURVE":
        if whole and len(table := read_curves(obj)):
            yield [whole] * len(table), Space.of(obj).to_world(table.points["position"]), table.runs
        return
    archive = Archive()
    for key in drawings_shown_at(obj, context().scene.frame_current):
        if key.has_strokes:
            labels = read_labels(key)
            looks = map(archive.look, np.where(paints(obj, labels).hidden, 0, look_numbers(labels)).tolist())
            positions = key.space.to_world(read_column(key.data.attributes["position"]))
            yield [whole or (look.recipe if look else None) for look in looks], positions, labels.runs


def _measure_distances(pointer: Floats, to_pixels: Floats, positions: Floats, runs: Runs) -> Floats:
    """Return (strokes,): pixels from the pointer to each, which are infinite behind the viewer."""
    projected = positions @ to_pixels[:, :3].T + to_pixels[:, 3]
    depth = np.where(projected[:, 3] > 0, projected[:, 3], np.nan)
    start = projected[:, :2] / depth[:, None] - pointer
    step = np.roll(start, -1, axis=0) - start
    step[runs.last] = 0
    along = np.clip(-dot(start, step) / (dot(step, step) + TINY), 0, 1)
    return runs.min(np.nan_to_num(norm(start + along[:, None] * step), nan=np.inf))
