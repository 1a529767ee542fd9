"""Measurement of a process's duration and memory, and of a terminal program's latency."""

import subprocess
import sys
import time
from typing import NamedTuple

from tests.tui.terminal.harness import PseudoTerminal

STATUS_QUERY = b"\x1b[5n"
STATUS_REPLY = b"\x1b[0n"
MIN_FIRST_SCREEN_BYTES = 3000
# A child's peak memory starts from its parent's, so the parent must be a small process.
PEAK_MEMORY_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure_process_seconds(*arguments):
    """Run the command `arguments`, which must succeed, and return its wall-clock time."""
    start_time = time.perf_counter()
    result = subprocess.run(list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert result.returncode == 0, result.stderr
    return time.perf_counter() - start_time


def measure_peak_megabytes(*arguments):
    """Run the command `arguments`, and return its peak resident memory."""
    output = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY_SCRIPT, *map(str, arguments)])
    return int(output) / (1e6 if sys.platform == "darwin" else 1e3)


class OutputBurst(NamedTuple):
    first_byte_seconds: float
    last_byte_seconds: float
    byte_count: int


class TimingTerminal(PseudoTerminal):
    """A pty that times output and replies to status queries, without emulating a screen."""

    _previous_bytes = b""

    def reply_to_queries(self, data):
        """Reply to each status query in `data`, including one that is split between two reads."""
        data = self._previous_bytes + data
        self._previous_bytes = data[-(len(STATUS_QUERY) - 1) :]
        if self.replies_to_queries:
            self.send_keys(STATUS_REPLY * data.count(STATUS_QUERY))

    def measure_burst(self, *, idle_seconds=0.2, timeout=60):
        """Read until output pauses for `idle_seconds`. Return None if none arrives within `timeout`."""
        start_time = time.perf_counter()
        arrival_seconds = []
        byte_count = 0
        while data := self.read_output(idle_seconds if byte_count else timeout):
            arrival_seconds.append(time.perf_counter() - start_time)
            byte_count += len(data)
            self.reply_to_queries(data)
            if arrival_seconds[-1] > timeout:
                break
        return OutputBurst(arrival_seconds[0], arrival_seconds[-1], byte_count) if byte_count else None

    def measure_first_screen(self):
        """Return the seconds until the last byte of the first complete screen."""
        start_time = time.perf_counter()
        byte_count = 0
        while byte_count < MIN_FIRST_SCREEN_BYTES:
            burst_start_seconds = time.perf_counter() - start_time
            burst = self.measure_burst(idle_seconds=0.7)
            byte_count += burst.byte_count
        return burst_start_seconds + burst.last_byte_seconds
