"""Taking in what is appended or pasted. That is done inside Blender's own operator, and so is in its undo step."""

from functools import partial

from bpy.app.handlers import persistent

from ..curve_stylize.scene.compat import Blender, context
from ..curve_stylize.scene.tools.appending import take_in
from .problems import attempt

_NEW_AND_LOCAL = ("MAKE_LOCAL", "COPY_LOCAL")


@persistent
def after_import(imported: Blender, *_: object) -> None:
    appended = [item.id for item in imported.import_items if item.id and item.append_action in _NEW_AND_LOCAL]
    if appended:
        attempt(context().scene, partial(take_in, appended))
