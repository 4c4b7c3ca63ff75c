"""Which limbs of a skeleton make one stroke. A *route* is a list of the skeleton's steps."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from .lines import Line
from .skeleton import Skeleton

Route = list[int]

_THROUGH = np.radians(58)  # the most that a stroke turns as it runs through a junction
_UNLIKE = 0.25  # radians of turning that count as much as a change of width by a factor e
_LONGEST_RETRACE = 0.45  # of the whole skeleton's length
_RETRACE_TURN = np.radians(100)  # the most that a writer turns off a stem that they have gone back over
_RETRACED_STRAIGHT = 0.8  # the least chord over length of what is gone back over; nobody retraces a loop
_ARCH_RISE = np.radians(8)  # the least at which an arch leaves its stem
_ARCH_WIDTH = 0.75  # the most, as a share of its length
_ARCH_PIECES = 16
_ARCH_TURN = np.radians(62)  # the most, over two of those
_SHOULDER_SLOPE = np.radians(35)
_STEM_LEAN = np.radians(22)


def plan_routes(skeleton: Skeleton, is_flowing: bool) -> list[Route]:
    """Every limb is on some route. Flowing writing goes back over a limb where other writing lifts the pen."""
    stubs = skeleton.stubs
    routes = _follow(skeleton, _pair_exits(skeleton, stubs, is_flowing))
    routes = _take_stubs(skeleton, routes, stubs)
    return _retrace(skeleton, routes, is_flowing)


def reverse(route: Route) -> Route:
    return [step ^ 1 for step in reversed(route)]


def _pair_exits(skeleton: Skeleton, stubs: set[int], is_flowing: bool) -> dict[int, int]:
    """For each exit of a junction, the one that carries it on. The straightest pairs go first."""
    mates: dict[int, int] = {}
    for exits in skeleton.exits.values():
        long_exits = [step for step in exits if step not in stubs]
        pairs = sorted((_measure_mismatch(skeleton, *pair), *pair) for pair in combinations(exits, 2))
        for mismatch, first, second in pairs:
            if first in mates or second in mates or (first in stubs and second in stubs and len(long_exits) == 1):
                continue
            if mismatch < _THROUGH or len(exits) == 2:
                mates[first], mates[second] = second, first
        # Two strokes that end together make a corner, even if one of them overshoots it.
        loose = [step for step in long_exits if step not in mates or mates[step] in stubs]
        if len(loose) == 2 and (is_flowing or _is_turned(skeleton, loose, mates, len(long_exits))):
            for step in loose:
                mates.pop(mates.get(step, -1), None)
            mates[loose[0]], mates[loose[1]] = loose[1], loose[0]
    return mates


def _is_turned(skeleton: Skeleton, pair: list[int], mates: dict[int, int], long_exits: int) -> bool:
    """Whether built writing turns the corner between two exits. It always does a shoulder: right, and then down."""
    bar, stem = sorted((skeleton.headings[step] for step in pair), key=lambda heading: -heading.imag)
    is_shoulder = bar.real < -np.cos(_SHOULDER_SLOPE) and stem.imag < -np.sin(_SHOULDER_SLOPE)
    return is_shoulder or (long_exits == 2 and not any(step in mates for step in pair))


def _measure_mismatch(skeleton: Skeleton, first: int, second: int) -> float:
    widths = skeleton.limbs[first].radius[0] / skeleton.limbs[second].radius[0]
    return skeleton.measure_turn(first, second) + _UNLIKE * abs(float(np.log(widths)))


def _follow(skeleton: Skeleton, mates: dict[int, int]) -> list[Route]:
    routes = []
    used = set()
    for first in sorted(range(len(skeleton.limbs)), key=lambda step: step in mates):
        route = []
        step: int | None = first
        while step is not None and step // 2 not in used:
            used.add(step // 2)
            route.append(step)
            step = mates.get(step ^ 1)
        if route:
            routes.append(route)
    return routes


def _take_stubs(skeleton: Skeleton, routes: list[Route], stubs: set[int]) -> list[Route]:
    """Make each lone stub a part of a stroke at its junction: there and back, or only there at the stroke's end."""
    lone = [route for route in routes if len(route) == 1 and {route[0], route[0] ^ 1} & stubs]
    routes = [route for route in routes if route not in lone]
    for (step,) in lone:
        stub = step if step in stubs else step ^ 1
        places = [
            (index > 0, number, index, way)
            for number, route in enumerate(routes)
            for way in (route, reverse(route))
            for index, onward in enumerate(way)
            if skeleton.nodes[onward] == skeleton.nodes[stub]
        ]
        if not places:
            routes.append([stub])
            continue
        _, number, index, way = min(places)
        routes[number] = [*way[:index], stub, stub ^ 1, *way[index:]] if index else [stub ^ 1, *way]
    return routes


def _retrace(skeleton: Skeleton, routes: list[Route], is_flowing: bool) -> list[Route]:
    """Join routes, cheapest first, by going back along one to where the other sets out."""
    lengths = [skeleton.measure_length(step) for step in range(len(skeleton.limbs))]
    while joins := list(_list_joins(skeleton, routes, lengths, is_flowing)):
        _, first, second, joined = min(joins)
        routes = [route for number, route in enumerate(routes) if number not in (first, second)] + [joined]
    return routes


def _list_joins(
    skeleton: Skeleton, routes: list[Route], lengths: list[float], is_flowing: bool
) -> Iterator[tuple[float, int, int, Route]]:
    """Yield the cost, the numbers of the two routes, and the route that they would become."""
    ways = [(number, way) for number, route in enumerate(routes) for way in (route, reverse(route))]
    whole = sum(lengths) / 2
    for second, branch in ways:
        node = skeleton.nodes[branch[0]]
        if skeleton.is_tip(branch[0]) or not (is_flowing or _is_arch(skeleton, branch)):
            continue
        for first, stem in ways:
            if first == second:
                continue
            if is_flowing and skeleton.nodes[stem[-1] ^ 1] == node:
                yield 0.0, first, second, stem + branch
            for index, step in enumerate(stem):
                if skeleton.nodes[step] != node:
                    continue
                if is_flowing and skeleton.nodes[stem[0]] == skeleton.nodes[stem[-1] ^ 1]:
                    yield 0.0, first, second, stem[index:] + stem[:index] + branch
                    continue
                back = reverse(stem[index:])
                if not _can_go_back(skeleton, back, is_flowing):
                    continue
                share = sum(lengths[step] for step in back if not {step, step ^ 1} & skeleton.stubs) / whole
                turn = skeleton.measure_turn(step, branch[0])
                if share < _LONGEST_RETRACE and turn < _RETRACE_TURN:
                    yield (
                        share / _LONGEST_RETRACE + turn / _RETRACE_TURN,
                        first,
                        second,
                        stem + _cut_detours(back) + branch,
                    )


def _cut_detours(route: Route) -> Route:
    """Without its trips there and back."""
    direct: Route = []
    for step in route:
        if direct and direct[-1] == step ^ 1:
            direct.pop()
        else:
            direct.append(step)
    return direct


def _can_go_back(skeleton: Skeleton, back: Route, is_flowing: bool) -> bool:
    """Whether it is straight enough, apart from its serifs. Built writing only goes back up a stem."""
    steps = [step for step in back if not {step, step ^ 1} & skeleton.stubs]
    if not steps:
        return is_flowing
    chord = skeleton.centres[steps[-1] ^ 1] - skeleton.centres[steps[0]]
    is_straight = abs(chord) > _RETRACED_STRAIGHT * sum(skeleton.measure_length(step) for step in steps)
    return is_straight and (is_flowing or abs(chord.real) < np.tan(_STEM_LEAN) * chord.imag)


def _is_arch(skeleton: Skeleton, route: Route) -> bool:
    """Whether it rises to the right and then comes down in a curve, as in an n."""
    limb, heading = skeleton.limbs[route[0]], skeleton.headings[route[0]]
    comes_down = skeleton.centres[route[-1] ^ 1].imag < limb.points[0].imag - limb.length / 3
    rises = heading.real > 0 and heading.imag > np.sin(_ARCH_RISE)
    return rises and comes_down and abs(limb.chord.real) < limb.length * _ARCH_WIDTH and not _has_corner(limb)


def _has_corner(limb: Line) -> bool:
    """Whether most of its turning is in one place."""
    steps = np.diff(limb.sample(np.linspace(0, limb.length, _ARCH_PIECES + 1)).points)
    return bool(abs(np.angle(steps[2:] * steps[:-2].conj())).max() > _ARCH_TURN)
