import json
from pathlib import Path

import pytest

from perceptron.io.saved_run.reader import SavedRun
from perceptron.io.tables.source import TableSource
from perceptron.training.history import ManualChange
from tests.helpers import FIXTURES_DIRECTORY, open_saved_run

FORMAT_1_PATH = FIXTURES_DIRECTORY / "format-1.toml"


@pytest.mark.parametrize("path", sorted(FIXTURES_DIRECTORY.glob("format-[23]*")), ids=lambda path: path.stem)
def test_stored_files_replay_to_their_saved_weights(path):
    run, saved = open_saved_run(path), SavedRun.from_source(TableSource.from_path(str(path)))
    # An empty change only lets a run continue past an epoch with no update.
    changes = [change for change in run.history.changes.values() if change != ManualChange()]
    assert (run.step, len(changes)) == (saved.document.position.step, len(saved.document.changes))
    assert run.result_model.values == saved.problem_and_model[1].values


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("format = 3", "format = 4", "newer"),
        ("format = 3", "", "not a saved run"),
        ("[settings]", "[settings", "line"),
        ("rate = 0.1", "rate = 0", "rate"),
        ("rate = 0.1", "rate = 0.2", "damaged or edited"),
        ("rate = 0.1", "speed = 1", "'speed'"),
        ("step = 20", 'step = "20"', "an integer"),
        ("    0.3,\n", "", "3 numbers"),
        ("    0.3,\n", "    nan,\n", "number"),
        ("1, 0, 1\n", "1, 0, 1, 1\n", "4 cells"),
        ("1, 1, 0\n", "", "there are 3"),
        ("1, 1, 0\n", "1, x, 0\n", "'x'"),
    ],
)
def test_damaged_or_newer_file_is_rejected_with_its_cause(cli, old, new, expected):
    cli("train walk --save run.toml")
    Path("run.toml").write_text(Path("run.toml").read_text().replace(old, new))
    result = cli("train run.toml")
    assert result.status == 2
    assert expected in result.err


def test_truncated_file_is_rejected(cli):
    text = FORMAT_1_PATH.read_text()
    for length in range(0, len(text) - 5, 23):
        Path("run.toml").write_text(text[:length])
        assert cli("train run.toml").status == 2


def test_saved_run_may_exceed_the_table_size_limit(cli, monkeypatch):
    cli("train moons --epochs 1 --save run.toml")
    monkeypatch.setattr("perceptron.io.tables.source.MAX_BYTES", 100)
    assert cli("train run.toml").status == 0


def test_saved_run_keeps_its_class_subset_and_cell_digits(cli):
    Path("t.csv").write_text("x,y\n9007199254740992,a\n9007199254740993,b\n5,c\n")
    cli("train t.csv --classes a,b --epochs 1 --save run.toml")
    assert json.loads(cli("train run.toml --test t.csv --json").out)["test_rows"] == 2
    assert open_saved_run("run.toml").problem.dataset.get_exact_row(1) == (9007199254740993,)


@pytest.mark.parametrize(
    ("exponent", "flags"),
    [
        (-100, "--degree 3 --standardize"),
        (-100, "--degree 12 --rate 1e-100"),
        (80, "--degree 3 --rate 1e100"),
        (-100, "--learner kernel --degree 6"),
        (30, "--learner adaline"),
    ],
)
def test_run_with_extreme_exponents_round_trips(cli, exponent, flags):
    Path("t.csv").write_text(f"a,y\n1e{exponent},0\n3e{exponent},1\n5e{exponent},0\n")
    before = cli(f"train t.csv --json --epochs 30 --updates 5 --save run.toml {flags}")
    assert before.status == 0
    assert cli("train run.toml --json").out == before.out
