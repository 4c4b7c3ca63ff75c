"""A body's material slots, and the table in its own mesh that says which slot each paint of its drawing has.

Blender renumbers the table's faces when the artist moves or removes a slot, so the table is what is trusted.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from bpy.types import Material, Object

from ..compat import HAS_FILL_IDS, Blender, has_item
from ..data.dots import dots_each_point
from ..data.drawings import every_drawing
from ..data.records import read_record, record
from ..data.tables import read_column
from ..journal import assign, assign_item, discard_if_unused, on_rollback, plain_value
from ..schema import PAINT_DOTTED, PAINT_KEY, PAINT_SHOWS, PALETTE, PLAIN_MATERIAL
from .body_materials import Paint, ensure_material, paint_of

_NO_SLOT = -1  # for a paint that has never shown


class _Row(NamedTuple):
    key: int
    """The paint's number, from 1"""
    shows: bool
    slot: int
    is_dotted: bool

    @property
    def state(self) -> int:
        """Its PAINT_SHOWS."""
        if self.slot == _NO_SLOT:
            return _NO_SLOT
        return PAINT_DOTTED if self.is_dotted else int(self.shows)


def update_paints(body: Object, drawing: Object) -> None:
    """Give each paint that the drawing shows a slot. Slots that are there keep their materials."""
    mesh: Blender = body.data
    old_rows = _read_rows(mesh)
    slots = {row.key: row.slot for row in old_rows if 0 <= row.slot < len(mesh.materials)}
    paints = _list_paints(drawing)
    numbers = _number_materials(mesh, [paint.material for paint, _ in paints])
    rows = []
    for paint, shows in paints:
        is_dotted = shows and not paint.is_fill and dots_each_point(paint.material)
        key = 2 * numbers[paint.material] + paint.is_fill + 1
        if shows and key not in slots:
            slots[key] = len(mesh.materials)
            mesh.materials.append(None)
            on_rollback(mesh.materials.pop)
        if shows and (slot := body.material_slots[slots[key]]).material is None:
            assign(slot, material=ensure_material(paint, read_record(body, "finish")))
        rows.append(_Row(key, shows, slots.get(key, _NO_SLOT), is_dotted))
    if rows != old_rows:
        on_rollback(partial(_write_rows, mesh, old_rows))
        _write_rows(mesh, rows)


def _number_materials(mesh: Blender, materials: list[Material | None]) -> dict[Material | None, int]:
    """Return numbers for Grease Pencil materials, which the mesh keeps, so that they outlast a change of order."""
    stored = plain_value(mesh.get(PALETTE, {}))
    numbers: dict[Material | None, int] = {material: int(number) for number, material in stored.items()} | {None: 0}
    new = [material for material in dict.fromkeys(materials) if material not in numbers]
    first = max(map(int, stored), default=0) + 1
    numbers |= {material: first + rank for rank, material in enumerate(new)}
    if new or not has_item(mesh, PALETTE):
        assign_item(mesh, PALETTE, {str(number): material for material, number in numbers.items() if material})
    return numbers


def set_finish(body: Object, finish: str) -> None:
    """Swap the materials that we made for those of another finish. The artist's own stay."""
    record(body, finish=finish)
    for slot in body.material_slots:
        old: Blender = slot.material
        if (made := paint_of(old)) and made[1] != finish:
            assign(slot, material=ensure_material(made[0], finish))
            discard_if_unused(old)


def _list_paints(drawing: Object) -> list[tuple[Paint, bool]]:
    """Return the line and the fill of each of the drawing's slots, and whether each shows."""
    materials = [slot.material for slot in drawing.material_slots] or [None]
    filled_slots = _find_filled_slots(drawing) if HAS_FILL_IDS else set(range(len(materials)))
    found = []
    for slot, material in enumerate(materials):
        own = material if material and material.grease_pencil else None
        plain = (own and own.get(PLAIN_MATERIAL)) or own
        found.append((Paint(plain, False), _is_visible(own, is_fill=False)))
        found.append((Paint(plain, True), _is_visible(own, is_fill=True) and slot in filled_slots))
    return found


def _is_visible(material: Material | None, is_fill: bool) -> bool:
    """Return whether a material shows its lines, or its fills. A holdout has no colour to show."""
    if material is None:
        return HAS_FILL_IDS or not is_fill
    style: Blender = material.grease_pencil
    part = "fill" if is_fill else "stroke"
    is_on = HAS_FILL_IDS or getattr(style, f"show_{part}")
    return bool(is_on and not style.hide and not getattr(style, f"use_{part}_holdout"))


def _find_filled_slots(drawing: Object) -> set[int]:
    slots: set[int] = set()
    for each in every_drawing(drawing):
        attributes = each.data.attributes
        if "fill_id" in attributes and (is_filled := read_column(attributes["fill_id"]) != 0).any():
            has_slots = "material_index" in attributes
            slots.update(np.unique(read_column(attributes["material_index"])[is_filled]).tolist() if has_slots else [0])
    return slots


def _read_rows(mesh: Blender) -> list[_Row]:
    if PAINT_KEY not in mesh.attributes or PAINT_SHOWS not in mesh.attributes:
        return []
    keys, states = (read_column(mesh.attributes[name]).tolist() for name in (PAINT_KEY, PAINT_SHOWS))
    return [
        _Row(key, state > 0, _NO_SLOT if state == _NO_SLOT else face.material_index, state == PAINT_DOTTED)
        for key, state, face in zip(keys, states, mesh.polygons, strict=True)
    ]


def _write_rows(mesh: Blender, rows: list[_Row]) -> None:
    """Fill the mesh in place with a triangle of no size for each row."""
    mesh.clear_geometry()
    mesh.from_pydata(np.zeros((3 * len(rows), 3)), [], np.arange(3 * len(rows)).reshape(-1, 3).tolist())
    mesh.attributes.new(PAINT_KEY, "INT", "FACE").data.foreach_set("value", [row.key for row in rows])
    states = [row.state for row in rows]
    mesh.attributes.new(PAINT_SHOWS, "INT", "FACE").data.foreach_set("value", states)
    mesh.polygons.foreach_set("material_index", [max(row.slot, 0) for row in rows])
    mesh.update()
