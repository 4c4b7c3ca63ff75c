"""Objects that we show in the place of others, which are hidden meanwhile.

A stand-in's record points to its `sources`, so it may be renamed, reparented or duplicated. A source's record says,
under `hidden`, how it showed before, so it can come back even though its stand-in has been deleted.
"""

import json

from bpy.types import ID, Object, ViewLayer

from ..compat import blend, has_item, present
from ..journal import atomic, change, is_discarded, note_created
from ..schema import RECORD, RESULT, RIG, TEXT, TUBE
from .following import follow, is_adrift, is_seated, leader_of, resume_path, set_lift, stop_following
from .gltf_exclusion import include_in_gltf
from .keyframes import copy_curve, fcurves, find_curve
from .objects import duplicate, kind_of, link_beside, new_object, why_unwritable
from .placement import take_place_of
from .records import forget, read_record, record
from .relations import collections_of, find_pointing, note_related
from .visibility import (
    VISIBILITY,
    copy_visibility,
    pass_on_view_layers,
    resume_rendering,
    set_hidden,
    stop_rendering,
    view_layers_with,
)

_MOTION = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


def sources_of(obj: Object) -> list[Object]:
    if not has_item(obj, RECORD):
        return []
    if read_record(obj, "sources") is not None:
        return _recorded_sources(obj)
    # In format 1 a result, a tube or a bake was its source's child, and texts and rigs didn't know theirs.
    is_stand_in = read_record(obj, "was_rendered") is not None and kind_of(obj) not in (RIG, TEXT)
    return [obj.parent] if is_stand_in and obj.parent else []


def _recorded_sources(obj: Object) -> list[Object]:
    return [source for source in read_record(obj, "sources", {}).values() if source is not None]


def source_of(obj: Object) -> Object | None:
    return next(iter(sources_of(obj)), None)


def stand_ins_of(source: Object, *kinds: str) -> list[Object]:
    """Of these kinds, or of any. A deleted object may linger in the file, in no collection."""
    return [
        obj
        for obj in find_pointing(sources_of, source)
        if (not kinds or kind_of(obj) in kinds) and not is_discarded(obj) and collections_of(obj)
    ]


def new_stand_in(source: Object, name: str, data: ID, kind: str) -> Object:
    """In the source's space, with new `data`. It has yet to take over, by `hide_behind` or `succeed`."""
    stand_in = new_object(name, note_created(data), source, kind=kind)
    follow(stand_in, source)
    return stand_in


def hide_behind(source: Object, stand_in: Object) -> None:
    """A new object takes over where and when the source shows, and its place in the selection."""
    if not sources_of(stand_in):
        copy_visibility(source, stand_in)
        change(stand_in, hide_render=not _was_rendered(source))
        pass_on_view_layers(source, stand_in)
    hide_source(source, stand_in)


def _was_rendered(source: Object) -> bool:
    return bool(not source.hide_render or read_record(source, "hidden", {}).get("was_rendered"))


def hide_source(source: Object, stand_in: Object) -> None:
    if source not in _recorded_sources(stand_in):
        _point_to(stand_in, [*sources_of(stand_in), source])
    layers = list(view_layers_with(source))
    # A source may be hidden already, behind a stand-in that has been deleted.
    if read_record(source, "hidden") is None:
        hidden_in = [_name_of(layer) for layer in layers if source.hide_get(view_layer=layer)]
        _mark_hidden(source, not source.hide_render, hidden_in)
    for layer in layers:
        set_hidden(source, True, layer)
    stop_rendering(source)  # last, since the next question to a view layer has Blender rebuild it


def _point_to(stand_in: Object, sources: list[Object]) -> None:
    record(stand_in, sources={str(index): source for index, source in enumerate(sources)}, was_rendered=None)
    note_related(sources_of, stand_in)


def _mark_hidden(source: Object, was_rendered: bool, hidden_in: list[list[str]]) -> None:
    record(source, hidden={"was_rendered": was_rendered, "hidden_in": json.dumps(hidden_in)})


def _name_of(layer: ViewLayer) -> list[str]:
    return [present(layer.id_data).name, layer.name]


def show_again(source: Object) -> None:
    """As it showed before it was hidden."""
    if (hidden := read_record(source, "hidden")) is None:
        return
    hidden_in = json.loads(hidden["hidden_in"])
    for layer in view_layers_with(source):
        if _name_of(layer) not in hidden_in:
            set_hidden(source, False, layer)
    resume_rendering(source, _was_rendered(source))
    forget(source, "hidden")
    include_in_gltf(source)
    resume_path(source)


def succeed(old: Object, new: Object) -> None:
    """A new object takes over from a stand-in, which the caller then deletes."""
    _upgrade(old)
    _point_to(new, sources_of(old))
    shown = next(iter(stand_ins_of(old, TUBE)), old)
    copy_visibility(shown, new)
    pass_on_view_layers(shown, new)
    if not _goes_with_source(old):
        stop_following(new)
    if not is_in_place(old):
        set_lift(old, 0.0)
        take_place_of(new, old, with_parent=not _goes_with_source(old))
    _copy_keys(old, new, _MOTION)


def bring_back(stand_in: Object) -> Object:
    """Show the source where and as the stand-in shows. Returns it, or a copy if a duplicate still stands in for it."""
    _upgrade(stand_in)
    source = sources_of(stand_in)[0]
    if set(stand_ins_of(source, kind_of(stand_in))) - {stand_in}:
        source = duplicate(source, beside=stand_in)
    elif not collections_of(source):
        link_beside(source, stand_in)
    if not is_in_place(stand_in):
        set_lift(stand_in, 0.0)
        take_place_of(source, stand_in, with_parent=not _goes_with_source(stand_in))
    show_again(source)
    change(source, **{name: getattr(stand_in, name) for name in VISIBILITY})
    _copy_keys(stand_in, source, (*_MOTION, *VISIBILITY))
    pass_on_view_layers(stand_in, source)
    return source


def _copy_keys(stand_in: Object, heir: Object, paths: tuple[str, ...]) -> None:
    """The heir's own motion is not replaced, since the stand-in's keys came on top of that."""
    action = heir.animation_data and heir.animation_data.action
    if action and not action.is_editable:
        return
    for curve in fcurves(stand_in):
        has_own = curve.data_path in _MOTION and find_curve(heir, curve.data_path, curve.array_index)
        if curve.data_path in paths and not has_own:
            copy_curve(curve, heir)


def is_in_place(stand_in: Object) -> bool:
    """Whether the artist has left it on its source."""
    return _goes_with_source(stand_in) and (is_seated(stand_in) or _is_adrift(stand_in))


def _goes_with_source(stand_in: Object) -> bool:
    source = source_of(stand_in)
    return source is not None and leader_of(stand_in) == source


def _is_adrift(stand_in: Object) -> bool:
    is_child = stand_in.parent is not None and stand_in.parent == source_of(stand_in)
    return kind_of(stand_in) in (RESULT, TUBE) and is_child and is_adrift(stand_in)


def placed_by(stand_in: Object) -> Object:
    """The object whose transform says where the stand-in is to show its source's points."""
    return present(stand_in.parent) if _is_adrift(stand_in) else stand_in


def settle(stand_in: Object) -> None:
    """Before new strokes are written, in the space that `placed_by` gave."""
    _upgrade(stand_in)
    if _is_adrift(stand_in):
        follow(stand_in, present(stand_in.parent))


def _upgrade(stand_in: Object) -> None:
    """Format 1 had no pointer, and kept on the stand-in whether its source was rendered."""
    if read_record(stand_in, "sources") is None and (source := source_of(stand_in)):
        if read_record(source, "hidden") is None and source.hide_render:
            _mark_hidden(source, bool(read_record(stand_in, "was_rendered")), [])
        _point_to(stand_in, [source])


def all_behind(obj: Object) -> list[Object]:
    """Its sources and theirs: a bake of a result stands in for the curve, even if the result has been deleted."""
    found = sources_of(obj)
    for source in found:
        found += [other for other in sources_of(source) if other not in found]
    return found


def _objects_in_collections() -> set[Object]:
    collections = [collection for collection in blend().collections if collection.users]
    collections += [present(scene.collection) for scene in blend().scenes]
    return {obj for collection in collections for obj in collection.objects}


def restore_abandoned() -> int:
    """Bring back the sources whose last stand-in has been deleted, in one pass. Returns how many.

    An undo of that deletion doesn't hide the source again, since it changed after the undo step. So that is done too.
    """
    ours = [obj for obj in blend().objects if has_item(obj, RECORD)]
    hidden = [obj for obj in ours if read_record(obj, "hidden") is not None]
    outdated = [obj for obj in ours if read_record(obj, "was_rendered") is not None and sources_of(obj)]
    exposed = [
        (obj, source) for obj in ours for source in _recorded_sources(obj) if read_record(source, "hidden") is None
    ]
    if not (hidden or outdated or exposed):
        return 0
    in_scenes = _objects_in_collections()
    covered = {source for obj in ours if obj in in_scenes for source in all_behind(obj)}
    abandoned = [obj for obj in hidden if obj in in_scenes and obj not in covered and obj.is_editable]
    with atomic():
        for stand_in in outdated:
            if not (why_unwritable(stand_in) or why_unwritable(present(stand_in.parent))):
                _upgrade(stand_in)
        for source in abandoned:
            show_again(source)
        for stand_in, source in exposed:
            if stand_in in in_scenes and source in in_scenes and not why_unwritable(source):
                _mark_hidden(source, not source.hide_render, [])
                hide_source(source, stand_in)
    return len(abandoned)
