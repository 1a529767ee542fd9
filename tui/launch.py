"""Starting the app, and exiting with the terminal restored and the edits autosaved."""

import asyncio
import gc
import os
import signal
import sys
from contextlib import suppress
from threading import Timer
from typing import NoReturn

from perceptron.text_format import sanitize_text
from tui.app_state import AppState
from tui.startup import StartupOptions
from tui.terminal.flow_control import FlowController

EXIT_SIGNAL_NAMES = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM")
EXIT_TIMEOUT_SECONDS = 3


def configure_textual_environment(is_kiosk: bool) -> None:
    """Set the environment variables that Textual reads on import. If `is_kiosk`, first delete the user's."""
    if is_kiosk:  # Textual's logs and screenshots would write files, and its devtools open a connection
        for name in [name for name in os.environ if name.startswith("TEXTUAL")]:
            del os.environ[name]
    os.environ |= {
        "TEXTUAL_ANIMATIONS": "none",
        "TEXTUAL_COLOR_SYSTEM": "truecolor",  # the theme has already chosen the color depth
        # Legacy key codes pass through tmux and SSH. Textual's Windows driver always enables the kitty
        # keyboard protocol, and there this variable would only stop its sequences from being decoded.
        "TEXTUAL_DISABLE_KITTY_KEY": "0" if sys.platform == "win32" else "1",
        "TEXTUAL_FPS": "500",  # the app paces its own frames, so none need wait for a tick
        "TEXTUAL_SMOOTH_SCROLL": "0",
    }
    for name in ("NO_COLOR", "COLUMNS", "LINES"):  # the last two would override every resize
        os.environ.pop(name, None)


def get_view_names() -> list[str]:
    """Return the names of all the views, which a lesson file may refer to."""
    from tui.state.views import VIEWS

    return [view.name for view in VIEWS]


def launch_app(state: AppState, startup: StartupOptions) -> NoReturn:
    """Run the app on `state`, beginning with `startup`. Then autosave any edits and exit the process."""
    from tui.app import PerceptronApp

    if sys.platform == "win32":
        app = PerceptronApp(state, startup)
    else:
        from tui.terminal.driver import TerminalDriver

        app = PerceptronApp(state, startup, FlowController(), TerminalDriver)
    exit_message: str | None = None  # None until the edits have been autosaved
    signal_exit_status = 0

    def handle_signal(signal_number: int) -> None:
        nonlocal exit_message, signal_exit_status
        if signal_exit_status:
            return
        signal_exit_status = 128 + signal_number
        exit_message = _autosave_edits(state)
        # A normal exit would block if the terminal accepts no more output.
        Timer(EXIT_TIMEOUT_SECONDS, os._exit, [signal_exit_status]).start()
        state.exit_requested = True
        app.exit()

    async def run_app() -> None:
        if sys.platform != "win32":
            for name in EXIT_SIGNAL_NAMES:
                signal_number = getattr(signal, name)
                asyncio.get_running_loop().add_signal_handler(signal_number, handle_signal, signal_number)
        await app.run_async()

    gc.freeze()  # later collections skip the objects made during start-up
    gc.set_threshold(20_000, 10, 100)
    try:
        asyncio.new_event_loop().run_until_complete(run_app())
    finally:
        if exit_message is None:
            exit_message = _autosave_edits(state)
    with suppress(OSError):
        print(exit_message, end="", file=sys.stderr, flush=True)
    autosave_exit_status = 1 if state.autosaver.error_message else 0
    # os._exit doesn't wait for a solver or compiler that is still running on a thread.
    os._exit(signal_exit_status or app.return_code or autosave_exit_status)


def _autosave_edits(state: AppState) -> str:
    """Flush the autosave file. Return the message to print at exit, or "" if nothing is unsaved."""
    if error_message := state.flush_autosave():
        return f"perceptron-tui: the unsaved edits could not be kept: {sanitize_text(error_message)}\n"
    if state.run_to_autosave:
        return "perceptron-tui: your unsaved edits will be offered at the next start.\n"
    return ""
