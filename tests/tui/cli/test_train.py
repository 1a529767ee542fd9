"""The `train` command."""

import signal
import subprocess
import time
from decimal import Decimal
from pathlib import Path

import pytest

import perceptron
from perceptron.io.saved_run import writer
from tests.tui.cli.helpers import parse_json_output, start_endless_training
from tests.tui.terminal.harness import COMMAND


def test_steps_are_printed_before_the_summary(cli):
    out = cli("train walk --steps").out
    assert ["9", "3", "1", "1", "0", "1", "0.1", "-0.1", "0", "1", "0.3", "0", "-0.2"] in [
        line.split() for line in out.splitlines()
    ]
    assert "converged after 5 epochs" in out


def test_piped_rows_and_negative_flag_values(cli):
    result = cli(
        "train - --weights -1,2 --bias -1e-1 --positive -1 --epochs 1 --json", stdin="0,1,-1\n1,0,1\n"
    )
    assert (parse_json_output(result)["weights"], parse_json_output(result)["updates"]) == ([-1, 2], 0)
    assert "Class 1 is y = -1" in result.err


def test_test_file_columns_are_matched_by_name(cli):
    Path("test.csv").write_text("walk,rain,sun\nyes,0,1\nyes,1,1\nno,0,0\nno,1,0\n")
    assert parse_json_output(cli("train walk --test test.csv --json"))["test_error"] == Decimal("0.25")


def test_ctrl_c_saves_and_reports_the_partial_run():
    with start_endless_training("--steps", "--save", "run.toml") as process:
        process.stdout.readline()
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=20)
    assert (process.returncode, err) == (130, "Saved run.toml\n")
    assert "Interrupted after" in out


def test_run_is_saved_after_the_pipe_closes():
    arguments = [COMMAND, "train", "xor", "--epochs", "500", "--steps", "--save", "run.toml"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        process.stdout.close()
    assert (process.returncode, perceptron.load("run.toml").epochs) == (0, 500)


@pytest.mark.parametrize("flags", ["--learner kernel", "--degree 4", "--degree 4 --standardize"])
@pytest.mark.parametrize("data_arguments", ["huge.csv", "and --test huge.csv --degree 4"])
def test_powers_beyond_the_float64_range_are_rejected(cli, flags, data_arguments):
    Path("huge.csv").write_text("1e100,-1e-100,1\n0,1e100,0\n")
    result = cli("train", *data_arguments.split(), *flags.split())
    assert (result.status, "too large" in result.err) == (2, True)


def test_dropped_test_rows_are_counted_and_saved(cli):
    Path("t.csv").write_text("1,1,1\n0,,0\n0,0,0\n")
    assert "; 1 more row left out" in cli("train and --test t.csv --save run.toml").out
    for command in ("train run.toml", "train and --test t.csv --repeat 2"):
        assert parse_json_output(cli(f"{command} --json"))["test_rows_left_out"] == 1


@pytest.mark.parametrize("interrupt_count", [1, 2])
def test_one_interrupt_lets_a_save_finish_and_two_abort_it(cli, capsys, monkeypatch, interrupt_count):
    serialize_run = writer.serialize_run

    def serialize_after_interrupts(*arguments):
        for _ in range(interrupt_count):
            signal.raise_signal(signal.SIGINT)
        yield from serialize_run(*arguments)

    monkeypatch.setattr(writer, "serialize_run", serialize_after_interrupts)
    if interrupt_count == 1:
        assert cli("train and --save run.toml").status == 130
        assert "converged" in cli("train run.toml").out
    else:
        with pytest.raises(KeyboardInterrupt):
            cli("train and --save run.toml")
        assert "run.toml was not written" in capsys.readouterr().err
        assert not list(Path().glob("*.toml"))
