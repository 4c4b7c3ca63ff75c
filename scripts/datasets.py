"""Readers for the public data that the figures in the docs are measured on. None of it is part of the project."""

import json
from pathlib import Path

import numpy as np

from curve_stylize import Strokes


def _rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def sketches(data: Path, category: str = "*") -> list[Strokes]:
    """Quick, Draw! sketches with their times, each scaled to 1."""
    drawings = []
    for path in sorted((data / "quickdraw").glob(f"{category}.ndjson")):
        for row in _rows(path):
            lines = [np.array([x, y], float).T * [1, -1] for x, y, _ in row["drawing"]]
            points = np.concatenate(lines)
            low, extent = points.min(axis=0), np.ptp(points, axis=0).max() or 1
            times = [(np.array(stroke[2]) - stroke[2][0]) / 1000 for stroke in row["drawing"]]
            drawings.append(Strokes.from_polylines([(line - low) / extent for line in lines], times=times))
    return drawings


def _scaled_to_one(strokes: list[dict]) -> Strokes:
    """From strokes whose `xy` has y down."""
    lines = [np.array(stroke["xy"], float) * [1, -1] for stroke in strokes]
    points = np.concatenate(lines)
    low, extent = points.min(axis=0), np.ptp(points, axis=0).max()
    return Strokes.from_polylines([(line - low) / extent for line in lines])


def overdrawn(data: Path) -> dict[str, tuple[Strokes, np.ndarray]]:
    """StrokeStrip's rough sketches by name, each scaled to 1, with the number of the line that each stroke is of."""
    return {
        row["name"]: (_scaled_to_one(row["strokes"]), np.array([stroke["cluster"] for stroke in row["strokes"]]))
        for row in _rows(data / "overdrawn" / "drawings.ndjson")
    }


def concept_sketches(data: Path) -> dict[str, Strokes]:
    """OpenSketch's product designs by designer and object, each scaled to 1."""
    rows = _rows(data / "opensketch" / "drawings.ndjson")
    return {f"{row['designer']} {row['object']}": _scaled_to_one(row["strokes"]) for row in rows}


def pages(data: Path) -> list[Strokes]:
    """Wacom's pages of handwriting, in millimetres."""
    found = []
    for path in sorted((data / "wacom").glob("*.json")):
        strokes = json.loads(path.read_bytes())["strokes"]
        lines = [np.array([stroke["x"], stroke["y"]]).T * [1, -1] for stroke in strokes]
        found.append(Strokes.from_polylines(lines, times=[stroke["t"] for stroke in strokes]))
    return found


def letters(data: Path) -> Strokes:
    """UCI's letters, side by side in rows of 20."""
    lines, times = [], []
    for index, row in enumerate(_rows(next((data / "uci").glob("*.ndjson")))):
        velocity = np.array([row["vx"], row["vy"]]).T
        line = np.trim_zeros(np.arange(1, len(velocity) + 1) * velocity.any(axis=1))
        path = velocity[line[0] - 1 : line[-1]].cumsum(axis=0)
        lines.append(path - path.mean(axis=0) + [70 * (index % 20), -90 * (index // 20)])
        times.append(np.arange(len(path)) * row["dt"])
    return Strokes.from_polylines(lines, times=times)


def coastlines(data: Path) -> dict[str, Strokes]:
    regions: dict[str, list[np.ndarray]] = {}
    for feature in json.loads(next((data / "coastlines").glob("*.geojson")).read_bytes())["features"]:
        line = np.array(feature["geometry"]["coordinates"])
        regions.setdefault(feature["properties"]["region"], []).append(line * [np.cos(np.radians(line[0, 1])), 1])
    return {name: Strokes.from_polylines(sorted(lines, key=len)[-3:]) for name, lines in regions.items()}


def leaf_margins(data: Path) -> Strokes:
    return Strokes.from_polylines([row["margin"] for row in _rows(data / "grapevine" / "half_margins.ndjson")])
