"""Write the manual's reference from the code: docs/settings.md and docs/operators.md."""

import ast
from collections import defaultdict
from math import degrees
from pathlib import Path
from typing import Any

import bpy

from curve_stylize.animation.boil import Boil
from curve_stylize.lettering.layout import Lettering
from curve_stylize.scene.data.drawings import Scope
from curve_stylize.sequence.timing import StepTiming
from curve_stylize.settings.declaration import Setting
from curve_stylize.settings.groups import DrawOn, Hand, Ink, Pattern, Shading, WholeDrawing
from curve_stylize.style.examples import Example, Style

ROOT = Path(__file__).parents[1]
GROUPS = {
    "Whole drawing": WholeDrawing,
    "Pattern": Pattern,
    "Hand": Hand,
    "Shading": Shading,
    "Ink": Ink,
    "Draw-on": DrawOn,
    "Scope": Scope,
    "Lettering": Lettering,
    "Boil": Boil,
    "Sequence step": StepTiming,
    "Style": Style,
    "Example": Example,
}
_INTRODUCTIONS = {
    Scope: "These choose what Stylize, Update and Revert work on. Press F9 after one of those to see them.\n\n",
    Style: "A learned style keeps these. A [preset file](formats.md#presets) lists them.\n\n",
    Example: "Each example of a style keeps these, in a preset file.\n\n",
}
_SETTINGS_HEAD = """# Settings
A setting has the same name in preset files, `--set`, Python and the operators. Angles are in radians there.
A preset holds the groups from Whole drawing to Draw-on. For an automatic `size`, leave it out, or type 0 in Blender.

The options of a single button, such as those for 3D, export and Learn Style, are under [Operators](operators.md).
`scripts/settings_page.py` writes this page from the code.
"""
_OPERATORS_HEAD = """# Operators
Every button runs an operator, which a script calls as `bpy.ops.curve_stylize.NAME(keyword=value)`. See
[Python](python.md#in-blender) for examples. `scripts/settings_page.py` writes this page from the code.
"""
_TABLE = "| Name | In the panel | Default | Values | Meaning |\n|---|---|---|---|---|\n"
PLUMBING = {"rna_type", "shown", "as_shown", "filter_glob", "check_existing"}
"""These properties are only for Blender's file browser and redo panel."""
_BOOKKEEPING = {"name", "rules", "steps", "is_erasure", "is_automatic", "is_skipped", "is_hurried"}
"""These properties of a panel's groups are not settings."""
_NO_LIMIT = 1e9  # Blender gives an unlimited number the limits of its type, which lie beyond this.


def _row(name: str, declared: Setting) -> str:
    default, values = declared.default, "{:,.10g} to {:,.10g}".format(*declared.limits)
    if declared.choices:
        values = "<br>".join(f"`{choice}`: {meaning}" for choice, meaning in declared.choices.items())
    elif declared.unit == "COLOUR":
        default, values = "the usual ink", "linear red, green and blue; outside operators, also `#rrggbb` or a CSS name"
    elif isinstance(default, str):
        default, values = "none", "a file"
    elif isinstance(default, bool):
        default, values = str(default).lower(), ""
    elif default is None:
        default, values = "automatic", "a length"
    elif declared.unit == "ANGLE":
        default, values = f"{degrees(default):.0f}°", "{:.0f}° to {:.0f}°".format(*map(degrees, declared.limits))
    return f"| `{name}` | {declared.label} | {default} | {values} | {declared.tooltip} |\n"


def _describe_values(prop: Any) -> tuple[str, str]:
    """Return the default and the allowed values of a Blender property."""
    if prop.type == "ENUM" and prop.identifier == "preset":  # Its choices depend on the user's folders.
        return "", "a preset's name"
    if prop.type == "ENUM":
        choices = (f"`{item.identifier}`: {item.description or item.name}" for item in prop.enum_items)
        return prop.default, "<br>".join(choices)
    if prop.type == "BOOLEAN":
        return str(prop.default).lower(), ""
    if prop.type == "STRING":
        return prop.default or "none", "text"
    if prop.type == "POINTER":
        return "none", "an object"
    if prop.identifier in ("start", "end") and prop.name.endswith("Frame"):  # These are filled in when left out.
        return "automatic", "a frame"
    if prop.hard_max < _NO_LIMIT:
        return f"{prop.default:g}", f"{prop.hard_min:,.7g} to {prop.hard_max:,.7g}"
    return f"{prop.default:g}", f"{prop.hard_min:g} or more" if prop.hard_min > -_NO_LIMIT else "a number"


def _property_row(prop: Any) -> str:
    default, values = _describe_values(prop)
    label = "" if prop.is_hidden else prop.name
    return f"| `{prop.identifier}` | {label} | {default} | {values} | {prop.description} |\n"


def _split_properties(owner: Any) -> tuple[list[str], list[Any]]:
    """Return the titles of the groups of settings that it has whole, and its other properties."""
    labels = {(prop.identifier, prop.name) for prop in owner.properties}
    titles, covered = [], set(PLUMBING)
    for title, group in GROUPS.items():
        if all((name, declared.label) in labels for name, declared in group.declared().items()):
            titles.append(title)
            covered |= group.declared().keys()
    return titles, [prop for prop in owner.properties if prop.identifier not in covered]


def list_panel_groups() -> dict[str, tuple[str, Any]]:
    """Return the groups of properties that panels show, each with the path by which a script reaches it."""
    scene, obj = bpy.types.Scene.bl_rna.properties, bpy.types.Object.bl_rna.properties
    sequence = scene["curve_stylize_sequence"].fixed_type
    panel = scene["curve_stylize"].fixed_type
    return {
        "Scene": ("scene.curve_stylize", panel),
        "Object": ("object.curve_stylize", obj["curve_stylize"].fixed_type),
        "Batch rule": ("scene.curve_stylize.rules[0]", panel.properties["rules"].fixed_type),
        "Sequence": ("scene.curve_stylize_sequence", sequence),
        "Cue": ("scene.curve_stylize_sequence.steps[0]", sequence.properties["steps"].fixed_type),
    }


def write_settings() -> str:
    page = _SETTINGS_HEAD
    for title, group in GROUPS.items():
        rows = (_row(*entry) for entry in group.declared().items())
        page += f"\n## {title}\n{_INTRODUCTIONS.get(group, '')}{_TABLE}{''.join(rows)}"
    for title, (path, group) in list_panel_groups().items():
        _, properties = _split_properties(group)
        rows = (_property_row(prop) for prop in properties if prop.identifier not in _BOOKKEEPING)
        page += f"\n## {title}\nA script finds these on `{path}`.\n\n{_TABLE}{''.join(rows)}"
    return page


def list_operators() -> dict[str, Any]:
    operators = bpy.ops.curve_stylize
    return {name: getattr(operators, name).get_rna_type() for name in sorted(dir(operators))}


def _find_button_texts() -> dict[str, set[str]]:
    """Return, for each operator, the words that panels and menus put on its buttons in place of its label."""
    texts = defaultdict(set)
    for path in (ROOT / "panels").glob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match call:
                case ast.Call(func=ast.Attribute(attr="operator"), args=[ast.Constant(value=str(name)), *_]):
                    given = [keyword.value for keyword in call.keywords if keyword.arg == "text"]
                    given = [
                        text
                        for one in given
                        for text in ([one.body, one.orelse] if isinstance(one, ast.IfExp) else [one])
                    ]
                    words = {text.value.rstrip(".") for text in given if isinstance(text, ast.Constant)}
                    texts[name.removeprefix("curve_stylize.")] |= words - {""}
    return texts


def write_operators() -> str:
    page, button_texts = _OPERATORS_HEAD, _find_button_texts()
    for name, operator in list_operators().items():
        buttons = [operator.name, *sorted(button_texts[name] - {operator.name})]
        page += f"\n## `{name}`\n{' or '.join(f'**{button}**' for button in buttons)}. {operator.description}.\n"
        titles, properties = _split_properties(operator)
        if titles:
            links = ", ".join(f"[{title}](settings.md#{title.lower().replace(' ', '-')})" for title in titles)
            page += f"It takes the settings under {links}.\n"
        if properties:
            page += f"\n{_TABLE.replace('Name', 'Keyword')}{''.join(map(_property_row, properties))}"
    return page


def write_pages() -> dict[Path, str]:
    """Return the text of each page. The extension must be enabled."""
    return {ROOT / "docs" / "settings.md": write_settings(), ROOT / "docs" / "operators.md": write_operators()}


if __name__ == "__main__":
    from extension import enabled_extension

    with enabled_extension():
        for page, text in write_pages().items():
            page.write_text(text, encoding="utf-8")
