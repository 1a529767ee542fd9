"""Run the command on a Unix pty with Textual's real Windows driver and a fake console API.

This file stands in for `textual.drivers.win32`, the only part of that driver that needs Windows.
"""

import os
import select
import sys
import termios
import tty
from threading import Thread
from types import SimpleNamespace


def enable_application_mode():
    """Put the terminal in raw mode, and return a function that restores it."""
    attributes = termios.tcgetattr(0)
    tty.setraw(0)
    return lambda: termios.tcsetattr(0, termios.TCSANOW, attributes)


class EventMonitor(Thread):
    """Feed standard input to Textual's parser, as the real console monitor does."""

    def __init__(self, loop, app, exit_event, process_event):
        super().__init__(daemon=True)
        self.exit_event, self.process_event = exit_event, process_event

    def run(self):
        from textual._xterm_parser import XTermParser
        from textual.events import Resize
        from textual.geometry import Size

        size = Size(*os.get_terminal_size(0))
        self.process_event(Resize(size, size))
        parser = XTermParser()
        while not self.exit_event.is_set():
            is_readable = select.select([0], [], [], 0.02)[0]
            for event in parser.feed(os.read(0, 4096).decode()) if is_readable else parser.tick():
                self.process_event(event)


if __name__ == "__main__":
    import tui.launch
    from tui.cli.main import main

    sys.modules["textual.drivers.win32"] = sys.modules[__name__]
    os.environ["TEXTUAL_DRIVER"] = "textual.drivers.windows_driver:WindowsDriver"
    tui.launch.sys = SimpleNamespace(platform="win32", stderr=sys.stderr)
    main()
