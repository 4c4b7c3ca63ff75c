"""Which file becomes which."""

import glob
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ..errors import StylizeError
from .guard import Guard
from .libraries import connect
from .rendering import name_render, read_render_options
from .work import SVG_SUFFIXES, Instructions, Output, Task

_DRAWING_SUFFIXES = (".blend", ".svg")
_INPUT_SUFFIXES = (".blend", *SVG_SUFFIXES)
_FILE_SUFFIX = re.compile(r"\.(?!v\d)\d?[a-z][a-z\d]{0,5}", re.IGNORECASE)  # such as .glb or .3ds, and not .v2 or .01


@dataclass(frozen=True)
class _Input:
    path: Path
    place: Path
    """Its path under the output folder, still with its own suffix"""


def plan_tasks(options: Namespace, instructions: Instructions, is_animated: bool) -> list[Task]:
    """One for each input file, however many times it was named."""
    by_real_path: dict[Path, _Input] = {}
    for entry in options.inputs or [str(options.open_file)]:
        for found in _find_inputs(entry, options.output):
            by_real_path.setdefault(found.path.resolve(), found)
    inputs = list(by_real_path.values())
    if len(inputs) > 1 and _names_drawing(options):
        raise StylizeError(f"There are {len(inputs)} inputs, so the output must be a folder")
    inputs = _separate_namesakes(inputs, keeps_suffix=not (options.format or options.render))
    tasks = [
        Task(found.path, plan_output(options, found.place, is_animated), instructions.for_file(found.path))
        for found in inputs
    ]
    return connect(tasks)


def plan_output(options: Namespace, place: Path, is_animated: bool) -> Output:
    """`place` is its path under the output, if that is a folder."""
    is_named = _names_drawing(options)
    if not (is_named or _names_folder(options)) and _FILE_SUFFIX.fullmatch(options.output.suffix):
        raise StylizeError(
            f"A {options.output.suffix} file can't be written. The output is a .blend or .svg file, or a folder: end"
            " it with a slash if it is one. Add --render for a picture or a video beside it"
        )
    path = options.output if is_named else options.output / place
    file_format = options.format or ("blend" if path.suffix.lower() == ".blend" else "svg")
    suffix = ".blend" if file_format == "blend" else ".svg"
    if path.suffix.lower() != suffix:
        if is_named:
            raise StylizeError(f"--format {file_format} writes a {suffix} file, not {path.name}")
        path = path.with_suffix(suffix)
    guard = Guard(overwrite=options.overwrite)
    if render := read_render_options(options, is_animated):
        return Output(path, file_format, name_render(path, render), guard, render)
    return Output(path, file_format, None, guard)


def _names_drawing(options: Namespace) -> bool:
    """Whether the output is one file. It need not exist yet."""
    return options.output.suffix.lower() in _DRAWING_SUFFIXES and not _names_folder(options)


def _names_folder(options: Namespace) -> bool:
    return bool(options.output_is_folder or options.output.is_dir())


def _find_inputs(entry: str, output: Path) -> list[_Input]:
    """`entry` is a file, a folder or a glob."""
    path = Path(entry)
    if path.is_dir():
        inputs = [_Input(file, file.relative_to(path)) for file in sorted(path.rglob("[!.]*"))]
    elif path.exists() or not glob.has_magic(entry):
        return [_Input(path, Path(path.name))]
    else:
        files = map(Path, sorted(glob.glob(entry, recursive=True)))
        inputs = [_Input(file, Path(file.name)) for file in files]
    inputs = [found for found in inputs if found.path.suffix.lower() in _INPUT_SUFFIXES and found.path.is_file()]
    if not inputs:
        raise StylizeError(f"There are no .blend or .svg files in {entry}")
    if _is_inside(path, output):
        return inputs
    # An output folder among the inputs holds an earlier run's results.
    return [found for found in inputs if not _is_inside(found.path, output)] or inputs


def _is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _separate_namesakes(inputs: list[_Input], keeps_suffix: bool) -> list[_Input]:
    """Inputs whose outputs would have one name go in subfolders."""

    def output_name(place: Path) -> str:
        """Without case, which some file systems ignore."""
        is_blend = keeps_suffix and place.suffix.lower() == ".blend"
        return str(place if is_blend else place.with_suffix(".svg")).casefold()

    uses = Counter(output_name(found.place) for found in inputs)
    taken = set(uses)
    separate = []
    for found in inputs:
        place = found.place
        if uses[output_name(place)] > 1:
            place = next(other for other in _places_in_subfolders(found) if output_name(other) not in taken)
            taken.add(output_name(place))
        separate.append(_Input(found.path, place))
    return separate


def _places_in_subfolders(found: _Input) -> Iterator[Path]:
    """Named after the input's own folder, and then numbered."""
    folder = found.path.resolve().parent.name
    yield Path(folder) / found.place
    for number in count(2):
        yield Path(f"{folder}-{number}") / found.place
