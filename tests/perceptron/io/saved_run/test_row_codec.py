import json
import os
from fractions import Fraction
from pathlib import Path

import pytest

from perceptron.io.saved_run.writer import save_run
from tests.helpers import make_run, open_saved_run


@pytest.mark.parametrize("cell", ["{}", "{}.25", "{}e-30", "0.{}234567890123456"])
def test_large_table_is_stored_independently_of_its_file(cli, monkeypatch, cell):
    monkeypatch.setattr("perceptron.io.saved_run.row_codec.MAX_TEXT_CELLS", 100)
    name = os.fsdecode(b"caf\xe9.csv")
    Path(name).write_text(
        "a,b,y\n" + "".join(f"{cell.format(i % 7)},{i % 5},{int(i % 7 > 3)}\n" for i in range(90))
    )
    before = cli("train --json --epochs 9", name, "--test", name, "--save", "run.toml").out
    Path("run.toml").replace(name)
    assert cli("train --json", name).out == before
    damaged = Path(name).read_text().replace("bytes = 'eA", "bytes = 'eB").replace(", 1\n", ", 0\n")
    Path("run.toml").write_text(damaged)
    assert "damaged" in cli("train run.toml").err


@pytest.mark.parametrize("max_text_cells", [0, 100])
def test_saved_rows_keep_every_digit_of_the_table(cli, monkeypatch, max_text_cells):
    monkeypatch.setattr("perceptron.io.saved_run.row_codec.MAX_TEXT_CELLS", max_text_cells)
    Path("t.csv").write_text("x,y\n0.10000000000000000001,0\n0.10000000000000000002,1\n")
    cli("train t.csv --epochs 1 --save run.toml")
    assert json.loads(cli("check run.toml --json").out)["separable"] is True


@pytest.mark.parametrize("max_text_cells", [0, 100])
@pytest.mark.parametrize("cell", ["0.1234567890123", "120563270519.8681640625", "1.00000000000000000000001"])
def test_long_cell_in_an_exact_table_round_trips(monkeypatch, max_text_cells, cell):
    monkeypatch.setattr("perceptron.io.saved_run.row_codec.MAX_TEXT_CELLS", max_text_cells)
    run = make_run([(cell, 1), (-1, 0)], epochs=2)
    run.finish()
    save_run(run.take_snapshot(), {}, Path("run.toml"), overwrite=False)
    reopened = open_saved_run("run.toml")
    assert (reopened.problem.is_exact, reopened.problem.dataset.matrix.get_row(0)) == (
        True,
        (Fraction(cell),),
    )
    assert reopened.result_model.values == run.result_model.values
