"""Saying why a look that the artist has just chosen shows nothing on their drawing, and what to do about it."""

from collections.abc import Iterable

from bpy.types import Object

from ...recipe import Recipe
from ..compat import context
from ..data.drawings import Drawing, drawings_shown_at
from ..data.materials import paints
from ..data.objects import kind_of
from ..data.tables import read_column, read_table
from ..schema import LEARNED, SHADING, TEXT
from ..transaction import Transaction
from .stylizing import subjects

_NO_SHAPE = "Nothing here can be shaded. Colour the areas with Blender's Fill tool, then click Stylize"
_NO_LINE_ART = "Centre Lines found no slender fill without a line. Broad fills stay as they are"
_NO_LINE = "A border goes along a line, and these fills have none. Draw one along their edge"
_NO_LINE_FOR_PEN = "A pen redraws lines, and these are filled shapes. Choose Centre Lines in the Fill menu"


def explain_idle_look(objects: Iterable[Object], recipe: Recipe) -> str:
    """Return why the look's shading, border or pen shows on none of the objects on this frame, or else nothing."""
    has_border = bool(recipe.style and recipe.style.border)
    is_only_pen = (recipe.hand or recipe.ink) and not (recipe.style or recipe.is_textured or recipe.clean_up)
    if recipe.fill == "solid" and not (has_border or is_only_pen):
        return ""
    shown = subjects(objects, Transaction())
    if any(obj.type != "GREASEPENCIL" or kind_of(obj) == TEXT for obj in shown):  # written text has a note of its own
        return ""
    frame = context().scene.frame_current
    keys = [key for obj in shown for key in drawings_shown_at(obj, frame) if key.has_strokes]
    if not keys or any(_has_any(key, SHADING) for key in keys):
        return ""
    if recipe.fill != "solid":
        return _NO_LINE_ART if recipe.fill == "centre-lines" else _NO_SHAPE
    if not all(map(_is_only_own_fills, keys)):
        return ""
    return _NO_LINE if has_border else _NO_LINE_FOR_PEN


def _has_any(key: Drawing, attribute: str) -> bool:
    column = key.data.attributes.get(attribute)
    return bool(column and read_column(column).any())


def _is_only_own_fills(key: Drawing) -> bool:
    """Return whether it has no line, and none of a border's marks, which may be fills themselves."""
    if _has_any(key, LEARNED):
        return False
    table = read_table(key.data)
    return bool(paints(key.obj, table).are_only_fills(table).all())
