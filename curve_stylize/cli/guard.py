"""What the command may replace. Every output is written through a `Guard`."""

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import StylizeError
from ..formats.files import replacing
from .receipts import Kind, Receipt, read_receipt, write_receipt


class RefusedError(StylizeError):
    """An output would take the place of a file that must be kept."""


@dataclass(frozen=True)
class Guard:
    kind: Kind = "drawing"
    overwrite: bool = False
    made_from: str = ""
    """For the receipts"""
    in_place: Path | None = None
    """The output that takes its own input's place"""

    def check(self, *outputs: Path) -> None:
        """Refuse to replace a file, unless the command wrote it just as it is, or `--overwrite` was given."""
        for output in filter(os.path.lexists, outputs):
            if os.path.exists(output) and not os.path.isfile(output):
                raise RefusedError(f"{output} is not a file, so it can't be replaced. Choose another output")
            if not self.overwrite and (reason := self._reason_to_keep(output)):
                raise RefusedError(f"{output} {reason}. Choose another output, or add --overwrite to replace it")

    def _reason_to_keep(self, output: Path) -> str | None:
        if output.is_symlink():
            return "is a link"
        receipt = read_receipt(output)
        if receipt is None:
            return "already exists, and was not made by this command or has been changed since"
        if receipt.kind == "input":
            return "was stylized in place, and may be the only copy"
        if receipt.kind != self.kind:
            return f"is a {receipt.kind}, not a {self.kind}"
        return None

    def receipt_for(self, output: Path) -> Receipt:
        return Receipt("input" if output == self.in_place else self.kind, self.made_from)

    def replacing(self, output: Path) -> AbstractContextManager[Path]:
        def before_rename(finished: Path) -> None:
            self.check(output)  # someone may have saved there during the work
            # The receipt comes first, so that a run that is killed leaves no output without one.
            write_receipt(output, finished, self.receipt_for(output))

        return replacing(output, before_rename)

    def note_summary(self, output: Path, summary: Mapping[str, Any]) -> None:
        """Add it to the receipt of an output that has been written."""
        with suppress(StylizeError, OSError):  # the output is whole all the same
            write_receipt(output, output, replace(self.receipt_for(output), summary=summary))

    def write_text(self, output: Path, text: str) -> None:
        with self.replacing(output) as partial:
            partial.write_text(text, encoding="utf-8")


class FilesInUse:
    """The files that a run reads, under whatever names. Not even `--overwrite` lets an output replace one."""

    def __init__(self, **paths_by_role: Iterable[Path]) -> None:
        self._names = {identity(path): f"{role} {path}" for role, paths in paths_by_role.items() for path in paths}

    def check(self, *outputs: Path) -> None:
        for output in outputs:
            if name := self._names.get(identity(output)):
                raise RefusedError(f"{output} would replace the {name}, which this run reads. Choose another output")


def identity(path: Path) -> object:
    """The same for every name that a file has."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
