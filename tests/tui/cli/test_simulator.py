"""Opening the simulator from the command line."""

import shlex
import subprocess
from pathlib import Path

from tests.tui.terminal.harness import COMMAND, PseudoTerminal


def test_rows_come_from_a_pipe_and_keys_from_the_terminal():
    with PseudoTerminal("sh", "-c", f"printf 'a,y\\n0,no\\n1,yes\\n' | {shlex.quote(COMMAND)} -") as terminal:
        terminal.wait_for_text("standard input", "Class 1 is y = yes").send_keys("G")
        terminal.wait_for_text("converged")


def test_flags_survive_column_selection():
    Path("pets.csv").write_text("legs,kind\n4,cat\n2,hen\n0,cod\n")
    with PseudoTerminal(COMMAND, "pets.csv", "--rate", "2") as terminal:
        terminal.wait_for_text("Columns of pets.csv").send_keys("\r")
        terminal.wait_for_text("Class 1 is kind = cat", "rate 2")


def test_piped_test_rows_survive_column_selection():
    Path("three.csv").write_text("a,kind\n1,x\n2,y\n3,z\n4,y\n")
    with PseudoTerminal("sh", "-c", f"cat three.csv | {shlex.quote(COMMAND)} three.csv --test -") as terminal:
        terminal.wait_for_text("Columns of three.csv").send_keys("\r")
        terminal.wait_for_text("three.csv · start", "error: training 25% · test 25%", timeout=10)


def test_missing_terminal_is_a_one_line_error():
    result = subprocess.run([COMMAND], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
