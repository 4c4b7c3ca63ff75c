"""What the extension's handlers add to work that has nothing to do with it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from . import best, report
from .blender import MODULE, new_curve_objects, start_blender
from .pages import design, page

_EVENTS = ("depsgraph_update_pre", "depsgraph_update_post", "frame_change_pre", "frame_change_post")


@contextmanager
def _without_handlers(bpy) -> Iterator[None]:
    kept = {event: list(getattr(bpy.app.handlers, event)) for event in _EVENTS}
    for event, own in kept.items():
        getattr(bpy.app.handlers, event)[:] = [each for each in own if not each.__module__.startswith(MODULE)]
    yield
    for event, own in kept.items():
        getattr(bpy.app.handlers, event)[:] = own


def make_edits(data: Path) -> dict[str, Callable[[], None]]:
    """Make a scene of 1,000 curves, their 1,000 results and a keyed cube. Return things to do in it, by name."""
    bpy = start_blender()
    new_curve_objects(page(design(data), 10))
    bpy.ops.curve_stylize.batch(preset="ink", target="SCENE")
    bpy.ops.mesh.primitive_cube_add()
    cube, frames = bpy.context.object, count(2)
    cube.keyframe_insert("scale", frame=1)

    def move() -> None:
        cube.location.x += 0.01
        bpy.context.view_layer.update()

    def set_key() -> None:
        cube.keyframe_insert("scale", frame=next(frames))
        bpy.context.view_layer.update()

    def add_object() -> None:
        bpy.context.scene.collection.objects.link(bpy.data.objects.new("Empty", None))
        bpy.context.view_layer.update()

    return {
        "moving a cube": move,
        "a change of frame": lambda: bpy.context.scene.frame_set(next(frames)),
        "setting a key": set_key,
        "adding an object": add_object,
    }


def handlers(data: Path) -> None:
    for name, edit in make_edits(data).items():
        watched = best(edit, 15)
        with _without_handlers(start_blender()):
            alone = best(edit, 15)
        what = f"2,000 objects: what we add to Blender's {1e3 * alone:.1f} ms for {name}"
        report(what, 1e3 * max(watched - alone, 0), "ms", at_most=max(1, round(1e3 * alone)))
