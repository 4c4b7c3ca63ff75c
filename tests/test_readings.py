import pytest

import curve_stylize as cs
from curve_stylize.style.examples import Style
from curve_stylize.style.readings.outline import OutlineReading
from curve_stylize.style.readings.pattern import PatternReading
from curve_stylize.style.readings.reading import Reading
from curve_stylize.style.readings.registry import READINGS, reading_of
from curve_stylize.style.readings.shape import ShapeReading
from curve_stylize.style.readings.vehicle import VehicleReading


def test_every_stored_name_has_a_reading_and_every_reading_can_be_stored():
    assert {reading.name for reading in READINGS} == set(Style.declared()["reading"].choices) - {
        "fill"
    }  # shading/ reads that


@pytest.mark.parametrize(
    ("preset", "kind"),
    [("curls", PatternReading), ("vehicle", VehicleReading), ("leaves", OutlineReading), ("shapes", ShapeReading)],
)
def test_a_style_gets_its_own_reading(preset, kind):
    assert type(reading_of(cs.preset(preset).style)) is kind


@pytest.mark.parametrize("forgotten", sorted(Reading.__abstractmethods__))
def test_a_reading_that_lacks_a_part_cannot_be_registered(forgotten):
    parts = {name: getattr(ShapeReading, name) for name in Reading.__abstractmethods__ - {forgotten}}
    with pytest.raises(TypeError, match=forgotten):
        type("Incomplete", (Reading,), parts)()
