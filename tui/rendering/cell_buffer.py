"""A rectangle of terminal cells, each with a character and a style name."""

import re
from collections.abc import Iterable
from itertools import groupby

from rich.cells import get_character_cell_size
from rich.segment import Segment
from rich.text import Text

from perceptron.text_width import truncate_text
from tui.rendering.ascii_fallback import ASCII_TABLE
from tui.rendering.rich_text import expand_arrow_keys, iterate_runs, measure_line
from tui.rendering.theme import DisplayTheme

# Common characters that take one cell: Latin, Greek, arrows, operators, box drawing, blocks and Braille.
SINGLE_WIDTH_PATTERN = re.compile("[ -~¡-¬®-ɏΑ-ω‐-‧‹›←-⋿─-◼⠀-⣿✓✗]*")
# The emoji variation selector and the zero-width joiner: terminals disagree on the width that they give.
DROPPED_CHARACTERS = "\ufe0f\u200d"


class CellBuffer:
    """Cells indexed `[y][x]`. Writes are clipped to the buffer, and converted to ASCII if `theme` asks."""

    def __init__(self, width: int, height: int, theme: DisplayTheme, style: str = "text") -> None:
        self.width, self.height, self.theme = width, height, theme
        # A double-width character is followed by a cell that holds "".
        self.characters = [[" "] * width for _ in range(height)]
        self.styles = [[style] * width for _ in range(height)]

    def write_text(self, x: int, y: int, text: str, style: str = "text") -> int:
        """Write `text` in `style` from cell (`x`, `y`), and return the column after it."""
        if self.theme.ascii:
            text = text.translate(ASCII_TABLE)
        cells = split_into_cells(text)
        end = x + len(cells)
        start, stop = max(0, x), min(end, self.width)
        if not 0 <= y < self.height or start >= stop:
            return end
        row = self.characters[y]
        self._clear_split_characters(row, start, stop)
        row[start:stop] = cells[start - x : stop - x]
        # Clipping may have cut a double-width character in half at either end.
        row[start] = row[start] or " "
        if stop < end and not cells[stop - x]:
            row[stop - 1] = " "
        self.styles[y][start:stop] = [style] * (stop - start)
        return end

    def write_line(self, x: int, y: int, line: Text, width: int | None = None, background: str = "") -> int:
        """Write `line` on `background` from cell (`x`, `y`), truncated to `width`. Return the next column."""
        stop = self.width if width is None else x + width
        for text, style in iterate_runs(line):
            cell_style = f"{style}/{background}" if background else style
            x = self.write_text(x, y, truncate_text(text, stop - x), cell_style)
        return x

    def write_lines(self, x: int, y: int, lines: Iterable[Text], width: int | None = None) -> None:
        """Write `lines` one below another from cell (`x`, `y`), each truncated to `width`."""
        for line_y, line in enumerate(lines, y):
            self.write_line(x, line_y, line, width)

    def put_character(self, x: int, y: int, character: str, role: str) -> None:
        """Set cell (`x`, `y`) to the single-width `character` in foreground `role`. Keep its background."""
        if 0 <= x < self.width and 0 <= y < self.height:
            _, separator, background = self.styles[y][x].partition("/")
            self.characters[y][x] = ASCII_TABLE[ord(character)] if self.theme.ascii else character
            self.styles[y][x] = role + separator + background

    def draw_border(
        self,
        title: Text,
        footnote: Text | None = None,
        corner_note: Text | None = None,
        *,
        is_focused: bool = False,
    ) -> None:
        """Draw a border with `title` at the top left, `footnote` at the bottom left and, if it fits,
        `corner_note` at the top right. The border is heavy if `is_focused`."""
        top, bottom, side = ("┏━┓", "┗━┛", "┃") if is_focused else ("╭─╮", "╰─╯", "│")
        style = "key" if is_focused else "edge"
        if footnote and self.theme.ascii:
            footnote = expand_arrow_keys(footnote)
        self._draw_vertical_edges(side, style)
        self._draw_horizontal_edge(self.height - 1, bottom, footnote, style)
        self._draw_horizontal_edge(0, top, title, style)
        if corner_note and measure_line(title) + measure_line(corner_note) + 7 <= self.width:
            x = self.write_text(self.width - measure_line(corner_note) - 3, 0, " ", style)
            self.write_text(self.write_line(x, 0, corner_note), 0, " ", style)

    def _draw_vertical_edges(self, character: str, style: str) -> None:
        """Put `character` in the first and last column of each line but the first and last."""
        if self.theme.ascii:
            character = character.translate(ASCII_TABLE)
        for row, styles in zip(self.characters[1:-1], self.styles[1:-1], strict=True):
            if row:
                self._clear_split_characters(row, 0, 1)
                self._clear_split_characters(row, self.width - 1, self.width)
                row[0] = row[-1] = character
                styles[0] = styles[-1] = style

    def _draw_horizontal_edge(self, y: int, characters: str, label: Text | None, style: str) -> None:
        """Fill line `y` with the left, middle and right border `characters`, and inset `label`."""
        left, middle, right = list(characters)
        self.write_text(0, y, left + middle * (self.width - 2) + right, style)
        if label and self.width > 2:
            self.write_text(1, y, " ", style)
            end = self.write_line(2, y, label, self.width - 3)
            if measure_line(label) + 4 <= self.width:
                self.write_text(end, y, " ", style)

    def paste_buffer(self, source: "CellBuffer", x: int, y: int) -> None:
        """Copy `source`, which must fit, into this buffer with its top left at (`x`, `y`)."""
        stop = x + source.width
        for line_y, (characters, styles) in enumerate(zip(source.characters, source.styles, strict=True), y):
            row = self.characters[line_y]
            self._clear_split_characters(row, x, stop)
            row[x:stop], self.styles[line_y][x:stop] = characters, styles

    def _clear_split_characters(self, row: list[str], start: int, stop: int) -> None:
        """Blank the remaining half of any double-width character that writing `row[start:stop]` splits."""
        if not row[start]:
            row[start - 1] = " "
        if stop < self.width and not row[stop]:
            row[stop] = " "

    def build_segments(self, y: int) -> list[Segment]:
        """Return line `y` as Rich segments, one for each run of cells with the same style."""
        segments, x, row = [], 0, self.characters[y]
        for style, cells in groupby(self.styles[y]):
            end = x + len(list(cells))
            segments.append(Segment("".join(row[x:end]), self.theme.resolve_style(style).style))
            x = end
        return segments


def split_into_cells(text: str) -> list[str]:
    """Return the content of each cell of `text`: a character with its combining marks, or "" for the
    second half of a double-width character."""
    if text.isascii() or SINGLE_WIDTH_PATTERN.fullmatch(text):
        return list(text)
    cells: list[str] = []
    for character in text:
        if cell_count := get_character_cell_size(character):
            cells += (character, "")[:cell_count]
        elif cells and character not in DROPPED_CHARACTERS:
            cells[-1 if cells[-1] else -2] += character
    return cells
