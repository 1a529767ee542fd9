"""The `evaluate` command."""

import json
from pathlib import Path

import pytest

NETWORK = "--learner network --hidden"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (
            f"{NETWORK} 2 --activation relu --output linear --weights 1,1;1,1;1,-2 --bias 0;-1;0",
            [[0], [1], [1], [0]],
        ),
        (
            f"{NETWORK} 2 --activation step --output step --weights 2,2;-2,-2;2,2 --bias -1;3;-3",
            [[0], [1], [1], [0]],
        ),
        (f"{NETWORK} 0 --output step --weights 0.1,0.2 --bias -0.3", [[0]] * 4),
        (f"{NETWORK} 0 --output linear --weights 1,2;3,4", [[0, 0], [2, 4], [1, 3], [3, 7]]),
        (f"{NETWORK} 0 --output softmax --weights 1,1;1,1", [[0.5, 0.5]] * 4),
        ("--weights 0.1,0.2 --bias -0.3 --tie positive", [[0], [0], [0], [1]]),
        ("--learner adaline --weights 1,2", [[0], [2], [1], [3]]),
        ("--learner logistic --weights 0,0", [[0.5]] * 4),
        ("--learner multiclass --weights 1,0;0,2", [[1, 0], [0, 1], [1, 0], [0, 1]]),
    ],
)
def test_every_column_is_an_input(cli, flags, expected):
    Path("in.csv").write_text("a,b\n0,0\n0,1\n1,0\n1,1\n")
    assert json.loads(cli(f"evaluate in.csv --json {flags}").out)["outputs"] == expected


def test_the_table_has_each_units_weighted_sum_and_activation(cli):
    out = cli(
        f"evaluate xor {NETWORK} 2 --activation relu --output linear --weights 1,1;1,1;1,-2 --bias 0;-1;0"
    ).out
    assert [line.split() for line in out.splitlines()[3:5]] == [
        ["row", "x1", "x2", "z(h1)", "h1", "z(h2)", "h2", "z(out)", "out"],
        ["1", "0", "0", "0", "0", "-1", "0", "0", "0"],
    ]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", "give --weights"),
        ("--learner kernel --weights 1,1", "takes no --weights"),
        ("--weights 1,2,3", "has 3 values, but the model has 2 inputs"),
        ("--learner network --weights 1,1", "5 hidden units"),
    ],
)
def test_missing_or_mismatched_weights_are_named(cli, flags, expected):
    Path("in.csv").write_text("a,b\n0,0\n0,1\n")
    assert expected in cli(f"evaluate in.csv {flags}").err
