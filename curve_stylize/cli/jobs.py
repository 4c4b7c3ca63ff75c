"""What is to be done and what came of it, in plain values that can be sent to a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..library import Library
from ..rules import LEAVE, Rules
from .guard import Guard


@dataclass(frozen=True)
class Job:
    rules: Sequence[tuple[str, str, str]]
    preset: str
    folders: Sequence[Path]
    settings: Mapping[str, Any]
    """Those that were given explicitly"""

    def load_rules(self, **changes: Any) -> Rules:
        return Rules.of(self.rules, self.preset, Library(self.folders), {**self.settings, **changes})

    def preset_files(self) -> list[Path]:
        library = Library(self.folders)
        names = [self.preset, *(name for _, _, name in self.rules)]
        return [library.path(name) for name in names if name != LEAVE]


@dataclass(frozen=True)
class Output:
    path: Path
    format: str
    render: Path | None
    guard: Guard

    @property
    def paths(self) -> list[Path]:
        return [self.path, self.render] if self.render else [self.path]

    @property
    def needs_blender(self) -> bool:
        return self.format == "blend" or self.render is not None

    @property
    def centre_lines(self) -> bool:
        return self.format == "plot"


@dataclass(frozen=True)
class Outcome:
    input: str
    outputs: list[str]
    status: str
    """done, failed, planned, or up to date"""
    strokes: int = 0
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    seconds: float = 0.0


@dataclass(frozen=True)
class Task:
    source: Path
    output: Output
    job: Job

    @property
    def needs_blender(self) -> bool:
        return self.source.suffix.lower() == ".blend" or self.output.needs_blender

    def outcome(self, status: str, **details: Any) -> Outcome:
        outputs = [] if status == "failed" else [str(path) for path in self.output.paths]
        return Outcome(str(self.source), outputs, status, **details)
