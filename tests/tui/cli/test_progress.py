"""The progress line and ctrl+c, on a real pty."""

import sys
from pathlib import Path

import pytest

from tests.tui.terminal.harness import COMMAND, PseudoTerminal, build_patched_command


@pytest.mark.parametrize(
    ("stalled_function", "command", "message"),
    [
        ("perceptron.loading.create_run", "train and", "Opening  1 s"),
        ("tui.cli.check.decide_separability", "check xor", "Looking for a line"),
    ],
)
def test_silent_stage_shows_elapsed_time_and_handles_ctrl_c(stalled_function, command, message):
    patched_command = build_patched_command({stalled_function: "lambda *_, **__: time.sleep(60)"})
    with PseudoTerminal(*patched_command, *command.split()) as terminal:
        terminal.wait_for_text(message).send_keys("\x03")
        assert terminal.wait_for_exit() == 130
        assert message not in terminal.text
        assert terminal.is_restored


@pytest.mark.parametrize(
    ("export_format", "message", "is_written"), [("csv", "Written: ", False), ("python", "Epoch ", True)]
)
def test_export_shows_progress_and_handles_ctrl_c(export_format, message, is_written):
    endless_run = ["xor", "--order", "shuffle", "--epochs", "1e9"]
    with PseudoTerminal(COMMAND, "export", *endless_run, "--as", export_format, "-o", "out") as terminal:
        terminal.wait_for_text(message).send_keys("\x03")
        assert terminal.wait_for_exit() == 130
    assert [path.name for path in Path().iterdir()] == (["out"] if is_written else [])


def test_short_command_does_not_import_the_progress_display():
    script = (
        "import sys; from tui.cli.main import run_cli; run_cli(['train', 'and']); "
        "print('imported:', 'rich.live' in sys.modules)"
    )
    command = [
        sys.executable,
        "-c",
        f"import tui.cli.progress as p; p.DISPLAY_DELAY_SECONDS *= 100; {script}",
    ]
    with PseudoTerminal(*command) as terminal:
        terminal.wait_for_text("converged", "imported: False")
