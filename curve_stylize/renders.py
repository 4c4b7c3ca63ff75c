"""What a render is asked to be, beside what the scene says."""

from dataclasses import dataclass

FEWEST_PIXELS = 4
MOST_PIXELS = 65536
"""On a side. These are Blender's limits."""
FRAMES_SUFFIX = "-frames"
"""Ends the name of the folder that holds an image sequence."""


@dataclass(frozen=True)
class RenderOptions:
    """What is left out stays as the scene has it."""

    kind: str = "png"
    """One of png, mp4, mov and frames"""
    width: int | None = None
    height: int | None = None
    """In pixels. Left out, it keeps the scene's proportions"""
    fps: float | None = None
    is_transparent: bool = False

    @property
    def is_video(self) -> bool:
        return self.kind in ("mp4", "mov")

    @property
    def is_moving(self) -> bool:
        return self.kind != "png"
