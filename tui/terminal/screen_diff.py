"""Encoding the difference between two frames as escape sequences.

Textual resends a changed line from its widget's left edge, and the whole screen when a pane moves, with
full color codes for every segment. Sending only the changed cells takes a fraction of those bytes.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from operator import ne, or_

from rich.segment import Segment
from rich.style import Style

from tui.rendering.ascii_fallback import ASCII_TABLE
from tui.rendering.cell_buffer import CellBuffer, split_into_cells
from tui.rendering.theme import DisplayTheme

# In a line's change mask: runs of changed cells, joined over gaps that cost less to resend than to skip.
CHANGED_CELLS = re.compile(b"\1+(?:\0{1,4}\1+)*")
BLANK_SAFE_ATTRIBUTES = ("0", "0;1")  # plain and bold, in which a space shows only its background


class ScreenBuffer:
    """The character and style code of every cell on the screen.

    A style code is three space-separated lists of SGR parameters: attributes, foreground and background.
    The second cell of a double-width character holds "".
    """

    def __init__(self, width: int, height: int, theme: DisplayTheme) -> None:
        self.size = (width, height)
        self.theme = theme
        self.characters = [[" "] * width for _ in range(height)]
        self.style_codes = [[_make_style_encoder(theme)(None)] * width for _ in range(height)]

    def write_segments(self, x: int, y: int, segments: Iterable[Segment]) -> None:
        """Write `segments` on line `y` from column `x`, clipped at the right edge."""
        characters: list[str] = []
        style_codes: list[str] = []
        encode_style = _make_style_encoder(self.theme)
        is_ascii = self.theme.ascii
        for text, style, _ in segments:
            cells = split_into_cells(text.translate(ASCII_TABLE) if is_ascii else text)
            characters += cells
            style_codes += [encode_style(style)] * len(cells)
        self._write_cells(x, y, characters, style_codes)

    def write_buffer_lines(self, source: CellBuffer, x: int, y: int, line_indices: Iterable[int]) -> None:
        """Write the lines `line_indices` of `source`, whose top left cell is at (`x`, `y`)."""
        encode_style_name = _make_style_name_encoder(self.theme)
        for index in line_indices:
            style_codes = list(map(encode_style_name, source.styles[index]))
            self._write_cells(x, y + index, source.characters[index], style_codes)

    def _write_cells(self, x: int, y: int, characters: list[str], style_codes: list[str]) -> None:
        """Write `characters` and their `style_codes` on line `y` from column `x`, clipped at the edge."""
        max_cells = self.size[0] - x
        end = x + len(characters)
        # Lines are replaced, never mutated, so that copies of the buffer can share them.
        self.characters[y] = self.characters[y][:x] + characters[:max_cells] + self.characters[y][end:]
        self.style_codes[y] = self.style_codes[y][:x] + style_codes[:max_cells] + self.style_codes[y][end:]

    def copy(self) -> "ScreenBuffer":
        """Return a copy that later writes to this buffer don't affect."""
        other = ScreenBuffer(0, 0, self.theme)
        other.size = self.size
        other.characters = self.characters.copy()
        other.style_codes = self.style_codes.copy()
        return other


@lru_cache
def _make_style_encoder(theme: DisplayTheme) -> Callable[[Style | None], str]:
    """Return a cached function from a Rich style, or None for the default, to its code under `theme`."""
    return lru_cache(4096)(
        lambda style: " ".join(theme.convert_rich_style(style or theme.resolve_style("text").style)[:3])
    )


@lru_cache
def _make_style_name_encoder(theme: DisplayTheme) -> Callable[[str], str]:
    """Return a cached function from the name of a style of `theme` to its code."""
    encode_style = _make_style_encoder(theme)
    return cache(lambda name: encode_style(theme.resolve_style(name).style))


def encode_diff(old: ScreenBuffer | None, new: ScreenBuffer) -> str:
    """Return the output that turns a terminal showing `old` into `new`. If `old` is None, draw every cell."""
    output: list[str] = []
    current_attributes = current_foreground = current_background = None
    for y, start, stop in _iter_changed_ranges(old, new):
        output.append(f"\x1b[{y + 1};{start + 1}H")
        for style_code, cells in groupby(new.style_codes[y][start:stop]):
            end = start + len(list(cells))
            text = "".join(new.characters[y][start:end])
            start = end
            attributes, foreground, background = style_code.split(" ")
            is_blank = (
                text.isspace()
                and current_attributes in BLANK_SAFE_ATTRIBUTES
                and attributes in BLANK_SAFE_ATTRIBUTES
            )
            parameters = []
            if attributes != current_attributes and not is_blank:  # setting attributes resets both colors
                parameters = [code for code in (attributes, foreground, background) if code]
                current_attributes, current_foreground = attributes, foreground
            else:
                if foreground != current_foreground and not is_blank:
                    parameters.append(foreground)
                    current_foreground = foreground
                if background != current_background:
                    parameters.append(background)
            current_background = background
            if parameters:
                output.append(f"\x1b[{';'.join(parameters)}m")
            output.append(text)
    return "".join(output) + "\x1b[m" if output else ""


def _iter_changed_ranges(old: ScreenBuffer | None, new: ScreenBuffer) -> Iterator[tuple[int, int, int]]:
    """Yield (line, start column, stop column) for each range of cells in which `new` differs from `old`."""
    for y, (characters, style_codes) in enumerate(zip(new.characters, new.style_codes, strict=True)):
        if old is None:
            change_mask = b"\1" * len(characters)
        elif characters == old.characters[y] and style_codes == old.style_codes[y]:
            continue
        else:
            changed_characters = map(ne, characters, old.characters[y])
            changed_styles = map(ne, style_codes, old.style_codes[y])
            change_mask = bytes(map(or_, changed_characters, changed_styles))
        for match in CHANGED_CELLS.finditer(change_mask):
            start = match.start()
            if not characters[start]:  # the second cell of a double-width character
                start -= 1
            yield y, start, match.end()
