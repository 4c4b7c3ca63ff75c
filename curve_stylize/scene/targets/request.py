"""What Stylize or Update is asked to do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bpy.types import Object

from ...recipe import Recipe
from ..data.drawings import Scope
from .company import Company


@dataclass(frozen=True)
class StrokeInfo:
    """What a recipe may be chosen by."""

    obj: Object
    """For a curve's result, the curve"""
    layer: str
    material: str
    """Names, or empty if there is none"""
    present: Recipe | None
    """The recipe that the stroke has now"""


RecipeChooser = Callable[[StrokeInfo], Recipe | None]
"""Gives a stroke's new recipe, or None to leave it."""


def always(recipe: Recipe) -> RecipeChooser:
    return lambda _stroke: recipe


@dataclass(frozen=True)
class Request:
    choose: RecipeChooser
    scope: Scope = field(default_factory=Scope)
    updating: bool = False
    """Whether only stylized strokes are meant. They keep their own measure of the drawing, and so their size"""
    as_curve: bool | None = None
    """Whether a curve's result is a curve, not Grease Pencil. None keeps what it is"""
    timing: Mapping[str, Any] = field(default_factory=dict)
    """The draw-on settings that were given explicitly. Only these change a draw-on that is already there"""
    fallback: Recipe = field(default_factory=Recipe)
    """For Update to start from, where a stroke's own settings are gone from the file"""
    company: Company = field(default_factory=lambda: Company({}))
    """The objects of the job"""


def material_name(obj: Object, slot: int) -> str:
    return obj.material_slots[slot].name if 0 <= slot < len(obj.material_slots) else ""
