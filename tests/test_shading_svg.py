"""Shading in SVG files, and where it is refused."""

import numpy as np
import pytest

import curve_stylize as cs
from curve_stylize.cli import main
from curve_stylize.formats.svg.document import SHAPE, read

ART = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<path id="rail" d="M5,50H95" stroke="blue" fill="none"/>
<path id="ring" d="M20,20H80V80H20Z M40,40H60V60H40Z" fill="red" fill-rule="evenodd"/></svg>"""


def shade(tmp_path, *options):
    (tmp_path / "art.svg").write_text(ART)
    assert main(["apply", str(tmp_path / "art.svg"), "-o", str(tmp_path / "out.svg"), *options]) == 0
    return tmp_path / "out.svg"


@pytest.mark.parametrize("choice", [["-p", "fill-hatch"], ["-p", "ink", "--rule", "object:ring=fill-hatch"]])
def test_a_plot_has_marks_round_the_hole_and_nothing_that_they_hide(tmp_path, choice):
    document = read(shade(tmp_path, "--format", "plot", *choice))
    strokes = document.strokes
    pens = np.array([document.shapes[index].paint["stroke"] for index in strokes.stroke_data[SHAPE]])
    from_middle = np.abs(strokes.positions[:, :2] - [50, -50]).max(axis=1)
    red, blue = (from_middle[strokes.runs.repeat(pens == pen)] for pen in ("red", "blue"))
    assert (pens == "red").sum() > 10 and red.min() > 9 and red.max() < 31
    assert (pens == "blue").sum() == 3 and not ((blue > 10.1) & (blue < 29.9)).any()


@pytest.mark.parametrize("options", [[], ["--animate"]])
def test_a_picture_clips_what_its_shading_hides(tmp_path, options):
    text = shade(tmp_path, "-p", "fill-hatch", *options).read_text()
    assert text.count("<clipPath") == text.count("clip-path:url") == 1
    assert text.count("fill:red") > 10


def test_written_text_refuses_shading_by_name():
    with pytest.raises(cs.StylizeError, match="fill would have no effect"):
        cs.write("o", fill="hatch")


@pytest.mark.parametrize("choice", [["-p", "pencil"], ["-p", "ink", "--rule", "object:ring=pencil"]])
def test_a_fill_is_as_pale_as_its_medium(tmp_path, choice):
    assert "fill:red;fill-opacity:0.6;" in shade(tmp_path, *choice).read_text()


def test_a_file_that_is_only_converted_is_not_called_empty(tmp_path, capsys):
    shade(tmp_path, "-p", "none")
    assert "(written, with 0 strokes restyled)" in "".join(capsys.readouterr())
