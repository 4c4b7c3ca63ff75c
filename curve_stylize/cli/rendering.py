"""The options of `--render`, and the files of an image sequence."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..errors import StylizeError
from ..renders import FEWEST_PIXELS, FRAMES_SUFFIX, MOST_PIXELS, RenderOptions

_SIZE = re.compile(r"([0-9]{1,9})(?:x([0-9]{1,9}))?", re.IGNORECASE)
_FRAME_NAME = re.compile(r"[0-9]{4,}\.png")
_SLOWEST, _FASTEST = 1, 240  # frames a second; the faster is that of Blender's own presets


def add_render_options(command: ArgumentParser) -> None:
    command.add_argument(
        "--render",
        nargs="?",
        const="auto",
        choices=("png", "mp4", "mov", "frames", "auto"),
        help="also render it in Blender; frames is a folder of numbered pictures",
    )
    command.add_argument("--size", type=_parse_size, metavar="WIDTH[xHEIGHT]", help="the render's size in pixels")
    command.add_argument(
        "--fps", type=_parse_fps, help="the render's frames per second; its length in seconds stays the same"
    )
    command.add_argument("--transparent", action="store_true", help="render with no background")


def _parse_size(text: str) -> tuple[int, int | None]:
    match = _SIZE.fullmatch(text)
    if not match:
        raise ArgumentTypeError(f"write it as 1920x1080, or as a width alone, not {text!r}")
    if not all(FEWEST_PIXELS <= int(side) <= MOST_PIXELS for side in match.groups() if side):
        raise ArgumentTypeError(f"each side must be from {FEWEST_PIXELS} to {MOST_PIXELS} pixels, not {text!r}")
    return int(match[1]), int(match[2]) if match[2] else None


def _parse_fps(text: str) -> float:
    problem = ArgumentTypeError(f"it must be a number from {_SLOWEST} to {_FASTEST}, not {text!r}")
    try:
        fps = float(text)
    except ValueError:
        raise problem from None
    if not _SLOWEST <= fps <= _FASTEST:
        raise problem
    return fps


def read_render_options(options: Namespace, is_animated: bool) -> RenderOptions | None:
    """Return what is to be rendered, if anything. Options that it couldn't honour are refused."""
    if options.render is None:
        if given := [f"--{name}" for name in ("size", "fps", "transparent") if getattr(options, name)]:
            raise StylizeError(f"Only a render takes {' and '.join(given)}. Add --render")
        return None
    kind = options.render
    if kind == "auto":
        kind = ("mov" if options.transparent else "mp4") if is_animated or options.fps else "png"
    width, height = options.size or (None, None)
    if kind == "png" and options.fps:
        raise StylizeError("One picture has no frame rate. Leave out --fps, or use --render mp4, mov or frames")
    if kind == "mp4" and options.transparent:
        raise StylizeError("An .mp4 can't be transparent. Use --render mov, or --render frames")
    if kind in ("mp4", "mov") and any(side % 2 for side in (width, height) if side):
        raise StylizeError("A video needs an even width and height. Change --size, or use --render frames")
    return RenderOptions(kind, width, height, options.fps, options.transparent)


def name_render(drawing: Path, render: RenderOptions) -> Path:
    """Return the file or the folder for the render of a drawing, which lies beside it."""
    if render.kind == "frames":
        return drawing.with_name(drawing.stem + FRAMES_SUFFIX)
    return drawing.with_suffix(f".{render.kind}")


def list_frames(folder: Path) -> list[Path]:
    """Return the numbered pictures that a folder holds, if it exists."""
    return sorted(path for path in folder.glob("*.png") if _FRAME_NAME.fullmatch(path.name))
