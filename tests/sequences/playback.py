"""What a scene shows as it plays."""

import bpy
import numpy as np
from scenes import get

FRAMES = (2, 6, 40)
"""Before and after the drawing's second key, and one on which a sequence's later pieces are under way."""


def play():
    """Return the points that each visible object shows in the world, by its name and the frame."""
    scene = bpy.context.scene
    current = scene.frame_current
    shown = {}
    for frame in FRAMES:
        scene.frame_set(frame)
        depsgraph = bpy.context.evaluated_depsgraph_get()
        for obj in [obj for obj in scene.objects if obj.visible_get()]:
            evaluated = obj.evaluated_get(depsgraph)
            matrix = np.array(evaluated.matrix_world)
            shown[obj.name, frame] = _read_points(evaluated) @ matrix[:3, :3].T + matrix[:3, 3]
    scene.frame_set(current)
    return shown


def _read_points(obj):
    """Return its origin and its points, with shape (n, 3)."""
    holders = [obj.data] if obj.type == "MESH" else []
    if obj.type == "GREASEPENCIL":
        holders = [key.drawing for layer in obj.data.layers if (key := layer.current_frame()) and key.drawing]
    points = [get(holder, "position") for holder in holders if "position" in holder.attributes]
    return np.concatenate([np.zeros((1, 3)), *points])


def assert_same(before, after):
    assert before.keys() == after.keys(), before.keys() ^ after.keys()
    for place, points in before.items():
        assert points.shape == after[place].shape, ("plays differently", place, points.shape, after[place].shape)
        assert np.allclose(points, after[place], atol=1e-3), (
            "plays differently",
            place,
            abs(points - after[place]).max(),
        )
