"""Figures 2 to 13 of the curve synthesis paper, remade from our own generated inputs."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from authoring.pen import arc, chain, curve, line
from sheets import Cell, sheet

import curve_stylize as cs
from curve_stylize.geometry.vectors import as_complex, as_vectors
from curve_stylize.style.hmm.model import Model
from curve_stylize.style.readings.pattern import PatternReading
from curve_stylize.style.readings.reading import Lines
from curve_stylize.swatches import landscape

_WINDING = curve(0, 3 + 4j, 8 + 3j, 10 - 1j, 15, count=80)


def strokes(*lines: np.ndarray) -> cs.Strokes:
    return cs.Strokes.from_polylines(map(as_vectors, lines))


def rough(*corners: complex) -> np.ndarray:
    points = line(*corners, count=20)
    return points + 0.022 * np.abs(points - points.mean()).max() * np.exp(1j * np.arange(len(points)) / 4)


def redrawn(source: cs.Strokes, recipe: cs.Recipe) -> Cell:
    result = cs.apply(source, recipe.changed(ink=False))
    return result.with_values(radius=np.full(result.runs.total, np.nan)), source


def zigzag_with(scales: int) -> Cell:
    recipe, source = cs.preset("zigzag", mix=1.0), strokes(_WINDING)
    model = Model(recipe.style, PatternReading(), recipe.follow, recipe.mix, scales)
    lines = Lines(source.positions, source.arc, stroke_seeds=np.array([3]), facing=np.zeros(80))
    return strokes(as_complex(PatternReading().synthesize(model, lines, recipe).local)), source


def upright(name: str) -> cs.Recipe:
    style = cs.preset(name).style
    return cs.Recipe(
        style=replace(style, examples=tuple(example.changed(absolute=True) for example in style.examples)), size=1.2
    )


def examples(name: str, *chosen: int) -> Cell:
    """Side by side, over their guides."""
    own = cs.preset(name).style.examples
    step = 1.3 * max(np.ptp(own[index].points.real) for index in chosen)
    shifts = [step * (place % 3 - 1j * (place // 3)) for place in range(len(chosen))]
    return tuple(
        strokes(
            *(
                getattr(own[index], part) - own[index].guide.mean() + shift
                for index, shift in zip(chosen, shifts, strict=True)
            )
        )
        for part in ("points", "guide")
    )


def driven(path: np.ndarray, facing: np.ndarray) -> Cell:
    """Thick where it reverses."""
    source = strokes(path).with_values(rotation=facing)
    result = cs.apply(source, cs.preset("vehicle", size=1.0))
    return result.with_values(radius=0.03 + 0.02 * result.point_data["rotation"]), source


def paper_figures(path: Path) -> None:
    leaf = chain(arc(0, 2j, 0.55), arc(2j, 0, 0.55))
    chart = [
        rough(0, 3, 3 + 1.4j, 1.4j, 0.1j),
        rough(1.5 - 1j, 3 - 2j, 1.5 - 3j, -2j, 1.4 - 1j),
        rough(1.5, 1.5 - 1j),
        rough(3 - 2j, 4.4 - 2j),
    ]
    chart.append(5.3 - 2j + 0.9 * np.exp(1j * np.linspace(0, 6.5, 40)) * (1 + 0.04 * np.sin(np.arange(40) / 3)))
    mixed = (
        rough(0, 3, 3 + 2j, 1.5 + 3.2j, 2j, 0.1j),
        rough(4, 5, 4.5 + 1j, 4),
        rough(4 + 2j, 7 + 2j, 7 + 3j, 5.5 + 3j, 5.5 + 4j),
    )
    trip, share = line(0, 9, 9 + 5j, 2 + 5j, 8 + 6j, 8 + 9j, count=40), np.linspace(0, 1, 196)
    hill = strokes(curve(0, 7 + 1.6j, 14 + 2.2j, 21 + 1.4j, 28, count=60))
    cells = {
        "2: zigzag, first order only": zigzag_with(0),
        "2: with multi-scale states": zigzag_with(4),
        "3: coastline, no magnetism": redrawn(strokes(_WINDING), cs.preset("coastline", size=2.0, magnetism=0.0)),
        "3: with magnetism": redrawn(strokes(_WINDING), cs.preset("coastline", size=2.0)),
        "4: saw, absolute": redrawn(strokes(_WINDING), upright("saw")),
        "4: saw, relative": redrawn(strokes(_WINDING), cs.preset("saw", size=1.2)),
        "4: curls, absolute": redrawn(strokes(_WINDING), upright("curls")),
        "4: curls, relative": redrawn(strokes(_WINDING), cs.preset("curls", size=1.2)),
        "5: leaves": redrawn(strokes(leaf, 2 + leaf[::-1] * np.exp(-0.7j)), cs.preset("leaves", seed=1)),
        "6: examples of shapes": examples("shapes", 0, 1, 2, 3, 4, 5),
        "7: a flow chart": redrawn(strokes(*chart), cs.preset("shapes")),
        "8: mixtures, at any size": redrawn(strokes(*mixed), cs.preset("shapes")),
        "9: a scene": cs.Strokes.join(
            [redrawn(part, cs.preset(name, size=0.22))[0] for name, part in landscape().items()]
        ),
        "10: a skyline's example": examples("skyline", 0),
        "10: skyline, no magnetism": redrawn(hill, cs.preset("skyline", size=1.5, magnetism=0.0)),
        "10: with magnetism": redrawn(hill, cs.preset("skyline", size=1.5)),
        "11: examples of manoeuvres": examples("vehicle", 2, 6, 10, 11, 13),
        "12: D-turn, U-turn and parking": driven(trip, np.select([share < 0.06, share > 0.8], [np.pi, -np.pi / 2], 0)),
        "13: starting out backward": driven(_WINDING, np.pi * (np.arange(80) < 16)),
        "Beyond: the gesture chooses": redrawn(
            strokes(chain(line(0, 9, count=9), 9 + arc(0, 7, 0.9, 30))), cs.preset("landscape", size=0.9)
        ),
    }
    sheet(path, list(cells.values()), 4, (300, 190), list(cells))
