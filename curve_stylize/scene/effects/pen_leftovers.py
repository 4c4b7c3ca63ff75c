"""What is left of a pen when the artist deletes its drawing: the helper, and the pen itself if we supplied it.

They are only unlinked from the scene, and Blender drops them when the file is saved. A handler's writes are in no undo
step, so if they were removed, an undo would bring the drawing back with constraints that point nowhere.
"""

from bpy.types import Scene

from ..compat import blend
from ..data.objects import kind_of, link_beside, unlink_everywhere
from ..data.relations import collections_of
from ..schema import PEN, PEN_PATH
from .pens import list_helpers


def keep_with_drawings(scene: Scene) -> None:
    """Unlink those whose drawings have been deleted, and link again those whose drawings have come back."""
    in_scene = set(scene.objects)
    for obj in [obj for obj in blend().objects if kind_of(obj) in (PEN, PEN_PATH) and obj.is_editable]:
        helpers = [obj] if kind_of(obj) == PEN_PATH else list_helpers(obj)
        if not helpers:  # a sequence's pen, which follows no drawing itself
            continue
        drawings = [helper.parent for helper in helpers if helper.parent and collections_of(helper.parent)]
        if obj in in_scene and not drawings:
            unlink_everywhere(obj)
        elif drawings and drawings[0] in in_scene and not collections_of(obj):
            link_beside(obj, drawings[0])
