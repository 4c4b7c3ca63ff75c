"""What an artist might do next."""

from dataclasses import replace
from importlib import import_module

import bpy
import numpy as np
from scenes import draw, get, put, reopen, select, strokes, upright

from . import directing, ledger, pieces, playback
from .ledger import SIZE, Expected, dense, points_with, tags_of

PRESETS = ["curls", "zigzag", "stitches", "ink", "brush", "dry-brush", "loose-sketch", "cloud", "clean-up"]
PRESETS += ["fill-hatch", "fill-scribble", "charcoal", "watercolor", "broad-nib", "centre-lines", "holly"]
PRESETS += ["berry-vine", "berries"]  # coloured borders, which the session saves
BLOCKS = "bl_ext.user_default.curve_stylize.curve_stylize.scene.data.blocks"
NEAR = 1.5 * SIZE  # a motif, and the height of a curl


def _shown(session):
    """The active drawing object, its current drawing and one of the tags in that, if any."""
    obj = session.art()
    key = obj.data.layers.active and obj.data.layers.active.current_frame()
    drawing = key and key.drawing
    return obj, drawing, drawing and session.pick(sorted(set(tags_of(drawing).tolist())))


def _select_points(session, drawing, points):
    session.mode("EDIT")
    bpy.ops.grease_pencil.select_all(action="DESELECT")
    if ".selection" in drawing.attributes:
        drawing.attributes.remove(drawing.attributes[".selection"])
    put(drawing, ".selection", "BOOLEAN", "POINT", points)


def _change(session, drawing, tag, **changes):
    session.ledger.enter(drawing, tags_of(drawing) == tag, replace(session.ledger[tag], **changes))


def _expect_as_seen(session, drawing, tag, **changes):
    tags = tags_of(drawing)
    is_shading = get(drawing, "cs_shading") > 0 if len(tags) and "cs_shading" in drawing.attributes else tags < 0
    shown = list(zip(strokes(drawing), tags, is_shading, strict=True))
    lines = [line for line, own, shades in shown if own == tag and not shades]
    lines = lines or [line for line, own, _ in shown if own == tag]
    if lines:
        tolerance = max(session.ledger[tag].tolerance, NEAR)
        _change(session, drawing, tag, line=dense(lines), tolerance=tolerance, **changes)


def add_line(session, drawing):
    x = np.linspace(0, 2.5, 30)
    line = upright(np.column_stack([x, 0.3 * np.sin(2 * x + session.chance.uniform(0, 6))]))
    is_ring = session.chance.random() < 0.3  # which a look with shading shades
    if is_ring:
        line = upright(0.4 * np.column_stack([np.cos(2.45 * x), np.sin(2.45 * x)]))
    line += session.chance.uniform(-3, 3, 3) * [1, 0, 1]
    draw(drawing, [line])
    count = len(tags_of(drawing))
    if is_ring and bpy.app.version >= (5, 1):
        drawing.strokes[count - 1].fill_id = len(session.ledger) + 1
        drawing.strokes[count - 1].fill_opacity = 1
    session.ledger.enter(drawing, np.arange(count) == count - 1, Expected(line))


# Ours.
def stylize(session):
    session.art()
    session.call("stylize", preset=session.pick(PRESETS), size=SIZE)


def update(session):
    session.art()
    session.call("update", seed=session.pick(range(9)), keys=session.pick(["AUTO", "CURRENT", "ALL"]))


def revert(session):
    session.art()
    session.call("revert")


def batch(session):
    session.call("batch", preset=session.pick(PRESETS), size=SIZE)


def effects(session):
    session.art()
    name = session.pick(["animate", "animate", "remove_animation", "boil", "remove_boil", "flip_direction"])
    session.call(name, **{"use_pen": session.pick([True, False])} if name == "animate" else {})


def live(session):
    session.art()
    session.call("live")


def edit_sketch(session):
    session.art()
    session.call("edit_sketch")


def remove_unused(session):
    session.mode("OBJECT")
    session.call("remove_unused")


def edit_look(session):
    """Change a setting in the panel, which acts on the selection at once."""
    session.art()
    session.mode("OBJECT")
    bpy.context.scene.curve_stylize_look.seed = session.pick(range(9))
    session.push()


def presets(session):
    session.art()
    name = f"Mine {session.chance.integers(10**9)}"
    session.call(session.pick(["learn_style", "save_preset"]), name=name)
    session.call("rename_preset", name=f"{name} again")
    session.call("delete_preset")
    session.mode("OBJECT")
    bpy.context.scene.curve_stylize.preset = session.pick(PRESETS)
    bpy.context.scene.curve_stylize.size = SIZE
    session.push()


# Blender's, which change no line.
def change_mode(session):
    session.art()
    session.mode(session.pick(["OBJECT", "EDIT", "PAINT_GREASE_PENCIL", "SCULPT_GREASE_PENCIL"]))


def scrub(session):
    bpy.context.scene.frame_set(session.pick(range(1, 9)))


def save_and_reopen(session):
    before = playback.play()
    reopen(bpy, session.folder / "a.blend")
    playback.assert_same(before, playback.play())
    session.push()


def purge(session):
    session.mode("OBJECT")
    if any(not obj.users for obj in getattr(bpy.data, "grease_pencils_v3", bpy.data.grease_pencils)):
        reopen(bpy, session.folder / "a.blend")  # purging what Separate leaves makes Blender miscount its materials
    bpy.data.orphans_purge(do_recursive=True)
    session.push()


def rename_or_lock_group(session):
    if group := session.pick(session.art().vertex_groups):
        session.mode("OBJECT")
        group.lock_weight = not group.lock_weight
        group.name = f"Bone {session.chance.integers(999)}"
        session.push()


def through_another_file(session):
    """By Append, or by Link and Make Local, after which the library is gone."""
    session.mode("OBJECT")
    names = {obj.name for obj, *_ in ledger.drawings()}
    linking = session.pick([True, False])
    if not linking:
        names |= {obj.name for obj in bpy.context.scene.objects if session.chance.random() < 0.5}
    path = session.folder / f"library {len(session.seen)}.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    import_module(BLOCKS).forget_remembered()
    bring = bpy.ops.wm.link if linking else bpy.ops.wm.append
    bring(directory=str(path / "Object"), files=[{"name": name} for name in sorted(names)])
    if linking:
        bpy.ops.object.make_local(type="SELECT_OBDATA_MATERIAL")
        for library in list(bpy.data.libraries):
            bpy.data.libraries.remove(library)
    bpy.context.scene.curve_stylize.size = SIZE
    session.push()


def undo(session):
    for _ in range(session.pick([1, 1, 2, 4])):
        _travel(session, bpy.ops.ed.undo)


def undo_and_redo(session):
    for operator in (bpy.ops.ed.undo, bpy.ops.ed.undo, bpy.ops.ed.redo, bpy.ops.ed.redo):
        _travel(session, operator)


def _travel(session, operator):
    if operator.poll():
        operator()
        bpy.context.view_layer.update()
        assert ledger.inventory() in session.seen


# Blender's, which edit.
def draw_a_line(session):
    _, drawing, _ = _shown(session)
    if drawing:
        session.mode("PAINT_GREASE_PENCIL")
        add_line(session, drawing)
        session.push()


def sculpt(session):
    _, drawing, tag = _shown(session)
    if tag:
        session.mode("SCULPT_GREASE_PENCIL")
        points = get(drawing, "position")
        own = points_with(drawing, tag)
        centre = session.pick(points[own])
        pull = 0.5 * np.exp(-((points - centre) ** 2).sum(axis=1)) * own
        put(drawing, "position", "FLOAT_VECTOR", "POINT", points + np.outer(pull, [0, 0, session.pick([1, -1])]))
        drawing.tag_positions_changed()
        _expect_as_seen(session, drawing, tag)
        session.push()


def erase(session):
    _, drawing, tag = _shown(session)
    if tag:
        session.mode("EDIT")
        x = get(drawing, "position")[:, 0]
        own = points_with(drawing, tag)
        _select_points(session, drawing, own & (np.abs(x - session.pick(x[own])) < 0.35))
        bpy.ops.grease_pencil.delete()
        _expect_as_seen(session, drawing, tag)
        session.push()


def paint(session):
    obj, drawing, tag = _shown(session)
    if not tag:
        return
    session.mode("OBJECT")
    own = points_with(drawing, tag)
    action = session.pick(["colour", "thicken", "weight", "material"])
    if action == "colour":
        colours = get(drawing, "vertex_color") if "vertex_color" in drawing.attributes else np.zeros((len(own), 4))
        red = session.chance.uniform(0.2, 1)
        if "cs_materials" in drawing.attributes:  # on a learned colour, thinner paint mixes with what the line had
            red = 1.0
        colours[own] = red
        put(drawing, "vertex_color", "FLOAT_COLOR", "POINT", colours)
        _change(session, drawing, tag, red=red)
    elif action == "thicken":
        put(drawing, "radius", "FLOAT", "POINT", get(drawing, "radius") * np.where(own, 1.2, 1))
        _change(session, drawing, tag, radius=session.ledger[tag].radius and 1.2 * session.ledger[tag].radius)
    elif action == "weight" and session.ledger[tag].weight == 0:
        group = obj.vertex_groups.new(name=f"Bone {session.chance.integers(999)}")
        drawing.set_vertex_weights(group.name, np.flatnonzero(own).tolist(), [0.6] * own.sum())
        _change(session, drawing, tag, weight=0.6)
    elif action == "material":
        name = session.pick(["Blue", "Green"])
        slots = [index for index, slot in enumerate(obj.material_slots) if slot.name.startswith(name)]
        if slots:
            before = get(drawing, "material_index") if "material_index" in drawing.attributes else 0
            put(
                drawing,
                "material_index",
                "INT",
                "CURVE",
                np.where(tags_of(drawing) == tag, slots[0], before).astype(int),
            )
            _change(session, drawing, tag, material=name)
    session.push()


def apply_transform(session):
    obj = session.art()
    session.mode("OBJECT")
    select(bpy, obj)
    obj.rotation_euler.y = session.chance.uniform(-2, 2)
    obj.location.x = session.chance.uniform(-1, 1)
    bpy.context.view_layer.update()
    matrix = np.array(obj.matrix_basis)
    bpy.ops.object.transform_apply()
    for drawing in [drawing for own, _, _, drawing in ledger.drawings() if own == obj]:
        for tag in set(tags_of(drawing).tolist()):
            _change(session, drawing, tag, line=session.ledger[tag].line @ matrix[:3, :3].T + matrix[:3, 3])
    session.push()


def cut_and_paste(session):
    _, drawing, tag = _shown(session)
    if not tag:
        return
    session.mode("EDIT")
    _select_points(session, drawing, points_with(drawing, tag))
    bpy.ops.grease_pencil.copy()
    bpy.ops.grease_pencil.delete()
    session.push()
    session.pick([remove_unused, scrub, save_and_reopen])(session)
    _, drawing, _ = _shown(session)
    if drawing and tag not in tags_of(drawing):
        session.mode("EDIT")
        before = set(tags_of(drawing).tolist())
        bpy.ops.grease_pencil.paste()
        for pasted in set(tags_of(drawing).tolist()) - before:
            _change(session, drawing, pasted, weight=None, material=None)  # what Blender pastes of those varies
        session.push()


def separate_or_join(session):
    obj, drawing, tag = _shown(session)
    others = sorted({own for own, *_ in ledger.drawings()} - {obj}, key=lambda own: own.name)
    if others:
        session.mode("OBJECT")
        others[0].hide_set(False)
        select(bpy, others[0], obj)
        bpy.ops.object.join()
    elif tag and len(set(tags_of(drawing))) > 1:
        session.mode("EDIT")
        _select_points(session, drawing, points_with(drawing, tag))
        bpy.ops.grease_pencil.separate(mode="SELECTED")
    session.push()


def copy_or_delete_drawing(session):
    obj = session.art()
    session.mode("OBJECT")
    select(bpy, obj)
    if len({own for own, *_ in ledger.drawings()}) > 1:
        bpy.ops.object.delete()
    else:
        bpy.ops.object.duplicate()
    session.push()


def rename(session):
    obj = session.art()
    session.mode("OBJECT")
    named = session.pick([obj, *obj.modifiers, *([obj.data.layers.active] if obj.data.layers.active else [])])
    named.name = f"{named.name.split('.')[0]}.{session.chance.integers(999)}"
    session.push()


def retime(session):
    layer = session.art().data.layers.active
    frames = [key.frame_number for key in layer.frames] if layer else []
    free = [frame for frame in range(1, 9) if frame not in frames]
    if frames and len(frames) < 4:
        session.mode("OBJECT")
        session.pick([layer.frames.move, layer.frames.copy])(session.pick(frames), session.pick(free))
        layer.id_data.update_tag()  # as the Dope Sheet does
        session.push()


def interpolate(session):
    layer = session.art().data.layers.active
    frames = sorted(key.frame_number for key in layer.frames) if layer else []
    if not 2 <= len(frames) <= 3 or frames[1] - frames[0] < 2:
        return
    if not all(len(tags_of(layer.get_frame_at(frame).drawing)) for frame in frames[:2]):
        return
    bpy.context.scene.frame_set(frames[0] + 1)
    session.mode("EDIT")
    bpy.ops.grease_pencil.interpolate_sequence(step=2)
    for key in layer.frames:
        for tag in set(tags_of(key.drawing).tolist()) if key.frame_number not in frames else ():
            # Blender pairs strokes by their order, so it may blend marks of quite different lines.
            unknown = dict.fromkeys(("radius", "red", "weight", "material"))
            _expect_as_seen(session, key.drawing, tag, may_be_longer=True, **unknown)
    session.push()


KEEP_EVERY_LINE = {
    stylize: 10,
    update: 5,
    revert: 2,
    batch: 1,
    effects: 6,
    live: 2,
    edit_sketch: 5,
    remove_unused: 2,
    edit_look: 2,
    presets: 0.5,
    change_mode: 4,
    scrub: 4,
    save_and_reopen: 3,
    purge: 1,
    rename_or_lock_group: 2,
    through_another_file: 1,
}
KEEP_EVERY_LINE |= pieces.KEEP_EVERY_LINE | directing.KEEP_EVERY_LINE
WEIGHTS = KEEP_EVERY_LINE | {
    undo: 9,
    undo_and_redo: 4,
    draw_a_line: 3,
    sculpt: 3,
    erase: 2,
    paint: 5,
    apply_transform: 1,
    cut_and_paste: 2,
    separate_or_join: 2,
    copy_or_delete_drawing: 2,
    rename: 1,
    retime: 2,
    interpolate: 1,
}
"""How often each step is taken."""
