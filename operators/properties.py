"""Blender properties, derived from the core's settings."""

import json
from collections.abc import Callable
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy.types import ID, PropertyGroup

from ..curve_stylize.lettering.colour import linear_colour
from ..curve_stylize.scene.compat import Blender, present
from ..curve_stylize.settings.declaration import Setting, Settings


def property_for(declared: Setting, **extra: Any) -> Any:
    details = {"name": declared.label, "description": declared.tooltip, **extra}
    if declared.choices:
        items = [(value, value.title(), tooltip) for value, tooltip in declared.choices.items()]
        return EnumProperty(items=items, default=declared.default, **details)
    if declared.unit == "COLOUR":
        return FloatVectorProperty(subtype="COLOR", min=0, max=1, **details)
    if isinstance(declared.default, str):
        return StringProperty(default=declared.default, subtype="FILE_PATH", **details)
    if isinstance(declared.default, bool):
        return BoolProperty(default=declared.default, **details)
    low, high = declared.limits
    details |= {"min": 0 if declared.default is None else low, "max": high, "soft_max": declared.soft_max or high}
    if isinstance(declared.default, int):
        return IntProperty(default=declared.default, **details)
    return FloatProperty(default=declared.default or 0.0, subtype=declared.unit, precision=3, **details)


def _from_blender(declared: Setting, value: Any) -> Any:
    """Blender holds single floats: 0.04 comes back a little off, and a value at its limit just outside it."""
    if declared.unit == "COLOUR":
        return declared.check(declared.label, tuple(value))
    if not isinstance(value, float):
        return value
    if declared.default is None and not value:  # zero stands for automatic
        return None
    low, high = declared.limits
    return min(max(float(f"{value:.7g}"), low), high)


def properties_of(*groups: type[Settings]) -> Any:
    """A base class that gives an operator these settings. Those that its caller leaves out stay unset."""
    annotations = {
        name: property_for(declared, options={"SKIP_SAVE"})
        for group in groups
        for name, declared in group.declared().items()
    }
    annotations["shown"] = StringProperty(
        description="What the operator filled in itself, as JSON", default="{}", options={"HIDDEN", "SKIP_SAVE"}
    )
    return type("Properties", (), {"__annotations__": annotations})


def explicit_settings(operator: Blender, group: type[Settings]) -> dict[str, Any]:
    """The settings that are set. In the redo panel, that includes those that `copy_to_operator` filled in."""
    names = (name for name in group.declared() if hasattr(operator, name) and operator.properties.is_property_set(name))
    return {name: _from_blender(group.declared()[name], getattr(operator, name)) for name in names}


def is_explicit(operator: Blender, name: str) -> bool:
    """Whether the caller gave this property, or the artist changed it in the redo panel."""
    shown = json.loads(operator.shown)
    return operator.properties.is_property_set(name) and (name not in shown or shown[name] != getattr(operator, name))


def changed_settings(operator: Blender, group: type[Settings]) -> dict[str, Any]:
    return {name: value for name, value in explicit_settings(operator, group).items() if is_explicit(operator, name)}


def copy_to_operator(operator: Blender, values: dict[str, Any]) -> None:
    """So that the redo panel starts from what was used."""
    filled_in = [name for name in values if not is_explicit(operator, name)]
    for name, value in values.items():
        setattr(operator, name, 0 if value is None else value)
    operator.shown = json.dumps({name: getattr(operator, name) for name in filled_in})


def holder_of(group: PropertyGroup) -> ID:
    """The object or scene that it is on."""
    return present(group.id_data)


def proxy_properties(
    group: type[Settings], read: Callable[[ID, str], Any], write: Callable[[ID, str, Any], None]
) -> dict[str, Any]:
    """Properties that store nothing themselves, but read and write the settings of their object or scene."""

    def proxy(name: str, declared: Setting) -> Any:
        choices = list(declared.choices)

        def get(self: PropertyGroup) -> Any:
            value = read(holder_of(self), name)
            if choices:
                return choices.index(value)
            if declared.unit == "COLOUR":
                return linear_colour(value)[:3]
            return 0 if value is None else value

        def put(self: PropertyGroup, value: Any) -> None:
            write(holder_of(self), name, choices[value] if choices else _from_blender(declared, value))

        return property_for(declared, get=get, set=put, options=set())

    return {name: proxy(name, declared) for name, declared in group.declared().items()}
