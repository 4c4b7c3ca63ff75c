"""A job is planned without changing the file, and then committed whole or not at all."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from .journal import atomic, planning

Steps = Iterator[float]
"""Planning, which pauses now and then with the fraction that is done."""
Change = Callable[[], object]
Found = TypeVar("Found")
_MOST_NAMES = 8  # for each reason, in a summary that has to fit the status bar


@dataclass
class Transaction:
    done: Counter[str] = field(default_factory=Counter)
    skipped: Counter[tuple[str, str]] = field(default_factory=Counter)
    skipped_in: dict[tuple[str, str], dict[str, None]] = field(default_factory=dict)
    """For each of those, the names of the objects, in order"""
    in_hand: str = ""
    """The name of the object that is being planned"""
    unchanged: int = 0
    """Strokes that were given their new settings, and look as they did"""
    notes: list[str] = field(default_factory=list)
    stores: list[Change] = field(default_factory=list)
    """These keep originals, and so come before any change"""
    changes: list[Change] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)
    """The addresses of drawings and objects that are dealt with, since several users may share one"""
    _found: dict[Callable[[], Any], Any] = field(default_factory=dict)

    def skip(self, noun: str, reason: str, count: int = 1, name: str = "") -> None:
        """`name` is the object's, if that isn't the one in hand."""
        if count:
            self.skipped[noun, reason] += int(count)
            if (name := name or self.in_hand) and not reason.startswith(f"{name} "):
                self.skipped_in.setdefault((noun, reason), {})[name] = None

    def describe_skipped(self, most_names: int | None = None) -> list[str]:
        """A phrase for each reason."""
        phrases = []
        for (noun, reason), count in self.skipped.items():
            names = list(self.skipped_in.get((noun, reason), ()))
            listed = ", ".join(names[:most_names])
            if most_names and len(names) > most_names:
                listed += f" and {len(names) - most_names:,} more"
            phrases.append(f"{describe_counts(count, noun)} ({reason})" + (f": {listed}" if listed else ""))
        return phrases

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def is_new(self, address: int) -> bool:
        new = address not in self.seen
        self.seen.add(address)
        return new

    def find_once(self, find: Callable[[], Found]) -> Found:
        """What `find` returns, which can't change while the job is planned."""
        if find not in self._found:
            self._found[find] = find()
        return cast(Found, self._found[find])

    def commit(self) -> None:
        writes = [*self.stores, *self.changes]
        self.stores.clear()
        self.changes.clear()
        with atomic():
            for write in writes:
                write()

    def run(self, steps: Steps) -> "Transaction":
        with planning():
            for _ in steps:
                pass
        self.commit()
        return self

    def summary(self, verb: str) -> str:
        done = ", ".join(describe_counts(count, noun) for noun, count in self.done.items() if count)
        skipped = "; ".join(self.describe_skipped(_MOST_NAMES))
        sentences = [f"{verb} {done or 'nothing'}"]
        if self.unchanged:
            sentences.append(f"{describe_counts(self.unchanged, 'stroke')} stayed the same")
        if skipped:
            sentences.append(f"Skipped {skipped}")
        return ". ".join(sentences + self.notes)


def describe_counts(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
