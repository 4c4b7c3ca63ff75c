"""Printing that can't end a batch."""

import os
import sys
from typing import TextIO


def say(text: str, stream: TextIO | None = None) -> None:
    """Print a line. What the stream's encoding lacks is escaped, and once its reader has gone, lines are dropped."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
    except OSError:
        # As Python's manual advises, or the flush at exit would fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def complain(text: str) -> None:
    say(f"curve-stylize: {text}", sys.stderr)
