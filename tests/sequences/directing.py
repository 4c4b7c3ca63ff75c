"""What an artist might do to time the scene and make it move."""

import bpy
from scenes import select

from .ledger import OWN_MODIFIER

MODIFIERS = ["GREASE_PENCIL_NOISE", "GREASE_PENCIL_MIRROR", "GREASE_PENCIL_TIME", "GREASE_PENCIL_SUBDIV"]


def sequence(session):
    art = session.art()
    session.mode("OBJECT")
    visible = sorted((obj for obj in bpy.context.scene.objects if obj.visible_get()), key=lambda obj: obj.name)
    select(bpy, *[obj for obj in visible if session.chance.random() < 0.6], art)
    session.call("sequence", use_pen=session.pick([True, False]), use_camera=session.pick([True, False]))


def edit_list(session):
    panel = bpy.context.scene.curve_stylize_sequence
    if not panel.steps:
        return
    session.mode("OBJECT")
    index = session.pick(range(len(panel.steps)))
    action = session.pick(
        ["move_step", "erase_piece", "remove_step", "remove_sequence", "cue_to_markers", *["set"] * 3]
    )
    if action == "set":
        row = panel.steps[index]
        changes = [(row, "duration", 9), (row, "hold", 3), (panel, "active", index)]
        changes += [(panel, name, not getattr(panel, name)) for name in ("use_pen", "use_camera")]
        holder, name, value = session.pick(changes)
        print("    ", name, value)
        setattr(holder, name, value)
        session.push()
    else:
        session.call(action, **{} if action in ("remove_sequence", "cue_to_markers") else {"step": index})


def edit_markers(session):
    session.mode("OBJECT")
    markers = bpy.context.scene.timeline_markers
    marker = session.pick(markers)
    action = session.pick(["add", "move", "move", "rename", "remove"]) if marker else "add"
    print("    ", action)
    if action == "add":
        markers.new(f"Cue {len(markers)}", frame=session.pick(range(1, 60)))
        session.push()
        session.call("cue_to_markers")
    elif action == "move":
        marker.frame = session.pick(range(1, 60))
    elif action == "rename":
        marker.name += " again"
    else:
        markers.remove(marker)
    session.push()


def leave_out_piece(session):
    """Switch a piece of the sequence off in renders, or on again."""
    row = session.pick(bpy.context.scene.curve_stylize_sequence.steps)
    if piece := row and bpy.context.scene.objects.get(row.name):
        session.mode("OBJECT")
        piece.hide_render = not piece.hide_render
        session.push()


def drag_keys(session):
    """Move or delete the last key of any curve, or move them all, as in the Dope Sheet."""
    session.mode("OBJECT")
    strips = [strip for action in bpy.data.actions for layer in action.layers for strip in layer.strips]
    curves = [curve for strip in strips for bag in strip.channelbags for curve in bag.fcurves if curve.keyframe_points]
    if not (curve := session.pick(curves)):
        return
    action = session.pick(["last", "last", "all", "delete"])
    print("    ", action, curve.id_data.name, curve.data_path)
    keys = curve.keyframe_points
    if action == "delete":
        keys.remove(keys[-1])
    else:
        shift = session.pick([-3, 7])
        for key in keys if action == "all" else keys[-1:]:
            key.co_ui.x += shift
    curve.update()
    curve.id_data.update_tag()
    session.push()


def key_strength(session):
    session.art()
    session.call(session.pick(["key_strength", "key_strength", "remove_strength"]))


def leave_out_layer(session):
    session.art()
    session.call("leave_out_layer", leave_out=session.pick([True, False]))


def own_pen(session):
    session.mode("OBJECT")
    if not (pen := session.pick(obj for obj in bpy.context.scene.objects if obj.name == "Hand")):
        bpy.ops.object.empty_add()
        pen = bpy.context.object
        pen.name = "Hand"
        session.push()
    session.art()
    session.call(session.pick(["animate", "sequence"]), pen=pen.name)


def edit_modifiers(session):
    """Add a modifier or an armature of the artist's, or move or remove any modifier, even one of ours."""
    obj = session.art()
    session.mode("OBJECT")
    action = session.pick(["add", "armature", "move", "remove"]) if obj.modifiers else "add"
    print("    ", action)
    if action == "add":
        obj.modifiers.new(OWN_MODIFIER, session.pick(MODIFIERS))
    elif action == "armature":
        obj.modifiers.new(OWN_MODIFIER, "GREASE_PENCIL_ARMATURE").object = _add_armature(obj)
    elif action == "move":
        obj.modifiers.move(len(obj.modifiers) - 1, 0)
    else:
        obj.modifiers.remove(session.pick(obj.modifiers))
    session.push()


def _add_armature(obj):
    """Return one with a keyed bone, which moves the drawing's first vertex group if there is one."""
    bpy.ops.object.armature_add()
    armature = bpy.context.object
    bone = armature.pose.bones[0]
    bone.name = obj.vertex_groups[0].name if obj.vertex_groups else "Bone"
    for frame in (8, 1):
        bone.location.x = (frame - 1) / 10
        bone.keyframe_insert("location", frame=frame)
    select(bpy, obj)
    return armature


KEEP_EVERY_LINE = {
    sequence: 3,
    edit_list: 4,
    edit_markers: 2,
    leave_out_piece: 2,
    drag_keys: 3,
    key_strength: 2,
    leave_out_layer: 1,
    own_pen: 1,
    edit_modifiers: 3,
}
