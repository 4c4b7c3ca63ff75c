"""Writing in TrueType fonts."""

import sys

import numpy as np
import pytest
import shapely
from scenes import shown, strokes
from scipy.spatial import KDTree
from test_3d import triangles
from tiny_font import LETTERS, make_font

import curve_stylize as cs
from curve_stylize.cli import main
from curve_stylize.lettering.bidi import find_levels, order_from_left

ALEF, BET, BEH = "\N{HEBREW LETTER ALEF}", "\N{HEBREW LETTER BET}", "\N{ARABIC LETTER BEH}"
CAPITAL = 700


@pytest.fixture
def font(tmp_path):
    (tmp_path / "Tiny.ttf").write_bytes(make_font())
    return tmp_path / "Tiny.ttf"


def overlap(strokes, text):
    """Of their ink with the true letters, over the union of the two."""
    boxes, x = [], 0
    for advance, own in map(LETTERS.get, text):
        boxes += [shapely.box(*np.add(box, [x, 0, x, 0]) / CAPITAL) for box in own]
        x += advance
    discs = shapely.buffer(shapely.points(strokes.positions[:, :2]), strokes.radius, quad_segs=4)
    steps = np.flatnonzero(np.diff(strokes.runs.run_index) == 0)
    ink = shapely.union_all([*discs, *shapely.convex_hull(shapely.union(discs[steps], discs[steps + 1]))])
    true = shapely.union_all(boxes)
    return (ink & true).area / (ink | true).area


def points_of(obj):
    strokes = obj.data.layers[0].frames[0].drawing.strokes
    return np.array([(*point.position, point.radius) for stroke in strokes for point in stroke.points])


@pytest.mark.parametrize("text", ["HT L", "mini"])
def test_with_no_preset_the_letters_keep_their_shapes(font, text):
    assert overlap(cs.write(text, font=font), text) > 0.98


def test_the_pen_keeps_to_the_middle_while_the_ink_fills_the_corners(font):
    ink = cs.write("L", font=font)
    pen = cs.centre_lines(ink)
    assert ink.positions[:, 0].min() < 0.2 * pen.positions[:, 0].min() + 0.8 * (ink.positions[:, 0] - ink.radius).min()
    assert pen.arc.length.sum() < 2


@pytest.mark.parametrize("preset", ["ink", "brush", "rough-ink", "loose-sketch", "marker"])
def test_a_solid_look_keeps_a_bold_fonts_weight(font, preset):
    assert overlap(cs.write("HT L", cs.preset(preset), font=font), "HT L") > 0.65


@pytest.mark.parametrize("medium", ["charcoal", "crayon", "watercolor"])
def test_a_medium_does_not_run_the_letters_together(bpy, ops, font, medium):
    ops.write_text(text="mini", font=str(font))
    own = points_of(bpy.context.object)[:, 3].max()
    ops.choose_look(preset=medium, part="medium")
    assert own < points_of(bpy.context.object)[:, 3].max() < 1.25 * own


def test_a_preset_rewrites_the_letters(font):
    assert 0.2 < overlap(cs.write("HT", cs.preset("marker"), font=font), "HT") < 0.9


def test_kerning_and_spacing(font):
    def right(text, **settings):
        return cs.write(text, font=font, **settings).positions[:, 0].max()

    assert right("TT") - right("LT") == pytest.approx((100 + 210) / CAPITAL)
    assert right("T T", word_spacing=0.5) - right("T T") == pytest.approx(0.5)
    assert right("TTT", spacing=0.25) - right("TTT") == pytest.approx(0.5)
    assert -0.2 < right("TT\nT", align="right") < 0
    assert cs.write("T", font=font, height=3).radius == pytest.approx(3 * cs.write("T", font=font).radius)


def test_text_goes_along_a_path(font):
    upward = cs.Strokes.from_polylines([[(0, 0), (0, 9)]])
    assert np.ptp(cs.write("TTTT", font=font, along=upward).positions, axis=0)[:2] == pytest.approx([1, 3.8], abs=0.15)


def test_a_joined_word_is_one_movement_and_then_its_dots(font):
    word, *dots, next_word = cs.write("mini nun", font=font).polylines()
    assert word[-1, 0] - word[0, 0] > 2 and next_word[0, 0] > word[-1, 0]
    assert len(dots) == 2 and all(dot[:, 1].min() > 0.8 for dot in dots)


def test_arabic_is_one_movement_from_the_right(font):
    word, *dots = cs.write(3 * BEH, font=font).polylines()
    assert word[0, 0] - word[-1, 0] > 1.3
    assert len(dots) == 3 and (np.diff([dot[0, 0] for dot in dots]) < 0).all()


def test_a_number_in_hebrew_still_reads_from_the_left(font):
    alef, bet, one, two = (line[0, 0] for line in cs.write(f"{ALEF}{BET} 12", font=font).polylines())
    assert one < two < bet < alef


@pytest.mark.parametrize(
    ("typed", "seen"), [("ab AB 1.5 CD.", "ab DC 1.5 BA."), ("AB cd ef!", "!cd ef BA"), ("AB c(d)", "c(d) BA")]
)
def test_mixed_text_stands_in_unicodes_order(typed, seen):
    """Capitals stand for Hebrew letters."""
    levels = find_levels("".join(ALEF if character.isupper() else character for character in typed))
    assert "".join(typed[index] for index in order_from_left(levels)) == seen


def test_missing_letters_are_named_and_most_of_them_are_an_error(font):
    with pytest.warns(UserWarning, match="LATIN CAPITAL LETTER Q"):
        cs.write("HTQ", font=font)
    for name in (font, "script"):
        with pytest.raises(cs.StylizeError, match=r"Most of the text.*4E2D"):
            cs.write("H中中", font=name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (make_font()[:-200], "damaged"),
        (b"", "damaged"),
        (make_font(cmap=bytes(40)), "damaged"),
        (make_font(COLR=bytes(14)), "colour font"),
        (make_font(glyf=None, EBDT=bytes(8)), "bitmap font"),
        (make_font(LETTERS | {"L": (600, [(0, 0, 80, 32000)])}), "coordinate"),
        (b"wOF2" + bytes(60), "WOFF"),
    ],
    ids=range(7),
)
def test_an_unusable_font_is_refused_by_its_cause(font, content, cause):
    font.write_bytes(content)
    with pytest.raises(cs.StylizeError, match=f"Tiny.ttf.*{cause}"):
        cs.write("L", font=font)


def test_without_harfbuzz_a_text_object_is_suggested(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "uharfbuzz", None)
    (tmp_path / "Other.ttf").write_bytes(make_font())
    with pytest.raises(cs.StylizeError, match=r"Windows on ARM.*Text object"):
        cs.write("L", font=tmp_path / "Other.ttf")


def test_the_command_keeps_the_shapes_unless_given_a_preset(font, tmp_path):
    for name, options in (("own.svg", []), ("brush.svg", ["-p", "brush"])):
        assert main(["write", "HT", "--font", str(font), "-o", str(tmp_path / name), *options]) == 0
    assert (tmp_path / "own.svg").read_text() != (tmp_path / "brush.svg").read_text()


def test_the_font_travels_in_the_blend_and_the_text_stays_editable(bpy, ops, font, tmp_path):
    ops.write_text(text="H", font=str(font), animate=True)
    expected = cs.write("HT", font=font)
    font.unlink()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "title.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "title.blend"))
    obj = bpy.context.object
    obj.curve_stylize.text = "HT"
    own = points_of(obj)
    assert own == pytest.approx(np.column_stack([expected.positions, expected.radius]), abs=1e-5)

    ops.stylize(preset="copperplate")
    assert len(points_of(obj)) != len(own)
    ops.restore_font_shapes()
    assert points_of(obj) == pytest.approx(own)


def test_text_in_a_hand_becomes_a_rig(bpy, ops, font):
    ops.write_text(text="LT", font=str(font), preset="brush")
    ops.fit_gaussians()
    assert sum(obj.type == "EMPTY" for obj in bpy.data.objects) >= 6


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_text_object_gives_its_font_and_its_size(bpy, ops, font, is_packed):
    bpy.ops.object.text_add()
    source = bpy.context.object
    source.data.body, source.data.size, source.data.font = "HT\nH", 2, bpy.data.fonts.load(str(font))
    corners = np.array([vertex.co[:2] for vertex in source.to_mesh().vertices])
    if is_packed:
        source.data.font.pack()
        font.unlink()
    ops.write_text()
    points = points_of(bpy.context.object)
    assert (points[:, :2] + points[:, 3:]).max(axis=0) == pytest.approx(corners.max(axis=0), abs=0.04)
    assert (points[:, :2] - points[:, 3:]).min(axis=0) == pytest.approx(corners.min(axis=0), abs=0.04)


def test_a_tube_follows_the_pen_and_a_ribbon_has_the_corners(bpy, ops, font):
    ops.write_text(text="HT L", font=str(font))
    title = bpy.context.object
    ops.make_3d(shape="TUBE")
    assert len(triangles(bpy, 1)) < 10_000
    ops.make_3d(shape="RIBBON")
    ribbon = shapely.union_all(shapely.polygons(triangles(bpy, 1)[..., ::2]))
    corner = shapely.Point(ribbon.bounds[:2])
    assert ribbon.distance(corner) < 0.1 * points_of(title)[:, 3].max()


def test_a_boil_moves_a_letters_corners_with_its_stem(bpy, ops, font):
    ops.write_text(text="L", font=str(font))
    title = bpy.context.object
    rest = points_of(title)[:, :3]
    ops.boil()
    moves = np.concatenate(strokes(shown(bpy, title, 4))) - rest
    near = KDTree(rest).query_pairs(0.01, output_type="ndarray")
    assert np.abs(moves).max() > 0.003
    assert np.abs(moves[near[:, 0]] - moves[near[:, 1]]).max() < 0.002
