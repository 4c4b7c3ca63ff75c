"""Which limbs of a skeleton make one stroke. A *route* is a list of the skeleton's steps."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from .skeleton import Skeleton

Route = list[int]

_THROUGH = np.radians(58)  # the most that a stroke turns as it runs through a junction
_UNLIKE = 0.25  # radians of turning that count as much as a change of width by a factor e
_STUB = 2.4  # in the junction's radii: a free limb that is shorter is no stroke of its own
_SERIF_LENGTH = 6.0  # of each half, in the junction's radii
_SERIF_WIDTH = 0.55  # of the junction's
_LONGEST_RETRACE = 0.45  # of the whole skeleton's length
_RETRACE_TURN = np.radians(100)  # the most that a writer turns off a stem that they have gone back over
_BAR_SLOPE = np.radians(25)  # a limb that is so near level, and crosses another, is a bar


def plan_routes(skeleton: Skeleton, is_flowing: bool) -> list[Route]:
    """Every limb is on some route. Flowing writing goes back over a limb where other writing lifts the pen."""
    stubs = {step for step in range(len(skeleton.limbs)) if _is_stub(skeleton, step)}
    routes = _follow(skeleton, _pair_exits(skeleton, stubs, is_flowing))
    routes = _take_stubs(skeleton, routes, stubs)
    return _retrace(skeleton, routes) if is_flowing else routes


def reverse(route: Route) -> Route:
    return [step ^ 1 for step in reversed(route)]


def _is_stub(skeleton: Skeleton, step: int) -> bool:
    """Whether it leads from a junction to the tip of a serif or a spur."""
    if skeleton.is_tip(step) or not skeleton.is_tip(step ^ 1):
        return False
    radius = skeleton.radii[step]
    is_thin = skeleton.limbs[step].usual_radius < _SERIF_WIDTH * radius
    return skeleton.measure_length(step) < radius * (_SERIF_LENGTH if is_thin and _is_level(skeleton, step) else _STUB)


def _is_level(skeleton: Skeleton, step: int) -> bool:
    return bool(abs(skeleton.headings[step].imag) < np.sin(_BAR_SLOPE))


def _pair_exits(skeleton: Skeleton, stubs: set[int], is_flowing: bool) -> dict[int, int]:
    """For each exit of a junction, the one that carries it on. The straightest pairs go first."""
    mates: dict[int, int] = {}
    for exits in skeleton.exits.values():
        long_exits = [step for step in exits if step not in stubs]
        pairs = sorted((_measure_mismatch(skeleton, *pair), *pair) for pair in combinations(exits, 2))
        for mismatch, first, second in pairs:
            if first in mates or second in mates or (first in stubs and second in stubs and long_exits):
                continue
            if mismatch < _THROUGH or len(exits) == 2:
                mates[first], mates[second] = second, first
        # Two strokes that end together make a corner, even if one of them overshoots it.
        loose = [step for step in long_exits if step not in mates or mates[step] in stubs]
        if len(loose) == 2 and (len(long_exits) == 2 or is_flowing):
            for step in loose:
                mates.pop(mates.get(step, -1), None)
            mates[loose[0]], mates[loose[1]] = loose[1], loose[0]
    return mates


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


def _retrace(skeleton: Skeleton, routes: list[Route]) -> list[Route]:
    """Join routes, cheapest first, by going back along one to where the other sets out."""
    lengths = [skeleton.measure_length(step) for step in range(len(skeleton.limbs))]
    while joins := list(_list_joins(skeleton, routes, lengths)):
        _, first, second, joined = min(joins)
        routes = [route for number, route in enumerate(routes) if number not in (first, second)] + [joined]
    return routes


def _list_joins(
    skeleton: Skeleton, routes: list[Route], lengths: list[float]
) -> Iterator[tuple[float, int, int, Route]]:
    """Yield the cost, the numbers of the two routes, and the route that they would become."""
    ways = [(number, way) for number, route in enumerate(routes) for way in (route, reverse(route))]
    whole = sum(lengths) / 2
    for second, branch in ways:
        node = skeleton.nodes[branch[0]]
        if skeleton.is_tip(branch[0]):
            continue
        for first, stem in ways:
            if first == second:
                continue
            if skeleton.nodes[stem[-1] ^ 1] == node:
                yield 0.0, first, second, stem + branch
            for index, step in enumerate(stem):
                if skeleton.nodes[step] != node:
                    continue
                if skeleton.nodes[stem[0]] == skeleton.nodes[stem[-1] ^ 1]:
                    yield 0.0, first, second, stem[index:] + stem[:index] + branch
                    continue
                back = reverse(stem[index:])
                share = sum(lengths[step] for step in back) / whole
                turn = skeleton.measure_turn(step, branch[0])
                if share < _LONGEST_RETRACE and turn < _RETRACE_TURN:
                    yield share / _LONGEST_RETRACE + turn / _RETRACE_TURN, first, second, stem + back + branch
