"""Live: each stroke is redrawn as the pen lifts.

No undo step is added. The brush's own step holds the stroke as drawn, so after an undo or a redo that shows such a
stroke, it is redrawn again, and comes out the same. One Ctrl+Z therefore takes back one stroke.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...recipe import Recipe
from ...scale import Scale
from ..compat import Blender, blend, context
from ..data.drawings import Drawing, chosen_keys, keys_at, keys_of
from ..data.materials import with_materials
from ..data.objects import why_unwritable
from ..data.roles import LIVE, layers_with
from ..data.tables import POLY, AttributeTable, read_column, read_table, rewrite_last, runs_of
from ..originals import links
from ..originals.archive import Archive, Look
from ..originals.provenance import Provenance
from ..originals.recorder import redraw_originals
from ..originals.scales import store_scale, stored_scale
from ..schema import ID, LOOK
from ..targets.grease_pencil import plan_refresh, plan_write, with_patterns
from ..transaction import Transaction
from .sketches import is_open

Signature = tuple[float, ...]
"""Tells a stroke from others: its number of points, and its ends."""
_STROKES_ACROSS = 3  # a typical stroke is taken to span a third of the view


@dataclass(frozen=True)
class _Glance:
    """Tells a drawing from others."""

    count: int
    first: Signature = ()
    last: Signature = ()


@dataclass(frozen=True)
class _Drawn:
    """What a stroke gets, whenever it is redrawn."""

    look: Look
    pattern: int


def live_layer(obj: Blender | None) -> Blender | None:
    """The active layer, if Live is on for it. An open sketch holds it back, since that shows strokes as drawn."""
    if obj is None or obj.type != "GREASEPENCIL" or why_unwritable(obj) or is_open(obj):
        return None
    layer = obj.data.layers.active
    return layer if layer in layers_with(obj.data, LIVE) else None


def _under_the_pen(obj: Blender, layer: Blender) -> list[Drawing]:
    """The current key, and with Multiframe the selected ones too."""
    multiframe = context().scene.tool_settings.use_grease_pencil_multi_frame_editing
    keys = chosen_keys(obj, layer, "SELECTED" if multiframe else "CURRENT")
    return list({key.data.as_pointer(): key for key in keys}.values())


def _signature(drawing: Drawing, index: int) -> Signature:
    offsets = drawing.data.curve_offsets
    points = drawing.data.attributes["position"].data
    start = offsets[index].value
    stop = offsets[index + 1].value
    return (stop - start, *points[start].vector, *points[stop - 1].vector)


def _plain_strokes(drawing: Drawing) -> list[int]:
    plain = np.ones(len(runs_of(drawing.data)), bool)
    for name in (ID, LOOK):
        if len(plain) and name in drawing.data.attributes:
            plain &= read_column(drawing.data.attributes[name]).reshape(len(plain), -1)[:, 0] == 0
    return np.flatnonzero(plain).tolist()


def _glance(drawing: Drawing, skip_first: int = 0, skip_last: int = 0) -> _Glance:
    stop = len(drawing.data.curve_offsets) - 1 - skip_last
    if stop <= skip_first:
        return _Glance(0)
    return _Glance(stop - skip_first, _signature(drawing, skip_first), _signature(drawing, stop - 1))


class Live:
    def __init__(self) -> None:
        self._layer: tuple[int, str] | None = None
        self._glances: dict[int, _Glance] = {}
        """How that layer's keys were last seen, by frame"""
        self._drawn: dict[Signature, _Drawn] = {}
        self._waiting: dict[tuple[int, str, int], set[Signature]] = {}
        """Strokes that are yet to be redrawn, by their object's session id, their layer and their frame"""

    def watch(self, obj: Blender | None) -> None:
        """Note how the layer's keys are now. The artist may move to any of them unseen."""
        layer = live_layer(obj)
        self._layer = (obj.session_uid, layer.name) if obj and layer else None
        self._glances = {key.frame: _glance(key) for key in keys_of(obj, layer)} if layer else {}

    def notice(self, obj: Blender, recipe: Recipe | None, view_extent: float, touched: bool) -> None:
        """Note a stroke that has been added, on top or behind, if that is all that happened. Nothing is written.

        Without a `recipe`, it stays as drawn. `touched` says that a tool was seen at work, so that a new key's only
        stroke is new too.
        """
        if (layer := live_layer(obj)) is None:
            return
        is_watched = self._layer == (obj.session_uid, layer.name)
        known = set(self._glances.values()) if is_watched else set()
        for drawing in _under_the_pen(obj, layer):
            index = self._new_stroke(drawing, known, touched)
            self._glances[drawing.frame] = _glance(drawing)
            if recipe and index is not None:
                signature = _signature(drawing, index)
                place = max(index, self._glances[drawing.frame].count - 1)
                # The copies that Multiframe makes of a stroke share one pattern, so that it holds still.
                if not any(signature in signatures for signatures in self._waiting.values()):
                    look = Look(recipe, stored_scale(obj) or _view_scale(drawing, index, view_extent))
                    self._drawn[signature] = _Drawn(look, drawing.first_pattern + place)
                self._waiting.setdefault((obj.session_uid, layer.name, drawing.frame), set()).add(signature)
        if not is_watched or len(self._glances) != len(layer.frames):
            self.watch(obj)

    def _new_stroke(self, drawing: Drawing, known: set[_Glance], touched: bool) -> int | None:
        now = _glance(drawing)
        on_top = _glance(drawing, skip_last=1)
        grew_here = self._layer is not None and self._glances.get(drawing.frame) == on_top and bool(known)
        if not now.count or (now in known and not grew_here):
            return None
        if on_top in known or (touched and now.count == 1):
            return now.count - 1
        return 0 if _glance(drawing, skip_first=1) in known else None

    def notice_undo(self, obj: Blender | None) -> None:
        """The strokes that the undo has brought back as drawn are to be redrawn again."""
        self._waiting.clear()
        if obj is not None and self._drawn and (layer := live_layer(obj)):
            for drawing in _under_the_pen(obj, layer):
                self._waiting[obj.session_uid, layer.name, drawing.frame] = set(self._drawn)
        self.watch(obj)

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    def forget(self) -> None:
        """After a Revert, strokes as drawn are meant."""
        self._drawn.clear()
        self._waiting.clear()

    def redraw_waiting(self) -> bool:
        """Returns whether there was anything to do."""
        waiting = self._waiting
        self._waiting = {}
        objects = {obj.session_uid: obj for obj in blend().objects} if waiting else {}
        transaction = Transaction()
        archive = Archive(transaction)
        changed = []
        for (session_id, layer_name, frame), signatures in waiting.items():
            obj = objects.get(session_id)
            layer = obj and obj.data.layers.get(layer_name)
            for drawing in keys_at(obj, layer, [frame]) if layer else ():
                found = {index: _signature(drawing, index) for index in _plain_strokes(drawing)}
                strokes = {index: self._drawn[own] for index, own in found.items() if own in signatures}
                if strokes:
                    _plan(drawing, strokes, archive, transaction)
                    changed.append(drawing)
        transaction.commit()
        for drawing in changed:
            if self._layer == (drawing.obj.session_uid, drawing.layer.name):
                self._glances[drawing.frame] = _glance(drawing)
        return bool(changed)


def _view_scale(drawing: Drawing, index: int, view_extent: float) -> Scale:
    extent = view_extent / drawing.space.scale
    return Scale(extent, extent / _STROKES_ACROSS, float(read_table(drawing.data, index).point("radius").mean()))


def _plan(drawing: Drawing, strokes: dict[int, _Drawn], archive: Archive, transaction: Transaction) -> None:
    obj = drawing.obj
    last = len(drawing.data.curve_offsets) - 2
    # The usual case, a poly stroke on top, is done without reading the others. Weights can only be read all at once.
    table = read_table(drawing.data, last)
    only_last = list(strokes) == [last] and table.curve("curve_type")[0] == POLY and not obj.vertex_groups
    if only_last:
        strokes = {0: strokes[last]}
    else:
        table = drawing.read()
    provenance = Provenance(table, archive)
    gone = np.zeros(len(provenance.units), bool)
    parts = []
    for index, drawn in strokes.items():
        unit = provenance.units.run_index[index]
        if provenance.finite[unit]:
            gone[unit] = True
            originals = with_patterns(provenance.originals(np.array([unit])), drawn.pattern - unit)
            parts.append(redraw_originals(drawing, originals, drawn.look, archive))
            transaction.changes.append(partial(store_scale, obj, drawn.look.scale))
    if not parts:
        return
    tables, units = zip(*parts, strict=True)
    redrawn = provenance.replaced(gone, AttributeTable.join(tables), np.concatenate(units))
    if only_last:
        transaction.changes.append(lambda: rewrite_last(drawing.data, with_materials(obj, redrawn), table))
        transaction.changes.append(partial(links.link, obj.data, links.keys_in_table(redrawn)))
    else:
        plan_write(drawing, table, redrawn, transaction)
    plan_refresh(obj, [drawing], transaction)
