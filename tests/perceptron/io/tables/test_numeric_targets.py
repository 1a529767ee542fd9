"""Numeric targets, from files and from memory."""

from pathlib import Path

import numpy as np
import pytest

import perceptron
from perceptron.errors import InputError
from tests.helpers import read_table


def test_targets_are_read_as_numbers_and_never_filled():
    dataset = read_table(
        "id,cost,kind,size\n1,$5,a,2\n2,,b,4\n3,$7.50,a,\n", target=("cost",), missing="fill"
    )
    assert dataset.feature_names == ("kind=a", "size")
    assert (dataset.target_values.tolist(), dataset.matrix.get_row(1)) == ([[5], [7.5]], (1, 2))


def test_edits_keep_each_target_with_its_row():
    dataset = read_table("x,t\n1,10\n2,20\n3,30\n", target=("t",))
    edited = dataset.without_row(0).with_numeric_row(2, [4], [40]).with_numeric_row(0, [5], [50])
    assert np.hstack([edited.matrix.array, edited.target_values]).tolist() == [[5, 50], [3, 30], [4, 40]]


def test_files_arrays_and_dataframes_give_the_same_run(cli):
    import pandas as pd

    Path("t.csv").write_text("a,x1,b\n1,0,0.5\n3,1,0.25\n5,2,0\n")
    frame = pd.read_csv("t.csv")
    pair = frame[["x1"]].to_numpy(), frame[["a", "b"]].to_numpy()
    runs = [
        perceptron.train(data, test=data, target=["a", "b"], hidden=0, epochs=300)
        for data in ("t.csv", frame, pair)
    ]
    assert runs[0].layers == runs[1].layers == runs[2].layers
    assert [run.test_loss for run in runs] == [runs[0].loss] * 3
    assert runs[2].predict([[10], [None]]) == [pytest.approx([21, -2]), None]
    runs[0].save("run.toml")
    Path("new.csv").write_text("x1,note\n10,a\n,b\n")
    assert cli("predict run.toml new.csv").out == "x1,note,prediction(a),prediction(b)\n10,a,21,-2\n,b,,\n"


def test_the_names_must_match_the_columns_of_the_targets():
    with pytest.raises(InputError, match="target= has 1 name, but the targets have 2 columns"):
        perceptron.train(([[0], [1]], [[1, 2], [3, 4]]), target="y")
