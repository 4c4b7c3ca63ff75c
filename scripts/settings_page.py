"""Write docs/settings.md from the settings' declarations."""

from math import degrees
from pathlib import Path

from curve_stylize.animation.boil import Boil
from curve_stylize.lettering.layout import Lettering
from curve_stylize.sequence.timing import StepTiming
from curve_stylize.settings.declaration import Setting
from curve_stylize.settings.groups import DrawOn, Hand, Ink, Pattern, Shading, WholeDrawing

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
GROUPS = {
    "Whole drawing": WholeDrawing,
    "Pattern": Pattern,
    "Hand": Hand,
    "Shading": Shading,
    "Ink": Ink,
    "Draw-on": DrawOn,
    "Lettering": Lettering,
    "Boil": Boil,
    "Sequence step": StepTiming,
}
HEAD = """# Settings
A setting has one name in presets, `--set`, Python and the operators, where angles are in radians. The groups from
Whole drawing to Draw-on make a preset. For the automatic `size`, leave it out; Blender shows that as zero.
`scripts/settings_page.py` writes this page.
"""


def _row(name: str, declared: Setting) -> str:
    default, values = declared.default, "{:,.10g} to {:,.10g}".format(*declared.limits)
    if declared.choices:
        values = "<br>".join(f"`{choice}`: {meaning}" for choice, meaning in declared.choices.items())
    elif declared.unit == "COLOUR":
        default, values = "the usual ink", "`#rrggbb`, a CSS name, or linear red, green and blue"
    elif isinstance(default, str):
        default, values = "none", "a file"
    elif isinstance(default, bool):
        default, values = str(default).lower(), ""
    elif default is None:
        default, values = "automatic", "a length"
    elif declared.unit == "ANGLE":
        default, values = f"{degrees(default):.0f}°", "{:.0f}° to {:.0f}°".format(*map(degrees, declared.limits))
    return f"| `{name}` | {declared.label} | {default} | {values} | {declared.tooltip} |\n"


def text() -> str:
    table = "| Name | In the panel | Default | Values | Meaning |\n|---|---|---|---|---|\n"
    sections = (
        f"\n## {title}\n{table}" + "".join(_row(*entry) for entry in group.declared().items())
        for title, group in GROUPS.items()
    )
    return HEAD + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
