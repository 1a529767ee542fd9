"""Drives the app under Textual's Pilot, and reads its screen."""

import asyncio
from contextlib import asynccontextmanager
from time import monotonic

from textual.events import Key, MouseDown, MouseUp, Paste
from textual.keys import _character_to_key

from tests.helpers import get_rows, make_run
from tui.actions.dispatch import dispatch_action
from tui.app import PerceptronApp
from tui.app_state import AppState
from tui.rendering.theme import DisplayTheme

TIMEOUT_SECONDS = 20
MAX_LAYOUT_PASSES = 6  # one layout can cause another


def make_key_event(name):
    if len(name) == 1:
        return Key(name if name.isalnum() else _character_to_key(name), name)
    return Key(name, " " if name == "space" else None)


class AppDriver:
    """The input methods return the text of the screen, once it has stopped changing."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.state = pilot.app.state

    @property
    def snapshot(self):
        return self.state.run.take_snapshot()

    @property
    def rows(self):
        return get_rows(self.state.problem.dataset)

    @property
    def text(self):
        """The characters that a terminal would be sent."""
        return "\n".join(map("".join, self.app.screen_buffer.characters))

    def get_pane_text(self, name):
        return "\n".join("".join(row) for row in self.app.main_screen.panes[name].buffer.characters)

    def get_pane_prose(self, name):
        """Return the text inside the border of the pane `name`, as one line with single spaces."""
        return " ".join(" ".join(line[1:-1] for line in self.get_pane_text(name).splitlines()[1:-1]).split())

    async def press(self, keys):
        """Press the space-separated `keys`, each after the previous one's action has finished."""
        for key in keys.split():
            await self.app.on_event(make_key_event(key))
            await self.wait_until(lambda: not self.app.is_busy)
        return await self.wait_for_screen()

    def start_action(self, callback):
        """Start `callback(state)` as an action, as a key would."""
        self.app.call_later(dispatch_action, self.app, self.state, lambda: callback(self.state))
        self.app.call_later(self.app.request_update)

    async def run_action(self, callback):
        """Run `callback(state)` as an action, until it finishes or its dialog is waiting for input."""
        self.start_action(callback)
        return await self.wait_for_screen()

    async def wait_for_screen(self):
        """Wait until the app is idle, and return the text of the screen."""
        await self.wait_until(lambda: self.app.is_idle)
        if self.state.playback.is_playing:
            self.app.update_screen()
        return await self.flush_screen()

    async def flush_screen(self):
        """Apply the pending layouts and repaints without waiting for Textual's timer, and return the text."""
        for _ in range(MAX_LAYOUT_PASSES):
            await self._wait_for_messages()
            await asyncio.sleep(0)
            if self.app.is_running:
                self.app.screen._on_timer_update()
            await asyncio.sleep(0)
        return self.text

    async def _wait_for_messages(self):
        nodes = [self.app, *self.app.screen.walk_children(with_self=True)]
        await self.wait_until(lambda: not any(node.message_queue_size and node.is_running for node in nodes))

    async def wait_until(self, condition):
        """Wait until `condition()` is true or the app exits. Fail after `TIMEOUT_SECONDS`."""
        start_time = monotonic()
        while not condition() and self.app.is_running and not self.state.exit_requested:
            elapsed_seconds = monotonic() - start_time
            assert self.app._exception is None and elapsed_seconds < TIMEOUT_SECONDS, self.text
            await asyncio.sleep(0.002 if elapsed_seconds > 0.01 else 0)

    async def paste_text(self, text, then="enter"):
        """Paste `text`, and press the keys `then`."""
        await self.app.on_event(Paste(text))
        return await self.press(then)

    async def fill_field(self, name, text, then=""):
        """Move to the form field `name` with the arrow keys, paste `text`, and press the keys `then`."""
        form = self.app.dialog
        names = [field.name for field in form.visible_fields]
        offset = names.index(name) - names.index(form.current_field.name)
        await self.press(("down " if offset > 0 else "up ") * abs(offset))
        return await self.paste_text(text, then)

    async def click(self, label, offset=0, **options):
        """Click `offset` cells to the right of the start of `label` on the screen."""
        y, line = next((y, line) for y, line in enumerate(self.text.splitlines()) if label in line)
        return await self.click_at(line.index(label) + offset, y, **options)

    async def click_at(self, x, y, button=1):
        for event_class in (MouseDown, MouseUp):
            await self.app.on_event(event_class(None, x, y, 0, 0, button, False, False, False))
        return await self.wait_for_screen()

    async def resize(self, *size):
        await self.pilot.resize_terminal(*size)
        await self.wait_until(lambda: self.app.screen_buffer.size == size)
        return await self.wait_for_screen()


@asynccontextmanager
async def run_app(data="walk", size=(80, 24), theme=None, kiosk=False, shape=None, startup=None, **options):
    """Yield a driver of the app on `data`, with the generator options `shape` and the settings `options`."""
    app = PerceptronApp(AppState(make_run(data, shape, **options), theme or DisplayTheme(), kiosk), startup)
    app.state.playback.jit_policy.enabled = False  # compiling would take longer than these runs
    async with app.run_test(size=size) as pilot:
        driver = AppDriver(pilot)
        await driver.wait_until(lambda: app.screen_buffer.size == size)
        await driver.wait_for_screen()
        yield driver
