"""The progress line and ctrl+c handling for long-running commands."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from time import monotonic

from perceptron.training.run import Run
from tui.cli.output import print_notice
from tui.formatting.progress import format_reading_progress

EXIT_INTERRUPTED = 130
DISPLAY_DELAY_SECONDS = 0.7
REFRESH_INTERVAL_SECONDS = 0.2


class ProgressReporter:
    """A context manager that shows a message and the elapsed time on standard error, if that is a terminal.

    The line appears after `DISPLAY_DELAY_SECONDS` and is erased on exit. A thread draws it, so the time
    advances during stages that report nothing.
    """

    def __init__(self, message: str = "", *, quiet: bool = False) -> None:
        """Nothing is shown while `message` is empty, or at all if `quiet` is true."""
        self.is_interrupted = False
        self._message = message
        self._is_quiet = quiet
        self._is_interrupt_requested = False
        self._finished = Event()
        self._display_thread: Thread | None = None

    def __enter__(self) -> ProgressReporter:
        if not self._is_quiet and sys.stderr.isatty():
            self._display_thread = Thread(target=self._display_progress, args=(monotonic(),), daemon=True)
            self._display_thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        if self._display_thread:
            self._display_thread.join()

    def _display_progress(self, start_time: float) -> None:
        """Redraw the message and the seconds since `start_time` until the `with` block exits."""
        self._finished.wait(DISPLAY_DELAY_SECONDS)
        while not self._message and not self._finished.is_set():
            self._finished.wait(REFRESH_INTERVAL_SECONDS)
        if self._finished.is_set():
            return

        # Imported only now, so that a short command never pays for it.
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        live_display = Live(
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        with suppress(OSError), live_display:  # OSError: the terminal has been closed
            live_display.console.show_cursor()  # or ctrl+z would leave the shell without one
            while not self._finished.is_set():
                line = f"{self._message}  {monotonic() - start_time:.0f} s"
                live_display.update(Text(line), refresh=True)
                self._finished.wait(REFRESH_INTERVAL_SECONDS)

    def check_interrupt(self) -> None:
        """Raise KeyboardInterrupt if ctrl+c has been pressed inside `catch_interrupt`."""
        if self._is_interrupt_requested:
            self.is_interrupted = True
            raise KeyboardInterrupt

    def set_message(self, message: str) -> None:
        """Check for ctrl+c, and then replace the displayed text with `message`."""
        self.check_interrupt()
        self._message = message

    def report_reading(self, fraction: float) -> None:
        """Show that `fraction` of a table, from 0 to 1, has been read."""
        self.set_message(format_reading_progress(fraction))

    def report_writing(self, line_count: int, *, to_file: bool = False) -> None:
        """Show that `line_count` lines have been written, unless they are going to the terminal."""
        if to_file or not sys.stdout.isatty():
            self.set_message(f"Written: {line_count:,} lines")

    def report_training(self, run: Run) -> None:
        """Show the current epoch and update count of `run`."""
        epoch = run.step // run.epoch_length + 1
        self.set_message(f"Epoch {epoch:,}, {run.state.updates:,} updates (ctrl+c stops here)")

    @contextmanager
    def catch_interrupt(self) -> Iterator[None]:
        """Make ctrl+c exit the block at its next progress report, where a run's state is consistent."""

        def request_interrupt(*_: object) -> None:
            self._is_interrupt_requested = True

        previous_handler = signal.signal(signal.SIGINT, request_interrupt)
        try:
            with suppress(KeyboardInterrupt):
                yield
        finally:
            signal.signal(signal.SIGINT, previous_handler)
            self._is_interrupt_requested = False


@contextmanager
def protect_save(file_name: str) -> Iterator[ProgressReporter]:
    """Show progress while the block saves `file_name`, and protect it from one ctrl+c.

    The first ctrl+c only sets `is_interrupted` on the yielded reporter. The second aborts the save.
    """

    def handle_interrupt(*_: object) -> None:
        if progress.is_interrupted:
            raise KeyboardInterrupt
        progress.is_interrupted = True
        progress.set_message("Finishing the save (ctrl+c again abandons it)")

    progress = ProgressReporter("Saving")
    previous_handler = signal.signal(signal.SIGINT, handle_interrupt)
    try:
        with progress:
            yield progress
    except BaseException as error:
        if not isinstance(error, Exception):  # a signal; an exception has its own message
            print_notice(f"The save was abandoned: {file_name} was not written.")
        raise
    finally:
        signal.signal(signal.SIGINT, previous_handler)
