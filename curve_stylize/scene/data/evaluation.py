"""What only Blender can work out: the points along its curves, and vertex weights."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ..compat import Blender, blend, grease_pencils, resample_as_evaluated
from .nodes import Graph
from .tables import POLY, WEIGHT, AttributeTable, read_table, write_table


@contextmanager
def _scratch(build: Callable[[Graph], Blender]) -> Iterator[tuple[Blender, Callable[[], AttributeTable]]]:
    """An object in a scene of its own, and a way to read its one drawing after the nodes."""
    scene, data, graph = blend().scenes.new(".scratch"), grease_pencils().new(".scratch"), Graph(".scratch", {})
    obj = blend().objects.new(".scratch", data)

    def evaluate() -> AttributeTable:
        scene.view_layers[0].update()
        return read_table(obj.evaluated_get(scene.view_layers[0].depsgraph).data.layers[0].frames[0].drawing)

    try:
        scene.collection.objects.link(obj)
        data.layers.new("Layer").frames.new(scene.frame_current)
        obj.modifiers.new("Nodes", "NODES").node_group = graph.finish(build(graph))
        yield obj, evaluate
    finally:
        blend().scenes.remove(scene)
        blend().objects.remove(obj)
        grease_pencils().remove(data)
        blend().node_groups.remove(graph.tree)


def as_polylines(table: AttributeTable) -> AttributeTable:
    if (table.curve("curve_type") == POLY).all():
        return table

    def build(graph: Graph) -> Blender:
        node = graph.node("ResampleCurve", {0: graph.inputs[0]})
        resample_as_evaluated(node)
        return node.outputs[0]

    # Weights go through as attributes, by number, since Blender 4.5 cuts long names short.
    aliases = {name: f"cs_weight_{index}" for index, name in enumerate(table.points) if name.startswith(WEIGHT)}
    plain = {aliases.get(name, name): values for name, values in table.points.items()}
    with _scratch(build) as (obj, evaluated):
        write_table(
            obj.data.layers[0].frames[0].drawing,
            AttributeTable(table.runs, {**plain, "radius": table.point("radius")}, table.curves, table.types),
        )
        result = evaluated()
    names = {alias: name for name, alias in aliases.items()}
    points = {names.get(name, name): values for name, values in result.points.items()}
    return AttributeTable(result.runs, points, table.curves, table.types)


def with_weights(table: AttributeTable, drawing: Blender, groups: Sequence[str]) -> AttributeTable:
    if not (groups and len(table)):
        return table

    def build(graph: Graph) -> Blender:
        geometry = graph.inputs[0]
        for index, group in enumerate(groups):
            geometry = graph.stored(geometry, f"{WEIGHT}{index}", graph.attribute(group))
        return geometry

    with _scratch(build) as (obj, evaluated):
        for group in groups:
            obj.vertex_groups.new(name=group)
        obj.data.layers[0].frames[0].drawing = drawing
        weights = evaluated().points
    found = {WEIGHT + group: weights[f"{WEIGHT}{index}"] for index, group in enumerate(groups)}
    return table.with_points(**{name: values for name, values in found.items() if values.any()})
