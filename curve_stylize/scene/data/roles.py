"""Which layers have Live on, which are left out of the draw-on, and which one holds the strokes that we generate.

Layers take no custom properties, and an attribute on them makes Blender 5's Join overrun its memory. So they are
listed by name on their data.
"""

import json
from typing import Any

from ..compat import GreasePencilData, Layer, present
from ..journal import assign_item
from ..schema import ALWAYS_SHOWN, LINE, ROLES, TIME_STROKE
from .tables import read_column, remove_columns

LIVE = "live"
GENERATED = "generated"
LEFT_OUT = "left out"
_ATTRIBUTE_OF_FORMAT_1 = "cs_role"
_BITS_OF_FORMAT_1 = {LIVE: 1, GENERATED: 2}


def _read(data: GreasePencilData) -> dict[str, Any]:
    """The names of each role's layers, and under "layers" the names of all the layers at the time."""
    attribute = data.attributes.get(_ATTRIBUTE_OF_FORMAT_1)
    if attribute is None:
        return json.loads(data.get(ROLES, "{}"))
    flags = dict(zip(data.layers.keys(), read_column(attribute).tolist(), strict=False))
    return {role: [name for name in flags if flags[name] & bit] for role, bit in _BITS_OF_FORMAT_1.items()}


def layers_with(data: GreasePencilData, role: str) -> list[Layer]:
    stored = _read(data)
    names = stored.get(role, [])
    found = [layer for layer in data.layers if layer.name in names]
    if len(found) == len(names):
        return found
    # A layer whose name has gone was renamed, if there is a new name for it.
    renamed = [layer for layer in data.layers if layer.name not in stored["layers"]]
    if role == GENERATED:
        renamed = [layer for layer in renamed if any(LINE in present(key.drawing).attributes for key in layer.frames)]
    if role == LEFT_OUT:
        renamed = [layer for layer in renamed if _was_left_out(layer, data, stored)]
    return found + renamed[: len(names) - len(found)]


def _was_left_out(layer: Layer, data: GreasePencilData, stored: dict[str, Any]) -> bool:
    """Its strokes tell, if they have been timed. Otherwise it must stand where a left-out layer stood."""
    for key in layer.frames:
        attribute = present(key.drawing).attributes.get(TIME_STROKE)
        if attribute is not None and len(values := read_column(attribute)):
            return bool((values[:, 2] == ALWAYS_SHOWN).any())
    is_as_many = len(stored["layers"]) == len(data.layers)
    return is_as_many and stored["layers"][data.layers.find(layer.name)] in stored[LEFT_OUT]


def set_role(data: GreasePencilData, layer: Layer, role: str, on: bool) -> None:
    roles = _present_roles(data)
    roles[role] = [name for name in roles[role] if name != layer.name] + ([layer.name] if on else [])
    _write(data, roles)


def refresh_roles(data: GreasePencilData) -> None:
    """Note the layers' present names, so that the next renaming can be followed too."""
    stored = _read(data)
    if stored and stored.get("layers") != data.layers.keys():
        _write(data, _present_roles(data))


def _present_roles(data: GreasePencilData) -> dict[str, list[str]]:
    return {role: [layer.name for layer in layers_with(data, role)] for role in (LIVE, GENERATED, LEFT_OUT)}


def _write(data: GreasePencilData, roles: dict[str, list[str]]) -> None:
    remove_columns(data, _ATTRIBUTE_OF_FORMAT_1)
    assign_item(data, ROLES, json.dumps({**roles, "layers": data.layers.keys()}) if any(roles.values()) else None)
