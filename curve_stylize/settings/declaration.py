"""Settings declared once. Blender properties, JSON, `--set` and the manual all derive from these."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cache
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any, Literal, Self, TypeVar, cast

import numpy as np

from ..errors import StylizeError

Group = TypeVar("Group", bound="Settings")


@dataclass(frozen=True)
class Setting:
    """Its type is its default's. A default of None is a length that is worked out when left out."""

    default: Any
    label: str
    tooltip: str
    limits: tuple[float, float] = (0, 1)
    soft_max: float | None = None
    unit: Literal["NONE", "FACTOR", "DISTANCE", "ANGLE", "COLOUR"] = "NONE"
    choices: Mapping[str, str] = field(default_factory=dict)
    """For a text setting: each allowed value, and its tooltip. With none, it is the path of a file"""

    def check(self, name: str, value: object) -> Any:
        """The value as its plain Python type, or an error that names the setting."""
        if self.choices:
            if isinstance(value, str) and value in self.choices:
                return value
            raise StylizeError(f"{name} must be one of {', '.join(self.choices)}, not {value!r}")
        if isinstance(self.default, str):
            if isinstance(value, str | PurePath):
                return str(value)
            raise StylizeError(f"{name} must be the path of a file, not {value!r}")
        if isinstance(self.default, bool):
            if isinstance(value, bool | np.bool_):
                return bool(value)
            raise StylizeError(f"{name} must be true or false, not {value!r}")
        if value is None and self.default is None:
            return None
        is_whole = isinstance(self.default, int)
        wanted = Integral if is_whole else Real
        low, high = self.limits
        if isinstance(value, wanted) and not isinstance(value, bool):
            number = int(cast(int, value)) if is_whole else float(cast(float, value))
            if math.isfinite(number) and low <= number <= high:
                return number
        noun = "whole number" if is_whole else "number"
        raise StylizeError(f"{name} must be a {noun} from {low} to {high}, not {value!r}")


def setting(default: Any, label: str, tooltip: str, **details: Any) -> Any:
    """A dataclass field that is a `Setting`."""
    return field(default=default, metadata={"setting": Setting(default, label, tooltip, **details)})


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings:
    """Base of dataclasses whose settings are checked on construction."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.check(name, getattr(self, name)))

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        return {entry.name: entry.metadata["setting"] for entry in fields(cls) if "setting" in entry.metadata}

    def values(self, *groups: "type[Settings]") -> dict[str, Any]:
        """All settings, or those that some of its base classes declare."""
        return {name: getattr(self, name) for group in groups or [type(self)] for name in group.declared()}

    def only(self, kind: "type[Group]") -> "Group":
        """Only the settings that one of its base classes declares."""
        return kind(**self.values(kind))

    def changed(self, /, **values: Any) -> Self:
        """A copy with other values. Unknown names are refused."""
        known = [entry.name for entry in fields(self)]
        for name in values:
            if name not in known:
                raise unknown_name_error("setting", name, known)
        return replace(self, **values)


def unknown_name_error(kind: str, name: str, known: list[str]) -> StylizeError:
    likely = get_close_matches(name, known, n=1)
    hint = f"Did you mean {likely[0]!r}?" if likely else f"Choose from {', '.join(known)}"
    return StylizeError(f"There is no {kind} called {name!r}. {hint}")
