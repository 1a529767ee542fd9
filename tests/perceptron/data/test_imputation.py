from fractions import Fraction

import pytest

import perceptron
from perceptron.loading import create_run
from perceptron.settings.schema import Settings
from tests.helpers import read_table

TABLE = "a,b,y\n1,0,0\n2,10,1\n,20,0\n4,30,1\n800,40,0\n,50,1\n7,60,0\n9,70,1\n"
OBSERVED_A_BY_B = {0: 1, 10: 2, 30: 4, 40: 800, 60: 7, 70: 9}


def list_rows(dataset):
    return [dataset.matrix.get_row(index) for index in range(len(dataset))]


@pytest.mark.parametrize("seed", range(4))
def test_the_mean_comes_from_the_training_rows_only(seed):
    first = create_run(
        read_table(TABLE, missing="fill"), Settings().with_options({"split": "0.25", "seed": "9"})
    ).problem
    problem = first.replace_settings(first.settings.with_options({"seed": str(seed)}))
    training_rows = list_rows(problem.dataset)
    observed = [OBSERVED_A_BY_B[b] for _, b in training_rows if b in OBSERVED_A_BY_B]
    a_fill, b_fill = (feature.fill_value for feature in problem.source_dataset.schema.features)

    assert abs(a_fill - Fraction(sum(observed), len(observed))) <= Fraction(1, 20)
    assert abs(b_fill - sum(b for _, b in training_rows) / 6) <= Fraction(1, 200)
    filled = [a for a, b in training_rows + list_rows(problem.test_dataset) if b not in OBSERVED_A_BY_B]
    assert filled == [a_fill, a_fill]
    assert f"Filled the gaps of 1 column: 2 in 'a' with {float(a_fill):g}." in problem.source_dataset.notes


def test_removing_the_split_restores_the_mean_of_all_rows():
    problem = create_run(read_table(TABLE, missing="fill"), Settings().with_options({"split": "0.5"})).problem
    unsplit = problem.replace_settings(problem.settings.with_options({"split": ""}))
    assert unsplit.dataset.matrix.get_row(2) == (Fraction("137.17"), 20)


def test_a_saved_run_keeps_the_training_mean(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    run = perceptron.train(tmp_path / "table.csv", missing="fill", split=0.25, epochs=3)
    run.save(tmp_path / "run.toml")
    reopened = perceptron.load(tmp_path / "run.toml")
    assert (reopened.weights, reopened.test_error) == (run.weights, run.test_error)
    assert "137.17" not in (tmp_path / "run.toml").read_text()
