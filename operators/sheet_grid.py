"""Where the tiles of a contact sheet lie. All lengths are in a region's pixels, whose y goes upward."""

from dataclasses import dataclass
from typing import NamedTuple

# At an interface scale of 1.
_HEADING = 34
_CAPTION = 24
_GAP = 8
_SCROLL_BAR = 12
_USUAL_SIDE = 240  # of a square as large as a tile; on a smaller one, fine patterns can't be told apart
_NARROWEST = 120


class Box(NamedTuple):
    left: int
    bottom: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def top(self) -> int:
        return self.bottom + self.height

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.bottom <= y < self.top

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.width + 2 * margin, self.height + 2 * margin)


@dataclass
class Grid:
    bounds: Box
    count: int
    aspect: float
    """A picture's width over its height"""
    scale: float = 1.0
    """The interface's"""
    zoom: int = 0
    """How many columns fewer than usual the artist has asked for"""
    first_row: int = 0

    @property
    def gap(self) -> int:
        return round(_GAP * self.scale)

    @property
    def caption_height(self) -> int:
        return round(_CAPTION * self.scale)

    @property
    def heading(self) -> Box:
        height = round(_HEADING * self.scale)
        return self.bounds._replace(bottom=self.bounds.top - height, height=height)

    @property
    def close_button(self) -> Box:
        heading = self.heading
        return heading._replace(left=heading.right - heading.height, width=heading.height)

    @property
    def body(self) -> Box:
        return self.bounds._replace(height=self.bounds.height - self.heading.height)

    @property
    def scroll_bar(self) -> Box:
        width = round(_SCROLL_BAR * self.scale)
        return self.body._replace(left=self.bounds.right - width, width=width)

    @property
    def _usual_columns(self) -> int:
        return max(round(self.bounds.width / (_USUAL_SIDE * self.scale * self.aspect**0.5)), 2)

    @property
    def columns(self) -> int:
        return max(self._usual_columns - self.zoom, 1)

    @property
    def picture_size(self) -> tuple[int, int]:
        """Never higher than the sheet, so that a whole tile is always in sight."""
        width = (self.bounds.width - self.scroll_bar.width - self.gap) // self.columns - self.gap
        height = min(round(width / self.aspect), self.body.height - self.caption_height - self.gap)
        return max(width, 1), max(height, 1)

    @property
    def _row_height(self) -> int:
        return self.picture_size[1] + self.caption_height + self.gap

    @property
    def rows(self) -> int:
        return -(-self.count // self.columns)

    @property
    def whole_rows_in_sight(self) -> int:
        return max(self.body.height // self._row_height, 1)

    def tile(self, index: int) -> Box:
        """The picture, with its caption below it."""
        row, column = divmod(index, self.columns)
        width, height = self.picture_size
        top = self.body.top - (row - self.first_row) * self._row_height
        height += self.caption_height
        return Box(self.bounds.left + self.gap + column * (width + self.gap), top - height, width, height)

    def in_sight(self) -> range:
        rows = -(-self.body.height // self._row_height)
        return range(self.first_row * self.columns, min((self.first_row + rows) * self.columns, self.count))

    def tile_at(self, x: float, y: float) -> int | None:
        if not self.body.contains(x, y):
            return None
        return next((index for index in self.in_sight() if self.tile(index).contains(x, y)), None)

    def scroll(self, rows: int) -> None:
        self.first_row = max(min(self.first_row + rows, self.rows - self.whole_rows_in_sight), 0)

    def scroll_to(self, index: int) -> None:
        self.first_row = 0
        self.scroll(index // self.columns)

    def enlarge(self, steps: int, keep: int) -> None:
        """By a column less for each step. The tile `keep` stays in sight."""
        most_columns = max(int(self.bounds.width / (_NARROWEST * self.scale)), 1)
        self.zoom = self._usual_columns - min(max(self.columns - steps, 1), most_columns)
        self.scroll_to(keep)
