"""Errors that no operator is there to report: those of properties and handlers."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bpy.types import ID

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.data.records import record
from ..curve_stylize.scene.journal import Journal, atomic


@contextmanager
def showing_problems(holder: ID) -> Iterator[Journal]:
    """All or nothing. An error is kept in the record of the object or scene, for the panel to show."""
    try:
        with atomic() as journal:
            yield journal
    except StylizeError as error:
        if holder.is_editable:
            with suppress(StylizeError):  # a record from a newer release can't be written
                record(holder, problem=str(error))
