"""Generated patches of shading, about 1 across, with a pen's jitter."""

import numpy as np

import curve_stylize as cs
from curve_stylize.geometry.vectors import as_vectors

U = np.linspace(-0.5, 0.5, 30)


def draw_patch(kind, seed=0):
    chance = np.random.default_rng(seed)

    def shake(size=0.012):
        return complex(*chance.normal(0, size, 2))

    def hatch(angle, count=10, wave=0.0):
        rows = np.linspace(-0.5, 0.5, count)
        bows = (shake().imag * np.cos(3 * U) + wave * np.sin(25 * U) for _ in rows)
        return [
            np.exp(1j * angle) * ((U + 1j * (y + bow)) * (1 + shake()) + shake())
            for y, bow in zip(rows, bows, strict=True)
        ]

    def grid(across, down):
        return [
            x + 0.5 / across * (row % 2) + 1j * y + shake()
            for row, y in enumerate(np.linspace(0, 1, down))
            for x in np.linspace(0, 1, across)
        ]

    along = np.linspace(0, 0.8, 200)
    turns = np.array([(-1) ** leg / 2 + 1j * leg / 14 + shake(0.02) for leg in range(14)])
    lines = {
        "hatch": lambda: hatch(2.2),
        "cross-hatch": lambda: hatch(0.3, 8) + hatch(1.6, 8),
        "waves": lambda: hatch(0, 7, wave=0.03),
        "loops": lambda: [along + 0.06 * np.exp(60j * along) + 0.16j * row for row in range(6)],
        "scribble": lambda: [np.exp(0.5j) * np.interp(np.linspace(0, 13, 261), range(14), turns)],
        "dots": lambda: [np.array([place + shake(0.03)]) for place in grid(8, 8)],
        "rain": lambda: [place + (0.05 + 0.15j + shake()) * U[::6] for place in grid(8, 4)],
        "crosses": lambda: [
            place + (arm + shake(0.006)) * U[::6] for place in grid(5, 5) for arm in (0.1 + 0.1j, 0.1 - 0.1j)
        ],
        "scales": lambda: [place + 0.09 * np.exp(1j * np.pi * (U - 0.5)) for place in grid(5, 8)],
    }[kind]()
    return cs.Strokes.from_polylines(map(as_vectors, lines), radii=[0.012] * len(lines))


KINDS = ("hatch", "cross-hatch", "waves", "loops", "scribble", "dots", "rain", "crosses", "scales")
