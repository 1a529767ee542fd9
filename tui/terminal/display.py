"""The hook under Textual's compositor that sends only changed cells, paced by flow control."""

import asyncio
from time import monotonic
from typing import Any

from rich.console import RenderableType
from textual import events
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size
from textual.screen import Screen

from tui.rendering.theme import DisplayTheme
from tui.terminal.flow_control import FlowController
from tui.terminal.screen_diff import ScreenBuffer, encode_diff

ISOLATED_KEY_SECONDS = 0.15  # a key press this long after the previous one is not an auto-repeat


class DiffRenderingApp(App[None], inherit_bindings=False):
    """A Textual app that composes each frame in a buffer, and sends its difference from the last one."""

    max_window_size = (1000, 300)  # columns and lines; the rest of a larger window is unused

    def __init__(
        self,
        color_theme: DisplayTheme,
        flow_controller: FlowController | None,
        driver_class: type[Driver] | None,
    ) -> None:
        """Frames are encoded for `color_theme`, and paced by `flow_controller` if there is one."""
        super().__init__(driver_class)
        self.color_theme = color_theme
        self.flow_controller = flow_controller
        self.screen_buffer = ScreenBuffer(0, 0, color_theme)  # what the terminal should show
        self._sent_buffer: ScreenBuffer | None = None  # what it does show, or None if unknown
        self._displayed_screen: Screen[Any] | None = None  # the screen that `screen_buffer` holds
        self._retry_timer: asyncio.TimerHandle | None = None
        self._last_key_time = 0.0
        self._isolated_key_time = 0.0

    @property
    def size(self) -> Size:
        """The window size, capped at `max_window_size` even before the driver has reported one."""
        return Size(*map(min, super().size, self.max_window_size))

    def record_key_press(self) -> None:
        """Record the time of a key press, so that the frame for an isolated key gets priority."""
        now = monotonic()
        is_isolated = now - self._last_key_time > ISOLATED_KEY_SECONDS
        self._isolated_key_time = now if is_isolated else 0.0
        self._last_key_time = now

    def get_frame_delay(self) -> float:
        """Return the seconds to wait before sending a frame, or 0 if the connection has capacity now."""
        if self.flow_controller is None:
            return 0.0
        is_isolated_key = monotonic() - self._isolated_key_time < ISOLATED_KEY_SECONDS
        return self.flow_controller.get_frame_delay(is_isolated_key=is_isolated_key)

    def is_displaying(self, screen: Screen[Any]) -> bool:
        """Return whether `screen` is on top, and `screen_buffer` holds it at the current size and theme.

        If so, a change can be written to the buffer directly, which skips Textual's compositor.
        """
        is_current = (self.screen_buffer.size, self.screen_buffer.theme) == (self.size, self.color_theme)
        return is_current and self._displayed_screen is screen and screen.is_active

    def redraw_screen(self) -> None:
        """Send every cell again."""
        self._sent_buffer = None
        if self.screen_stack:
            self.screen.refresh()

    def on_resize(self, event: events.Resize) -> None:
        if event.size != self.screen_buffer.size:
            self._sent_buffer = None

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Override Textual's output: apply the update `renderable` to the buffer, and send the difference."""
        if self._batch_count or not self._running or self._closed or not screen.outer_size:
            return
        if (self.screen_buffer.size, self.screen_buffer.theme) != (screen.outer_size, self.color_theme):
            self.screen_buffer = ScreenBuffer(*screen.outer_size, self.color_theme)
            self._sent_buffer = None
            if not isinstance(renderable, LayoutUpdate):
                renderable = screen._compositor.render_update(full=True)
        if isinstance(renderable, LayoutUpdate):
            for y, strips in enumerate(renderable.strips):
                self.screen_buffer.write_segments(0, y, (segment for strip in strips for segment in strip))
        elif isinstance(renderable, ChopsUpdate):
            for y, start, stop in renderable.spans:
                for end, (x, strip) in zip(renderable.chop_ends[y], renderable.chops[y].items(), strict=True):
                    if strip is not None and x < stop and end > start:
                        self.screen_buffer.write_segments(x, y, strip)
        self._displayed_screen = screen
        self.send_diff()
        self.post_display_hook()

    def send_diff(self) -> None:
        """Send the cells that changed since the last frame, or schedule a retry if the connection is full."""
        if self._retry_timer:
            self._retry_timer.cancel()
        if self._driver is None or self._closed or self.screen_buffer.size != self.size:
            return
        if delay := self.get_frame_delay():
            self._retry_timer = asyncio.get_running_loop().call_later(delay, self.send_diff)
            return
        diff = encode_diff(self._sent_buffer, self.screen_buffer)
        self._sent_buffer = self.screen_buffer.copy()
        if self.flow_controller and self.flow_controller.send_frame:
            self.flow_controller.send_frame(diff)
        elif diff:
            self._driver.write(diff)
            self._driver.flush()
