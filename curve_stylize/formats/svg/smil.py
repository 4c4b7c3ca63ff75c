"""Draw-on as SMIL animations. A viewer without them shows the whole drawing.

A *time* is a fraction of the schedule. A *moment* is a fraction of the SMIL animation, its delay included.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from ...animation.reveal import Reveal, count_frames
from ...animation.schedule import Schedule, make_schedule
from ...arrays import Floats, Ints
from ...settings.groups import DrawOn
from ...strokes import Strokes
from . import xml
from .document import SHAPE
from .flattening import Subpath

PEN_TIMES = "pen_times"
"""Stroke data, (strokes, 2): when the pen is at its first point and at its end, as fractions of its draw-on."""

_LONGEST = 10  # seconds; with no duration given, a drawing that would take longer is hurried
_KEYED_FRACTIONS = np.linspace(0, 1, 17)  # of each stroke: enough to show its changes of speed in a small file
_DIGITS = 6  # of a moment
_INSTANT = round(10.0**-_DIGITS, _DIGITS)  # the first moment after 0 that can be written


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


class Animator:
    """Adds animations to the elements that show strokes. A stroke is named by its index."""

    def __init__(self, strokes: Strokes, playbacks: Sequence[Playback]) -> None:
        """`playbacks` has an entry for each shape."""
        members: dict[Playback, list[int]] = {}
        for stroke, shape in enumerate(strokes.stroke_data[SHAPE].tolist()):
            members.setdefault(playbacks[shape], []).append(stroke)
        self._pens: dict[int, _Pen] = {}
        self._index_in_pen = np.zeros(len(strokes), int)
        for playback, indices in members.items():
            pen = _Pen(strokes.select(np.array(indices)), playback)
            self._pens |= dict.fromkeys(indices, pen)
            self._index_in_pen[indices] = np.arange(len(indices))

    def reveal(self, path: Element, stroke: int, line: Subpath) -> None:
        """Make a stroked `path`, whose shape is `line` in its own coordinates, draw itself."""
        points = np.append(line.points, line.points[0]) if line.closed else line.points
        length = float(np.abs(np.diff(points)).sum())
        self._pens[stroke].reveal(path, self._index_in_pen[stroke], length)

    def show_when_drawn(self, element: Element, strokes: Ints) -> None:
        """Make it show only while all of the `strokes` do."""
        self._pens[strokes[0]].show_when_drawn(element, self._index_in_pen[strokes])

    def fade(self, fill: Element, outline: Ints) -> None:
        """Make a fill show only while all the strokes of its `outline` do."""
        self._pens[outline[0]].fade(fill, self._index_in_pen[outline])


class _Clock:
    """Where the head and the tail are in the schedule at each moment. They move evenly from key to key."""

    def __init__(self, playback: Playback, natural_seconds: float) -> None:
        frames, progress = _progress_keys(playback, natural_seconds).T
        # Before its `begin` an animation has no effect, and the strokes would show. So the wait is a part of it.
        frames = np.append(0, playback.delay + frames)
        progress = np.append(progress[0], progress)
        reveal = Reveal.of(playback.settings)
        self.seconds = frames[-1] / playback.fps
        self.tail = reveal.tail
        self._key_moments = frames / frames[-1]
        self._key_heads = progress * reveal.rate + reveal.lead

    def head_at(self, moments: Floats) -> Floats:
        return np.interp(moments, self._key_moments, self._key_heads)

    def find_passings(self, times: Floats) -> Floats:
        """Return the first and last moments, and all at which the head or the tail passes one of the `times`."""
        heads = np.append(times, times + self.tail)
        with np.errstate(divide="ignore", invalid="ignore"):  # a pause passes nothing
            fractions = (heads[:, None] - self._key_heads[:-1]) / np.diff(self._key_heads)
            moments = self._key_moments[:-1] + fractions * np.diff(self._key_moments)
        is_between_keys = (fractions >= 0) & (fractions <= 1)
        return np.unique(np.append(moments[is_between_keys], [0, 1]).round(_DIGITS))

    def find_moments_to_key(self, times: Floats) -> Floats:
        """Return the passings, and the keys at which the head or the tail changes speed among the `times`."""
        tips = np.array([self._key_heads, self._key_heads - self.tail])
        is_among = ((tips >= times.min()) & (tips <= times.max())).any(axis=0)
        return np.union1d(self.find_passings(times), self._key_moments[is_among].round(_DIGITS))


class _Pen:
    """The strokes of one draw-on, which it names by their index among themselves."""

    def __init__(self, strokes: Strokes, playback: Playback) -> None:
        self._schedule = make_schedule(strokes, playback.settings)
        if playback.use_pen_times:
            self._schedule = _retime(self._schedule, strokes.stroke_data[PEN_TIMES])
        self._ends = self._schedule.ends
        self._is_erasing = playback.settings.reveal == "erase"
        self._clock = _Clock(playback, self._schedule.seconds)

    def reveal(self, path: Element, stroke: int, length: float) -> None:
        distances = _KEYED_FRACTIONS * self._schedule.strokes.arc.length[stroke]
        times = self._schedule.time_at(np.full(len(distances), stroke), distances)
        times[[0, -1]] = self._ends[stroke]
        is_backward = times[0] > times[-1]
        times.sort()
        self._animate_dash(path, times, length, is_backward)
        self._animate_visibility(path, begun=times[0], finished=times[-1])

    def _animate_dash(self, path: Element, times: Floats, length: float, is_backward: bool) -> None:
        """What shows of the path is a single dash. At the rising `times` the pen reaches the keyed fractions."""
        moments = self._clock.find_moments_to_key(times)
        head = self._clock.head_at(moments)
        drawn = np.interp(head, times, _KEYED_FRACTIONS) * length
        erased = np.interp(head - self._clock.tail, times, _KEYED_FRACTIONS) * length
        gap = 2 * length + 1  # so long that no second dash reaches the path
        starts = length - drawn if is_backward else erased
        self._animate(path, "stroke-dasharray", moments, [f"{dash:.5g} {gap:.5g}" for dash in drawn - erased])
        self._animate(path, "stroke-dashoffset", moments, [f"{-start:.5g}" for start in starts])

    def show_when_drawn(self, element: Element, strokes: Ints) -> None:
        ends = self._ends[strokes]
        self._animate_visibility(element, begun=ends.max() - _INSTANT, finished=ends.min() + _INSTANT)

    def _animate_visibility(self, path: Element, begun: float, finished: float) -> None:
        """It shows from when the head passes `begun` until the tail passes `finished`.

        A dashed line needs this too, since the round caps of an empty dash would show as a dot.
        """
        moments = np.union1d(self._clock.find_passings(np.array([begun, finished])), [_INSTANT])
        # Each value holds until the next, so it is judged midway.
        # The very first moment is judged alone, so that a paused animation shows a blank page.
        midway = (moments[1:-1] + moments[2:]) / 2
        head = self._clock.head_at(np.concatenate([[0], midway, [1]]))
        tail = head - self._clock.tail
        is_showing = (head > begun) & ((tail - finished).round(_DIGITS) < 0)
        values = ["visible" if shows else "hidden" for shows in is_showing]
        self._animate(path, "visibility", moments, values, mode="discrete")

    def fade(self, fill: Element, outline: Ints) -> None:
        begun = self._ends[outline].min()
        finished = self._ends[outline].max()
        fade = self._schedule.fade
        # Given pen times may leave less room than our own do, and the fill must be whole at one end of the animation.
        if self._is_erasing:
            begun = max(begun, fade)
        else:
            finished = min(finished, 1 - fade)
        moments = self._clock.find_moments_to_key(np.array([begun - fade, begun, finished, finished + fade]))
        head = self._clock.head_at(moments)
        fade_in = np.clip((head - finished) / fade, 0, 1)
        fade_out = np.clip((begun - head + self._clock.tail) / fade, 0, 1)
        self._animate(fill, "opacity", moments, [f"{opacity:.3f}" for opacity in fade_in * fade_out])

    def _animate(
        self, element: Element, attribute: str, moments: Floats, values: list[str], mode: str = "linear"
    ) -> None:
        xml.add(
            element,
            "animate",
            dur=f"{self._clock.seconds:.3f}s",
            fill="freeze",
            attributeName=attribute,
            keyTimes=";".join(f"{moment:.{_DIGITS}f}" for moment in moments),
            values=";".join(values),
            calcMode=mode,
        )


def _progress_keys(playback: Playback, natural_seconds: float) -> Floats:
    """Return (keys, 2): frames, and the progress then."""
    if playback.keys is not None:
        return playback.keys
    frames = count_frames(natural_seconds, playback.settings, playback.fps, round(_LONGEST * playback.fps))
    return np.array([[0.0, 0.0], [frames, 1.0]])


def _retime(schedule: Schedule, ends: Floats) -> Schedule:
    """Give the strokes other times at their `ends` (strokes, 2), and keep the pen's changes of speed between them."""
    lines = schedule.strokes
    first, last = lines.runs.repeat(schedule.ends).T
    new_first, new_last = lines.runs.repeat(ends).T
    fraction = np.divide(lines.time - first, last - first, out=np.zeros(len(first)), where=last != first)
    time = new_first + fraction * (new_last - new_first)
    return replace(schedule, strokes=lines.with_values(time=time))
