"""Which limbs of a skeleton make one stroke. A *route* is a list of the skeleton's steps."""

from itertools import combinations, takewhile

import numpy as np

from .skeleton import Skeleton

Route = list[int]

_THROUGH = np.radians(58)  # the most that a stroke turns as it runs through a junction
_UNLIKE = 0.25  # radians of turning that count as much as a change of width by a factor e
_HAIRLINE = 0.55  # of a stroke's width: what joins it and is thinner leaves no doubt about the way on
_MAIN_TURN = np.radians(45)  # so the stroke may turn this much more there
_SPRING = np.radians([18, 60])  # the headings at which an arch leaves its stem
_SHOULDER_SLOPE = np.radians(35)  # the most that the bar of a shoulder slopes, and the least that its stem does


def plan_routes(skeleton: Skeleton, is_flowing: bool) -> list[Route]:
    """Every limb is on some route. Routes run through junctions, and take their serifs with them."""
    stubs = skeleton.stubs
    routes = _follow(skeleton, _pair_exits(skeleton, stubs, is_flowing))
    return _take_stubs(skeleton, routes, stubs)


def reverse(route: Route) -> Route:
    return [step ^ 1 for step in reversed(route)]


def measure_serif(skeleton: Skeleton, route: Route) -> float:
    """How far the route goes on stubs before it is clear of them, or 0."""
    steps = list(takewhile(skeleton.is_on_stub, route))
    return float(skeleton.lengths[steps].sum() + skeleton.radii[steps[-1] ^ 1]) if len(steps) > 1 else 0.0


def _pair_exits(skeleton: Skeleton, stubs: set[int], is_flowing: bool) -> dict[int, int]:
    """For each exit of a junction, the one that carries it on. The straightest pairs go first."""
    mates: dict[int, int] = {}
    for exits in skeleton.exits.values():
        long_exits = [step for step in exits if step not in stubs]
        pairs = sorted((_measure_mismatch(skeleton, *pair), *pair) for pair in combinations(exits, 2))
        for mismatch, first, second in pairs:
            is_serif = {first, second} <= stubs and len(exits) == 3 and len(long_exits) == 1
            if first in mates or second in mates or is_serif:
                continue
            if not is_flowing and len(long_exits) > 1 and _is_spring(skeleton, first, second):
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


def _is_spring(skeleton: Skeleton, first: int, second: int) -> bool:
    """Whether one is a serif and the other an arch that springs from the stem across from it, as in an n."""
    stub, arch = (first, second) if first in skeleton.stubs else (second, first)
    return stub in skeleton.stubs and _SPRING[0] < np.angle(skeleton.headings[arch]) < _SPRING[1]


def _is_turned(skeleton: Skeleton, pair: list[int], mates: dict[int, int], long_exits: int) -> bool:
    """Whether built writing turns the corner between two exits. It always does a shoulder: right, and then down."""
    bar, stem = sorted((skeleton.headings[step] for step in pair), key=lambda heading: -heading.imag)
    is_shoulder = bar.real < -np.cos(_SHOULDER_SLOPE) and stem.imag < -np.sin(_SHOULDER_SLOPE)
    return is_shoulder or (long_exits == 2 and not any(step in mates for step in pair))


def _measure_mismatch(skeleton: Skeleton, first: int, second: int) -> float:
    """In radians: how unlike one stroke two exits are."""
    if {first, second} <= skeleton.stubs:  # too short to have headings, so their tips tell
        one, other = (skeleton.centres[step ^ 1] - skeleton.centres[step] for step in (first, second))
        return float(abs(np.angle(-one * np.conj(other))))
    widths = skeleton.limbs[first].radius[0] / skeleton.limbs[second].radius[0]
    mismatch = skeleton.measure_turn(first, second) + _UNLIKE * abs(float(np.log(widths)))
    others = [step for step in skeleton.exits[skeleton.nodes[first]] if step not in (first, second)]
    thinner = min(skeleton.limbs[step].radius[0] for step in (first, second))
    is_main = all(skeleton.limbs[step].radius[0] < _HAIRLINE * thinner for step in others)
    return mismatch - _MAIN_TURN * is_main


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
    lone = [route for route in routes if len(route) == 1 and skeleton.is_on_stub(route[0])]
    routes = [route for route in routes if route not in lone]
    for (step,) in lone:
        stub = step if step in stubs else step ^ 1
        places = [
            (_is_spring(skeleton, stub, onward), index > 0, number, index, way)
            for number, route in enumerate(routes)
            for way in (route, reverse(route))
            for index, onward in enumerate(way)
            if skeleton.nodes[onward] == skeleton.nodes[stub]
        ]
        if not places:
            routes.append([stub])
            continue
        *_, number, index, way = min(places)
        routes[number] = [*way[:index], stub, stub ^ 1, *way[index:]] if index else [stub ^ 1, *way]
    return routes
