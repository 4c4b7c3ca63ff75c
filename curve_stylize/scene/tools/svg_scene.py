"""Copying what a render shows of a Grease Pencil object, and naming what an SVG can't show."""

from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, Material, Object

from ...arrays import Floats
from ...media import MEDIA
from ..compat import Blender, Layer, present
from ..data.attribute_table import EMPTY, AttributeTable
from ..data.backdrops import WHITE_PAPER, read_world_paper
from ..data.conversion import Space, radius_scale
from ..data.dots import Placement, read_placement
from ..data.materials import INK, Colour, Paints, paints
from ..data.objects import grease_pencil_of
from ..data.palettes import key_of
from ..data.tables import read_table
from ..data.twins import texture_of
from ..schema import COLOURING_KEY, GUIDE, PLAIN_MATERIAL, TIME_CELLS
from .svg_art import Solid

_NEARLY_BLACK = 0.02  # linear; no light changes a darker colour visibly


@dataclass(frozen=True)
class Look:
    """What an SVG needs of a material."""

    line: Colour = INK
    fill: Colour = INK
    line_erases: bool = False
    fill_erases: bool = False
    dots: Placement | None = None
    """For a dotted line"""
    lost: tuple[str, ...] = ()
    """What an SVG can't show of it"""


@dataclass(frozen=True)
class ShownLayer:
    name: str
    table: AttributeTable
    paints: Paints
    space: Space
    opacity: float
    """Zero for a layer that can only serve as a mask"""
    blend_mode: str
    masks: dict[str, bool]
    """Whether each is inverted, by its layer's name"""


@dataclass(frozen=True)
class ShownObject:
    """One placement of a Grease Pencil object, or of filled art."""

    original: Object
    matrix: Floats
    """(4, 4), to the world"""
    layers: list[ShownLayer]
    """From the bottom up"""
    looks: list[Look]
    """For each material slot, and then one for strokes with none"""
    is_in_front: bool
    is_ordered_in_3d: bool
    solid: Solid | None = None
    """For a Text object or a filled curve, which has no layers"""


def merge_views(earlier: ShownObject, later: ShownObject) -> ShownObject:
    """A layer shows if it does in either view layer."""
    pairs = zip(earlier.layers, later.layers, strict=True)
    return replace(earlier, layers=[first if first.opacity else second for first, second in pairs])


def read_drawing(instance: DepsgraphObjectInstance, depsgraph: Depsgraph, hides_guides: bool) -> ShownObject:
    """Copy one placement of a Grease Pencil object. `hides_guides` does what its draw-on would, if that were on."""
    obj = present(instance.object)
    original = present(obj.original)
    data = grease_pencil_of(obj)
    matrix = np.array(instance.matrix_world, float)
    view_layer = present(depsgraph.view_layer).name

    layers = []
    for layer in data.layers:
        if _is_hidden(layer):
            continue
        key = layer.current_frame()
        table = read_table(key.drawing) if key and key.drawing else EMPTY
        table = table.select(~paints(obj, table).hidden)
        if hides_guides and TIME_CELLS in table.curves:
            table = table.select(table.curves[TIME_CELLS][:, 2] != GUIDE)
        space = _place_layer(layer, instance, depsgraph)
        opacity = layer.opacity if layer.viewlayer_render in ("", view_layer) else 0.0
        masks = _read_masks(layer)
        layers.append(ShownLayer(layer.name, table, paints(obj, table), space, opacity, layer.blend_mode, masks))
    looks = [*(_read_look(slot.material) for slot in obj.material_slots), Look()]
    return ShownObject(original, matrix, layers, looks, obj.show_in_front, data.stroke_depth_order == "3D")


def _place_layer(layer: Layer, instance: DepsgraphObjectInstance, depsgraph: Depsgraph) -> Space:
    """An instance's `object` may be its source, so only the instance's own matrix tells where it is."""
    matrix = np.array(instance.matrix_world, float)
    in_object = np.array(layer.matrix_local, float)
    if layer.parent:
        source = present(present(instance.object).original).evaluated_get(depsgraph)
        in_object = np.linalg.pinv(np.array(source.matrix_world, float)) @ Space.of(source, layer).matrix
    return Space(matrix @ in_object, radius_scale(matrix))


def _with_groups(layer: Layer) -> list[Blender]:
    """The layer, and the groups that it is in."""
    nodes: list[Blender] = [layer]
    while nodes[-1].parent_group:
        nodes.append(nodes[-1].parent_group)
    return nodes


def _is_hidden(layer: Layer) -> bool:
    return any(node.hide for node in _with_groups(layer))


def _read_masks(layer: Layer) -> dict[str, bool]:
    is_off_in_view_layer = layer.viewlayer_render and not layer.use_viewlayer_masks
    if is_off_in_view_layer or not all(node.use_masks for node in _with_groups(layer)):
        return {}
    return {mask.name: mask.invert for mask in layer.mask_layers if not mask.hide and mask.name != layer.name}


def _is_world_paper(material: Material) -> bool:
    """Whether it is the paper under shading, in the world's colour."""
    if not (key := material.get(COLOURING_KEY)):
        return False
    paper = read_world_paper()
    colour = present(material.grease_pencil).fill_color[:]
    return key == key_of(paper) and np.allclose(colour, present(paper.fill), atol=1e-4)


def _read_look(material: Material | None) -> Look:
    style: Blender = material and material.grease_pencil
    if material is None or style is None:
        return Look()
    texture = texture_of(material)
    is_dotted = style.mode != "LINE" and not (texture and texture.is_dabs)  # bristles are dabs that make a line
    losses = {
        "textures, which became plain colours": "TEXTURE" in (style.stroke_style, style.fill_style),
        "gradients, which became plain colours": style.fill_style == "GRADIENT",
        "square dots, which became round": style.mode == "BOX",
    }
    fill = np.array(style.fill_color)
    if style.fill_style == "GRADIENT":
        fill = (fill + np.array(style.mix_color)) / 2
    line = np.array(style.color)
    if texture and texture.medium in MEDIA:
        line[3] *= MEDIA[texture.medium].weight
        is_grained = style.fill_style == "TEXTURE" and material[PLAIN_MATERIAL].grease_pencil.fill_style == "SOLID"
        if is_grained:
            fill[3] *= MEDIA[texture.medium].weight
    if _is_world_paper(material):  # an SVG has no world, and is seen on white
        fill = np.array(WHITE_PAPER.fill)
    return Look(
        tuple(line.tolist()),
        tuple(fill),
        style.use_stroke_holdout,
        style.use_fill_holdout,
        read_placement(style) if is_dotted else None,
        tuple(loss for loss, applies in losses.items() if applies),
    )


def find_losses(obj: Object, placed: ShownObject, is_lit: bool) -> set[str]:
    """Return what an SVG can't show of a Grease Pencil object."""
    losses = set()
    if any(effect.show_render for effect in obj.shader_effects):
        losses.add("visual effects")
    lit_layers = {layer.name for layer in grease_pencil_of(obj).layers if layer.use_lights and is_lit}
    for layer in placed.layers:
        if not (layer.opacity and len(layer.table)):
            continue
        slots = np.unique(layer.table.curve("material_index").clip(0, len(placed.looks) - 1))
        looks = [placed.looks[slot] for slot in slots]
        losses.update(*(look.lost for look in looks))
        has_colour = any(max(look.line[:3]) > _NEARLY_BLACK for look in looks) or layer.paints.filled.any()
        if layer.name in lit_layers and has_colour:
            losses.add("lighting")
        if layer.table.curve("softness").any():
            losses.add("soft edges")
    return losses
