"""Whichever write to Blender fails, the file is left as it was."""

import math
import os
import shutil
from dataclasses import dataclass, field
from importlib import import_module
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import MODULE, ROOT
from scenes import LINES, add_drawing, draw, first, pick, put, select
from tiny_font import make_font

SHORT = [line[::8] for line in LINES[:2]]
FAULT = "injected fault"
AT_THE_COMMIT = -1
MOST_TRIES = 8


@dataclass
class Faults:
    """Counts the writes, and makes one of them raise."""

    failing: int = 0
    writes: int = 0
    first_commit: int = 0

    def write(self):
        self.writes += 1
        if self.writes == self.failing:
            raise RuntimeError(FAULT)

    def commit(self):
        """The last write of a job."""
        if self.failing == AT_THE_COMMIT:
            self.failing = self.first_commit = self.writes + 1
        self.write()

    def choose_writes(self):
        """Each try repeats the job up to its fault, so a long job is sampled unless ALL_FAULTS is set."""
        yield AT_THE_COMMIT
        stride = 1 if os.environ.get("ALL_FAULTS") else math.ceil(self.first_commit / MOST_TRIES)
        yield from range(1, self.first_commit, stride)
        yield from count(self.first_commit + 1, stride)

    @property
    def has_failed(self):
        return 0 < self.failing <= self.writes


@pytest.fixture
def faults(extension, monkeypatch):
    """A write is a note in the journal, an attribute's values, or the final removal.

    By the last, everything has been written, so any write that the journal doesn't know of shows.
    """
    journal = import_module(f"{extension.__name__}.curve_stylize.scene.journal")
    tables = import_module(f"{extension.__name__}.curve_stylize.scene.data.tables")
    faults = Faults()

    class Undos(list):
        def append(self, undo):
            super().append(undo)
            faults.write()

    @dataclass
    class Journal(journal.Journal):
        undos: list = field(default_factory=Undos)

    def failing(function):
        def write(*arguments, **keywords):
            faults.write()
            return function(*arguments, **keywords)

        return write

    def roll_back(taken_back, roll_back=journal._roll_back):
        failing, writes = faults.failing, faults.writes
        faults.failing = 0
        roll_back(taken_back)
        faults.failing, faults.writes = failing, writes

    def finish(own, remove_discarded=journal._remove_discarded):
        if own.undos or own.last_steps:  # a handler often has nothing to do
            faults.commit()
        remove_discarded(own)

    monkeypatch.setattr(journal, "Journal", Journal)
    monkeypatch.setattr(journal, "_roll_back", roll_back)
    monkeypatch.setattr(journal, "_remove_discarded", finish)
    monkeypatch.setattr(tables, "_put_column", failing(tables._put_column))
    return faults


@pytest.fixture
def keep_presets(extension, tmp_path):
    """Presets are files, which no journal covers. This copies them, and returns what puts them back."""
    folder = import_module(f"{extension.__name__}.operators.gallery").library().folders[0]
    copies = (tmp_path / str(number) for number in count())

    def keep():
        folder.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree(folder, next(copies))

        def restore():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)

        return restore

    restore = keep()
    yield keep
    restore()


def call(name, /, **settings):
    """A step that calls one of our operators."""

    def step(bpy):
        assert getattr(bpy.ops.curve_stylize, name)(**settings) == {"FINISHED"}

    step.operator = name
    return step


def set_on(holder, name, value):
    """A step that sets one of the panel's properties, on the `scene` or the `object`."""

    def step(bpy):
        owner = getattr(bpy.context, holder)
        setattr(owner.curve_stylize, name, value)
        if problem := owner.get("curve_stylize_record", {}).get("problem"):
            del owner["curve_stylize_record"]["problem"]
            if list(owner["curve_stylize_record"]) == ["version"]:
                del owner["curve_stylize_record"]
            raise RuntimeError(problem)

    return step


def drawing(bpy):
    add_drawing(bpy, SHORT)


def keyed(bpy):
    for frame in (1, 9):
        bpy.context.object.hide_render = frame == 9
        bpy.context.object.keyframe_insert("hide_render", frame=frame)
    bpy.context.scene.frame_set(1)


def two_keys(bpy):
    draw(bpy.context.object.data.layers[0].frames.new(3).drawing, SHORT[:1])


def overdrawn(bpy):
    draw(first(bpy.context.object), [line + 0.01 for line in SHORT])


def curve(bpy):
    bpy.ops.curve.primitive_bezier_curve_add(location=(1, 2, 3), rotation=(0.3, 0, 0))
    bpy.context.object.data.materials.append(bpy.data.materials.new("Paint"))
    bpy.context.scene.view_layers.new("Second")


def bevelled(bpy):
    bpy.context.object.data.bevel_depth = 0.03


def recoloured(bpy):
    bpy.data.materials["Paint"].diffuse_color = 1, 0, 0, 1
    bpy.data.objects["BézierCurve"].data.materials.append(bpy.data.materials.new("More"))


def outline_text(bpy):
    font = Path(bpy.app.tempdir) / "Tiny.ttf"
    font.write_bytes(make_font())
    bpy.ops.curve_stylize.write_text(text="L", font=str(font), preset="brush")


def text_object(bpy):
    bpy.ops.object.text_add()
    bpy.context.object.data.body = "i"


def empties(bpy):
    for place in ((0, 0, 0), (1, 0, 1), (2, 0, 0)):
        bpy.ops.object.empty_add(location=place)
    select(bpy, *bpy.data.objects)


def on_key_point(bpy):
    select(bpy, bpy.data.objects["Empty.001"])


def keyed_key_point(bpy):
    key = bpy.data.objects["Empty.001"]
    for frame in (2, 1):
        key.location.z = frame
        key.keyframe_insert("location", frame=frame)


def painted(bpy):
    obj = bpy.context.object
    obj.vertex_groups.new(name="Arm")
    first(obj).set_vertex_weights("Arm", [0, 1], [0.5, 1.0])
    obj.vertex_groups["Arm"].lock_weight = True


def reshaped(bpy):
    strokes = first(bpy.context.object)
    put(strokes, "radius", "FLOAT", "POINT", np.full(len(strokes.attributes["position"].data), 0.1))


def edit_mode(bpy):
    bpy.ops.object.mode_set(mode="EDIT")


def linked_duplicate(bpy):
    bpy.ops.object.duplicate(linked=True)


def moved(bpy):
    bpy.context.object.location.x += 2


def with_child(bpy):
    obj = bpy.context.object
    bpy.ops.object.empty_add()
    bpy.context.object.parent = obj
    select(bpy, obj)


def extra_layer(bpy):
    draw(bpy.context.object.data.layers.new("Notes").frames.new(1).drawing, SHORT)


def own_pen(bpy):
    obj = bpy.context.object
    bpy.ops.object.empty_add()
    bpy.context.object.constraints.new("LIMIT_ROTATION")
    select(bpy, obj)


def vehicle(bpy):
    path = bpy.context.object
    bpy.ops.object.empty_add(rotation=(0.1, 0.2, 0.3))
    bpy.context.object.rotation_mode = "QUATERNION"
    select(bpy, bpy.context.object, path)


def without_groups(bpy):
    bpy.data.batch_remove(list(bpy.data.node_groups))


def marker(bpy):
    bpy.context.scene.timeline_markers.new("Cue", frame=40)


def everything(bpy):
    select(bpy, *bpy.context.scene.objects)


def click(bpy):
    """Place Key-Points, which is modal, given one click in the viewport."""
    place = bpy.types.Operator.bl_rna_get_subclass_py("CURVE_STYLIZE_OT_place_key_points")._place
    rig = bpy.context.object
    operator = SimpleNamespace(preset="", _rig_id=rig and rig.session_uid, _stroke=0, _spacing=1.0)
    place(operator, bpy.context, lambda _depth: (3, 0, 1))


def drag_a_tip(bpy):
    """One step of Drag Key-Point, which is modal."""
    import test_handles

    rig = bpy.data.objects["Calligraphy"]
    tip = test_handles.lay_out(bpy, rig).tips[1, 0, 0]
    test_handles.press(bpy, rig, tip).move_to(tip + 20j)


def first_stroke_picked(bpy):
    pick(bpy, bpy.context.object, 0)


def draw_mode(bpy):
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")


def pen_lifts(bpy):
    """What the handlers do for Live, given a stroke that was drawn unseen."""
    live = import_module(f"{MODULE}.operators.handlers").live
    obj = bpy.context.object
    live.watch(obj)
    live._summaries[1] = import_module(type(live).__module__)._summarize(live_key(obj), skip_last=1)
    live.notice(obj, import_module(f"{MODULE}.operators.state").recipe_for(bpy.context.scene), 5.0, True)
    live.redraw_waiting()


def live_key(obj):
    return import_module(f"{MODULE}.curve_stylize.scene.data.drawings").keys_of(obj, obj.data.layers[0])[0]


def import_a_preset(bpy):
    call("import_preset", filepath=str(ROOT / "presets" / "marker.json"))(bpy)


def import_an_svg(bpy):
    path = Path(bpy.app.tempdir) / "Logo.svg"
    path.write_text('<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0h9v9z" fill="red" stroke="blue"/></svg>')
    call("import_svg", filepath=str(path))(bpy)


def layered_logo(bpy):
    from test_layering import add_logo

    add_logo(bpy)


import_an_svg.operator = "import_svg"
import_a_preset.operator = "import_preset"
click.operator = "place_key_points"
drag_a_tip.operator = "drag_handle"
rig = empties, call("add_calligraphy")
text = (call("write_text", text="i"),)
sequenced = drawing, drawing, everything, call("sequence", use_pen=False)
saved = (call("save_preset", name="Faults"),)

CASES = {
    "stylize a drawing": (drawing, two_keys, painted, call("stylize", preset="dry-brush", animate=True)),
    "update a drawing": (drawing, call("stylize"), call("boil", loop=2), call("update", seed=1)),
    "lay a coloured border": (drawing, call("stylize", preset="holly", size=1)),
    "change a border for a medium": (drawing, call("stylize", preset="holly"), call("stylize", preset="charcoal")),
    "clean up": (drawing, overdrawn, call("stylize", preset="clean-up")),
    "shade an imported logo": (import_an_svg, call("stylize", preset="fill-hatch")),
    "trace centre lines": (import_an_svg, call("stylize", preset="centre-lines")),
    "paint on a logo": (import_an_svg, call("animate")),
    "restyle a 3D drawing": (drawing, call("make_3d"), call("stylize", preset="charcoal")),
    "revert a drawing": (drawing, call("stylize"), call("revert")),
    "restyle edited strokes": (drawing, call("stylize"), painted, reshaped, call("stylize", preset="stitches")),
    "give plain keys a look": (drawing, two_keys, call("choose_look", preset="zigzag")),
    "pick a look": (drawing, call("stylize"), set_on("scene", "seed", 1), call("pick_look")),
    "step to the next look": (drawing, call("stylize"), call("step_look")),
    "select the same look": (drawing, call("stylize"), first_stroke_picked, call("select_same_look")),
    "switch Live on": (drawing, call("live")),
    "Live": (drawing, set_on("scene", "preset", "dry-brush"), draw_mode, call("live"), pen_lifts),
    "Live with weights": (drawing, painted, draw_mode, call("live"), pen_lifts),
    "open a sketch": (drawing, call("stylize"), call("edit_sketch")),
    "finish a sketch": (drawing, call("stylize"), call("edit_sketch"), call("edit_sketch")),
    "revert a sculpted curve": (curve, call("stylize"), reshaped, call("revert")),
    "stylize a curve": (curve, keyed, edit_mode, call("stylize")),
    "update a curve": (curve, call("stylize"), recoloured, linked_duplicate, call("update", seed=1)),
    "update a curve's curve": (curve, call("stylize", output="CURVE"), recoloured, call("update", seed=1)),
    "change a curve's output": (curve, call("stylize", animate=True), call("stylize", output="CURVE")),
    "revert a moved curve": (curve, keyed, call("stylize"), moved, with_child, call("revert")),
    "revert a duplicate": (curve, call("stylize"), linked_duplicate, extra_layer, call("revert")),
    "stylize a path": (curve, with_child, call("stylize")),
    "revert a moved logo": (layered_logo, call("stylize"), moved, call("revert")),
    "import an SVG": (drawing, import_an_svg),
    "batch": (curve, call("batch", preset="ink")),
    "animate with a pen": (drawing, keyed, call("animate", use_pen=True)),
    "animate again": (drawing, own_pen, call("animate", use_pen=True), call("animate", duration=9, pen="Empty")),
    "animate a duplicate": (drawing, call("animate"), linked_duplicate, call("animate", overlap=1, duration=5)),
    "animate a bare curve": (curve, call("animate")),
    "animate a bevelled curve": (curve, bevelled, call("animate")),
    "update a tube": (curve, bevelled, call("animate"), recoloured, call("update")),
    # On 5.3 this can misplace the pen: once `dump` has read a bare mesh, Shrinkwrap may use its freed positions.
    "animate without groups": (drawing, call("animate", use_pen=True), without_groups, call("animate")),
    "remove a draw-on": (drawing, keyed, own_pen, call("animate", pen="Empty"), call("remove_animation")),
    "remove a tube": (curve, bevelled, call("animate", use_pen=True), call("remove_animation")),
    "sequence": (drawing, call("animate"), call("sequence", use_camera=True)),
    "move a step": (*sequenced, call("move_step", direction="DOWN", step=0)),
    "erase a piece": (*sequenced, call("erase_piece", step=1)),
    "remove a step": (*sequenced, call("remove_step", step=0)),
    "cue to markers": (*sequenced, marker, call("cue_to_markers")),
    "restyle a piece": (*sequenced, call("stylize", preset="zigzag")),
    "remove a sequence": (drawing, call("sequence", use_camera=True), call("remove_sequence")),
    "leave out a layer": (drawing, extra_layer, call("animate"), call("leave_out_layer", layer="Notes")),
    "key the strength": (drawing, call("stylize"), call("key_strength")),
    "remove a keyed strength": (drawing, call("stylize"), call("key_strength"), call("remove_strength")),
    "make 3D": (drawing, call("make_3d")),
    "remove 3D": (drawing, call("make_3d"), call("remove_3d")),
    "bake a mesh": (drawing, call("make_3d"), call("bake_mesh")),
    "flip": (drawing, call("animate"), edit_mode, call("flip_direction")),
    "boil": (drawing, call("boil", loop=2), linked_duplicate, call("boil", seed=3)),
    "remove a boil": (drawing, call("boil"), call("remove_boil")),
    "bake": (drawing, keyed, call("animate"), call("bake", start=3, end=3, stylize=True)),
    "bake a rig": (*rig, keyed_key_point, call("bake", start=1, end=2)),
    "drive": (drawing, vehicle, call("drive", start=1, end=3)),
    "add a rig": (call("add_calligraphy"),),
    "adopt empties": rig,
    "place a first key-point": (click,),
    "place another": (*rig, click),
    "fit a rig": (curve, call("fit_gaussians")),
    "make text a rig": (*text, call("fit_gaussians")),
    "insert a key-point": (*rig, on_key_point, call("edit_key_points", action="INSERT")),
    "drag a tip": (*rig, set_on("object", "tied", True), on_key_point, drag_a_tip),
    "delete a key-point": (*rig, on_key_point, call("edit_key_points", action="DELETE")),
    "variations": (*rig, call("variations", count=2)),
    "write": (text_object, call("write_text", animate=True)),
    "retype in an outline font": (outline_text, set_on("object", "text", "LL")),
    "load a font": (*text, call("load_font", filepath="print")),
    "restore a font's shapes": (outline_text, call("restore_font_shapes")),
    "add a rule": (drawing, call("edit_rules")),
    "remove a rule": (call("edit_rules"), call("edit_rules", remove=0)),
    "remove unused": (drawing, call("stylize"), call("revert"), call("remove_unused")),
    "edit examples": (set_on("scene", "preset", "zigzag"), call("edit_style")),
    "learn a style": (drawing, call("learn_style", name="Faults")),
    "combine styles": (call("combine_styles", name="Faults", straight="zigzag", curved="waves", wiggly=""),),
    "save a preset": saved,
    "rename a preset": (*saved, call("rename_preset", name="Renamed")),
    "delete a preset": (*saved, call("delete_preset")),
    "import a preset": (import_a_preset,),
    "set the scene's preset": (set_on("scene", "preset", "curls"),),
    "set a draw-on's duration": (drawing, call("animate"), set_on("scene", "duration", 7)),
    "set a draw-on's pen": (drawing, call("animate"), set_on("object", "use_pen", True)),
    "set a rig's preset": (*rig, painted, set_on("object", "preset", "dry-brush")),
    "set a reshaped rig's width": (*rig, reshaped, set_on("object", "width", 2)),
    "retype": (*text, linked_duplicate, edit_mode, set_on("object", "text", "l")),
    "set the lettering": (*text, set_on("object", "height", 2)),
    "set the font": (*text, set_on("object", "font", "print")),
}
"""Steps that make a scene, and last the one that is made to fail."""


@pytest.mark.parametrize("name", CASES)
def test_a_failed_write_changes_nothing(bpy, faults, keep_presets, caplog, monkeypatch, name):
    from dumps import differences, dump

    *setup, action = CASES[name]
    for step in setup:
        step(bpy)
    bpy.context.view_layer.update()  # so that the handlers have caught up
    # These handlers try a rig's poses and retime a sequence after every job, and their failures are not the job's.
    monkeypatch.setattr(import_module(f"{MODULE}.operators.sequence_upkeep"), "_keep_up", lambda _scene: None)
    monkeypatch.setattr(import_module(f"{MODULE}.operators.moving_rigs").moving_rigs, "advance", lambda: None)
    before = dump()
    restore_presets = keep_presets()
    for write in faults.choose_writes():
        faults.failing = write
        faults.writes = 0
        try:
            action(bpy)
        except Exception as error:
            assert FAULT in str(error)
        else:
            break
        failing, faults.failing = faults.failing, 0
        restore_presets()
        assert not differences(before, dump()), f"after write {failing}"
    assert not faults.has_failed, "the fault was swallowed"
    assert faults.failing > faults.first_commit > 0 and not caplog.records
    faults.failing = 0
    assert differences(before, dump())


def test_every_operator_is_made_to_fail(ops):
    tried = {getattr(steps[-1], "operator", None) for steps in CASES.values()}
    that_write_nothing = {"export_preset", "export_svg", "export_mesh", "open_group", "compare_looks"}
    assert set(dir(ops)) - tried == that_write_nothing
