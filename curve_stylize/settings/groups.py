"""The settings of a recipe, in one group for each stage, and one for draw-on."""

from dataclasses import dataclass
from math import pi, radians

from .declaration import Settings, setting

PLANES = {
    "auto": "On the mesh that the stroke was drawn on, or else in the stroke's own plane",
    "camera": "Facing the scene's camera",
    "stroke": "In the stroke's own plane",
}


@dataclass(frozen=True, kw_only=True)
class WholeDrawing(Settings):
    whole_drawing: bool = setting(
        True, "Whole Drawing", "Fit each line to its neighbours, keep joints closed, and make fills follow their lines"
    )
    clean_up: bool = setting(
        False, "Clean Up", "Make one line of strokes that go over each other, trim overshoots and close small gaps"
    )
    reach: float = setting(0.5, "Reach", "How far apart strokes may lie and still be cleaned up as one", unit="FACTOR")
    plane: str = setting("auto", "Plane", "In Blender, which way the pattern of a 3D line lies", choices=PLANES)


@dataclass(frozen=True, kw_only=True)
class Pattern(Settings):
    size: float | None = setting(
        None,
        "Size",
        "Length of one typical motif along the stroke. Left at zero, it follows the drawing's extent",
        limits=(1e-12, 1e12),
        soft_max=10,
        unit="DISTANCE",
    )
    seed: int = setting(0, "Seed", "Another number gives another take of the same style", limits=(0, 2**31 - 1))
    strength: float = setting(1.0, "Strength", "From the line as drawn to the full style", unit="FACTOR")
    flip: bool = setting(False, "Flip Side", "Put a one-sided pattern on the other side of the line")
    own_colour: bool = setting(
        False, "Own Colour", "Keep the stroke's own colour, instead of the colours that the style has learned"
    )
    follow: float = setting(
        0.5, "Follow", "How closely the chosen parts of the examples must match what was drawn", unit="FACTOR"
    )
    mix: float = setting(
        0.5, "Mix", "How freely pieces of the examples are spliced, rather than copied in long runs", unit="FACTOR"
    )
    magnetism: float = setting(0.5, "Magnetism", "How tightly the result is held to the drawn line", unit="FACTOR")
    variation: float = setting(
        0.5, "Variation", "How much chance, rather than the best fit, picks from the examples", unit="FACTOR"
    )


@dataclass(frozen=True, kw_only=True)
class Hand(Settings):
    hand: bool = setting(False, "Hand", "Redraw each stroke as one fluent movement through a few key-points")
    tolerance: float = setting(
        0.015, "Tolerance", "How far the key-points' path may stray, as a share of the stroke", limits=(0.001, 0.2)
    )
    true_curves: bool = setting(
        True, "True Curves", "Leave no kink where the drawn line is smooth, and suit the pen to small writing"
    )
    looseness: float = setting(
        1.0,
        "Looseness",
        "Below 1 the pen hits each key-point, and above 1 it sweeps past",
        limits=(0.01, 30),
        soft_max=3,
    )
    order: int = setting(4, "Fluency", "The derivative that is kept small: 2 is angular, 6 round", limits=(2, 6))
    hold: float = setting(0.5, "Hold", "The share of the time in which a key-point pulls on the pen", unit="FACTOR")
    free_end: bool = setting(False, "Flick", "Leave the paper still moving, rather than stop on the last key-point")
    wobble: float = setting(
        0.0, "Wobble", "How much each take differs from the ideal movement", limits=(0, 4), soft_max=0.5
    )
    passes: int = setting(1, "Passes", "How many times each stroke is gone over", limits=(1, 12))
    tied: bool = setting(False, "Shared Direction", "Turn all the Gaussians the same way, as a wrist would")
    tied_angle: float = setting(
        pi / 4, "Direction", "The direction in which the Gaussians are loosest", limits=(-2 * pi, 2 * pi), unit="ANGLE"
    )
    tied_aspect: float = setting(
        1.0, "Aspect", "Length over width of every Gaussian. At 1, each keeps its own", limits=(1, 10)
    )


NIB_SHAPES = {
    "oval": "A worn edge, with soft ends and corners. The stroke keeps to the pen's line",
    "flat": "A broad edge, which leaves just the area that it sweeps, with chisel ends and diamond dots",
    "pointed": "A flexible point, which swells only when it is pulled down",
}
MEDIUM_CHOICES = {
    "ink": "A solid line",
    "pencil": "Graphite, with a fine grain",
    "charcoal": "A black core that crumbles into dust",
    "crayon": "Wax that skips the pits of the paper",
    "watercolor": "A clear wash that dries with a dark rim",
    "brush": "A brush that breaks up into streaks as it runs dry",
}


@dataclass(frozen=True, kw_only=True)
class Ink(Settings):
    ink: bool = setting(True, "Ink", "Vary the width with the pen's speed, on top of the drawn pressure")
    ink_amount: float = setting(0.6, "Amount", "How much thicker slow parts are than fast parts", unit="FACTOR")
    ink_invert: bool = setting(False, "Invert", "Make fast parts thick and slow parts thin")
    taper_start: float = setting(0.5, "Taper Start", "How gradually a stroke swells from its start", unit="FACTOR")
    taper_end: float = setting(0.5, "Taper End", "How gradually a stroke thins to its end", unit="FACTOR")
    nib: float = setting(
        0.0, "Nib", "How much the width depends on direction, as the nib's shape has it", unit="FACTOR"
    )
    nib_shape: str = setting("oval", "Nib Shape", "The kind of pen", choices=NIB_SHAPES)
    nib_angle: float = setting(
        radians(35),
        "Nib Angle",
        "Direction of the nib's edge, or in which a pointed one spreads",
        limits=(-2 * pi, 2 * pi),
        unit="ANGLE",
    )
    sharp_corners: bool = setting(
        False, "Sharp Corners", "Bring corners to a point, in SVG and in Blender 5. Blender 4.5 rounds them"
    )
    dry: float = setting(0.0, "Dry", "How much the ink fades where the pen is fast", unit="FACTOR")
    medium: str = setting("ink", "Medium", "What lines and fills are made of", choices=MEDIUM_CHOICES)
    stamp: str = setting("", "Stamp", "In Blender, an image of your own to repeat along the line. It is packed")
    bristles: bool = setting(False, "Bristles", "In Blender, sweep soft stripes along a line that has no other medium")
    width: float = setting(1.0, "Width", "Multiply the width of the line", limits=(0.01, 100), soft_max=4)

    @property
    def is_textured(self) -> bool:
        return self.ink and (self.bristles or self.medium != "ink" or bool(self.stamp))

    @property
    def has_dabs(self) -> bool:
        """Whether its texture is stamped on each point, as only that of `bristles` is."""
        return self.ink and self.bristles and self.medium == "ink" and not self.stamp


FILLS = {
    "solid": "Leave fills as they are",
    "hatch": "Parallel lines",
    "cross-hatch": "Two sets of lines that cross, and a third where the fill is dark",
    "scribble": "One line that goes to and fro",
    "stipple": "Dots",
    "centre-lines": "Filled letters and brush lines become their centre lines, and get the look. Other fills stay",
    "learned": "The marks that the look has learned from a shaded patch, or else parallel lines",
}


@dataclass(frozen=True, kw_only=True)
class Shading(Settings):
    fill: str = setting("solid", "Fill", "How the inside of filled or closed shapes is drawn", choices=FILLS)
    fill_angle: float = setting(
        radians(50), "Angle", "Direction of the shading", limits=(-2 * pi, 2 * pi), unit="ANGLE"
    )
    fill_spacing: float = setting(
        1.0,
        "Spacing",
        "Multiply the distance between marks, which follows Size and the fill's tone",
        limits=(0.1, 20),
        soft_max=4,
    )
    fill_looseness: float = setting(0.4, "Looseness", "From ruled shading to a quick hand's", unit="FACTOR")


SEQUENCES = {
    "drawn": "In the order of the layers and their strokes",
    "reading": "Left to right, and line by line",
    "nearest": "Always on to the nearest stroke",
    "size": "Large strokes first",
    "outward": "Spreading from an object, or from the middle",
}
DIRECTIONS = {
    "auto": "As drawn, except in art whose strokes run every which way, which is taken as a writer would",
    "drawn": "From each stroke's first point",
    "writer": "Downward and to the right",
    "reversed": "From each stroke's last point",
}
REVEALS = {"draw": "Strokes appear", "erase": "Strokes vanish", "travel": "A short piece runs along the strokes"}


@dataclass(frozen=True, kw_only=True)
class DrawOn(Settings):
    animate: bool = setting(False, "Draw On", "Make the result draw itself")
    start_frame: int = setting(
        1, "Start Frame", "When it begins. At 1, it waits for the scene and the first key", limits=(-(10**6), 10**6)
    )
    duration: int = setting(
        0,
        "Duration",
        "In frames. At zero it takes a hand's time, hurried if the scene ends sooner",
        limits=(0, 10**6),
        soft_max=500,
    )
    speed: float = setting(
        1.0, "Speed", "Times a hand's speed, when no duration is set", limits=(0.01, 100), soft_max=8
    )
    sequence: str = setting("drawn", "Order", "Which stroke comes when. Stacking is not changed", choices=SEQUENCES)
    direction: str = setting("auto", "Direction", "From which end each stroke starts", choices=DIRECTIONS)
    overlap: float = setting(0.0, "Overlap", "From one stroke at a time to all together", unit="FACTOR")
    reveal: str = setting("draw", "Effect", "What the moving tip does", choices=REVEALS)
    tail: float = setting(0.15, "Tail", "The travelling piece's share of the whole", limits=(0.001, 1), unit="FACTOR")
    tip: float = setting(0.7, "Pointed Tip", "How much the line narrows at its moving end", unit="FACTOR")
