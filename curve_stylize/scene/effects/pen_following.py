"""Telling a pen's helper where the drawing's visible tip is to be found."""

from itertools import product

from bpy.types import NodesModifier, Object

from ..compat import Blender, Layer, input_path, present
from ..data.keyframes import add_driver, find_driver, remove_driver
from ..data.nodes import add_modifier, find_group, modifier_of, set_group, set_inputs
from ..data.objects import grease_pencil_of, kind_of
from ..journal import assign, change, discard_if_unused, discard_part, is_discarded, note_created
from ..schema import TUBE
from .node_groups import PEN_LAYER, PEN_TIP
from .pen_nodes import DRAWING, INVERSE_INPUTS, LAYER, PARENT_INPUTS, build_pen_layer

PLAIN_LAYER = 1
"""The number by which the pen knows the strokes of all layers that have no parent. The others count on from it."""
_CHANNELS = [f"{part}_{axis}" for part, axis in product(("LOC", "ROT", "SCALE"), "XYZ")]


def number_parented_layers(obj: Object) -> dict[Layer, int]:
    """Return the number by which the pen knows the strokes of each layer that has a parent."""
    layers = grease_pencil_of(obj).layers if obj.type == "GREASEPENCIL" else ()
    parented = [layer for layer in layers if layer.parent]
    return {layer: number for number, layer in enumerate(parented, PLAIN_LAYER + 1)}


def follow_drawing(obj: Object, helper: Object, pens: list[Object]) -> None:
    """Have the helper read the object's evaluated strokes, unless those depend on the helper or on its `pens`."""
    is_read = kind_of(obj) != TUBE and not _depends_on(obj, {helper, *pens})
    if modifier := modifier_of(helper, PEN_TIP):
        set_inputs(modifier, {DRAWING: obj if is_read else None})
    layers = number_parented_layers(obj) if is_read else {}
    modifiers = _find_layer_modifiers(helper)
    for spare in modifiers[len(layers) :]:
        _remove_layer_modifier(helper, spare)
    for index, (layer, number) in enumerate(layers.items()):
        tree = find_group(PEN_LAYER) or note_created(build_pen_layer())
        modifier = modifiers[index] if index < len(modifiers) else add_modifier(helper, PEN_LAYER, tree)
        if modifier.node_group is None:
            set_group(modifier, tree)
        _follow_parent(helper, modifier, layer, number)


def stop_following(helper: Object) -> None:
    """Let go of the drawing, and of the group that follows layers' parents, before the helper is deleted."""
    if modifier := modifier_of(helper, PEN_TIP):  # Blender 5.2 would go on counting a removed modifier as a user
        set_inputs(modifier, {DRAWING: None})
    for modifier in _find_layer_modifiers(helper):
        _remove_layer_modifier(helper, modifier)


def _depends_on(obj: Object, others: set[Object]) -> bool:
    """Return whether its strokes are made or moved by any of the others. Line Art may trace any mesh of the scene."""
    layers = number_parented_layers(obj)
    used = {getattr(modifier, name, None) for modifier in obj.modifiers for name in ("object", "target")}
    used |= {layer.parent for layer in layers}
    others = others.union(*(other.children_recursive for other in others)) if used - {None} else others
    return bool(used & others) or any(modifier.type == "LINEART" for modifier in obj.modifiers)


def _find_layer_modifiers(helper: Object) -> list[NodesModifier]:
    modifiers = (item for item in helper.modifiers if isinstance(item, NodesModifier) and not is_discarded(item))
    return [modifier for modifier in modifiers if modifier.name.startswith(PEN_LAYER)]


def _remove_layer_modifier(helper: Object, modifier: NodesModifier) -> None:
    for curve in list(helper.animation_data.drivers) if helper.animation_data else ():
        if curve.data_path.startswith(modifier.path_from_id()):
            remove_driver(helper, curve)
    discard_part(modifier, helper.modifiers.remove)
    if modifier.node_group:
        discard_if_unused(modifier.node_group)


def _follow_parent(helper: Object, modifier: NodesModifier, layer: Layer, number: int) -> None:
    """Drive the modifier's inputs by the transform of the layer's parent, which may be a bone."""
    location, rotation, scale = layer.matrix_parent_inverse.decompose()
    inverse = (*location[:], *rotation.to_euler()[:], *scale[:])
    set_inputs(modifier, {LAYER: number, **dict(zip(INVERSE_INPUTS, inverse, strict=True))})
    for name, channel in zip(PARENT_INPUTS, _CHANNELS, strict=True):
        path = input_path(modifier, name)
        driver = present((find_driver(helper, path) or add_driver(helper, path)).driver)
        variable: Blender = driver.variables[0] if driver.variables else driver.variables.new()
        if variable.type != "TRANSFORMS":
            assign(variable, type="TRANSFORMS")
        target = variable.targets[0]
        change(target, id=layer.parent, bone_target=layer.parent_bone, transform_type=channel, rotation_mode="XYZ")
