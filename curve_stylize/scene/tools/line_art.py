"""Line Art in a batch. It is baked into a stand-in and stylized there, and the artist's object is kept, hidden."""

from collections.abc import Sequence

from bpy.types import Object

from ...errors import StylizeError
from ..compat import Blender, blend, context
from ..data.objects import grease_pencil_of, why_unwritable
from ..data.stand_ins import sources_of
from ..targets.request import Request, StrokeInfo
from ..transaction import Steps, Transaction
from . import baking

_TIMELESS = {"ARRAY", "BEVEL", "BOOLEAN", "EDGE_SPLIT", "LINEART", "MIRROR", "SOLIDIFY", "SUBSURF", "TRIANGULATE"}
"""Common modifiers that give the same on every frame. With any other, each frame is looked at."""


def live_modifiers(obj: Object) -> list[Blender]:
    """Those that make lines in a render. One that Blender has baked has left ordinary drawings."""
    found: list[Blender] = [item for item in obj.modifiers if item.type == "LINEART" and item.show_render]
    return [item for item in found if not item.is_baked]


def is_bake(obj: Object) -> bool:
    return any(map(live_modifiers, sources_of(obj)))


def is_wanted(obj: Object, request: Request) -> bool:
    """Whether the rules give any of its lines a look."""
    return any(
        request.choose(StrokeInfo(obj, item.target_layer, getattr(item.target_material, "name", ""), None))
        for item in live_modifiers(obj)
    )


def why_not_baked(obj: Object) -> str | None:
    """The lines of a bake suit one camera, and one place in the world."""
    scene = context().scene
    if why_unwritable(obj):
        return "it is linked from another file"
    if obj.mode != "OBJECT":
        return "it is not in Object Mode"
    if scene.objects.get(obj.name) != obj:
        return "it is shown only through an instance"
    if len({other.camera for other in obj.users_scene} - {None}) > 1:
        return "it is in scenes with different cameras"
    if scene.camera is None and not any(item.use_custom_camera for item in live_modifiers(obj)):
        return "the scene has no camera"
    return None


def bake(obj: Object, request: Request, transaction: Transaction, frames: range | None) -> Steps:
    """On those `frames`, or on all of the scene's. One that can't be baked is named, and the job goes on."""
    frames = frames or _frames_to_bake()
    try:
        drawings = yield from baking.plan_drawings(obj, frames, as_rendered=True)
    except StylizeError as error:
        transaction.skip("Line Art object", str(error), name=obj.name)
        return
    yield from baking.plan_stand_in(obj, drawings, transaction, request)
    transaction.note(
        f"The Line Art of {obj.name} is baked. After changing the scene, delete {obj.name} Baked and run this again"
    )


def _frames_to_bake() -> range:
    """With the current one, which a still picture shows."""
    scene = context().scene
    first = min(scene.frame_start, scene.frame_current)
    last = first if _is_still() else max(scene.frame_end, scene.frame_current)
    return range(first, last + 1)


def _is_still() -> bool:
    """Whether every frame is sure to be the same."""
    data = blend()
    scene = context().scene
    if len(data.actions) or len(data.cache_files) or scene.rigidbody_world:
        return False
    if any(marker.camera for marker in scene.timeline_markers):
        return False
    drivable: Sequence[Blender] = [scene, *data.objects, *data.shape_keys, *(obj.data for obj in data.objects)]
    if any(getattr(block, "animation_data", None) for block in drivable):
        return False
    return not any(map(_may_change, data.objects))


def _may_change(obj: Object) -> bool:
    layers = grease_pencil_of(obj).layers if obj.type == "GREASEPENCIL" else ()
    first = context().scene.frame_start
    has_later_keys = any(key.frame_number > first for layer in layers for key in layer.frames)
    return has_later_keys or len(obj.constraints) > 0 or any(item.type not in _TIMELESS for item in obj.modifiers)
