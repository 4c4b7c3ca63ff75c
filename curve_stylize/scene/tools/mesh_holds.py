"""Sparing a body's nodes on a *hold*, which is a run of frames on which its drawing stays the same.

Blender runs those nodes on every frame, and they take far longer than the drawing's own modifiers.
"""

from itertools import pairwise

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...arrays import Array
from ..compat import Blender, blend, context, present
from ..data.body_links import drawing_of
from ..data.curve_animation import animated_paths, count_timed_nodes
from ..data.nodes import modifier_of, set_group
from ..data.tables import read_column, runs_of
from ..data.wire_nodes import Editor
from ..effects.body_nodes import BODY_NODES, drop_table
from ..effects.geometry_graph import GeometryGraph
from ..journal import assign, note_created, trial
from .baking import returning_to_this_frame
from .omissions import artists_node_groups
from .staging import bring_into_view

Held = dict[int, Matrix]
"""The frames on which an object's mesh is as on the next one, and its matrix on each."""

_OWN_TIMED_NODES = 1  # the one in `prevent_streaks`, which changes nothing on whole frames
_SHORTEST_COPIED_HOLD = 4  # frames; a shorter one isn't worth a copy of the mesh


class _GeometryEditor(Editor, GeometryGraph):
    """Adds the nodes of a `GeometryGraph` to a tree that is there already."""


def find_held_frames(objects: list[Object], frames: list[int]) -> dict[Object, Held]:
    """Play the frames once for all these bodies, tubes and flat drawings. Where in doubt, no frame is held."""
    held: dict[Object, Held] = {obj: {} for obj in objects}
    drawings = {obj: drawing_of(obj) or obj for obj in objects if obj.type == "GREASEPENCIL" or _is_plain_body(obj)}
    # The artist's nodes may add instances, which a body shows and `_read_drawing` doesn't see.
    drawings = {obj: drawing for obj, drawing in drawings.items() if not artists_node_groups(drawing)}
    if not drawings or len(frames) == 1:
        return held
    with returning_to_this_frame(), trial():
        bring_into_view({*drawings, *drawings.values()})
        pause_bodies()
        states: dict[Object, list[Array]] = {obj: [] for obj in drawings}
        for frame in reversed(frames):
            context().scene.frame_set(frame)
            for obj, drawing in drawings.items():
                later, states[obj] = states[obj], [np.array(obj.hide_render), *_read_drawing(drawing)]
                if len(later) == len(states[obj]) and all(map(np.array_equal, later, states[obj])):
                    held[obj][frame] = obj.matrix_world.copy()
    return held


def pause_bodies(needed: list[Object] | None = None) -> None:
    """For a trial: switch off the nodes of the scene's other bodies, unless a `needed` object may depend on them."""
    needed = needed or []
    if all(map(_is_plain_body, needed)):
        for obj in context().scene.objects:
            if obj not in needed and _is_plain_body(obj):
                assign(obj.modifiers[0], show_viewport=False, show_render=False)


def _is_plain_body(obj: Object) -> bool:
    """Return whether it is a body whose mesh can't change unless its drawing does."""
    modifier = drawing_of(obj) and modifier_of(obj, BODY_NODES)
    if not (modifier and obj.is_editable and len(obj.modifiers) == 1):
        return False
    tree = present(modifier.node_group)
    is_keyed = any(path.startswith("modifiers") for path in animated_paths(obj)) or animated_paths(tree)
    return not is_keyed and count_timed_nodes(tree) <= _OWN_TIMED_NODES


def _read_drawing(drawing: Object) -> list[Array]:
    """Return all that a body can read of the drawing on this frame."""
    evaluated: Blender = drawing.evaluated_get(context().evaluated_depsgraph_get())
    columns = []
    for layer in evaluated.data.layers:
        columns.append(np.append(layer.matrix_local, [layer.opacity, layer.hide]))
        if (key := layer.current_frame()) and key.drawing:
            columns.append(runs_of(key.drawing).counts)
            columns += [read_column(each) for each in key.drawing.attributes if each.data_type != "STRING"]
    return columns


def copy_holds(body: Object, held: Held, frames: list[int]) -> None:
    """For a trial: have a body show a copy of its mesh on each long hold. This leaves the scene on another frame."""
    changes = [frames[0] - 1, *(frame for frame in frames if frame not in held)]
    holds = [(before + 1, last) for before, last in pairwise(changes) if last - before >= _SHORTEST_COPIED_HOLD]
    if not holds:
        return
    with trial():
        pause_bodies([body])
        meshes = [_copy_mesh(body, last) for _, last in holds]
    copies = [blend().objects.new(mesh.name, note_created(mesh)) for mesh in meshes]
    modifier = present(modifier_of(body, BODY_NODES))
    graph = _GeometryEditor(note_created(present(modifier.node_group).copy()))
    output = next(node for node in graph.tree.nodes if node.type == "GROUP_OUTPUT").inputs[0]
    shown = graph.feed(output)
    table = graph("NodeGroupInput", out="Geometry")
    frame = graph("InputSceneTime", out="Frame")
    for (first, last), copy in zip(holds, map(note_created, copies), strict=True):
        is_held = graph.math("COMPARE", frame, (first + last) / 2, (last - first) / 2)
        mesh = graph("ObjectInfo", {"Object": copy}, out="Geometry")
        # Joined to the body's own table, it takes that name. Alembic would make another mesh for another name.
        mesh = drop_table(graph, graph.join(table, mesh))
        shown = graph.either(is_held, mesh, shown, "GEOMETRY")
    graph.link(shown, output)
    set_group(modifier, graph.tree)


def _copy_mesh(body: Object, frame: int) -> Blender:
    context().scene.frame_set(frame)
    return blend().meshes.new_from_object(body.evaluated_get(context().evaluated_depsgraph_get()))
