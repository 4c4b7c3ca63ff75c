"""Learning that checks itself: each way to see a picture, redrawn on its own guide and compared with the picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Complex2D, Floats, Ints
from .errors import StylizeError
from .geometry.polyline import arc_lengths, resample
from .geometry.vectors import TINY, as_complex, as_vectors, unit
from .library import learned_recipe
from .pipeline import apply
from .strokes import Strokes
from .style.examples import Style
from .style.learning.interpretations import Interpretation
from .style.learning.learn import choose, rank_interpretations
from .style.learning.samples import flatten
from .style.readings.registry import reading_of
from .style.readings.sample_lines import ALONG, draw_oval

LEAST_RESEMBLANCE = 0.55
"""Styles that look right mostly score over 0.75, and a row of hearts that is read as a wiggle about 0.2."""
_DOUBTFUL_FILL = 0.5
_SHORTEST_GUIDE = 8  # motifs; on a shorter one they would shrink, and be too few to measure
_MOST_IN_MOTIF = 80  # strokes; more are likelier a whole drawing that was selected by mistake
_MOST_GUIDES = 6  # enough to check a style by
_INK_POINTS = 3000  # to measure a drawing by
_GUIDE_POINTS = 1000  # along each guide, to measure distances to
_UNSEEN_REACH = 0.03  # motifs; two drawings that differ by less in their distance from the guide look alike
_UNSEEN_LIFTS = 0.7  # in one motif; the same for pen lifts, of which a stray tap is one

_PREVIEW_RING = 0.27  # its radius, in a preview that is 1 wide
_PREVIEW_ZOOM = 2.0  # times the automatic size, since a preview is small
_PREVIEW_SIZES = (0.07, 0.3)
_PREVIEW_FILL_SIZE = 0.09
_PREVIEW_PEN = 0.005

_ADVICE = {
    "line": "Draw one unbroken line with a few even repeats, or leave clear gaps between separate motifs",
    "row": "Leave clear gaps between the motifs, or draw their line on a layer named Guides",
    "rows": "Select one row alone, or draw each row's line on a layer named Guides",
    "strands": "Draw each long line in one stroke from end to end, with three or more repeats",
    "repeat": "Start and end the line at the same height, or draw a few repeats in one stroke",
    "motif": "Select only the strokes of the motif, or draw a few of it in a row",
    "fill": "Cover a squarish patch evenly, with six or more lines, or twenty or more small marks",
}


@dataclass(frozen=True, eq=False)
class Proposal:
    """One way to see the examples, with its check."""

    interpretation: Interpretation
    lines: list[Complex2D]
    """The examples, in the plane of its guides"""

    @property
    def seen_as(self) -> str:
        return self.interpretation.seen_as

    @property
    def style(self) -> Style:
        return self.interpretation.style

    @cached_property
    def resemblance(self) -> float:
        """From 0 to 1: the least of the ratios of ink, reach and pen lifts, between the style and the examples."""
        style, guides = self.style, self.interpretation.guides
        if style.patch:  # it has no guide to be redrawn on
            return 1.0 if self.interpretation.is_evident else _DOUBTFUL_FILL
        longer = [_lengthen(guide, _SHORTEST_GUIDE * style.size) for guide in guides[:_MOST_GUIDES]]
        plain = Strokes.from_polylines(map(as_vectors, longer))
        redrawn = apply(plain, learned_recipe(style).changed(size=style.size, whole_drawing=False, ink=False))
        lines = [as_complex(line) for line in redrawn.polylines()]
        lines = [np.append(line, line[0]) if ring else line for line, ring in zip(lines, redrawn.closed, strict=True)]
        pair_off = len(self.lines) == len(guides)
        drawn = _measure(self.lines, guides, np.arange(len(guides)) if pair_off else None, style.size)
        made = _measure(lines, longer, redrawn.source, style.size)
        ratios = np.minimum(drawn, made) / np.maximum(drawn, made)
        return float(ratios[:-1].min() if style.border else ratios.min())  # a border lifts the pen just as was drawn

    @property
    def resembles(self) -> bool:
        return self.resemblance >= LEAST_RESEMBLANCE

    @property
    def summary(self) -> str:
        """What it was seen as, to follow "learned as"."""
        if self.style.patch:
            return "a fill"
        border = self.style.border
        if border is None:
            return "a line" if all(example.drawn[1:].all() for example in self.style.examples) else "a row of marks"
        motifs = len({mark.motif for mark in border.marks if mark.splices is None})
        things = "one motif" if motifs == 1 else f"{motifs} motifs"
        if self.seen_as == "repeat":
            return "one repeat of a line"
        if not border.strands:
            return things if motifs == 1 else f"a row of {things}"
        strands = "one strand" if len(border.strands) == 1 else f"{len(border.strands)} strands"
        return f"{strands} with {things}" if motifs else strands

    @property
    def warning(self) -> str:
        """Empty if all is well."""
        if not self.resembles:
            return f"Learned as {self.summary}, it doesn't look like the example. {_ADVICE[self.seen_as]}"
        if self.seen_as == "motif" and len(self.lines) > _MOST_IN_MOTIF:
            return f"No row or strand was found, so all {len(self.lines):,} strokes are one motif. {_ADVICE['motif']}"
        if self.interpretation.loses_colours:
            return "Learned as a line, it keeps one colour and no fill. Learn it as a row or a motif to keep them"
        return ""


class Proposals:
    """All the ways to see some examples as a pattern. Each is learned and checked only when it is needed."""

    def __init__(self, examples: Strokes, guides: Strokes | None = None, absolute: bool = False) -> None:
        self._interpretations = rank_interpretations(examples, guides, absolute)
        lines = [sample.points for sample in flatten(examples, guides)[0]]
        self._proposals = {own: Proposal(own, lines) for own in self._interpretations}

    def choose(self, seen_as: str | None = None) -> Proposal:
        """By default the likeliest. If that doesn't resemble the examples, the next with evidence that does."""
        chosen = self._proposals[choose(self._interpretations, seen_as)]
        if seen_as or chosen.resembles:
            return chosen
        # Anything at all resembles itself as one motif, which is no reason to take a ragged line for one.
        others = (own for own in self.ranked if own.interpretation.is_evident and own.resembles)
        return next((own for own in others if (chosen.seen_as, own.seen_as) != ("line", "motif")), chosen)

    @cached_property
    def ranked(self) -> list[Proposal]:
        """Those that can be learned, the likeliest first."""
        return [proposal for proposal in self._proposals.values() if _can_be_learned(proposal)]

    @cached_property
    def contenders(self) -> list[Proposal]:
        """Those to choose among. There is only one, unless there is doubt."""
        try:
            best = self.choose()
        except StylizeError:
            return self.ranked
        if best.warning:
            return self.ranked
        is_fallback = best.seen_as in ("motif", "repeat")
        rivals = [
            proposal
            for proposal in self._proposals.values()
            if proposal is not best
            and (is_fallback or (proposal.interpretation.is_evident and proposal.seen_as != "motif"))
        ]
        return [best, *(rival for rival in rivals if _can_be_learned(rival) and rival.resembles)]


def _can_be_learned(proposal: Proposal) -> bool:
    try:
        return proposal.resemblance >= 0
    except StylizeError:
        return False


def _lengthen(guide: Complex2D, least: float) -> Complex2D:
    """Return a short guide with a straight run after its end."""
    missing = least - arc_lengths(guide)[-1]
    if missing <= 0:
        return guide
    if abs(guide[-1] - guide[0]) < arc_lengths(guide)[-1] / 2:  # a ring, which that would cross
        return np.array([0, least], complex)
    return np.append(guide, guide[-1] + missing * unit(np.diff(resample(guide, 16)))[-1])


def _measure(lines: list[Complex2D], guides: list[Complex2D], owners: Ints | None, motif: float) -> Floats:
    """Return (3,), each above 0: the ink in a length of guide, its distance from that, and the lifts of the pen.

    `owners` (lines,) says which guide each line is on. Without it, each point is on the nearest.
    """
    from scipy.spatial import KDTree

    guide_length = sum(arc_lengths(guide)[-1] for guide in guides)
    lengths = np.array([arc_lengths(line)[-1] for line in lines])
    counts = (_INK_POINTS * lengths / (lengths.sum() + TINY)).astype(int) + 1
    ink = np.concatenate([resample(line, count) for line, count in zip(lines, counts, strict=True)])
    nodes = np.concatenate([resample(guide, _GUIDE_POINTS) for guide in guides])
    # Guides may overlap, so each is given a depth of its own, with its lines.
    depth = 0.0 if owners is None else guide_length
    node_depths = depth * np.repeat(np.arange(len(guides)), _GUIDE_POINTS)
    ink_depths = 0.0 if owners is None else depth * np.repeat(owners, counts)
    distances, nearest = KDTree(as_vectors(nodes, node_depths)).query(as_vectors(ink, ink_depths))
    # What lies past a guide's ends has been trimmed off, and is no part of the style.
    is_beside = ~np.isin(nearest % _GUIDE_POINTS, (0, _GUIDE_POINTS - 1))
    reach = np.sum(distances * is_beside) / max(is_beside.sum(), 1) / motif
    ink_length = lengths.sum() * is_beside.mean()
    lifts = max(len(lines) - len(guides), 0) * motif / guide_length
    return np.array([ink_length / guide_length + TINY, reach + _UNSEEN_REACH, lifts + _UNSEEN_LIFTS])


def draw_preview(style: Style) -> Strokes:
    """The style on a line and a ring, about 1 wide and high."""
    line = as_vectors(ALONG - 0.5 + 0.48j + 0.04j * np.sin(2 * np.pi * ALONG))
    ring = as_vectors(draw_oval(-0.1j, _PREVIEW_RING, _PREVIEW_RING))
    plain = Strokes.from_polylines([line, ring], closed=[False, True], radii=[_PREVIEW_PEN] * 2)
    size = float(np.clip(_PREVIEW_ZOOM * style.proportion, *_PREVIEW_SIZES))
    if style.patch:
        size = _PREVIEW_FILL_SIZE
    elif style.border:
        size = min(size, 0.7 * (reading_of(style).draw_swatch(style).size or size))
    elif style.reading != "pattern":  # an outline or a shape needs a line that it can be fitted to
        swatch = reading_of(style).draw_swatch(style)
        plain, size = swatch.lines, swatch.size
    return apply(plain, learned_recipe(style).changed(size=size, whole_drawing=False))
