"""Following an open sketch from key to key, and keeping the preview of its look up to date."""

from functools import partial

import bpy
from bpy.types import Object, Scene

from ..curve_stylize.scene.compat import context, present
from ..curve_stylize.scene.data.objects import why_unwritable
from ..curve_stylize.scene.tools import sketches
from ..curve_stylize.scene.tools.sketch_preview import SketchPreview
from ..curve_stylize.scene.transaction import Transaction
from .activity import LATER
from .base import redraw_areas
from .problems import attempt

sketch_preview = SketchPreview()


def follow_sketch(scene: Scene, obj: Object | None) -> float | None:
    """Returns the seconds after which to try again, if it must wait."""
    if sketches.is_open(obj) and obj is not None and obj.mode != "OBJECT" and not why_unwritable(obj):
        screens = [present(window.screen) for window in context().window_manager.windows]
        if any(screen.is_animation_playing or screen.is_scrubbing for screen in screens):
            sketch_preview.update(None)
            return LATER
        attempt(scene, partial(_show_originals, obj))
    if not bpy.app.background and (sketches.is_open(obj) or len(sketch_preview.segments)):
        attempt(scene, partial(sketch_preview.update, obj))
        redraw_areas(context())
    return None


def _show_originals(obj: Object) -> None:
    transaction = Transaction()
    sketches.show_originals(obj, transaction)
    transaction.commit()
