"""Latency over a simulated slow link, and for thirty kiosks on one host."""

import re
import select
import subprocess
import tempfile
import time
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median, quantiles

from tests.benchmarks.measurement import STATUS_QUERY, STATUS_REPLY, TimingTerminal
from tests.tui.terminal.harness import COMMAND
from tests.tui.terminal.sshd import read_guest_config, start_sshd

BYTES_PER_SECOND = 32_000
ONE_WAY_DELAY_SECONDS = 0.15
PACKET_BYTES = 1000
USER_COUNT = 30
TYPING_SECONDS = 20


class SlowLink:
    """Buffers a terminal's output without limit, as SSH does, and delivers it at `BYTES_PER_SECOND`."""

    def __init__(self, terminal):
        self._terminal = terminal
        self._output_queue = deque()  # of (delivery time, bytes)
        self._input_queue = deque()
        self._busy_until = 0.0

    def send_keys(self, keys):
        self._input_queue.append((time.monotonic() + ONE_WAY_DELAY_SECONDS, keys))

    def wait_for_output(self, pattern, *, timeout):
        """Deliver traffic until the output matches `pattern` or `timeout` passes. Return the seconds."""
        start_time = time.monotonic()
        delivered = b""
        while (now := time.monotonic()) < start_time + timeout and not re.search(pattern, delivered):
            self._enqueue_output(self._terminal.read_output(0.002), now)
            while self._input_queue and self._input_queue[0][0] <= now:
                self._terminal.send_keys(self._input_queue.popleft()[1])
            while (
                self._output_queue and self._output_queue[0][0] <= now and not re.search(pattern, delivered)
            ):
                delivered = delivered[-3:] + self._output_queue.popleft()[1]
                if self._terminal.replies_to_queries and (query_count := delivered.count(STATUS_QUERY)):
                    self.send_keys(STATUS_REPLY * query_count)
        return now - start_time

    def _enqueue_output(self, data, now):
        for start in range(0, len(data), PACKET_BYTES):
            packet = data[start : start + PACKET_BYTES]
            self._busy_until = max(self._busy_until, now) + len(packet) / BYTES_PER_SECOND
            self._output_queue.append((self._busy_until + ONE_WAY_DELAY_SECONDS, packet))


def benchmark_slow_link(environment):
    yield "Terminal", "Size", "Pause shown after, s", "Quit after, s"
    for replies in (True, False):
        for size in ((80, 24), (160, 45)):
            rounds = [measure_pause_and_quit(environment, size, replies=replies) for _ in range(4)]
            worst_seconds = (f"{max(column):.2f}" for column in zip(*rounds, strict=True))
            yield "replies to queries" if replies else "never replies", f"{size[0]}×{size[1]}", *worst_seconds


def measure_pause_and_quit(environment, size, *, replies):
    """Return the seconds that a pause and a quit take to be seen, during a run at maximum speed."""
    arguments = (environment.command, "flipped", "--size", 500, "--order", "shuffle", "--epochs", 10**9)
    with TimingTerminal(*arguments, size=size, replies_to_queries=replies) as terminal:
        terminal.measure_first_screen()
        link = SlowLink(terminal)
        link.send_keys(">" * 9 + " ")
        link.wait_for_output(rb"never", timeout=2)
        link.send_keys(" ")
        pause_seconds = link.wait_for_output(rb"paused", timeout=30)
        link.send_keys(" ")
        link.wait_for_output(rb"never", timeout=2)
        link.send_keys("q")
        return pause_seconds, link.wait_for_output(rb"\x1b\[\?1049l", timeout=30)


def measure_typing_latencies(terminals):
    """Press a key about twice a second in each of `terminals`, and return every latency in milliseconds."""
    rng = Random(0)
    latencies = []
    next_press_times = {terminal: time.monotonic() + rng.random() / 2 for terminal in terminals}
    pending_press_times = {}
    press_counts = dict.fromkeys(terminals, 0)
    deadline = time.monotonic() + TYPING_SECONDS
    while (now := time.monotonic()) < deadline:
        for terminal in terminals:
            if terminal not in pending_press_times and now >= next_press_times[terminal]:
                press_counts[terminal] += 1
                terminal.send_keys("s" if press_counts[terminal] % 20 else "r")
                pending_press_times[terminal] = now
                next_press_times[terminal] = now + 0.25 + rng.random() / 2
        readable = select.select([terminal.fd for terminal in terminals], [], [], 0.001)[0]
        for terminal in terminals:
            if terminal.fd in readable:
                terminal.reply_to_queries(terminal.read_output(0))
                if terminal in pending_press_times:
                    latencies.append((time.monotonic() - pending_press_times.pop(terminal)) * 1e3)
    return latencies


def measure_kiosk_megabytes(command):
    """Return the resident memory of each running kiosk of `command`."""
    pids = subprocess.check_output(["pgrep", "-f", f"python.* {command} --kiosk"], text=True).split()
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in pids]
    return [int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1e3 for status in statuses]


def benchmark_kiosks(environment):
    """Connect `USER_COUNT` real ssh clients to a server on the loopback address."""
    config = read_guest_config().replace(COMMAND, str(environment.command))
    with (
        tempfile.TemporaryDirectory() as directory,
        start_sshd(Path(directory), config) as ssh_command,
        ExitStack() as stack,
    ):
        terminals = []
        for _ in range(USER_COUNT):
            terminals.append(stack.enter_context(TimingTerminal(*ssh_command, "-t", "-C")))
            terminals[-1].measure_first_screen()
        latencies = measure_typing_latencies(terminals)
        megabytes = measure_kiosk_megabytes(environment.command)
    yield "Users", "Largest, MB resident", "Keys", "Median, ms", "95% within, ms"
    yield (
        len(megabytes),
        f"{max(megabytes):.0f}",
        len(latencies),
        f"{median(latencies):.0f}",
        f"{quantiles(latencies, n=20)[-1]:.0f}",
    )
