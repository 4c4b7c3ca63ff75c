"""A look: every setting of every stage, and a style."""

from dataclasses import dataclass

from .errors import StylizeError
from .settings.groups import DrawOn, Hand, Ink, Pattern, Shading, WholeDrawing
from .style.examples import Style


@dataclass(frozen=True, kw_only=True)
class Recipe(DrawOn, Ink, Shading, Hand, Pattern, WholeDrawing):
    """What `apply` does, and how the result draws itself. Without a hand or a style, only time and width change."""

    style: Style | None = None
    fill_style: Style | None = None
    """A learned fill. One that is given as the `style` is moved here, which leaves that free for a pattern"""
    page_extent: float = 0.0
    """Of the drawing for which an automatic size was chosen, which shading must suit too. It is never stored"""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.style, Style | None):
            raise StylizeError(f"style must be a Style, such as preset('curls').style, not {self.style!r}")
        if self.style and self.style.patch:
            for name, value in (("fill_style", self.style), ("fill", "learned"), ("style", None)):
                object.__setattr__(self, name, value)
        if not (self.fill_style is None or (isinstance(self.fill_style, Style) and self.fill_style.patch)):
            raise StylizeError("fill_style must be a Style that was learned as a fill")
