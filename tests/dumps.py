"""All that a file holds, as plain values, read through Blender's own description of its data."""

import bpy
import numpy as np

_WORKED_OUT = {
    *("rna_type", "original", "session_uid", "tag", "preview", "is_evaluated", "is_runtime_data", "id_data"),
    *("bound_box", "dimensions", "matrix_world", "matrix_local", "texspace_location", "texspace_size"),
    *("execution_time", "node_warnings", "panels", "bakes", "is_valid", "error_location", "error_rotation"),
    *("depsgraph", "all_objects", "has_data", "bindcode", "pixels", "size", "resolution", "channels", "depth"),
    *(("show_stroke", "show_fill") if bpy.app.version >= (5, 1) else ()),
}
"""Not stored, or only a cache of what is."""
_ONLY = {
    "Scene": (
        *("name", "frame_current", "frame_subframe", "frame_start", "frame_end", "camera", "collection"),
        *("view_layers", "animation_data", "curve_stylize"),
    ),
    "ViewLayer": ("name",),
    "CURVE_STYLIZE_PG_scene": ("rules", "use_pen", "pen", "centre"),
    "CURVE_STYLIZE_PG_object": (),
    "Mesh": ("name", "users", "attributes", "materials"),
    "Curves": ("name", "users", "attributes", "materials", "curve_offset_data"),
    "Material": ("name", "users", "diffuse_color", "grease_pencil"),
    "GeometryNodeTree": ("name", "users"),
    "Text": ("name", "users", "use_fake_user"),
    "Image": ("name", "users"),
    "VectorFont": ("name",),
}
"""Large structures of which the extension can reach only a part. Its own proxies store nothing."""
_INTERFACE = ("screens", "window_managers", "workspaces", "brushes", "palettes", "all_ids")
_properties = {}


def dump():
    """A flat dictionary, so that a difference names its place."""
    bpy.context.view_layer.update()
    found = {}
    for kind, declared in bpy.data.bl_rna.properties.items():
        if declared.type == "COLLECTION" and kind not in _INTERFACE:
            for block in getattr(bpy.data, kind):
                _read(block, f"{kind}[{block.name}]", found, set())
    for obj in bpy.data.objects:
        found[f"{obj.name} in the world"] = np.round(obj.matrix_world, 4).tolist()
        if obj.type == "GREASEPENCIL" and obj.vertex_groups:
            found[f"{obj.name} weights"] = [weights(obj, group.name).tolist() for group in obj.vertex_groups]
    for scene in bpy.data.scenes:
        for layer in scene.view_layers:
            found[f"{scene.name} {layer.name}"] = (
                repr(layer.objects.active),
                {obj.name: (obj.hide_get(view_layer=layer), obj.select_get(view_layer=layer)) for obj in scene.objects},
            )
    return found


def differences(before, after):
    places = sorted(before.keys() | after.keys())
    return [place for place in places if before.get(place, "absent") != after.get(place, "absent")]


def weights(obj, group):
    """Of the drawings on this frame. Python can't read them, but Geometry Nodes can copy them to an attribute."""
    tree = bpy.data.node_groups.new("Weights", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeInputNamedAttribute", "GeometryNodeStoreNamedAttribute", "NodeGroupOutput")
    start, read, store, end = map(tree.nodes.new, kinds)
    read.inputs["Name"].default_value = group
    store.inputs["Name"].default_value = "weight"
    tree.links.new(start.outputs[0], store.inputs[0])
    tree.links.new(read.outputs[0], store.inputs["Value"])
    tree.links.new(store.outputs[0], end.inputs[0])
    probe = bpy.data.objects.new("Probe", obj.data)
    bpy.context.scene.collection.objects.link(probe)
    probe.modifiers.new("Weights", "NODES").node_group = tree
    layers = probe.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.layers
    values = np.concatenate([_values(layer.current_frame().drawing.attributes["weight"]) for layer in layers])
    bpy.data.batch_remove([probe, tree])
    return values


def _values(attribute):
    if not len(attribute.data):
        return np.empty(0)
    first = attribute.data[0]
    key = next(key for key in ("vector", "color", "value") if hasattr(first, key))
    dtype = {"FLOAT": np.float32, "INT": np.int32, "BOOLEAN": bool}[first.bl_rna.properties[key].type]
    values = np.empty(len(attribute.data) * np.size(getattr(first, key)), dtype)
    attribute.data.foreach_get(key, values)
    return values


def _properties_of(struct):
    kind = struct.bl_rna.identifier
    if kind not in _properties or kind.startswith(("GeometryNodes", "Socket")):  # those differ with the node group
        _properties[kind] = [
            (name, declared.type, getattr(declared, "is_array", False) or getattr(declared, "is_enum_flag", False))
            for name, declared in struct.bl_rna.properties.items()
            if name in _ONLY.get(kind, [name]) and (name not in _WORKED_OUT or (name == "size" and "Curve" in kind))
        ]
    return _properties[kind]


def _read(struct, path, found, above):
    above = above | {(type(struct), struct.as_pointer())}
    simple = []
    for name, kind, is_array in _properties_of(struct):
        value = getattr(struct, name)
        if name == "attributes":
            for item in value:
                found[f"{path}.attributes[{item.name}]"] = item.domain, item.data_type, _values(item).tobytes()
        elif kind == "POINTER":
            _follow(value, f"{path}.{name}", found, above)
        elif kind == "COLLECTION":
            items = sorted(value, key=lambda item: item.name) if name == "objects" else value
            for index, item in enumerate(items):
                _follow(item, f"{path}.{name}[{index}]", found, above)
            if value and hasattr(value, "active"):
                found[f"{path}.{name}.active"] = getattr(value.active, "name", None)
        else:
            simple.append((f"{path}.{name}", _plain(value) if is_array else value))
    found.update(simple)
    if isinstance(struct, bpy.types.ID) or (isinstance(struct, bpy.types.NodesModifier) and bpy.app.version < (5, 2)):
        # Blender 4.5 keeps registered properties among the custom ones, from the first time that they are read.
        found.update({f"{path}[{key}]": _plain(item) for key, item in struct.items() if key not in _REGISTERED})


_REGISTERED = ("curve_stylize", "cycles")


def _follow(value, path, found, above):
    if value is None or (isinstance(value, bpy.types.ID) and not value.is_embedded_data):
        found[path] = repr(value)
    elif (type(value), value.as_pointer()) not in above and not path.endswith(".cycles"):
        _read(value, path, found, above)


def _plain(value):
    if isinstance(value, bpy.types.ID):
        return repr(value)
    if hasattr(value, "items"):
        return {key: _plain(item) for key, item in value.items()}
    if hasattr(value, "__len__") and not isinstance(value, str | bytes | set):
        return [_plain(item) for item in value]
    return value
