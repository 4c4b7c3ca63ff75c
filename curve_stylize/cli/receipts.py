"""The command's record of what it has written, kept in a hidden folder beside the outputs.

A receipt is found by its output's name and content, so it survives a move or a copy of the folder, and no edit of the
output. Each is a file of its own, so that workers and the machines of a farm need no lock.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from ..formats.files import file_digest, write_text

FOLDER = ".curve-stylize"

Kind = Literal["drawing", "preset", "report", "input"]
"""An input is one that was stylized in place, and so is still the artist's only copy."""


@dataclass(frozen=True)
class Receipt:
    kind: Kind
    made_from: str = ""
    """A digest of all that went in, for an output that can be up to date"""
    summary: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """What the report said of it, to be said again while it is up to date"""


def read_receipt(output: Path) -> Receipt | None:
    """For the file as it is now."""
    if output.is_symlink() or not output.is_file():
        return None
    path = _receipt_path(output, file_digest(output))
    try:
        stored = json.loads(path.read_bytes())
        return Receipt(stored["kind"], stored["made_from"], dict(stored.get("summary", {})))
    except (OSError, ValueError, KeyError, TypeError):  # a damaged receipt proves nothing
        return None


def write_receipt(output: Path, content: Path, receipt: Receipt) -> None:
    """`content` is the file that is, or is about to become, the output."""
    path = _receipt_path(output, file_digest(content))
    with suppress(OSError):  # it may be there already; any other failure shows in the write
        path.parent.mkdir()
        shutil.copymode(output.parent, path.parent)  # all who share the outputs must be able to add receipts
    write_text(path, json.dumps({"file": output.name, **asdict(receipt)}) + "\n")


def _receipt_path(output: Path, digest: str) -> Path:
    name = hashlib.sha256(os.fsencode(output.name) + digest.encode()).hexdigest()
    return output.parent / FOLDER / name
