"""Reading an evaluated mesh as a `Surface`."""

import numpy as np
from bpy.types import Material

from ...animation.flipbook import Surface
from ...arrays import Array
from ...geometry.runs import Runs
from ..compat import Blender
from ..data.tables import read_column
from ..schema import BODY_OPACITY, BODY_TINT, UNLIFTED, UV_MAP
from .body_materials import Paint, mix_colours, paint_of

Look = Material | tuple[Paint, str] | None
"""The artist's material, or the paint and finish of one of ours. Exporters can't follow our materials' nodes."""
_TELLING = ("position", "material_index", BODY_TINT, BODY_OPACITY)
"""The attributes that tell whether a mesh has changed."""


class SurfaceReader:
    """Reads an evaluated mesh on frame after frame. While that is at rest, its `surface` stays the same one."""

    def __init__(self, looks: list[Look]) -> None:
        self._looks = looks
        self._columns: list[Array] = []
        self.surface = _read_surface(None, [])

    def read(self, mesh: Blender) -> None:
        names = [name for name in _TELLING if mesh and name in mesh.attributes]
        columns = [read_column(mesh.attributes[name]) for name in names]
        if len(columns) != len(self._columns) or not all(map(np.array_equal, columns, self._columns)):
            self._columns = columns
            self.surface = _read_surface(mesh, self._looks)


def _read_surface(mesh: Blender, looks: list[Look]) -> Surface:
    """Return an evaluated mesh, or an empty surface for None. Its slots count the `looks`, to which it adds."""
    attributes = mesh.attributes if mesh and len(mesh.polygons) else {}

    def read(name: str, *shape: int, dtype: type = np.float32) -> Array:
        return read_column(attributes[name]) if name in attributes else np.zeros(shape, dtype)

    positions, vertices = read("position", 0, 3), read(".corner_vert", 0, dtype=int)
    starts, normals = np.zeros(len(mesh.polygons) if attributes else 0, np.int32), np.zeros((len(vertices), 3), "f4")
    if attributes:
        mesh.polygons.foreach_get("loop_start", starts)
        mesh.corner_normals.foreach_get("vector", normals.ravel())
    materials = [each and each.original for each in mesh.materials] if attributes else []
    own_looks: list[Look] = [paint_of(material) or material for material in materials] or [None]
    looks += [look for look in dict.fromkeys(own_looks) if look not in looks]
    index = read("material_index", len(starts), dtype=int).clip(0, len(own_looks) - 1)
    slots = np.array([looks.index(look) for look in own_looks])[index]
    colours = np.zeros((len(starts), 4), np.float32)
    if BODY_TINT in attributes:
        tint, opacity = (read(name)[vertices[starts]] for name in (BODY_TINT, BODY_OPACITY))
        for slot, look in enumerate(looks):
            if isinstance(look, tuple):
                colours[slots == slot] = mix_colours(*look, tint[slots == slot], opacity[slots == slot])
    anchors = read(UNLIFTED) if UNLIFTED in attributes else positions
    faces = Runs(np.append(starts, len(vertices)))
    is_smooth = ~read("sharp_face", len(starts), dtype=bool)
    return Surface(
        positions, anchors, faces, vertices, normals, read(UV_MAP, len(vertices), 2), is_smooth, slots, colours
    )
