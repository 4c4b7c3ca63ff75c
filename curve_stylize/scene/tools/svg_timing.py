"""The draw-ons of a scene's objects, as an SVG plays them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...formats.svg.clock import Playback
from ...settings.groups import DrawOn
from ..compat import blend, context, get_input, present
from ..data.nodes import modifier_of
from ..effects.draw_on import frame_range
from ..effects.node_groups import DRAW_ON
from ..effects.upkeep import draw_on_of
from .svg_film import Film

_LENGTH_SETTINGS = {"duration", "speed"}
"""Giving one of these overrides the keys of the Progress curve."""
_ORDER_SETTINGS = {"sequence", "direction", "overlap", "reveal"}
"""Giving one of these overrides the times that are stored on the strokes."""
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


def list_played_frames(explicit: Mapping[str, Any]) -> range:
    """Return the scene's frames, and any before or after them on which a draw-on is keyed or is told to start."""
    scene = context().scene
    keyed = [frame for obj in scene.objects for frame in frame_range(obj) or ()]
    frames = [scene.frame_start, scene.frame_end, explicit.get("start_frame", scene.frame_start), *keyed]
    return range(min(frames), max(frames) + 1)


def read_timings(
    objects: Iterable[Object], film: Film, usual: DrawOn | None, explicit: Mapping[str, Any]
) -> dict[Object, Playback | None]:
    """Return each object's own draw-on, changed by the `explicit` settings. The rest share the `usual`, if any."""
    given = {name: value for name, value in explicit.items() if name in DrawOn.declared()}
    shared = None
    if usual:
        start = context().scene.frame_start if usual.start_frame == DrawOn.start_frame else usual.start_frame
        shared = Playback(usual, film.fps, delay=max(start - film.frames.start, 0))
    return {obj: _play_own(obj, film, given) if obj in film.progress else shared for obj in objects}


def _play_own(obj: Object, film: Film, given: Mapping[str, Any]) -> Playback:
    own = present(draw_on_of(obj))
    settings = own.changed(**given)
    own_start, _ = frame_range(obj) or (own.start_frame, None)
    start = given.get("start_frame", own_start)
    use_pen_times = not _ORDER_SETTINGS & given.keys()
    fade = get_input(present(modifier_of(obj, DRAW_ON)), "Fade") if use_pen_times else None
    if _LENGTH_SETTINGS & given.keys():
        if "duration" not in given:  # a duration would outrank the speed
            settings = settings.changed(duration=0)
        return Playback(settings, film.fps, max(start - film.frames.start, 0), None, use_pen_times, fade)
    frames, progress = np.array(sorted(film.progress[obj].items())).T
    frames += start - own_start - film.frames.start
    elapsed = np.arange(max(frames[-1], len(film.frames) - 1) + 1)
    keys = _keep_corners(np.column_stack([elapsed, np.interp(elapsed, frames, progress)]))
    return Playback(settings, film.fps, 0, keys, use_pen_times, fade)


def _keep_corners(keys: Floats) -> Floats:
    """Return those of the `keys` (frames, 2) at which the progress changes speed, from the first until it rests."""
    is_corner = np.ones(len(keys), bool)
    is_corner[1:-1] = np.abs(np.diff(keys[:, 1], 2)) > _STRAIGHT
    corners = keys[is_corner]
    ends_at_rest = len(corners) > 2 and corners[-1, 1] == corners[-2, 1]
    return corners[:-1] if ends_at_rest else corners  # an animation keeps its last value by itself
