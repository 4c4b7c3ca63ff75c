"""Keeping what Blender prints out of the command's output. Its own code writes past `sys.stdout`."""

import ctypes
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from .console import say

_STDOUT, _STDERR = 1, 2  # file descriptors
_LAST_LINES = 40  # of the log; the cause of a failure is at its end

ShowProgress = Callable[[str], None]


@contextmanager
def holding_log() -> Iterator[ShowProgress]:
    """Hold back all that is printed, and print its end only on a failure. A terminal is shown the given progress."""
    with tempfile.TemporaryFile() as log:
        try:
            with ExitStack() as undo:
                _flush()
                real = {stream: os.dup(stream) for stream in (_STDOUT, _STDERR)}
                for stream, copy in real.items():
                    undo.callback(os.close, copy)
                    undo.callback(os.dup2, copy, stream)
                    os.dup2(log.fileno(), stream)
                undo.callback(_flush)
                undo.callback(_show_on_terminal, real[_STDERR], "")
                yield lambda text: _show_on_terminal(real[_STDERR], text)
        except Exception:
            log.seek(0)
            if lines := log.read().decode(errors="replace").strip().splitlines():
                say("\n  ".join(["Blender's log ends:", *lines[-_LAST_LINES:]]), sys.stderr)
            raise


def _show_on_terminal(stream: int, text: str) -> None:
    """Write over the last such text. A file or a pipe gets nothing."""
    if os.isatty(stream):
        os.write(stream, f"\r{text:40}\r".encode())


def _flush() -> None:
    """Empty Python's buffers and those of C, whose text would otherwise come out later, in the wrong place."""
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
