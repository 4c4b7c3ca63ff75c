"""Showing a drawing in 3D. Its *body* is a child whose nodes read it, and it is itself left out of renders."""

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...geometry.planes import FRONT, TOP, drawing_normal
from ..compat import Blender, blend, context, get_input, has_input, has_item, present
from ..data.body_links import bodies_of, drawing_of, drawings_of
from ..data.drawings import drawings_shown_at, every_drawing
from ..data.layering import find_layering
from ..data.nodes import ensure_modifier, modifier_of, remove_modifier, set_inputs
from ..data.objects import delete, kind_of, new_child, why_unwritable
from ..data.placement import seat_on
from ..data.records import read_record, record
from ..data.relations import collections_of, note_related
from ..data.stand_ins import source_of, stand_ins_of
from ..data.tables import read_column, runs_of
from ..data.visibility import copy_visibility, pass_on_view_layers, resume_rendering, stop_rendering
from ..journal import assign, assign_item, atomic, change
from ..schema import BODY, FLAT_DISPLAY
from .body_line_nodes import RIBBON, SIZE
from .body_nodes import BODY_NODES, DRAWING, FACING_AXES, SPACING, WIDTH, build_body
from .body_paints import set_finish, update_paints

SHAPES = {"TUBE": "Round, and as wide as the ink", "RIBBON": "Flat, in the plane of the drawing"}
_USUAL_FINISH = "SATIN"
_SPACING = 2e-4  # of the drawing's size: enough for a depth buffer to tell two strokes apart
_THICKEST_STACK = 0.01  # of the drawing's size, so that thousands of strokes still look flat
_SPARE_LEVELS = 2  # one for the top line, which rises above its own fill, and one as a gap
_VIEWER = np.array([0.1, -1.0, 0.5])  # drawings are mostly seen from the front, or else from the top or the right


def add_body(
    drawing: Object, shape: str | None = None, finish: str | None = None, width: float | None = None
) -> Object:
    """Give the drawing a body, or change the one that it has. What isn't given stays as it is."""
    bodies = bodies_of(drawing)
    if not bodies:
        bodies = [new_body(drawing)]
        _hide_flat(drawing)
    for body in bodies:
        restyle_body(body, shape, finish, width)
    return bodies[0]


def new_body(drawing: Object) -> Object:
    """Return an empty body that shows when the drawing does. `restyle_body` fills it."""
    name = f"{drawing.name} 3D"
    body = new_child(drawing, name, blend().meshes.new(name), BODY)
    record(body, drawing=drawing, finish=_USUAL_FINISH)
    note_related(drawings_of, body)
    copy_visibility(drawing, body)
    change(body, show_in_front=False)
    if has_item(drawing, FLAT_DISPLAY):
        change(body, hide_render=not drawing[FLAT_DISPLAY]["was_rendered"])
    return body


def restyle_body(body: Object, shape: str | None, finish: str | None, width: float | None) -> None:
    """Set what is given, and fit the body to its drawing."""
    given = {RIBBON: shape and shape == "RIBBON", WIDTH: width, DRAWING: drawing_of(body)}
    ensure_modifier(body, BODY_NODES, build_body, {name: value for name, value in given.items() if value is not None})
    if finish:
        set_finish(body, finish)
    _fit(body, present(drawing_of(body)))


def shape_of(body: Object) -> str:
    modifier = modifier_of(body, BODY_NODES)
    return "RIBBON" if modifier and has_input(modifier, RIBBON) and get_input(modifier, RIBBON) else "TUBE"


def refresh_bodies(drawing: Object) -> None:
    """After the drawing's strokes or materials have changed, bring its bodies' materials and planes up to date."""
    for body in bodies_of(drawing) if has_item(drawing, FLAT_DISPLAY) else ():
        if not why_unwritable(body) and body.mode == "OBJECT":
            _fit(body, drawing)


def _fit(body: Object, drawing: Object) -> None:
    update_paints(body, drawing)
    points, stroke_count = _read_points(drawing)
    modifier = modifier_of(body, BODY_NODES)
    if modifier is None or not stroke_count:
        return
    normal = drawing_normal(points, TOP if kind_of(drawing) else FRONT)  # our own objects lie in their XY planes
    normal = normal if normal @ _VIEWER >= 0 else -normal
    # In whole doublings, so that most edits change nothing here.
    size = 2.0 ** np.ceil(np.log2(np.ptp(points, axis=0).max() or 1.0))
    spacing = size * min(_SPACING, _THICKEST_STACK / 2.0 ** np.ceil(np.log2(stroke_count)))
    # In layered art, all its strokes must stay under the next shape.
    spacing = min(spacing, find_layering(source_of(drawing)).step / (stroke_count + _SPARE_LEVELS))
    wanted = {SIZE: float(size), SPACING: float(spacing), **dict(zip(FACING_AXES, normal.tolist(), strict=True))}
    held = {name: get_input(modifier, name) for name in wanted if has_input(modifier, name)}
    set_inputs(modifier, {name: wanted[name] for name in held if not np.isclose(held[name], wanted[name], 1e-4, 1e-7)})


def _read_points(drawing: Object) -> tuple[Floats, int]:
    """Return the points (n, 3) in the object's space, and the number of strokes, of this frame or else of any key."""
    for keys in (drawings_shown_at(drawing, context().scene.frame_current), every_drawing(drawing)):
        points, count = [], 0
        for key in keys:
            if strokes := len(runs_of(key.data).counts):
                matrix = np.array(key.layer.matrix_local)
                points.append(read_column(key.data.attributes["position"]) @ matrix[:3, :3].T + matrix[:3, 3])
                count += strokes
        if count:
            return np.concatenate(points), count
    return np.zeros((0, 3)), 0


def _hide_flat(drawing: Object) -> None:
    """Keep the drawing out of renders. As a wire it can still be edited, and doesn't cover its body."""
    if not has_item(drawing, FLAT_DISPLAY):
        assign_item(drawing, FLAT_DISPLAY, {"was_rendered": not drawing.hide_render, "display": drawing.display_type})
    assign(drawing, display_type="WIRE")
    stop_rendering(drawing)


def _show_flat(drawing: Blender) -> None:
    if before := drawing.get(FLAT_DISPLAY):
        assign(drawing, display_type=before["display"])
        resume_rendering(drawing, bool(before["was_rendered"]))
        assign_item(drawing, FLAT_DISPLAY, None)


def render_flat() -> None:
    """For a trial: have drawings render in place of their bodies, as they must for an SVG."""
    for drawing in [obj for obj in blend().objects if has_item(obj, FLAT_DISPLAY) and obj.is_editable]:
        if read_record(drawing, "hidden") is None:
            bodies = bodies_of(drawing)
            change(drawing, hide_render=all(body.hide_render for body in bodies))
            for body in bodies:
                change(body, hide_render=True)


def remove_bodies(drawing: Object) -> None:
    """Delete the drawing's bodies, and let it render again."""
    layer = context().view_layer
    for body in bodies_of(drawing):
        if layer.objects.active == body and not drawing.hide_get():
            pass_on_view_layers(body, drawing)
        remove_modifier(body, BODY_NODES)
        delete(body, drawing)
    _show_flat(drawing)


def hand_over_bodies(drawing: Object, heir: Object | None) -> None:
    """Have the bodies show the drawing that takes this one's place. If no drawing does, they are removed."""
    if not has_item(drawing, FLAT_DISPLAY):
        return
    if heir is None or heir.type != "GREASEPENCIL":
        if heir is not None:  # it has copied the drawing's visibility
            change(heir, hide_render=not drawing[FLAT_DISPLAY]["was_rendered"])
        remove_bodies(drawing)
        return
    assign_item(heir, FLAT_DISPLAY, drawing[FLAT_DISPLAY].to_dict())
    _hide_flat(heir)
    for body in bodies_of(drawing):
        record(body, drawing=heir)
        note_related(drawings_of, body)
        seat_on(body, heir)
        restyle_body(body, None, None, None)


def keep_up(changed_data: set[int], objects_changed: bool) -> None:
    """Follow the artist's edits. `changed_data` holds the session ids of the Grease Pencil data that has changed.

    A drawing whose body was deleted renders again, and one that is now hidden behind a bake hands it on.
    """
    if not (changed_data or objects_changed):
        return
    with atomic():
        for body in blend().objects if objects_changed else ():
            _cover_again(body)
        for drawing in [obj for obj in blend().objects if has_item(obj, FLAT_DISPLAY) and not why_unwritable(obj)]:
            if objects_changed:
                _follow_objects(drawing)
            if drawing.data and drawing.data.session_uid in changed_data:
                refresh_bodies(drawing)


def _follow_objects(drawing: Object) -> None:
    """Hand its bodies to whichever drawing shows in its place now, or let it render if it has none."""
    if not bodies_of(drawing):
        if read_record(drawing, "hidden") is None:
            _show_flat(drawing)
    elif read_record(drawing, "hidden") is not None:
        if heirs := [obj for obj in stand_ins_of(drawing) if obj.type == "GREASEPENCIL"]:
            hand_over_bodies(drawing, heirs[0])
    elif not collections_of(drawing) and (source := source_of(drawing)):  # a stand-in that has been deleted
        hand_over_bodies(drawing, source)


def _cover_again(body: Object) -> None:
    """After an undo has brought a deleted body back, keep its drawing out of renders again."""
    drawing = drawing_of(body)
    if drawing and not has_item(drawing, FLAT_DISPLAY) and collections_of(body) and not why_unwritable(drawing):
        _hide_flat(drawing)
