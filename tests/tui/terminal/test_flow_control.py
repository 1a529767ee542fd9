"""Frame pacing on a real pty."""

import time
from collections import deque

import pytest

from tests.tui.terminal.harness import COMMAND, FIRST_SCREEN_TEXTS, PseudoTerminal


@pytest.mark.parametrize("replies_to_queries", [True, False])
def test_backlog_on_a_slow_connection_stays_under_one_second(replies_to_queries):
    """Simulate 32 kB/s with an unlimited buffer. The backlog is the delay before a pause is seen."""
    arguments = ["flipped", "--size", "2000", "--order", "shuffle", "--epochs", "1e9"]
    with PseudoTerminal(
        COMMAND, *arguments, size=(160, 45), replies_to_queries=replies_to_queries, COLORTERM="truecolor"
    ) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).wait_until_idle(0.3)
        terminal.send_keys(">" * 9 + " ")
        in_transit, drain_time, max_backlog_bytes, deadline = deque(), 0.0, 0, time.monotonic() + 2.5
        while (now := time.monotonic()) < deadline:
            if data := terminal.read_output(0.002):
                drain_time = max(drain_time, now) + len(data) / 32_000
                in_transit.append((drain_time + 0.15, data))
                max_backlog_bytes = max(max_backlog_bytes, (drain_time - now) * 32_000)
            while in_transit and in_transit[0][0] <= now:
                terminal.process_output(in_transit.popleft()[1])
        assert "flat out" in terminal.text
        assert 0 < max_backlog_bytes < 27_000


def test_repeated_keys_skip_frames_but_no_steps():
    with PseudoTerminal(COMMAND, "xor", "--order", "shuffle") as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).wait_until_idle(0.2)
        start = len(terminal.output)
        terminal.send_keys("s" * 802)
        terminal.wait_for_text("epoch 201, row 2")
        assert len(terminal.output) - start < 100_000
