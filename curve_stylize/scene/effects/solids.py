"""Painting on a Text object or a filled curve, flat or extruded. Its stand-in shows its own mesh, piece by piece."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from bpy.types import Object

from ...animation.cells import Cells, cut_cells
from ...animation.painting import Shape, plan_brushwork
from ...arrays import Floats, Ints
from ...colouring import LUMINANCE
from ...geometry.areas import Area, unite
from ...settings.groups import DrawOn
from ..compat import Blender, context
from ..data.conversion import Space
from ..data.following import unlifted_matrix
from ..data.modifiers import rendered_modifiers
from ..data.objects import curve_of, kind_of
from ..data.records import read_record
from ..data.splines import is_filled
from ..data.stand_ins import source_of
from ..journal import found_so_far
from ..schema import CELL_DEPTH, CELL_PIECE, RESULT, TUBE
from .cells import Paint
from .painted_fills import read_guides
from .timetable import Timetable, make_timetable, with_pen_lines

_THICKENING = ("SOLIDIFY", "BEVEL", "WELD", "TRIANGULATE", "EDGE_SPLIT")
"""Modifiers after which the art still lies in its plane."""
_EDGE_ON = 1e-9  # of the largest triangle's area from the front: a smaller one is part of a wall
_PARALLEL = 0.99  # the cosine between two planes that one hand can paint as one
_USUAL_LIGHTNESS = 0.8  # of Blender's default material


@dataclass(frozen=True)
class _Mesh:
    """What a curve shows, in its own space."""

    triangles: Floats
    """(triangles, 3, 3): those that face the front"""
    vertices: Ints
    """(triangles, 3): the indices of their corners"""
    slots: Ints
    """(triangles,)"""
    back: float
    front: float

    @cached_property
    def area(self) -> Area:
        """What it covers, from the front."""
        return unite([_unite_triangles(self.triangles)])

    @cached_property
    def islands(self) -> list[Area]:
        """Each set of connected triangles on its face. Blender fills each letter by itself, even where they join."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        is_on_face = (self.triangles[..., 2] == self.front).all(axis=1)  # a bevel has vertices of its own
        if not is_on_face.any():
            return []
        corners = self.triangles[is_on_face]
        vertex = np.unique(self.vertices[is_on_face].ravel(), return_inverse=True)[1].reshape(-1, 3)
        edges = (vertex[:, :2].ravel(), vertex[:, 1:].ravel())
        graph = coo_array((np.ones(len(edges[0])), edges), shape=(vertex.max() + 1,) * 2)
        count, island = connected_components(graph, directed=False)
        return [_unite_triangles(corners[island[vertex[:, 0]] == index]) for index in range(count)]


@dataclass(frozen=True)
class _Painting:
    """Of one curve, or of several that are painted in turn."""

    timetable: Timetable
    cells: Cells
    solids: list[Object]
    """The curve of each shape"""


def _unite_triangles(corners: Floats) -> Area:
    """`corners` is (triangles, 3, 3), of which x and y count."""
    import shapely

    triangles = shapely.polygons(corners[..., :2])
    with suppress(shapely.errors.GEOSException):  # far quicker, but only for triangles that don't overlap
        if (area := shapely.coverage_union_all(triangles)).is_valid:
            return area
    return unite(triangles)


def is_solid(obj: Object) -> bool:
    """Whether it is all fill, with no open lines, and lies in a plane."""
    if obj.type not in ("CURVE", "FONT") or not is_filled(obj) or kind_of(obj) == RESULT:
        return False
    curve = curve_of(obj)
    has_lines = obj.type == "CURVE" and any(not each.use_cyclic_u and each.point_count_u > 1 for each in curve.splines)
    is_bent = any(modifier.type not in _THICKENING for modifier in rendered_modifiers(obj))
    return not (has_lines or is_bent or getattr(curve, "shape_keys", None)) and len(_read_mesh(obj).slots) > 0


def solid_of(obj: Object) -> Object | None:
    """The curve or Text object that this stand-in paints on."""
    source = source_of(obj) if kind_of(obj) == TUBE else None
    return source if source and is_solid(source) else None


def company_of(stand_in: Object) -> list[Object]:
    """The curves that are painted in turn with its own, which is one of them."""
    return [solid for solid in read_record(stand_in, "company", {}).values() if solid]


def are_parallel(solid: Object, other: Object) -> bool:
    front, other_front = (_axes_of(Space.of(each).matrix)[2] for each in (solid, other))
    return bool(abs(front @ other_front) > _PARALLEL)


def read_faces(solid: Object) -> tuple[dict[int, Area], float, float]:
    """Return what each material slot covers from the front, in the art's own space, and the z of its back and front."""
    mesh = _read_mesh(solid)
    areas = {
        slot: unite([_unite_triangles(mesh.triangles[mesh.slots == slot])]) for slot in np.unique(mesh.slots).tolist()
    }
    return areas, mesh.back, mesh.front


def _read_mesh(obj: Object) -> _Mesh:
    found = found_so_far()
    if (_Mesh, obj) not in found:
        found[_Mesh, obj] = _evaluate_mesh(obj)
    return found[_Mesh, obj]


def _evaluate_mesh(obj: Object) -> _Mesh:
    evaluated = obj.evaluated_get(context().evaluated_depsgraph_get())
    mesh: Blender = evaluated.to_mesh()
    try:
        count = len(mesh.loop_triangles) if mesh else 0
        if not count:
            return _Mesh(np.zeros((0, 3, 3)), np.zeros((0, 3), int), np.zeros(0, int), 0.0, 0.0)
        vertices = np.zeros((len(mesh.vertices), 3), np.float32)
        corners, slots = np.zeros((count, 3), np.int32), np.zeros(count, np.int32)
        mesh.vertices.foreach_get("co", vertices.ravel())
        mesh.loop_triangles.foreach_get("vertices", corners.ravel())
        mesh.loop_triangles.foreach_get("material_index", slots)
    finally:
        evaluated.to_mesh_clear()
    triangles = vertices[corners].astype(float)
    area = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2]
    back, front = vertices[:, 2].min().item(), vertices[:, 2].max().item()
    # The two sides of a solid cover the same ground. A flat fill's triangles may turn either way.
    is_closed = abs(area.sum()) < np.abs(area).sum() / 2 and front > back
    is_facing = (area if is_closed else np.abs(area)) > _EDGE_ON * np.abs(area).max()
    return _Mesh(triangles[is_facing], corners[is_facing], slots[is_facing], back, front)


def plan_solid(stand_in: Object, solid: Object, settings: DrawOn, centre: Floats | None) -> tuple[Timetable, Paint]:
    """The timetable is that of all the curves that are painted in turn with it, and the paint is its own."""
    company = company_of(stand_in)
    company = company if solid in company else [solid]
    guide_holder = read_record(stand_in, "guides")
    space = Space.of(stand_in)
    # This is where the artist has moved the stand-in. Without its lift, the pieces of a logo share one plan.
    shift = unlifted_matrix(stand_in) @ np.linalg.pinv(Space.of(solid).matrix)
    key = (_Painting, *company, guide_holder, repr(settings), repr(centre), (shift.round(4) + 0).tobytes())
    found = found_so_far()
    if key not in found:
        found[key] = _plan_painting(list(filter(is_solid, company)), shift, guide_holder, settings, centre)
    painting: _Painting = found[key]
    return painting.timetable, _select_paint(painting, solid, space)


def _plan_painting(
    solids: list[Object], shift: Floats, guide_holder: Object | None, settings: DrawOn, centre: Floats | None
) -> _Painting:
    from shapely.affinity import affine_transform

    axes = _axes_of(shift @ Space.of(solids[0]).matrix)
    shapes = []
    for solid in solids:
        mesh = _read_mesh(solid)
        matrix = shift @ Space.of(solid).matrix
        # The art's front, on which the pen writes: from its own x, y and 1 to the world, and then to the axes.
        front = np.array([matrix[:3, 0], matrix[:3, 1], matrix[:3, 3] + mesh.front * matrix[:3, 2]])
        to_flat = np.column_stack([front @ axes[:2].T, [0, 0, 1]])
        terms = [*to_flat[:2, :2].T.ravel(), *to_flat[2, :2]]
        are_joined = len(mesh.islands) > len(mesh.area.geoms)
        letters = [affine_transform(island, terms) for island in mesh.islands] if are_joined else []
        area = affine_transform(mesh.area, terms)
        area = area if area.is_valid else area.buffer(0)
        lightness = _read_lightness(solid, int(np.bincount(mesh.slots).argmax()))
        shapes.append(Shape(area, np.linalg.pinv(to_flat) @ front, lightness, letters=letters))
    brushwork = plan_brushwork(shapes, read_guides(guide_holder, settings.start_frame), axes)
    timetable = make_timetable(*with_pen_lines(None, np.zeros(0, int), brushwork.lines), settings, centre)
    return _Painting(timetable, cut_cells(brushwork, timetable.schedule), solids)


def _axes_of(matrix: Floats) -> Floats:
    """Return (3, 3): the right, up and front of art with that `matrix` (4, 4), so that turned text reads as written."""
    axes, scales = np.linalg.qr(matrix[:3, :3])
    return (axes * np.where(np.diag(scales) < 0, -1, 1)).T


def _read_lightness(solid: Object, slot: int) -> float:
    material = solid.material_slots[slot].material if slot < len(solid.material_slots) else None
    return float(np.array(material.diffuse_color)[:3] @ LUMINANCE) if material else _USUAL_LIGHTNESS


def _select_paint(painting: _Painting, solid: Object, space: Space) -> Paint:
    import shapely

    own = np.flatnonzero(painting.cells.shape == painting.solids.index(solid))
    runs, corner = painting.cells.runs.select(own)
    mesh = _read_mesh(solid)
    corners = space.to_local(painting.cells.corners[corner])
    corners[:, 2] = mesh.back
    cells = Cells(runs, corners, painting.cells.time[own], painting.cells.shape[own])

    pieces = shapely.get_parts(mesh.area)
    middles = shapely.points(runs.mean(corners[:, 0]), runs.mean(corners[:, 1]))
    piece = shapely.STRtree(pieces).nearest(middles)
    slots = np.full(len(own), mesh.slots[0])
    if np.ptp(mesh.slots):
        slots = mesh.slots[shapely.STRtree(shapely.polygons(mesh.triangles[..., :2])).nearest(middles)]
    columns = {
        CELL_PIECE: np.column_stack([cells.span_groups(piece, len(pieces))[piece], slots]),
        CELL_DEPTH: np.full(len(own), mesh.front - mesh.back),
    }
    return Paint(runs, corners, cells.time, columns, solid)
