"""All the readings, and which one a style has."""

from ..examples import Style
from .border import BorderReading
from .outline import OutlineReading
from .pattern import PatternReading
from .reading import Reading
from .shape import ShapeReading
from .vehicle import VehicleReading

READINGS: tuple[Reading, ...] = (
    BorderReading(),
    VehicleReading(),
    PatternReading(),
    OutlineReading(),
    ShapeReading(),
)
"""The first that is for a style reads it, so a special case goes before the general one."""


def reading_of(style: Style) -> Reading:
    for reading in READINGS:
        if reading.is_for(style):
            return reading
    raise NotImplementedError(f"No Reading is registered for {style.reading!r}")
