"""The frames on which an effect has to be worked out again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ..compat import Blender
from ..data.drawings import Drawing


@dataclass(frozen=True)
class Key:
    """Names a drawing in a way that holds in a copy of its data too."""

    layer: str
    frame: int

    @classmethod
    def of(cls, drawing: Drawing) -> "Key":
        return cls(drawing.layer.name, drawing.frame)

    def drawing_in(self, obj: Blender) -> Blender:
        return obj.data.layers[self.layer].get_frame_at(self.frame).drawing


def _numbers(layer: Blender) -> Ints:
    numbers = np.empty(len(layer.frames), np.int32)
    layer.frames.foreach_get("frame_number", numbers)
    return numbers


def all_keys(obj: Blender) -> Ints:
    """The frames on which any layer has a key, in order."""
    return np.unique(np.concatenate([np.empty(0, np.int32), *map(_numbers, obj.data.layers)]))


class Changes:
    """The drawings that have changed, and what follows from that. With None, everything is to be redone."""

    def __init__(self, drawings: Sequence[Drawing] | None) -> None:
        # An instanced drawing shows on other keys too, which only going through them all would find.
        self._everything = drawings is None or any(drawing.data.user_count > 1 for drawing in drawings)
        self._keys: dict[Blender, set[int]] = {}
        for drawing in drawings or ():
            self._keys.setdefault(drawing.layer, set()).add(drawing.frame)

    def showing(self, frames: Ints) -> list[int]:
        """Those of the frames that show a changed drawing."""
        shows = np.full(len(frames), self._everything)
        for layer, changed in self._keys.items():
            keys = np.sort(_numbers(layer))
            shown_key = keys[np.searchsorted(keys, frames, side="right") - 1]
            shows |= (frames >= keys[0]) & np.isin(shown_key, list(changed))
        return frames[shows].tolist()

    def is_due(self, drawing: Drawing, frame: int) -> bool:
        """Whether to write into a drawing on this frame. An unchanged one held from before keeps what it has."""
        if self._everything or drawing.frame in self._keys.get(drawing.layer, ()):
            return True
        return bool(drawing.frame == frame and drawing.data.user_count == 1)
