"""Rendering the open file to a picture, a video or numbered pictures, for the command line."""

import ctypes.util
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import cast

import bpy
from bpy.types import Scene

from ...errors import StylizeError
from ...formats.completeness import is_whole_mp4, is_whole_png
from ...formats.files import Replacer
from ...renders import RenderOptions
from ..compat import Blender, context
from .blend_files import frame_drawing, show_finished
from .render_setup import set_up_render
from .side_outputs import remove_side_outputs


def render(path: Path, options: RenderOptions, replacer: Replacer, show_progress: Callable[[str], None]) -> list[Path]:
    """Render the finished drawing or the scene's frames, and return the files. The open file is unfit to save after."""
    if sys.platform == "linux" and not ctypes.util.find_library("EGL"):
        raise StylizeError("Rendering needs the EGL library. On Debian or Ubuntu, install libegl1 and libgl1-mesa-dri")
    scene = context().scene
    # Blender would read # and braces in the real path as frame numbers and variables.
    with tempfile.TemporaryDirectory() as folder:
        rendered = Path(folder, f"picture.{options.kind}")
        try:
            remove_side_outputs(Path(folder))
            show_finished()
            frame_drawing()
            set_up_render(scene, options, rendered)
            _run_render(scene, options.is_moving, show_progress)
        except (RuntimeError, OSError) as error:
            raise StylizeError(f"Blender can't render it. {error}") from error
        copies = {rendered: path}
        if options.kind == "frames":
            copies = {rendered / name: path / name for name in (f"{frame:04}.png" for frame in _list_frames(scene))}
        if not all(_is_whole(file, options, scene) for file in copies):
            raise StylizeError(
                f"Can't write {path}: Blender rendered only a part of it. Check that {tempfile.gettempdir()} has room"
            )
        for file, copy in copies.items():
            with replacer(copy) as partial:
                shutil.copyfile(file, partial)
    return list(copies.values())


def _list_frames(scene: Scene) -> range:
    return range(scene.frame_start, scene.frame_end + 1, scene.frame_step)


def _run_render(scene: Scene, is_moving: bool, show_progress: Callable[[str], None]) -> None:
    frames = _list_frames(scene)

    def show_frame(*_arguments: object) -> None:
        if is_moving and scene.frame_current in frames:
            show_progress(f"Rendering frame {frames.index(scene.frame_current) + 1} of {len(frames)}")

    handlers = cast(Blender, bpy.app.handlers)
    handlers.render_pre.append(show_frame)
    try:
        show_progress("Rendering")
        bpy.ops.render.render(animation=is_moving, write_still=not is_moving)
    finally:
        handlers.render_pre.remove(show_frame)


def _is_whole(path: Path, options: RenderOptions, scene: Scene) -> bool:
    """A .mov has the same index as an .mp4."""
    if not path.is_file():
        return False
    return is_whole_mp4(path, len(_list_frames(scene))) if options.is_video else is_whole_png(path)
