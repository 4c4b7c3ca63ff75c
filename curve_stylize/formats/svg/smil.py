"""Draw-on as SMIL animations. A viewer without them shows the whole drawing."""

from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from ...animation.schedule import Schedule, make_schedule
from ...arrays import Array, Bools, Floats, Ints
from ...strokes import Strokes
from . import xml
from .clock import DIGITS, INSTANT, Clock, Playback
from .document import SHAPE
from .flattening import Subpath

PEN_TIMES = "pen_times"
"""Stroke data, (strokes, 2): when the pen is at its first point and at its end, as fractions of its draw-on."""

_KEYED_FRACTIONS = np.linspace(0, 1, 17)  # of each stroke: enough to show its changes of speed in a small file


class Animator:
    """Adds animations to the elements that show strokes. A stroke is named by its index."""

    def __init__(self, strokes: Strokes, playbacks: Sequence[Playback | None]) -> None:
        """`playbacks` has an entry for each shape, which is None if that shows from the start."""
        members: dict[Playback, list[int]] = {}
        for stroke, shape in enumerate(strokes.stroke_data[SHAPE].tolist()):
            if playback := playbacks[shape]:
                members.setdefault(playback, []).append(stroke)
        self.stroke_count = len(strokes)
        self._pens: dict[int, _Pen] = {}
        self._index_in_pen = np.zeros(len(strokes), int)
        for playback, indices in members.items():
            pen = _Pen(strokes.select(np.array(indices)), playback)
            self._pens |= dict.fromkeys(indices, pen)
            self._index_in_pen[indices] = np.arange(len(indices))

    def is_animated(self, stroke: int) -> bool:
        return stroke in self._pens

    def reveal(self, path: Element, stroke: int, line: Subpath) -> None:
        """Make a stroked `path`, whose shape is `line` in its own coordinates, draw itself."""
        self.dash(path, stroke, line)
        self.show_when_begun(path, np.array([stroke]))

    def dash(self, path: Element, stroke: int, line: Subpath) -> None:
        """Dash a stroked `path` to what has been drawn of it. The round caps of an empty dash still show as a dot."""
        points = np.append(line.points, line.points[0]) if line.closed else line.points
        length = float(np.abs(np.diff(points)).sum())
        self._pens[stroke].dash(path, self._index_in_pen[stroke], length)

    def show_when_begun(self, element: Element, strokes: Ints) -> None:
        """Make it show while any of the `strokes` does. If it has a mask, that applies only until they are whole."""
        pen = self._pens[strokes[0]]
        ends = pen.ends[self._index_in_pen[strokes]]
        self.switch_mask(element, strokes[0], ends.min(), ends.max())

    def switch_mask(self, element: Element, stroke: int, begun: float, finished: float) -> None:
        """Make it show from the time `begun` of the stroke's pen, and through its mask only until `finished`.

        So what is whole is exactly what a still shows, and a browser has few masks to work out at a time.
        """
        self._pens[stroke].animate_visibility(element, begun, finished)
        if "mask" in element.attrib:
            self._pens[stroke].animate_mask(element, begun, finished)

    def show_at(self, element: Element, stroke: int, time: float) -> None:
        """Make it show while that time of the stroke's pen lies between the tail and the head."""
        self._pens[stroke].animate_visibility(element, time, time)

    def number_steps(self, stroke: int, times: Floats) -> Ints:
        """Return (n,): a number for each of the `times` (n,), shared by those that the stroke's pen passes together."""
        return np.searchsorted(self._pens[stroke].clock.list_steps(), times)

    def show_when_drawn(self, element: Element, strokes: Ints) -> None:
        """Make it show only while all of the `strokes` do."""
        pen = self._pens[strokes[0]]
        ends = pen.ends[self._index_in_pen[strokes]]
        pen.animate_visibility(element, begun=ends.max() - INSTANT, finished=ends.min() + INSTANT)

    def fade(self, fill: Element, outline: Ints) -> None:
        """Make a fill show only while all the strokes of its `outline` do."""
        self._pens[outline[0]].fade(fill, self._index_in_pen[outline])


class _Pen:
    """The strokes of one draw-on, which it names by their index among themselves."""

    def __init__(self, strokes: Strokes, playback: Playback) -> None:
        self._schedule = make_schedule(strokes, playback.settings)
        if playback.use_pen_times:
            self._schedule = _retime(self._schedule, strokes.stroke_data[PEN_TIMES])
        self.ends = self._schedule.ends
        self._fade = playback.fade or self._schedule.fade
        self._is_erasing = playback.settings.reveal == "erase"
        self.clock = Clock(playback, self._schedule.seconds)

    def dash(self, path: Element, stroke: int, length: float) -> None:
        distances = _KEYED_FRACTIONS * self._schedule.strokes.arc.length[stroke]
        times = self._schedule.time_at(np.full(len(distances), stroke), distances)
        times[[0, -1]] = self.ends[stroke]
        is_backward = times[0] > times[-1]
        times.sort()
        self._animate_dash(path, times, length, is_backward)

    def _animate_dash(self, path: Element, times: Floats, length: float, is_backward: bool) -> None:
        """What shows of the path is a single dash. At the rising `times` the pen reaches the keyed fractions."""
        moments = self.clock.find_moments_to_key(times)
        head = self.clock.head_at(moments)
        drawn = np.interp(head, times, _KEYED_FRACTIONS) * length
        erased = np.interp(head - self.clock.tail, times, _KEYED_FRACTIONS) * length
        gap = 2 * length + 1  # so long that no second dash reaches the path
        starts = length - drawn if is_backward else erased
        self._animate(path, "stroke-dasharray", moments, [f"{dash:.5g} {gap:.5g}" for dash in drawn - erased])
        self._animate(path, "stroke-dashoffset", moments, [f"{-start:.5g}" for start in starts])

    def animate_visibility(self, element: Element, begun: float, finished: float) -> None:
        """Make it show from when the head passes `begun` until the tail passes `finished`."""
        moments, is_showing, _ = self._find_phases(begun, finished)
        self._switch(element, "visibility", moments, np.where(is_showing, "visible", "hidden"))

    def animate_mask(self, element: Element, begun: float, finished: float) -> None:
        """Make its mask apply only while a part of what lies between these times shows."""
        moments, is_showing, is_whole = self._find_phases(begun, finished)
        self._switch(element, "mask", moments, np.where(is_showing & ~is_whole, element.attrib["mask"], "none"))

    def _find_phases(self, begun: float, finished: float) -> tuple[Floats, Bools, Bools]:
        """Return moments, and whether from each on there shows any, and all, of what lies between two times."""
        moments = np.union1d(self.clock.find_passings(np.array([begun, finished])), [INSTANT])
        # Each value holds until the next, so it is judged midway.
        # The very first moment is judged alone, so that a paused animation shows a blank page.
        midway = (moments[1:-1] + moments[2:]) / 2
        head = self.clock.head_at(np.concatenate([[0], midway, [1]]))
        tail = head - self.clock.tail
        is_showing = (head > begun) & ((tail - finished).round(DIGITS) < 0)
        is_whole = ((head - finished).round(DIGITS) >= 0) & ((tail - begun).round(DIGITS) <= 0)
        return moments, is_showing, is_whole

    def _switch(self, element: Element, attribute: str, moments: Floats, values: Array) -> None:
        changes = np.append(True, values[1:] != values[:-1])
        self._animate(element, attribute, moments[changes], values[changes].tolist(), mode="discrete")

    def fade(self, fill: Element, outline: Ints) -> None:
        begun = self.ends[outline].min()
        finished = self.ends[outline].max()
        fade = self._fade
        # Given pen times may leave less room than our own do, and the fill must be whole at one end of the animation.
        if self._is_erasing:
            begun = max(begun, fade)
        else:
            finished = min(finished, 1 - fade)
        moments = self.clock.find_moments_to_key(np.array([begun - fade, begun, finished, finished + fade]))
        head = self.clock.head_at(moments)
        fade_in = np.clip((head - finished) / fade, 0, 1)
        fade_out = np.clip((begun - head + self.clock.tail) / fade, 0, 1)
        self._animate(fill, "opacity", moments, [f"{opacity:.3f}" for opacity in fade_in * fade_out])

    def _animate(
        self, element: Element, attribute: str, moments: Floats, values: list[str], mode: str = "linear"
    ) -> None:
        add_animation(element, attribute, self.clock.seconds, moments, values, mode)


def add_animation(
    element: Element,
    attribute: str,
    seconds: float,
    moments: Floats,
    values: list[str],
    mode: str = "linear",
    tag: str = "animate",
) -> Element:
    """Give an attribute one of the `values` at each of the `moments` (n,). It keeps the last."""
    return xml.add(
        element,
        tag,
        dur=f"{seconds:.3f}s",
        fill="freeze",
        attributeName=attribute,
        keyTimes=";".join(f"{moment:.{DIGITS}f}" for moment in moments),
        values=";".join(values),
        calcMode=mode,
    )


def _retime(schedule: Schedule, ends: Floats) -> Schedule:
    """Give the strokes other times at their `ends` (strokes, 2), and keep the pen's changes of speed between them."""
    lines = schedule.strokes
    first, last = lines.runs.repeat(schedule.ends).T
    new_first, new_last = lines.runs.repeat(ends).T
    fraction = np.divide(lines.time - first, last - first, out=np.zeros(len(first)), where=last != first)
    time = new_first + fraction * (new_last - new_first)
    return replace(schedule, strokes=lines.with_values(time=time))
