"""The names under which our data is stored in a .blend, and how older records are brought up to date.

A stored name never changes without a new format version, and a migration here.
"""

from ..formats.migrations import Migrations, Stored
from ..strokes import EDGING, INK_AS_SWEPT, TO_PEN

# Custom properties.
RECORD = "curve_stylize_record"
"""On an object or a scene: a group of our values, with its format version."""
BLOCKS = "curve_stylize_blocks"
"""On Grease Pencil data: the Text blocks that its strokes need, so that Append and Copy bring those along."""
ROLES = "curve_stylize_roles"
"""On Grease Pencil data: JSON that names its Live, its generated and its left-out layers."""
MAY_BE_SKETCHED = "curve_stylize_sketched"
"""On Grease Pencil data: only a hint that a sketch is open on some key, since an undo in Edit Mode skips it."""
TIME_SEALS = "curve_stylize_time_seals"
BOIL_SEALS = "curve_stylize_boil_seals"
"""On Grease Pencil or hair data: JSON with a checksum of each drawing, as it was timed or boiled."""
PALETTE = "curve_stylize_palette"
"""On Grease Pencil data: the materials that its marks name by number. See `data.palettes`."""
BLOCK_TAG = "curve_stylize_key"
"""On a Text block of ours: what it is found by, whatever it is called."""

OURS = "cs_"
"""The start of every attribute name that we add."""

# Stroke attributes of a result.
ID = "cs_id"
"""The number of the block that holds its original, and the original's index there. Zero on other strokes."""
LOOK = "cs_look"
"""The number of the block that holds its recipe. A stroke of an open sketch has this, but no ID."""
SKETCH = "cs_sketch"
"""Only in the drawings of an open sketch: true on the strokes that were there when it was opened."""
WAITING = "cs_waiting"
"""Only while the panel's change spreads through a shot: above zero on strokes yet to be drawn in their LOOK."""
PATTERN = "cs_pattern"
"""With the seed, decides its randomness."""
MARK = "cs_mark"
"""Its rank among the strokes that were made of one original, and how many those were."""
SHAPE = "cs_shape"
"""As it was written: its number of points, and 1 if it was closed."""
SPAN = "cs_span"
"""The stretch of its original that it stands for, in fractions. The larger comes first if it runs the other way."""
REACH = "cs_reach"
"""The part of that which its own points were written on, which tells at which end a piece has been cut."""
ORIGIN = "cs_origin"
"""Under Hold Still: the ID of the original, in any key, on which its pattern was first drawn."""
PHASE = "cs_phase"
"""How that one lies along its own original: 1 or -1 for the way round, and the shift in fractions."""
STACKING = "cs_stacking"
"""Where lines were merged: its place, from 1, in the order that the strokes would have if none were."""
UNFILLED = "cs_unfilled"
"""True on a mark that we wrote without its original's fill, since another stroke shows that."""

# Attributes of shading. See `data.shading`.
SHADING = "cs_shading"
"""On a mark that shades its original's inside, or a holdout under those: how many such strokes we wrote for it."""
SHADING_GAP = "cs_shading_gap"
"""About how far apart those marks were."""
SHADED_FILL = "cs_shaded_fill"
"""On the outline of a shaded shape: the opacity of its fill, which we have made clear."""
WRITTEN_AT = "cs_written_at"
WRITTEN_INK = "cs_written_ink"
"""On the points of both: the position that we wrote, and the radius and opacity."""

# Attributes of the marks that a style gives colours and fills of its own. See `data.coats`.
LEARNED = "cs_learned"
"""The key of a mark's colouring, or one of the next two. Zero on other strokes."""
OWN_LINE = 1
OWN_FILL = 2
"""For a mark in the colour of its original, without and with a fill."""
LEARNED_GROWTH = "cs_learned_growth"
"""Where along its line a border's mark lies: its `strokes.GROWTH`. By its name, it goes when LEARNED does."""
MATERIAL_TOKENS = "cs_materials"
"""Those of its original's material, and of the one that we gave it."""
UNDER = "cs_under_"
"""Followed by the name of one of Blender's attributes: the value that it would have without its coat."""
HELD_COLUMNS = "cs_held"
"""Bits that say which of those attributes the drawing had. The others are ours, and go when the coats do."""
TINT = "cs_tint"
"""On points: the vertex colour that the artist has painted over a learned colour, and which so stays on top."""
REPLACES = "cs_replaces"
"""The colourings in whose place the artist has assigned this stroke's material. See `data.replacements`."""

# Columns of such marks in tables, and never in a drawing.
COAT = "cs_coat_"
"""Followed by the name of one of Blender's attributes: the value that shows."""
ASKED = "cs_asked_"
"""The start of the names of the next three, which new marks have."""
ASKED_COLOURING = "cs_asked_colouring"
ASKED_FILL = "cs_asked_fill"
ASKED_MOTIF = "cs_asked_motif"
COATING = (LEARNED, MATERIAL_TOKENS, HELD_COLUMNS, UNDER, COAT, ASKED)
"""The starts of the names of all that belongs to a mark's coat, and so not to its original."""

# Stroke attributes in a block of merged lines, and never in a drawing.
MEMBERS = "cs_members"
"""On a merged line: the row in the same block of the first stroke that it stands for, and how many those are."""
DEPTH = "cs_depth"
"""On such a member: by how many places it lay above the first."""

# The columns of those that are pairs. ORIGIN's are those of ID.
ID_BLOCK = 0
ID_ROW = 1
MARK_COUNT = 1
SHAPE_POINTS = 0
SHAPE_CLOSED = 1

# Point attributes of a result. Blender's tools carry them along, and where one is absent it is zero.
ALONG = "cs_along"
"""The place on its original that it belongs to, as a fraction of the length."""
OFFSET = "cs_offset"
"""Its position less that place's."""
TURN = "cs_turn"
"""Its rotation less that place's."""
MITER_SHIFT = "cs_miter_shift"
"""The same for its miter angle."""
WIDTH_GAIN = "cs_width_gain"
"""The logarithm of its radius over that place's."""
OPACITY_GAIN = "cs_opacity_gain"
"""The same for its opacity."""
SEAL = "cs_seal"
"""A checksum of the above, which tells the points that we wrote from those that Blender has blended or joined on."""

TRACKING = (
    *(ID, MARK, SHAPE, SPAN, REACH, STACKING, UNFILLED, ALONG, OFFSET, TURN, WIDTH_GAIN, OPACITY_GAIN, SEAL),
    *(MITER_SHIFT, TO_PEN, INK_AS_SWEPT, EDGING),
    *(SHADING, SHADING_GAP, SHADED_FILL, WRITTEN_AT, WRITTEN_INK),
)
"""All that ties a result to its original."""
STYLING = (LOOK, PATTERN, ORIGIN, PHASE, SKETCH, WAITING)
"""All that an original needs to be redrawn as it was."""
UNDER_GRAIN = "cs_grain"
"""On a stroke in a medium: its own `u_scale` and `u_translation`, and flags. See `data/grain.py`."""
DERIVED = ("cs_time", "cs_ease", "cs_boil")
"""The starts of the names of attributes that are worked out again after every change."""


def _record_from_1(record: Stored) -> Stored:
    """Blocks were linked from the object. They now are from its data, which `originals.links` sees to."""
    return {name: value for name, value in record.items() if name != "blocks"}


RECORD_MIGRATIONS: Migrations = {1: _record_from_1}

# Kinds of object, under "kind" in their records.
RESULT = "curve result"
"""Shows a Curve, Text or hair object stylized."""
TUBE = "draw-on stand-in"
"""Shows a bevelled or filled curve, or a Text object, while that draws itself."""
RIG = "rig"
TEXT = "text"
PEN = "pen"
"""The pen that we supply, or a sequence's eraser."""
PEN_PATH = "pen path"
"""The helper that a pen follows."""
PEN_CARRIER = "pen carrier"
PEN_HAND = "pen hand"
"""The two empties that move a sequence's pen."""
ERASER_CARRIER = "eraser carrier"
"""The empty that moves its eraser."""
SEQUENCE_CAMERA = "sequence camera"
CELLS = "cells"
"""The helper that holds the cells in which filled art is painted on. It is in no scene."""

# Custom properties of a rig's key-points.
STROKE = "cs_stroke"
ORDER = "cs_order"
CLOSED = "cs_closed"
SPACING = "cs_spacing"
WIDTH = "cs_width"
NIB = "cs_nib"
RIG_TOKEN = "cs_rig"
"""On a rig too: by this a key-point finds its rig when it has another parent."""
SHARED_TURN = "cs_shared_turn"
"""On a rig alone: an angle, which can be keyed, that is added to its Shared Direction."""

# Attributes of a rig that plays. See `effects.rig_nodes`.
RIDE = "cs_ride"
"""The start of the names of the next three, which its points have."""
RIDE_NODES = "cs_ride_nodes"
RIDE_WEIGHTS = "cs_ride_weights"
"""Four nodes of the guide, and the share of each in the point's place on it."""
RIDE_TURN = "cs_ride_turn"
"""1 if the point's offset from that place turns with the guide, and otherwise 0."""
GUIDE_RADIUS = "cs_guide_radius"
"""On the helper that holds the guide: the line's radius at a node."""
GUIDE_STATE = "curve_stylize_guide"
"""A custom property of that helper's mesh: checksums of what the guide was made from."""

# Custom properties of other data-blocks that we make.
OWN_ACTION = "curve_stylize_made"
KEYPOINT_DOT = "curve_stylize_dot"
"""On the collection that key-points instance while a window shows them. See `handles.dots`."""
PATH_SUSPENDED = "curve_stylize_path_suspended"
"""On a hidden curve's data: its Path Animation is to be switched on again."""
NODE_GROUP = "curve_stylize_nodes"
"""Which of our node groups it is, whatever it is called."""
PLAIN_MATERIAL = "curve_stylize_plain"
"""On a twin, which draws in a medium: the material that it is a copy of."""
TEXTURE = "curve_stylize_texture"
"""On a twin: its `Texture`, as JSON."""
STAMP = "curve_stylize_stamp"
"""On an image that we packed: what it shows, whatever it is called."""
STAMP_FILE = "curve_stylize_stamp_file"
"""On that image, if it is the artist's: the setting `stamp` that it was read for."""
SHARED_COLOURS = "curve_stylize_shared_colours"
"""On a twin too: the colours that both last had, which tell which of the two has been changed."""
COLOURING_KEY = "curve_stylize_colouring"
"""On a material that was made for a learned colouring: its key, which it keeps when the artist recolours it."""
INK_SLOT = "curve_stylize_slot"
"""On a stand-in's material: the source's material slot that it stands for."""
INK_SHARED = "curve_stylize_shared"
"""On an ink that was made for all the curves of a drawing that have one material."""
INK_COLOUR = "curve_stylize_colour"
"""On a stand-in's material: the colour that we gave it, which tells whether the artist has changed that."""

# Names.
BRISTLES_IMAGE = "Curve Stylize Bristles"
FOLLOW_SOURCE = "Follow Source"
"""The constraint of a stand-in that can't be its source's child."""
KEEP_HIDDEN = "Hidden by Curve Stylize"
"""The modifier on a source's driver that overrules its keyed or driven render visibility."""

# Attributes of the strokes that are generated from a curve, a rig or some text.
LINE = "cs_line"
"""Two labels for each stroke: of its word or its rig's stroke, and of the line within that which it was made of."""
LINE_PLACE = "cs_line_place"
"""Each point's place along that line, from 0 to 1."""
PATTERN_OFFSET = "cs_pattern_offset"
"""On the points of a rig or some text that has a pattern: the way from the plain line, for a keyed Strength."""
GIVEN_MATERIAL = "cs_given_material"
"""The slot that we gave a stroke, which tells whether the artist has chosen another."""
GIVEN_OPACITY = "cs_given_opacity"
"""The same for a point's opacity."""

# Point attribute of the strokes from Edit Examples.
EXAMPLE = "cs_example"
"""Which point of which example it was. `style.learning.editing` fills it, and can't import its name from here."""

# Attributes that the effects' node groups read.
TIME = "cs_time"
TIME_END = "cs_time_end"
TIME_FILL = "cs_time_fill"
TIME_STROKE = "cs_time_stroke"
"""The times of a stroke's first and last points as it was drawn, and the number by which the pen knows its layer."""
UNVISITED = 0
ALWAYS_SHOWN = -1
"""In place of that number: for a stroke that the pen passes over, and for one that is left out of the draw-on."""
EASE = "cs_ease"
BOIL_OFFSET = "cs_boil"
"""Followed by the number of the drawing in the loop."""
PEN_PLACE = "cs_place"
PEN_STROKE = "cs_path_stroke"
"""On a pen's path: when it leaves the stroke that it last took up, that one's TIME_END, and 1 if the drawing has it."""
TUBE_SLOT = "cs_slot"
FLIP = "cs_flip"
"""Whether the artist has asked for a stroke to be drawn on from its other end."""
TIME_CELLS = "cs_time_cells"
"""On a fill that is painted on: its first cell, how many it shows, and PAINTED. On a guide: 0, 0 and GUIDE."""
PAINTED = 1
GUIDE = 2
CELL = "cs_cell"
"""On a face of the helper that holds the cells: when it appears, its first vertex, and how many it has."""
CELL_PIECE = "cs_cell_piece"
"""On such a face of a solid: when its letter or piece is begun and finished, and its material's slot."""
CELL_DEPTH = "cs_cell_depth"
"""On such a face too: how far the solid rises from it."""

# A drawing in 3D. See `effects.bodies`.
BODY = "3d body"
"""The kind of the mesh that shows a drawing as tubes or ribbons."""
TUBE_LINES = "tube lines"
"""The kind of the helper that holds a TUBE's lines as hair curves. It is in no scene."""
MESH_BAKE = "mesh bake"
"""The kind of the object under which a bake's meshes are."""
FLAT_DISPLAY = "curve_stylize_flat_display"
"""On a drawing that has a body: whether it was rendered, and how it was displayed, before that."""
BODY_PAINT = "curve_stylize_body_paint"
"""On a material that we made for a body: its Grease Pencil material, whether it is for fills, and its finish."""
PAINT_KEY = "cs_paint"
PAINT_SHOWS = "cs_paint_shows"
"""On the faces of a body's own mesh: the number of a paint, from 1, and 1 if that paint shows."""
PAINT_DOTTED = 2
"""The PAINT_SHOWS of a line that shows as a dot on each point."""
BODY_TINT = "Tint"
BODY_OPACITY = "Opacity"
"""On the vertices that a body shows, for shaders to read: the vertex colour, whose alpha is its share, and opacity."""
REST_POSITION = "cs_rest_position"
REST_RADIUS = "cs_rest_radius"
"""What a point had before a rig moved it. Only evaluated strokes have these two."""
UNLIFTED = "cs_unlifted"
"""On those vertices too: the position before strokes were stacked."""
BEVEL_U = "cs_bevel_u"
BEVEL_LINE = "cs_bevel_line"
"""On the points of a TUBE's lines: the U of the bevel's UV map there, and the number of the line."""
UV_MAP = "UVMap"
NOT_FOR_GLTF = "glTF_not_exported"
"""The collection whose objects Blender's glTF exporter leaves out."""
