"""A TrueType font of a few letters, each made of boxes. An em is 1000 units, and a capital 700."""

import struct

JOIN = (0, 150, 500, 210)
"""A bar through a letter, by which it touches both of its neighbours."""
LETTERS = {
    " ": (300, []),
    "H": (700, [(100, 0, 180, 700), (520, 0, 600, 700), (100, 320, 600, 390)]),
    "L": (600, [(100, 0, 180, 700), (100, 0, 550, 80)]),
    "T": (700, [(310, 0, 390, 700), (50, 620, 650, 700)]),
    "1": (400, [(160, 0, 240, 600)]),
    "2": (400, [(160, 0, 240, 300)]),
    **{letter: (500, [JOIN, (220, 150, 280, 500)]) for letter in "unm"},
    "l": (500, [JOIN, (220, 150, 280, 700)]),
    "i": (500, [JOIN, (220, 150, 280, 500), (215, 600, 285, 670)]),
    "\N{ARABIC LETTER BEH}": (500, [JOIN, (220, 150, 280, 400), (215, -50, 285, 20)]),
    "\N{HEBREW LETTER ALEF}": (400, [(160, 0, 240, 500)]),
    "\N{HEBREW LETTER BET}": (400, [(160, 0, 240, 400)]),
}
"""Each one's advance, and its boxes as left, bottom, right and top."""
KERNING = {"LT": -210}


def encode_glyph(boxes):
    if not boxes:
        return b""
    corners = [corner for x0, y0, x1, y1 in boxes for corner in ((x0, y0), (x0, y1), (x1, y1), (x1, y0))]
    xs, ys = zip(*corners, strict=True)
    steps = [b - a for values in (xs, ys) for a, b in zip((0, *values), values, strict=False)]
    header = struct.pack(">5h", len(boxes), min(xs), min(ys), max(xs), max(ys))
    ends = struct.pack(f">{len(boxes) + 1}H", *range(3, len(corners), 4), 0)
    return header + ends + b"\1" * len(corners) + struct.pack(f">{len(steps)}h", *steps)


def make_tables(letters):
    characters = sorted(letters)
    number = {character: index + 1 for index, character in enumerate(characters)}
    rows = [(500, []), *(letters[character] for character in characters)]
    glyphs = [encode_glyph(boxes) for _, boxes in rows]
    groups = b"".join(struct.pack(">3I", ord(each), ord(each), number[each]) for each in characters)
    pairs = b"".join(struct.pack(">2Hh", number[one], number[other], by) for (one, other), by in KERNING.items())
    head = (0x10000, 0, 0, 0x5F0F3CF5, 0, 1000, 0, 0, 0, -200, 700, 900, 0, 8, 2, 1, 0)
    return {
        "cmap": struct.pack(">4HI2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + len(groups), 0, len(characters)) + groups,
        "glyf": b"".join(glyphs),
        "head": struct.pack(">4I2H2q4h2H3h", *head),
        "hhea": struct.pack(">I2h26xH", 0x10000, 900, -200, len(rows)),
        "hmtx": b"".join(struct.pack(">Hh", width, min([box[0] for box in boxes] or [0])) for width, boxes in rows),
        "kern": struct.pack(">6H6x", 0, 1, 0, 14 + len(pairs), 1, len(KERNING)) + pairs,
        "loca": b"".join(struct.pack(">I", sum(map(len, glyphs[:count]))) for count in range(len(rows) + 1)),
        "maxp": struct.pack(">I3H22x", 0x10000, len(rows), 64, 16),
        "name": struct.pack(">9H", 0, 1, 18, 3, 1, 0x409, 1, 8, 0) + "Tiny".encode("utf-16-be"),
        "post": struct.pack(">I28x", 0x30000),
    }


def make_font(letters=LETTERS, **changed):
    """Tables can be added by name, or left out with None."""
    tables = {tag: table for tag, table in sorted((make_tables(letters) | changed).items()) if table is not None}
    directory, content = struct.pack(">IH6x", 0x10000, len(tables)), b""
    for tag, table in tables.items():
        directory += struct.pack(">4s4x2I", tag.encode(), 12 + 16 * len(tables) + len(content), len(table))
        content += table + bytes(-len(table) % 4)
    return directory + content
