"""Where a rig's handles and numbers lie in a view, and which handle is under the pointer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...calligraphy.ellipses import LONG, SHORT
from ...geometry.vectors import TINY, unit
from ...geometry.views import View
from .reading import Handles

# In pixels at an interface scale of 1, chosen by eye.
_REACH = 9.0  # how far the pointer may be from a centre or a tip
_RIM_REACH = 4.0  # less for a rim, which leaves room to begin a box selection between ellipses
_HEAD_START = 2.0  # by which the edited stroke wins where strokes meet
_SAME_SPOT = 3.0  # centres that are nearer than this can't be told apart
_NEAREST_TIP = 20.0  # the tips of a small ellipse stand this far out, so that its centre can still be picked
_SMALLEST_RIM = 7.0  # a shorter semi-axis would be lost behind the centre's dot
_NUMBER_DISTANCE = 16.0  # from a centre to the middle of its number
_NUMBER_ROOM = 16.0  # between the middles of two numbers
_CROWDED = 42.0  # a stroke whose usual leg is shorter would be hidden by all its numbers
_DOT_ROOM = 11.0  # between the middle of a number and any dot

_EDGE_ON = 0.1  # an ellipse is seen edge on if a circle in its plane looks narrower than this
_RIM = np.exp(2j * np.pi * np.arange(48) / 48)
_NUMBER_TURNS = np.exp(
    1j * np.radians([0, 50, -50, 100, -100])
)  # where a number is tried, from the outside of its bend
_MOST_NUMBERS = 200  # more would fill the view, and placing them takes quadratic time


@dataclass(frozen=True)
class Grip:
    """A part of one key-point's handle."""

    index: int
    part: Literal["centre", "tip", "rim"]
    axis: int = LONG
    """The semi-axis that a tip or a stretch of rim belongs to"""


@dataclass(frozen=True)
class Layout:
    """A rig's handles in the pixels of one view. What isn't shown is not a number."""

    handles: Handles
    world_view: View
    ui_scale: float = 1.0

    @cached_property
    def view(self) -> View:
        """The view of the rig's own space."""
        return self.world_view.after(self.handles.to_world)

    @cached_property
    def centres(self) -> Complex2D:
        """(key-points,)"""
        return np.where(self.handles.is_shown, self.view.to_pixels(self.handles.centres), np.nan)

    @cached_property
    def _arms(self) -> Complex2D:
        """(key-points, 2 axes, 2 ends): from each centre to the ends of its axes."""
        ends = self.handles.centres[:, None, None] + self.handles.semi_axes[:, :, None] * np.array([[1], [-1]])
        return self.view.to_pixels(ends) - self.centres[:, None, None]

    @cached_property
    def is_facing(self) -> Bools:
        """(key-points,): whether enough is seen of its plane to drag in it."""
        long, short = (self._arms[:, :, 0] / np.abs(self.handles.ellipses.in_force)).T
        area = np.abs((long.conj() * short).imag)
        return area > _EDGE_ON * np.maximum(np.abs(long), np.abs(short)) ** 2

    @cached_property
    def rims(self) -> Complex2D:
        """(key-points, n): the outlines of the current rig's ellipses."""
        handles = self.handles
        radii = np.abs(self._arms).max(axis=(1, 2))
        is_drawn = handles.is_current & (radii >= _SMALLEST_RIM * self.ui_scale) & self.view.shows(self.centres, radii)
        rims = np.full((len(is_drawn), len(_RIM)), np.nan, complex)
        offsets = np.column_stack([_RIM.real, _RIM.imag]) @ handles.semi_axes[is_drawn]
        rims[is_drawn] = self.view.to_pixels(handles.centres[is_drawn, None] + offsets)
        return rims

    @cached_property
    def tips(self) -> Complex2D:
        """(key-points, 2 axes, 2 ends). Only the active key-point has them, and only while it is selected."""
        has_tips = self.handles.is_active & self.handles.is_selected & self.is_facing
        tips = np.full(self._arms.shape, np.nan, complex)
        arms = self._arms[has_tips]
        lengths = np.maximum(np.abs(arms), _NEAREST_TIP * self.ui_scale)
        tips[has_tips] = self.centres[has_tips, None, None] + unit(arms) * lengths
        return tips

    @cached_property
    def legs(self) -> Complex2D:
        """(n, 2): from each key-point of the edited stroke to the next."""
        edited = np.flatnonzero(self.handles.is_edited)
        following = self.handles.runs.shift(edited, 1, self.handles.closed)
        return self.centres[np.column_stack([edited, following])[edited != following]]

    @cached_property
    def is_crowded(self) -> bool:
        """Whether the edited stroke looks so small that its handles must be drawn sparingly."""
        lengths = np.abs(np.diff(self.legs))
        lengths = lengths[np.isfinite(lengths)]
        return bool(len(lengths) and np.median(lengths) < _CROWDED * self.ui_scale)

    def _is_numbered(self) -> Bools:
        """Return (key-points,): the edited stroke; or if that is crowded, its ends, and the active one's neighbours."""
        handles = self.handles
        if not self.is_crowded:
            return handles.is_edited
        is_numbered = np.zeros_like(handles.is_edited)
        around = handles.runs.shift(np.flatnonzero(handles.is_active)[:, None], np.arange(-1, 2), handles.closed)
        is_numbered[[*handles.runs.first, *handles.runs.last, *around.ravel()]] = True
        return is_numbered & handles.is_edited

    @cached_property
    def numbers(self) -> list[tuple[int, complex]]:
        """The number and the place of each label of the edited stroke. Those with no room are left out."""
        handles = self.handles
        centres = self.centres
        is_in_sight = self.view.shows(centres)
        labelled = np.flatnonzero(self._is_numbered() & is_in_sight)
        labelled = labelled[np.argsort(~handles.is_active[labelled], kind="stable")][:_MOST_NUMBERS]
        steps = self._outwards(labelled)[:, None] * _NUMBER_TURNS * _NUMBER_DISTANCE * self.ui_scale
        choices = centres[labelled, None] + steps
        dots = np.concatenate([centres[is_in_sight], self.tips[np.isfinite(self.tips)]])
        is_free = ~(np.abs(choices[..., None] - dots) < _DOT_ROOM * self.ui_scale).any(axis=-1)
        numbers = []
        for row, index in enumerate(labelled):
            if is_free[row].any() or handles.is_active[index]:
                place = choices[row, is_free[row].argmax()]
                numbers.append((int(handles.runs.index_in_run[index]) + 1, complex(place)))
                is_free &= np.abs(choices - place) >= _NUMBER_ROOM * self.ui_scale
        return numbers

    def _outwards(self, indices: Ints) -> Complex2D:
        """Return (n,): the directions that lead away from both neighbours of those key-points."""
        neighbours = [self.handles.runs.shift(indices, step, self.handles.closed) for step in (-1, 1)]
        legs = np.nan_to_num(self.centres[indices] - self.centres[neighbours])
        return unit((legs / np.maximum(np.abs(legs), TINY)).sum(axis=0))

    def pick(self, pointer: complex) -> tuple[float, Grip] | None:
        """Return the grip under the pointer, and a distance by which to compare it with those of other rigs."""
        handles = self.handles
        to_centres = self._distances(self.centres, pointer, _REACH) - _HEAD_START * handles.is_edited
        to_tips = self._distances(self.tips, pointer, _REACH) - _HEAD_START
        if np.isfinite(nearest := min(to_centres.min(), to_tips.min())):
            if to_tips.min() == nearest:
                index, axis, _end = np.unravel_index(to_tips.argmin(), to_tips.shape)
                return nearest, Grip(int(index), "tip", int(axis))
            is_as_near = to_centres <= nearest + _SAME_SPOT * (handles.is_active & handles.is_selected)
            index = np.argmax(is_as_near.astype(int) + (is_as_near & handles.is_active))
            return nearest, Grip(int(index), "centre")
        return self._pick_rim(pointer)

    def _pick_rim(self, pointer: complex) -> tuple[float, Grip] | None:
        """Return the nearest rim of the edited stroke that is within reach. It ranks after any centre or tip."""
        can_drag = (self.handles.is_edited & self.is_facing)[:, None] & np.isfinite(self.rims)
        starts = np.where(can_drag, self.rims, np.nan)
        sides = np.roll(starts, -1, axis=1) - starts
        along = ((pointer - starts) * sides.conj()).real / np.maximum(np.abs(sides) ** 2, TINY)
        distances = self._distances(starts + along.clip(0, 1) * sides, pointer, _RIM_REACH)
        if not np.isfinite(distances.min()):
            return None
        index, side = np.unravel_index(distances.argmin(), distances.shape)
        axis = LONG if abs(_RIM[side].real) >= abs(_RIM[side].imag) else SHORT
        return _REACH + distances.min(), Grip(int(index), "rim", axis)

    def _distances(self, places: Complex2D, pointer: complex, reach: float) -> Floats:
        """Return the distances to `places` (key-points, ...) at an interface scale of 1; infinity if out of reach."""
        distances = np.abs(places - pointer) / self.ui_scale
        distances[~self.handles.is_selectable] = np.inf
        return np.where(distances <= reach, distances, np.inf)

    def next_underneath(self, index: int) -> int:
        """Return the next key-point in the same spot as that one, or that one itself if it is alone."""
        is_there = np.isfinite(self._distances(self.centres, self.centres[index], _SAME_SPOT))
        return int((index + 1 + np.roll(is_there, -index - 1).argmax()) % len(is_there))


def pick(layouts: list[Layout], pointer: complex) -> tuple[Layout, Grip] | None:
    """Return the grip of any rig that is under the pointer. Of two that are as near, the later rig's wins."""
    hits = [(*hit, layout) for layout in reversed(layouts) if (hit := layout.pick(pointer))]
    if not hits:
        return None
    _distance, grip, layout = min(hits, key=lambda hit: hit[0])
    return layout, grip
