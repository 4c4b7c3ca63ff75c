"""A changing mesh as something that keys can play: poses of one mesh, or pieces that each show on certain frames.

A face that stays put is stored once, so a draw-on takes little more room than its finished drawing.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..geometry.runs import Runs

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # an odd number with well-spread bits, from the golden ratio
_HALF_WORD = np.uint64(32)
_COLOUR_STEPS = 255
_STEADY_FRAMES = 10  # more than the drawings in the longest loop of a Boil, which are stored only once


@dataclass(frozen=True)
class Surface:
    """A mesh on one frame."""

    positions: Floats
    """(vertices, 3)"""
    anchors: Floats
    """(vertices, 3): positions by which a face is known again on another frame"""
    faces: Runs
    vertices: Ints
    """(corners,)"""
    normals: Floats
    """(corners, 3)"""
    uvs: Floats
    """(corners, 2)"""
    is_smooth: Bools
    """(faces,)"""
    slots: Ints
    """(faces,)"""
    colours: Floats
    """(faces, 4)"""

    def select(self, faces: Ints) -> "Surface":
        """Return these faces, with only the vertices that they use."""
        runs = Runs.of(self.faces.counts[faces])
        corners = runs.repeat(self.faces.first[faces]) + runs.index_in_run
        used, vertices = np.unique(self.vertices[corners], return_inverse=True)
        return Surface(
            self.positions[used],
            self.anchors[used],
            runs,
            vertices,
            self.normals[corners],
            self.uvs[corners],
            self.is_smooth[faces],
            self.slots[faces],
            self.colours[faces],
        )

    def has_same_faces(self, other: "Surface") -> bool:
        """Return whether the two differ only in where their vertices are."""
        names = ("vertices", "slots", "colours")
        is_alike = all(np.array_equal(getattr(self, name), getattr(other, name)) for name in names)
        return is_alike and len(self.positions) == len(other.positions)

    def hash_faces(self) -> Array:
        """Return (faces,): numbers that are equal for faces of the same place and paint."""
        if not len(self.slots):
            return np.zeros(0, np.uint64)
        of_vertices = _hash_rows(self.anchors.astype(np.float32).view(np.uint32))
        paint = _hash_rows(np.column_stack([self.slots, (self.colours * _COLOUR_STEPS).round().astype(int)]))
        return np.asarray(np.add.reduceat(of_vertices[self.vertices], self.faces.first) + paint)


def _hash_rows(rows: Array) -> Array:
    """Return (n,) for whole numbers (n, columns)."""
    mixed = np.ones(len(rows), np.uint64)
    for column in rows.T:
        mixed = (mixed + column.astype(np.uint64)) * _MIXER
        mixed ^= mixed >> _HALF_WORD
    return mixed


class Piece(NamedTuple):
    surface: Surface
    shows: Bools
    """(frames,)"""


class Morph(NamedTuple):
    surface: Surface
    """As on the first frame"""
    poses: list[Floats]
    """Positions (vertices, 3), of which the first is the surface's own"""
    pose_shown: Ints
    """(frames,)"""


@dataclass
class Flipbook:
    """Takes the frames from the last to the first, so that each face is kept as it finally looks."""

    _chunks: list[tuple[Surface, Ints]] = field(default_factory=list)
    """The faces that were new on some frame, and their numbers"""
    _hashes: Array = field(default_factory=lambda: np.zeros(0, np.uint64))
    """Of all faces so far, sorted"""
    _numbers: Ints = field(default_factory=lambda: np.zeros(0, int))
    _shown: list[Array] = field(default_factory=list)
    """For each frame, a packed bit for each face number"""
    _face_counts: list[int] = field(default_factory=list)
    """After each frame"""
    _latest: Surface | None = None
    _poses: list[Floats] | None = field(default_factory=list)
    """For each frame, for as long as all have had the same faces. The faces are sorted only after that"""

    @property
    def face_count(self) -> int:
        """How many faces the result will store. A pose counts as a copy of them."""
        if self._poses and self._latest:
            return len(self._latest.slots) * len({id(pose) for pose in self._poses})
        return len(self._hashes)

    def foresee_faces(self, frame_count: int) -> int:
        """Return about how many faces that many frames will store, if the latest ones have all kept adding some."""
        growth = np.diff(self._face_counts[-_STEADY_FRAMES - 1 :])
        rate = growth.min() if len(growth) == _STEADY_FRAMES else 0
        return int(self.face_count + rate * (frame_count - len(self._face_counts)))

    def add_earlier(self, surface: Surface) -> None:
        """Take the frame before the last one that was added. One that is at rest may be the very same surface."""
        if surface is not self._latest:
            self._add_changed(surface)
        elif self._poses:
            self._poses.append(self._poses[-1])
        else:
            self._shown.append(self._shown[-1])
        self._face_counts.append(self.face_count)

    def _add_changed(self, surface: Surface) -> None:
        latest = self._latest
        is_alike = latest is None or surface.has_same_faces(latest)
        if self._poses is not None and is_alike:
            known = (pose for pose in self._poses if _are_equal(pose, surface.positions))
            self._poses.append(next(known, surface.positions))
            self._latest = surface
            return
        if latest and self._poses:
            self._sort_poses(latest, self._poses)
        self._sort_faces(surface)
        self._latest = surface

    def _sort_poses(self, surface: Surface, poses: list[Floats]) -> None:
        """Catch up with the frames so far, now that they can't be played as poses. `surface` is the earliest."""
        shown: dict[int, Array] = {}
        for pose in poses:
            if id(pose) in shown:
                self._shown.append(shown[id(pose)])
                continue
            is_own = _are_equal(pose, surface.positions)
            anchors = pose + (surface.anchors - surface.positions)
            self._sort_faces(surface if is_own else replace(surface, positions=pose, anchors=anchors))
            shown[id(pose)] = self._shown[-1]
        self._poses = None

    def _sort_faces(self, surface: Surface) -> None:
        """Keep the faces that are new, and note all that show."""
        hashes, of_face = np.unique(surface.hash_faces(), return_inverse=True)
        place = np.searchsorted(self._hashes, hashes)
        is_new = np.append(self._hashes, np.uint64(0))[place] != hashes
        numbers = np.append(self._numbers, 0)[place]
        numbers[is_new] = len(self._hashes) + np.arange(is_new.sum())
        self._hashes = np.insert(self._hashes, place[is_new], hashes[is_new])
        self._numbers = np.insert(self._numbers, place[is_new], numbers[is_new])
        if len(new_faces := np.flatnonzero(is_new[of_face])):
            self._chunks.append((surface.select(new_faces), numbers[of_face[new_faces]]))
        shows = np.zeros(len(self._hashes), bool)
        shows[numbers] = True
        self._shown.append(np.packbits(shows))

    def as_morph(self) -> Morph | None:
        """Return None unless every frame had the same faces."""
        if not (self._poses and self._latest):
            return None
        poses = {id(pose): pose for pose in reversed(self._poses)}
        shown = np.array([list(poses).index(id(pose)) for pose in reversed(self._poses)])
        return Morph(self._latest, list(poses.values()), shown)

    def list_pieces(self) -> list[Piece]:
        """Return the faces in groups that show on the same frames. This is for when there is no morph."""
        count = len(self._hashes)
        history = np.zeros(count, np.uint64)
        for bits in self._shown:
            history = _hash_rows(np.column_stack([history, np.unpackbits(bits, count=count)]))
        pieces = []
        for surface, numbers in self._chunks:
            _, examples, group = np.unique(history[numbers], return_index=True, return_inverse=True)
            groups = Runs.of(np.bincount(group)).split(np.argsort(group, kind="stable"))
            for number, faces in zip(numbers[examples].tolist(), groups, strict=True):
                shows = np.array([_read_bit(bits, number) for bits in reversed(self._shown)])
                pieces.append(Piece(surface.select(faces), shows))
        return sorted(pieces, key=lambda piece: int(piece.shows.argmax()))


def _are_equal(one: Floats, other: Floats) -> bool:
    """Return whether two arrays of positions (n, 3) are the same. A glance at a few rules most out."""
    glance = slice(None, None, len(one) // 64 + 1)
    return np.array_equal(one[glance], other[glance]) and np.array_equal(one, other)


def _read_bit(bits: Array, number: int) -> bool:
    byte, bit = divmod(number, 8)
    return byte < len(bits) and bool(bits[byte] >> (7 - bit) & 1)
