import os
import subprocess
import sys
from pathlib import Path

import pytest

TABLE = "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n"


@pytest.mark.parametrize(
    "command",
    [
        "train t.csv --save t.csv",
        "train t.csv --save ./link.csv",
        "train link.csv --save t.csv",
        "train t.csv --save hard.csv",
        "train or --test t.csv --save t.csv",
        "export t.csv --as csv -o t.csv",
        "export t.csv --as svg -o t.svg",
        "export run.toml --as python -o run.toml",
    ],
)
@pytest.mark.parametrize("force", ["", " --force"])
def test_output_never_replaces_an_input(cli, command, force):
    Path("t.csv").write_text(TABLE)
    Path("link.csv").symlink_to("t.csv")
    Path("t.svg").symlink_to("t.csv")
    Path("hard.csv").hardlink_to("t.csv")
    cli("train walk --save run.toml")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = cli(command + force)
    assert (result.status, "is an input" in result.err) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no /dev/stdin")
def test_redirected_files_are_not_replaced():
    Path("t.csv").write_text(TABLE)
    command = [sys.executable, "-m", "tui", "export", "-", "--as", "python", "--force", "-o"]
    with open("t.csv") as stdin:
        assert subprocess.run([*command, "t.csv"], stdin=stdin, capture_output=True).returncode == 2
    Path("log").write_text("earlier\n")
    with open("t.csv") as stdin, open("log", "a") as stdout:
        assert subprocess.run([*command, "/dev/stdout"], stdin=stdin, stdout=stdout).returncode == 0
    assert Path("t.csv").read_text() == TABLE
    assert Path("log").read_text().startswith("earlier\n")
    assert "def " in Path("log").read_text()
