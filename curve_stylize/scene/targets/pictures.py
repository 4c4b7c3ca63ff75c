"""All that an object shows, frame by frame, while a job on it is planned."""

from collections.abc import Iterator

import numpy as np
from bpy.types import Object

from ...arrays import Ints
from ...drawing.fills.outlines import Outlines
from ...errors import StylizeError
from ...strokes import Strokes
from ..data.drawings import Drawing, frames_of, is_hidden, keys_at
from ..data.neighbours import Box, gather
from ..data.objects import grease_pencil_of
from ..originals.archive import Archive
from ..schema import ID
from .cels import Cel


class Picture:
    """Each drawing is read once, when it is first asked for."""

    def __init__(self, obj: Object, archive: Archive) -> None:
        self.obj = obj
        self.archive = archive
        self.frames: dict[str, Ints] = {
            layer.name: frames_of(layer) for layer in grease_pencil_of(obj).layers if not is_hidden(layer)
        }
        """For each visible layer, from the bottom up: the frames that have keys"""
        self._cels: dict[int, Cel | None] = {}

    def cel_of(self, drawing: Drawing) -> Cel | None:
        """None if it is empty."""
        address = drawing.data.as_pointer()
        if address not in self._cels:
            table = drawing.read()
            self._cels[address] = Cel(drawing, table, self.archive) if len(table) else None
        return self._cels[address]

    def put(self, cel: Cel) -> None:
        """In place of what its drawing holds."""
        self._cels[cel.drawing.data.as_pointer()] = cel

    def cel_at(self, layer: str, frame: int) -> Cel | None:
        drawing = next(keys_at(self.obj, grease_pencil_of(self.obj).layers[layer], [frame]), None)
        return self._read_cel(drawing) if drawing else None

    def _read_cel(self, drawing: Drawing) -> Cel | None:
        try:
            return self.cel_of(drawing)
        except StylizeError:  # a drawing that couldn't be written back is no reason to refuse a job on another
            return None

    def cels_at(self, frame: int) -> list[Cel]:
        return [cel for layer in self.frames if (cel := self.cel_at(layer, frame))]

    def hidden_cels_at(self, frame: int) -> list[Cel]:
        """Those with results. Fills go on following these, or hiding the lines would undo the colouring."""
        hidden = [layer for layer in grease_pencil_of(self.obj).layers if layer.name not in self.frames]
        styled = [key for layer in hidden for key in keys_at(self.obj, layer, [frame]) if ID in key.data.attributes]
        return [cel for key in styled if (cel := self._read_cel(key))]

    def cels_during(self, layer: str, frame: int) -> Iterator[tuple[str, int, Cel]]:
        """Those of all layers, with their layers and frames, that show at some time while this key does."""
        own = self.frames[layer]
        stop = own[own > frame].min(initial=np.iinfo(own.dtype).max)
        for name, frames in self.frames.items():
            first = max(int(np.searchsorted(frames, frame, "right")) - 1, 0)
            for key in frames[first : np.searchsorted(frames, stop)].tolist():
                if cel := self.cel_at(name, key):
                    yield name, key, cel

    def shown_at(self, frame: int) -> Strokes | None:
        return gather(part for cel in self.cels_at(frame) for part in cel.shown())

    def outlines_at(self, frame: int, box: Box) -> Outlines | None:
        found = [outlines for cel in self.cels_at(frame) for outlines in cel.outlines(box)]
        for cel in self.hidden_cels_at(frame):
            found += filter(None, [cel.earlier_outlines(box, cel.provenance.is_result & ~cel.is_accent)])
        return Outlines.join(found) if found else None

    def members_at(self, frame: int, box: Box, size: float) -> Outlines | None:
        found = [members for cel in self.cels_at(frame) for members in cel.members(box, size)]
        return Outlines.join(found) if found else None


class PlannedPicture(Picture):
    """Of keys that don't exist yet, as in a bake."""

    def __init__(self, obj: Object, archive: Archive, layers: dict[str, dict[int, Cel | None]]) -> None:
        super().__init__(obj, archive)
        hidden = {layer.name for layer in grease_pencil_of(obj).layers} - self.frames.keys()
        self.frames = {name: np.array(sorted(cels), int) for name, cels in layers.items() if name not in hidden}
        self._layers = layers

    def cel_at(self, layer: str, frame: int) -> Cel | None:
        earlier = self.frames[layer][self.frames[layer] <= frame]
        return self._layers[layer][int(earlier[-1])] if len(earlier) else None
