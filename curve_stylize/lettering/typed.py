"""Text as a user types it, in a field or on the command line."""

DEFAULT_WRITING_PRESET = "brush"


def read_line_breaks(typed: str) -> str:
    """A backslash and an n start a new line, since neither place takes Enter."""
    return typed.replace("\\n", "\n")
