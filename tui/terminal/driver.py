"""Textual's Unix driver, with flow control and tolerance of invalid input and a closed terminal."""

import os
import re
import select
import signal
from codecs import getincrementaldecoder
from contextlib import suppress
from math import inf
from time import monotonic, sleep
from typing import Any, cast

from textual.constants import ESCAPE_DELAY
from textual.drivers.linux_driver import LinuxDriver

from tui.terminal.capabilities import should_query_truecolor
from tui.terminal.color_query import PARTIAL_REPLY, TRUECOLOR_QUERY
from tui.terminal.flow_control import REPLY_TIMEOUT_SECONDS, STATUS_REPLY, FlowController
from tui.terminal.input_parser import ESC, InputParser

FINAL_REPLY_TIMEOUT_SECONDS = 0.8
# ESC may begin an arrow key's sequence. Only a slow connection needs Textual's 100 ms for the rest of it.
LOCAL_ESCAPE_TIMEOUT_SECONDS = 0.015
SEQUENCE_TIMEOUT_SECONDS = 0.2
COLOR_REPLY_ESCAPE_TIMEOUT_SECONDS = 0.5  # while ESC may begin the reply to the truecolor query
SEQUENCE_CONTINUATION = re.compile(rb"[\[O]|P[01]")  # what follows ESC in a key's sequence or in a reply
PASTE_TIMEOUT_SECONDS = 2
IDLE_POLL_SECONDS = 0.04
# Mouse-motion and focus reports would congest a slow connection, and reach the shell if it dropped.
# Old terminals print the OSC request for the mouse pointer's shape as text.
SUPPRESSED_SEQUENCES = ("\x1b[?1003h", "\x1b[?1004h", "\x1b[?1015h", "\x1b]")
REPORT_CLICKS = "\x1b[?1002l\x1b[?1000h"
REPORT_DRAGS = "\x1b[?1002h"


class _TerminalOutput:
    """Unbuffered standard output that ignores write errors, which would kill Textual's writer thread."""

    def write(self, text: str) -> None:
        data = text.encode(errors="replace")
        with suppress(OSError):
            while data:
                select.select([], [1], [])
                with suppress(BlockingIOError):
                    data = data[os.write(1, data) :]

    def flush(self) -> None:
        """Do nothing, since `write` buffers no output."""


class TerminalDriver(LinuxDriver):
    """A driver that reports its output to the app's flow controller, and reads keys with `InputParser`."""

    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(app, **options)
        self._file: Any = _TerminalOutput()
        self._rendering_app = app
        self._flow_controller = cast(FlowController, app.flow_controller)
        self._flow_controller.send_frame = self._send_frame
        self._is_closing = False
        self._reports_drags = False
        # NO_COLOR has been removed from the environment by now, but the theme reflects it.
        self._needs_color_query = app.color_theme.depth == "256" and should_query_truecolor(os.environ)
        self._color_query_time: float | None = None

    def write(self, data: str) -> None:
        """Write `data` and count its bytes for flow control, unless it is a suppressed sequence."""
        if data.startswith(SUPPRESSED_SEQUENCES):
            return
        self._flow_controller.record_sent_bytes(len(data.encode(errors="replace")))
        super().write(data)

    def flush(self) -> None:
        """End a batch of output with a status query, if one is due."""
        if not self._is_closing and (query := self._flow_controller.take_status_query()):
            super().write(query)

    def _send_frame(self, data: str) -> None:
        """Write the frame `data`, which may be empty, with any due mouse-mode change and status query."""
        if not self._is_closing:
            self._set_drag_reporting(enabled=self._rendering_app.needs_drag_events)
            if data:
                self.write(data)
            self.flush()

    def _set_drag_reporting(self, *, enabled: bool) -> None:
        """Ask the terminal to report mouse drags if `enabled`, or else only clicks."""
        if enabled != self._reports_drags:
            self._reports_drags = enabled
            self.write(REPORT_DRAGS if enabled else REPORT_CLICKS)

    def start_application_mode(self) -> None:
        """Enter application mode, at start-up or after a suspend, and schedule a full redraw."""
        self._is_closing = False
        super().start_application_mode()  # type: ignore[no-untyped-call]
        if self._needs_color_query:
            self._needs_color_query = False
            self._color_query_time = monotonic()
            self.write(TRUECOLOR_QUERY)
        # After a suspend this runs in a signal handler, which may have interrupted a frame.
        self._loop.call_soon_threadsafe(self._rendering_app.redraw_screen)

    def _is_awaiting_color_reply(self, timeout: float = FINAL_REPLY_TIMEOUT_SECONDS) -> bool:
        """Return whether the truecolor query is under `timeout` seconds old and may still get a reply.

        Replies arrive in order, so none can follow the reply to the first frame's status query.
        """
        if self._color_query_time is None or self._flow_controller.has_replied:
            return False
        return monotonic() - self._color_query_time < timeout

    def disable_input(self) -> None:
        """Stop reading input, after waiting for replies that would otherwise reach the shell."""
        self._set_drag_reporting(enabled=False)
        if not self._is_closing:
            self._is_closing = True
            deadline = monotonic() + FINAL_REPLY_TIMEOUT_SECONDS
            while self._is_awaiting_color_reply() or (
                self._flow_controller.is_awaiting_reply and monotonic() < deadline
            ):
                sleep(0.005)
        super().disable_input()

    def _get_terminal_size(self) -> tuple[int, int]:
        """Return the terminal's columns and lines, capped at the app's `max_window_size`."""
        width, height = super()._get_terminal_size()
        max_width, max_height = self._rendering_app.max_window_size
        return min(width, max_width), min(height, max_height)

    def run_input_thread(self) -> None:
        """Read the terminal and post its events until exit. Raise SIGHUP if the terminal closes."""
        parser = InputParser()
        decoder = getincrementaldecoder("utf-8")("replace")
        escape_time = -SEQUENCE_TIMEOUT_SECONDS  # when a lone ESC was last reported as the Escape key
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], self._get_read_timeout(parser))[0]:
                if not (data := self._read_input()):
                    os.kill(os.getpid(), signal.SIGHUP)
                    return
                for _ in range((parser.pending_text.encode() + data).count(STATUS_REPLY)):
                    self._flow_controller.record_reply()
                data = data.replace(STATUS_REPLY, b"")  # a reply can arrive inside a key's sequence
                follows_escape = monotonic() < escape_time + SEQUENCE_TIMEOUT_SECONDS
                if follows_escape and SEQUENCE_CONTINUATION.match(data) and not parser.pending_text:
                    data = b"\x1b" + data  # the ESC began a sequence, so these bytes are not separate keys
                messages = parser.parse_text(decoder.decode(data))
            else:
                if parser.pending_text == ESC:
                    escape_time = monotonic()
                messages = parser.flush_pending()
            for message in messages:
                self.process_message(message)

    def _get_read_timeout(self, parser: InputParser) -> float:
        """Return the seconds to wait for more input before flushing what `parser` has pending."""
        if PARTIAL_REPLY.fullmatch(parser.pending_text) and self._is_awaiting_color_reply(timeout=inf):
            return REPLY_TIMEOUT_SECONDS
        if parser.pending_text == ESC:
            if self._is_awaiting_color_reply():
                return COLOR_REPLY_ESCAPE_TIMEOUT_SECONDS
            return LOCAL_ESCAPE_TIMEOUT_SECONDS if self._flow_controller.is_low_latency else ESCAPE_DELAY
        if parser.is_pasting:
            return PASTE_TIMEOUT_SECONDS
        return SEQUENCE_TIMEOUT_SECONDS if parser.pending_text else IDLE_POLL_SECONDS

    def _read_input(self) -> bytes:
        """Return the available input, or b"" if the terminal has closed."""
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
