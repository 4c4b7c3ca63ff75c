"""A pen that stays on the tip however the progress is retimed.

It is shrinkwrapped to a *helper*: a child of the drawing, whose nodes leave a mesh of one moving vertex.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from bpy.types import Constraint, Mesh, NodesModifier, Object, ShrinkwrapConstraint

from ...animation.pen_path import trace_pen_path
from ...arrays import Floats, Ints
from ...strokes import Strokes
from ..compat import Blender, blend, context, has_input, input_path, present
from ..data.constraints import add_constraint, remove_constraint
from ..data.conversion import Space
from ..data.keyframes import add_driver, find_driver
from ..data.nodes import ensure_modifier, modifier_of, remove_modifier, renew_group
from ..data.objects import child_of_kind, delete, kind_of, make_single_user, new_child
from ..data.relations import find_pointing, note_related
from ..data.tables import read_column
from ..journal import assign, is_discarded, on_rollback
from ..schema import ERASER_CARRIER, PEN, PEN_PATH, PEN_PLACE, PEN_STROKE
from .node_groups import DRAW_ON, PEN_TIP, PEN_VISIT, PROGRESS
from .pen_depth import restore_in_front
from .pen_following import follow_drawing, stop_following
from .pen_model import LEAN, make_pen_mesh
from .pen_nodes import DRAWING, build_pen_tip
from .pen_sharing import take_turns
from .pen_visits import add_visit

_CONSTRAINT_NAME = "Follow Pen Tip"
_LENGTH = 0.3  # of the supplied pen, in the drawing's extents
_WAY_OUT = np.array([1.0, -0.35, 0.02])  # right, up and toward the viewer, since a right hand comes from below


def pen_of(obj: Object) -> Object | None:
    followers = _find_followers(child_of_kind(obj, PEN_PATH))
    return next((pen for pen, _ in followers if kind_of(pen) != ERASER_CARRIER), None)


def _list_targets(obj: Object) -> list[Object | None]:
    return [constraint.target for constraint in obj.constraints if isinstance(constraint, ShrinkwrapConstraint)]


def list_helpers(pen: Object) -> list[Object]:
    return [target for target in _list_targets(pen) if target and kind_of(target) == PEN_PATH]


def _find_followers(helper: Object | None) -> Iterator[tuple[Object, Constraint]]:
    """Yield each pen that follows the helper, with its constraint."""
    if helper is None:
        return
    for pen in find_pointing(_list_targets, helper):
        for constraint in pen.constraints:
            is_following = isinstance(constraint, ShrinkwrapConstraint) and constraint.target == helper
            if is_following and not is_discarded(constraint):
                yield pen, constraint


def add_pen(obj: Object, pen: Object | None, extent: float, axes: Floats) -> None:
    """Without a `pen`, one is supplied, leaning out of the drawing, whose plane has these `axes` (3, 3)."""
    if not _has_pen(obj, pen):
        remove_pen(obj, keep=pen)
        helper = new_child(obj, f"{obj.name} Pen Path", blend().meshes.new("Pen Path"), PEN_PATH)
        helper.hide_render = True
        helper.hide_select = True
        axis = Space.of(obj).vectors_to_local(_LENGTH * extent * LEAN @ axes)
        _follow(pen or new_child(obj, "Pen", make_pen_mesh(axis), PEN), helper)
    if pen is None:
        add_visit(present(pen_of(obj)), Space.of(obj).vectors_to_local(extent * _WAY_OUT @ axes))


def _follow(pen: Object, helper: Object) -> None:
    constraint: Blender = add_constraint(pen, "SHRINKWRAP", _CONSTRAINT_NAME)  # the stubs give it only the base class
    constraint.target = helper
    note_related(_list_targets, pen)
    constraint.shrinkwrap_type = "NEAREST_VERTEX"
    take_turns(pen)


def follow_tip(follower: Object, obj: Object) -> None:
    """Have it follow the object's helper too, if that has one."""
    if helper := child_of_kind(obj, PEN_PATH):
        _follow(follower, helper)


def _has_pen(obj: Object, pen: Object | None) -> bool:
    """Whether it has this pen already, or for None a supplied one."""
    own = pen_of(obj)
    if own is None:
        return False
    return own == pen if pen else kind_of(own) == PEN


def lay_path(obj: Object, helper: Object, tip: Strokes, order: Ints, up: Floats, rate: float, own_count: int) -> None:
    """Give the object's helper the path of the `tip`. Whatever has been deleted from the helper is made again.

    The first `own_count` strokes of the `tip` are the object's. The others are lines along which fills are painted.
    """
    time, places, stroke, departure = trace_pen_path(tip, order, up)
    strokes = np.column_stack([departure, tip.time[tip.runs.last[stroke]], stroke < own_count])
    # The pen waits at its first place from time 0.
    time = np.append(0, time)
    places = Space.of(obj).to_local(np.vstack([places[:1], places]))
    columns = {PEN_PLACE: places, PEN_STROKE: np.vstack([strokes[:1], strokes])}
    make_single_user(helper)
    # The mesh is filled in place. Handlers come here too, and an undo would free a new one from under its object.
    mesh: Blender = helper.data  # the stubs give it every class of data
    if PEN_PLACE in mesh.attributes:
        old_time, _, _ = read_column(mesh.attributes["position"]).T
        old_columns = {name: read_column(mesh.attributes[name]) for name in columns if name in mesh.attributes}
        on_rollback(partial(_fill_path, mesh, old_time, old_columns))
    else:
        on_rollback(mesh.clear_geometry)
    _fill_path(mesh, time, columns)
    _drive_progress(obj, helper, ensure_modifier(helper, PEN_TIP, build_pen_tip, {"Rate": rate}))
    follow_drawing(obj, helper, [pen for pen, _ in _find_followers(helper)])


def renew_helper(obj: Object) -> None:
    """Give the object's helper, if it has one, the present Pen Tip group in place of an earlier release's."""
    if helper := child_of_kind(obj, PEN_PATH):
        renew_group(ensure_modifier(helper, PEN_TIP, build_pen_tip, {}), PEN_TIP, build_pen_tip, DRAWING)


def _fill_path(mesh: Mesh, time: Floats, columns: dict[str, Floats]) -> None:
    """Make it a line whose x is the `time` (n,), with the `columns` (n, 3) on its vertices."""
    count = len(time)
    positions = np.outer(time, [1, 0, 0])
    edges = np.column_stack([np.arange(count - 1), np.arange(1, count)])
    mesh.clear_geometry()
    mesh.vertices.add(count)
    mesh.edges.add(count - 1)
    mesh.vertices.foreach_set("co", positions.astype(np.float32).ravel())
    mesh.edges.foreach_set("vertices", edges.astype(np.int32).ravel())
    for name, values in columns.items():
        attribute: Blender = mesh.attributes.new(name, "FLOAT_VECTOR", "POINT")  # the stubs' base class has no data
        attribute.data.foreach_set("vector", values.astype(np.float32).ravel())
    mesh.update()


def _drive_progress(obj: Object, helper: Object, modifier: NodesModifier) -> None:
    """Make the progress of the helper's modifier follow that of the object's draw-on."""
    leader = modifier_of(obj, DRAW_ON)
    if not (leader and has_input(leader, PROGRESS) and has_input(modifier, PROGRESS)):
        return
    path = input_path(modifier, PROGRESS)
    leader_path = input_path(leader, PROGRESS)
    if curve := find_driver(helper, path):
        if variables := present(curve.driver).variables:
            assign(variables[0].targets[0], id=obj, data_path=leader_path)
    else:
        target = present(add_driver(helper, path).driver).variables.new().targets[0]
        target.id = obj
        target.data_path = leader_path


def remove_pen(obj: Object, keep: Object | None = None) -> None:
    """The artist's own pen only loses its constraint. A supplied one is deleted, unless it is the one to `keep`."""
    helper = child_of_kind(obj, PEN_PATH)
    for pen, constraint in list(_find_followers(helper)):
        remove_constraint(pen, constraint)
        take_turns(pen)
    supplied = child_of_kind(obj, PEN)
    if supplied and supplied != keep:
        remove_modifier(supplied, PEN_VISIT)
        delete(supplied)
    if helper:
        stop_following(helper)
        remove_modifier(helper, PEN_TIP)
        delete(helper)
        restore_in_front(context().scene)
