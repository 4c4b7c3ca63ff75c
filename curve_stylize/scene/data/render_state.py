"""The scene as a render evaluates it, without rendering.

Python is given the render's dependency graph only inside a render engine. So we render with one that draws nothing.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

import bpy
from bpy.types import Depsgraph, RenderEngine, Scene, ViewLayer

from ...errors import StylizeError
from ..compat import Blender, blend, context

_Found = TypeVar("_Found")
_ENGINE = "CURVE_STYLIZE_READER"

Seek = Callable[[int], None]
"""Takes the render's dependency graph to a frame, and leaves the scene on its own."""


def find_shown_view_layers(scene: Scene) -> list[ViewLayer]:
    """Those that reach the picture: the ones that the compositor reads, or else the first that renders."""
    rendered = [layer for layer in scene.view_layers if layer.use]
    if scene.render.use_single_layer or not rendered:
        return [context().view_layer]
    nodes = _compositor_nodes(scene)
    read = {node.layer for node in nodes if node.type == "R_LAYERS" and any(out.is_linked for out in node.outputs)}
    return [layer for layer in rendered if layer.name in read] or rendered[:1]


def _compositor_nodes(scene: Blender) -> list[Blender]:
    is_group = hasattr(scene, "compositing_node_group")  # as it is from Blender 5
    tree = scene.compositing_node_group if is_group else scene.use_nodes and scene.node_tree
    return list(tree.nodes) if tree and scene.render.use_compositing else []


def read_as_rendered(view_layers: list[ViewLayer], read: Callable[[Depsgraph, Seek], _Found]) -> list[_Found]:
    """Return what `read` finds in each view layer. It must change nothing, and copy what it keeps of evaluated data."""
    found: list[_Found] = []
    errors: list[Exception] = []

    class Reader(RenderEngine):
        bl_idname = _ENGINE
        bl_label = "Curve Stylize"

        def render(self, depsgraph: Depsgraph) -> None:  # type: ignore[override]  # the stubs have a property
            try:
                found.append(read(depsgraph, lambda frame: self.frame_set(frame, 0.0)))
            except Exception as error:  # Blender would only print it
                errors.append(error)

    with ExitStack() as undo:
        bpy.utils.register_class(Reader)
        undo.callback(bpy.utils.unregister_class, Reader)
        _prepare_scene(context().scene, view_layers, undo)
        try:
            bpy.ops.render.render()
        except RuntimeError as error:
            raise StylizeError(f"Blender can't evaluate it for a render. {error}") from error
    if errors:
        raise errors[0]
    return found


def _prepare_scene(scene: Scene, view_layers: list[ViewLayer], undo: ExitStack) -> None:
    """Turn off all that would draw or write a file."""

    def change(owner: Blender, **values: Any) -> None:
        for name, value in values.items():
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)

    switches = ("compositing", "sequencer", "multiview", "freestyle", "border", "render_cache", "single_layer", "stamp")
    names = [f"use_{switch}" for switch in switches if hasattr(scene.render, f"use_{switch}")]
    change(scene.render, engine=_ENGINE, **dict.fromkeys(names, False))
    for layer in scene.view_layers:
        # Blender draws Grease Pencil itself after any engine, which would need a graphics library.
        change(layer, use=layer in view_layers, use_grease_pencil=False)
    if scene.camera is None:
        lens = blend().cameras.new(".scratch")
        undo.callback(blend().cameras.remove, lens)
        camera = blend().objects.new(".scratch", lens)
        undo.callback(blend().objects.remove, camera)
        change(scene, camera=camera)
