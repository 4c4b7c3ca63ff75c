"""What a camera that follows the work sees. A *view* is a box on the board, in the shape of the picture."""

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.vectors import TINY
from .board import is_caption, unite
from .timing import ENTRY, PULL_BACK, USUAL_HOLD

# Chosen by eye.
_CLOSE_FILL = 0.68  # of the view's height or width, that the work takes up; the rest leaves room for the pen
_WIDE_FILL = 0.88  # the same for the whole board
_SHARED_VIEW = 1.45  # times the view that they would have alone, up to which neighbours share one
_USUAL_RANK = 0.75  # the quantile of the pieces' views that is the usual one; up to half of them are captions
_CLOSEST = 0.7  # of the usual view, so that a small word doesn't fill the screen
_EASY_MOVE = 1.25  # seconds for a move of one view, given the time; it grows as the square root of the distance
_EASY_MOVES = (1.0, 2.5)  # the least and the most of that, in seconds
_UNNOTICED = 0.08  # views, by which the camera may be off a piece that is still being drawn; the margin is twice that
_SHORTEST_MOVE = 0.5  # seconds; a quicker one is a jolt
_MOST_OVERLAP = 0.25  # of a step or of a move, that they may share if there is too little time between steps


def fit_view(box: Floats, aspect: float, fill: float = _WIDE_FILL) -> Floats:
    """Return the view of which the `box` takes up that `fill`. The `aspect` is the picture's width over its height."""
    width, height = box[1] - box[0]
    half = max(width / aspect, height, TINY) / fill / 2 * np.array([aspect, 1])
    return box.mean(axis=0) + np.array([-half, half])


def measure_heights(views: Floats) -> Floats:
    """Return (...,) for `views` (..., 2, 2)."""
    return views[..., 1, 1] - views[..., 0, 1]


def choose_views(boxes: Floats, aspect: float) -> Floats:
    """Return (steps, 2, 2): the view for each of the steps' `boxes`. A picture and its caption share one."""
    own_heights = measure_heights(np.array([fit_view(box, aspect, _CLOSE_FILL) for box in boxes]))
    usual_height = np.quantile(own_heights, _USUAL_RANK)
    shots = [[0]]
    for step in range(1, len(boxes)):
        together = [*shots[-1], step]
        height = measure_heights(fit_view(unite(boxes[together]), aspect, _CLOSE_FILL))
        last = boxes[step - 1]
        is_pair = len(shots[-1]) == 1 and (is_caption(boxes[step], last) or is_caption(last, boxes[step]))
        adds_nothing = height <= measure_heights(fit_view(unite(boxes[shots[-1]]), aspect, _CLOSE_FILL))
        if is_pair or adds_nothing or height <= _SHARED_VIEW * min(own_heights[together].max(), usual_height):
            shots[-1] = together
        else:
            shots.append([step])

    views = np.empty_like(boxes)
    for shot in shots:
        view = fit_view(unite(boxes[shot]), aspect, _CLOSE_FILL)
        growth = max(_CLOSEST * usual_height / measure_heights(view), 1)
        views[shot] = view.mean(axis=0) + growth * (view - view.mean(axis=0))
    return views


def choose_last_view(boxes_left: Floats, last_view: Floats, aspect: float) -> Floats:
    """Return the view that shows all that has not been erased. If the last step's view does so, it stays."""
    if not len(boxes_left):
        return last_view
    whole = unite(boxes_left)
    is_seen = (last_view[0] <= whole[0]).all() and (whole[1] <= last_view[1]).all()
    return last_view if is_seen else fit_view(whole, aspect)


def plan_moves(spans: Ints, views: Floats, last_view: Floats, fps: float) -> tuple[Floats, Floats]:
    """Return the frames (keys,) and the views (keys, 2, 2) of a camera that moves between the steps."""
    keys = {float(spans[0, 0]): views[0]}
    for step in range(1, len(spans)):
        if not np.array_equal(views[step - 1], views[step]):
            distance = _measure_move(views[step - 1], views[step])
            departure, arrival = _time_move(spans[step - 1], spans[step], distance, fps)
            keys[float(departure)] = views[step - 1]
            keys[float(arrival)] = views[step]
    keys[float(spans[-1, 1])] = views[-1]
    keys[float(spans[-1, 1] + round(PULL_BACK * fps))] = last_view
    frames = sorted(keys)
    return np.array(frames), np.array([keys[frame] for frame in frames])


def find_travels(views: Floats, fps: float) -> Floats:
    """Return (steps,): the frames that the camera needs after each of the steps with these `views` (steps, 2, 2)."""
    is_moving = (views[:-1] != views[1:]).any(axis=(1, 2))
    return np.append(is_moving, False) * round(USUAL_HOLD * fps)


def _measure_move(one: Floats, other: Floats) -> float:
    """Return how far the picture's edges move between two views, in widths or heights of the smaller."""
    return float((np.abs(other - one) / np.minimum(one[1] - one[0], other[1] - other[0])).max())


def _time_move(before: Ints, after: Ints, distance: float, fps: float) -> tuple[float, float]:
    """Return the frames on which the camera leaves the step with the span `before`, and reaches the one `after`."""
    free_from, start = before[1], after[0]
    gap = start - free_from
    easy = round(float(np.clip(_EASY_MOVE * np.sqrt(distance), *_EASY_MOVES)) * fps)
    if gap >= easy:  # given the time, it is there before the pen comes back
        arrival = max(start - round(ENTRY * fps), free_from + easy)
        return arrival - easy, arrival
    # An eased move covers about 3 x^2 of its way in the first x of its time, so its ends may overlap the steps.
    unnoticed = min(np.sqrt(_UNNOTICED / (3 * distance)), _MOST_OVERLAP)
    length = max(min(gap / (1 - 2 * unnoticed), easy), _SHORTEST_MOVE * fps)
    early, late = np.minimum((length - gap) / 2, _MOST_OVERLAP * np.diff([before, after]).ravel())
    return free_from - early, start + late
