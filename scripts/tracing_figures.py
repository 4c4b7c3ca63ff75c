"""How near `trace` comes to a writer, on outline fonts, Chinese characters and brush illustrations."""

import argparse
import json
import re
import time
from pathlib import Path
from string import ascii_letters, ascii_lowercase

import numpy as np
import shapely
import uharfbuzz
from scipy.spatial import KDTree

from curve_stylize import Strokes
from curve_stylize.formats.svg.paths import flatten_shape
from curve_stylize.geometry.areas import Area, fill_rings, unite
from curve_stylize.geometry.polyline import resample
from curve_stylize.geometry.vectors import as_complex
from curve_stylize.tracing.trace import trace_area

_SINGLE_LINE = {"allura-latin": "EMSAllure", "tangerine-latin": "EMSInvite"}
_RUSSIAN = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
_ARABIC = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"
_SPECK = 0.01  # in square pixels; some paths are lines, which rounding gives a trace of area
_NEAR = 40  # of a character's 1024 units: about a stroke's width
_WHOLE = 0.85  # of a true centre line must be near one traced stroke; the rest is lost in its rounded ends
_ALONE = 0.75  # of that stroke must be near the true line, for it to be that stroke and no more


def fill_path(data: str, rule: str = "nonzero") -> Area:
    return fill_rings([np.asarray(subpath.points) for subpath in flatten_shape("path", {"d": data})], rule)


def read_text(path: Path, text: str) -> Area:
    """Shaped and filled, at 1000 units to the em. Empty if the font lacks a letter."""
    font = uharfbuzz.Font(uharfbuzz.Face(path.read_bytes()))
    font.scale = (1000, 1000)
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    pen = uharfbuzz.DrawFuncs()
    pen.set_move_to_func(lambda x, y, data: data.append(f"M{x} {y}"))
    pen.set_line_to_func(lambda x, y, data: data.append(f"L{x} {y}"))
    pen.set_cubic_to_func(lambda *given: given[-1].append("C" + " ".join(map(str, given[:-1]))))
    glyphs, advance = [], 0
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        if not glyph.codepoint:
            return shapely.Polygon()
        data: list[str] = []
        font.draw_glyph(glyph.codepoint, pen, data)
        shift = (advance + place.x_offset, place.y_offset)
        glyphs.append(shapely.transform(fill_path("".join(data)), lambda points, shift=shift: points + shift))
        advance += place.x_advance
    return unite(glyphs)


def read_hanzi(data: Path) -> list[tuple[Area, list[np.ndarray]]]:
    """Each character as one merged outline, with its true centre lines."""
    rows = map(json.loads, (data / "hanzi" / "characters.ndjson").read_text(encoding="utf-8").splitlines())
    return [
        (unite([fill_path(path) for path in row["strokes"]]), [np.array(line) @ [1, 1j] for line in row["medians"]])
        for row in rows
    ]


def read_doodle(path: Path) -> list[Area]:
    """Each path's fill, with y up."""
    paths = re.findall(r'\sd="([^"]*)"', path.read_text(encoding="utf-8"))
    areas = [fill_path(data, "evenodd") for data in paths]
    return [shapely.transform(area, lambda points: points * [1, -1]) for area in areas if area.area > _SPECK]


def measure_overlap(area: Area, strokes: Strokes) -> float:
    """Intersection over union with the ink, which is the hulls of neighbouring discs."""
    discs = shapely.buffer(shapely.points(strokes.positions[:, :2]), strokes.radius, quad_segs=6)
    pairs = shapely.geometrycollections(np.column_stack([discs, discs[strokes.arc.following]]))
    ink = shapely.union_all(shapely.convex_hull(pairs))
    return ink.intersection(area).area / ink.union(area).area


def match_stroke(true_line: np.ndarray, strokes: Strokes) -> tuple[bool, bool, bool]:
    """Whether one traced stroke holds all of the true one; runs the same way too; and holds little else."""
    true = resample(true_line, 60).view(float).reshape(-1, 2)
    best = (0.0, False, False)
    for line in strokes.polylines():
        traced = resample(as_complex(line), 300).view(float).reshape(-1, 2)
        gap, place = KDTree(traced).query(true)
        is_forward = np.sign(np.diff(place)).sum() > 0
        is_alone = np.mean(KDTree(true).query(traced)[0] < _NEAR) >= _ALONE
        best = max(best, (np.mean(gap < _NEAR), is_forward, is_alone))
    is_whole = best[0] >= _WHOLE
    return is_whole, is_whole and best[1], is_whole and best[2]


def report_fonts(data: Path) -> None:
    for path in sorted((data / "outline-fonts").glob("*.ttf")):
        alphabet = _RUSSIAN if "cyrillic" in path.stem else _ARABIC if "arabic" in path.stem else ascii_letters
        areas = {letter: read_text(path, letter) for letter in alphabet}
        traced = {letter: trace_area(area) for letter, area in areas.items()}
        overlaps = [measure_overlap(areas[letter], traced[letter]) for letter in alphabet]
        count = sum(len(traced[letter]) for letter in alphabet if not letter.isupper())
        print(f"{path.stem}: overlap {np.mean(overlaps):.3f}, least {min(overlaps):.3f}; lower case {count} strokes")
        if single_line := _SINGLE_LINE.get(path.stem):
            font = (data / "fonts" / f"{single_line}.svg").read_text(encoding="utf-8")
            paths = dict(re.findall(r'unicode="(.)"[^>]* d="([^"]*)', font))
            print(f"  the person's version has {sum(paths[letter].count('M') for letter in ascii_lowercase)}")


def report_hanzi(characters: list[tuple[Area, list[np.ndarray]]], name: str) -> None:
    matches = []
    for area, lines in characters:
        strokes = trace_area(area)
        matches += [match_stroke(line, strokes) for line in lines]
    whole, forward, alone = np.mean(matches, axis=0)
    print(
        f"Hanzi, {name}: {whole:.1%} whole, {forward / whole:.1%} of those the right way; {alone:.1%} whole and alone"
    )


def report_speed(data: Path) -> None:
    titles = [[read_text(path, "The quick brown fox jump")] for path in (data / "outline-fonts").glob("*latin.ttf")]
    doodles = [read_doodle(path) for path in (data / "open-doodles").glob("*.svg")]
    for name, drawings in (("title", titles), ("illustration", doodles)):
        seconds = []
        for areas in drawings:
            start = time.process_time()
            for area in areas:
                trace_area(area)
            seconds.append(time.process_time() - start)
        print(f"The slowest {name} takes {max(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    report_fonts(data)
    characters = read_hanzi(data)
    report_hanzi(characters[::2], "the half used for tuning")
    report_hanzi(characters[1::2], "the other half")
    report_speed(data)


if __name__ == "__main__":
    main()
