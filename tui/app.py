"""The Textual app: the input queue, the loop that advances the run, and the pacing of frames."""

from __future__ import annotations

import asyncio
import gc
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from time import perf_counter
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.screen import Screen
from textual.worker import Worker

from tui import kiosk
from tui.actions.dispatch import dispatch_action
from tui.actions.lessons import start_lesson
from tui.actions.startup import show_startup_dialogs
from tui.app_state import AppState
from tui.dialogs.base import ACTION_WORKER_GROUP, Dialog
from tui.dialogs.palette import OptionPalette
from tui.dialogs.picker import UnsavedEditsPrompt
from tui.dialogs.progress import ProgressDialog
from tui.lessons.lesson import load_built_in_lessons
from tui.screens.main import MainScreen
from tui.screens.themes import build_textual_theme
from tui.screens.workers import BackgroundWorkers
from tui.startup import StartupOptions
from tui.terminal.display import DiffRenderingApp
from tui.terminal.flow_control import FlowController
from tui.widgets.messages import UpdateRequested

FRAME_INTERVAL_SECONDS = 1 / 30
KEY_FRAME_INTERVAL_SECONDS = 0.008
TYPE_AHEAD_SECONDS = 0.5  # keys pressed later than this into a job are dropped
MAX_FRAME_HOLD_SECONDS = 0.15  # how long an unfinished action's intermediate frames are withheld
FRAME_HOLD_POLL_SECONDS = 0.002
MESSAGE_TIMEOUT_SECONDS = 1
PRELOAD_DELAY_SECONDS = 0.05


class PerceptronApp(DiffRenderingApp, inherit_bindings=False):
    """The simulator.

    Input events are queued and delivered one at a time, each when the last has been handled in full,
    so keys typed ahead of a dialog or a job reach the screen that they were meant for.
    """

    TITLE = "perceptron-tui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # an action opens it, without the system commands, which write files
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", "Quit", priority=True),
        Binding("ctrl+l", "redraw_screen", "Draw the screen again", priority=True),
    ]

    def __init__(
        self,
        state: AppState,
        startup: StartupOptions | None = None,
        flow_controller: FlowController | None = None,
        driver_class: type[Driver] | None = None,
    ) -> None:
        super().__init__(state.theme, flow_controller, driver_class)
        self.state = state
        self._startup = startup
        if startup and startup.lesson:
            start_lesson(state, startup.lesson)
        self.animation_level = "none"
        if state.is_kiosk:
            self.max_window_size = kiosk.MAX_WINDOW_SIZE
            state.playback.jit_policy.enabled = False
        state.playback.jit_policy.run_loader = self._start_jit_loader
        for is_light in (False, True):
            self.register_theme(build_textual_theme(is_light))
        self.set_reactive(DiffRenderingApp.theme, build_textual_theme(state.theme.light).name)
        self.stylesheet.set_variables(self.get_css_variables())

        self.main_screen = MainScreen(state)
        self.background_workers = BackgroundWorkers(self, state)
        self._input_queue: deque[events.Event] = deque()
        self._is_delivering_input = False
        self._wakeup = asyncio.Event()
        # These are values of perf_counter().
        self._next_slice_time = 0.0
        self._next_frame_time = 0.0
        self._next_key_frame_time = 0.0
        self._frame_hold_deadline = 0.0

    @property
    def dialog(self) -> Dialog[Any] | OptionPalette[Any] | None:
        """The modal screen on top, if there is one."""
        screen = self.screen_stack[-1] if self.screen_stack else None
        return screen if isinstance(screen, Dialog | OptionPalette) else None

    @property
    def is_awaiting_input(self) -> bool:
        """Whether no action is in progress, or its dialog is ready for the user."""
        if dialog := self.dialog:
            return dialog.is_awaiting_input and not isinstance(dialog, ProgressDialog)
        return all(worker.is_finished for worker in self.workers if worker.group == ACTION_WORKER_GROUP)

    @property
    def is_busy(self) -> bool:
        """Whether input, an action or a seek is unfinished. A playing run doesn't count."""
        is_seeking = self.state.playback.is_busy and not self.state.playback.is_playing
        has_input = self._is_delivering_input or bool(self._input_queue)
        return has_input or is_seeking or not self.is_awaiting_input

    @property
    def is_idle(self) -> bool:
        """Whether the screen won't change without input, except through a playing run."""
        is_drawn = self.state.playback.is_playing or not self.main_screen.is_stale
        has_work = self.is_busy or self.background_workers.is_analyzing or self.message_queue_size > 0
        return is_drawn and not has_work

    @property
    def needs_drag_events(self) -> bool:
        return "pictures" in self.state.visible_panes

    def get_default_screen(self) -> Screen[Any]:
        return self.main_screen

    def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, self._prepare_dialog, immediate=True)
        self.update_screen()

    def on_ready(self) -> None:
        self.run_worker(self._run_main_loop())
        if self._startup:
            dispatch_action(self, self.state, partial(show_startup_dialogs, self.state, self._startup))
        if not self.is_headless:
            self.run_worker(self._preload_modules())

    async def on_event(self, event: events.Event) -> None:
        """Queue input events for the main loop, and handle all others as usual."""
        if not isinstance(event, events.InputEvent | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        dialog = self.dialog
        is_late = isinstance(dialog, ProgressDialog) and dialog.progress.elapsed_seconds > TYPE_AHEAD_SECONDS
        if not is_late or _is_cancel_key(event):
            self.record_key_press()
            self._input_queue.append(event)
            self._wakeup.set()

    def on_update_requested(self, message: UpdateRequested) -> None:
        if message.is_urgent:
            self._frame_hold_deadline = 0.0
        self.request_update()

    def on_truecolor_detected(self) -> None:
        """Switch from 256 colors to truecolor. Any other depth was chosen through the environment."""
        if self.state.theme.depth == "256":
            self.state.theme = replace(self.state.theme, depth="truecolor")
            self.request_update()

    def on_dialog_ready(self) -> None:
        self._wakeup.set()

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        if event.worker.is_finished:
            self.request_update()

    def action_interrupt(self) -> None:
        """Cancel every dialog and quit. At the prompt about unsaved edits, quit and leave them autosaved."""
        dialog = self.dialog
        if dialog is None:
            self.main_screen.action_perform("quit_app")
        elif isinstance(dialog, UnsavedEditsPrompt):
            self.state.exit_requested = True
        else:
            dialog.dismiss(None)
            self._input_queue.appendleft(events.Key("ctrl+c", None))  # again, for the screen beneath

    def action_redraw_screen(self) -> None:
        self.redraw_screen()

    def request_update(self) -> None:
        """Have the main loop call `update_screen` when the next frame is due."""
        self.main_screen.is_stale = True
        self._wakeup.set()

    def update_screen(self) -> None:
        """Lay out the panes, start the analyses that they need, and draw them."""
        if self.state.theme != self.color_theme:
            self.color_theme = self.state.theme
            self.theme = build_textual_theme(self.state.theme.light).name
        render_state = self.main_screen.update_layout()
        self.background_workers.start_analyses(render_state)
        self.main_screen.draw_panes(render_state)
        if dialog := self.dialog:
            dialog.backdrop.set_image(self.main_screen.capture_panes())

    def get_frame_delay(self) -> float:
        """Also withhold the frames between a key and its result, such as a dialog that is half laid out."""
        if perf_counter() < self._frame_hold_deadline and not self.is_awaiting_input:
            return FRAME_HOLD_POLL_SECONDS
        return super().get_frame_delay()

    def delay_update(self, delay: float = 0.05) -> None:
        """Do nothing. The command palette calls this as it closes, but `get_frame_delay` covers that."""

    def _prepare_dialog(self, screen: Screen[Any]) -> None:
        """Give `screen`, which is now on top, its backdrop if it is a dialog."""
        if screen is self.dialog:
            self.update_screen()

    def _start_jit_loader(self, load: Callable[[], None]) -> None:
        self.run_worker(load, thread=True, description="load Numba")

    async def _preload_modules(self) -> None:
        """Load what the first dialogs need, in short steps while the user reads the first screen."""
        for module_name in ("perceptron.io.saved_run.writer", "tui.dialogs.file_picker"):
            await asyncio.sleep(PRELOAD_DELAY_SECONDS)
            import_module(module_name)
        await asyncio.sleep(PRELOAD_DELAY_SECONDS)
        load_built_in_lessons()
        gc.freeze()  # these objects are permanent, and scanning them would delay a key

    async def _run_main_loop(self) -> None:
        """Deliver input, advance the run and draw, until exit. Frames may be skipped, but steps never are."""
        while True:
            self._wakeup.clear()
            self._cancel_action_if_requested()
            await self._deliver_queued_input()
            if self.state.exit_requested:
                self.exit()
                return
            self.background_workers.start_autosave()
            delays = [delay for delay in (self._advance_run(), self._draw_if_due()) if delay is not None]
            if self._input_queue and self.is_awaiting_input:
                delays.append(0.0)
            with suppress(TimeoutError):
                async with asyncio.timeout(min(delays, default=None)):
                    await self._wakeup.wait()
            await asyncio.sleep(0)

    def _cancel_action_if_requested(self) -> None:
        """Cancel a slow job or lesson replay if Escape or ctrl+c is queued. Other queued input is dropped."""
        is_replaying = self.state.is_replaying_lesson and self.state.playback.is_busy
        if not (is_replaying or isinstance(self.dialog, ProgressDialog)):
            return
        if cancel_key := next(filter(_is_cancel_key, self._input_queue), None):
            self._input_queue = deque([cancel_key])
            self.state.playback.pause()
            self.workers.cancel_group(self, ACTION_WORKER_GROUP)
            while self.dialog:
                self.pop_screen()

    async def _deliver_queued_input(self) -> None:
        """Deliver queued events while the screen can take them, for at most one frame interval."""
        deadline = perf_counter() + FRAME_INTERVAL_SECONDS
        while self._input_queue and self.is_awaiting_input and not self.state.exit_requested:
            self._is_delivering_input = True
            self._frame_hold_deadline = perf_counter() + MAX_FRAME_HOLD_SECONDS
            await super().on_event(self._input_queue.popleft())
            await self._wait_for_messages()
            self._is_delivering_input = False
            if self.dialog is None:  # a dialog changes the state only in a worker, which asks for an update
                self.main_screen.is_stale = True
            self._next_frame_time = min(self._next_frame_time, self._next_key_frame_time)
            if perf_counter() > deadline:
                return

    async def _wait_for_messages(self) -> None:
        """Wait until the app and the widgets of the top screen have emptied their message queues."""
        nodes = (self, *self.screen.walk_children(with_self=True))
        deadline = perf_counter() + MESSAGE_TIMEOUT_SECONDS
        while perf_counter() < deadline and any(
            node.message_queue_size and node.is_running for node in nodes
        ):
            await asyncio.sleep(0)

    def _advance_run(self) -> float | None:
        """Run a slice of training if one is due. Return the seconds until the next, or None if idle."""
        if not self.state.playback.is_busy:
            self._next_slice_time = 0.0
            return None
        if perf_counter() >= self._next_slice_time:
            self._next_slice_time = perf_counter() + (self.state.playback.run_slice() or 0)
            self.main_screen.is_stale = True
        return max(0.001, self._next_slice_time - perf_counter())

    def _draw_if_due(self) -> float | None:
        """Update a stale screen. If it is too soon for a frame, return the seconds to wait instead."""
        if not self.main_screen.is_stale:
            return None
        start_time = perf_counter()
        if delay := max(0, self._next_frame_time - start_time, self.get_frame_delay()):
            return delay
        self.update_screen()
        end_time = perf_counter()
        frame_seconds = 2 * (end_time - start_time)  # the compositor takes as long again
        # Drawing gets about half of the time while a key repeats, and a quarter while the run plays.
        self._next_key_frame_time = end_time + max(KEY_FRAME_INTERVAL_SECONDS, frame_seconds)
        if self.state.is_kiosk:
            self._next_frame_time = end_time + max(kiosk.FRAME_INTERVAL_SECONDS, 10 * frame_seconds)
        else:
            self._next_frame_time = end_time + max(FRAME_INTERVAL_SECONDS, 3 * frame_seconds)
        return None


def _is_cancel_key(event: events.Event) -> bool:
    return isinstance(event, events.Key) and event.key in ("escape", "ctrl+c")
