"""The group inside Draw On that paints filled art on. Art that is under way gives its place to its cells."""

from bpy.types import NodeSocket, NodeTree

from ..schema import CELL, CELL_DEPTH, CELL_PIECE, PAINTED, TIME_CELLS, TIME_FILL
from .node_math import MathGraph, SharingGraph, Value
from .time_nodes import HEAD_TIME, TAIL_TIME

# The group's inputs: the helper that holds the cells, and the curve or Text object that a stand-in shows.
CELLS = "Cells"
SOLID = "Solid"

_OWN_CELL = "cs_own_cell"  # a stroke attribute while the nodes run: its cell's index plus 1, or else 0
_FEWEST_CORNERS = 3
_FIRST_FILL_ID = 2**22  # above any of the artist's, and exact as a float
_SAME_PLACE = 1e-6  # in the object's units: corners of neighbouring cells that are one vertex
# Of the art's shorter side. Cells further than this from a solid were cut for another shape of it, whereas a finer
# resolution for the render moves its outline by less.
_MISFIT = 0.01
_STRAY_AREA = 0.002  # of the art, which may lie that far off all the same


def has_role(graph: MathGraph, role: int) -> NodeSocket:
    """Return whether each stroke is PAINTED, or a GUIDE."""
    return graph.is_equal(graph.separate_xyz(graph.attribute(TIME_CELLS, "FLOAT_VECTOR"))[2], role)


def needs_painting(graph: MathGraph) -> NodeSocket:
    cells, solid = (_has_faces(graph, _read_input(graph, name)) for name in (CELLS, SOLID))
    return graph.is_either(cells, solid)


def _read_input(graph: MathGraph, name: str) -> NodeSocket:
    return graph("ObjectInfo", {"Object": graph.inputs[name]}, out="Geometry")


def _has_faces(graph: MathGraph, geometry: NodeSocket) -> NodeSocket:
    return graph.is_greater(graph("AttributeDomainSize", {0: geometry}, out="Face Count"), 0)


def build_paint() -> NodeTree:
    graph = SharingGraph("Paint On", {HEAD_TIME: 1.0, TAIL_TIME: 0.0, CELLS: None, SOLID: None})
    painter = _Painter(graph)
    return graph.finish(painter.paint_solid(otherwise=painter.paint_fills(graph.inputs["Geometry"])))


class _Painter:
    """Adds nodes to a graph, for what shows between its head and its tail."""

    def __init__(self, graph: MathGraph) -> None:
        self._graph = graph
        self._head = graph.inputs[HEAD_TIME]
        self._tail = graph.inputs[TAIL_TIME]
        self._cells = _read_input(graph, CELLS)
        self._first_cell, self._cell_count, _ = self._read_vector(TIME_CELLS)

    def _read_vector(self, name: str) -> list[NodeSocket]:
        return self._graph.separate_xyz(self._graph.attribute(name, "FLOAT_VECTOR"))

    def _is_unfinished(self, begun: Value, finished: Value) -> NodeSocket:
        """Whether any of what is painted between these times is missing."""
        graph = self._graph
        return graph.is_either(graph.is_less(self._head, finished), graph.is_greater(self._tail, begun))

    def _sample(self, value: NodeSocket, index: NodeSocket, domain: str) -> NodeSocket:
        inputs: dict[str | int, NodeSocket] = {"Geometry": self._cells, "Value": value, "Index": index}
        return self._graph("SampleIndex", inputs, data_type="FLOAT_VECTOR", domain=domain)

    def paint_fills(self, strokes: NodeSocket) -> NodeSocket:
        """Each cell is a copy of its fill's stroke, and so has its layer, its place in the stack and its colour."""
        graph = self._graph
        begun, finished, _ = self._read_vector(TIME_FILL)
        is_cut = graph.are_both(has_role(graph, PAINTED), self._is_unfinished(begun, finished))
        geometry = graph("ResampleCurve", {"Curve": strokes, "Selection": is_cut, "Count": _FEWEST_CORNERS})
        amount = graph.either(is_cut, self._cell_count, 1)
        geometry, copy = graph.node("DuplicateElements", {0: geometry, "Amount": amount}, domain="SPLINE").outputs
        number = graph.multiply(is_cut, graph.add(graph.add(self._first_cell, copy), 1))
        geometry = graph.stored(geometry, _OWN_CELL, number, "CURVE")

        number = graph.attribute(_OWN_CELL)
        is_cell = graph.is_greater(number, 0)
        cell = self._sample(graph.attribute(CELL, "FLOAT_VECTOR"), graph.subtract(number, 1), "FACE")
        time, first_corner, corner_count = graph.separate_xyz(cell)
        is_absent = graph.are_both(is_cell, self._is_unfinished(time, time))
        geometry = graph("DeleteGeometry", {"Geometry": geometry, "Selection": is_absent}, domain="CURVE")
        geometry = graph("ResampleCurve", {"Curve": geometry, "Selection": is_cell, "Count": corner_count})
        corner = graph.add(first_corner, graph("SplineParameter", out="Index"))
        position = self._sample(graph("InputPosition"), corner, "POINT")
        geometry = graph("SetPosition", {"Geometry": geometry, "Selection": is_cell, "Position": position})
        own_fill = {"Selection": is_cell, "Name": "fill_id", "Value": graph.add(number, _FIRST_FILL_ID)}
        geometry = graph("StoreNamedAttribute", {0: geometry} | own_fill, domain="CURVE", data_type="INT")
        geometry = graph("RemoveAttribute", {"Geometry": geometry, "Name": _OWN_CELL})

        is_needed = graph.are_both(_has_faces(graph, self._cells), self._is_unfinished(0, 1))
        return graph.either(is_needed, geometry, strokes, "GEOMETRY")

    def paint_solid(self, otherwise: NodeSocket) -> NodeSocket:
        """Each letter or piece is the solid's own mesh as soon as it is whole."""
        graph = self._graph
        solid = _read_input(graph, SOLID)
        # Blender lists the materials of joined meshes in order, so the solid's slots keep their numbers.
        join = graph.node("JoinGeometry", {0: self._raise_cells()})
        graph.link(solid, join.inputs[0])
        is_cell = graph.is_greater(graph.attribute(CELL, "FLOAT_VECTOR"), 0)
        _, _, slot = self._read_vector(CELL_PIECE)
        geometry = graph("SetMaterialIndex", {0: join.outputs[0], "Selection": is_cell, "Material Index": slot})

        nearest = graph("SampleNearest", {"Geometry": self._cells}, domain="FACE")
        begun, finished, _ = graph.separate_xyz(
            self._sample(graph.attribute(CELL_PIECE, "FLOAT_VECTOR"), nearest, "FACE")
        )
        is_early = graph.are_both(graph.subtract(1, is_cell), self._is_unfinished(begun, finished))
        geometry = graph("DeleteGeometry", {"Geometry": geometry, "Selection": is_early}, domain="FACE")
        geometry = graph.either(self._are_cells_stale(solid), self._show_in_turn(solid), geometry, "GEOMETRY")
        geometry = graph.either(self._is_unfinished(0, 1), geometry, solid, "GEOMETRY")
        return graph.either(_has_faces(graph, solid), geometry, otherwise, "GEOMETRY")

    def _measure(self, geometry: NodeSocket, value: NodeSocket, statistic: str) -> NodeSocket:
        return self._graph("AttributeStatistic", {"Geometry": geometry, "Attribute": value}, out=statistic)

    def _are_cells_stale(self, solid: NodeSocket) -> NodeSocket:
        """Whether the solid has been retyped, edited or keyed into another shape since they were cut."""
        graph = self._graph
        x, y, z = graph.separate_xyz(graph("InputPosition"))
        flat = graph("ShaderNodeCombineXYZ", {"X": x, "Y": y})
        art, cells = (graph("SetPosition", {"Geometry": each, "Position": flat}) for each in (solid, self._cells))
        depth = self._measure(self._cells, graph.attribute(CELL_DEPTH), "Max")
        misfit = graph.math("ABSOLUTE", graph.subtract(self._measure(solid, z, "Range"), depth))
        shorter_side = graph.math("MINIMUM", self._measure(solid, x, "Range"), self._measure(solid, y, "Range"))
        allowed = graph.multiply(shorter_side, _MISFIT)
        is_stale = graph.is_greater(misfit, allowed)
        # By area, since imported art has stray slivers that no cell covers.
        area = graph("InputMeshFaceArea")
        for one, other in ((art, cells), (cells, art)):
            is_apart = graph.is_greater(graph("Proximity", {0: other}, out="Distance"), allowed)
            apart, whole = (
                graph("AttributeStatistic", {"Geometry": one, "Attribute": value}, out="Sum", domain="FACE")
                for value in (graph.multiply(area, is_apart), area)
            )
            is_stale = graph.is_either(is_stale, graph.is_greater(apart, graph.multiply(whole, _STRAY_AREA)))
        return is_stale

    def _show_in_turn(self, solid: NodeSocket) -> NodeSocket:
        """Return whole letters or pieces, from left to right. This needs no cells."""
        graph = self._graph
        x, _, _ = graph.separate_xyz(graph("InputPosition"))
        across = graph.divide(graph.subtract(x, self._measure(solid, x, "Min")), self._measure(solid, x, "Range"))
        piece = graph("InputMeshIsland", out="Island Index")
        total, count = (
            graph("AccumulateField", {"Value": each, "Group ID": piece}, out="Total") for each in (across, 1)
        )
        time = graph.divide(total, count)
        return graph("DeleteGeometry", {"Geometry": solid, "Selection": self._is_unfinished(time, time)})

    def _raise_cells(self) -> NodeSocket:
        """Return the cells that show, as deep as the solid."""
        graph = self._graph
        time, _, _ = self._read_vector(CELL)
        begun, finished, _ = self._read_vector(CELL_PIECE)
        is_replaced = graph.subtract(1, self._is_unfinished(begun, finished))
        is_absent = graph.is_either(self._is_unfinished(time, time), is_replaced)
        floor = graph("DeleteGeometry", {"Geometry": self._cells, "Selection": is_absent}, domain="FACE")
        floor = graph("MergeByDistance", {"Geometry": floor, "Distance": _SAME_PLACE})
        depth = graph.attribute(CELL_DEPTH)
        is_deep = graph.is_greater(depth, 0)
        rise = graph("ShaderNodeCombineXYZ", {"Z": depth})
        raised = graph("ExtrudeMesh", {"Mesh": floor, "Selection": is_deep, "Offset": rise, "Individual": False})
        underside = graph("SeparateGeometry", {"Geometry": floor, "Selection": is_deep}, domain="FACE")
        join = graph.node("JoinGeometry", {0: raised})
        graph.link(graph("FlipFaces", {"Mesh": underside}), join.inputs[0])
        return join.outputs[0]
