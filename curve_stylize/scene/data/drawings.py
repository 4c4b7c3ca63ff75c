"""Which drawings of a Grease Pencil object a job is about."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from bpy.types import GreasePencilTreeNode, Object

from ...arrays import Array, Bools, Floats, Ints
from ...errors import StylizeError
from ...geometry.planes import FRONT, is_straight, usual_normal
from ...geometry.vectors import are_finite
from ...settings.declaration import Settings, setting
from ...strokes import DOTTED, FILLED, UNLINED, Strokes
from ..compat import DrawingData, Layer, context, present
from ..journal import on_rollback
from ..schema import MATERIAL_TOKENS, SHADED_FILL, SHADING, UNDER_GRAIN
from ..transaction import Transaction
from .attribute_table import WEIGHT, AttributeTable
from .coats import make_ready, take_off_coats, with_shown_slots
from .colourings import read_colours
from .conversion import Space, to_strokes
from .dots import are_dotted
from .evaluation import with_weights
from .materials import paints
from .objects import grease_pencil_of
from .palettes import Palette
from .tables import read_column, read_table, write_table

_CUSTOM_KNOTS = 4  # Blender's number for that knots mode
_SEEDS_A_LAYER = 100_003  # a prime, and more strokes than a drawing has
_SCOPE_OF_MODE = {"OBJECT": "OBJECT", "EDIT": "SELECTED"}
_SCOPES = {
    "AUTO": "Selected strokes in Edit Mode, the active layer in other modes, and everything in Object Mode",
    "SELECTED": "Selected strokes",
    "LAYER": "The active layer",
    "OBJECT": "All layers",
}
_KEYS = {
    "AUTO": "Selected keys with Multiframe on; otherwise all keys in Object Mode, and the current one in other modes",
    "CURRENT": "The drawings on the current frame",
    "SELECTED": "The drawings on the current frame, and the keys selected in the timeline",
    "ALL": "Every key",
}


@dataclass(frozen=True, kw_only=True)
class Scope(Settings):
    scope: str = setting("AUTO", "Strokes", "Which strokes to work on", choices=_SCOPES)
    keys: str = setting("AUTO", "Keys", "Which keys to work on", choices=_KEYS)
    coherent: bool = setting(
        True, "Hold Still", "Carry each stroke's pattern from key to key, so that it doesn't flicker"
    )
    force: bool = setting(
        False, "Overwrite Edits", "Discard the sculpting, cutting and painting that was done on stylized strokes"
    )

    def resolve(self, obj: Object) -> "Scope":
        """With each AUTO replaced by what it means in the object's mode."""
        scope = _SCOPE_OF_MODE.get(obj.mode, "LAYER") if self.scope == "AUTO" else self.scope
        keys = _automatic_keys(obj) if self.keys == "AUTO" else self.keys
        return self.changed(scope=scope, keys=keys)


def _automatic_keys(obj: Object) -> str:
    if obj.mode == "OBJECT":
        return "ALL"
    is_multiframe = present(context().scene.tool_settings).use_grease_pencil_multi_frame_editing
    return "SELECTED" if is_multiframe else "CURRENT"


@dataclass(frozen=True)
class Drawing:
    """Valid until its layer's keys change."""

    obj: Object
    layer: Layer
    frame: int
    data: DrawingData

    @cached_property
    def space(self) -> Space:
        return Space.of(self.obj, self.layer)

    @property
    def first_pattern(self) -> int:
        """So that strokes differ from those of the same index on other layers."""
        return int(grease_pencil_of(self.obj).layers.find(self.layer.name)) * _SEEDS_A_LAYER

    @property
    def has_strokes(self) -> bool:
        return len(self.data.curve_offsets) > 1

    def read(self) -> AttributeTable:
        """All that writing it again needs. Marks in learned colours have their coats off."""
        return take_off_coats(self.obj, self._read_as_shown())

    def _read_as_shown(self) -> AttributeTable:
        table = read_table(self.data)
        if (table.curve("knots_mode") == _CUSTOM_KNOTS).any():
            raise StylizeError(f"A stroke on {self.layer.name} has custom NURBS knots, which can't be kept")
        return with_weights(table, self.data, self.obj.vertex_groups.keys())

    def write(self, table: AttributeTable, before: AttributeTable | None = None) -> None:
        """`before` is what `read` gives now, which a caller that has it can save us from reading again."""
        before = self.read() if before is None else before
        table = make_ready(self.obj, table, before)
        shows_otherwise = (
            before.curves.keys() & {MATERIAL_TOKENS, SHADING, SHADED_FILL} or UNDER_GRAIN in self.data.attributes
        )
        on_rollback(partial(self._put, self._read_as_shown() if shows_otherwise else before))
        self._put(table)
        Palette(self.obj).tidy_later()

    def _put(self, table: AttributeTable) -> None:
        groups = self.obj.vertex_groups
        gone = {name for name in table.points if name.startswith(WEIGHT)} - {WEIGHT + group.name for group in groups}
        # A lock guards weights from the paint brush. We only move them to the stroke's new points.
        locked = [group for group in groups if group.lock_weight]
        try:
            for group in locked:
                group.lock_weight = False
            write_table(self.data, table.drop(gone))
        finally:
            for group in locked:
                group.lock_weight = True

    def strokes(self, table: AttributeTable) -> Strokes:
        facing = usual_normal(self._positions_nearby(), FRONT) if _is_one_line(table) else FRONT
        paint = paints(self.obj, table)
        flags = {
            FILLED: paint.filled,
            UNLINED: paint.are_only_fills(table),
            DOTTED: are_dotted(self.obj, table) & ~paint.filled,
        }
        return to_strokes(table, self.space, facing, **flags)

    def coloured_strokes(self, table: AttributeTable) -> Strokes:
        """With the colours and fills that they show, for learning and for pictures."""
        return self.strokes(table).with_stroke_data(**read_colours(self.obj, table))

    def _positions_nearby(self) -> Iterator[Floats]:
        """Of this key, and of its layer's last and middle ones. They give one straight stroke a plane to lie in."""
        frames = frames_of(self.layer)
        others = [frames[-1], frames[len(frames) // 2]] if len(frames) else []
        for key in keys_at(self.obj, self.layer, [self.frame, *others]):
            if key.has_strokes:
                yield read_column(key.data.attributes["position"])

    def are_editable(self, table: AttributeTable) -> Bools:
        """Return (strokes,): whether each one's material lets it be changed."""
        own, shown = (paints(self.obj, each) for each in (table, with_shown_slots(table)))
        is_locked = (own.locked | shown.locked) & (not self.layer.ignore_locked_materials)
        return ~(own.hidden | shown.hidden | is_locked)


def _is_one_line(table: AttributeTable) -> bool:
    positions = table.points["position"]
    return is_straight(positions[are_finite(positions)].astype(float))


def _has_flag(node: GreasePencilTreeNode | None, flag: str) -> bool:
    """Whether it is set on the layer, or on any group that the layer is in."""
    return node is not None and (getattr(node, flag) or _has_flag(node.parent_group, flag))


def is_hidden(layer: Layer) -> bool:
    return _has_flag(layer, "hide")


def is_locked(layer: Layer) -> bool:
    return _has_flag(layer, "lock")


def keys_of(obj: Object, layer: Layer) -> list[Drawing]:
    """In order of time."""
    frames = sorted(layer.frames, key=lambda frame: frame.frame_number)
    return [Drawing(obj, layer, frame.frame_number, frame.drawing) for frame in frames if frame.drawing]


def every_drawing(obj: Object) -> list[Drawing]:
    """One that several keys share comes once."""
    keys = (key for layer in grease_pencil_of(obj).layers for key in keys_of(obj, layer))
    return list({key.data.as_pointer(): key for key in keys}.values())


def drawings_shown_at(obj: Object, frame: int) -> list[Drawing]:
    layers = [layer for layer in grease_pencil_of(obj).layers if not is_hidden(layer)]
    return [key for layer in layers for key in keys_at(obj, layer, [frame])]


def key_frames(obj: Object) -> list[int]:
    return sorted({frame.frame_number for layer in grease_pencil_of(obj).layers for frame in layer.frames})


def _read_keys(layer: Layer, name: str, dtype: type) -> Array:
    """Return (keys,): one property of each."""
    values: Array = np.zeros(len(layer.frames), dtype)
    layer.frames.foreach_get(name, values)
    return values


def frames_of(layer: Layer) -> Ints:
    """The frames that have a key, in order. This is quick however many there are."""
    return np.sort(_read_keys(layer, "frame_number", np.int32))


def keys_at(obj: Object, layer: Layer, frames: Iterable[int]) -> Iterator[Drawing]:
    for frame in frames:
        key = layer.get_frame_at(int(frame))
        if key and key.drawing:
            yield Drawing(obj, layer, key.frame_number, key.drawing)


def chosen_keys(obj: Object, layer: Layer, keys: str) -> list[Drawing]:
    """In order of time, for a resolved `Scope.keys`."""
    if keys == "ALL":
        return keys_of(obj, layer)
    current = layer.get_frame_at(context().scene.frame_current)
    frames = {current.frame_number} if current else set()
    if keys == "SELECTED":
        is_selected = _read_keys(layer, "select", bool)
        frames.update(_read_keys(layer, "frame_number", np.int32)[is_selected].tolist())
    return list(keys_at(obj, layer, sorted(frames)))


def drawings_in_scope(obj: Object, scope: Scope, transaction: Transaction) -> Iterator[list[Drawing]]:
    """For each layer that may be changed, its keys."""
    for layer in grease_pencil_of(obj).layers:
        if scope.scope == "LAYER" and layer != grease_pencil_of(obj).layers.active:
            continue
        if is_hidden(layer):
            transaction.skip("layer", "hidden")
        elif is_locked(layer):
            transaction.skip("layer", "locked")
        elif keys := chosen_keys(obj, layer, scope.keys):
            yield [key for key in keys if transaction.is_new(key.data.as_pointer())]
        else:
            transaction.skip("layer", "no drawing on this frame")
