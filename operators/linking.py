"""Linking data to the originals of strokes that were pasted, joined, separated, appended or made local."""

from ..curve_stylize.scene.compat import grease_pencils
from ..curve_stylize.scene.data.roles import refresh_roles
from ..curve_stylize.scene.originals import links

_key_counts: dict[int, int] = {}
"""By the session ids of Grease Pencil data, from when all its keys were last linked"""


def link_changed(changed: set[int], objects_changed: bool) -> None:
    """`changed` has session ids of data. Unless keys or objects have come or gone, only the keys that show count."""
    for data in grease_pencils() if changed else ():
        if data.session_uid not in changed or not links.is_local(data):
            continue
        refresh_roles(data)
        key_count = sum(len(layer.frames) for layer in data.layers)
        if objects_changed or _key_counts.get(data.session_uid) != key_count:
            links.link_all(data)
            _key_counts[data.session_uid] = key_count
        else:
            shown = (layer.current_frame() for layer in data.layers)
            links.link_new(data, [key.drawing for key in shown if key and key.drawing])


def forget_key_counts() -> None:
    _key_counts.clear()
