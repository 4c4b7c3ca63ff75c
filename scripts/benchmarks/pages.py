"""Inputs for the growth tables, from other drawings than the Quick, Draw! pages on which the code was made fast.

A larger input is more copies of a smaller one, so that the work truly is so many times as much. Each copy is a little
larger than the last, so that no cache can serve it.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import datasets
import numpy as np
import shapely
from tracing_figures import read_doodle

import curve_stylize as cs

_PITCH = 1.3  # from one copy to the next, which leaves a gap between drawings that are scaled to 1
_COPIES_A_ROW = 5
_ENLARGEMENT = 0.001  # of each copy over the one before


def copies(drawing: cs.Strokes, count: int) -> list[cs.Strokes]:
    """Return copies of a drawing that is scaled to 1, in rows."""
    places = (_PITCH * np.array([index % _COPIES_A_ROW, index // _COPIES_A_ROW, 0]) for index in range(count))
    return [
        replace(drawing, positions=drawing.positions * (1 + _ENLARGEMENT * index) + place)
        for index, place in enumerate(places)
    ]


def page(drawing: cs.Strokes, count: int) -> cs.Strokes:
    """Return the copies as one drawing."""
    strokes = cs.Strokes.join(copies(drawing, count))
    return replace(strokes, pattern=np.arange(len(strokes)), source=np.arange(len(strokes)))


def _scale_to_one(strokes: cs.Strokes) -> cs.Strokes:
    points = strokes.positions
    return replace(strokes, positions=(points - points.min(axis=0)) / np.ptp(points, axis=0).max())


@cache
def design(data: Path) -> cs.Strokes:
    """Return 100 strokes of a designer's sketch of a waffle iron."""
    return datasets.concept_sketches(data)["Professional2 waffle_iron"].select(np.arange(100))


@cache
def handwriting(data: Path) -> cs.Strokes:
    """Return 100 strokes of a handwritten page."""
    return _scale_to_one(datasets.pages(data)[1].select(np.arange(100)))


@cache
def brushwork(data: Path) -> cs.Strokes:
    """Return the outlines of an illustration's brush lines, as filled shapes."""
    ink = max(read_doodle(data / "open-doodles" / "plant.svg"), key=lambda area: area.length)
    rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(shapely.get_parts(ink))]
    return _scale_to_one(cs.Strokes.from_polylines(rings, closed=True, filled=True, lined=False))


@cache
def leaves(data: Path) -> cs.Strokes:
    """Return 30 half leaves as filled shapes, in rows."""
    margins = datasets.leaf_margins(data).polylines()
    shapes = (cs.Strokes.from_polylines([margin], closed=True, filled=True) for margin in margins)
    placed = [copies(_scale_to_one(shape), index + 1)[-1] for index, shape in enumerate(shapes)]
    return _scale_to_one(cs.Strokes.join(placed))


def words(count: int, seed: int) -> str:
    """Return so many lines of 20 random letters and spaces."""
    letters = np.random.default_rng(seed).choice(list("etaoinshrdlucmfwypg   "), (count, 20))
    return "\n".join(map("".join, letters))
