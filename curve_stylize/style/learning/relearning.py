"""Learning a style again from its own examples, after the artist has edited them.

Strokes can't show all that an example holds, such as its stiffness, its pace, or where along its guide each point
belongs. So each point says where it came from (see `editing.as_drawn`), and the rest is taken from the old style.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...errors import StylizeError
from ...geometry.polyline import arc_lengths
from ...strokes import Strokes
from ..examples import Example, Style
from ..readings.outline import MOTIFS
from .edited_lines import Line, read_lines
from .learn import learn
from .rebuilding import is_unchanged, rebuild_examples

_NEAR = 1.0  # in motifs, beyond the example's own reach: a line that is farther off doesn't belong to a guide


def is_upright(style: Style) -> bool:
    return all(example.absolute for example in style.examples)


def relearn(
    style: Style, examples: Strokes, guides: Strokes | None, *, reading: str | None = None, absolute: bool | None = None
) -> Style:
    """The style as its examples now are. Those that are untouched come back exactly, and so do all its settings.

    `reading` and `absolute` are as for `learn`, and by default the style's own.
    """
    if reading in (None, style.reading):
        learned = _with_edits(style, examples, guides)
    else:
        _check_learnable_anew(style, f"Learn As can't be changed to {reading.title()}")
        anew = learn(examples, guides, reading=reading)
        learned = style.changed(examples=anew.examples, reading=reading, size=anew.size)
    if absolute is None or learned.reading != "pattern":
        return learned
    return learned.changed(examples=tuple(example.changed(absolute=absolute) for example in learned.examples))


def _check_learnable_anew(style: Style, refusal: str) -> None:
    if _has_cues(style):
        raise StylizeError(f"{refusal}: the cues that say which way the vehicle faces would be lost")
    if len({example.group for example in style.examples}) > 1:
        raise StylizeError(f"{refusal}: the groups for straight, curved and wiggly lines would be lost")


def _has_cues(style: Style) -> bool:
    return any(example.cues for example in style.examples)


def _with_edits(style: Style, examples: Strokes, guides: Strokes | None) -> Style:
    lines, guide_lines, motif = read_lines(style, examples, guides)
    if all(line.example is None for line in (*lines, *guide_lines)):
        _check_learnable_anew(style, "None of the style's own strokes is left")
        anew = learn(examples, guides, reading=style.reading)
        return style.changed(examples=tuple(_with_settings_of(style.examples[0], anew)), size=anew.size)
    if _has_cues(style) and any(line.example is None for line in (*lines, *guide_lines)):
        raise StylizeError(
            "A newly drawn stroke has no cues for which way the vehicle faces. "
            "Delete it, and duplicate and reshape an example instead"
        )

    if style.reading == "shape":
        kept = [_shape_example(style, line, examples) for line in lines if not line.is_dot]
        return style.changed(examples=tuple(kept))
    if style.reading == "outline":  # a new outline is a whole of its own, whatever it is drawn beside
        by_guide, _ = _group_by_guide(style, [line for line in lines if line.example is not None], guide_lines)
        new_lines = [line for line in lines if line.example is None]
    else:
        by_guide, new_lines = _group_by_guide(style, lines, guide_lines)

    kept = []
    for guide, members in by_guide.items():
        numbers = [line.example for line in (guide, *members) if line.example is not None]
        if numbers:
            kept += _edited_examples(style, numbers[0], members, guide)
        else:
            assert guides is not None
            own_guide = guides.select(np.array([guide.stroke]))
            kept += _new_examples(style, _strokes_of(members, examples), own_guide, motif)
    if not all(line.is_dot for line in new_lines):  # a stray tap of the pen is no example
        kept += _new_examples(style, _strokes_of(new_lines, examples), None, motif)
    return style.changed(examples=tuple(kept))


def _strokes_of(lines: list[Line], strokes: Strokes) -> Strokes:
    return strokes.select(np.array([line.stroke for line in lines]))


def _group_by_guide(style: Style, lines: list[Line], guides: list[Line]) -> tuple[dict[Line, list[Line]], list[Line]]:
    """Each guide's lines, in the order of the style's examples; and the new lines that are near no guide."""
    guides = list(guides)
    reaches = [example.reach for example in style.examples]
    by_guide: dict[Line, list[Line]] = defaultdict(list)
    unguided = []
    for line in lines:
        distances = {
            guide: line.distance_to(guide)
            for guide in guides
            if line.example is None or guide.example in (None, line.example)
        }
        near = [guide for guide in distances if distances[guide] < _NEAR + _reach_of(guide, reaches)]
        if near:
            by_guide[min(near, key=distances.__getitem__)].append(line)
        elif line.example is None:
            unguided.append(line)
        else:  # its guide was hidden, deleted or left behind
            guides.append(line.implied_guide(style.examples[line.example]))
            by_guide[guides[-1]].append(line)
    order = sorted(by_guide, key=lambda guide: np.inf if guide.example is None else guide.example)
    return {guide: by_guide[guide] for guide in order}, unguided


def _reach_of(guide: Line, reaches: list[float]) -> float:
    return max(reaches) if guide.example is None else reaches[guide.example]


def _edited_examples(style: Style, number: int, lines: list[Line], guide: Line) -> list[Example]:
    old = style.examples[number]
    if is_unchanged(old, lines, guide):
        return [old]
    rebuilt = rebuild_examples(old, lines, guide)
    if style.reading == "outline":  # its examples all have one length
        return [_scaled(example, MOTIFS / example.length) for example in rebuilt]
    return rebuilt


def _shape_example(style: Style, line: Line, strokes: Strokes) -> Example:
    """A shape is its own guide."""
    if line.example is not None:
        old = style.examples[line.example]
        if is_unchanged(old, [line], line.implied_guide(old)):
            return old
    return learn(_strokes_of([line], strokes), reading="shape").examples[0]


def _new_examples(style: Style, strokes: Strokes, guide: Strokes | None, motif: float) -> list[Example]:
    """`motif` is the length of one motif in the scene. A new pattern keeps the size that it has beside the others."""
    if len({example.group for example in style.examples}) > 1:
        raise StylizeError(
            "A new example belongs to none of the groups for straight, curved and wiggly lines. "
            "Duplicate the guide of the group that it is for, and draw along that"
        )
    anew = learn(strokes, guide, reading=style.reading)
    examples = _with_settings_of(style.examples[0], anew)
    if style.reading == "pattern":
        return [_scaled(example, anew.size / motif) for example in examples]
    return list(examples)


def _with_settings_of(model: Example, learned: Style) -> Iterator[Example]:
    return (example.changed(**model.values()) for example in learned.examples)


def _scaled(example: Example, factor: float) -> Example:
    guide = example.guide * factor
    along = np.minimum(example.along * factor, arc_lengths(guide)[-1])
    return replace(example, points=example.points * factor, guide=guide, along=along)
