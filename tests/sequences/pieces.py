"""What an artist might do with the objects beside the drawing: rigs, text, logos, 3D bodies and bakes."""

from xml.etree import ElementTree

import bpy
from scenes import select
from test_handles import lay_out, ours
from test_layering import add_logo
from tiny_font import make_font

from . import ledger

LOOKS = ["zigzag", "ink", "centre-lines", "charcoal", "berry-vine", "fill-hatch"]
LOGO = """<svg xmlns="http://www.w3.org/2000/svg">
<path d="M0 0h90v20h-70v60h-20z" fill="red" stroke="blue"/><path d="M40 40q20 40 50 0" fill="none" stroke="black"/>
</svg>"""
MOST_OBJECTS = 60  # beyond which a sequence only gets slower


def _add_curve(session):
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.object.name = ledger.SOURCE
    bpy.context.object.data.bevel_depth = session.pick([0, 0.03])


def _add_logo(_session):
    for curve in add_logo(bpy):
        curve.name = ledger.SOURCE


def _add_text_object(_session):
    bpy.ops.object.text_add()
    bpy.context.object.name = ledger.SOURCE
    bpy.context.object.data.body = "Li"


def _import_svg(session):
    path = session.folder / "Logo.svg"
    path.write_text(LOGO)
    session.call("import_svg", filepath=str(path))


def _write(session):
    font = session.folder / "Tiny.ttf"
    font.write_bytes(make_font())
    session.call("write_text", text="L", font=session.pick(["script", str(font)]))


def _add_rig(session):
    select(bpy, session.art())
    session.call("add_calligraphy")


def furnish(session):
    """Add a logo, a title and a keyed rig, give the drawing a border, a boil and a body, and sequence them all."""
    art = session.art()
    assert session.call("stylize", preset="berry-vine", size=ledger.SIZE)
    assert session.call("boil") and session.call("make_3d")
    for add in (_add_logo, _write, _add_rig):
        add(session)
    key = bpy.context.object.children[1]
    for frame in (1, 8):
        key.location.z += 0.3
        key.keyframe_insert("location", frame=frame)
    select(bpy, *[obj for obj in bpy.context.scene.objects if _has_strokes(obj) and obj.visible_get()], art)
    assert session.call("sequence", use_camera=True)
    bpy.context.scene.timeline_markers.new("Cue", frame=3)
    assert session.call("cue_to_markers")


def add_piece(session):
    session.mode("OBJECT")
    add = session.pick([_add_curve, _add_logo, _add_text_object, _import_svg, _write, _add_rig, _add_rig])
    print("    ", add.__name__)
    add(session)
    session.push()
    name = session.pick(["stylize", "animate", "sequence", None])
    if name == "stylize":
        _stylize(session)
    elif name:
        session.call(name, use_pen=session.pick([True, False]))


def _stylize(session):
    session.call("stylize", preset=session.pick(LOOKS), output=session.pick(["AUTO", "AUTO", "CURVE"]))


def _choose(session, is_wanted=lambda _obj: True):
    """Select one of the visible objects that are not the artist's drawing, and return it, if there is one."""
    session.mode("OBJECT")
    visible = [obj for obj in bpy.context.scene.objects if obj.visible_get() and not ledger.is_art(obj)]
    obj = session.pick(sorted(filter(is_wanted, visible), key=lambda obj: obj.name))
    if obj:
        print("     on", obj.name)
        select(bpy, obj)
        session.push()
    return obj


def _has_strokes(obj):
    return obj.type not in ("EMPTY", "CAMERA")


def use_piece(session):
    if not _choose(session, session.pick([_has_strokes, _has_strokes, bool])):
        return
    names = ["stylize", "update", "revert", "animate", "remove_animation", "boil", "key_strength", "make_3d"]
    name = session.pick([*names, "edit_key_points", "variations", "fit_gaussians", "write_text", "retype"])
    if name == "stylize":
        _stylize(session)
    elif name == "retype":
        bpy.context.object.curve_stylize.text = session.pick(["L", "LL"])
        session.push()
    else:
        session.call(name, **{"variations": {"count": 2}, "animate": {"use_pen": True}}.get(name, {}))


def handle_piece(session):
    """Do one of Blender's ordinary things to it. That may be to a helper of ours, such as a pen or a camera."""
    if not (obj := _choose(session)):
        return
    action = session.pick(["move", "rename", "delete", "duplicate", "duplicate linked", "duplicate family", "join"])
    print("    ", action)
    if action == "move":
        obj.location.x += 0.5
    elif action == "rename":
        obj.name = f"{ledger.SOURCE if ledger.is_source(obj) else 'Thing'}.{session.chance.integers(999)}"
    elif action == "delete":
        bpy.ops.object.delete()
    elif action == "join":
        if obj.type == "GREASEPENCIL" and (other := _choose(session, lambda own: own.type == obj.type and own != obj)):
            select(bpy, obj, other)
            bpy.ops.object.join()
    elif len(bpy.data.objects) < MOST_OBJECTS:
        if action == "duplicate family":
            parent = obj.parent if obj.parent and not ledger.is_art(obj.parent) else obj
            select(bpy, *[own for own in (*parent.children, parent) if own.visible_get()] or [obj])
        bpy.ops.object.duplicate(linked=action == "duplicate linked")
    session.push()


def pose_rig(session):
    """Key a key-point, or drag one of its handles."""
    key = _choose(session, lambda obj: "cs_order" in obj and obj.parent)
    if not key:
        return
    if session.pick([True, False]):
        for frame in (1, session.pick([4, 8])):
            key.location.z += 0.3
            key.keyframe_insert("location", frame=frame)
    elif rig := ours("targets.rigs").rig_of(key):
        layout = lay_out(bpy, rig)
        pointer = session.pick([*layout.centres, *layout.tips.ravel()])
        if hit := ours("handles.layout").pick([layout], pointer):
            drag = ours("handles.dragging").Drag(*hit, pointer)
            for distance in (10, 20):
                drag.move_to(pointer + distance * 1j)
                bpy.context.view_layer.update()
    session.push()


def model(session):
    if session.pick([True, False]) or not _choose(session, _has_strokes):
        session.art()
    name = session.pick(["make_3d", "make_3d", "make_3d", "remove_3d", "bake_mesh", "bake"])
    session.call(name, **{"start": 4, "end": 5} if name.startswith("bake") else {})


def export_svg(session):
    path = session.folder / "Scene.svg"
    path.unlink(missing_ok=True)
    if session.call("export_svg", filepath=str(path), kind=session.pick(["STILL", "PLOT", "ANIMATED"])):
        assert ElementTree.parse(path).getroot().tag.endswith("svg")


KEEP_EVERY_LINE = {add_piece: 4, use_piece: 4, handle_piece: 5, pose_rig: 3, model: 3, export_svg: 1}
