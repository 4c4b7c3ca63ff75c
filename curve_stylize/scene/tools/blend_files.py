"""Opening, saving and framing whole files, for the command line."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import bpy
import numpy as np
from bpy.types import NodeSocketColor, Object, Scene
from mathutils import Matrix, Vector

from ...arrays import Floats
from ...errors import StylizeError
from ...formats.completeness import is_whole_blend
from ...formats.files import Replacer, replacing
from ...geometry.planes import FRONT, axes_facing, drawing_normal
from ..compat import Blender, blend, context, present
from ..data.objects import camera_of, new_object
from ..effects.draw_on import frame_range
from ..effects.upkeep import draw_on_of
from ..originals import links

_SAMPLES = 4  # strokes are unlit, so more would add nothing
# The supplied camera, in extents of the drawing. All of a drawing that is as deep as it is wide lies between the clips.
_MARGIN = 0.06
_DISTANCE = 2.0
_CLIP_START = 0.01
_CLIP_END = 10.0


def open_file(path: Path) -> list[str]:
    """Returns notes of what Blender mended or missed. The file's scripts are not run.

    Its interface is loaded, or a saved copy would have Blender's default workspaces.
    """
    notes = []
    loaded = []

    def note_loaded(*_arguments: object) -> None:
        loaded.append(path)

    handlers = cast(Blender, bpy.app.handlers)
    handlers.load_post.append(handlers.persistent(note_loaded))
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.resolve()), load_ui=True, use_scripts=False)
    except RuntimeError as error:  # also raised for a file that has been mended, and is open
        message = " ".join(line.removeprefix("Error: ").strip() for line in str(error).strip().splitlines())
        if not loaded:
            raise StylizeError(f"Blender can't open it. {message}") from error
        notes.append(f"Blender said on opening it: {message}")
    finally:
        handlers.load_post.remove(note_loaded)
    missing = [library.filepath for library in blend().libraries if library.is_missing]
    return notes + [f"Left out: all that it links from {name}, which is missing" for name in missing]


def new_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def each_scene() -> Iterator[Scene]:
    """Each is the context's scene in its turn, with the open one first."""
    for scene in sorted(blend().scenes, key=lambda scene: scene != context().scene):
        layer = context().view_layer if scene == context().scene else scene.view_layers[0]
        with context().temp_override(scene=scene, view_layer=layer):
            layer.update()
            yield scene


def save_copy(path: Path, replacer: Replacer = replacing) -> None:
    if tuple(blend().version[:2]) > bpy.app.version[:2]:
        newer = ".".join(map(str, blend().version[:2]))
        raise StylizeError(f"It is from Blender {newer}, and saving it from {bpy.app.version_string} could lose data")
    links.link_file()
    with replacer(path) as partial:
        partial.unlink()  # or Blender would keep it as a backup
        try:
            bpy.ops.wm.save_as_mainfile(filepath=str(partial.resolve()), copy=True, relative_remap=True, compress=True)
        except RuntimeError as error:
            raise StylizeError(f"Can't write {path}. {error}") from error
        if not is_whole_blend(partial):
            raise StylizeError(f"Can't write {path}: Blender saved only a part of it. Check that the disk has room")


def last_frame() -> int | None:
    """Of all draw-ons."""
    return max((frames[1] for obj in context().scene.objects if (frames := frame_range(obj))), default=None)


def finished_frame() -> int:
    """Return the frame by which the draw-ons, and the camera that follows them, have come to rest."""
    scene = context().scene
    ends = [scene.frame_current, last_frame() or scene.frame_current]
    drawn_on = [obj for obj in scene.objects if draw_on_of(obj)]
    if any(map(_has_indirect_progress, drawn_on)):
        ends.append(scene.frame_end)
    if drawn_on and scene.camera:
        animations = [cast(Blender, block).animation_data for block in (scene.camera, scene.camera.data) if block]
        last_keys = [own.action.frame_range[1] for own in animations if own and own.action]
        ends += [min(math.ceil(key), scene.frame_end) for key in last_keys]
    return max(ends)


def _has_indirect_progress(obj: Object) -> bool:
    """Tell whether strips or a driver may set its progress, so that its own keys don't say when it ends."""
    animation = obj.animation_data
    return bool(animation and (animation.nla_tracks or (animation.drivers and frame_range(obj) is None)))


def show_finished() -> None:
    context().scene.frame_set(finished_frame())


def frame_drawing(longer_side: int = 1280) -> None:
    """Give a scene with no camera one that looks square on at the strokes, on white paper."""
    scene = context().scene
    if scene.camera is not None:
        return
    scene.camera, proportions = _add_camera(_corners_of_strokes())
    width, height = 2 * np.rint(proportions * longer_side / 2).astype(int)  # even, for video
    scene.render.resolution_x = int(width)
    scene.render.resolution_y = int(height)
    scene.render.resolution_percentage = 100
    scene.render.dither_intensity = 0
    cast(Blender, scene.view_settings).view_transform = "Standard"  # the stubs lack the choices
    # Unlit strokes look the same in every engine, and this one starts fastest without a graphics card.
    cast(Blender, scene.render).engine = "CYCLES"  # the stubs lack this engine
    cycles = present(scene.cycles)
    cycles.samples = _SAMPLES
    cycles.use_denoising = False
    scene.world = blend().worlds.new("Paper")
    scene.world.color = 1, 1, 1
    for node in scene.world.node_tree.nodes if scene.world.node_tree else ():
        if node.type == "BACKGROUND":
            cast(NodeSocketColor, node.inputs[0]).default_value = 1, 1, 1, 1


def _corners_of_strokes() -> Floats:
    """Return (n, 3) in the world: the boxes of what renders, or else a square that faces the front."""
    corners = []
    for obj in context().evaluated_depsgraph_get().objects:
        if obj.type in ("GREASEPENCIL", "CURVE", "CURVES", "FONT") and not obj.hide_render and any(obj.dimensions[:]):
            corners += [obj.matrix_world @ Vector(corner) for corner in obj.bound_box]
    return np.array(corners) if corners else np.array([[-1.0, 0, -1], [1, 0, 1]])


def _add_camera(points: Floats) -> tuple[Object, Floats]:
    """An orthographic one that sees all `points` (n, 3); and its frame's width and height, over the longer."""
    axes = axes_facing(drawing_normal(points, FRONT))
    seen = points @ axes.T
    sides = np.ptp(seen, axis=0)
    extent = float(sides.max()) or 1.0
    frame = sides[:2] + 2 * _MARGIN * extent
    middle = seen.min(axis=0) + sides / 2
    camera = new_object("Camera", blend().cameras.new("Camera"))
    lens = camera_of(camera)
    lens.type = "ORTHO"
    lens.ortho_scale = frame.max()
    lens.clip_start = _CLIP_START * extent
    lens.clip_end = _CLIP_END * extent
    place = (middle + np.array([0, 0, _DISTANCE * extent])) @ axes
    camera.matrix_world = Matrix.LocRotScale(place.tolist(), Matrix(axes.T.tolist()), None)
    return camera, frame / frame.max()
