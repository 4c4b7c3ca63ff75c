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
    reach: float = setting(
        0.5, "Reach", "Higher values merge strokes that lie farther apart, and close wider gaps", unit="FACTOR"
    )
    plane: str = setting(
        "auto", "Plane", "Which way the pattern faces on a line that is drawn in 3D. Only in Blender", choices=PLANES
    )


@dataclass(frozen=True, kw_only=True)
class Pattern(Settings):
    size: float | None = setting(
        None,
        "Size",
        "How large the look's details are, such as one curl. Automatic (0 in Blender) suits it to the drawing",
        limits=(1e-12, 1e12),
        soft_max=10,
        unit="DISTANCE",
    )
    seed: int = setting(
        0, "Seed", "Change this number to get a different random version of the same look", limits=(0, 2**31 - 1)
    )
    strength: float = setting(
        1.0,
        "Strength",
        "How much of the style shows: 0 keeps the line as drawn, and 1 gives the full style",
        unit="FACTOR",
    )
    flip: bool = setting(False, "Flip Side", "Put a one-sided pattern on the other side of the line")
    own_colour: bool = setting(
        False, "Own Colour", "Keep the stroke's own colour, instead of the colours that the style has learned"
    )
    follow: float = setting(
        0.5, "Follow", "Higher values choose pieces of the style that bend the way your line does", unit="FACTOR"
    )
    mix: float = setting(
        0.5,
        "Mix",
        "Low values copy long runs of the style's examples. High values shuffle short pieces of them",
        unit="FACTOR",
    )
    magnetism: float = setting(
        0.5, "Magnetism", "Higher values keep the result closer to the line that you drew", unit="FACTOR"
    )
    variation: float = setting(
        0.5,
        "Variation",
        "Higher values choose pieces of the style more at random, so that the pattern repeats less",
        unit="FACTOR",
    )


@dataclass(frozen=True, kw_only=True)
class Hand(Settings):
    hand: bool = setting(False, "Hand", "Smooth each stroke into one flowing pen movement, as in handwriting")
    tolerance: float = setting(
        0.015,
        "Tolerance",
        "How far the new line may stray from yours, as a share of the stroke. Higher values simplify it more",
        limits=(0.001, 0.2),
    )
    true_curves: bool = setting(
        True, "True Curves", "Keep smooth lines free of kinks, and adapt the pen to small writing"
    )
    looseness: float = setting(
        1.0,
        "Looseness",
        "Below 1 the line keeps tightly to its key-points. Above 1 it cuts corners in wide sweeps",
        limits=(0.01, 30),
        soft_max=3,
    )
    order: int = setting(
        4, "Fluency", "How round the pen's turns are, from 2 for angular to 6 for very round", limits=(2, 6)
    )
    hold: float = setting(
        0.5, "Hold", "How long the pen lingers near each key-point. Higher values make tighter corners", unit="FACTOR"
    )
    free_end: bool = setting(False, "Flick", "End each stroke with a flick, instead of slowing to a stop")
    wobble: float = setting(
        0.0,
        "Wobble",
        "How unsteady the hand is. Each pass and each Seed wobbles differently",
        limits=(0, 4),
        soft_max=0.5,
    )
    passes: int = setting(1, "Passes", "How many times each stroke is gone over", limits=(1, 12))
    tied: bool = setting(
        False,
        "Shared Direction",
        "Turn the ellipses of all key-points the same way, which gives the strokes a common slant",
    )
    tied_angle: float = setting(
        pi / 4,
        "Direction",
        "Which way the ellipses point. The line swings most freely in this direction",
        limits=(-2 * pi, 2 * pi),
        unit="ANGLE",
    )
    tied_aspect: float = setting(
        1.0,
        "Aspect",
        "How many times longer than wide every ellipse is. At 1, each keeps its own shape",
        limits=(1, 10),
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
        0.0,
        "Nib",
        "How much the line goes thick and thin with its direction, as with a calligraphy pen. 0 is a round pen",
        unit="FACTOR",
    )
    nib_shape: str = setting("oval", "Nib Shape", "The kind of pen", choices=NIB_SHAPES)
    nib_angle: float = setting(
        radians(35),
        "Nib Angle",
        "The angle at which the nib is held, which decides where lines are thick and where thin",
        limits=(-2 * pi, 2 * pi),
        unit="ANGLE",
    )
    sharp_corners: bool = setting(
        False, "Sharp Corners", "Bring corners to a point, in SVG and in Blender 5. Blender 4.5 rounds them"
    )
    dry: float = setting(0.0, "Dry", "How much the ink fades where the pen is fast", unit="FACTOR")
    medium: str = setting(
        "ink", "Medium", "The material that lines and fills seem to be drawn with", choices=MEDIUM_CHOICES
    )
    stamp: str = setting(
        "", "Stamp", "An image of your own to repeat along the line. It is saved in the .blend file. Only in Blender"
    )
    bristles: bool = setting(
        False,
        "Bristles",
        "Add soft brush streaks to the line, when Medium is Ink and there is no Stamp. Only in Blender",
    )
    width: float = setting(
        1.0,
        "Width",
        "Make the line thicker or thinner: 2 doubles its width, and 0.5 halves it",
        limits=(0.01, 100),
        soft_max=4,
    )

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
    "centre-lines": "Redraw thin filled shapes, such as letters, as lines along their middles. Other fills stay",
    "learned": "Shading that was learned from a patch of yours. A look without any gets parallel lines",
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
        "Higher values space the marks farther apart. They also lie closer in dark fills and at a small Size",
        limits=(0.1, 20),
        soft_max=4,
    )
    fill_looseness: float = setting(
        0.4, "Looseness", "0 gives neat, ruled shading, and 1 gives quick, uneven shading", unit="FACTOR"
    )


SEQUENCES = {
    "drawn": "In the order of the layers and their strokes",
    "reading": "Left to right, and line by line",
    "nearest": "After each stroke, the nearest one that is left",
    "size": "Large strokes first",
    "outward": "Spreading from an object, or from the middle",
}
DIRECTIONS = {
    "auto": "As drawn. If the strokes' directions look random, as in imported art, downward and to the right",
    "drawn": "From each stroke's first point",
    "writer": "Downward and to the right",
    "reversed": "From each stroke's last point",
}
REVEALS = {"draw": "Strokes appear", "erase": "Strokes vanish", "travel": "A short piece runs along the strokes"}


@dataclass(frozen=True, kw_only=True)
class DrawOn(Settings):
    animate: bool = setting(False, "Draw On", "Make the result draw itself")
    start_frame: int = setting(
        1,
        "Start Frame",
        "The frame on which drawing begins. Left at 1, it is put off until the scene and the first key have begun",
        limits=(-(10**6), 10**6),
    )
    duration: int = setting(
        0,
        "Duration",
        "How many frames the drawing takes. At 0 it goes at a natural pace, or faster to finish within the scene",
        limits=(0, 10**6),
        soft_max=500,
    )
    speed: float = setting(
        1.0,
        "Speed",
        "How fast to draw when Duration is 0: 1 is a natural pace, and 2 is twice as fast",
        limits=(0.01, 100),
        soft_max=8,
    )
    sequence: str = setting(
        "drawn",
        "Order",
        "The order in which strokes are drawn on. It doesn't change which lie on top",
        choices=SEQUENCES,
    )
    direction: str = setting("auto", "Direction", "From which end each stroke starts", choices=DIRECTIONS)
    overlap: float = setting(
        0.0, "Overlap", "0 draws one stroke at a time, and 1 starts them all together", unit="FACTOR"
    )
    reveal: str = setting(
        "draw", "Effect", "Whether strokes appear, vanish or have a short piece run along them", choices=REVEALS
    )
    tail: float = setting(
        0.15,
        "Tail",
        "How long the travelling piece is, as a share of the whole drawing",
        limits=(0.001, 1),
        unit="FACTOR",
    )
    tip: float = setting(0.7, "Pointed Tip", "How much the line narrows at its moving end", unit="FACTOR")
