"""Which objects a render shows, on any frame: in the scene itself, or through instances."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from bpy.types import Collection, MultiresModifier, Object, Scene, SubsurfModifier

from ..compat import blend, context, present
from ..data.keyframes import find_curve, find_driver
from ..data.render_switches import included_objects, list_rendered_layers, may_render
from ..journal import assign, on_rollback, trial
from .omissions import artists_node_groups


@dataclass
class Stage:
    """The objects that render."""

    instancers: dict[Object, list[Object]] = field(default_factory=dict)
    """For each of them, the objects that show an instance of it"""

    def __contains__(self, obj: object) -> bool:
        return obj in self.instancers

    def __iter__(self) -> Iterator[Object]:
        return iter(self.instancers)

    @classmethod
    def of(cls, scene: Scene) -> "Stage":
        """In any view layer that is rendered, with the scene's background sets."""
        stage = cls()
        layers = list_rendered_layers(scene)
        background = scene.background_set
        while background:
            layers.append(background.view_layers[0])
            background = background.background_set
        for layer in layers:
            stage.add(filter(may_render, included_objects(layer.layer_collection)))
        if scene == context().scene:
            stage._add_scattered()
        return stage

    def add(self, objects: Iterable[Object], instancer: Object | None = None) -> None:
        """With all that they instance."""
        for obj in objects:
            is_new = obj not in self.instancers
            self.instancers.setdefault(obj, []).extend([instancer] if instancer else [])
            if is_new and (collection := instanced_collection(obj)):
                self.add(rendered_objects(collection), obj)

    def _add_scattered(self) -> None:
        """Drawings that particles or Geometry Nodes place, whose own objects are often hidden."""
        unseen = {obj for obj in blend().objects if obj.type == "GREASEPENCIL" and obj not in self}
        if not (unseen and any(len(obj.particle_systems) or artists_node_groups(obj) for obj in self)):
            return
        for instance in context().evaluated_depsgraph_get().object_instances:
            if instance.is_instance and (obj := present(instance.object).original) in unseen:
                instancer = present(present(instance.parent).original)
                if instancer in self and not instanced_collection(instancer):
                    unseen.remove(obj)
                    self.add([obj], instancer)

    def showing(self, obj: Object) -> list[Object]:
        """The object, its instancers, and theirs."""
        found = {obj: None}
        pending = [obj]
        while pending:
            new = [other for other in self.instancers.get(pending.pop(), ()) if other not in found]
            found |= dict.fromkeys(new)
            pending += new
        return list(found)


def instanced_collection(obj: Object) -> Collection | None:
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


def rendered_objects(collection: Collection) -> Iterator[Object]:
    """Those that an instance of it shows."""
    if not collection.hide_render:
        yield from filter(may_render, collection.objects)
        for child in collection.children:
            yield from rendered_objects(child)


def with_instanced(objects: Iterable[Object], stage: Stage) -> list[Object]:
    """The objects, and all that they instance, whether it renders or not."""
    scattered: dict[Object, list[Object]] = {}
    for obj, instancers in stage.instancers.items():
        for instancer in instancers:
            scattered.setdefault(instancer, []).append(obj)
    found = list(dict.fromkeys(objects))
    seen = set(found)
    for obj in found:
        collection = instanced_collection(obj)
        shown = collection.all_objects if collection else scattered.get(obj, ())
        found += [other for other in shown if other not in seen]
        seen.update(shown)
    return found


def keep_in_viewport(obj: Object) -> None:
    """For a trial. Out of the viewport it may still render, but Blender doesn't evaluate it."""
    for curve in filter(None, (find_curve(obj, "hide_viewport"), find_driver(obj, "hide_viewport"))):
        assign(curve, mute=True)
    if obj.hide_viewport:
        assign(obj, hide_viewport=False)


def bring_into_view(objects: Iterable[Object]) -> None:
    """For a trial: have Blender evaluate them, in whichever collections they are."""
    root = present(context().scene.collection)
    in_root = set(root.objects)
    for obj in objects:
        keep_in_viewport(obj)
        if obj not in in_root and root.is_editable and not context().scene.override_library:
            root.objects.link(obj)
            on_rollback(partial(root.objects.unlink, obj))


def update_places(objects: Iterable[Object]) -> None:
    """Blender works out where an object is in the world only if the viewport needs it."""
    if unseen := [obj for obj in objects if not obj.visible_get()]:
        with trial():
            bring_into_view(unseen)
            context().view_layer.update()
        context().view_layer.update()


def show_as_rendered() -> None:
    """For a trial: give the viewport what the render has on this frame, since scripts can evaluate only that."""
    for block in (*blend().collections, *blend().objects):
        if block.hide_viewport != block.hide_render:
            if isinstance(block, Object):
                keep_in_viewport(block)
            assign(block, hide_viewport=block.hide_render)
    for modifier in (modifier for obj in blend().objects for modifier in obj.modifiers):
        if modifier.show_viewport != modifier.show_render:
            assign(modifier, show_viewport=modifier.show_render)
        if isinstance(modifier, SubsurfModifier | MultiresModifier) and modifier.levels != modifier.render_levels:
            assign(modifier, levels=modifier.render_levels)
