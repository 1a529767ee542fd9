"""Exit statuses and error messages of every command."""

import subprocess
import time
from pathlib import Path

import pytest

from tests.tui.terminal.harness import COMMAND


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        *[(f"train walk --rate {rate}", "rate") for rate in ("0", "-1", "nan", "1e999999", "fast")],
        ("train walk --weights 1,2,3", "2 inputs (sun and rain)"),
        ("train wlak", "walk"),
        ("train missing.csv", "missing.csv"),
        ("train .", "directory"),
        ("train walk --tie maybe", "negative"),
        ("train walk --epochs -1", "epochs"),
        ("train walk --no-bias --bias 1", "bias"),
        ("train walk --learner network --weights 1,1", "6 groups"),
        ("train walk --learner adaline --order random-mistake", "every row"),
        ("train walk --split 0.01", "none of the 4 rows to test"),
        ("train walk --image 3x3", "9 pixels"),
        ("train digits --degree 2", "limit"),
        ("check iris --learner multiclass", "--classes"),
        ("train walk --size 5", "generated"),
        ("train walk --repeat 0", "repeat"),
        ("train walk --fast", "--fast"),
        ("train", "DATA"),
        ("export walk --as gif", "python"),
        ("predict walk", "--save"),
        ("learn 14", "1 to 13"),
        ("walk", "terminal"),
    ],
)
def test_bad_input_prints_one_line_and_exits_with_status_2(cli, arguments, expected):
    status, out, err = cli(arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert expected in err


def test_sigterm_leaves_no_partial_file():
    with subprocess.Popen(
        [COMMAND, "export", "xor", "--epochs", "1e9", "--as", "csv", "-o", "out"]
    ) as process:
        while not list(Path().iterdir()):
            time.sleep(0.01)
        process.terminate()
    assert (process.returncode, list(Path().iterdir())) == (143, [])
