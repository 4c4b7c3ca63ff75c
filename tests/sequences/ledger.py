"""What each of the artist's lines should be.

Every stroke carries a tag, as an attribute of the artist's own. An edit gives it a new tag, so that an undo takes
back the expectation together with the edit.
"""

import re
from dataclasses import dataclass

import bpy
import numpy as np
from scenes import get, put, strokes, weights
from scipy.spatial import KDTree

from curve_stylize.scene.data.tables import read_table
from curve_stylize.scene.originals.archive import Archive
from curve_stylize.scene.originals.provenance import Provenance

TAG = "tag"
SIZE = 0.2
WIDEST = 0.05  # five times the radius that lines are drawn with; even an in-between of unlike marks stays below it
OWN_MODIFIER = "Mine"
SOURCE = "Source"
"""The name of the artist's curves and Text objects."""


@dataclass(frozen=True)
class Expected:
    line: np.ndarray
    """Points of the line, or after an edit of its shape, of what the artist saw"""
    tolerance: float = 0.0
    """Zero if it must come back point for point"""
    radius: float | None = 0.01
    red: float | None = 0.0
    weight: float | None = 0.0
    material: str | None = None
    may_be_longer: bool = False


def tags_of(drawing):
    count = len(drawing.curve_offsets) - 1
    return get(drawing, TAG).astype(int) if count > 0 and TAG in drawing.attributes else np.zeros(max(count, 0), int)


def points_with(drawing, tag):
    return np.repeat(tags_of(drawing) == tag, np.diff([offset.value for offset in drawing.curve_offsets]))


def is_art(obj):
    """The artist's own drawing or a part of it, rather than something that was made from it."""
    return bool(obj and re.fullmatch(r"Art[.\d]*", obj.name))


def is_source(obj):
    return bool(re.fullmatch(rf"{SOURCE}[.\d]*", obj.name)) and obj.type in ("CURVE", "FONT")


def belongings():
    """Return the artist's curves, Text objects and modifiers, which none of our operators may take away."""
    objects = bpy.context.scene.objects
    sources = {(obj.name, len(obj.data.splines)) for obj in objects if is_source(obj)}
    modifiers = {(obj.name, own.name) for obj in objects if is_art(obj) for own in obj.modifiers}
    return sources | {(name, modifier) for name, modifier in modifiers if modifier.startswith(OWN_MODIFIER)}


def drawings():
    """Each with its object, layer name and frame."""
    for obj in bpy.context.scene.objects:
        for layer in obj.data.layers if is_art(obj) else ():
            for key in layer.frames:
                yield obj, layer.name, key.frame_number, key.drawing


def inventory():
    return {(obj.name, layer, frame, tag) for obj, layer, frame, drawing in drawings() for tag in _all_tags(drawing)}


def bring_forward(lines, objects):
    """Return that inventory as Sequence leaves it, which moves the keys of still drawings to the scene's start."""
    still = [obj for obj in objects if is_art(obj) and all(len(layer.frames) <= 1 for layer in obj.data.layers)]
    names = {obj.name for obj in still}
    start = bpy.context.scene.frame_start
    return {(name, layer, min(frame, start) if name in names else frame, tag) for name, layer, frame, tag in lines}


def _all_tags(drawing):
    """Also those of the strokes that merged lines stand for, which only the archive has."""
    tags = tags_of(drawing)
    if "cs_stacking" not in drawing.attributes or not tags.any():
        return tags
    provenance = Provenance(read_table(drawing), Archive())
    merged = np.flatnonzero(provenance.are_merged)
    return np.append(tags, provenance.originals(merged).table.curve(TAG)) if len(merged) else tags


def dense(lines):
    parts = [line[:-1, None] + np.diff(line, axis=0)[:, None] * np.linspace(0, 1, 12)[:, None] for line in lines]
    return np.concatenate([*lines, *(part.reshape(-1, 3) for part in parts)])


class Ledger(dict):
    def enter(self, drawing, which, expected):
        """Give some strokes a new tag."""
        tag = len(self) + 1
        self[tag] = expected
        put(drawing, TAG, "INT", "CURVE", np.where(which, tag, tags_of(drawing)))

    def check(self, obj, drawing):
        """Of a drawing that has been reverted."""
        tags = tags_of(drawing)
        if not len(tags):
            return
        assert "cs_id" not in drawing.attributes or not get(drawing, "cs_id").any(), "a stroke is stuck"
        weight = _total_weights(obj, drawing)
        for tag in set(tags.tolist()):
            expected = self[tag]
            lines = [line for line, own in zip(strokes(drawing), tags, strict=True) if own == tag]
            _check_shape(lines, expected, tag)
            points = points_with(drawing, tag)
            found = {
                "radius": np.median(get(drawing, "radius")[points]),
                "red": get(drawing, "vertex_color")[points, 3] if "vertex_color" in drawing.attributes else 0,
                "weight": weight[points],
            }
            assert found["radius"] < WIDEST, (tag, found["radius"])
            for name, values in found.items():
                meant = getattr(expected, name)
                assert meant is None or np.allclose(values, meant, rtol=0.03, atol=1e-4), (tag, name, values, meant)
            if expected.material:
                slots = get(drawing, "material_index") if "material_index" in drawing.attributes else 0 * tags
                names = {obj.material_slots[int(slot)].name for slot in slots[tags == tag]}
                assert all(name.startswith(expected.material) for name in names), (tag, names, expected.material)


def _check_shape(lines, expected, tag):
    if not expected.tolerance:
        for line in lines:
            assert line.shape == expected.line.shape, (tag, line.shape, expected.line.shape)
            assert np.allclose(line, expected.line, atol=1e-3), (tag, np.abs(line - expected.line).max())
        return
    missing = KDTree(dense(lines)).query(expected.line)[0].max()
    extra = 0 if expected.may_be_longer else KDTree(expected.line).query(np.concatenate(lines))[0].max()
    assert max(missing, extra) < expected.tolerance, (tag, missing, extra, expected.tolerance)


def _total_weights(obj, drawing):
    """Over all groups, since those get renamed."""
    total = np.zeros(len(drawing.attributes["position"].data))
    data = obj.data.copy()
    copy = bpy.data.objects.new("Copy", data)
    bpy.context.scene.collection.objects.link(copy)
    for layer in list(data.layers):
        data.layers.remove(layer)
    data.layers.new("Only").frames.new(-99).drawing = drawing
    for group in copy.vertex_groups.keys():  # noqa: SIM118
        pushed = weights(bpy, copy, group)
        total += 0 if np.allclose(pushed, 1) else pushed  # a group that the drawing lacks pushes everything
    bpy.data.batch_remove([copy, data])
    return total
