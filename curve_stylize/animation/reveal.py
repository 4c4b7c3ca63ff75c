"""How a draw-on's progress, from 0 to 1, plays its schedule."""

from dataclasses import dataclass

from ..settings.groups import DrawOn

_ENDLESS = 2.0  # schedules; a tail this far behind is off the drawing whenever the head is on it
_HOLD = 1.5  # seconds for which the finished picture shows before the scene ends
_MOST_HELD = 0.2  # of a short scene


@dataclass(frozen=True)
class Reveal:
    """What shows lies between a *head*, at `rate * progress + lead`, and a *tail*. All are in schedule times."""

    rate: float
    lead: float
    tail: float
    """How far the tail is behind the head"""

    @classmethod
    def of(cls, settings: DrawOn) -> "Reveal":
        if settings.reveal == "travel":
            return cls(rate=1 + settings.tail, lead=0.0, tail=settings.tail)
        if settings.reveal == "erase":
            return cls(rate=1.0, lead=_ENDLESS, tail=_ENDLESS)
        return cls(rate=1.0, lead=0.0, tail=_ENDLESS)


def count_frames(seconds: float, settings: DrawOn, fps: float, available: int) -> int:
    """Return the length of a draw-on whose schedule takes `seconds`.

    It hurries to end within the `available` frames, with time left to see the finished picture.
    """
    if settings.duration:
        return settings.duration
    frames = seconds * Reveal.of(settings).rate * fps
    if available >= fps:  # in under a second, nothing would be seen of it
        frames = min(frames, available - min(_HOLD * fps, _MOST_HELD * available))
    return max(round(frames / settings.speed), 1)
