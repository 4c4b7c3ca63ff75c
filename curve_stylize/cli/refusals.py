"""Which `--set` settings a run can't honour. It is refused before any work, rather than give a plainer result."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..settings.groups import DrawOn
from ..settings.refusal import refuse_settings
from .work import Output

_ONLY_IN_BLENDER = ("bristles", "stamp", "tip")


def check_settings(
    settings: Mapping[str, Any], outputs: Sequence[Output], *, is_animated: bool, has_scene: bool
) -> None:
    """A setting passes if any one of the outputs honours it. `has_scene` says whether any input is a .blend."""
    if not is_animated:
        timing = DrawOn.declared().keys() - {"animate"}
        refuse_settings(settings, timing, "nothing draws itself. Add --animate")
    if any(output.needs_blender for output in outputs):
        return
    switched_on = {name: value for name, value in settings.items() if value}
    refuse_settings(switched_on, _ONLY_IN_BLENDER, "an SVG can't show that. Write a .blend, or add --render")
    if not has_scene:
        refuse_settings(settings, ["plane"], "an SVG is flat, and has no mesh or camera")
        refuse_settings(settings, ["start_frame"], "this SVG starts at once, as it comes from no scene. Write a .blend")
