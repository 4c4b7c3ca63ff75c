"""An SVG made from a .blend shows what the render shows."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scenes import draw, put, select
from test_command import run_in

LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
LINK = "{http://www.w3.org/1999/xlink}href"
ACROSS = np.linspace((-1.5, 0), (1.5, 0), 4)
UP = np.linspace((0, -1), (0, 1), 3)
PIXELS = 100  # to a scene unit, on a page of four units whose middle is the origin


@pytest.fixture(autouse=True)
def camera(bpy):
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=(0, -10, 0), rotation=(np.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = 4
    scene.render.resolution_x = scene.render.resolution_y = 4 * PIXELS
    return scene.camera


@pytest.fixture
def art(bpy):
    def art(name="Art", **layers):
        """Each layer is one line with its radius, and has a material of its own."""
        bpy.ops.object.grease_pencil_add(type="EMPTY", use_in_front=False)
        obj = bpy.context.object
        obj.name = name
        obj.data.layers.remove(obj.data.layers[0])
        obj.data.materials.clear()
        for slot, (label, (line, radius)) in enumerate((layers or {"Lines": (ACROSS, 0.05)}).items()):
            material = bpy.data.materials.new(label)
            bpy.data.materials.create_gpencil_data(material)
            obj.data.materials.append(material)
            drawing = obj.data.layers.new(label).frames.new(1).drawing
            draw(drawing, [line], radius)
            put(drawing, "material_index", "INT", "CURVE", [slot])
        return obj

    return art


def export(plot=False, animate=False):
    """Return the SVG's root, and the notes."""
    from curve_stylize.formats.svg.writing import write_svg_text
    from curve_stylize.scene.tools.svg_export import export_page
    from curve_stylize.settings.groups import DrawOn

    page = export_page(plot, DrawOn() if animate else None, {})
    return ElementTree.fromstring(write_svg_text(page.document, page.document.strokes, plot, page.timings)), page.notes


def labels(root):
    return [layer.get(LABEL) for layer in root.findall("{*}g")]


def layer_of(root, name):
    return next(layer for layer in root if layer.get(LABEL) == name)


def spans(name):
    """The least and greatest x of each of a layer's plotted lines, in scene units."""
    from curve_stylize.formats.svg.document import SHAPE
    from curve_stylize.scene.tools.svg_export import export_page

    document = export_page(True, None, {}).document
    lines = zip(document.strokes.polylines(), document.strokes.stroke_data[SHAPE], strict=True)
    xs = [line[:, 0] / PIXELS - 2 for line, shape in lines if document.shapes[shape].names[0] == name]
    return sorted((round(x.min(), 2), round(x.max(), 2)) for x in xs)


def linked(root, link):
    return root.find(f".//*[@id='{re.search(r'#([^)]+)', link)[1]}']")


def add_mask(bpy, obj, layer, name, invert=False):
    select(bpy, obj)
    obj.data.layers.active = layer = obj.data.layers[layer]
    layer.use_masks = True
    bpy.ops.grease_pencil.layer_mask_add(name=name)
    layer.mask_layers[name].invert = invert


def move_to_collection(bpy, obj):
    collection = bpy.data.collections.new(obj.name)
    obj.users_collection[0].objects.unlink(obj)
    collection.objects.link(obj)
    return collection


def test_render_switches_decide_and_the_scene_is_left_as_it_was(bpy, art):
    scene = bpy.context.scene
    art("Unrendered").hide_render = True
    roughs = move_to_collection(bpy, art("Rough"))
    scene.collection.children.link(roughs)
    roughs.hide_render = True
    obj = art(Lines=(ACROSS, 0.05), Hidden=(UP, 0.05), Elsewhere=(UP, 0.05))
    obj.data.layers["Hidden"].hide = True
    obj.data.layers["Elsewhere"].viewlayer_render = scene.view_layers.new("Other").name
    for shift, in_render in ((0.25, True), (1, False)):
        offset = obj.modifiers.new("Offset", "GREASE_PENCIL_OFFSET")
        offset.location.x = shift
        offset.show_render, offset.show_viewport = in_render, not in_render
    obj.hide_viewport = True
    engine = scene.render.engine

    root, notes = export()
    assert labels(root) == ["Art: Lines"]
    assert spans("Art: Lines") == [(-1.25, 1.75)]
    assert any("view layers" in note and "Other" in note for note in notes)
    assert scene.render.engine == engine
    assert all(layer.use and layer.use_grease_pencil for layer in scene.view_layers)


def test_each_instance_is_drawn_where_it_stands(bpy, art):
    props = move_to_collection(bpy, art(Lines=(UP, 0.05)))
    for x in (-1, 0.5):
        bpy.ops.object.collection_instance_add(collection=props.name, location=(x, 0, 0))
    assert spans("Art: Lines") == [(-1, -1), (0.5, 0.5)]


@pytest.mark.parametrize(("invert", "left"), [(False, [(-0.5, 0.5)]), (True, [(-1.5, -0.5), (0.5, 1.5)])])
def test_a_mask_cuts_a_plot_and_masks_an_svg(bpy, art, invert, left):
    obj = art(Mask=(UP, 0.5), Lines=(ACROSS, 0.05))
    obj.data.layers["Mask"].opacity = 0
    add_mask(bpy, obj, "Lines", "Mask", invert)
    assert spans("Art: Lines") == left
    assert export(plot=True, animate=True)[0].find(".//{*}mask") is None

    root, _ = export(animate=True)
    assert labels(root) == ["Art: Lines"]
    mask = linked(root, layer_of(root, "Art: Lines").get("mask"))
    assert (mask.find("{*}rect") is not None) == invert
    use = mask.find("{*}use")
    assert linked(root, use.get(LINK)).find(".//{*}animate") is not None
    assert linked(root, use.get("filter"))[0].get("values").split()[4] == ("0" if invert else "1")


def test_the_page_is_the_cameras_frame_and_a_plot_stays_on_it(art):
    art().location.x = 1
    assert spans("Art: Lines") == [(-0.5, 2)]
    assert export()[0].get("viewBox") == "0 0 400 400"


def test_a_hidden_mask_does_nothing_and_an_empty_one_hides_all(bpy, art):
    obj = art(Other=(UP, 0.05), Lines=(ACROSS, 0.05))
    empty = obj.data.layers.new("Mask")
    empty.frames.new(1)
    add_mask(bpy, obj, "Lines", "Mask")
    assert spans("Art: Lines") == []
    empty.hide = True
    assert spans("Art: Lines") == [(-1.5, 1.5)]


def test_a_holdout_erases_only_what_is_under_it_in_its_own_object(art):
    art("Behind").location.y = 1
    obj = art(Under=(ACROSS, 0.05), Eraser=(UP, 0.25), Over=(ACROSS, 0.05))
    obj.data.materials[1].grease_pencil.use_stroke_holdout = True
    assert spans("Art: Under") == [(-1.5, -0.25), (0.25, 1.5)]
    assert spans("Art: Over") == spans("Behind: Lines") == [(-1.5, 1.5)]
    root, _ = export()
    assert labels(root) == ["Behind: Lines", "Art: Under", "Art: Over"]
    assert [layer.find("*[@mask]") is not None for layer in root.findall("{*}g")] == [False, True, False]


def test_a_layer_keeps_its_opacity_blend_mode_and_tint(art):
    layer = art().data.layers[0]
    layer.opacity, layer.blend_mode, layer.tint_color, layer.tint_factor = 0.5, "MULTIPLY", (1, 0, 0), 1
    group = layer_of(export()[0], "Art: Lines")
    assert (group.get("opacity"), group.get("style")) == ("0.5", "mix-blend-mode:multiply")
    assert "#ff0000" in ElementTree.tostring(group, encoding="unicode")


def test_vertex_colours_change_along_a_line(art):
    drawing = art().data.layers[0].frames[0].drawing
    put(drawing, "vertex_color", "FLOAT_COLOR", "POINT", [(1, 0, 0, 1)] * 2 + [(0, 0, 1, 1)] * 2)
    colours = re.findall(r"#(\w\w)00(\w\w)", ElementTree.tostring(export(animate=True)[0], encoding="unicode"))
    reds = [int(red, 16) for red, _ in colours]
    assert len(set(reds)) > 10
    assert reds == sorted(reds, reverse=True)
    assert spans("Art: Lines") == [(-1.5, 1.5)]


def test_a_dotted_material_gives_dots(art):
    style = art().data.materials[0].grease_pencil
    style.mode = "DOTS"
    if hasattr(style, "placement_mode"):
        style.placement_mode = "COUNT"
    assert spans("Art: Lines") == [(x, x) for x in ACROSS[:, 0]]


def test_objects_go_by_the_depth_of_their_planes(art, camera):
    camera.location, camera.rotation_euler.z = (6, -8, 0), 0.64
    ring = np.array([(0, 0), (0.3, 0), (0.3, 0.3), (0, 0.3)])
    art("Front", Lines=(ring - (1, 0), 0.05)).location.y = -0.01
    art("Back", Lines=(ring - (-1, 0), 0.05))
    forced = art("Forced")
    forced.location.y, forced.show_in_front = 1, True
    art("Behind the camera").location = (12, -16, 0)
    assert labels(export()[0]) == ["Back: Lines", "Front: Lines", "Forced: Lines"]


def test_3d_order_goes_across_layers(art):
    obj = art(Near=(np.array([(-1, -1, 0), (1, -1, 0)]), 0.05), Far=(UP, 0.05))
    obj.data.stroke_depth_order = "3D"
    assert labels(export()[0]) == ["Art: Far", "Art: Near"]


def test_the_command_names_what_is_lost_and_needs_no_camera(bpy, art, camera, tmp_path):
    bpy.data.objects.remove(camera)
    obj = art()
    obj.shader_effects.new("Glow", "FX_GLOW")
    obj.data.materials[0].grease_pencil.stroke_style = "TEXTURE"
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    run_in(tmp_path, "apply", "a.blend", "-p", "ink", "-o", "a.svg", "--report", "report.json")
    report = (tmp_path / "report.json").read_text()
    assert all(re.search(note, report) for note in ("visual effects: Art", "textures.*: Art", "hide lines: Cube"))
    assert labels(ElementTree.parse(tmp_path / "a.svg").getroot()) == ["Art: Lines"]
