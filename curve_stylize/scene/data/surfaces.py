"""The meshes that strokes were drawn on, and the camera that they may face."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from bpy.types import Camera, Mesh, Object

from ...arrays import Floats, Ints
from ...errors import StylizeError
from ...geometry.planes import drawing_normal, planes_of
from ...geometry.smoothing import blur, interpolate
from ...geometry.vectors import TINY, are_finite, dot, norm, normalize
from ...recipe import Recipe
from ...strokes import NORMAL, SURFACE, Strokes
from ..compat import context
from ..transaction import Transaction
from .conversion import Space
from .neighbours import Box

_HEIGHT = "height above the surface"
"""Point data, which the stages carry."""
_MESH = "mesh under the stroke"
"""Stroke data: an index, or _NO_MESH."""
_NO_MESH = -1

_NEAR = 0.4  # sizes; a stroke that stays so near a mesh was drawn on it
_SURFACE_OFFSET = 0.03  # in the world: twice the height at which Blender draws on a surface by default
_PROBES = 7  # on each stroke, all of which must be near one mesh
_SAMPLES_A_SIZE = 3  # at which the surface's normal is read
_BLUR_PASSES = 3  # over those, so that the pattern doesn't kink at each edge of a coarse mesh
_FLAT = 1e-3  # of a drawing's extent: less depth than this is a 2D drawing


@dataclass(frozen=True)
class _Mesh:
    obj: Object
    matrix: Floats
    """(4, 4), to the world"""

    def find_nearest(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the (n, 3) places on the mesh that are nearest to the (n, 3) `points`, and its normals there."""
        inverse = np.linalg.inv(self.matrix)
        found = [
            self.obj.closest_point_on_mesh(point) for point in (points @ inverse[:3, :3].T + inverse[:3, 3]).tolist()
        ]
        places = np.array([place[:] for _, place, _, _ in found])
        normals = np.array([normal[:] for _, _, normal, _ in found])
        return places @ self.matrix[:3, :3].T + self.matrix[:3, 3], normalize(normals @ inverse[:3, :3])

    def project(self, points: Floats, directions: Floats) -> Floats:
        """Return (n, 3): the nearest place on the mesh either way along each of the `directions`, or else the point."""
        inverse = np.linalg.inv(self.matrix)
        local = points @ inverse[:3, :3].T + inverse[:3, 3]
        for index, (point, direction) in enumerate(zip(local.copy(), directions @ inverse[:3, :3].T, strict=True)):
            casts = (self.obj.ray_cast(point.tolist(), (way * direction).tolist()) for way in (1, -1))
            if len(hits := np.array([place[:] for is_hit, place, _, _ in casts if is_hit])):
                local[index] = hits[norm(hits - point).argmin()]
        return local @ self.matrix[:3, :3].T + self.matrix[:3, 3]


class Surfaces:
    """Tells the stages what strokes lie on, and afterwards lays their results on it."""

    def __init__(self, recipe: Recipe, transaction: Transaction) -> None:
        """The recipe has a size."""
        self._recipe = recipe
        self._size = recipe.size or 1.0
        self._transaction = transaction

    @property
    def _meshes(self) -> list[_Mesh]:
        return self._transaction.find_once(_find_visible_meshes)[0]

    def mark(self, strokes: Strokes) -> Strokes:
        """Return the strokes with their SURFACE, if any has one."""
        recipe = self._recipe
        changes_shape = recipe.hand or (recipe.style and recipe.strength) or recipe.fill != "solid"
        if not (recipe.whole_drawing and changes_shape) or recipe.plane == "stroke":
            return strokes
        if recipe.plane == "camera":
            return strokes.with_values(**{SURFACE: _toward_camera(strokes.positions)})
        if not self._meshes or not are_finite(strokes.positions).all():
            return strokes
        mesh = self._find_meshes_under(strokes)
        if (mesh == _NO_MESH).all() or _is_flat_drawing_beside_meshes(strokes, mesh):
            return strokes
        normal = np.zeros((strokes.runs.total, 3))
        height = np.zeros(strokes.runs.total)
        for number in np.unique(mesh[mesh != _NO_MESH]):
            points = strokes.runs.repeat(mesh == number)
            normal[points], height[points] = self._read_surface(strokes.select(mesh == number), self._meshes[number])
        return strokes.with_values(**{SURFACE: normal, _HEIGHT: height}).with_stroke_data(**{_MESH: mesh})

    def lay_down(self, results: Strokes) -> Strokes:
        """Put each point as high above its mesh as the stroke was drawn. What grows is only kept from sinking in."""
        if _MESH not in results.stroke_data:
            return results
        grows = bool(self._recipe.style and self._recipe.style.grows)
        mesh = results.runs.repeat(results.stroke_data[_MESH])
        positions = results.positions.copy()
        for number in np.unique(mesh[mesh != _NO_MESH]):
            points = np.flatnonzero(mesh == number)
            places, normals = self._meshes[number].find_nearest(positions[points])
            height = results.point_data[_HEIGHT][points]
            lift = height - dot(positions[points] - places, normals)
            if grows:
                lift[lift * np.copysign(1, height) < 0] = 0
            positions[points] += lift[:, None] * normals
        return replace(results, positions=positions).with_values(**{_HEIGHT: None})

    def lay_inside(self, marks: Strokes, outlines: Strokes) -> Strokes:
        """For shading, which is drawn flat. It goes as high as its source among the `outlines`, which are marked."""
        if _HEIGHT not in outlines.point_data:
            return marks
        height = outlines.runs.mean(outlines.point_data[_HEIGHT])[marks.source]
        # Taken to its nearest places from inside a coarse mesh, a straight mark would kink at every edge.
        mesh = marks.runs.repeat(outlines.stroke_data[_MESH][marks.source])
        axes = planes_of(outlines.positions, outlines.arc, outlines.stroke_data[NORMAL]).axes
        directions = marks.runs.repeat(axes[marks.source, 2])
        positions = marks.positions.copy()
        is_ink = marks.radius > 0  # a holdout has its outline's points, which lie on the mesh already
        for number in np.unique(mesh[mesh != _NO_MESH]):
            points = is_ink & (mesh == number)
            positions[points] = self._meshes[number].project(positions[points], directions[points])
        return self.lay_down(replace(marks, positions=positions).with_values(**{_HEIGHT: marks.runs.repeat(height)}))

    def _find_meshes_under(self, strokes: Strokes) -> Ints:
        """Return (strokes,): the nearest mesh that each stays near from end to end."""
        reach = max(_NEAR * self._size, min(_SURFACE_OFFSET, self._size))
        _, boxes = self._transaction.find_once(_find_visible_meshes)
        own = Box.of_each(strokes.positions, strokes.runs)
        probes, distance = strokes.arc.space_evenly(np.full(len(strokes), _PROBES))
        points = strokes.arc.locate(probes.run_index, distance).read(strokes.positions).reshape(-1, _PROBES, 3)

        found = np.full(len(strokes), _NO_MESH)
        farthest = np.full(len(strokes), reach)
        for number in np.flatnonzero(boxes.meets(Box.around(strokes.positions, reach))):
            mesh = self._meshes[number]
            is_inside = (own.low > boxes.low[number] - reach) & (own.high < boxes.high[number] + reach)
            rows = np.flatnonzero(is_inside.all(axis=1))
            gap = np.zeros(len(rows))
            for probe in range(_PROBES):  # most strokes are ruled out by their first
                if len(rows):
                    gap = np.maximum(gap, norm(mesh.find_nearest(points[rows, probe])[0] - points[rows, probe]))
                    is_near = gap < farthest[rows]
                    rows, gap = rows[is_near], gap[is_near]
            found[rows] = number
            farthest[rows] = gap
        return found

    def _read_surface(self, strokes: Strokes, mesh: _Mesh) -> tuple[Floats, Floats]:
        """Return (points, 3) normals on each stroke's own side of the mesh, and (points,) heights along the mesh's."""
        arc = strokes.arc
        counts = (arc.length / self._size * _SAMPLES_A_SIZE).astype(int) + 3
        samples, distance = arc.space_evenly(counts)
        points = arc.locate(samples.run_index, distance).read(strokes.positions)
        places, normals = mesh.find_nearest(points)
        height = dot(points - places, normals)
        is_behind = samples.mean(height) < -_FLAT * self._size
        normals[samples.repeat(is_behind)] *= -1
        ends = np.append(samples.first[~strokes.closed], samples.last[~strokes.closed])
        normals = blur(normals, samples, strokes.closed, ends, _BLUR_PASSES)

        index = arc.distance / strokes.runs.repeat(arc.even_spacing(counts) + TINY)
        index = strokes.runs.repeat(samples.first) + np.minimum(index, strokes.runs.repeat(counts - 1))
        values = interpolate(index, np.arange(samples.total, dtype=float), np.column_stack([normals, height]))
        return normalize(values[:, :3]), values[:, 3]


def is_on_mesh(strokes: Strokes) -> bool:
    """Whether any of them is, once they are marked."""
    return _MESH in strokes.stroke_data


def _find_visible_meshes() -> tuple[list[_Mesh], Box]:
    """And the box round each, in the world."""
    meshes = []
    corners = []
    for obj in context().view_layer.objects:
        if obj.type == "MESH" and obj.visible_get():
            shown = obj.evaluated_get(context().evaluated_depsgraph_get())
            matrix = np.array(shown.matrix_world, float)
            if len(cast(Mesh, shown.data).polygons) and abs(np.linalg.det(matrix)) > TINY:
                meshes.append(_Mesh(obj, matrix))
                corners.append(Space(matrix).to_world(np.array(shown.bound_box)))
    stacked = np.reshape(corners, (-1, 8, 3))
    return meshes, Box(stacked.min(axis=1), stacked.max(axis=1))


def _is_flat_drawing_beside_meshes(strokes: Strokes, mesh: Ints) -> bool:
    """As when a 2D scene stands on a floor. Its ground line touches the floor, but belongs with the other strokes."""
    depth = strokes.positions @ drawing_normal(strokes.positions)
    is_flat = np.ptp(depth) < _FLAT * np.ptp(strokes.positions, axis=0).max()
    return bool(is_flat and (mesh == _NO_MESH).any())


def _toward_camera(positions: Floats) -> Floats:
    """Return (n, 3) directions."""
    camera = context().scene.camera
    if camera is None:
        raise StylizeError("Plane is set to Camera, but the scene has no camera. Add one, or choose another Plane")
    matrix = np.array(camera.matrix_world, float)
    if isinstance(camera.data, Camera) and camera.data.type == "ORTHO":
        return np.tile(normalize(matrix[:3, 2]), (len(positions), 1))
    return normalize(matrix[:3, 3] - positions)
