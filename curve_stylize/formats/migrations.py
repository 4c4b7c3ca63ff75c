"""The version of everything that we store, and the way from an older version to it."""

from collections.abc import Callable, Mapping
from typing import Any

from ..errors import StylizeError

VERSION = 4
"""Of presets, styles, and our data in a .blend. They are raised together."""

Stored = dict[str, Any]
Migrations = Mapping[int, Callable[[Stored], Stored]]
"""For one kind of stored thing: from a version to the next. A version in which it didn't change has no entry."""


def check_version(version: int, subject: str = "It") -> None:
    if version > VERSION:
        raise StylizeError(f"{subject} was saved by a newer Curve Stylize, in format {version}. Update the extension")


def upgrade(stored: Stored, version: int, migrations: Migrations, subject: str = "It") -> Stored:
    """Return what was stored in that version as the present version would store it."""
    check_version(version, subject)
    for step in range(version, VERSION):
        if step in migrations:
            stored = migrations[step](stored)
    return stored
