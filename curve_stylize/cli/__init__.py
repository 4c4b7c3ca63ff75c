"""The `curve-stylize` command."""

import sys
from collections.abc import Sequence
from pathlib import Path

from ..errors import StylizeError
from .console import complain

_INTERRUPTED = 130  # the exit code that shells give for Ctrl+C


def main(arguments: Sequence[str] | None = None, folders: Sequence[Path] = (), open_file: Path | None = None) -> int:
    """0 if all went well, 1 if some files failed, 2 if nothing could be done.

    Inside Blender, `folders` hold the artist's presets, and `open_file` is the input when none is named.
    """
    if "bpy" not in sys.modules:  # Blender's process is not ours to tune, and the extension's zip leaves this out
        from .startup import prepare_process

        prepare_process()
    from . import commands
    from .arguments import make_parser

    options = make_parser(inputs_required=open_file is None).parse_args(arguments)
    options.preset_folder = [*options.preset_folder, *folders]
    options.open_file = open_file
    try:
        return int(getattr(commands, options.command)(options))
    except StylizeError as error:
        complain(str(error))
        return 2
    except KeyboardInterrupt:
        complain("Interrupted. Run the same command again to go on")
        return _INTERRUPTED
