"""A job is planned first and changes the scene only at its end, so a failure or Esc leaves nothing half done."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

Steps = Iterator[float]
"""Planning, which pauses now and then with the share that is done."""


@dataclass
class Work:
    done: Counter[str] = field(default_factory=Counter)
    skipped: Counter[tuple[str, str]] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    changes: list[Callable[[], object]] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)
    """The addresses of drawings and objects that are dealt with, since several users may share one"""

    def skip(self, noun: str, reason: str, count: int = 1) -> None:
        if count:
            self.skipped[noun, reason] += int(count)

    def is_new(self, address: int) -> bool:
        new = address not in self.seen
        self.seen.add(address)
        return new

    def commit(self) -> None:
        for change in self.changes:
            change()
        self.changes.clear()

    def run(self, steps: Steps) -> "Work":
        for _ in steps:
            pass
        self.commit()
        return self

    def summary(self, verb: str) -> str:
        done = ", ".join(counted(count, noun) for noun, count in self.done.items() if count)
        skipped = ", ".join(f"{counted(count, noun)} ({reason})" for (noun, reason), count in self.skipped.items())
        return ". ".join([f"{verb} {done or 'nothing'}", *([f"Skipped {skipped}"] if skipped else []), *self.notes])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
