"""Setting a scene up to render at another size or frame rate, or in another format. The open file is changed."""

import math
from fractions import Fraction
from pathlib import Path

import numpy as np
from bpy.types import Camera, RenderSettings, Scene

from ...renders import FEWEST_PIXELS, RenderOptions
from ..compat import Blender, blend, present, set_output_format
from ..data.keyframes import find_curve, find_driver

_LONGEST_MAPPING = 900  # Blender's limit on either number of Time Stretching


def set_up_render(scene: Scene, options: RenderOptions, path: Path) -> None:
    """Make the scene write exactly the file at `path`, or numbered pictures in that folder."""
    if options.width:
        _resize(scene.render, options.width, options.height)
    if options.fps:
        _change_frame_rate(scene, options.fps)
    _set_output(scene.render, options, path)


def _resize(settings: RenderSettings, width: int, height: int | None) -> None:
    """Give the picture this size. With other proportions the cameras see more, and never less."""
    old = np.array([settings.resolution_x * settings.pixel_aspect_x, settings.resolution_y * settings.pixel_aspect_y])
    settings.resolution_x = width
    settings.resolution_y = height or max(round(width * old[1] / old[0]), FEWEST_PIXELS)
    settings.resolution_percentage = 100
    settings.pixel_aspect_x = settings.pixel_aspect_y = 1
    new = np.array([settings.resolution_x, settings.resolution_y])
    for lens in blend().cameras:
        side = {"HORIZONTAL": 0, "VERTICAL": 1}.get(lens.sensor_fit)
        old_frame, new_frame = (size / (size.max() if side is None else size[side]) for size in (old, new))
        _widen_view(lens, float((old_frame / new_frame).max()))


def _widen_view(lens: Camera, factor: float) -> None:
    for name in ("ortho_scale", "sensor_width", "sensor_height"):
        _multiply(lens, name, factor)
    for name in ("shift_x", "shift_y"):  # they are measured in widths of the view
        _multiply(lens, name, 1 / factor)


def _multiply(lens: Camera, name: str, factor: float) -> None:
    """Multiply a setting on every frame, whether it is plain, keyed or driven."""
    setattr(lens, name, getattr(lens, name) * factor)
    curve: Blender = find_driver(lens, name) or find_curve(lens, name)
    if curve is None:
        return
    envelope = curve.modifiers.new("ENVELOPE")  # it maps the range from -1 to 1 on to that of its control point
    point = envelope.control_points.add(0)
    point.min, point.max = -factor, factor


def _change_frame_rate(scene: Scene, fps: float) -> None:
    """Play the same animation for as long as before, in more or fewer frames. It still ends on its last pose."""
    settings = scene.render
    gain = fps * settings.fps_base / settings.fps
    stretch = Fraction(gain * settings.frame_map_new / settings.frame_map_old)
    if stretch > 1:
        settings.frame_map_old, settings.frame_map_new = _as_mapping(1 / stretch)
    else:
        settings.frame_map_new, settings.frame_map_old = _as_mapping(stretch)
    count = max(round((scene.frame_end - scene.frame_start + 1) * gain), 1)
    end = math.ceil(round(scene.frame_end * gain, 6))
    scene.frame_start = max(end - count + 1, 0)
    scene.frame_end = end
    settings.fps = math.ceil(fps)
    settings.fps_base = settings.fps / fps


def _as_mapping(ratio: Fraction) -> tuple[int, int]:
    """Return the two whole numbers of Time Stretching that come nearest to a ratio of at most 1."""
    nearest = ratio.limit_denominator(_LONGEST_MAPPING)
    return max(nearest.numerator, 1), nearest.denominator


def _set_output(settings: RenderSettings, options: RenderOptions, path: Path) -> None:
    set_output_format(settings.image_settings, options.is_video)
    settings.filepath = str(path / "####.png" if options.kind == "frames" else path)
    settings.use_file_extension = False
    settings.use_multiview = False
    if hasattr(settings, "save_output"):  # Blender 5 can leave all saving to File Output nodes
        settings.save_output = True
    if options.is_video:
        _set_codec(settings, options.kind)
    if options.is_transparent:
        settings.film_transparent = True
        settings.image_settings.color_mode = "RGBA"


def _set_codec(settings: RenderSettings, kind: str) -> None:
    ffmpeg: Blender = present(settings.ffmpeg)
    ffmpeg.use_autosplit = False
    if kind == "mov":
        ffmpeg.format = "QUICKTIME"
        ffmpeg.codec = "PRORES"
        ffmpeg.ffmpeg_prores_profile = "4444"  # which has alpha
        return
    ffmpeg.format = "MPEG4"
    ffmpeg.codec = "H264"
    for side in ("resolution_x", "resolution_y"):
        pixels = getattr(settings, side) * settings.resolution_percentage // 100
        setattr(settings, side, max(pixels - pixels % 2, FEWEST_PIXELS))  # H.264 needs even sides
    settings.resolution_percentage = 100
