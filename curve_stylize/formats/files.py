"""Writing files so that they appear whole or not at all."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from ..errors import StylizeError

Replacer = Callable[[Path], AbstractContextManager[Path]]
"""`replacing`, or something that adds to it."""


@contextmanager
def replacing(path: Path, before_rename: Callable[[Path], None] | None = None) -> Iterator[Path]:
    """A hidden path in the same folder to write to, which becomes `path` if all goes well.

    `before_rename` is given the finished file, and may still refuse by raising.
    """
    # Not the process id, which the machines of a farm may share.
    partial = path.with_name(f".{secrets.token_hex(8)}.partial{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()
        try:
            yield partial
            _flush_file(partial)
            if before_rename:
                before_rename(partial)
            with suppress(OSError):  # there may be no file yet, or no permissions on this disk
                shutil.copymode(path, partial)
            partial.replace(path)
            _flush_folder(path.parent)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise StylizeError(f"Can't write {path}: {error.strerror}") from error


def _flush_file(path: Path) -> None:
    """A network disk may report that it is full only now, and a power cut could otherwise leave an empty file."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network disks can't
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise StylizeError(f"{path.name} is larger than the limit of {limit // 2**20} MB")
        return path.read_bytes()
    except OSError as error:
        raise StylizeError(f"Can't read {path}: {error.strerror}") from error


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise StylizeError(f"Can't read {path}: {error.strerror}") from error
