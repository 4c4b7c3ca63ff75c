"""What a rig's handles stand for, read from the scene."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object, SpaceView3D

from ...arrays import Bools, Floats
from ...calligraphy.ellipses import Ellipses, find_ellipses
from ...calligraphy.precisions import IN_PLANE
from ...errors import StylizeError
from ...geometry.runs import Runs
from ...recipe import Recipe
from ..compat import context
from ..data.objects import kind_of
from ..data.records import recipe_of
from ..schema import RIG
from ..targets import rigs


@dataclass(frozen=True)
class Handles:
    """The key-points of one rig, stroke by stroke, in the rig's own space."""

    rig: Object
    recipe: Recipe
    to_world: Floats
    """(4, 4)"""
    keypoints: list[Object]
    runs: Runs
    closed: Bools
    """(strokes,)"""
    centres: Floats
    """(key-points, 3)"""
    ellipses: Ellipses
    is_shown: Bools
    """(key-points,), as are the next four"""
    is_selectable: Bools
    is_selected: Bools
    is_active: Bools
    is_edited: Bools
    """Whether it is in the stroke that is being edited"""
    is_current: bool
    """Whether the rig or one of its key-points is the active object"""

    @property
    def semi_axes(self) -> Floats:
        """(key-points, 2, 3): the long and the short one of each ellipse in force."""
        in_force = self.ellipses.in_force
        return np.stack([in_force.real, in_force.imag], axis=-1) @ self.ellipses.planes[:, IN_PLANE]


def read_handles(rig: Object, viewport: SpaceView3D | None = None) -> Handles | None:
    """Return the handles of a rig as that viewport shows them, or None if it has no key-points or no size."""
    strokes = rigs.strokes_of(rig)
    if not (strokes and rig.matrix_world.determinant()):
        return None
    records = rigs.read_keypoints(rig, strokes)
    gaussians = rigs.make_gaussians(rig, strokes, records)
    if not len(gaussians.keypoints):
        return None
    _, solved = Runs.of([len(stroke) for stroke in strokes]).select(gaussians.keypoints.source)
    keypoints = [keypoint for index in gaussians.keypoints.source for keypoint in strokes[index]]
    runs = gaussians.keypoints.runs
    recipe = _readable_recipe(rig)
    frames = records["matrix"][solved, :, :3]
    active = context().view_layer.objects.active
    is_shown = np.array([keypoint.visible_get(viewport=viewport) for keypoint in keypoints])
    is_active = np.array([keypoint == active for keypoint in keypoints])
    is_current = rigs.rig_of(active) == rig
    return Handles(
        rig=rig,
        recipe=recipe,
        to_world=np.array(rig.matrix_world, float),
        keypoints=keypoints,
        runs=runs,
        closed=gaussians.keypoints.closed,
        centres=gaussians.keypoints.positions,
        ellipses=find_ellipses(gaussians, rigs.turn_direction(recipe, rigs.read_turn(rig)), frames),
        is_shown=is_shown,
        is_selectable=is_shown & [keypoint.is_editable and not keypoint.hide_select for keypoint in keypoints],
        is_selected=is_shown & [keypoint.select_get() for keypoint in keypoints],
        is_active=is_active,
        is_edited=runs.repeat(runs.max(is_active)) | (is_current and len(runs) == 1),
        is_current=is_current,
    )


def _readable_recipe(rig: Object) -> Recipe:
    """Return its recipe, or the default if that can't be read. The panel says why, and the handles must still show."""
    try:
        return recipe_of(rig) or Recipe()
    except StylizeError:
        return Recipe()


def read_all_handles(viewport: SpaceView3D | None = None, only_current: bool = False) -> list[Handles]:
    """Return the handles of the rigs in the view layer, those of the current rig last."""
    objects = context().view_layer.objects
    current = rigs.rig_of(objects.active)
    candidates = [] if only_current else [obj for obj in objects if obj and obj.type == "GREASEPENCIL"]
    others = [obj for obj in candidates if obj != current and kind_of(obj) == RIG]
    return [handles for rig in (*others, current) if rig and (handles := read_handles(rig, viewport))]
