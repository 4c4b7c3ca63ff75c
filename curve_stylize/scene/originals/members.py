"""The strokes that a merged line stands for.

Results are tracked against the merged line, as against any original. Its members are further rows of the same block,
and so go wherever it goes.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Ints
from ...geometry.runs import Runs
from ..data.attribute_table import AttributeTable
from ..schema import DEPTH, ID_BLOCK, MEMBERS
from .archive import Archive
from .patches import stroke_paint
from .snapshots import Snapshot


@dataclass(frozen=True)
class Members:
    stored: Snapshot
    """With DEPTH"""
    runs: Runs
    """One for each line, which is empty if that is the artist's own stroke"""

    @classmethod
    def read(cls, lines: AttributeTable, ids: Ints, archive: Archive) -> "Members":
        """Of the stored `lines` that `ids` (lines, 2) name."""
        first, counts = lines.pairs(MEMBERS).T
        runs = Runs.of(counts)
        member_ids = np.column_stack([runs.repeat(ids[:, ID_BLOCK]), runs.repeat(first) + runs.index_in_run])
        return cls(archive.gather(member_ids), runs)

    def select(self, lines: Ints) -> "Members":
        runs, rows = self.runs.select(lines)
        return Members(self.stored.select(rows), runs)

    @property
    def depths(self) -> Ints:
        return self.stored.originals.curve(DEPTH)

    def pack_with(self, lines: AttributeTable) -> Snapshot:
        """The block for these members and their `lines`, which are its first rows."""
        rows = np.column_stack([len(lines) + self.runs.first, self.runs.counts]).astype(np.int32)
        lines = lines.with_curves(**{MEMBERS: rows})
        return Snapshot.join([Snapshot(lines, lines), self.stored])


def with_edited_paint(
    members: AttributeTable, results: AttributeTable, marks: Ints, lines: AttributeTable, line: Ints
) -> AttributeTable:
    """Members keep their own stroke attributes, but for those that the artist has changed on the result.

    `marks` and `line` (members,) are each one's rows of the `results` and of the stored `lines`.
    """
    curves = dict(members.curves)
    for name, values in stroke_paint(results).items():
        now = values[marks]
        if name in curves and name in lines.curves and lines.curves[name].shape[1:] == now.shape[1:]:
            is_as_written = (now == lines.curves[name][line]).all(axis=tuple(range(1, now.ndim)), keepdims=True)
            now = np.where(is_as_written, curves[name], now)
        curves[name] = now
    return replace(members, curves=curves)
