import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from perceptron.data.dataset import ClassLabels, Feature, Schema, TableOptions
from perceptron.io.saved_run.format_1 import read_format_1_dataset
from perceptron.io.saved_run.reader import SavedRun
from perceptron.io.tables.source import TableSource
from perceptron.number_format import format_exact
from tests.helpers import FIXTURES_DIRECTORY, get_rows, open_saved_run
from tests.perceptron.io.tables.sample_tables import build_workbook, make_source

FORMAT_1_PATH = FIXTURES_DIRECTORY / "format-1.toml"


def test_format_1_file_keeps_its_rows_changes_and_step(cli):
    run = open_saved_run(FORMAT_1_PATH)
    assert (run.step, run.state.rate, run.problem.settings.order) == (11, Fraction("0.5"), "shuffle")
    assert run.problem.input_names == ("sky=cloudy", "sky=sunny", "hours")
    assert (len(run.problem.dataset), len(run.problem.test_dataset), list(run.history.changes)) == (
        4,
        2,
        [3, 6],
    )
    run.seek(6)
    assert list(map(format_exact, run.take_snapshot().model.values)) == ["-1", "1", "0.25", "-0.5"]
    assert (
        cli("predict", FORMAT_1_PATH, stdin="hours,sky\n3,Sunny\n").out
        == "hours,sky,prediction\n3,Sunny,yes\n"
    )


@pytest.mark.parametrize("learner", ["pocket", "logistic", "network"])
def test_format_1_files_replay_to_their_saved_weights(learner):
    path = FIXTURES_DIRECTORY / f"format-1-{learner}.toml"
    run, saved = open_saved_run(path), SavedRun.from_source(TableSource.from_path(str(path)))
    assert (run.problem.settings.learner, run.history.changes) == (learner, {})
    assert run.take_snapshot().result_model.values == pytest.approx(saved.problem_and_model[1].values)


def test_referenced_table_keeps_its_id_column_and_is_checksummed(cli):
    Path("big.csv").write_text("id,a,y\n" + "".join(f"{i},{i % 7},{int(i % 7 > 3)}\n" for i in range(10_001)))
    shutil.copy(FIXTURES_DIRECTORY / "format-1-long.toml", "run.toml")
    record = json.loads(cli("train run.toml --json").out)
    assert (record["rows"], record["features"]) == (10_001, ["id", "a"])
    with Path("big.csv").open("a") as file:
        file.write("0,0,0\n")
    assert "has changed" in cli("train run.toml").err
    assert cli("predict run.toml", stdin="id,a\n0,6\n").status == 0


def test_implicit_ease_and_close_enough_are_migrated():
    run = open_saved_run(FIXTURES_DIRECTORY / "format-1-eased.toml")
    assert (run.step, run.history.changes, run.take_snapshot().last_step.rate) == (6000, {}, 0.05)
    assert (run.problem.settings.ease, run.problem.settings.close_enough) == (5000, Fraction("0.2"))


def test_output_never_replaces_the_referenced_table(cli):
    table = "id,a,y\n" + "".join(f"{i},{i % 7},{int(i % 7 > 3)}\n" for i in range(10_001))
    Path("big.csv").write_text(table)
    shutil.copy(FIXTURES_DIRECTORY / "format-1-long.toml", "run.toml")
    assert "is an input" in cli("train run.toml --save big.csv --force").err
    assert "is an input" in cli("export run.toml --as python -o big.csv --force").err
    assert Path("big.csv").read_text() == table


@pytest.mark.parametrize("index", [(0, 1, 2), (9, 4, 7)])
def test_format_1_keeps_its_reading_of_a_short_header(index):
    source = TableSource("t", "a,b\n{},5,1\n{},6,0\n{},7,1\n".format(*index).encode())
    schema = Schema((Feature("a"), Feature("b")), "y", ClassLabels(), ("a", "b", "y"))
    expected = list(zip(index, (5, 6, 7), (1, 0, 1), strict=True))
    for options in (TableOptions(), None):
        assert get_rows(read_format_1_dataset(source, schema, options)) == expected


def test_format_1_table_keeps_its_columns_rows_and_parsing_errors():
    features = (Feature("id"), Feature("size", "12 inches"), Feature("size", "5 inches"))
    schema = Schema(features, "y", ClassLabels(), ("id", "size", "y"))
    source = make_source("id,size,y\n7,12 inches,1\n8,,0\n9,5 inches,0\n3,,1\n4,,1\n")
    for options in (TableOptions(), None):
        assert get_rows(read_format_1_dataset(source, schema, options)) == [(7, 1, 0, 1), (9, 0, 1, 0)]
    schema = Schema((Feature("a"),), "y", ClassLabels(), ("id", "a", "y"))
    workbook = build_workbook(
        [["id", "a", "y"], ["12.345.678", 1.234, 1], ["12.345.679", 2.345, 0], ["12.345.680", 3, 0]]
    )
    dataset = read_format_1_dataset(make_source(workbook), schema, TableOptions())
    assert get_rows(dataset)[0] == (1234, 1)


@pytest.mark.parametrize("options", [TableOptions(), None])
def test_format_1_table_keeps_its_mixed_boolean_values(options):
    schema = Schema((Feature("a"),), "y", ClassLabels("yes", ("no",)), ("a", "y"))
    source = make_source("a,y\nY,yes\nT,Y\nno,no\nF,0\n")
    assert get_rows(read_format_1_dataset(source, schema, options)) == [(1, 1), (1, 1), (0, 0), (0, 0)]
