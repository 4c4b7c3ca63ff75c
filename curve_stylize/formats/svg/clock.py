"""How an SVG plays a draw-on's schedule.

A *time* is a fraction of the schedule. A *moment* is a fraction of the SMIL animation, its delay included.
"""

from dataclasses import dataclass

import numpy as np

from ...animation.reveal import Reveal, count_frames
from ...arrays import Floats
from ...settings.groups import DrawOn

DIGITS = 6  # of a moment
INSTANT = round(10.0**-DIGITS, DIGITS)  # the first moment after 0 that can be written

_LONGEST = 10  # seconds; with no duration given, a drawing that would take longer is hurried


@dataclass(frozen=True, eq=False)
class Playback:
    """How one draw-on is played back. Shapes that are given the same instance are drawn by one pen."""

    settings: DrawOn
    fps: float = 24
    delay: float = 0.0
    """In frames, before it starts"""
    keys: Floats | None = None
    """(keys, 2): frames from its start, and the progress then. Left out, it runs evenly for the settings' duration"""
    use_pen_times: bool = False
    """Whether the strokes' PEN_TIMES give their order and direction, in place of the settings"""
    fade: float | None = None
    """How much of the schedule a fill takes to appear, if that goes with those times"""


class Clock:
    """Where the head and the tail are in the schedule at each moment. They move evenly from key to key."""

    def __init__(self, playback: Playback, natural_seconds: float) -> None:
        frames, progress = _progress_keys(playback, natural_seconds).T
        # Before its `begin` an animation has no effect, and the strokes would show. So the wait is a part of it.
        frames = np.append(0, playback.delay + frames)
        progress = np.append(progress[0], progress)
        reveal = Reveal.of(playback.settings)
        self.seconds = frames[-1] / playback.fps
        self.tail = reveal.tail
        self._frame_count = frames[-1]
        self._key_moments = frames / frames[-1]
        self._key_heads = progress * reveal.rate + reveal.lead

    def head_at(self, moments: Floats) -> Floats:
        return np.interp(moments, self._key_moments, self._key_heads)

    def list_steps(self) -> Floats:
        """Return the rising times at which the head or the tail stands, on each frame and halfway between frames."""
        heads = self.head_at(np.linspace(0, 1, 2 * round(self._frame_count) + 1))
        return np.union1d(heads, heads - self.tail)

    def find_passings(self, times: Floats) -> Floats:
        """Return the first and last moments, and all at which the head or the tail passes one of the `times`."""
        heads = np.append(times, times + self.tail)
        with np.errstate(divide="ignore", invalid="ignore"):  # a pause passes nothing
            fractions = (heads[:, None] - self._key_heads[:-1]) / np.diff(self._key_heads)
            moments = self._key_moments[:-1] + fractions * np.diff(self._key_moments)
        is_between_keys = (fractions >= 0) & (fractions <= 1)
        return np.unique(np.append(moments[is_between_keys], [0, 1]).round(DIGITS))

    def find_moments_to_key(self, times: Floats) -> Floats:
        """Return the passings, and the keys at which the head or the tail changes speed among the `times`."""
        tips = np.array([self._key_heads, self._key_heads - self.tail])
        is_among = ((tips >= times.min()) & (tips <= times.max())).any(axis=0)
        return np.union1d(self.find_passings(times), self._key_moments[is_among].round(DIGITS))


def _progress_keys(playback: Playback, natural_seconds: float) -> Floats:
    """Return (keys, 2): frames, and the progress then."""
    if playback.keys is not None:
        return playback.keys
    frames = count_frames(natural_seconds, playback.settings, playback.fps, round(_LONGEST * playback.fps))
    return np.array([[0.0, 0.0], [frames, 1.0]])
