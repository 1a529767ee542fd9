"""A plot's rectangle in a cell buffer: its axes, its coordinate mapping, and drawing inside it."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from rich.cells import cell_len

from perceptron.data.matrix import Array
from perceptron.formatting.palette import FILL_COLORS
from perceptron.geometry.viewport import Interval, Point
from perceptron.text_width import truncate_name, truncate_text
from tui.plot import canvas
from tui.rendering.cell_buffer import CellBuffer

Cell = tuple[int, int]  # a column and a line of the buffer
TickMode = Literal["decimal", "integer", "none"]

NON_BLANK_PATTERN = re.compile(f"[^{canvas.BLANK_CHARACTERS}]")
MIXED_MARKER, ASCII_MIXED_MARKER = "◐", "%"  # a cell with points of both classes
TINT_CHARACTER, ASCII_TINT_CHARACTER = "░", "."  # mixes a color into the background, at 256 colors
# The characters and the role that replace each background on a terminal without tints. Class 0 stays
# blank, and the dots are sparse, so that the boundary stands out.
_FILL_PATTERNS = {
    "t3": ("∙   ", "stipple"),
    "t4": ("∙ ", "stipple"),
    "t5": ("∙", "stipple"),
    "region": ("░", "proof"),
}
_POINT_ROLE_PREFIXES = ("zero", "one", "class", "wrong", "bad")
# The ASCII character for a line in each role. Converted Braille would look like the shading.
_ASCII_STROKES = {
    "line": "*",
    "proof": "+",
    "pinned": "~",
    "pinA": "~",
    "pinB": "=",
    "pinC": "^",
    "dim": "|",
    "accent": "*",
    "key": "*",
}


class PlotArea:
    """The cells of `buffer` that show `x_range` × `y_range`, inside a pane's border and the axes.

    The line above holds the y label, and the two below hold the x axis and its labels. Creating an area
    draws nothing.
    """

    def __init__(
        self,
        buffer: CellBuffer,
        x_range: Interval,
        y_range: Interval,
        *,
        x_ticks: TickMode = "decimal",
        y_ticks: TickMode = "decimal",
    ) -> None:
        self.buffer, self.x_range, self.y_range = buffer, x_range, y_range
        self.top, self.height = 2, buffer.height - 5
        self._x_tick_mode = x_ticks
        self._y_ticks: canvas.Ticks = ()
        if y_ticks != "none":
            max_intervals = max(4, self.height // 3)
            self._y_ticks = canvas.choose_ticks(*y_range, max_intervals, integers_only=y_ticks == "integer")
        self.left = 2 + canvas.measure_gutter(self._y_ticks)
        self.width = buffer.width - 2 - self.left
        self.is_usable = self.width >= 4 and self.height >= 2

    def draw_axes(self) -> None:
        """Draw both axes, with their ticks and tick labels. The area must be usable."""
        lines = canvas.render_axes(self.width, self.height, self._choose_x_ticks(), self._y_ticks)
        for index, line in enumerate(lines):
            text = line[: self.left - 2] if index < self.height else line
            self.buffer.write_text(2, self.top + index, text, "dim")
        if self._x_tick_mode == "none":
            self.buffer.write_text(self.left, self.top + self.height, "─" * self.width, "dim")
            self.buffer.write_text(2, self.top + self.height + 1, " " * (self.buffer.width - 2))

    def _choose_x_ticks(self) -> canvas.Ticks:
        """Return as many x ticks as have room for their labels, but enough to show the scale."""
        integers_only = self._x_tick_mode == "integer"
        label_width = max((len(label) for _, label in canvas.choose_ticks(*self.x_range, 4)), default=1)
        max_intervals = max(3, min(8, self.width // (label_width + 5)))
        ticks = canvas.choose_ticks(*self.x_range, max_intervals, integers_only=integers_only)
        return ticks if len(ticks) > 1 else canvas.choose_ticks(*self.x_range, 5, integers_only=integers_only)

    def label_axes(self, x_label: str, y_label: str, note: str = "", note_style: str = "dim") -> None:
        """Write `y_label` at the top left, `note` at the top right, and `x_label` at the bottom right."""
        buffer = self.buffer
        y_label_end = buffer.write_text(
            2, 1, truncate_name(y_label, max(5, buffer.width - 6 - cell_len(note)))
        )
        note = truncate_text(note, buffer.width - y_label_end - 4)
        buffer.write_text(buffer.width - 2 - cell_len(note), 1, note, note_style)

        # To save a line, the x label replaces the last tick labels or, if too few would remain, the axis.
        x_label = f" {truncate_name(x_label, max(6, self.width // 2))}"
        x, y = buffer.width - 2 - cell_len(x_label), self.top + self.height + 1
        tick_line = "".join(buffer.characters[y][:-2])
        tick_ends = [match.end() for match in re.finditer(r"\S+", tick_line) if match.end() < x]
        if tick_ends and len(tick_ends) >= min(3, len(tick_line.split())):
            buffer.write_text(tick_ends[-1], y, " " * (len(tick_line) - tick_ends[-1]))
            buffer.write_text(x, y, x_label)
            # A tick whose label is gone would appear to mark the x label.
            buffer.write_text(tick_ends[-1], y - 1, "─" * (len(tick_line) - tick_ends[-1]), "dim")
        else:
            buffer.write_text(x, y - 1, x_label)

    def label_columns(self, start: int, column_count: int, text: str, role: str) -> None:
        """Write `text` below the x axis, centered on `column_count` columns from area column `start`."""
        x = self.left + start + (column_count - cell_len(text)) // 2
        self.buffer.write_text(x, self.top + self.height + 1, text, role)

    def normalize_points(self, points: Iterable[Point]) -> canvas.Polyline:
        """Return `points` converted from data coordinates to the unit square."""
        return tuple((self.x_range.normalize_value(x), self.y_range.normalize_value(y)) for x, y in points)

    def locate_offsets(self, xs: Array, ys: Array) -> tuple[Array, Array]:
        """Return the columns and lines of points (`xs`, `ys`) from the area's top left, clipped to it."""
        columns = canvas.compute_cell_indices(self.x_range.normalize_value(xs), self.width)
        heights = canvas.compute_cell_indices(self.y_range.normalize_value(ys), self.height)
        return columns, self.height - 1 - heights

    def locate_cell(self, x: float, y: float) -> Cell:
        """Return the buffer cell of the point (`x`, `y`), clipped to the area."""
        (column,) = canvas.compute_cell_indices([self.x_range.normalize_value(x)], self.width)
        (height,) = canvas.compute_cell_indices([self.y_range.normalize_value(y)], self.height)
        return self.left + int(column), self.top + self.height - 1 - int(height)

    def locate_point(self, column: int, line: int) -> Point | None:
        """Return the point at the center of buffer cell (`column`, `line`), or None outside the area."""
        u = (column - self.left + 0.5) / max(1, self.width)
        v = 1 - (line - self.top + 0.5) / max(1, self.height)
        if self.is_usable and 0 < u < 1 and 0 < v < 1:
            return self.x_range.interpolate_value(u), self.y_range.interpolate_value(v)
        return None

    def shade_cells(self, line: int, start: int, stop: int, background: str) -> None:
        """Give `background` to columns `start` to `stop` of `line`, all counted from the area's top left."""
        y = self.top + line
        theme = self.buffer.theme
        if theme.depth == "256" and background in FILL_COLORS:
            fill = (ASCII_TINT_CHARACTER if theme.ascii else TINT_CHARACTER) * (stop - start)
            self.buffer.write_text(self.left + start, y, fill, f"fill/{background}")
        elif theme.supports_tints:
            self.buffer.styles[y][self.left + start : self.left + stop] = [f"text/{background}"] * (
                stop - start
            )
        elif background in _FILL_PATTERNS:
            pattern, role = _FILL_PATTERNS[background]
            shift = line % 2  # staggers the dots of adjacent lines
            fill = (pattern * (stop + 1))[start + shift : stop + shift]
            self.buffer.write_text(self.left + start, y, fill, role)

    def draw_layer(self, layer: Sequence[str], role: str, *, dashed: bool = False) -> None:
        """Copy the non-blank characters of `layer` into the area in `role`; every other one if `dashed`."""
        ascii_stroke = _ASCII_STROKES.get(role, "'") if self.buffer.theme.ascii else ""
        for line, text in enumerate(layer[: self.height]):
            matches = list(NON_BLANK_PATTERN.finditer(text, 0, self.width))
            for match in matches:
                # A shallow line alternates by column, and a steep one by line.
                if dashed and (match.start() if len(matches) > 2 else line) % 2:
                    continue
                character = ascii_stroke or match[0]
                self.buffer.put_character(self.left + match.start(), self.top + line, character, role)

    def draw_polylines(
        self, polylines: Iterable[canvas.Polyline], role: str, *, dashed: bool = False
    ) -> None:
        """Draw `polylines`, whose points are in the unit square, in `role`."""
        self.draw_layer(
            canvas.render_polylines(self.width, self.height, tuple(polylines)), role, dashed=dashed
        )

    def draw_marker(self, point: Point, marker: str, role: str) -> None:
        """Put the character `marker` at `point`, in `role`."""
        self.buffer.put_character(*self.locate_cell(*point), marker, role)

    def draw_label(self, column: int, line: int, text: str, role: str) -> None:
        """Write the single-width `text` at buffer cell (`column`, `line`), moved left to fit the area."""
        column = min(column, self.left + self.width - len(text))  # a clipped row number would be misread
        for x, character in enumerate(text, column):
            if x >= self.left:
                self.buffer.put_character(x, line, character, role)

    def write_text(self, column: int, line: int, text: str, role: str) -> None:
        """Write `text`, of any character width, at buffer cell (`column`, `line`). Keep the backgrounds."""
        styles = self.buffer.styles[line]
        old_styles = styles[column : column + cell_len(text)]
        self.buffer.write_text(column, line, text)
        for x, old_style in enumerate(old_styles, column):
            _, separator, background = old_style.partition("/")
            styles[x] = role + separator + background

    def draw_brackets(self, cell: Cell, brackets: str, role: str) -> None:
        """Put the two characters of `brackets` on either side of `cell`, in `role`."""
        column, line = cell
        self.buffer.put_character(column - 1, line, brackets[0], role)
        self.buffer.put_character(column + 1, line, brackets[1], role)

    def is_free(self, column: int, line: int, cell_count: int) -> bool:
        """Return whether `cell_count` buffer cells from (`column`, `line`) hold nothing but shading."""
        roles = {style.partition("/")[0] for style in self.buffer.styles[line][column : column + cell_count]}
        return roles <= {"text", "stipple", "fill"} and not self.has_point(column, line, cell_count)

    def has_point(self, column: int, line: int, cell_count: int = 1) -> bool:
        """Return whether any of `cell_count` buffer cells from (`column`, `line`) holds a row's marker."""
        columns = slice(column, column + cell_count)
        characters = self.buffer.characters[line][columns]
        if MIXED_MARKER in characters or ASCII_MIXED_MARKER in characters:
            return True
        return any(style.startswith(_POINT_ROLE_PREFIXES) for style in self.buffer.styles[line][columns])
