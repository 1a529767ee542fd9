"""The image of the main screen that is drawn around a dialog."""

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.rendering.cell_buffer import CellBuffer


class Backdrop:
    """Renders the background of `screen`, dimmed unless `is_dimmed` is false.

    A translucent screen would send a blended colour for every run of cells. One style costs a slow
    connection far less.
    """

    def __init__(self, screen: Widget, *, is_dimmed: bool = True) -> None:
        self._screen = screen
        self._is_dimmed = is_dimmed
        self._strips: list[Strip] = []

    def set_image(self, buffer: CellBuffer) -> None:
        """Use `buffer` as the background, and repaint the screen if it has changed."""
        if not self._is_dimmed:
            lines = [buffer.build_segments(y) for y in range(buffer.height)]
        elif buffer.theme.depth == "none":  # without colour, text can't be dimmed
            lines = [[Segment(" " * buffer.width)]] * buffer.height
        else:
            style = buffer.theme.resolve_style("edge").style
            lines = [[Segment("".join(row), style)] for row in buffer.characters]
        strips = [Strip(line, buffer.width) for line in lines]
        if strips != self._strips:
            self._strips = strips
            self._screen.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Return the part of the background inside `crop`."""
        strips = (self._strips[y] if y < len(self._strips) else Strip([], 0) for y in crop.line_range)
        return [strip.crop_extend(crop.x, crop.right, None) for strip in strips]
