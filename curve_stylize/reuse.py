"""Keeping the results of slow steps while a slider is dragged, since most sliders leave their input as it is."""

import hashlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, cast

import numpy as np

from .strokes import Strokes

Result = TypeVar("Result")


@dataclass
class Results:
    """Those of the latest two runs. Older ones are let go, so a long drag takes no more memory than a short one."""

    latest: dict[Hashable, Any] = field(default_factory=dict)
    earlier: dict[Hashable, Any] = field(default_factory=dict)


_results: ContextVar[Results | None] = ContextVar("results", default=None)


@contextmanager
def reusing(results: Results) -> Iterator[None]:
    """One run, in which `run_or_reuse` may take what the run before it made."""
    results.earlier = results.latest
    results.latest = {}
    token = _results.set(results)
    try:
        yield
    finally:
        _results.reset(token)


def run_or_reuse(step: Callable[..., Result], strokes: Strokes, *settings: Hashable) -> Result:
    """Return `step(strokes, *settings)`, which must depend on nothing else, and which the caller must not alter."""
    results = _results.get()
    if results is None:
        return step(strokes, *settings)
    key = step, _digest(strokes), settings
    if key not in results.latest:
        results.latest[key] = results.earlier[key] if key in results.earlier else step(strokes, *settings)
    return cast(Result, results.latest[key])


def _digest(strokes: Strokes) -> bytes:
    digest = hashlib.sha256()
    for entry in fields(strokes):
        value = getattr(strokes, entry.name)
        columns = {entry.name: value} if isinstance(value, np.ndarray) else value
        for name in sorted(columns):
            column = np.ascontiguousarray(columns[name])
            digest.update(f"{entry.name} {name} {column.dtype} {column.shape}".encode())
            digest.update(column.tobytes())
    return digest.digest()
