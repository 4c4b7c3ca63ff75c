"""Building and reading Blender data without the code under test."""

import numpy as np
from shapes import circle, wave

_KEYS = {"FLOAT_VECTOR": ("vector", 3), "FLOAT_COLOR": ("color", 4), "INT32_2D": ("value", 2), "FLOAT2": ("vector", 2)}
LINES = [wave(2, 0.2), circle(0.6, (1, 1.2)), wave(2, 0.3, 1, (0, -1))]


def put(drawing, name, kind, domain, values):
    attribute = drawing.attributes.get(name) or drawing.attributes.new(name, kind, domain)
    attribute.data.foreach_set(_KEYS.get(kind, ("value",))[0], np.ravel(values).tolist())


def get(drawing, name):
    attribute = drawing.attributes[name]
    key, width = _KEYS.get(attribute.data_type, ("value", 1))
    values = np.zeros(len(attribute.data) * width)
    attribute.data.foreach_get(key, values)
    return values.reshape(-1, width) if width > 1 else values


def upright(line):
    return line if line.shape[1] == 3 else np.column_stack([line[:, 0], 0 * line[:, 0], line[:, 1]])


def draw(drawing, lines, radius=0.01):
    """Add strokes, as a brush would."""
    if not lines:
        return
    before = {name: get(drawing, name) for name in ("position", "radius", "opacity") if name in drawing.attributes}
    drawing.add_strokes([len(line) for line in lines])
    points = np.concatenate([upright(np.array(line, float)) for line in lines])
    for name, values in (
        ("position", points),
        ("radius", np.full(len(points), radius)),
        ("opacity", np.ones(len(points))),
    ):
        total = len(drawing.attributes["position"].data)
        old = before.get(name, np.full(total - len(points), 1.0 if name == "opacity" else 0.01))
        put(drawing, name, "FLOAT_VECTOR" if name == "position" else "FLOAT", "POINT", np.append(old, values))
    drawing.tag_positions_changed()


def add_drawing(bpy, lines=LINES, name="Art"):
    bpy.ops.object.grease_pencil_add(type="EMPTY")
    obj = bpy.context.object
    obj.name = name
    draw(first(obj), lines)
    return obj


def first(obj):
    return obj.data.layers[0].frames[0].drawing


def strokes(drawing):
    if len(drawing.curve_offsets) < 2:
        return []
    return np.split(get(drawing, "position"), [offset.value for offset in drawing.curve_offsets][1:-1])


def contents(drawing):
    return {item.name: get(drawing, item.name).tolist() for item in drawing.attributes if item.name[0] != "."}


def shown(bpy, obj, frame, layer=0):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.layers[layer].current_frame().drawing


def length(lines):
    return sum(np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in lines)


def select(bpy, *objects):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def reopen(bpy, path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))


def pick(bpy, obj, *indices):
    """In Edit Mode, select whole strokes of the first drawing."""
    bpy.ops.object.mode_set(mode="EDIT")
    counts = [len(line) for line in strokes(first(obj))]
    put(first(obj), ".selection", "BOOLEAN", "POINT", np.repeat(np.isin(np.arange(len(counts)), indices), counts))


def erase(bpy, obj, where):
    """Delete the points of the first drawing for whose positions `where` is true."""
    bpy.ops.object.mode_set(mode="EDIT")
    put(first(obj), ".selection", "BOOLEAN", "POINT", where(get(first(obj), "position")))
    bpy.ops.grease_pencil.delete()
    bpy.ops.object.mode_set(mode="OBJECT")


def sculpt(drawing, move):
    put(drawing, "position", "FLOAT_VECTOR", "POINT", move(get(drawing, "position")))
    drawing.tag_positions_changed()


def add_material(bpy, obj, name):
    material = bpy.data.materials.new(name)
    bpy.data.materials.create_gpencil_data(material)
    obj.data.materials.append(material)
    return len(obj.data.materials) - 1


def weights(bpy, obj, group):
    """Of the first drawing. Python can read them only as what they do, so here they push points out of the page."""
    push = obj.modifiers.new("Push", "GREASE_PENCIL_OFFSET")
    push.vertex_group_name, push.location = group, (0, 1, 0)
    pushed = get(first(obj.evaluated_get(bpy.context.evaluated_depsgraph_get())), "position")
    obj.modifiers.remove(push)
    return (pushed - get(first(obj), "position"))[:, 1]


def assert_shows(drawing, lines):
    found = strokes(drawing)
    assert [len(line) for line in found] == [len(line) for line in lines]
    assert all(np.allclose(a, upright(b), atol=1e-4) for a, b in zip(found, lines, strict=True))
