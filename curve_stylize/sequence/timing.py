"""On which frames each step of a sequence plays. A *step* draws one piece, or erases it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..settings.declaration import Settings, setting

# In seconds, and chosen by eye.
ENTRY = 0.5  # for the pen to come into the picture, or to go out of it
USUAL_HOLD = 0.75  # between two steps, in which the pen and the camera travel
HOLD_BEFORE_ERASING = 1.5  # so that a piece can be taken in before it goes
PULL_BACK = 1.25  # for the camera to show the whole board after the last step
_FINAL_HOLD = 2.0  # in which nothing moves
_QUICKEST = 0.75  # a lone stroke that is drawn faster only flashes up
_UNHURRIED = 2.5  # a hand's time is kept up to this, and grows as its cube root from there
QUICKEST_ERASING = 1.0  # a piece that goes faster seems to have been cut away
_SLOWEST_ERASING = 2.0

_ERASING_SHARE = 0.5  # of the time that the piece takes to draw
_MOST_HASTE_FOR_CAMERA = 2.0  # times their pace, up to which steps are hurried rather than the camera between them
HOLD_WITHIN_A_DRAWING = 2  # frames between the curves of one logo or SVG file, in which the pen hops
_MOST_HASTE = 4.0  # times its pace, at which a step is still read as drawing; only then do set durations give way
_HASTE_STEPS = 301  # paces that are tried, so that a run of some seconds ends within a frame or two of its cue
_MOST_FRAMES = 10**6


@dataclass(frozen=True, eq=False, kw_only=True)
class StepTiming(Settings):
    duration: int = setting(
        0,
        "Duration",
        "How many frames this step takes. At 0, a larger drawing takes longer",
        limits=(0, _MOST_FRAMES),
        soft_max=500,
    )
    hold: int = setting(
        0, "Hold", "How many frames pass after this step before the next begins", limits=(0, _MOST_FRAMES), soft_max=250
    )
    delay: int = setting(
        0,
        "Delay",
        "How many frames this step waits after its marker, or after the step before it",
        limits=(-_MOST_FRAMES, _MOST_FRAMES),
        soft_max=250,
    )


@dataclass(frozen=True)
class Turn:
    """What one step asks of the timeline."""

    timing: StepTiming
    usual_duration: float
    """In frames, for when its timing sets none"""
    cue: int | None = None
    """The frame of its marker"""
    least_duration: float = 0.0
    """In frames, below which it is hurried only if nothing else will make room"""
    travel: float = 0.0
    """The frames that the camera needs afterwards, to reach the next step"""


def choose_seconds(natural_seconds: float, is_erasing: bool) -> float:
    """Return how long a step takes by default. At a hand's pace, a detailed drawing would stall the story."""
    if is_erasing:
        drawing_seconds = choose_seconds(natural_seconds, is_erasing=False)
        return float(np.clip(_ERASING_SHARE * drawing_seconds, QUICKEST_ERASING, _SLOWEST_ERASING))
    if natural_seconds <= _UNHURRIED:
        return max(natural_seconds, _QUICKEST)
    return _UNHURRIED * float(np.cbrt(natural_seconds / _UNHURRIED))


def order_by_cues(cues: Sequence[int | None]) -> list[int]:
    """Return the steps' indices in the order of their markers. A step with none stays behind the one before it."""
    latest = -np.inf
    keys = []
    for cue in cues:
        latest = latest if cue is None else cue
        keys.append(latest)
    return sorted(range(len(cues)), key=keys.__getitem__)


def lay_out(turns: Sequence[Turn], first_frame: int) -> Ints:
    """Return (steps, 2): the frames on which each begins and ends. Those that would overrun a cue are hurried."""
    cued = [index for index, turn in enumerate(turns) if turn.cue is not None]
    spans: list[Ints] = []
    for first, stop in pairwise(sorted({0, *cued, len(turns)})):
        begin = _find_start(turns[first], first_frame)
        if spans:
            begin = max(begin, spans[-1][-1, 1])
        room = _find_start(turns[stop], first_frame) - begin if stop < len(turns) else np.inf
        spans.append(begin + _fit_run(turns[first:stop], room))
    return np.concatenate(spans) if spans else np.zeros((0, 2), int)


def _find_start(turn: Turn, first_frame: int) -> int:
    return (first_frame if turn.cue is None else turn.cue) + turn.timing.delay


def _fit_run(turns: Sequence[Turn], room: float) -> Ints:
    """Return (steps, 2), counted from 0, for steps that follow each other and have `room` frames between them."""
    lengths = _hurry(turns, room)
    whole = np.diff(np.round(np.cumsum(lengths)), prepend=0).astype(int).reshape(-1, 2)
    whole[:, 0] = np.maximum(whole[:, 0], 1)  # two keys can't share a frame
    starts = np.cumsum(whole.sum(axis=1)) - whole.sum(axis=1)
    return np.column_stack([starts, starts + whole[:, 0]])


def _hurry(turns: Sequence[Turn], room: float) -> Floats:
    """Return (steps, 2): their durations and the gaps after them, shortened to fit the `room`.

    Gaps give way most, unless the camera needs them. Erasures, and durations that the artist has set, give way last.
    """
    durations = np.array([turn.timing.duration or turn.usual_duration for turn in turns], float)
    least_durations = np.array([turn.timing.duration or turn.least_duration for turn in turns], float)
    delays = [*(turn.timing.delay for turn in turns[1:]), 0]
    gaps = np.array([max(turn.timing.hold + delay, 0) for turn, delay in zip(turns, delays, strict=True)], float)
    travels = np.minimum(gaps, [turn.travel for turn in turns])
    for share in np.linspace(1, 1 / _MOST_HASTE, _HASTE_STEPS):
        least_gaps = travels * min(share * _MOST_HASTE_FOR_CAMERA, 1) ** 2
        hurried = np.maximum(share * durations, least_durations), np.maximum(share**2 * gaps, least_gaps)
        lengths = np.column_stack(hurried)
        if lengths.sum() <= room:
            return lengths
    return lengths * max(room, 0) / lengths.sum()


def find_last_frame(last_end: int, last_hold: int, fps: float) -> int:
    """Return where the scene should end, so that the finished board is seen at rest."""
    return last_end + max(last_hold, round((PULL_BACK + _FINAL_HOLD) * fps))
