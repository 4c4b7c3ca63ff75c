"""Learning a style again from its own examples, after the artist has edited them.

Strokes can't show all that an example holds, such as its stiffness, its pace, or where along its guide each point
belongs. So each point says where it came from (see `editing.as_drawn`), and the rest is taken from the old style.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...errors import StylizeError
from ...strokes import Strokes
from ..examples import Example, Style
from .bands.picture import read_picture
from .edited_borders import keep_colouring, relearn_border
from .edited_lines import Line, read_lines
from .learn import learn
from .learners import LEARNERS
from .rebuilding import is_unchanged, rebuild_examples
from .samples import flatten

_NEAR = 1.0  # in motifs, beyond the example's own reach: a line that is farther off doesn't belong to a guide


def is_upright(style: Style) -> bool:
    if style.border:
        return style.border.upright
    return all(example.absolute for example in style.examples)


def relearn(
    style: Style, examples: Strokes, guides: Strokes | None, *, reading: str | None = None, absolute: bool | None = None
) -> Style:
    """The style as its examples now are. Those that are untouched come back exactly, and so do all its settings.

    `reading` and `absolute` are as for `learn`, and by default the style's own.
    """
    if reading in (None, style.reading) and style.border:
        learned = relearn_border(style, examples, guides)
    elif reading in (None, style.reading):
        learned = _apply_edits(style, examples, guides)
        learned = _recolour(learned, examples)
    else:
        _check_learnable_anew(style, f"Learn As can't be changed to {reading.title()}")
        anew = learn(examples, guides, reading=reading)
        learned = _take_picture(style, anew)
    if absolute is None or not LEARNERS[learned.reading].can_be_upright:
        return learned
    if learned.border:
        return replace(learned, border=replace(learned.border, upright=absolute))
    return learned.changed(examples=tuple(example.changed(absolute=absolute) for example in learned.examples))


def _recolour(style: Style, examples: Strokes) -> Style:
    """A pattern of lines takes the colour that its examples now have."""
    if style.border or style.reading != "pattern":
        return style
    colouring = read_picture(examples, flatten(examples, None)[0]).line_colouring
    return replace(style, colouring=keep_colouring(style.colouring, colouring))


def _take_picture(style: Style, anew: Style) -> Style:
    """The style's settings, with what was learned anew. A border's automatic size depends on what it shows."""
    proportion = anew.proportion if style.border or anew.border else style.proportion
    return replace(anew, window=style.window, upward=style.upward, proportion=proportion)


def _check_learnable_anew(style: Style, refusal: str) -> None:
    if _has_cues(style):
        raise StylizeError(f"{refusal}: the cues that say which way the vehicle faces would be lost")
    if _has_groups(style):
        raise StylizeError(f"{refusal}: the groups for straight, curved and wiggly lines would be lost")


def _has_cues(style: Style) -> bool:
    return any(example.cues for example in style.examples)


def _has_groups(style: Style) -> bool:
    return len({example.group for example in style.examples}) > 1


def _apply_edits(style: Style, examples: Strokes, guides: Strokes | None) -> Style:
    lines, guide_lines, motif = read_lines(style, examples, guides)
    are_new = [line.is_new for line in (*lines, *guide_lines)]
    if all(are_new):
        _check_learnable_anew(style, "None of the style's own strokes is left")
        anew = learn(examples, guides, reading=style.reading)
        return _take_picture(style, replace(anew, examples=tuple(_inherit_settings(style, anew))))
    if _has_cues(style) and any(are_new):
        raise StylizeError(
            "A newly drawn stroke has no cues for which way the vehicle faces. "
            "Delete it, and duplicate and reshape an example instead"
        )
    if not LEARNERS[style.reading].has_guides:
        kept = [_relearn_alone(style, line, examples) for line in lines if not line.is_dot]
        return style.changed(examples=tuple(kept))

    by_guide, unguided = _group_by_guide(style, lines, guide_lines)
    kept = []
    for guide, members in by_guide.items():
        numbers = [line.example for line in (guide, *members) if line.example is not None]
        if numbers:
            kept += _relearn_example(style, style.examples[numbers[0]], members, guide)
        else:
            assert guides is not None  # a new guide was drawn, and not implied
            kept += _learn_additions(style, _strokes_of(members, examples), _strokes_of([guide], guides), motif)
    if not all(line.is_dot for line in unguided):  # a stray tap of the pen is no example
        kept += _learn_additions(style, _strokes_of(unguided, examples), None, motif)
    return style.changed(examples=tuple(kept))


def _strokes_of(lines: list[Line], strokes: Strokes) -> Strokes:
    return strokes.select(np.array([line.stroke for line in lines]))


def _group_by_guide(style: Style, lines: list[Line], guides: list[Line]) -> tuple[dict[Line, list[Line]], list[Line]]:
    """Return each guide's lines, in the order of the style's examples; and the new lines that belong to no guide."""
    guides = list(guides)
    reaches = [example.reach for example in style.examples]
    by_guide: dict[Line, list[Line]] = defaultdict(list)
    unguided = []
    for line in lines:
        if line.is_new and not LEARNERS[style.reading].adopts_new_lines:
            unguided.append(line)
        elif guide := _find_guide(line, guides, reaches):
            by_guide[guide].append(line)
        elif line.example is None:
            unguided.append(line)
        else:  # its guide was hidden, deleted or left behind
            guides.append(line.implied_guide(style.examples[line.example]))
            by_guide[guides[-1]].append(line)
    order = sorted(by_guide, key=lambda guide: np.inf if guide.example is None else guide.example)
    return {guide: by_guide[guide] for guide in order}, unguided


def _find_guide(line: Line, guides: list[Line], reaches: list[float]) -> Line | None:
    """Return the nearest guide that is within reach, and is not another example's. `reaches` are the examples'."""
    distances = {}
    for guide in guides:
        if line.is_new or guide.is_new or guide.example == line.example:
            reach = max(reaches) if guide.example is None else reaches[guide.example]
            distance = line.distance_to(guide)
            if distance < _NEAR + reach:
                distances[guide] = distance
    return min(distances, key=distances.__getitem__, default=None)


def _relearn_example(style: Style, old: Example, lines: list[Line], guide: Line) -> list[Example]:
    if is_unchanged(old, lines, guide):
        return [old]
    learner = LEARNERS[style.reading]
    return [learner.resize_edited(example) for example in rebuild_examples(old, lines, guide)]


def _relearn_alone(style: Style, line: Line, strokes: Strokes) -> Example:
    """For a line that is its own guide."""
    if line.example is not None:
        old = style.examples[line.example]
        if is_unchanged(old, [line], line.implied_guide(old)):
            return old
    return learn(_strokes_of([line], strokes), reading=style.reading).examples[0]


def _learn_additions(style: Style, strokes: Strokes, guide: Strokes | None, motif: float) -> list[Example]:
    """Return the examples that newly drawn strokes add. `motif` is the length of one of the style's in the scene."""
    if _has_groups(style):
        raise StylizeError(
            "A new example belongs to none of the groups for straight, curved and wiggly lines. "
            "Duplicate the guide of the group that it is for, and draw along that"
        )
    anew = learn(strokes, guide, reading=style.reading, seen_as="line")
    learner = LEARNERS[style.reading]
    return [learner.resize_new(example, anew.size / motif) for example in _inherit_settings(style, anew)]


def _inherit_settings(old: Style, new: Style) -> list[Example]:
    """Return the new style's examples, with the settings of the old one's first."""
    settings = old.examples[0].values()
    return [example.changed(**settings) for example in new.examples]
