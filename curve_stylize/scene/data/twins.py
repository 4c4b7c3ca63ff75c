"""A material's *twins*: copies of it that draw in a medium, and keep its colours."""

import json
from dataclasses import astuple, dataclass
from functools import partial

import numpy as np
from bpy.types import Image, Material

from ...media import DOT, DOTS, FIRM, LIGHT, MEDIA, OUTLINE, SHEET_ANGLE, draw_stamp, is_paper_white
from ...stamps import draw_dab
from ..compat import HAS_FILL_IDS, Blender, blend, dab_on_each_point, present
from ..journal import assign, assign_item, note_created, plain_value
from ..schema import BRISTLES_IMAGE, PLAIN_MATERIAL, SHARED_COLOURS, TEXTURE
from .stamp_images import ensure_drawn, ensure_own

_COLOURS = ("color", "fill_color", "mix_color")
_TOUCH_NAMES = {FIRM: "", LIGHT: " Light", DOT: " Dot", OUTLINE: " Outline", DOTS: " Dots"}
_UNSCALED = 500  # the `pixel_size` at which Blender repeats a line's image once in each unit of `u_scale`


@dataclass(frozen=True)
class Texture:
    """What tells the twins of one material apart. The default is the dabs of the setting `bristles`."""

    medium: str = ""
    touch: int = FIRM
    stamp: str = ""
    """The artist's image, in place of the medium's strip"""
    sheet_side: float = 1.0
    """The length after which a fill's grain repeats"""
    coarseness: float = 1.0

    @property
    def runs_dry(self) -> bool:
        return self.medium in MEDIA and MEDIA[self.medium].runs_dry and not self.stamp

    @property
    def is_dabs(self) -> bool:
        return not (self.medium or self.stamp)


def texture_of(material: Material | None) -> Texture | None:
    """None for a material that is no twin."""
    if not (material and material.get(PLAIN_MATERIAL)):
        return None
    return Texture(*json.loads(material.get(TEXTURE, "[]")))


def ensure_twin(plain: Material, texture: Texture) -> Material:
    own = ensure_own(texture.stamp) if texture.stamp else None
    for twin in blend().materials:
        is_twin = twin.get(PLAIN_MATERIAL) == plain and texture_of(twin) == texture
        if is_twin and own in (None, present(twin.grease_pencil).stroke_image):
            return twin
    twin = note_created(plain.copy())
    twin.use_fake_user = False
    twin[PLAIN_MATERIAL] = plain
    twin[TEXTURE] = json.dumps(astuple(texture))
    style: Blender = twin.grease_pencil
    style.stroke_style = "TEXTURE"
    style.mix_stroke_factor = 1.0
    if texture.is_dabs:
        twin.name = f"{plain.name} Bristles"
        _set_dabs(style)
        return twin
    label = "Stamp" if own else MEDIA[texture.medium].label + _TOUCH_NAMES[texture.touch]
    twin.name = f"{plain.name} {label}"
    if texture.touch != DOTS:
        _set_strip(style, own or _ensure_strip(texture, label))
    elif own or present(plain.grease_pencil).stroke_style == "SOLID":  # the dots stay where the material puts them
        style.stroke_image = own or _ensure_strip(texture, label)
    else:  # the artist's own image gives them their shape
        style.mix_stroke_factor = present(plain.grease_pencil).mix_stroke_factor
    if texture.medium and _has_flat_fill(style):
        _set_sheet(style, texture)
    if not texture.runs_dry:  # programs recolour a Dry Brush through its twin, which a driver would forbid
        _drive_colours(twin, plain)
    return twin


def has_blooms(twin: Material) -> bool:
    """Whether its fill is a medium's sheet with blooms, and not the artist's own gradient or image."""
    medium = MEDIA.get(present(texture_of(twin)).medium)
    return bool(medium and medium.has_blooms and _has_flat_fill(twin[PLAIN_MATERIAL].grease_pencil))


def _has_flat_fill(style: Blender) -> bool:
    """A holdout or a pure white stands for bare paper, which has no grain and must hide what is behind it."""
    is_paper = style.use_fill_holdout or is_paper_white(style.fill_color)
    return (HAS_FILL_IDS or style.show_fill) and style.fill_style == "SOLID" and not is_paper


def _set_dabs(style: Blender) -> None:
    style.mode = "DOTS"
    style.alignment_mode = "PATH"
    dab_on_each_point(style)
    style.stroke_image = blend().images.get(BRISTLES_IMAGE) or ensure_drawn(BRISTLES_IMAGE, draw_dab, is_smooth=True)


def _ensure_strip(texture: Texture, label: str) -> Image:
    draw = partial(draw_stamp, MEDIA[texture.medium], texture.touch, texture.coarseness)
    return ensure_drawn(f"{label} Stroke {texture.coarseness:g}x", draw, is_smooth=texture.medium == "watercolor")


def _set_strip(style: Blender, image: Image) -> None:
    style.mode = "LINE"
    style.use_overlap_strokes = True  # or a stroke's faint edge would cut a gap in it where it crosses itself
    style.pixel_size = _UNSCALED
    style.stroke_image = image


def _set_sheet(style: Blender, texture: Texture) -> None:
    medium = MEDIA[texture.medium]
    style.fill_style = "TEXTURE"
    style.fill_image = ensure_drawn(f"{medium.label} Fill", medium.draw_sheet, texture.medium == "watercolor")
    style.mix_factor = 1.0
    style.texture_clamp = False
    style.texture_angle = SHEET_ANGLE
    style.texture_scale = (texture.sheet_side, texture.sheet_side)


def _drive_colours(twin: Material, plain: Material) -> None:
    """Drivers that only copy a value need no Python, so they work where scripts may not run."""
    twin.animation_data_clear()
    for path in ("grease_pencil.color", "grease_pencil.fill_color"):
        curves: Blender = twin.driver_add(path)
        for curve in curves:
            drive_by_material(curve, plain, f"{path}[{curve.array_index}]")


def drive_by_material(curve: Blender, material: Material, path: str) -> None:
    """Have a new driver copy one number from a material."""
    curve.keyframe_points.clear()  # they would round the value
    curve.driver.type = "AVERAGE"
    target = curve.driver.variables.new().targets[0]
    target.id_type = "MATERIAL"
    target.id = material
    target.data_path = path


def _list_driver_targets(twin: Material) -> list[Blender]:
    curves: Blender = twin.animation_data.drivers if twin.animation_data else ()
    return [variable.targets[0] for curve in curves for variable in curve.driver.variables]


def make_twin_of(twin: Material, plain: Material) -> None:
    """Have it follow another material."""
    for target in _list_driver_targets(twin):
        if target.id == twin[PLAIN_MATERIAL]:
            assign(target, id=plain)
    assign_item(twin, PLAIN_MATERIAL, plain)


def share_colours(twin: Material, twin_was_shown: bool) -> None:
    """A colour that the artist has changed, on a material or on its twin, goes to the other."""
    plain = twin[PLAIN_MATERIAL]
    is_driven = any(target.id == plain for target in _list_driver_targets(twin))
    shown, other = (twin, plain) if twin_was_shown else (plain, twin)
    shared = plain_value(twin.get(SHARED_COLOURS, {}))
    for name in _COLOURS:
        is_unchanged = name in shared and np.allclose(getattr(shown.grease_pencil, name), shared[name])
        leader = plain if is_driven else other if is_unchanged else shown
        colour = getattr(leader.grease_pencil, name)[:]
        for material in (plain, twin):
            if material.is_editable and getattr(material.grease_pencil, name)[:] != colour:
                assign(present(material.grease_pencil), **{name: colour})
        shared[name] = list(colour)
    if twin.is_editable and shared != plain_value(twin.get(SHARED_COLOURS)):
        assign_item(twin, SHARED_COLOURS, shared)
