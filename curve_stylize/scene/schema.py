"""The names under which our data is stored in a .blend, and how older records are brought up to date.

A stored name never changes without a new format version, and a migration here.
"""

from ..formats.migrations import Migrations, Stored

# Custom properties.
RECORD = "curve_stylize_record"
"""On an object or a scene: a group of our values, with its format version."""
BLOCKS = "curve_stylize_blocks"
"""On Grease Pencil data: the Text blocks that its strokes need, so that Append and Copy bring those along."""
KEY = "curve_stylize_key"
"""On a Text block of ours: what it is found by, whatever it is called."""

OURS = "cs_"
"""The start of every attribute name that we add."""

# Stroke attributes of a result.
ID = "cs_id"
"""The number of the block that holds its original, and the original's index there. Zero on other strokes."""
LOOK = "cs_look"
"""The number of the block that holds its recipe. A stroke of an open sketch has this, but no ID."""
UNSTYLED = -1
"""In place of a look: a stroke of an open sketch that is to stay plain."""
PATTERN = "cs_pattern"
"""With the seed, decides its randomness."""
MARK = "cs_mark"
"""Its rank among the strokes that were made of one original, and how many those were."""
SHAPE = "cs_shape"
"""As it was written: its number of points, and 1 if it was closed."""
SPAN = "cs_span"
"""The stretch of its original that it stands for, in shares. The larger comes first if it runs the other way."""
REACH = "cs_reach"
"""The part of that which its own points were written on, which tells at which end a piece has been cut."""
ORIGIN = "cs_origin"
"""Under Hold Still: the ID of the original, in any key, on which its pattern was first drawn."""
PHASE = "cs_phase"
"""How that one lies along its own original: 1 or -1 for the way round, and the shift in shares."""

# Point attributes of a result. Blender's tools carry them along, and where one is absent it is zero.
ALONG = "cs_along"
"""The place on its original that it belongs to, as a share of the length."""
OFFSET = "cs_offset"
"""Its position less that place's."""
TURN = "cs_turn"
"""Its rotation less that place's."""
WIDTH_GAIN = "cs_width_gain"
"""The logarithm of its radius over that place's."""
OPACITY_GAIN = "cs_opacity_gain"
"""The same for its opacity."""
SEAL = "cs_seal"
"""A checksum of the above, which tells the points that we wrote from those that Blender has blended or joined on."""

TRACKING = (ID, MARK, SHAPE, SPAN, REACH, ALONG, OFFSET, TURN, WIDTH_GAIN, OPACITY_GAIN, SEAL)
"""All that ties a result to its original."""
STYLING = (LOOK, PATTERN, ORIGIN, PHASE)
"""All that an original needs to be redrawn as it was."""
DERIVED = ("cs_time", "cs_ease", "cs_boil")
"""The starts of the names of attributes that are worked out again after every change."""


def _record_from_1(record: Stored) -> Stored:
    """Blocks were linked from the object. They now are from its data, which `originals.links` sees to."""
    return {name: value for name, value in record.items() if name != "blocks"}


RECORD_MIGRATIONS: Migrations = {1: _record_from_1}
