"""Recognising the outputs of the first release, which left no receipts.

It kept a line for each finished task: one hash of the rules, and of the files' paths, sizes and times. So an output is
recognised only by the very command that wrote it. The texts below must stay as that release made them.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from ..recipe import Recipe
from ..rules import Rules
from ..settings import Settings
from ..style.examples import Example
from .jobs import Task

_NAME = ".curve-stylize-done"


class OldJournal:
    def __init__(self, folder: Path, rules: Rules) -> None:
        try:
            self._lines = set((folder / _NAME).read_text(encoding="ascii", errors="replace").split())
        except OSError:
            self._lines = set()
        listed = [*rules.rules, ("", "", rules.otherwise)] if self._lines else []
        self._rules = [(kind, pattern, recipe and _preset_text(recipe)) for kind, pattern, recipe in listed]

    def has(self, task: Task) -> bool:
        paths = [task.source, *task.output.paths]
        if not (self._lines and all(path.is_file() for path in paths)):
            return False
        files = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
        text = json.dumps([files, task.output.format, len(task.output.paths), self._rules])
        return hashlib.sha256(text.encode()).hexdigest() in self._lines


def _preset_text(recipe: Recipe) -> str:
    head = {"format": "curve-stylize-preset", "version": 1, "description": "", "settings": _changes(recipe)}
    style = None
    if recipe.style:
        style = {"settings": _changes(recipe.style), "examples": list(map(_example_table, recipe.style.examples))}
    unclosed = json.dumps(head, indent=2).removesuffix("\n}")
    return f'{unclosed},\n  "style": {json.dumps(style, separators=(",", ":"))}\n}}\n'


def _changes(settings: Settings) -> dict[str, Any]:
    declared = settings.declared()
    return {name: value for name, value in settings.values().items() if value != declared[name].default}


def _example_table(example: Example) -> dict[str, Any]:
    return {
        "settings": _changes(example),
        "points": np.column_stack([example.points.real, example.points.imag]).tolist(),
        "guide": np.column_stack([example.guide.real, example.guide.imag]).tolist(),
        "along": example.along.tolist(),
        "lifts": np.flatnonzero(~example.drawn).tolist(),
        "channels": {name: values.tolist() for name, values in example.channels.items()},
        "cues": {name: values.tolist() for name, values in example.cues.items()},
    }
