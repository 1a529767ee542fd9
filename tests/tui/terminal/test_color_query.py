"""Asking the terminal whether it has truecolor, on a real pty."""

import time

import pytest

from tests.tui.terminal.harness import COMMAND, FIRST_SCREEN_TEXTS, PseudoTerminal
from tui.terminal.color_query import TRUECOLOR_QUERY, TruecolorDetected
from tui.terminal.input_parser import InputParser

TRUECOLOR_TINT = b"48;2;21;43;71"  # of the region of class 0
SUPPORTED_REPLY = b"\x1bP1$r0;8;48:2::18:22:31m\x1b\\"


@pytest.mark.parametrize(
    ("reply_parts", "has_truecolor"),
    [
        ([SUPPORTED_REPLY], True),
        ([SUPPORTED_REPLY[:9], SUPPORTED_REPLY[9:]], True),
        ([b"\x1bP0$r\x1b\\\x1bP1+r5463\x1b\\"], True),
        ([b"\x1bP1$r0;8;48;5;233m\x1b\\\x1bP0+r5463\x1b\\"], False),
        ([], False),
    ],
    ids=["DECRQSS", "in two parts", "XTGETTCAP", "rounded to 256 colors", "no reply"],
)
def test_late_reply_selects_the_depth_and_is_not_read_as_keys(reply_parts, has_truecolor):
    with PseudoTerminal(COMMAND, replies_to_queries=False) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS)
        assert TRUECOLOR_QUERY.encode() in terminal.output and "5463" not in terminal.text
        for part in reply_parts:
            terminal.send_keys(part)
            time.sleep(0.05)
        terminal.send_keys("s")
        terminal.wait_for_text("walk · epoch 1, row 1 of 4 · rate 0.1", "predicts 0").wait_until_idle()
        assert (TRUECOLOR_TINT in terminal.output) == has_truecolor


@pytest.mark.parametrize(
    "environment",
    [{"NO_COLOR": "1"}, {"COLORTERM": "256"}, {"TERM": "vt100"}, {"TERM": "tmux-256color"}],
    ids=str,
)
def test_terminal_is_not_asked_if_the_environment_decides(environment):
    with PseudoTerminal(COMMAND, **environment) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS)
        assert b"\x1bP" not in terminal.output


@pytest.mark.parametrize("split_index", range(len(SUPPORTED_REPLY)))
def test_reply_split_at_any_index_yields_no_key(split_index):
    parser, reply = InputParser(), SUPPORTED_REPLY.decode()
    messages = [*parser.parse_text(reply[:split_index]), *parser.parse_text(reply[split_index:])]
    assert list(map(type, messages)) == [TruecolorDetected]


def test_escape_key_before_a_reply_or_capital_p_is_delivered():
    parser = InputParser()
    escape, detection = parser.parse_text("\x1b" + SUPPORTED_REPLY.decode())
    assert (escape.key, type(detection)) == ("escape", TruecolorDetected)
    assert [event.key for event in (*parser.parse_text("\x1bP"), *parser.flush_pending())] == ["escape", "P"]


def test_late_reply_recolors_an_open_dialog():
    with PseudoTerminal(COMMAND, "learn", replies_to_queries=False) as terminal:
        terminal.wait_for_text("Lessons").wait_until_idle()
        start = len(terminal.output)
        terminal.send_keys(SUPPORTED_REPLY)
        while b"48;2;" not in terminal.output[start:]:
            assert terminal.process_output(terminal.read_output(30))
        terminal.wait_until_idle()
        terminal.send_keys("\x0c")  # ctrl+l sends every cell again
        redrawn = terminal.process_output(terminal.read_output(30)) + terminal.wait_until_idle()
        assert b"Lessons" in redrawn and b"48;5;" not in redrawn
