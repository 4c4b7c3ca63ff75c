"""A bake looks like its source, frame by frame."""

from importlib import import_module

import numpy as np
import pytest
from PIL import Image
from scenes import LINES, add_drawing, draw, first, get, length, select, shown, strokes


def module(extension, name):
    return import_module(f"{extension.__name__}.curve_stylize.scene.{name}")


def key(owner, name, values):
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def dress(bpy, obj):
    """Give a drawing all the settings that change how it renders."""
    lines = obj.data.layers[0]
    lines.radius_offset = 0.03
    lines.tint_color = 1, 0, 0
    key(lines, "tint_factor", {1: 0.3, 4: 0.6})
    key(lines, "opacity", {1: 0.4, 4: 1.0})
    group = obj.data.layer_groups.new("Group")
    shade, held = (obj.data.layers.new(name, layer_group=group) for name in ("Shade", "Held"))
    draw(shade.frames.new(1).drawing, [LINES[0]], radius=0.3)
    draw(held.frames.new(1).drawing, [LINES[2]], radius=0.05)
    obj.data.layers.active = shade
    bpy.ops.grease_pencil.layer_mask_add(name=lines.name)
    shade.use_masks = True
    hand = bpy.data.objects.new("Hand", None)
    bpy.context.scene.collection.objects.link(hand)
    held.parent = hand
    held.translation = 0.1, 0, 0.2
    key(hand, "location", {1: (0, 0, 0), 4: (0, 0, 0.5)})
    key(held, "hide", {1: False, 2: True, 4: False})
    key(obj, "location", {1: (0, 0, 0), 4: (0.2, 0, 0)})
    key(obj, "hide_render", {1: False, 3: True, 4: False})
    key(obj, "hide_viewport", {2: True, 4: False, 1: False})
    obj.shader_effects.new("Shadow", "FX_SHADOW").offset = 3, 3
    obj.data.stroke_depth_order = "3D"


def renders(bpy, path):
    pictures = []
    for frame in (1, 2, 3, 4):
        bpy.context.scene.frame_set(frame)
        bpy.context.scene.render.filepath = str(path)
        bpy.ops.render.render(write_still=True)
        pictures.append(np.array(Image.open(path).convert("RGB"), int))
    bpy.context.scene.frame_set(1)
    return np.array(pictures)


def test_a_bake_renders_as_its_source_did(bpy, ops, extension, tmp_path):
    obj = add_drawing(bpy)
    dress(bpy, obj)
    ops.boil(every=1)
    module(extension, "tools.blend_files").frame_drawing(64)
    before = renders(bpy, tmp_path / "a.png")
    ops.bake(start=1, end=4)
    baked = bpy.context.object
    assert baked != obj and not baked.modifiers and baked.data.layers["Shade"].parent_group.name == "Group"
    assert np.abs(renders(bpy, tmp_path / "a.png") - before).max() <= 1
    assert before[2].min() > 250 > before[3].min() and np.abs(before[0] - before[1]).max() > 50


def test_the_source_keeps_its_keys_and_comes_through_a_second_bake(bpy, ops):
    obj = add_drawing(bpy)
    key(obj, "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    ops.animate(duration=8)
    expected = length(strokes(shown(bpy, obj, 5)))
    ops.bake()
    obj.hide_set(False)
    select(bpy, obj)
    ops.bake(step=2)
    baked = bpy.context.object
    assert length(strokes(shown(bpy, obj, 5))) == length(strokes(shown(bpy, baked, 5))) == expected
    assert baked.location.x == pytest.approx(0.5) and not baked.hide_render


@pytest.mark.parametrize("stylize", [False, True])
def test_a_keyed_rig_bakes_with_its_effects(bpy, ops, stylize):
    ops.add_calligraphy()
    rig = bpy.context.object
    rig.shader_effects.new("Glow", "FX_GLOW")
    ops.animate(duration=2)
    key(bpy.data.objects["Key-Point.006"], "location", {5: (2, 0, 5), 1: (2, 0, 1)})
    bpy.context.view_layer.update()
    before = get(first(rig), "position")
    ops.bake(start=1, end=5, stylize=stylize)
    baked = bpy.context.object
    assert not strokes(shown(bpy, baked, 1)) and len(baked.shader_effects) == 1
    assert strokes(shown(bpy, baked, 5))[0][-1, 2] == pytest.approx(5)
    assert ("cs_id" in baked.data.layers[0].frames[-1].drawing.attributes) == stylize
    assert np.array_equal(get(first(rig), "position"), before)


def test_a_bake_that_is_stopped_after_an_undo_returns_to_its_frame(bpy, extension):
    add_drawing(bpy)
    bpy.context.scene.frame_set(7)
    bpy.ops.ed.undo_push()
    bpy.ops.object.empty_add()
    bpy.ops.ed.undo_push()
    steps = module(extension, "tools.baking").plan_drawings(bpy.data.objects["Art"], range(1, 5))
    next(steps), next(steps)
    bpy.ops.ed.undo()
    steps.close()
    assert bpy.context.scene.frame_current == 7
