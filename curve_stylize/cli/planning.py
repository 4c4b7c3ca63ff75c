"""Which file becomes which."""

import glob
from argparse import Namespace
from collections import Counter
from pathlib import Path

from ..errors import StylizeError
from .guard import Guard
from .jobs import Job, Output, Task

_SUFFIXES = (".blend", ".svg")


def _names_a_file(options: Namespace) -> bool:
    return bool(options.output.suffix.lower() in _SUFFIXES and not options.output.is_dir())


def output_for(options: Namespace, relative: Path, animated: bool) -> Output:
    if options.output.suffix.lower() in (".png", ".mp4", ".jpg", ".pdf", ".gif") and not options.output.is_dir():
        raise StylizeError(
            "The output is a .blend or .svg file, or a folder. Add --render for a picture or a video beside it"
        )
    named = _names_a_file(options)
    usual = (options.output if named else relative).suffix.lower()[1:]
    kind = options.format or usual
    suffix = ".blend" if kind == "blend" else ".svg"
    if named and suffix != f".{usual}":
        raise StylizeError(f"--format {kind} writes a {suffix} file, not {options.output.name}")
    path = (
        options.output
        if named
        else options.output / (relative if relative.suffix.lower() == suffix else relative.with_suffix(suffix))
    )
    picture = ("mp4" if animated else "png") if options.render == "auto" else options.render
    render = path.with_suffix(f".{picture}") if picture else None
    return Output(path, kind, render, Guard(overwrite=options.overwrite))


def _found(entry: str, output: Path) -> list[tuple[Path, Path]]:
    """Files, each with the path that it will have under the output folder."""
    path = Path(entry)
    if path.is_dir():
        found = [(file, file.relative_to(path)) for file in sorted(path.rglob("[!.]*"))]
    elif path.exists() or not glob.has_magic(entry):
        return [(path, Path(path.name))]
    else:
        found = [(file, Path(file.name)) for file in map(Path, sorted(glob.glob(entry, recursive=True)))]
    found = [(file, relative) for file, relative in found if file.suffix.lower() in _SUFFIXES and file.is_file()]
    if not found:
        raise StylizeError(f"There are no .blend or .svg files in {entry}")
    # An output folder among the inputs holds an earlier run's results.
    nested = not path.resolve().is_relative_to(output.resolve())
    return [
        (file, relative) for file, relative in found if not (nested and file.resolve().is_relative_to(output.resolve()))
    ] or found


def planned(options: Namespace, job: Job, animated: bool) -> list[Task]:
    files: dict[Path, tuple[Path, Path]] = {}
    for entry in options.inputs or [str(options.open_file)]:
        for file, relative in _found(entry, options.output):
            files.setdefault(file.resolve(), (file, relative))
    if _names_a_file(options) and len(files) > 1:
        raise StylizeError(f"There are {len(files)} inputs, so the output must be a folder")

    def stem(relative: Path) -> str:
        return str(relative.with_suffix("") if options.format or options.render else relative).casefold()

    tasks, uses, taken = [], Counter(stem(relative) for _, relative in files.values()), set[str]()
    for resolved, (file, relative) in files.items():
        if uses[stem(relative)] > 1:  # inputs of one name are told apart by their folders, and failing that by number
            names = (
                Path(resolved.parent.name + f"-{number}" * (number > 1)) / relative
                for number in range(1, len(files) + 2)
            )
            relative = next(name for name in names if stem(name) not in taken and stem(name) not in uses)
        taken.add(stem(relative))
        tasks.append(Task(file, output_for(options, relative, animated), job))
    return tasks
