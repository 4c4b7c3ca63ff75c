"""Joining routes by going over a limb a second time, where a writer would do that rather than lift the pen."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count

import numpy as np

from .routes import Route, reverse
from .skeleton import Skeleton

_LONGEST = 0.45  # of the whole skeleton's length: the most that is gone over again for one join
_SHARPEST = np.radians(112)  # the most that a writer turns off a stem that they have gone back over
_STRAIGHT = 0.8  # the least chord over length of what is gone back over; nobody retraces a loop
_SHARED_TURN = np.radians(115)  # in all, onto and off a limb that two flowing strokes share
_SHARED_BUILT_TURN = np.radians(50)  # the same for built strokes, which only share a shallow crossing
_SHARED_BUILT_LENGTH = 4.0  # of that crossing, in its radii
_STEM_LEAN = np.radians(22)
_BAR_SINE = np.sin(np.radians(20))
_LEG_LEAN = np.radians(40)  # of a free limb that is visited in passing, as the middle one of an m is
_LEG_COST = 2.0  # which is above that of any other join
_ARCH_RISE = np.radians(17)  # the least at which an arch leaves its stem; a written bar rises less
_ARCH_WIDTH = 0.75  # the most, as a share of its length
_ARCH_PIECES = 16
_ARCH_TURN = np.radians(62)  # the most over two of those; more is a corner

_Join = tuple[float, Route]
"""A cost from 0 to about 2, and the route that two would become."""


def join_routes(skeleton: Skeleton, routes: list[Route], is_flowing: bool) -> list[Route]:
    """The cheapest joins go first. Built writing only goes back for an arch."""
    waiting = dict(enumerate(routes))
    passing: dict[int, set[int]] = defaultdict(set)
    joins: list[tuple[float, int, int, Route]] = []

    def offer(number: int) -> None:
        """List the joins between this route and those offered before it that it meets."""
        nodes = {skeleton.nodes[way] for step in waiting[number] for way in (step, step ^ 1)}
        near = nodes | {skeleton.nodes[step ^ 1] for node in nodes for step in skeleton.exits[node]}
        for other in {other for node in near for other in passing[node]} & waiting.keys():
            for first, second in ((number, other), (other, number)):
                if found := list(_list_joins(skeleton, waiting[first], waiting[second], is_flowing)):
                    cost, joined = min(found)
                    heappush(joins, (cost, first, second, joined))
        for node in nodes:
            passing[node].add(number)

    for number in range(len(routes)):
        offer(number)
    new_numbers = count(len(routes))
    while joins:
        _, first, second, joined = heappop(joins)
        if first in waiting and second in waiting:
            del waiting[first], waiting[second]
            waiting[number := next(new_numbers)] = joined
            offer(number)
    return list(waiting.values())


def _list_joins(skeleton: Skeleton, first: Route, second: Route, is_flowing: bool) -> Iterator[_Join]:
    """The ways to write the `second` on from the `first`."""
    for branch in (second, reverse(second)):
        if skeleton.is_tip(branch[0]):
            has_bar = _is_bar(skeleton, first) or _is_straight(skeleton, branch)
            if is_flowing and skeleton.is_on_stub(branch[0]) and not has_bar:
                for stem in (first, reverse(first)):  # it only overshoots the stem, as the shoulder of a script r does
                    yield from _go_back(skeleton, stem, [branch[0] ^ 1, *branch], is_flowing)
            continue
        for stem in (first, reverse(first)):
            yield from _share_limb(skeleton, stem, branch, is_flowing)
            if is_flowing or _is_arch(skeleton, branch):
                yield from _go_back(skeleton, stem, branch, is_flowing)
        if is_flowing:
            yield from _visit_leg(skeleton, first, branch)


def _share_limb(skeleton: Skeleton, first: Route, second: Route, is_flowing: bool) -> Iterator[_Join]:
    """One route ends on a third, and the other leaves it a little further on: they are one, and cross it."""
    arrival = first[-1] ^ 1
    if skeleton.is_tip(arrival):
        return
    if is_flowing and skeleton.nodes[arrival] == skeleton.nodes[second[0]]:
        yield 0.0, first + second
    for step in skeleton.exits[skeleton.nodes[arrival]]:
        if skeleton.nodes[step ^ 1] != skeleton.nodes[second[0]] or step == arrival or step ^ 1 == second[0]:
            continue
        turn = skeleton.measure_turn(arrival, step) + skeleton.measure_turn(step ^ 1, second[0])
        if is_flowing:
            is_shared = turn < _SHARED_TURN and _is_straight(skeleton, [step])
        else:
            is_short = skeleton.lengths[step] < _SHARED_BUILT_LENGTH * skeleton.radii[step]
            is_shared = is_short and skeleton.measure_turn(arrival, second[0]) < _SHARED_BUILT_TURN
        if is_shared:
            yield _measure_share(skeleton, [step]) + turn / _SHARED_TURN / 2, [*first, step, *second]


def _go_back(skeleton: Skeleton, stem: Route, branch: Route, is_flowing: bool) -> Iterator[_Join]:
    """From the stem's end, back to where the branch leaves it."""
    for index, step in enumerate(stem):
        if skeleton.nodes[step] != skeleton.nodes[branch[0]]:
            continue
        if is_flowing and skeleton.nodes[stem[0]] == skeleton.nodes[stem[-1] ^ 1]:  # a ring can start anywhere
            yield 0.0, stem[index:] + stem[:index] + branch
            continue
        if (turn := skeleton.measure_turn(step, branch[0])) > _SHARPEST:
            continue
        back = _cut_detours(reverse(stem[index:]))
        body = [step for step in back if not skeleton.is_on_stub(step)]
        share = _measure_share(skeleton, body)
        is_allowed = is_flowing or (bool(body) and _is_upright(_measure_chord(skeleton, body), _STEM_LEAN))
        if is_allowed and share < 1 and (not body or _is_straight(skeleton, body)):
            yield share + turn / _SHARPEST, stem + back + branch


def _visit_leg(skeleton: Skeleton, route: Route, leg: Route) -> Iterator[_Join]:
    """Out along a straight, upright branch and back, and then on."""
    body = [step for step in leg if not skeleton.is_on_stub(step)]
    if len(body) != 1 or not skeleton.is_tip(leg[-1] ^ 1) or not _is_straight(skeleton, body):
        return
    chord = _measure_chord(skeleton, body)
    if _is_upright(chord, _LEG_LEAN) or _is_upright(-chord, _LEG_LEAN):
        for index, step in enumerate(route):
            if index and skeleton.nodes[step] == skeleton.nodes[leg[0]]:
                yield _LEG_COST, route[:index] + leg + _cut_detours(reverse(leg)) + route[index:]


def _cut_detours(route: Route) -> Route:
    """Without its trips there and back."""
    direct: Route = []
    for step in route:
        if direct and direct[-1] == step ^ 1:
            direct.pop()
        else:
            direct.append(step)
    return direct


def _measure_share(skeleton: Skeleton, route: Route) -> float:
    """Its length, over the most that may be gone over again."""
    return float(skeleton.lengths[route].sum() / (_LONGEST * skeleton.lengths[::2].sum()))


def _measure_chord(skeleton: Skeleton, route: Route) -> complex:
    return skeleton.centres[route[-1] ^ 1] - skeleton.centres[route[0]]


def _is_straight(skeleton: Skeleton, route: Route) -> bool:
    return bool(abs(_measure_chord(skeleton, route)) > _STRAIGHT * skeleton.lengths[route].sum())


def _is_bar(skeleton: Skeleton, route: Route) -> bool:
    """Whether it is straight and level, as that of a t is."""
    return _is_straight(skeleton, route) and bool(abs(np.sin(np.angle(_measure_chord(skeleton, route)))) < _BAR_SINE)


def _is_upright(chord: complex, lean: float) -> bool:
    """Whether it points up, within that angle."""
    return bool(abs(chord.real) < np.tan(lean) * chord.imag)


def _is_arch(skeleton: Skeleton, route: Route) -> bool:
    """Whether it rises to the right and then comes down in a curve, as in an n."""
    limb, heading = skeleton.limbs[route[0]], skeleton.headings[route[0]]
    rises = heading.real > 0 and heading.imag > np.sin(_ARCH_RISE)
    comes_down = skeleton.centres[route[-1] ^ 1].imag < limb.points[0].imag - limb.length / 3
    if not (rises and comes_down and abs(limb.chord.real) < limb.length * _ARCH_WIDTH):
        return False
    steps = np.diff(limb.sample(np.linspace(0, limb.length, _ARCH_PIECES + 1)).points)
    return bool(abs(np.angle(steps[2:] * steps[:-2].conj())).max() < _ARCH_TURN)
