"""Detecting color depth and ASCII-only terminals."""

import re
from pathlib import Path

import pytest

from tests.tui.terminal.harness import COMMAND, FIRST_SCREEN_TEXTS, PseudoTerminal
from tui.terminal.capabilities import detect_theme

COLOR_SEQUENCE = re.compile(rb"\x1b\[(?:\d+;)*(?:3[0-8]|4[0-8]|9\d|10\d)(?:;\d+)*m")


@pytest.mark.parametrize(
    ("flags", "environment", "has_color"),
    [
        (["--ascii"], {}, True),
        ([], {"LANG": "C"}, True),
        ([], {"TERM": "vt100"}, False),
        (["--ascii"], {"NO_COLOR": "1"}, False),
    ],
)
def test_ascii_and_monochrome_output(flags, environment, has_color):
    Path("t.csv").write_text("密度,größe,y\n0,0,0\n1,1,1\n0,1,0\n1,0,1\n", "utf-8")
    with PseudoTerminal(COMMAND, "t.csv", *flags, **environment) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys("mvv?")
        terminal.wait_for_text("Help").send_keys("qo")
        terminal.wait_for_text("Settings").send_keys("\x03")
        assert terminal.wait_for_exit() == 0
        assert terminal.output.isascii()
        assert bool(COLOR_SEQUENCE.search(terminal.output)) == has_color


@pytest.mark.parametrize(
    ("environment", "depth", "ascii_only"),
    [
        ({"TERM": "xterm-256color", "COLORTERM": "truecolor"}, "truecolor", False),
        ({"TERM": "screen-256color", "COLORTERM": "truecolor", "STY": "1"}, "256", False),
        ({"TERM": "vte-256color"}, "256", False),
        ({"TERM": "linux"}, "16", True),
        ({"TERM": "xterm", "LC_ALL": "de_DE.ISO-8859-1"}, "16", True),
    ],
)
def test_detect_theme(environment, depth, ascii_only):
    theme = detect_theme({"LANG": "en_GB.UTF-8"} | environment, light=False, ascii_only=False)
    assert (theme.depth, theme.ascii) == (depth, ascii_only)
