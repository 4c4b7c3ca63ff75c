"""The files of a run that link each other. A library is done first, and its shots then link the stylized copy."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from ..formats.blend_links import Link, read_links
from .work import Task


def connect(tasks: list[Task]) -> list[Task]:
    """The same tasks, each knowing its libraries among them, and what the others link from it."""
    scenes = {task.source.resolve(): task for task in tasks if task.reads_blend}
    if len(scenes) < 2:
        return tasks
    links = {path: read_links(path) for path in scenes}
    lent: dict[Path, set[Link]] = {path: set() for path in scenes}
    for libraries in links.values():
        for library in libraries.keys() & scenes.keys():
            lent[library] |= libraries[library]
    lenders = {path: replace(task, lent=tuple(sorted(lent[path]))) for path, task in scenes.items()}

    def find_libraries(path: Path, seen: set[Path]) -> list[Task]:
        """Those of its libraries too, each after its own."""
        found = []
        for library in sorted(links[path].keys() & scenes.keys()):
            if library not in seen:
                seen.add(library)
                found += [*find_libraries(library, seen), lenders[library]]
        return found

    connected = {
        task.source: replace(task, libraries=tuple(find_libraries(path, {path}))) for path, task in lenders.items()
    }
    return [connected.get(task.source, task) for task in tasks]


class Queue:
    """Hands out tasks in their order, but none before its libraries are finished."""

    def __init__(self, tasks: list[Task], failed: set[str]) -> None:
        """`failed` holds the inputs that have failed already."""
        self._waiting = list(tasks)
        self._unfinished = {task.source for task in tasks}
        self._failed = set(failed)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def take(self) -> Task | None:
        """None if all that are left must wait for a task that is being done."""
        ready = (task for task in self._waiting if not _needs_any(task, self._unfinished))
        task = next(ready, None)
        if task is None:
            if len(self._unfinished) > len(self._waiting) or not self._waiting:
                return None
            # Files link each other in a ring. One in the ring has fewer libraries than a shot that links the ring.
            task = min(self._waiting, key=lambda task: len(task.libraries))
        self._waiting.remove(task)
        return self._without_missing_copies(task)

    def finish(self, task: Task, has_failed: bool) -> None:
        self._unfinished.discard(task.source)
        if has_failed:
            self._failed.add(str(task.source))

    def _without_missing_copies(self, task: Task) -> Task:
        """An output that lacks one is never up to date, so the next run tries again."""
        done = tuple(
            library
            for library in task.libraries
            if library.source not in self._unfinished and str(library.source) not in self._failed
        )
        if len(done) == len(task.libraries):
            return task
        guard = replace(task.output.guard, made_from="")
        return replace(task, libraries=done, output=replace(task.output, guard=guard))


def _needs_any(task: Task, sources: Container[Path]) -> bool:
    return any(library.source in sources for library in task.libraries)
