"""Lines of round points, arranged so that Blender inks just their discs. Lengths are in capital heights.

Blender mitres a turn of less than 120 degrees, and draws a sharper one round. So a disc that must be round is made of
tiny steps with sharp turns between them. None goes exactly back, since Blender 4.5 draws a spike there.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats, Ints
from ..geometry.runs import Runs
from ..geometry.simplify import find_needed_points
from ..geometry.vectors import turn, unit

UNSEEN = 0.001
"""A gap or a bulge that is narrower is under a pixel, even in a letter that is as high as the screen."""
FINEST = 0.006
"""The radius of the finest pen. Blender fades a line that is under a pixel wide, which leaves a crack in the ink."""

_TINY_STEP = UNSEEN / 4
_SAME_PLACE = 2 * _TINY_STEP
_LEVEL_STEP = 10 * _TINY_STEP  # long enough that the tiny steps hardly change its direction
_VEER = 0.15  # radians
_GENTLE = np.radians(80)  # a lesser turn is made of two sharp ones, and a greater of three
_SPARSEST = 5  # one point in so many stays even on a straight stem, to keep the pen's pace and to bend along a path


class Discs(NamedTuple):
    """The points of a line of ink, all (points,)."""

    centre: Complex2D
    radius: Floats
    is_round: Bools
    """Whether the whole disc must be inked. Between points, Blender inks only a band as wide as they are"""

    @classmethod
    def join(cls, parts: list["Discs"]) -> "Discs":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def select(self, which: Array) -> "Discs":
        return Discs(self.centre[which], self.radius[which], self.is_round[which])


def suit_to_blender(discs: Discs, runs: Runs) -> tuple[Discs, Runs, Ints]:
    """Return new discs for these lines, their runs, and the old disc (new discs,) that each stands for."""
    source = np.arange(runs.total)
    for step in (_drop_repeats, _drop_needless, _level_off, _round_turns):
        discs, copies = step(discs, runs)
        runs, source = Runs(copies.offsets[runs.offsets]), copies.repeat(source)
    return discs, runs, source


# Each of the steps returns the new discs, and how many of them each old one has become.


def _drop_repeats(discs: Discs, runs: Runs) -> tuple[Discs, Runs]:
    """Make one of the discs in a row that are at one place, since a turn between them has no angle."""
    centre, radius, is_round = discs
    has_moved = np.append(True, np.abs(np.diff(centre)) > _SAME_PLACE) | (runs.index_in_run == 0)
    kept = np.flatnonzero(has_moved)
    merged = Discs(centre[kept], np.maximum.reduceat(radius, kept), np.logical_or.reduceat(is_round, kept))
    return merged, Runs.of(has_moved.astype(int))


def _drop_needless(discs: Discs, runs: Runs) -> tuple[Discs, Runs]:
    centre, radius, is_round = discs
    must_stay = is_round | (runs.index_in_run % _SPARSEST == 0)
    must_stay[runs.last] = True
    is_needed = find_needed_points(np.column_stack([centre.real, centre.imag, radius]), must_stay, UNSEEN / 4)
    return discs.select(is_needed), Runs.of(is_needed.astype(int))


def _measure_turns(centre: Complex2D) -> tuple[Complex2D, Floats]:
    """Return the direction in which the line arrives at each point, and its turn there. Ends mean nothing."""
    arriving = unit(centre - np.roll(centre, 1))
    return arriving, turn(arriving, np.roll(arriving, -1))


def _level_off(discs: Discs, runs: Runs) -> tuple[Discs, Runs]:
    """Mark as round each disc whose mitre would show. Blender swells a round disc at the narrow end of a segment, so
    put a short, level one between them.
    """
    centre, radius, is_round = discs
    _, angle = _measure_turns(centre)
    is_round = is_round | (radius > (radius + UNSEEN / 2) * np.cos(angle / 2))
    is_round[runs.first] = is_round[runs.last] = True

    # The columns are the level point before each disc, the disc itself, and the level point after it.
    neighbour = (np.arange(runs.total)[:, None] + [-1, 0, 1]).clip(
        runs.repeat(runs.first)[:, None], runs.repeat(runs.last)[:, None]
    )
    is_itself = np.broadcast_to([False, True, False], neighbour.shape)
    way = centre[neighbour] - centre[:, None]
    would_swell = is_round[:, None] & (radius[neighbour] > radius[:, None] + UNSEEN / 2)
    is_taken = is_itself | (would_swell & (np.abs(way) > 2 * _LEVEL_STEP))
    centres = centre[:, None] + _LEVEL_STEP * unit(way) * ~is_itself
    copies = Runs.of(is_taken.sum(axis=1))
    return Discs(centres[is_taken], copies.repeat(radius), (is_round[:, None] & is_itself)[is_taken]), copies


def _round_turns(discs: Discs, runs: Runs) -> tuple[Discs, Runs]:
    arriving, angle = _measure_turns(discs.centre)
    is_split = discs.is_round.copy()
    is_split[runs.first] = is_split[runs.last] = False
    is_gentle = np.abs(angle) < _GENTLE
    copies = Runs.of(1 + is_split * np.where(is_gentle, 1, 2))

    sharp_turn = np.where(is_gentle, np.pi + angle / 2, (angle + np.copysign(2 * np.pi, angle)) / 3) + _VEER
    first_step = _TINY_STEP * arriving * np.exp(1j * sharp_turn)
    second_step = first_step * np.exp(1j * sharp_turn)
    shifts = np.column_stack([np.zeros(runs.total), first_step, first_step + second_step])
    split = discs.select(copies.run_index)
    return split._replace(centre=split.centre + shifts[copies.run_index, copies.index_in_run]), copies
