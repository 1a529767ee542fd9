"""The encoding of standard output, and closed pipes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import perceptron
from tests.tui.cli.helpers import start_endless_training
from tests.tui.terminal.harness import COMMAND, PseudoTerminal

# Writing to a closed pipe raises EINVAL on Windows, not EPIPE.
FAILING_STDOUT_SCRIPT = """
import errno, io, os, sys
import tui.cli.output, tui.cli.main

class FailingOutput(io.StringIO):
    def write(self, text):
        raise OSError(errno.{error_name}, os.strerror(errno.{error_name}))

sys.stdout = FailingOutput()
tui.cli.output.IS_WINDOWS = True
tui.cli.main.main()
"""


def run_with_failing_stdout(error_name, arguments):
    script = FAILING_STDOUT_SCRIPT.format(error_name=error_name)
    return subprocess.run([sys.executable, "-c", script, *arguments.split()], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("error_name", "exit_status", "error_text"), [("EINVAL", 0, ""), ("ENOSPC", 2, "No space left")]
)
def test_windows_closed_pipe_is_not_an_error_but_a_full_disk_is(error_name, exit_status, error_text):
    result = run_with_failing_stdout(error_name, "export walk --as csv")
    assert (result.returncode, bool(result.stderr)) == (exit_status, bool(error_text))
    assert error_text in result.stderr


def test_run_is_saved_after_a_windows_pipe_closes():
    result = run_with_failing_stdout("EINVAL", "train walk --steps --save run.toml")
    assert (result.returncode, perceptron.load("run.toml").outcome) == (0, "converged")


def test_escape_sequences_in_names_are_not_printed(cli):
    result = cli("train - --steps", stdin="a\x1b[2J,b\x07,y\n" + "1,2,\x1b[31mcat\n" + "3,4,dog\n" * 99)
    assert result.status == 0
    assert not set(result.out + result.err) & set("\x1b\x07")


def test_closed_pipe_exits_silently():
    with start_endless_training("--steps") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(20), process.stderr.read()) == (0, "")


def test_terminal_with_an_ascii_locale_gets_ascii():
    with PseudoTerminal(sys.executable, "-m", "tui", "check", "xor", LC_ALL="C", PYTHONUTF8="0") as terminal:
        assert terminal.wait_for_exit() == 0
        assert b"w1 + w2 + b <= 0" in terminal.output


@pytest.mark.parametrize("environment", [{"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "cp1252"}])
def test_pipes_get_utf8_whatever_the_locale(environment):
    Path("t.csv").write_text("密度,类别\n0,坏瓜\n1,好瓜\n", "utf-8")
    result = subprocess.run([COMMAND, "train", "t.csv"], env=os.environ | environment, capture_output=True)
    assert "密度" in result.stdout.decode()
    assert "类别" in result.stderr.decode()
