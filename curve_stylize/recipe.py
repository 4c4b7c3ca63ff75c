"""A look: every setting of every stage, and a style."""

from dataclasses import dataclass

from .errors import StylizeError
from .settings.groups import DrawOn, Hand, Ink, Pattern, Shading, WholeDrawing
from .style.examples import Style


@dataclass(frozen=True, kw_only=True)
class Recipe(DrawOn, Ink, Shading, Hand, Pattern, WholeDrawing):
    """What `apply` does, and how the result draws itself. Without a hand or a style, only time and width change."""

    style: Style | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.style, Style | None):
            raise StylizeError(f"style must be a Style, such as preset('curls').style, not {self.style!r}")
