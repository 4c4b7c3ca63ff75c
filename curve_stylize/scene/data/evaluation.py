"""What only Blender can work out: the points along its curves, and vertex weights."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from bpy.types import NodesModifier, NodeSocket, Object

from ..compat import DrawingData, Frame, blend, grease_pencils, present, resample_as_evaluated
from .attribute_table import POLY, WEIGHT, AttributeTable
from .nodes import Graph
from .objects import grease_pencil_of
from .tables import read_table, write_table


@contextmanager
def _scratch(build: Callable[[Graph], NodeSocket]) -> Iterator[tuple[Object, Callable[[], AttributeTable]]]:
    """An object in a scene of its own, and a way to read its one drawing after the nodes."""
    scene = blend().scenes.new(".scratch")
    data = grease_pencils().new(".scratch")
    graph = Graph(".scratch", {})
    obj = blend().objects.new(".scratch", data)

    def evaluate() -> AttributeTable:
        view_layer = scene.view_layers[0]
        view_layer.update()
        evaluated = obj.evaluated_get(present(view_layer.depsgraph))
        return read_table(present(_only_key(evaluated).drawing))

    try:
        present(scene.collection).objects.link(obj)
        data.layers.new("Layer").frames.new(scene.frame_current)
        modifier = cast(NodesModifier, obj.modifiers.new("Nodes", "NODES"))
        modifier.node_group = graph.finish(build(graph))
        yield obj, evaluate
    finally:
        blend().scenes.remove(scene)
        blend().objects.remove(obj)
        grease_pencils().remove(data)
        blend().node_groups.remove(graph.tree)


def _only_key(obj: Object) -> Frame:
    return grease_pencil_of(obj).layers[0].frames[0]


def as_polylines(table: AttributeTable) -> AttributeTable:
    if (table.curve("curve_type") == POLY).all():
        return table

    def build(graph: Graph) -> NodeSocket:
        node = graph.node("ResampleCurve", {0: graph.inputs[0]})
        resample_as_evaluated(node)
        return node.outputs[0]

    # Weights go through as attributes, by number, since Blender 4.5 cuts long names short.
    aliases = {name: f"cs_weight_{index}" for index, name in enumerate(table.points) if name.startswith(WEIGHT)}
    plain = {aliases.get(name, name): values for name, values in table.points.items()}
    with _scratch(build) as (obj, evaluate):
        write_table(
            present(_only_key(obj).drawing),
            AttributeTable(table.runs, {**plain, "radius": table.point("radius")}, table.curves, table.types),
        )
        result = evaluate()
    names = {alias: name for name, alias in aliases.items()}
    points = {names.get(name, name): values for name, values in result.points.items()}
    return AttributeTable(result.runs, points, table.curves, table.types)


def with_weights(table: AttributeTable, drawing: DrawingData, groups: Sequence[str]) -> AttributeTable:
    if not (groups and len(table)):
        return table

    def build(graph: Graph) -> NodeSocket:
        geometry = graph.inputs[0]
        for index, group in enumerate(groups):
            geometry = graph.stored(geometry, f"{WEIGHT}{index}", graph.attribute(group))
        return geometry

    with _scratch(build) as (obj, evaluate):
        for group in groups:
            obj.vertex_groups.new(name=group)
        _only_key(obj).drawing = drawing
        weights = evaluate().points
    found = {WEIGHT + group: weights[f"{WEIGHT}{index}"] for index, group in enumerate(groups)}
    return table.with_points(**{name: values for name, values in found.items() if values.any()})
