"""Redraw strokes in a learned style or as calligraphy, with width that follows the pen's speed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .animation.coherence import apply_frames
    from .api import fit_gaussians, learn, propose, trajectory, write
    from .drawing.nibs import centre_lines
    from .errors import StylizeError
    from .library import preset, save, with_parts
    from .pipeline import apply
    from .recipe import Recipe
    from .strokes import Strokes
    from .style.examples import Style
    from .style.learning.editing import combined
    from .tracing.trace import trace

__version__ = "0.2.0"
__all__ = [
    "Recipe",
    "Strokes",
    "Style",
    "StylizeError",
    "apply",
    "apply_frames",
    "centre_lines",
    "combined",
    "fit_gaussians",
    "learn",
    "preset",
    "propose",
    "save",
    "trace",
    "trajectory",
    "with_parts",
    "write",
]

_MODULES = {
    ".animation.coherence": ("apply_frames",),
    ".api": ("fit_gaussians", "learn", "propose", "trajectory", "write"),
    ".drawing.nibs": ("centre_lines",),
    ".errors": ("StylizeError",),
    ".library": ("preset", "save", "with_parts"),
    ".pipeline": ("apply",),
    ".recipe": ("Recipe",),
    ".strokes": ("Strokes",),
    ".style.examples": ("Style",),
    ".style.learning.editing": ("combined",),
    ".tracing.trace": ("trace",),
}


def __getattr__(name: str) -> Any:
    """Each name is imported when it is first used, so that the command loads only what its job needs."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
