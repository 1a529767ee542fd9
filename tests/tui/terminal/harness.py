"""Running a program on a real pseudo-terminal, with its screen emulated by pyte."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte

COMMAND = str(Path(sys.executable).with_name("perceptron-tui"))
FIRST_SCREEN_TEXTS = ("Weights", "q quit")
# Starts a session with the pty as its controlling terminal, as a login does, and then runs the command.
LOGIN_SCRIPT = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"
INHERITED_VARIABLES = ("PATH", "HOME", "PYTHONPATH", "XDG_STATE_HOME")
# The alternate screen, click reports, drag reports and bracketed paste.
PRIVATE_MODES = (b"1049", b"1000", b"1002", b"2004")


def build_patched_command(patches):
    """Return a command that runs perceptron-tui with `patches`: source code keyed by dotted name.

    A name that doesn't exist is an error, so a rename can't silently disable a patch.
    """
    lines = ["import time", "from unittest.mock import patch", "from tui.cli.main import main"]
    lines += [f"patch({name!r}, {source}).start()" for name, source in patches.items()]
    return [sys.executable, "-c", "\n".join([*lines, "main()"])]


class PseudoTerminal:
    """A context manager that runs `arguments` on a pty, with `environment` added to a minimal environment."""

    def __init__(self, *arguments, size=(80, 24), replies_to_queries=True, **environment):
        self.fd, self.tty = os.openpty()
        self.screen = pyte.Screen(*size)
        self.replies_to_queries = replies_to_queries
        if replies_to_queries:
            self.screen.write_process_input = self.send_keys
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(*size)
        inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
        environment = inherited | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | environment
        login = [sys.executable, "-IS", "-c", LOGIN_SCRIPT]
        self.process = subprocess.Popen([*login, *map(str, arguments)], stdin=self.tty, env=environment)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self.hang_up()
        os.close(self.tty)

    def hang_up(self):
        """Close the controlling side of the pty, which sends SIGHUP to the program."""
        if self.fd is not None:
            os.close(self.fd)
            self.fd = None

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("HHHH", lines, columns, 0, 0))

    def send_keys(self, keys):
        os.write(self.fd, keys if isinstance(keys, bytes) else keys.encode())

    def read_output(self, timeout):
        """Return the next output without displaying it, or b"" if none comes within `timeout` seconds."""
        return os.read(self.fd, 1 << 16) if select.select([self.fd], [], [], timeout)[0] else b""

    def process_output(self, data):
        """Display `data` on the emulated screen, append it to `output`, and return it."""
        self.output += data
        self._stream.feed(data)
        return data

    def wait_until_idle(self, idle_seconds=0.15):
        """Display output until none has come for `idle_seconds`, and return that output."""
        start = len(self.output)
        while self.process_output(self.read_output(idle_seconds)):
            pass
        return self.output[start:]

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def wait_for_text(self, *texts, timeout=30):
        """Display output until all of `texts` are on screen, for up to `timeout` seconds. Return self."""
        deadline = time.monotonic() + timeout
        while not all(text in self.text for text in texts):
            if self.process.poll() is not None:
                deadline = min(deadline, time.monotonic() + 0.5)
            assert time.monotonic() < deadline, f"timed out waiting for {texts}:\n{self.text}"
            while (
                self.process_output(self.read_output(0.02))
                and time.monotonic() < deadline
                and select.select([self.fd], [], [], 0)[0]
            ):
                pass
        return self

    def wait_for_exit(self, timeout=20):
        """Display output until the program exits, and return its status. Fail after `timeout` seconds."""
        deadline = time.monotonic() + timeout
        while self.process.poll() is None:
            assert time.monotonic() < deadline, f"timed out waiting for the process to exit:\n{self.text}"
            if self.fd is None:
                time.sleep(0.01)
            else:
                self.process_output(self.read_output(0.01))
        if self.fd is not None:
            self.wait_until_idle(0.02)
        return self.process.returncode

    @property
    def is_restored(self):
        """Whether the terminal is in the state that a shell expects: echo, line input, a cursor, no modes."""
        flags = termios.tcgetattr(self.tty)[3]
        enabled_modes = [
            mode
            for mode in PRIVATE_MODES
            if self.output.rfind(b"?%sh" % mode) > self.output.rfind(b"?%sl" % mode)
        ]
        return (
            bool(flags & termios.ECHO and flags & termios.ICANON)
            and not enabled_modes
            and not self.screen.cursor.hidden
        )
