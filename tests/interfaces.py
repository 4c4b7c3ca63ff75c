"""Each way in which a user can give a setting.

An interface is a function of a `Case` and the settings. It does the work, and returns what a row of the table in
test_settings.py measures. Lines are given and returned in the XY plane, though in Blender they stand upright.
"""

import io
from contextlib import redirect_stderr
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scenes import add_drawing, draw, first, get, sculpt, shown, strokes
from shapes import wave

import curve_stylize as cs
from curve_stylize.cli import main

RADIUS = 0.01
WORDS = "nnnn nnn\nnnnn nnn"


@dataclass(frozen=True)
class Case:
    bpy: object
    lines: list
    preset: str

    @property
    def ops(self):
        return self.bpy.ops.curve_stylize

    def clear_scene(self):
        """Far quicker than a new file."""
        self.bpy.data.batch_remove(list(self.bpy.data.objects))
        self.bpy.context.scene.frame_set(1)

    def add_drawing(self):
        self.clear_scene()
        return add_drawing(self.bpy, self.lines)


def as_strokes(lines):
    return cs.Strokes.from_polylines(lines, radii=[RADIUS] * len(lines))


def read_drawing(drawing):
    lines = strokes(drawing)
    if not lines:
        return cs.Strokes.from_polylines([])
    flat = cs.Strokes.from_polylines([line[:, [0, 2]] if np.ptp(line[:, 2]) else line[:, :2] for line in lines])
    opacity = get(drawing, "opacity") if "opacity" in drawing.attributes else np.ones(len(flat.positions))
    if "u_scale" in drawing.attributes:
        flat = flat.with_stroke_data(u_scale=get(drawing, "u_scale"))
    return flat.with_values(radius=get(drawing, "radius"), opacity=opacity)


class Film:
    """What the scene's drawing shows. `film[12]` is the strokes on frame 12."""

    def __init__(self, bpy):
        self.bpy = bpy
        (self.obj,) = [obj for obj in bpy.context.scene.objects if obj.type == "GREASEPENCIL"]

    def __getitem__(self, frame):
        return read_drawing(shown(self.bpy, self.obj, frame))


def run_command(*arguments, settings):
    """Raises what it refuses, as Python does."""
    options = [f"--set={name}={value}" for name, value in settings.items()]
    with redirect_stderr(io.StringIO()) as errors:
        code = main([*arguments, *options, "--overwrite"])
    if code == 2:
        raise cs.StylizeError(errors.getvalue())
    assert code == 0, errors.getvalue()


# A recipe's settings. Python returns strokes, and the rest a Film.


def python_apply(case, settings):
    return cs.apply(as_strokes(case.lines), cs.preset(case.preset, **settings))


def stylize_keyword(case, settings):
    case.add_drawing()
    case.ops.stylize(preset=case.preset, **settings)
    return Film(case.bpy)


def stylize_under_camera(case, settings):
    """The camera looks down at 60 degrees, where the drawing stands upright."""
    case.clear_scene()
    case.bpy.ops.object.camera_add(location=(2, -5, 8.66), rotation=(np.pi / 6, 0, 0))
    case.bpy.context.scene.camera = case.bpy.context.object
    add_drawing(case.bpy, case.lines)
    case.ops.stylize(preset=case.preset, **settings)
    return Film(case.bpy)


def update_keyword(case, settings):
    stylize_keyword(case, {})
    case.ops.update(**settings)
    return Film(case.bpy)


def batch_keyword(case, settings):
    case.add_drawing()
    case.ops.batch(preset=case.preset, **settings)
    return Film(case.bpy)


def panel_then_update(case, settings):
    stylize_keyword(case, {})
    set_properties(case.bpy.context.scene.curve_stylize, settings)
    case.ops.update(from_panel=True)
    return Film(case.bpy)


def panel_then_stylize(case, settings):
    stylize_keyword(case, {})  # which puts the preset in the panel
    case.add_drawing()
    set_properties(case.bpy.context.scene.curve_stylize, settings)
    case.ops.stylize()
    return Film(case.bpy)


def set_properties(panel, settings):
    for name, value in settings.items():
        setattr(panel, name, value)


def command_apply(case, settings):
    case.add_drawing()
    case.bpy.ops.wm.save_as_mainfile(filepath=str(Path("in.blend").resolve()))
    run_command("apply", "in.blend", "-p", case.preset, "-o", "out.blend", settings=settings)
    return open_output(case)


def open_output(case):
    case.bpy.ops.wm.open_mainfile(filepath=str(Path("out.blend").resolve()))
    return Film(case.bpy)


def animate_keyword(case, settings):
    """Animate is the switch itself, so for `animate=False` it isn't pressed."""
    stylize_keyword(case, {})
    if settings["animate"]:
        case.ops.animate(**settings)
    return Film(case.bpy)


def boil_keyword(case, settings):
    """The last line has no width, as a fill with no outline."""
    case.clear_scene()
    obj = add_drawing(case.bpy, case.lines[:-1])
    draw(first(obj), case.lines[-1:], radius=0)
    case.ops.boil(**settings)
    return Film(case.bpy)


# Lettering


def python_write(case, settings):
    return cs.write(WORDS, cs.preset(case.preset), font="print", **settings)


def write_text_keyword(case, settings):
    case.clear_scene()
    case.ops.write_text(text=WORDS, font="print", preset=case.preset, **settings)
    return Film(case.bpy)


def text_panel(case, settings):
    film = write_text_keyword(case, {})
    set_properties(film.obj.curve_stylize, settings)
    return film


def command_write(case, settings):
    run_command("write", WORDS, "--font=print", "-p", case.preset, "-o", "out.blend", settings=settings)
    return open_output(case)


# A style's own settings. These return the style.


def python_learn(case, settings):
    return cs.learn(as_strokes(case.lines), **settings)


def python_change_style(case, settings):
    """By way of a preset file, which must keep the setting."""
    style = cs.preset(case.preset).style
    if settings.keys() <= style.declared().keys():
        style = style.changed(**settings)
    else:
        style = style.changed(examples=(style.examples[0].changed(**settings), *style.examples[1:]))
    cs.save(cs.Recipe(style=style), "changed.json")
    return cs.preset("changed.json").style


def learn_style_keyword(case, settings):
    case.add_drawing()
    case.ops.learn_style(name="Table", **settings)
    case.ops.export_preset(filepath=str(Path("learned.json").resolve()))
    case.ops.delete_preset()
    return cs.preset("learned.json").style


def command_learn(case, settings):
    options = [f"--{name}" if value is True else f"--{name}={value}" for name, value in settings.items() if value]
    run_command("learn", write_svg(case.lines), "-o", "learned.json", *options, settings={})
    return cs.preset("learned.json").style


def write_svg(lines):
    points = (" ".join(f"{x:.5f},{-y:.5f}" for x, y in line) for line in lines)
    body = "".join(
        f'<polyline points="{text}" fill="none" stroke="red" stroke-width="{2 * RADIUS}"/>' for text in points
    )
    Path("in.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -5 10 10">{body}</svg>')
    return "in.svg"


# Other outputs of a recipe. These return something to compare.


def contents_of(strokes):
    columns = (strokes.positions, strokes.radius, *strokes.point_data.values(), *strokes.stroke_data.values())
    return [values.tolist() for values in columns]


def python_trajectory(case, settings):
    return contents_of(cs.trajectory(case.lines[0][::25], **settings))


def python_fit_trajectory(case, settings):
    (fit,) = cs.fit_gaussians(as_strokes(case.lines[:1]))
    return contents_of(fit.trajectory(**settings))


def python_write_word(case, settings):
    return contents_of(cs.write("le", cs.preset(case.preset), height=3.0, **settings))


def svg_apply(case, settings):
    run_command("apply", write_svg(case.lines), "-p", case.preset, "-o", "out.svg", settings=settings)
    return Path("out.svg").read_text()


def svg_write(case, settings):
    run_command("write", "i le", "-p", case.preset, "-o", "out.svg", settings={"height": 3.0} | settings)
    return Path("out.svg").read_text()


# Scope. These return each drawing's points, before and after.


def run_in_scope(operator, case, settings, **options):
    """On two layers of two keys, whose strokes are in another order on the second key. The first key is sculpted."""
    case.clear_scene()
    lines = [wave(2, 0.2), wave(3, 0.3, 1, (0, -1))]
    obj = add_drawing(case.bpy, lines)
    draw(obj.data.layers[0].frames.new(5).drawing, lines[::-1])
    other = obj.data.layers.new("Other")
    for frame in (1, 5):
        draw(other.frames.new(frame).drawing, [wave(2, 0.2, at=(0, 1))])
    case.ops.stylize(preset=case.preset, coherent=False)
    sculpt(first(obj), lambda points: points + np.outer(points[:, 0] ** 2, [0, 0, -0.05]))

    def read_keys():
        return [get(key.drawing, "position") for layer in obj.data.layers for key in layer.frames]

    before = read_keys()
    getattr(case.ops, operator)(**options, **settings)
    return before, read_keys()


stylize_scope = partial(run_in_scope, "stylize", seed=5)
update_scope = partial(run_in_scope, "update", seed=5)
batch_scope = partial(run_in_scope, "batch", seed=5)
revert_scope = partial(run_in_scope, "revert")
