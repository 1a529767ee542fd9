"""Help and version output."""

import subprocess

import pytest

from tests.tui.terminal.harness import COMMAND


@pytest.mark.parametrize("command", ["", "train", "check", "predict", "export", "learn"])
def test_help_has_examples(cli, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        cli(f"{command} --help")
    assert f"examples:\n  perceptron-tui {command}".rstrip() in capsys.readouterr().out


def test_version():
    assert subprocess.check_output([COMMAND, "--version"], text=True).startswith("perceptron-tui 0.")
