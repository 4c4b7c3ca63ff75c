"""A curve's lines after its shape keys, modifiers and Geometry Nodes, as the render shows them.

A copy of the object is evaluated in a scene of its own, so the curve is untouched, and may be hidden. What comes out
as curves is read as it is. If a mesh comes out, the modifiers are run again on a wire: see `wires.py`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from bpy.types import Material, Modifier, NodesModifier, NodeTree, Object

from ...arrays import Floats
from ..compat import Blender, blend, context, present
from ..journal import note_created, trial
from . import wire_nodes
from .attribute_table import EMPTY, POLY, AttributeTable
from .evaluation import as_polylines
from .objects import curve_of
from .splines import bevel_radius, is_filled, read_splines
from .tables import read_table
from .wires import HAS_WIDTH, INSTANCE_SCALE, IS_FILLED, or_one, read_vertices, read_wire, write_wire

_ALWAYS_ON_SPLINES = ("HOOK", "SOFT_BODY", "MESH_DEFORM")
_WARPING = (
    "ARMATURE",
    "CAST",
    "CURVE",
    "LATTICE",
    "MESH_CACHE",
    "SHRINKWRAP",
    "SIMPLE_DEFORM",
    "SMOOTH",
    "WARP",
    "WAVE",
)
_DEFORMING = (*_ALWAYS_ON_SPLINES, *_WARPING)
_ONLY_FOR_FACES = ("BEVEL", "DECIMATE", "EDGE_SPLIT", "REMESH", "SOLIDIFY", "TRIANGULATE", "WIREFRAME")
"""These change a tube's skin and not its course, and would double or delete a wire."""


@dataclass(frozen=True)
class ShownCurves:
    table: AttributeTable
    """In the object's space. Its material_index counts the `materials`"""
    materials: list[Material | None]
    """The object's own, and then those that its nodes bring"""
    has_surfaces: bool = False
    """Whether it also shows faces that are no line's bevel or fill"""

    @property
    def may_be_copies(self) -> bool:
        """Whether the lines came out of modifiers that can do more than move control points."""
        return HAS_WIDTH in self.table.curves


def own_materials(obj: Object) -> list[Material | None]:
    return [slot.material for slot in obj.material_slots] or [None]


def rendered_modifiers(obj: Object) -> list[Modifier]:
    return [modifier for modifier in obj.modifiers if modifier.show_render]


def tree_of(modifier: Modifier) -> NodeTree | None:
    return modifier.node_group if isinstance(modifier, NodesModifier) else None


def is_modified(obj: Object) -> bool:
    return bool(rendered_modifiers(obj) or getattr(obj.data, "shape_keys", None))


def read_modified(obj: Object) -> ShownCurves:
    """On the current frame."""
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    with trial():
        return _Copy(obj).read()


@contextmanager
def evaluate_alone(obj: Object) -> Iterator[Blender]:
    """Yield the geometry that a render would show of a curve on the current frame, even if it is hidden."""
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    with trial():
        yield _Copy(obj).evaluate_geometry()


class _Copy:
    """Of a curve object, with the render's settings. All that it makes is noted in the journal."""

    def __init__(self, source: Object) -> None:
        self.source = source
        self.materials = own_materials(source)
        self.scene = note_created(blend().scenes.new(".scratch"))
        self.scene.frame_current = context().scene.frame_current
        for name in ("fps", "fps_base"):
            setattr(self.scene.render, name, getattr(context().scene.render, name))
        self.obj = note_created(source.copy())
        self._hold_visible()
        if source.type != "CURVES" and curve_of(source).render_resolution_u:
            data: Blender = note_created(curve_of(source).copy())
            data.resolution_u = data.render_resolution_u
            self.obj.data = data
        for modifier in list(self.obj.modifiers):
            self._use_render_settings(modifier)
        present(self.scene.collection).objects.link(self.obj)

    def _hold_visible(self) -> None:
        """A disabled object isn't evaluated. Without its keys, it keeps the values that they gave on this frame."""
        self.obj.animation_data_clear()
        self.obj.hide_viewport = False

    def _use_render_settings(self, modifier: Blender) -> None:
        if not modifier.show_render:
            self.obj.modifiers.remove(modifier)
            return
        modifier.show_viewport = True
        modifier.use_pin_to_last = False
        if modifier.type == "SUBSURF":
            modifier.levels = modifier.render_levels
        if tree := tree_of(modifier):
            modifier.node_group = wire_nodes.as_rendered(tree)  # a copy has the same inputs, so their values are kept

    def _evaluate(self) -> Object:
        layer = self.scene.view_layers[0]
        layer.update()
        return self.obj.evaluated_get(present(layer.depsgraph))

    def evaluate_geometry(self) -> Blender:
        """Its mesh and curves last only as long as it is held."""
        evaluated: Blender = self._evaluate()
        return evaluated.evaluated_geometry()

    def read(self) -> ShownCurves:
        later = list(self.obj.modifiers)[self._count_on_splines() :]
        if not later and self.source.type != "CURVES":
            return ShownCurves(self._read_splines(), self.materials)
        curves, has_mesh = EMPTY, True
        if self.source.type == "CURVES" or any(map(tree_of, later)):
            self._add_nodes(wire_nodes.new_tail(), len(self.obj.modifiers))
            curves, has_mesh = self._read_curves()
        if not has_mesh:
            return ShownCurves(curves, self.materials)
        wires, has_surfaces = self._read_wires(later)
        return ShownCurves(AttributeTable.join([curves, wires]), self.materials, has_surfaces)

    def _count_on_splines(self) -> int:
        """How many of the first modifiers move control points, before the bevel is made."""
        count = 0
        for index, modifier in enumerate(self.obj.modifiers):
            if modifier.type not in _DEFORMING:
                break
            if modifier.type in _ALWAYS_ON_SPLINES or modifier.use_apply_on_spline:
                count = index + 1
        return count

    def _read_splines(self) -> AttributeTable:
        """With the shape keys, and the modifiers that move control points."""
        evaluated = self._evaluate()
        try:
            return read_splines(evaluated.to_curve(present(self.scene.view_layers[0].depsgraph), apply_modifiers=True))
        finally:
            evaluated.to_curve_clear()

    def _add_nodes(self, tree: NodeTree, index: int) -> None:
        modifier: Blender = self.obj.modifiers.new("Nodes", "NODES")
        modifier.node_group = tree
        self.obj.modifiers.move(list(self.obj.modifiers).index(modifier), index)

    def _read_curves(self) -> tuple[AttributeTable, bool]:
        """Return what comes out as curves, and whether a mesh does too."""
        geometry = self.evaluate_geometry()
        has_mesh = bool(geometry.mesh and len(geometry.mesh.vertices))
        for material in geometry.mesh.materials if has_mesh else ():
            if material:
                self._slot_of(material)
        table = read_table(geometry.curves) if geometry.curves else EMPTY
        if not len(table):
            return EMPTY, has_mesh
        slots = np.array([self._slot_of(material) for material in geometry.curves.materials] or [0], np.int32)
        has_width = self.source.type == "CURVES" and "radius" in table.points
        radius = table.points.get("radius", np.ones(table.runs.total)) * or_one(table.point(INSTANCE_SCALE))
        lines = as_polylines(table.with_points(radius=radius.astype(np.float32)))
        curves = {
            "curve_type": np.full(len(table), POLY, np.int8),
            "cyclic": table.curve("cyclic") > 0,
            "material_index": slots[table.curve("material_index").astype(int).clip(0, len(slots) - 1)],
            HAS_WIDTH: np.full(len(table), has_width),
            IS_FILLED: np.zeros(len(table), bool),
        }
        points = {name: lines.points[name] for name in ("position", "radius")}
        return AttributeTable(lines.runs, points, curves, {}), has_mesh

    def _slot_of(self, evaluated: Blender) -> int:
        if evaluated is None:
            return 0
        if evaluated.original not in self.materials:
            self.materials.append(evaluated.original)
        return self.materials.index(evaluated.original)

    def _read_wires(self, later: list[Modifier]) -> tuple[AttributeTable, bool]:
        """Return the lines of the mesh that the `later` modifiers give, and whether it has faces besides."""
        wire, widths = self._make_wire(later)
        self._add_nodes(wire_nodes.new_head(wire), self._count_on_splines())
        for modifier in later:
            modifier.show_viewport = modifier.type not in _ONLY_FOR_FACES
            if tree := tree_of(modifier):
                cast(NodesModifier, modifier).node_group = wire_nodes.as_wires(tree, self.materials)
        geometry = self.evaluate_geometry()
        if not (geometry.mesh and len(geometry.mesh.vertices)):
            return EMPTY, False
        if len(geometry.mesh.polygons):
            return EMPTY, True
        return read_wire(geometry.mesh, widths), False

    def _make_wire(self, later: list[Modifier]) -> tuple[Object | None, Floats]:
        """Return it and its points' radii, if Blender gives the `later` modifiers a mesh and not curves."""
        if self.source.type == "CURVES":
            return None, np.empty(0)
        for modifier in later:
            modifier.show_viewport = False
        geometry = self.evaluate_geometry()
        bevel = read_vertices(geometry.mesh)
        if not len(bevel) and later[0].type == "NODES":
            return None, np.empty(0)
        table = self._read_splines()
        if not len(table):
            return None, np.empty(0)
        lines = replace(as_polylines(table), curves=table.curves)
        mesh = note_created(blend().meshes.new(".scratch"))
        write_wire(mesh, lines, bevel_radius(self.source), is_filled(self.source), bevel)
        return note_created(blend().objects.new(".scratch", mesh)), bevel_radius(self.source) * lines.points["radius"]
