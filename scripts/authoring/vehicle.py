"""What a car must do to follow a path: round the corners, and turn or shunt where it has to face the other way.

A guide's facing cue is where the car should point, as an angle from the way ahead. An example's facing channel
is 0 where it drives forward and pi where it reverses. One motif is about one turning radius.
"""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from curve_stylize.geometry.polyline import arc_lengths
from curve_stylize.style.examples import Example

from .pen import arc, chain, curve, line


def _manoeuvre(guide: np.ndarray, facing: list[tuple[float, float]], *moves: tuple[np.ndarray, bool]) -> Example:
    """`facing` holds distances along the guide and the cue there. Each move is its points, and whether it reverses."""
    points = np.concatenate([part for part, _ in moves])
    reverses = np.concatenate([np.full(len(part), np.pi * backward) for part, backward in moves])
    cue = np.interp(arc_lengths(guide), *np.transpose(facing))
    guide = gaussian_filter1d(np.pad(guide, 8, "reflect", reflect_type="odd"), 2)[8:-8]  # as the decoder sees a line
    length, travelled = arc_lengths(guide)[-1], arc_lengths(points)
    # The straight run-in and run-out keep pace with the guide, and the manoeuvre takes up the rest.
    along = np.interp(travelled, [0, 0.3, travelled[-1] - 0.3, travelled[-1]], [0, 0.3, length - 0.3, length])
    return Example(
        points=points.round(4),
        guide=guide.round(4),
        along=along.round(4),
        drawn=np.ones(len(points), bool),
        channels={"facing": reverses.round(4)},
        cues={"facing": cue.round(4)},
        stiffness=20.0,
    )


def _straight(start: complex, end: complex) -> np.ndarray:
    return line(start, end, count=round(abs(end - start) * 8) + 1)


def _corner(degrees: float, backward: bool) -> Example:
    heading, cut = np.exp(1j * np.radians(degrees)), 0.8
    guide = chain(_straight(-2, 0), _straight(0, 2 * heading))
    bend = arc(-cut, cut * heading, -np.tan(np.radians(degrees) / 4))
    path = chain(_straight(-2, -cut), bend, _straight(cut * heading, 2 * heading))
    return _manoeuvre(guide, [(0, np.pi * backward)], (path, backward))


def _u_turn() -> Example:
    """A hairpin too tight to follow: swing out, round and back."""
    away = np.exp(1j * np.radians(168))
    guide = chain(_straight(-2.5, 0), _straight(0, 2.5 * away))
    bulb = curve(
        -2,
        -1.5 - 0.06j,
        -0.9 - 0.36j,
        -0.25 - 0.4j,
        0.12 + 0.03j,
        -0.16 + 0.46j,
        -0.8 + 0.54j,
        -1.45 + 0.38j,
        2 * away,
        count=56,
    )
    return _manoeuvre(guide, [(0, 0)], (chain(_straight(-2.5, -2), bulb, _straight(2 * away, 2.5 * away)), False))


def _d_turn(backward: bool) -> Example:
    """Going on the same way but facing the other: pull off to one side, and come back in the other gear."""
    guide, before, after = _straight(-2, 2), np.pi * backward, np.pi * (not backward)
    off, back = chain(_straight(-2, -0.9), arc(-0.9, 0.9j, -0.4142)), chain(arc(0.9j, 0.9, -0.4142), _straight(0.9, 2))
    return _manoeuvre(guide, [(1.99, before), (2.01, after)], (off, backward), (back, not backward))


def _shunt(backward: bool) -> Example:
    """Back the way it came, still facing as it was: stop, and change gear."""
    away = np.exp(1j * np.radians(168))
    guide = chain(_straight(-2, 0), _straight(0, 2 * away))
    leaving = chain(curve(0, -0.3 + 0.02j, -0.6 + 0.09j, away, count=10), _straight(away, 2 * away))
    cue = [(1.99, np.pi * backward), (2.01, np.pi * (not backward))]
    return _manoeuvre(guide, cue, (_straight(-2, 0), backward), (leaving, not backward))


def _sidesteps(count: int) -> list[tuple[np.ndarray, bool]]:
    """Parallel parking: pointing along x, and edging up y in S-bends, back and forward."""
    share = np.linspace(0, 1, 17)
    sweep = 1.2 * (0.5 - share) + 0.5j * (share - np.sin(2 * np.pi * share) / (2 * np.pi))
    return [(0.5j * index + (-sweep.conj() if index % 2 else sweep), not index % 2) for index in range(count)]


def _parking() -> list[Example]:
    """Driving up and starting to edge sideways, and edging on."""
    guide = chain(_straight(-2, 0), _straight(0, 2j))
    arriving = _manoeuvre(guide, [(1.99, 0), (2.01, -np.pi / 2)], (_straight(-2, 0.6), False), *_sidesteps(4))
    edging = _manoeuvre(_straight(0, 4j), [(0, -np.pi / 2)], *_sidesteps(8))
    run_in = arriving.length - 2
    along = np.minimum(np.maximum.accumulate(arriving.points.real + 2), run_in) + arriving.points.imag
    return [arriving.changed(along=along), edging.changed(along=edging.points.imag)]


def vehicle(_: Generator) -> list[Example]:
    gears = (False, True)
    straight = [_manoeuvre(_straight(0, 3), [(0, np.pi * gear)], (_straight(0, 3), gear)) for gear in gears]
    corners = [_corner(degrees, gear) for degrees in (60, 90, 120) for gear in gears]
    one_handed = [*corners, _u_turn(), *map(_shunt, gears), *_parking()]
    return [*straight, *map(_d_turn, gears), *one_handed, *(example.mirror() for example in one_handed)]
