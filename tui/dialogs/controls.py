"""Widgets and key bindings that several dialogs share."""

from collections.abc import Callable, Iterable
from typing import ClassVar, cast

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from perceptron.text_format import sanitize_text
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import wrap_prose
from tui.rendering.theme import DisplayTheme
from tui.terminal.display import DiffRenderingApp

MAX_INPUT_LENGTH = 20_000
DEFAULT_CONTENT_WIDTH = 72  # of a dialog in 80 columns; assumed until the first layout

# Priority bindings are checked before those of the focused input.
CURSOR_BINDINGS: list[BindingType] = [
    Binding("down,tab", "move_cursor(1)", priority=True),
    Binding("up,shift+tab", "move_cursor(-1)", priority=True),
    Binding("pagedown", "move_cursor(10)", priority=True),
    Binding("pageup", "move_cursor(-10)", priority=True),
]


def sanitize_input(text: str) -> str:
    """Return `text` without control characters, truncated to `MAX_INPUT_LENGTH`."""
    return sanitize_text(text[:MAX_INPUT_LENGTH])


class TextInput(Input):
    """A one-line input that accepts only printable text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("alt+left", "cursor_left_word"),
        Binding("alt+right", "cursor_right_word"),
        Binding("ctrl+backspace,alt+backspace", "delete_left_word"),
    ]

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholder=placeholder, select_on_focus=False)
        self.cursor_blink = False  # an idle screen sends no bytes

    def reset_text(self, text: str) -> None:
        """Show `text`, selected so that typing replaces it, without posting `Input.Changed`."""
        with self.prevent(Input.Changed):
            self.value = text
        self.select_all()

    def validate_value(self, value: str) -> str:
        return sanitize_input(value)

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        self.replace(sanitize_input(event.text.strip()), *self.selection)


class StyledLines(Widget):
    """Shows the lines that `build_lines(width)` returns, word-wrapped and styled like the panes."""

    def __init__(self, theme: DisplayTheme, build_lines: Callable[[int], Iterable[Text]], id: str) -> None:
        super().__init__(id=id)
        self._theme = theme
        self._build_lines = build_lines
        self._cached_width: int | None = None
        self._cached_lines: list[Text] = []

    @property
    def content_width(self) -> int:
        return self.size.width or DEFAULT_CONTENT_WIDTH

    def get_lines(self, width: int) -> list[Text]:
        """Return the lines wrapped to `width`. They are cached until `reload_lines` is called."""
        if width != self._cached_width:
            self._cached_lines = wrap_prose(self._build_lines(width), width, self._theme)
            self._cached_width = width
        return self._cached_lines

    def reload_lines(self) -> None:
        """Build the lines again, and repaint if they have changed."""
        width, old_lines = self._cached_width, self._cached_lines
        if width is None:
            return
        self._cached_width = None
        new_lines = self.get_lines(width)
        if new_lines != old_lines:
            self.refresh(layout=len(new_lines) != len(old_lines))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.get_lines(width))

    def render_lines(self, crop: Region) -> list[Strip]:
        # The terminal may report truecolor after a dialog has opened, so `self._theme` can be stale.
        theme = cast(DiffRenderingApp, self.app).color_theme
        buffer = CellBuffer(self.size.width, crop.height, theme)
        buffer.write_lines(0, 0, self.get_lines(buffer.width)[crop.y : crop.bottom])
        strips = (Strip(buffer.build_segments(y), buffer.width) for y in range(crop.height))
        return [strip.crop(crop.x, crop.right) for strip in strips]
