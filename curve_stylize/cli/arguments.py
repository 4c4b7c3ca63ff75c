"""What the command accepts."""

import json
import os
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from .. import __version__
from ..lettering.typed import DEFAULT_WRITING_PRESET, read_line_breaks
from ..style.examples import READINGS, SEEN_AS
from .rendering import add_render_options

FORMATS = ("blend", "svg", "plot")


class _StoreOutput(Action):
    """A Path forgets a final slash, which is how to say that `out.final/` is a folder."""

    def __call__(self, _parser: ArgumentParser, options: Namespace, text: Any, _option: str | None = None) -> None:
        options.output = Path(text)
        options.output_is_folder = text.endswith(("/", os.sep))


def make_parser(inputs_required: bool = True) -> ArgumentParser:
    """Each subcommand is run by the function of its name in `commands`."""
    main = ArgumentParser(prog="curve-stylize", description="Redraw strokes in a learned style or as calligraphy.")
    main.add_argument("--version", action="version", version=__version__)
    commands = main.add_subparsers(dest="command", required=True)

    def add_command(name: str, summary: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument(
            "--preset-folder",
            type=Path,
            action="append",
            default=[],
            metavar="FOLDER",
            help="also look for presets here",
        )
        return command

    _define_demo(add_command("demo", "Stylize and animate a built-in sketch in Blender; write a .blend and a picture"))
    add_command("presets", "List the presets")
    _define_apply(add_command("apply", "Stylize .blend and .svg files"), inputs_required)
    _define_write(add_command("write", "Write text as a hand would"))
    _define_learn(
        add_command("learn", "Learn a style from the strokes in a .svg or .blend file, and write it as a preset")
    )
    return main


def _define_demo(demo: ArgumentParser) -> None:
    demo.add_argument("-o", "--output", type=Path, default=Path("demo"), help="the folder to write to (default: demo)")
    _add_overwrite(demo)


def _define_apply(apply: ArgumentParser, inputs_required: bool) -> None:
    apply.add_argument(
        "inputs",
        nargs="+" if inputs_required else "*",
        metavar="INPUT",
        help=".blend or .svg files, folders, or patterns such as *.svg",
    )
    apply.add_argument("-p", "--preset", help="a preset's name or .json file, for strokes that no rule matches")
    apply.add_argument(
        "--rule",
        action="append",
        default=[],
        help="choose a preset by name, as in layer:Sky*=cloud; the first rule that matches is used",
    )
    apply.add_argument("-j", "--jobs", type=_parse_count, default=1, help="how many files to work on at once")
    apply.add_argument("--dry-run", action="store_true", help="say what would be written, and write nothing")
    apply.add_argument("--report", type=Path, metavar="FILE", help="write a JSON report")
    _add_drawing_options(apply)


def _define_write(write: ArgumentParser) -> None:
    write.add_argument("text", type=read_line_breaks, help=r"the words to write; \n starts a new line")
    write.add_argument(
        "-p",
        "--preset",
        help=f"a name or a .json file (default: {DEFAULT_WRITING_PRESET}, or a .ttf or .otf font's own shapes)",
    )
    write.add_argument(
        "--font", default="script", help="script, print, blackletter, or a .ttf, .otf or single-stroke .svg font"
    )
    _add_drawing_options(write)


def _define_learn(learn: ArgumentParser) -> None:
    learn.add_argument("examples", type=Path, nargs="+", help=".svg or .blend files with the strokes to learn from")
    learn.add_argument("-o", "--output", type=Path, required=True, help="the .json file to write the preset to")
    learn.add_argument("--guides", type=Path, help="a file with a plain line along the middle of each example")
    learn.add_argument("--absolute", action="store_true", help="keep the pattern upright")
    learn.add_argument("--reading", choices=list(READINGS), default="pattern", help="what the examples show")
    learn.add_argument(
        "--seen-as", choices=list(SEEN_AS), help="how to split a pattern into repeats (default: best fit)"
    )
    _add_overwrite(learn)


def _add_drawing_options(command: ArgumentParser) -> None:
    command.add_argument(
        "-o", "--output", action=_StoreOutput, required=True, help="a .blend or .svg file, or a folder"
    )
    command.add_argument(
        "--format",
        choices=FORMATS,
        help="what to write; plot is an SVG for a pen plotter (default: the output's type, or else the input's)",
    )
    command.add_argument(
        "--set",
        type=_parse_setting,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting, as in width=2; may be repeated",
    )
    command.add_argument("--animate", action="store_true", help="make the result draw itself")
    add_render_options(command)
    _add_overwrite(command)


def _add_overwrite(command: ArgumentParser) -> None:
    command.add_argument(
        "--overwrite",
        action="store_true",
        help="also replace files that were edited, or that this command did not make",
    )


def _parse_setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write it as key=value, not {text!r}")
    with suppress(ValueError):  # anything else is a word, such as reveal=erase
        return name, json.loads(value.lower())
    return name, value


def _parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"it must be a whole number of at least 1, not {text!r}")
    return int(text)
