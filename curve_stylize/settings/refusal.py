"""A setting that an interface can't honour is refused by name, not ignored."""

from collections.abc import Collection, Mapping
from typing import Any

from ..errors import StylizeError


def refuse_settings(given: Mapping[str, Any], unusable: Collection[str], reason: str) -> None:
    """Raise an error that names each of the `given` settings that is `unusable`."""
    if names := [name for name in given if name in unusable]:
        raise StylizeError(f"{', '.join(names)} would have no effect: {reason}")


def require_hand(given: Mapping[str, Any]) -> None:
    """For what has no drawn line to fall back on."""
    if not given.get("hand", True):
        raise StylizeError("hand can't be switched off: trajectories and text are always drawn by the hand")
