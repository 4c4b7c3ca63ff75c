"""The frames on which an effect has to be worked out again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ...arrays import Ints
from ..compat import Blender
from ..data.drawings import Drawing


@dataclass(frozen=True)
class Key:
    """A Grease Pencil keyframe. It names a drawing in a way that holds in a copy of its data too."""

    layer: str
    frame: int

    @classmethod
    def of(cls, drawing: Drawing) -> "Key":
        return cls(drawing.layer.name, drawing.frame)

    def drawing_in(self, obj: Object) -> Blender:
        return _layers_of(obj)[self.layer].get_frame_at(self.frame).drawing

    def find_in(self, obj: Object) -> Drawing:
        return Drawing(obj, _layers_of(obj)[self.layer], self.frame, self.drawing_in(obj))


def keyed_frames(obj: Object) -> Ints:
    """Return the frames on which any layer has a key, in order."""
    of_layers = [_read_key_frames(layer) for layer in _layers_of(obj)]
    return np.unique(np.concatenate([np.empty(0, np.int32), *of_layers]))


def _layers_of(obj: Object) -> Blender:
    grease_pencil: Blender = obj.data
    return grease_pencil.layers


def _read_key_frames(layer: Blender) -> Ints:
    frames = np.empty(len(layer.frames), np.int32)
    layer.frames.foreach_get("frame_number", frames)
    return frames


class Changes:
    """The drawings that have changed, and what follows from that. With None, everything is to be redone."""

    def __init__(self, drawings: Sequence[Drawing] | None) -> None:
        # An instanced drawing shows on other keys too, which only going through them all would find.
        self._is_everything = drawings is None or any(map(_is_instanced, drawings))
        self._frames_by_layer: dict[Blender, set[int]] = {}
        for drawing in drawings or ():
            self._frames_by_layer.setdefault(drawing.layer, set()).add(drawing.frame)

    def select_affected(self, frames: Ints) -> list[int]:
        """Return those of the frames that show a changed drawing."""
        is_affected = np.full(len(frames), self._is_everything)
        for layer, changed in self._frames_by_layer.items():
            keys = np.sort(_read_key_frames(layer))
            shown_key = keys[np.searchsorted(keys, frames, side="right") - 1]
            is_affected |= (frames >= keys[0]) & np.isin(shown_key, list(changed))
        return frames[is_affected].tolist()

    def is_due(self, drawing: Drawing, frame: int) -> bool:
        """Whether to write into a drawing on this frame. An unchanged one held from before keeps what it has."""
        if self._is_everything or drawing.frame in self._frames_by_layer.get(drawing.layer, ()):
            return True
        return drawing.frame == frame and not _is_instanced(drawing)


def _is_instanced(drawing: Drawing) -> bool:
    return bool(drawing.data.user_count > 1)
