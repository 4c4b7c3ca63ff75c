"""Errors that no operator is there to report: those of properties and handlers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from bpy.types import ID, Material

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import has_item
from ..curve_stylize.scene.data.records import forget, read_record, record
from ..curve_stylize.scene.journal import Journal, atomic
from ..curve_stylize.scene.schema import BLOCK_TAG
from ..curve_stylize.scene.transaction import Transaction
from .activity import activity, writing

_raising: list[bool] = []
"""Not empty while an operator is there to report an error."""


@contextmanager
def raising_problems() -> Iterator[None]:
    """Let errors through, for an operator that does a handler's work and must not go on without it."""
    _raising.append(True)
    try:
        yield
    finally:
        _raising.pop()


@contextmanager
def showing_problems(holder: ID) -> Iterator[Journal]:
    """All or nothing. An error is kept in the record of the object or scene, for the panel to show."""
    try:
        with atomic() as journal:
            yield journal
    except StylizeError as error:
        if _raising:
            raise
        if holder.is_editable:
            with suppress(StylizeError):  # a record from a newer release can't be written
                record(holder, problem=str(error))


@contextmanager
def changing(holder: ID) -> Iterator[None]:
    """For a property. The problem that the panel shows is always that of the last change."""
    with showing_problems(holder):
        forget(holder, "problem")
        yield


def attempt(holder: ID, change: Callable[[], object]) -> None:
    """For a handler. A change that has done something clears the problem that the panel shows."""
    with writing(), showing_problems(holder) as journal:
        if change() and read_record(holder, "problem"):
            record(holder, problem=None)
        activity.new_blocks |= tags_of_new_blocks(journal)
        activity.new_materials.update(block.session_uid for block in journal.created if isinstance(block, Material))


def tags_of_new_blocks(journal: Journal) -> set[str]:
    return {block[BLOCK_TAG] for block in journal.created if has_item(block, BLOCK_TAG)}


def report_skipped(holder: ID, transaction: Transaction) -> None:
    """Have the panel say so if a whole object stayed as it was. A locked layer is meant to, and needs no word."""
    if any(noun == "object" for noun, _ in transaction.skipped):
        record(holder, problem=f"Skipped {'; '.join(transaction.describe_skipped(most_names=1))}")
