"""Write the bundled presets, and any bundled style that has no file yet.

Usage: python scripts/author_styles.py [world-atlas-2.0.2.tgz]
That archive, which `npm pack world-atlas@2.0.2` fetches, is needed only to make the coastline's examples.

Saved files refer to a bundled style by name, so a released style must keep its content. To improve one, write it under
a new name and point the preset at that. To redo one that is not released yet, delete its file first.
"""

import sys
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from authoring import borders, coast, lines, marks, skyline, vehicle, wholes

import curve_stylize as cs
from curve_stylize.formats.presets import short_preset_text, style_text
from curve_stylize.library import BUNDLED, bundled_style
from curve_stylize.style.examples import Example

_EVEN = {"ink_amount": 0.25}
_LEARNED_WIDTH = {"ink_amount": 0.0, "taper_start": 0.0, "taper_end": 0.0}
_RULED = {"ink": False}


def landscape(chance: np.random.Generator) -> cs.Style:
    return cs.combined(*(cs.Style(examples=(author(chance),)) for author in (lines.grass, lines.cloud, lines.water)))


# Each style's author, its description, its own settings and its preset's.
STYLES: dict[Callable, tuple[str, dict, dict]] = {
    lines.zigzag: ("Sharp, even teeth", {}, {"ink_amount": 0.4}),
    lines.saw: ("Leaning teeth with a sheer drop", {}, _EVEN),
    lines.curls: ("Running loops", {"proportion": 0.05}, {}),
    lines.cloud: ("Round puffs of many sizes, on the outside", {"proportion": 0.07}, {}),
    lines.scallops: ("An even lace edge", {"proportion": 0.045}, _EVEN),
    lines.water: ("Choppy ripples, crests up", {"proportion": 0.06, "upward": True}, {}),
    lines.waves: ("Breakers that curl over", {"proportion": 0.09, "upward": True}, {}),
    lines.sun: ("Long and short rays, on the outside", {"proportion": 0.06}, _EVEN),
    lines.grass: ("Tufts of blades that grow upward", {"proportion": 0.07, "upward": True}, {**_EVEN, "width": 0.7}),
    lines.smoke: ("Billows that roll into eddies", {"proportion": 0.08}, {}),
    lines.flame: (
        "Licking tongues of fire",
        {"proportion": 0.06, "upward": True},
        {"ink_invert": True, "ink_amount": 0.4},
    ),
    lines.foliage: ("Clumps of small leaves, for trees and bushes", {"proportion": 0.1}, {**_EVEN, "width": 0.7}),
    lines.rough_ink: ("A dip pen on coarse paper", {}, {"width": 1.5, "ink_amount": 0.3}),
    lines.torn_paper: ("A ragged, ripped edge", {"proportion": 0.06}, {**_EVEN, "width": 0.7}),
    lines.lightning: ("Jagged bolts", {"proportion": 0.09}, {"ink_amount": 0.0, "taper_end": 1.0}),
    lines.vine: ("A stem with leaves and tendrils", {"proportion": 0.07}, {"ink_amount": 0.1, "width": 0.7}),
    lines.barbed_wire: ("Wire with twisted barbs", {"proportion": 0.12}, {**_RULED, "width": 0.8}),
    marks.stitches: ("A running stitch", {}, {**_LEARNED_WIDTH, "width": 1.4}),
    marks.cross_stitch: ("A row of embroidered crosses", {}, {**_LEARNED_WIDTH, "width": 1.2}),
    marks.fur: ("Tufts of separate hairs", {"proportion": 0.055}, _LEARNED_WIDTH),
    marks.hatching: ("Short slanted pen marks", {"proportion": 0.05}, _LEARNED_WIDTH),
    marks.pencil_sketch: (
        "Light, overlapping sweeps",
        {"proportion": 0.11},
        {**_LEARNED_WIDTH, "width": 1.2, "medium": "pencil"},
    ),
    marks.rope: ("Twisted strands", {"proportion": 0.035}, _LEARNED_WIDTH),
    marks.bark: ("Rough plates, cracks and knots", {"proportion": 0.09}, _LEARNED_WIDTH),
    skyline.skyline: ("Upright buildings", {"proportion": 0.08}, {**_RULED, "width": 0.8, "sharp_corners": True}),
    vehicle.vehicle: (
        "A path that a car could drive, facing as the points' rotation says",
        {"proportion": 0.08},
        _RULED,
    ),
    wholes.leaves: ("Turns an outline into a toothed leaf", {}, {"ink_amount": 0.4}),
    wholes.oak: ("Turns an outline into a lobed oak leaf", {}, {"ink_amount": 0.4}),
    wholes.holly: ("Turns an outline into a spiny holly leaf", {}, {"ink_amount": 0.4}),
    wholes.shapes: ("Turns rough shapes into clean ones", {}, _RULED),
    landscape: (
        "Grass on straight lines, cloud on curves, water on wiggles",
        {"proportion": 0.05, "upward": True},
        {"ink_amount": 0.4, "width": 0.8},
    ),
}

_UNTAPERED = {"taper_start": 0.0, "taper_end": 0.0}
MEDIA = {
    "pencil": ("Graphite, paler where quick or light", {"width": 1.2, "ink_amount": 0.2, "taper_start": 0.3}),
    "charcoal": ("A crumbling black stick", {"width": 3.2, "ink_amount": 0.35, "taper_start": 0.3, "taper_end": 0.4}),
    "crayon": ("Blunt wax on rough paper", {"width": 2.3, "ink_amount": 0.1, **_UNTAPERED}),
    "watercolor": ("A clear wash with a dark rim", {"width": 3.0, "ink_amount": 0.3, "taper_start": 0.3}),
}
_FLAT_NIB = {"nib": 1.0, "nib_shape": "flat", **_UNTAPERED}
HANDS = {
    "brush": (
        "A pointed brush, full in the turns",
        {"width": 2.2, "ink_amount": 0.7, "taper_start": 0.35, "taper_end": 0.6},
    ),
    "broad-nib": ("An italic pen with a flat edge", {"width": 2.8, "ink_amount": 0.0, **_FLAT_NIB}),
    "gothic": (
        "Broken curves from a broad pen",
        {
            "tolerance": 0.007,
            "looseness": 0.1,
            "order": 2,
            "width": 3.0,
            "sharp_corners": True,
            "nib_angle": 0.75,
            "ink_amount": 0.0,
            **_FLAT_NIB,
        },
    ),
    "graffiti": (
        "A fast, leaning tag with a flick",
        {"tolerance": 0.018, "tied": True, "tied_angle": 1.0, "tied_aspect": 2.0, "wobble": 0.08, "free_end": True}
        | {"width": 2.8, "ink_amount": 0.45, "ink_invert": True, "taper_start": 0.0, "taper_end": 0.8},
    ),
    "loose-sketch": (
        "Three quick tries at each line",
        {"tolerance": 0.02, "wobble": 0.16, "passes": 3, "width": 0.8, "dry": 0.3},
    ),
    "marker": (
        "A felt chisel tip",
        {"tolerance": 0.02, "width": 2.2, "ink_amount": 0.0, **_FLAT_NIB, "nib": 0.5},
    ),
    "dry-brush": (
        "Bristles that run dry at speed",
        {"width": 4.0, "medium": "brush", "ink_amount": 0.4, "taper_start": 0.25, "taper_end": 0.3},
    ),
    "angular": (
        "Straight cuts from point to point",
        {"tolerance": 0.009, "order": 2, "looseness": 0.1, "width": 1.5, "ink_amount": 0.0, "taper_start": 0.2}
        | {"sharp_corners": True},
    ),
    "copperplate": (
        "Hairlines and swelling downstrokes",
        {
            "width": 2.3,
            "nib": 1.0,
            "nib_shape": "pointed",
            "nib_angle": -0.3,
            "ink_amount": 0.1,
            "ink_invert": True,
            "taper_start": 0.3,
            "taper_end": 0.3,
        },
    ),
}
FILLS = {
    "hatch": "Shades shapes with parallel lines",
    "cross-hatch": "Shades shapes with lines that cross",
    "scribble": "Colours shapes in with one quick line",
    "stipple": "Shades shapes with dots",
}


def write_preset(name: str, description: str, settings: dict, style: str | None = None) -> None:
    text = short_preset_text(cs.Recipe(**settings), description, style)
    (BUNDLED / f"{name}.json").write_text(text, encoding="utf-8")


def write(name: str, style: cs.Style, description: str, settings: dict) -> None:
    path = BUNDLED / "styles" / f"{name}.json"
    if not path.exists():
        path.write_text(style_text(style), encoding="utf-8")
    write_preset(name, description, settings, name)


def main() -> None:
    write_preset("ink", "The line as drawn, thick where slow and thin where fast", {"ink_amount": 0.7})
    write_preset(
        "clean-up",
        "Single, confident lines from a rough sketch",
        {"clean_up": True, "ink_amount": 0.2, "taper_start": 0.2, "taper_end": 0.3},
    )
    write_preset(
        "centre-lines", "Turns filled letters and brush lines into strokes", {"fill": "centre-lines", "ink": False}
    )
    for fill, description in FILLS.items():
        write_preset(f"fill-{fill}", description, {"fill": fill, "ink_amount": 0.3, "taper_start": 0.3})
    for name, (description, settings) in MEDIA.items():
        write_preset(name, description, {"medium": name, **settings})
    for name, (description, settings) in HANDS.items():
        write_preset(name, description, {"hand": True, **settings})
    for author, (description, reading, settings) in STYLES.items():
        name = author.__name__.replace("_", "-")
        made = author(np.random.default_rng(zlib.crc32(name.encode())))
        style = (
            made
            if isinstance(made, cs.Style)
            else cs.Style(examples=(made,) if isinstance(made, Example) else tuple(made))
        )
        write(name, style.changed(**reading), description, settings)
    for name, (draw, description, proportion) in borders.BORDERS.items():
        picture = list(draw(np.random.default_rng(zlib.crc32(name.encode()))))
        style = cs.learn(borders.as_strokes(picture, name.replace("-", " ").title()))
        write(name, style.changed(proportion=proportion), description, _LEARNED_WIDTH)
    shore = coast.coastline(Path(sys.argv[1])) if sys.argv[1:] else bundled_style("coastline")
    write(
        "coastline",
        shore.changed(proportion=0.09),
        "Bays and headlands, from Natural Earth's maps",
        {**_EVEN, "width": 0.8},
    )


if __name__ == "__main__":
    main()
