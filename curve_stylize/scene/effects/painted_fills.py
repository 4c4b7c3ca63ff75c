"""Which Grease Pencil fills are painted on, and their timetable. The others fade in after their lines."""

from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Object

from ...animation.cells import cut_cells
from ...animation.painting import GUIDES, Shape, plan_brushwork
from ...animation.schedule import FILL_GROUP, FLIPPED, UNSEEN
from ...arrays import Bools, Floats, Ints
from ...colouring import LUMINANCE
from ...geometry.areas import fill_rings
from ...geometry.planes import axes_facing
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex
from ...settings.groups import DrawOn
from ...strokes import FILLED, NORMAL, SHADES, UNLINED, Strokes
from ..compat import context
from ..data.attribute_table import AttributeTable
from ..data.colourings import tint
from ..data.drawings import Drawing, every_drawing, keys_at
from ..data.materials import paints
from ..data.objects import grease_pencil_of
from ..data.tables import read_table
from ..schema import FLIP, GUIDE, LEARNED, PAINTED
from .cells import Paint
from .timetable import Timetable, make_timetable, with_pen_lines

_FLAT = 1e-3  # of its extent: a fill that leaves its plane by more can't be cut into flat cells
_SPECK = 1e-5  # of the square of its extent: a fill with less area is a line that has been rounded


@dataclass(frozen=True)
class PaintedFills:
    timetable: Timetable
    paint: Paint
    roles: Floats
    """(strokes, 3): each one's TIME_CELLS"""


def is_guide_layer(name: str) -> bool:
    return name.strip().casefold() == GUIDES.casefold()


def has_only_guides(obj: Object) -> bool:
    """Whether it is Grease Pencil that was drawn to guide the pen over another object."""
    drawings = every_drawing(obj) if obj.type == "GREASEPENCIL" else []
    return {is_guide_layer(drawing.layer.name) for drawing in drawings if drawing.has_strokes} == {True}


def read_guides(obj: Object | None, frame: int) -> Strokes | None:
    """Those on its Guides layer, even if that is hidden. A later key will do if it has none on that frame."""
    layers = grease_pencil_of(obj).layers if obj and obj.type == "GREASEPENCIL" else ()
    layer = next((layer for layer in layers if is_guide_layer(layer.name)), None)
    if obj is None or layer is None:
        return None
    frames = [frame, context().scene.frame_current, *(key.frame_number for key in layer.frames)]
    drawing = next((key for key in keys_at(obj, layer, frames) if key.has_strokes), None)
    if drawing is None:
        return None
    table = read_table(drawing.data)
    guides = drawing.strokes(table).with_stroke_data(**{FLIPPED: table.curve(FLIP) > 0})
    return guides.select(np.isfinite(guides.arc.length))


def plan_fills(
    drawings: list[Drawing], tables: list[AttributeTable], strokes: Strokes, settings: DrawOn, centre: Floats | None
) -> PaintedFills | None:
    """The `strokes` are those of all the drawings. Returns None if there is nothing to paint."""
    is_bare = strokes.flags(UNLINED) & strokes.flags(UNSEEN) & ~strokes.flags(SHADES)
    if not is_bare.any() or not np.isfinite(strokes.positions).all():
        return None
    obj = drawings[0].obj
    of_drawings = Runs.of([len(table) for table in tables])
    is_guide = of_drawings.repeat(np.array([is_guide_layer(drawing.layer.name) for drawing in drawings]))
    lightness = np.concatenate([_read_lightness(obj, table) for table in tables])
    axes = axes_facing(strokes.stroke_data[NORMAL][is_bare.argmax()])
    fills = _find_shapes(strokes, is_bare & ~is_guide & np.isfinite(lightness), is_guide, lightness, axes)
    if not fills:
        return None

    brushwork = plan_brushwork([shape for _, shape in fills], read_guides(obj, settings.start_frame), axes)
    roles = np.zeros((len(strokes), 3))
    roles[is_guide, 2] = GUIDE
    roles[np.concatenate([members for members, _ in fills]), 2] = PAINTED
    is_apart = roles[:, 2] > 0
    data = {UNSEEN: strokes.flags(UNSEEN) | is_apart, FILLED: strokes.flags(FILLED) & ~is_apart}
    control_counts = np.concatenate([table.runs.counts for table in tables])
    together = with_pen_lines(strokes.with_stroke_data(**data), control_counts, brushwork.lines)
    timetable = make_timetable(*together, settings, centre)
    cells = cut_cells(brushwork, timetable.schedule)

    of_shapes = Runs.of(np.bincount(cells.shape, minlength=len(fills)))
    corners = Runs(cells.runs.offsets[of_shapes.offsets]).split(cells.corners)
    spans = cells.span_groups(cells.shape, len(fills))
    fill_times = timetable.schedule.fill.copy()
    for index, (members, _) in enumerate(fills):
        roles[members[0], :2] = of_shapes.first[index], of_shapes.counts[index]
        fill_times[members] = spans[index]
        corners[index] = drawings[of_drawings.run_index[members[0]]].space.to_local(corners[index])
    timetable = replace(timetable, schedule=replace(timetable.schedule, fill=fill_times))
    return PaintedFills(timetable, Paint(cells.runs, np.concatenate(corners), cells.time), roles)


def _read_lightness(obj: Object, table: AttributeTable) -> Floats:
    """Return (strokes,), with NaN for a fill that is unseen, is a border's, or has a gradient or a texture."""
    colours = np.full((len(obj.material_slots) + 1, 4), np.nan)
    for index, slot in enumerate(obj.material_slots):
        style = slot.material and slot.material.grease_pencil
        if style and style.fill_style == "SOLID":
            colours[index] = style.fill_color
    own = colours[table.curve("material_index").clip(0, len(colours) - 1)]
    lightness = tint(own, table.curves.get("fill_color"))[:, :3] @ LUMINANCE
    is_left_out = paints(obj, table).hidden | (table.curve("fill_opacity") == 0) | (table.curve(LEARNED) > 0)
    return np.where(is_left_out, np.nan, lightness)


def _find_shapes(
    strokes: Strokes, is_candidate: Bools, is_guide: Bools, lightness: Floats, axes: Floats
) -> list[tuple[Ints, Shape]]:
    """Return the strokes and the shape of each flat fill that no line touches, in stacking order."""
    import shapely

    points = strokes.runs.split(strokes.positions @ axes.T)
    is_line = ~(strokes.flags(UNSEEN) | strokes.flags(SHADES) | is_guide)
    lines = shapely.STRtree(
        [shapely.linestrings(points[line][[0, *range(len(points[line]))], :2]) for line in np.flatnonzero(is_line)]
    )
    reach = strokes.radius[strokes.runs.repeat(is_line)].max(initial=0)

    group = strokes.stroke_data[FILL_GROUP]
    label = np.where(group == 0, -1 - np.arange(len(group)), np.abs(group))
    found: list[tuple[Ints, Shape]] = []
    for fill in dict.fromkeys(label[is_candidate].tolist()):
        members = np.flatnonzero(label == fill)
        if not is_candidate[members[0]] or is_line[members].any():
            continue
        x, y, depth = np.concatenate([points[member] for member in members]).T
        extent = max(np.ptp(x), np.ptp(y))
        terms = np.column_stack([x, y, np.ones(len(x))])
        slope = np.linalg.lstsq(terms, depth, rcond=None)[0]
        if np.abs(terms @ slope - depth).max() > _FLAT * extent:
            continue
        area = fill_rings([as_complex(points[member]) for member in members], "evenodd")
        if area.area <= _SPECK * extent**2 or len(lines.query(area.buffer(reach, 1) if reach else area, "intersects")):
            continue
        to_world = np.column_stack([np.eye(3)[:, :2], slope]) @ axes
        is_flipped = bool(strokes.flags(FLIPPED)[members].any())
        found.append((members, Shape(area, to_world, lightness[members[0]], is_flipped)))
    return found
