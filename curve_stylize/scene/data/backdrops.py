"""What lies behind a drawing in other objects. A holdout hides only its own object, so shading needs paper there."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...colouring import Colouring
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.vectors import are_finite
from ...shading.assembly import Backdrop
from ...strokes import COLOURING, FILL_GROUP, FILLED, Strokes
from ..compat import Blender, context
from ..transaction import Transaction
from .colourings import read_colours
from .conversion import Space
from .curve_animation import is_moving
from .drawings import drawings_shown_at
from .neighbours import Box, as_neighbours, gather
from .objects import grease_pencil_of
from .shading import restore_shaded_fills
from .tables import read_table

WHITE_PAPER = Colouring(line=None, fill=(1.0, 1.0, 1.0, 1.0), name="Paper Under Shading")
_DRAWING_TYPES = ("GREASEPENCIL", "CURVE", "FONT")
_USUAL_VIEW = np.array([0.5, -1.0, 1.0])  # toward the viewer, who with no camera is in front, above or on the right
_SAME_DEPTH = 1e-4  # of the drawing's extent; either of two drawings that are nearer may show on top
_FAR_BEHIND = 0.1  # of its extent; in perspective, it may cover any part of a drawing that is farther back
_FACTORY_GREY = 0.0509  # of a new scene's world, which nobody chose as a page
_FEWEST_CORNERS = 3


class _Other:
    """A visible drawing, curve or text."""

    def __init__(self, obj: Object, corners: Floats) -> None:
        self.obj = obj
        self.corners = corners
        """(8, 3): of its box, in the world"""

    @cached_property
    def holds_still(self) -> bool:
        layers = grease_pencil_of(self.obj).layers if self.obj.type == "GREASEPENCIL" else ()
        return not is_moving(self.obj) and all(len(layer.frames) <= 1 for layer in layers)

    @cached_property
    def strokes(self) -> Strokes | None:
        """In the world, with their colours. None if they aren't what shows."""
        if self.obj.type != "GREASEPENCIL" or self.obj.modifiers:
            return None
        layers = []
        for key in drawings_shown_at(self.obj, context().scene.frame_current):
            if key.has_strokes:
                table = restore_shaded_fills(read_table(key.data))
                shown = as_neighbours(key, table)
                colours = read_colours(self.obj, table)
                paint = {name: colours[name][shown.source] for name in (COLOURING, FILL_GROUP)}
                layers.append(shown.with_stroke_data(**paint))
        return gather(layers)


def find_backdrop(strokes: Strokes, own: Collection[Object | None], transaction: Transaction) -> Backdrop:
    """Return what is behind the strokes, seen square on, in the objects that are not their `own`."""
    positions = strokes.positions[are_finite(strokes.positions)]
    paper = read_world_paper()
    if not len(positions):
        return Backdrop(paper)
    axes = _face_viewer(positions)
    box = Box.around(positions @ axes.T)
    extent = (box.high - box.low).max()
    objects = [obj for obj in own if obj]
    behind = []
    for other in _list_behind(box, axes, objects, transaction):
        its_box = Box.around(other.corners @ axes.T)
        is_far = box.low[2] - its_box.low[2] > _FAR_BEHIND * extent
        if is_far or not other.holds_still or any(map(is_moving, objects)):
            behind.append(_as_fill(box, axes))  # any shape may come to cover it
        else:
            behind.append(other.strokes or _as_fill(its_box, axes))
        if other.strokes:
            paper = _find_page(other.strokes, box, axes) or paper
    return Backdrop(paper, gather(behind))


def read_world_paper() -> Colouring:
    """Return paper in the world's colour, or white if the render shows no plain colour that the artist chose."""
    scene = context().scene
    world: Blender = scene.world
    if world is None or scene.render.film_transparent:
        return WHITE_PAPER
    colour = np.array(world.color)
    if world.node_tree and (output := world.node_tree.get_output_node("EEVEE")):
        links = output.inputs["Surface"].links
        node = links[0].from_node if links else None
        if node is None or node.type != "BACKGROUND" or any(socket.is_linked for socket in node.inputs):
            return WHITE_PAPER
        colour = np.array(node.inputs["Color"].default_value[:3]) * node.inputs["Strength"].default_value
    if np.allclose(colour, _FACTORY_GREY, atol=1e-3):
        return WHITE_PAPER
    return replace(WHITE_PAPER, fill=(*colour.clip(0, 1).tolist(), 1.0))


def _face_viewer(positions: Floats) -> Floats:
    """Return (3, 3): the axes of the drawing's plane, the last of which points to the viewer's side."""
    normal = drawing_normal(positions)
    camera = context().scene.camera
    to_viewer = np.array(camera.matrix_world.translation) - positions.mean(axis=0) if camera else _USUAL_VIEW
    return axes_facing(normal if normal @ to_viewer >= 0 else -normal)


def _list_behind(box: Box, axes: Floats, own: list[Object], transaction: Transaction) -> list[_Other]:
    """From the back: those whose boxes overlap the `box`, which is along the `axes`, and aren't wholly in front."""
    others, corners = transaction.find_once(_find_others)
    seen = corners @ axes.T
    low, high = seen.min(axis=1), seen.max(axis=1)
    overlaps = Box(low[:, :2], high[:, :2]).meets(Box(box.low[:2], box.high[:2]))
    is_nearer = low[:, 2] > box.high[2] + _SAME_DEPTH * (box.high - box.low).max()
    is_in_front = any(obj.show_in_front for obj in own)
    behind = []
    for row in sorted(np.flatnonzero(overlaps), key=lambda row: high[row, 2]):
        obj = others[row].obj
        is_on_top = is_nearer[row] if obj.show_in_front == is_in_front else obj.show_in_front
        if not is_on_top and obj not in own:
            behind.append(others[row])
    return behind


def _find_others() -> tuple[list[_Other], Floats]:
    """And (others, 8, 3): all their corners."""
    others = []
    depsgraph = context().evaluated_depsgraph_get()
    for obj in context().view_layer.objects:
        if obj and obj.type in _DRAWING_TYPES and obj.visible_get() and not obj.hide_render:
            corners = Space(np.array(obj.matrix_world, float)).to_world(
                np.array(obj.evaluated_get(depsgraph).bound_box)
            )
            if np.ptp(corners, axis=0).any():
                others.append(_Other(obj, corners))
    return others, np.reshape([other.corners for other in others], (-1, 8, 3))


def _as_fill(box: Box, axes: Floats) -> Strokes:
    """Return the rectangle that a box along the `axes` covers, in the world."""
    (left, bottom, depth), (right, top, _) = box.low, box.high
    corners = np.array([[left, bottom, depth], [right, bottom, depth], [right, top, depth], [left, top, depth]])
    return Strokes.from_polylines([corners @ axes], closed=True, filled=True)


def _find_page(strokes: Strokes, box: Box, axes: Floats) -> Colouring | None:
    """Return paper in the colour of the topmost opaque fill that lies under all of the `box`, if there is one."""
    import shapely

    seen = strokes.positions @ axes.T
    boxes = Box.of_each(seen, strokes.runs)
    is_around = ((boxes.low <= box.low) & (boxes.high >= box.high))[:, :2].all(axis=1)
    drawing = shapely.box(*box.low[:2], *box.high[:2])
    rings = [
        row
        for row in np.flatnonzero(is_around & strokes.flags(FILLED) & (strokes.runs.counts >= _FEWEST_CORNERS))
        if shapely.make_valid(shapely.Polygon(seen[strokes.runs.run_index == row, :2])).covers(drawing)
    ]
    groups = strokes.stroke_data[FILL_GROUP][rings]
    for row, group in reversed(list(zip(rings, groups, strict=True))):
        colouring = strokes.stroke_data[COLOURING][row]
        is_in_hole = np.count_nonzero(groups == group) % 2 == 0
        if colouring and colouring.fill and colouring.fill[3] == 1 and not (colouring.fill_holdout or is_in_hole):
            return replace(WHITE_PAPER, fill=colouring.mean_fill)
    return None
