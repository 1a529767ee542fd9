from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import perceptron
from perceptron.data.dataset import TableOptions
from perceptron.errors import InputError
from perceptron.io.tables import typed_columns
from perceptron.io.tables.arrays import InMemoryTable
from tests.helpers import get_rows, read_table

LABELS = [0, 1, 0, 1]


def to_dataset(data, **options):
    return InMemoryTable.from_data(data).to_dataset(TableOptions(**options))


@pytest.mark.parametrize("cell", ["# 1", "total", "NA", "?", "kind", 'a"b', "a\tb"])
@pytest.mark.parametrize("container", [list, lambda rows: np.array(rows, object), pd.DataFrame])
def test_no_text_cell_drops_its_row(cell, container):
    rows = container([["x", 1], ["x", 1], ["x", 1], [cell, 1]])
    run = perceptron.train((rows, [0, 0, 0, 1]))
    assert (run.rows_left_out, run.predict(rows)) == (0, [0, 0, 0, 1])


@pytest.mark.parametrize(
    ("column", "expected_names"),
    [
        (pd.Series([7, 8, 7, 8], dtype="category"), ("a=7", "a=8")),
        (pd.Series(["01", "1", "01", "1"]), ("a=01", "a=1")),
        (pd.Series(["Aa", "aa", "Aa", "aa"]), ("a=Aa", "a=aa")),
        (pd.Series(["2", "5more", "3", "2"]), ("a=2", "a=3", "a=5more")),
        (pd.Series(["w", "x", "y", "z"], dtype="category"), ("a=w", "a=x", "a=y", "a=z")),
        (pd.Series(["yes", "no", "no", "no"]), ("a",)),
        (pd.Series([True, None, False, True], dtype="boolean"), ("a",)),
        (pd.Series([5, None, 7, 9], dtype="Int64"), ("a",)),
        (pd.Series(["90%", "20%", "5%", "1%"]), ("a",)),
        (pd.Series(["1.5", "?", "2.5", "7"]), ("a",)),
        (pd.Series(pd.date_range("2024-03-01", periods=4)), ()),
        (pd.Series(["Ann", "Bo", "Cy", "Di"]), ()),
    ],
)
def test_dataframe_dtype_decides_the_features(column, expected_names):
    frame = pd.DataFrame({"a": column, "b": [1.5, 0, 2, 1], "y": LABELS})
    assert to_dataset(frame).feature_names == (*expected_names, "b")


def test_text_that_spells_numbers_is_numeric_in_a_list_and_reported_in_a_dataframe():
    rows = [["1.5", "2"], ["3", "4"], ["1.5", "2"], ["3", "4"]]
    assert get_rows(to_dataset((rows, LABELS)))[0] == (1.5, 2, 0)
    assert any("text dtype" in note for note in to_dataset((pd.DataFrame(rows), LABELS)).notes)


def test_labels_that_differ_in_case_are_distinct_classes():
    labels = ["Aa", "aa", "NA", "aa"]
    run = perceptron.train((np.eye(4), labels), learner="multiclass")
    assert run.predict(np.eye(4)) == labels


@pytest.mark.parametrize("dtype", [bool, np.uint8, int, np.float32, float])
@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame])
def test_numeric_cells_are_never_formatted(monkeypatch, dtype, container):
    formatted_values = []
    format_cell = typed_columns.format_cell
    monkeypatch.setattr(
        typed_columns, "format_cell", lambda value: formatted_values.append(value) or format_cell(value)
    )
    rows = np.random.default_rng(0).uniform(0, 3, size=(500, 3)).astype(dtype)
    run = perceptron.train((container(rows), np.arange(500) % 2), epochs=1)
    assert len(run.predict(container(rows))) == 500
    assert len(formatted_values) < 10  # the two labels


def test_array_gives_the_same_dataset_as_its_csv():
    for rows in ([[0.1, 2e-7], [3, -4.25]], [[1 / 3, 2], [1e30, 0]], [[1e-99, 1e100], [5, 6]]):
        expected = read_table("".join(f"{a!r},{b!r},{index}\n" for index, (a, b) in enumerate(rows)))
        dataset = to_dataset((np.array(rows), [0, 1]))
        assert (get_rows(dataset), dataset.matrix.scale) == (get_rows(expected), expected.matrix.scale)


def test_training_does_not_share_the_callers_array():
    rows = np.random.default_rng(0).normal(size=(4, 2))
    assert not np.shares_memory(to_dataset((rows, LABELS)).matrix.array, rows)


@pytest.mark.parametrize("large", [2**53 + 1, Decimal("0.12345678901234567891")])
def test_digits_beyond_a_float_are_kept_for_proofs(large):
    assert to_dataset(([[large], [0.5]], [0, 1])).get_exact_row(0) == (Fraction(large),)


def test_row_number_is_excluded_from_a_dataframe_but_not_from_an_array():
    rows = np.column_stack([np.arange(20), np.arange(20) % 3])
    assert to_dataset((rows, LABELS * 5)).feature_names == ("x1", "x2")
    assert to_dataset((pd.DataFrame(rows, columns=["n", "a"]), LABELS * 5)).feature_names == ("a",)


def test_separate_labels_are_used_beside_columns_named_like_a_label():
    frame = pd.DataFrame({"class": [1, 2, 3, 4], "y": [0, 9, 0, 9]})
    run = perceptron.train((frame, LABELS), test=(frame, LABELS))
    assert (run.features, run.test_error, run.predict(frame)) == (["class", "y"], 0, LABELS)


def test_invalid_numbers_are_located_by_row():
    rows = np.array([[1, 2], [3, np.inf], [np.nan, 0], [0, 0]])
    with pytest.raises(InputError, match="row 2, column 'x2': 'inf' is not a number"):
        to_dataset((rows, LABELS))
    assert perceptron.train("and").predict(rows) == [1, None, None, 0]


def test_bare_fraction_gets_no_prediction_from_a_model_of_percentages():
    run = perceptron.train(pd.DataFrame({"score": ["90%", "20%"], "y": [1, 0]}))
    assert run.predict(np.array([[0.9], [90]])) == [None, 1]


def test_complex_numbers_are_not_taken_for_categories():
    with pytest.raises(InputError, match="row 1, column 'x1'"):
        to_dataset((np.array([[1 + 2j], [3 + 1j]]), [0, 1]))
