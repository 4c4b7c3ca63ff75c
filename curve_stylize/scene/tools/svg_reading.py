"""Reading all that an SVG needs of a scene, as a render evaluates it: one frame's art, and what the others change."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, Object

from ...animation.reveal import Reveal
from ...arrays import Floats
from ..compat import Blender, context, get_input, has_input, present
from ..data.body_links import drawing_of
from ..data.nodes import modifier_of
from ..data.objects import kind_of
from ..data.render_state import Seek, find_shown_view_layers, read_as_rendered
from ..effects import rig_modifier
from ..effects.bodies import render_flat
from ..effects.boiling import boil_of
from ..effects.frames import keyed_frames
from ..effects.node_groups import DRAW_ON, PROGRESS
from ..effects.rig_nodes import POSES
from ..effects.upkeep import draw_on_of
from ..journal import trial
from ..schema import PEN
from .svg_art import read_solids
from .svg_film import Film, Placement
from .svg_scene import ShownObject, find_losses, merge_views, read_drawing


@dataclass
class ShownScene:
    objects: dict[Placement, ShownObject] = field(default_factory=dict)
    lost: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """For each thing that an SVG can't show, the names of the objects that have it"""
    world_to_clip: Floats | None = None
    """(4, 4), if there is a camera"""
    camera_matrix: Floats | None = None
    """(4, 4), with no scale"""
    film: Film | None = None
    """If the page plays"""


def read_scene(frame: int, played: range | None, chosen: frozenset[Object] | None, use_camera: bool) -> ShownScene:
    """Return the art of that frame, of the `chosen` objects or of all, and what changes over the `played` frames."""
    scene = context().scene
    chosen = chosen and frozenset(drawing_of(obj) or obj for obj in chosen)
    reader = _Reader(chosen, use_camera and scene.camera is not None)
    if played is not None:
        frames = range(played.start, max(played.stop, played.start + 2))  # an animation must last
        reader.shown.film = Film(frames, scene.render.fps / scene.render.fps_base)
    view_layers = find_shown_view_layers(scene)
    with_strokes = {layer.name for layer in view_layers if layer.use_grease_pencil}

    def read(depsgraph: Depsgraph, seek: Seek) -> None:
        reader.shows_strokes = present(depsgraph.view_layer).name in with_strokes
        if frame != scene.frame_current:
            seek(frame)
        reader.read_art(depsgraph)
        if film := reader.shown.film:
            for played_frame in reversed(film.frames):  # so that what is gone by the end is read as it was last seen
                seek(played_frame)
                reader.read_changes(depsgraph, film, played_frame)

    with trial():
        render_flat()
        read_as_rendered(view_layers, read)
    for layer in scene.view_layers:
        if layer.use and layer not in view_layers:
            reader.shown.lost["view layers that don't reach the rendered picture"].add(layer.name)
    return reader.shown


class _Reader:
    """Copies from a render's dependency graph into `shown`."""

    def __init__(self, chosen: frozenset[Object] | None, use_camera: bool) -> None:
        self.shown = ShownScene()
        self.shows_strokes = True
        self._chosen = chosen
        self._use_camera = use_camera
        self._solids = read_solids()

    def read_art(self, depsgraph: Depsgraph) -> None:
        if self._use_camera:
            self.shown.camera_matrix, self.shown.world_to_clip = _read_camera(depsgraph)
        is_lit = _is_lit(depsgraph)
        for placement, instance in self._list_chosen(depsgraph):
            obj = present(instance.object)
            if self._is_art(instance):
                self._add(placement, instance, depsgraph, is_lit)
            elif _has_surface(obj) and obj.original not in self._solids and kind_of(obj.original) != PEN:
                self.shown.lost["objects that are not Grease Pencil, or how they hide lines"].add(obj.name)

    def read_changes(self, depsgraph: Depsgraph, film: Film, frame: int) -> None:
        if self._use_camera:
            _, film.world_to_clip[frame] = _read_camera(depsgraph)
        for placement, instance in self._list_chosen(depsgraph):
            if not self._is_art(instance):
                continue
            if placement not in self.shown.objects:
                self._add(placement, instance, depsgraph, is_lit=False)
            film.places[placement][frame] = np.array(instance.matrix_world, float)
            original = present(present(instance.object).original)
            if (progress := _read_progress(original, depsgraph)) is not None:
                film.progress[original][frame] = progress

    def _list_chosen(self, depsgraph: Depsgraph) -> Iterator[tuple[Placement, DepsgraphObjectInstance]]:
        for instance in depsgraph.object_instances:
            original = present(instance.object).original
            parent = instance.parent and instance.parent.original
            is_chosen = self._chosen is None or (parent or original) in self._chosen
            if is_chosen and instance.show_self and any(instance.matrix_world.to_scale()[:]):
                yield (original, parent and parent.name_full, *instance.persistent_id), instance

    def _is_art(self, instance: DepsgraphObjectInstance) -> bool:
        """Tell whether it is exported. Filled art is listed both as itself and as a mesh, and only one counts."""
        obj = present(instance.object)
        original = present(obj.original)
        if original in self._solids:
            return obj.type == ("CURVES" if original.type == "CURVES" else "MESH")
        return obj.type == "GREASEPENCIL" and self.shows_strokes

    def _add(self, placement: Placement, instance: DepsgraphObjectInstance, depsgraph: Depsgraph, is_lit: bool) -> None:
        obj = present(instance.object)
        original = present(obj.original)
        is_played = self.shown.film is not None
        if solid := self._solids.get(original):
            progress = _read_progress(original, depsgraph)
            if progress is not None and not is_played:
                solid = solid.cut_to(Reveal.of(present(draw_on_of(original))), progress)
            placed = ShownObject(original, np.array(instance.matrix_world, float), [], [], False, False, solid)
            losses = {"the sides of extruded art"} if solid.is_deep else set()
        else:
            placed = read_drawing(instance, depsgraph, hides_guides=is_played)
            losses = find_losses(obj, placed, is_lit)
            if is_played and (boil_of(original) or len(keyed_frames(original)) > 1):
                losses.add("boil, or any key of a drawing but one")
            if is_played and (rig_modifier.read_input(original, POSES) or 0) > 1:
                losses.add("a rig's changes of shape")
        for loss in losses:
            self.shown.lost[loss].add(original.name)
        self.shown.objects[placement] = merge_views(self.shown.objects.get(placement, placed), placed)


def _read_progress(original: Object, depsgraph: Depsgraph) -> float | None:
    """Return what keys, strips and drivers have made of its draw-on's Progress, if it has a draw-on."""
    modifier = modifier_of(original, DRAW_ON)
    if modifier is None or not has_input(modifier, PROGRESS) or draw_on_of(original) is None:
        return None
    evaluated: Blender = original.evaluated_get(depsgraph).modifiers[modifier.name]
    return float(get_input(evaluated, PROGRESS))


def _read_camera(depsgraph: Depsgraph) -> tuple[Floats, Floats]:
    """Return (4, 4) twice: the camera's matrix with no scale, and that from the world to its clip space."""
    scene = context().scene
    render = scene.render
    camera = present(scene.camera).evaluated_get(depsgraph)
    projection = camera.calc_matrix_camera(
        depsgraph,
        x=render.resolution_x,
        y=render.resolution_y,
        scale_x=render.pixel_aspect_x,
        scale_y=render.pixel_aspect_y,
    )
    matrix = np.array(camera.matrix_world.normalized(), float)
    return matrix, np.array(projection, float) @ np.linalg.inv(matrix)


def _is_lit(depsgraph: Depsgraph) -> bool:
    world = context().scene.world
    has_lamps = any(present(instance.object).type == "LIGHT" for instance in depsgraph.object_instances)
    return has_lamps or bool(world and not np.allclose(world.color[:], 1))


def _has_surface(obj: Blender) -> bool:
    """Curves and text that have a surface are listed again, as meshes."""
    return bool(len(obj.data.polygons)) if obj.type == "MESH" else obj.type in ("CURVES", "POINTCLOUD", "VOLUME")
