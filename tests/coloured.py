"""Coloured borders that are built by hand, so that learning plays no part."""

import numpy as np

import curve_stylize as cs
from curve_stylize.colouring import Colouring
from curve_stylize.style.borders import Border, Mark

RING = np.exp(2j * np.pi * np.arange(20) / 20)
STEM = Colouring(line=(0.2, 0.1, 0.02, 1), name="Stem")
LEAF = Colouring(line=None, fill=(0.05, 0.4, 0.05, 1), name="Leaf")
BERRY = Colouring(line=(0, 0, 0.3, 1), fill=(0.9, 0.05, 0.05, 1), name="Berry")


def vine(stem=True, leaf=LEAF):
    """In each tile a leaf with no line, and a berry with a hole. They overlap along the line."""
    x = np.linspace(0, 3, 61)
    marks = [Mark(points=x + 0.04j * np.sin(2 * np.pi * x), splices=np.arange(4) * 20, colouring=STEM)] * stem
    for tile in range(3):
        shapes = (
            (0.3 * RING.real + 0.13j * RING.imag - 0.17j, leaf, 1),
            (0.22 * RING + 0.2j, BERRY, 2),
            (0.1 * RING + 0.2j, BERRY, 2),
        )
        for points, colouring, group in shapes:
            marks.append(
                Mark(points=points + tile + 0.5, closed=True, motif=tile, colouring=colouring, fill_group=group)
            )
    return cs.Recipe(style=cs.Style(border=Border(marks=tuple(marks), cuts=np.arange(4.0))), ink=False)


def save_presets(folder):
    """Returns their files."""
    folder.mkdir(parents=True, exist_ok=True)
    recipes = {folder / "berry-vine.json": vine(), folder / "berries.json": vine(stem=False)}
    for path, recipe in recipes.items():
        cs.save(recipe, path)
    return list(recipes)
