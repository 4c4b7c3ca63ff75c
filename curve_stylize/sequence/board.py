"""Where the pieces lie on the board. A *box* is (2, 2): its lower left corner and its upper right."""

import numpy as np

from ..arrays import Bools, Floats

_X, _Y = 0, 1
_CAPTION_HEIGHT = 0.6  # of its picture's height, at most
_CAPTION_GAP = 1.0  # the same for the space between them
_IN_LINE = 0.3  # of a box's height, which it shares with its row's tallest; a hand lays rows out crookedly
_COVERED = 0.3  # of the smaller one's area: two pieces that share more are in each other's way


def unite(boxes: Floats) -> Floats:
    """Return the box around `boxes` (n, 2, 2)."""
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])


def find_overlapping(box: Floats, others: Floats) -> Bools:
    """Return (n,): which of the `others` (n, 2, 2) take up the same part of the board as the `box`."""
    shared = np.maximum(np.minimum(box[1], others[:, 1]) - np.maximum(box[0], others[:, 0]), 0).prod(axis=1)
    smaller = np.minimum((box[1] - box[0]).prod(), (others[:, 1] - others[:, 0]).prod(axis=1))
    return shared > _COVERED * smaller


def order_for_reading(boxes: Floats) -> list[int]:
    """Return the indices of `boxes` (n, 2, 2) row by row from the top left, with each caption after its picture."""
    order = []
    pending = [list(range(len(boxes)))] if len(boxes) else []
    while pending:
        group = pending.pop()
        if len(group) == 1:
            order += group
        else:
            pending += reversed(_divide(boxes, group))
    return order


def _divide(boxes: Floats, group: list[int]) -> list[list[int]]:
    """Cut a group into smaller ones, in the order in which they are read."""
    rows = _gather(boxes, group, _Y)[::-1]
    for parts in (_attach_captions(boxes, rows), _gather(boxes, group, _X), rows):
        if len(parts) > 1:
            return parts
    # One surrounds the rest, as a frame or a speech bubble does, and so is drawn first.
    sizes = (boxes[group, 1] - boxes[group, 0]).sum(axis=1)
    outer = group[int(sizes.argmax())]
    return [[outer], [index for index in group if index != outer]]


def _gather(boxes: Floats, group: list[int], axis: int) -> list[list[int]]:
    """Return columns or rows, in rising order. Each has the boxes that are in line with its longest."""
    low, high = boxes[:, :, axis].T
    middle = (low + high) / 2
    bands: dict[int, list[int]] = {}
    for index in sorted(group, key=lambda each: low[each] - high[each]):
        shared = {each: min(high[each], high[index]) - max(low[each], low[index]) for each in bands}
        beside = [each for each in bands if shared[each] >= _IN_LINE * (high[index] - low[index])]
        leader = max(beside, key=shared.__getitem__, default=index)
        bands.setdefault(leader, []).append(index)
    return [sorted(bands[leader]) for leader in sorted(bands, key=lambda each: middle[each])]


def _attach_captions(boxes: Floats, rows: list[list[int]]) -> list[list[int]]:
    """Join each row of captions to the row of pictures above it."""
    joined = [rows[0]]
    for row in rows[1:]:
        pictures = [_find_picture(boxes, index, joined[-1]) for index in row]
        if None not in pictures and len(set(pictures)) == len(row):
            joined[-1] = joined[-1] + row
        else:
            joined.append(row)
    return joined


def _find_picture(boxes: Floats, caption: int, above: list[int]) -> int | None:
    return next((index for index in above if is_caption(boxes[caption], boxes[index])), None)


def is_caption(box: Floats, picture: Floats) -> bool:
    """Tell whether the `box` is a low one that lies near the `picture`, above it, on it or below it."""
    (left, bottom), (right, top) = box
    (its_left, its_bottom), (its_right, its_top) = picture
    height = its_top - its_bottom
    is_in_column = its_left <= (left + right) / 2 <= its_right or left <= (its_left + its_right) / 2 <= right
    gap = max(its_bottom - top, bottom - its_top)
    return bool(is_in_column and top - bottom <= _CAPTION_HEIGHT * height and gap <= _CAPTION_GAP * height)
