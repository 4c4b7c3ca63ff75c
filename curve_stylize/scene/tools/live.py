"""Live: each stroke is redrawn as the pen lifts.

No undo step is added. The brush's own step holds the stroke as drawn, so after an undo or a redo that shows such a
stroke, it is redrawn again, and comes out the same. One Ctrl+Z therefore takes back one stroke.
"""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
from bpy.types import FloatVectorAttribute, Object

from ...recipe import Recipe
from ...scale import Scale
from ..compat import Layer, blend, context
from ..data.drawings import Drawing, chosen_keys, keys_at, keys_of
from ..data.objects import grease_pencil_of, why_unwritable
from ..data.roles import LIVE, layers_with
from ..data.tables import read_column, read_table, runs_of
from ..originals.archive import Archive, Look
from ..originals.scales import stored_scale
from ..schema import ID, LOOK
from ..transaction import Transaction
from .new_strokes import Styling, plan_new_strokes
from .sketches import is_open

Signature = tuple[float, ...]
"""Tells a stroke from others: its number of points, and its ends."""
_STROKES_ACROSS = 3  # a typical stroke is taken to span a third of the view


@dataclass(frozen=True)
class _Summary:
    """Tells a drawing from others, without reading all its strokes."""

    count: int
    first: Signature = ()
    last: Signature = ()


class _KeyAddress(NamedTuple):
    """Finds a key again, which a reference to it can't be trusted to do after an undo."""

    session_uid: int
    layer_name: str
    frame: int

    @classmethod
    def of(cls, drawing: Drawing) -> "_KeyAddress":
        return cls(drawing.obj.session_uid, drawing.layer.name, drawing.frame)


def live_layer(obj: Object | None) -> Layer | None:
    """The active layer, if Live is on for it. An open sketch holds it back, since that shows strokes as drawn."""
    if obj is None or obj.type != "GREASEPENCIL" or why_unwritable(obj) or is_open(obj):
        return None
    layer = grease_pencil_of(obj).layers.active
    return layer if layer in layers_with(grease_pencil_of(obj), LIVE) else None


def _keys_under_pen(obj: Object, layer: Layer) -> list[Drawing]:
    """The current key, and with Multiframe the selected ones too."""
    multiframe = context().scene.tool_settings.use_grease_pencil_multi_frame_editing
    keys = chosen_keys(obj, layer, "SELECTED" if multiframe else "CURRENT")
    return list({key.data.as_pointer(): key for key in keys}.values())


def _signature(drawing: Drawing, index: int) -> Signature:
    offsets = drawing.data.curve_offsets
    points = cast(FloatVectorAttribute, drawing.data.attributes["position"]).data
    start = offsets[index].value
    stop = offsets[index + 1].value
    return (stop - start, *points[start].vector[:], *points[stop - 1].vector[:])


def _find_plain_strokes(drawing: Drawing) -> list[int]:
    """The indices of those that have not been stylized."""
    plain = np.ones(len(runs_of(drawing.data)), bool)
    for name in (ID, LOOK):
        if len(plain) and name in drawing.data.attributes:
            plain &= read_column(drawing.data.attributes[name]).reshape(len(plain), -1)[:, 0] == 0
    return np.flatnonzero(plain).tolist()


def _count_strokes(drawing: Drawing) -> int:
    return len(drawing.data.curve_offsets) - 1


def _summarize(drawing: Drawing, skip_first: int = 0, skip_last: int = 0) -> _Summary:
    """As it would be without that many of its first and last strokes."""
    stop = _count_strokes(drawing) - skip_last
    if stop <= skip_first:
        return _Summary(0)
    return _Summary(stop - skip_first, _signature(drawing, skip_first), _signature(drawing, stop - 1))


class Live:
    """Notices new strokes by comparing a layer's keys with how they were last seen, and redraws them later."""

    def __init__(self) -> None:
        self._layer: tuple[int, str] | None = None
        """The one that is watched: its object's session id, and its name"""
        self._summaries: dict[int, _Summary] = {}
        """How that layer's keys were last seen, by frame"""
        self._stylings: dict[Signature, Styling] = {}
        self._waiting: dict[_KeyAddress, set[Signature]] = {}
        """Strokes that are yet to be redrawn"""

    def watch(self, obj: Object | None) -> None:
        """Note how the layer's keys are now. The artist may move to any of them unseen."""
        layer = live_layer(obj)
        self._layer = (obj.session_uid, layer.name) if obj and layer else None
        self._summaries = {key.frame: _summarize(key) for key in keys_of(obj, layer)} if obj and layer else {}

    def notice(self, obj: Object, recipe: Recipe | None, view_extent: float, touched: bool) -> None:
        """Note a stroke that has been added, on top or behind, if that is all that happened. Nothing is written.

        Without a `recipe`, it stays as drawn. `touched` says that a tool was seen at work, so that a new key's only
        stroke is new too.
        """
        if (layer := live_layer(obj)) is None:
            return
        is_watched = self._layer == (obj.session_uid, layer.name)
        known = set(self._summaries.values()) if is_watched else set()
        for drawing in _keys_under_pen(obj, layer):
            index = self._find_new_stroke(drawing, known, touched)
            self._summaries[drawing.frame] = _summarize(drawing)
            if recipe and index is not None:
                self._enqueue(drawing, index, recipe, view_extent)
        if not is_watched or len(self._summaries) != len(layer.frames):
            self.watch(obj)

    def _enqueue(self, drawing: Drawing, index: int, recipe: Recipe, view_extent: float) -> None:
        signature = _signature(drawing, index)
        # The copies that Multiframe makes of a stroke share one pattern, so that it holds still.
        is_copy = any(signature in signatures for signatures in self._waiting.values())
        if not is_copy:
            look = Look(recipe, stored_scale(drawing.obj) or _view_scale(drawing, index, view_extent))
            earlier_strokes = _count_strokes(drawing) - 1
            frames = tuple(key.frame for key in _keys_under_pen(drawing.obj, drawing.layer))
            self._stylings[signature] = Styling(look, drawing.first_pattern + earlier_strokes, frames)
        self._waiting.setdefault(_KeyAddress.of(drawing), set()).add(signature)

    def _find_new_stroke(self, drawing: Drawing, known: set[_Summary], touched: bool) -> int | None:
        """The index of the first or last stroke, if the drawing is a `known` one with that stroke added."""
        now = _summarize(drawing)
        without_last = _summarize(drawing, skip_last=1)
        is_watched = self._layer is not None and bool(known)
        grew_here = is_watched and self._summaries.get(drawing.frame) == without_last
        if not now.count or (now in known and not grew_here):
            return None
        if without_last in known or (touched and now.count == 1):
            return now.count - 1
        return 0 if _summarize(drawing, skip_first=1) in known else None

    def notice_undo(self, obj: Object | None) -> None:
        """The strokes that the undo has brought back as drawn are to be redrawn again."""
        self._waiting.clear()
        if obj is not None and self._stylings and (layer := live_layer(obj)):
            for drawing in _keys_under_pen(obj, layer):
                self._waiting[_KeyAddress.of(drawing)] = set(self._stylings)
        self.watch(obj)

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    def forget(self) -> None:
        """After a Revert, strokes as drawn are meant."""
        self._stylings.clear()
        self._waiting.clear()

    def redraw_waiting(self) -> bool:
        """Returns whether there was anything to do."""
        waiting = self._waiting
        self._waiting = {}
        objects = {obj.session_uid: obj for obj in blend().objects} if waiting else {}
        transaction = Transaction()
        archive = Archive(transaction)
        changed = []
        for address, signatures in waiting.items():
            drawing = _find_key(objects.get(address.session_uid), address)
            if drawing is None:
                continue
            plain = {index: _signature(drawing, index) for index in _find_plain_strokes(drawing)}
            strokes = {index: self._stylings[own] for index, own in plain.items() if own in signatures}
            if strokes:
                plan_new_strokes(drawing, strokes, archive, transaction)
                changed.append(drawing)
        transaction.commit()
        for drawing in changed:
            if self._layer == (drawing.obj.session_uid, drawing.layer.name):
                self._summaries[drawing.frame] = _summarize(drawing)
        return bool(changed)


def _find_key(obj: Object | None, address: _KeyAddress) -> Drawing | None:
    if obj is None or (layer := grease_pencil_of(obj).layers.get(address.layer_name)) is None:
        return None
    return next(keys_at(obj, layer, [address.frame]), None)


def _view_scale(drawing: Drawing, index: int, view_extent: float) -> Scale:
    """For an object's first stroke, when there is no drawing to measure yet."""
    extent = view_extent / drawing.space.scale
    radius = float(read_table(drawing.data, index).point("radius").mean())
    return Scale(extent, extent / _STROKES_ACROSS, radius)
