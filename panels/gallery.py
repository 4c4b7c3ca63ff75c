"""The gallery at the top of the Stylize tab: the present look, tiles in groups, and a chooser for each part."""

from typing import Any

from bpy.types import Menu, UILayout

from ..curve_stylize.catalogue import Catalogue, Entry
from ..curve_stylize.mixing import NONE, PARTS
from ..curve_stylize.scene.compat import Context, present
from ..operators import gallery, state
from ..operators.browsing import PAGE, WHOLE, Place, count_pages, open_place

# In Blender's units of layout, each as high as a button.
_UNIT = 20  # pixels at an interface scale of 1
_MARGINS = 3.0  # of the sidebar's width, which its tabs and the panel's edges take
_NARROWEST_TILE = 3.6  # a narrower one cuts "Copperplate" short
_PICTURE = 3.0
_ABOVE_PICTURE = 0.15
_CAPTION = 0.85
_NO_HEIGHT = 0.001  # since zero leaves the height to Blender

_TILE_COLUMNS = (2, 3, 4, 6)  # each of these fills a page's rows
_BUTTONS_A_ROW = 3
_MOST_BUTTONS = 6  # a part with more choices gets a menu
_LABEL_SHARE = 0.27  # of the width, for a part's name


def draw_gallery(layout: UILayout, context: Context) -> None:
    presets = gallery.catalogue()
    recipe, name = state.shown_look(context)
    _draw_title(layout, presets.title(recipe, name))
    header, body = layout.panel("curve_stylize_gallery")
    header.label(text="Gallery")
    header.operator_context = "INVOKE_DEFAULT"
    header.operator("curve_stylize.compare_looks", text="Compare All", icon="IMGDISPLAY")
    if body:
        place = open_place(presets, name)
        _draw_groups(body, presets, place)
        entries = presets.groups[place.group][place.page * PAGE :][:PAGE]
        _draw_tiles(body, entries, presets.presets_in(recipe, name), _count_columns(context))
        _draw_pages(body, place, count_pages(presets, place.group))
        _draw_parts(body, presets, presets.mixer.sources(recipe, name))


def _add_button(layout: UILayout, operator: str, properties: dict[str, Any], **looks: Any) -> None:
    button = layout.operator(f"curve_stylize.{operator}", **looks)
    for name, value in properties.items():
        setattr(button, name, value)


def _draw_title(layout: UILayout, title: str) -> None:
    row = layout.row(align=True)
    _add_button(row, "step_look", {"steps": -1}, text="", icon="TRIA_LEFT")
    row.menu(_menu_name(WHOLE), text=title, translate=False)
    _add_button(row, "step_look", {"steps": 1}, text="", icon="TRIA_RIGHT")
    row.separator()
    row.menu("CURVE_STYLIZE_MT_presets", text="", icon="COLLAPSEMENU")


def _draw_groups(layout: UILayout, presets: Catalogue, place: Place) -> None:
    groups = list(presets.groups)
    in_a_row = -(-len(groups) // 2)
    column = layout.column(align=True)
    for start in range(0, len(groups), in_a_row):
        row = column.row(align=True)
        for group in groups[start : start + in_a_row]:
            _add_button(row, "open_group", {"group": group}, text=group, depress=group == place.group)


def _count_columns(context: Context) -> int:
    width = context.region.width / (present(context.preferences.system).ui_scale * _UNIT) - _MARGINS
    return max((count for count in _TILE_COLUMNS if count * _NARROWEST_TILE <= width), default=_TILE_COLUMNS[0])


def _draw_tiles(layout: UILayout, entries: list[Entry], marked: list[str], columns: int) -> None:
    rows = layout.column(align=True)
    for start in range(0, len(entries), columns):
        row = rows.row(align=True)
        for index in range(start, start + columns):
            cell = row.column(align=True)
            cell.ui_units_x = 1  # the same for all, so that they share the row evenly
            if index < len(entries):
                _draw_tile(cell, entries[index], entries[index].name in marked)
            else:
                cell.label()


def _draw_tile(layout: UILayout, entry: Entry, is_marked: bool) -> None:
    """A button can't hold a large picture. So it is given no room, and the picture and the name are laid over it."""
    beneath = layout.column()
    beneath.ui_units_y = _NO_HEIGHT
    button = beneath.column()
    button.scale_y = _ABOVE_PICTURE + _PICTURE + _CAPTION
    _add_button(button, "choose_look", {"preset": entry.name}, text="", depress=is_marked)

    _add_centred_row(layout, _ABOVE_PICTURE).label()
    if icon := gallery.icon_of(entry):
        layout.template_icon(icon, scale=_PICTURE)
    else:
        _add_centred_row(layout, _PICTURE).label(icon="ERROR")
    _add_centred_row(layout, _CAPTION).label(text=entry.label, translate=False)


def _add_centred_row(layout: UILayout, height: float) -> UILayout:
    row = layout.row()
    row.alignment = "CENTER"
    row.scale_y = height
    return row


def _draw_pages(layout: UILayout, place: Place, pages: int) -> None:
    if pages == 1:
        return
    row = layout.row(align=True)
    _add_button(row, "open_group", {"group": place.group, "page": (place.page - 1) % pages}, text="", icon="BACK")
    _add_centred_row(row, 1).label(text=f"Page {place.page + 1} of {pages}")
    _add_button(row, "open_group", {"group": place.group, "page": (place.page + 1) % pages}, text="", icon="FORWARD")


def _draw_parts(layout: UILayout, presets: Catalogue, sources: dict[str, str | None]) -> None:
    """A part with few choices has a button for each, so that it takes one click."""
    column = layout.column()
    for part, names in presets.mixer.offers.items():
        if not names:
            continue
        split = column.split(factor=_LABEL_SHARE)
        split.label(text=part.title())
        choices = [NONE, *names]
        chosen = sources.get(part, NONE)
        if len(choices) > _MOST_BUTTONS:
            split.menu(_menu_name(part), text=_label_choice(presets, chosen), translate=False)
            continue
        grid = split.grid_flow(row_major=True, columns=min(len(choices), _BUTTONS_A_ROW), align=True)
        for name in choices:
            label = _label_choice(presets, name)
            _add_button(grid, "choose_look", {"preset": name, "part": part}, text=label, depress=name == chosen)


def _label_choice(presets: Catalogue, name: str | None) -> str:
    if name is None:
        return "Custom"
    return "None" if name == NONE else presets.entries[name].label


def _menu_name(part: str) -> str:
    return f"CURVE_STYLIZE_MT_choose_{part.lower()}"


def _draw_choices(layout: UILayout, part: str) -> None:
    """The presets that offer a part, or all of them, with a column for each group."""
    presets = gallery.catalogue()
    offered = presets.entries if part == WHOLE else presets.mixer.offers[part]
    row = layout.row()
    if part != WHOLE:
        _add_button(_add_column(row, ""), "choose_look", {"preset": NONE, "part": part}, text="None", icon="X")
    for group, entries in presets.groups.items():
        if not (shown := [entry for entry in entries if entry.name in offered]):
            continue
        column = _add_column(row, group)
        for entry in shown:
            choice = {"preset": entry.name, "part": part}
            _add_button(column, "choose_look", choice, text=entry.label, icon_value=gallery.icon_of(entry))


def _add_column(row: UILayout, heading: str) -> UILayout:
    column = row.column()
    column.label(text=heading)
    column.separator()
    return column


def _make_menu(part: str, label: str, description: str) -> type[Menu]:
    def draw(menu: Menu, _context: Context) -> None:
        _draw_choices(present(menu.layout), part)

    return type(_menu_name(part), (Menu,), {"bl_label": label, "bl_description": description, "draw": draw})


MENUS = [
    _make_menu(WHOLE, "Look", "The present look. Click for a list of all"),
    *(_make_menu(name, name.title(), part.description) for name, part in PARTS.items()),
]
