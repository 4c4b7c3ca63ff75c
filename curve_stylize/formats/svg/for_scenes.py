"""Making strokes fit for Grease Pencil, which has no clips, no page, no gradients, and only the even-odd rule."""

import numpy as np

from ...arrays import Complex2D
from ...geometry.areas import fill_rings
from ...strokes import UNLINED, Strokes
from .clipping import clip_strokes, group_fills, read_rings, replace_fills
from .colours import parse_colour
from .document import SHAPE, Document
from .hiding import cut_hidden
from .marks import separate_marks
from .page_growth import grow_page

_SAME_AREA = 1e-3  # of a fill; where the two rules differ by less, it doesn't show, and the line keeps its own fill


def prepare_scene(document: Document, strokes: Strokes) -> Strokes:
    """Return them sorted by SHAPE. What can't be carried over is counted in `document.lost`."""
    strokes = separate_marks(document, grow_page(document, strokes), with_elements=False)
    strokes = clip_strokes(document, cut_hidden(document, strokes))
    for index in np.unique(strokes.stroke_data[SHAPE]).tolist():
        shape = document.shapes[index]
        if any(shape.paint[part] != "none" and not parse_colour(shape.paint[part]) for part in ("fill", "stroke")):
            document.lost["gradient or pattern, which became one colour"] += 1
        has_both = "none" not in (shape.paint["fill"], shape.paint["stroke"])
        if has_both and "stroke" in shape.paint["paint-order"].partition("fill")[0]:
            document.lost["paint order that puts a fill over its line"] += 1
    return _untangle_fills(document, strokes)


def _untangle_fills(document: Document, strokes: Strokes) -> Strokes:
    """Give new rings to the fills that Blender would get wrong, by their fill rule or since their edges cross."""
    areas = []
    for rows in group_fills(strokes):
        rings = read_rings(strokes, rows)
        rule = document.shapes[strokes.stroke_data[SHAPE][rows[0]]].paint["fill-rule"]
        is_bare = strokes.flags(UNLINED)[rows].all()  # a fill with a line stays one stroke with it, where it can
        if is_bare and _do_edges_cross(rings):
            areas.append((rows, fill_rings(rings, rule)))
        elif rule == "nonzero":
            area = fill_rings(rings, "nonzero")
            if area.area - fill_rings(rings, "evenodd").area > _SAME_AREA * area.area:
                areas.append((rows, area))
    return replace_fills(strokes, areas)


def _do_edges_cross(rings: list[Complex2D]) -> bool:
    import shapely

    loops = [np.column_stack([ring.real, ring.imag])[[*range(len(ring)), 0]] for ring in rings if len(ring) > 2]
    return not shapely.MultiLineString(loops).is_simple
