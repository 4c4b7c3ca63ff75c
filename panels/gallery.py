"""The gallery at the top of the Stylize tab: the present look and tiles in groups; and a menu for each part."""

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
_PICTURE = 2.7
_ABOVE_PICTURE = 0.15
_CAPTION = 0.85
_NO_HEIGHT = 0.001  # since zero leaves the height to Blender

_TILE_COLUMNS = (2, 3, 4, 6)  # each of these fills a page's rows
_FEWEST_ROWS = 2
_TILE_HEIGHT = _ABOVE_PICTURE + _PICTURE + _CAPTION
_REST_OF_THE_TAB = 22.5  # the height of all but the tiles, with the other panels folded
_LABEL_SHARE = 0.4  # of the width, for a part's name, as in Blender's split layouts


def draw_gallery(layout: UILayout, context: Context) -> None:
    presets = gallery.catalogue()
    recipe, name = state.shown_look(context)
    _draw_title(layout, presets.title(recipe, name))
    columns = _count_columns(context)
    page_size = min(columns * _count_rows(context), PAGE)
    place = open_place(presets, name, page_size)
    column = layout.column(align=True)
    _draw_groups(column, presets, place)
    column.separator(factor=0.5)
    entries = presets.groups[place.group][place.page * page_size :][:page_size]
    cells = min(page_size, max(map(len, presets.groups.values())))
    _draw_tiles(column, entries, presets.presets_in(recipe, name), columns, cells)
    row = layout.row()
    _draw_pages(row, place, count_pages(presets, place.group, page_size))
    row.operator_context = "INVOKE_DEFAULT"
    row.operator("curve_stylize.compare_looks", text="Compare All", icon="IMGDISPLAY")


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


def _in_units(context: Context, pixels: int) -> float:
    return pixels / (present(context.preferences.system).ui_scale * _UNIT)


def _count_rows(context: Context) -> int:
    """As many as leave the rest of the tab in sight."""
    return max(int((_in_units(context, context.region.height) - _REST_OF_THE_TAB) / _TILE_HEIGHT), _FEWEST_ROWS)


def _count_columns(context: Context) -> int:
    width = _in_units(context, context.region.width) - _MARGINS
    return max((count for count in _TILE_COLUMNS if count * _NARROWEST_TILE <= width), default=_TILE_COLUMNS[0])


def _draw_tiles(layout: UILayout, entries: list[Entry], marked: list[str], columns: int, cells: int) -> None:
    """Spare cells stay empty, so that the buttons below keep their place from page to page."""
    rows = layout.column(align=True)
    for start in range(0, cells, columns):
        row = rows.row(align=True)
        for index in range(start, start + columns):
            cell = row.column(align=True)
            cell.ui_units_x = 1  # the same for all, so that they share the row evenly
            if index < len(entries):
                _draw_tile(cell, entries[index], entries[index].name in marked)
            else:
                cell.scale_y = _TILE_HEIGHT
                cell.label()


def _draw_tile(layout: UILayout, entry: Entry, is_marked: bool) -> None:
    """A button can't hold a large picture. So it is given no room, and the picture and the name are laid over it."""
    beneath = layout.column()
    beneath.ui_units_y = _NO_HEIGHT
    button = beneath.column()
    button.scale_y = _TILE_HEIGHT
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
    _add_centred_row(row, 1).label(text=f"{place.page + 1} of {pages}")
    _add_button(row, "open_group", {"group": place.group, "page": (place.page + 1) % pages}, text="", icon="FORWARD")


def draw_parts(layout: UILayout, context: Context) -> None:
    """Draw a menu for each part of the look, which swaps that part alone."""
    presets = gallery.catalogue()
    sources = presets.mixer.sources(*state.shown_look(context))
    column = layout.column()
    for part, names in presets.mixer.offers.items():
        if not names:
            continue
        split = column.split(factor=_LABEL_SHARE)
        label = split.row()
        label.alignment = "RIGHT"
        label.label(text=part.title())
        split.menu(_menu_name(part), text=_label_choice(presets, sources.get(part, NONE)), translate=False)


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
    _make_menu(WHOLE, "Look", "The current look. Click to choose from a list of all looks"),
    *(_make_menu(name, name.title(), part.description) for name, part in PARTS.items()),
]
