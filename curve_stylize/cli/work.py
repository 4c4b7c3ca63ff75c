"""What is to be done and what came of it, in plain values that can be sent to a worker."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from ..formats.blend_links import Link
from ..library import Library
from ..renders import RenderOptions
from ..rules import LEAVE, Rule, Rules, Usage, names_of_file
from .guard import Guard, RefusedError
from .rendering import list_frames

SVG_SUFFIXES = (".svg", ".svgz")

Status = Literal["done", "failed", "planned", "up to date"]


@dataclass(frozen=True)
class Instructions:
    """How every file of a run is to be stylized. Presets go by name, and each worker loads them for itself."""

    rules: Sequence[Rule]
    preset: str
    """For all that no rule matches"""
    preset_folders: Sequence[Path]
    settings: Mapping[str, Any]
    """Those that were given explicitly"""
    file: Path | None = None
    usage: Usage = field(default_factory=Usage)
    """Of all the rules that have been loaded from these"""

    def for_file(self, path: Path) -> "Instructions":
        """Without the rules for other files, which then can't make this one's output stale."""
        names = names_of_file(path)
        rules = [rule for rule in self.rules if rule.kind != "file" or any(map(rule.is_match, names))]
        return replace(self, rules=rules, file=path, usage=Usage())

    def load_rules(self, **changes: Any) -> Rules:
        rules = Rules.of(self.rules, self.preset, Library(self.preset_folders), {**self.settings, **changes})
        return replace(rules, file=self.file, usage=self.usage)

    def list_used(self) -> tuple[list[str], list[str]]:
        """Return the presets that have been chosen, and the rules that chose any."""
        rules = [rule for rule in self.rules if str(rule) in self.usage.rules]
        presets = [rule.preset for rule in rules] + ([self.preset] if self.usage.has_fallen_back else [])
        return [name for name in dict.fromkeys(presets) if name != LEAVE], list(map(str, rules))

    def preset_files(self) -> list[Path]:
        library = Library(self.preset_folders)
        names = [self.preset, *(rule.preset for rule in self.rules)]
        return [path for name in names if name != LEAVE for path in library.files(name)]


@dataclass(frozen=True)
class Output:
    path: Path
    format: str
    """One of `arguments.FORMATS`"""
    render: Path | None
    """The picture or the video beside it, or the folder of frames"""
    guard: Guard
    render_options: RenderOptions = field(default_factory=RenderOptions)

    @property
    def paths(self) -> list[Path]:
        return [self.path, self.render] if self.render else [self.path]

    @property
    def frames(self) -> list[Path]:
        """The pictures of its image sequence that exist by now"""
        return list_frames(self.render) if self.render and self.render_options.kind == "frames" else []

    @property
    def files(self) -> list[Path]:
        """All that it would replace"""
        return [self.path, *self.frames] if self.render_options.kind == "frames" else self.paths

    def check(self) -> None:
        """Refuse it if anything that must be kept is in its way."""
        folder = self.render if self.render_options.kind == "frames" else None
        if folder and os.path.lexists(folder) and not folder.is_dir():
            raise RefusedError(f"{folder} is not a folder, so it can't hold the frames. Choose another output")
        self.guard.check(*self.files)

    @property
    def needs_blender(self) -> bool:
        return self.format == "blend" or self.render is not None

    @property
    def is_plot(self) -> bool:
        """Whether it holds centre lines, and not the outlines of the ink."""
        return self.format == "plot"


@dataclass(frozen=True)
class Outcome:
    """One entry of the report, whose keys are these names."""

    input: str
    outputs: list[str]
    status: Status
    strokes: int = 0
    presets: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    """Those that matched something in it"""
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    seconds: float = 0.0


@dataclass(frozen=True)
class Task:
    """The work on one file."""

    source: Path
    output: Output
    instructions: Instructions
    libraries: tuple["Task", ...] = ()
    """The files of the run that it links, however indirectly, each after its own libraries"""
    lent: tuple[Link, ...] = ()
    """What the other files of the run link from it"""

    @property
    def reads_blend(self) -> bool:
        return self.source.suffix.lower() == ".blend"

    @property
    def needs_blender(self) -> bool:
        return self.reads_blend or self.output.needs_blender

    def outcome(self, status: Status, **details: Any) -> Outcome:
        outputs = [] if status == "failed" else [str(path) for path in self.output.paths]
        return Outcome(str(self.source), outputs, status, **details)
