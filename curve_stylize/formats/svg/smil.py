"""Draw-on as SMIL animations. A viewer without them shows the whole drawing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from ...animation.schedule import Schedule, frames_taken, make_schedule, window
from ...arrays import Complex2D, Floats, Ints
from ...settings.groups import DrawOn
from ...strokes import Strokes
from . import xml
from .document import SHAPE

PEN_TIMES = "pen_times"
"""Stroke data, (strokes, 2): when the pen is at its first point and at its end, as fractions of its draw-on."""
_LONGEST = 10  # seconds; with no duration given, a hand that would take longer is hurried
_ALONG = np.linspace(0, 1, 17)  # the places on a stroke that are keyed
_DIGITS = 6  # of a key time
_INSTANT = round(10.0**-_DIGITS, _DIGITS)


@dataclass(frozen=True, eq=False)
class Timing:
    """One draw-on. Shapes that share a Timing are drawn by one pen."""

    settings: DrawOn
    fps: float = 24
    delay: float = 0.0
    """In frames, before it starts"""
    keys: Floats | None = None
    """(keys, 2): frames from its start, and the progress then. Left out, it runs evenly for the settings' duration"""
    use_pen_times: bool = False
    """Whether the strokes' PEN_TIMES give their order and direction, in place of the settings"""


class Animator:
    """Strokes are named by their index."""

    def __init__(self, strokes: Strokes, timings: Sequence[Timing]) -> None:
        """`timings` has an entry for each shape."""
        members: dict[Timing, list[int]] = {}
        for index, shape in enumerate(strokes.stroke_data[SHAPE].tolist()):
            members.setdefault(timings[shape], []).append(index)
        self._places: dict[int, tuple[_DrawOn, int]] = {}
        for timing, indices in members.items():
            draw_on = _DrawOn(strokes.select(np.array(indices)), timing)
            self._places |= {index: (draw_on, rank) for rank, index in enumerate(indices)}

    def reveal(self, path: Element, stroke: int, points: Complex2D, closed: bool) -> None:
        draw_on, rank = self._places[stroke]
        line = np.append(points, points[0]) if closed else points
        draw_on.reveal(path, rank, float(np.abs(np.diff(line)).sum()))

    def fade(self, fill: Element, outline: Ints) -> None:
        draw_on, _ = self._places[outline[0]]
        draw_on.fade(fill, [self._places[stroke][1] for stroke in outline])


class _DrawOn:
    """A *moment* is a fraction of the animation, its delay included. A *time* is a fraction of the schedule."""

    def __init__(self, strokes: Strokes, timing: Timing) -> None:
        self.schedule = make_schedule(strokes, timing.settings)
        if timing.use_pen_times:
            self.schedule = _retime(self.schedule, strokes.stroke_data[PEN_TIMES])
        self.ends = self.schedule.ends
        self.erases = timing.settings.reveal == "erase"
        frames, progress = _progress_keys(timing, self.schedule).T
        # Before its `begin` an animation has no effect, and the strokes would show. So the wait is a part of it.
        frames = np.append(0, timing.delay + frames)
        progress = np.append(progress[0], progress)
        rate, lead, self.tail = window(timing.settings)
        self.seconds = frames[-1] / timing.fps
        self.key_moments = frames / frames[-1]
        self.key_heads = progress * rate + lead

    def _head_at(self, moments: Floats) -> Floats:
        return np.interp(moments, self.key_moments, self.key_heads)

    def _passings(self, times: Floats) -> Floats:
        """The first and last moments, and all at which the head or the tail passes one of the times."""
        heads = np.append(times, times + self.tail)
        with np.errstate(divide="ignore", invalid="ignore"):  # a pause passes nothing
            fractions = (heads[:, None] - self.key_heads[:-1]) / np.diff(self.key_heads)
            moments = self.key_moments[:-1] + fractions * np.diff(self.key_moments)
        return np.unique(np.append(moments[(fractions >= 0) & (fractions <= 1)], [0, 1]).round(_DIGITS))

    def _moments(self, times: Floats) -> Floats:
        """The passings, and the keys at which the head or the tail changes speed among the times."""
        tips = np.array([self.key_heads, self.key_heads - self.tail])
        among = ((tips >= times.min()) & (tips <= times.max())).any(axis=0)
        return np.union1d(self._passings(times), self.key_moments[among].round(_DIGITS))

    def _animate(
        self, element: Element, attribute: str, moments: Floats, values: list[str], mode: str = "linear"
    ) -> None:
        key_times = ";".join(f"{moment:.{_DIGITS}f}" for moment in moments)
        keys = {"attributeName": attribute, "keyTimes": key_times, "values": ";".join(values), "calcMode": mode}
        xml.add(element, "animate", dur=f"{self.seconds:.3f}s", fill="freeze", **keys)

    def reveal(self, path: Element, stroke: int, length: float) -> None:
        distances = _ALONG * self.schedule.strokes.arc.length[stroke]
        times = self.schedule.time_at(np.full(len(_ALONG), stroke), distances)
        times[[0, -1]] = self.ends[stroke]
        is_backward = times[0] > times[-1]
        times.sort()

        moments = self._moments(times)
        head = self._head_at(moments)
        done = np.interp(head, times, _ALONG) * length
        gone = np.interp(head - self.tail, times, _ALONG) * length
        dashes = [f"{shown:.5g} {2 * length + 1:.5g}" for shown in done - gone]
        starts = length - done if is_backward else gone
        self._animate(path, "stroke-dasharray", moments, dashes)
        self._animate(path, "stroke-dashoffset", moments, [f"{-start:.5g}" for start in starts])

        # Round caps would show as dots before and after. Each value holds until the next, so it is judged midway.
        # The very first moment is judged alone, so that a paused animation shows a blank page.
        moments = np.union1d(self._passings(times[[0, -1]]), [_INSTANT])
        midway = (moments[1:-1] + moments[2:]) / 2
        head = self._head_at(np.concatenate([[0], midway, [1]]))
        showing = (head > times[0]) & ((head - self.tail - times[-1]).round(_DIGITS) < 0)
        self._animate(path, "visibility", moments, ["visible" if shown else "hidden" for shown in showing], "discrete")

    def fade(self, fill: Element, outline: list[int]) -> None:
        begun = self.ends[outline].min()
        done = self.ends[outline].max()
        fade = self.schedule.fade
        # Given pen times may leave less room than our own do, and the fill must be whole at one end of the animation.
        if self.erases:
            begun = max(begun, fade)
        else:
            done = min(done, 1 - fade)
        moments = self._moments(np.array([begun - fade, begun, done, done + fade]))
        head = self._head_at(moments)
        opacity = np.clip((head - done) / fade, 0, 1) * np.clip((begun - head + self.tail) / fade, 0, 1)
        self._animate(fill, "opacity", moments, [f"{value:.3f}" for value in opacity])


def _progress_keys(timing: Timing, schedule: Schedule) -> Floats:
    if timing.keys is not None:
        return timing.keys
    frames = frames_taken(schedule.seconds, timing.settings, timing.fps, round(_LONGEST * timing.fps))
    return np.array([[0.0, 0.0], [frames, 1.0]])


def _retime(schedule: Schedule, ends: Floats) -> Schedule:
    """Give each stroke other times at its ends, and keep the pen's changes of speed between them."""
    lines = schedule.strokes
    first, last = lines.runs.repeat(schedule.ends).T
    new_first, new_last = lines.runs.repeat(ends).T
    fraction = np.divide(lines.time - first, last - first, out=np.zeros(len(first)), where=last != first)
    time = new_first + fraction * (new_last - new_first)
    return replace(schedule, strokes=lines.with_values(time=time))
