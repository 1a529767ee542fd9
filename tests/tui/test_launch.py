"""Starting and ending the installed command on a real pty."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tui.terminal.harness import COMMAND, FIRST_SCREEN_TEXTS, PseudoTerminal, build_patched_command
from tui import kiosk

FAKE_WINDOWS = Path(__file__).with_name("fake_windows.py")
ENABLE_KITTY_PROTOCOL = b"\x1b[>1u"
KITTY_CTRL_S, KITTY_ESCAPE, KITTY_CTRL_C_WITH_NUM_LOCK = "\x1b[115;5u", "\x1b[27u", "\x1b[99;133u"


def test_simulator_trains_resizes_idles_and_quits():
    with PseudoTerminal(COMMAND) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).wait_until_idle(0.3)
        assert terminal.output.count(b"Truth table") == 1
        terminal.send_keys("sG")
        terminal.wait_for_text("converged", "w(sun)    0.3", "w(rain)  -0.1", "bias     -0.2")
        terminal.resize(160, 45)
        terminal.wait_for_text("Learning curve", "Neuron", "q quit").wait_until_idle(0.3)
        assert terminal.wait_until_idle(0.7) == b""
        terminal.send_keys("q")
        assert (terminal.wait_for_exit(), terminal.is_restored) == (0, True)


@pytest.mark.parametrize(
    ("program", "options"), [("tmux", "-u -S socket -f /dev/null new"), ("screen", "-U -c /dev/null")]
)
def test_simulator_runs_inside_a_multiplexer(program, options):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    with PseudoTerminal(program, *options.split(), COMMAND) as terminal:
        try:
            terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys("G")
            terminal.wait_for_text("converged", "predicts 1")
        finally:
            terminal.send_keys("q")
        assert terminal.wait_for_exit() == 0


@pytest.mark.parametrize(
    ("exit_cause", "exit_status"),
    [("hang up", 129), (signal.SIGTERM, 143), (signal.SIGINT, 130), ("ctrl+c twice", 0)],
)
def test_unsaved_edits_are_offered_after_an_abrupt_exit(exit_cause, exit_status):
    with PseudoTerminal(COMMAND) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys("ssjf ")
        terminal.wait_for_text("(edited)")
        if exit_cause == "hang up":
            terminal.hang_up()
        elif exit_cause == "ctrl+c twice":
            terminal.send_keys("\x03\x03")
        else:
            terminal.process.send_signal(exit_cause)
        assert terminal.wait_for_exit() == exit_status
        assert exit_cause == "hang up" or terminal.is_restored
    with PseudoTerminal(COMMAND, "xor") as terminal:
        terminal.wait_for_text("Restore them").send_keys("r")
        terminal.wait_for_text("walk (edited)").send_keys("g")
        terminal.wait_for_text("misclassified: 2 of 4").send_keys("qd")
        assert terminal.wait_for_exit() == 0
    assert not list(Path(".state").rglob("*.toml"))


def test_crash_exits_nonzero_restores_the_terminal_and_autosaves():
    with PseudoTerminal(
        *build_patched_command({"tui.state.playback.PlaybackController.play": "None"})
    ) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys("sjf ")
        assert (terminal.wait_for_exit(), terminal.is_restored) == (1, True)
    assert len(list(Path(".state").rglob("*.toml"))) == 1


def test_signal_ends_the_process_even_if_the_autosave_fails():
    with PseudoTerminal(*build_patched_command({"tui.state.storage.write_autosave": "None"})) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys("jf")
        terminal.wait_for_text("(edited)").process.terminate()
        assert (terminal.wait_for_exit(), terminal.is_restored) == (143, True)
        assert b"could not be kept" in terminal.output


def test_kiosk_opens_no_user_file_and_starts_no_process():
    script = """
import os, sys, tui.cli.main as m
log, home = os.open("touched", os.O_WRONLY | os.O_CREAT), (os.getcwd(), os.environ["XDG_STATE_HOME"])
def log_event(event, details):
    path = str(details[0]) if details else ""
    is_relative = not (os.path.isabs(path) or path.isdigit() or path.startswith("<"))
    is_user_path = path.startswith(home) or is_relative
    if event.startswith(("subprocess", "os.exec", "os.system", "os.posix_spawn", "os.fork", "webb")) or (
        event in ("open", "os.scandir", "os.mkdir") and is_user_path
    ):
        os.write(log, f"{event} {path}\\n".encode())
sys.addaudithook(log_event)
m.main()
"""
    with PseudoTerminal(sys.executable, "-P", "-c", script, "--kiosk", TEXTUAL_LOG="log") as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys("3P")
        terminal.wait_for_text("Not linearly separable").send_keys("L1\r-0.5\r\x13f\x10screenshot\r")
        terminal.wait_for_text("Nothing matches").process.terminate()
        terminal.wait_for_exit()
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("touched", "")]


def test_kiosk_caps_the_window_size_and_memory():
    with PseudoTerminal(COMMAND, "--kiosk", size=(2000, 2000)) as terminal:
        terminal.process_output(terminal.read_output(30))
        while b"quit" not in terminal.output:
            assert terminal.process_output(terminal.read_output(30))
        drawn_cells = [
            (x, y)
            for y, line in terminal.screen.buffer.items()
            for x, cell in line.items()
            if cell.bg != "default"
        ]
        assert (
            max(x for x, _ in drawn_cells) + 1,
            max(y for _, y in drawn_cells) + 1,
        ) == kiosk.MAX_WINDOW_SIZE
        kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(terminal.process.pid)])
        assert int(kilobytes) < 200_000


def test_kitty_sequences_are_decoded_on_windows_even_if_the_environment_disables_them():
    with PseudoTerminal(sys.executable, "-P", FAKE_WINDOWS, TEXTUAL_DISABLE_KITTY_KEY="1") as terminal:
        terminal.wait_for_text("Weights", "q quit")
        assert ENABLE_KITTY_PROTOCOL in terminal.output
        terminal.send_keys(KITTY_CTRL_S)
        terminal.wait_for_text("walk.toml", timeout=10).send_keys(KITTY_ESCAPE + "s")
        terminal.wait_for_text("walk · epoch 1, row 1").send_keys(KITTY_CTRL_C_WITH_NUM_LOCK)
        assert terminal.wait_for_exit() == 0
