"""The draw-ons of a scene's objects, as an SVG plays them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...formats.svg.smil import Playback
from ...settings.groups import DrawOn
from ..compat import blend, context, input_path, present
from ..data.keyframes import find_curve
from ..data.nodes import modifier_of
from ..effects.draw_on import frame_range
from ..effects.node_groups import DRAW_ON
from ..effects.upkeep import draw_on_of

_LENGTH_SETTINGS = {"duration", "speed"}
"""Giving one of these overrides the keys of the Progress curve."""
_ORDER_SETTINGS = {"sequence", "direction", "overlap", "reveal"}
"""Giving one of these overrides the times that are stored on the strokes."""
_MOST_SAMPLES = 2000  # of a progress curve; up to this many frames, each is sampled
_STRAIGHT = 1e-6  # a smaller bend in a progress curve is the rounding of single floats


@contextmanager
def draw_ons_off() -> Iterator[None]:
    """Every stroke renders whole, even one that its draw-on erases."""
    modifiers = [modifier_of(obj, DRAW_ON) for obj in blend().objects]
    shown = [modifier for modifier in modifiers if modifier and modifier.show_render]
    for modifier in shown:
        modifier.show_render = False
    try:
        yield
    finally:
        for modifier in shown:
            modifier.show_render = True


def read_timings(objects: Sequence[Object], usual: DrawOn, explicit: Mapping[str, Any]) -> list[Playback]:
    """One for each entry: the object's own draw-on, changed by the `explicit` settings. The rest share the `usual`."""
    scene = context().scene
    fps = scene.render.fps / scene.render.fps_base
    given = {name: value for name, value in explicit.items() if name in DrawOn.declared()}
    own = {obj: settings.changed(**given) for obj in set(objects) if (settings := draw_on_of(obj))}
    starts = {obj: given.get("start_frame", _start_of(obj, settings)) for obj, settings in own.items()}
    first_frame = min([scene.frame_start, *starts.values()])

    timings = {}
    for obj, settings in own.items():
        keys = None if _LENGTH_SETTINGS & given.keys() else _sample_progress(obj)
        if "speed" in given and "duration" not in given:  # a duration would outrank it
            settings = settings.changed(duration=0)
        use_pen_times = not _ORDER_SETTINGS & given.keys()
        timings[obj] = Playback(settings, fps, starts[obj] - first_frame, keys, use_pen_times)

    is_default_start = usual.start_frame == DrawOn.start_frame
    usual_start = scene.frame_start if is_default_start else usual.start_frame
    shared = Playback(usual, fps, delay=max(usual_start - first_frame, 0))
    return [timings.get(obj, shared) for obj in objects]


def _start_of(obj: Object, settings: DrawOn) -> int:
    frames = frame_range(obj)
    return frames[0] if frames else settings.start_frame


def _sample_progress(obj: Object) -> Floats | None:
    """Return (corners, 2): frames from the start, and the progress then. So the artist's easing and pauses are kept."""
    frames = frame_range(obj)
    if frames is None:
        return None
    start, end = frames
    length = max(end - start, 1)
    modifier = present(modifier_of(obj, DRAW_ON))
    curve = present(find_curve(obj, input_path(modifier, "Progress")))
    elapsed = np.linspace(0, length, min(length, _MOST_SAMPLES) + 1)
    progress = np.array([curve.evaluate(start + frame) for frame in elapsed])
    is_corner = np.ones(len(elapsed), bool)
    is_corner[1:-1] = np.abs(np.diff(progress, 2)) > _STRAIGHT
    return np.column_stack([elapsed, progress])[is_corner]
