"""The base classes of the panes, which draw into a cell buffer that Textual's Line API then displays."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import wrap_prose
from tui.rendering.theme import DisplayTheme
from tui.state.render_state import RenderState
from tui.widgets.messages import PaneClicked

DOUBLE_CLICK_SECONDS = 0.4
RIGHT_BUTTON = 3


class Pane(Widget):
    """A widget that displays a RenderState. It requests changes to the application by posting messages."""

    ALLOW_SELECT = False
    base_style: ClassVar[str] = "text"
    accepts_arrow_keys = False  # `tab` can focus the pane, and the arrow keys then go to `move_cursor`

    def __init__(self, name: str) -> None:
        super().__init__(name=name, id=name)
        self.buffer = CellBuffer(0, 0, DisplayTheme())
        self._render_state: RenderState | None = None  # the state that `buffer` shows
        self._strips: dict[int, Strip] = {}
        self._last_click_time, self._last_click_position = 0.0, (0, 0)

    def update_content(self, state: RenderState, width: int, height: int) -> list[int]:
        """Lay out and draw `state` in `width` × `height` cells, and return the lines that changed."""
        old, new = self.buffer, CellBuffer(width, height, state.theme, self.base_style)
        self._render_state, self.buffer = state, new
        self.update_layout(state, width, height)
        self.draw_content(new, state)
        if (old.width, old.height, old.theme) != (width, height, state.theme):
            self._strips = {}
            return list(range(height))
        changed_lines = [
            y
            for y in range(height)
            if old.characters[y] != new.characters[y] or old.styles[y] != new.styles[y]
        ]
        for y in changed_lines:
            self._strips.pop(y, None)
        return changed_lines

    def update_layout(self, state: RenderState, width: int, height: int) -> None:
        """Update the pane's own scroll position and cached layout for `state` at `width` × `height`."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        """Draw `state` into the blank `buffer`. This changes nothing else and starts no work."""
        raise NotImplementedError

    def move_cursor(self, state: RenderState, dx: int, dy: int) -> None:
        """Handle a movement key, which moves by `dx` to the right and `dy` down."""

    def handle_click(self, state: RenderState, x: int, y: int, button: int, is_double_click: bool) -> None:
        """Handle a press of the mouse `button` at the pane's cell (`x`, `y`)."""

    def handle_wheel(self, state: RenderState, x: int, y: int, dy: int) -> None:
        """Handle the mouse wheel at cell (`x`, `y`). By default, focus the pane and move `dy` down."""
        if self.accepts_arrow_keys:
            self.post_message(PaneClicked(self.name or ""))
            self.move_cursor(state, 0, dy)

    def draw_border(
        self, state: RenderState, title: str, footnote: Text | None = None, corner_note: Text | None = None
    ) -> None:
        """Draw the border with `title`, `footnote` and `corner_note`; heavy if `state` focuses this pane."""
        is_focused = state.view_state.focused_pane == self.name
        self.buffer.draw_border(Text(title, "title"), footnote, corner_note, is_focused=is_focused)

    def draw_scrollbar(self, top_index: int, visible_count: int, item_count: int) -> None:
        """Draw a thumb on the right border for `visible_count` of `item_count` items from `top_index`."""
        if not item_count > visible_count > 0:
            return
        track_height = self.buffer.height - 2
        thumb_height = max(1, track_height * visible_count // item_count)
        thumb_top = 1 + (track_height - thumb_height) * top_index // (item_count - visible_count)
        for y in range(thumb_top, thumb_top + thumb_height):
            self.buffer.write_text(self.buffer.width - 1, y, "█", "faint")

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            buffer = self.buffer
            self._strips[y] = (
                Strip(buffer.build_segments(y), buffer.width) if y < buffer.height else Strip([], 0)
            )
        return self._strips[y]

    def render_lines(self, crop: Region) -> list[Strip]:
        # The buffer already has the border and the colors, so Textual's styling pass is skipped.
        strips = [self.render_line(y) for y in crop.line_range]
        if (crop.x, crop.width) == (0, self.buffer.width) and crop.bottom <= self.buffer.height:
            return strips
        return [strip.crop_extend(crop.x, crop.right, None) for strip in strips]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        position, elapsed_seconds = (event.x, event.y), event.time - self._last_click_time
        is_double_click = position == self._last_click_position and elapsed_seconds < DOUBLE_CLICK_SECONDS
        self._last_click_time = 0.0 if is_double_click else event.time  # a third click starts a new pair
        self._last_click_position = position
        if self.accepts_arrow_keys:
            self.post_message(PaneClicked(self.name or ""))
        if self._render_state:
            self.handle_click(self._render_state, event.x, event.y, event.button, is_double_click)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        if self._render_state:
            self.handle_wheel(self._render_state, event.x, event.y, 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        if self._render_state:
            self.handle_wheel(self._render_state, event.x, event.y, -1)


class ViewPane(Pane):
    """A pane that has a tab. `tui.state.views.VIEWS` lists them."""

    def draw_placeholder(self, state: RenderState, title: str, reason: str) -> None:
        """Draw a border with `title` around `reason`, which explains why the view cannot be drawn."""
        self.buffer.write_lines(2, 1, wrap_prose([Text(reason)], self.buffer.width - 4, state.theme))
        self.draw_border(state, title)


def compute_scroll_offset(
    top_index: int, target_index: int | None, item_count: int, visible_count: int
) -> int:
    """Return the index of the first visible item: `top_index`, unless that would hide `target_index`."""
    if target_index is not None and not top_index <= target_index < top_index + visible_count:
        # Scrolling by a page, not by a line, lets most steps redraw only a few cells.
        top_index = target_index if target_index >= top_index else target_index - visible_count + 1
    return max(0, min(top_index, item_count - visible_count))


def get_displayed_row(state: RenderState) -> int:
    """Return the index of the row that a one-row view shows: the selected row, the current one, or 0."""
    selected_row = state.view_state.selected_row
    return selected_row if selected_row is not None else state.current_row or 0
